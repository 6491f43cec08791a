use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::failure::Outcome;
use super::options::{Machine, SCENARIO_HELP, open_scenario};
use super::output::{print, print_json, with_bar};
use crate::output::WriteError;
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
    #[arg(long, value_name = "N", default_value_t = 1000)]
    heroes: u64,
    /// Copies of the array
    #[arg(long, value_name = "M", default_value_t = 1000)]
    arrays: u64,
    /// How the sides start
    #[arg(long, value_enum, default_value = "lines")]
    formation: Formation,
    /// End an undecided war after this many ticks
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    ticks: u64,
    /// Rules, @FILE or a built-in's name
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT)]
    strategy: String,
    #[command(flatten)]
    machine: Machine,
    /// Write both sides' numbers for each tick
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl War {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenario = open_scenario(&self.scenario)?;
        let strategy = war::strategy(&self.strategy, &scenario)?;
        let plan = Plan {
            formation: self.formation,
            threads: self.machine.threads(),
            ..Plan::new(scenario, strategy, self.heroes, self.arrays, self.machine.seed())
        };
        plan.check()?;
        let csv_failed = |error| WriteError::new(self.csv.as_deref().unwrap_or("".as_ref()), error);
        let mut csv = self.csv.as_ref().map(File::create).transpose().map_err(csv_failed)?.map(BufWriter::new);
        let mut war = war::War::muster(&plan)?;
        let elapsed =
            with_bar(progress, "ticks", || self.fight(&mut war, csv.as_mut(), progress)).map_err(csv_failed)?;

        let (Census { tick, heroes, arrays, foes, turns }, checksum) =
            (war.census(), format!("{:016x}", war.checksum()));
        let per_tick = |time: Duration| time.as_secs_f64() * 1e3 / tick.max(1) as f64;
        if self.json {
            let systems: Map<String, Value> =
                war.system_times().map(|(name, time)| (name.into(), per_tick(time).into())).collect();
            let timing = json!({ "ms_per_tick": per_tick(elapsed), "threads": plan.threads, "systems": systems });
            return Ok(print_json(&json!({
                "ticks": tick, "winner": war.winner(), "heroes": heroes, "arrays": arrays, "foes": foes, "turns": turns,
                "checksum": checksum, "seed": plan.seed, "timing": timing,
            }))?);
        }
        let verdict = match war.winner() {
            Some(Winner::Heroes) => "The heroes win",
            Some(Winner::Arrays) => "The arrays win",
            None => "Undecided",
        };
        Ok(print(format!(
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
    fn fight(
        &self,
        war: &mut war::War,
        mut csv: Option<&mut BufWriter<File>>,
        progress: &Progress,
    ) -> io::Result<Duration> {
        let mut elapsed = Duration::ZERO;
        csv.as_mut().map(|csv| writeln!(csv, "tick,heroes,arrays,foes,turns")).transpose()?;
        progress.restart(self.ticks);
        loop {
            let Census { tick, heroes, arrays, foes, turns } = war.census();
            csv.as_mut().map(|csv| writeln!(csv, "{tick},{heroes},{arrays},{foes},{turns}")).transpose()?;
            if tick == self.ticks || war.winner().is_some() || progress.is_cancelled() {
                return csv.map_or(Ok(()), Write::flush).map(|()| elapsed);
            }
            let started = Instant::now();
            war.tick();
            elapsed += started.elapsed();
            progress.advance(1);
        }
    }
}
