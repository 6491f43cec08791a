//! The names by which a program asks its host for numbers, and hands them back.

use crate::rules::{Side, Vital};

/// A number that may differ from one fight to the next. A host keeps only those that its premises
/// leave unknown and that its kind of trace reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateColumn {
    Vital(Side, Vital),
    /// The whole number in a trait of the hero's, by its place in the rulebook.
    HeroTrait(usize),
    /// The foe's place in its array, from 1.
    ArrayPlace,
    /// A word of the turn's dice.
    DiceWord(usize),
    /// As an unsigned number. Only a trace that goes on into the next turn reads it.
    TurnsBegun,
    /// Tells the host which fight a row is. The rules never read it.
    RowLabel,
}
