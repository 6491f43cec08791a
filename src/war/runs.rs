//! One war, played with many seeds.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;

use super::census::Census;
use super::command::{Ending, Winner};
use super::plan::Plan;
use super::war_tables::WarTables;
use super::world::War;
use crate::input::InputError;
use crate::progress::Progress;
use crate::scenario::limits::MAX_CREATURES;
use crate::sim::win_interval;
use crate::{memory, parallel};

pub(crate) const MAX_RUNS: u64 = 1_000_000;

/// The wars of consecutive seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct WarRuns(pub Vec<WarRun>);

impl WarRuns {
    /// Plays the plan's seed and those after it, and advances `progress` by one for each.
    ///
    /// After a cancellation it keeps only the wars before the first that didn't end, since short
    /// wars would else be favoured.
    pub fn play(
        plan: &Plan,
        count: u64,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let start = |plan: &Plan, index| {
            let mut plan = plan.clone();
            plan.seed = plan.seed.wrapping_add(index);
            War::start_even_if_cut_off(&plan)
        };
        Self::play_each(plan, count, max_ticks, progress, start)
    }

    /// `start` gives the war of each number from 0, from the plan with its share of the threads.
    pub(super) fn play_each(
        plan: &Plan,
        count: u64,
        max_ticks: u64,
        progress: &Progress,
        start: impl Fn(&Plan, u64) -> Result<War, InputError> + Sync,
    ) -> Result<Self, InputError> {
        let wars_at_once = wars_at_once(plan, count)?;
        let mut shared_plan = plan.with_regiment_strategies()?;
        shared_plan.threads /= wars_at_once;

        let has_failed = AtomicBool::new(false);
        let play = |(): &mut (), index: usize| {
            if progress.is_cancelled() || has_failed.load(Relaxed) {
                return Ok(None);
            }
            let war = start(&shared_plan, index as u64);
            let run = war.map(|war| WarRun::play(war, max_ticks, progress));
            has_failed.fetch_or(run.is_err(), Relaxed);
            run
        };
        let results = parallel::map_in_order(count as usize, wars_at_once, || (), play);

        let runs: Vec<Option<WarRun>> = results.into_iter().collect::<Result<_, _>>()?;
        Ok(Self(runs.into_iter().map_while(|run| run).collect()))
    }

    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn won_by(&self, winner: Winner) -> impl Iterator<Item = &WarRun> {
        self.0.iter().filter(move |run| run.winner == Some(winner))
    }

    /// Those of the heroes.
    pub fn wins(&self) -> u64 {
        self.won_by(Winner::Heroes).count() as u64
    }

    pub fn ended(&self, ending: Ending) -> u64 {
        self.0.iter().filter(|run| run.ending == ending).count() as u64
    }

    /// The heroes' share of all the wars, decided or not, and its 95% interval.
    pub fn win_rate(&self) -> Option<(f64, [f64; 2])> {
        if self.0.is_empty() {
            return None;
        }
        let rate = self.wins() as f64 / self.len() as f64;
        Some((rate, win_interval(self.wins(), self.len())))
    }

    /// How one number of the wars' last censuses is spread.
    pub fn spread(&self, measure: impl Fn(&Census) -> u64) -> Option<Quartiles> {
        let mut values: Vec<u64> = self.0.iter().map(|run| measure(&run.census)).collect();
        values.sort_unstable();

        let last_index = values.len().checked_sub(1)?;
        let nearest_to = |quarters: usize| values[(last_index * quarters + 2) / 4];
        Some(Quartiles {
            min: nearest_to(0),
            lower_quartile: nearest_to(1),
            median: nearest_to(2),
            upper_quartile: nearest_to(3),
            max: nearest_to(4),
            mean: values.iter().sum::<u64>() as f64 / values.len() as f64,
        })
    }
}

/// As many as the threads, the limit on creatures and the memory allow.
fn wars_at_once(plan: &Plan, count: u64) -> Result<usize, InputError> {
    let bytes_a_war = plan.memory(&plan.armies()?);
    let within_limit = MAX_CREATURES / (plan.heroes + plan.arrays);

    let mut wars = within_limit.min(count).min(plan.threads as u64).max(1);
    while wars > 1 && !memory::is_available(wars * bytes_a_war) {
        wars -= 1;
    }
    Ok(wars as usize)
}

/// How one seed's war ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WarRun {
    pub seed: u64,
    pub winner: Option<Winner>,
    pub ending: Ending,
    pub census: Census,
}

impl WarRun {
    /// `None` if it is cancelled before its end.
    fn play(mut war: War, max_ticks: u64, progress: &Progress) -> Option<Self> {
        war.tick_while(max_ticks, |_| !progress.is_cancelled());
        let ending = war.ending_within(max_ticks);
        if ending == Ending::Interrupted {
            return None;
        }

        progress.advance(1);
        Some(Self {
            seed: war.world().resource::<WarTables>().seed,
            winner: war.winner(),
            ending,
            census: war.census(),
        })
    }
}

/// The values that cut a sample into quarters, and its mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Quartiles {
    pub min: u64,
    pub lower_quartile: u64,
    pub median: u64,
    pub upper_quartile: u64,
    pub max: u64,
    pub mean: f64,
}
