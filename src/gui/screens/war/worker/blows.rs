//! The last tick's attacks in view: how many there were, and an even sample of each kind to draw.

use std::collections::HashSet;

use egui::Pos2;

use super::super::lens::{cell_centre, white_noise};
use crate::rules::{Rulebook, Side};
use crate::scenario::terrain::Area;
use crate::war::War;
use crate::war::watch::SeenBlow;

/// Up to so many of each kind are shown.
const MAX_SPARKS: usize = 500;
const MAX_ARROWS: usize = 500;
const MAX_BLASTS: usize = 60;
/// From afar a straight front would be one smear, so a square of the screen has one of each kind.
/// These are its sides, in points.
const SPARK_GAP: f32 = 6.0;
const ARROW_GAP: f32 = 4.0;
const BLAST_GAP: f32 = 14.0;

#[derive(Clone, Copy, Default)]
pub struct BlowCounts {
    pub in_contact: u64,
    pub arrows: u64,
    pub blasts: u64,
}

impl BlowCounts {
    pub fn total(self) -> u64 {
        self.in_contact + self.arrows + self.blasts
    }
}

/// An arrow or a blast. Its lengths are in cells.
#[derive(Clone, Copy)]
pub struct Shot {
    pub side: Side,
    pub from: Pos2,
    pub to: Pos2,
    /// 0 for an arrow.
    pub blast: u32,
}

pub struct BlowsInView {
    pub counts: BlowCounts,
    /// Where some of the blows in contact landed.
    pub sparks: Vec<Pos2>,
    /// Some of the others, in no order of place. The blasts come first.
    pub shots: Vec<Shot>,
}

impl BlowsInView {
    pub fn of(war: &War, rulebook: &Rulebook, area: &Area, zoom: f32) -> Self {
        let blast_of = |blow: SeenBlow| blow.by.map_or(0, |by| rulebook.rule(by).blast);
        let tick = war.census().tick as u32;
        let mut in_contact = BlowSample::new(MAX_SPARKS, tick);
        let mut arrows = BlowSample::new(MAX_ARROWS, tick);
        let mut blasts = BlowSample::new(MAX_BLASTS, tick);
        war.each_blow_within(area, |blow| {
            if blast_of(blow) > 0 {
                blasts.offer(blow);
            } else if is_shot(blow) {
                arrows.offer(blow);
            } else {
                in_contact.offer(blow);
            }
        });

        let counts = BlowCounts {
            in_contact: in_contact.offered,
            arrows: arrows.offered,
            blasts: blasts.offered,
        };
        let shot = |blow: SeenBlow| Shot {
            side: blow.side,
            from: cell_centre(blow.from),
            to: cell_centre(blow.to),
            blast: blast_of(blow),
        };
        let blasts = blasts.apart_by(BLAST_GAP / zoom);
        let arrows = arrows.apart_by(ARROW_GAP / zoom);
        Self {
            counts,
            sparks: in_contact.apart_by(SPARK_GAP / zoom).map(midway).collect(),
            shots: blasts.chain(arrows).map(shot).collect(),
        }
    }
}

/// Whether it crosses open ground.
#[inline(always)]
pub fn is_shot(blow: SeenBlow) -> bool {
    blow.from.x.abs_diff(blow.to.x) + blow.from.y.abs_diff(blow.to.y) > 1
}

fn midway(blow: SeenBlow) -> Pos2 {
    cell_centre(blow.from).lerp(cell_centre(blow.to), 0.5)
}

/// Picks evenly from blows whose number isn't known beforehand, by a lot that each draws.
struct BlowSample {
    room: usize,
    seed: u32,
    offered: u64,
    /// Only lower lots are kept. It falls whenever the room is full.
    highest_lot: f32,
    kept: Vec<(f32, SeenBlow)>,
}

impl BlowSample {
    fn new(room: usize, seed: u32) -> Self {
        Self {
            room,
            seed,
            offered: 0,
            highest_lot: 1.0,
            kept: Vec::new(),
        }
    }

    #[inline(always)]
    fn offer(&mut self, blow: SeenBlow) {
        self.offered += 1;
        let lot = white_noise(self.offered as u32, self.seed);
        if lot >= self.highest_lot {
            return;
        }
        self.kept.push((lot, blow));
        if self.kept.len() > self.room {
            self.highest_lot *= 0.7;
            self.kept.retain(|&(lot, _)| lot < self.highest_lot);
        }
    }

    /// One for each square of so many cells, in the order of their lots.
    fn apart_by(mut self, gap: f32) -> impl Iterator<Item = SeenBlow> {
        self.kept.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut squares_taken = HashSet::new();
        let blows = self.kept.into_iter().map(|(_, blow)| blow);
        blows.filter(move |&blow| {
            let point = midway(blow);
            squares_taken.insert([point.x, point.y].map(|along| (along / gap) as u32))
        })
    }
}
