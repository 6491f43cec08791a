//! What a creature has beside its five stats.

use std::sync::Arc;

use super::effects::Effects;
use super::foe_strategy::FoeStrategy;
use super::formula::TraitValue;
use super::intent::{PATTERN_INTENT, intended_move, intent_of};
use super::moves::Move;
use super::number::Number;
use super::rulebook::Rulebook;
use super::stats::{Side, Stats};
use super::trigger::TriggerList;
use super::vitals::{MoveCounters, Vitals};
use crate::text::grouped;

/// A creature's moves, triggers, traits and maximum life. Only loot changes them, so like creatures share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    /// A hero's choices, each once, or a foe's pattern.
    pub moves: Arc<[Move]>,
    pub max_life: i32,
    pub traits: Vec<TraitValue>,
    pub triggers: TriggerList,
    /// Only a foe follows it.
    pub strategy: Option<Arc<FoeStrategy>>,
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
        self.all_moves().any(|choice| !choice.is_own())
    }

    /// The move at a place in a foe's pattern, which goes round and round.
    pub fn intent(&self, place: usize) -> Move {
        // The usual case is spared a division.
        match self.moves.get(place) {
            Some(&choice) => choice,
            None => self.moves[place % self.moves.len()],
        }
    }

    /// The move that a foe plays next, given what it has picked.
    #[inline(always)]
    pub fn next_move(&self, place: usize, foe: &Vitals<i32>) -> Move {
        intended_move(foe.counters.intent).unwrap_or_else(|| self.intent(place))
    }

    /// Likewise in each lane: every move that it may be, once, with the lanes in which it is.
    pub fn next_moves<N: Number>(&self, place: N, intent: N) -> Vec<(Move, N::Mask)> {
        let by_pattern = follows_pattern(intent);
        let of_pattern = (0..).zip(&*self.moves);
        let of_pattern =
            of_pattern.map(|(at, &choice)| (choice, by_pattern & place.equals(place.splat(at))));
        let rules = self.strategy.iter().flat_map(|strategy| &strategy.rules);
        let of_rules = rules.map(|rule| {
            (
                rule.choice,
                intent.equals(intent.splat(intent_of(rule.choice))),
            )
        });

        let mut moves: Vec<(Move, N::Mask)> = Vec::new();
        for (choice, mask) in of_pattern.chain(of_rules) {
            match moves.iter_mut().find(|(known, _)| *known == choice) {
                Some((_, lanes)) => *lanes = *lanes | mask,
                None => moves.push((choice, mask)),
            }
        }
        moves
    }

    /// Every move that it may ever play: those of its list, and then those of its strategy.
    pub fn all_moves(&self) -> impl Iterator<Item = Move> + Clone {
        let rules = self.strategy.iter().flat_map(|strategy| &strategy.rules);
        self.moves
            .iter()
            .copied()
            .chain(rules.map(|rule| rule.choice))
    }

    /// Those of every move that it may ever play, and of its triggers.
    pub fn all_effects<'a>(&'a self, rulebook: &'a Rulebook) -> impl Iterator<Item = &'a Effects> {
        let of_moves = self
            .all_moves()
            .map(|choice| &rulebook.rule(choice).effects);
        let of_triggers = self
            .triggers
            .iter()
            .map(|&id| &rulebook.trigger(id).effects);
        of_moves.chain(of_triggers)
    }

    /// A foe has acted, stunned or not. Its intent is used up, and its pattern goes on if the move
    /// came from there. `place` is within the pattern.
    #[inline(always)]
    pub fn use_up_intent<N: Number>(&self, place: &mut N, foe: &mut Vitals<N>) {
        let next = place.plus(place.splat(1));
        let next = next.only(next.below(place.splat(self.moves.len() as i32)));
        *place = N::select(follows_pattern(foe.counters.intent), next, *place);
        foe.counters.intent = place.splat(0);
    }

    pub fn next_place(&self, place: usize) -> usize {
        (place % self.moves.len() + 1) % self.moves.len()
    }

    /// Whether its list is that of a creature whose file gives it none.
    pub fn has_usual_moves(&self) -> bool {
        *self.moves == Move::ALL || *self.moves == [Move::Retaliate]
    }

    /// Whether it has a trigger or a strategy.
    pub fn reacts(&self) -> bool {
        !self.triggers.is_empty() || self.strategy.is_some()
    }
}

#[inline(always)]
fn follows_pattern<N: Number>(intent: N) -> N::Mask {
    intent.below(intent.splat(PATTERN_INTENT + 1))
}
