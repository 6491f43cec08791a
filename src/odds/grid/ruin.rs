//! Lundberg bounds: a walk whose step `X` has `E[z^X] <= 1` ever falls by `n` with chance at most `z^n`.

use crate::odds::chances::{Damage, Magick};
use crate::rules::Move;
use crate::scenario::Stage;

/// Past this, summing a roll's outcomes over and over costs too much, and the bounds are done without.
const LARGEST_ROLL: i32 = 20_000;
/// A mean change a turn that is smaller than this may be only rounding.
const LEAST_DRIFT: f64 = 1e-9;
/// A growth below this is below 1 whatever the rounding.
const SAFELY_BELOW_ONE: f64 = 1.0 - 1e-11;

/// `base^exponent` by multiplication alone, which gives the same bits on every machine.
pub(super) fn power(base: f64, exponent: u32) -> f64 {
    let step = |result: f64, bit: u32| {
        if exponent >> bit & 1 == 1 {
            result * result * base
        } else {
            result * result
        }
    };
    (0..u32::BITS - exponent.leading_zeros())
        .rev()
        .fold(1.0, step)
}

/// Nearly the smallest `z` below 1 at which `growth(z)` is safely below 1.
pub(super) fn decay(growth: impl Fn(f64) -> f64) -> Option<f64> {
    // Rates from 4 down to a few in a million are tried, and the first that holds is refined to three digits.
    const FASTEST_RATE: f64 = 4.0;
    const HALVINGS: usize = 22;
    const BISECTIONS: usize = 10;
    let holds = |rate: f64| growth(1.0 / (1.0 + rate)) < SAFELY_BELOW_ONE;
    let mut rate = std::iter::successors(Some(FASTEST_RATE), |rate| Some(rate / 2.0))
        .take(HALVINGS)
        .find(|&rate| holds(rate))?;
    let mut step = rate;
    for _ in 0..BISECTIONS {
        step /= 2.0;
        rate += if holds(rate + step) { step } else { 0.0 };
    }
    Some(1.0 / (1.0 + rate))
}

/// `E[base^X]`, split by the last digit of `X`.
pub(super) fn moments(outcomes: impl Iterator<Item = (usize, f64)>, base: f64) -> [f64; 10] {
    let mut moments = [0.0; 10];
    for (value, chance) in outcomes {
        moments[value % 10] += chance * power(base, value as u32);
    }
    moments
}

pub(super) fn damage_moments(damage: &Damage, base: f64) -> [f64; 10] {
    moments(damage.masses().into_iter().enumerate(), base)
}

/// `E[z^change]` for the change in life from taking a hit.
pub(super) fn hit_moment(damage: &Damage, magick: Magick, z: f64) -> f64 {
    moments(magick.outcomes(), z).iter().sum::<f64>()
        * damage_moments(damage, 1.0 / z).iter().sum::<f64>()
}

pub(super) fn largest_roll(Stage { hero, foe, .. }: &Stage) -> i32 {
    hero.strength
        .max(hero.charisma)
        .max(foe.stats.reach())
        .max(foe.stats.charisma)
}

pub(super) fn is_small(stage: &Stage) -> bool {
    largest_roll(stage) <= LARGEST_ROLL
}

/// The life that a move takes off the foe in an average turn.
pub(super) fn wear(stage: &Stage, choice: Move) -> f64 {
    Damage::of_move(choice, stage.hero.strength, 0).mean()
        - Magick::new(stage.foe.stats.charisma).mean()
}

/// The life that the hero loses in an average turn of lettuce.
pub(super) fn least_toll(Stage { hero, foe, .. }: &Stage) -> f64 {
    Damage::roll(foe.stats.reach()).mean()
        - Magick::new(hero.charisma).mean()
        - Damage::roll(hero.charisma).mean()
}

/// Whether a hero who can't die is sure to kill the foe with boomerangs.
pub(super) fn boomerang_suffices(stage: &Stage) -> bool {
    wear(stage, Move::Boomerang) > LEAST_DRIFT
}

/// Whether lettuce can build up any amount of life against this foe.
pub(in crate::odds) fn can_be_farmed(stage: &Stage) -> bool {
    Farm::at(stage).is_some()
}

/// A foe against which lettuce builds up any amount of life, net of the cost of killing it afterwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Farm {
    hero: f64,
    foe: f64,
}

impl Farm {
    pub fn at(stage: &Stage) -> Option<Self> {
        let Stage { hero, foe, .. } = *stage;
        let (lettuce, blow, magick) = (
            Damage::roll(hero.charisma),
            Damage::roll(foe.stats.reach()),
            Magick::new(hero.charisma),
        );
        let toll = blow.mean() - magick.mean();
        let turns_to_undo = -wear(stage, Move::Lettuce) / wear(stage, Move::Boomerang);
        let pays = lettuce.mean() - toll > turns_to_undo * toll.max(0.0) + LEAST_DRIFT;
        if !(is_small(stage) && boomerang_suffices(stage) && turns_to_undo >= 0.0 && pays) {
            return None;
        }
        let nibble = Damage::of_move(Move::Lettuce, hero.strength, 0);
        Some(Self {
            hero: decay(|z| {
                damage_moments(&lettuce, z).iter().sum::<f64>() * hit_moment(&blow, magick, z)
            })?,
            foe: if nibble.most() == 0 {
                0.0
            } else {
                decay(|z| hit_moment(&nibble, Magick::new(foe.stats.charisma), z))?
            },
        })
    }

    /// Endless lettuce never lets the hero die with at least this chance.
    pub fn hero_lasts(&self, life: usize) -> f64 {
        1.0 - power(self.hero, life as u32)
    }

    /// Independently, it never kills the foe with at least this chance.
    pub fn foe_lasts(&self, life: i32) -> f64 {
        1.0 - power(self.foe, life as u32)
    }
}
