//! Lundberg bounds on the chance that a foe ever dies.

use super::ruin::{
    boomerang_suffices, damage_moments, decay, hit_moment, is_small, largest_roll, moments, power,
};
use crate::odds::chances::{Damage, Magick};
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;

/// Covers the rounding of high powers.
const ROUNDED_UP: f64 = 1.0 + 1e-6;

/// For a foe that out-heals every way of hitting it: a bound on the chance that it ever dies.
#[derive(Clone, Copy, Debug)]
pub(super) struct KillBound {
    z: f64,
    /// Some last digits are more open to the sword than others. The least weight is 1.
    weights: [f64; 10],
    /// What one bomb can multiply the chance by.
    bomb: f64,
}

impl KillBound {
    pub fn at(stage: &Stage, moves: MoveSet) -> Option<Self> {
        if !is_small(stage) || (moves.has(Move::Boomerang) && boomerang_suffices(stage)) {
            return None;
        }
        Self::with_factors(stage, moves, [1.0; 4])
    }

    /// The bound that holds when a turn of each move multiplies it by that move's factor besides.
    fn with_factors(stage: &Stage, moves: MoveSet, factors: [f64; 4]) -> Option<Self> {
        let plain = |z| digit_weights(&steps(stage, moves.without(Move::Bomb), z, factors));
        let z = decay(|z| plain(z).1)?;
        let (weights, _) = plain(z);
        let bomb = growth(&steps(stage, MoveSet::of(Move::Bomb), z, factors), &weights).max(1.0);
        let least = weights.into_iter().fold(f64::INFINITY, f64::min);
        let kill_bound = Self {
            z,
            weights: weights.map(|weight| weight / least),
            bomb: if moves.has(Move::Bomb) { bomb } else { 1.0 },
        };
        (kill_bound.bomb.is_finite() && kill_bound.weights.iter().all(|weight| weight.is_finite()))
            .then_some(kill_bound)
    }

    /// The bound for this life and every larger one.
    pub fn from(&self, life: i32, bombs: i32) -> f64 {
        self.uncapped(life, bombs).min(1.0)
    }

    fn uncapped(&self, life: i32, bombs: i32) -> f64 {
        let weight = self.weights.into_iter().fold(1.0, f64::max);
        let (fall, help) = (
            power(self.z, life as u32).max(f64::MIN_POSITIVE),
            power(self.bomb, bombs as u32),
        );
        fall * help * weight * ROUNDED_UP
    }
}

/// A bound on the chance that the foe dies before the hero does, from both of their lives.
///
/// Each term is `base^life` times a [`KillBound`], with a product that no move raises on average.
#[derive(Default)]
pub(super) struct MortalKillBound(Vec<Term>);

struct Term {
    base: f64,
    /// Makes up for the retaliation that the killing turn doesn't have.
    last_turn: f64,
    foe: KillBound,
}

impl MortalKillBound {
    /// What one of the foe's largest blows is worth in each term, as a logarithm. Large ones suit a weak hero.
    const STEEPNESSES: [f64; 6] = [0.25, 0.4, 0.6, 0.9, 1.35, 2.0];
    /// Each term costs as much as a [`KillBound`], so smaller rolls are asked of it.
    const LARGEST_ROLL: i32 = 2_000;
    /// What finding the terms costs, counted in cells.
    pub const COST: u64 = 600_000;

    pub fn at(stage: &Stage, moves: MoveSet) -> Self {
        let (hero, reach) = (stage.hero, stage.foe.stats.reach());
        let term = |steepness: f64| {
            let base = 1.0 + steepness / f64::from(reach);
            let struck = hit_moment(&Damage::roll(reach), Magick::new(hero.charisma), base);
            let fed: f64 = damage_moments(&Damage::roll(hero.charisma), base)
                .iter()
                .sum();
            let factors = Move::ALL.map(|choice| {
                if choice == Move::Lettuce {
                    struck * fed
                } else {
                    struck
                }
            });
            Some(Term {
                base,
                last_turn: (1.0 / struck).max(1.0),
                foe: KillBound::with_factors(stage, moves, factors)?,
            })
        };
        if largest_roll(stage) > Self::LARGEST_ROLL {
            return Self::default();
        }
        Self(Self::STEEPNESSES.into_iter().filter_map(term).collect())
    }

    /// The bound for this hero life or less, and this foe life or more.
    pub fn from(&self, life: usize, foe_life: i32, bombs: i32) -> f64 {
        let bound = |term: &Term| {
            power(term.base, life as u32) * term.last_turn * term.foe.uncapped(foe_life, bombs)
        };
        self.0.iter().map(bound).fold(1.0, f64::min)
    }
}

/// For each last digit and move, its factor times `E[z^change]`, split by the digit that follows.
fn steps(stage: &Stage, moves: MoveSet, z: f64, factors: [f64; 4]) -> Vec<(usize, [f64; 10])> {
    let gains = moments(Magick::new(stage.foe.stats.charisma).outcomes(), z);
    let step = |choice: Move, digit: usize| {
        let losses = damage_moments(
            &Damage::of_move(choice, stage.hero.strength, digit as i32),
            1.0 / z,
        );
        let losses = losses.map(|moment| moment * factors[choice.index()]);
        (
            digit,
            std::array::from_fn(|next| {
                (0..10)
                    .map(|loss| losses[loss] * gains[(10 + next + loss - digit) % 10])
                    .sum()
            }),
        )
    };
    moves
        .iter()
        .flat_map(|choice| (0..10).map(move |digit| step(choice, digit)))
        .collect()
}

fn stepped(steps: &[(usize, [f64; 10])], weights: &[f64; 10]) -> [f64; 10] {
    let mut most = [0.0_f64; 10];
    for (digit, step) in steps {
        let expected: f64 = step
            .iter()
            .zip(weights)
            .map(|(chance, weight)| chance * weight)
            .sum();
        most[*digit] = if expected.is_nan() {
            f64::INFINITY
        } else {
            most[*digit].max(expected)
        };
    }
    most
}

fn growth(steps: &[(usize, [f64; 10])], weights: &[f64; 10]) -> f64 {
    let ratio = |(after, before): (f64, &f64)| {
        if (after / before).is_nan() {
            f64::INFINITY
        } else {
            after / before
        }
    };
    stepped(steps, weights)
        .into_iter()
        .zip(weights)
        .map(ratio)
        .fold(0.0, f64::max)
}

/// Weights by power iteration, and the most that any move raises `weight * z^life` on average.
fn digit_weights(steps: &[(usize, [f64; 10])]) -> ([f64; 10], f64) {
    // Any weights give a true bound, so these need only be near the best.
    const ITERATIONS: usize = 100;
    let mut weights = [1.0; 10];
    for _ in 0..ITERATIONS {
        let after = stepped(steps, &weights);
        let scale = weights[0] + after[0];
        weights = std::array::from_fn(|digit| (weights[digit] + after[digit]) / scale);
    }
    (weights, growth(steps, &weights))
}
