//! The steps of a turn, with an app's phases among them.

use super::phase::TurnPhase;
use super::turn::Turn;
use crate::rules::Side::{Array, Hero};
use crate::rules::turn::{self as order, Cause, Step};

#[derive(Clone, Copy)]
pub(super) enum TurnStop {
    Phase(TurnPhase),
    /// With its name in the inspector.
    Step(Step, &'static str),
    /// Goes back to the stop of this number, if the action has another blow.
    NextBlow(usize),
    /// Goes on to the last stop, if the hero's move was quick.
    EndIfQuick,
}

/// How much of a turn a fight has need of, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TurnDepth {
    Classic,
    Conditions,
    Reactions,
}

impl TurnDepth {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Conditions, Self::Reactions];

    pub fn of(turn: &Turn) -> Self {
        if turn.has_reactions {
            Self::Reactions
        } else if turn.rulebook.rule_set.has_conditions {
            Self::Conditions
        } else {
            Self::Classic
        }
    }
}

pub(super) fn stops_of_turn(depth: TurnDepth) -> Vec<TurnStop> {
    let mut list = StopList {
        stops: vec![TurnStop::Phase(TurnPhase::Start)],
        depth,
        last_attack: 0,
    };
    order::whole(&mut list);
    list.stops.push(TurnStop::Phase(TurnPhase::End));
    list.stops
}

/// Writes down the steps that the rules take, in place of playing them.
struct StopList {
    stops: Vec<TurnStop>,
    depth: TurnDepth,
    last_attack: usize,
}

impl order::StepTaker for StopList {
    fn take(&mut self, step: Step) {
        use TurnDepth::{Classic, Conditions, Reactions};

        let (name, depth) = match step {
            Step::Prepare(Hero) => ("make_move", Classic),
            Step::Attack(Hero) => ("hit", Classic),
            Step::PowerUp(Hero) => ("power_up (foe)", Classic),
            Step::Wound(Hero) => ("wound_or_kill (foe)", Classic),
            Step::Afflict(Hero) => ("afflict (foe)", Conditions),
            Step::React(Hero) => ("react", Reactions),
            Step::Settle(Cause::Hit) => ("loot", Classic),
            // A foe picks its move, and uses it up, as it makes it.
            Step::Intend | Step::MoveOn => return,
            Step::Prepare(Array) => ("make_move (foe)", Conditions),
            Step::Attack(Array) => ("retaliate", Classic),
            Step::PowerUp(Array) => ("power_up (hero)", Classic),
            Step::Wound(Array) => ("wound_or_kill (hero)", Classic),
            Step::Afflict(Array) => ("afflict (hero)", Conditions),
            Step::React(Array) => ("react (foe's blow)", Reactions),
            Step::Settle(Cause::Answer) => ("loot (foe's move)", Reactions),
            Step::Bite(Array) => ("bite (foe)", Conditions),
            Step::Settle(Cause::Poison) => ("loot (poison)", Conditions),
            Step::Bite(Hero) => ("bite (hero)", Conditions),
            Step::Settle(Cause::HeroPoison) => ("settle (hero's poison)", Reactions),
            Step::Cool => ("cool", Reactions),
            Step::Close => ("react (end of turn)", Reactions),
            Step::Settle(Cause::Close) => ("loot (end of turn)", Reactions),
        };
        if self.depth < depth {
            return;
        }
        self.stops.push(TurnStop::Step(step, name));
        match step {
            Step::Attack(_) => {
                self.last_attack = self.stops.len() - 1;
                self.stops.push(TurnStop::Phase(TurnPhase::Hit));
            }
            Step::React(_) => self.stops.push(TurnStop::NextBlow(self.last_attack)),
            Step::Settle(Cause::Hit) if self.depth == Reactions => {
                self.stops.push(TurnStop::EndIfQuick);
            }
            _ => {}
        }
    }
}
