//! The war, and all that reads it between ticks.

use std::sync::Arc;
use std::time::Duration;

use super::courses::CourseLogs;
use super::mailbox::{WarControls, WarRequest, WarUpdate};
use super::painter::{FieldPainter, PaintingRequest};
use super::pausing::PauseWatch;
use super::picking::pick_creature;
use super::report::WarReporter;
use super::storyteller::Storyteller;
use super::throttle::Throttle;
use super::timer::TickTimer;
use crate::gui::inspector::{InspectorQuestion, WorldMoment, WorldReader};
use crate::input::InputError;
use crate::progress::Progress;
use crate::survey::Population;
use crate::war::chronicle::Chronicle;
use crate::war::stored::SavedWar;
use crate::war::timeline::{WarCourse, WarTimeline};
use crate::war::{War, WarEdit};

/// What the window has room for.
#[derive(Clone, Copy)]
pub struct WantedParts {
    pub painting: bool,
    pub report: bool,
    pub answer: bool,
    pub story: bool,
    /// The groups' course and the systems' times, which it may ask for later.
    pub records: bool,
}

pub struct WarObserver {
    timeline: WarTimeline,
    /// It changes with every tick and every request.
    revision: u64,
    requests_served: u64,
    /// What has happened since the last observation.
    news: WarUpdate,

    chronicle: Chronicle,
    logs: CourseLogs,
    pause_watch: PauseWatch,
    painter: FieldPainter,
    reporter: WarReporter,
    reader: WorldReader,
    storyteller: Storyteller,
    // Together they take 15% of the time of a war that has none to spare.
    painting: Throttle<PaintingRequest>,
    answering: Throttle<InspectorQuestion>,
    reporting: Throttle<u64>,
    recording: Throttle<()>,
    clicks_answered: u64,
    /// Whether any work that is wanted was throttled last time.
    pub is_behind: bool,
}

impl WarObserver {
    pub fn new(timeline: WarTimeline, population: Arc<Population>) -> Self {
        let war = timeline.war();
        let chronicle = Chronicle::new(war);
        Self {
            revision: 0,
            requests_served: 0,
            news: WarUpdate::default(),
            logs: CourseLogs::new(war, &chronicle),
            pause_watch: PauseWatch::new(population.clone()),
            painter: FieldPainter::new(war, population.clone()),
            reporter: WarReporter::new(war, population.clone()),
            reader: WorldReader::new(population),
            storyteller: Storyteller::default(),
            chronicle,
            timeline,
            painting: Throttle::new(0.07, Duration::from_millis(15)),
            answering: Throttle::new(0.04, Duration::from_millis(60)),
            reporting: Throttle::new(0.02, Duration::from_millis(50)),
            recording: Throttle::new(0.02, Duration::ZERO),
            clicks_answered: 0,
            is_behind: false,
        }
    }

    pub fn war(&self) -> &War {
        self.timeline.war()
    }

    /// Whether it is over, or has paused itself and the window has yet to hear.
    pub fn is_stopped(&self, controls: &WarControls) -> bool {
        self.war().is_over() || controls.pauses_heard < self.pause_watch.pauses
    }

    pub fn play_tick(&mut self, controls: &WarControls) {
        self.pause_watch
            .prepare(self.timeline.war(), &controls.pause_when);
        // A commander may yet stir a field on which nothing moves.
        if self.timeline.war().plan().is_commanded() {
            self.timeline.tick_once();
        } else {
            self.timeline.tick();
        }
        self.revision += 1;

        let war = self.timeline.war();
        self.chronicle.note_tick(war);
        self.painter.note_tick(war);
        let log = self.logs.of(self.timeline.course());
        log.note_tick(war, &self.chronicle);
        self.news.pause = self.pause_watch.check(war, log, &controls.pause_when);
    }

    pub fn serve(&mut self, request: WarRequest) {
        self.revision += 1;
        self.requests_served += 1;
        let result = match request {
            WarRequest::Seek(_, progress) if progress.is_cancelled() => Ok(()),
            WarRequest::Seek(tick, progress) => self.seek(tick, &progress),
            WarRequest::SwitchTo(course, progress) => self.switch_to(course, &progress),
            WarRequest::Edit(edit) => self.edit(edit),
            WarRequest::Command(edit) => {
                self.command(edit);
                Ok(())
            }
            WarRequest::Save(writer) => {
                // A writer that has refused its path is gone, and has said why.
                _ = writer.send(SavedWar::of(self.timeline.war_mut()));
                Ok(())
            }
        };
        if let Err(error) = result {
            self.news.errors.push(error.to_string());
        }
    }

    /// No further than the course has been played, so that its log misses nothing.
    fn seek(&mut self, tick: u64, progress: &Progress) -> Result<(), InputError> {
        let tick = tick.min(self.timeline.last_tick());
        self.timeline.seek(tick, progress)?;
        self.note_jump();
        Ok(())
    }

    fn switch_to(&mut self, course: WarCourse, progress: &Progress) -> Result<(), InputError> {
        let course_before = self.timeline.course();
        self.timeline.switch_to(course, progress)?;
        if self.timeline.course() != course_before {
            self.reader.note_switch_of_course();
        }
        self.note_jump();
        Ok(())
    }

    fn edit(&mut self, edit: WarEdit) -> Result<(), InputError> {
        let starts_branch = self.timeline.course() == WarCourse::First;
        self.timeline.edit(edit)?;
        if starts_branch {
            self.logs.start_branch();
            self.reader.note_branch();
        }
        self.note_edit();
        Ok(())
    }

    fn command(&mut self, edit: WarEdit) {
        match self.timeline.command(edit) {
            Ok(()) => self.note_edit(),
            Err(error) => self.news.refused_commands.push(error.to_string()),
        }
    }

    fn note_edit(&mut self) {
        self.note_jump();
        let war = self.timeline.war();
        self.reader.note_edit(war.census().tick);
        self.logs
            .note_edit(self.timeline.course(), war, &self.chronicle);
    }

    /// The war has changed other than by a tick, and may be in a new world.
    fn note_jump(&mut self) {
        let war = self.timeline.war();
        self.chronicle = Chronicle::new(war);
        self.pause_watch.note_jump();
        self.painter.note_jump(war);
        self.reporter.note_jump(war);
        self.reader.note_jump(war.world(), war.census().tick);
        self.storyteller = Storyteller::default();
    }

    /// Does the work that is wanted and due.
    pub fn observe(
        &mut self,
        controls: &WarControls,
        wanted: WantedParts,
        timer: &TickTimer,
    ) -> WarUpdate {
        let war = self.timeline.war();
        let tick = war.census().tick;
        let revision = self.revision;
        let mut update = std::mem::take(&mut self.news);
        self.is_behind = false;

        let click = controls.last_click;
        if click.number != self.clicks_answered {
            self.clicks_answered = click.number;
            update.clicked = pick_creature(war, click, controls.overlay);
        }

        if wanted.painting
            && let Some(lens) = controls.lens
        {
            let request = PaintingRequest {
                lens,
                filter: controls.filter.clone(),
                selected: controls.selected,
                overlay: controls.overlay,
            };
            let paint = || self.painter.paint(war, &self.chronicle, &request);
            let spare = timer.until_tick();
            update.painting = self.painting.run_if_due(revision, &request, spare, paint);
            self.is_behind |= self.painting.is_behind(revision, &request);
        }

        if wanted.records || war.is_over() {
            let spare = timer.until_tick();
            self.recording.run_if_due(revision, &(), spare, || {
                self.reader.record_course(war.world(), tick);
                self.reporter.note_times(war);
            });
            self.is_behind |= self.recording.is_behind(revision, &());
        }

        if wanted.report {
            let served = self.requests_served;
            let report = || {
                let timeline = self.logs.report(&self.timeline, served);
                self.reporter.report(war, &self.chronicle, timeline)
            };
            let spare = timer.until_tick();
            update.report = self.reporting.run_if_due(revision, &served, spare, report);
            self.is_behind |= self.reporting.is_behind(revision, &served);
        }

        if wanted.answer
            && let Some(question) = &controls.question
        {
            let moment = WorldMoment {
                revision,
                time: tick,
            };
            let read = || self.reader.read(war.world(), question, moment, None);
            let spare = timer.until_tick();
            update.answer = self.answering.run_if_due(revision, question, spare, read);
            self.is_behind |= self.answering.is_behind(revision, question);
        }

        match controls.selected {
            Some(id) if controls.wants_story && wanted.story => {
                update.story = self.storyteller.tell(&self.timeline, id, timer);
                self.is_behind |= self.storyteller.is_behind;
            }
            Some(_) if controls.wants_story => {}
            _ => self.storyteller = Storyteller::default(),
        }
        update
    }
}
