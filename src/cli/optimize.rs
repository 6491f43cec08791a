//! `dwemthy optimize`: the search for a strategy.

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::failure::CommandResult;
use super::options::{SCENARIO_HELP, SeedAndThreads, Settings, count};
use super::output::{print, print_json, with_bar};
use crate::optimize::{Optimize, Optimized};
use crate::progress::Progress;
use crate::sim::{DEFAULT_MAX_TURNS, Job, Tally};
use crate::strategy::{self, Strategy};
use crate::text::{grouped, printable};

/// Search for a short strategy that wins often
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy optimize marsh\n  dwemthy optimize crypt --effort 0.1 --json"
)]
pub(super) struct OptimizeArgs {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Multiplies the search's work, from 0.001 to 1000
    #[arg(long, value_name = "X", default_value = "1", value_parser = parse_effort)]
    effort: f64,
    /// Fresh runs to measure the strategy on [default: 1000000, or fewer where they are long]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=1 << 40))]
    runs: Option<u64>,
    /// A run that reaches this many turns undecided is no win [default: 1000000]
    #[arg(long, value_name = "N", value_parser = count::<u32>(1..=u32::MAX))]
    max_turns: Option<u32>,
    #[command(flatten)]
    machine: SeedAndThreads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn parse_effort(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(effort @ 0.001..=1000.0) => Ok(effort),
        _ => Err("it must be a number from 0.001 to 1000"),
    }
}

impl OptimizeArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let scenario = self.settings.open(&self.scenario, progress)?;
        let usual = Strategy::parse(strategy::DEFAULT, &scenario)?;
        let max_turns = self.max_turns.and_then(NonZeroU32::new);
        let job = Job {
            max_turns: max_turns.unwrap_or(DEFAULT_MAX_TURNS),
            threads: self.machine.threads(),
            ..Job::new(scenario, usual, self.machine.seed())
        };
        let search = Optimize {
            job: &job,
            effort: self.effort,
            runs: self.runs,
            progress,
        };
        let found = with_bar(progress, "steps", || search.run(|_, _| {}))?;

        if self.json {
            print_json(&result_json(&job, &found))?;
        } else {
            print(result_text(&job, &found))?;
        }
        Ok(())
    }
}

fn result_json(job: &Job, found: &Optimized) -> Value {
    let measured = (found.tally.runs() > 0).then_some(&found.tally);
    json!({
        "scenario": job.scenario.name(),
        "strategy": found.strategy.to_string(),
        "win_rate": measured.map(Tally::win_rate),
        "interval": measured.map(Tally::interval),
        "runs": found.tally.runs(),
        "unfinished": found.tally.unfinished(),
        "best_play": found.best_play,
        "share_of_best_play": found.share_of_best_play(),
        "strategies_tried": found.strategies_tried,
        "seed": job.seed,
    })
}

/// The search's runs can't show that its answer beats every strategy that it tried, so this doesn't say so.
fn result_text(job: &Job, found: &Optimized) -> String {
    let mut text = format!(
        "{}, seed {}: the strategy chosen, of {} tried\n\n",
        printable(job.scenario.name()),
        job.seed,
        grouped(found.strategies_tried)
    );
    for rule in found.strategy.lines(&job.scenario) {
        text += &format!("  {}\n", printable(&rule));
    }
    format!("{text}\n{}\n", found.verdict().join("\n"))
}
