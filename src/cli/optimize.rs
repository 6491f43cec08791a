use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde_json::json;

use super::failure::Outcome;
use super::options::{Machine, SCENARIO_HELP, count, open_scenario};
use super::output::{print, print_json, with_bar};
use crate::optimize::{self, Optimized};
use crate::progress::Progress;
use crate::sim::{DEFAULT_MAX_TURNS, Doubts, Extent, Job};
use crate::strategy::{self, Strategy};
use crate::text::{grouped, percent, plural, printable};

/// Search for a short strategy that wins often
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy optimize marsh\n  dwemthy optimize crypt --effort 0.1 --json")]
pub(super) struct Optimize {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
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
    text.parse().ok().filter(|effort| (0.001..=1000.0).contains(effort)).ok_or("it must be a number from 0.001 to 1000")
}

impl Optimize {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenario = open_scenario(&self.scenario, progress)?;
        let usual = Strategy::parse(strategy::DEFAULT, &scenario)?;
        let job = Job {
            max_turns: self.max_turns.and_then(NonZeroU32::new).unwrap_or(DEFAULT_MAX_TURNS),
            threads: self.machine.threads(),
            ..Job::new(scenario, usual, self.machine.seed())
        };
        let search = optimize::Optimize { job: &job, effort: self.effort, runs: self.runs, progress };
        let found = with_bar(progress, "steps", || search.run(|_, _| {}))?;
        let Optimized { strategy, tally, best_play, strategies_tried } = &found;
        let job = Job { pilot: strategy.clone().into(), ..job };
        Doubts::of([tally]).report(&job, Extent { first_run: 0, runs: tally.runs(), target_error: None }, progress);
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
        text.extend(strategy.lines(&job.scenario).map(|rule| format!("  {}\n", printable(&rule))));
        let [low, high] = tally.interval().map(percent);
        let _ = match measured {
            Some(tally) => writeln!(
                text,
                "\nWin rate {} (95% interval {low} to {high}), on {}",
                percent(tally.win_rate()),
                plural(tally.runs(), "fresh run")
            ),
            None => writeln!(text, "\nIt was interrupted before this was measured."),
        };
        let _ = match (best_play, found.share_of_best_play()) {
            (Some(best), Some(_)) if tally.interval()[1] >= best.lower => {
                writeln!(text, "Best play wins {best}, which these runs can't tell from it.")
            }
            (Some(best), Some(share)) => {
                writeln!(text, "Best play wins {best}; this reaches {:.1}% of that.", 100.0 * share)
            }
            (Some(best), None) => writeln!(text, "Best play wins {best}."),
            (None, _) if progress.is_cancelled() => Ok(()),
            (None, _) => writeln!(text, "Best play is too large to solve here; `dwemthy odds` gives bounds."),
        };
        Ok(print(text)?)
    }
}
