//! Brings a creature from another scenario into a draft, with the moves, traits and items that it needs.

use super::war_draft::WarDraft;
use crate::input::{InputError, folded};
use crate::rules::{Side, Stat};
use crate::scenario::blueprint::{Definition, MoveDefinition, OwnRules, TriggerDefinition};
use crate::scenario::{Blueprint, Creature, FormulaText, Key, Overrides, REPLACED, Scenario};

impl Scenario {
    /// Every creature of its catalogue that is fit to fight on a side.
    pub(crate) fn recruits(&self, side: Side) -> impl Iterator<Item = Creature> {
        let templates = self.catalogue.templates.iter();
        templates
            .filter(|template| !template.key.starts_with(REPLACED))
            .filter_map(move |template| {
                let key = Key::new(&template.key);
                // An error says only that it is not fit.
                self.catalogue
                    .creature(&key, &Overrides::default(), side)
                    .ok()
            })
    }

    pub(crate) fn key_of(&self, creature: &Creature) -> &str {
        &self.catalogue.template(creature.template).key
    }
}

impl WarDraft {
    /// The library keeps what it has: its own creature, item, trait or counter of the same key stands.
    pub fn adopt(&mut self, source: &Scenario, creature: &Creature) -> Result<(), InputError> {
        let key = source.key_of(creature);
        if self.library.catalogue.find(key).is_some() {
            return Ok(());
        }
        let mut library = self.library.blueprint.clone();
        let mut definition = Definition::new(Key::new(key));
        // For its picture. Every number is its own.
        definition.extends = nearest_plain_ancestor(&library, source, creature);

        let own = &mut definition.overrides;
        own.name = Some(creature.name.to_string());
        for stat in Stat::ALL {
            own.set(stat, creature.stats[stat]);
        }
        own.max_life = creature.sets_max_life.then_some(creature.profile.max_life);
        own.cargo = Some(adopt_cargo(&mut library, source, creature));
        adopt_moves_and_traits(&mut library, source, creature, own);

        library.creatures.push(definition);
        self.replace_library(Scenario::from_blueprint(library)?);
        Ok(())
    }

    /// New traits move the others' places in the rulebook, by which the ground names them.
    pub(super) fn replace_library(&mut self, larger: Scenario) {
        let old_keys = &self.library.rulebook().traits;
        let kinds = self.armies.terrain.kinds.iter_mut();
        for (place, _) in kinds.flat_map(|kind| &mut kind.traits) {
            let mut new_keys = larger.rulebook().traits.iter();
            let new_place = new_keys.position(|key| *key == old_keys[*place]);
            *place = new_place.expect("a library loses no trait");
        }
        self.library = larger.into();
    }
}

/// One that the library has too, and that would hand down nothing but stats.
fn nearest_plain_ancestor(
    library: &Blueprint,
    source: &Scenario,
    creature: &Creature,
) -> Option<Key> {
    let is_plain = |key: &Key| {
        library.creatures.iter().any(|known| {
            known.key == *key && known.overrides.sets_only_stats() && known.extends.is_none()
        })
    };
    let ancestors = source.catalogue.lineage(creature.template);
    ancestors
        .map(|template| Key::new(&template.key))
        .find(is_plain)
}

/// Adds the items that the library lacks, and returns the cargo's keys.
fn adopt_cargo(library: &mut Blueprint, source: &Scenario, creature: &Creature) -> Vec<Key> {
    let keys = source.catalogue.cargo_keys(&creature.cargo);
    let cargo: Vec<Key> = keys.map(Key::new).collect();
    for item in &source.blueprint.items {
        let is_namesake = |known: &Definition| folded(&known.key.text) == folded(&item.key.text);
        if cargo.contains(&item.key) && !library.items.iter().any(is_namesake) {
            let mut item = item.clone();
            for key in item.overrides.triggers.iter_mut().flatten() {
                *key = adopt_trigger(library, source, &key.text);
            }
            library.items.push(item);
        }
    }
    cargo
}

fn adopt_moves_and_traits(
    library: &mut Blueprint,
    source: &Scenario,
    creature: &Creature,
    own: &mut Overrides,
) {
    let rulebook = source.rulebook();
    let profile = &creature.profile;
    let key_of_move = |&own_move| Key::new(&rulebook.rule(own_move).key);
    let mut move_keys: Vec<Key> = profile.moves.iter().map(key_of_move).collect();

    if let Some(theirs) = &source.blueprint.rules {
        let ours = library.rules.get_or_insert_default();
        add_missing(&mut ours.traits, &theirs.traits);
        add_missing(&mut ours.counters, &theirs.counters);
        for key in &mut move_keys {
            // A built-in move has no definition to bring.
            if let Some(definition) = theirs.moves.iter().find(|known| known.key == *key) {
                *key = adopt_move(ours, definition);
            }
        }
        if let Some(strategy) = &profile.strategy {
            // Its rules name the moves by the keys that they have among ours.
            let mut renamed = rulebook.clone();
            for rule in &strategy.rules {
                let key = &rulebook.rule(rule.choice).key;
                if let Some(definition) = theirs.moves.iter().find(|known| known.key.text == *key) {
                    renamed.moves[rule.choice.index()].key = adopt_move(ours, definition).text;
                }
            }
            own.strategy = Some(FormulaText::new(strategy.text(&renamed)));
        }
        for (key, value) in rulebook.traits.iter().zip(&profile.traits) {
            own.traits.push((Key::new(key), FormulaText::new(value)));
        }
    }
    if !profile.triggers.is_empty() {
        let keys = rulebook.trigger_keys(&profile.triggers).into_iter();
        own.triggers = Some(
            keys.map(|key| adopt_trigger(library, source, key))
                .collect(),
        );
    }
    if !profile.has_usual_moves() {
        own.moves = Some(move_keys);
    }
}

fn add_missing<T: Clone>(ours: &mut Vec<(Key, T)>, theirs: &[(Key, T)]) {
    for (key, value) in theirs {
        if ours.iter().all(|(known, _)| known != key) {
            ours.push((key.clone(), value.clone()));
        }
    }
}

fn adopt_move(ours: &mut OwnRules, theirs: &MoveDefinition) -> Key {
    adopt_rule(&mut ours.moves, theirs, |rule| &mut rule.key)
}

fn adopt_trigger(library: &mut Blueprint, source: &Scenario, key: &str) -> Key {
    let mut triggers = source
        .blueprint
        .rules
        .iter()
        .flat_map(|rules| &rules.triggers);
    let theirs = triggers.find(|trigger| trigger.plays.key.text == key);
    let theirs: &TriggerDefinition = theirs.expect("a trigger is its file's own");
    let ours = library.rules.get_or_insert_default();
    adopt_rule(&mut ours.triggers, theirs, |rule| &mut rule.plays.key)
}

/// Returns its key among ours, which has a number if a different rule had its own.
fn adopt_rule<T: Clone + PartialEq>(
    ours: &mut Vec<T>,
    theirs: &T,
    key_of: fn(&mut T) -> &mut Key,
) -> Key {
    let mut adopted = theirs.clone();
    let stem = key_of(&mut adopted).text.clone();
    let mut number = 1;
    loop {
        let key = key_of(&mut adopted).clone();
        match ours.iter_mut().position(|known| *key_of(known) == key) {
            Some(index) if ours[index] == adopted => return key,
            Some(_) => {
                number += 1;
                *key_of(&mut adopted) = Key::new(&format!("{stem}_{number}"));
            }
            None => {
                ours.push(adopted);
                return key;
            }
        }
    }
}
