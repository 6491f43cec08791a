//! The report of many wars: in words, as JSON, and as a row of CSV for each.

use serde::Serialize;
use serde_json::{Value, json};

use super::experiment::WarExperiment;
use crate::cli::output::{named, table, titles};
use crate::rules::Side;
use crate::text::{csv_text, grouped, percent, plural, printable};
use crate::war::Ending;
use crate::war::Winner;
use crate::war::balance::{Balance, Finding};

impl WarExperiment {
    pub fn text(&self) -> String {
        let name = printable(self.plan.scenario.name());
        let mut text = match self.resumed_at {
            Some(tick) => format!("{name}, from tick {} with other dice\n", grouped(tick)),
            None => format!("{name}, from seed {}\n", self.plan.seed),
        };
        if let Some((side, balance)) = &self.search {
            text += &format!("\n{}\n", self.search_text(*side, balance));
        }
        if self.runs.len() > 0 || self.search.is_none() {
            text += &self.runs_text();
        }
        text
    }

    pub fn json(&self) -> Value {
        let plan = &self.plan;
        let mut report = named(self.runs_json(), &plan.scenario, Some(&plan.strategy));
        if let Some((_, balance)) = &self.search {
            report["balance"] = match balance.finding {
                // An interrupted search still has its best guess.
                Finding::Balanced | Finding::Interrupted => json!({
                    "heroes": plan.heroes,
                    "arrays": plan.arrays,
                    "win_rate": report["win_rate"],
                    "interval": report["interval"],
                }),
                _ => Value::Null,
            };
            report["search"] = search_json(balance);
        }
        if let Some(tick) = self.resumed_at {
            report["from_tick"] = tick.into();
        }
        report["timing"] =
            json!({ "seconds": self.elapsed.as_secs_f64(), "threads": plan.threads });
        report
    }

    pub fn csv(&self) -> String {
        let mut rows = vec![titles([
            "seed", "winner", "ending", "ticks", "heroes", "arrays", "foes", "turns",
        ])];
        for run in &self.runs.0 {
            rows.push(vec![
                run.seed.to_string(),
                json_word(run.winner),
                json_word(run.ending),
                run.census.tick.to_string(),
                run.census.heroes.to_string(),
                run.census.arrays.to_string(),
                run.census.foes.to_string(),
                run.census.turns.to_string(),
            ]);
        }
        csv_text(rows)
    }

    fn search_text(&self, side: Side, balance: &Balance) -> String {
        let sizes = self.sizes();
        let army = side.army();
        let wars: u64 = balance.trials.iter().map(|(_, runs)| runs.len()).sum();
        let wars = plural(wars, "war");
        match balance.finding {
            Finding::Balanced => {
                format!("The balance is at {sizes}, by a search of {wars}. These seeds are fresh:")
            }
            Finding::Interrupted => format!(
                "The search had come to {sizes} after {wars}, and was stopped before it could measure that."
            ),
            Finding::TooStrong => {
                format!("There is no balance: the {army} are too strong even at {sizes}.")
            }
            Finding::TooWeak => format!(
                "There is no balance: the {army} are too weak even at {sizes}, and twice as many can't be mustered."
            ),
            Finding::Undecided => format!("No balance was found: at {sizes}, no war had a winner."),
        }
    }

    fn runs_text(&self) -> String {
        let Some((win_rate, interval)) = self.runs.win_rate() else {
            return "\nNo war was finished.\n".into();
        };
        let [low, high] = interval.map(percent);
        let mut text = format!(
            "\nThe heroes win {} of {} of {}: {} (95% interval {low} to {high}).\n",
            grouped(self.runs.wins()),
            plural(self.runs.len(), "war"),
            self.sizes(),
            percent(win_rate),
        );

        for (ending, how) in [
            (Ending::Draw, "drawn"),
            (Ending::Stalemate, "in stalemate"),
            (Ending::CutOff, "cut off by the terrain"),
            (Ending::TickLimit, "stopped by --ticks"),
        ] {
            let wars = self.runs.ended(ending);
            if wars > 0 {
                text += &format!("  No winner: {} {how}\n", grouped(wars));
            }
        }
        for (winner, result) in [(Winner::Heroes, "win"), (Winner::Arrays, "loss")] {
            if !self.is_of_saved_war
                && let Some(seed) = self.first_seed_won_by(winner)
            {
                text += &format!("  First {result}: --seed {seed}\n");
            }
        }
        format!("{text}\n{}", self.spread_table())
    }

    fn spread_table(&self) -> String {
        let mut rows = vec![titles([
            "", "least", "25%", "median", "75%", "most", "mean",
        ])];
        for (name, spread) in [
            ("heroes left", self.runs.spread(|census| census.heroes)),
            ("arrays left", self.runs.spread(|census| census.arrays)),
            ("ticks", self.runs.spread(|census| census.tick)),
        ] {
            let spread = spread.expect("a war was finished");
            rows.push(vec![
                name.into(),
                grouped(spread.min),
                grouped(spread.lower_quartile),
                grouped(spread.median),
                grouped(spread.upper_quartile),
                grouped(spread.max),
                grouped(spread.mean.round() as u64),
            ]);
        }
        table("<>>>>>>", &rows)
    }

    fn runs_json(&self) -> Value {
        let runs = &self.runs;
        let (win_rate, interval) = runs.win_rate().unzip();
        json!({
            "runs": runs.len(),
            "wins": runs.wins(),
            "losses": runs.won_by(Winner::Arrays).count(),
            "draws": runs.ended(Ending::Draw) + runs.ended(Ending::Stalemate),
            "cut_off": runs.ended(Ending::CutOff),
            "unfinished": runs.ended(Ending::TickLimit),
            "win_rate": win_rate,
            "interval": interval,
            "survivors": {
                "heroes": runs.spread(|census| census.heroes),
                "arrays": runs.spread(|census| census.arrays),
            },
            "ticks": runs.spread(|census| census.tick),
            "first_win": self.first_seed_won_by(Winner::Heroes),
            "first_loss": self.first_seed_won_by(Winner::Arrays),
            "seed": self.plan.seed,
        })
    }

    fn first_seed_won_by(&self, winner: Winner) -> Option<u64> {
        self.runs.won_by(winner).next().map(|run| run.seed)
    }

    fn sizes(&self) -> String {
        let arrays = plural(self.plan.arrays, "array");
        match self.plan.heroes {
            1 => format!("1 hero against {arrays}"),
            heroes => format!("{} heroes against {arrays}", grouped(heroes)),
        }
    }
}

fn search_json(balance: &Balance) -> Value {
    let trials: Value = balance
        .trials
        .iter()
        .map(|(size, runs)| json!({ "size": size, "runs": runs.len(), "wins": runs.wins() }))
        .collect();
    json!({ "finding": balance.finding, "trials": trials })
}

/// The word that JSON has for it, or an empty cell for `null`.
fn json_word(value: impl Serialize) -> String {
    match json!(value) {
        Value::String(word) => word,
        _ => String::new(),
    }
}
