//! `--runs` and `--balance`.

use std::time::Instant;

use serde_json::{Value, json};

use crate::cli::failure::Outcome;
use crate::cli::output::{Stream, named, table, titles, with_bar};
use crate::output::Output;
use crate::progress::Progress;
use crate::rules::Side;
use crate::text::{csv_text, grouped, percent, plural, printable};
use crate::war::balance::{Balance, Finding};
use crate::war::runs::{Ending, Run, Runs, Spread};
use crate::war::{Census, Plan, Winner};

impl super::War {
    pub(super) fn experiment(
        &self,
        plan: Plan,
        side: Option<Side>,
        count: u64,
        csv: Option<Output>,
        progress: &Progress,
    ) -> Outcome {
        let started = Instant::now();
        progress.restart(0);
        let search = |side| {
            with_bar(progress, "wars played in the search", || {
                Balance::find(&plan, side, self.ticks, progress)
            })
        };
        let balance = side.map(search).transpose()?;
        let plan = balance.as_ref().map_or(&plan, |balance| &balance.plan);
        progress.restart(count);
        let runs = match &balance {
            None
            | Some(Balance {
                finding: Finding::Balanced,
                ..
            }) => with_bar(progress, "wars", || {
                Runs::play(plan, count, self.ticks, progress)
            })?,
            Some(_) => Runs::default(),
        };
        let tried = balance
            .iter()
            .flat_map(|balance| &balance.trials)
            .map(|(_, runs)| runs);
        let cut_short: u64 = tried
            .chain([&runs])
            .map(|runs| runs.ended(Ending::TickLimit))
            .sum();
        if cut_short > 0 {
            let (wars, ticks) = (plural(cut_short, "war"), plural(self.ticks, "tick"));
            progress
                .warnings()
                .add(format!("{wars} reached the limit of {ticks} undecided, which counts as no win; raise --ticks"));
        }

        let (report, balance) = (Stream::beside(csv.as_ref()), balance.as_ref().zip(side));
        if self.json {
            let mut json = named(runs_json(&runs, plan), &plan.scenario, Some(&plan.strategy));
            balance
                .into_iter()
                .for_each(|(balance, _)| add_balance(&mut json, balance));
            json["timing"] =
                json!({ "seconds": started.elapsed().as_secs_f64(), "threads": plan.threads });
            report.print_json(&json)?;
        } else {
            let found = balance
                .map(|(balance, side)| finding(balance, side))
                .unwrap_or_default();
            let measured = if runs.len() > 0 || balance.is_none() {
                readable(&runs, plan)
            } else {
                String::new()
            };
            report.print(format!(
                "{}, from seed {}\n{found}{measured}",
                printable(plan.scenario.name()),
                plan.seed
            ))?;
        }
        Ok(csv.map_or(Ok(()), |csv| csv.write(sheet(&runs).as_bytes()))?)
    }
}

fn sheet(runs: &Runs) -> String {
    let word = |value: Value| value.as_str().unwrap_or_default().to_owned();
    let row = |&Run {
                   seed,
                   winner,
                   ending,
                   census:
                       Census {
                           tick,
                           heroes,
                           arrays,
                           foes,
                           turns,
                       },
               }: &Run| {
        let numbers = [tick, heroes, arrays, foes, turns].map(|number| number.to_string());
        [seed.to_string(), word(json!(winner)), word(json!(ending))]
            .into_iter()
            .chain(numbers)
            .collect()
    };
    let heads = titles([
        "seed", "winner", "ending", "ticks", "heroes", "arrays", "foes", "turns",
    ]);
    csv_text([heads].into_iter().chain(runs.0.iter().map(row)))
}

fn runs_json(runs: &Runs, plan: &Plan) -> Value {
    let first = |winner| runs.won_by(winner).next().map(|run| run.seed);
    let (win_rate, interval) = runs.win_rate().unzip();
    json!({
        "runs": runs.len(), "wins": runs.wins(), "losses": runs.won_by(Winner::Arrays).count(),
        "cut_off": runs.ended(Ending::CutOff), "unfinished": runs.ended(Ending::TickLimit),
        "win_rate": win_rate, "interval": interval,
        "survivors": { "heroes": runs.spread(|census| census.heroes), "arrays": runs.spread(|census| census.arrays) },
        "ticks": runs.spread(|census| census.tick),
        "first_win": first(Winner::Heroes), "first_loss": first(Winner::Arrays), "seed": plan.seed,
    })
}

fn add_balance(
    json: &mut Value,
    Balance {
        finding,
        plan,
        trials,
    }: &Balance,
) {
    // An interrupted search still has its best guess.
    if matches!(finding, Finding::Balanced | Finding::Interrupted) {
        json["balance"] = json!({ "heroes": plan.heroes, "arrays": plan.arrays, "win_rate": json["win_rate"], "interval": json["interval"] });
    } else {
        json["balance"] = Value::Null;
    }
    let trial = |(size, runs): &(u64, Runs)| json!({ "size": size, "runs": runs.len(), "wins": runs.wins() });
    json["search"] =
        json!({ "finding": finding, "trials": trials.iter().map(trial).collect::<Value>() });
}

fn finding(
    Balance {
        finding,
        plan,
        trials,
    }: &Balance,
    side: Side,
) -> String {
    let (sizes, army) = (sizes(plan), side.army());
    let played = plural(
        trials.iter().map(|(_, runs)| runs.len()).sum::<u64>(),
        "war",
    );
    match finding {
        Finding::Balanced => format!(
            "\nThe balance is at {sizes}, by a search of {played}. These seeds are fresh:\n"
        ),
        Finding::Interrupted => {
            format!(
                "\nThe search had come to {sizes} after {played}, and was stopped before it could measure that.\n"
            )
        }
        Finding::TooStrong => {
            format!("\nThere is no balance: the {army} are too strong even at {sizes}.\n")
        }
        Finding::TooWeak => format!(
            "\nThere is no balance: the {army} are too weak even at {sizes}, and twice as many can't be mustered.\n"
        ),
        Finding::Undecided => format!("\nNo balance was found: at {sizes}, no war had a winner.\n"),
    }
}

fn sizes(plan: &Plan) -> String {
    let heroes = if plan.heroes == 1 {
        "1 hero".into()
    } else {
        format!("{} heroes", grouped(plan.heroes))
    };
    format!("{heroes} against {}", plural(plan.arrays, "array"))
}

fn readable(runs: &Runs, plan: &Plan) -> String {
    let Some((win_rate, [low, high])) = runs.win_rate() else {
        return "\nNo war was finished.\n".into();
    };
    let row = |(name, spread): (&str, Option<Spread>)| {
        let Spread {
            min,
            lower_quartile,
            median,
            upper_quartile,
            max,
            mean,
        } = spread?;
        let numbers = [
            min,
            lower_quartile,
            median,
            upper_quartile,
            max,
            mean.round() as u64,
        ]
        .map(grouped);
        Some([name.to_owned()].into_iter().chain(numbers).collect())
    };
    let spreads = [
        ("heroes left", runs.spread(|census| census.heroes)),
        ("arrays left", runs.spread(|census| census.arrays)),
        ("ticks", runs.spread(|census| census.tick)),
    ];
    let rows = [titles([
        "", "least", "25%", "median", "75%", "most", "mean",
    ])]
    .into_iter()
    .chain(spreads.into_iter().filter_map(row));
    let undecided = [
        (Ending::CutOff, "cut off by the terrain"),
        (Ending::TickLimit, "stopped by --ticks"),
    ]
    .map(|(ending, how)| {
        (runs.ended(ending) > 0)
            .then(|| format!("  No winner: {} {how}\n", grouped(runs.ended(ending))))
    });
    let seeds = [(Winner::Heroes, "win"), (Winner::Arrays, "loss")].map(|(winner, what)| {
        Some(format!(
            "  First {what}: --seed {}\n",
            runs.won_by(winner).next()?.seed
        ))
    });
    format!(
        "\nThe heroes win {} of {} of {}: {} (95% interval {} to {}).\n{}\n{}",
        grouped(runs.wins()),
        plural(runs.len(), "war"),
        sizes(plan),
        percent(win_rate),
        percent(low),
        percent(high),
        undecided
            .into_iter()
            .chain(seeds)
            .flatten()
            .collect::<String>(),
        table("<>>>>>>", &rows.collect::<Vec<_>>()),
    )
}
