//! The cells on which one stage is solved, and the rounding that their number allows for.

use std::ops::RangeInclusive;

use super::foe_side::BLOCK;
use crate::odds::rolls::{Damage, Magick};
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;
use crate::strategy::Priorities;

/// The additions behind one value, besides its running sums: at most one for each of a sword's
/// rolls, and a few more.
const OTHER_ADDITIONS: usize = 100;
/// The error that one addition can leave in a value, with room for the sums being differenced and reused.
const ERROR_PER_ADDITION: f64 = 16.0 * f64::EPSILON;
/// A margin is at least this many times the rounding, so that the quarter which settling leaves
/// over covers it.
const MARGIN_OVER_ROUNDING: f64 = 4.0;

/// What all the layers of a stage share.
pub(super) struct StageGrid {
    pub stage: Stage,
    /// `None` for best play.
    pub priorities: Option<Priorities>,
    /// Hero life runs from 1 to this. `None` is the game in which the hero can't die.
    pub hero_lives: Option<usize>,
    pub foe_lives: RangeInclusive<i32>,
    /// What the tolerance asks for. See [`Self::margin`].
    pub wanted_margin: f64,
}

impl StageGrid {
    pub fn is_immortal(&self) -> bool {
        self.hero_lives.is_none()
    }

    /// One for each foe life.
    pub fn rows(&self) -> usize {
        (self.foe_lives.end() - self.foe_lives.start() + 1) as usize
    }

    /// One for each hero life, or just one if the hero can't die.
    pub fn columns(&self) -> usize {
        self.hero_lives.unwrap_or(1)
    }

    /// The lives that the hero may have as it hits: the columns, and room for lettuce above them.
    pub fn width(&self) -> usize {
        if self.is_immortal() || !self.moves().has(Move::Lettuce) {
            return self.columns();
        }
        let max_lettuce = self.stage.hero.charisma as usize - 1;
        self.columns() + max_lettuce.next_multiple_of(BLOCK)
    }

    /// The moves that may be played.
    pub fn moves(&self) -> MoveSet {
        match &self.priorities {
            Some(priorities) => priorities.moves(),
            None => MoveSet::ALL,
        }
    }

    pub fn foe_magick(&self) -> Magick {
        Magick::new(self.stage.foe.stats.charisma)
    }

    /// The most life that a turn from the grid can leave the hero with.
    pub fn max_life_after_turn(&self) -> usize {
        self.width() + Magick::new(self.stage.hero.charisma).maximum()
    }

    /// Whether a turn of lettuce changes nothing, so that it never leads to a win.
    pub fn lettuce_stalls(&self) -> bool {
        let Stage { hero, foe, .. } = self.stage;
        let foe_is_static = hero.strength == 1 && self.foe_magick().maximum() == 0;
        let hero_is_static = self.is_immortal() || (hero.charisma == 1 && foe.stats.reach() == 1);
        foe_is_static && hero_is_static
    }

    /// The most that any move deals.
    pub fn max_damage(&self) -> usize {
        const BEST_DIGIT: i32 = 9;

        let strength = self.stage.hero.strength;
        let maxima =
            Move::ALL.map(|choice| Damage::of_move(choice, strength, BEST_DIGIT).maximum());
        maxima.into_iter().fold(0, usize::max)
    }

    /// The cells that a sweep works through, those just outside the grid included.
    pub fn cells(&self) -> u64 {
        let rows_below = self.max_damage().min(self.foe_magick().maximum());
        let columns = if self.is_immortal() {
            self.width()
        } else {
            self.max_life_after_turn()
        };
        (self.rows() + rows_below) as u64 * columns as u64
    }

    /// Bounds the error of one value in one sweep: a few ulps of the longest running sum.
    pub fn rounding(&self) -> f64 {
        let Stage { hero, foe, .. } = self.stage;
        let rows_below = self.max_damage().min(foe.stats.charisma as usize);
        let columns_beyond = if self.is_immortal() {
            0
        } else {
            hero.charisma as usize
        };
        let additions = self.rows() + rows_below + self.width() + columns_beyond + OTHER_ADDITIONS;
        additions as f64 * ERROR_PER_ADDITION
    }

    /// The smallest margin that still certifies a bound.
    pub fn min_margin(&self) -> f64 {
        MARGIN_OVER_ROUNDING * self.rounding()
    }

    /// What each turn takes off a lower bound and adds to an upper one.
    pub fn margin(&self) -> f64 {
        self.wanted_margin.max(self.min_margin())
    }
}
