//! The flags of `war`, and what each way of running it does.

use std::path::PathBuf;

use super::experiment::WarExperiment;
use super::files::{WarFileFlags, WarFiles};
use super::plan_flags::PlanFlags;
use super::remote::RemoteServer;
use super::single::SingleWar;
use super::start::WarStart;
use crate::cli::failure::CommandResult;
use crate::cli::options::count;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;
use crate::war::runs::MAX_RUNS;

/// The fresh wars that measure a balance, unless `--runs` says otherwise.
const RUNS_AT_BALANCE: u64 = 100;

/// Fight a battle of many heroes against many arrays, or many such battles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy war ford --detail
  dwemthy war skirmish --heroes 500000 --arrays 500000 --formation melee
  dwemthy war ford --ticks 200 --save ford.war
  dwemthy war ford.war --lives lives.csv
  dwemthy war ford --orders 'North Pikes: attack' --runs 100
  dwemthy war classic --arrays 1000 --balance heroes")]
pub struct WarArgs {
    /// A TOML file, a saved war, or a built-in such as skirmish, ford or a battle (see `dwemthy list`)
    scenario: PathBuf,
    #[command(flatten)]
    plan_flags: PlanFlags,
    /// End an undecided war this many ticks from its start [default: 100000, or a later limit of [war]]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    ticks: Option<u64>,
    /// Play a saved war from its first tick, with the orders and edits that it recorded
    #[arg(long)]
    replay: bool,
    /// Play this many wars, from the seed on or from a saved war's tick, and report how often the heroes win
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Find the size of this side at which the heroes win half the time
    #[arg(long, value_name = "SIDE", value_enum)]
    balance: Option<SideChoice>,
    /// Report kills and damage by attacker, victim and move
    #[arg(long, conflicts_with_all = ["runs", "balance"])]
    detail: bool,
    #[command(flatten)]
    file_flags: WarFileFlags,
    /// Answer the Bevy Remote Protocol on this port of 127.0.0.1, until Ctrl-C; 0 is any free one
    #[arg(long, value_name = "PORT", conflicts_with_all = ["runs", "balance"])]
    serve: Option<u16>,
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
        let start = self.start(progress)?;
        let files = self.file_flags.checked(&start)?;
        if self.balance.is_none() && self.runs.is_none() {
            self.fight_one(start, &files, progress)
        } else {
            self.fight_many(start, &files, progress)
        }
    }

    pub fn saves(&self) -> bool {
        self.file_flags.save.is_some()
    }

    fn start(&self, progress: &Progress) -> Result<WarStart, InputError> {
        let mut start = WarStart::open(&self.scenario, &self.plan_flags, self.replay, progress)?;
        if let Some(file) = start.file()
            && self.balance.is_some()
        {
            return Err(WarStart::refusal_of("--balance", file));
        }
        start.keep(self.shows_detail(), self.file_flags.needs_lives());
        start.plan().warn_of_slow_engine(progress.warnings());
        Ok(start)
    }

    fn fight_one(&self, start: WarStart, files: &WarFiles, progress: &Progress) -> CommandResult {
        let mut single = self.single_war(start, progress)?;
        single.server = self.serve.map(RemoteServer::start).transpose()?;
        single.fight(files.csv.as_ref(), progress)?;
        files.write(&mut single)?;
        if self.json {
            files.report.print_json(&single.json())?;
        } else {
            files.report.print(single.text())?;
        }

        if let Some(server) = single.server {
            server.answer_until_cancelled(single.war.world_mut(), progress);
        }
        Ok(())
    }

    fn single_war(&self, start: WarStart, progress: &Progress) -> Result<SingleWar, InputError> {
        let max_ticks = self.max_ticks(&start);
        let war = start.into_war(max_ticks, progress)?;
        Ok(SingleWar::new(war, max_ticks, self.shows_detail()))
    }

    fn fight_many(&self, start: WarStart, files: &WarFiles, progress: &Progress) -> CommandResult {
        let side = self.balance.map(SideChoice::side);
        let runs = self.runs.unwrap_or(RUNS_AT_BALANCE);
        let max_ticks = self.max_ticks(&start);
        let experiment = WarExperiment::play(start, side, runs, max_ticks, progress)?;
        if let Some(csv) = &files.csv {
            csv.write(experiment.csv().as_bytes())?;
        }
        if self.json {
            files.report.print_json(&experiment.json())?;
        } else {
            files.report.print(experiment.text())?;
        }
        Ok(())
    }

    fn shows_detail(&self) -> bool {
        self.detail || self.file_flags.detail_csv.is_some()
    }

    fn max_ticks(&self, start: &WarStart) -> u64 {
        self.ticks
            .unwrap_or_else(|| start.plan().default_max_ticks())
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
    let start = args.start(&progress).unwrap();
    let mut single = args.single_war(start, &progress).unwrap();
    single.fight(None, &progress).unwrap();
    single.json()
}
