use std::collections::HashMap;

use super::row::{Column, Row, conditions};
use crate::battle::Cast;
use crate::input::{folded, unknown};
use crate::rules::formula::Comparison;

#[derive(Clone, Copy)]
enum Number {
    Column(Column),
    /// By its place in [`conditions`].
    Condition(usize),
}

/// Parts of a name and conditions such as `life < 20`, joined by `and`.
#[derive(Clone, Default)]
pub struct Filter {
    words: Vec<String>,
    tests: Vec<(Number, Comparison, i64)>,
    /// Whether each role that has been met matches the words.
    known: HashMap<u32, bool>,
}

impl Filter {
    pub fn parse(text: &str, cast: Option<&Cast>) -> Result<Self, String> {
        let mut filter = Self::default();
        let columns = Column::all(true).filter(|column| !matches!(column, Column::Name | Column::Side));
        let held = cast.into_iter().flat_map(|cast| conditions(cast).map(|gauge| folded(&gauge.name(cast))));
        let numbers: Vec<(String, Number)> = (columns.map(|column| (column.name().into(), Number::Column(column))))
            .chain(held.zip((0..).map(Number::Condition)))
            .collect();
        for part in folded(text).split(" and ").map(str::trim).filter(|part| !part.is_empty()) {
            let split = Comparison::ALL
                .into_iter()
                .find_map(|comparison| Some((comparison, part.split_once(comparison.symbol())?)));
            let Some((comparison, (name, value))) = split.or_else(|| Some((Comparison::Equal, part.split_once('=')?)))
            else {
                filter.words.push(part.into());
                continue;
            };
            let name = name.trim();
            let &(_, number) = (numbers.iter().find(|(known, _)| known == name))
                .ok_or_else(|| unknown("column", name, numbers.iter().map(|(known, _)| known.as_str())))?;
            filter.tests.push((number, comparison, crate::gui::look::widgets::whole(name, value.trim())?));
        }
        Ok(filter)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.tests.is_empty()
    }

    pub fn passes(&mut self, row: &Row, cast: &Cast) -> bool {
        let Self { words, tests, known } = self;
        let is_named = || {
            let name = folded(cast.name(row.who));
            words.iter().all(|word| name.contains(word) || word == row.side_name())
        };
        let read = |number| match number {
            Number::Column(column) => row.number(column),
            Number::Condition(place) => row.conditions[place].into(),
        };
        tests.iter().all(|&(number, comparison, value)| comparison.holds(read(number), value))
            && (words.is_empty() || *known.entry(row.who.role).or_insert_with(is_named))
    }
}
