//! The cells on which one stage is solved.

use std::ops::RangeInclusive;

use super::foe_side::BLOCK;
use crate::odds::chances::{Damage, Magick};
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;
use crate::strategy::Priorities;

/// The additions behind one value, besides its running sums: at most one for each of a sword's rolls, and a few more.
const OTHER_ADDITIONS: usize = 100;
/// The error that one addition can leave in a value, with room for the sums being differenced and reused.
const ERROR_AN_ADDITION: f64 = 16.0 * f64::EPSILON;
/// A margin is at least this many times the rounding, so that the quarter which settling leaves over covers it.
const MARGIN_OVER_ROUNDING: f64 = 4.0;

/// What all the layers of a stage share.
pub(super) struct Grid {
    pub stage: Stage,
    /// `None` for best play.
    pub priorities: Option<Priorities>,
    /// Hero life runs from 1 to this. `None` is the game in which the hero can't die.
    pub lives: Option<usize>,
    pub foe_lives: RangeInclusive<i32>,
    pub margin: f64,
}

impl Grid {
    pub fn rows(&self) -> usize {
        (self.foe_lives.end() - self.foe_lives.start() + 1) as usize
    }

    pub fn columns(&self) -> usize {
        self.lives.unwrap_or(1)
    }

    pub fn moves(&self) -> MoveSet {
        self.priorities
            .as_ref()
            .map_or(MoveSet::ALL, Priorities::moves)
    }

    /// The lives that the hero may have as it hits, after any lettuce.
    pub fn width(&self) -> usize {
        let eats = self.lives.is_some() && self.moves().has(Move::Lettuce);
        self.columns()
            + if eats {
                (self.stage.hero.charisma as usize - 1).next_multiple_of(BLOCK)
            } else {
                0
            }
    }

    /// The most life that a turn from the grid can leave the hero with.
    pub fn most_life(&self) -> usize {
        self.width() + Magick::new(self.stage.hero.charisma).most()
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
        let under = self
            .most_damage()
            .min(Magick::new(self.stage.foe.stats.charisma).most());
        (self.rows() + under) as u64
            * (self.width()
                + Magick::new(self.stage.hero.charisma).most() * usize::from(self.lives.is_some()))
                as u64
    }

    /// Bounds the error of one value in one sweep: a few ulps of the longest running sum.
    pub fn rounding(&self) -> f64 {
        let reach = if self.lives.is_some() {
            self.stage.hero.charisma as usize
        } else {
            0
        };
        let under = self
            .most_damage()
            .min(self.stage.foe.stats.charisma as usize);
        (self.rows() + under + self.width() + reach + OTHER_ADDITIONS) as f64 * ERROR_AN_ADDITION
    }

    /// The smallest margin that still certifies a bound.
    pub fn least_margin(&self) -> f64 {
        MARGIN_OVER_ROUNDING * self.rounding()
    }

    pub fn safe_margin(&self) -> f64 {
        self.margin.max(self.least_margin())
    }
}
