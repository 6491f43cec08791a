use std::num::NonZeroU32;
use std::path::PathBuf;

use serde_json::json;

use super::failure::Outcome;
use super::options::{Machine, SCENARIO_HELP, Settings, count};
use super::output::{print, print_json, with_bar};
use crate::optimize::{self, Optimized};
use crate::progress::Progress;
use crate::sim::{DEFAULT_MAX_TURNS, Doubts, Extent, Job};
use crate::strategy::{self, Strategy};
use crate::text::{grouped, printable};

/// Search for a short strategy that wins often
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy optimize marsh\n  dwemthy optimize crypt --effort 0.1 --json"
)]
pub(super) struct Optimize {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Multiplies the search's work, from 0.001 to 1000
    #[arg(long, value_name = "X", default_value = "1", value_parser = effort)]
    effort: f64,
    /// Fresh runs to measure the strategy on [default: 1000000, or fewer where they are long]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=1 << 40))]
    runs: Option<u64>,
    /// A run that reaches this many turns undecided is no win [default: 1000000]
    #[arg(long, value_name = "N", value_parser = count::<u32>(1..=u32::MAX))]
    max_turns: Option<u32>,
    #[command(flatten)]
    machine: Machine,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|effort| (0.001..=1000.0).contains(effort))
        .ok_or("it must be a number from 0.001 to 1000")
}

impl Optimize {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenario = self.settings.open(&self.scenario, progress)?;
        let usual = Strategy::parse(strategy::DEFAULT, &scenario)?;
        let job = Job {
            max_turns: self
                .max_turns
                .and_then(NonZeroU32::new)
                .unwrap_or(DEFAULT_MAX_TURNS),
            threads: self.machine.threads(),
            ..Job::new(scenario, usual, self.machine.seed())
        };
        let search = optimize::Optimize {
            job: &job,
            effort: self.effort,
            runs: self.runs,
            progress,
        };
        let found = with_bar(progress, "steps", || search.run(|_, _| {}))?;
        let Optimized {
            strategy,
            tally,
            best_play,
            strategies_tried,
        } = &found;
        let job = Job {
            pilot: strategy.clone().into(),
            ..job
        };
        Doubts::of([tally]).report(
            &job,
            Extent {
                first_run: 0,
                runs: tally.runs(),
                target_error: None,
            },
            progress,
        );
        let measured = (tally.runs() > 0).then_some(tally);
        if self.json {
            return Ok(print_json(&json!({
                "scenario": job.scenario.name(),
                "strategy": strategy.to_string(),
                "win_rate": measured.map(|tally| tally.win_rate()),
                "interval": measured.map(|tally| tally.interval()),
                "runs": tally.runs(),
                "unfinished": tally.unfinished(),
                "best_play": best_play,
                "share_of_best_play": found.share_of_best_play(),
                "strategies_tried": strategies_tried,
                "seed": job.seed,
            }))?);
        }
        let mut text = format!(
            "{}, seed {}: the best of {} strategies\n\n",
            printable(job.scenario.name()),
            job.seed,
            grouped(strategies_tried)
        );
        text.extend(
            strategy
                .lines(&job.scenario)
                .map(|rule| format!("  {}\n", printable(&rule))),
        );
        text.extend(
            ["".into()]
                .into_iter()
                .chain(found.verdict())
                .map(|line: String| line + "\n"),
        );
        Ok(print(text)?)
    }
}
