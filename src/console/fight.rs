//! The fight that a console plays, and who hears of it.

use std::sync::Arc;

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Command, Dice, Record, Refusal};
use crate::rules::Move;
use crate::save::Marks;
use crate::scenario::Scenario;

pub(crate) struct LiveFight<L> {
    pub world: World,
    pub marks: Marks,
    pub listener: L,
    /// Set when scripted dice fail, after which the fight can't go on.
    pub bad_roll: Option<String>,
    /// Whether this line has been told that the fight is won. A loop is told once.
    pub(super) was_told_of_win: bool,
    /// Whether the player knows that a move against a creature's key starts a new fight.
    pub(super) was_told_of_dropping: bool,
}

impl<L: FightListener> LiveFight<L> {
    pub(super) fn new(world: World, marks: Marks, listener: L) -> Self {
        Self {
            world,
            marks,
            listener,
            bad_roll: None,
            was_told_of_win: false,
            was_told_of_dropping: false,
        }
    }

    pub fn play(&mut self, choice: Move) -> Result<(), String> {
        self.change(FightChange::Command(Command::Play(choice)))
    }

    /// Makes a change and tells the listener, or says why the fight refuses it.
    pub fn change(&mut self, change: FightChange) -> Result<(), String> {
        if let FightChange::Start(..) = change {
            self.listener.leaving_fight(&self.world, self.marks);
        }
        if let Err(refusal) = change.apply(&mut self.world) {
            return self.hear_refusal(refusal);
        }

        match change {
            FightChange::Start(..) => self.marks = Marks::default(),
            FightChange::Rewind(_) => self.marks.rewound = true,
            FightChange::Command(_) => {}
        }
        // An app does this each frame. Without it, a message for every despawn is kept for ever.
        self.world.clear_trackers();
        self.listener.changed(change, &self.world, self.marks);
        Ok(())
    }

    /// A move after the win is no error, so that a script may play on blindly.
    fn hear_refusal(&mut self, refusal: Refusal) -> Result<(), String> {
        match refusal {
            Refusal::AlreadyWon => {
                if !self.was_told_of_win {
                    self.was_told_of_win = true;
                    self.listener.said(&refusal.to_string());
                }
                Ok(())
            }
            Refusal::BadRoll(cause) => {
                self.bad_roll = Some(cause.clone());
                Err(cause)
            }
            Refusal::Invalid(cause) => Err(cause),
        }
    }
}

/// What the console did to its fight. A world that applies the same changes stays its twin.
#[derive(Clone)]
pub(crate) enum FightChange {
    Command(Command),
    Start(Arc<Scenario>, Dice),
    Rewind(Record),
}

impl FightChange {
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
pub(crate) trait FightListener: Send + 'static {
    /// Has a last look at a fight that another is about to replace.
    fn leaving_fight(&mut self, _: &World, _: Marks) {}

    /// Hears of a change that the fight has just had.
    fn changed(&mut self, change: FightChange, world: &World, marks: Marks);

    /// Hears a value, a notice or what a script prints.
    fn said(&mut self, text: &str);
}
