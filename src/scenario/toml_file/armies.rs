//! Reads the table `war`.

use super::reader::{Reader, TomlValue};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::armies::{Armies, Regiment};
use crate::scenario::blueprint::Entry;
use crate::scenario::key::Key;
use crate::scenario::limits::{self, MAX_CREATURES, MAX_FIELD_SIDE, MAX_NAME, MAX_REGIMENTS};
use crate::scenario::terrain::{Area, Terrain};
use crate::text::grouped;

const KEYS: [&str; 5] = ["size", "terrain", "mingle", "heroes", "arrays"];

impl Reader<'_> {
    pub(super) fn armies(&self, war: &TomlValue) -> Result<Armies<Entry>, InputError> {
        let table = self.table("war", "a [war] table", war)?;
        self.check_keys(table, &KEYS)?;
        let needed = |key: &str, example: &str| {
            table
                .get(key)
                .ok_or_else(|| self.fault(war, format!("[war] needs {example}")))
        };
        let written = needed(
            "size",
            "the field's width and height in cells, such as size = [300, 200]",
        )?;
        let size = self.cells("size", "[width, height]", written)?;
        limits::check_field(size.map(u64::from)).map_err(|cause| self.fault(written, cause))?;
        let terrain = match table.get("terrain") {
            Some(map) if map.get_ref().is_str() => {
                Terrain::parse(&self.formula("terrain", map)?, size)?
            }
            Some(other) => {
                return Err(self.mistyped(
                    "terrain",
                    "rows of tiles between \"\"\" and \"\"\"",
                    other,
                ));
            }
            None => Terrain::bare(size),
        };

        let side = |side: Side| {
            let tables = format!("at least one [[war.{}]] table", side.army());
            let value = needed(side.army(), &tables)?;
            let list = value.get_ref().as_array().filter(|list| !list.is_empty());
            let list = list.ok_or_else(|| self.mistyped(side.army(), &tables, value))?;
            if let Some(extra) = list.get(MAX_REGIMENTS) {
                return Err(self.fault(
                    extra,
                    format!("a side has at most {} regiments", grouped(MAX_REGIMENTS)),
                ));
            }
            list.iter()
                .map(|value| self.regiment(side, size, value))
                .collect()
        };
        let mingle = match table.get("mingle") {
            Some(value) => self.switch("mingle", value)?,
            None => false,
        };
        Ok(Armies {
            terrain,
            mingle,
            regiments: [side(Side::Hero)?, side(Side::Array)?],
        })
    }

    fn regiment(
        &self,
        side: Side,
        size: [u32; 2],
        regiment: &TomlValue,
    ) -> Result<Regiment<Entry>, InputError> {
        let mut title = "";
        let mut count = None;
        let mut area = None;
        let mut groups = Vec::new();
        let mut strategy = None;
        for (name, value) in self.table("a regiment", "a table with count and at", regiment)? {
            match (name.get_ref().as_ref(), side) {
                ("name", _) => title = self.text("name", value, MAX_NAME)?,
                ("count", _) => {
                    count = Some(self.number("count", value, |n| {
                        limits::within("count", n, 1..=MAX_CREATURES as i32)
                    })?);
                }
                ("at", _) => area = Some(self.area(size, value)?),
                ("hero", Side::Hero) => match self.entry(value)? {
                    entry @ Entry { count: 1, .. } => groups = vec![entry],
                    _ => {
                        return Err(
                            self.fault(value, "count belongs to the regiment, not to its hero")
                        );
                    }
                },
                ("strategy", Side::Hero) => strategy = Some(self.key("strategy", value)?),
                ("array", Side::Array) => groups = self.array(value)?,
                ("strategy", Side::Array) => {
                    return Err(self.fault(
                        name,
                        "only heroes have a strategy; a foe plays its moves in order",
                    ));
                }
                ("hero", Side::Array) => {
                    return Err(self.fault(
                        name,
                        "a regiment of arrays takes array = [\"KEY\"], not hero",
                    ));
                }
                ("array", Side::Hero) => {
                    return Err(
                        self.fault(name, "a regiment of heroes takes hero = \"KEY\", not array")
                    );
                }
                (_, Side::Hero) => {
                    return Err(self.unknown_key(name, ["name", "count", "at", "hero", "strategy"]));
                }
                (_, Side::Array) => {
                    return Err(self.unknown_key(name, ["name", "count", "at", "array"]));
                }
            }
        }
        let missing =
            |example: &str| self.fault(regiment, format!("this regiment needs {example}"));
        Ok(Regiment {
            name: Key::at(self.spot(regiment), title),
            count: count.ok_or_else(|| missing("a count, such as count = 500"))? as u64,
            area: area
                .ok_or_else(|| missing("a rectangle to start in: at = [x, y, width, height]"))?,
            groups,
            strategy,
        })
    }

    fn area(&self, size: [u32; 2], value: &TomlValue) -> Result<Area, InputError> {
        let [x, y, width, height] = self.cells("at", "[x, y, width, height]", value)?;
        if width == 0 || height == 0 {
            Err(self.fault(
                value,
                "at is [x, y, width, height], and needs a width and a height of at least 1",
            ))
        } else if x + width > size[0] || y + height > size[1] {
            let [east, south, columns, rows] =
                [x + width, y + height, size[0], size[1]].map(grouped);
            Err(self.fault(value, format!(
                "at is [x, y, width, height], so this reaches to {east} by {south}, outside the field of {columns} by {rows}"
            )))
        } else {
            Ok(Area([x..x + width, y..y + height]))
        }
    }

    fn cells<const N: usize>(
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
