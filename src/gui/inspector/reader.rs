//! Copies out of a world the little that the inspector shows, so that drawing never needs the world.
//!
//! A duel is read in each frame, for a slice of time. A war's own thread reads it whole between ticks.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::{World, error};

use super::course::GroupCourse;
use super::question::{InspectorAnswer, InspectorQuestion, TableExport, WorldMoment};
use super::row::{CreatureRow, RowReader};
use super::selection::SelectedCreature;
use crate::battle::{Cast, CreatureId, Roster};
use crate::gui::look::chart::ThinnedSeries;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::Task;
use crate::survey::{
    CreatureOrder, CreatureTable, Population, RowWalk, Sorting, Survey, SurveyKind, SurveyQuestion,
    SurveyResult, WorldStorage,
};

/// A large duel's table that keeps changing is sorted again after this pause.
const PAUSE_BETWEEN_SORTS: Duration = Duration::from_secs(1);

pub struct WorldReader {
    population: Arc<Population>,
    course: GroupCourse,
    /// Of a war that has a branch, the course that it is not on.
    other_course: Option<GroupCourse>,
    /// The survey that is under way, and when it began.
    running: Option<(Survey, WorldMoment)>,
    /// A survey that lacks only the order which the task is sorting.
    sorting: Option<(FinishedSurvey, Task<CreatureOrder>)>,
    finished: Option<FinishedSurvey>,
    /// With the revision that it is of.
    storage: Option<(u64, Arc<WorldStorage>)>,
    selected: Option<SelectedCreature>,
}

impl WorldReader {
    pub fn new(population: Arc<Population>) -> Self {
        Self {
            course: GroupCourse::new(population.clone()),
            other_course: None,
            population,
            running: None,
            sorting: None,
            finished: None,
            storage: None,
            selected: None,
        }
    }

    /// The reader of a duel, which starts afresh when the cast changes.
    pub fn of_duel<'a>(reader: &'a mut Option<Self>, cast: &Cast) -> &'a mut Self {
        let is_same = |known: &Cast| {
            Arc::ptr_eq(&known.scenario, &cast.scenario) && known.summoned == cast.summoned
        };
        reader.take_if(|reader| !is_same(&reader.population.cast));
        reader.get_or_insert_with(|| Self::new(Population::of_duel(cast).into()))
    }

    /// Adds a war's present tick to the groups' course, unless that goes further already.
    pub fn record_course(&mut self, world: &World, tick: u64) {
        if self.course.last_time().is_none_or(|last| last < tick) {
            let tables = CreatureTable::all(world);
            self.course.advance(&tables, tick, &|| true);
        }
    }

    /// Keeps the war's course so far as the other one.
    pub fn note_branch(&mut self) {
        self.other_course = Some(self.course.clone());
    }

    pub fn note_switch_of_course(&mut self) {
        if let Some(other) = &mut self.other_course {
            std::mem::swap(&mut self.course, other);
        }
    }

    pub fn note_edit(&mut self, tick: u64) {
        self.course.forget_from(tick);
    }

    /// For a war that has come to a tick other than by playing it.
    pub fn note_jump(&mut self, world: &World, tick: u64) {
        self.selected
            .take_if(|known| Roster::find(world, known.row.identity.id).is_none());
        if let Some(known) = &mut self.selected {
            known.lives.cut_back_to(|sample| sample.time < tick);
        }
    }

    /// With a `budget` it does about that much work, records the course too, and leaves the rest
    /// for the next call.
    pub fn read(
        &mut self,
        world: &World,
        question: &InspectorQuestion,
        moment: WorldMoment,
        budget: Option<Duration>,
    ) -> InspectorAnswer {
        let started = Stopwatch::start();
        let has_time = || budget.is_none_or(|budget| started.elapsed() < budget);
        let tables = CreatureTable::all(world);
        let creatures: usize = tables.iter().map(|table| table.identity.len()).sum();
        let survey = &question.survey;

        self.running.take_if(|(old, _)| old.question != *survey);
        self.sorting.take_if(|(old, _)| old.question != *survey);
        let is_everyone_there = creatures == world.resource::<Roster>().0.len();
        if is_everyone_there && asks_for_everyone_by_id(survey) {
            self.finished = Some(FinishedSurvey::new(survey, moment, creatures as u64));
        }

        let sorts_in_background = budget.is_some()
            && creatures > RowWalk::ROWS_A_STEP
            && matches!(survey.kind, SurveyKind::Order(_));
        self.poll_sorting();
        self.start_survey_if_due(survey, moment, sorts_in_background);
        self.advance_survey(&tables, &has_time, sorts_in_background);

        let is_course_behind = budget.is_some()
            && !(has_time() && self.course.advance(&tables, moment.time, &has_time));
        let is_survey_behind = self
            .answer_to(survey)
            .is_none_or(|finished| finished.moment.revision != moment.revision);

        let rows = RowReader::new(world);
        self.read_selected(world, &rows, question.selected, moment.time);
        self.read_storage(world, question.wants_storage, moment.revision);

        let mut answer = InspectorAnswer {
            population: self.population.clone(),
            survey: None,
            time: moment.time,
            matches: 0,
            rows: Vec::new(),
            histogram: None,
            groups: Vec::new(),
            course: Vec::new(),
            other_course: Vec::new(),
            storage: self.storage.as_ref().map(|(_, storage)| storage.clone()),
            selected: self.selected.clone(),
            export: None,
            is_behind: is_survey_behind || is_course_behind,
        };
        if let Some(finished) = &mut self.finished {
            finished.add_to(&mut answer, question, &rows, &self.course);
            if let Some(other) = &self.other_course
                && let SurveyKind::Groups(grouping, measure) = finished.question.kind
            {
                answer.other_course = other.samples(grouping, measure);
            }
        }
        answer
    }

    /// The finished survey, if it is of this question. It may be of an earlier moment.
    fn answer_to(&self, question: &SurveyQuestion) -> Option<&FinishedSurvey> {
        let finished = self.finished.as_ref();
        finished.filter(|finished| finished.question == *question)
    }

    fn poll_sorting(&mut self) {
        let Some((mut survey, mut task)) = self.sorting.take() else {
            return;
        };
        match task.poll() {
            None => self.sorting = Some((survey, task)),
            Some(Ok(order)) => {
                survey.result = Some(SurveyResult::Order(order));
                survey.age = Stopwatch::start();
                self.finished = Some(survey);
            }
            Some(Err(cause)) => {
                error!("the inspector's table could not be sorted: {cause}");
                self.finished = None;
            }
        }
    }

    fn start_survey_if_due(
        &mut self,
        question: &SurveyQuestion,
        moment: WorldMoment,
        sorts_in_background: bool,
    ) {
        if self.running.is_some() || self.sorting.is_some() {
            return;
        }
        if let Some(finished) = self.answer_to(question) {
            let is_current = finished.moment.revision == moment.revision;
            let is_pausing = sorts_in_background && finished.age.elapsed() < PAUSE_BETWEEN_SORTS;
            if is_current || is_pausing {
                return;
            }
        }
        let survey = Survey::new(question.clone(), self.population.clone());
        self.running = Some((survey, moment));
    }

    fn advance_survey(
        &mut self,
        tables: &[CreatureTable],
        has_time: &dyn Fn() -> bool,
        sorts_in_background: bool,
    ) {
        let Some((survey, moment)) = &mut self.running else {
            return;
        };
        let Some(result) = survey.advance(tables, has_time) else {
            return;
        };
        let mut finished = FinishedSurvey::new(&survey.question, *moment, survey.matches);
        self.running = None;

        match result {
            SurveyResult::Order(mut order) if sorts_in_background => {
                let task = Task::start(move |_| {
                    order.sort();
                    Ok::<_, Infallible>(order)
                });
                self.sorting = Some((finished, task));
            }
            result => {
                finished.result = Some(result);
                self.finished = Some(finished);
            }
        }
    }

    fn read_selected(
        &mut self,
        world: &World,
        rows: &RowReader,
        id: Option<CreatureId>,
        time: u64,
    ) {
        self.selected
            .take_if(|known| Some(known.row.identity.id) != id);

        if let Some(row) = id.and_then(|id| rows.get(id)) {
            let lives = match self.selected.take() {
                Some(known) => known.lives,
                None => ThinnedSeries::default(),
            };
            let selected = SelectedCreature::read(world, &self.population, row, time, lives);
            self.selected = Some(selected);
        } else if let Some(known) = &mut self.selected {
            known.is_gone = true;
        }
    }

    fn read_storage(&mut self, world: &World, is_wanted: bool, revision: u64) {
        self.storage
            .take_if(|(read_at, _)| *read_at != revision || !is_wanted);
        if is_wanted && self.storage.is_none() {
            self.storage = Some((revision, WorldStorage::of(world).into()));
        }
    }
}

fn asks_for_everyone_by_id(question: &SurveyQuestion) -> bool {
    question.filter.is_empty() && question.kind == SurveyKind::Order(Sorting::BY_ID)
}

struct FinishedSurvey {
    question: SurveyQuestion,
    moment: WorldMoment,
    matches: u64,
    /// `None` for everyone, by id, which is the roster's own order.
    result: Option<SurveyResult>,
    age: Stopwatch,
}

impl FinishedSurvey {
    fn new(question: &SurveyQuestion, moment: WorldMoment, matches: u64) -> Self {
        Self {
            question: question.clone(),
            moment,
            matches,
            result: None,
            age: Stopwatch::start(),
        }
    }

    fn add_to(
        &mut self,
        answer: &mut InspectorAnswer,
        question: &InspectorQuestion,
        rows: &RowReader,
        course: &GroupCourse,
    ) {
        answer.survey = Some(self.question.clone());
        answer.time = self.moment.time;
        answer.matches = self.matches;

        match (&self.result, self.question.kind) {
            (Some(SurveyResult::Histogram(histogram)), _) => {
                answer.histogram = Some(histogram.clone());
            }
            (Some(SurveyResult::Groups(groups)), SurveyKind::Groups(grouping, measure)) => {
                answer.groups = groups.clone();
                answer.course = course.samples(grouping, measure);
                if answer.population.is_war {
                    // It may have gone back from a later tick.
                    answer
                        .course
                        .retain(|sample| sample.time <= self.moment.time);
                }
            }
            _ => {
                // The table may have shrunk since it was scrolled.
                let length = self.matches as usize;
                let page = question.visible.len();
                let first = question.visible.start.min(length.saturating_sub(page));
                answer.rows = self.rows_at(first..first + page, rows);

                if let Some(path) = &question.export_to
                    && self.question == question.survey
                {
                    answer.export = Some(TableExport {
                        path: path.clone(),
                        time: self.moment.time,
                        rows: self.rows_at(0..length, rows),
                    });
                }
            }
        }
    }

    fn rows_at(&mut self, places: Range<usize>, rows: &RowReader) -> Vec<CreatureRow> {
        let row = |id| rows.get(id);
        match &mut self.result {
            None => {
                let ids = places.map(|place| CreatureId(place as u32));
                ids.filter_map(row).collect()
            }
            Some(SurveyResult::Order(order)) => order.page(places).filter_map(row).collect(),
            Some(_) => Vec::new(),
        }
    }
}
