//! One round of the solver: a grid of one size, solved from the last foe back to the first.

use super::budget::Budget;
use super::chances::Magick;
use super::foe_side::BLOCK;
use super::hero_side::HeroSide;
use super::horizon::{Horizon, Leg};
use super::layer::{self, Arena, Bound, Edges};
use super::ruin::{self, Farm};
use super::tables::{LayerTable, StageTable, Tables};
use super::unlimited::Unlimited;
use super::{Bracket, Shortfall};
use crate::rules::Move;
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

/// One bound on the worth of meeting a foe, by hero life.
#[derive(Clone)]
struct Column {
    values: Vec<f64>,
    beyond: f64,
}

impl Column {
    fn at(&self, life: i32) -> f64 {
        self.values.get(life as usize - 1).copied().unwrap_or(self.beyond)
    }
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
            scratch = scratch.max(arena.cells().saturating_mul(9 * 8));
        }
        kept.saturating_add(scratch)
    }

    /// The bracket at the start, and the tables behind it.
    pub fn solve(&self, budget: &mut Budget) -> Result<(Bracket, Tables), Shortfall> {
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
        budget: &mut Budget,
    ) -> Result<(Entries, StageTable), Shortfall> {
        let (leg, unlimited) = (&self.horizon.legs[index], &self.unlimited[index]);
        let arena = self.arena(leg);
        let (columns, foe_life) = (arena.columns(), leg.stage.foe.stats.life);
        let is_best = leg.priorities.is_none();
        let monotone = is_best || self.horizon.legs[index..].iter().all(Leg::ignores_life);
        let farm = if is_best && self.aim == Aim::Bracket { Farm::at(&leg.stage) } else { None };
        let kill_row = |bombs, bound| self.kill_row(index, bombs, bound, next_entries, arena.width());

        // Under best play more bombs never hurt, so the top layer speaks for all.
        let (most_bombs, top) = (*leg.bombs.end(), &unlimited[unlimited.len() - 1]);
        let mut column_caps = vec![1.0; columns];
        let mut is_idle = false;
        if is_best {
            is_idle = kill_row(most_bombs, Bound::Lower).iter().all(|&worth| worth <= 0.0)
                && (farm.is_none() || top.prize.lower <= 0.0);
            if self.aim == Aim::Bracket {
                let ceiling = top.ceiling;
                column_caps = outlast(&arena, &kill_row(most_bombs, Bound::Upper), ceiling, budget)?;
                // Where all hope comes from life past the grid, the foe's life adds little.
                if is_idle {
                    let from_edge = outlast(&arena, &vec![0.0; arena.width()], ceiling, budget)?;
                    is_idle =
                        column_caps.iter().zip(from_edge).all(|(&cap, edge)| cap <= 2.0 * edge + self.tolerance / 16.0);
                }
            }
        }

        let mut table = StageTable::new(leg, &arena, monotone, column_caps.clone());
        let mut entries = Entries::new();
        let (mut lower_bomb, mut upper_bomb) = (None, None);
        for (bombs, unlimited) in leg.bombs.clone().zip(unlimited) {
            let capped = |cap: f64| column_caps.iter().map(|column| column.min(cap)).collect::<Vec<_>>();
            let cap = unlimited.upper(foe_life);
            let mut entry =
                [Column { values: vec![0.0; columns], beyond: 0.0 }, Column { values: capped(cap), beyond: cap }];
            let mut layer = LayerTable::new(unlimited.clone());
            if !is_idle {
                let entry_row = (foe_life - arena.foe_lives.start()) as usize * columns;
                let feeds_next = bombs < most_bombs && arena.moves().has(Move::Bomb);
                let is_windowed = *arena.foe_lives.start() > 1;

                let start = farmed(&arena, farm, unlimited.prize.lower);
                let edges = Edges {
                    kill: if is_windowed { vec![0.0; arena.width()] } else { kill_row(bombs, Bound::Lower) },
                    above: start[start.len() - columns..].to_vec(),
                    monotone,
                    row_caps: Vec::new(),
                    column_caps: Vec::new(),
                    above_cap: 0.0,
                    bomb: lower_bomb,
                };
                let lower = layer::solve(&arena, bombs, Bound::Lower, edges, start, feeds_next, budget)?;
                entry[0].values.copy_from_slice(&lower.values[entry_row..][..columns]);
                entry[0].beyond = if monotone { entry[0].values[columns - 1] } else { 0.0 };
                layer.keep(Bound::Lower, &lower.values);
                (layer.choices, lower_bomb) = (lower.choices, lower.bomb);

                if self.aim == Aim::Bracket {
                    let above_cap = unlimited.upper_from(arena.foe_lives.end() + 1);
                    let edges = Edges {
                        kill: if is_windowed {
                            vec![unlimited.ceiling; arena.width()]
                        } else {
                            kill_row(bombs, Bound::Upper)
                        },
                        above: capped(above_cap),
                        monotone,
                        row_caps: arena.foe_lives.clone().map(|life| unlimited.upper(life)).collect(),
                        column_caps: column_caps.clone(),
                        above_cap,
                        bomb: upper_bomb,
                    };
                    let upper = layer::solve(&arena, bombs, Bound::Upper, edges, lower.values, feeds_next, budget)?;
                    entry[1].values.copy_from_slice(&upper.values[entry_row..][..columns]);
                    layer.keep(Bound::Upper, &upper.values);
                    upper_bomb = upper.bomb;
                }
            }
            entries.push(entry);
            table.layers.push(layer);
        }
        Ok((entries, table))
    }
}

/// What endless lettuce alone guarantees, in every cell.
fn farmed(arena: &Arena, farm: Option<Farm>, prize: f64) -> Vec<f64> {
    let Some(farm) = farm else { return vec![0.0; arena.rows() * arena.columns()] };
    let by_life: Vec<f64> = (1..=arena.columns()).map(|life| farm.hero_lasts(life) * prize * (1.0 - 1e-12)).collect();
    let row = |foe_life| {
        let lasts = farm.foe_lasts(foe_life);
        by_life.iter().map(move |worth| worth * lasts)
    };
    arena.foe_lives.clone().flat_map(row).collect()
}

/// An upper bound by hero life alone: the game in which the foe dies whenever the hero likes.
fn outlast(arena: &Arena, kill: &[f64], ceiling: f64, budget: &mut Budget) -> Result<Vec<f64>, Shortfall> {
    let mut hero = HeroSide::new(&arena.stage);
    let margin = arena.safe_margin();
    let (mut values, mut eaten, mut after) =
        (vec![0.0; arena.columns()], vec![0.0; arena.columns()], vec![0.0; arena.width()]);
    // Where waiting changes nothing, the margin would creep up for ever. The ceiling is a bound too.
    for _ in 0..20 * arena.rows().max(200) {
        budget.spend(arena.width() as u64)?;
        hero.absorb(&values, ceiling, 0, &mut after);
        after.iter_mut().zip(kill).for_each(|(after, &kill)| *after = kill.max(*after));
        hero.eat(&after, &mut eaten);
        let mut rose = false;
        for ((value, eaten), after) in values.iter_mut().zip(&eaten).zip(&after) {
            let new = (eaten.max(*after) + margin).min(ceiling);
            rose |= new > *value + 0.75 * margin;
            *value = new;
        }
        if !rose {
            return Ok(values);
        }
    }
    Ok(vec![ceiling; arena.columns()])
}
