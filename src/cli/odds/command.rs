//! The flags of `odds`, and its report.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::best_play::best_play_text;
use super::first_turn::{first_turn_json, first_turn_table};
use crate::cli::failure::CommandResult;
use crate::cli::options::{SCENARIO_HELP, Settings, count, fraction};
use crate::cli::output::{CELLS, named, print, print_json, with_bar};
use crate::input::InputError;
use crate::odds::{Limits, Pilot, Shortfall, Solution, solve};
use crate::progress::Progress;
use crate::scenario::{Lineup, Scenario};
use crate::strategy::Strategy;
use crate::text::{printable, shortened};

const MIB: u64 = 1 << 20;

/// Work out the exact chance to win, for a strategy or for best play
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy odds classic
  dwemthy odds scuba --strategy bomb --json")]
pub struct OddsArgs {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Rules, @FILE or a built-in's name [default: best play]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Narrow the bounds until they are this close
    #[arg(long, value_name = "E", default_value = "1e-6", value_parser = fraction)]
    tolerance: f64,
    /// Give the bounds so far after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = count::<u64>(1..=u64::MAX))]
    #[arg(default_value_t = Limits::default().time.as_secs())]
    time_limit: u64,
    /// Hold at most this many MiB
    #[arg(long, value_name = "MIB", value_parser = count::<u64>(1..=1 << 40))]
    #[arg(default_value_t = Limits::default().memory / MIB)]
    memory_limit: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl OddsArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let scenario = self.settings.open(&self.scenario, progress)?;
        let lineup = scenario.lineup();
        let strategy = self.open_strategy(&scenario, progress)?;
        let strategy = strategy.as_ref();
        if let Some(strategy) = strategy {
            progress
                .warnings()
                .extend(strategy.dead_rules(&scenario, &lineup));
        }

        let limits = Limits {
            tolerance: self.tolerance,
            time: Duration::from_secs(self.time_limit),
            memory: self.memory_limit * MIB,
        };
        let solution = with_bar(progress, CELLS, || {
            solve(&lineup, strategy, &limits, progress)
        });
        progress.warnings().extend(wide_bounds_warning(&solution));

        if self.json {
            print_json(&solution_json(&solution, &scenario, &lineup, strategy))?;
        } else {
            print(solution_text(&solution, &scenario, &lineup, strategy))?;
        }
        Ok(())
    }

    /// `None` for best play.
    fn open_strategy(
        &self,
        scenario: &Scenario,
        progress: &Progress,
    ) -> Result<Option<Strategy>, InputError> {
        match &self.strategy {
            Some(text) if !Pilot::names_best(text) => {
                Strategy::from_argument(text, scenario, progress.warnings()).map(Some)
            }
            _ => Ok(None),
        }
    }
}

fn wide_bounds_warning(solution: &Solution) -> Option<String> {
    const ESTIMATE: &str = "`dwemthy sim` gives an estimate.";

    let why = match solution.shortfall()? {
        Shortfall::Cancelled => format!("it was interrupted. {ESTIMATE}"),
        Shortfall::Memory => {
            format!("the solver reached its memory limit (--memory-limit raises it). {ESTIMATE}")
        }
        Shortfall::Time | Shortfall::Work => {
            format!("the solver reached its time limit (--time-limit raises it). {ESTIMATE}")
        }
        Shortfall::Outcomes => format!("a move has too many outcomes to count. {ESTIMATE}"),
        Shortfall::Rounding => format!(
            "rounding allows about {:.0e} in this fight; ask for a larger --tolerance.",
            solution.finest_width()
        ),
    };
    Some(format!(
        "the bounds hold, but are wider than the tolerance: {why}"
    ))
}

fn solution_json(
    solution: &Solution,
    scenario: &Scenario,
    lineup: &Lineup,
    strategy: Option<&Strategy>,
) -> Value {
    let mut result = json!({
        "lower": solution.chance().lower,
        "upper": solution.chance().upper,
        "shortfall": solution.shortfall(),
        "moves": first_turn_json(solution, lineup),
    });
    if let Some(strategy) = strategy {
        return named(result, scenario, Some(strategy));
    }
    let best_move = solution.best_move();
    result["best_move"] = json!(best_move.map(|choice| lineup.rulebook.token(choice)));
    named(result, scenario, Some(&"best"))
}

fn solution_text(
    solution: &Solution,
    scenario: &Scenario,
    lineup: &Lineup,
    strategy: Option<&Strategy>,
) -> String {
    let player = match strategy {
        Some(strategy) => shortened(&strategy.to_string(), 300),
        None => "best play".into(),
    };
    let mut text = format!("{}, with {player}\n\n", printable(scenario.name()));

    // The bounds are rounded outwards, so that they still hold.
    let chance = solution.chance();
    let lower = (chance.lower * 1e10).floor() / 1e10;
    let upper = (chance.upper * 1e10).ceil() / 1e10;
    text += &format!("Chance to win: {chance}\n");
    text += &format!("  The truth is between {lower:.10} and {upper:.10}.\n");

    text += "\nThe first turn\n";
    text += &first_turn_table(solution, lineup);
    if strategy.is_none() {
        text += &best_play_text(solution, scenario, lineup);
    }
    text
}
