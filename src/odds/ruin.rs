//! Lundberg bounds: a walk whose step `X` has `E[z^X] <= 1` ever falls by `n` with chance at most `z^n`.

use super::chances::{Damage, Magick};
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;

/// Past this, summing a roll's outcomes over and over costs too much, and the bounds are done without.
const LARGEST_ROLL: i32 = 20_000;

/// `base^exponent` by multiplication alone, which gives the same bits on every machine.
pub(super) fn power(base: f64, exponent: u32) -> f64 {
    let step = |result: f64, bit: u32| if exponent >> bit & 1 == 1 { result * result * base } else { result * result };
    (0..u32::BITS - exponent.leading_zeros()).rev().fold(1.0, step)
}

/// Nearly the smallest `z` below 1 at which `growth(z)` is safely below 1.
fn decay(growth: impl Fn(f64) -> f64) -> Option<f64> {
    let holds = |rate: f64| growth(1.0 / (1.0 + rate)) < 1.0 - 1e-11;
    let mut rate = std::iter::successors(Some(4.0), |rate| Some(rate / 2.0)).take(22).find(|&rate| holds(rate))?;
    let mut step = rate;
    for _ in 0..10 {
        step /= 2.0;
        rate += if holds(rate + step) { step } else { 0.0 };
    }
    Some(1.0 / (1.0 + rate))
}

/// `E[base^X]`, split by the last digit of `X`.
fn moments(outcomes: impl Iterator<Item = (usize, f64)>, base: f64) -> [f64; 10] {
    let mut moments = [0.0; 10];
    for (value, chance) in outcomes {
        moments[value % 10] += chance * power(base, value as u32);
    }
    moments
}

fn damage_moments(damage: &Damage, base: f64) -> [f64; 10] {
    moments(damage.masses().into_iter().enumerate(), base)
}

/// `E[z^change]` for the change in life from taking a hit.
fn hit_moment(damage: &Damage, magick: Magick, z: f64) -> f64 {
    moments(magick.outcomes(), z).iter().sum::<f64>() * damage_moments(damage, 1.0 / z).iter().sum::<f64>()
}

fn is_small(Stage { hero, foe, .. }: &Stage) -> bool {
    [hero.strength, hero.charisma, foe.stats.reach(), foe.stats.charisma].iter().all(|&sides| sides <= LARGEST_ROLL)
}

/// The life that a move takes off the foe in an average turn.
fn wear(stage: &Stage, choice: Move) -> f64 {
    Damage::of_move(choice, stage.hero.strength, 0).mean() - Magick::new(stage.foe.stats.charisma).mean()
}

/// The life that the hero loses in an average turn of lettuce.
pub(super) fn least_toll(Stage { hero, foe, .. }: &Stage) -> f64 {
    Damage::roll(foe.stats.reach()).mean() - Magick::new(hero.charisma).mean() - Damage::roll(hero.charisma).mean()
}

/// Whether a hero who can't die is sure to kill the foe with boomerangs.
pub(super) fn boomerang_suffices(stage: &Stage) -> bool {
    wear(stage, Move::Boomerang) > 1e-9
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
        let (lettuce, blow, magick) =
            (Damage::roll(hero.charisma), Damage::roll(foe.stats.reach()), Magick::new(hero.charisma));
        let toll = blow.mean() - magick.mean();
        let turns_to_undo = -wear(stage, Move::Lettuce) / wear(stage, Move::Boomerang);
        let pays = lettuce.mean() - toll > turns_to_undo * toll.max(0.0) + 1e-9;
        if !(is_small(stage) && boomerang_suffices(stage) && turns_to_undo >= 0.0 && pays) {
            return None;
        }
        let nibble = Damage::of_move(Move::Lettuce, hero.strength, 0);
        Some(Self {
            hero: decay(|z| damage_moments(&lettuce, z).iter().sum::<f64>() * hit_moment(&blow, magick, z))?,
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

/// For a foe that out-heals every way of hitting it: a bound on the chance that it ever dies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tail {
    z: f64,
    /// Some last digits are more open to the sword than others. The least weight is 1.
    weights: [f64; 10],
    /// What one bomb can multiply the chance by.
    bomb: f64,
}

impl Tail {
    pub fn at(stage: &Stage, moves: MoveSet) -> Option<Self> {
        if !is_small(stage) || (moves.has(Move::Boomerang) && boomerang_suffices(stage)) {
            return None;
        }
        let plain = moves.without(Move::Bomb);
        let z = decay(|z| digit_weights(stage, plain, z).1)?;
        let (weights, _) = digit_weights(stage, plain, z);
        let bomb = growth(&steps(stage, MoveSet::of(Move::Bomb), z), &weights).max(1.0);
        let least = weights.into_iter().fold(f64::INFINITY, f64::min);
        let tail = Self {
            z,
            weights: weights.map(|weight| weight / least),
            bomb: if moves.has(Move::Bomb) { bomb } else { 1.0 },
        };
        (tail.bomb.is_finite() && tail.weights.iter().all(|weight| weight.is_finite())).then_some(tail)
    }

    /// The bound for this life and every larger one.
    pub fn from(&self, life: i32, bombs: i32) -> f64 {
        let weight = self.weights.into_iter().fold(1.0, f64::max);
        let (fall, help) = (power(self.z, life as u32).max(f64::MIN_POSITIVE), power(self.bomb, bombs as u32));
        (fall * help * weight * (1.0 + 1e-6)).min(1.0)
    }
}

/// For each last digit and move, `E[z^change]` split by the digit that follows.
fn steps(stage: &Stage, moves: MoveSet, z: f64) -> Vec<(usize, [f64; 10])> {
    let gains = moments(Magick::new(stage.foe.stats.charisma).outcomes(), z);
    let step = |choice: Move, digit: usize| {
        let losses = damage_moments(&Damage::of_move(choice, stage.hero.strength, digit as i32), 1.0 / z);
        (
            digit,
            std::array::from_fn(|next| (0..10).map(|loss| losses[loss] * gains[(10 + next + loss - digit) % 10]).sum()),
        )
    };
    moves.iter().flat_map(|choice| (0..10).map(move |digit| step(choice, digit))).collect()
}

fn stepped(steps: &[(usize, [f64; 10])], weights: &[f64; 10]) -> [f64; 10] {
    let mut most = [0.0_f64; 10];
    for (digit, step) in steps {
        let expected: f64 = step.iter().zip(weights).map(|(chance, weight)| chance * weight).sum();
        most[*digit] = if expected.is_nan() { f64::INFINITY } else { most[*digit].max(expected) };
    }
    most
}

fn growth(steps: &[(usize, [f64; 10])], weights: &[f64; 10]) -> f64 {
    let ratio = |(after, before): (f64, &f64)| if (after / before).is_nan() { f64::INFINITY } else { after / before };
    stepped(steps, weights).into_iter().zip(weights).map(ratio).fold(0.0, f64::max)
}

/// Weights by power iteration, and the most that any move raises `weight * z^life` on average.
fn digit_weights(stage: &Stage, moves: MoveSet, z: f64) -> ([f64; 10], f64) {
    let steps = steps(stage, moves, z);
    let mut weights = [1.0; 10];
    for _ in 0..100 {
        let after = stepped(&steps, &weights);
        let scale = weights[0] + after[0];
        weights = std::array::from_fn(|digit| (weights[digit] + after[digit]) / scale);
    }
    (weights, growth(&steps, &weights))
}
