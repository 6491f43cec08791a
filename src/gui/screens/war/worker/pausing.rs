//! "Pause when": it looks at every tick, so the war stops on the very one.

use std::sync::Arc;

use super::course_log::{CourseLog, RegimentEvent};
use crate::battle::Identity;
use crate::survey::{CreatureTable, Filter, FilterMatcher, Population};
use crate::war::War;
use crate::war::chronicle::Milestone;

#[derive(Clone, Default, PartialEq)]
pub struct PauseConditions {
    /// When it matches a creature that it didn't at the tick before.
    pub filter: Option<Filter>,
    pub milestones: Vec<Milestone>,
    /// The one whose milestones count. `None` is any.
    pub regiment: Option<usize>,
}

/// Why a war has paused itself.
pub struct WarPause {
    pub tick: u64,
    pub events: Vec<RegimentEvent>,
    pub new_matches: Option<NewMatches>,
}

#[derive(Clone, Copy)]
pub struct NewMatches {
    pub count: u64,
    /// The one with the lowest id.
    pub first: Identity,
}

pub struct PauseWatch {
    population: Arc<Population>,
    matches: Option<KnownMatches>,
    /// So far.
    pub pauses: u64,
}

struct KnownMatches {
    filter: Filter,
    matcher: FilterMatcher,
    /// Counted from 1, so that no creature has matched in the search before the first.
    searches: u32,
    /// By id, the latest search that it matched in.
    last_matched: Vec<u32>,
}

impl PauseWatch {
    pub fn new(population: Arc<Population>) -> Self {
        Self {
            population,
            matches: None,
            pauses: 0,
        }
    }

    pub fn note_jump(&mut self) {
        self.matches = None;
    }

    /// To be called before each tick. Those who match a new filter already are no news.
    pub fn prepare(&mut self, war: &War, conditions: &PauseConditions) {
        if self.matches.as_ref().map(|known| &known.filter) == conditions.filter.as_ref() {
            return;
        }
        self.matches = conditions.filter.clone().map(|filter| {
            let mut known = KnownMatches {
                matcher: FilterMatcher::new(filter.clone(), &self.population),
                filter,
                searches: 1,
                last_matched: Vec::new(),
            };
            known.search(war, &self.population);
            known
        });
    }

    /// To be called after each tick.
    pub fn check(
        &mut self,
        war: &War,
        log: &CourseLog,
        conditions: &PauseConditions,
    ) -> Option<WarPause> {
        let tick = war.census().tick;
        let mut events = log.events_at(tick).to_vec();
        events.retain(|event| {
            conditions.milestones.contains(&event.kind)
                && conditions
                    .regiment
                    .is_none_or(|chosen| chosen == event.regiment)
        });
        let known = self.matches.as_mut();
        let new_matches = known.and_then(|known| known.search(war, &self.population));
        if events.is_empty() && new_matches.is_none() {
            return None;
        }

        self.pauses += 1;
        Some(WarPause {
            tick,
            events,
            new_matches,
        })
    }
}

impl KnownMatches {
    /// Returns those who didn't match in the last search.
    fn search(&mut self, war: &War, population: &Population) -> Option<NewMatches> {
        let last_search = self.searches;
        self.searches += 1;
        self.last_matched.resize(war.kept_lives().arrivals.len(), 0);

        let mut found: Option<NewMatches> = None;
        for table in CreatureTable::all(war.world()) {
            self.matcher.each_match(population, &table, |identity| {
                let last_matched = &mut self.last_matched[identity.id.0 as usize];
                if std::mem::replace(last_matched, self.searches) == last_search {
                    return;
                }
                let found = found.get_or_insert(NewMatches {
                    count: 0,
                    first: identity,
                });
                found.count += 1;
                if identity.id < found.first.id {
                    found.first = identity;
                }
            });
        }
        found
    }
}
