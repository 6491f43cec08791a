//! One foe of a round: each count of bombs in turn, for each bound.

use super::hero_side::HeroSide;
use super::horizon::StagePlan;
use super::immortal::ImmortalLayer;
use super::kill_bound::MortalKillBound;
use super::layer::{self, Bound, Edges, SETTLED};
use super::ruin::Farm;
use super::shape::Grid;
use crate::odds::Aim;
use crate::odds::Shortfall;
use crate::odds::budget::Budget;
use crate::rules::Move;

/// The share of the tolerance that a stage may leave open by not being iterated.
const SKIPPED_SHARE: f64 = 1.0 / 16.0;
/// Takes the rounding of a product off a lower bound.
const ROUNDED_DOWN: f64 = 1.0 - 1e-12;

/// One bound on the worth of meeting a foe, by hero life.
#[derive(Clone)]
pub(super) struct EntryValues {
    pub values: Vec<f64>,
    pub beyond: f64,
}

impl EntryValues {
    pub fn at(&self, life: i32) -> f64 {
        self.values
            .get(life as usize - 1)
            .copied()
            .unwrap_or(self.beyond)
    }
}

/// One bound of one layer.
pub(super) struct LayerBound {
    pub entry: EntryValues,
    /// Rounded outwards. Empty where the layer was not iterated.
    pub values: Vec<f32>,
    pub choices: Vec<Move>,
}

pub(super) struct StageSolver<'a> {
    pub plan: &'a StagePlan,
    pub grid: &'a Grid,
    pub immortal: &'a [ImmortalLayer],
    /// The worth of killing the foe with so many bombs left, by the hero's life as it hits.
    pub kill_row: &'a (dyn Fn(i32, Bound) -> Vec<f64> + Sync),
    pub monotone: bool,
    pub farm: Option<Farm>,
    /// Whether edges get the costlier bound that knows both lives.
    pub has_tight_edges: bool,
    pub column_caps: Vec<f64>,
}

impl StageSolver<'_> {
    /// For best play, bounds each hero life from above, and tells whether that is all there is to find.
    pub fn cap_columns(
        &mut self,
        aim: Aim,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<bool, Shortfall> {
        // More bombs never hurt, so the top layer speaks for all.
        let (bombs, top) = (
            *self.plan.bombs.end(),
            &self.immortal[self.immortal.len() - 1],
        );
        let is_hopeless = (self.kill_row)(bombs, Bound::Lower)
            .iter()
            .all(|&worth| worth <= 0.0)
            && (self.farm.is_none() || top.prize.lower <= 0.0);
        if aim == Aim::Policy {
            return Ok(is_hopeless);
        }
        self.column_caps = bound_by_hero_life(
            self.grid,
            &(self.kill_row)(bombs, Bound::Upper),
            top.ceiling,
            budget,
        )?;
        if !is_hopeless {
            return Ok(false);
        }
        // Where all hope comes from life past the grid, the foe's life adds little.
        let from_edge = bound_by_hero_life(
            self.grid,
            &vec![0.0; self.grid.width()],
            top.ceiling,
            budget,
        )?;
        Ok(self
            .column_caps
            .iter()
            .zip(from_edge)
            .all(|(&cap, edge)| cap <= 2.0 * edge + tolerance * SKIPPED_SHARE))
    }

    fn capped(&self, cap: f64) -> Vec<f64> {
        self.column_caps
            .iter()
            .map(|column| column.min(cap))
            .collect()
    }

    /// What is known of each layer without iterating.
    pub fn assume(&self, bound: Bound) -> Vec<LayerBound> {
        let assumed = |immortal: &ImmortalLayer| {
            let cap = if bound == Bound::Upper {
                immortal.upper(self.plan.stage.foe.stats.life)
            } else {
                0.0
            };
            LayerBound {
                entry: EntryValues {
                    values: self.capped(cap),
                    beyond: cap,
                },
                values: Vec::new(),
                choices: Vec::new(),
            }
        };
        self.immortal.iter().map(assumed).collect()
    }

    pub fn iterate(&self, bound: Bound, budget: &Budget) -> Result<Vec<LayerBound>, Shortfall> {
        let (grid, columns) = (self.grid, self.grid.columns());
        let entry_row =
            (self.plan.stage.foe.stats.life - grid.foe_lives.start()) as usize * columns;
        let (mut layers, mut bomb) = (self.assume(bound), None);
        let mut mortal = MortalKillBound::default();
        if bound == Bound::Upper && self.has_tight_edges {
            budget.spend(MortalKillBound::COST)?;
            mortal = MortalKillBound::at(&grid.stage, grid.moves());
        }
        let (most_life, over) = (grid.most_life(), grid.foe_lives.end() + 1);
        for ((bombs, immortal), found) in
            self.plan.bombs.clone().zip(self.immortal).zip(&mut layers)
        {
            let start = farmed(grid, self.farm, immortal.prize.lower);
            let mortal =
                |life: usize, foe_life: i32| immortal.ceiling * mortal.from(life, foe_life, bombs);
            let above_cap = immortal.upper_from(over).min(mortal(most_life, over));
            let (below, above) = match bound {
                Bound::Lower => (0.0, start[start.len() - columns..].to_vec()),
                Bound::Upper => {
                    let caps = self.capped(above_cap).into_iter().zip(1..);
                    (
                        immortal.ceiling,
                        caps.map(|(cap, life)| cap.min(mortal(life, over)))
                            .collect(),
                    )
                }
            };
            let edges = Edges {
                kill: if *grid.foe_lives.start() > 1 {
                    vec![below; grid.width()]
                } else {
                    (self.kill_row)(bombs, bound)
                },
                above,
                monotone: self.monotone,
                row_caps: grid
                    .foe_lives
                    .clone()
                    .map(|life| immortal.upper(life).min(mortal(most_life, life)))
                    .collect(),
                column_caps: self.column_caps.clone(),
                above_cap,
                bomb,
            };
            let feeds_next = bombs < *self.plan.bombs.end() && grid.moves().has(Move::Bomb);
            let solved = layer::solve(grid, bombs, bound, edges, start, feeds_next, budget)?;
            found
                .entry
                .values
                .copy_from_slice(&solved.values[entry_row..][..columns]);
            if bound == Bound::Lower && self.monotone {
                found.entry.beyond = found.entry.values[columns - 1];
            }
            let outwards = |&value: &f64| match bound {
                Bound::Lower => (value as f32).next_down().max(0.0),
                Bound::Upper => (value as f32).next_up().min(1.0),
            };
            (found.values, found.choices, bomb) = (
                solved.values.iter().map(outwards).collect(),
                solved.choices,
                solved.bomb,
            );
        }
        Ok(layers)
    }
}

/// What endless lettuce alone guarantees, in every cell.
fn farmed(grid: &Grid, farm: Option<Farm>, prize: f64) -> Vec<f64> {
    let Some(farm) = farm else {
        return vec![0.0; grid.rows() * grid.columns()];
    };
    let by_life: Vec<f64> = (1..=grid.columns())
        .map(|life| farm.hero_lasts(life) * prize * ROUNDED_DOWN)
        .collect();
    let row = |foe_life| {
        let lasts = farm.foe_lasts(foe_life);
        by_life.iter().map(move |worth| worth * lasts)
    };
    grid.foe_lives.clone().flat_map(row).collect()
}

/// An upper bound by hero life alone: the game in which the foe dies whenever the hero likes.
fn bound_by_hero_life(
    grid: &Grid,
    kill: &[f64],
    ceiling: f64,
    budget: &Budget,
) -> Result<Vec<f64>, Shortfall> {
    // A sweep here is one row, so it gives up at the cost of a few sweeps of the whole grid.
    const SWEEPS_A_ROW: usize = 20;
    const LEAST_ROWS: usize = 200;
    let mut hero = HeroSide::new(&grid.stage);
    let margin = grid.safe_margin();
    let (mut values, mut eaten, mut after) = (
        vec![0.0; grid.columns()],
        vec![0.0; grid.columns()],
        vec![0.0; grid.width()],
    );
    // Where waiting changes nothing, the margin would creep up for ever. The ceiling is a bound too.
    for _ in 0..SWEEPS_A_ROW * grid.rows().max(LEAST_ROWS) {
        budget.spend(grid.width() as u64)?;
        hero.absorb(&values, ceiling, 0, &mut after);
        after
            .iter_mut()
            .zip(kill)
            .for_each(|(after, &kill)| *after = kill.max(*after));
        hero.eat(&after, &mut eaten);
        let mut rose = false;
        for ((value, eaten), after) in values.iter_mut().zip(&eaten).zip(&after) {
            let new = (eaten.max(*after) + margin).min(ceiling);
            rose |= new > *value + SETTLED * margin;
            *value = new;
        }
        if !rose {
            return Ok(values);
        }
    }
    Ok(vec![ceiling; grid.columns()])
}
