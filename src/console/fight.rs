//! The fight that a console plays, and who hears of it.

use std::sync::Arc;

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Command, Dice, Record, Refusal};
use crate::save::Marks;
use crate::scenario::Scenario;

/// What the console did to its fight. A world that applies the same changes stays its twin.
#[derive(Clone)]
pub(crate) enum Change {
    Command(Command),
    Start(Arc<Scenario>, Dice),
    Rewind(Record),
}

impl Change {
    pub fn apply(&self, world: &mut World) -> Result<(), Refusal> {
        match self {
            Self::Command(command) => world.apply(command),
            Self::Rewind(record) => world.replay(record),
            Self::Start(scenario, dice) => {
                world.start_battle(scenario.clone(), dice.clone());
                Ok(())
            }
        }
    }
}

/// A terminal or a panel.
pub(crate) trait Listener: Send + 'static {
    /// Has a last look at a fight that another is about to replace.
    fn leaving_fight(&mut self, _: &World, _: Marks) {}
    /// Hears of a change that the fight has just had.
    fn changed(&mut self, change: Change, world: &World, marks: Marks);
    /// Hears a value, a notice or what a script prints.
    fn said(&mut self, text: &str);
}

pub(crate) struct LiveFight<A> {
    pub world: World,
    pub marks: Marks,
    pub listener: A,
    /// Whether this line has been told that the fight is won. A loop is told once.
    pub(super) was_notified: bool,
    /// Whether the player knows that a move against a creature's key starts a new fight.
    pub(super) was_told_of_dropping: bool,
    /// Set when scripted dice fail, after which the fight can't go on.
    pub bad_roll: Option<String>,
}

impl<A: Listener> LiveFight<A> {
    pub fn change(&mut self, change: Change) -> Result<(), String> {
        if let Change::Start(..) = change {
            self.listener.leaving_fight(&self.world, self.marks);
        }
        match change.apply(&mut self.world) {
            Ok(()) => {}
            Err(won @ Refusal::AlreadyWon) => {
                if !std::mem::replace(&mut self.was_notified, true) {
                    self.listener.said(&won.to_string());
                }
                return Ok(());
            }
            Err(Refusal::BadRoll(cause)) => return Err(self.bad_roll.insert(cause).clone()),
            Err(Refusal::Invalid(cause)) => return Err(cause),
        }
        match change {
            Change::Start(..) => self.marks = Marks::default(),
            Change::Rewind(_) => self.marks.rewound = true,
            Change::Command(_) => {}
        }
        // An app does this each frame. Without it, a message for every despawn is kept for ever.
        self.world.clear_trackers();
        self.listener.changed(change, &self.world, self.marks);
        Ok(())
    }
}
