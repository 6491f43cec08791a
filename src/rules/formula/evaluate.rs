//! A formula's value, on one number or on the terms of a program.

use smallvec::SmallVec;

use super::scope::{BlowAmounts, Scope};
use super::tree::{Comparison, DicePool, Formula, MAX_EXPLOSIONS, Operator};
use crate::rules::approach::Approach;
use crate::rules::dice::{Purpose, Rolls, SLOTS, Slot, Throw, TurnDice, WORD_ROOM};
use crate::rules::number::Number;
use crate::rules::stats::Side;
use crate::rules::vitals::{MAX_TRAIT, Vitals};

/// Numbers with a formula's operators, which saturate.
pub(crate) trait Arithmetic: Number {
    fn apply(self, operator: Operator, other: Self) -> Self;
}

impl Arithmetic for i32 {
    fn apply(self, operator: Operator, other: Self) -> Self {
        operator.on(self, other)
    }
}

/// Works out one formula. Every part is visited, in the order of the text, so a die's word
/// doesn't depend on which branches are taken.
pub(crate) struct Evaluator<'a, N, R> {
    scope: Scope<'a, N>,
    rolls: &'a mut R,
    slot: Slot,
    /// The product of the sides of the dice that this slot's word has given, or `None` while it is untouched.
    spent: Option<u64>,
}

impl<'a, N: Arithmetic, R: Rolls<N>> Evaluator<'a, N, R> {
    pub fn new(scope: Scope<'a, N>, slot: Slot, rolls: &'a mut R) -> Self {
        Self {
            scope,
            rolls,
            slot,
            spent: None,
        }
    }

    /// Only the lanes of `when` roll, and only their values count.
    pub fn value(&mut self, formula: &Formula, when: N::Mask) -> N {
        let lanes = self.scope.check;
        match formula {
            Formula::Number(number) => lanes.splat(*number),
            Formula::Check => self.scope.check,
            Formula::Distance => self.scope.approach.distance,
            Formula::Flank => self.scope.approach.flank,
            Formula::Dealt => self.scope.blow.dealt,
            Formula::Blocked => self.scope.blow.blocked,
            Formula::Dice { count, sides } => self.dice(*count, *sides, when),
            Formula::Pool(pool) => self.pool(*pool, when),
            Formula::Roll(sides) => {
                let sides = self.value(sides, when);
                self.make_room(u64::MAX);
                self.spent = Some(u64::MAX);
                let has_sides = lanes.splat(0).below(sides);
                self.rolls
                    .roll(self.slot, sides.maximum(lanes.splat(1)), when & has_sides)
            }
            Formula::Name(whose, name) => match self.scope.look_up(*whose, *name) {
                (number, None) => number,
                (number, Some(dice)) => {
                    let sum = self.value(dice, when).apply(Operator::Add, number);
                    sum.maximum(lanes.splat(-MAX_TRAIT))
                        .minimum(lanes.splat(MAX_TRAIT))
                }
            },
            Formula::Binary(operator, parts) => {
                let left = self.value(&parts[0], when);
                left.apply(*operator, self.value(&parts[1], when))
            }
            Formula::If(parts) => {
                let holds = self.truth(&parts[0], when);
                let then = self.value(&parts[1], when & holds);
                let otherwise = self.value(&parts[2], when & lanes.not(holds));
                N::select(holds, then, otherwise)
            }
            Formula::Compare(..) | Formula::Not(_) | Formula::And(_) | Formula::Or(_) => {
                lanes.splat(1).only(self.truth(formula, when))
            }
        }
    }

    pub fn truth(&mut self, formula: &Formula, when: N::Mask) -> N::Mask {
        let lanes = self.scope.check;
        match formula {
            Formula::Compare(comparison, parts) => {
                let left = self.value(&parts[0], when);
                comparison.in_lanes(left, self.value(&parts[1], when))
            }
            Formula::Not(part) => lanes.not(self.truth(part, when)),
            Formula::And(parts) => {
                let left = self.truth(&parts[0], when);
                left & self.truth(&parts[1], when & left)
            }
            Formula::Or(parts) => {
                let left = self.truth(&parts[0], when);
                left | self.truth(&parts[1], when & lanes.not(left))
            }
            _ => lanes.not(self.value(formula, when).equals(lanes.splat(0))),
        }
    }

    /// Moves on to the next word, unless this one is untouched or has room for so many more sides.
    fn make_room(&mut self, sides: u64) {
        if self
            .spent
            .is_some_and(|spent| spent.saturating_mul(sides) > WORD_ROOM)
        {
            self.slot = self.slot.next();
            self.spent = None;
        }
    }

    fn pool(&mut self, pool: DicePool, when: N::Mask) -> N {
        // The best so far come first, and each new die sinks to its place among them.
        let mut kept = SmallVec::<[N; 8]>::new();
        for _ in 0..pool.count {
            let mut die = self.pool_die(pool, when);
            if pool.kept < pool.count {
                for held in &mut kept {
                    let [low, high] = [die.minimum(*held), die.maximum(*held)];
                    [*held, die] = if pool.keeps_lowest {
                        [low, high]
                    } else {
                        [high, low]
                    };
                }
            }
            if kept.len() < pool.kept as usize {
                kept.push(die);
            }
        }
        let add = |sum: N, die| sum.apply(Operator::Add, die);
        kept.into_iter().reduce(add).expect("a pool keeps a die")
    }

    /// It takes the room of all its explosions, whether or not they are rolled.
    fn pool_die(&mut self, pool: DicePool, when: N::Mask) -> N {
        let mut face = self.dice(1, pool.sides, when);
        let mut sum = face;
        let mut goes_on = when;
        for _ in 0..i32::from(pool.explodes) * MAX_EXPLOSIONS {
            goes_on = goes_on & face.equals(face.splat(pool.sides));
            face = self.dice(1, pool.sides, goes_on);
            sum = sum.apply(Operator::Add, face.only(goes_on));
        }
        sum
    }

    /// Throws as many dice from each word as it has room for.
    fn dice(&mut self, count: i32, sides: i32, when: N::Mask) -> N {
        let size = sides as u64;
        let mut sum = self.scope.check.splat(0);
        let mut dice_left = count;
        while dice_left > 0 {
            self.make_room(size);
            let spent_before = self.spent.unwrap_or(1);
            let mut spent = spent_before * size;
            let mut thrown = 1;
            while thrown < dice_left && spent * size <= WORD_ROOM {
                thrown += 1;
                spent *= size;
            }

            let throw = Throw {
                spent: spent_before as i32,
                count: thrown,
                sides,
            };
            sum = sum.plus(self.rolls.throw(self.slot, throw, when));
            dice_left -= thrown;
            self.spent = Some(spent);
        }
        sum
    }
}

impl Formula {
    /// Its value, if it has no dice and no name.
    pub fn constant(&self) -> Option<i32> {
        let varies = |part: &Self| {
            matches!(
                part,
                Self::Dice { .. }
                    | Self::Pool(_)
                    | Self::Roll(_)
                    | Self::Name(..)
                    | Self::Check
                    | Self::Distance
                    | Self::Flank
                    | Self::Dealt
                    | Self::Blocked
            )
        };
        if self.has(&varies) {
            return None;
        }
        // It reads none of these.
        let blank = Vitals::blank();
        let scope = Scope {
            vitals: [&blank; 2],
            traits: [&[]; 2],
            check: 0,
            approach: Approach::head_on(0),
            blow: BlowAmounts::none(0),
        };
        let slot = Slot::first(Side::Hero, Purpose::Damage);
        let mut dice = TurnDice::Classic([0; SLOTS]);
        Some(Evaluator::new(scope, slot, &mut dice).value(self, true))
    }
}

impl Comparison {
    pub fn with_number<N: Number>(self, seen: N, value: i64) -> N::Mask {
        match i32::try_from(value) {
            Ok(value) => self.in_lanes(seen, seen.splat(value)),
            // It is beyond all that a lane can hold, so any one value answers for the rest.
            Err(_) => seen.everywhere(self.holds(0, value)),
        }
    }

    pub fn in_lanes<N: Number>(self, left: N, right: N) -> N::Mask {
        match self {
            Self::AtMost => left.not(right.below(left)),
            Self::AtLeast => left.not(left.below(right)),
            Self::Equal => left.equals(right),
            Self::Unequal => left.not(left.equals(right)),
            Self::Less => left.below(right),
            Self::More => right.below(left),
        }
    }
}
