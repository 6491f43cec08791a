//! The flags of `check`, and all that it validates.

use std::path::PathBuf;
use std::sync::Arc;

use super::json::print_scenario_json;
use super::text::{expedition_text, scenario_text};
use crate::cli::failure::CommandResult;
use crate::cli::options::{SCENARIO_HELP, Settings};
use crate::cli::output::print;
use crate::expedition::Expedition;
use crate::lab::Claim;
use crate::progress::Progress;
use crate::war::Plan;

/// Validate a scenario, and show its resolved creatures and its items
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy check fighters
  dwemthy check classic --csv > monsters.csv")]
pub struct CheckArgs {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Print the hero and every creature of the array as JSON
    #[arg(long)]
    json: bool,
    /// Print the creatures as a bestiary, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl CheckArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        if Expedition::is_at(&self.scenario) && !self.json && !self.csv {
            self.settings.refuse_for("an expedition")?;
            let expedition = Expedition::open(&self.scenario, progress.warnings())?;
            return Ok(print(expedition_text(&expedition))?);
        }

        let scenario = Arc::new(self.settings.open(&self.scenario, progress)?);
        // Its war and its expectations have faults that only using them would find.
        if scenario.armies.is_some() {
            let any_seed = 0;
            Plan::of_scenario(scenario.clone(), None, any_seed, progress.warnings())?.armies()?;
        }
        Claim::all(&scenario, progress)?;

        if self.json {
            print_scenario_json(&scenario)?;
        } else if self.csv {
            print(scenario.to_bestiary()?)?;
        } else {
            print(scenario_text(&scenario))?;
        }
        Ok(())
    }
}
