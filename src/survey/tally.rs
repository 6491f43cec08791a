//! One question, put to every creature.

use std::ops::Range;
use std::sync::Arc;

use super::columns::{Column, Measure, Pass, Table};
use super::filter::{Filter, Matcher};
use super::histogram::Histogram;
use super::population::{Grouping, Population};
use super::summary::Summary;
use crate::battle::CreatureId;
use crate::input::folded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ask {
    #[default]
    Count,
    Order {
        column: Column,
        is_descending: bool,
    },
    /// Of those standing. It passes over the filter's tests of this measure, to show what they leave out.
    Histogram(Measure),
    /// Of those standing.
    Groups(Grouping, Measure),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub filter: Filter,
    pub ask: Ask,
}

pub enum Findings {
    Count,
    Order(Order),
    Histogram(Histogram),
    Groups(Vec<Summary>),
}

/// Creatures in an order that is worked out only as far as it is asked for.
#[derive(Default)]
pub struct Order {
    /// Each is a sort key above an id.
    keys: Vec<u64>,
    is_descending: bool,
    /// Set while the keys are still roles, and stand for their names.
    names: Option<Arc<Population>>,
    is_sorted: bool,
}

impl Order {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    fn rank_names(&mut self) {
        let Some(population) = self.names.take() else {
            return;
        };
        let mut roles: Vec<u32> = population.cast.roles().collect();
        roles.sort_by_cached_key(|&role| folded(&population.cast.role(role).name));
        let mut ranks = vec![0; roles.len()];
        roles
            .into_iter()
            .zip(0..)
            .for_each(|(role, rank)| ranks[population.place_of(role)] = rank);
        for key in &mut self.keys {
            *key = packed(
                ranks[(*key >> 32) as usize],
                self.is_descending,
                CreatureId(*key as u32),
            );
        }
    }

    pub fn sort(&mut self) {
        self.rank_names();
        self.keys.sort_unstable();
        self.is_sorted = true;
    }

    /// Those at some places of the order. Short of a sort, it takes time in step with the creatures.
    pub fn page(&mut self, places: Range<usize>) -> impl Iterator<Item = CreatureId> {
        self.rank_names();
        let places = places.start.min(self.len())..places.end.min(self.len());
        if !self.is_sorted && !places.is_empty() {
            self.keys.select_nth_unstable(places.end - 1);
            self.keys[..places.end].select_nth_unstable(places.start);
            self.keys[places.clone()].sort_unstable();
        }
        self.keys[places].iter().map(|&key| CreatureId(key as u32))
    }
}

/// Ties go by id, whichever way the order runs.
#[inline(always)]
fn packed(key: i32, is_descending: bool, id: CreatureId) -> u64 {
    let key = if is_descending { !key } else { key };
    u64::from((key ^ i32::MIN).cast_unsigned()) << 32 | u64::from(id.0)
}

/// A query on its way through the tables.
pub struct Tally {
    pub query: Query,
    /// Those that pass the whole filter.
    pub matches: u64,
    population: Arc<Population>,
    matcher: Matcher,
    /// What a histogram goes by.
    wider: Matcher,
    pass: Pass,
    keys: Vec<u64>,
    by_unit: Vec<Summary>,
    /// A histogram takes two passes: one for its range, and one for its bins.
    range: Summary,
    histogram: Option<Histogram>,
}

impl Tally {
    pub fn new(query: Query, population: Arc<Population>) -> Self {
        let wider = match query.ask {
            Ask::Histogram(measure) => query.filter.without(measure),
            _ => Filter::default(),
        };
        Self {
            matches: 0,
            matcher: Matcher::new(query.filter.clone(), &population),
            wider: Matcher::new(wider, &population),
            pass: Pass::default(),
            keys: Vec::new(),
            by_unit: vec![Summary::default(); population.units()],
            range: Summary::default(),
            histogram: None,
            query,
            population,
        }
    }

    /// Goes on while there is time, and returns the findings once they are whole.
    pub fn advance(&mut self, tables: &[Table], has_time: &dyn Fn() -> bool) -> Option<Findings> {
        let mut pass = std::mem::take(&mut self.pass);
        if !pass.advance(tables, has_time, |table, rows| self.visit(table, rows)) {
            self.pass = pass;
            return None;
        }
        Some(match (self.query.ask, self.histogram.take()) {
            (Ask::Count, _) => Findings::Count,
            (
                Ask::Order {
                    column,
                    is_descending,
                },
                _,
            ) => {
                let names = (column == Column::Name).then(|| self.population.clone());
                Findings::Order(Order {
                    keys: std::mem::take(&mut self.keys),
                    is_descending,
                    names,
                    is_sorted: false,
                })
            }
            (Ask::Groups(grouping, _), _) => {
                Findings::Groups(self.population.regroup(grouping, &self.by_unit))
            }
            (Ask::Histogram(_), Some(histogram)) => Findings::Histogram(histogram),
            (Ask::Histogram(_), None) => {
                self.histogram = Some(Histogram::over(self.range.range().unwrap_or_default()));
                return self.advance(tables, has_time);
            }
        })
    }

    fn visit(&mut self, table: &Table, rows: Range<usize>) {
        let Self {
            query,
            matches,
            population,
            matcher,
            wider,
            keys,
            by_unit,
            range,
            histogram,
            ..
        } = self;
        let population = &**population;
        let charted = rows
            .clone()
            .filter(|&row| table.is_standing(row) && wider.passes(population, table, row));
        let matching = rows.filter(|&row| matcher.passes(population, table, row));
        match (query.ask, histogram) {
            (Ask::Count, _) => *matches += matching.count() as u64,
            (Ask::Histogram(measure), None) => {
                *matches += matching.count() as u64;
                charted.for_each(|row| range.add(table.value(measure, row)));
            }
            (Ask::Histogram(measure), Some(histogram)) => {
                charted.for_each(|row| {
                    histogram.add(table.identity[row].side(), table.value(measure, row))
                });
            }
            (Ask::Groups(_, measure), _) => {
                for row in matching
                    .inspect(|_| *matches += 1)
                    .filter(|&row| table.is_standing(row))
                {
                    by_unit[population.unit_of(table.identity[row].role)]
                        .add(table.value(measure, row));
                }
            }
            (
                Ask::Order {
                    column,
                    is_descending,
                },
                _,
            ) => {
                keys.extend(matching.map(|row| {
                    let who = table.identity[row];
                    let key = match column {
                        Column::Name => {
                            return (population.place_of(who.role) as u64) << 32
                                | u64::from(who.id.0);
                        }
                        Column::Side => who.side() as i32,
                        Column::Regiment => {
                            population.index_in(Grouping::Regiment, who.role) as i32
                        }
                        Column::Entity => table.entities[row].index_u32() as i32,
                        Column::Number(measure) => table.value(measure, row),
                    };
                    packed(key, is_descending, who.id)
                }));
                *matches = keys.len() as u64;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle::{Cast, Gauge, Identity, Life, Poison};
    use crate::scenario::Scenario;
    use crate::war::{Plan, War};

    /// A war some way in, and each creature's identity, life and poison by a plain query.
    fn brawl() -> (War, Arc<Population>, Vec<(Identity, i32, i32)>) {
        let plan = Plan::of_regiments(Scenario::open("brawl").unwrap(), 1).unwrap();
        let mut war = War::muster(&plan).unwrap();
        war.tick_while(|census| census.tick < 120);
        let mut query = war
            .world()
            .try_query::<(&Identity, &Life, &Poison)>()
            .unwrap();
        let creatures = query
            .iter(war.world())
            .map(|(&who, life, poison)| (who, life.0, poison.0))
            .collect();
        (
            war,
            Population::of_war(&plan.cast(), &plan.armies().unwrap()).into(),
            creatures,
        )
    }

    /// With no time at all, so that every slice is as short as can be.
    fn ask(war: &War, population: &Arc<Population>, filter: &str, ask: Ask) -> (Findings, u64) {
        let filter = Filter::parse(filter, war.world().resource::<Cast>()).unwrap();
        let (mut tally, tables) = (
            Tally::new(Query { filter, ask }, population.clone()),
            Table::all(war.world()),
        );
        (
            std::iter::repeat_with(|| tally.advance(&tables, &|| false))
                .flatten()
                .next()
                .unwrap(),
            tally.matches,
        )
    }

    #[test]
    fn any_page_is_that_of_a_plain_sort() {
        let (war, population, mut creatures) = brawl();
        creatures.retain(|&(_, _, poison)| poison > 0);
        creatures.sort_by_key(|&(who, life, _)| (-life, who.id));
        let by_life = Ask::Order {
            column: Column::Number(Measure::LIFE),
            is_descending: true,
        };
        let (Findings::Order(mut order), matches) = ask(&war, &population, "poison > 0", by_life)
        else {
            panic!()
        };
        assert!(matches > 100 && matches == creatures.len() as u64);
        for start in [57, 0, creatures.len() - 4, creatures.len() + 9] {
            let wanted = creatures
                .iter()
                .skip(start)
                .take(12)
                .map(|creature| creature.0.id);
            assert!(order.page(start..start + 12).eq(wanted), "from {start}");
        }
    }

    #[test]
    fn groups_and_bins_are_those_of_a_plain_count() {
        let (war, population, creatures) = brawl();
        let (Findings::Groups(kinds), _) = ask(
            &war,
            &population,
            "",
            Ask::Groups(Grouping::Kind, Measure::LIFE),
        ) else {
            panic!()
        };
        for (group, summary) in population.groups(Grouping::Kind).iter().zip(kinds) {
            let mut wanted = Summary::default();
            let own = creatures
                .iter()
                .filter(|creature| population.cast.name(creature.0) == group.name);
            own.for_each(|creature| wanted.add(creature.1));
            assert!(wanted.count > 0 && summary == wanted, "{}", group.name);
        }

        let poison = Ask::Histogram(Measure::Gauge(Gauge::Poison));
        let (Findings::Histogram(histogram), matches) =
            ask(&war, &population, "trolls and poison >= 2", poison)
        else {
            panic!()
        };
        let trolls = || {
            creatures
                .iter()
                .filter(|creature| population.regiment(creature.0.role).name == "Trolls")
        };
        assert_eq!(
            matches,
            trolls().filter(|troll| troll.2 >= 2).count() as u64
        );
        for (bin, &counts) in histogram.bins.iter().enumerate() {
            let [low, high] = histogram.bounds(bin);
            assert_eq!(
                counts,
                [
                    0,
                    trolls()
                        .filter(|troll| (low..=high).contains(&troll.2.into()))
                        .count() as u64
                ]
            );
        }
    }
}
