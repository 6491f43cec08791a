//! Reads creatures from a spreadsheet's CSV.

use csv::StringRecord;

use super::blueprint::{Definition, FormulaText, Key, OwnRules};
use super::cell_number::{Doubt, whole_number};
use super::limits::{self, MAX_NAME};
use crate::input::{InputError, Spot, folded};
use crate::rules::Stat;
use crate::text::{plural, quoted, spreadsheet_unguarded};

/// How many rows of titles and notes may stand above the header.
const MAX_TITLE_ROWS: usize = 100;
/// Put after the text. If it doesn't come out as a row, an open quote swallowed it.
const END: &str = "\0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Creature,
    Name,
    Extends,
    Cargo,
    Portrait,
    Stat(Stat),
    MaxLife,
    Moves,
    /// By its place among those that the scenario declares.
    Trait(usize),
    Ignored,
    Untitled,
}

impl Column {
    fn of(header: &str, rules: Option<&OwnRules>) -> Self {
        let traits = || rules.iter().flat_map(|rules| &rules.traits).map(|(key, _)| folded(&key.text));
        match folded(trimmed(header)).as_str() {
            "" => Self::Untitled,
            "creature" => Self::Creature,
            "name" => Self::Name,
            "extends" => Self::Extends,
            "cargo" => Self::Cargo,
            "portrait" => Self::Portrait,
            // Without rules of its own, a scenario's sheet may well have these for some other game.
            "max_life" if rules.is_some() => Self::MaxLife,
            "moves" if rules.is_some() => Self::Moves,
            other => (Stat::parse(other).map(Self::Stat))
                .or_else(|| traits().position(|key| key == other).map(Self::Trait))
                .unwrap_or(Self::Ignored),
        }
    }

    fn is_known(self) -> bool {
        !matches!(self, Self::Ignored | Self::Untitled)
    }
}

pub(crate) struct Bestiary {
    pub creatures: Vec<Definition>,
    ignored_columns: Vec<String>,
    /// Each doubtful number's cell, text and value.
    doubts: Vec<(Doubt, Spot, String, i64)>,
    delimiter: u8,
    traits: Vec<Key>,
}

impl Bestiary {
    /// What was skipped or guessed, each kind once.
    pub fn warnings(&self) -> Vec<InputError> {
        const COLUMNS_NAMED: usize = 20;
        let mut warnings = Vec::new();
        if !self.ignored_columns.is_empty() {
            let (named, rest) = self.ignored_columns.split_at(self.ignored_columns.len().min(COLUMNS_NAMED));
            let more = if rest.is_empty() { "" } else { " and more" };
            warnings.push(InputError::new(format!("ignoring the columns {}{more}", named.join(", "))));
        }
        for (kind, why) in [
            (Doubt::Rounded, "it may have been rounded; format the column as plain numbers"),
            (Doubt::Comma, "in a sheet like this the comma may mark decimals; write it without one"),
        ] {
            // Commas separate cells only where they don't mark decimals.
            let is_of_kind = |doubt: Doubt| doubt == kind && (kind != Doubt::Comma || self.delimiter != b',');
            let mut cells = self.doubts.iter().filter(|(doubt, ..)| is_of_kind(*doubt));
            if let Some((_, spot, text, value)) = cells.next() {
                let others = match cells.count() {
                    0 => String::new(),
                    count => format!(" (likewise {})", plural(count, "more cell")),
                };
                warnings
                    .push(InputError::at(*spot, format!("{} was read as {value}, but {why}{others}", quoted(text))));
            }
        }
        warnings
    }
}

pub(crate) fn parse(text: &str, rules: Option<&OwnRules>) -> Result<Bestiary, InputError> {
    let declared = declared_delimiter(text);
    let text = format!("{text}\n{END}");
    let delimiters = declared.map_or(b",;\t".to_vec(), |delimiter| vec![delimiter]);
    let headed = |delimiter| {
        let (row, _) = rows(&text, delimiter).take(MAX_TITLE_ROWS).find(|(_, record)| is_header(record, rules))?;
        Some((row, delimiter))
    };
    let (header_row, delimiter) = delimiters.into_iter().filter_map(headed).min().ok_or_else(|| {
        InputError::new("no header row found: it needs a creature (or name) column, and one such as life or extends")
    })?;

    let mut rows = rows(&text, delimiter).skip_while(|&(row, _)| row < header_row);
    let header = rows.next().map(|(_, record)| record).unwrap_or_default();
    let columns = columns(header_row, &header, rules)?;
    let ignored = header.iter().filter(|title| Column::of(title, rules) == Column::Ignored);
    let ignored_columns = ignored.map(|title| quoted(trimmed(title))).collect();
    let traits = rules.iter().flat_map(|rules| &rules.traits).map(|(key, _)| key.clone()).collect();
    let mut bestiary = Bestiary { creatures: Vec::new(), ignored_columns, doubts: Vec::new(), delimiter, traits };
    let mut widths = Widths::default();
    let mut last = (header_row, header);
    for (row, record) in rows {
        if record.iter().eq([END]) {
            return widths.check(delimiter).map(|()| bestiary);
        }
        if !record.as_slice().ends_with(END) && record.iter().any(|cell| !trimmed(cell).is_empty()) {
            widths.note(row, &record, columns.len());
            bestiary.add(row, &record, &columns)?;
        }
        last = (row, record);
    }
    Err(InputError::at(cell(last.0, last.1.len().saturating_sub(1)), "a quote opens in this cell and never closes"))
}

/// The delimiter of a first line such as `sep=;`.
fn declared_delimiter(text: &str) -> Option<u8> {
    let line = text.lines().next()?.trim_start_matches('"').as_bytes();
    let delimiter = *line.get(4)?;
    (line[..4].eq_ignore_ascii_case(b"sep=") && delimiter.is_ascii()).then_some(delimiter)
}

/// The records, numbered as a spreadsheet shows them: blank lines count, breaks inside a cell don't.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (u32, StringRecord)> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut row = 0;
    reader.into_records().map_while(Result::ok).map(move |record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        row += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count() as u32;
        (row, record)
    })
}

fn is_header(record: &StringRecord, rules: Option<&OwnRules>) -> bool {
    let has = |wanted: fn(Column) -> bool| record.iter().map(|title| Column::of(title, rules)).any(wanted);
    has(|column| matches!(column, Column::Creature | Column::Name))
        && has(|column| matches!(column, Column::Stat(_) | Column::Trait(_) | Column::Moves | Column::Extends))
}

fn columns(row: u32, header: &StringRecord, rules: Option<&OwnRules>) -> Result<Vec<Column>, InputError> {
    let mut columns: Vec<Column> = Vec::new();
    for (index, title) in header.iter().enumerate() {
        let column = Column::of(title, rules);
        if column.is_known() && columns.contains(&column) {
            return Err(InputError::at(
                cell(row, index),
                format!("the column {} appears twice", quoted(trimmed(title))),
            ));
        }
        columns.push(column);
    }
    if !columns.contains(&Column::Creature) {
        columns.iter_mut().filter(|column| **column == Column::Name).for_each(|column| *column = Column::Creature);
    }
    Ok(columns)
}

impl Bestiary {
    fn add(&mut self, row: u32, record: &StringRecord, columns: &[Column]) -> Result<(), InputError> {
        let key_column = columns.iter().position(|&column| column == Column::Creature).unwrap_or(0);
        let text = |index| spreadsheet_unguarded(trimmed(record.get(index).unwrap_or_default()));
        let mut creature = Definition::new(Key::at(cell(row, key_column), text(key_column)));
        if creature.key.text.is_empty() {
            return Err(creature.key.fault("this row has values but no creature"));
        }
        for index in 0..record.len() {
            let (spot, text) = (cell(row, index), text(index));
            if !text.is_empty() {
                self.set_field(&mut creature, columns.get(index).copied(), spot, text)
                    .map_err(|cause| InputError::at(spot, cause))?;
            }
        }
        self.creatures.push(creature);
        Ok(())
    }

    fn number(&mut self, what: &str, spot: Spot, text: &str) -> Result<i64, String> {
        let (number, doubt) = whole_number(text).map_err(|cause| format!("{what} {} {cause}", quoted(text)))?;
        self.doubts.extend(doubt.map(|doubt| (doubt, spot, text.into(), number)));
        Ok(number)
    }

    fn set_field(
        &mut self,
        creature: &mut Definition,
        column: Option<Column>,
        spot: Spot,
        text: &str,
    ) -> Result<(), String> {
        match column {
            Some(Column::Creature | Column::Ignored) => {}
            Some(Column::Name) => {
                limits::check_length("name", text, MAX_NAME)?;
                creature.overrides.name = Some(text.into());
            }
            Some(Column::Extends) => creature.extends = Some(Key::at(spot, text)),
            Some(Column::Portrait) => creature.portrait = Some(text.into()),
            Some(Column::Cargo) => {
                let items = || text.split('|').map(trimmed).filter(|item| !item.is_empty());
                limits::check_cargo(items().count())?;
                creature.overrides.cargo = Some(items().map(|item| Key::at(spot, item)).collect());
            }
            Some(Column::Moves) => {
                let keys = text.split(['|', ',']).map(trimmed).filter(|key| !key.is_empty());
                creature.overrides.moves = Some(keys.map(|key| Key::at(spot, key)).collect());
            }
            Some(Column::Stat(stat)) => {
                creature.overrides.set(stat, stat.check(self.number(stat.name(), spot, text)?)?)
            }
            Some(Column::MaxLife) => {
                creature.overrides.max_life = Some(limits::check_max_life(self.number("max_life", spot, text)?)?);
            }
            Some(Column::Trait(index)) => {
                // A number is read as a sheet writes it, and anything else as a formula.
                let text = self.number("", spot, text).map_or_else(|_| text.into(), |number| number.to_string());
                creature.overrides.set_trait(self.traits[index].clone(), FormulaText { text, spot });
            }
            // An untitled first column is a table's own row numbers.
            Some(Column::Untitled) if matches!(spot, Spot::Cell { column: 0, .. }) => {}
            Some(Column::Untitled) | None => {
                return Err(format!(
                    "{} is under no header; give its column one, or quote a cell that holds a comma",
                    quoted(text)
                ));
            }
        }
        Ok(())
    }
}

/// Catches an unquoted `1,200`, which shifts a row's cells into empty columns unseen.
#[derive(Default)]
struct Widths {
    any_as_header: bool,
    suspect: Option<Spot>,
}

impl Widths {
    fn note(&mut self, row: u32, record: &StringRecord, header: usize) {
        let digits = |index: usize, lengths: std::ops::RangeInclusive<usize>| {
            lengths.contains(&record[index].len()) && record[index].bytes().all(|byte| byte.is_ascii_digit())
        };
        if record.len() <= header {
            self.any_as_header = true;
        } else if self.suspect.is_none() {
            self.suspect =
                (1..record.len()).find(|&i| digits(i - 1, 1..=3) && digits(i, 3..=3)).map(|i| cell(row, i - 1));
        }
    }

    fn check(&self, delimiter: u8) -> Result<(), InputError> {
        match self.suspect {
            Some(spot) if delimiter == b',' && self.any_as_header => Err(InputError::at(
                spot,
                "this row has more cells than the header; put a number such as 1,200 in quotes, or drop its comma",
            )),
            _ => Ok(()),
        }
    }
}

fn cell(row: u32, column: usize) -> Spot {
    Spot::Cell { row, column: column as u32 }
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'))
}
