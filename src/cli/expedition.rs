//! `dwemthy expedition`.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::failure::{CommandResult, Failure};
use super::options::{SeedAndThreads, count};
use super::output::{print, print_json, table, titles, with_bar};
use crate::expedition::{AutoPlayer, Expedition, KitRecord, ShareCode, Study};
use crate::input::{InputError, folded, unknown};
use crate::parallel::Threads;
use crate::progress::Progress;
use crate::text::{grouped, percent, plural, printable, shortened};

/// Play whole expeditions without a window, to see how they are balanced
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy expedition --player expert --runs 20 --seed 1
  dwemthy expedition --export > mine.toml")]
pub(super) struct ExpeditionArgs {
    /// An expedition's TOML file [default: the built-in one]
    file: Option<PathBuf>,
    /// Who plays
    #[arg(long, value_enum, value_name = "P", default_value = "expert")]
    player: AutoPlayer,
    /// Runs to play, each on the next seed
    #[arg(long, value_name = "N", default_value = "100", value_parser = count::<u64>(1..=10_000_000))]
    runs: u64,
    /// The kit of every run [default: each in turn]
    #[arg(long, value_name = "KEY")]
    kit: Option<String>,
    /// The rank of every run, with the twists of all the ranks up to it
    #[arg(long, value_name = "R", default_value = "0", value_parser = count::<usize>(0..=100))]
    rank: usize,
    #[command(flatten)]
    seed_and_threads: SeedAndThreads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print the built-in expedition's file, as a start for your own
    #[arg(long, exclusive = true)]
    export: bool,
}

impl ExpeditionArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        if self.export {
            return Ok(print(Expedition::built_in().text())?);
        }
        let expedition = Arc::new(match &self.file {
            Some(path) => Expedition::open(path, progress.warnings())?,
            None => Expedition::built_in(),
        });
        let kit = match &self.kit {
            Some(key) => Some(find_kit(&expedition, key)?),
            None => None,
        };
        let seed = self.seed_and_threads.seed();
        let first_code = ShareCode {
            rank: self.rank,
            ..ShareCode::plain(seed)
        };
        expedition.check_code(first_code).map_err(InputError::new)?;
        let Some(end_seed) = seed.checked_add(self.runs) else {
            return Err(InputError::new("the runs pass the last seed").into());
        };

        let thread_count = self.seed_and_threads.threads();
        let threads = Threads::start(thread_count)?;
        let started = Instant::now();
        let play = || {
            Study::new(
                &expedition,
                self.player,
                kit,
                self.rank,
                seed..end_seed,
                progress,
            )
        };
        let study = with_bar(progress, "runs", || threads.install(play)).map_err(Failure::Other)?;

        if self.json {
            let mut result = self.study_json(&study, seed);
            let seconds = started.elapsed().as_secs_f64();
            result["timing"] = json!({ "seconds": seconds, "threads": thread_count });
            print_json(&result)?;
        } else {
            print(self.study_text(&study, &expedition, seed))?;
        }
        Ok(())
    }

    fn study_json(&self, study: &Study, seed: u64) -> Value {
        let mut result = json!(study);
        result["ends"] = study
            .foes
            .iter()
            .filter(|(_, foe)| foe.defeats > 0)
            .map(|(key, foe)| (key.clone(), json!(foe.defeats)))
            .collect();
        result["player"] = json!(self.player);
        result["rank"] = json!(self.rank);
        result["seed"] = json!(seed);
        result["win_rate"] = json!(study.total.win_rate());
        result["interval"] = json!(study.total.interval());
        result
    }

    fn study_text(&self, study: &Study, expedition: &Expedition, seed: u64) -> String {
        let name = printable(expedition.name());
        let player = format!("{:?}", self.player).to_lowercase();
        let runs = plural(study.total.runs, "run");
        let win_rate = percent(study.total.win_rate());
        let [low, high] = study.total.interval().map(percent);
        let rank = match self.rank {
            0 => String::new(),
            rank => format!(" at rank {rank}"),
        };
        [
            format!("{name}, played by {player}{rank}\n{runs} from seed {seed}.\n"),
            format!("Win rate {win_rate} (95% interval {low} to {high})\n"),
            kit_table(study),
            foe_table(study),
            reward_table(study),
            move_table(study),
        ]
        .join("\n")
    }
}

fn find_kit(expedition: &Expedition, key: &str) -> Result<usize, InputError> {
    let keys = || expedition.kits.iter().map(|kit| kit.key.as_str());
    keys()
        .position(|known| folded(known) == folded(key))
        .ok_or_else(|| InputError::new(unknown("kit", key, keys())))
}

fn kit_table(study: &Study) -> String {
    let mut rows = vec![titles([
        "kit",
        "runs",
        "won",
        "most played",
        "wins by build",
    ])];
    for (key, kit) in &study.kits {
        rows.push(vec![
            shortened(key, 40),
            grouped(kit.total.runs),
            share(kit.total.wins, kit.total.runs),
            most_played(kit),
            wins_by_build(kit),
        ]);
    }
    table("<>><<", &rows)
}

fn most_played(kit: &KitRecord) -> String {
    match kit.moves.iter().max_by_key(|&(_, turns)| turns) {
        Some((key, &turns)) => format!(
            "{} {}",
            shortened(key, 40),
            share(turns, kit.moves.values().sum())
        ),
        None => "-".into(),
    }
}

/// The most first.
fn wins_by_build(kit: &KitRecord) -> String {
    let mut builds: Vec<_> = kit
        .builds
        .iter()
        .filter(|(_, build)| build.wins > 0)
        .collect();
    builds.sort_by_key(|(_, build)| Reverse(build.wins));
    let counts = builds
        .iter()
        .map(|(key, build)| format!("{} {}", shortened(key, 16), grouped(build.wins)));
    counts.collect::<Vec<_>>().join(", ")
}

/// The deadliest first.
fn foe_table(study: &Study) -> String {
    let mut foes: Vec<_> = study.foes.iter().collect();
    foes.sort_by_key(|(_, foe)| Reverse(foe.defeats));

    let mut rows = vec![titles([
        "foe",
        "fights",
        "turns",
        "life lost",
        "runs ended",
    ])];
    for (key, foe) in foes {
        rows.push(vec![
            shortened(key, 40),
            grouped(foe.fights),
            mean(foe.turns as f64, foe.fights),
            mean(foe.life_lost as f64, foe.fights - foe.defeats),
            grouped(foe.defeats),
        ]);
    }
    table("<>>>>", &rows)
}

/// The most often taken first.
fn reward_table(study: &Study) -> String {
    let mut rewards: Vec<_> = study.rewards.iter().collect();
    rewards.sort_by_key(|(_, reward)| Reverse(1_000 * reward.taken / reward.offered.max(1)));

    let mut rows = vec![titles(["reward", "offered", "taken"])];
    for (key, reward) in rewards {
        let taken = share(reward.taken, reward.offered);
        rows.push(vec![shortened(key, 40), grouped(reward.offered), taken]);
    }
    table("<>>", &rows)
}

/// The most often played first.
fn move_table(study: &Study) -> String {
    let mut moves: Vec<_> = study.moves.iter().collect();
    moves.sort_by_key(|&(_, played)| Reverse(played));

    let turns = study.moves.values().sum();
    let mut rows = vec![titles(["move", "played", "of turns"])];
    for (key, &played) in moves {
        rows.push(vec![
            shortened(key, 40),
            grouped(played),
            share(played, turns),
        ]);
    }
    table("<>>", &rows)
}

fn share(part: u64, whole: u64) -> String {
    match whole {
        0 => "-".into(),
        _ => format!("{:.0}%", 100.0 * part as f64 / whole as f64),
    }
}

fn mean(sum: f64, count: u64) -> String {
    match count {
        0 => "-".into(),
        _ => format!("{:.1}", sum / count as f64),
    }
}
