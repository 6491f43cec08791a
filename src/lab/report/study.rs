//! Works out one scenario's chapter of a report.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use crate::input::InputError;
use crate::lab::paired::Paired;
use crate::lab::stalemates::StalemateGuard;
use crate::lab::verdict::Verdict;
use crate::lab::verify::{Claim, VERIFY_SEED};
use crate::lab::weights::{Weight, weights};
use crate::odds::{Bracket, Pilot};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Explanation, Extent, Job};
use crate::strategy;
use crate::text::percent;

const MAX_STRATEGIES: usize = 12;
const USUAL_RUNS: u64 = 20_000;
/// Long fights get fewer runs, but at least this many.
const MIN_RUNS: u64 = 100;
const TURNS_A_JOB: f64 = 300e6;
const TURNS_EXPLAINED: f64 = 30e6;
pub(super) const BEST_PLAY_TOLERANCE: f64 = 1e-4;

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
pub(crate) struct ReportSubject {
    /// What a command calls it: a path, or a built-in's name.
    argument: String,
    strategies: Vec<String>,
    /// One for each strategy.
    jobs: Vec<Job>,
    claims: Vec<Claim>,
}

impl ReportSubject {
    pub fn new(
        argument: &str,
        scenario: Arc<Scenario>,
        brief: &Brief,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let count = brief.strategies.len();
        if count > MAX_STRATEGIES {
            return Err(InputError::new(format!(
                "a report takes at most {MAX_STRATEGIES} strategies, not {count}"
            )));
        }
        let mut subject = Self {
            argument: argument.into(),
            strategies: Vec::new(),
            jobs: Vec::new(),
            claims: Claim::all(&scenario, progress)?,
        };

        let wanted = if brief.strategies.is_empty() {
            own_strategies(&scenario)
        } else {
            brief.strategies.clone()
        };
        for strategy in wanted {
            let pilot = Pilot::from_argument(&strategy, &scenario, &progress.part())
                .map_err(|error| error.prefaced(&format!("for {argument}, ")))?;
            let rules = pilot.to_string();
            let is_new = subject
                .jobs
                .iter()
                .all(|job| job.pilot.to_string() != rules);
            if is_new && subject.jobs.len() < MAX_STRATEGIES {
                subject.strategies.push(strategy);
                subject.jobs.push(Job {
                    max_turns: brief.max_turns,
                    threads: brief.threads,
                    ..Job::new(scenario.clone(), pilot, brief.seed)
                });
            }
        }
        Ok(subject)
    }

    /// The files that it was read from.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.jobs.iter().flat_map(Job::inputs)
    }

    /// `None` if it is cancelled. `whole` counts the runs of one step at a time.
    pub fn study(self, brief: &Brief, whole: &Progress) -> Result<Option<Chapter>, InputError> {
        let progress = &whole.with_own_warnings();
        let studied = &self.jobs[0];
        let scenario = studied.scenario.clone();
        progress.warnings().extend(scenario.warnings());
        for job in &self.jobs {
            job.warn_of_dead_rules(progress);
        }

        let extent = Extent {
            first_run: 0,
            runs: brief.runs.unwrap_or_else(|| self.usual_runs(progress)),
            target_error: None,
        };
        let paired = Paired::play(&self.jobs, extent, progress, |_| {});

        let mean_turns = paired.tallies[0].mean_turns();
        let explained_runs = affordable_runs(TURNS_EXPLAINED, mean_turns).min(extent.runs);
        progress.restart(explained_runs);
        let explained_job = paired.guards[0].limited(studied);
        let why = explained_job.explain(0..explained_runs, progress);

        // Its warnings would repeat those of the comparison.
        let weights = weights(studied, extent, &progress.with_own_warnings(), drop);

        progress.restart(0);
        let lineup = scenario.lineup();
        let best_play = Bracket::within_budget(&lineup, None, BEST_PLAY_TOLERANCE, progress);
        let verdicts = Claim::decide_all(&self.claims, VERIFY_SEED, brief.threads, progress);
        if progress.is_cancelled() {
            return Ok(None);
        }

        let warnings = progress.warnings().all();
        whole.warnings().extend(&warnings);
        Ok(Some(Chapter {
            argument: self.argument,
            scenario,
            strategies: self.strategies,
            rules: self.jobs.iter().map(|job| job.pilot.to_string()).collect(),
            paired,
            best_play,
            why,
            weights: weights?,
            verdicts,
            warnings,
        }))
    }

    /// As many as the strategy with the longest fights can afford.
    fn usual_runs(&self, progress: &Progress) -> u64 {
        progress.restart(0);
        let mut runs = USUAL_RUNS;
        for job in &self.jobs {
            let (_, probe) = StalemateGuard::probe(job, progress);
            runs = runs.min(affordable_runs(TURNS_A_JOB, probe.mean_turns()));
        }
        runs
    }
}

fn affordable_runs(turns: f64, mean_turns: f64) -> u64 {
    ((turns / mean_turns.max(1.0)) as u64).max(MIN_RUNS)
}

/// The strategies that its expectations have in mind, and then the built-in ones that suit its hero.
fn own_strategies(scenario: &Scenario) -> Vec<String> {
    let mut strategies = Vec::new();
    for expectation in &scenario.expectations {
        if !Pilot::names_best(&expectation.strategy.text) {
            strategies.push(scenario.strategy_argument(expectation));
        }
    }
    strategies.push(strategy::DEFAULT.into());
    if scenario.hero.profile.has_usual_moves() {
        strategies.push("careful".into());
    }
    strategies
}

/// One scenario's part of a report.
pub(crate) struct Chapter {
    pub(super) argument: String,
    pub(super) scenario: Arc<Scenario>,
    pub(super) strategies: Vec<String>,
    /// Each strategy in canonical form.
    pub(super) rules: Vec<String>,
    pub(super) paired: Paired,
    best_play: Bracket,
    /// This and the weights are of the first strategy.
    pub(super) why: Explanation,
    pub(super) weights: Vec<Weight>,
    pub(super) verdicts: Vec<Verdict>,
    pub(super) warnings: Vec<String>,
}

impl Chapter {
    /// Bounds that are farther apart than this aren't drawn as one chance.
    const WIDEST_SOLVED: f64 = 0.01;

    /// Best play's chance, if the solver came near enough to it.
    pub(super) fn solved_best_play(&self) -> Option<Bracket> {
        (self.best_play.width() <= Self::WIDEST_SOLVED).then_some(self.best_play)
    }

    pub(super) fn best_play_text(&self) -> String {
        let best = self.best_play;
        if best.width() <= Self::WIDEST_SOLVED * best.upper {
            percent(best.middle())
        } else if best.width() > 1.0 - Self::WIDEST_SOLVED {
            "not solved".into()
        } else {
            best.to_string()
        }
    }

    /// The mean length of a strategy's fights, of which unfinished runs give only a lower bound.
    pub(super) fn mean_turns_text(&self, strategy: usize) -> String {
        let tally = &self.paired.tallies[strategy];
        if self.paired.guards[strategy].is_endless() {
            "no bound".into()
        } else if tally.unfinished() > 0 {
            format!("over {:.1}", tally.mean_turns())
        } else {
            format!("{:.1}", tally.mean_turns())
        }
    }
}
