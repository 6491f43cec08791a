use serde_json::json;

use super::failure::{Failure, Outcome};
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{note, print, print_json, with_bar};
use super::sweep::VARY_HELP;
use crate::input::chance;
use crate::lab::{self, Point, Vary, default_tolerance};
use crate::progress::Progress;
use crate::strategy;

/// Find the value of a stat that gives a target chance to win
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy tune scuba --vary ScubaArgentine.life=1..200 --target 0.5")]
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
    #[command(flatten)]
    simulation: Simulation,
}

impl Tune {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let (vary, target) = (Vary::parse(&self.vary, &job.scenario)?, self.target);
        let tolerance = self.tolerance.unwrap_or_else(|| default_tolerance(target));
        let tune = lab::Tune { job: &job, vary: &vary, target, tolerance, extent, progress };
        let Some(tuned) = with_bar(progress, "runs", || tune.run(drop))? else {
            note("Interrupted before a value was settled.");
            return Err(Failure::Interrupted);
        };
        let verdict = tuned.verdict(&vary, target);
        if !self.simulation.json {
            return Ok(print(format!("{verdict}\nSeed {}.\n", job.seed))?);
        }
        let Point { values, win_rate, interval, unfinished } = &tuned.nearest;
        let found = tuned.is_found.then_some(&tuned.nearest);
        Ok(print_json(&json!({
            "value": found.map(|_| values[0]),
            "win_rate": found.map(|_| win_rate),
            "interval": found.map(|_| interval),
            "nearest": { "value": values[0], "win_rate": win_rate, "interval": interval, "unfinished": unfinished },
            "unfinished": tuned.unfinished,
            "target": target,
            "tolerance": tolerance,
            "seed": job.seed,
            "verdict": verdict,
        }))?)
    }
}
