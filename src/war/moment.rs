//! One tick of a war, which any thread can come back to.

use std::sync::Arc;

use super::lives::Lives;
use super::packing::{pack, unpack};
use super::plan::Plan;
use super::runs::WarRuns;
use super::state::{WarState, WarSummary};
use super::war_tables::WarTables;
use super::world::War;
use crate::input::InputError;
use crate::progress::Progress;

/// A war's state, packed.
pub(super) struct Keyframe {
    pub summary: WarSummary,
    pub columns: Vec<u8>,
}

impl Keyframe {
    pub fn of(war: &mut War) -> Self {
        let WarState { summary, columns } = WarState::of(war);
        let columns = pack(&columns);
        Self { summary, columns }
    }

    pub fn restore(&self, plan: &Plan, lives: Option<Lives>) -> Result<War, InputError> {
        let state = WarState {
            summary: self.summary.clone(),
            columns: unpack(&self.columns, u64::MAX).expect("it was packed here"),
        };
        state.restore(plan, lives)
    }
}

#[derive(Clone)]
pub(crate) struct WarMoment {
    /// It keeps neither lives nor detail.
    pub(super) plan: Plan,
    pub(super) tick: u64,
    /// Those up to that tick, in order. Before the first, the war is mustered anew.
    pub(super) keyframes: Vec<Arc<Keyframe>>,
}

impl WarMoment {
    pub fn of(war: &mut War) -> Self {
        let keyframe = Arc::new(Keyframe::of(war));
        Self::new(war.plan(), war.census().tick, vec![keyframe])
    }

    pub(super) fn new(plan: &Plan, tick: u64, keyframes: Vec<Arc<Keyframe>>) -> Self {
        let mut plan = plan.clone();
        plan.lives = false;
        plan.detail = false;
        plan.is_watched = false;
        Self {
            plan,
            tick,
            keyframes,
        }
    }

    /// Plays on from here so many times, with the dice of the seeds after the war's own. Edits that
    /// come later are made where they can be. It advances `progress` by one for each war.
    pub fn play_on(
        &self,
        runs: u64,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<WarRuns, InputError> {
        let mut war = self.war_from(self.keyframes.last())?;
        war.tick_while(self.tick, |_| !progress.is_cancelled());
        let state = WarState::of(&mut war);
        drop(war);

        let start = |plan: &Plan, index: u64| {
            let mut war = state.restore(plan, None)?;
            war.world.resource_mut::<WarTables>().seed = plan.seed.wrapping_add(index + 1);
            Ok(war)
        };
        WarRuns::play_each(&self.plan, runs, max_ticks, progress, start)
    }

    pub(super) fn war_from(&self, keyframe: Option<&Arc<Keyframe>>) -> Result<War, InputError> {
        match keyframe {
            Some(keyframe) => keyframe.restore(&self.plan, None),
            None => War::start_even_if_cut_off(&self.plan),
        }
    }
}
