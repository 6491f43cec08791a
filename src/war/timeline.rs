//! A war that can go back to any tick, and take another course from there.
//!
//! A course is a plan with its edits, so any of its ticks can be played again. Keyframes only make
//! that quick, and never change a result.

use std::time::Duration;

use web_time::Instant;

use super::edit::{TimedEdit, WarEdit};
use super::editing::check_is_of_use;
use super::keyframes::Keyframes;
use super::lives::Lives;
use super::moment::WarMoment;
use super::plan::Plan;
use super::world::War;
use crate::input::InputError;
use crate::progress::Progress;

/// The bytes that the keyframes of both courses may take.
pub(crate) const KEYFRAME_BUDGET: usize = 512 << 20;
/// Between two keyframes the war plays for so many times as long as it takes to lay one.
const PLAY_FOR_ONE_KEYFRAME: u32 = 40;
const MIN_PLAY_BETWEEN_KEYFRAMES: Duration = Duration::from_millis(50);
/// For one creature, until a keyframe has been timed.
const LIKELY_TIME_TO_LAY: Duration = Duration::from_nanos(50);
/// A long seek lays a keyframe so many ticks before its end, since a step back often follows.
const TICKS_TO_STEP_BACK: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum WarCourse {
    #[default]
    First,
    Branch,
}

#[derive(Clone)]
struct CourseRecord {
    plan: Plan,
    keyframes: Keyframes,
    /// The latest that it has been played to.
    last_tick: u64,
    /// Up to its last keyframe at least, except while the war itself has more of them.
    lives: Lives,
}

pub(crate) struct WarTimeline {
    war: War,
    course: WarCourse,
    first: CourseRecord,
    /// With the tick of its earliest edit.
    branch: Option<(u64, CourseRecord)>,
    first_tick: u64,
    budget: usize,
    time_to_lay: Duration,
    play_since_keyframe: Duration,
}

impl WarTimeline {
    /// The war's plan must have asked for lives.
    pub fn new(war: War) -> Self {
        Self::with_budget(war, KEYFRAME_BUDGET)
    }

    pub(super) fn with_budget(war: War, budget: usize) -> Self {
        let tick = war.census().tick;
        let plan = war.plan().clone();
        let mut timeline = Self {
            first_tick: if plan.is_replayable { 0 } else { tick },
            time_to_lay: LIKELY_TIME_TO_LAY * (plan.heroes + plan.arrays) as u32,
            war,
            course: WarCourse::First,
            first: CourseRecord {
                plan,
                keyframes: Keyframes::default(),
                last_tick: tick,
                lives: Lives::default(),
            },
            branch: None,
            budget,
            play_since_keyframe: Duration::ZERO,
        };
        if tick > 0 || !timeline.first.plan.is_replayable {
            timeline.lay_keyframe();
        }
        timeline
    }

    /// A seek may replace it with one in another world.
    pub fn war(&self) -> &War {
        &self.war
    }

    /// To be saved. It must not be ticked through this.
    pub fn war_mut(&mut self) -> &mut War {
        &mut self.war
    }

    pub fn course(&self) -> WarCourse {
        self.course
    }

    /// Where the branch leaves the first course, if there is one.
    pub fn branch_tick(&self) -> Option<u64> {
        self.branch.as_ref().map(|&(tick, _)| tick)
    }

    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// The latest that this course has been played to.
    pub fn last_tick(&self) -> u64 {
        self.record(self.course).last_tick
    }

    /// Those that both courses share count twice.
    pub fn keyframe_bytes(&self) -> usize {
        let of_branch = self
            .branch
            .as_ref()
            .map(|(_, branch)| branch.keyframes.bytes());
        self.first.keyframes.bytes() + of_branch.unwrap_or(0)
    }

    /// The war's present tick, on either course.
    pub fn moment(&self, course: WarCourse) -> WarMoment {
        let record = self.record(course);
        let tick = self.war.census().tick;
        WarMoment::new(&record.plan, tick, record.keyframes.shared_up_to(tick))
    }

    /// As [`War::tick`].
    pub fn tick(&mut self) {
        self.tick_within(u64::MAX);
    }

    /// One tick later, even if nothing can change for many.
    pub fn tick_once(&mut self) {
        self.tick_within(self.war.census().tick + 1);
    }

    /// Goes to a tick of this course, or to its end if that comes first. `progress` counts the
    /// ticks that are played on the way, and a cancellation leaves the war where it has got to.
    pub fn seek(&mut self, tick: u64, progress: &Progress) -> Result<(), InputError> {
        self.go_to(self.course, tick, progress)
    }

    /// At the same tick, or at the last that the other course has been played to.
    pub fn switch_to(&mut self, course: WarCourse, progress: &Progress) -> Result<(), InputError> {
        if self.branch.is_none() {
            return Ok(());
        }
        let tick = self.war.census().tick.min(self.record(course).last_tick);
        self.go_to(course, tick, progress)
    }

    /// Asks "what if?". On the first course this starts a new branch, which keeps any later edits.
    pub fn edit(&mut self, edit: WarEdit) -> Result<(), InputError> {
        let tick = self.war.census().tick;
        if self.course == WarCourse::First {
            self.keep_lives();
        }
        self.make(edit)?;

        match &mut self.branch {
            Some((branch_tick, _)) if self.course == WarCourse::Branch => {
                *branch_tick = tick.min(*branch_tick)
            }
            _ => self.branch = Some((tick, self.first.clone())),
        }
        self.course = WarCourse::Branch;
        self.forget_future();
        Ok(())
    }

    /// Gives an order on this course, in place of all that came later.
    pub fn command(&mut self, edit: WarEdit) -> Result<(), InputError> {
        self.make(edit)?;
        let runner = &mut self.war.runner;
        runner.plan.edits.truncate(runner.edits_made);
        self.forget_future();
        Ok(())
    }

    /// Makes an edit, and enters it in the war's plan.
    fn make(&mut self, edit: WarEdit) -> Result<(), InputError> {
        let tick = self.war.census().tick;
        let War { world, runner } = &mut self.war;
        check_is_of_use(world, &edit).map_err(InputError::new)?;
        runner.make_edit(world, &edit).map_err(InputError::new)?;
        runner
            .plan
            .edits
            .insert(runner.edits_made, TimedEdit { tick, edit });
        runner.edits_made += 1;
        Ok(())
    }

    /// This course now ends at the present tick, as the war's plan has it.
    fn forget_future(&mut self) {
        let tick = self.war.census().tick;
        let plan = self.war.plan().clone();
        let record = self.record_mut();
        record.plan = plan;
        record.last_tick = tick;
        record.keyframes.drop_after(tick);
        record.lives = Lives::default();
        self.keep_within_budget();
    }

    fn go_to(
        &mut self,
        course: WarCourse,
        tick: u64,
        progress: &Progress,
    ) -> Result<(), InputError> {
        let tick = tick.max(self.first_tick);
        let now = self.war.census().tick;
        let start = self.record(course).keyframes.last_by(tick).cloned();
        let start_tick = start.as_ref().map_or(0, |keyframe| keyframe.tick);

        if course != self.course || !(start_tick..=tick).contains(&now) {
            self.keep_lives();
            let record = self.record(course);
            self.war = match start {
                Some(keyframe) => keyframe.restore(&record.plan, &record.lives)?,
                None => War::start_even_if_cut_off(&record.plan)?,
            };
            self.course = course;
            self.play_since_keyframe = Duration::ZERO;
        }

        progress.restart(tick - self.war.census().tick);
        while self.war.census().tick < tick && !self.war.is_over() && !progress.is_cancelled() {
            let before = self.war.census().tick;
            if before + TICKS_TO_STEP_BACK == tick
                && self.play_since_keyframe > 4 * self.time_to_lay
            {
                self.lay_keyframe();
            }
            self.tick_within(tick);
            progress.advance(self.war.census().tick - before);
        }
        Ok(())
    }

    fn tick_within(&mut self, max_ticks: u64) {
        let started = Instant::now();
        self.war.tick_within(max_ticks);
        self.play_since_keyframe += started.elapsed();

        let tick = self.war.census().tick;
        let record = self.record_mut();
        record.last_tick = record.last_tick.max(tick);
        let has_keyframe = record
            .keyframes
            .last_by(tick)
            .is_some_and(|keyframe| keyframe.tick == tick);
        let spacing = (PLAY_FOR_ONE_KEYFRAME * self.time_to_lay).max(MIN_PLAY_BETWEEN_KEYFRAMES);
        if has_keyframe {
            self.play_since_keyframe = Duration::ZERO;
        } else if self.play_since_keyframe > spacing {
            self.lay_keyframe();
        }
    }

    pub(super) fn lay_keyframe(&mut self) {
        let started = Instant::now();
        let mut keyframes = std::mem::take(&mut self.record_mut().keyframes);
        keyframes.lay(&mut self.war);
        self.record_mut().keyframes = keyframes;
        self.keep_within_budget();
        self.time_to_lay = started.elapsed();
        self.play_since_keyframe = Duration::ZERO;
    }

    fn keep_within_budget(&mut self) {
        match &mut self.branch {
            Some((_, branch)) => {
                branch.keyframes.thin_to(self.budget / 2);
                self.first.keyframes.thin_to(self.budget / 2);
            }
            None => self.first.keyframes.thin_to(self.budget),
        }
    }

    /// Gives this course's record the war's lives, if they go further than its own.
    fn keep_lives(&mut self) {
        let length = |lives: &Lives| lives.arrivals.len() + lives.departures.len();
        let lives = self.war.lives().expect("a timeline's war keeps lives");
        if length(lives) > length(&self.record(self.course).lives) {
            let lives = lives.clone();
            self.record_mut().lives = lives;
        }
    }

    /// Until there is a branch, it is the same as the first course.
    fn record(&self, course: WarCourse) -> &CourseRecord {
        match &self.branch {
            Some((_, branch)) if course == WarCourse::Branch => branch,
            _ => &self.first,
        }
    }

    fn record_mut(&mut self) -> &mut CourseRecord {
        match &mut self.branch {
            Some((_, branch)) if self.course == WarCourse::Branch => branch,
            _ => &mut self.first,
        }
    }
}
