use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::failure::Outcome;
use super::options::{Machine, count};
use super::output::{print, print_json, table, titles, with_bar};
use crate::expedition::{Expedition, Player, Study};
use crate::input::{InputError, folded, unknown};
use crate::progress::Progress;
use crate::text::{grouped, percent, plural, printable, shortened};

/// Play whole expeditions without a window, to see how they are balanced
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy expedition --player expert --runs 20 --seed 1\n  dwemthy expedition --export > mine.toml"
)]
pub(super) struct Expeditions {
    /// An expedition's TOML file [default: the built-in one]
    file: Option<PathBuf>,
    /// Who plays
    #[arg(long, value_enum, value_name = "P", default_value = "expert")]
    player: Player,
    /// Runs to play, each on the next seed
    #[arg(long, value_name = "N", default_value = "100", value_parser = count::<u64>(1..=10_000_000))]
    runs: u64,
    /// The kit of every run [default: each in turn]
    #[arg(long, value_name = "KEY")]
    kit: Option<String>,
    #[command(flatten)]
    machine: Machine,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print the built-in expedition's file, as a start for your own
    #[arg(long, exclusive = true)]
    export: bool,
}

impl Expeditions {
    pub fn run(self, progress: &Progress) -> Outcome {
        if self.export {
            return Ok(print(Expedition::built_in().text())?);
        }
        let expedition = Arc::new(match &self.file {
            Some(path) => Expedition::open(path, progress.warnings())?,
            None => Expedition::built_in(),
        });
        let keys = || expedition.kits.iter().map(|kit| kit.key.as_str());
        let find = |key: &String| {
            keys()
                .position(|known| folded(known) == folded(key))
                .ok_or_else(|| InputError::new(unknown("kit", key, keys())))
        };
        let (kit, seed) = (
            self.kit.as_ref().map(find).transpose()?,
            self.machine.seed(),
        );
        let end = seed
            .checked_add(self.runs)
            .ok_or_else(|| InputError::new("the runs pass the last seed"))?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.machine.threads())
            .build();
        let (pool, started) = (pool.map_err(std::io::Error::other)?, Instant::now());
        let play =
            || pool.install(|| Study::new(&expedition, (self.player, kit), seed..end, progress));
        let study = with_bar(progress, "runs", play).map_err(std::io::Error::other)?;
        if !self.json {
            return Ok(print(report(&study, &expedition, self.player, seed))?);
        }
        let mut result = json!(study);
        let ends = study
            .foes
            .iter()
            .filter(|(_, foe)| foe.defeats > 0)
            .map(|(key, foe)| (key.clone(), json!(foe.defeats)));
        result["ends"] = ends.collect();
        (result["player"], result["seed"]) = (json!(self.player), json!(seed));
        (result["win_rate"], result["interval"]) =
            (json!(study.total.win_rate()), json!(study.total.interval()));
        result["timing"] = json!({ "seconds": started.elapsed().as_secs_f64(), "threads": self.machine.threads() });
        Ok(print_json(&result)?)
    }
}

/// What `check` says of an expedition.
pub(super) fn summary(expedition: &Expedition) -> String {
    format!(
        "{}: a valid expedition, with {}, {} and {}.\n",
        printable(expedition.name()),
        plural(expedition.regions.len(), "region"),
        plural(expedition.kits.len(), "kit"),
        plural(expedition.rewards.len(), "reward")
    )
}

fn report(study: &Study, expedition: &Expedition, player: Player, seed: u64) -> String {
    let (total, [low, high]) = (study.total, study.total.interval());
    let mut text = format!(
        "{}, played by {}\n{} from seed {seed}.\n\nWin rate {} (95% interval {} to {})\n",
        printable(expedition.name()),
        format!("{player:?}").to_lowercase(),
        plural(total.runs, "run"),
        percent(total.win_rate()),
        percent(low),
        percent(high)
    );
    let mut add = |heads: Vec<String>, mut rows: Vec<(u64, &String, Vec<String>)>| {
        rows.sort_by_key(|&(foe_group, ..)| std::cmp::Reverse(foe_group));
        let rows = rows
            .into_iter()
            .map(|(_, key, cells)| [vec![shortened(key, 40)], cells].concat());
        let _ = write!(
            text,
            "\n{}",
            table(
                "<>>>>",
                &[heads].into_iter().chain(rows).collect::<Vec<_>>()
            )
        );
    };
    let share = |part: u64, whole: u64| {
        if whole == 0 {
            "-".into()
        } else {
            format!("{:.0}%", 100.0 * part as f64 / whole as f64)
        }
    };
    let kits = study
        .kits
        .iter()
        .map(|(key, kit)| (0, key, vec![grouped(kit.runs), share(kit.wins, kit.runs)]));
    add(titles(["kit", "runs", "won"]), kits.collect());
    let foes = study.foes.iter().map(|(key, foe)| {
        let mean = |sum: f64, count: u64| {
            if count == 0 {
                "-".into()
            } else {
                format!("{:.1}", sum / count as f64)
            }
        };
        let (turns, lost) = (
            mean(foe.turns as f64, foe.fights),
            mean(foe.life_lost as f64, foe.fights - foe.defeats),
        );
        (
            foe.defeats,
            key,
            vec![grouped(foe.fights), turns, lost, grouped(foe.defeats)],
        )
    });
    add(
        titles(["foe", "fights", "turns", "life lost", "runs ended"]),
        foes.collect(),
    );
    let rewards = study.rewards.iter().map(|(key, reward)| {
        (
            1_000 * reward.taken / reward.offered.max(1),
            key,
            vec![grouped(reward.offered), share(reward.taken, reward.offered)],
        )
    });
    add(titles(["reward", "offered", "taken"]), rewards.collect());
    let turns = study.moves.values().sum();
    let moves = study
        .moves
        .iter()
        .map(|(key, &played)| (played, key, vec![grouped(played), share(played, turns)]));
    add(titles(["move", "played", "of turns"]), moves.collect());
    text
}
