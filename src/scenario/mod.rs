//! Users' scenario files, turned into checked, resolved values.

mod bestiary;
mod blueprint;
mod cell_number;
mod export;
pub(crate) mod limits;
mod lineup;
mod load;
mod resolve;
mod schema;
mod toml_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(fuzzing)]
pub(crate) use bestiary::parse as parse_bestiary;
pub(crate) use blueprint::{Blueprint, Entry, Key, Traits};
pub use lineup::Lineup;
pub(crate) use lineup::{Foe, Stage, State};
pub(crate) use load::{REPLACED, example_names, level_names};
pub(crate) use resolve::Catalogue;
pub(crate) use schema::json_schema;

use crate::input::InputError;
use crate::rules::{Bonus, Stats};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TemplateId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ItemId(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub key: String,
    pub bonus: Bonus,
}

/// Where a creature got a stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Default,
    Template(TemplateId),
    Entry,
}

/// What a template has, set or inherited.
#[derive(Clone, Debug, Default)]
struct Inherited {
    stats: [Option<(i32, Source)>; 5],
    cargo: Arc<[ItemId]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub key: String,
    pub name: Arc<str>,
    pub portrait: Option<PathBuf>,
    pub parent: Option<TemplateId>,
    inherited: Inherited,
}

/// A creature that is fit to fight, before it is spawned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Creature {
    pub template: TemplateId,
    pub name: Arc<str>,
    pub stats: Stats,
    pub cargo: Arc<[ItemId]>,
    /// By [`crate::rules::Stat`].
    pub sources: [Source; 5],
}

/// Like creatures in a row.
#[derive(Clone, Debug)]
pub(crate) struct Squad {
    pub creature: Creature,
    pub count: u32,
}

/// A hero and the array that it faces, checked against every limit.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) blueprint: Blueprint,
    pub(crate) catalogue: Catalogue,
    pub(crate) hero: Creature,
    pub(crate) array: Vec<Squad>,
    warnings: Vec<String>,
    /// The scenario's file and its bestiary, if it came from them.
    pub(crate) files: Vec<PathBuf>,
}

impl Scenario {
    /// Opens a built-in scenario, such as `classic`, or the path of a TOML file.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        load::open(name_or_path.as_ref())
    }

    /// Reads the text of a scenario file. It reaches no file, so it can name no bestiary.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        load::from_text(text, "Untitled", None)
    }

    pub(crate) fn built_in(name: &str) -> Option<Self> {
        load::built_in(name)?.ok()
    }

    pub(crate) fn from_blueprint(blueprint: Blueprint) -> Result<Self, InputError> {
        resolve::resolve(blueprint)
    }

    /// The scenario's `name`, or else its file's.
    pub fn name(&self) -> &str {
        &self.blueprint.name
    }

    /// What was passed over, or guessed, in reading it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that it was read from or names, none of which an output may replace.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let portraits = self.catalogue.templates.iter().filter_map(|template| template.portrait.as_ref());
        self.files.iter().chain(portraits).cloned().collect()
    }

    /// The fight as it starts.
    pub fn lineup(&self) -> Lineup {
        Lineup::new(self.hero.stats, 0, self.array.iter().map(|squad| (self.foe(&squad.creature), squad.count)))
    }

    pub(crate) fn foe(&self, creature: &Creature) -> Foe {
        Foe { kind: creature.template, stats: creature.stats, loot: self.catalogue.loot(&creature.cargo) }
    }

    pub(crate) fn array_len(&self) -> usize {
        self.array.iter().map(|squad| squad.count as usize).sum()
    }

    /// The array, creature by creature.
    pub(crate) fn foes(&self) -> impl Iterator<Item = &Creature> {
        self.array.iter().flat_map(|squad| std::iter::repeat_n(&squad.creature, squad.count as usize))
    }

    /// The same hero against one creature alone.
    pub(crate) fn against(&self, key: &str) -> Result<Self, InputError> {
        let array = vec![Entry { creature: Key::new(key), count: 1, traits: Traits::default() }];
        Self::from_blueprint(Blueprint { array, story: None, tip: None, ..self.blueprint.clone() })
    }

    /// The same for scenarios that fight alike, however their files are laid out. Saves and shards store it.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint_of(&self.lineup())
    }

    /// Likewise for some moment of a fight in this scenario.
    pub(crate) fn fingerprint_of(&self, lineup: &Lineup) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        lineup.hash_into(&mut hasher, |id| &self.catalogue.template(id).key);
        hasher.digest()
    }
}
