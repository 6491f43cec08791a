//! What a creature has beside its five stats.

use std::sync::Arc;

use super::formula::TraitValue;
use super::moves::Move;
use super::number::Number;
use super::rulebook::Rulebook;
use super::stats::{Side, Stats};
use super::vitals::{MoveCounters, Vitals};
use crate::text::grouped;

/// A creature's moves, traits and maximum life. Turns don't change them, so like creatures share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    /// A hero's choices, each once, or a foe's pattern.
    pub moves: Arc<[Move]>,
    pub max_life: i32,
    pub traits: Vec<TraitValue>,
}

impl Profile {
    /// The creature as it enters a fight.
    pub fn vitals(&self, stats: &Stats, rulebook: &Rulebook) -> Vitals<i32> {
        let mut counters = MoveCounters::default();
        for (uses_left, &choice) in counters.uses.iter_mut().zip(&*self.moves) {
            if let Some(uses) = rulebook.rule(choice).uses {
                *uses_left = uses;
            }
        }
        Vitals {
            max_life: self.max_life,
            ..Vitals::new(0, stats, counters)
        }
    }

    /// Checks that life is within its ceiling, and that every built-in move has something to roll.
    pub fn check(&self, stats: &Stats, max_life: i32, side: Side) -> Result<(), String> {
        if stats.life > max_life {
            return Err(format!(
                "life {} is above its max_life of {}",
                grouped(stats.life),
                grouped(max_life)
            ));
        }
        if !self.has_built_in() {
            return Ok(());
        }
        match side {
            Side::Hero if stats.strength < 1 => {
                Err("the hero's strength must be at least 1".into())
            }
            Side::Array if stats.reach() < 1 => {
                Err("a foe's strength + weapon must be at least 1".into())
            }
            _ => Ok(()),
        }
    }

    /// The same traits in every lane.
    pub fn traits_in_lanes<N: Number>(&self, lanes: N) -> Vec<TraitValue<N>> {
        let in_lanes = |value: &TraitValue| TraitValue {
            dice: value.dice.clone(),
            number: lanes.splat(value.number),
        };
        self.traits.iter().map(in_lanes).collect()
    }

    pub fn has_built_in(&self) -> bool {
        self.moves.iter().any(|choice| !choice.is_own())
    }

    /// The move at a place in a foe's pattern, which goes round and round.
    pub fn intent(&self, place: usize) -> Move {
        // The usual case is spared a division.
        match self.moves.get(place) {
            Some(&choice) => choice,
            None => self.moves[place % self.moves.len()],
        }
    }

    pub fn next_place(&self, place: usize) -> usize {
        (place % self.moves.len() + 1) % self.moves.len()
    }

    /// Whether its moves are those of a creature whose file lists none.
    pub fn has_usual_moves(&self) -> bool {
        *self.moves == Move::ALL || *self.moves == [Move::Retaliate]
    }
}
