//! `dwemthy matchups`: ranks a bestiary by how the hero fares against each creature.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::failure::CommandResult;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{ReportStream, captioned, named, note, with_bar};
use crate::lab::{MATCHUP_TURNS, Matchup, Matchups};
use crate::odds::Pilot;
use crate::output::Output;
use crate::progress::Progress;
use crate::sim::{Extent, Job};
use crate::strategy;
use crate::text::{csv_text, plural, printable, shortened};

const HERO_NAME_LENGTH_SHOWN: usize = 60;
const STRATEGY_LENGTH_SHOWN: usize = 300;

/// Play the hero against each creature of the bestiary, and rank them
#[derive(clap::Args)]
#[command(
    mut_arg("max_turns", |turns| turns.help(format!("A run that reaches this many turns undecided is a stalemate [default: {MATCHUP_TURNS}]"))),
    after_help = "Without a bestiary, it takes the scenario's foes and the creatures that it defines.\n\nExamples:\n  dwemthy matchups classic --set Rabbit.life=500\n  dwemthy matchups fighters --strategy careful --csv ranked.csv"
)]
pub(super) struct MatchupsArgs {
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT, help = STRATEGY_HELP)]
    strategy: String,
    /// Write a row for each creature; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    simulation: Simulation,
}

/// The ranking stays out of the `Value`, which would take a kilobyte for each creature.
#[derive(Serialize)]
struct MatchupsJson<'a> {
    #[serde(flatten)]
    summary: Value,
    matchups: &'a [Matchup],
}

impl MatchupsArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let simulation = &self.simulation;
        let scenario = simulation
            .settings
            .open_for_any_foe(&simulation.scenario, progress)?;
        // Best play against the whole array is not wanted, and may be out of reach.
        let checked_strategy = if Pilot::names_best(&self.strategy) {
            strategy::DEFAULT
        } else {
            &self.strategy
        };
        let (mut job, extent) = simulation.prepare_for(scenario, checked_strategy, progress)?;
        if simulation.max_turns.is_none() {
            job.max_turns = MATCHUP_TURNS;
        }
        let csv = match &self.csv {
            Some(path) => Some(Output::guarded_early(path, job.inputs())?),
            None => None,
        };

        let found = with_bar(progress, "runs", || {
            Matchups::play(&job, &self.strategy, extent, progress)
        })?;
        if progress.is_cancelled() {
            let played = plural(found.ranked.len(), "creature");
            note(format_args!(
                "Interrupted. This is the result for {played}."
            ));
        }

        if let Some(csv) = &csv {
            csv.write(csv_text(found.csv_rows()).as_bytes())?;
        }
        let report = ReportStream::beside(csv.as_ref());
        if simulation.json {
            report.print_json(&self.json(&job, &found))?;
        } else {
            let heading = self.heading(&job, extent, &found);
            let tables = captioned(&found.tables(job.max_turns));
            report.print(format_args!("{heading}{tables}"))?;
        }
        Ok(())
    }

    fn json<'a>(&self, job: &Job, found: &'a Matchups) -> MatchupsJson<'a> {
        let stalemates: Vec<&String> = found
            .stalemates()
            .map(|matchup| &matchup.creature)
            .collect();
        let summary = json!({
            "hero": job.scenario.hero.name,
            "seed": job.seed,
            "max_turns": job.max_turns,
            "stalemates": stalemates,
            "unplayed": found.unplayed,
        });
        MatchupsJson {
            summary: named(summary, &job.scenario, Some(&self.strategy)),
            matchups: &found.ranked,
        }
    }

    fn heading(&self, job: &Job, extent: Extent, found: &Matchups) -> String {
        let runs = match extent.target_error {
            None => format!(", {} each", plural(extent.runs, "run")),
            Some(_) => String::new(),
        };
        format!(
            "{}: {} against {}, playing: {}\nSeed {}{runs}.\n",
            printable(job.scenario.name()),
            shortened(&job.scenario.hero.name, HERO_NAME_LENGTH_SHOWN),
            plural(found.ranked.len(), "creature"),
            shortened(&self.strategy, STRATEGY_LENGTH_SHOWN),
            job.seed,
        )
    }
}
