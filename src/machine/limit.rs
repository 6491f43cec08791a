//! How large a creature's moves may be, if they are to be compiled.

use std::fmt;

use crate::rules::formula::Formula;
use crate::rules::{MAX_TRIGGERS, MoveRule, Profile, Rulebook, TriggerRule};
use crate::text::grouped;

/// The parts of the formulas of all of a creature's moves, with a die as one part.
/// Past this a program's registers outgrow every cache.
const MAX_PARTS: usize = 50_000;

/// Some creature's moves are past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooLargeToCompile;

impl fmt::Display for TooLargeToCompile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "the rules are too large to compile: one creature's moves are past the limit of {} \
             dice, numbers, names and operators in all",
            grouped(MAX_PARTS)
        )
    }
}

/// Checks that the moves of each of these creatures are small enough to compile.
pub(crate) fn check_size<'a>(
    rulebook: &Rulebook,
    creatures: impl Iterator<Item = &'a Profile> + Clone,
) -> Result<(), TooLargeToCompile> {
    // Any creature may be another's target, so a trait counts as the largest that anyone has.
    let mut parts_of_a_trait = 0;
    for value in creatures.clone().flat_map(|creature| &creature.traits) {
        if let Some(dice) = &value.dice {
            parts_of_a_trait = parts_of_a_trait.max(dice.size(0));
        }
    }
    let size = |formula: &Formula| formula.size(parts_of_a_trait);
    let parts_of_move =
        |rule: &MoveRule| rule.times * rule.effects.formulas().map(size).sum::<usize>();
    let parts_by_move: Vec<usize> = rulebook.moves.iter().map(parts_of_move).collect();

    // Loot may give the hero any trigger, and each is played after every blow.
    let parts_of_trigger = |rule: &TriggerRule| 1 + rule.formulas().map(size).sum::<usize>();
    let mut parts_by_trigger: Vec<usize> = rulebook.triggers.iter().map(parts_of_trigger).collect();
    parts_by_trigger.sort_unstable();
    let largest_triggers: usize = parts_by_trigger.iter().rev().take(MAX_TRIGGERS).sum();
    let most_blows = rulebook
        .moves
        .iter()
        .map(|rule| rule.times)
        .max()
        .unwrap_or(1);

    for creature in creatures {
        let moves = creature.all_moves();
        let parts: usize = moves.map(|played| parts_by_move[played.index()]).sum();
        if parts + most_blows * largest_triggers > MAX_PARTS {
            return Err(TooLargeToCompile);
        }
    }
    Ok(())
}
