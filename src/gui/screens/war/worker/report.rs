//! How a war stands, regiment by regiment.

use std::sync::Arc;
use std::time::Duration;

use egui::{ColorImage, Pos2};

use super::super::lens::whole_field;
use super::banners::{BannerPlace, move_banners};
use super::courses::TimelineReport;
use super::crowd::Crowd;
use super::front::find_front;
use crate::gui::inspector::Timings;
use crate::gui::platform::clock::Stopwatch;
use crate::scenario::{Order, Regiment};
use crate::survey::{Grouping, Population};
use crate::war::chronicle::{Chronicle, Milestones, first_lives};
use crate::war::watch::RegimentState;
use crate::war::{Census, DamageLedger, DamageTotal, Ending, RegimentCensus, War, Winner};

/// Any more regiments are left to the inspector's groups.
pub const MAX_LISTED: usize = 24;
const MAX_MINIMAP_TEXELS: u32 = 180;
const HAS_LEDGER: &str = "a watched war's plan asks for detail";

pub struct WarReport {
    pub census: Census,
    pub regiments: Vec<RegimentReport>,
    /// How many count towards the goal, if there is one.
    pub at_goal: Option<u64>,
    /// In cells.
    pub front: Option<Pos2>,
    pub ledger: DamageLedger,
    pub timings: Timings,
    pub ticks_a_second: f64,
    pub end: Option<WarEnd>,
    pub timeline: TimelineReport,
}

pub struct RegimentReport {
    pub state: RegimentState,
    /// As edits have left them.
    pub orders: Vec<Order>,
    pub life: u64,
    pub first_life: u64,
    pub milestones: Milestones,
    pub banner: Option<BannerPlace>,
}

impl RegimentReport {
    pub fn census(&self) -> &RegimentCensus {
        &self.state.census
    }

    /// `None` once it has come to the end of its list, and attacks.
    pub fn order(&self) -> Option<Order> {
        self.orders.get(self.state.order).copied()
    }

    /// From 1 down to 0, at which it routs. `None` if it never does.
    pub fn morale_left(&self, plan: &Regiment) -> Option<f32> {
        Some((1.0 - self.state.shock as f32 / breaking_shock(plan)? as f32).max(0.0))
    }
}

/// The least at which a regiment routs, if any does.
pub fn breaking_shock(plan: &Regiment) -> Option<u64> {
    Some((u64::from(plan.morale?) * plan.count).div_ceil(100).max(1))
}

/// What is known once the war is over.
pub struct WarEnd {
    pub ending: Ending,
    pub winner: Option<Winner>,
    /// A vital regiment that is wiped out or routed.
    pub beaten_vital: Option<RegimentCensus>,
    pub checksum: u64,
    /// What each of the listed regiments did.
    pub damage_by_regiment: Vec<Vec<DamageTotal>>,
}

pub struct WarReporter {
    population: Arc<Population>,
    /// By regiment, as are `banners`.
    first_lives: Vec<u64>,
    banners: Vec<Option<BannerPlace>>,
    timings: Timings,
    speedometer: Speedometer,
}

impl WarReporter {
    pub fn new(war: &War, population: Arc<Population>) -> Self {
        let first_lives = first_lives(war);
        let mut reporter = Self {
            population,
            banners: vec![None; first_lives.len()],
            first_lives,
            timings: Timings::default(),
            speedometer: Speedometer::new(0),
        };
        reporter.note_jump(war);
        reporter
    }

    /// For a war that has come to its tick other than by playing it.
    pub fn note_jump(&mut self, war: &War) {
        let tick = war.census().tick;
        self.timings.note_jump(tick, war.system_times());
        self.speedometer = Speedometer::new(tick);
        // They have further to drift than one report takes them.
        move_banners(&mut self.banners, war, &self.population);
    }

    pub fn note_times(&mut self, war: &War) {
        let tick = war.census().tick;
        self.timings.note_totals(tick, war.system_times());
    }

    /// The report, and the minimap.
    pub fn report(
        &mut self,
        war: &War,
        chronicle: &Chronicle,
        timeline: TimelineReport,
    ) -> (WarReport, ColorImage) {
        let lives = chronicle.life_left(war);
        move_banners(&mut self.banners, war, &self.population);
        let mut regiments = Vec::new();
        for (index, state) in war.regiment_states().iter().enumerate() {
            regiments.push(RegimentReport {
                state: state.clone(),
                orders: war.regiment_plans()[index].orders.clone(),
                life: lives[index],
                first_life: self.first_lives[index],
                milestones: chronicle.milestones[index],
                banner: self.banners[index],
            });
        }

        let report = WarReport {
            census: war.census(),
            regiments,
            at_goal: war.count_at_goal(),
            front: find_front(war, &self.banners),
            ledger: war.damage_ledger().expect(HAS_LEDGER),
            timings: self.timings.clone(),
            ticks_a_second: self.speedometer.read(war.census().tick),
            end: self.end_of(war),
            timeline,
        };
        (report, self.paint_minimap(war, chronicle))
    }

    fn end_of(&self, war: &War) -> Option<WarEnd> {
        let ending = war.ending()?;
        let damage_by = |regiment| {
            let is_member =
                |cast_id| self.population.index_in(Grouping::Regiment, cast_id) == regiment;
            war.damage_by(is_member).expect(HAS_LEDGER)
        };
        let listed = 0..self.banners.len().min(MAX_LISTED);
        Some(WarEnd {
            ending,
            beaten_vital: war.beaten_vital_regiment().cloned(),
            damage_by_regiment: listed.map(damage_by).collect(),
            winner: war.winner(),
            checksum: war.checksum(),
        })
    }

    fn paint_minimap(&self, war: &War, chronicle: &Chronicle) -> ColorImage {
        let [width, height] = war.terrain().size();
        let cells_a_texel = width.max(height).div_ceil(MAX_MINIMAP_TEXELS);
        let field = whole_field([width, height]);
        let mut crowd = Crowd::new(war, chronicle, &self.population, None);
        crowd.paint_blocks(&field, cells_a_texel).image
    }
}

/// Measures the ticks a second, over a second or more.
struct Speedometer {
    since: Stopwatch,
    first_tick: u64,
    last_reading: f64,
}

impl Speedometer {
    fn new(first_tick: u64) -> Self {
        Self {
            since: Stopwatch::start(),
            first_tick,
            last_reading: 0.0,
        }
    }

    fn read(&mut self, tick: u64) -> f64 {
        let elapsed = self.since.elapsed();
        if elapsed >= Duration::from_secs(1) {
            self.last_reading = (tick - self.first_tick) as f64 / elapsed.as_secs_f64();
            self.since = Stopwatch::start();
            self.first_tick = tick;
        }
        self.last_reading
    }
}
