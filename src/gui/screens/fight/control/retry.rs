//! Trying again on new dice, and the way back from it.

use std::sync::Arc;

use bevy::prelude::{Resource, World};

use crate::battle::{Battle, BattleInternals, Dice, Record};
use crate::gui::screens::fight::state::CurrentDuel;
use crate::gui::shared::navigation::CurrentSetting;
use crate::rules::dice::fresh_seed;
use crate::save::Marks;
use crate::scenario::Scenario;

/// The undecided fight that a retry last took the place of.
#[derive(Resource, Default)]
pub struct DiscardedFight(Option<ReplayableFight>);

struct ReplayableFight {
    scenario: Arc<Scenario>,
    dice: Dice,
    record: Record,
    marks: Marks,
}

impl DiscardedFight {
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }
}

pub fn retry(world: &mut World, duel: &mut CurrentDuel) {
    // A lesson or an expedition starts its own fights.
    if world.resource::<CurrentSetting>().0.is_some() {
        return;
    }

    put_aside(world, duel);
    let scenario = world.cast().scenario.clone();
    let dice = Dice::Seeded {
        seed: fresh_seed(),
        run: 0,
    };
    duel.restart(world, scenario, dice);
}

/// The discarded fight and the current one change places.
pub fn undo(world: &mut World, duel: &mut CurrentDuel) {
    let Some(discarded) = world.resource_mut::<DiscardedFight>().0.take() else {
        return;
    };

    put_aside(world, duel);
    duel.restart(world, discarded.scenario, discarded.dice);
    duel.replay(world, &discarded.record);
    duel.marks = discarded.marks;
}

fn put_aside(world: &mut World, duel: &CurrentDuel) {
    let ledger = world.ledger();
    // A fight that hasn't begun displaces nothing, so a second retry loses nothing.
    if ledger.record.len() == 0 {
        return;
    }

    let fight = if world.status().is_over() {
        None
    } else {
        Some(ReplayableFight {
            scenario: world.cast().scenario.clone(),
            dice: ledger.dice.clone(),
            record: ledger.record.clone(),
            marks: duel.marks,
        })
    };
    world.insert_resource(DiscardedFight(fight));
}
