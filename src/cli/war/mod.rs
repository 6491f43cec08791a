mod experiment;
mod single;

use std::path::PathBuf;

use clap::ValueEnum;
#[cfg(all(test, feature = "gui"))]
pub(crate) use single::war_report;

use super::failure::Outcome;
use super::options::{Machine, SCENARIO_HELP, Settings, count};
use crate::input::InputError;
use crate::output::Output;
use crate::progress::Progress;
use crate::rules::Side;
use crate::text::quoted;
use crate::war::runs::{DEFAULT_TICKS, MAX_RUNS};
use crate::war::{Formation, Plan};

/// The fresh wars that measure a balance, unless `--runs` says otherwise.
const RUNS_AT_BALANCE: u64 = 100;

#[derive(Clone, Copy, ValueEnum)]
enum Army {
    Heroes,
    Arrays,
}

/// Fight a battle of many heroes against many arrays, or many such battles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy war ford --detail
  dwemthy war skirmish --heroes 500000 --arrays 500000 --formation melee
  dwemthy war skirmish --runs 100
  dwemthy war classic --arrays 1000 --balance heroes")]
pub(super) struct War {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Copies of the hero, or the sum to scale their regiments to [default: 1000, or as [war] says]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    heroes: Option<u64>,
    /// Likewise of the array
    #[arg(long, value_name = "M", value_parser = count::<u64>(0..=u64::MAX))]
    arrays: Option<u64>,
    /// How the sides start, if the scenario has no [war] table [default: lines]
    #[arg(long, value_enum)]
    formation: Option<Formation>,
    /// End an undecided war after this many ticks
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TICKS, value_parser = count::<u64>(0..=u64::MAX))]
    ticks: u64,
    /// Rules, @FILE or a built-in's name, for heroes whose regiment names none [default: default]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Play this many wars, from the seed on, and report how often the heroes win
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Find the size of this side at which the heroes win half the time
    #[arg(long, value_name = "SIDE", value_enum)]
    balance: Option<Army>,
    /// Report kills and damage by attacker, victim and move; it slows the war
    #[arg(long, conflicts_with_all = ["runs", "balance"])]
    detail: bool,
    /// As --detail, and write that table to a file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    detail_csv: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    /// Write a row for each tick, or for each of many wars; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl War {
    pub fn run(self, progress: &Progress) -> Outcome {
        let plan = self.plan(progress)?;
        let inputs: Vec<PathBuf> = plan
            .scenario
            .inputs()
            .into_iter()
            .chain(plan.strategy.file.clone())
            .collect();
        let guarded = |path: &Option<PathBuf>| {
            path.as_deref()
                .map(|path| Output::guarded(path, &inputs))
                .transpose()
        };
        let (csv, detail_csv) = (guarded(&self.csv)?, guarded(&self.detail_csv)?);
        if csv
            .as_ref()
            .zip(detail_csv.as_ref())
            .is_some_and(|(csv, detail)| csv.is_same_as(detail))
        {
            return Err(InputError::new(
                "--csv and --detail-csv name the same file; give each its own",
            )
            .into());
        }
        match (self.balance, self.runs) {
            (None, None) => self.fight_once(&plan, [csv, detail_csv], progress),
            (army, runs) => {
                let side = army.map(|army| Side::BOTH[army as usize]);
                self.experiment(plan, side, runs.unwrap_or(RUNS_AT_BALANCE), csv, progress)
            }
        }
    }

    fn plan(&self, progress: &Progress) -> Outcome<Plan> {
        let scenario = self.settings.open(&self.scenario, progress)?.into();
        let mut plan = Plan::of_scenario(
            scenario,
            self.strategy.as_deref(),
            self.machine.seed(),
            progress.warnings(),
        )?;
        if plan.has_regiments() && self.formation.is_some() {
            let name = quoted(plan.scenario.name());
            let cause = format!(
                "--formation can't be used with {name}, whose [war] table says where each regiment starts"
            );
            return Err(InputError::new(cause).into());
        }
        (plan.heroes, plan.arrays) = (
            self.heroes.unwrap_or(plan.heroes),
            self.arrays.unwrap_or(plan.arrays),
        );
        (plan.formation, plan.threads) =
            (self.formation.unwrap_or_default(), self.machine.threads());
        plan.detail = self.detail || self.detail_csv.is_some();
        Ok(plan)
    }
}
