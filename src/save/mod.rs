//! Stored fights: the scenario, the dice, the commands, and a checksum of where they lead.

pub(crate) mod commands;
mod file;
mod header;
mod lock;
mod snapshot;

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::World;
pub(crate) use file::{Notice, SaveError, SaveFile};
pub(crate) use header::parse_stored;
use serde::{Deserialize, Serialize};
pub(crate) use snapshot::Snapshot;
use xxhash_rust::xxh3::Xxh3;

use crate::battle::{Battle, BattleInternals, Dice, Record};
use crate::input::{FileKind, InputError, decode, decode_file, read_bytes};
use crate::progress::Progress;
use crate::rules::SaveFormat;
use crate::scenario::{Blueprint, Scenario};
use crate::text::{grouped, json_text};

const KIND: &str = "save";
const FORMAT: u64 = 2;
/// A fight with no rules of its own is written so that every release can open it.
const CLASSIC_FORMAT: u64 = 1;
/// Keeps a replay to seconds.
pub(crate) const MAX_TURNS: u64 = 10_000_000;
const MAX_BYTES: u64 = 64 << 20;

/// The help that a player has had in a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    pub rewound: bool,
    pub hinted: bool,
    /// A strategy or a script played some of it.
    pub autoplayed: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    dwemthy: String,
    format: u64,
    dice: Dice,
    turns: u64,
    checksum: String,
    marks: Marks,
    scenario: Blueprint,
    commands: Vec<commands::StoredCommand>,
}

#[derive(Clone)]
pub(crate) struct Save {
    pub scenario: Arc<Scenario>,
    pub dice: Dice,
    pub record: Record,
    pub marks: Marks,
    checksum: u64,
}

impl Save {
    /// The fight in a world, which must be between turns.
    pub fn of(world: &World, marks: Marks) -> Self {
        let ledger = world.ledger();
        Self {
            scenario: world.cast().scenario.clone(),
            dice: ledger.dice.clone(),
            record: ledger.record.clone(),
            marks,
            checksum: checksum(world),
        }
    }

    /// The save as its file holds it.
    pub fn to_text(&self) -> io::Result<String> {
        let refuse = |cause: String| Err(io::Error::other(cause));
        if self.record.turns() > MAX_TURNS {
            return refuse(format!("a save holds at most {} turns", grouped(MAX_TURNS)));
        }
        let rulebook = self.scenario.rulebook();
        let stored = Stored {
            dwemthy: KIND.into(),
            format: match rulebook.rule_set.save_format {
                SaveFormat::Symbols => CLASSIC_FORMAT,
                SaveFormat::Keys => FORMAT,
            },
            dice: self.dice.clone(),
            turns: self.record.turns(),
            checksum: format!("{:016x}", self.checksum),
            marks: self.marks,
            scenario: self.scenario.blueprint.clone(),
            commands: commands::write(&self.record, rulebook),
        };
        let text = json_text(&stored)? + "\n";
        if text.len() as u64 > MAX_BYTES {
            return refuse(format!("a save is at most {} MiB", MAX_BYTES >> 20));
        }
        Ok(text)
    }

    /// Reads a save, and proves by playing it that it leads where it did.
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, InputError> {
        Self::from_bytes(&read_bytes(path, MAX_BYTES)?, path, progress)
    }

    fn from_bytes(bytes: &[u8], path: &Path, progress: &Progress) -> Result<Self, InputError> {
        let text = decode_file(bytes, path.display(), progress.warnings())?;
        let explain = |error| {
            FileKind::Save
                .mistaken_for(path, &text)
                .map_or(error, InputError::new)
        };
        Self::parse(&text, progress).map_err(|error| explain(error).within(path.display()))
    }

    pub fn parse(text: &str, progress: &Progress) -> Result<Self, InputError> {
        let stored: Stored = parse_stored(text, KIND, FORMAT)?;
        let damaged = |cause: String| InputError::new(format!("the save is damaged: {cause}"));
        let scenario = Arc::new(
            Scenario::from_blueprint(stored.scenario)
                .map_err(|error| damaged(error.to_string()))?,
        );
        let record = commands::read(stored.commands, scenario.rulebook()).map_err(damaged)?;
        if record.turns() != stored.turns {
            return Err(damaged(format!(
                "it has {} turns, but says {}",
                record.turns(),
                stored.turns
            )));
        }
        let mut world = World::new();
        world.start_battle(scenario, stored.dice);
        for command in record.commands() {
            if progress.is_cancelled() {
                return Err(InputError::new("reading it was cancelled"));
            }
            world.apply(command).map_err(|refusal| {
                damaged(format!("one of its commands can't be played: {refusal}"))
            })?;
        }
        let save = Self::of(&world, stored.marks);
        if format!("{:016x}", save.checksum) != stored.checksum {
            return Err(damaged("it doesn't play out as its checksum says".into()));
        }
        Ok(save)
    }

    /// Puts the fight in a world.
    pub fn restore(&self, world: &mut World) {
        world.start_battle(self.scenario.clone(), self.dice.clone());
        world
            .replay(&self.record)
            .expect("a save has been played once already");
    }

    /// Tells a save from a scenario: JSON opens with a brace, and TOML can't.
    pub fn is_at(path: &Path) -> bool {
        let mut opening = Vec::new();
        let is_read = path.is_file()
            && std::fs::File::open(path)
                .and_then(|file| file.take(16).read_to_end(&mut opening))
                .is_ok();
        is_read && decode(&opening).is_ok_and(|text| text.trim_start().starts_with('{'))
    }
}

/// Covers the start, the dice, the life left by every hit, and everyone's state at the end.
fn checksum(world: &World) -> u64 {
    let (ledger, scenario) = (world.ledger(), &world.cast().scenario);
    let (seed, run) = match ledger.dice {
        Dice::Seeded { seed, run } => (seed, run),
        Dice::Scripted { .. } => (0, 0),
    };
    let mut hasher = Xxh3::new();
    for word in [
        scenario.fingerprint(),
        seed,
        run,
        ledger.record.turns(),
        ledger.trace,
        scenario.fingerprint_of(&world.lineup()),
    ] {
        hasher.update(&word.to_le_bytes());
    }
    hasher.digest()
}
