//! The flags of `odds`, and its report.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::best_play::best_play_text;
use super::bounds::{between_text, wide_bounds_warning};
use super::first_turn::{first_turn_json, first_turn_table};
use super::within::{within_json, within_text};
use crate::cli::failure::CommandResult;
use crate::cli::options::{SCENARIO_HELP, Settings, count, fraction};
use crate::cli::output::{CELLS, named, print, print_json, with_bar};
use crate::input::InputError;
use crate::odds::{Limits, Pilot, Policy, Solution, chances_within, solve};
use crate::progress::Progress;
use crate::scenario::{Lineup, Scenario};
use crate::strategy::Strategy;
use crate::text::{printable, shortened};

const MIB: u64 = 1 << 20;

/// Work out the exact chance to win, for a strategy or for best play
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy odds classic
  dwemthy odds scuba --strategy bomb --json
  dwemthy odds scuba --strategy sword --max-turns 3")]
pub struct OddsArgs {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Rules, @FILE or a built-in's name [default: best play]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Give the chances of a win, a loss and neither after this many turns
    #[arg(long, value_name = "N", value_parser = count::<u32>(1..=u32::MAX))]
    max_turns: Option<u32>,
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
        if let Some(max_turns) = self.max_turns {
            let pilot = match strategy {
                Some(strategy) => Pilot::from(strategy.clone()),
                None => Pilot::Best(with_bar(progress, CELLS, || {
                    Policy::find(&lineup, progress)
                })?),
            };
            let chances = with_bar(progress, CELLS, || {
                chances_within(max_turns, &lineup, &pilot, &limits, progress)
            });
            let warning = wide_bounds_warning(chances.shortfall, chances.won.width());
            progress.warnings().extend(warning);
            if self.json {
                print_json(&named(
                    within_json(&chances, max_turns),
                    &scenario,
                    Some(&pilot),
                ))?;
            } else {
                let heading = heading(&scenario, strategy);
                print(format!("{heading}{}", within_text(&chances, max_turns)))?;
            }
            return Ok(());
        }

        let solution = with_bar(progress, CELLS, || {
            solve(&lineup, strategy, &limits, progress)
        });
        let warning = wide_bounds_warning(solution.shortfall(), solution.finest_width());
        progress.warnings().extend(warning);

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

fn heading(scenario: &Scenario, strategy: Option<&Strategy>) -> String {
    let player = match strategy {
        Some(strategy) => shortened(&strategy.to_string(), 300),
        None => "best play".into(),
    };
    format!("{}, with {player}\n\n", printable(scenario.name()))
}

fn solution_text(
    solution: &Solution,
    scenario: &Scenario,
    lineup: &Lineup,
    strategy: Option<&Strategy>,
) -> String {
    let mut text = heading(scenario, strategy);
    let chance = solution.chance();
    text += &format!("Chance to win: {chance}\n");
    text += &format!("  The truth is {}.\n", between_text(chance));

    text += "\nThe first turn\n";
    text += &first_turn_table(solution, lineup);
    if strategy.is_none() {
        text += &best_play_text(solution, scenario, lineup);
    }
    text
}
