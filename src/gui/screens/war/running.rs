//! The window's end of a war that runs on its own thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bevy::prelude::Resource;
use egui::Pos2;

use super::field::{FieldAnimation, Minimap};
use super::lens::cell_centre;
use super::odds::CourseOdds;
use super::overlay::OverlayView;
use super::worker::{
    ClickedCreature, LifeReport, ToldLife, WarControls, WarPause, WarReport, WarRequest, WarSource,
    WarThread,
};
use crate::battle::CreatureId;
use crate::gui::inspector::InspectorAnswer;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::Waker;
use crate::progress::Progress;
use crate::scenario::{Armies, Regiment};
use crate::survey::Population;
use crate::war::stored::SavedWar;
use crate::war::timeline::WarCourse;
use crate::war::{Plan, WarEdit};

/// The top of the speed slider, which means no waiting at all.
pub const FLAT_OUT: f64 = 1_000.0;

/// There is none while the plan is unsound.
#[derive(Resource, Default)]
pub struct CurrentWar(pub Option<RunningWar>);

pub struct RunningWar {
    pub plan: Plan,
    pub armies: Armies,
    pub population: Arc<Population>,
    pub controls: WarControls,
    /// There is none until the thread has put the armies on the field.
    pub report: Option<WarReport>,
    pub animation: FieldAnimation,
    pub minimap: Minimap,
    pub overlay: OverlayView,
    /// That of the selected creature, or of the last.
    pub story: Option<LifeReport>,
    /// Why it has paused itself, until it leaves that tick.
    pub pause: Option<WarPause>,
    pub seek: Option<SeekUnderWay>,
    pub odds: CourseOdds,
    /// The cause of each, for whoever gave them to take.
    pub refused_commands: Vec<String>,
    pub is_from_save: bool,
    pub is_ending_closed: bool,
    pub has_sounded_ending: bool,
    is_standing_in: bool,
    requests_sent: u64,
    thread: WarThread,
}

/// A seek, or a change of course, whose end has not been reported yet.
pub struct SeekUnderWay {
    /// `None` for a change of course.
    pub tick: Option<u64>,
    pub progress: Progress,
    pub since: Stopwatch,
    /// Its number among the requests, from 1.
    request: u64,
}

/// The part of an exchange that is for the rest of the screen.
pub struct ScreenUpdate {
    pub answer: Option<InspectorAnswer>,
    pub clicked: Option<ClickedCreature>,
    /// The creature for which it has just paused.
    pub paused_for: Option<CreatureId>,
    pub errors: Vec<String>,
}

impl Drop for RunningWar {
    fn drop(&mut self) {
        if let Some(seek) = &self.seek {
            seek.progress.cancel();
        }
    }
}

impl RunningWar {
    /// It waits at its first tick.
    pub fn new(plan: Plan, armies: Armies, waker: Waker) -> Self {
        let source = WarSource::Fresh(Box::new(plan.clone()));
        Self::from_source(source, plan, armies, waker)
    }

    /// `plan` and `armies` are those that a saved war began with.
    pub fn from_source(source: WarSource, plan: Plan, armies: Armies, waker: Waker) -> Self {
        let population = Arc::new(Population::of_war(&plan.cast(), &armies));
        Self {
            is_from_save: matches!(source, WarSource::Saved(_)),
            thread: WarThread::start(source, population.clone(), waker),
            controls: WarControls::default(),
            report: None,
            animation: FieldAnimation::default(),
            minimap: Minimap::default(),
            overlay: OverlayView::default(),
            story: None,
            pause: None,
            seek: None,
            odds: CourseOdds::default(),
            refused_commands: Vec::new(),
            is_ending_closed: false,
            has_sounded_ending: false,
            is_standing_in: false,
            requests_sent: 0,
            plan,
            armies,
            population,
        }
    }

    /// Pauses, and goes to the nearest tick that this course has been played to.
    pub fn seek(&mut self, tick: u64) {
        // An edit that was asked for since must be made where the older seek ends.
        if let Some(older) = &self.seek
            && older.tick.is_some()
            && older.request == self.requests_sent
        {
            older.progress.cancel();
        }
        let progress = self.begin_seek(Some(tick));
        self.ask(WarRequest::Seek(tick, progress));
    }

    pub fn switch_to(&mut self, course: WarCourse) {
        let progress = self.begin_seek(None);
        self.ask(WarRequest::SwitchTo(course, progress));
    }

    fn begin_seek(&mut self, tick: Option<u64>) -> Progress {
        let progress = Progress::default();
        self.controls.is_playing = false;
        self.pause = None;
        self.seek = Some(SeekUnderWay {
            tick,
            progress: progress.clone(),
            since: self
                .seek
                .as_ref()
                .map_or(Stopwatch::start(), |older| older.since),
            request: self.requests_sent + 1,
        });
        progress
    }

    /// Asks "what if?". It starts the branch, or goes on with it.
    pub fn edit(&mut self, edit: WarEdit) {
        self.ask(WarRequest::Edit(edit));
    }

    /// Gives an order on this course, in place of its future.
    pub fn command(&mut self, edit: WarEdit) {
        self.ask(WarRequest::Command(edit));
    }

    /// The war as it stands, once its thread has copied it.
    pub fn copy_for_saving(&mut self) -> Receiver<SavedWar> {
        let (sender, receiver) = channel();
        self.ask(WarRequest::Save(sender));
        receiver
    }

    fn ask(&mut self, request: WarRequest) {
        self.requests_sent += 1;
        self.thread.ask(request, &self.controls);
    }

    /// Whether its report shows all that has been asked of it.
    pub fn is_settled(&self) -> bool {
        let report = self.report.as_ref();
        !self.is_standing_in
            && report.is_some_and(|report| report.timeline.requests_served == self.requests_sent)
    }

    /// Shows the field and the report of a war much like it, until it has its own.
    pub fn stand_in_with(&mut self, mut other: Self) {
        self.animation = std::mem::take(&mut other.animation);
        self.report = other.report.take();
        self.is_standing_in = true;
    }

    /// With the edits of this course.
    pub fn plan_so_far(&self) -> Plan {
        let mut plan = self.plan.clone();
        if let Some(report) = &self.report {
            plan.edits.clone_from(&report.timeline.edits);
        }
        plan
    }

    /// The tick that it is at, or on its way to.
    pub fn intended_tick(&self) -> u64 {
        match &self.seek {
            Some(SeekUnderWay {
                tick: Some(tick), ..
            }) => *tick,
            _ => self.tick(),
        }
    }

    /// The story of a creature, once it has been told.
    pub fn life_of(&self, id: Option<CreatureId>) -> Option<&ToldLife> {
        let story = self.story.as_ref()?;
        story.life.as_ref().filter(|_| Some(story.id) == id)
    }

    /// Where a creature stands, or where it left the field, if that is known.
    pub fn place_of(&self, id: Option<CreatureId>) -> Option<Pos2> {
        let resting_place = || Some(cell_centre(self.life_of(id)?.ending?.position));
        self.animation.place_of(id).or_else(resting_place)
    }

    /// As it was planned, at this war's scale. `index` counts through both sides.
    pub fn regiment(&self, index: usize) -> &Regiment {
        let (_, regiment) = self
            .armies
            .all()
            .nth(index)
            .expect("there is such a regiment");
        regiment
    }

    pub fn is_over(&self) -> bool {
        let report = self.report.as_ref();
        report.is_some_and(|report| report.end.is_some())
    }

    pub fn shows_ending(&self) -> bool {
        self.is_over() && !self.is_ending_closed
    }

    pub fn is_playing(&self) -> bool {
        self.controls.is_playing && !self.is_over()
    }

    pub fn has_begun(&self) -> bool {
        let report = self.report.as_ref();
        let has_ticked = report.is_some_and(|report| report.timeline.last_tick > 0);
        has_ticked || self.controls.is_playing || self.controls.steps > 0
    }

    /// The ticks played, which the report may lag behind.
    pub fn tick(&self) -> u64 {
        self.thread.tick()
    }

    /// Stops its thread working, until the next exchange.
    pub fn rest(&mut self) {
        self.controls.is_playing = false;
        self.thread.pause();
        self.odds.cancel();
    }

    /// Sends the controls, and takes what has come. An error is why the thread has stopped.
    pub fn exchange(&mut self, now: f64) -> Result<ScreenUpdate, String> {
        let update = self.thread.exchange(&self.controls)?;
        if let Some(mut painting) = update.painting {
            self.overlay.take_in(painting.overlay.take());
            self.animation.take_in(painting, now);
        }
        if let Some((report, minimap)) = update.report {
            self.take_in(report);
            self.minimap.new_image = Some(minimap);
        }
        if update.story.is_some() || !self.controls.wants_story {
            self.story = update.story;
        }
        self.refused_commands.extend(update.refused_commands);

        let mut paused_for = None;
        if let Some(pause) = update.pause {
            self.controls.is_playing = false;
            self.controls.pauses_heard += 1;
            paused_for = pause.new_matches.map(|matches| matches.first.id);
            self.pause = Some(pause);
        }
        Ok(ScreenUpdate {
            answer: update.answer,
            clicked: update.clicked,
            paused_for,
            errors: update.errors,
        })
    }

    fn take_in(&mut self, report: WarReport) {
        let served = report.timeline.requests_served;
        self.seek.take_if(|seek| seek.request <= served);
        self.pause.take_if(|pause| pause.tick < report.census.tick);
        self.odds.forget_if_stale(&report.timeline);
        if report.end.is_none() {
            self.is_ending_closed = false;
            self.has_sounded_ending = false;
        }
        self.is_standing_in = false;
        self.report = Some(report);
    }
}

/// In ticks a second, once the user has set it.
#[derive(Resource, Default)]
pub struct Speed(pub Option<f64>);

impl Speed {
    pub fn ticks_a_second(&self, war: &RunningWar) -> f64 {
        const SECONDS_TO_CROSS: u32 = 16;

        if let Some(chosen) = self.0 {
            return chosen;
        }
        // A march across any field takes about as long, at a round speed.
        let [width, height] = war.armies.terrain.size();
        let speed = width.max(height) / SECONDS_TO_CROSS / 10 * 10;
        f64::from(speed).clamp(20.0, 200.0)
    }

    /// From one tick to the next.
    pub fn period(&self, war: &RunningWar) -> Duration {
        let speed = self.ticks_a_second(war);
        if speed < FLAT_OUT {
            Duration::from_secs_f64(1.0 / speed)
        } else {
            Duration::ZERO
        }
    }
}
