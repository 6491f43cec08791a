//! Finds the cells of an `.xls` that show as percentages. calamine gives only their numbers, so 100% would read as 1.
//!
//! The records are those of Microsoft's specification MS-XLS.

use std::collections::HashSet;
use std::io::{self, Cursor, Read};

const END_OF_SHEET: u16 = 0x000A;
const SHEET_LISTING: u16 = 0x0085;
const NUMBER_FORMAT: u16 = 0x041E;
const CELL_STYLE: u16 = 0x00E0;
/// A formula, a number and a packed number. Each starts with its row, column and style.
const NUMBER_CELLS: [u16; 3] = [0x0006, 0x0203, 0x027E];
/// A row and a first column, then a style and a packed number for each cell.
const RUN_OF_NUMBER_CELLS: u16 = 0x00BD;
const BYTES_A_CELL_IN_A_RUN: usize = 6;
pub(super) const BUILT_IN_PERCENTAGE_FORMATS: [u16; 2] = [9, 10];

/// Each such cell's sheet, row and column, all from 0.
pub(super) fn percentage_cells(file: &[u8]) -> io::Result<HashSet<(usize, u32, u32)>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(file))?;
    let name = if container.is_stream("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    container.open_stream(name)?.read_to_end(&mut stream)?;

    let mut percentage_formats = HashSet::from(BUILT_IN_PERCENTAGE_FORMATS);
    let mut format_of_style = Vec::new();
    let mut sheet_offsets = Vec::new();
    for (kind, body) in records(&stream) {
        match kind {
            NUMBER_FORMAT if is_percentage_format(body) => percentage_formats.extend(word(body, 0)),
            CELL_STYLE => format_of_style.extend(word(body, 1)),
            SHEET_LISTING => {
                sheet_offsets.extend(body.first_chunk().copied().map(u32::from_le_bytes))
            }
            _ => {}
        }
    }

    let mut cells = HashSet::new();
    for (sheet, offset) in sheet_offsets.into_iter().enumerate() {
        // calamine has refused a file whose sheet starts past its end.
        let sheet_stream = stream.get(offset as usize..).unwrap_or_default();
        for (kind, body) in records(sheet_stream) {
            let (Some(row), Some(first_column)) = (word(body, 0), word(body, 1)) else {
                continue;
            };
            for (column, style) in (u32::from(first_column)..).zip(styles_of_numbers(kind, body)) {
                let format = format_of_style.get(usize::from(style));
                if format.is_some_and(|format| percentage_formats.contains(format)) {
                    cells.insert((sheet, row.into(), column));
                }
            }
        }
    }
    Ok(cells)
}

/// Each record's kind and body, up to the end of the sheet.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let all = std::iter::from_fn(move || {
        let kind = word(stream, 0)?;
        let length = word(stream, 1)?;
        let (body, rest) = stream[4..].split_at_checked(length.into())?;
        stream = rest;
        Some((kind, body))
    });
    all.take_while(|&(kind, _)| kind != END_OF_SHEET)
}

/// The 16-bit word at an index, which counts words.
pub(super) fn word(bytes: &[u8], index: usize) -> Option<u16> {
    let pair = bytes.get(2 * index..)?.first_chunk()?;
    Some(u16::from_le_bytes(*pair))
}

/// The format's code follows its number and its length, in characters of one byte or two.
pub(super) fn is_percentage_format(body: &[u8]) -> bool {
    let code: Vec<u8> = body
        .iter()
        .skip(4)
        .copied()
        .filter(|&byte| byte != 0)
        .collect();
    code.windows(2).any(|pair| pair == b"0%" || pair == b"#%")
}

fn styles_of_numbers(kind: u16, body: &[u8]) -> Vec<u16> {
    if kind == RUN_OF_NUMBER_CELLS {
        let cells = body[4..].chunks_exact(BYTES_A_CELL_IN_A_RUN);
        cells.filter_map(|cell| word(cell, 0)).collect()
    } else if NUMBER_CELLS.contains(&kind) {
        Vec::from_iter(word(body, 2))
    } else {
        Vec::new()
    }
}
