//! What is remembered of a player, and which wins count. It is a stored format.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bevy::prelude::{Resource, World};
use serde::{Deserialize, Serialize};

use crate::battle::{Battle, BattleInternals, Outcome};
use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::save::{Marks, parse_stored};
use crate::scenario::level_names;
use crate::warnings::Warnings;

const KIND: &str = "progress";
const FORMAT: u64 = 1;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayerProfile {
    dwemthy: String,
    format: u64,
    /// The best win of each built-in scenario, by its name.
    pub levels: BTreeMap<String, Win>,
    #[serde(default)]
    pub settings: PlayerSettings,
    /// The keys of the lessons won.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub lessons: BTreeSet<String>,
    /// Whether the lessons were finished or skipped, after which the expedition comes first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_past_lessons: bool,
}

impl Default for PlayerProfile {
    fn default() -> Self {
        Self {
            dwemthy: KIND.into(),
            format: FORMAT,
            levels: BTreeMap::new(),
            settings: PlayerSettings::default(),
            lessons: BTreeSet::new(),
            is_past_lessons: false,
        }
    }
}

impl PlayerProfile {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        // The program wrote it as UTF-8, so its encoding is in no doubt.
        read_text(path, &Warnings::default())
            .and_then(|text| parse_stored(&text, KIND, FORMAT))
            .map_err(|error| error.within(path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<(), WriteError> {
        let json = serde_json::to_vec_pretty(self).expect("a profile's keys are strings");
        write_atomically(path, &json)
    }

    /// The first level of the campaign that is yet to be won.
    pub fn next_level(&self) -> Option<&'static str> {
        level_names()
            .into_iter()
            .find(|&level| !self.levels.contains_key(level))
    }

    /// Each win opens the next level, even a win that was had out of order.
    pub fn is_open(&self, level: &str) -> bool {
        let earlier_levels = level_names().into_iter().take_while(|&name| name != level);
        let is_won = |level: &str| self.levels.contains_key(level);
        is_won(level) || earlier_levels.last().is_none_or(is_won)
    }

    /// Keeps a win if it is the level's best.
    pub fn record(&mut self, level: &str, win: Win) {
        let best = self.levels.entry(level.into()).or_insert(win);
        if win.rank() < best.rank() {
            *best = win;
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PlayerSettings {
    pub reduce_motion: bool,
    pub sound: SoundSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SoundSettings {
    /// From 0 to 100.
    pub volume: u8,
    pub muted: bool,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self {
            volume: 70,
            muted: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Win {
    pub turns: u64,
    pub life: i32,
    pub marks: Marks,
}

impl Win {
    /// The fight in a world, if it is won and counts. An edited one doesn't.
    pub fn of(world: &World, marks: Marks) -> Option<Self> {
        let status = world.status();
        let is_edited = world.ledger().record.edits() > 0;
        if status.outcome != Some(Outcome::Won) || is_edited {
            return None;
        }
        Some(Self {
            turns: status.turns,
            life: status.hero_stats.life,
            marks,
        })
    }

    /// The lower the better: unaided first, then the fewest turns, then the most life.
    fn rank(self) -> impl Ord {
        let is_aided = self.marks != Marks::default();
        (is_aided, self.turns, Reverse(self.life))
    }
}

/// The help had in a fight, in words.
pub(crate) fn mark_words(marks: Marks, is_edited: bool) -> Vec<&'static str> {
    let all = [
        (is_edited, "edited"),
        (marks.rewound, "rewound"),
        (marks.hinted, "hinted"),
        (marks.autoplayed, "autoplayed"),
    ];
    let applying = all.into_iter().filter(|&(applies, _)| applies);
    applying.map(|(_, word)| word).collect()
}
