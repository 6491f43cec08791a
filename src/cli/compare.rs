use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{print, print_json, table, titles, with_bar};
use crate::lab::{Paired, contenders};
use crate::progress::Progress;
use crate::strategy;
use crate::text::{plural, printable};

/// Rank strategies on the same dice, with an interval on each difference
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy compare scuba --strategy bomb --strategy default --strategy careful")]
pub(super) struct Compare {
    #[arg(long = "strategy", value_name = "S", required = true, help = STRATEGY_HELP)]
    strategies: Vec<String>,
    #[command(flatten)]
    simulation: Simulation,
}

impl Compare {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (job, extent) = self.simulation.prepare(strategy::DEFAULT, progress)?;
        let names = &self.strategies;
        let paired = with_bar(progress, "runs", || {
            contenders(&job, names, progress).map(|jobs| Paired::play(&jobs, extent, progress, |_| {}))
        })?;
        let (ranking, verdict) = (paired.ranking(), paired.verdict(names));
        if self.simulation.json {
            let ranked = |&index: &usize| {
                let tally = &paired.tallies[index];
                json!({ "strategy": names[index], "wins": tally.wins(), "unfinished": tally.unfinished(), "win_rate": tally.win_rate(), "interval": tally.interval() })
            };
            let pair = |first: usize, second: usize| {
                let gap = paired.difference(first, second);
                json!({ "first": names[first], "second": names[second], "difference": gap.difference, "interval": gap.interval, "clear": gap.is_clear() })
            };
            let pairs = ranking
                .iter()
                .enumerate()
                .flat_map(|(rank, &first)| ranking[rank + 1..].iter().map(move |&second| pair(first, second)));
            let (strategies, differences): (Vec<Value>, Vec<Value>) =
                (ranking.iter().map(ranked).collect(), pairs.collect());
            let runs = paired.runs();
            return Ok(print_json(
                &json!({ "runs": runs, "seed": job.seed, "first_run": extent.first_run, "strategies": strategies, "differences": differences, "verdict": verdict }),
            )?);
        }
        let rows: Vec<_> = [titles(Paired::TITLES)].into_iter().chain(paired.rows(names, 50)).collect();
        let title = format!(
            "{}: seed {}, the same {} for each",
            printable(job.scenario.name()),
            job.seed,
            plural(paired.runs(), "run")
        );
        Ok(print(format!("{title}\n\n{}\n{verdict}\n", table("><>><", &rows)))?)
    }
}
