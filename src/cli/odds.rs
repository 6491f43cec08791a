use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::{SCENARIO_HELP, count, fraction, open_scenario};
use super::output::{print, print_json, table, titles, with_bar};
use crate::odds::{Distribution, Forecast, Limits, Pilot, Shortfall, Solution, solve};
use crate::progress::Progress;
use crate::rules::Move;
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::Strategy;
use crate::text::{grouped, percent, plural, printable, shortened};

/// Work out the exact chance to win, for a strategy or for best play
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy odds classic\n  dwemthy odds scuba --strategy bomb --json")]
pub(super) struct Odds {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    /// Rules, @FILE or a built-in's name [default: best play]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Narrow the bounds until they are this close
    #[arg(long, value_name = "E", default_value = "1e-6", value_parser = fraction)]
    tolerance: f64,
    /// Give the bounds so far after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time.as_secs(), value_parser = count::<u64>(1..=u64::MAX))]
    time_limit: u64,
    /// Hold at most this many MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20, value_parser = count::<u64>(1..=1 << 40))]
    memory_limit: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Odds {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenario = open_scenario(&self.scenario, progress)?;
        let strategy = self.strategy.as_deref().filter(|text| !Pilot::names_best(text));
        let strategy =
            strategy.map(|text| Strategy::from_argument(text, &scenario, progress.warnings())).transpose()?;
        let limits = Limits {
            tolerance: self.tolerance,
            time: Duration::from_secs(self.time_limit),
            memory: self.memory_limit << 20,
        };
        let lineup = scenario.lineup();
        let warnings = progress.warnings();
        warnings.extend(strategy.iter().flat_map(|strategy| strategy.dead_rules(&scenario, &lineup)));
        let solution = with_bar(progress, "cells solved", || solve(&lineup, strategy.as_ref(), &limits, progress));
        if let Some(shortfall) = solution.shortfall() {
            const ESTIMATE: &str = "`dwemthy sim` gives an estimate.";
            let why = match shortfall {
                Shortfall::Cancelled => format!("it was interrupted. {ESTIMATE}"),
                Shortfall::Memory => {
                    format!("the solver reached its memory limit (--memory-limit raises it). {ESTIMATE}")
                }
                Shortfall::Time | Shortfall::Work => {
                    format!("the solver reached its time limit (--time-limit raises it). {ESTIMATE}")
                }
                Shortfall::Rounding => {
                    format!("rounding allows about {:.0e} in this fight.", solution.chance().width())
                }
            };
            warnings.add(format!("the bounds hold, but are wider than the tolerance: {why}"));
        }
        if self.json {
            return Ok(print_json(&to_json(&solution, &lineup, strategy.is_none()))?);
        }
        let player =
            strategy.as_ref().map_or_else(|| "best play".into(), |strategy| shortened(&strategy.to_string(), 300));
        let chance = solution.chance();
        let mut text = format!("{}, with {player}\n\nChance to win: {chance}\n", printable(scenario.name()));
        let _ = writeln!(
            text,
            "  The truth is between {:.10} and {:.10}.",
            (chance.lower * 1e10).floor() / 1e10,
            (chance.upper * 1e10).ceil() / 1e10
        );
        text += &opening(&solution, &lineup);
        if strategy.is_none() {
            text += &best_play(&solution, &scenario);
        }
        Ok(print(text)?)
    }
}

fn to_json(solution: &Solution, lineup: &Lineup, is_best: bool) -> Value {
    let stretches = |damage: &Distribution| -> Vec<Value> {
        damage
            .stretches()
            .iter()
            .map(|(range, each)| json!({ "from": range.start(), "to": range.end(), "each": each }))
            .collect()
    };
    let opening = |choice: Move| {
        let (Forecast { dealt, taken, kill, die }, after) =
            (Forecast::new(lineup, choice)?, solution.chance_after(choice)?);
        Some(
            json!({ "move": choice, "dealt": stretches(&dealt), "taken": stretches(&taken), "kill": kill, "die": die, "lower": after.lower, "upper": after.upper }),
        )
    };
    let moves: Vec<Value> = Move::ALL.into_iter().filter_map(opening).collect();
    let mut result = json!({ "lower": solution.chance().lower, "upper": solution.chance().upper, "shortfall": solution.shortfall(), "moves": moves });
    if is_best {
        result["best_move"] = json!(solution.best_move());
    }
    result
}

fn opening(solution: &Solution, lineup: &Lineup) -> String {
    let damage = |damage: &Distribution| format!("0-{}, mean {:.1}", grouped(damage.most()), damage.mean());
    let row = |choice: Move| {
        let (Forecast { dealt, taken, kill, die }, after) =
            (Forecast::new(lineup, choice)?, solution.chance_after(choice)?);
        Some(vec![
            format!("{} {choice}", choice.symbol()),
            damage(&dealt),
            damage(&taken),
            percent(kill),
            percent(die),
            if after.width() > 0.99 { "not solved".into() } else { after.to_string() },
        ])
    };
    let rows: Vec<_> = [titles(["move", "deals", "takes", "kills", "dies", "then wins"])]
        .into_iter()
        .chain(Move::ALL.into_iter().filter_map(row))
        .collect();
    format!("\nThe first turn\n{}", table("<<<>>>", &rows))
}

fn best_play(solution: &Solution, scenario: &Scenario) -> String {
    const ROWS: i64 = 12;
    const COLUMNS: i32 = 60;
    let name =
        |index: i32| scenario.foes().nth(index as usize - 1).map_or_else(String::new, |foe| shortened(&foe.name, 40));
    let Some((stage, first)) =
        scenario.lineup().stages().next().zip(solution.best_move()).filter(|_| solution.chance().lower > 0.0)
    else {
        let is_hopeless = solution.chance().upper == 0.0;
        return if is_hopeless {
            "\nNo line of play was found that wins.\n"
        } else {
            "\nThe solver could neither prove a win possible nor rule one out.\n"
        }
        .into();
    };
    let mut text = format!("\nBest play opens with {first}.\n");
    if let Some(farmed) = solution.farmed_foe() {
        let _ = writeln!(
            text,
            "Lettuce out-heals {}, so any amount of life can be farmed there; the figure is the limit.",
            name(farmed.index)
        );
    }
    let start = State::at_start_of(&stage);
    let lowest = (start.foe_life - COLUMNS + 1).max(1);
    let top = i64::from(start.life) + i64::from(start.life.max(60)).min(2 * i64::from(stage.hero.charisma));
    let mut lives: Vec<i32> = (1..=ROWS).map(|row| (top * row / ROWS).max(1) as i32).chain([start.life]).collect();
    lives.sort_unstable_by(|a, b| b.cmp(a));
    lives.dedup();
    let symbol =
        |state| solution.choice(state).filter(|_| solution.chance_at(state).lower > 0.0).map_or('.', Move::symbol);
    let row = |life: i32| {
        vec![
            grouped(life),
            (lowest..=start.foe_life).map(|foe_life| symbol(State { life, foe_life, ..start })).collect(),
        ]
    };
    let mut rows: Vec<_> = [titles(["hero life"])].into_iter().chain(lives.into_iter().map(row)).collect();
    rows.push(vec!["last digit".into(), (lowest..=start.foe_life).map(|life| (life % 10).to_string()).collect()]);
    let _ = writeln!(
        text,
        "\nAgainst {} with {}, for its life from {} to {}",
        name(1),
        plural(start.bombs, "bomb"),
        grouped(lowest),
        grouped(start.foe_life)
    );
    format!("{text}{}  ^ boomerang   / sword   % lettuce   * bomb   . no win found\n", table("><", &rows))
}
