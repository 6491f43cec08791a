//! Users' scenario files, turned into checked, resolved values.

mod armies;
mod bestiary;
mod blueprint;
#[cfg(feature = "gui")]
pub(crate) mod draft;
mod expectation;
mod export;
mod fingerprint;
mod include;
pub(crate) mod limits;
mod lineup;
mod load;
mod own_rules;
mod plain_turn;
pub(crate) mod reserved;
mod resolve;
mod rewrite;
mod schema;
mod setting;
mod tables;
pub(crate) mod terrain;
pub(crate) mod toml_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use armies::{Armies, Regiment};
#[cfg(fuzzing)]
pub(crate) use bestiary::parse as parse_bestiary;
pub(crate) use bestiary::{Draft, TableChoice};
use bevy::reflect::Reflect;
pub(crate) use blueprint::{Blueprint, Entry, FormulaText, Key, Overrides};
pub(crate) use expectation::{Band, Expectation, Measure};
pub use lineup::Lineup;
pub(crate) use lineup::{CreatureState, Encounter, FoeGroup, Stage, State};
pub(crate) use load::{REPLACED, declarations, example_names, level_names};
pub(crate) use plain_turn::{Harm, Head, PlainTurn, Start};
pub(crate) use resolve::Catalogue;
pub(crate) use schema::json_schema;
pub(crate) use setting::{Attribute, Owner, Setting, Target};

use crate::input::InputError;
use crate::rules::{Bonus, Move, Profile, Rulebook, Stats, TraitValue};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TemplateId(pub u32);

#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ItemId(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub key: String,
    pub bonus: Bonus,
    /// What it adds to traits, each by its place in the rulebook.
    pub traits: Vec<(usize, i32)>,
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
    max_life: Option<i32>,
    moves: Option<Arc<[Move]>>,
    traits: BTreeMap<usize, TraitValue>,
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
    pub profile: Arc<Profile>,
    /// Whether its `max_life` was given, and doesn't follow from the rules.
    pub sets_max_life: bool,
    /// By [`crate::rules::Stat`].
    pub sources: [Source; 5],
}

/// Like creatures in a row.
#[derive(Clone, Debug)]
pub(crate) struct CreatureGroup {
    pub creature: Creature,
    pub count: u32,
}

/// A hero and the array that it faces, checked against every limit.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) blueprint: Blueprint,
    pub(crate) catalogue: Catalogue,
    pub(crate) hero: Creature,
    pub(crate) array: Vec<CreatureGroup>,
    /// Its `[war]` table.
    pub(crate) armies: Option<Armies>,
    warnings: Vec<String>,
    /// The scenario's file, those that it includes and its bestiary, if it came from them.
    pub(crate) files: Vec<PathBuf>,
    /// The keys of its bestiary's creatures, or without one, of its foes and the creatures that it defines.
    pub(crate) roster: Arc<[String]>,
    /// The problems of the bestiary's rows that were left out.
    pub(crate) skipped: Arc<[InputError]>,
    pub(crate) expectations: Vec<Expectation>,
    /// What has been changed since its file was read.
    pub(crate) settings: Vec<Setting>,
}

impl Scenario {
    /// Opens a built-in scenario, such as `classic`, or the path of a TOML file.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        load::open(name_or_path.as_ref())
    }

    /// Reads the text of a scenario file. It reaches no file, so it can name no bestiary and include nothing.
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

    /// A fault in its file that is found only after reading.
    pub(crate) fn fault(&self, key: &Key, cause: &str) -> InputError {
        self.files
            .first()
            .into_iter()
            .fold(key.fault(cause), |error, file| error.within(file.display()))
    }

    /// Every file that it was read from or names, none of which an output may replace.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let portraits = self
            .catalogue
            .templates
            .iter()
            .filter_map(|template| template.portrait.as_ref());
        let strategies = self
            .expectations
            .iter()
            .filter_map(|expectation| self.strategy_file(expectation));
        self.files
            .iter()
            .chain(portraits)
            .cloned()
            .chain(strategies)
            .collect()
    }

    /// An expectation's strategy, as `--strategy` takes it.
    pub(crate) fn strategy_argument(&self, expectation: &Expectation) -> String {
        let file = self.strategy_file(expectation);
        file.map_or_else(
            || expectation.strategy.text.clone(),
            |path| format!("@{}", path.display()),
        )
    }

    fn strategy_file(&self, expectation: &Expectation) -> Option<PathBuf> {
        Some(
            self.files
                .first()?
                .parent()?
                .join(expectation.strategy.text.strip_prefix('@')?),
        )
    }

    /// A move's id, by its key in any letter case, or by a built-in move's symbol.
    pub fn move_id(&self, key: &str) -> Option<Move> {
        self.rulebook().find(key)
    }

    /// A move's key, unless the id is from another scenario.
    pub fn move_key(&self, id: Move) -> Option<&str> {
        self.rulebook().keys().nth(id.index())
    }

    /// The moves among which the hero chooses, in the order of its list.
    pub fn hero_moves(&self) -> &[Move] {
        &self.hero.profile.moves
    }

    pub(crate) fn rulebook(&self) -> &Rulebook {
        &self.catalogue.rulebook
    }

    /// The fight as it starts.
    pub fn lineup(&self) -> Lineup {
        self.lineup_against(&self.hero, self.array.iter())
    }

    /// Any hero of this scenario's catalogue, against any of its foes.
    pub(crate) fn lineup_against<'a>(
        &self,
        hero: &Creature,
        array: impl Iterator<Item = &'a CreatureGroup>,
    ) -> Lineup {
        let foe_groups = array.map(|group| self.foe_group(&group.creature, group.count));
        Lineup::new(
            self.catalogue.rulebook.clone(),
            self.creature_state(hero),
            0,
            foe_groups,
        )
    }

    /// Any two creatures of this scenario's catalogue, against each other.
    pub(crate) fn lineup_of(&self, hero: &Creature, foe: &Creature) -> Lineup {
        Lineup::new(
            self.catalogue.rulebook.clone(),
            self.creature_state(hero),
            0,
            std::iter::once(self.foe_group(foe, 1)),
        )
    }

    /// A creature as it enters the fight.
    pub(crate) fn creature_state(
        &self,
        Creature { stats, profile, .. }: &Creature,
    ) -> CreatureState {
        let vitals = profile.vitals(stats, self.rulebook());
        CreatureState {
            vitals,
            profile: profile.clone(),
            start_life: stats.life,
            place: 0,
        }
    }

    pub(crate) fn foe_group(&self, creature: &Creature, count: u32) -> FoeGroup {
        FoeGroup {
            foe: self.creature_state(creature),
            kind: creature.template,
            loot: self.catalogue.loot(&creature.cargo),
            gains: self.catalogue.trait_gains(&creature.cargo).into(),
            count,
        }
    }

    pub(crate) fn array_len(&self) -> usize {
        self.array.iter().map(|group| group.count as usize).sum()
    }

    /// The array, creature by creature.
    pub(crate) fn foes(&self) -> impl Iterator<Item = &Creature> {
        self.array
            .iter()
            .flat_map(|group| std::iter::repeat_n(&group.creature, group.count as usize))
    }

    /// The same hero against one creature alone.
    pub(crate) fn against(&self, key: &str) -> Result<Self, InputError> {
        let array = vec![Entry {
            creature: Key::new(key),
            count: 1,
            overrides: Overrides::default(),
        }];
        Self::from_blueprint(Blueprint {
            array,
            story: None,
            tip: None,
            war: None,
            ..self.blueprint.clone()
        })
    }

    /// The same for scenarios that fight alike, however their files are laid out. Saves and shards store it.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint_of(&self.lineup())
    }

    /// Likewise for some moment of a fight in this scenario.
    pub(crate) fn fingerprint_of(&self, lineup: &Lineup) -> u64 {
        fingerprint::of(lineup, |id| &self.catalogue.template(id).key)
    }
}
