//! How a war stands, regiment by regiment.

use std::sync::Arc;
use std::time::Duration;

use egui::{ColorImage, Pos2, Vec2};

use super::super::lens::{cell_centre, whole_field};
use super::crowd::Crowd;
use crate::gui::inspector::Timings;
use crate::gui::look::chart::ThinnedSeries;
use crate::gui::platform::clock::Stopwatch;
use crate::survey::{CreatureTable, Grouping, Population};
use crate::war::chronicle::{Chronicle, Milestones};
use crate::war::{Census, Position, RegimentCensus, War, Winner};

const MAX_MINIMAP_TEXELS: u32 = 180;
/// Of a side, so many creatures place the banners.
const MAX_SAMPLED: usize = 1_500;

pub struct WarReport {
    pub census: Census,
    pub regiments: Vec<RegimentReport>,
    pub timings: Timings,
    pub ticks_a_second: f64,
    pub end: Option<WarEnd>,
}

pub struct RegimentReport {
    pub census: RegimentCensus,
    pub life: u64,
    pub first_life: u64,
    pub milestones: Milestones,
    /// Where it is thickest, if it keeps together.
    pub banner: Option<Pos2>,
}

/// What is known once the war is over.
pub struct WarEnd {
    pub winner: Option<Winner>,
    pub checksum: u64,
    pub course: Vec<StandingSample>,
}

/// How many of each regiment stood at a tick.
#[derive(Clone)]
pub struct StandingSample {
    pub tick: u64,
    pub by_regiment: Vec<u64>,
}

pub struct WarReporter {
    population: Arc<Population>,
    /// By regiment, as are `banners`.
    first_lives: Vec<u64>,
    banners: Vec<Option<Pos2>>,
    course: ThinnedSeries<StandingSample>,
    timings: Timings,
    speedometer: Speedometer,
}

impl WarReporter {
    pub fn new(war: &War, chronicle: &Chronicle, population: Arc<Population>) -> Self {
        let first_lives = chronicle.life_left(war);
        let mut reporter = Self {
            population,
            banners: vec![None; first_lives.len()],
            first_lives,
            course: ThinnedSeries::default(),
            timings: Timings::default(),
            speedometer: Speedometer::new(),
        };
        reporter.note_tick(war);
        reporter
    }

    pub fn note_tick(&mut self, war: &War) {
        self.course.push(StandingSample {
            tick: war.census().tick,
            by_regiment: war.regiments().map(RegimentCensus::standing).collect(),
        });
    }

    pub fn note_times(&mut self, war: &War) {
        let tick = war.census().tick;
        self.timings.note_totals(tick, war.system_times());
    }

    /// The report, and the minimap.
    pub fn report(&mut self, war: &War, chronicle: &Chronicle) -> (WarReport, ColorImage) {
        let lives = chronicle.life_left(war);
        let banners = self.place_banners(war);
        let mut regiments = Vec::new();
        for (index, census) in war.regiments().enumerate() {
            regiments.push(RegimentReport {
                census: census.clone(),
                life: lives[index],
                first_life: self.first_lives[index],
                milestones: chronicle.milestones[index],
                banner: banners[index],
            });
        }

        let report = WarReport {
            census: war.census(),
            regiments,
            timings: self.timings.clone(),
            ticks_a_second: self.speedometer.read(war.census().tick),
            end: self.end_of(war),
        };
        (report, self.paint_minimap(war, chronicle))
    }

    fn end_of(&self, war: &War) -> Option<WarEnd> {
        if !war.is_over() {
            return None;
        }
        Some(WarEnd {
            winner: war.winner(),
            checksum: war.checksum(),
            course: self.course.samples().to_vec(),
        })
    }

    fn paint_minimap(&self, war: &War, chronicle: &Chronicle) -> ColorImage {
        let [width, height] = war.terrain().size();
        let cells_a_texel = width.max(height).div_ceil(MAX_MINIMAP_TEXELS);
        let field = whole_field([width, height]);
        let mut crowd = Crowd::new(war, chronicle, &self.population, None);
        crowd.paint_blocks(&field, cells_a_texel).image
    }

    /// By regiment. One that is scattered has none.
    fn place_banners(&mut self, war: &War) -> Vec<Option<Pos2>> {
        let [width, height] = war.field_size();
        let reach = width.max(height) as f32 / 6.0;
        let members = self.sample_members(war);

        let mut shown = Vec::new();
        for (banner, members) in self.banners.iter_mut().zip(&members) {
            *banner = drift_to_thickest(*banner, members, reach);
            shown.push(banner.filter(|&banner| keep_together(members, banner, reach)));
        }
        shown
    }

    /// By regiment, the cells of some of its creatures.
    fn sample_members(&self, war: &War) -> Vec<Vec<Pos2>> {
        let mut members = vec![Vec::new(); self.banners.len()];
        for table in CreatureTable::by_side(war.world()) {
            let rows = table.entities.len();
            for row in (0..rows).step_by(rows / MAX_SAMPLED + 1) {
                let cast_id = table.identity[row].cast_id;
                let regiment = self.population.index_in(Grouping::Regiment, cast_id);
                let position = war.world().get::<Position>(table.entities[row]);
                let position = position.expect("every creature of a war has a position");
                members[regiment].push(cell_centre(*position));
            }
        }
        members
    }
}

/// A banner starts from where it was, so it follows one body and never jumps about.
fn drift_to_thickest(banner: Option<Pos2>, members: &[Pos2], reach: f32) -> Option<Pos2> {
    const STEPS: usize = 3;

    let mut banner = match banner {
        Some(banner) => banner,
        None => weighted_mean(members, |_| 1.0)?,
    };
    for _ in 0..STEPS {
        let nearness = |member: Pos2| {
            let reaches_squared = member.distance_sq(banner) / (reach * reach);
            (1.0 + 12.0 * reaches_squared).powi(-2)
        };
        banner = weighted_mean(members, nearness)?;
    }
    Some(banner)
}

fn weighted_mean(points: &[Pos2], weight_of: impl Fn(Pos2) -> f32) -> Option<Pos2> {
    let mut sum = Vec2::ZERO;
    let mut total_weight = 0.0;
    for &point in points {
        let weight = weight_of(point);
        sum += point.to_vec2() * weight;
        total_weight += weight;
    }

    if total_weight > 0.0 {
        Some((sum / total_weight).to_pos2())
    } else {
        None
    }
}

/// Whether a quarter of them are within reach of their banner.
fn keep_together(members: &[Pos2], banner: Pos2, reach: f32) -> bool {
    let is_near = |member: &&Pos2| member.distance(banner) < reach;
    4 * members.iter().filter(is_near).count() >= members.len()
}

/// Measures the ticks a second, over a second or more.
struct Speedometer {
    since: Stopwatch,
    first_tick: u64,
    last_reading: f64,
}

impl Speedometer {
    fn new() -> Self {
        Self {
            since: Stopwatch::start(),
            first_tick: 0,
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
