//! Finds the cells of an `.xlsb` that show as percentages, for the same reason as in an `.xls`.
//!
//! The records are those of Microsoft's specification MS-XLSB.

use std::collections::HashSet;
use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;

use zip::ZipArchive;

use super::xls_percentages::{BUILT_IN_PERCENTAGE_FORMATS, is_percentage_format, word};
use crate::input::file::MAX_FILE_BYTES;

const ROW: u32 = 0;
/// Each starts with its column and its style.
const CELLS: RangeInclusive<u32> = 1..=11;
/// Each follows the cell before it, and starts with its style.
const SHORT_CELLS: RangeInclusive<u32> = 12..=18;
const NUMBER_FORMAT: u32 = 44;
const STYLE: u32 = 47;
/// The styles before it are named ones, which no cell refers to.
const START_OF_CELL_STYLES: u32 = 617;
/// A style's index fills the low three bytes of its word.
const STYLE_BITS: u32 = 0xFF_FFFF;
/// A sheet's records take several times the room of its cells' text.
const MAX_PART_BYTES: u64 = 16 * MAX_FILE_BYTES;

/// Each such cell's row and column. `worksheet` counts the worksheets from 0, as their parts are numbered.
pub(super) fn percentage_cells(file: &[u8], worksheet: usize) -> io::Result<HashSet<(u32, u32)>> {
    let styles = percentage_styles(&part(file, "xl/styles.bin")?);
    let mut cells = HashSet::new();
    if styles.is_empty() {
        return Ok(cells);
    }

    let sheet = part(file, &format!("xl/worksheets/sheet{}.bin", worksheet + 1))?;
    let mut row = None;
    let mut column: Option<u32> = None;
    for (kind, body) in records(&sheet) {
        let style = if kind == ROW {
            row = double_word(body, 0);
            None
        } else if CELLS.contains(&kind) {
            column = double_word(body, 0);
            double_word(body, 1)
        } else if SHORT_CELLS.contains(&kind) {
            column = column.map(|before| before.saturating_add(1));
            double_word(body, 0)
        } else {
            None
        };
        if style.is_some_and(|style| styles.contains(&(style & STYLE_BITS))) {
            cells.extend(row.zip(column));
        }
    }
    Ok(cells)
}

fn percentage_styles(styles_part: &[u8]) -> HashSet<u32> {
    let mut formats = HashSet::from(BUILT_IN_PERCENTAGE_FORMATS);
    let mut format_of_style = Vec::new();
    for (kind, body) in records(styles_part) {
        match kind {
            NUMBER_FORMAT if is_percentage_format(body) => formats.extend(word(body, 0)),
            START_OF_CELL_STYLES => format_of_style.clear(),
            STYLE => format_of_style.extend(word(body, 1)),
            _ => {}
        }
    }
    let styles = (0..).zip(format_of_style);
    let percentages = styles.filter(|(_, format)| formats.contains(format));
    percentages.map(|(style, _)| style).collect()
}

/// Empty if the workbook has no such part.
fn part(file: &[u8], name: &str) -> io::Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(file))?;
    let mut bytes = Vec::new();
    if let Some(index) = archive.index_for_name(name) {
        let part = archive.by_index(index)?;
        part.take(MAX_PART_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Each record's kind and body.
fn records(mut part: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let kind = take_number(&mut part)?;
        let length = take_number(&mut part)?;
        let body = part.split_off(..length as usize)?;
        Some((kind, body))
    })
}

/// Up to four bytes of seven bits each. The eighth says that another follows.
fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Some(number)
}

/// The 32-bit word at an index, which counts such words.
fn double_word(bytes: &[u8], index: usize) -> Option<u32> {
    let four = bytes.get(4 * index..)?.first_chunk()?;
    Some(u32::from_le_bytes(*four))
}
