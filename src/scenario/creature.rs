//! Templates, items, and the creatures that are made of them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::reflect::Reflect;

use crate::rules::foe_strategy::FoeStrategy;
use crate::rules::{Bonus, Move, Profile, Stats, TraitValue, TriggerList};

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
    pub triggers: TriggerList,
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
pub(super) struct Inherited {
    pub stats: [Option<(i32, Source)>; 5],
    pub cargo: Arc<[ItemId]>,
    pub max_life: Option<i32>,
    pub moves: Option<Arc<[Move]>>,
    pub triggers: TriggerList,
    pub strategy: Option<Arc<FoeStrategy>>,
    pub traits: BTreeMap<usize, TraitValue>,
}

/// A named kind of creature.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub key: String,
    pub name: Arc<str>,
    pub portrait: Option<PathBuf>,
    pub parent: Option<TemplateId>,
    pub(super) inherited: Inherited,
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
