//! The rolls of a classic turn, restated as distributions in closed form.
//!
//! Every distribution here is made of a few runs of equally likely values. That is what lets the
//! grid solver average over one with a difference of running sums, whatever the size of the roll.

use crate::rules::action::{
    MAGICK_MODULUS, MAGICK_REMAINDER, last_digit, magick_gain, sword_sides,
};
use crate::rules::{Move, Stats};

/// How many last digits a life can have. The sword depends on the foe's.
pub(super) const DIGITS: usize = 10;

/// A roll from 0 to `sides - 1`, as one part of a mixture.
#[derive(Clone, Copy, Debug)]
pub(super) struct UniformRoll {
    pub sides: usize,
    /// The chance of each of its values.
    pub each: f64,
}

/// The damage of a hit, as a mixture of uniform rolls.
#[derive(Clone, Debug)]
pub(super) struct Damage {
    /// At least one, by rising sides.
    pub rolls: Vec<UniformRoll>,
}

impl Damage {
    pub fn roll(sides: i32) -> Self {
        let roll = UniformRoll {
            sides: sides as usize,
            each: 1.0 / f64::from(sides),
        };
        Self { rolls: vec![roll] }
    }

    /// Only the sword minds `foe_life`, and it has a roll for each weapon that it may turn out to be.
    pub fn of_move(choice: Move, strength: i32, foe_life: i32) -> Self {
        if let Some(weapon) = choice.weapon() {
            return Self::roll(weapon + strength);
        }
        let weapons = sword_sides(last_digit(foe_life));
        let rolls = (strength..strength + weapons).map(|sides| UniformRoll {
            sides: sides as usize,
            each: 1.0 / f64::from(sides) / f64::from(weapons),
        });
        Self {
            rolls: rolls.collect(),
        }
    }

    pub fn maximum(&self) -> usize {
        let largest = self.rolls.last().expect("a hit has a roll");
        largest.sides - 1
    }

    pub fn mean(&self) -> f64 {
        self.rolls
            .iter()
            .map(|&UniformRoll { sides, each }| each * (sides * (sides - 1)) as f64 / 2.0)
            .sum()
    }

    pub fn chance_of_at_least(&self, damage: i64) -> f64 {
        self.rolls
            .iter()
            .map(|roll| roll.each * (roll.sides as i64 - damage.max(0)).max(0) as f64)
            .sum()
    }

    /// The chance of each damage from 0 up.
    pub fn chances(&self) -> Vec<f64> {
        let mut chances = vec![0.0; self.maximum() + 1];
        for roll in &self.rolls {
            chances[roll.sides - 1] += roll.each;
        }
        for damage in (0..self.maximum()).rev() {
            chances[damage] += chances[damage + 1];
        }
        chances
    }
}

/// Every fourth gain of magick is larger by [`GAIN_STRIDE`], so the gains form this many evenly
/// spaced runs.
pub(super) const GAIN_RUNS: usize = 4;
pub(super) const GAIN_STRIDE: usize = MAGICK_MODULUS as usize;

/// So many gains from `first` up, [`GAIN_STRIDE`] apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct GainRun {
    pub first: usize,
    pub count: usize,
}

impl GainRun {
    /// Where the gain after its last would be.
    #[inline(always)]
    pub fn end(self) -> usize {
        self.first + self.count * GAIN_STRIDE
    }

    fn last(self) -> Option<usize> {
        (self.count > 0).then(|| self.end() - GAIN_STRIDE)
    }

    fn sum(self) -> usize {
        self.count * self.first + GAIN_STRIDE * self.count * self.count.saturating_sub(1) / 2
    }
}

/// The life that a creature gains as it takes a hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Magick {
    /// The chance of gaining nothing.
    pub none: f64,
    /// The chance of each gain.
    pub each: f64,
    /// None is longer than the one before it, or shorter than the first by more than one.
    pub runs: [GainRun; GAIN_RUNS],
}

impl Magick {
    pub fn new(charisma: i32) -> Self {
        const RUNS: i32 = GAIN_RUNS as i32;

        let lucky_rolls = (charisma - 1 - MAGICK_REMAINDER + MAGICK_MODULUS) / MAGICK_MODULUS;
        let runs = std::array::from_fn(|run| GainRun {
            first: magick_gain(MAGICK_REMAINDER + run as i32 * MAGICK_MODULUS) as usize,
            count: ((lucky_rolls - run as i32 + RUNS - 1) / RUNS) as usize,
        });
        let sides = f64::from(charisma);
        Self {
            none: f64::from(charisma - lucky_rolls) / sides,
            each: 1.0 / sides,
            runs,
        }
    }

    /// Each gain with its chance, and last the gain of nothing.
    pub fn outcomes(self) -> impl Iterator<Item = (usize, f64)> {
        self.runs
            .into_iter()
            .flat_map(|run| (run.first..run.end()).step_by(GAIN_STRIDE))
            .map(move |gain| (gain, self.each))
            .chain([(0, self.none)])
    }

    /// The largest gain, which is 0 for a creature with too little charisma.
    pub fn maximum(self) -> usize {
        let lasts = self.runs.into_iter().filter_map(GainRun::last);
        lasts.fold(0, usize::max)
    }

    pub fn mean(self) -> f64 {
        let sum_of_gains: usize = self.runs.into_iter().map(GainRun::sum).sum();
        self.each * sum_of_gains as f64
    }
}

/// The chance of each change in a creature's life.
pub(super) struct ChangeChances {
    minimum: i64,
    /// From the minimum up.
    chances: Vec<f64>,
}

impl ChangeChances {
    /// For a creature that takes a hit.
    pub fn of_hit(damage: &Damage, magick: Magick) -> Self {
        // A uniform roll is a step up where its values begin, and a step down past their end.
        let max_damage = damage.maximum();
        let mut steps = vec![0.0; max_damage + magick.maximum() + 2];
        for (gain, chance) in magick.outcomes() {
            let end = max_damage + gain + 1;
            for roll in &damage.rolls {
                steps[end - roll.sides] += chance * roll.each;
                steps[end] -= chance * roll.each;
            }
        }
        Self::from_steps(-(max_damage as i64), steps)
    }

    /// For the hero, over a turn that `foe` ends by retaliating. Lettuce is rolled before any loot
    /// is taken, and magick after, so each has its own charisma.
    pub fn of_hero_turn(
        choice: Move,
        lettuce_charisma: i32,
        magick_charisma: i32,
        foe: &Stats,
    ) -> Self {
        let hit = Self::of_hit(&Damage::roll(foe.reach()), Magick::new(magick_charisma));
        if choice == Move::Lettuce {
            hit.plus_roll(lettuce_charisma as usize)
        } else {
            hit
        }
    }

    /// Each change with its chance, rising.
    pub fn outcomes(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.minimum..).zip(self.chances.iter().copied())
    }

    /// The same, with a gain of `roll(sides)` besides.
    fn plus_roll(&self, sides: usize) -> Self {
        let mut steps = vec![0.0; self.chances.len() + sides];
        for (index, chance) in self.chances.iter().enumerate() {
            steps[index] += chance / sides as f64;
            steps[index + sides] -= chance / sides as f64;
        }
        Self::from_steps(self.minimum, steps)
    }

    /// Each step is the difference between one chance and the one before. The last returns to zero.
    fn from_steps(minimum: i64, mut steps: Vec<f64>) -> Self {
        steps.pop();
        let mut sum = 0.0;
        for step in &mut steps {
            sum += *step;
            *step = sum.max(0.0);
        }
        Self {
            minimum,
            chances: steps,
        }
    }
}
