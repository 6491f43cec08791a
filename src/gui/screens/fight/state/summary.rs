//! What panels show of the world, taken once a frame, since they can't borrow it while they draw.

use bevy::prelude::*;

use super::sets::FightStep;
use crate::battle::{Battle, BattleInternals, Dice, Ledger, Status};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, summarise.in_set(FightStep::Summarise));
}

#[derive(Resource)]
pub struct FightSummary {
    pub status: Status,
    pub dice: Dice,
    /// Turns and edits together.
    pub commands: u64,
    pub is_edited: bool,
}

impl FightSummary {
    pub fn of(world: &World) -> Self {
        let Ledger { dice, record, .. } = world.ledger();
        Self {
            status: world.status(),
            dice: dice.clone(),
            commands: record.len(),
            is_edited: record.edits() > 0,
        }
    }
}

fn summarise(world: &mut World) {
    *world.resource_mut::<FightSummary>() = FightSummary::of(world);
}
