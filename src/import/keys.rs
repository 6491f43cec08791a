//! Chooses the columns that name a table's rows, so that no row is lost to a repeated name.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::table::{MonsterTable, is_amount};
use super::titles::{self, TitleWords};
use crate::input::{InputError, Row, unknown, whole_number};
use crate::scenario::bestiary::{ColumnName, comparable, is_placeholder};
use crate::scenario::limits::MAX_NAME;

/// A longer cell is a description, and no form such as `Young`.
const MAX_FORM_LENGTH: usize = 60;

pub(super) struct RowKeys {
    pub columns: Vec<usize>,
    pub is_guess: bool,
    /// How many rows have each key, as it is compared.
    counts: HashMap<String, usize>,
}

impl RowKeys {
    /// `given` are the user's titles or numbers. `stat_columns` are never guessed to be a key.
    pub fn choose(
        table: &MonsterTable,
        given: &[String],
        stat_columns: &HashSet<usize>,
    ) -> Result<Self, InputError> {
        if !given.is_empty() {
            let columns = given
                .iter()
                .map(|title| given_column(title, table.header()));
            return Ok(Self {
                is_guess: false,
                ..Self::of(table, columns.collect::<Result<_, _>>()?)
            });
        }

        let names = Self::of(table, vec![name_column(table, stat_columns)?]);
        Ok(match names.form_column(table, stat_columns) {
            Some(form) => Self::of(table, vec![names.columns[0], form]),
            None => names,
        })
    }

    fn of(table: &MonsterTable, columns: Vec<usize>) -> Self {
        let mut counts = HashMap::new();
        for row in &table.rows {
            *counts.entry(key_of(row, &columns)).or_default() += 1;
        }
        counts.remove("");
        Self {
            columns,
            is_guess: true,
            counts,
        }
    }

    pub fn has_repeats(&self) -> bool {
        self.counts.values().any(|&count| count > 1)
    }

    pub fn has(&self, key: &str) -> bool {
        self.counts.contains_key(&comparable(key))
    }

    /// The word, with a number after it if a row has it for a key.
    pub fn unused(&self, word: &str) -> String {
        let numbered = (2..).map(|number| format!("{word}{number}"));
        let mut keys = std::iter::once(word.to_owned()).chain(numbered);
        keys.find(|key| !self.has(key))
            .expect("a table has fewer rows than there are numbers")
    }

    /// A second column that tells repeated names apart, without lengthening the many keys that need none.
    fn form_column(&self, table: &MonsterTable, stat_columns: &HashSet<usize>) -> Option<usize> {
        let is_repeated = |row: &&Row| {
            self.counts
                .get(&key_of(row, &self.columns))
                .is_some_and(|&count| count > 1)
        };
        let (repeated, single): (Vec<&Row>, Vec<&Row>) =
            table.rows.iter().map(|row| &**row).partition(is_repeated);

        let is_form = |&column: &usize| {
            let title = TitleWords::of(table.header().text(column));
            let is_level = title.is_some_and(|title| title.fit(titles::LEVEL).is_some());
            let is_short = repeated
                .iter()
                .all(|row| row.text(column).len() <= MAX_FORM_LENGTH);
            let lengthened = single
                .iter()
                .filter(|row| !row.text(column).is_empty())
                .count();
            let is_worded = !stat_columns.contains(&column) && holds_names(&repeated, column);
            (is_level || is_worded) && is_short && lengthened <= 2 * repeated.len()
        };
        let distinct = |columns: &[usize]| {
            repeated
                .iter()
                .map(|row| key_of(row, columns))
                .collect::<HashSet<_>>()
                .len()
        };

        let name = self.columns[0];
        let form = table
            .plain_columns()
            .filter(is_form)
            .min_by_key(|&form| Reverse(distinct(&[name, form])))?;
        (distinct(&[name, form]) > distinct(&[name])).then_some(form)
    }
}

fn key_of(row: &Row, columns: &[usize]) -> String {
    let parts: Vec<&str> = columns.iter().map(|&column| row.text(column)).collect();
    comparable(&parts.join(" "))
}

fn given_column(title: &str, header: &Row) -> Result<usize, InputError> {
    if let Some(&column) = ColumnName::titled(title).columns(header).first() {
        return Ok(column);
    }
    match whole_number::<usize>(title) {
        Some(number) if (1..=header.width).contains(&number) => Ok(number - 1),
        _ => Err(InputError::new(unknown("column", title, header.texts()))),
    }
}

/// The column that names the rows: by its title, or else the first of words that tells most rows apart.
fn name_column(table: &MonsterTable, stat_columns: &HashSet<usize>) -> Result<usize, InputError> {
    let sample = table.sample();
    let titled = table.titled(titles::KEY);
    let mut titled = titled
        .iter()
        .flat_map(|(_, column)| column.name.own_columns(table.header()));
    if let Some(column) = titled.find(|&column| holds_names(&sample, column)) {
        return Ok(column);
    }

    let distinct = |column: usize| {
        sample
            .iter()
            .map(|row| row.text(column))
            .collect::<HashSet<_>>()
            .len()
    };
    let is_free = |column: &usize| {
        !stat_columns.contains(column) && sample.iter().any(|row| !row.text(*column).is_empty())
    };
    let free: Vec<usize> = table.plain_columns().filter(is_free).collect();
    let worded = || {
        free.iter()
            .copied()
            .filter(|&column| holds_names(&sample, column))
    };
    let most_distinct = worded().map(distinct).fold(sample.len() / 4, usize::max);

    let tells_rows_apart = worded().find(|&column| 2 * distinct(column) >= most_distinct);
    tells_rows_apart
        .or(free.first().copied())
        .ok_or_else(|| InputError::new("no column names the rows; add one, or pick one with --key"))
}

/// Whether most of a column's cells are short words.
fn holds_names(rows: &[&Row], column: usize) -> bool {
    let cells = || {
        rows.iter()
            .map(|row| row.text(column))
            .filter(|text| !is_placeholder(text))
    };
    let is_name = |text: &&str| text.len() <= MAX_NAME && !text.contains("://") && !is_amount(text);
    2 * cells().filter(is_name).count() > cells().count()
}
