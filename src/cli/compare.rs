use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{named, print, print_json, table, titles, with_bar};
use crate::lab::{Contender, Paired, contenders};
use crate::progress::Progress;
use crate::sim::Job;
use crate::strategy;
use crate::text::{plural, printable};

/// Rank strategies or builds on the same dice, with an interval on each difference
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy compare scuba --strategy bomb --strategy default --strategy careful\n  dwemthy compare scuba --strategy bomb --build Rabbit.life=20 --build Rabbit.strength=8,Rabbit.bombs=5"
)]
pub(super) struct Compare {
    #[arg(long = "strategy", value_name = "S", required_unless_present = "builds", help = STRATEGY_HELP)]
    strategies: Vec<String>,
    /// Values as --set takes them, with commas between, to play beside the scenario as it is; may be repeated
    #[arg(long = "build", value_name = "KEY.STAT=N,...")]
    builds: Vec<String>,
    #[command(flatten)]
    simulation: Simulation,
}

impl Compare {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (job, extent) = self.simulation.prepare(strategy::DEFAULT, progress)?;
        let strategies = if self.strategies.is_empty() {
            vec![strategy::DEFAULT.into()]
        } else {
            self.strategies
        };
        let rivals = with_bar(progress, "runs", || {
            contenders(&job, &strategies, &self.builds, progress)
        })?;
        let (names, jobs): (Vec<String>, Vec<Job>) = rivals
            .iter()
            .map(|rival| (rival.name.clone(), rival.job.clone()))
            .unzip();
        let (names, paired) = (
            &names,
            with_bar(progress, "runs", || {
                Paired::play(&jobs, extent, progress, |_| {})
            }),
        );
        let (ranking, verdict) = (paired.ranking(), paired.verdict(names));
        if self.simulation.json {
            let ranked = |&index: &usize| {
                let (
                    tally,
                    Contender {
                        name,
                        strategy,
                        build,
                        ..
                    },
                ) = (&paired.tallies[index], &rivals[index]);
                json!({ "name": name, "strategy": strategy, "build": build, "wins": tally.wins(), "unfinished": tally.unfinished(), "win_rate": tally.win_rate(), "interval": tally.interval() })
            };
            let pair = |first: usize, second: usize| {
                let gap = paired.difference(first, second);
                json!({ "first": names[first], "second": names[second], "difference": gap.difference, "interval": gap.interval, "clear": gap.is_clear() })
            };
            let pairs = ranking.iter().enumerate().flat_map(|(foe_group, &first)| {
                ranking[foe_group + 1..]
                    .iter()
                    .map(move |&second| pair(first, second))
            });
            let (strategies, differences): (Vec<Value>, Vec<Value>) =
                (ranking.iter().map(ranked).collect(), pairs.collect());
            let runs = paired.runs();
            let result = json!({ "runs": runs, "seed": job.seed, "first_run": extent.first_run, "strategies": strategies, "differences": differences, "verdict": verdict });
            return Ok(print_json(&named(result, &job.scenario, None))?);
        }
        let mut rows: Vec<_> = [titles(Paired::TITLES)]
            .into_iter()
            .chain(paired.rows(names, 50))
            .collect();
        if !self.builds.is_empty() {
            rows[0][1] = "build".into();
        }
        let title = format!(
            "{}: seed {}, the same {} for each",
            printable(job.scenario.name()),
            job.seed,
            plural(paired.runs(), "run")
        );
        Ok(print(format!(
            "{title}\n\n{}\n{verdict}\n",
            table("><>><", &rows)
        ))?)
    }
}
