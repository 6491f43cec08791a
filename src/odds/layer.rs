//! Value iteration over one layer: every hero life and foe life, for one foe and one count of bombs.
//!
//! A lower bound charges a small `margin` for each turn, and an upper bound pays it. The margin
//! outweighs rounding, and it certifies the bound. Once a sweep moves no value by as much as the
//! margin, a true turn would raise no upper value, and would raise every lower one that is above
//! its floor. Values like those are at or above the truth, and at or below it.

use std::ops::RangeInclusive;

use super::Shortfall;
use super::budget::Budget;
use super::chances::{Damage, Magick};
use super::foe_side::{BLOCK, FoeSide};
use super::hero_side::HeroSide;
use super::leap::Leap;
use crate::rules::lanes::{Kernel, Lanes, VectorKind};
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;
use crate::strategy::{Priorities, situation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
}

/// What all the layers of a stage share.
pub(super) struct Arena {
    pub stage: Stage,
    /// `None` for best play.
    pub priorities: Option<Priorities>,
    /// Hero life runs from 1 to this. `None` is the game in which the hero can't die.
    pub lives: Option<usize>,
    pub foe_lives: RangeInclusive<i32>,
    pub margin: f64,
}

impl Arena {
    pub fn rows(&self) -> usize {
        (self.foe_lives.end() - self.foe_lives.start() + 1) as usize
    }

    pub fn columns(&self) -> usize {
        self.lives.unwrap_or(1)
    }

    pub fn moves(&self) -> MoveSet {
        self.priorities.as_ref().map_or(MoveSet::ALL, Priorities::moves)
    }

    /// The lives that the hero may have as it hits, after any lettuce.
    pub fn width(&self) -> usize {
        let eats = self.lives.is_some() && self.moves().has(Move::Lettuce);
        self.columns() + if eats { (self.stage.hero.charisma as usize - 1).next_multiple_of(BLOCK) } else { 0 }
    }

    /// Whether a turn of lettuce changes nothing, so that it never leads to a win.
    pub fn lettuce_stalls(&self) -> bool {
        let Stage { hero, foe, .. } = self.stage;
        let foe_is_static = hero.strength == 1 && Magick::new(foe.stats.charisma).most() == 0;
        foe_is_static && (self.lives.is_none() || (hero.charisma == 1 && foe.stats.reach() == 1))
    }

    pub fn most_damage(&self) -> usize {
        Move::ALL
            .map(|choice| Damage::of_move(choice, self.stage.hero.strength, 9).most())
            .into_iter()
            .max()
            .unwrap_or(0)
    }

    /// The cells that a sweep works through.
    pub fn cells(&self) -> u64 {
        let under = self.most_damage().min(Magick::new(self.stage.foe.stats.charisma).most());
        (self.rows() + under) as u64
            * (self.width() + Magick::new(self.stage.hero.charisma).most() * usize::from(self.lives.is_some())) as u64
    }

    /// Bounds the error of one value in one sweep: a few ulps of the longest running sum.
    pub fn rounding(&self) -> f64 {
        let reach = if self.lives.is_some() { self.stage.hero.charisma as usize } else { 0 };
        (self.rows() + self.most_damage().min(self.stage.foe.stats.charisma as usize) + self.width() + reach + 100)
            as f64
            * 16.0
            * f64::EPSILON
    }

    pub fn safe_margin(&self) -> f64 {
        self.margin.max(4.0 * self.rounding())
    }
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
    arena: &Arena,
    bombs: i32,
    bound: Bound,
    edges: Edges,
    start: Vec<f64>,
    feeds_next: bool,
    budget: &Budget,
) -> Result<Solved, Shortfall> {
    match arena.lives {
        Some(_) => Layer::<false>::new(arena, bombs, bound, edges, start).converge(feeds_next, budget),
        None => Layer::<true>::new(arena, bombs, bound, edges, start).converge(feeds_next, budget),
    }
}

struct Layer<'a, const NARROW: bool> {
    arena: &'a Arena,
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
    fn new(arena: &'a Arena, bombs: i32, bound: Bound, mut edges: Edges, values: Vec<f64>) -> Self {
        let mut hero = HeroSide::new(&arena.stage);
        let mut above = edges.above.clone();
        if !NARROW {
            above.resize(arena.width(), 0.0);
            hero.absorb(&edges.above, edges.beyond(bound, &edges.above, edges.above_cap), 0, &mut above);
        }
        let magick = Magick::new(arena.stage.foe.stats.charisma);
        let row = vec![0.0; arena.columns()];
        Self {
            foe: FoeSide::new(arena.rows(), arena.most_damage(), magick, std::mem::take(&mut edges.kill), above),
            damage: Move::ALL.map(|choice| {
                std::array::from_fn(|digit| Damage::of_move(choice, arena.stage.hero.strength, digit as i32))
            }),
            thresholds: arena.priorities.as_ref().map(Priorities::life_thresholds).unwrap_or_default(),
            worth: std::array::from_fn(|_| row.clone()),
            chosen: row,
            wide: vec![0.0; arena.width()],
            choices: Vec::new(),
            floor: if bound == Bound::Lower { values.clone() } else { Vec::new() },
            arena,
            bombs,
            bound,
            edges,
            values,
            hero,
        }
    }

    fn converge(mut self, feeds_next: bool, budget: &Budget) -> Result<Solved, Shortfall> {
        self.load_rows();
        // A narrow row costs about as much as this many cells of a wide one.
        let cost = self.arena.cells() + 16 * self.arena.rows() as u64;
        let (vectors, mut leap) = (VectorKind::best(), Leap::default());
        budget.spend(cost)?;
        while vectors.run(Sweep(&mut self)) {
            budget.spend(cost)?;
            if leap.after_sweep(&mut self.values) {
                self.load_rows();
            }
        }
        if !NARROW && self.bound == Bound::Lower && self.arena.priorities.is_none() {
            self.choices = vec![Move::Boomerang; self.values.len()];
            vectors.run(Sweep(&mut self));
        }
        let bomb = feeds_next.then(|| {
            let mut worth = vec![0.0; self.values.len()];
            self.foe.begin();
            for (row, out) in worth.chunks_exact_mut(self.arena.columns()).enumerate() {
                self.foe.open(row);
                self.foe.mix(row, &self.damage[Move::Bomb as usize][0], out);
            }
            worth
        });
        Ok(Solved { values: self.values, bomb, choices: self.choices })
    }

    fn load_rows(&mut self) {
        for row in 0..self.arena.rows() {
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
            self.hero.absorb(values, self.edges.beyond(self.bound, values, cap), 0, &mut self.wide);
        }
    }

    /// Works out one move's worth for the open row.
    #[inline(always)]
    fn weigh(&mut self, row: usize, foe_life: i32, choice: Move) {
        let columns = self.columns();
        let out = &mut self.worth[choice as usize][..columns];
        let damage = &self.damage[choice as usize][(foe_life % 10) as usize];
        match (choice, &self.edges.bomb) {
            (Move::Bomb, Some(worth)) => out.copy_from_slice(&worth[row * columns..][..columns]),
            (Move::Bomb, None) => out.fill(if self.bound == Bound::Upper { 1.0 } else { 0.0 }),
            (Move::Lettuce, _) if self.arena.lettuce_stalls() => out.fill(0.0),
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
            let (best, worth) = (&mut self.chosen[..columns], &self.worth[choice as usize][..columns]);
            if !self.choices.is_empty() {
                let noise = self.arena.rounding();
                for ((kept, best), worth) in self.choices[row * columns..].iter_mut().zip(&*best).zip(worth) {
                    *kept = if *worth > best + noise / 4.0 { choice } else { *kept };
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
            let choice = Move::from_code(priorities.choose(&situation(life, self.bombs, foe_life, 0, 0)));
            if !NARROW && life as usize <= self.columns() {
                if !moves.has(choice) {
                    self.weigh(row, foe_life, choice);
                }
                let end = self.thresholds.get(index + 1).map_or(usize::MAX, |&next| next as usize - 1);
                let lives = life as usize - 1..end.min(self.columns());
                self.chosen[lives.clone()].copy_from_slice(&self.worth[choice as usize][lives]);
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
        let cells = self.values[row * columns..][..columns].iter_mut().zip(&self.chosen[..columns]);
        let mut moved = false;
        if self.bound == Bound::Lower {
            for ((value, chosen), &floor) in cells.zip(&self.floor[row * columns..]) {
                let new = if chosen - margin > floor { chosen - margin } else { floor };
                moved |= (new - *value).abs() > 0.75 * margin;
                *value = new;
            }
        } else {
            let row_cap = self.edges.row_caps[row];
            for ((value, chosen), &cap) in cells.zip(&self.edges.column_caps) {
                let cap = if cap < row_cap { cap } else { row_cap };
                let new = if chosen + margin < cap { chosen + margin } else { cap };
                moved |= (new - *value).abs() > 0.75 * margin;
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
        let arena = layer.arena;
        let moves = if layer.bombs > 0 { MoveSet::ALL } else { MoveSet::ALL.without(Move::Bomb) };
        let margin = arena.safe_margin();
        let mut moved = false;
        layer.foe.begin();
        for (row, foe_life) in arena.foe_lives.clone().enumerate() {
            layer.foe.open(row);
            match &arena.priorities {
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
