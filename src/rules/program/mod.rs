//! Rules compiled to straight-line code for vector lanes.
//!
//! The rules are played once on [`Term`]s, which record what is done to them. Against one foe most
//! numbers are known, so most of that folds away, and what is left is a short [`Code`] with no branch.

mod code;
mod graph;
mod run;
mod term;

pub(crate) use code::{Code, Register};
pub(crate) use graph::{Graph, Id, Node, Span};
pub(crate) use run::{BLOCK, Block, Inputs};
pub(crate) use term::Term;

use super::{Profile, Rulebook};

/// The parts and dice of all the moves of a creature. Past this a program's registers outgrow every cache.
const MAX_SIZE: usize = 50_000;

/// Whether every creature's moves are small enough to compile.
pub(crate) fn is_within_limits<'a>(
    rulebook: &Rulebook,
    mut profiles: impl Iterator<Item = &'a Profile> + Clone,
) -> bool {
    let traits = profiles
        .clone()
        .flat_map(|profile| &profile.traits)
        .filter_map(|value| value.dice.as_deref());
    let trait_size = traits.map(|dice| dice.size(0)).max().unwrap_or(0);
    let sizes: Vec<usize> = rulebook
        .moves
        .iter()
        .map(|rule| {
            rule.effects
                .formulas()
                .map(|part| part.size(trait_size))
                .sum()
        })
        .collect();
    profiles.all(|Profile { moves, .. }| {
        moves.iter().map(|id| sizes[id.index()]).sum::<usize>() <= MAX_SIZE
    })
}
