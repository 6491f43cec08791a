use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::input::{InputError, Spot};
use crate::rules::dice::{SLOTS, Slot, Stream, roll};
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
        let words =
            text.lines().zip(1..).flat_map(|(line, number)| line.split_whitespace().map(move |word| (word, number)));
        let parse = |(word, line): (&str, u32)| {
            word.parse().map_err(|_| {
                InputError::at(Spot::Line(line), format!("the roll {} is not a whole number", quoted(word)))
            })
        };
        Ok(Self::Scripted { rolls: words.map(parse).collect::<Result<_, _>>()? })
    }
}

/// Dice in use.
pub(super) enum Roller {
    Seeded { stream: Stream<i32>, words: [i32; SLOTS] },
    Scripted { rolls: Arc<[i64]>, used: usize, fault: Option<String> },
}

impl Roller {
    pub fn new(dice: &Dice) -> Self {
        match dice {
            Dice::Seeded { seed, run } => Self::Seeded { stream: Stream::for_run(*seed, *run), words: [0; SLOTS] },
            Dice::Scripted { rolls } => Self::Scripted { rolls: rolls.clone(), used: 0, fault: None },
        }
    }

    /// Readies a turn's rolls.
    pub fn begin_turn(&mut self) {
        if let Self::Seeded { stream, words } = self {
            *words = std::array::from_fn(|_| stream.word());
        }
    }

    /// A script that fails gives 0, and leaves a fault for which the turn is taken back.
    pub fn roll(&mut self, slot: Slot, sides: i32) -> i32 {
        match self {
            Self::Seeded { words, .. } => roll(words[slot as usize], sides),
            Self::Scripted { rolls, used, fault } => {
                *used += 1;
                let cause = match rolls.get(*used - 1) {
                    Some(&value) if (0..sides.into()).contains(&value) => return value as i32,
                    Some(value) => format!("roll {used} is {value}, out of range: it must be from 0 to {}", sides - 1),
                    None => format!("too few rolls: there are {}, and the fight needs another", rolls.len()),
                };
                fault.get_or_insert(cause);
                0
            }
        }
    }

    pub fn take_fault(&mut self) -> Option<String> {
        match self {
            Self::Seeded { .. } => None,
            Self::Scripted { fault, .. } => fault.take(),
        }
    }
}
