//! How a war stands, regiment by regiment.

use std::sync::Arc;

use egui::{ColorImage, Pos2, Vec2};

use super::super::lens::{centre, whole};
use super::crowd::Crowd;
use crate::gui::inspector::Timings;
use crate::gui::look::chart::Series;
use crate::gui::platform::clock::Stopwatch;
use crate::survey::{Grouping, Population, Table};
use crate::war::chronicle::{Chronicle, Milestones};
use crate::war::{Census, Position, RegimentCensus, War, Winner};

/// The most texels across a minimap.
const MINIMAP: u32 = 180;
/// Of a side, so many creatures place the banners.
const SAMPLED: usize = 1_500;

pub struct RegimentReport {
    pub census: RegimentCensus,
    /// What it has left, and what it began with.
    pub life: [u64; 2],
    pub milestones: Milestones,
    /// Where it is thickest, if it keeps together.
    pub banner: Option<Pos2>,
}

pub struct Report {
    pub census: Census,
    pub winner: Option<Winner>,
    /// Once the war is over.
    pub checksum: Option<u64>,
    pub regiments: Vec<RegimentReport>,
    /// Once the war is over: at each tick, how many of each regiment stood.
    pub standing: Vec<(u64, Vec<u64>)>,
    pub timings: Timings,
    /// In ticks a second.
    pub speed: f64,
}

pub struct Reporter {
    population: Arc<Population>,
    first_lives: Vec<u64>,
    banners: Vec<Option<Pos2>>,
    standing: Series<(u64, Vec<u64>)>,
    timings: Timings,
    /// When and at which tick its measurement began, and the last result.
    speed: (Stopwatch, u64, f64),
}

impl Reporter {
    pub fn new(war: &War, chronicle: &Chronicle, population: Arc<Population>) -> Self {
        let (first_lives, speed) = (chronicle.life_left(war), (Stopwatch::start(), 0, 0.0));
        let (banners, standing, timings) = (
            vec![None; first_lives.len()],
            Series::default(),
            Timings::default(),
        );
        let mut reporter = Self {
            population,
            first_lives,
            banners,
            standing,
            timings,
            speed,
        };
        reporter.note_tick(war);
        reporter
    }

    pub fn note_tick(&mut self, war: &War) {
        self.standing.push((
            war.census().tick,
            war.regiments().map(RegimentCensus::standing).collect(),
        ));
    }

    pub fn note_times(&mut self, war: &War) {
        self.timings
            .note_totals(war.census().tick, war.system_times());
    }

    pub fn report(&mut self, war: &War, chronicle: &Chronicle) -> (Report, ColorImage) {
        let (census, (since, first_tick, _)) = (war.census(), self.speed);
        if since.elapsed().as_secs() >= 1 {
            self.speed = (
                Stopwatch::start(),
                census.tick,
                (census.tick - first_tick) as f64 / since.elapsed().as_secs_f64(),
            );
        }
        let (lives, banners, field) = (
            chronicle.life_left(war),
            self.place_banners(war),
            war.terrain().size(),
        );
        let regiment = |(index, census): (usize, &RegimentCensus)| RegimentReport {
            census: census.clone(),
            life: [lives[index], self.first_lives[index]],
            milestones: chronicle.milestones[index],
            banner: banners[index],
        };
        let report = Report {
            census,
            winner: war.winner(),
            checksum: war.is_over().then(|| war.checksum()),
            regiments: war.regiments().enumerate().map(regiment).collect(),
            standing: if war.is_over() {
                self.standing.samples().to_vec()
            } else {
                Vec::new()
            },
            timings: self.timings.clone(),
            speed: self.speed.2,
        };
        let block = field[0].max(field[1]).div_ceil(MINIMAP);
        (
            report,
            Crowd::new(war, chronicle, &self.population, None)
                .in_blocks(&whole(field), block)
                .0,
        )
    }

    /// Each banner drifts to where its regiment is thickest nearby, so it follows one body and never jumps about.
    fn place_banners(&mut self, war: &War) -> Vec<Option<Pos2>> {
        let mut members = vec![Vec::new(); self.banners.len()];
        for table in Table::by_side(war.world()) {
            for (&entity, who) in table
                .entities
                .iter()
                .zip(table.identity)
                .step_by(table.entities.len() / SAMPLED + 1)
            {
                let at = war.world().get::<Position>(entity).copied().map(centre);
                members[self.population.index_in(Grouping::Regiment, who.role)].extend(at);
            }
        }
        let reach = war.field_size().into_iter().max().unwrap_or(1) as f32 / 6.0;
        let place = |(banner, members): (&mut Option<Pos2>, Vec<Pos2>)| {
            let mean = |weight: &dyn Fn(Pos2) -> f32| {
                let (sum, weights) = members
                    .iter()
                    .fold((Vec2::ZERO, 0.0), |(sum, weights), &at| {
                        (sum + at.to_vec2() * weight(at), weights + weight(at))
                    });
                (weights > 0.0).then(|| (sum / weights).to_pos2())
            };
            for _ in 0..3 {
                let from = banner.or_else(|| mean(&|_| 1.0))?;
                *banner =
                    mean(&|at| (1.0 + 12.0 * at.distance_sq(from) / (reach * reach)).powi(-2));
            }
            banner.filter(|banner| {
                4 * members
                    .iter()
                    .filter(|at| at.distance(*banner) < reach)
                    .count()
                    >= members.len()
            })
        };
        self.banners.iter_mut().zip(members).map(place).collect()
    }
}
