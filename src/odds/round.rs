//! One round of the solver: a grid of one size, solved from the last foe back to the first.

use super::bout::{Bout, Column};
use super::budget::Budget;
use super::chances::Magick;
use super::foe_side::BLOCK;
use super::hero_side::HeroSide;
use super::horizon::{Horizon, Leg};
use super::layer::{Arena, Bound};
use super::ruin::{self, Farm};
use super::tables::{LayerTable, StageTable, Tables};
use super::unlimited::Unlimited;
use super::{Bracket, Shortfall};
use crate::scenario::Stage;

/// What a round is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Both bounds, counting limits that play only approaches.
    Bracket,
    /// The lower bound that the tables' own moves attain.
    Policy,
}

pub(super) struct Round<'a> {
    pub horizon: &'a Horizon,
    pub unlimited: &'a [Vec<Unlimited>],
    /// Every dimension of the grid grows with this, from 1.
    pub scale: f64,
    pub tolerance: f64,
    pub aim: Aim,
}

/// The lower and the upper [`Column`] of each layer of a leg.
type Entries = Vec<[Column; 2]>;

impl Round<'_> {
    fn arena(&self, leg: &Leg) -> Arena {
        let (scale, Stage { hero, foe, .. }) = (self.scale, leg.stage);
        let legs = &self.horizon.legs;
        let stride = legs.iter().take(16).map(|leg| leg.stage.hero.charisma).max().unwrap_or(0).max(24);
        let lives = (f64::from(hero.life) + scale * (2.65 + 0.15 * scale) * f64::from(stride))
            .min(400.0 * scale * scale * scale);
        // A hero who is worn down in a few turns can't take the foe's life far.
        let turns = 8.0 * scale + 2.0 * lives / ruin::least_toll(&leg.stage).max(1e-3);
        let depth = (600.0 * scale * scale).min(turns * f64::from(hero.strength + 20) + 200.0 * scale);
        let gain = Magick::new(foe.stats.charisma).most() as f64;
        let rise = if gain > 0.0 { (scale.sqrt() * gain + 26.0 * scale).min(600.0 * scale * scale) } else { 0.0 };
        let life = f64::from(foe.stats.life);
        Arena {
            stage: leg.stage,
            priorities: leg.priorities.clone(),
            lives: Some((lives as usize + BLOCK / 2) / BLOCK * BLOCK),
            foe_lives: (life - depth).max(1.0) as i32..=(life + rise).min(f64::from(i32::MAX - 1)) as i32,
            // The first grid is seldom the last where fights are long, so it isn't polished.
            margin: self.tolerance / if scale > 1.0 { 150.0 * scale } else { 8.0 },
        }
    }

    /// The bytes that the round needs at its peak.
    pub fn memory(&self) -> u64 {
        let (mut kept, mut scratch) = (0_u64, 0_u64);
        for leg in &self.horizon.legs {
            let arena = self.arena(leg);
            let cells = (arena.rows() * arena.columns() + 10 * (arena.rows() + arena.width())) as u64;
            kept = kept.saturating_add(cells.saturating_mul(leg.layers() as u64 * LayerTable::BYTES_A_CELL));
            scratch = scratch.max(arena.cells().saturating_mul(16 * 8));
        }
        kept.saturating_add(scratch)
    }

    /// The bracket at the start, and the tables behind it.
    pub fn solve(&self, budget: &Budget) -> Result<(Bracket, Tables), Shortfall> {
        let mut stages = Vec::new();
        let mut entries = Entries::new();
        for index in (0..self.horizon.legs.len()).rev() {
            let table;
            (entries, table) = self.solve_leg(index, &entries, budget)?;
            stages.push(table);
        }
        stages.reverse();
        let life = self.horizon.legs[0].stage.hero.life;
        let bracket = entries
            .last()
            .map_or(Bracket::UNKNOWN, |[lower, upper]| Bracket { lower: lower.at(life), upper: upper.at(life) });
        Ok((bracket, Tables { stages, reaches_end: self.horizon.reaches_end }))
    }

    /// The worth of killing a leg's foe, by the hero's life as it hits.
    fn kill_row(&self, index: usize, bombs: i32, bound: Bound, next_entries: &Entries, width: usize) -> Vec<f64> {
        let (leg, next) = (&self.horizon.legs[index], self.horizon.legs.get(index + 1));
        let is_won = next.is_none() && self.horizon.reaches_end;
        let mut row = vec![if is_won || bound == Bound::Upper { 1.0 } else { 0.0 }; width];
        if let Some(next) = next
            && let Some(layer) = next.layer(leg.bombs_after(bombs))
        {
            let Column { values, beyond } = &next_entries[layer][bound as usize];
            HeroSide::new(&next.stage).absorb(values, *beyond, leg.stage.foe.loot.0.life as usize, &mut row);
        }
        row
    }

    fn solve_leg(
        &self,
        index: usize,
        next_entries: &Entries,
        budget: &Budget,
    ) -> Result<(Entries, StageTable), Shortfall> {
        let leg = &self.horizon.legs[index];
        let arena = self.arena(leg);
        let is_best = leg.priorities.is_none();
        let mut bout = Bout {
            leg,
            unlimited: &self.unlimited[index],
            kill_row: &|bombs, bound| self.kill_row(index, bombs, bound, next_entries, arena.width()),
            arena: &arena,
            monotone: is_best || self.horizon.legs[index..].iter().all(Leg::ignores_life),
            farm: if is_best && self.aim == Aim::Bracket { Farm::at(&leg.stage) } else { None },
            column_caps: vec![1.0; arena.columns()],
        };
        let is_idle = is_best && bout.cap_columns(self.aim, self.tolerance, budget)?;
        let side = |bound, is_wanted: bool| {
            if is_wanted && !is_idle { bout.iterate(bound, budget) } else { Ok(bout.assume(bound)) }
        };
        // The bounds don't depend on each other.
        let (lower, upper) = rayon::join(|| side(Bound::Lower, true), || side(Bound::Upper, self.aim == Aim::Bracket));

        let mut table = StageTable::new(leg, &arena, bout.monotone, bout.column_caps.clone());
        let mut entries = Entries::new();
        for ((lower, upper), unlimited) in lower?.into_iter().zip(upper?).zip(bout.unlimited) {
            table.layers.push(LayerTable {
                unlimited: unlimited.clone(),
                bounds: [lower.values, upper.values],
                choices: lower.choices,
            });
            entries.push([lower.entry, upper.entry]);
        }
        Ok((entries, table))
    }
}
