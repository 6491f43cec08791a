//! All that the lab can say of some scenarios, for a page to send to a team.

mod commands;
mod curve;
mod page;

use std::num::NonZeroU32;
use std::sync::Arc;

pub(crate) use page::html;

use super::{Claim, Paired, VERIFY_SEED, Verdict, Weight, weights};
use crate::input::InputError;
use crate::odds::{Bracket, Pilot};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Explanation, Extent, Job};
use crate::strategy;

const MAX_STRATEGIES: usize = 12;
const USUAL_RUNS: u64 = 20_000;
/// A few runs show how long fights are, and long ones then get fewer.
const PROBE_RUNS: u64 = 100;
const TURNS_A_JOB: f64 = 300e6;
const TURNS_EXPLAINED: f64 = 30e6;
const BEST_PLAY_TOLERANCE: f64 = 1e-4;

/// What is asked of every scenario.
#[derive(Clone, Debug)]
pub(crate) struct Brief {
    /// As `--strategy` takes them. The first is studied closely. Without any, each scenario's own are taken.
    pub strategies: Vec<String>,
    /// Without it, 20,000, or fewer where fights are long.
    pub runs: Option<u64>,
    pub seed: u64,
    pub max_turns: NonZeroU32,
    pub threads: usize,
}

/// A scenario, checked and ready for the long work.
pub(crate) struct Subject {
    /// What a command calls it: a path, or a built-in's name.
    argument: String,
    strategies: Vec<String>,
    /// One for each strategy.
    jobs: Vec<Job>,
    claims: Vec<Claim>,
}

/// One scenario's part of a report.
pub(crate) struct Chapter {
    argument: String,
    scenario: Arc<Scenario>,
    strategies: Vec<String>,
    /// In canonical form.
    rules: Vec<String>,
    paired: Paired,
    best_play: Bracket,
    /// These two are of the first strategy.
    why: Explanation,
    weights: Vec<Weight>,
    verdicts: Vec<Verdict>,
    warnings: Vec<String>,
}

impl Subject {
    pub fn new(
        argument: &str,
        scenario: Arc<Scenario>,
        brief: &Brief,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        if brief.strategies.len() > MAX_STRATEGIES {
            let count = brief.strategies.len();
            return Err(InputError::new(format!(
                "a report takes at most {MAX_STRATEGIES} strategies, not {count}"
            )));
        }
        let claims = Claim::all(&scenario, progress)?;
        let asked = if brief.strategies.is_empty() {
            own_strategies(&scenario)
        } else {
            brief.strategies.clone()
        };
        let (mut strategies, mut jobs) = (Vec::new(), Vec::<Job>::new());
        for strategy in asked {
            let pilot = Pilot::from_argument(&strategy, &scenario, &progress.part());
            let pilot = pilot.map_err(|error| error.prefaced(&format!("for {argument}, ")))?;
            if jobs.len() < MAX_STRATEGIES
                && jobs
                    .iter()
                    .all(|job| job.pilot.to_string() != pilot.to_string())
            {
                let job = Job::new(scenario.clone(), pilot, brief.seed);
                jobs.push(Job {
                    max_turns: brief.max_turns,
                    threads: brief.threads,
                    ..job
                });
                strategies.push(strategy);
            }
        }
        Ok(Self {
            argument: argument.into(),
            strategies,
            jobs,
            claims,
        })
    }

    /// The files that it was read from.
    pub fn inputs(&self) -> impl Iterator<Item = std::path::PathBuf> {
        self.jobs.iter().flat_map(Job::inputs)
    }

    /// `None` if it is cancelled. `progress` counts the runs of one step at a time.
    pub fn study(self, brief: &Brief, whole: &Progress) -> Result<Option<Chapter>, InputError> {
        let Self {
            argument,
            strategies,
            jobs,
            claims,
        } = self;
        let (first, progress) = (&jobs[0], &whole.with_own_warnings());
        progress.warnings().extend(first.scenario.warnings());
        jobs.iter().for_each(|job| job.warn_of_dead_rules(progress));
        progress.restart(0);
        let affordable = |turns: f64, mean: f64| ((turns / mean.max(1.0)) as u64).max(PROBE_RUNS);
        let runs = brief.runs.unwrap_or_else(|| {
            let longest = jobs
                .iter()
                .map(|job| job.run(0..PROBE_RUNS, progress).mean_turns())
                .fold(0.0, f64::max);
            affordable(TURNS_A_JOB, longest).min(USUAL_RUNS)
        });
        let extent = Extent {
            first_run: 0,
            runs,
            target_error: None,
        };
        let paired = Paired::play(&jobs, extent, progress, |_| {});
        let explained = affordable(TURNS_EXPLAINED, paired.tallies[0].mean_turns()).min(runs);
        progress.restart(explained);
        let why = first.explain(0..explained, progress);
        // Its stalemates would repeat those of the comparison.
        let weights = weights(first, extent, &progress.with_own_warnings(), drop);
        progress.restart(0);
        let best_play = Bracket::within_budget(
            &first.scenario.lineup(),
            None,
            BEST_PLAY_TOLERANCE,
            progress,
        );
        let verdicts = claims
            .iter()
            .map_while(|claim| claim.decide(VERIFY_SEED, brief.threads, progress));
        let verdicts = verdicts.flatten().collect();
        if progress.is_cancelled() {
            return Ok(None);
        }
        let warnings = progress.warnings().all();
        whole.warnings().extend(&warnings);
        Ok(Some(Chapter {
            argument,
            scenario: first.scenario.clone(),
            strategies,
            rules: jobs.iter().map(|job| job.pilot.to_string()).collect(),
            paired,
            best_play,
            why,
            weights: weights?,
            verdicts,
            warnings,
        }))
    }
}

/// The players that its expectations have in mind, and then the built-in ones that suit its hero.
fn own_strategies(scenario: &Scenario) -> Vec<String> {
    let expected = scenario
        .expectations
        .iter()
        .filter(|expectation| !Pilot::names_best(&expectation.strategy.text));
    let expected = expected.map(|expectation| scenario.strategy_argument(expectation));
    let careful = scenario.hero.profile.has_usual_moves().then_some("careful");
    expected
        .chain(
            [strategy::DEFAULT]
                .into_iter()
                .chain(careful)
                .map(String::from),
        )
        .collect()
}
