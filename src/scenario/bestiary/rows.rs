//! Makes a creature of each row of a table, and notes what is wrong with it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use super::cell::{CellDoubt, CellFault, is_placeholder, unmistakable_formula};
use super::layout::TableLayout;
use super::mapping::{CellReading, CreatureField, Mapping};
use super::source::{CellSource, ReadCell};
use crate::input::{InputError, Row, Spot, TableGrid, folded, trimmed};
use crate::rules::Stat;
use crate::scenario::blueprint::{Definition, OwnRules};
use crate::scenario::key::{FormulaText, Key};
use crate::scenario::limits::{self, MAX_NAME};
use crate::text::{plural, quoted};

/// A row, and what is wrong with it. Its key is empty if it has none.
pub(in crate::scenario) struct ListedCreature {
    pub creature: Definition,
    pub problems: Vec<InputError>,
    /// Whether its parent is the bestiary's `extends`, and not one that the row names.
    pub(super) has_common_parent: bool,
}

pub(in crate::scenario) struct Bestiary {
    pub rows: Vec<ListedCreature>,
    /// The sheet that was read, in a workbook.
    pub sheet: Option<String>,
    /// What was passed over or guessed, each kind once.
    pub warnings: Vec<InputError>,
}

/// `file` is the table's number among the scenario's files.
pub(in crate::scenario) fn read(
    grids: &[TableGrid],
    mapping: &Mapping,
    rules: Option<&OwnRules>,
    file: u16,
) -> Result<Bestiary, InputError> {
    let layout = TableLayout::find(grids, mapping, rules)?;
    let header = &layout.format.header;
    let mut reader = BestiaryRowReader {
        layout: &layout,
        rules,
        file,
        doubts: BTreeMap::new(),
    };

    let mut rows = Vec::new();
    let mut split_numbers = Vec::new();
    let mut any_row_fits_header = false;
    for row in layout.grid.rows_below(header) {
        let row = row?;
        any_row_fits_header |= row.width <= header.width;
        split_numbers.extend(reader.split_number(&row).map(|spot| (rows.len(), spot)));
        rows.push(reader.read_row(&row, mapping.extends.as_ref()));
    }

    // Where every row is longer than the header, they only end in a delimiter.
    if any_row_fits_header {
        let cause = "this row has more cells than the header; put a number such as 1,200 in quotes, or drop its comma";
        for (index, spot) in split_numbers {
            rows[index].problems = vec![InputError::at(spot, cause)];
        }
    }
    if mapping.number_repeats {
        number_repeats(&mut rows);
    }

    let mut warnings = layout.warnings();
    warnings.extend(reader.doubts.into_values().map(DoubtfulCells::into_warning));
    Ok(Bestiary {
        rows,
        sheet: layout.grid.sheet_name().map(String::from),
        warnings,
    })
}

#[cfg(fuzzing)]
pub(crate) fn parse(text: &str) -> Result<(), InputError> {
    let mapping = Mapping::of_file(Key::new("fuzz"));
    read(&TableGrid::of_text(text, None)?, &mapping, None, 0).map(drop)
}

/// Turns the second `Drake` into `Drake 2`, or the next such key that no row has.
fn number_repeats(rows: &mut [ListedCreature]) {
    let mut taken: HashSet<String> = rows
        .iter()
        .map(|row| folded(&row.creature.key.text))
        .collect();
    let mut last_numbers: HashMap<String, u32> = HashMap::new();
    for key in rows.iter_mut().map(|row| &mut row.creature.key) {
        let number = last_numbers.entry(folded(&key.text)).or_default();
        *number += 1;
        if *number == 1 || key.text.is_empty() {
            continue;
        }
        while !taken.insert(folded(&format!("{} {number}", key.text))) {
            *number += 1;
        }
        key.text = format!("{} {number}", key.text);
    }
}

/// The cells that share a doubt.
struct DoubtfulCells {
    first: InputError,
    others: u64,
}

impl DoubtfulCells {
    fn into_warning(self) -> InputError {
        if self.others == 0 {
            return self.first;
        }
        let cause = format!(
            "{} (likewise {})",
            self.first.cause(),
            plural(self.others, "more cell")
        );
        InputError::at(self.first.spot(), cause)
    }
}

struct BestiaryRowReader<'a> {
    layout: &'a TableLayout<'a>,
    rules: Option<&'a OwnRules>,
    file: u16,
    doubts: BTreeMap<CellDoubt, DoubtfulCells>,
}

impl BestiaryRowReader<'_> {
    fn read_row(&mut self, row: &Row, common_parent: Option<&Key>) -> ListedCreature {
        let mut creature = Definition::new(self.key_of(row));
        let mut problems = Vec::from_iter(self.check_key(row, &creature.key).err());

        for (field, source) in &self.layout.fields {
            let read = if field.holds_amount() {
                self.set_amount(&mut creature, *field, source, row)
            } else {
                self.set_words(&mut creature, *field, source, row)
            };
            problems.extend(read.err());
        }
        problems.extend(self.stray_cell(row));

        let has_common_parent = creature.extends.is_none() && common_parent.is_some();
        if has_common_parent {
            creature.extends = common_parent.cloned();
        }
        ListedCreature {
            creature,
            problems,
            has_common_parent,
        }
    }

    fn key_of(&self, row: &Row) -> Key {
        let columns = &self.layout.key;
        let mut parts: Vec<&str> = columns.iter().map(|&column| row.text(column)).collect();
        parts.retain(|part| !part.is_empty());
        Key::at(row.spot(self.file, columns[0]), &parts.join(" "))
    }

    fn check_key(&self, row: &Row, key: &Key) -> Result<(), InputError> {
        if key.text.is_empty() {
            return Err(key.fault("this row has values but no creature"));
        }
        for &column in &self.layout.key {
            self.check_calculated(row, column)?;
        }
        limits::check_length("a key", &key.text, MAX_NAME).map_err(|cause| key.fault(cause))
    }

    fn check_calculated(&self, row: &Row, column: usize) -> Result<(), InputError> {
        if row.is_uncalculated(column) {
            let cause = format!("this cell {}", CellFault::Uncalculated.why());
            return Err(InputError::at(row.spot(self.file, column), cause));
        }
        Ok(())
    }

    fn set_words(
        &self,
        creature: &mut Definition,
        field: CreatureField,
        source: &CellSource,
        row: &Row,
    ) -> Result<(), InputError> {
        let cells = source.cells(row);
        let Some(&(column, text)) = cells.first() else {
            return Ok(());
        };
        self.check_calculated(row, column)?;

        let spot = row.spot(self.file, column);
        let keys = |separators: &[char]| -> Vec<Key> {
            let parts = cells
                .iter()
                .flat_map(|(_, text)| text.split(separators))
                .map(trimmed);
            parts
                .filter(|key| !key.is_empty())
                .map(|key| Key::at(spot, key))
                .collect()
        };
        let at_spot = |cause: String| InputError::at(spot, cause);
        match field {
            CreatureField::Name => {
                limits::check_length("name", text, MAX_NAME).map_err(at_spot)?;
                creature.overrides.name = Some(text.into());
            }
            CreatureField::Extends => creature.extends = Some(Key::at(spot, text)),
            CreatureField::Portrait => creature.portrait = Some(text.into()),
            CreatureField::Cargo => {
                let items = keys(&['|']);
                limits::check_cargo(items.len()).map_err(at_spot)?;
                creature.overrides.cargo = Some(items);
            }
            CreatureField::Moves => creature.overrides.moves = Some(keys(&['|', ','])),
            CreatureField::Triggers => creature.overrides.triggers = Some(keys(&['|', ','])),
            CreatureField::Strategy => {
                let text = text.into();
                creature.overrides.strategy = Some(FormulaText { text, spot });
            }
            CreatureField::Stat(_) | CreatureField::MaxLife | CreatureField::Trait(_) => {
                unreachable!("{field:?} holds an amount")
            }
        }
        Ok(())
    }

    fn set_amount(
        &mut self,
        creature: &mut Definition,
        field: CreatureField,
        source: &CellSource,
        row: &Row,
    ) -> Result<(), InputError> {
        let Some(cell) = source.read(row, &self.layout.format) else {
            return Ok(());
        };
        self.check_calculated(row, cell.column)?;
        // What has no life is no creature, whatever it could inherit.
        if cell.value.is_err()
            && is_placeholder(cell.text)
            && field != CreatureField::Stat(Stat::Life)
        {
            return Ok(());
        }

        let spot = row.spot(self.file, cell.column);
        let at_spot = |cause: String| InputError::at(spot, cause);
        let overrides = &mut creature.overrides;
        match field {
            CreatureField::Stat(stat) => {
                let total = self.total(stat.name(), &cell, spot)?;
                overrides.set(stat, stat.check(total).map_err(at_spot)?);
            }
            CreatureField::MaxLife => {
                let total = self.total("max_life", &cell, spot)?;
                overrides.max_life = Some(limits::check_max_life(total).map_err(at_spot)?);
            }
            CreatureField::Trait(index) => {
                let (key, _) = &self.rules.expect("only rules declare traits").traits[index];
                let text = self.formula(&key.text, &cell, source.reading, spot)?;
                overrides.set_trait(key.clone(), FormulaText { text, spot });
            }
            _ => unreachable!("{field:?} holds words"),
        }
        Ok(())
    }

    fn total(&mut self, field: &str, cell: &ReadCell, spot: Spot) -> Result<i64, InputError> {
        let value = cell
            .value
            .as_ref()
            .map_err(|&fault| bad_cell(field, cell.text, fault, spot))?;
        if let Some(doubt) = value.doubt {
            self.note_doubt(doubt, cell.text, &value.total().to_string(), spot);
        }
        Ok(value.total())
    }

    fn formula(
        &mut self,
        field: &str,
        cell: &ReadCell,
        reading: CellReading,
        spot: Spot,
    ) -> Result<String, InputError> {
        if reading == CellReading::Plain
            && let Some(formula) = unmistakable_formula(cell.text)
        {
            return Ok(formula);
        }

        let value = cell
            .value
            .as_ref()
            .map_err(|&fault| bad_cell(field, cell.text, fault, spot))?;
        let formula = value.amount.formula();
        if let Some(doubt) = value.doubt {
            self.note_doubt(doubt, cell.text, &formula, spot);
        }
        Ok(formula)
    }

    fn note_doubt(&mut self, doubt: CellDoubt, text: &str, read_as: &str, spot: Spot) {
        if let Some(cells) = self.doubts.get_mut(&doubt) {
            cells.others += 1;
            return;
        }
        let cause = format!("{} was read as {read_as}, {}", quoted(text), doubt.why());
        self.doubts.insert(
            doubt,
            DoubtfulCells {
                first: InputError::at(spot, cause),
                others: 0,
            },
        );
    }

    /// A value where the header has no column, which shows that a delimiter stands inside a cell.
    fn stray_cell(&self, row: &Row) -> Option<InputError> {
        self.layout.grid.delimiter()?;
        let (column, text) = row
            .cells()
            .find(|&(column, _)| self.layout.is_off_limits(column))?;
        let cause = format!(
            "{} is under no header; give its column one, or quote a cell that holds a comma",
            quoted(text)
        );
        Some(InputError::at(row.spot(self.file, column), cause))
    }

    /// Where an unquoted `1,200` may have shifted the row's cells into empty columns unseen.
    fn split_number(&self, row: &Row) -> Option<Spot> {
        if self.layout.grid.delimiter() != Some(b',')
            || row.width <= self.layout.format.header.width
        {
            return None;
        }
        let is_digits = |column: usize, lengths: RangeInclusive<usize>| {
            let text = row.raw_text(column);
            lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
        };
        let column = (0..row.width)
            .find(|&column| is_digits(column, 1..=3) && is_digits(column + 1, 3..=3))?;
        Some(row.spot(self.file, column))
    }
}

fn bad_cell(field: &str, text: &str, fault: CellFault, spot: Spot) -> InputError {
    InputError::at(spot, format!("{field} {} {}", quoted(text), fault.why()))
}
