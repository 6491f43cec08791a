//! Checks a blueprint and follows its `extends` chains. Files, saves and variations all come this way.

use std::collections::HashMap;
use std::sync::Arc;

use super::blueprint::OwnRules;
use super::blueprint::{Blueprint, Definition, Entry, FormulaText, Key, Overrides};
use super::limits::{self, MAX_CHAIN, MAX_NAME, MAX_STORY};
use super::{
    Creature, CreatureGroup, Inherited, Item, ItemId, Scenario, Source, Template, TemplateId,
    own_rules,
};
use crate::input::{InputError, folded, unknown};
use crate::rules::{
    Bonus, LIFE_CAP, Move, Profile, Rulebook, Side, Stat, Stats, TraitGain, TraitValue,
};
use crate::text::quoted;

type Result<T> = std::result::Result<T, InputError>;

pub(super) fn resolve(blueprint: Blueprint) -> Result<Scenario> {
    limits::check_length("the scenario's name", &blueprint.name, MAX_NAME)
        .map_err(InputError::new)?;
    for text in [&blueprint.story, &blueprint.tip].into_iter().flatten() {
        limits::check_length("a story or tip", text, MAX_STORY).map_err(InputError::new)?;
    }
    // The one place where the rule set is chosen.
    let (rulebook, default_traits) = match &blueprint.rules {
        Some(rules) => own_rules::rulebook(rules)?,
        None if blueprint.sets_only_stats() => (Rulebook::classic(), Vec::new()),
        None => own_rules::rulebook(&OwnRules::default())?,
    };
    let mut catalogue = Catalogue {
        template_ids: index("creature", &blueprint.creatures)?,
        item_ids: index("item", &blueprint.items)?,
        templates: Vec::new(),
        items: blueprint
            .items
            .iter()
            .map(|definition| item(definition, &rulebook))
            .collect::<Result<_>>()?,
        rulebook: Arc::new(rulebook),
        default_traits,
        overheal: blueprint.rules.as_ref().is_none_or(|rules| rules.overheal),
        usual: [Move::ALL.into(), [Move::Retaliate].into()].map(|moves| {
            Arc::new(Profile {
                moves,
                max_life: LIFE_CAP,
                traits: Vec::new(),
            })
        }),
    };
    catalogue.templates = catalogue.templates_of(&blueprint.creatures)?;

    let hero = catalogue.creature(&blueprint.hero, &Overrides::default(), Side::Hero)?;
    let array = catalogue.groups(&blueprint.array, Side::Array)?;
    if array.is_empty() {
        return Err(InputError::new(
            "the scenario has no array; add a line such as array = [\"ScubaArgentine\"]",
        ));
    }
    let armies = blueprint
        .war
        .as_ref()
        .map(|war| war.resolve(&blueprint, &catalogue))
        .transpose()?;
    Ok(Scenario {
        blueprint,
        catalogue,
        hero,
        array,
        armies,
        warnings: Vec::new(),
        files: Vec::new(),
        roster: Arc::default(),
        skipped: Arc::default(),
        expectations: Vec::new(),
        settings: Vec::new(),
    })
}

fn index(kind: &str, definitions: &[Definition]) -> Result<HashMap<String, u32>> {
    let mut seen: HashMap<String, &Key> = HashMap::with_capacity(definitions.len());
    for Definition { key, .. } in definitions {
        limits::check_length("a key", &key.text, MAX_NAME).map_err(|cause| key.fault(cause))?;
        match seen.insert(folded(&key.text), key) {
            None => {}
            Some(other) if other == key => {
                return Err(key.fault(format!("the {kind} {} is defined twice", quoted(&key.text))));
            }
            Some(other) => {
                let (this, other) = (quoted(&key.text), quoted(&other.text));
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

fn trait_index(key: &Key, rulebook: &Rulebook) -> Result<usize> {
    let known = || rulebook.traits.iter().map(String::as_str);
    known()
        .position(|known| known == key.text)
        .ok_or_else(|| key.fault(unknown("trait", &key.text, known())))
}

fn item(definition: &Definition, rulebook: &Rulebook) -> Result<Item> {
    let mut bonus = Stats::default();
    for stat in Stat::BOOSTED {
        let value = definition.overrides.get(stat).unwrap_or(0);
        bonus[stat] = stat
            .check_bonus(value.into())
            .map_err(|cause| definition.key.fault(cause))?;
    }
    let gain = |(key, value): &(Key, FormulaText)| match own_rules::trait_value(key, value)? {
        TraitValue { dice: None, number } => Ok((trait_index(key, rulebook)?, number)),
        _ => Err(InputError::at(
            value.spot,
            format!("an item adds a whole number to {}, not dice", key.text),
        )),
    };
    let traits = definition
        .overrides
        .traits
        .iter()
        .map(gain)
        .collect::<Result<_>>()?;
    Ok(Item {
        key: definition.key.text.clone(),
        bonus: Bonus(bonus),
        traits,
    })
}

/// Every template and item that a scenario knows.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    pub templates: Vec<Template>,
    pub items: Vec<Item>,
    pub rulebook: Arc<Rulebook>,
    default_traits: Vec<TraitValue>,
    pub overheal: bool,
    /// By [`Side`]: what every creature of a classic fight shares.
    usual: [Arc<Profile>; 2],
    template_ids: HashMap<String, u32>,
    item_ids: HashMap<String, u32>,
}

impl Catalogue {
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
    pub fn find_folded(&self, key: &str) -> std::result::Result<TemplateId, String> {
        let wanted = folded(key);
        let keys = || self.templates.iter().map(|template| template.key.as_str());
        self.find(key)
            .or_else(|| {
                keys()
                    .position(|key| folded(key) == wanted)
                    .map(|index| TemplateId(index as u32))
            })
            .ok_or_else(|| unknown("creature", key, keys()))
    }

    pub fn cargo(&self, keys: &[Key]) -> Result<Arc<[ItemId]>> {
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

    /// A template and its ancestors, nearest first.
    pub fn lineage(&self, id: TemplateId) -> impl Iterator<Item = &Template> {
        std::iter::successors(Some(self.template(id)), |template| {
            template.parent.map(|id| self.template(id))
        })
    }

    pub(super) fn groups(&self, entries: &[Entry], side: Side) -> Result<Vec<CreatureGroup>> {
        let (mut creatures, mut cargo) = (0, 0);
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
    pub fn creature(&self, key: &Key, overrides: &Overrides, side: Side) -> Result<Creature> {
        let known = self.templates.iter().map(|template| template.key.as_str());
        let id = self
            .find(&key.text)
            .ok_or_else(|| key.fault(unknown("creature", &key.text, known)))?;
        let template = self.template(id);
        let set = self.overlay(template.inherited.clone(), key, overrides, Source::Entry)?;
        let unfit = |cause: &str| key.fault(format!("{} can't fight: {cause}", quoted(&key.text)));
        let usual = &self.usual[side as usize];
        let moves = own_rules::moves_for(
            side,
            set.moves.as_ref().unwrap_or(&usual.moves),
            &self.rulebook,
        );
        let moves = moves.map_err(|cause| unfit(&cause))?;
        let mut stats = Stats::default();
        for (stat, value) in Stat::ALL.into_iter().zip(set.stats) {
            stats[stat] = match (value, stat) {
                (Some((value, _)), _) => value,
                (None, Stat::Weapon | Stat::Bombs) => 0,
                (None, Stat::Strength) if moves.iter().all(|id| id.is_own()) => 0,
                (None, Stat::Charisma)
                    if !self.rulebook.magick && !moves.contains(&Move::Lettuce) =>
                {
                    1
                }
                (None, _) => return Err(unfit(&format!("it has no {stat}, set or inherited"))),
            };
        }
        let profile = if !self.rulebook.rule_set.has_move_lists {
            usual.clone()
        } else {
            let max_life =
                set.max_life
                    .unwrap_or(if self.overheal { LIFE_CAP } else { stats.life });
            let mut traits = self.default_traits.clone();
            set.traits
                .into_iter()
                .for_each(|(index, value)| traits[index] = value);
            Arc::new(Profile {
                moves,
                max_life,
                traits,
            })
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

    fn overlay(
        &self,
        mut base: Inherited,
        key: &Key,
        overrides: &Overrides,
        source: Source,
    ) -> Result<Inherited> {
        if let Some(name) = &overrides.name {
            limits::check_length("name", name, MAX_NAME).map_err(|cause| key.fault(cause))?;
        }
        for stat in Stat::ALL {
            if let Some(value) = overrides.get(stat) {
                base.stats[stat as usize] = Some((
                    stat.check(value.into()).map_err(|cause| key.fault(cause))?,
                    source,
                ));
            }
        }
        if let Some(keys) = &overrides.cargo {
            base.cargo = self.cargo(keys)?;
        }
        if !self.rulebook.rule_set.has_move_lists && !overrides.sets_only_stats() {
            return Err(
                key.fault("moves, max_life and traits can be given only in a scenario that has rules of its own")
            );
        }
        if let Some(max_life) = overrides.max_life {
            base.max_life =
                Some(limits::check_max_life(max_life.into()).map_err(|cause| key.fault(cause))?);
        }
        if let Some(keys) = &overrides.moves {
            base.moves = Some(own_rules::move_list(key, keys, &self.rulebook)?);
        }
        for (key, value) in &overrides.traits {
            base.traits.insert(
                trait_index(key, &self.rulebook)?,
                own_rules::trait_value(key, value)?,
            );
        }
        Ok(base)
    }

    fn templates_of(&self, definitions: &[Definition]) -> Result<Vec<Template>> {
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
        let parents: Vec<Option<TemplateId>> =
            definitions.iter().map(parent_of).collect::<Result<_>>()?;
        let mut order = Vec::with_capacity(definitions.len());
        for index in 0..definitions.len() {
            order.push((depth(index, &parents, definitions)?, index));
        }
        order.sort_unstable();

        let mut inherited = vec![Inherited::default(); definitions.len()];
        for (_, index) in order {
            let Definition { key, overrides, .. } = &definitions[index];
            let base = inherited[parents[index].map_or(index, |parent| parent.0 as usize)].clone();
            inherited[index] = self.overlay(
                base,
                key,
                overrides,
                Source::Template(TemplateId(index as u32)),
            )?;
        }
        let template = |((definition, parent), inherited): ((&Definition, _), _)| Template {
            key: definition.key.text.clone(),
            name: definition
                .overrides
                .name
                .as_deref()
                .unwrap_or(&definition.key.text)
                .into(),
            portrait: definition.portrait.clone(),
            parent,
            inherited,
        };
        Ok(definitions
            .iter()
            .zip(parents)
            .zip(inherited)
            .map(template)
            .collect())
    }
}

/// How many `extends` lie between a template and its root.
fn depth(
    index: usize,
    parents: &[Option<TemplateId>],
    definitions: &[Definition],
) -> Result<usize> {
    let chain =
        || std::iter::successors(Some(index), |&i| parents[i].map(|parent| parent.0 as usize));
    let depth = chain().take(MAX_CHAIN + 2).count() - 1;
    if depth <= MAX_CHAIN {
        return Ok(depth);
    }
    let key = |i: usize| quoted(&definitions[i].key.text);
    let (culprit, cause) = match chain().nth(definitions.len()) {
        Some(looped) => {
            let parent = parents[looped].map_or(looped, |parent| parent.0 as usize);
            (
                looped,
                format!(
                    "extends forms a cycle: {} extends {}, which leads back to it",
                    key(looped),
                    key(parent)
                ),
            )
        }
        None => (
            index,
            format!(
                "the extends chain of {} is deeper than the limit of {MAX_CHAIN}",
                key(index)
            ),
        ),
    };
    Err(definitions[culprit]
        .extends
        .as_ref()
        .unwrap_or(&definitions[culprit].key)
        .fault(cause))
}
