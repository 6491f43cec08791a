//! Gets one amount out of a row: from a cell, from a JSON list or object, or from the first of several columns.

use super::cell::{self, Amount, CellFault, CellValue, DecimalMark, StatedAttack, is_placeholder};
use super::mapping::{CellReading, ColumnName};
use crate::input::Row;

/// In an object such as `{"type": "natural", "value": 12}`, these members hold its number.
const MAIN_MEMBERS: [&str; 2] = [".value", ".average"];

/// What is needed to read any row of a table.
#[derive(Clone, Debug)]
pub(crate) struct TableFormat {
    pub header: Row,
    pub decimal: DecimalMark,
}

/// A mapped column, fitted to a header.
#[derive(Clone, Debug)]
pub(crate) struct CellSource {
    /// For each column that was named, it and those within it.
    alternatives: Vec<ColumnGroup>,
    pub reading: CellReading,
}

#[derive(Clone, Debug)]
struct ColumnGroup {
    columns: Vec<usize>,
    /// How many steps of their paths name the group.
    depth: usize,
}

/// A cell that isn't blank, and what came of reading it.
pub(crate) struct ReadCell<'a> {
    pub column: usize,
    pub text: &'a str,
    pub value: Result<CellValue, CellFault>,
}

impl CellSource {
    pub fn new(names: &[ColumnName], reading: CellReading, header: &Row) -> Self {
        let group = |name: &ColumnName| ColumnGroup {
            columns: name.columns(header),
            depth: match name {
                ColumnName::Title(title) => title.text.split('.').count(),
                ColumnName::Index(_) => 1,
            },
        };
        Self {
            alternatives: names.iter().map(group).collect(),
            reading,
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.alternatives
            .iter()
            .flat_map(|group| &group.columns)
            .copied()
    }

    /// The column and the text of each of its cells that isn't blank.
    pub fn cells<'a>(&self, row: &'a Row) -> Vec<(usize, &'a str)> {
        self.alternatives
            .iter()
            .flat_map(|group| group.cells(row))
            .collect()
    }

    /// Gives `None` where the row is silent.
    pub fn read<'a>(&self, row: &'a Row, format: &TableFormat) -> Option<ReadCell<'a>> {
        let found = self
            .alternatives
            .iter()
            .filter_map(|group| self.read_group(group, row, format));
        found.min_by_key(|cell| cell.value.is_err())
    }

    fn read_group<'a>(
        &self,
        group: &ColumnGroup,
        row: &'a Row,
        format: &TableFormat,
    ) -> Option<ReadCell<'a>> {
        let cells = group.cells(row);
        let &(column, text) = cells.first()?;
        if row.is_uncalculated(column) {
            return Some(ReadCell {
                column,
                text,
                value: Err(CellFault::Uncalculated),
            });
        }

        let read_text: fn(&str, DecimalMark) -> _ = match self.reading {
            CellReading::Plain => CellValue::read,
            CellReading::Rounded => cell::rounded,
            CellReading::Percent => {
                |text, decimal| cell::rounded(text.trim_end_matches(['%', ' ']), decimal)
            }
            CellReading::HitDice => cell::hit_dice,
            CellReading::Level => |text, _| cell::level(text),
            CellReading::Bonus | CellReading::Damage => {
                let value = self.read_attack(&cells, group.depth, format)?;
                return Some(ReadCell {
                    column,
                    text,
                    value,
                });
            }
        };
        let is_main = |column| {
            MAIN_MEMBERS
                .iter()
                .any(|member| format.header.text(column).ends_with(member))
        };
        let read = |(column, text)| ReadCell {
            column,
            text,
            value: read_text(text, format.decimal),
        };
        cells
            .into_iter()
            .map(read)
            .min_by_key(|cell| (cell.value.is_err(), !is_main(cell.column)))
    }

    fn read_attack(
        &self,
        cells: &[(usize, &str)],
        depth: usize,
        format: &TableFormat,
    ) -> Option<Result<CellValue, CellFault>> {
        let field = |&(column, text): &(usize, _)| {
            let path_within = format
                .header
                .text(column)
                .splitn(depth + 1, '.')
                .nth(depth)?;
            Some((path_within, text))
        };
        let fields: Vec<(&str, &str)> = cells.iter().filter_map(field).collect();
        let (_, text) = cells[0];
        let attack = if fields.is_empty() {
            StatedAttack::of_text(text)
        } else {
            StatedAttack::of_fields(&fields)
        };

        // Words may well describe no attack, but figures were meant to be one.
        let is_figures =
            fields.is_empty() && !is_placeholder(text) && !text.contains(char::is_alphabetic);
        if attack == StatedAttack::default() && is_figures {
            return Some(CellValue::read(text, format.decimal));
        }
        let amount = match self.reading {
            CellReading::Bonus => Amount::Number(attack.bonus?),
            _ => attack.damage?,
        };
        Some(Ok(amount.into()))
    }
}

impl ColumnGroup {
    fn cells<'a>(&self, row: &'a Row) -> Vec<(usize, &'a str)> {
        let cells = self
            .columns
            .iter()
            .map(|&column| (column, row.text(column)));
        cells.filter(|(_, text)| !text.is_empty()).collect()
    }
}
