//! Parts of a name and tests such as `life < 20`, joined by `and`.

use super::columns::{Measure, Table};
use super::population::Population;
use crate::battle::{Cast, Identity};
use crate::input::{folded, unknown, whole_number};
use crate::rules::formula::Comparison;
use crate::text::quoted;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    words: Vec<String>,
    tests: Vec<(Measure, Comparison, i64)>,
}

impl Filter {
    pub fn parse(text: &str, cast: &Cast) -> Result<Self, String> {
        let mut filter = Self::default();
        let measures = Measure::charted(cast).chain([Measure::Id, Measure::Conditions]);
        let measures: Vec<_> = measures
            .map(|measure| (folded(&measure.name(cast)), measure))
            .collect();
        for part in folded(text)
            .split(" and ")
            .map(str::trim)
            .filter(|part| !part.is_empty())
        {
            let split = Comparison::ALL
                .into_iter()
                .find_map(|comparison| Some((comparison, part.split_once(comparison.symbol())?)));
            let Some((comparison, (name, value))) =
                split.or_else(|| Some((Comparison::Equal, part.split_once('=')?)))
            else {
                filter.words.push(part.into());
                continue;
            };
            let (name, value) = (name.trim(), value.trim());
            let &(_, measure) =
                (measures.iter().find(|(known, _)| known == name)).ok_or_else(|| {
                    unknown(
                        "column",
                        name,
                        measures.iter().map(|(known, _)| known.as_str()),
                    )
                })?;
            let refusal = || {
                format!(
                    "{name} must be compared with a whole number, not {}",
                    quoted(value)
                )
            };
            filter.tests.push((
                measure,
                comparison,
                whole_number(value).ok_or_else(refusal)?,
            ));
        }
        Ok(filter)
    }

    /// As it would be typed.
    pub fn text(&self, cast: &Cast) -> String {
        let test = |&(measure, comparison, value): &(Measure, Comparison, i64)| {
            format!("{} {} {value}", measure.name(cast), comparison.symbol())
        };
        self.words
            .iter()
            .cloned()
            .chain(self.tests.iter().map(test))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.tests.is_empty()
    }

    pub fn without(&self, measure: Measure) -> Self {
        Self {
            words: self.words.clone(),
            tests: self
                .tests
                .iter()
                .copied()
                .filter(|test| test.0 != measure)
                .collect(),
        }
    }

    /// The same, with a range in place of its tests of one measure.
    pub fn within(&self, measure: Measure, [low, high]: [i64; 2]) -> Self {
        let mut filter = self.without(measure);
        if low == high {
            filter.tests.push((measure, Comparison::Equal, low));
        } else {
            filter.tests.extend([
                (measure, Comparison::AtLeast, low),
                (measure, Comparison::AtMost, high),
            ]);
        }
        filter
    }

    /// Whether each test of a measure lets some of a range through.
    pub fn admits_any(&self, measure: Measure, [low, high]: [i64; 2]) -> bool {
        self.tests
            .iter()
            .filter(|test| test.0 == measure)
            .all(|&(_, comparison, value)| {
                [low, high, value.clamp(low, high)]
                    .into_iter()
                    .any(|own| comparison.holds(own, value))
            })
    }
}

/// A filter at work. It reads each role's names once.
pub struct Matcher {
    filter: Filter,
    /// By a role's place in the cast.
    is_named: Vec<Option<bool>>,
}

impl Matcher {
    pub fn new(filter: Filter, population: &Population) -> Self {
        Self {
            is_named: vec![
                None;
                if filter.words.is_empty() {
                    0
                } else {
                    population.roles()
                }
            ],
            filter,
        }
    }

    #[inline(always)]
    pub fn passes(&mut self, population: &Population, table: &Table, row: usize) -> bool {
        let Self {
            filter: Filter { words, tests },
            is_named,
        } = self;
        let who = table.identity[row];
        tests.iter().all(|&(measure, comparison, value)| {
            comparison.holds(table.value(measure, row).into(), value)
        }) && (words.is_empty()
            || *is_named[population.place_of(who.role)]
                .get_or_insert_with(|| names(words, who, population)))
    }
}

/// A word names a side, or is part of a creature's name, its kind's key or its regiment's name.
#[cold]
fn names(words: &[String], who: Identity, population: &Population) -> bool {
    let (cast, side) = (&population.cast, who.side());
    let key = &cast
        .scenario
        .catalogue
        .template(cast.role(who.role).template)
        .key;
    let regiment = if population.is_war {
        population.regiment(who.role).name.as_str()
    } else {
        ""
    };
    let names = [cast.name(who), key.as_str(), regiment].map(folded);
    let sides = [side.army(), ["hero", "array"][side as usize]];
    words
        .iter()
        .all(|word| sides.contains(&word.as_str()) || names.iter().any(|name| name.contains(word)))
}
