//! Brings a creature from another scenario into a draft, with the moves, traits and items that it needs.

use super::Draft;
use crate::input::{InputError, folded};
use crate::rules::{Side, Stat};
use crate::scenario::blueprint::{Definition, MoveDefinition, OwnRules};
use crate::scenario::{Creature, FormulaText, Key, Overrides, REPLACED, Scenario};

impl Scenario {
    /// Every creature of its catalogue that is fit to fight on a side.
    pub(crate) fn recruits(&self, side: Side) -> impl Iterator<Item = Creature> {
        let keys = self
            .catalogue
            .templates
            .iter()
            .map(|template| &template.key);
        (keys.filter(|key| !key.starts_with(REPLACED))).filter_map(move |key| {
            self.catalogue
                .creature(&Key::new(key), &Overrides::default(), side)
                .ok()
        })
    }

    pub(crate) fn key_of(&self, creature: &Creature) -> &str {
        &self.catalogue.template(creature.template).key
    }
}

impl Draft {
    /// The library keeps what it has: its own creature, item, trait or counter of the same key stands.
    pub fn adopt(&mut self, source: &Scenario, creature: &Creature) -> Result<(), InputError> {
        let (known, key) = (&self.library.catalogue, source.key_of(creature));
        if known.find(key).is_some() {
            return Ok(());
        }
        let mut blueprint = self.library.blueprint.clone();
        let mut definition = Definition::new(Key::new(key));
        // For its picture. Every number is its own.
        let mut ancestors = source
            .catalogue
            .lineage(creature.template)
            .map(|template| &template.key);
        let is_plain = |key: &&String| {
            blueprint.creatures.iter().any(|it| {
                it.key.text == **key && it.overrides.sets_only_stats() && it.extends.is_none()
            })
        };
        definition.extends = ancestors.find(is_plain).map(|key| Key::new(key));

        let own = &mut definition.overrides;
        own.name = Some(creature.name.to_string());
        Stat::ALL
            .into_iter()
            .for_each(|stat| own.set(stat, creature.stats[stat]));
        let cargo: Vec<Key> = source
            .catalogue
            .cargo_keys(&creature.cargo)
            .map(Key::new)
            .collect();
        let is_new = |item: &&Definition| {
            known
                .items
                .iter()
                .all(|known| folded(&known.key) != folded(&item.key.text))
        };
        blueprint.items.extend(
            source
                .blueprint
                .items
                .iter()
                .filter(|item| cargo.contains(&item.key))
                .filter(is_new)
                .cloned(),
        );
        own.cargo = Some(cargo);
        own.max_life = creature.sets_max_life.then_some(creature.profile.max_life);

        let mut moves: Vec<Key> = creature
            .profile
            .moves
            .iter()
            .map(|&id| Key::new(&source.rulebook().rule(id).key))
            .collect();
        if let Some(theirs) = &source.blueprint.rules {
            merge(blueprint.rules.get_or_insert_default(), theirs, &mut moves);
            let values = source
                .rulebook()
                .traits
                .iter()
                .zip(&creature.profile.traits);
            own.traits = values
                .map(|(key, value)| (Key::new(key), FormulaText::new(value)))
                .collect();
        }
        own.moves = Some(moves).filter(|_| !creature.profile.has_usual_moves());
        blueprint.creatures.push(definition);
        self.library = Scenario::from_blueprint(blueprint)?.into();
        Ok(())
    }
}

/// Adds their traits and counters, and those of their moves that are `used`. One that clashes gets a number, there too.
fn merge(ours: &mut OwnRules, theirs: &OwnRules, used: &mut [Key]) {
    fn add_new<T: Clone>(ours: &mut Vec<(Key, T)>, theirs: &[(Key, T)]) {
        let new: Vec<_> = theirs
            .iter()
            .filter(|(key, _)| ours.iter().all(|(known, _)| known != key))
            .cloned()
            .collect();
        ours.extend(new);
    }
    add_new(&mut ours.traits, &theirs.traits);
    add_new(&mut ours.counters, &theirs.counters);
    for key in used {
        let Some(rule) = theirs.moves.iter().find(|rule| rule.key == *key) else {
            continue;
        };
        let names = [key.text.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{}_{number}", rule.key.text)));
        let mut candidates = names.map(|name| MoveDefinition {
            key: Key::new(&name),
            ..rule.clone()
        });
        let Some(rule) = candidates.find(|rule| {
            ours.moves
                .iter()
                .all(|known| known.key != rule.key || known == rule)
        }) else {
            continue;
        };
        key.clone_from(&rule.key);
        if !ours.moves.contains(&rule) {
            ours.moves.push(rule);
        }
    }
}
