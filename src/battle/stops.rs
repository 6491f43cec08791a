//! The steps of a turn, with an app's phases among them.

use super::phase::TurnPhase;
use crate::rules::Side::{Array, Hero};
use crate::rules::turn::{self as order, Cause, Step};

#[derive(Clone, Copy)]
pub(super) enum TurnStop {
    Phase(TurnPhase),
    /// With its name in the inspector.
    Step(Step, &'static str),
}

pub(super) fn stops_of_turn(has_conditions: bool) -> Vec<TurnStop> {
    let mut list = StopList {
        stops: vec![TurnStop::Phase(TurnPhase::Start)],
        has_conditions,
    };
    order::whole(&mut list);
    list.stops.push(TurnStop::Phase(TurnPhase::End));
    list.stops
}

/// Writes down the steps that the rules take, in place of playing them.
struct StopList {
    stops: Vec<TurnStop>,
    has_conditions: bool,
}

impl order::StepTaker for StopList {
    fn take(&mut self, step: Step) {
        let name = match step {
            Step::Afflict(_)
            | Step::Bite(_)
            | Step::Settle(Cause::Poison)
            | Step::Prepare(Array)
                if !self.has_conditions =>
            {
                return;
            }
            Step::Prepare(Hero) => "make_move",
            Step::Attack(Hero) => "hit",
            Step::PowerUp(Hero) => "power_up (foe)",
            Step::Wound(Hero) => "wound_or_kill (foe)",
            Step::Afflict(Hero) => "afflict (foe)",
            Step::Settle(Cause::Hit) => "loot",
            Step::Prepare(Array) => "make_move (foe)",
            Step::Attack(Array) => "retaliate",
            Step::PowerUp(Array) => "power_up (hero)",
            Step::Wound(Array) => "wound_or_kill (hero)",
            Step::Afflict(Array) => "afflict (hero)",
            Step::Bite(Array) => "bite (foe)",
            Step::Settle(Cause::Poison) => "loot (poison)",
            Step::Bite(Hero) => "bite (hero)",
            _ => return,
        };
        self.stops.push(TurnStop::Step(step, name));
        if let Step::Attack(_) = step {
            self.stops.push(TurnStop::Phase(TurnPhase::Hit));
        }
    }
}
