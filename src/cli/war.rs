use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::failure::Outcome;
use super::options::{Machine, SCENARIO_HELP, count, open_scenario};
use super::output::{Stream, with_bar};
use crate::output::Output;
use crate::progress::Progress;
use crate::strategy;
use crate::text::{grouped, plural, printable};
use crate::war::{self, Census, Formation, Plan, Winner};

/// Fight one battle of many heroes against many arrays
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy war skirmish --heroes 5000 --arrays 5000 --csv ticks.csv\n  dwemthy war skirmish --heroes 500000 --arrays 500000 --formation melee"
)]
pub(super) struct War {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    /// Copies of the hero
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = count::<u64>(0..=u64::MAX))]
    heroes: u64,
    /// Copies of the array
    #[arg(long, value_name = "M", default_value_t = 1000, value_parser = count::<u64>(0..=u64::MAX))]
    arrays: u64,
    /// How the sides start
    #[arg(long, value_enum, default_value = "lines")]
    formation: Formation,
    /// End an undecided war after this many ticks
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = count::<u64>(0..=u64::MAX))]
    ticks: u64,
    /// Rules, @FILE or a built-in's name
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT)]
    strategy: String,
    #[command(flatten)]
    machine: Machine,
    /// Write both sides' numbers for each tick; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl War {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenario = open_scenario(&self.scenario, progress)?;
        let strategy = war::strategy(&self.strategy, &scenario, progress.warnings())?;
        let inputs = scenario.inputs().into_iter().chain(strategy.file.clone());
        let csv = self.csv.as_deref().map(|path| Output::guarded(path, inputs)).transpose()?;
        let report = Stream::beside(csv.as_ref());
        let plan = Plan {
            formation: self.formation,
            threads: self.machine.threads(),
            ..Plan::new(scenario, strategy, self.heroes, self.arrays, self.machine.seed())
        };
        let mut war = war::War::muster(&plan)?;
        let elapsed = with_bar(progress, "ticks", || -> Outcome<Duration> {
            Ok(match &csv {
                Some(csv) => csv.stream(|csv| self.fight(&mut war, csv, progress))?,
                None => self.fight(&mut war, &mut io::sink(), progress)?,
            })
        })?;

        let (Census { tick, heroes, arrays, foes, turns }, checksum) =
            (war.census(), format!("{:016x}", war.checksum()));
        let per_tick = |time: Duration| time.as_secs_f64() * 1e3 / tick.max(1) as f64;
        if self.json {
            let systems: Map<String, Value> =
                war.system_times().map(|(name, time)| (name.into(), per_tick(time).into())).collect();
            let timing = json!({ "ms_per_tick": per_tick(elapsed), "threads": plan.threads, "systems": systems });
            return Ok(report.print_json(&json!({
                "ticks": tick, "winner": war.winner(), "heroes": heroes, "arrays": arrays, "foes": foes, "turns": turns,
                "checksum": checksum, "seed": plan.seed, "timing": timing,
            }))?);
        }
        let verdict = match war.winner() {
            Some(Winner::Heroes) => "The heroes win",
            Some(Winner::Arrays) => "The arrays win",
            None => "Undecided",
        };
        Ok(report.print(format!(
            "{}, seed {}\n\n{verdict} after {} and {}.\n  Heroes standing: {} of {}\n  Arrays standing: {} of {}, holding {}\n\nChecksum {checksum}. {:.3} ms a tick on {}.\n",
            printable(plan.scenario.name()),
            plan.seed,
            plural(tick, "tick"),
            plural(turns, "turn"),
            grouped(heroes),
            grouped(plan.heroes),
            grouped(arrays),
            grouped(plan.arrays),
            plural(foes, "creature"),
            per_tick(elapsed),
            plural(plan.threads, "thread"),
        ))?)
    }

    /// Returns the time spent in ticks.
    fn fight(&self, war: &mut war::War, csv: &mut dyn Write, progress: &Progress) -> io::Result<Duration> {
        let mut elapsed = Duration::ZERO;
        writeln!(csv, "tick,heroes,arrays,foes,turns")?;
        progress.restart(self.ticks);
        loop {
            let Census { tick, heroes, arrays, foes, turns } = war.census();
            writeln!(csv, "{tick},{heroes},{arrays},{foes},{turns}")?;
            if tick == self.ticks || war.winner().is_some() || progress.is_cancelled() {
                return Ok(elapsed);
            }
            let started = Instant::now();
            war.tick();
            elapsed += started.elapsed();
            progress.advance(1);
        }
    }
}
