//! A scenario as it was declared. With the built-ins and the bestiary merged in, it stands alone,
//! and that is how a save stores it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::armies::Armies;
use super::key::{FormulaText, Key};
use crate::platform::files;
use crate::rules::{Effect, Icon, Stat, TriggerEvent};

/// What a template, an array entry or an item sets for itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    life: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    charisma: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weapon: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bombs: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cargo: Option<Vec<Key>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_life: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Key>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triggers: Option<Vec<Key>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<FormulaText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<(Key, FormulaText)>,
}

impl Overrides {
    /// Whether it has no moves, triggers, strategy, traits or maximum life.
    pub fn sets_only_stats(&self) -> bool {
        let reacts = self.triggers.is_some() || self.strategy.is_some();
        self.max_life.is_none() && self.moves.is_none() && self.traits.is_empty() && !reacts
    }

    pub fn set_trait(&mut self, key: Key, value: FormulaText) {
        self.traits.retain(|(known, _)| *known != key);
        self.traits.push((key, value));
    }

    pub fn get(&self, stat: Stat) -> Option<i32> {
        match stat {
            Stat::Life => self.life,
            Stat::Strength => self.strength,
            Stat::Charisma => self.charisma,
            Stat::Weapon => self.weapon,
            Stat::Bombs => self.bombs,
        }
    }

    pub fn set(&mut self, stat: Stat, value: i32) {
        let field = match stat {
            Stat::Life => &mut self.life,
            Stat::Strength => &mut self.strength,
            Stat::Charisma => &mut self.charisma,
            Stat::Weapon => &mut self.weapon,
            Stat::Bombs => &mut self.bombs,
        };
        *field = Some(value);
    }
}

/// A `[creatures.KEY]` or an `[items.KEY]` table, or a row of a bestiary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extends: Option<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub portrait: Option<PathBuf>,
    #[serde(flatten)]
    pub overrides: Overrides,
}

impl Definition {
    pub fn new(key: Key) -> Self {
        Self {
            key,
            extends: None,
            portrait: None,
            overrides: Overrides::default(),
        }
    }

    /// Whether it extends its own key, and so alters what a built-in, a row or an included file has under that.
    pub fn alters_namesake(&self) -> bool {
        self.extends.as_ref() == Some(&self.key)
    }

    /// This one, with whatever the other sets.
    pub fn altered_by(self, other: Self) -> Self {
        let old = self.overrides;
        let new = other.overrides;
        let mut overrides = Overrides {
            name: new.name.or(old.name),
            life: new.life.or(old.life),
            strength: new.strength.or(old.strength),
            charisma: new.charisma.or(old.charisma),
            weapon: new.weapon.or(old.weapon),
            bombs: new.bombs.or(old.bombs),
            cargo: new.cargo.or(old.cargo),
            max_life: new.max_life.or(old.max_life),
            moves: new.moves.or(old.moves),
            triggers: new.triggers.or(old.triggers),
            strategy: new.strategy.or(old.strategy),
            traits: old.traits,
        };
        for (key, value) in new.traits {
            overrides.set_trait(key, value);
        }
        Self {
            key: other.key,
            extends: self.extends,
            portrait: other.portrait.or(self.portrait),
            overrides,
        }
    }
}

/// Makes the portraits' paths absolute, so that a save finds them from anywhere.
pub(super) fn anchor_portraits<'a>(
    creatures: impl IntoIterator<Item = &'a mut Definition>,
    folder: Option<&Path>,
) {
    for portrait in creatures
        .into_iter()
        .filter_map(|creature| creature.portrait.as_mut())
    {
        let path = folder.unwrap_or(Path::new("")).join(&*portrait);
        *portrait = files::absolute(&path).unwrap_or(path);
    }
}

/// A stretch of the array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub creature: Key,
    pub count: u32,
    #[serde(flatten)]
    pub overrides: Overrides,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Blueprint {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub story: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tip: Option<String>,
    pub hero: Key,
    pub array: Vec<Entry>,
    pub creatures: Vec<Definition>,
    pub items: Vec<Definition>,
    /// The file's `[rules]`, `[traits]`, `[counters]`, `[moves]` and `[triggers]`, if it has any of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<OwnRules>,
    /// A saved duel has no need of it, and a saved war has it as text.
    #[serde(skip)]
    pub war: Option<DeclaredWar>,
}

/// A `[war]` table. What names a regiment or a trait waits beside the armies, until those are known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DeclaredWar {
    /// With no orders, and no traits on their ground.
    pub armies: Armies<Entry>,
    /// For each of [`Armies::all`].
    pub orders: Vec<Option<FormulaText>>,
    /// For each of the terrain's kinds of ground.
    pub ground_traits: Vec<Vec<(Key, i32)>>,
}

impl Blueprint {
    /// A file that is made for war needs no duel of its own: it has that of its first regiments.
    pub fn take_duel_from_war(&mut self, names_hero: bool) {
        let Some(war) = &self.war else {
            return;
        };
        let [heroes, arrays] = &war.armies.regiments;
        if self.array.is_empty() {
            self.array = arrays[0].groups.clone();
            let is_own_hero_needed =
                names_hero || heroes.iter().any(|regiment| regiment.groups.is_empty());
            if !is_own_hero_needed
                && let Some(first) = heroes[0].groups.first()
                && first.overrides == Overrides::default()
            {
                self.hero = first.creature.clone();
            }
        }
        // The file has rules of its own though only a regiment says so, and its saves must agree.
        let regiments = heroes.iter().chain(arrays);
        let mut entries = regiments.flat_map(|regiment| &regiment.groups);
        if entries.any(|entry| !entry.overrides.sets_only_stats()) {
            self.rules.get_or_insert_default();
        }
    }

    /// Each mention of a creature: as one that fights, or as a parent.
    pub fn named_creatures(&self) -> impl Iterator<Item = &Key> {
        let regiments = self
            .war
            .iter()
            .flat_map(|war| war.armies.regiments.iter().flatten());
        let entries = self
            .array
            .iter()
            .chain(regiments.flat_map(|regiment| &regiment.groups));
        let parents = self
            .creatures
            .iter()
            .filter_map(|creature| creature.extends.as_ref());
        entries
            .map(|entry| &entry.creature)
            .chain([&self.hero])
            .chain(parents)
    }

    /// Whether no creature, item or entry sets more than stats.
    pub fn sets_only_stats(&self) -> bool {
        let defined = self
            .creatures
            .iter()
            .chain(&self.items)
            .map(|definition| &definition.overrides);
        defined
            .chain(self.array.iter().map(|entry| &entry.overrides))
            .all(Overrides::sets_only_stats)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OwnRules {
    pub magick: bool,
    pub overheal: bool,
    pub traits: Vec<(Key, FormulaText)>,
    pub counters: Vec<(Key, i64)>,
    pub moves: Vec<MoveDefinition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<TriggerDefinition>,
}

impl Default for OwnRules {
    fn default() -> Self {
        Self {
            magick: true,
            overheal: true,
            traits: Vec::new(),
            counters: Vec::new(),
            moves: Vec::new(),
            triggers: Vec::new(),
        }
    }
}

/// A `[moves.KEY]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MoveDefinition {
    pub key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<Icon>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uses: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cooldown: Option<i64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quick: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blast: Option<i64>,
    pub effects: BTreeMap<Effect, FormulaText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<(Key, FormulaText)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inflict: Vec<(Key, FormulaText)>,
}

impl MoveDefinition {
    /// One that does nothing.
    pub fn new(key: Key) -> Self {
        Self {
            key,
            name: None,
            icon: None,
            says: None,
            uses: None,
            cooldown: None,
            quick: false,
            times: None,
            range: None,
            blast: None,
            effects: BTreeMap::new(),
            set: Vec::new(),
            inflict: Vec::new(),
        }
    }

    /// Each with the key that it stands under.
    pub fn formulas(&self) -> impl Iterator<Item = (&'static str, &FormulaText)> {
        let effects = self.effects.iter();
        let effects = effects.map(|(effect, formula)| (effect.name(), formula));
        let set = self.set.iter().map(|(_, formula)| ("set", formula));
        let inflict = self.inflict.iter().map(|(_, formula)| ("inflict", formula));
        effects.chain(set).chain(inflict)
    }
}

/// A `[triggers.KEY]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TriggerDefinition {
    pub on: TriggerEvent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<FormulaText>,
    /// Its key, its looks and its effects.
    pub plays: MoveDefinition,
}
