//! The rolls of a turn, restated as distributions.

use crate::rules::action::{MAGICK_MODULUS, MAGICK_REMAINDER, magick_gain, sword_sides};
use crate::rules::{Move, Stats};

/// Damage: a mixture of plain rolls, each given by its sides and the chance of each of its values.
#[derive(Clone, Debug)]
pub(super) struct Damage(pub Vec<(usize, f64)>);

impl Damage {
    pub fn roll(sides: i32) -> Self {
        Self(vec![(sides as usize, 1.0 / f64::from(sides))])
    }

    pub fn of_move(choice: Move, strength: i32, foe_life: i32) -> Self {
        if let Some(weapon) = choice.weapon() {
            return Self::roll(weapon + strength);
        }
        let weapons = sword_sides(foe_life % 10);
        let roll = |sides: i32| (sides as usize, 1.0 / f64::from(sides) / f64::from(weapons));
        Self((strength..strength + weapons).map(roll).collect())
    }

    pub fn most(&self) -> usize {
        self.0.last().map_or(0, |&(sides, _)| sides - 1)
    }

    pub fn mean(&self) -> f64 {
        self.0
            .iter()
            .map(|&(sides, each)| each * (sides * (sides - 1)) as f64 / 2.0)
            .sum()
    }

    pub fn at_least(&self, damage: i64) -> f64 {
        self.0
            .iter()
            .map(|&(sides, each)| each * (sides as i64 - damage.max(0)).max(0) as f64)
            .sum()
    }

    /// The chance of each damage from 0 up.
    pub fn masses(&self) -> Vec<f64> {
        let mut masses = vec![0.0; self.most() + 1];
        for &(sides, each) in &self.0 {
            masses[sides - 1] += each;
        }
        for damage in (0..self.most()).rev() {
            masses[damage] += masses[damage + 1];
        }
        masses
    }
}

/// Every fourth magick roll gains this much more, so the gains form four evenly spaced runs.
pub(super) const GAIN_STRIDE: usize = MAGICK_MODULUS as usize;

/// The life that a creature gains as it takes a hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Magick {
    /// The chance of gaining nothing.
    pub none: f64,
    /// The chance of each gain.
    pub each: f64,
    /// The first gain of each run, and the run's length.
    pub runs: [(usize, usize); 4],
}

impl Magick {
    pub fn new(charisma: i32) -> Self {
        let rolls = (charisma - 1 - MAGICK_REMAINDER + MAGICK_MODULUS) / MAGICK_MODULUS;
        let run = |k: i32| {
            (
                magick_gain(MAGICK_REMAINDER + k * MAGICK_MODULUS) as usize,
                ((rolls - k + 3) / 4) as usize,
            )
        };
        let sides = f64::from(charisma);
        Self {
            none: f64::from(charisma - rolls) / sides,
            each: 1.0 / sides,
            runs: [0, 1, 2, 3].map(run),
        }
    }

    /// Each gain with its chance, nothing included.
    pub fn outcomes(self) -> impl Iterator<Item = (usize, f64)> {
        let gains = self
            .runs
            .into_iter()
            .flat_map(|(first, count)| (0..count).map(move |k| first + k * GAIN_STRIDE));
        gains
            .map(move |gain| (gain, self.each))
            .chain([(0, self.none)])
    }

    pub fn most(self) -> usize {
        let last = |(first, count): (usize, usize)| {
            count.checked_sub(1).map_or(0, |k| first + k * GAIN_STRIDE)
        };
        self.runs.into_iter().map(last).max().unwrap_or(0)
    }

    pub fn mean(self) -> f64 {
        let sum = |(first, count): (usize, usize)| {
            count * first + GAIN_STRIDE * count * count.saturating_sub(1) / 2
        };
        self.each * self.runs.into_iter().map(sum).sum::<usize>() as f64
    }
}

/// A distribution over whole numbers from `first` up.
pub(super) struct Spread {
    pub first: i64,
    pub masses: Vec<f64>,
}

impl Spread {
    /// The change in life from taking a hit.
    pub fn of_hit(damage: &Damage, magick: Magick) -> Self {
        let most = damage.most();
        let mut steps = vec![0.0; most + magick.most() + 2];
        for (gain, chance) in magick.outcomes() {
            for &(sides, each) in &damage.0 {
                steps[most + gain + 1 - sides] += chance * each;
                steps[most + gain + 1] -= chance * each;
            }
        }
        Self {
            first: -(most as i64),
            masses: running_sums(steps),
        }
    }

    /// The same, after a gain of `roll(sides)`.
    pub fn after_gain(&self, sides: usize) -> Self {
        let mut steps = vec![0.0; self.masses.len() + sides];
        for (index, mass) in self.masses.iter().enumerate() {
            steps[index] += mass / sides as f64;
            steps[index + sides] -= mass / sides as f64;
        }
        Self {
            first: self.first,
            masses: running_sums(steps),
        }
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.first..).zip(self.masses.iter().copied())
    }
}

/// Sums steps that return to zero, and drops that last zero.
fn running_sums(mut steps: Vec<f64>) -> Vec<f64> {
    steps.pop();
    let mut sum = 0.0;
    for step in &mut steps {
        sum += *step;
        *step = sum.max(0.0);
    }
    steps
}

/// The change in the hero's life over a turn that `foe` ends by retaliating.
/// Lettuce is rolled before any loot, with the charisma `lettuce_sides`.
pub(super) fn hero_change(choice: Move, lettuce_sides: i32, charisma: i32, foe: &Stats) -> Spread {
    let hit = Spread::of_hit(&Damage::roll(foe.reach()), Magick::new(charisma));
    if choice == Move::Lettuce {
        hit.after_gain(lettuce_sides as usize)
    } else {
        hit
    }
}
