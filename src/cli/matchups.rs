use std::path::PathBuf;

use serde_json::json;

use super::failure::Outcome;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{Stream, captioned, named, note, with_bar};
use crate::lab::{self, MATCHUP_TURNS};
use crate::odds::Pilot;
use crate::output::Output;
use crate::progress::Progress;
use crate::sim::Job;
use crate::strategy;
use crate::text::{csv_text, plural, printable, shortened};

/// Play the hero against each creature of the bestiary, and rank them
#[derive(clap::Args)]
#[command(
    mut_arg("max_turns", |turns| turns.help(format!("A run that reaches this many turns undecided is a stalemate [default: {MATCHUP_TURNS}]"))),
    after_help = "Without a bestiary, it takes the scenario's foes and the creatures that it defines.\n\nExamples:\n  dwemthy matchups classic --set Rabbit.life=500\n  dwemthy matchups fighters --strategy careful --csv ranked.csv"
)]
pub(super) struct Matchups {
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT, help = STRATEGY_HELP)]
    strategy: String,
    /// Write a row for each creature; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    simulation: Simulation,
}

impl Matchups {
    pub fn run(self, progress: &Progress) -> Outcome {
        // Best play against the whole array is not wanted, and may be out of reach.
        let checked = if Pilot::names_best(&self.strategy) {
            strategy::DEFAULT
        } else {
            &self.strategy
        };
        let scenario = self
            .simulation
            .settings
            .open_for_any_foe(&self.simulation.scenario, progress)?;
        let (job, extent) = self.simulation.prepare_for(scenario, checked, progress)?;
        let job = Job {
            max_turns: if self.simulation.max_turns.is_some() {
                job.max_turns
            } else {
                MATCHUP_TURNS
            },
            ..job
        };
        let csv = self
            .csv
            .as_deref()
            .map(|path| Output::guarded_early(path, job.inputs()))
            .transpose()?;
        let found = with_bar(progress, "runs", || {
            lab::Matchups::play(&job, &self.strategy, extent, progress)
        })?;
        if progress.is_cancelled() {
            note(format_args!(
                "Interrupted. This is the result for {}.",
                plural(found.ranked.len(), "creature")
            ));
        }
        csv.as_ref()
            .map(|csv| csv.write(csv_text(found.csv_rows()).as_bytes()))
            .transpose()?;
        let report = Stream::beside(csv.as_ref());
        if self.simulation.json {
            let stalemates: Vec<&String> = found
                .stalemates()
                .map(|matchup| &matchup.creature)
                .collect();
            let result = json!({
                "hero": job.scenario.hero.name,
                "seed": job.seed,
                "max_turns": job.max_turns,
                "matchups": found.ranked,
                "stalemates": stalemates,
                "unplayed": found.unplayed,
            });
            return Ok(report.print_json(&named(result, &job.scenario, Some(&self.strategy)))?);
        }
        let runs = if extent.target_error.is_none() {
            format!(", {} each", plural(extent.runs, "run"))
        } else {
            String::new()
        };
        Ok(report.print(format!(
            "{}: {} against {}, playing: {}\nSeed {}{runs}.\n{}",
            printable(job.scenario.name()),
            shortened(&job.scenario.hero.name, 60),
            plural(found.ranked.len(), "creature"),
            shortened(&self.strategy, 300),
            job.seed,
            captioned(&found.tables(job.max_turns))
        ))?)
    }
}
