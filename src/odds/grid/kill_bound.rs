//! Ruin bounds on the chance that a foe ever dies, however the hero plays.
//!
//! If no move raises `weight[last digit] * z^life` on average, then the foe's life gets down to 0
//! with a chance of at most that. The weights are there because the sword depends on the digit.

use super::ruin::{
    ByDigit, boomerang_suffices, damage_moments, find_decay, has_small_rolls, hit_moment,
    largest_roll, lettuce_moment, magick_moments, power,
};
use crate::odds::rolls::{DIGITS, Damage, Magick};
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;

/// What a turn of each move multiplies a bound by, besides what it does to the foe's life.
type MoveFactors = [f64; Move::ALL.len()];

/// For a foe that out-heals every way of hitting it: a bound on the chance that it ever dies.
#[derive(Clone, Copy, Debug)]
pub(super) struct KillBound {
    decay: f64,
    /// The largest of the digits' weights, when the smallest is 1.
    max_weight: f64,
    /// What one bomb can multiply the chance by.
    bomb_factor: f64,
}

impl KillBound {
    pub fn at(stage: &Stage, moves: MoveSet) -> Option<Self> {
        let kill_is_sure = moves.has(Move::Boomerang) && boomerang_suffices(stage);
        if kill_is_sure || !has_small_rolls(stage) {
            return None;
        }
        Self::with_factors(stage, moves, [1.0; _])
    }

    fn with_factors(stage: &Stage, moves: MoveSet, factors: MoveFactors) -> Option<Self> {
        // Bombs run out, so the decay need hold only for the other moves.
        let endless_moves = |z| DigitSteps::new(stage, moves.without(Move::Bomb), z, factors);
        let decay = find_decay(|z| {
            let steps = endless_moves(z);
            steps.growth(&steps.best_weights())
        })?;
        let weights = endless_moves(decay).best_weights();

        let bomb_factor = if moves.has(Move::Bomb) {
            let bomb = DigitSteps::new(stage, MoveSet::of(Move::Bomb), decay, factors);
            bomb.growth(&weights).max(1.0)
        } else {
            1.0
        };

        let min_weight = weights.into_iter().fold(f64::INFINITY, f64::min);
        let weights = weights.map(|weight| weight / min_weight);
        if !bomb_factor.is_finite() || weights.iter().any(|weight| !weight.is_finite()) {
            return None;
        }
        Some(Self {
            decay,
            max_weight: weights.into_iter().fold(1.0, f64::max),
            bomb_factor,
        })
    }

    /// The bound for this foe life and every larger one.
    pub fn chance(&self, foe_life: i32, bombs: i32) -> f64 {
        self.uncapped(foe_life, bombs).min(1.0)
    }

    fn uncapped(&self, foe_life: i32, bombs: i32) -> f64 {
        /// Covers the rounding of high powers.
        const ROUNDED_UP: f64 = 1.0 + 1e-6;

        let of_life = power(self.decay, foe_life as u32).max(f64::MIN_POSITIVE);
        let of_bombs = power(self.bomb_factor, bombs as u32);
        of_life * of_bombs * self.max_weight * ROUNDED_UP
    }
}

/// A bound on the chance that the foe dies before the hero does, from both of their lives.
/// It is the least of its terms, and 1 if it has none.
#[derive(Default)]
pub(super) struct MortalKillBound(Vec<MortalTerm>);

impl MortalKillBound {
    /// What finding the terms costs, counted in cells.
    pub const COST: u64 = 600_000;

    pub fn at(stage: &Stage, moves: MoveSet) -> Self {
        /// What one of the foe's largest blows is worth in each term, as a logarithm. Large ones
        /// suit a weak hero.
        const STEEPNESSES: [f64; 6] = [0.25, 0.4, 0.6, 0.9, 1.35, 2.0];
        /// Each term costs as much as a [`KillBound`], so smaller rolls are asked of it.
        const LARGEST_ROLL: i32 = 2_000;

        if largest_roll(stage) > LARGEST_ROLL {
            return Self::default();
        }
        let terms = STEEPNESSES
            .into_iter()
            .filter_map(|steepness| MortalTerm::new(stage, moves, steepness));
        Self(terms.collect())
    }

    /// The bound for this hero life or less, and this foe life or more.
    pub fn chance(&self, life: usize, foe_life: i32, bombs: i32) -> f64 {
        let bounds = self.0.iter().map(|term| {
            power(term.base, life as u32) * term.last_turn * term.foe.uncapped(foe_life, bombs)
        });
        bounds.fold(1.0, f64::min)
    }
}

/// `base^(hero life)` times a [`KillBound`], with a product that no move raises on average.
struct MortalTerm {
    base: f64,
    /// Makes up for the retaliation that the killing turn doesn't have.
    last_turn: f64,
    foe: KillBound,
}

impl MortalTerm {
    fn new(stage: &Stage, moves: MoveSet, steepness: f64) -> Option<Self> {
        let charisma = stage.hero.charisma;
        let reach = stage.foe.stats.reach();
        let base = 1.0 + steepness / f64::from(reach);

        let of_retaliation = hit_moment(&Damage::roll(reach), Magick::new(charisma), base);
        let mut factors: MoveFactors = [of_retaliation; _];
        factors[Move::Lettuce.index()] *= lettuce_moment(charisma, base);

        Some(Self {
            base,
            last_turn: (1.0 / of_retaliation).max(1.0),
            foe: KillBound::with_factors(stage, moves, factors)?,
        })
    }
}

/// What each of some moves does to `z^(foe life)`, from each last digit.
struct DigitSteps(Vec<DigitStep>);

struct DigitStep {
    digit: usize,
    /// The move's factor times `E[z^change]`, split by the digit that follows.
    moments: ByDigit,
}

impl DigitSteps {
    fn new(stage: &Stage, moves: MoveSet, z: f64, factors: MoveFactors) -> Self {
        let gains = magick_moments(Magick::new(stage.foe.stats.charisma), z);
        let mut steps = Vec::new();
        for choice in moves.iter() {
            for digit in 0..DIGITS {
                let damage = Damage::of_move(choice, stage.hero.strength, digit as i32);
                let losses = damage_moments(&damage, 1.0 / z);
                let losses = losses.map(|moment| moment * factors[choice.index()]);

                let moments = std::array::from_fn(|next_digit| {
                    let gain_with = |loss| (DIGITS + next_digit + loss - digit) % DIGITS;
                    let terms = (0..DIGITS).map(|loss| losses[loss] * gains[gain_with(loss)]);
                    terms.sum()
                });
                steps.push(DigitStep { digit, moments });
            }
        }
        Self(steps)
    }

    /// For each digit, the most that any move makes of the weights on average.
    fn apply(&self, weights: &ByDigit) -> ByDigit {
        let mut maxima = [0.0_f64; DIGITS];
        for step in &self.0 {
            let terms = step.moments.iter().zip(weights);
            let expected: f64 = terms.map(|(moment, weight)| moment * weight).sum();
            maxima[step.digit] = maxima[step.digit].max(nan_as_infinite(expected));
        }
        maxima
    }

    /// The most that any move multiplies `weight * z^life` by on average.
    fn growth(&self, weights: &ByDigit) -> f64 {
        let pairs = self.apply(weights).into_iter().zip(weights);
        pairs
            .map(|(after, before)| nan_as_infinite(after / before))
            .fold(0.0, f64::max)
    }

    /// By power iteration. Any weights give a true bound, so these need only be near the best.
    fn best_weights(&self) -> ByDigit {
        const ITERATIONS: usize = 100;

        let mut weights = [1.0; DIGITS];
        for _ in 0..ITERATIONS {
            let after = self.apply(&weights);
            let scale = weights[0] + after[0];
            weights = std::array::from_fn(|digit| (weights[digit] + after[digit]) / scale);
        }
        weights
    }
}

/// A sum that has overflowed proves nothing, and `f64::max` would pass over it.
fn nan_as_infinite(value: f64) -> f64 {
    if value.is_nan() { f64::INFINITY } else { value }
}
