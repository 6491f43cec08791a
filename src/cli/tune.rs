use serde_json::json;

use super::failure::{Failure, Outcome};
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{named, note, print, print_json, with_bar};
use super::sweep::VARY_HELP;
use crate::input::chance;
use crate::lab::{self, Point, Vary, default_tolerance};
use crate::output::{WriteError, check_writable, write_atomically};
use crate::progress::Progress;
use crate::strategy;
use crate::text::printable;

/// Find the value of a stat that gives a target chance to win
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy tune scuba --vary ScubaArgentine.life=1..200 --target 0.5\n  dwemthy tune mine.toml --vary GoblinKing.life=50..300 --target 60% --write"
)]
pub(super) struct Tune {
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

impl Tune {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let (vary, target) = (Vary::parse(&self.vary, &job.scenario)?, self.target);
        let tolerance = self.tolerance.unwrap_or_else(|| default_tolerance(target));
        if self.write {
            // A file that can't take the value is found out before the search, not after it.
            job.scenario.file_with(&[vary.target.at(vary.last)])?;
            let path = job.scenario.own_file()?;
            check_writable(path).map_err(|cause| WriteError::new(path, cause))?;
        }
        let tune = lab::Tune {
            job: &job,
            vary: &vary,
            target,
            tolerance,
            extent,
            progress,
        };
        let Some(tuned) = with_bar(progress, "runs", || tune.run(drop))? else {
            note("Interrupted before a value was settled.");
            return Err(Failure::Interrupted);
        };
        let verdict = tuned.verdict(&vary, target);
        let Point {
            values,
            win_rate,
            interval,
            unfinished,
        } = &tuned.nearest;
        let file = self.write.then(|| job.scenario.own_file()).transpose()?;
        let written = file.filter(|_| tuned.is_found);
        if let Some(path) = written {
            let text = job.scenario.file_with(&[vary.target.at(values[0])]);
            let text = text.inspect_err(|_| note(&verdict))?;
            write_atomically(path, text.as_bytes()).inspect_err(|_| note(&verdict))?;
        }
        if !self.simulation.json {
            let outcome = if tuned.is_found {
                "now has that value"
            } else {
                "is left as it was"
            };
            let outcome =
                file.map(|path| format!("{} {outcome}.\n", printable(&path.to_string_lossy())));
            return Ok(print(format!(
                "{verdict}\nSeed {}.\n{}",
                job.seed,
                outcome.unwrap_or_default()
            ))?);
        }
        let found = tuned.is_found.then_some(&tuned.nearest);
        let result = json!({
            "value": found.map(|_| values[0]),
            "win_rate": found.map(|_| win_rate),
            "interval": found.map(|_| interval),
            "nearest": { "value": values[0], "win_rate": win_rate, "interval": interval, "unfinished": unfinished },
            "unfinished": tuned.unfinished,
            "target": target,
            "tolerance": tolerance,
            "seed": job.seed,
            "verdict": verdict,
            "stat": vary.target.label,
            "written": written.map(|path| path.to_string_lossy()),
        });
        Ok(print_json(&named(result, &job.scenario, Some(&job.pilot)))?)
    }
}
