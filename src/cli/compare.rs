//! `dwemthy compare`: strategies or builds, ranked on the same dice.

use serde_json::{Value, json};

use super::failure::CommandResult;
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
pub(super) struct CompareArgs {
    #[arg(long = "strategy", value_name = "S", required_unless_present = "builds", help = STRATEGY_HELP)]
    strategies: Vec<String>,
    /// Values as --set takes them, with commas between, to play beside the scenario as it is; may be repeated
    #[arg(long = "build", value_name = "KEY.STAT=N,...")]
    builds: Vec<String>,
    #[command(flatten)]
    simulation: Simulation,
}

impl CompareArgs {
    pub fn run(mut self, progress: &Progress) -> CommandResult {
        let (job, extent) = self.simulation.prepare(strategy::DEFAULT, progress)?;
        if self.strategies.is_empty() {
            self.strategies.push(strategy::DEFAULT.into());
        }
        let contenders = with_bar(progress, "runs", || {
            contenders(&job, &self.strategies, &self.builds, progress)
        })?;
        let names: Vec<String> = contenders.iter().map(|each| each.name.clone()).collect();
        let jobs: Vec<Job> = contenders.iter().map(|each| each.job.clone()).collect();
        let paired = with_bar(progress, "runs", || {
            Paired::play(&jobs, extent, progress, |_| {})
        });

        if self.simulation.json {
            let result = json!({
                "runs": paired.runs(),
                "seed": job.seed,
                "first_run": extent.first_run,
                "strategies": ranking_json(&paired, &contenders),
                "differences": differences_json(&paired, &names),
                "verdict": paired.verdict(&names),
            });
            print_json(&named(result, &job.scenario, None))?;
        } else {
            print(self.text(&job, &paired, &names))?;
        }
        Ok(())
    }

    fn text(&self, job: &Job, paired: &Paired, names: &[String]) -> String {
        let mut header = titles(Paired::TITLES);
        if !self.builds.is_empty() {
            header[1] = "build".into();
        }
        let mut rows = vec![header];
        rows.extend(paired.rows(names, 50));
        format!(
            "{}: seed {}, the same {} for each\n\n{}\n{}\n",
            printable(job.scenario.name()),
            job.seed,
            plural(paired.runs(), "run"),
            table("><>><", &rows),
            paired.verdict(names)
        )
    }
}

fn ranking_json(paired: &Paired, contenders: &[Contender]) -> Vec<Value> {
    let entry = |index: usize| {
        let contender = &contenders[index];
        let tally = &paired.tallies[index];
        json!({
            "name": contender.name,
            "strategy": contender.strategy,
            "build": contender.build,
            "wins": tally.wins(),
            "unfinished": tally.unfinished(),
            "win_rate": tally.win_rate(),
            "interval": tally.interval(),
        })
    };
    paired.ranking().into_iter().map(entry).collect()
}

/// Each contender against each that ranks below it.
fn differences_json(paired: &Paired, names: &[String]) -> Vec<Value> {
    let ranking = paired.ranking();
    let mut differences = Vec::new();
    for (place, &first) in ranking.iter().enumerate() {
        for &second in &ranking[place + 1..] {
            let gap = paired.difference(first, second);
            differences.push(json!({
                "first": names[first],
                "second": names[second],
                "difference": gap.difference,
                "interval": gap.interval,
                "clear": gap.is_clear(),
            }));
        }
    }
    differences
}
