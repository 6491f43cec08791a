//! Checks a blueprint and follows its `extends` chains. Files, saves and variations all come this way.

use std::collections::HashMap;
use std::sync::Arc;

use super::blueprint::{Blueprint, Definition, Key, Traits};
use super::limits::{self, MAX_CHAIN, MAX_NAME, MAX_STORY};
use super::{Creature, Inherited, Item, ItemId, Scenario, Source, Squad, Template, TemplateId};
use crate::input::{InputError, folded, unknown};
use crate::rules::{Bonus, Side, Stat, Stats};
use crate::text::quoted;

type Result<T> = std::result::Result<T, InputError>;

pub(super) fn resolve(blueprint: Blueprint) -> Result<Scenario> {
    limits::check_length("the scenario's name", &blueprint.name, MAX_NAME).map_err(InputError::new)?;
    for text in [&blueprint.story, &blueprint.tip].into_iter().flatten() {
        limits::check_length("a story or tip", text, MAX_STORY).map_err(InputError::new)?;
    }
    let mut catalogue = Catalogue {
        template_ids: index("creature", &blueprint.creatures)?,
        item_ids: index("item", &blueprint.items)?,
        templates: Vec::new(),
        items: blueprint.items.iter().map(item).collect::<Result<_>>()?,
    };
    catalogue.templates = catalogue.templates_of(&blueprint.creatures)?;

    let hero = catalogue.creature(&blueprint.hero, &Traits::default(), Side::Hero)?;
    let mut array = Vec::new();
    let (mut creatures, mut cargo) = (0, 0);
    for entry in &blueprint.array {
        let creature = catalogue.creature(&entry.creature, &entry.traits, Side::Array)?;
        creatures += u64::from(entry.count);
        cargo += u64::from(entry.count) * creature.cargo.len() as u64;
        limits::check_count(entry.count.into())
            .and_then(|_| limits::check_array(creatures, cargo))
            .map_err(|cause| entry.creature.fault(cause))?;
        array.push(Squad { creature, count: entry.count });
    }
    if array.is_empty() {
        return Err(InputError::new("the scenario has no array; add a line such as array = [\"ScubaArgentine\"]"));
    }
    Ok(Scenario { blueprint, catalogue, hero, array, warnings: Vec::new(), files: Vec::new() })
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
                return Err(key.fault(format!("the {kind} keys {this} and {other} differ only in letter case")));
            }
        }
    }
    Ok(definitions.iter().map(|definition| definition.key.text.clone()).zip(0..).collect())
}

fn item(definition: &Definition) -> Result<Item> {
    let mut bonus = Stats::default();
    for stat in Stat::BOOSTED {
        let value = definition.traits.get(stat).unwrap_or(0);
        bonus[stat] = stat.check_bonus(value.into()).map_err(|cause| definition.key.fault(cause))?;
    }
    Ok(Item { key: definition.key.text.clone(), bonus: Bonus(bonus) })
}

/// Every template and item that a scenario knows.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    pub templates: Vec<Template>,
    pub items: Vec<Item>,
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
            .or_else(|| keys().position(|key| folded(key) == wanted).map(|index| TemplateId(index as u32)))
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

    /// A template and its ancestors, nearest first.
    pub fn lineage(&self, id: TemplateId) -> impl Iterator<Item = &Template> {
        std::iter::successors(Some(self.template(id)), |template| template.parent.map(|id| self.template(id)))
    }

    /// A creature that is fit to fight, from a template and overrides.
    pub fn creature(&self, key: &Key, traits: &Traits, side: Side) -> Result<Creature> {
        let known = self.templates.iter().map(|template| template.key.as_str());
        let id = self.find(&key.text).ok_or_else(|| key.fault(unknown("creature", &key.text, known)))?;
        let template = self.template(id);
        let Inherited { stats: set, cargo } = self.overlay(template.inherited.clone(), key, traits, Source::Entry)?;
        let mut stats = Stats::default();
        for (stat, value) in Stat::ALL.into_iter().zip(set) {
            stats[stat] = match (value, stat) {
                (Some((value, _)), _) => value,
                (None, Stat::Weapon | Stat::Bombs) => 0,
                (None, _) => {
                    return Err(
                        key.fault(format!("{} can't fight: it has no {stat}, set or inherited", quoted(&key.text)))
                    );
                }
            };
        }
        stats.check_armed(side).map_err(|cause| key.fault(format!("{} can't fight: {cause}", quoted(&key.text))))?;
        Ok(Creature {
            template: id,
            name: traits.name.as_deref().map_or_else(|| template.name.clone(), Arc::from),
            stats,
            cargo,
            sources: set.map(|value| value.map_or(Source::Default, |(_, source)| source)),
        })
    }

    fn overlay(&self, mut base: Inherited, key: &Key, traits: &Traits, source: Source) -> Result<Inherited> {
        if let Some(name) = &traits.name {
            limits::check_length("name", name, MAX_NAME).map_err(|cause| key.fault(cause))?;
        }
        for stat in Stat::ALL {
            if let Some(value) = traits.get(stat) {
                base.stats[stat as usize] = Some((stat.check(value.into()).map_err(|cause| key.fault(cause))?, source));
            }
        }
        if let Some(keys) = &traits.cargo {
            base.cargo = self.cargo(keys)?;
        }
        Ok(base)
    }

    fn templates_of(&self, definitions: &[Definition]) -> Result<Vec<Template>> {
        let parent_of = |definition: &Definition| {
            let Some(key) = &definition.extends else { return Ok(None) };
            let known = definitions.iter().map(|definition| definition.key.text.as_str());
            self.find(&key.text).map(Some).ok_or_else(|| key.fault(unknown("creature", &key.text, known)))
        };
        let parents: Vec<Option<TemplateId>> = definitions.iter().map(parent_of).collect::<Result<_>>()?;
        let mut order = Vec::with_capacity(definitions.len());
        for index in 0..definitions.len() {
            order.push((depth(index, &parents, definitions)?, index));
        }
        order.sort_unstable();

        let mut inherited = vec![Inherited::default(); definitions.len()];
        for (_, index) in order {
            let Definition { key, traits, .. } = &definitions[index];
            let base = inherited[parents[index].map_or(index, |parent| parent.0 as usize)].clone();
            inherited[index] = self.overlay(base, key, traits, Source::Template(TemplateId(index as u32)))?;
        }
        let template = |((definition, parent), inherited): ((&Definition, _), _)| Template {
            key: definition.key.text.clone(),
            name: definition.traits.name.as_deref().unwrap_or(&definition.key.text).into(),
            portrait: definition.portrait.clone(),
            parent,
            inherited,
        };
        Ok(definitions.iter().zip(parents).zip(inherited).map(template).collect())
    }
}

/// How many `extends` lie between a template and its root.
fn depth(index: usize, parents: &[Option<TemplateId>], definitions: &[Definition]) -> Result<usize> {
    let chain = || std::iter::successors(Some(index), |&i| parents[i].map(|parent| parent.0 as usize));
    let depth = chain().take(MAX_CHAIN + 2).count() - 1;
    if depth <= MAX_CHAIN {
        return Ok(depth);
    }
    let key = |i: usize| quoted(&definitions[i].key.text);
    let (culprit, cause) = match chain().nth(definitions.len()) {
        Some(looped) => {
            let parent = parents[looped].map_or(looped, |parent| parent.0 as usize);
            (looped, format!("extends forms a cycle: {} extends {}, which leads back to it", key(looped), key(parent)))
        }
        None => (index, format!("the extends chain of {} is deeper than the limit of {MAX_CHAIN}", key(index))),
    };
    Err(definitions[culprit].extends.as_ref().unwrap_or(&definitions[culprit].key).fault(cause))
}
