//! One foe of a round: each count of bombs in turn, for each bound.

use super::Shortfall;
use super::budget::Budget;
use super::hero_side::HeroSide;
use super::horizon::Leg;
use super::layer::{self, Arena, Bound, Edges};
use super::round::Aim;
use super::ruin::Farm;
use super::unlimited::Unlimited;
use crate::rules::Move;

/// One bound on the worth of meeting a foe, by hero life.
#[derive(Clone)]
pub(super) struct Column {
    pub values: Vec<f64>,
    pub beyond: f64,
}

impl Column {
    pub fn at(&self, life: i32) -> f64 {
        self.values.get(life as usize - 1).copied().unwrap_or(self.beyond)
    }
}

/// One bound of one layer.
pub(super) struct Found {
    pub entry: Column,
    /// Rounded outwards. Empty where the layer was not iterated.
    pub values: Vec<f32>,
    pub choices: Vec<Move>,
}

pub(super) struct Bout<'a> {
    pub leg: &'a Leg,
    pub arena: &'a Arena,
    pub unlimited: &'a [Unlimited],
    /// The worth of killing the foe with so many bombs left, by the hero's life as it hits.
    pub kill_row: &'a (dyn Fn(i32, Bound) -> Vec<f64> + Sync),
    pub monotone: bool,
    pub farm: Option<Farm>,
    pub column_caps: Vec<f64>,
}

impl Bout<'_> {
    /// For best play, bounds each hero life from above, and tells whether that is all there is to find.
    pub fn cap_columns(&mut self, aim: Aim, tolerance: f64, budget: &Budget) -> Result<bool, Shortfall> {
        // More bombs never hurt, so the top layer speaks for all.
        let (bombs, top) = (*self.leg.bombs.end(), &self.unlimited[self.unlimited.len() - 1]);
        let is_hopeless = (self.kill_row)(bombs, Bound::Lower).iter().all(|&worth| worth <= 0.0)
            && (self.farm.is_none() || top.prize.lower <= 0.0);
        if aim == Aim::Policy {
            return Ok(is_hopeless);
        }
        self.column_caps = outlast(self.arena, &(self.kill_row)(bombs, Bound::Upper), top.ceiling, budget)?;
        if !is_hopeless {
            return Ok(false);
        }
        // Where all hope comes from life past the grid, the foe's life adds little.
        let from_edge = outlast(self.arena, &vec![0.0; self.arena.width()], top.ceiling, budget)?;
        Ok(self.column_caps.iter().zip(from_edge).all(|(&cap, edge)| cap <= 2.0 * edge + tolerance / 16.0))
    }

    fn capped(&self, cap: f64) -> Vec<f64> {
        self.column_caps.iter().map(|column| column.min(cap)).collect()
    }

    /// What is known of each layer without iterating.
    pub fn assume(&self, bound: Bound) -> Vec<Found> {
        let assumed = |unlimited: &Unlimited| {
            let cap = if bound == Bound::Upper { unlimited.upper(self.leg.stage.foe.stats.life) } else { 0.0 };
            Found { entry: Column { values: self.capped(cap), beyond: cap }, values: Vec::new(), choices: Vec::new() }
        };
        self.unlimited.iter().map(assumed).collect()
    }

    pub fn iterate(&self, bound: Bound, budget: &Budget) -> Result<Vec<Found>, Shortfall> {
        let (arena, columns) = (self.arena, self.arena.columns());
        let entry_row = (self.leg.stage.foe.stats.life - arena.foe_lives.start()) as usize * columns;
        let (mut layers, mut bomb) = (self.assume(bound), None);
        for ((bombs, unlimited), found) in self.leg.bombs.clone().zip(self.unlimited).zip(&mut layers) {
            let start = farmed(arena, self.farm, unlimited.prize.lower);
            let above_cap = unlimited.upper_from(arena.foe_lives.end() + 1);
            let (below, above) = match bound {
                Bound::Lower => (0.0, start[start.len() - columns..].to_vec()),
                Bound::Upper => (unlimited.ceiling, self.capped(above_cap)),
            };
            let edges = Edges {
                kill: if *arena.foe_lives.start() > 1 {
                    vec![below; arena.width()]
                } else {
                    (self.kill_row)(bombs, bound)
                },
                above,
                monotone: self.monotone,
                row_caps: arena.foe_lives.clone().map(|life| unlimited.upper(life)).collect(),
                column_caps: self.column_caps.clone(),
                above_cap,
                bomb,
            };
            let feeds_next = bombs < *self.leg.bombs.end() && arena.moves().has(Move::Bomb);
            let solved = layer::solve(arena, bombs, bound, edges, start, feeds_next, budget)?;
            found.entry.values.copy_from_slice(&solved.values[entry_row..][..columns]);
            if bound == Bound::Lower && self.monotone {
                found.entry.beyond = found.entry.values[columns - 1];
            }
            let outwards = |&value: &f64| match bound {
                Bound::Lower => (value as f32).next_down().max(0.0),
                Bound::Upper => (value as f32).next_up().min(1.0),
            };
            (found.values, found.choices, bomb) =
                (solved.values.iter().map(outwards).collect(), solved.choices, solved.bomb);
        }
        Ok(layers)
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
fn outlast(arena: &Arena, kill: &[f64], ceiling: f64, budget: &Budget) -> Result<Vec<f64>, Shortfall> {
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
