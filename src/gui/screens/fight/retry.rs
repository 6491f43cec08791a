//! Trying again on new dice, and the way back from it.

use std::sync::Arc;

use bevy::prelude::{Resource, World};

use super::duel::Duel;
use crate::battle::{Battle, BattleInternals, Dice, Record, Refusal};
use crate::console::Change;
use crate::gui::shared::navigation::CurrentSetting;
use crate::rules::dice::fresh_seed;
use crate::save::Marks;
use crate::scenario::Scenario;

/// The undecided fight that a retry last took the place of.
#[derive(Resource, Default)]
pub struct Discarded(Option<(Arc<Scenario>, Dice, Record, Marks)>);

impl Discarded {
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }

    /// A fight that hasn't begun displaces nothing, so a second press loses nothing.
    fn keep(world: &mut World, duel: &Duel) {
        let (ledger, scenario) = (world.ledger(), world.cast().scenario.clone());
        if ledger.record.len() > 0 {
            let fight = (
                scenario,
                ledger.dice.clone(),
                ledger.record.clone(),
                duel.marks,
            );
            world.insert_resource(Self(Some(fight).filter(|_| !world.status().is_over())));
        }
    }
}

pub fn retry(world: &mut World, duel: &mut Duel) {
    if world.resource::<CurrentSetting>().0.is_none() {
        Discarded::keep(world, duel);
        duel.restart(
            world,
            world.cast().scenario.clone(),
            Dice::Seeded {
                seed: fresh_seed(),
                run: 0,
            },
        );
    }
}

/// The two fights change places.
pub fn undo(world: &mut World, duel: &mut Duel) -> Result<(), Refusal> {
    let Some((scenario, dice, record, marks)) = world.resource_mut::<Discarded>().0.take() else {
        return Ok(());
    };
    Discarded::keep(world, duel);
    duel.restart(world, scenario, dice);
    duel.change(world, Change::Rewind(record))?;
    duel.marks = marks;
    Ok(())
}
