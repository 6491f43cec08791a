//! Lundberg's inequality: a random walk whose step `X` has `E[z^X] <= 1`, for some `z` below 1,
//! ever falls by `n` with chance at most `z^n`.
//!
//! A life that drifts upwards is such a walk. `E[z^X]` is called its *moment* here, and `z` its *decay*.

use crate::odds::rolls::{DIGITS, Damage, Magick};
use crate::rules::Move;
use crate::scenario::Stage;

/// A mean change a turn that is smaller than this may be only rounding.
pub(super) const MIN_DRIFT: f64 = 1e-9;

/// A number for each last digit of a life.
pub(super) type ByDigit = [f64; DIGITS];

/// `base^exponent` by multiplication alone, which gives the same bits on every machine.
pub(super) fn power(base: f64, exponent: u32) -> f64 {
    let bits = u32::BITS - exponent.leading_zeros();
    let mut result = 1.0;
    for bit in (0..bits).rev() {
        result *= result;
        if (exponent >> bit) & 1 == 1 {
            result *= base;
        }
    }
    result
}

/// Nearly the smallest `z` below 1 at which `moment(z)` is safely below 1.
pub(super) fn find_decay(moment: impl Fn(f64) -> f64) -> Option<f64> {
    // Rates from 4 down to a few in a million are tried, and the first that holds is refined to
    // three digits.
    const FASTEST_RATE: f64 = 4.0;
    const HALVINGS: usize = 22;
    const BISECTIONS: usize = 10;
    /// A moment below this is below 1 whatever the rounding.
    const SAFELY_BELOW_ONE: f64 = 1.0 - 1e-11;

    let decay_at = |rate: f64| 1.0 / (1.0 + rate);
    let holds = |rate: f64| moment(decay_at(rate)) < SAFELY_BELOW_ONE;

    let halvings = std::iter::successors(Some(FASTEST_RATE), |rate| Some(rate / 2.0));
    let mut rate = halvings.take(HALVINGS).find(|&rate| holds(rate))?;
    let mut step = rate;
    for _ in 0..BISECTIONS {
        step /= 2.0;
        if holds(rate + step) {
            rate += step;
        }
    }
    Some(decay_at(rate))
}

/// `E[base^X]`, split by the last digit of `X`.
fn moments(outcomes: impl Iterator<Item = (usize, f64)>, base: f64) -> ByDigit {
    let mut moments = [0.0; DIGITS];
    for (value, chance) in outcomes {
        moments[value % DIGITS] += chance * power(base, value as u32);
    }
    moments
}

pub(super) fn magick_moments(magick: Magick, base: f64) -> ByDigit {
    moments(magick.outcomes(), base)
}

pub(super) fn damage_moments(damage: &Damage, base: f64) -> ByDigit {
    moments(damage.chances().into_iter().enumerate(), base)
}

/// `E[z^change]` for the change in life from taking a hit.
pub(super) fn hit_moment(damage: &Damage, magick: Magick, z: f64) -> f64 {
    let of_gain: f64 = magick_moments(magick, z).iter().sum();
    let of_loss: f64 = damage_moments(damage, 1.0 / z).iter().sum();
    of_gain * of_loss
}

/// `E[z^gain]` for the hero's gain from eating lettuce.
pub(super) fn lettuce_moment(charisma: i32, z: f64) -> f64 {
    damage_moments(&Damage::roll(charisma), z).iter().sum()
}

pub(super) fn largest_roll(stage: &Stage) -> i32 {
    let of_hero = stage.hero.strength.max(stage.hero.charisma);
    let of_foe = stage.foe.stats.reach().max(stage.foe.stats.charisma);
    of_hero.max(of_foe)
}

/// Whether its rolls' outcomes can be summed over and over. If not, these bounds are done without.
pub(super) fn has_small_rolls(stage: &Stage) -> bool {
    const LARGEST_ROLL: i32 = 20_000;
    largest_roll(stage) <= LARGEST_ROLL
}

/// The life that a move takes off the foe in an average turn, net of its magick.
pub(super) fn mean_net_damage(stage: &Stage, choice: Move) -> f64 {
    let damage = Damage::of_move(choice, stage.hero.strength, 0);
    damage.mean() - Magick::new(stage.foe.stats.charisma).mean()
}

/// The life that the hero loses to an average retaliation, net of its magick.
pub(super) fn mean_loss(stage: &Stage) -> f64 {
    Damage::roll(stage.foe.stats.reach()).mean() - Magick::new(stage.hero.charisma).mean()
}

/// Likewise in a turn of lettuce, which is the least that it can lose.
pub(super) fn mean_loss_on_lettuce(stage: &Stage) -> f64 {
    mean_loss(stage) - Damage::roll(stage.hero.charisma).mean()
}

/// Whether a hero who can't die is sure to kill the foe with boomerangs.
pub(super) fn boomerang_suffices(stage: &Stage) -> bool {
    mean_net_damage(stage, Move::Boomerang) > MIN_DRIFT
}
