use std::collections::HashMap;

use super::row::{Column, Row};
use crate::battle::Cast;
use crate::input::{folded, unknown};
use crate::strategy::Comparison;

/// Parts of a name and conditions such as `life < 20`, joined by `and`.
#[derive(Clone, Default)]
pub struct Filter {
    words: Vec<String>,
    conditions: Vec<(Column, Comparison, i64)>,
    /// Whether each role that has been met matches the words.
    known: HashMap<u32, bool>,
}

impl Filter {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut filter = Self::default();
        for part in folded(text).split(" and ").map(str::trim).filter(|part| !part.is_empty()) {
            let split = Comparison::ALL
                .into_iter()
                .find_map(|comparison| Some((comparison, part.split_once(comparison.symbol())?)));
            let Some((comparison, (name, value))) = split.or_else(|| Some((Comparison::Equal, part.split_once('=')?)))
            else {
                filter.words.push(part.into());
                continue;
            };
            let countable = || Column::all().filter(|column| !matches!(column, Column::Name | Column::Side));
            let column = countable()
                .find(|column| column.name() == name.trim())
                .ok_or_else(|| unknown("column", name.trim(), countable().map(Column::name)))?;
            filter.conditions.push((
                column,
                comparison,
                crate::gui::look::widgets::whole(column.name(), value.trim())?,
            ));
        }
        Ok(filter)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.conditions.is_empty()
    }

    pub fn passes(&mut self, row: &Row, cast: &Cast) -> bool {
        let Self { words, conditions, known } = self;
        let is_named = || {
            let name = folded(cast.name(row.who));
            words.iter().all(|word| name.contains(word) || word == row.side_name())
        };
        conditions.iter().all(|&(column, comparison, value)| comparison.holds(row.number(column), value))
            && (words.is_empty() || *known.entry(row.who.role).or_insert_with(is_named))
    }
}
