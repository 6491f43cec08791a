//! The plan of a commanded battle: before its first tick, for another try, and as a plain charge.

use std::sync::Arc;

use super::player_orders::order_edit;
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::{Armies, OrderTask, Scenario};
use crate::text::quoted;
use crate::war::edit::{TimedEdit, WarEdit};
use crate::war::plan::Plan;
use crate::warnings::Warnings;

impl Plan {
    /// The scenario's war, in which every regiment of heroes holds until it is told otherwise.
    pub(crate) fn to_command(scenario: Arc<Scenario>, seed: u64) -> Result<Self, InputError> {
        if scenario.armies.is_none() {
            return Err(InputError::new(format!(
                "{} has no [war] table, and so no regiments to command",
                quoted(scenario.name())
            )));
        }
        let mut plan = Self::of_scenario(scenario, None, seed, &Warnings::default())?;
        plan.lives = true;
        Ok(plan.with_all_on(OrderTask::Hold))
    }

    /// Whether it began as [`Self::to_command`] makes it.
    pub(crate) fn is_commanded(&self) -> bool {
        let Some(armies) = &self.scenario.armies else {
            return false;
        };
        self.edits
            .starts_with(&first_orders(armies, OrderTask::Hold))
    }

    /// Whether a win of it is a win of that battle: nothing but placing and orders sets them apart.
    pub(crate) fn counts_as(&self, battle: &Scenario) -> bool {
        let counts = battle.armies.as_ref().map(|armies| armies.counts());
        self.scenario.is_placing_of(battle)
            && counts == Some([self.heroes, self.arrays])
            && self.edits.iter().all(|timed| is_order(&timed.edit))
    }

    /// It keeps the placing, and the orders that were given before the first tick.
    pub(crate) fn for_another_try(&self, seed: u64) -> Self {
        let mut plan = self.clone();
        plan.seed = seed;
        plan.is_replayable = true;
        plan.edits
            .retain(|timed| timed.tick == 0 && is_order(&timed.edit));
        plan
    }

    /// The same regiments from the same places, each making for the nearest enemy.
    pub(super) fn plain_charge(&self) -> Self {
        self.clone().with_all_on(OrderTask::Attack)
    }

    fn with_all_on(mut self, task: OrderTask) -> Self {
        let armies = self.scenario.armies.as_ref();
        self.edits = first_orders(armies.expect("a commanded war has regiments"), task);
        self
    }
}

fn first_orders(armies: &Armies, task: OrderTask) -> Vec<TimedEdit> {
    let first_order = |regiment| TimedEdit {
        tick: 0,
        edit: order_edit(regiment, task, false),
    };
    let heroes = 0..armies.regiments[Side::Hero as usize].len();
    heroes.map(first_order).collect()
}

fn is_order(edit: &WarEdit) -> bool {
    matches!(edit, WarEdit::Orders { .. } | WarEdit::QueueOrder { .. })
}
