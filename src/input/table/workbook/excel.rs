//! Reads Excel's three formats, through calamine.

use std::io::{Cursor, Read, Seek};

use calamine::{
    Data, DataRef, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Style, Xls, XlsError,
    XlsOptions, Xlsb, Xlsx,
};

use super::sheet::{CellBudget, SheetCells, damaged, index_of_sheet};
use super::{xls_percentages, xlsb_percentages};
use crate::input::error::InputError;
use crate::input::table::row::{CellContent, NamedRows};
use crate::text::grouped;

/// calamine lays an `.xls` out densely, so one stray cell in a far corner would take a gigabyte.
const MAX_XLS_AREA: usize = 3_000_000;

/// `awaits_calculation` says that a formula's stored 0 is only a script's stand-in for its value.
pub(super) fn read_xlsx(
    bytes: &[u8],
    wanted: Option<&str>,
    awaits_calculation: bool,
    budget: &mut CellBudget,
) -> Result<Vec<NamedRows>, InputError> {
    let workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    read_sheets(workbook, wanted, budget, |workbook, name, cells| {
        let mut values = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some((cell, style)) = values.next_cell_with_style_id().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let format = NumberStyle::of(values.styles().get(style));
            cells.set(row, column, shown(&cell.get_value().clone().into(), format))?;
        }
        drop(values);

        let mut formulas = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = formulas
            .next_cell_with_formula_metadata()
            .map_err(damaged)?
        {
            let is_stand_in = awaits_calculation && cell.value == DataRef::Float(0.0);
            if cell.formula.is_some() && (cell.value == DataRef::Empty || is_stand_in) {
                let (row, column) = cell.pos;
                cells.set(row, column, CellContent::Uncalculated)?;
            }
        }
        drop(formulas);

        for area in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
            cells.fill_merged(area)?;
        }
        Ok(())
    })
}

pub(super) fn read_xlsb(
    bytes: &[u8],
    wanted: Option<&str>,
    budget: &mut CellBudget,
) -> Result<Vec<NamedRows>, InputError> {
    let workbook = Xlsb::new(Cursor::new(bytes)).map_err(damaged)?;
    read_sheets(workbook, wanted, budget, |workbook, name, cells| {
        let worksheet = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ == SheetType::WorkSheet)
            .position(|sheet| sheet.name == name)
            .expect("the name is from that list");
        let percentages = xlsb_percentages::percentage_cells(bytes, worksheet).map_err(damaged)?;

        let mut values = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = values.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let format = if percentages.contains(&(row, column)) {
                NumberStyle::Percentage
            } else {
                NumberStyle::General
            };
            cells.set(row, column, shown(&cell.get_value().clone().into(), format))?;
        }
        drop(values);

        for area in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
            cells.fill_merged(area)?;
        }
        Ok(())
    })
}

pub(super) fn read_xls(
    bytes: &[u8],
    wanted: Option<&str>,
    budget: &mut CellBudget,
) -> Result<Vec<NamedRows>, InputError> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_XLS_AREA;
    let workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(why_no_xls)?;
    let percentages = xls_percentages::percentage_cells(bytes).map_err(damaged)?;

    read_sheets(workbook, wanted, budget, |workbook, name, cells| {
        let sheet = workbook
            .sheets_metadata()
            .iter()
            .position(|sheet| sheet.name == name);
        let sheet = sheet.expect("the name is from that list");
        let values = workbook.worksheet_range(name).map_err(damaged)?;
        for (row, column, value) in placed_cells(&values) {
            let format = if percentages.contains(&(sheet, row, column)) {
                NumberStyle::Percentage
            } else {
                NumberStyle::General
            };
            cells.set(row, column, shown(value, format))?;
        }

        // Here a script stores empty text for a formula's value, as does a formula that gives "".
        let formulas = workbook.worksheet_formula(name).map_err(damaged)?;
        for (row, column, formula) in placed_cells(&formulas) {
            let is_empty = values
                .get_value((row, column))
                .is_none_or(|value| value.to_string().is_empty());
            if is_empty && !formula.contains("\"\"") {
                cells.set(row, column, CellContent::Uncalculated)?;
            }
        }

        for area in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
            cells.fill_merged(area)?;
        }
        Ok(())
    })
}

fn why_no_xls(error: XlsError) -> InputError {
    match error {
        XlsError::CellLimitExceeded { requested, .. } => InputError::new(format!(
            "its sheets span {} cells, past the limit of {} for .xls; delete any stray cell far from the table, or save it as .xlsx",
            grouped(requested),
            grouped(MAX_XLS_AREA)
        )),
        other => damaged(other),
    }
}

/// Has `read_cells` gather each worksheet that is wanted.
fn read_sheets<Source: Read + Seek, Workbook: Reader<Source>>(
    mut workbook: Workbook,
    wanted: Option<&str>,
    budget: &mut CellBudget,
    read_cells: impl Fn(&mut Workbook, &str, &mut SheetCells) -> Result<(), InputError>,
) -> Result<Vec<NamedRows>, InputError> {
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let names: Vec<&str> = listed.iter().map(|sheet| sheet.name.as_str()).collect();
        let index = index_of_sheet(wanted, &names)?;
        listed = vec![listed.swap_remove(index)];
    }

    let mut sheets = Vec::new();
    for sheet in listed {
        let mut cells = SheetCells::new(budget);
        read_cells(&mut workbook, &sheet.name, &mut cells)?;
        sheets.push(cells.into_rows(sheet.name, sheet.visible != SheetVisible::Visible));
    }
    Ok(sheets)
}

/// The cells that hold anything, each with its row and column in the sheet.
fn placed_cells<T: calamine::CellType>(range: &Range<T>) -> impl Iterator<Item = (u32, u32, &T)> {
    range.used_cells().map(|(row, column, value)| {
        let (top, left) = range.start().expect("a range with a cell has a start");
        (top + row as u32, left + column as u32, value)
    })
}

/// The number formats that change which number a cell shows.
#[derive(Clone, Copy)]
enum NumberStyle {
    General,
    Percentage,
    Rounded,
}

impl NumberStyle {
    fn of(style: Option<&Style>) -> Self {
        let Some(format) = style.and_then(|style| style.number_format.as_ref()) else {
            return Self::General;
        };
        // What stands in quotes, or after a backslash, is shown as it is.
        let code: String = format
            .format_code
            .replace("\\%", "")
            .split('"')
            .step_by(2)
            .collect();
        if code.contains('%') {
            Self::Percentage
        } else if ["0", "#,##0"].contains(&&*code) {
            Self::Rounded
        } else {
            Self::General
        }
    }
}

fn shown(value: &Data, style: NumberStyle) -> CellContent {
    let number = match *value {
        Data::Float(number) => number,
        Data::Int(number) => number as f64,
        Data::DateTime(moment) => return CellContent::Text(date_text(moment)),
        _ => return CellContent::Text(value.to_string()),
    };
    match style {
        NumberStyle::General => CellContent::number(number),
        NumberStyle::Percentage => CellContent::percentage(number),
        NumberStyle::Rounded => CellContent::number(number.round()),
    }
}

/// A spreadsheet turns 1/2 and 3-4 into dates, whose serial numbers must not pass for stats.
fn date_text(moment: ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    let time = format!("{hour:02}:{minute:02}:{second:02}");

    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        time
    } else if days.fract() == 0.0 {
        date
    } else {
        format!("{date} {time}")
    }
}
