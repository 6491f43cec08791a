use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::{SCENARIO_HELP, Settings, count, fraction};
use super::output::{CELLS, named, print, print_json, table, titles, with_bar};
use crate::odds::{Bracket, Distribution, Forecast, Limits, Pilot, Shortfall, Solution, solve};
use crate::progress::Progress;
use crate::rules::{Move, Vitals};
use crate::scenario::{Lineup, Scenario, State};
use crate::strategy::Strategy;
use crate::text::{grouped, percent, plural, printable, shortened};

/// Work out the exact chance to win, for a strategy or for best play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy odds classic\n  dwemthy odds scuba --strategy bomb --json"
)]
pub(super) struct Odds {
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
        let scenario = self.settings.open(&self.scenario, progress)?;
        let strategy = self
            .strategy
            .as_deref()
            .filter(|text| !Pilot::names_best(text));
        let strategy = strategy
            .map(|text| Strategy::from_argument(text, &scenario, progress.warnings()))
            .transpose()?;
        let limits = Limits {
            tolerance: self.tolerance,
            time: Duration::from_secs(self.time_limit),
            memory: self.memory_limit << 20,
        };
        let lineup = scenario.lineup();
        let warnings = progress.warnings();
        warnings.extend(
            strategy
                .iter()
                .flat_map(|strategy| strategy.dead_rules(&scenario, &lineup)),
        );
        let solution = with_bar(progress, CELLS, || {
            solve(&lineup, strategy.as_ref(), &limits, progress)
        });
        if let Some(shortfall) = solution.shortfall() {
            const ESTIMATE: &str = "`dwemthy sim` gives an estimate.";
            let why = match shortfall {
                Shortfall::Cancelled => format!("it was interrupted. {ESTIMATE}"),
                Shortfall::Memory => {
                    format!(
                        "the solver reached its memory limit (--memory-limit raises it). {ESTIMATE}"
                    )
                }
                Shortfall::Time | Shortfall::Work => {
                    format!(
                        "the solver reached its time limit (--time-limit raises it). {ESTIMATE}"
                    )
                }
                Shortfall::Outcomes => format!("a move has too many outcomes to count. {ESTIMATE}"),
                Shortfall::Rounding => {
                    format!(
                        "rounding allows about {:.0e} in this fight; ask for a larger --tolerance.",
                        solution.finest_width()
                    )
                }
            };
            warnings.add(format!(
                "the bounds hold, but are wider than the tolerance: {why}"
            ));
        }
        if self.json {
            let player = strategy
                .as_ref()
                .map_or_else(|| "best".into(), Strategy::to_string);
            return Ok(print_json(&named(
                to_json(&solution, &lineup, strategy.is_none()),
                &scenario,
                Some(&player),
            ))?);
        }
        let player = strategy.as_ref().map_or_else(
            || "best play".into(),
            |strategy| shortened(&strategy.to_string(), 300),
        );
        let chance = solution.chance();
        let mut text = format!(
            "{}, with {player}\n\nChance to win: {chance}\n",
            printable(scenario.name())
        );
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
    let opening = |(choice, forecast, after): (Move, Forecast, Bracket)| {
        let Forecast {
            hits,
            dealt,
            taken,
            kill,
            die,
        } = forecast;
        let mut row = json!({ "move": lineup.rulebook.token(choice), "dealt": stretches(&dealt), "taken": stretches(&taken), "kill": kill, "die": die, "lower": after.lower, "upper": after.upper });
        if lineup.rulebook.rule_set.has_move_lists {
            row["hits"] = json!(hits);
        }
        row
    };
    let moves: Vec<Value> = openings(solution, lineup).map(opening).collect();
    let mut result = json!({ "lower": solution.chance().lower, "upper": solution.chance().upper, "shortfall": solution.shortfall(), "moves": moves });
    if is_best {
        result["best_move"] = json!(solution.best_move().map(|id| lineup.rulebook.token(id)));
    }
    result
}

/// Each move that the hero can open with, and its chance to win afterwards.
fn openings(
    solution: &Solution,
    lineup: &Lineup,
) -> impl Iterator<Item = (Move, Forecast, Bracket)> {
    let moves = lineup.hero.profile.moves.iter();
    moves.filter_map(|&id| Some((id, Forecast::new(lineup, id)?, solution.chance_after(id)?)))
}

/// What stands for a move on the map: its symbol, or its place among the hero's moves.
fn mark(id: Move, lineup: &Lineup) -> char {
    let place = lineup
        .hero
        .profile
        .moves
        .iter()
        .position(|&known| known == id);
    let digit = place.and_then(|place| char::from_digit(place as u32 + 1, 36));
    id.symbol().or(digit).unwrap_or('?')
}

fn marked(id: Move, lineup: &Lineup) -> String {
    format!(
        "{} {}",
        mark(id, lineup),
        shortened(&lineup.rulebook.rule(id).key, 40)
    )
}

fn opening(solution: &Solution, lineup: &Lineup) -> String {
    let row = |(choice, forecast, after): (Move, Forecast, Bracket)| {
        vec![
            marked(choice, lineup),
            spread(&forecast.dealt),
            spread(&forecast.taken),
            percent(forecast.kill),
            percent(forecast.die),
            if after.width() > 0.99 {
                "not solved".into()
            } else {
                after.to_string()
            },
        ]
    };
    let rows: Vec<_> = [titles([
        "move",
        "deals",
        "takes",
        "kills",
        "dies",
        "then wins",
    ])]
    .into_iter()
    .chain(openings(solution, lineup).map(row))
    .collect();
    format!("\nThe first turn\n{}", table("<<<>>>", &rows))
}

pub(super) fn spread(damage: &Distribution) -> String {
    format!(
        "{}-{}, mean {:.1}",
        grouped(damage.least()),
        grouped(damage.most()),
        damage.mean()
    )
}

fn best_play(solution: &Solution, scenario: &Scenario) -> String {
    const ROWS: i64 = 12;
    const COLUMNS: i32 = 60;
    let name = |index: i32| {
        scenario
            .foes()
            .nth(index as usize - 1)
            .map_or_else(String::new, |foe| shortened(&foe.name, 40))
    };
    let lineup = scenario.lineup();
    let Some((start, first)) = lineup
        .state()
        .zip(solution.best_move())
        .filter(|_| solution.chance().lower > 0.0)
    else {
        let is_hopeless = solution.chance().upper == 0.0;
        return if is_hopeless {
            "\nNo line of play was found that wins.\n"
        } else {
            "\nThe solver could neither prove a win possible nor rule one out.\n"
        }
        .into();
    };
    let mut text = format!(
        "\nBest play opens with {}.\n",
        shortened(&lineup.rulebook.rule(first).key, 40)
    );
    if let Some(farmed) = solution.farmed_foe() {
        let _ = writeln!(
            text,
            "Lettuce out-heals {}, so any amount of life can be farmed there; the figure is the limit.",
            name(farmed.index)
        );
    }
    let (hero, foe) = (start.hero, start.foe);
    let lowest = (foe.life - COLUMNS + 1).max(1);
    let top = i64::from(hero.life) + i64::from(hero.life.max(60)).min(2 * i64::from(hero.charisma));
    let top = top.min(hero.max_life.into());
    let mut lives: Vec<i32> = (1..=ROWS)
        .map(|row| (top * row / ROWS).max(1) as i32)
        .chain([hero.life])
        .collect();
    lives.sort_unstable_by(|a, b| b.cmp(a));
    lives.dedup();
    let symbol = |life, foe_life| {
        let state = State {
            hero: Vitals { life, ..hero },
            foe: Vitals {
                life: foe_life,
                ..foe
            },
            ..start
        };
        solution
            .choice(&state)
            .filter(|_| solution.chance_at(&state).lower > 0.0)
            .map_or('.', |id| mark(id, &lineup))
    };
    let row = |life: i32| {
        vec![
            grouped(life),
            (lowest..=foe.life)
                .map(|foe_life| symbol(life, foe_life))
                .collect(),
        ]
    };
    // Where a turn changes more than the lives, few states are like the first, and a map would be blank.
    let known = (lowest..=foe.life)
        .filter(|&foe_life| symbol(hero.life, foe_life) != '.')
        .count();
    if lineup.rulebook.rule_set.has_move_lists && 2 * known <= (foe.life - lowest + 1) as usize {
        return text;
    }
    let mut rows: Vec<_> = [titles(["hero life"])]
        .into_iter()
        .chain(lives.into_iter().map(row))
        .collect();
    rows.push(vec![
        "last digit".into(),
        (lowest..=foe.life)
            .map(|life| (life % 10).to_string())
            .collect(),
    ]);
    let _ = writeln!(
        text,
        "\nAgainst {} with {}, for its life from {} to {}",
        name(1),
        if !lineup.rulebook.rule_set.has_move_lists {
            plural(hero.bombs, "bomb")
        } else {
            "all else as at the start".into()
        },
        grouped(lowest),
        grouped(foe.life)
    );
    let legend: String = scenario
        .hero_moves()
        .iter()
        .map(|&id| marked(id, &lineup) + "   ")
        .collect();
    let blank = if lineup.plays_as_classic() {
        "no win found"
    } else {
        "no win found, or never reached"
    };
    format!("{text}{}  {legend}. {blank}\n", table("><", &rows))
}
