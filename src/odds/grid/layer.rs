//! Value iteration over one layer: every hero life and foe life, for one foe and one count of bombs.
//!
//! A lower bound charges a small `margin` for each turn, and an upper bound pays it. The margin
//! outweighs rounding, and it certifies the bound. Once a sweep moves no value by as much as the
//! margin, a true turn would raise no upper value, and would raise every lower one that is above
//! its floor. Values like those are at or above the truth, and at or below it.

use super::extrapolation::Extrapolation;
use super::foe_side::FoeSide;
use super::hero_side::HeroSide;
use super::shape::Grid;
use crate::odds::Shortfall;
use crate::odds::budget::Budget;
use crate::odds::chances::{Damage, Magick};
use crate::rules::lanes::{Kernel, Lanes, VectorKind};
use crate::rules::{Move, MoveSet};
use crate::strategy::Priorities;

/// A value that moves by less than this share of the margin has settled. The rest of the margin covers rounding.
pub(super) const SETTLED: f64 = 0.75;
/// What a row costs a sweep besides its cells, counted in cells.
const ROW_COST: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
}

/// What the world outside a layer's grid is worth.
pub(super) struct Edges {
    /// A foe below the grid, by the hero's life as it hits.
    pub kill: Vec<f64>,
    /// A foe above the grid, by hero life.
    pub above: Vec<f64>,
    /// For a lower bound: whether life past the grid is worth as much as the last column, or nothing.
    pub monotone: bool,
    /// For an upper bound: what no value exceeds, by foe life (which serves past the last column too).
    pub row_caps: Vec<f64>,
    /// Likewise by hero life.
    pub column_caps: Vec<f64>,
    pub above_cap: f64,
    /// The worth of a bomb, cell by cell. Without one it is the worst case for the bound.
    pub bomb: Option<Vec<f64>>,
}

pub(super) struct Solved {
    pub values: Vec<f64>,
    /// The worth of a bomb in the layer with one more, where asked for.
    pub bomb: Option<Vec<f64>>,
    /// The best move of each cell, for the lower bound of best play.
    pub choices: Vec<Move>,
}

/// Iterates from `start`, which for a lower bound must itself be one.
pub(super) fn solve(
    grid: &Grid,
    bombs: i32,
    bound: Bound,
    edges: Edges,
    start: Vec<f64>,
    feeds_next: bool,
    budget: &Budget,
) -> Result<Solved, Shortfall> {
    match grid.lives {
        Some(_) => {
            Layer::<false>::new(grid, bombs, bound, edges, start).converge(feeds_next, budget)
        }
        None => Layer::<true>::new(grid, bombs, bound, edges, start).converge(feeds_next, budget),
    }
}

struct Layer<'a, const NARROW: bool> {
    grid: &'a Grid,
    bombs: i32,
    bound: Bound,
    edges: Edges,
    values: Vec<f64>,
    /// For a lower bound, the start: what is known without iterating.
    floor: Vec<f64>,
    choices: Vec<Move>,
    hero: HeroSide,
    foe: FoeSide<NARROW>,
    /// By move, then by the foe's last digit.
    damage: [[Damage; 10]; 4],
    thresholds: Vec<i32>,
    /// Scratch rows: each move's worth, the chosen worth, and a row as wide as lettuce reaches.
    worth: [Vec<f64>; 4],
    chosen: Vec<f64>,
    wide: Vec<f64>,
}

impl<'a, const NARROW: bool> Layer<'a, NARROW> {
    fn new(grid: &'a Grid, bombs: i32, bound: Bound, mut edges: Edges, values: Vec<f64>) -> Self {
        let mut hero = HeroSide::new(&grid.stage);
        let mut above = edges.above.clone();
        if !NARROW {
            above.resize(grid.width(), 0.0);
            hero.absorb(
                &edges.above,
                edges.beyond(bound, &edges.above, edges.above_cap),
                0,
                &mut above,
            );
        }
        let magick = Magick::new(grid.stage.foe.stats.charisma);
        let row = vec![0.0; grid.columns()];
        Self {
            foe: FoeSide::new(
                grid.rows(),
                grid.most_damage(),
                magick,
                std::mem::take(&mut edges.kill),
                above,
            ),
            damage: Move::ALL.map(|choice| {
                std::array::from_fn(|digit| {
                    Damage::of_move(choice, grid.stage.hero.strength, digit as i32)
                })
            }),
            thresholds: grid
                .priorities
                .as_ref()
                .map(Priorities::life_thresholds)
                .unwrap_or_default(),
            worth: std::array::from_fn(|_| row.clone()),
            chosen: row,
            wide: vec![0.0; grid.width()],
            choices: Vec::new(),
            floor: if bound == Bound::Lower {
                values.clone()
            } else {
                Vec::new()
            },
            grid,
            bombs,
            bound,
            edges,
            values,
            hero,
        }
    }

    fn converge(mut self, feeds_next: bool, budget: &Budget) -> Result<Solved, Shortfall> {
        self.load_rows();
        let cost = self.grid.cells() + ROW_COST * self.grid.rows() as u64;
        let (vectors, mut extrapolation) = (VectorKind::best(), Extrapolation::default());
        budget.spend(cost)?;
        while vectors.run(Sweep(&mut self)) {
            budget.spend(cost)?;
            if extrapolation.after_sweep(&mut self.values) {
                self.load_rows();
            }
        }
        if !NARROW && self.bound == Bound::Lower && self.grid.priorities.is_none() {
            self.choices = vec![Move::Boomerang; self.values.len()];
            vectors.run(Sweep(&mut self));
        }
        let bomb = feeds_next.then(|| {
            let mut worth = vec![0.0; self.values.len()];
            self.foe.begin();
            for (row, out) in worth.chunks_exact_mut(self.grid.columns()).enumerate() {
                self.foe.open(row);
                self.foe.mix(row, &self.damage[Move::Bomb.index()][0], out);
            }
            worth
        });
        Ok(Solved {
            values: self.values,
            bomb,
            choices: self.choices,
        })
    }

    fn load_rows(&mut self) {
        for row in 0..self.grid.rows() {
            self.absorb(row);
            self.foe.set(row, &self.wide);
        }
    }

    #[inline(always)]
    fn columns(&self) -> usize {
        if NARROW { 1 } else { self.chosen.len() }
    }

    /// Puts in `wide` the row's values as seen from before the retaliation.
    #[inline(always)]
    fn absorb(&mut self, row: usize) {
        let values = &self.values[row * self.columns()..][..self.columns()];
        if NARROW {
            self.wide[0] = values[0];
        } else {
            let cap = self.edges.row_caps.get(row).copied().unwrap_or(1.0);
            self.hero.absorb(
                values,
                self.edges.beyond(self.bound, values, cap),
                0,
                &mut self.wide,
            );
        }
    }

    /// Works out one move's worth for the open row.
    #[inline(always)]
    fn weigh(&mut self, row: usize, foe_life: i32, choice: Move) {
        let columns = self.columns();
        let out = &mut self.worth[choice.index()][..columns];
        let damage = &self.damage[choice.index()][(foe_life % 10) as usize];
        match (choice, &self.edges.bomb) {
            (Move::Bomb, Some(worth)) => out.copy_from_slice(&worth[row * columns..][..columns]),
            (Move::Bomb, None) => out.fill(if self.bound == Bound::Upper { 1.0 } else { 0.0 }),
            (Move::Lettuce, _) if self.grid.lettuce_stalls() => out.fill(0.0),
            (Move::Lettuce, _) if !NARROW => {
                self.foe.mix(row, damage, &mut self.wide);
                self.hero.eat(&self.wide, out);
            }
            _ => self.foe.mix(row, damage, out),
        }
    }

    /// Puts in `chosen` the worth of the best of `moves`.
    #[inline(always)]
    fn choose_best(&mut self, row: usize, foe_life: i32, moves: MoveSet) {
        let columns = self.columns();
        self.chosen[..columns].fill(0.0);
        for choice in Move::ALL {
            if !moves.has(choice) {
                continue;
            }
            self.weigh(row, foe_life, choice);
            let (best, worth) = (
                &mut self.chosen[..columns],
                &self.worth[choice.index()][..columns],
            );
            if !self.choices.is_empty() {
                let noise = self.grid.rounding();
                for ((kept, best), worth) in self.choices[row * columns..]
                    .iter_mut()
                    .zip(&*best)
                    .zip(worth)
                {
                    *kept = if *worth > best + noise / 4.0 {
                        choice
                    } else {
                        *kept
                    };
                }
            }
            for (best, &worth) in best.iter_mut().zip(worth) {
                *best = if worth > *best { worth } else { *best };
            }
        }
    }

    /// Puts in `chosen` the worth of what the strategy plays. Of a hero who can't die, any life may be true.
    #[inline(always)]
    fn follow(&mut self, row: usize, foe_life: i32, priorities: &Priorities) {
        let mut moves = MoveSet::default();
        for index in 0..self.thresholds.len() {
            let life = self.thresholds[index];
            let choice = priorities.choose_one(life, self.bombs, foe_life);
            if !NARROW && life as usize <= self.columns() {
                if !moves.has(choice) {
                    self.weigh(row, foe_life, choice);
                }
                let end = self
                    .thresholds
                    .get(index + 1)
                    .map_or(usize::MAX, |&next| next as usize - 1);
                let lives = life as usize - 1..end.min(self.columns());
                self.chosen[lives.clone()].copy_from_slice(&self.worth[choice.index()][lives]);
            }
            moves = moves.with(choice);
        }
        if NARROW {
            self.choose_best(row, foe_life, moves);
        }
    }

    /// Stores `chosen` with the margin, and tells whether any value moved by enough to sweep again.
    #[inline(always)]
    fn settle(&mut self, row: usize, margin: f64) -> bool {
        let columns = self.columns();
        let cells = self.values[row * columns..][..columns]
            .iter_mut()
            .zip(&self.chosen[..columns]);
        let mut moved = false;
        if self.bound == Bound::Lower {
            for ((value, chosen), &floor) in cells.zip(&self.floor[row * columns..]) {
                let new = if chosen - margin > floor {
                    chosen - margin
                } else {
                    floor
                };
                moved |= (new - *value).abs() > SETTLED * margin;
                *value = new;
            }
        } else {
            let row_cap = self.edges.row_caps[row];
            for ((value, chosen), &cap) in cells.zip(&self.edges.column_caps) {
                let cap = if cap < row_cap { cap } else { row_cap };
                let new = if chosen + margin < cap {
                    chosen + margin
                } else {
                    cap
                };
                moved |= (new - *value).abs() > SETTLED * margin;
                *value = new;
            }
        }
        moved
    }
}

impl Edges {
    #[inline(always)]
    pub fn beyond(&self, bound: Bound, row: &[f64], cap: f64) -> f64 {
        match bound {
            Bound::Upper => cap,
            Bound::Lower if self.monotone => row[row.len() - 1],
            Bound::Lower => 0.0,
        }
    }
}

/// One pass over a layer. It takes only the compiler's vectors from [`VectorKind`], and sums
/// nothing across them, so every kind gives the same bits.
struct Sweep<'a, 'b, const NARROW: bool>(&'a mut Layer<'b, NARROW>);

impl<const NARROW: bool> Kernel for Sweep<'_, '_, NARROW> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> bool {
        let layer = self.0;
        let grid = layer.grid;
        let moves = if layer.bombs > 0 {
            MoveSet::ALL
        } else {
            MoveSet::ALL.without(Move::Bomb)
        };
        let margin = grid.safe_margin();
        let mut moved = false;
        layer.foe.begin();
        for (row, foe_life) in grid.foe_lives.clone().enumerate() {
            layer.foe.open(row);
            match &grid.priorities {
                Some(priorities) => layer.follow(row, foe_life, priorities),
                None => layer.choose_best(row, foe_life, moves),
            }
            moved |= layer.settle(row, margin);
            layer.absorb(row);
            layer.foe.update(row, &layer.wide);
        }
        moved
    }
}
