//! `dwemthy tune`: the value of a stat that gives a target chance.

use std::path::Path;

use serde_json::{Value, json};

use super::failure::{CommandResult, Failure};
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{named, note, print, print_json, with_bar};
use super::sweep::VARY_HELP;
use crate::input::chance;
use crate::lab::{Tune, Tuned, Vary, default_tolerance};
use crate::output::{WriteError, write_atomically};
use crate::platform::files::check_writable;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::strategy;
use crate::text::printable;

/// Find the value of a stat that gives a target chance to win
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy tune scuba --vary ScubaArgentine.life=1..200 --target 0.5\n  dwemthy tune mine.toml --vary GoblinKing.life=50..300 --target 60% --write"
)]
pub(super) struct TuneArgs {
    #[arg(long, value_name = "RANGE", help = VARY_HELP)]
    vary: String,
    /// The chance wanted, from 0 to 1
    #[arg(long, value_name = "CHANCE", value_parser = chance)]
    target: f64,
    /// How near counts as found [default: 0.02, and less for a target near 0 or 1]
    #[arg(long, value_name = "E", value_parser = chance)]
    tolerance: Option<f64>,
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT, help = STRATEGY_HELP)]
    strategy: String,
    /// Put the value in the scenario's file, if one is found; its comments are kept
    #[arg(long, conflicts_with = "set")]
    write: bool,
    #[command(flatten)]
    simulation: Simulation,
}

impl TuneArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let (job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let vary = Vary::parse(&self.vary, &job.scenario)?;
        let file = if self.write {
            Some(writable_file(&job.scenario, &vary)?)
        } else {
            None
        };

        let tune = Tune {
            job: &job,
            vary: &vary,
            target: self.target,
            tolerance: self.tolerance.unwrap_or(default_tolerance(self.target)),
            extent,
            progress,
        };
        let Some(tuned) = with_bar(progress, "runs", || tune.run(drop))? else {
            note("Interrupted before a value was settled.");
            return Err(Failure::Interrupted);
        };

        let verdict = tuned.verdict(&vary, self.target);
        let mut written = None;
        if let Some(path) = file
            && tuned.is_found
        {
            // The answer took long to find, so a failed write must not lose it.
            write_value(path, &job.scenario, &vary, &tuned).inspect_err(|_| note(&verdict))?;
            written = Some(path);
        }

        if self.simulation.json {
            let result = result_json(&tune, &tuned, written);
            print_json(&named(result, &job.scenario, Some(&job.pilot)))?;
            return Ok(());
        }
        let mut text = format!("{verdict}\nSeed {}.\n", job.seed);
        if let Some(path) = file {
            let outcome = if tuned.is_found {
                "now has that value"
            } else {
                "is left as it was"
            };
            text += &format!("{} {outcome}.\n", printable(&path.to_string_lossy()));
        }
        Ok(print(text)?)
    }
}

/// The scenario's own file. One that can't take the value is found out before the search, not after it.
fn writable_file<'a>(scenario: &'a Scenario, vary: &Vary) -> CommandResult<&'a Path> {
    scenario.file_with(&[vary.target.at(vary.last)])?;
    let path = scenario.own_file()?;
    check_writable(path).map_err(|cause| WriteError::new(path, cause))?;
    Ok(path)
}

fn write_value(path: &Path, scenario: &Scenario, vary: &Vary, tuned: &Tuned) -> CommandResult {
    let text = scenario.file_with(&[vary.target.at(tuned.nearest.values[0])])?;
    Ok(write_atomically(path, text.as_bytes())?)
}

fn result_json(tune: &Tune, tuned: &Tuned, written: Option<&Path>) -> Value {
    let nearest = &tuned.nearest;
    let found = tuned.is_found.then_some(nearest);
    json!({
        "value": found.map(|point| point.values[0]),
        "win_rate": found.map(|point| point.win_rate),
        "interval": found.map(|point| point.interval),
        "nearest": {
            "value": nearest.values[0],
            "win_rate": nearest.win_rate,
            "interval": nearest.interval,
            "unfinished": nearest.unfinished,
        },
        "unfinished": tuned.unfinished,
        "target": tune.target,
        "tolerance": tune.tolerance,
        "seed": tune.job.seed,
        "verdict": tuned.verdict(tune.vary, tune.target),
        "stat": tune.vary.target.label,
        "written": written.map(Path::to_string_lossy),
    })
}
