//! A formula, read as the chance of each of its values.

use super::formula::{DicePool, Formula, MAX_EXPLOSIONS, Operator, Scope};
use super::vitals::MAX_TRAIT;

/// The most outcomes that are held at once.
const MAX_OUTCOMES: usize = 4_000_000;

/// There are too many outcomes to count one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooMany;

/// The outcomes that may yet be counted.
pub(crate) struct Effort(pub usize);

impl Effort {
    /// Enough for any move that people write, and spent within a tenth of a second or so.
    pub const fn ample() -> Self {
        Self(3 * MAX_OUTCOMES)
    }

    /// Enough for a few dice, and cheap enough to spend in every frame.
    #[cfg(feature = "gui")]
    pub const fn slight() -> Self {
        Self(20_000)
    }

    pub fn spend(&mut self, outcomes: usize) -> Result<(), TooMany> {
        if outcomes > self.0 || outcomes > MAX_OUTCOMES {
            return Err(TooMany);
        }
        self.0 -= outcomes;
        Ok(())
    }
}

/// The chance of each number of successes in so many tries, from none up.
fn binomial(tries: i32, [success, failure]: [f64; 2]) -> impl Iterator<Item = f64> {
    (0..=tries).scan(1.0, move |ways, successes| {
        let chance = *ways * success.powi(successes) * failure.powi(tries - successes);
        *ways *= f64::from(tries - successes) / f64::from(successes + 1);
        Some(chance)
    })
}

/// Whole numbers, rising, each with its chance. The chances of a part of a distribution sum to less than 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chances(Vec<(i32, f64)>);

impl FromIterator<(i32, f64)> for Chances {
    fn from_iter<I: IntoIterator<Item = (i32, f64)>>(outcomes: I) -> Self {
        let mut outcomes: Vec<(i32, f64)> = outcomes
            .into_iter()
            .filter(|&(_, chance)| chance > 0.0)
            .collect();
        let values = outcomes.iter().map(|&(value, _)| value);
        let Some((minimum, maximum)) = values.clone().min().zip(values.max()) else {
            return Self::default();
        };

        // Crowded values are summed in a table, which is quicker than sorting them.
        let span = maximum.abs_diff(minimum) as usize;
        if span < outcomes.len() {
            let mut sums = vec![0.0; span + 1];
            for (value, chance) in outcomes {
                sums[value.abs_diff(minimum) as usize] += chance;
            }
            let summed = (minimum..=maximum).zip(sums);
            return Self(summed.filter(|&(_, chance)| chance > 0.0).collect());
        }

        outcomes.sort_by_key(|&(value, _)| value);
        outcomes.dedup_by(|(value, chance), (kept_value, kept_chance)| {
            let is_repeat = value == kept_value;
            if is_repeat {
                *kept_chance += *chance;
            }
            is_repeat
        });
        Self(outcomes)
    }
}

impl Chances {
    pub fn certain(value: i32) -> Self {
        Self(vec![(value, 1.0)])
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i32, f64)> + Clone {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn least(&self) -> i32 {
        self.0.first().map_or(0, |&(value, _)| value)
    }

    pub fn most(&self) -> i32 {
        self.0.last().map_or(0, |&(value, _)| value)
    }

    pub fn mean(&self) -> f64 {
        self.iter()
            .map(|(value, chance)| f64::from(value) * chance)
            .sum()
    }

    pub fn chance_that(&self, holds: impl Fn(i32) -> bool) -> f64 {
        self.iter()
            .filter(|&(value, _)| holds(value))
            .fold(0.0, |sum, (_, chance)| sum + chance)
    }

    pub fn map(&self, change: impl Fn(i32) -> i32) -> Self {
        self.iter()
            .map(|(value, chance)| (change(value), chance))
            .collect()
    }

    pub fn scaled(&self, weight: f64) -> impl Iterator<Item = (i32, f64)> {
        self.iter()
            .map(move |(value, chance)| (value, chance * weight))
    }

    /// A function of this and of another, which is rolled apart from it.
    pub fn with(
        &self,
        other: &Self,
        effort: &mut Effort,
        join: impl Fn(i32, i32) -> i32,
    ) -> Result<Self, TooMany> {
        effort.spend(self.len().saturating_mul(other.len()))?;
        let join = &join;
        Ok(self
            .iter()
            .flat_map(|(a, chance)| {
                other
                    .scaled(chance)
                    .map(move |(b, both)| (join(a, b), both))
            })
            .collect())
    }

    /// `roll(n)`, where this is `n`.
    pub fn rolled(&self, effort: &mut Effort) -> Result<Self, TooMany> {
        let largest = self.most().max(1);
        effort.spend(largest as usize)?;
        let mut each = vec![0.0; largest as usize];
        for (sides, chance) in self.iter() {
            let sides = sides.max(1);
            each[sides as usize - 1] += chance / f64::from(sides);
        }
        for value in (1..each.len()).rev() {
            each[value - 1] += each[value];
        }
        Ok(Self((0..).zip(each).collect()))
    }

    fn of_dice(count: i32, sides: i32, effort: &mut Effort) -> Result<Self, TooMany> {
        let width = sides as usize;
        let mut chances = vec![1.0];
        for _ in 0..count {
            let length = chances.len() + width - 1;
            effort.spend(length)?;
            // The rising half, where a running sum loses no precision, and its mirror image.
            let mut next = vec![0.0; length];
            let mut window = 0.0;
            for sum in 0..length.div_ceil(2) {
                let entering = chances.get(sum).unwrap_or(&0.0);
                let leaving = sum.checked_sub(width).map_or(0.0, |past| chances[past]);
                window += entering - leaving;
                next[sum] = window / f64::from(sides);
                next[length - 1 - sum] = next[sum];
            }
            chances = next;
        }
        Ok((count..).zip(chances).collect())
    }

    /// One die of a pool, with its explosions.
    fn of_pool_die(pool: DicePool, effort: &mut Effort) -> Result<Self, TooMany> {
        let explosions = i32::from(pool.explodes) * MAX_EXPLOSIONS;
        let mut faces = Vec::new();
        let mut chance = 1.0;
        for exploded in 0..=explosions {
            effort.spend(faces.len() + pool.sides as usize)?;
            chance /= f64::from(pool.sides);
            let last_face = pool.sides - i32::from(exploded < explosions);
            faces.extend((1..=last_face).map(|face| (exploded * pool.sides + face, chance)));
        }
        Ok(faces.into_iter().collect())
    }

    /// Goes through a die's values from the best down, and asks how many of the dice show each.
    fn of_pool(pool: DicePool, effort: &mut Effort) -> Result<Self, TooMany> {
        let die = Self::of_pool_die(pool, effort)?;
        if pool.kept == pool.count {
            let add = |sum: Self, _| sum.with(&die, effort, i32::saturating_add);
            return (0..pool.count).try_fold(Self::certain(0), add);
        }

        // From the worst up, each with the chance of all that are worse.
        let mut values: Vec<(i32, f64)> = die.0;
        if pool.keeps_lowest {
            values.reverse();
        }
        let chances_of_worse = values.iter().scan(0.0, |worse, &(_, chance)| {
            let before = *worse;
            *worse += chance;
            Some(before)
        });
        let chances_of_worse: Vec<f64> = chances_of_worse.collect();

        // By how many dice are kept so far: their sums.
        let mut open = vec![Self::default(); pool.kept as usize];
        open[0] = Self::certain(0);
        let mut full = Vec::new();
        for (&(value, chance), worse) in values.iter().zip(chances_of_worse).rev() {
            let odds = [chance, worse].map(|part| part / (chance + worse));
            let mut next = vec![Vec::new(); open.len()];
            for (kept, sums) in (0..).zip(&open) {
                for (showing, weight) in (0..).zip(binomial(pool.count - kept, odds)) {
                    effort.spend(1 + sums.len())?;
                    let added = value.saturating_mul(i32::min(showing, pool.kept - kept));
                    let sums = sums.scaled(weight);
                    let sums = sums.map(|(sum, chance)| (sum.saturating_add(added), chance));
                    let into = next.get_mut((kept + showing) as usize);
                    into.unwrap_or(&mut full).extend(sums);
                }
            }
            open = next.into_iter().map(Self::from_iter).collect();
        }
        Ok(full.into_iter().collect())
    }

    /// Every mention of dice rolls afresh, so a formula's parts are independent.
    pub fn of(formula: &Formula, scope: &Scope<i32>, effort: &mut Effort) -> Result<Self, TooMany> {
        let mut pair = |[left, right]: &[Formula; 2], join: &dyn Fn(i32, i32) -> i32| {
            let left = Self::of(left, scope, effort)?;
            let right = Self::of(right, scope, effort)?;
            left.with(&right, effort, join)
        };
        match formula {
            Formula::Binary(operator, parts) => pair(parts, &|a, b| operator.on(a, b)),
            Formula::Compare(comparison, parts) => {
                pair(parts, &|a, b| comparison.in_lanes(a, b).into())
            }
            Formula::And(parts) => pair(parts, &|a, b| (a != 0 && b != 0).into()),
            Formula::Or(parts) => pair(parts, &|a, b| (a != 0 || b != 0).into()),
            Formula::Not(part) => {
                Ok(Self::of(part, scope, effort)?.map(|value| (value == 0).into()))
            }
            Formula::Number(number) => Ok(Self::certain(*number)),
            Formula::Check => Ok(Self::certain(scope.check)),
            Formula::Distance => Ok(Self::certain(scope.approach.distance)),
            Formula::Dealt => Ok(Self::certain(scope.blow.dealt)),
            Formula::Blocked => Ok(Self::certain(scope.blow.blocked)),
            Formula::Pool(pool) => Self::of_pool(*pool, effort),
            Formula::Flank => Ok(Self::certain(scope.approach.flank)),
            Formula::Dice { count, sides } => Self::of_dice(*count, *sides, effort),
            Formula::Roll(sides) => Self::of(sides, scope, effort)?.rolled(effort),
            Formula::Name(whose, name) => match scope.look_up(*whose, *name) {
                (number, None) => Ok(Self::certain(number)),
                (number, Some(dice)) => Ok(Self::of(dice, scope, effort)?.map(|rolled| {
                    Operator::Add
                        .on(rolled, number)
                        .clamp(-MAX_TRAIT, MAX_TRAIT)
                })),
            },
            Formula::If(parts) => {
                let condition = Self::of(&parts[0], scope, effort)?;
                let mut outcomes = Vec::new();
                for (branch, holds) in [(&parts[1], true), (&parts[2], false)] {
                    let chance = condition.chance_that(|value| (value != 0) == holds);
                    if chance > 0.0 {
                        outcomes.extend(Self::of(branch, scope, effort)?.scaled(chance));
                    }
                }
                Ok(outcomes.into_iter().collect())
            }
        }
    }
}
