//! Reads sizes and rectangles on a war's field.

use super::reader::{Reader, TomlValue};
use crate::input::InputError;
use crate::scenario::limits::{self, MAX_FIELD_SIDE};
use crate::scenario::terrain::Area;
use crate::text::grouped;

impl Reader<'_> {
    pub(super) fn area(
        &self,
        what: &str,
        size: [u32; 2],
        value: &TomlValue,
    ) -> Result<Area, InputError> {
        let [x, y, width, height] = self.cells(what, "[x, y, width, height]", value)?;
        if width == 0 || height == 0 {
            Err(self.fault(
                value,
                format!(
                    "{what} is [x, y, width, height], and needs a width and a height of at least 1"
                ),
            ))
        } else if x + width > size[0] || y + height > size[1] {
            let [east, south, columns, rows] =
                [x + width, y + height, size[0], size[1]].map(grouped);
            Err(self.fault(value, format!(
                "{what} is [x, y, width, height], so this reaches to {east} by {south}, outside the field of {columns} by {rows}"
            )))
        } else {
            Ok(Area([x..x + width, y..y + height]))
        }
    }

    pub(super) fn cells<const N: usize>(
        &self,
        what: &str,
        shape: &str,
        value: &TomlValue,
    ) -> Result<[u32; N], InputError> {
        let refusal = || self.mistyped(what, &format!("{shape}, in cells"), value);
        let length = |value| {
            self.number(what, value, |n| {
                limits::within(what, n, 0..=MAX_FIELD_SIDE as i32).map(i32::cast_unsigned)
            })
        };
        let lengths: Vec<u32> = value
            .get_ref()
            .as_array()
            .ok_or_else(refusal)?
            .iter()
            .map(length)
            .collect::<Result<_, InputError>>()?;
        lengths.try_into().map_err(|_| refusal())
    }
}
