//! A formula's tree, and what its operators mean.

use crate::rules::stats::{Side, Stat};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Formula {
    Number(i32),
    Dice {
        count: i32,
        sides: i32,
    },
    /// Dice that explode, or of which only some count.
    Pool(DicePool),
    Roll(Box<Self>),
    Name(Whose, Name),
    Check,
    Distance,
    Flank,
    /// Of the blow that has set a trigger off, as is the next.
    Dealt,
    Blocked,
    Binary(Operator, Box<[Self; 2]>),
    Compare(Comparison, Box<[Self; 2]>),
    Not(Box<Self>),
    /// The right side is rolled only if the left leaves the answer open.
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    If(Box<[Self; 3]>),
}

/// A die that shows its top face is rolled again at most so many more times.
pub(crate) const MAX_EXPLOSIONS: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DicePool {
    pub count: i32,
    pub sides: i32,
    pub explodes: bool,
    /// How many are summed, once they have exploded: from 1 to all of them.
    pub kept: i32,
    pub keeps_lowest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Whose {
    User,
    Target,
}

impl Whose {
    /// What a creature of one side is in the formulas of `user`.
    pub fn of(side: Side, user: Side) -> Self {
        if side == user {
            Self::User
        } else {
            Self::Target
        }
    }
}

/// Traits and counters go by their place in the rulebook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Stat(Stat),
    MaxLife,
    Guard,
    Poison,
    Stun,
    Trait(usize),
    Counter(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

impl Operator {
    /// The exact result.
    pub fn unbounded(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide | Self::Remainder if b == 0 => 0,
            Self::Divide => (a * b.signum()).div_euclid(b.abs()),
            Self::Remainder => a - b * Self::Divide.unbounded(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    /// The result, held within an `i32`.
    pub fn on(self, a: i32, b: i32) -> i32 {
        self.unbounded(a.into(), b.into())
            .clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

/// A share is kept as a whole number, of so many parts to a whole.
pub(crate) const PARTS_OF_A_WHOLE: i32 = 1_000_000;

/// How two numbers are compared, in a formula or in a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    Less,
    More,
}

impl Comparison {
    /// Two-character symbols come first, so that a search finds `<=` before `<`.
    pub const ALL: [Self; 6] = [
        Self::AtMost,
        Self::AtLeast,
        Self::Equal,
        Self::Unequal,
        Self::Less,
        Self::More,
    ];

    pub const fn symbol(self) -> &'static str {
        match self {
            Self::AtMost => "<=",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::More => ">",
        }
    }

    pub fn parse(symbol: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|comparison| comparison.symbol() == symbol)
    }

    /// The same test against parts of `whole`, as one against a whole number with nothing rounded away.
    pub fn with_share(self, parts: i64, whole: i32) -> (Self, i64) {
        let numerator = i128::from(parts) * i128::from(whole);
        let denominator = i128::from(PARTS_OF_A_WHOLE);
        let floor = numerator.div_euclid(denominator);
        let floor = floor.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        match self {
            any if numerator % denominator == 0 => (any, floor),
            Self::Less | Self::AtMost => (Self::AtMost, floor),
            Self::More | Self::AtLeast => (Self::More, floor),
            // No life is equal to a fraction, or to this.
            Self::Equal | Self::Unequal => (self, i64::MAX),
        }
    }

    pub const fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::AtMost => left <= right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::More => left > right,
        }
    }
}

impl Formula {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// The same, with a result from 0 to `maximum`.
    pub fn held_to(self, maximum: i32) -> Self {
        let not_negative = Self::binary(Operator::Max, self, Self::Number(0));
        Self::binary(Operator::Min, not_negative, Self::Number(maximum))
    }

    /// Without the limits that [`Self::held_to`] has put round an effect's amount.
    #[cfg(feature = "gui")]
    pub fn as_written(&self) -> &Self {
        if let Self::Binary(Operator::Min, outer) = self
            && let [Self::Binary(Operator::Max, inner), Self::Number(limit)] = &**outer
            && let [written, Self::Number(0)] = &**inner
            && *limit >= crate::rules::MAX_CONDITION
        {
            return written;
        }
        self
    }

    pub fn plus(&self, number: i32) -> Self {
        match number {
            0 => self.clone(),
            1.. => Self::binary(Operator::Add, self.clone(), Self::Number(number)),
            _ => Self::binary(
                Operator::Subtract,
                self.clone(),
                Self::Number(number.saturating_neg()),
            ),
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Dice { .. } | Self::Pool(_) | Self::Name(..) => &[],
            Self::Check | Self::Distance | Self::Flank | Self::Dealt | Self::Blocked => &[],
            Self::Roll(part) | Self::Not(part) => std::slice::from_ref(part),
            Self::Binary(_, parts)
            | Self::Compare(_, parts)
            | Self::And(parts)
            | Self::Or(parts) => &parts[..],
            Self::If(parts) => &parts[..],
        }
    }

    pub(super) fn has(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.parts().iter().any(|part| part.has(is_wanted))
    }

    /// Its parts and dice together, if a trait stands for `trait_size` of them.
    pub fn size(&self, trait_size: usize) -> usize {
        match self {
            Self::Dice { count, .. } => *count as usize,
            Self::Pool(pool) => {
                let throws = 1 + i32::from(pool.explodes) * MAX_EXPLOSIONS;
                (pool.count * (throws + pool.kept)) as usize
            }
            Self::Name(_, Name::Trait(_)) => 1 + trait_size,
            _ => {
                1 + self
                    .parts()
                    .iter()
                    .map(|part| part.size(trait_size))
                    .sum::<usize>()
            }
        }
    }

    pub fn reads(&self, is_wanted: impl Fn(Whose, Name) -> bool) -> bool {
        self.has(&|part| matches!(*part, Self::Name(whose, name) if is_wanted(whose, name)))
    }

    pub fn reads_life(&self, whose: Whose) -> bool {
        self.reads(|owner, name| owner == whose && name == Name::Stat(Stat::Life))
    }

    pub fn reads_flank(&self) -> bool {
        self.has(&|part| matches!(part, Self::Flank))
    }

    /// Adds up a measure of every part, with each trait's name replaced by what `trait_total` gives for it.
    fn total(
        &self,
        of_part: fn(&Self) -> usize,
        trait_total: &impl Fn(Whose, usize) -> usize,
    ) -> usize {
        if let Self::Name(whose, Name::Trait(index)) = *self {
            return trait_total(whose, index);
        }
        let parts = self
            .parts()
            .iter()
            .map(|part| part.total(of_part, trait_total));
        of_part(self) + parts.sum::<usize>()
    }

    /// The dice that it rolls, where a trait rolls as many as `trait_dice` says.
    pub fn count_dice(&self, trait_dice: &impl Fn(Whose, usize) -> usize) -> usize {
        let dice = |part: &Self| match part {
            Self::Dice { count, .. } => *count as usize,
            Self::Pool(pool) => pool.count as usize,
            _ => 0,
        };
        self.total(dice, trait_dice)
    }

    /// Its numbers, names and operators, where a trait has as many as `trait_parts` says.
    pub fn count_parts(&self, trait_parts: &impl Fn(Whose, usize) -> usize) -> usize {
        self.total(|_| 1, trait_parts)
    }
}
