//! The scenario for one fight of a run.

use super::definition::Expedition;
use crate::rules::Stat;
use crate::scenario::{Creature, Entry, FormulaText, Key, Overrides, Scenario};

impl Expedition {
    /// A scenario that stands alone, as a save needs.
    pub(super) fn fight(&self, hero: &Creature, foe: &Creature, name: &str) -> Scenario {
        let key_of = |creature: &Creature| Key::new(self.key_of(creature));

        let mut blueprint = self.library.blueprint.clone();
        blueprint.name = name.into();
        blueprint.story = None;
        blueprint.hero = key_of(hero);
        blueprint.creatures[hero.template.0 as usize].overrides = self.every_value_of(hero);
        // The foe is given whole, since it may inherit from the hero's template.
        blueprint.array = vec![Entry {
            creature: key_of(foe),
            count: 1,
            overrides: self.every_value_of(foe),
        }];
        Scenario::from_blueprint(blueprint).expect("both creatures are fit to fight")
    }

    fn every_value_of(&self, creature: &Creature) -> Overrides {
        let rulebook = self.library.rulebook();
        let profile = &creature.profile;
        let move_keys = (profile.moves.iter()).map(|&held| Key::new(&rulebook.rule(held).key));

        let mut values = Overrides::default();
        for stat in Stat::ALL {
            values.set(stat, creature.stats[stat]);
        }
        values.name = Some(creature.name.to_string());
        values.max_life = Some(profile.max_life);
        values.moves = Some(move_keys.collect());
        if !rulebook.triggers.is_empty() {
            let keys = rulebook.trigger_keys(&profile.triggers).into_iter();
            values.triggers = Some(keys.map(Key::new).collect());
        }
        let strategy = profile.strategy.as_ref();
        values.strategy = strategy.map(|strategy| FormulaText::new(strategy.text(rulebook)));
        // Loot comes as a reward.
        values.cargo = Some(Vec::new());
        for (key, value) in rulebook.traits.iter().zip(&profile.traits) {
            values.set_trait(Key::new(key), FormulaText::new(value));
        }
        values
    }
}
