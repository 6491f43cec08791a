//! How a fight came to be as it is.

use super::dice::Dice;
use super::record::Record;

/// How a fight ended, for everything that keeps score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The array is empty, and the hero never died.
    Won,
    /// The hero has died, even if lettuce brought it back.
    Lost,
}

/// A fight's dice and commands, and where they have led.
pub(crate) struct Ledger {
    pub dice: Dice,
    pub record: Record,
    /// A running hash of the life that each hit, and each bite of poison, left its victim with.
    pub trace: u64,
    pub outcome: Option<Outcome>,
    /// While a turn is open, how far it has got.
    pub next_system: Option<usize>,
}

impl Ledger {
    /// That of a fight in which nothing has happened. The record is emptied, and keeps its memory.
    pub(super) fn new(dice: Dice, mut record: Record) -> Self {
        record.clear();
        Self {
            dice,
            record,
            trace: 0,
            outcome: None,
            next_system: None,
        }
    }

    /// Saves store the result, so this can never change.
    pub(super) fn add_to_trace(&mut self, life: i32) {
        let mixed = self.trace.rotate_left(23) ^ u64::from(life.cast_unsigned());
        self.trace = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
}
