//! One question, put to every creature.

use std::ops::Range;
use std::sync::Arc;

use super::columns::{CreatureTable, RowWalk};
use super::filter::{Filter, FilterMatcher};
use super::histogram::Histogram;
use super::measure::CreatureMeasure;
use super::order::{CreatureOrder, SortKey, Sorting};
use super::population::{Grouping, Population};
use super::summary::ValueSummary;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SurveyQuestion {
    pub filter: Filter,
    pub kind: SurveyKind,
}

/// What is wanted, beside the number of matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SurveyKind {
    #[default]
    Count,
    Order(Sorting),
    /// Of those standing. It passes over the filter's tests of this measure, to show what they leave out.
    Histogram(CreatureMeasure),
    /// Of those standing.
    Groups(Grouping, CreatureMeasure),
}

pub enum SurveyResult {
    Count,
    Order(CreatureOrder),
    Histogram(Histogram),
    Groups(Vec<ValueSummary>),
}

/// A question on its way through the tables.
pub struct Survey {
    pub question: SurveyQuestion,
    /// Those that pass the whole filter.
    pub matches: u64,
    population: Arc<Population>,
    matcher: FilterMatcher,
    walk: RowWalk,

    // What the kind of question gathers.
    sort_keys: Vec<SortKey>,
    by_subgroup: Vec<ValueSummary>,
    histogram_matcher: FilterMatcher,
    /// A histogram takes two walks: one for this range, and one for its bins.
    histogram_range: ValueSummary,
    histogram: Option<Histogram>,
}

impl Survey {
    pub fn new(question: SurveyQuestion, population: Arc<Population>) -> Self {
        let histogram_filter = match question.kind {
            SurveyKind::Histogram(measure) => question.filter.without(measure),
            _ => Filter::default(),
        };
        Self {
            matches: 0,
            matcher: FilterMatcher::new(question.filter.clone(), &population),
            walk: RowWalk::default(),
            sort_keys: Vec::new(),
            by_subgroup: vec![ValueSummary::default(); population.subgroup_count()],
            histogram_matcher: FilterMatcher::new(histogram_filter, &population),
            histogram_range: ValueSummary::default(),
            histogram: None,
            question,
            population,
        }
    }

    /// Goes on while there is time, and returns the result once it is whole.
    pub fn advance(
        &mut self,
        tables: &[CreatureTable],
        has_time: &dyn Fn() -> bool,
    ) -> Option<SurveyResult> {
        let mut walk = std::mem::take(&mut self.walk);
        if !walk.advance(tables, has_time, |table, rows| self.visit(table, rows)) {
            self.walk = walk;
            return None;
        }

        match self.question.kind {
            SurveyKind::Count => Some(SurveyResult::Count),
            SurveyKind::Order(sorting) => {
                let keys = std::mem::take(&mut self.sort_keys);
                let order = CreatureOrder::new(keys, sorting, self.population.clone());
                Some(SurveyResult::Order(order))
            }
            SurveyKind::Groups(grouping, _) => {
                let summaries = self.population.regroup(grouping, &self.by_subgroup);
                Some(SurveyResult::Groups(summaries))
            }
            SurveyKind::Histogram(_) if self.histogram.is_some() => {
                self.histogram.take().map(SurveyResult::Histogram)
            }
            SurveyKind::Histogram(_) => {
                // Where nobody matches there is one empty bin.
                let range = self.histogram_range.range().unwrap_or([0, 0]);
                self.histogram = Some(Histogram::over(range));
                self.advance(tables, has_time)
            }
        }
    }

    fn visit(&mut self, table: &CreatureTable, rows: Range<usize>) {
        let population = &*self.population;
        let passes = |&row: &usize| self.matcher.passes(population, table, row);
        let matching = rows.clone().filter(passes);

        match self.question.kind {
            SurveyKind::Count => self.matches += matching.count() as u64,
            SurveyKind::Order(sorting) => {
                let keys = matching.map(|row| sorting.key(population, table, row));
                self.sort_keys.extend(keys);
                self.matches = self.sort_keys.len() as u64;
            }
            SurveyKind::Groups(_, measure) => {
                for row in matching {
                    self.matches += 1;
                    if table.is_standing(row) {
                        let subgroup = population.subgroup_of(table.identity[row].cast_id);
                        self.by_subgroup[subgroup].add(table.value(measure, row));
                    }
                }
            }
            SurveyKind::Histogram(measure) => {
                let charted = rows.filter(|&row| {
                    table.is_standing(row) && self.histogram_matcher.passes(population, table, row)
                });
                if let Some(histogram) = &mut self.histogram {
                    for row in charted {
                        histogram.add(table.identity[row].side(), table.value(measure, row));
                    }
                } else {
                    self.matches += matching.count() as u64;
                    for row in charted {
                        self.histogram_range.add(table.value(measure, row));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::{Gauge, Identity, Life, Poison};
    use crate::scenario::Scenario;
    use crate::survey::CreatureColumn;
    use crate::war::{Plan, War};

    /// A creature, as a plain query reads it.
    #[derive(Clone, Copy)]
    struct PlainlyRead {
        identity: Identity,
        life: i32,
        poison: i32,
    }

    /// A war some way in.
    struct Brawl {
        war: War,
        population: Arc<Population>,
        creatures: Vec<PlainlyRead>,
    }

    impl Brawl {
        fn new() -> Self {
            let plan = Plan::of_regiments(Scenario::open("brawl").unwrap(), 1).unwrap();
            let mut war = War::muster(&plan).unwrap();
            war.tick_while(120, |_| true);

            let query = war.world().try_query::<(&Identity, &Life, &Poison)>();
            let mut creatures = Vec::new();
            for (&identity, life, poison) in query.unwrap().iter(war.world()) {
                creatures.push(PlainlyRead {
                    identity,
                    life: life.0,
                    poison: poison.0,
                });
            }
            let population = Population::of_war(&plan.cast(), &plan.armies().unwrap());
            Self {
                war,
                population: population.into(),
                creatures,
            }
        }

        /// The result and the matches. It is given no time, so every slice is as short as can be.
        fn survey(&self, filter: &str, kind: SurveyKind) -> (SurveyResult, u64) {
            let filter = Filter::parse(filter, &self.population.cast).unwrap();
            let mut survey = Survey::new(SurveyQuestion { filter, kind }, self.population.clone());
            let tables = CreatureTable::all(self.war.world());
            loop {
                if let Some(result) = survey.advance(&tables, &|| false) {
                    return (result, survey.matches);
                }
            }
        }
    }

    #[test]
    fn any_page_is_that_of_a_plain_sort() {
        const PAGE: usize = 12;

        let brawl = Brawl::new();
        let mut poisoned = brawl.creatures.clone();
        poisoned.retain(|creature| creature.poison > 0);
        poisoned.sort_by_key(|creature| (-creature.life, creature.identity.id));

        let by_life = SurveyKind::Order(Sorting {
            column: CreatureColumn::Number(CreatureMeasure::LIFE),
            is_descending: true,
        });
        let (SurveyResult::Order(mut order), matches) = brawl.survey("poison > 0", by_life) else {
            panic!("an order was asked for")
        };
        assert!(matches > 100);
        assert_eq!(matches, poisoned.len() as u64);
        for start in [57, 0, poisoned.len() - 4, poisoned.len() + 9] {
            let expected = poisoned.iter().skip(start).take(PAGE);
            let expected = expected.map(|creature| creature.identity.id);
            assert!(order.page(start..start + PAGE).eq(expected), "from {start}");
        }
    }

    #[test]
    fn groups_are_those_of_a_plain_count() {
        let brawl = Brawl::new();
        let by_kind = SurveyKind::Groups(Grouping::Kind, CreatureMeasure::LIFE);
        let (SurveyResult::Groups(summaries), _) = brawl.survey("", by_kind) else {
            panic!("groups were asked for")
        };

        let kinds = brawl.population.groups(Grouping::Kind);
        for (kind, summary) in kinds.iter().zip(summaries) {
            let mut expected = ValueSummary::default();
            for creature in &brawl.creatures {
                if brawl.population.cast.name(creature.identity) == kind.name {
                    expected.add(creature.life);
                }
            }
            assert!(expected.count > 0);
            assert_eq!(summary, expected, "{}", kind.name);
        }
    }

    #[test]
    fn bins_are_those_of_a_plain_count() {
        let brawl = Brawl::new();
        let of_poison = SurveyKind::Histogram(CreatureMeasure::Gauge(Gauge::Poison));
        let (result, matches) = brawl.survey("trolls and poison >= 2", of_poison);
        let SurveyResult::Histogram(histogram) = result else {
            panic!("a histogram was asked for")
        };

        let mut trolls = brawl.creatures.clone();
        trolls.retain(|creature| {
            brawl.population.regiment(creature.identity.cast_id).name == "Trolls"
        });
        let trolls_with_poison = |low: i64, high: i64| {
            let is_within = |troll: &&PlainlyRead| (low..=high).contains(&troll.poison.into());
            trolls.iter().filter(is_within).count() as u64
        };
        assert_eq!(matches, trolls_with_poison(2, i64::MAX));
        for (bin, &counts) in histogram.bins.iter().enumerate() {
            let [low, high] = histogram.bounds(bin);
            assert_eq!(counts, [0, trolls_with_poison(low, high)]);
        }
    }
}
