//! What the readers of all workbook formats share: a sheet's cells as they are gathered, and a limit on them.

use std::collections::BTreeMap;
use std::fmt::Display;

use calamine::Dimensions;

use crate::input::error::InputError;
use crate::input::file::MAX_FILE_BYTES;
use crate::input::table::row::{CellContent, NamedRows, Row};
use crate::input::words::{folded, nearest};
use crate::text::{grouped, quoted, shortened};

/// A workbook is compressed, so its size says little.
const MAX_UNPACKED_BYTES: usize = 4 * MAX_FILE_BYTES as usize;
/// What a cell counts for, besides its text.
const BYTES_A_CELL: usize = 16;
const SHEETS_LISTED: usize = 30;
const CAUSE_LENGTH_SHOWN: usize = 120;

/// How much of the limit a workbook's sheets have used between them.
#[derive(Default)]
pub(super) struct CellBudget {
    spent: usize,
}

impl CellBudget {
    fn spend(&mut self, bytes: usize) -> Result<(), InputError> {
        self.spent += bytes;
        if self.spent <= MAX_UNPACKED_BYTES {
            return Ok(());
        }
        let limit = grouped(MAX_UNPACKED_BYTES >> 20);
        Err(InputError::new(format!(
            "its cells pass the limit of {limit} MiB; name one sheet, or trim it"
        )))
    }
}

/// The cells of a sheet that hold anything. Rows and columns count from 0.
pub(super) struct SheetCells<'a> {
    rows: BTreeMap<u32, BTreeMap<u32, CellContent>>,
    budget: &'a mut CellBudget,
}

impl<'a> SheetCells<'a> {
    pub fn new(budget: &'a mut CellBudget) -> Self {
        Self {
            rows: BTreeMap::new(),
            budget,
        }
    }

    pub fn set(&mut self, row: u32, column: u32, content: CellContent) -> Result<(), InputError> {
        if !content.is_blank() {
            self.budget.spend(BYTES_A_CELL + content.raw_text().len())?;
            self.rows.entry(row).or_default().insert(column, content);
        }
        Ok(())
    }

    /// Gives each cell of a merged area the value of its first. A row that holds nothing else stays blank.
    pub fn fill_merged(&mut self, area: Dimensions) -> Result<(), InputError> {
        let (top, left) = area.start;
        let (bottom, right) = area.end;
        let Some(content) = self.rows.get(&top).and_then(|row| row.get(&left)).cloned() else {
            return Ok(());
        };

        // Words across columns are a heading, and would pass for several titles or for bad stats.
        let is_heading = content
            .raw_text()
            .starts_with(|c: char| !c.is_ascii_digit() && c != '+' && c != '-');
        let right = if is_heading { left } else { right.max(left) };
        let rows: Vec<u32> = self
            .rows
            .range(top..=bottom.max(top))
            .map(|(&row, _)| row)
            .collect();
        for row in rows {
            for column in left..=right {
                self.set(row, column, content.clone())?;
            }
        }
        Ok(())
    }

    pub fn into_rows(self, name: String, is_hidden: bool) -> NamedRows {
        let mut rows = Vec::new();
        for (index, cells) in self.rows {
            let cells = cells
                .into_iter()
                .map(|(column, content)| (column as usize, content));
            rows.push(Row::new(index.saturating_add(1), cells));
        }
        NamedRows {
            name: Some(name),
            is_hidden,
            rows,
        }
    }
}

/// Finds a sheet by its name in any letter case, or lists those that there are.
pub(in crate::input::table) fn index_of_sheet(
    wanted: &str,
    names: &[&str],
) -> Result<usize, InputError> {
    let is_wanted = |name: &&str| folded(name.trim()) == folded(wanted.trim());
    if let Some(index) = names.iter().position(is_wanted) {
        return Ok(index);
    }

    let listed: Vec<String> = names
        .iter()
        .take(SHEETS_LISTED)
        .map(|name| quoted(name))
        .collect();
    let listed = match names.len() {
        0 => "none".into(),
        1..=SHEETS_LISTED => listed.join(", "),
        _ => listed.join(", ") + " and more",
    };
    let mut cause = format!("unknown sheet {}; it has {listed}", quoted(wanted));
    if let Some(meant) = nearest(wanted, names.iter().copied()) {
        cause += &format!("; did you mean {}?", quoted(meant));
    }
    Err(InputError::new(cause))
}

pub(super) fn damaged(cause: impl Display) -> InputError {
    InputError::new(format!(
        "it can't be read as a workbook ({}); save it again as .xlsx without a password, or as CSV",
        shortened(&cause.to_string(), CAUSE_LENGTH_SHOWN)
    ))
}
