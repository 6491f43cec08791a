//! Reads creatures from a spreadsheet, as its author left it.

mod admit;
mod cell;
mod cell_number;
mod draft;
mod guess;
mod mapping;

use std::collections::BTreeMap;

pub(super) use admit::admit;
use cell_number::Doubt;
pub(crate) use draft::{Draft, TableChoice};
use mapping::Layout;
pub(super) use mapping::{ColumnName, Field, Mapping};

use super::blueprint::{Definition, FormulaText, Key, OwnRules};
use super::limits::{self, MAX_NAME};
use crate::input::{Grid, InputError, Row, Spot, trimmed};
use crate::rules::Stat;
use crate::text::{plural, quoted};

/// A row, and what is wrong with it. Its key is empty if it has none.
pub(super) struct Listed {
    pub creature: Definition,
    pub problems: Vec<InputError>,
    /// Whether its parent is the bestiary's `extends`, and not one that the row names.
    has_common_parent: bool,
}

pub(super) struct Bestiary {
    pub rows: Vec<Listed>,
    /// The sheet that was read, in a workbook.
    pub sheet: Option<String>,
    /// What was passed over or guessed, each kind once.
    pub warnings: Vec<InputError>,
}

/// `file` is the table's number among the scenario's files.
pub(super) fn read(
    grids: &[Grid],
    mapping: &Mapping,
    rules: Option<&OwnRules>,
    file: u16,
) -> Result<Bestiary, InputError> {
    let (grid, layout, mut warnings) = mapping.locate(grids, rules)?;
    let mut reading = Reading {
        layout: &layout,
        rules,
        file,
        delimiter: grid.delimiter(),
        doubts: BTreeMap::new(),
    };
    let (mut rows, mut slipped, mut any_as_header) = (Vec::new(), Vec::new(), false);
    for row in grid.rows() {
        let row = row?;
        if row.number > layout.header.number {
            any_as_header |= row.cells.len() <= layout.header.cells.len();
            slipped.extend(reading.split_number(&row).map(|spot| (rows.len(), spot)));
            rows.push(reading.row(&row, mapping.extends.as_ref()));
        }
    }
    for (index, spot) in slipped.into_iter().filter(|_| any_as_header) {
        let cause = "this row has more cells than the header; put a number such as 1,200 in quotes, or drop its comma";
        rows[index].problems = vec![InputError::at(spot, cause)];
    }
    for (first, others) in reading.doubts.into_values() {
        let others = if others == 0 {
            String::new()
        } else {
            format!(" (likewise {})", plural(others, "more cell"))
        };
        warnings.push(InputError::at(
            first.spot(),
            format!("{}{others}", first.cause()),
        ));
    }
    Ok(Bestiary {
        rows,
        sheet: grid.sheet_name().map(String::from),
        warnings,
    })
}

#[cfg(fuzzing)]
pub(crate) fn parse(text: &str) -> Result<(), InputError> {
    read(
        &Grid::of_text(text),
        &Mapping::of_file(Key::new("fuzz")),
        None,
        0,
    )
    .map(drop)
}

struct Reading<'a> {
    layout: &'a Layout,
    rules: Option<&'a OwnRules>,
    file: u16,
    delimiter: Option<u8>,
    /// The first of each kind, and how many more there are.
    doubts: BTreeMap<Doubt, (InputError, u64)>,
}

impl Reading<'_> {
    fn row(&mut self, row: &Row, common_parent: Option<&Key>) -> Listed {
        let Self { layout, file, .. } = *self;
        let parts: Vec<&str> = layout
            .key
            .iter()
            .map(|&column| row.text(column))
            .filter(|part| !part.is_empty())
            .collect();
        let mut creature =
            Definition::new(Key::at(row.spot(file, layout.key[0]), &parts.join(" ")));
        let mut problems = Vec::new();
        if parts.is_empty() {
            problems.push(creature.key.fault("this row has values but no creature"));
        } else if let Err(cause) = limits::check_length("a key", &creature.key.text, MAX_NAME) {
            problems.push(creature.key.fault(cause));
        }
        for &(field, column) in layout
            .fields
            .iter()
            .filter(|&&(_, column)| !row.text(column).is_empty())
        {
            let spot = row.spot(file, column);
            let read = self.set_field(&mut creature, field, spot, row.text(column));
            problems.extend(read.err().map(|cause| InputError::at(spot, cause)));
        }
        let is_stray =
            |&column: &usize| !row.text(column).is_empty() && layout.is_off_limits(column);
        if let Some(column) = (0..row.cells.len())
            .filter(|_| self.delimiter.is_some())
            .find(is_stray)
        {
            let cause =
                "is under no header; give its column one, or quote a cell that holds a comma";
            problems.push(InputError::at(
                row.spot(file, column),
                format!("{} {cause}", quoted(row.text(column))),
            ));
        }
        let has_common_parent = creature.extends.is_none() && common_parent.is_some();
        creature.extends = creature.extends.or_else(|| common_parent.cloned());
        Listed {
            creature,
            problems,
            has_common_parent,
        }
    }

    /// Where an unquoted `1,200` may have shifted the row's cells into empty columns unseen.
    fn split_number(&self, row: &Row) -> Option<Spot> {
        let digits = |index: usize, lengths: std::ops::RangeInclusive<usize>| {
            lengths.contains(&row.cells[index].len())
                && row.cells[index].bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_suspect =
            self.delimiter == Some(b',') && row.cells.len() > self.layout.header.cells.len();
        let split = (1..row.cells.len())
            .find(|&i| is_suspect && digits(i - 1, 1..=3) && digits(i, 3..=3))?;
        Some(row.spot(self.file, split - 1))
    }

    fn doubt(
        &mut self,
        doubt: Option<Doubt>,
        spot: Spot,
        text: &str,
        value: impl std::fmt::Display,
    ) {
        // Commas separate cells only where they don't mark decimals.
        let Some(doubt) =
            doubt.filter(|&doubt| doubt != Doubt::Comma || self.delimiter != Some(b','))
        else {
            return;
        };
        let first = || {
            (
                InputError::at(
                    spot,
                    format!("{} was read as {value}, {}", quoted(text), doubt.why()),
                ),
                0,
            )
        };
        self.doubts
            .entry(doubt)
            .and_modify(|(_, others)| *others += 1)
            .or_insert_with(first);
    }

    fn number(&mut self, what: &str, spot: Spot, text: &str) -> Result<i64, String> {
        let (number, doubt) =
            cell::amount(text).map_err(|cause| format!("{what} {} {cause}", quoted(text)))?;
        self.doubt(doubt, spot, text, number);
        Ok(number)
    }

    fn set_field(
        &mut self,
        creature: &mut Definition,
        field: Field,
        spot: Spot,
        text: &str,
    ) -> Result<(), String> {
        let list = |separators: &[char]| -> Vec<Key> {
            text.split(separators)
                .map(trimmed)
                .filter(|key| !key.is_empty())
                .map(|key| Key::at(spot, key))
                .collect()
        };
        let overrides = &mut creature.overrides;
        match field {
            Field::Name => {
                limits::check_length("name", text, MAX_NAME)?;
                overrides.name = Some(text.into());
            }
            Field::Extends => creature.extends = Some(Key::at(spot, text)),
            Field::Portrait => creature.portrait = Some(text.into()),
            Field::Cargo => {
                let items = list(&['|']);
                limits::check_cargo(items.len())?;
                overrides.cargo = Some(items);
            }
            Field::Moves => overrides.moves = Some(list(&['|', ','])),
            // What has no life is no creature, whatever it could inherit.
            _ if cell::is_placeholder(text) && field != Field::Stat(Stat::Life) => {
                self.doubt(Some(Doubt::Placeholder), spot, text, "a blank")
            }
            Field::Stat(stat) => {
                overrides.set(stat, stat.check(self.number(stat.name(), spot, text)?)?)
            }
            Field::MaxLife => {
                overrides.max_life = Some(limits::check_max_life(
                    self.number("max_life", spot, text)?,
                )?)
            }
            Field::Trait(index) => {
                let (formula, doubt) = cell::formula(text);
                self.doubt(doubt, spot, text, &formula);
                let key = self.rules.map(|rules| rules.traits[index].0.clone());
                key.into_iter().for_each(|key| {
                    overrides.set_trait(
                        key,
                        FormulaText {
                            text: formula.clone(),
                            spot,
                        },
                    )
                });
            }
        }
        Ok(())
    }
}
