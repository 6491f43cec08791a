//! Tells a workbook's format, and hands it to the reader of that.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::sheet::{CellBudget, damaged, index_of_sheet};
use super::{excel, open_document};
use crate::input::decode::ZIP_SIGNATURE;
use crate::input::error::InputError;
use crate::input::file::MAX_FILE_BYTES;
use crate::input::table::row::NamedRows;

/// The sheet that is `wanted`, or else all of them, the visible ones first.
pub(in crate::input::table) fn read(
    bytes: &[u8],
    wanted: Option<&str>,
) -> Result<Vec<NamedRows>, InputError> {
    // calamine indexes into what a damaged file tells it.
    let sheets = std::panic::catch_unwind(|| read_by_format(bytes, wanted));
    let mut sheets = sheets.map_err(|_| damaged("its parts don't fit together"))??;
    sheets.sort_by_key(|sheet| sheet.is_hidden);
    Ok(sheets)
}

/// calamine can try each format in turn, but then it keeps no cause of a failure.
fn read_by_format(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<NamedRows>, InputError> {
    let budget = &mut CellBudget::default();
    if !bytes.starts_with(ZIP_SIGNATURE) {
        return excel::read_xls(bytes, wanted, budget);
    }

    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.bin").is_some() {
        return excel::read_xlsb(bytes, wanted, budget);
    }
    if let Some(index) = archive.index_for_name("content.xml") {
        let content = archive.by_index(index).map_err(damaged)?;
        let mut sheets = open_document::read(content, budget)?;
        if let Some(wanted) = wanted {
            let names: Vec<&str> = sheets
                .iter()
                .filter_map(|sheet| sheet.name.as_deref())
                .collect();
            let index = index_of_sheet(wanted, &names)?;
            sheets = vec![sheets.swap_remove(index)];
        }
        return Ok(sheets);
    }

    let awaits_calculation = awaits_calculation(&mut archive)?;
    excel::read_xlsx(bytes, wanted, awaits_calculation, budget)
}

/// Whether a script wrote this `.xlsx`, and left its formulas for a spreadsheet to work out.
fn awaits_calculation(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<bool, InputError> {
    let Some(index) = archive.index_for_name("xl/workbook.xml") else {
        return Ok(false);
    };
    let part = archive.by_index(index).map_err(damaged)?;
    let mut xml = Vec::new();
    part.take(MAX_FILE_BYTES)
        .read_to_end(&mut xml)
        .map_err(damaged)?;
    Ok(String::from_utf8_lossy(&xml).contains(r#"fullCalcOnLoad="1""#))
}
