//! Playing many wars, for `--runs` and `--balance`.

use std::time::{Duration, Instant};

use super::start::WarStart;
use crate::cli::output::with_bar;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;
use crate::text::plural;
use crate::war::Ending;
use crate::war::Plan;
use crate::war::balance::{Balance, Finding};
use crate::war::moment::WarMoment;
use crate::war::runs::WarRuns;

pub struct WarExperiment {
    /// With the sizes that the search came to, if there was one.
    pub plan: Plan,
    /// Whether it is a saved war's, which no `--seed` can play again.
    pub is_of_saved_war: bool,
    /// The tick from which a saved war was played on.
    pub resumed_at: Option<u64>,
    /// The side whose size was sought, and what was found.
    pub search: Option<(Side, Balance)>,
    /// The wars that measure the plan. There are none if a search found no balance.
    pub runs: WarRuns,
    pub elapsed: Duration,
}

impl WarExperiment {
    /// Plays `count` wars, after finding the size that balances `side`, if one is given.
    pub fn play(
        start: WarStart,
        side: Option<Side>,
        count: u64,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let started = Instant::now();
        let mut experiment = Self {
            plan: start.plan().clone(),
            is_of_saved_war: start.file().is_some(),
            resumed_at: None,
            search: None,
            runs: WarRuns::default(),
            elapsed: Duration::ZERO,
        };

        let mut is_worth_measuring = true;
        if let Some(side) = side {
            progress.restart(0);
            let search = || Balance::find(&experiment.plan, side, max_ticks, progress);
            let balance = with_bar(progress, "wars played in the search", search)?;
            is_worth_measuring = matches!(balance.finding, Finding::Balanced);
            experiment.plan = balance.plan.clone();
            experiment.search = Some((side, balance));
        }
        if is_worth_measuring {
            progress.restart(count);
            let measure = || experiment.play_runs(start, count, max_ticks, progress);
            experiment.runs = with_bar(progress, "wars", measure)?;
        }

        experiment.elapsed = started.elapsed();
        progress
            .warnings()
            .extend(experiment.tick_limit_warning(max_ticks));
        Ok(experiment)
    }

    fn play_runs(
        &mut self,
        start: WarStart,
        count: u64,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<WarRuns, InputError> {
        if !matches!(start, WarStart::Resumed(..)) {
            return WarRuns::play(&self.plan, count, max_ticks, progress);
        }
        let mut war = start.into_war(max_ticks, progress)?;
        self.resumed_at = Some(war.census().tick);
        if war.is_over() {
            progress.warnings().add(
                "the war was saved at its end, so no dice can change it; --replay plays it from its start",
            );
        }
        let moment = WarMoment::of(&mut war);
        drop(war);
        moment.play_on(count, max_ticks, progress)
    }

    fn tick_limit_warning(&self, max_ticks: u64) -> Option<String> {
        let mut cut_short = self.runs.ended(Ending::TickLimit);
        if let Some((_, balance)) = &self.search {
            for (_, runs) in &balance.trials {
                cut_short += runs.ended(Ending::TickLimit);
            }
        }
        if cut_short == 0 {
            return None;
        }
        Some(format!(
            "{} reached the limit of {} undecided, which counts as no win; raise --ticks",
            plural(cut_short, "war"),
            plural(max_ticks, "tick")
        ))
    }
}
