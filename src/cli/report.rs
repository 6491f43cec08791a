//! `dwemthy report`: one page on the balance of scenarios.

use std::num::NonZeroU32;
use std::path::PathBuf;

use super::failure::{CommandResult, Failure};
use super::options::{SCENARIO_HELP, SeedAndThreads, Settings, count};
use super::output::{ReportStream, note, with_bar};
use crate::lab::report::{Brief, ReportSubject, html};
use crate::output::Output;
use crate::progress::Progress;
use crate::sim::DEFAULT_MAX_TURNS;
use crate::text::{plural, printable};

/// Write one self-contained page on the balance of scenarios, to send to a team
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy report crypt --html crypt.html\n  dwemthy report levels/*.toml --strategy @player.txt --strategy default --html levels.html"
)]
pub(super) struct ReportArgs {
    #[arg(required = true, value_name = "SCENARIO", help = SCENARIO_HELP)]
    scenarios: Vec<PathBuf>,
    /// The page to write; - is standard output
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
    /// A strategy to rank; may be repeated, and the first is studied closely [default: those of [[expect]], default, careful]
    #[arg(long = "strategy", value_name = "S")]
    strategies: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    /// Runs for each strategy [default: 20000, or fewer where fights are long]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=u64::MAX))]
    runs: Option<u64>,
    /// A run that reaches this many turns undecided is unfinished [default: 1000000]
    #[arg(long, value_name = "N", value_parser = count::<u32>(1..=u32::MAX))]
    max_turns: Option<u32>,
    #[command(flatten)]
    machine: SeedAndThreads,
}

impl ReportArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let max_turns = self.max_turns.and_then(NonZeroU32::new);
        let brief = Brief {
            strategies: self.strategies.clone(),
            runs: self.runs,
            seed: self.machine.seed(),
            max_turns: max_turns.unwrap_or(DEFAULT_MAX_TURNS),
            threads: self.machine.threads(),
        };
        let subjects = self.open_subjects(&brief, progress)?;
        let output =
            Output::guarded_early(&self.html, subjects.iter().flat_map(ReportSubject::inputs))?;

        let count = subjects.len();
        let mut chapters = Vec::new();
        for subject in subjects {
            let unit = format!("runs in scenario {} of {count}", chapters.len() + 1);
            let studied = with_bar(progress, &unit, || subject.study(&brief, progress))?;
            let Some(chapter) = studied else {
                note("Interrupted. No page was written.");
                return Err(Failure::Interrupted);
            };
            chapters.push(chapter);
        }

        output.write(html(&chapters, &brief).as_bytes())?;
        ReportStream::beside(Some(&output)).print(format!(
            "Wrote {}, on {}. Seed {}.\n",
            printable(&self.html.to_string_lossy()),
            plural(count, "scenario"),
            brief.seed
        ))?;
        Ok(())
    }

    fn open_subjects(
        &self,
        brief: &Brief,
        progress: &Progress,
    ) -> CommandResult<Vec<ReportSubject>> {
        let scenarios = self.settings.open_all(&self.scenarios, progress)?;
        // Reading the strategy `best` solves the fight.
        with_bar(progress, "runs", || {
            let mut subjects = Vec::new();
            for (name, scenario) in self.scenarios.iter().zip(scenarios) {
                let name = name.to_string_lossy();
                subjects.push(ReportSubject::new(&name, scenario, brief, progress)?);
            }
            Ok(subjects)
        })
    }
}
