//! The window's end of a war that runs on its own thread.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::Resource;

use super::field::{FieldAnimation, Minimap};
use super::worker::{WarControls, WarReport, WarThread};
use crate::battle::CreatureId;
use crate::gui::inspector::InspectorAnswer;
use crate::gui::platform::threads::Waker;
use crate::scenario::{Armies, Regiment};
use crate::survey::Population;
use crate::war::Plan;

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
    pub is_ending_closed: bool,
    pub has_sounded_ending: bool,
    thread: WarThread,
}

/// The part of an exchange that is for the inspector.
pub struct InspectorUpdate {
    pub answer: Option<InspectorAnswer>,
    pub clicked: Option<CreatureId>,
}

impl RunningWar {
    /// It waits at its first tick.
    pub fn new(plan: Plan, armies: Armies, waker: Waker) -> Self {
        let population = Arc::new(Population::of_war(&plan.cast(), &armies));
        Self {
            thread: WarThread::start(plan.clone(), population.clone(), waker),
            controls: WarControls::default(),
            report: None,
            animation: FieldAnimation::default(),
            minimap: Minimap::default(),
            is_ending_closed: false,
            has_sounded_ending: false,
            plan,
            armies,
            population,
        }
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
        let has_ticked = report.is_some_and(|report| report.census.tick > 0);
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
    }

    /// Sends the controls, and takes what has come. An error is why the thread has stopped.
    pub fn exchange(&mut self, now: f64) -> Result<InspectorUpdate, String> {
        let update = self.thread.exchange(&self.controls)?;
        if let Some(painting) = update.painting {
            self.animation.take_in(painting, now);
        }
        if let Some((report, minimap)) = update.report {
            self.report = Some(report);
            self.minimap.new_image = Some(minimap);
        }

        Ok(InspectorUpdate {
            answer: update.answer,
            clicked: update.clicked,
        })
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
