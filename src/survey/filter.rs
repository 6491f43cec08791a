//! Parts of a name and tests such as `life < 20`, joined by `and`.

use super::columns::CreatureTable;
use super::measure::CreatureMeasure;
use super::population::{Population, side_name};
use crate::battle::{Cast, Identity};
use crate::input::{folded, unknown, whole_number};
use crate::rules::formula::Comparison;
use crate::text::quoted;

const SEPARATOR: &str = " and ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Each must be a side, or part of a name.
    words: Vec<String>,
    tests: Vec<MeasureTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct MeasureTest {
    measure: CreatureMeasure,
    comparison: Comparison,
    value: i64,
}

impl Filter {
    pub fn parse(text: &str, cast: &Cast) -> Result<Self, String> {
        let mut filter = Self::default();
        for part in folded(text).split(SEPARATOR).map(str::trim) {
            if let Some(test) = MeasureTest::parse(part, cast)? {
                filter.tests.push(test);
            } else if !part.is_empty() {
                filter.words.push(part.into());
            }
        }
        Ok(filter)
    }

    /// As it would be typed.
    pub fn text(&self, cast: &Cast) -> String {
        let mut parts = self.words.clone();
        for test in &self.tests {
            let name = test.measure.name(cast);
            let symbol = test.comparison.symbol();
            parts.push(format!("{name} {symbol} {}", test.value));
        }
        parts.join(SEPARATOR)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.tests.is_empty()
    }

    /// Whether it compares any number, which only a creature on the field has.
    pub fn has_tests(&self) -> bool {
        !self.tests.is_empty()
    }

    /// Whether its words fit the creatures of a cast id, whatever their numbers.
    pub fn names(&self, cast_id: u32, population: &Population) -> bool {
        self.words.is_empty() || all_words_fit(&self.words, cast_id, population)
    }

    /// The same, less its tests of one measure.
    pub fn without(&self, measure: CreatureMeasure) -> Self {
        let mut filter = self.clone();
        filter.tests.retain(|test| test.measure != measure);
        filter
    }

    /// The same, with a range in place of its tests of one measure.
    pub fn within(&self, measure: CreatureMeasure, range: [i64; 2]) -> Self {
        let [low, high] = range;
        let test = |comparison, value| MeasureTest {
            measure,
            comparison,
            value,
        };

        let mut filter = self.without(measure);
        if low == high {
            filter.tests.push(test(Comparison::Equal, low));
        } else {
            filter.tests.push(test(Comparison::AtLeast, low));
            filter.tests.push(test(Comparison::AtMost, high));
        }
        filter
    }

    /// Whether each test of a measure lets some of a range through.
    pub fn admits_any(&self, measure: CreatureMeasure, range: [i64; 2]) -> bool {
        let [low, high] = range;
        let mut tests = self.tests.iter().filter(|test| test.measure == measure);
        tests.all(|test| {
            let nearest = test.value.clamp(low, high);
            test.holds(low) || test.holds(high) || test.holds(nearest)
        })
    }
}

impl MeasureTest {
    /// `None` for text that compares nothing.
    fn parse(text: &str, cast: &Cast) -> Result<Option<Self>, String> {
        let Some((name, comparison, value)) = split_at_comparison(text) else {
            return Ok(None);
        };
        let measure = measure_named(name, cast)?;
        let Some(value) = whole_number(value) else {
            let value = quoted(value);
            return Err(format!(
                "{name} must be compared with a whole number, not {value}"
            ));
        };
        Ok(Some(Self {
            measure,
            comparison,
            value,
        }))
    }

    #[inline(always)]
    fn holds(&self, value: i64) -> bool {
        self.comparison.holds(value, self.value)
    }
}

/// A lone `=` is taken for `==`.
fn split_at_comparison(text: &str) -> Option<(&str, Comparison, &str)> {
    let symbols = Comparison::ALL.map(|comparison| (comparison.symbol(), comparison));
    for (symbol, comparison) in symbols.into_iter().chain([("=", Comparison::Equal)]) {
        if let Some((name, value)) = text.split_once(symbol) {
            return Some((name.trim(), comparison, value.trim()));
        }
    }
    None
}

fn measure_named(name: &str, cast: &Cast) -> Result<CreatureMeasure, String> {
    let mut uncharted = vec![CreatureMeasure::Id, CreatureMeasure::Conditions];
    if cast.is_of_war() {
        uncharted.extend([CreatureMeasure::X, CreatureMeasure::Y]);
    }
    let mut known_names = Vec::new();
    for measure in CreatureMeasure::charted(cast).chain(uncharted) {
        let known_name = folded(&measure.name(cast));
        if known_name == name {
            return Ok(measure);
        }
        known_names.push(known_name);
    }
    let known_names = known_names.iter().map(String::as_str);
    Err(unknown("column", name, known_names))
}

/// A filter at work. It reads the names of each creature of the cast once.
pub struct FilterMatcher {
    filter: Filter,
    /// By place in the cast, whether the words fit it. Empty if there are none.
    is_named: Vec<Option<bool>>,
}

impl FilterMatcher {
    pub fn new(filter: Filter, population: &Population) -> Self {
        let mut is_named = Vec::new();
        if !filter.words.is_empty() {
            is_named.resize(population.cast_size(), None);
        }
        Self { filter, is_named }
    }

    /// Visits each row that passes. It is quickest where a test of life rules out whole stretches.
    pub fn each_match(
        &mut self,
        population: &Population,
        table: &CreatureTable,
        mut visit: impl FnMut(Identity),
    ) {
        const STRETCH: usize = 256;

        let length = table.identity.len();
        for start in (0..length).step_by(STRETCH) {
            let rows = start..length.min(start + STRETCH);
            if !self
                .filter
                .admits_any(CreatureMeasure::LIFE, table.range_of_life(rows.clone()))
            {
                continue;
            }
            for row in rows {
                if self.passes(population, table, row) {
                    visit(table.identity[row]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn passes(&mut self, population: &Population, table: &CreatureTable, row: usize) -> bool {
        for test in &self.filter.tests {
            if !test.holds(table.value(test.measure, row).into()) {
                return false;
            }
        }

        let words = &self.filter.words;
        if words.is_empty() {
            return true;
        }
        let identity = table.identity[row];
        let is_named = &mut self.is_named[population.place_of(identity.cast_id)];
        *is_named.get_or_insert_with(|| all_words_fit(words, identity.cast_id, population))
    }
}

/// A word names a side, or is part of a creature's name, its template's key or its regiment's name.
#[cold]
fn all_words_fit(words: &[String], cast_id: u32, population: &Population) -> bool {
    let cast = &population.cast;
    let template = cast.creature(cast_id).template;
    let template_key = &cast.scenario.catalogue.template(template).key;
    let mut names = vec![folded(&cast.creature(cast_id).name), folded(template_key)];
    if population.is_war {
        names.push(folded(&population.regiment(cast_id).name));
    }

    let side = Identity::side_of(cast_id);
    words.iter().all(|word| {
        let names_side = word == side.army() || word == side_name(side);
        names_side || names.iter().any(|name| name.contains(word))
    })
}
