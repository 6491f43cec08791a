//! Where a fight's rolls come from: a seed, or a script.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::input::{InputError, Spot};
use crate::rules::dice::{DiceScheme, Rolls, SLOTS, Slot, Stream, Throw, TurnDice};
use crate::text::quoted;

/// Where a fight's rolls come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[non_exhaustive]
pub enum Dice {
    /// A seed and a run number fix every roll, on any machine and in every release.
    Seeded {
        /// Any number.
        seed: u64,
        /// Runs of one seed are independent.
        run: u64,
    },
    /// The rolls are given, in the order in which the rules ask for them.
    Scripted {
        /// One that is out of range, or missing, fails its turn.
        rolls: Arc<[i64]>,
    },
}

impl Dice {
    /// Scripted dice from whitespace-separated integers.
    pub(crate) fn parse_rolls(text: &str) -> Result<Self, InputError> {
        let mut rolls = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            for word in line.split_whitespace() {
                let Ok(roll) = word.parse() else {
                    let cause = format!("the roll {} is not a whole number", quoted(word));
                    return Err(InputError::at(Spot::Line(number), cause));
                };
                rolls.push(roll);
            }
        }
        Ok(Self::Scripted {
            rolls: rolls.into(),
        })
    }
}

/// Dice in use.
#[derive(Clone)]
pub(super) enum Roller {
    Seeded {
        stream: Stream<i32>,
        dice: TurnDice,
    },
    Scripted {
        rolls: Arc<[i64]>,
        used: usize,
        fault: Option<String>,
    },
}

impl Roller {
    pub fn new(dice: &Dice) -> Self {
        match dice {
            Dice::Seeded { seed, run } => Self::Seeded {
                stream: Stream::for_run(*seed, *run),
                dice: TurnDice::Classic([0; SLOTS]),
            },
            Dice::Scripted { rolls } => Self::Scripted {
                rolls: rolls.clone(),
                used: 0,
                fault: None,
            },
        }
    }

    /// Readies a turn's rolls.
    pub fn begin_turn(&mut self, scheme: DiceScheme) {
        if let Self::Seeded { stream, dice } = self {
            *dice = TurnDice::draw(stream, scheme);
        }
    }

    /// The dice with which the next turn will begin. A script's go on from where they are.
    pub fn of_next_turn(&self, scheme: DiceScheme) -> Self {
        let mut next = self.clone();
        next.begin_turn(scheme);
        next
    }

    pub fn can_fail(&self) -> bool {
        matches!(self, Self::Scripted { .. })
    }

    pub fn take_fault(&mut self) -> Option<String> {
        match self {
            Self::Seeded { .. } => None,
            Self::Scripted { fault, .. } => fault.take(),
        }
    }

    /// A script that fails gives the lowest roll, and leaves a fault for which the turn is taken back.
    fn scripted(&mut self, minimum: i32, maximum: i32) -> i32 {
        let Self::Scripted { rolls, used, fault } = self else {
            unreachable!("only scripted dice are asked");
        };
        *used += 1;
        let cause = match rolls.get(*used - 1) {
            Some(&value) if (minimum.into()..=maximum.into()).contains(&value) => {
                return value as i32;
            }
            Some(value) => {
                format!(
                    "roll {used} is {value}, out of range: it must be from {minimum} to {maximum}"
                )
            }
            None => format!(
                "too few rolls: there are {}, and the fight needs another",
                rolls.len()
            ),
        };
        fault.get_or_insert(cause);
        minimum
    }
}

impl Rolls<i32> for Roller {
    #[inline]
    fn roll(&mut self, slot: Slot, sides: i32, when: bool) -> i32 {
        match self {
            Self::Seeded { dice, .. } => dice.roll(slot, sides, when),
            Self::Scripted { .. } if when => self.scripted(0, sides.max(1) - 1),
            Self::Scripted { .. } => 0,
        }
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: bool) -> i32 {
        match self {
            Self::Seeded { dice, .. } => dice.throw(slot, throw, when),
            Self::Scripted { .. } if when => (0..throw.count)
                .map(|_| self.scripted(1, throw.sides))
                .sum(),
            Self::Scripted { .. } => 0,
        }
    }
}
