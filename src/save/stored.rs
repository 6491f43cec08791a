//! A save, and its JSON.

use std::io;
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::World;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::commands::{self, MAX_TURNS, StoredCommand};
use super::header::parse_stored;
use super::marks::Marks;
use crate::battle::{Battle, BattleInternals, Dice, Record};
use crate::input::{
    FileKind, InputError, decode, decode_file, opening_of, read_bytes, refuse_saved_war,
};
use crate::progress::Progress;
use crate::rules::SaveFormat;
use crate::scenario::{Blueprint, Scenario};
use crate::text::{grouped, json_text};

const KIND: &str = "save";
const NEWEST_FORMAT: u64 = 2;
pub(super) const MAX_BYTES: u64 = 64 << 20;

/// A fight between turns, which is known to play out as it says.
#[derive(Clone)]
pub(crate) struct Save {
    pub scenario: Arc<Scenario>,
    pub dice: Dice,
    pub record: Record,
    pub marks: Marks,
    checksum: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredSave {
    dwemthy: String,
    format: u64,
    dice: Dice,
    turns: u64,
    checksum: String,
    marks: Marks,
    scenario: Blueprint,
    commands: Vec<StoredCommand>,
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

    /// Puts the fight in a world.
    pub fn restore(&self, world: &mut World) {
        world.start_battle(self.scenario.clone(), self.dice.clone());
        world
            .replay(&self.record)
            .expect("a save has been played once already");
    }

    /// The save as its file holds it.
    pub fn to_text(&self) -> io::Result<String> {
        self.record.check_replayable().map_err(io::Error::other)?;
        if self.record.turns() > MAX_TURNS {
            let cause = format!("a save holds at most {} turns", grouped(MAX_TURNS));
            return Err(io::Error::other(cause));
        }
        let text = json_text(&self.to_stored())? + "\n";
        if text.len() as u64 > MAX_BYTES {
            let cause = format!("a save is at most {} MiB", MAX_BYTES >> 20);
            return Err(io::Error::other(cause));
        }
        Ok(text)
    }

    /// Tells a save from a scenario: JSON opens with a brace, and TOML can't.
    pub fn is_at(path: &Path) -> bool {
        const OPENING_BYTES: usize = 16;

        let opening = opening_of(path, OPENING_BYTES).unwrap_or_default();
        decode(&opening).is_ok_and(|text| text.trim_start().starts_with('{'))
    }

    /// Reads a save, and proves by playing it that it leads where it did.
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, InputError> {
        refuse_saved_war(path)?;
        Self::from_bytes(&read_bytes(path, MAX_BYTES)?, path, progress)
    }

    pub(super) fn from_bytes(
        bytes: &[u8],
        path: &Path,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let text = decode_file(bytes, path.display(), progress.warnings())?;
        Self::parse(&text, progress).map_err(|error| {
            let other_kind = FileKind::Save.mistaken_for(path, &text);
            other_kind
                .map_or(error, InputError::new)
                .within(path.display())
        })
    }

    pub fn parse(text: &str, progress: &Progress) -> Result<Self, InputError> {
        let stored: StoredSave = parse_stored(text, KIND, NEWEST_FORMAT)?;
        let scenario = Scenario::from_blueprint(stored.scenario).map_err(damaged)?;
        let record = commands::read(stored.commands, scenario.rulebook()).map_err(damaged)?;
        let turns = record.turns();
        if turns != stored.turns {
            return Err(damaged(format!(
                "it has {turns} turns, but says {}",
                stored.turns
            )));
        }

        let mut world = World::new();
        world.start_battle(Arc::new(scenario), stored.dice);
        for command in record.commands() {
            if progress.is_cancelled() {
                return Err(InputError::new("reading it was cancelled"));
            }
            if let Err(refusal) = world.apply(command) {
                return Err(damaged(format!(
                    "one of its commands can't be played: {refusal}"
                )));
            }
        }

        let save = Self::of(&world, stored.marks);
        if save.checksum_text() != stored.checksum {
            return Err(damaged("it doesn't play out as its checksum says"));
        }
        Ok(save)
    }

    /// Whether both have the same scenario and dice, whatever has been played.
    pub(super) fn is_same_fight(&self, other: &Self) -> bool {
        self.dice == other.dice
            && (Arc::ptr_eq(&self.scenario, &other.scenario)
                || self.scenario.blueprint == other.scenario.blueprint)
    }

    /// Whether this holds every command of `earlier`, and perhaps more.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        self.is_same_fight(earlier) && self.record.first(earlier.record.len()) == earlier.record
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.record.len() == other.record.len()
            && self.marks == other.marks
            && self.continues(other)
    }

    fn to_stored(&self) -> StoredSave {
        let rulebook = self.scenario.rulebook();
        // A fight with no rules of its own is written so that every release can open it.
        let format = match rulebook.rule_set.save_format {
            SaveFormat::Symbols => 1,
            SaveFormat::Keys => NEWEST_FORMAT,
        };
        StoredSave {
            dwemthy: KIND.into(),
            format,
            dice: self.dice.clone(),
            turns: self.record.turns(),
            checksum: self.checksum_text(),
            marks: self.marks,
            scenario: self.scenario.blueprint.clone(),
            commands: commands::write(&self.record, rulebook),
        }
    }

    fn checksum_text(&self) -> String {
        format!("{:016x}", self.checksum)
    }
}

fn damaged(cause: impl std::fmt::Display) -> InputError {
    InputError::new(format!("the save is damaged: {cause}"))
}

/// Covers the start, the dice, the life left by every hit, and everyone's state at the end.
fn checksum(world: &World) -> u64 {
    let ledger = world.ledger();
    let scenario = &world.cast().scenario;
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
