//! Measures how often the heroes win a war, by as few wars as decide a band.

use super::measurement::Measurement;
use super::sequential::SequentialRate;
use super::verdict::Evidence;
use crate::input::InputError;
use crate::progress::Progress;
use crate::scenario::{Band, Expectation, Scenario};
use crate::strategy;
use crate::text::plural;
use crate::war::runs::{WarRun, WarRuns};
use crate::war::{Ending, Plan, Winner};

const MAX_WARS: u64 = 10_000;
/// Large wars are given up sooner: after this many, once their creatures times their ticks pass the next.
const MIN_WARS_TO_GIVE_UP: u64 = 200;
const MAX_CREATURE_TICKS: u64 = 20_000_000_000;
const WARS_A_THREAD_IN_A_BATCH: u64 = 4;

pub(super) struct WarClaim {
    plan: Plan,
}

impl WarClaim {
    /// `scenario` has the expectation's settings.
    pub fn new(
        expectation: &Expectation,
        scenario: &Scenario,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let ordered = scenario.with_expected_orders(expectation)?;
        let argument = scenario.strategy_argument(expectation);
        let own_strategy = (argument != strategy::DEFAULT).then_some(&*argument);
        let any_seed = 0;
        let plan = Plan::of_scenario(ordered.into(), own_strategy, any_seed, progress.warnings())
            .map_err(|error| match own_strategy {
            Some(_) => scenario.fault(&expectation.strategy, &format!("in {error}")),
            None => error,
        })?;
        plan.armies()?;
        Ok(Self { plan })
    }

    /// Plays the wars of `seed` and those after it, as `war --runs` does.
    pub fn measure(
        &self,
        band: Band,
        seed: u64,
        threads: usize,
        progress: &Progress,
    ) -> Measurement {
        let mut plan = self.plan.clone();
        plan.threads = threads;
        let max_ticks = plan.default_max_ticks();
        let batch_size = WARS_A_THREAD_IN_A_BATCH * threads as u64;

        let mut sample = SampledWars::default();
        while !sample.is_enough_for(band) && !progress.is_cancelled() {
            plan.seed = seed.wrapping_add(sample.wars);
            let batch = match WarRuns::play(&plan, batch_size, max_ticks, progress) {
                Ok(batch) => batch,
                Err(error) => {
                    progress.warnings().add(error.cause());
                    break;
                }
            };
            // It stops at the same war however large the batch, and so whatever the threads.
            for run in &batch.0 {
                if !sample.is_enough_for(band) {
                    sample.add(run, plan.heroes + plan.arrays);
                }
            }
        }

        if sample.unfinished > 0 {
            progress.warnings().add(format!(
                "{} reached the limit of {} undecided, and may have been won or lost; give [war] a limit",
                plural(sample.unfinished, "war"),
                plural(max_ticks, "tick")
            ));
        }
        sample.win_rate()
    }
}

#[derive(Default)]
struct SampledWars {
    wars: u64,
    unfinished: u64,
    creature_ticks: u64,
    wins: SequentialRate,
    /// A war that the tick limit stopped may yet have been won.
    possible_wins: SequentialRate,
}

impl SampledWars {
    fn add(&mut self, run: &WarRun, creatures: u64) {
        let is_won = run.winner == Some(Winner::Heroes);
        let is_unfinished = run.ending == Ending::TickLimit;
        self.wars += 1;
        self.unfinished += u64::from(is_unfinished);
        let work = creatures.saturating_mul(run.census.tick);
        self.creature_ticks = self.creature_ticks.saturating_add(work);
        self.wins.add(is_won);
        self.possible_wins.add(is_won || is_unfinished);
    }

    fn is_enough_for(&self, band: Band) -> bool {
        let is_decided = self.wars > 0 && band.holds(self.win_rate().interval).is_some();
        let is_too_costly =
            self.wars >= MIN_WARS_TO_GIVE_UP && self.creature_ticks >= MAX_CREATURE_TICKS;
        is_decided || is_too_costly || self.wars >= MAX_WARS || self.is_hopeless_for(band)
    }

    /// Whether the unfinished wars alone keep the interval across an end, however narrow it gets.
    fn is_hopeless_for(&self, band: Band) -> bool {
        let [_, sure_wins_at_most] = self.wins.interval();
        let [possible_wins_at_least, _] = self.possible_wins.interval();
        let gap = sure_wins_at_most..possible_wins_at_least;
        gap.contains(&band.low) || gap.contains(&band.high)
    }

    fn win_rate(&self) -> Measurement {
        let [lower, _] = self.wins.interval();
        let [_, upper] = self.possible_wins.interval();
        Measurement {
            value: self.wins.share(),
            interval: [lower, upper],
            evidence: Evidence::Simulated { runs: self.wars },
        }
    }
}
