//! The window's end of a war that runs on its own thread.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::Resource;

use super::field::{Minimap, Scene};
use super::worker::{Counter, Link, Report, Wishes};
use crate::battle::CreatureId;
use crate::gui::inspector::Answer;
use crate::gui::platform::threads::Waker;
use crate::scenario::Armies;
use crate::survey::Population;
use crate::war::Plan;

/// The top of the speed slider, which means no waiting at all.
pub const FLAT_OUT: f64 = 1_000.0;
/// A war of more turns is counted again for its ending only if that is asked for.
const TURNS_COUNTED_UNASKED: u64 = 100_000_000;

/// In ticks a second, once the user has set it.
#[derive(Resource, Default)]
pub struct Speed(pub Option<f64>);

impl Speed {
    /// Until then, a march across any field takes about as long.
    pub fn of(&self, war: &RunningWar) -> f64 {
        let [width, height] = war.armies.terrain.size();
        self.0
            .unwrap_or(f64::from(width.max(height) / 160 * 10).clamp(20.0, 200.0))
    }

    pub fn period(&self, war: &RunningWar) -> Duration {
        Some(self.of(war))
            .filter(|&speed| speed < FLAT_OUT)
            .map_or(Duration::ZERO, |speed| Duration::from_secs_f64(1.0 / speed))
    }
}

/// There is none while the plan is unsound.
#[derive(Resource, Default)]
pub struct CurrentWar(pub Option<RunningWar>);

pub struct RunningWar {
    pub plan: Plan,
    pub armies: Armies,
    pub population: Arc<Population>,
    pub wishes: Wishes,
    /// There is none until the armies have mustered.
    pub report: Option<Report>,
    pub scene: Scene,
    pub minimap: Minimap,
    pub counter: Counter,
    pub is_ending_closed: bool,
    pub has_sounded_ending: bool,
    link: Link,
}

impl RunningWar {
    pub fn muster(plan: Plan, armies: Armies, waker: Waker) -> Self {
        let population = Arc::new(Population::of_war(&plan.cast(), &armies));
        Self {
            link: Link::start(plan.clone(), population.clone(), waker.clone()),
            counter: Counter::new(plan.clone(), population.clone(), waker),
            wishes: Wishes::default(),
            report: None,
            scene: Scene::default(),
            minimap: Minimap::default(),
            is_ending_closed: false,
            has_sounded_ending: false,
            plan,
            armies,
            population,
        }
    }

    pub fn is_over(&self) -> bool {
        self.report
            .as_ref()
            .is_some_and(|report| report.checksum.is_some())
    }

    pub fn shows_ending(&self) -> bool {
        self.is_over() && !self.is_ending_closed
    }

    pub fn is_playing(&self) -> bool {
        self.wishes.is_playing && !self.is_over()
    }

    pub fn has_begun(&self) -> bool {
        self.wishes.is_playing
            || self.wishes.steps > 0
            || self
                .report
                .as_ref()
                .is_some_and(|report| report.census.tick > 0)
    }

    /// The ticks played, which the report may lag behind.
    pub fn tick(&self) -> u64 {
        self.link.tick()
    }

    /// Stops its threads working, until the next exchange.
    pub fn rest(&mut self) {
        self.wishes.is_playing = false;
        self.link.pause();
        self.counter.rest();
    }

    /// Sends the wishes, and takes what has come. It returns what is for the inspector, or why the war has stopped.
    pub fn exchange(
        &mut self,
        now: f64,
        wants_tolls: bool,
    ) -> Result<(Option<Answer>, Option<CreatureId>), String> {
        let delivery = self.link.exchange(&self.wishes)?;
        if let Some(painting) = delivery.painting {
            self.scene.take_in(painting, now);
        }
        if let Some((report, image)) = delivery.report {
            (self.report, self.minimap.image) = (Some(report), Some(image));
        }
        if let Some(Report {
            census, checksum, ..
        }) = &self.report
        {
            let is_wanted =
                wants_tolls || (checksum.is_some() && census.turns <= TURNS_COUNTED_UNASKED);
            self.counter.follow(census.tick, is_wanted);
        }
        Ok((delivery.answer, delivery.picked))
    }
}
