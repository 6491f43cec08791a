//! Every template and item that a scenario knows, and the creatures that can be made of them.

use std::collections::HashMap;
use std::sync::Arc;

use super::ancestry::depth;
use super::blueprint::{Blueprint, Definition, Entry, Overrides, OwnRules};
use super::creature::{
    Creature, CreatureGroup, Inherited, Item, ItemId, Source, Template, TemplateId,
};
use super::foe_language::parse_foe_strategy;
use super::key::Key;
use super::limits::{self, MAX_NAME};
use super::own_rules;
use crate::input::{InputError, folded, unknown};
use crate::rules::{
    Bonus, LIFE_CAP, Move, Profile, Rulebook, Side, Stat, Stats, TraitGain, TraitValue, TriggerList,
};
use crate::text::quoted;

#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    /// Shared, since `matchups` copies a catalogue for each thread.
    pub templates: Arc<[Template]>,
    pub items: Vec<Item>,
    pub rulebook: Arc<Rulebook>,

    pub(super) default_traits: Vec<TraitValue>,
    pub overheal: bool,
    /// By [`Side`]: what every creature of a classic fight shares.
    usual: [Arc<Profile>; 2],
    template_ids: Arc<HashMap<String, u32>>,
    item_ids: HashMap<String, u32>,
}

impl Catalogue {
    pub(super) fn of(blueprint: &Blueprint) -> Result<Self, InputError> {
        // The one place where the rule set is chosen.
        let (rulebook, default_traits) = match &blueprint.rules {
            Some(rules) => own_rules::rulebook(rules)?,
            None if blueprint.sets_only_stats() => (Rulebook::classic(), Vec::new()),
            None => own_rules::rulebook(&OwnRules::default())?,
        };
        let template_ids = ids_by_key("creature", &blueprint.creatures)?.into();
        let item_ids = ids_by_key("item", &blueprint.items)?;
        let items = blueprint
            .items
            .iter()
            .map(|definition| item(definition, &rulebook))
            .collect::<Result<_, _>>()?;
        let usual_profile = |moves: &[Move]| {
            Arc::new(Profile {
                moves: moves.into(),
                max_life: LIFE_CAP,
                traits: Vec::new(),
                triggers: Default::default(),
                strategy: None,
            })
        };

        let mut catalogue = Self {
            templates: Arc::default(),
            items,
            rulebook: Arc::new(rulebook),
            default_traits,
            overheal: blueprint.rules.as_ref().is_none_or(|rules| rules.overheal),
            usual: [usual_profile(&Move::ALL), usual_profile(&[Move::Retaliate])],
            template_ids,
            item_ids,
        };
        catalogue.templates = catalogue.templates_of(&blueprint.creatures)?.into();
        Ok(catalogue)
    }

    pub fn template(&self, id: TemplateId) -> &Template {
        &self.templates[id.0 as usize]
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id.0 as usize]
    }

    pub fn find(&self, key: &str) -> Option<TemplateId> {
        self.template_ids.get(key).copied().map(TemplateId)
    }

    /// Finds a template by its key in any letter case.
    pub fn find_folded(&self, key: &str) -> Result<TemplateId, String> {
        if let Some(id) = self.find(key) {
            return Ok(id);
        }
        let wanted = folded(key);
        let keys = || self.templates.iter().map(|template| template.key.as_str());
        match keys().position(|key| folded(key) == wanted) {
            Some(index) => Ok(TemplateId(index as u32)),
            None => Err(unknown("creature", key, keys())),
        }
    }

    pub fn cargo(&self, keys: &[Key]) -> Result<Arc<[ItemId]>, InputError> {
        limits::check_cargo(keys.len()).map_err(InputError::new)?;
        let find = |key: &Key| {
            let known = self.items.iter().map(|item| item.key.as_str());
            self.item_ids
                .get(&key.text)
                .map(|&id| ItemId(id))
                .ok_or_else(|| key.fault(unknown("item", &key.text, known)))
        };
        keys.iter().map(find).collect()
    }

    pub fn cargo_keys<'a>(&'a self, cargo: &'a [ItemId]) -> impl Iterator<Item = &'a str> {
        cargo.iter().map(|&id| self.item(id).key.as_str())
    }

    pub fn loot(&self, cargo: &[ItemId]) -> Bonus {
        cargo.iter().map(|&id| self.item(id).bonus).sum()
    }

    /// What a cargo adds to each trait.
    pub fn trait_gains(&self, cargo: &[ItemId]) -> Vec<TraitGain> {
        let mut gains = vec![TraitGain::NONE; self.rulebook.traits.len()];
        for &(index, added) in cargo.iter().flat_map(|&id| &self.item(id).traits) {
            gains[index] = gains[index].then(added);
        }
        gains
    }

    /// The triggers that a cargo gives, in order.
    pub fn loot_triggers(&self, cargo: &[ItemId]) -> TriggerList {
        let mut triggers = TriggerList::default();
        for &id in cargo {
            triggers.add(&self.item(id).triggers);
        }
        triggers
    }

    /// A template and its ancestors, nearest first.
    pub fn lineage(&self, id: TemplateId) -> impl Iterator<Item = &Template> {
        std::iter::successors(Some(self.template(id)), |template| {
            template.parent.map(|id| self.template(id))
        })
    }

    pub(super) fn groups(
        &self,
        entries: &[Entry],
        side: Side,
    ) -> Result<Vec<CreatureGroup>, InputError> {
        let mut creatures = 0;
        let mut cargo = 0;
        let group = |entry: &Entry| {
            let creature = self.creature(&entry.creature, &entry.overrides, side)?;
            creatures += u64::from(entry.count);
            cargo += u64::from(entry.count) * creature.cargo.len() as u64;
            limits::check_count(entry.count.into())
                .and_then(|_| limits::check_array(creatures, cargo))
                .map_err(|cause| entry.creature.fault(cause))?;
            Ok(CreatureGroup {
                creature,
                count: entry.count,
            })
        };
        entries.iter().map(group).collect()
    }

    /// A creature that is fit to fight, from a template and overrides.
    pub fn creature(
        &self,
        key: &Key,
        overrides: &Overrides,
        side: Side,
    ) -> Result<Creature, InputError> {
        let known = self.templates.iter().map(|template| template.key.as_str());
        let id = self
            .find(&key.text)
            .ok_or_else(|| key.fault(unknown("creature", &key.text, known)))?;
        let template = self.template(id);
        let mut set = self.overlay(template.inherited.clone(), key, overrides, Source::Entry)?;
        if side == Side::Hero {
            set.strategy = None;
        }

        let unfit = |cause: &str| key.fault(format!("{} can't fight: {cause}", quoted(&key.text)));
        let usual = &self.usual[side as usize];
        let listed = set.moves.as_ref().unwrap_or(&usual.moves);
        let moves =
            own_rules::moves_for(side, listed, &self.rulebook).map_err(|cause| unfit(&cause))?;
        let stats = self.stats_of(&set, &moves).map_err(|cause| unfit(&cause))?;
        let profile = if self.rulebook.rule_set.has_move_lists {
            Arc::new(self.profile_of(&set, moves, stats.life))
        } else {
            usual.clone()
        };
        profile
            .check(&stats, profile.max_life, side)
            .map_err(|cause| unfit(&cause))?;

        Ok(Creature {
            template: id,
            name: overrides
                .name
                .as_deref()
                .map_or_else(|| template.name.clone(), Arc::from),
            stats,
            cargo: set.cargo,
            profile,
            sets_max_life: set.max_life.is_some(),
            sources: set
                .stats
                .map(|value| value.map_or(Source::Default, |(_, source)| source)),
        })
    }

    /// A stat may be left unset only if none of these moves needs it.
    fn stats_of(&self, set: &Inherited, moves: &[Move]) -> Result<Stats, String> {
        let rules = set.strategy.iter().flat_map(|strategy| &strategy.rules);
        let mut all_moves = moves.iter().copied().chain(rules.map(|rule| rule.choice));
        let needs_strength = all_moves.any(|choice| !choice.is_own());
        let needs_charisma = self.rulebook.magick || moves.contains(&Move::Lettuce);
        let mut stats = Stats::default();
        for stat in Stat::ALL {
            stats[stat] = match (set.stats[stat as usize], stat) {
                (Some((value, _)), _) => value,
                (None, Stat::Weapon | Stat::Bombs) => 0,
                (None, Stat::Strength) if !needs_strength => 0,
                (None, Stat::Charisma) if !needs_charisma => 1,
                (None, _) => return Err(format!("it has no {stat}, set or inherited")),
            };
        }
        Ok(stats)
    }

    fn profile_of(&self, set: &Inherited, moves: Arc<[Move]>, life: i32) -> Profile {
        let max_life = match set.max_life {
            Some(max_life) => max_life,
            None if self.overheal => LIFE_CAP,
            None => life,
        };
        let mut traits = self.default_traits.clone();
        for (&index, value) in &set.traits {
            traits[index] = value.clone();
        }
        Profile {
            moves,
            max_life,
            traits,
            triggers: set.triggers,
            strategy: set.strategy.clone(),
        }
    }

    /// What `base` has, with these overrides laid over it.
    fn overlay(
        &self,
        mut base: Inherited,
        key: &Key,
        overrides: &Overrides,
        source: Source,
    ) -> Result<Inherited, InputError> {
        if let Some(name) = &overrides.name {
            limits::check_length("name", name, MAX_NAME).map_err(|cause| key.fault(cause))?;
        }
        for stat in Stat::ALL {
            if let Some(value) = overrides.get(stat) {
                let value = stat.check(value.into()).map_err(|cause| key.fault(cause))?;
                base.stats[stat as usize] = Some((value, source));
            }
        }
        if let Some(keys) = &overrides.cargo {
            base.cargo = self.cargo(keys)?;
        }
        if !self.rulebook.rule_set.has_move_lists && !overrides.sets_only_stats() {
            return Err(
                key.fault("moves, triggers, a strategy, max_life and traits can be given only in a scenario that has rules of its own")
            );
        }
        if let Some(max_life) = overrides.max_life {
            base.max_life =
                Some(limits::check_max_life(max_life.into()).map_err(|cause| key.fault(cause))?);
        }
        if let Some(keys) = &overrides.moves {
            base.moves = Some(own_rules::move_list(key, keys, &self.rulebook)?);
        }
        if let Some(keys) = &overrides.triggers {
            base.triggers = own_rules::trigger_list(keys, &self.rulebook)?;
        }
        if let Some(text) = &overrides.strategy {
            base.strategy = parse_foe_strategy(text, &self.rulebook)?;
        }
        for (key, value) in &overrides.traits {
            base.traits.insert(
                trait_index(key, &self.rulebook)?,
                own_rules::trait_value(key, value)?,
            );
        }
        Ok(base)
    }

    fn templates_of(&self, definitions: &[Definition]) -> Result<Vec<Template>, InputError> {
        let parent_of = |definition: &Definition| {
            let Some(key) = &definition.extends else {
                return Ok(None);
            };
            let known = definitions
                .iter()
                .map(|definition| definition.key.text.as_str());
            self.find(&key.text)
                .map(Some)
                .ok_or_else(|| key.fault(unknown("creature", &key.text, known)))
        };
        let parents: Vec<Option<TemplateId>> = definitions
            .iter()
            .map(parent_of)
            .collect::<Result<_, InputError>>()?;

        // Parents come before their children.
        let mut order = Vec::with_capacity(definitions.len());
        for index in 0..definitions.len() {
            order.push((depth(index, &parents, definitions)?, index));
        }
        order.sort_unstable();

        let mut inherited = vec![Inherited::default(); definitions.len()];
        for (_, index) in order {
            let Definition { key, overrides, .. } = &definitions[index];
            let base = match parents[index] {
                Some(parent) => inherited[parent.0 as usize].clone(),
                None => Inherited::default(),
            };
            inherited[index] = self.overlay(
                base,
                key,
                overrides,
                Source::Template(TemplateId(index as u32)),
            )?;
        }

        let mut templates = Vec::with_capacity(definitions.len());
        for (index, inherited) in inherited.into_iter().enumerate() {
            let definition = &definitions[index];
            let name = definition.overrides.name.as_ref();
            templates.push(Template {
                key: definition.key.text.clone(),
                name: name.unwrap_or(&definition.key.text).as_str().into(),
                portrait: definition.portrait.clone(),
                parent: parents[index],
                inherited,
            });
        }
        Ok(templates)
    }
}

fn ids_by_key(kind: &str, definitions: &[Definition]) -> Result<HashMap<String, u32>, InputError> {
    let mut seen: HashMap<String, &Key> = HashMap::with_capacity(definitions.len());
    for Definition { key, .. } in definitions {
        limits::check_length("a key", &key.text, MAX_NAME).map_err(|cause| key.fault(cause))?;
        match seen.insert(folded(&key.text), key) {
            None => {}
            Some(other) if other == key => {
                return Err(key.fault(format!("the {kind} {} is defined twice", quoted(&key.text))));
            }
            Some(other) => {
                let this = quoted(&key.text);
                let other = quoted(&other.text);
                return Err(key.fault(format!(
                    "the {kind} keys {this} and {other} differ only in letter case"
                )));
            }
        }
    }
    Ok(definitions
        .iter()
        .map(|definition| definition.key.text.clone())
        .zip(0..)
        .collect())
}

pub(super) fn trait_index(key: &Key, rulebook: &Rulebook) -> Result<usize, InputError> {
    let known = || rulebook.traits.iter().map(String::as_str);
    known()
        .position(|known| known == key.text)
        .ok_or_else(|| key.fault(unknown("trait", &key.text, known())))
}

fn item(definition: &Definition, rulebook: &Rulebook) -> Result<Item, InputError> {
    let mut bonus = Stats::default();
    for stat in Stat::BOOSTED {
        let value = definition.overrides.get(stat).unwrap_or(0);
        bonus[stat] = stat
            .check_bonus(value.into())
            .map_err(|cause| definition.key.fault(cause))?;
    }
    let mut traits = Vec::new();
    for (key, text) in &definition.overrides.traits {
        let value = own_rules::trait_value(key, text)?;
        if value.dice.is_some() {
            let cause = format!("an item adds a whole number to {}, not dice", key.text);
            return Err(InputError::at(text.spot, cause));
        }
        traits.push((trait_index(key, rulebook)?, value.number));
    }
    let trigger_keys = definition.overrides.triggers.as_deref();
    Ok(Item {
        key: definition.key.text.clone(),
        bonus: Bonus(bonus),
        triggers: own_rules::trigger_list(trigger_keys.unwrap_or(&[]), rulebook)?,
        traits,
    })
}
