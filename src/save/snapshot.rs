//! A fight copied out of the world, so that it can be saved on another thread, or after the world is gone.

use std::sync::Arc;

use bevy::prelude::World;

use super::marks::Marks;
use super::stored::Save;
use crate::battle::{Battle, BattleInternals, Dice, Record, Refusal};
use crate::scenario::Scenario;

#[derive(Clone)]
pub(crate) struct Snapshot {
    scenario: Arc<Scenario>,
    dice: Dice,
    record: Record,
    marks: Marks,
    is_mid_turn: bool,
    is_over: bool,
}

impl Snapshot {
    pub fn of(world: &World, marks: Marks) -> Self {
        let ledger = world.ledger();
        let is_mid_turn = ledger.next_system.is_some();
        Self {
            scenario: world.cast().scenario.clone(),
            dice: ledger.dice.clone(),
            record: ledger.record.clone(),
            marks,
            is_mid_turn,
            is_over: !is_mid_turn && world.status().is_over(),
        }
    }

    /// Whether nothing is left to continue.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn is_same_fight(&self, other: &Self) -> bool {
        self.dice == other.dice && Arc::ptr_eq(&self.scenario, &other.scenario)
    }

    /// The marks that `save` has when it is opened in place of this. Going back to an earlier save
    /// of the same fight doesn't undo the help had since.
    pub fn marks_on_opening(&self, save: &Save) -> Marks {
        if self.dice != save.dice || self.scenario.blueprint != save.scenario.blueprint {
            return save.marks;
        }
        let takes_commands_back = save.record.first(self.record.len()) != self.record;
        Marks {
            rewound: self.marks.rewound || save.marks.rewound || takes_commands_back,
            hinted: self.marks.hinted || save.marks.hinted,
            autoplayed: self.marks.autoplayed || save.marks.autoplayed,
        }
    }

    /// Plays it afresh, which finishes a turn that was half stepped through. If that turn decides
    /// the fight it is left to be played again, so that the player sees the end and is credited.
    pub fn to_save(&self) -> Result<Save, Refusal> {
        let mut world = World::new();
        world.start_battle(self.scenario.clone(), self.dice.clone());
        let played = world.replay(&self.record);
        if self.is_mid_turn && (played.is_err() || world.status().is_over()) {
            let before_that_turn = self.record.first(self.record.len() - 1);
            world.replay(&before_that_turn)?;
        } else {
            played?;
        }
        Ok(Save::of(&world, self.marks))
    }
}
