//! Value iteration over one layer: every hero life and foe life, for one foe and one count of bombs.
//!
//! A lower bound charges a small margin for each turn, and an upper bound pays it. The margin
//! outweighs rounding, and it certifies the bound. Once a sweep moves no value by as much as the
//! margin, a true turn would raise no upper value, and would raise every lower one that is above
//! its floor. Values like those are at or above the truth, and at or below it.

use super::edges::{Bound, Edges};
use super::extrapolation::Extrapolation;
use super::foe_side::FoeSide;
use super::hero_side::HeroSide;
use super::packed_move::PackedMove;
use super::shape::StageGrid;
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;
use crate::odds::rolls::{DIGITS, Damage};
use crate::rules::lanes::{Kernel, Lanes, VectorKind};
use crate::rules::{Move, MoveSet};
use crate::strategy::Priorities;

/// A value that moves by less than this share of the margin has settled. The rest of the margin
/// covers rounding.
pub(super) const SETTLED: f64 = 0.75;
/// What a row costs a sweep besides its cells, counted in cells.
const ROW_COST: u64 = 16;
const MOVES: usize = Move::ALL.len();

/// One bound of one layer, to be solved.
pub(super) struct LayerProblem<'a> {
    pub grid: &'a StageGrid,
    pub bombs: i32,
    pub edges: Edges,
    /// The values to iterate from. For a lower bound, they must themselves be one.
    pub start: Vec<f64>,
    /// Whether a bomb thrown in the next layer leads here.
    pub feeds_next_layer: bool,
}

/// All by row, and then by column.
pub(super) struct SolvedLayer {
    pub values: Vec<f64>,
    /// The worth of throwing a bomb in the next layer, if this one feeds it.
    pub bomb: Option<Vec<f64>>,
    /// The best moves. Empty but for the lower bound of a mortal hero's best play.
    pub choices: Vec<PackedMove>,
}

impl LayerProblem<'_> {
    pub fn solve(self, budget: &Budget) -> Result<SolvedLayer, Shortfall> {
        if self.grid.is_immortal() {
            LayerSolver::<true>::new(self).converge(budget)
        } else {
            LayerSolver::<false>::new(self).converge(budget)
        }
    }
}

/// An `IMMORTAL` hero's rows hold one value, and knowing that makes their loops vanish.
struct LayerSolver<'a, const IMMORTAL: bool> {
    grid: &'a StageGrid,
    bombs: i32,
    edges: Edges,
    feeds_next_layer: bool,

    values: Vec<f64>,
    /// For a lower bound, the start: what is known without iterating.
    floor: Vec<f64>,
    /// Sweeps record their choices only once this has been given its cells.
    choices: Vec<PackedMove>,

    hero: HeroSide,
    foe: FoeSide<IMMORTAL>,
    /// By move, and then by the last digit of the foe's life.
    damage: [[Damage; DIGITS]; MOVES],
    /// The hero lives at which a strategy's choice may change.
    life_thresholds: Vec<i32>,

    /// For the open row, the worth of each move.
    worth: [Vec<f64>; MOVES],
    /// For the open row, the worth of what is played.
    chosen: Vec<f64>,
    /// A row by the hero's life as it hits, which lettuce makes wider than the grid.
    wide_row: Vec<f64>,
}

impl<'a, const IMMORTAL: bool> LayerSolver<'a, IMMORTAL> {
    fn new(problem: LayerProblem<'a>) -> Self {
        let LayerProblem {
            grid,
            bombs,
            mut edges,
            start,
            feeds_next_layer,
        } = problem;

        let mut hero = HeroSide::new(&grid.stage);
        let mut above = edges.above.clone();
        if !IMMORTAL {
            above.resize(grid.width(), 0.0);
            let beyond = edges.beyond(&edges.above, edges.above_cap);
            hero.take_hit(&edges.above, beyond, 0, &mut above);
        }
        let below = std::mem::take(&mut edges.below);
        let foe = FoeSide::new(
            grid.rows(),
            grid.max_damage(),
            grid.foe_magick(),
            below,
            above,
        );

        let strength = grid.stage.hero.strength;
        let damage = Move::ALL.map(|choice| {
            std::array::from_fn(|digit| Damage::of_move(choice, strength, digit as i32))
        });
        let floor = match edges.bound {
            Bound::Lower => start.clone(),
            Bound::Upper => Vec::new(),
        };
        let life_thresholds = match &grid.priorities {
            Some(priorities) => priorities.life_thresholds(),
            None => Vec::new(),
        };
        Self {
            grid,
            bombs,
            edges,
            feeds_next_layer,
            values: start,
            floor,
            choices: Vec::new(),
            hero,
            foe,
            damage,
            life_thresholds,
            worth: std::array::from_fn(|_| vec![0.0; grid.columns()]),
            chosen: vec![0.0; grid.columns()],
            wide_row: vec![0.0; grid.width()],
        }
    }

    fn converge(mut self, budget: &Budget) -> Result<SolvedLayer, Shortfall> {
        let sweep_cost = self.grid.cells() + ROW_COST * self.grid.rows() as u64;
        let vectors = VectorKind::best();
        let mut extrapolation = Extrapolation::default();

        self.load_rows();
        budget.spend(sweep_cost)?;
        while vectors.run(LayerSweep(&mut self)) {
            budget.spend(sweep_cost)?;
            if extrapolation.after_sweep(&mut self.values) {
                self.load_rows();
            }
        }

        let is_best_play = self.grid.priorities.is_none();
        if !IMMORTAL && is_best_play && self.edges.bound == Bound::Lower {
            self.choices = vec![PackedMove::new(Move::Boomerang); self.values.len()];
            vectors.run(LayerSweep(&mut self));
        }

        Ok(SolvedLayer {
            bomb: self.feeds_next_layer.then(|| self.worth_of_bomb()),
            values: self.values,
            choices: self.choices,
        })
    }

    /// For each cell of the next layer, the worth of a bomb that leads into this one.
    fn worth_of_bomb(&mut self) -> Vec<f64> {
        let any_digit = 0;
        let damage = &self.damage[Move::Bomb.index()][any_digit];
        let mut worth = vec![0.0; self.values.len()];
        self.foe.begin_sweep();
        for (row, out) in worth.chunks_exact_mut(self.grid.columns()).enumerate() {
            self.foe.open_row(row);
            self.foe.take_hit(row, damage, out);
        }
        worth
    }

    /// Tells the foe's side of values that no sweep has shown it.
    fn load_rows(&mut self) {
        for row in 0..self.grid.rows() {
            self.retaliate(row);
            self.foe.set_row(row, &self.wide_row);
        }
    }

    #[inline(always)]
    fn columns(&self) -> usize {
        if IMMORTAL { 1 } else { self.chosen.len() }
    }

    /// Works out every cell again, from the lowest foe life up. Returns whether any moved by enough
    /// to sweep once more.
    #[inline(always)]
    fn sweep(&mut self) -> bool {
        let grid = self.grid;
        let margin = grid.margin();
        let moves = if self.bombs > 0 {
            MoveSet::ALL
        } else {
            MoveSet::ALL.without(Move::Bomb)
        };

        let mut has_moved = false;
        self.foe.begin_sweep();
        for (row, foe_life) in grid.foe_lives.clone().enumerate() {
            self.foe.open_row(row);
            match &grid.priorities {
                Some(priorities) => self.follow_strategy(row, foe_life, priorities),
                None => self.choose_best(row, foe_life, moves),
            }
            has_moved |= match self.edges.bound {
                Bound::Lower => self.store_lower(row, margin),
                Bound::Upper => self.store_upper(row, margin),
            };
            self.retaliate(row);
            self.foe.update_row(row, &self.wide_row);
        }
        has_moved
    }

    /// Puts in `wide_row` a row's values as seen from just before the foe retaliates.
    #[inline(always)]
    fn retaliate(&mut self, row: usize) {
        let values = &self.values[row * self.columns()..][..self.columns()];
        if IMMORTAL {
            self.wide_row[0] = values[0];
        } else {
            let beyond = self.edges.beyond(values, self.edges.row_caps[row]);
            self.hero.take_hit(values, beyond, 0, &mut self.wide_row);
        }
    }

    /// Puts in `worth` what one move is worth in the open row.
    #[inline(always)]
    fn weigh_move(&mut self, row: usize, foe_life: i32, choice: Move) {
        let columns = self.columns();
        let out = &mut self.worth[choice.index()][..columns];
        let damage = &self.damage[choice.index()][(foe_life % DIGITS as i32) as usize];
        match (choice, &self.edges.bomb) {
            (Move::Bomb, Some(worth)) => out.copy_from_slice(&worth[row * columns..][..columns]),
            (Move::Bomb, None) => out.fill(self.edges.bound.of_unknown()),
            (Move::Lettuce, _) if self.grid.lettuce_stalls() => out.fill(0.0),
            (Move::Lettuce, _) if !IMMORTAL => {
                self.foe.take_hit(row, damage, &mut self.wide_row);
                self.hero.eat_lettuce(&self.wide_row, out);
            }
            _ => self.foe.take_hit(row, damage, out),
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
            self.weigh_move(row, foe_life, choice);
            if !self.choices.is_empty() {
                self.record_where_better(row, choice);
            }

            let worth = &self.worth[choice.index()][..columns];
            for (best, &worth) in self.chosen[..columns].iter_mut().zip(worth) {
                *best = if worth > *best { worth } else { *best };
            }
        }
    }

    /// Makes a move the choice of each cell in which it beats the moves before it by more than noise.
    #[inline(always)]
    fn record_where_better(&mut self, row: usize, choice: Move) {
        let columns = self.columns();
        let noise = self.grid.rounding() / 4.0;
        let packed = PackedMove::new(choice);

        let choices = &mut self.choices[row * columns..];
        let best = &self.chosen[..columns];
        let worth = &self.worth[choice.index()][..columns];
        for ((kept, best), worth) in choices.iter_mut().zip(best).zip(worth) {
            *kept = if *worth > best + noise { packed } else { *kept };
        }
    }

    /// Puts in `chosen` the worth of what the strategy plays.
    #[inline(always)]
    fn follow_strategy(&mut self, row: usize, foe_life: i32, priorities: &Priorities) {
        let mut played = MoveSet::default();
        for index in 0..self.life_thresholds.len() {
            let life = self.life_thresholds[index];
            let choice = priorities.choose_one(life, self.bombs, foe_life);
            if !IMMORTAL && life as usize <= self.columns() {
                if !played.has(choice) {
                    self.weigh_move(row, foe_life, choice);
                }
                let end = match self.life_thresholds.get(index + 1) {
                    Some(&next_life) => self.columns().min(next_life as usize - 1),
                    None => self.columns(),
                };
                let stretch = life as usize - 1..end;
                self.chosen[stretch.clone()].copy_from_slice(&self.worth[choice.index()][stretch]);
            }
            played = played.with(choice);
        }

        // A hero who can't die stands for one with any life, so it may play any of these.
        if IMMORTAL {
            self.choose_best(row, foe_life, played);
        }
    }

    /// Stores `chosen` less the margin, and tells whether any value has yet to settle.
    #[inline(always)]
    fn store_lower(&mut self, row: usize, margin: f64) -> bool {
        let columns = self.columns();
        let values = &mut self.values[row * columns..][..columns];
        let chosen = &self.chosen[..columns];
        let floor = &self.floor[row * columns..];

        let mut has_moved = false;
        for ((value, chosen), &floor) in values.iter_mut().zip(chosen).zip(floor) {
            // `f64::max` would spend instructions on NaN.
            let charged = chosen - margin;
            let new = if charged > floor { charged } else { floor };
            has_moved |= (new - *value).abs() > SETTLED * margin;
            *value = new;
        }
        has_moved
    }

    /// Stores `chosen` plus the margin, and tells whether any value has yet to settle.
    #[inline(always)]
    fn store_upper(&mut self, row: usize, margin: f64) -> bool {
        let columns = self.columns();
        let values = &mut self.values[row * columns..][..columns];
        let chosen = &self.chosen[..columns];
        let row_cap = self.edges.row_caps[row];

        let mut has_moved = false;
        for ((value, chosen), &cap) in values.iter_mut().zip(chosen).zip(&self.edges.column_caps) {
            let cap = if cap < row_cap { cap } else { row_cap };
            let paid = chosen + margin;
            let new = if paid < cap { paid } else { cap };
            has_moved |= (new - *value).abs() > SETTLED * margin;
            *value = new;
        }
        has_moved
    }
}

/// A sweep, compiled for each [`VectorKind`]. It uses only the compiler's vectors, and sums nothing
/// across them, so every kind gives the same bits.
struct LayerSweep<'a, 'b, const IMMORTAL: bool>(&'a mut LayerSolver<'b, IMMORTAL>);

impl<const IMMORTAL: bool> Kernel for LayerSweep<'_, '_, IMMORTAL> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> bool {
        self.0.sweep()
    }
}
