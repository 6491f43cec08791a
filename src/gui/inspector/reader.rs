//! Copies out of a world the little that the inspector shows. A duel reads it each frame, a slice of time at once.
//! A war's own thread reads it whole between ticks, so drawing never needs the world.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;

use super::course::{Course, Track};
use super::row::{ID, Row, Rows};
use super::selection::Detail;
use crate::battle::{Cast, CreatureId, Roster};
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::Task;
use crate::survey::{
    Ask, Findings, Histogram, Order, Pass, Population, Query, Storage, Summary, Table, Tally,
};

/// A large duel's table that keeps changing is ordered again after this pause.
const REST: Duration = Duration::from_secs(1);

#[derive(Clone, Default, PartialEq)]
pub struct Question {
    pub query: Query,
    /// The table rows in view.
    pub visible: Range<usize>,
    pub selected: Option<CreatureId>,
    pub wants_storage: bool,
    /// Asks for the whole table, as it is sorted and filtered.
    pub export_to: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Moment {
    /// It changes whenever the world has.
    pub revision: u64,
    /// The turn, or the tick.
    pub time: u64,
}

pub struct Answer {
    pub population: Arc<Population>,
    /// What is answered below, which may not yet be what was last asked.
    pub query: Option<Query>,
    pub time: u64,
    pub matches: u64,
    pub rows: Vec<Row>,
    pub histogram: Option<Histogram>,
    pub groups: Vec<Summary>,
    pub track: Track,
    pub storage: Option<Arc<Storage>>,
    pub detail: Option<Detail>,
    pub export: Option<(PathBuf, Vec<Row>)>,
    /// Whether another reading of the same world would bring more.
    pub is_behind: bool,
}

impl Answer {
    pub fn time_unit(&self) -> &'static str {
        if self.population.is_war {
            "tick"
        } else {
            "turn"
        }
    }
}

struct Found {
    query: Query,
    moment: Moment,
    matches: u64,
    /// `None` for everyone, by id, which needs no tally.
    findings: Option<Findings>,
    since: Stopwatch,
}

pub struct WorldReader {
    population: Arc<Population>,
    course: Course,
    tally: Option<(Tally, Moment)>,
    sorting: Option<(Found, Task<Order>)>,
    found: Option<Found>,
    storage: Option<(u64, Arc<Storage>)>,
    detail: Option<Detail>,
}

impl WorldReader {
    pub fn new(population: Arc<Population>) -> Self {
        let course = Course::new(population.clone());
        Self {
            population,
            course,
            tally: None,
            sorting: None,
            found: None,
            storage: None,
            detail: None,
        }
    }

    /// The reader of a duel, which starts afresh when the cast changes.
    pub fn of_duel<'a>(known: &'a mut Option<Self>, cast: &Cast) -> &'a mut Self {
        let is_same = |known: &Cast| {
            Arc::ptr_eq(&known.scenario, &cast.scenario) && known.summoned == cast.summoned
        };
        known.take_if(|reader| !is_same(&reader.population.cast));
        known.get_or_insert_with(|| Self::new(Population::of_duel(cast).into()))
    }

    /// Adds a war's present tick to the groups' course.
    pub fn record(&mut self, world: &World, time: u64) {
        self.course.advance(&Table::all(world), time, &|| true);
    }

    /// With a `budget` it does about that much work, records the course too, and leaves the rest for the next call.
    pub fn read(
        &mut self,
        world: &World,
        question: &Question,
        moment: Moment,
        budget: Option<Duration>,
    ) -> Answer {
        let (started, tables, query) = (Stopwatch::start(), Table::all(world), &question.query);
        let has_time = || budget.is_none_or(|budget| started.elapsed() < budget);
        let is_fresh = self.find(
            world,
            &tables,
            query,
            moment,
            budget.map(|_| &has_time as _),
        );
        let is_recorded = budget.is_none()
            || (has_time() && self.course.advance(&tables, moment.time, &has_time));

        let rows = Rows::new(world);
        self.read_detail(world, &rows, question.selected, moment.time);
        self.storage
            .take_if(|(revision, _)| *revision != moment.revision || !question.wants_storage);
        if question.wants_storage && self.storage.is_none() {
            self.storage = Some((moment.revision, Storage::of(world).into()));
        }
        let mut answer = Answer {
            population: self.population.clone(),
            query: None,
            time: moment.time,
            matches: 0,
            rows: Vec::new(),
            histogram: None,
            groups: Vec::new(),
            track: Track::new(),
            storage: self.storage.as_ref().map(|(_, storage)| storage.clone()),
            detail: self.detail.clone(),
            export: None,
            is_behind: !is_fresh || !is_recorded,
        };
        let Some(found) = &mut self.found else {
            return answer;
        };
        (answer.query, answer.time, answer.matches) =
            (Some(found.query.clone()), found.moment.time, found.matches);
        match (&found.findings, found.query.ask) {
            (Some(Findings::Histogram(histogram)), _) => answer.histogram = Some(histogram.clone()),
            (Some(Findings::Groups(groups)), Ask::Groups(grouping, measure)) => {
                (answer.groups, answer.track) =
                    (groups.clone(), self.course.track(grouping, measure));
            }
            _ => {
                // The table may have shrunk since it was scrolled.
                let (length, page) = (found.matches as usize, question.visible.len());
                let first = question.visible.start.min(length.saturating_sub(page));
                answer.rows = found.rows(&rows, first..first + page);
                let path = question.export_to.clone().filter(|_| found.query == *query);
                answer.export = path.map(|path| (path, found.rows(&rows, 0..length)));
            }
        }
        answer
    }

    /// Returns whether what is found is now that of this query and this moment.
    fn find(
        &mut self,
        world: &World,
        tables: &[Table],
        query: &Query,
        moment: Moment,
        has_time: Option<&dyn Fn() -> bool>,
    ) -> bool {
        let creatures: usize = tables.iter().map(|table| table.identity.len()).sum();
        let found = |moment, matches, findings| Found {
            query: query.clone(),
            moment,
            matches,
            findings,
            since: Stopwatch::start(),
        };
        self.tally.take_if(|(tally, _)| tally.query != *query);
        self.sorting.take_if(|(found, _)| found.query != *query);
        let is_by_id = query.filter.is_empty()
            && query.ask
                == Ask::Order {
                    column: ID,
                    is_descending: false,
                };
        if is_by_id && creatures == world.resource::<Roster>().0.len() {
            self.found = Some(found(moment, creatures as u64, None));
        }
        if let Some(order) = self.sorting.as_mut().and_then(|(_, task)| task.poll()) {
            let sorted = |((found, _), order)| Found {
                findings: Some(Findings::Order(order)),
                since: Stopwatch::start(),
                ..found
            };
            self.found = self.sorting.take().zip(order.ok()).map(sorted);
        }
        let sorts_apart = has_time.is_some()
            && creatures > Pass::STRIDE
            && matches!(query.ask, Ask::Order { .. });
        let answered = self.found.as_ref().filter(|found| found.query == *query);
        let is_due = answered.is_none_or(|found| {
            found.moment.revision != moment.revision
                && !(sorts_apart && found.since.elapsed() < REST)
        });
        if is_due && self.tally.is_none() && self.sorting.is_none() {
            self.tally = Some((Tally::new(query.clone(), self.population.clone()), moment));
        }
        let findings = self
            .tally
            .as_mut()
            .and_then(|(tally, _)| tally.advance(tables, has_time.unwrap_or(&|| true)));
        match self.tally.take_if(|_| findings.is_some()).zip(findings) {
            Some(((tally, moment), Findings::Order(mut order))) if sorts_apart => {
                let task = Task::start(move |_| {
                    order.sort();
                    Ok::<_, String>(order)
                });
                self.sorting = Some((found(moment, tally.matches, None), task));
            }
            Some(((tally, moment), findings)) => {
                self.found = Some(found(moment, tally.matches, Some(findings)))
            }
            None => {}
        }
        self.found
            .as_ref()
            .is_some_and(|found| found.query == *query && found.moment.revision == moment.revision)
    }

    fn read_detail(&mut self, world: &World, rows: &Rows, selected: Option<CreatureId>, time: u64) {
        let known = self
            .detail
            .take()
            .filter(|detail| Some(detail.row.who.id) == selected);
        self.detail = match selected.and_then(|id| rows.get(id)) {
            Some(row) => {
                let lives = known.map(|detail| detail.lives).unwrap_or_default();
                Some(Detail::read(world, &self.population, row, time, lives))
            }
            None => known.map(|detail| Detail {
                is_gone: true,
                ..detail
            }),
        };
    }
}

impl Found {
    fn rows(&mut self, rows: &Rows, places: Range<usize>) -> Vec<Row> {
        match &mut self.findings {
            None => places
                .filter_map(|id| rows.get(CreatureId(id as u32)))
                .collect(),
            Some(Findings::Order(order)) => {
                order.page(places).filter_map(|id| rows.get(id)).collect()
            }
            Some(_) => Vec::new(),
        }
    }
}
