//! A war in a world of its own.

use std::time::Duration;

use bevy::prelude::*;

use super::census::{Census, RegimentCensus};
use super::checksum::checksum;
use super::command::{Ending, WarVerdict, Winner};
use super::field::Battlefield;
use super::ledger::{DamageLedger, DamageTotal};
use super::lives::Lives;
use super::plan::Plan;
use super::regiments::Regiments;
use super::runner::{WarRunner, refuse_if_cut_off};
use super::war_tables::WarTables;
use crate::input::InputError;
use crate::scenario::terrain::Terrain;

/// A war in a [`World`] of its own. Each hero, and the head of each array, is an entity with a
/// duel's components and a [`Position`](super::Position). Its systems don't mark components as changed.
///
/// To have one in an app's world instead, use [`WarWorld`](super::WarWorld).
pub struct War {
    pub(super) world: World,
    pub(super) runner: WarRunner,
}

impl War {
    /// Puts both sides on the field. It refuses a plan that is past the limits, whose sides can't
    /// meet, or that gives a regiment a strategy which its hero can't play.
    pub fn muster(plan: &Plan) -> Result<Self, InputError> {
        let war = Self::start_even_if_cut_off(plan)?;
        refuse_if_cut_off(&war.world)?;
        Ok(war)
    }

    /// A rectangle may straddle a wall, so the dice can leave a sound plan's sides apart.
    pub(super) fn start_even_if_cut_off(plan: &Plan) -> Result<Self, InputError> {
        let mut plan = plan.clone();
        plan.detail |= plan.lives;
        let mut world = World::new();
        let mut runner = WarRunner::prepare(&mut world, &plan)?;
        runner.muster(&mut world);
        Ok(Self { world, runner })
    }

    /// Plays one tick, unless the war is over. If nothing can change before the scenario's `limit`,
    /// that is the last tick before it.
    pub fn tick(&mut self) {
        self.tick_within(u64::MAX);
    }

    /// Likewise, but it passes over no more than would make `max_ticks` in all.
    pub(crate) fn tick_within(&mut self, max_ticks: u64) {
        self.tick_watching(max_ticks, |_, _| {});
    }

    /// Likewise, and after each system it shows that one's name and the world to `watch`.
    pub(super) fn tick_watching(&mut self, max_ticks: u64, watch: impl FnMut(&str, &World) + Send) {
        self.runner.tick(&mut self.world, max_ticks, watch);
        // An app does this each frame. Without it, a message for every despawn is kept for ever.
        self.world.clear_trackers();
    }

    /// Ticks until the war is over, has had `max_ticks`, or `goes_on` says no. It spares a change of
    /// thread for each tick.
    pub(crate) fn tick_while(
        &mut self,
        max_ticks: u64,
        mut goes_on: impl FnMut(Census) -> bool + Send,
    ) {
        self.runner.threads.clone().install(|| {
            while !self.is_over() && self.census().tick < max_ticks && goes_on(self.census()) {
                self.tick_within(max_ticks);
            }
        });
    }

    /// The numbers so far.
    pub fn census(&self) -> Census {
        *self.world.resource()
    }

    /// The side that has won, if either has.
    pub fn winner(&self) -> Option<Winner> {
        self.world.resource::<WarVerdict>().winner
    }

    /// Whether a side has won, it is a draw, or nothing can change any more.
    pub fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// How it has ended, if it is over.
    pub(crate) fn ending(&self) -> Option<Ending> {
        self.world.resource::<WarVerdict>().ending
    }

    /// How it stands, once its play has stopped.
    pub(crate) fn ending_within(&self, max_ticks: u64) -> Ending {
        match self.ending() {
            Some(ending) => ending,
            None if self.census().tick >= max_ticks => Ending::TickLimit,
            None => Ending::Interrupted,
        }
    }

    /// Every regiment's numbers, the heroes' first.
    pub(crate) fn regiments(&self) -> impl Iterator<Item = &RegimentCensus> {
        let regiments = self.world.resource::<Regiments>().iter();
        regiments.map(|regiment| &regiment.census)
    }

    /// A vital regiment of the loser's that is wiped out or routed, if there is one.
    pub(crate) fn beaten_vital_regiment(&self) -> Option<&RegimentCensus> {
        let plans = &self.world.resource::<WarTables>().regiments;
        let vital = self
            .regiments()
            .zip(plans)
            .filter(|(_, plan)| plan.is_vital && plan.count > 0);
        vital
            .map(|(census, _)| census)
            .find(|census| census.is_beaten())
    }

    /// Who has harmed whom, if the plan asked for detail.
    pub(crate) fn damage_totals(&self) -> Option<Vec<DamageTotal>> {
        let ledger = self.world.get_resource::<DamageLedger>()?;
        Some(ledger.totals(self.world.resource()))
    }

    /// Every arrival and death so far, if the plan asked for them.
    pub(crate) fn lives(&self) -> Option<&Lives> {
        self.world.get_resource()
    }

    /// With every edit that has been made, or is still to be.
    pub(crate) fn plan(&self) -> &Plan {
        &self.runner.plan
    }

    /// Each regiment as it was mustered, but with the orders that it has now.
    #[cfg(feature = "gui")]
    pub(crate) fn regiment_plans(&self) -> &[crate::scenario::Regiment] {
        &self.world.resource::<WarTables>().regiments
    }

    /// For readers whose queries must register themselves. Nothing may be written through it.
    pub(crate) fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub(crate) fn terrain(&self) -> &Terrain {
        &self.world.resource::<Battlefield>().terrain
    }

    /// The creatures, to look at between ticks.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The field's width and height in cells.
    pub fn field_size(&self) -> [usize; 2] {
        let grid = self.world.resource::<Battlefield>().grid;
        grid.size.to_array().map(|length| length as usize)
    }

    /// A hash of every standing creature's id, cell, stats and conditions.
    pub fn checksum(&self) -> u64 {
        self.runner.threads.install(|| checksum(&self.world))
    }

    /// The time that each system has taken so far.
    pub(crate) fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.runner.system_times()
    }
}
