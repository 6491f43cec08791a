//! Rules that react: what a trigger is, and which are due at a step of a turn.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::dice::Occasion;
use super::effects::Effects;
use super::formula::Formula;
use super::icon::Icon;
use super::stats::Side;

/// Of one creature.
pub(crate) const MAX_TRIGGERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TriggerEvent {
    /// A blow of its owner's has landed.
    Hit,
    /// One has landed on its owner.
    Hurt,
    /// A whole turn ends.
    Turn,
}

impl TriggerEvent {
    pub const ALL: [Self; 3] = [Self::Hit, Self::Hurt, Self::Turn];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Hurt => "hurt",
            Self::Turn => "turn",
        }
    }
}

/// A trigger's place in its rulebook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TriggerId(pub u16);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TriggerRule {
    pub key: String,
    pub name: String,
    pub icon: Icon,
    /// A line of narration.
    pub says: Option<String>,
    pub on: TriggerEvent,
    pub when: Option<Formula>,
    pub effects: Effects,
}

impl TriggerRule {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.when.iter().chain(self.effects.formulas())
    }
}

/// A creature's triggers, in the order in which they run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TriggerList {
    ids: [TriggerId; MAX_TRIGGERS],
    length: u8,
}

impl TriggerList {
    /// Adds at the end those that it lacks, while there is room. Only an edit can bring too many.
    pub fn add(&mut self, more: &[TriggerId]) {
        for &id in more {
            if !self.contains(&id) && self.len() < MAX_TRIGGERS {
                self.ids[usize::from(self.length)] = id;
                self.length += 1;
            }
        }
    }
}

impl Deref for TriggerList {
    type Target = [TriggerId];

    #[inline(always)]
    fn deref(&self) -> &[TriggerId] {
        &self.ids[..usize::from(self.length)]
    }
}

/// What may set triggers off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TriggerCue {
    /// The blow of this number, from 0, in an action of this side.
    Blow(Side, usize),
    EndOfTurn,
}

/// A trigger whose event has come. Its `when` is still to be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DueTrigger {
    pub owner: Side,
    pub id: TriggerId,
    pub occasion: Occasion,
}

impl TriggerCue {
    /// In the order in which they run. `lists` are by [`Side`].
    pub fn due<'a>(
        self,
        rules: &'a [TriggerRule],
        lists: [&'a [TriggerId]; 2],
    ) -> impl Iterator<Item = DueTrigger> + 'a {
        let (events, blow) = match self {
            Self::Blow(side, blow) => (
                [
                    (side, TriggerEvent::Hit),
                    (side.other(), TriggerEvent::Hurt),
                ],
                blow,
            ),
            Self::EndOfTurn => (
                [Side::Array, Side::Hero].map(|side| (side, TriggerEvent::Turn)),
                0,
            ),
        };
        events.into_iter().flat_map(move |(owner, event)| {
            let places = lists[owner as usize].iter().enumerate();
            let due = places.filter(move |(_, id)| rules[usize::from(id.0)].on == event);
            due.map(move |(place, &id)| DueTrigger {
                owner,
                id,
                occasion: Occasion::of_trigger(event as usize, blow, place),
            })
        })
    }
}
