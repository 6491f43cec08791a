//! The flags of `war`, and the plan that they make.

use std::path::PathBuf;

use super::experiment::WarExperiment;
use super::remote::RemoteServer;
use super::single::SingleWar;
use super::snapshot::write_snapshot;
use crate::cli::failure::CommandResult;
use crate::cli::options::{
    SCENARIO_HELP, SeedAndThreads, Settings, count, guarded, refuse_shared_file,
};
use crate::cli::output::ReportStream;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;
use crate::text::quoted;
use crate::war::runs::MAX_RUNS;
use crate::war::{Formation, Plan};

/// The fresh wars that measure a balance, unless `--runs` says otherwise.
const RUNS_AT_BALANCE: u64 = 100;

/// Fight a battle of many heroes against many arrays, or many such battles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy war ford --detail
  dwemthy war skirmish --heroes 500000 --arrays 500000 --formation melee
  dwemthy war skirmish --runs 100
  dwemthy war classic --arrays 1000 --balance heroes")]
pub struct WarArgs {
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
    /// End an undecided war after this many ticks [default: 100000, or a later limit of [war]]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    ticks: Option<u64>,
    /// Rules, @FILE or a built-in's name, for heroes whose regiment names none [default: default]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Play this many wars, from the seed on, and report how often the heroes win
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Find the size of this side at which the heroes win half the time
    #[arg(long, value_name = "SIDE", value_enum)]
    balance: Option<SideChoice>,
    /// Report kills and damage by attacker, victim and move
    #[arg(long, conflicts_with_all = ["runs", "balance"])]
    detail: bool,
    /// As --detail, and write that table to a file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    detail_csv: Option<PathBuf>,
    /// Write a row for each creature that is on the field when the war ends or reaches --ticks
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "balance"])]
    snapshot: Option<PathBuf>,
    /// Answer the Bevy Remote Protocol on this port of 127.0.0.1, until Ctrl-C; 0 is any free one
    #[arg(long, value_name = "PORT", conflicts_with_all = ["runs", "balance"])]
    serve: Option<u16>,
    #[command(flatten)]
    seed_and_threads: SeedAndThreads,
    /// Write a row for each tick, or for each of many wars; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SideChoice {
    Heroes,
    Arrays,
}

impl SideChoice {
    fn side(self) -> Side {
        match self {
            Self::Heroes => Side::Hero,
            Self::Arrays => Side::Array,
        }
    }
}

impl WarArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let plan = self.plan(progress)?;
        let mut inputs = plan.scenario.inputs();
        inputs.extend(plan.strategy.file.clone());
        let csv = guarded(self.csv.as_deref(), &inputs)?;
        let detail_csv = guarded(self.detail_csv.as_deref(), &inputs)?;
        let snapshot = guarded(self.snapshot.as_deref(), &inputs)?;
        let outputs = [
            ("--csv", &csv),
            ("--detail-csv", &detail_csv),
            ("--snapshot", &snapshot),
        ];
        refuse_shared_file(&outputs)?;
        let out = ReportStream::beside(outputs.iter().flat_map(|(_, output)| *output));
        let max_ticks = self.max_ticks(&plan);

        if self.balance.is_none() && self.runs.is_none() {
            let mut war = SingleWar::new(&plan, max_ticks)?;
            war.server = self.serve.map(RemoteServer::start).transpose()?;
            war.fight(csv.as_ref(), progress)?;
            if let Some(detail_csv) = detail_csv {
                detail_csv.write(war.detail_csv().as_bytes())?;
            }
            if let Some(snapshot) = snapshot {
                snapshot.stream(|out| write_snapshot(&war.war, out))?;
            }
            if self.json {
                out.print_json(&war.json())?;
            } else {
                out.print(war.text())?;
            }
            if let Some(server) = war.server {
                server.answer_until_cancelled(war.war.world_mut(), progress);
            }
            return Ok(());
        }

        let side = self.balance.map(SideChoice::side);
        let runs = self.runs.unwrap_or(RUNS_AT_BALANCE);
        let experiment = WarExperiment::play(plan, side, runs, max_ticks, progress)?;
        if let Some(csv) = csv {
            csv.write(experiment.csv().as_bytes())?;
        }
        if self.json {
            out.print_json(&experiment.json())?;
        } else {
            out.print(experiment.text())?;
        }
        Ok(())
    }

    fn max_ticks(&self, plan: &Plan) -> u64 {
        self.ticks.unwrap_or_else(|| plan.default_max_ticks())
    }

    fn plan(&self, progress: &Progress) -> Result<Plan, InputError> {
        let scenario = self.settings.open(&self.scenario, progress)?;
        let strategy = self.strategy.as_deref();
        let seed = self.seed_and_threads.seed();
        let mut plan = Plan::of_scenario(scenario.into(), strategy, seed, progress.warnings())?;
        if plan.has_regiments() && self.formation.is_some() {
            let name = quoted(plan.scenario.name());
            return Err(InputError::new(format!(
                "--formation can't be used with {name}, whose [war] table says where each regiment starts"
            )));
        }

        plan.heroes = self.heroes.unwrap_or(plan.heroes);
        plan.arrays = self.arrays.unwrap_or(plan.arrays);
        plan.formation = self.formation.unwrap_or_default();
        plan.threads = self.seed_and_threads.threads();
        plan.detail = self.detail || self.detail_csv.is_some();
        plan.warn_of_slow_engine(progress.warnings());
        Ok(plan)
    }
}

/// What `dwemthy war ARGUMENTS --json` prints, for the window's tests to agree with.
#[cfg(all(test, feature = "gui"))]
pub(crate) fn war_report(arguments: &[&str]) -> serde_json::Value {
    use clap::{Args, FromArgMatches};

    let parser = WarArgs::augment_args(clap::Command::new("war").no_binary_name(true));
    let matches = parser.try_get_matches_from(arguments).unwrap();
    let args = WarArgs::from_arg_matches(&matches).unwrap();

    let progress = Progress::default();
    let plan = args.plan(&progress).unwrap();
    let mut war = SingleWar::new(&plan, args.max_ticks(&plan)).unwrap();
    war.fight(None, &progress).unwrap();
    war.json()
}
