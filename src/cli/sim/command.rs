//! The flags of `sim`, and its steps: play the runs, replay them, weigh the stats, report.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::text::{explanation_text, report_text, title_text};
use crate::cli::failure::CommandResult;
use crate::cli::options::{STRATEGY_HELP, Simulation};
use crate::cli::output::{ReportStream, captioned, note, with_bar};
use crate::lab::{Caveats, StalemateGuard, weights, weights_table};
use crate::output::Output;
use crate::progress::Progress;
use crate::sim::{Explanation, Extent, Job, SimReport, Timing};
use crate::strategy;
use crate::text::plural;

/// Play many runs of a strategy, and report how often it wins
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy sim scuba --strategy bomb --target-error 0.001
  dwemthy sim classic --strategy farmer --runs 100000
  dwemthy sim scuba --weights --runs 1000000
  dwemthy sim crypt --why --set Knight.ac=17 --each runs.csv")]
pub struct SimArgs {
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT, help = STRATEGY_HELP)]
    strategy: String,
    /// Also measure what one more point of each hero stat is worth
    #[arg(long)]
    weights: bool,
    /// Also report life left, damage by foe and by move, and how often each rule fired; it replays the runs slowly
    #[arg(long)]
    why: bool,
    /// Write a CSV row for each run; - is standard output
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    #[command(flatten)]
    simulation: Simulation,
}

#[derive(Serialize)]
struct SimJson {
    #[serde(flatten)]
    report: SimReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Explanation>,
}

impl SimArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let (mut job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let each = match &self.each {
            Some(path) => Some(Output::guarded_early(path, job.inputs())?),
            None => None,
        };
        job.warn_of_dead_rules(progress);

        // The lengths of runs are part of the result, so a limit of the user's is played to.
        let mut guard = StalemateGuard::default();
        let unlimited_job = job.clone();
        if self.simulation.max_turns.is_none() {
            guard = StalemateGuard::of(&job, progress);
            job = guard.limited(&job);
        }

        let report = play(&job, guard, extent, progress);
        let same_runs = Extent {
            runs: report.runs,
            target_error: None,
            ..extent
        };
        let why = self.replay(&job, same_runs, each.as_ref(), progress)?;
        let weights = if self.weights && !progress.is_cancelled() {
            let weigh = || weights(&unlimited_job, same_runs, progress, drop);
            Some(with_bar(progress, "runs", weigh)?)
        } else {
            None
        };

        let out = ReportStream::beside(&each);
        if self.simulation.json {
            let weights = weights.map(|weights| {
                let weights = weights.iter();
                weights
                    .map(|(stat, weight)| (stat.to_string(), json!(weight)))
                    .collect()
            });
            return Ok(out.print_json(&SimJson {
                report,
                weights,
                why,
            })?);
        }

        let mut text = title_text(&job);
        text += &report_text(&report, Some(&job.scenario));
        if let Some(why) = why {
            text += &explanation_text(&why);
        }
        if let Some(weights) = weights {
            text += &captioned(&[weights_table(&weights)]);
        }
        Ok(out.print(text)?)
    }

    /// Plays the runs again for `--each` and `--why`, and gives what `--why` asks for.
    fn replay(
        &self,
        job: &Job,
        extent: Extent,
        each: Option<&Output>,
        progress: &Progress,
    ) -> CommandResult<Option<Explanation>> {
        if progress.is_cancelled() {
            if each.is_some() {
                note("No rows were written for --each.");
            }
            return Ok(None);
        }

        let runs = extent.first_run..extent.first_run + extent.runs;
        progress.restart(extent.runs);
        let replay = || match each {
            Some(each) if self.why => each
                .stream(|out| job.write_each(runs, progress, out))
                .map(Some),
            Some(each) => each.stream_while_read(|out| job.write_each(runs, progress, out)),
            None if self.why => Ok(Some(job.explain(runs, progress))),
            None => Ok(None),
        };
        let explanation = with_bar(progress, "runs replayed", replay)?;

        if let Some(explanation) = &explanation
            && explanation.runs < extent.runs
        {
            let replayed = plural(explanation.runs, "run");
            note(format_args!("Interrupted after replaying {replayed}."));
        }
        Ok(if self.why { explanation } else { None })
    }
}

fn play(job: &Job, guard: StalemateGuard, extent: Extent, progress: &Progress) -> SimReport {
    progress.restart(extent.known_runs());
    let started = Instant::now();
    let tally = with_bar(progress, "runs", || job.run_extent(extent, progress));
    let timing = Timing::new(job, started.elapsed(), tally.turns());
    let report = SimReport::new(job, &tally, extent.first_run, timing);

    if progress.is_cancelled() {
        let runs = plural(report.runs, "run");
        note(format_args!(
            "Interrupted. This is the result of the first {runs}."
        ));
    }
    let mut caveats = Caveats::default();
    caveats.add(&tally, guard);
    caveats.report(job, extent, progress);
    report
}
