//! The names by which a program asks its host for numbers, and hands them back.

use crate::rules::turn::Step;
use crate::rules::{Side, Vital};

/// A number that may differ from one fight to the next. A host keeps only those that its premises
/// leave unknown and that its kind of trace reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateColumn {
    Vital(Side, Vital),
    /// The whole number in a trait, by its place in the rulebook.
    Trait(Side, usize),
    /// The foe's place in its array, from 1.
    ArrayPlace,
    /// Where the foe is in its pattern.
    PatternPlace,
    /// A word of the turn's dice.
    DiceWord(usize),
    /// As an unsigned number. Only a trace that goes on into the next turn reads it.
    TurnsBegun,
    /// Tells the host which fight a row is. The rules never read it.
    RowLabel,
    /// The move that the hero plays, by its place in the rulebook.
    HeroMove,
    /// The life that a step has taken, or -1 where it has struck nobody.
    Loss(Step),
    /// One of the premises' counts, by its place among them.
    Count(usize),
    /// The place of the count of what has killed this side.
    Killer(Side),
    /// The move of the one who acts, by its place among those that it may be playing.
    Choice,
    /// From the one who acts to the nearest enemy that it can see.
    NearestDistance,
    /// From the one who acts to its target, as is the next.
    Distance,
    Flank,
    /// What a calculation gives, by its place among the results.
    Result(usize),
}
