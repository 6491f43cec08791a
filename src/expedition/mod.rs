//! A seeded run of short fights, with choices between them. See docs/expedition.md.

mod file;
mod hero;
mod history;
mod map;
mod players;
mod run;
mod seed;
mod stored;
mod study;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use hero::MAX_MOVES;
pub(crate) use history::{History, PastRun};
pub(crate) use map::{Fork, Stop, StopKind};
pub(crate) use players::Player;
pub(crate) use run::{Phase, Run};
pub(crate) use seed::{ShareCode, Today, short_seed};
pub(crate) use study::Study;

use crate::input::{FileKind, InputError, read_text};
use crate::rules::Move;
use crate::scenario::{Creature, ItemId, Scenario};
use crate::warnings::Warnings;

const BUILT_IN: &str = include_str!("../../assets/expedition.toml");

/// An expedition's file, checked.
pub(crate) struct Expedition {
    /// Holds every creature, item and move. Each fight's scenario gives them the same ids.
    pub library: Scenario,
    pub ending: String,
    /// The percentage of its greatest life that a rest gives the hero.
    pub rest: i32,
    pub kits: Vec<Kit>,
    pub rewards: Vec<Reward>,
    pub regions: Vec<Region>,
    /// A line for the player, by the key of a move, a trait, a counter or a creature.
    pub notes: BTreeMap<String, String>,
    source: Source,
}

/// A stored run holds this, so that no later edit or release changes it.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Source {
    name: String,
    /// Where its portraits are.
    folder: Option<PathBuf>,
    text: String,
}

pub(crate) struct Kit {
    pub key: String,
    pub text: String,
    pub hero: Creature,
}

pub(crate) struct Reward {
    pub key: String,
    pub name: String,
    pub text: String,
    /// Only a harder foe or a boss leaves it.
    pub is_rare: bool,
    pub gift: Gift,
    /// If any are given, it is offered only to a hero who holds one.
    needs: Vec<Move>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gift {
    Move(Move),
    Upgrade { from: Move, to: Move },
    Item { item: ItemId, max_life: i32 },
}

pub(crate) struct Region {
    pub name: String,
    pub story: String,
    /// The name of a built-in backdrop.
    pub scene: String,
    forks: usize,
    foes: Vec<Creature>,
    elites: Vec<Creature>,
    /// Fought in order, after the forks.
    bosses: Vec<Creature>,
}

impl Expedition {
    pub fn built_in() -> Self {
        Self::from_toml(BUILT_IN).expect("the embedded expedition is valid")
    }

    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        file::parse(Source {
            name: "Untitled".into(),
            folder: None,
            text: text.into(),
        })
    }

    pub fn open(path: &Path, warnings: &Warnings) -> Result<Self, InputError> {
        let (text, folder) = (read_text(path, warnings)?, std::path::absolute(path).ok());
        let explain = |error| {
            FileKind::Expedition
                .mistaken_for(path, &text)
                .map_or(error, InputError::new)
        };
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let source = Source {
            name,
            folder: folder.and_then(|path| Some(path.parent()?.into())),
            text: text.clone(),
        };
        file::parse(source).map_err(|error| explain(error).within(path.display()))
    }

    /// Whether a file is meant as an expedition, valid or not.
    pub fn is_at(path: &Path) -> bool {
        let is_one = |text: String| FileKind::of(path, &text) == Some(FileKind::Expedition);
        path.is_file() && read_text(path, &Warnings::default()).is_ok_and(is_one)
    }

    pub fn name(&self) -> &str {
        self.library.name()
    }

    pub fn story(&self) -> &str {
        self.library.blueprint.story.as_deref().unwrap_or_default()
    }

    /// What the file says that a hero's move does: its note, or else the text of the reward that teaches it.
    pub fn text_of(&self, id: Move) -> Option<&str> {
        let note = self.notes.get(&self.library.rulebook().rule(id).key);
        let taught = || {
            self.rewards
                .iter()
                .find(|reward| reward.gift == Gift::Move(id))
                .map(|reward| &reward.text)
        };
        note.or_else(taught)
            .map(String::as_str)
            .filter(|text| !text.is_empty())
    }

    pub fn is_built_in(&self) -> bool {
        self.source.folder.is_none()
    }

    /// The whole of its file.
    pub fn text(&self) -> &str {
        &self.source.text
    }
}
