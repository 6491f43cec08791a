//! Writes a scenario's creatures back out, as a bestiary.

use std::collections::HashSet;

use super::blueprint::Overrides;
use super::creature::{Creature, Source};
use super::key::Key;
use super::limits;
use super::resolved::Scenario;
use crate::input::InputError;
use crate::rules::{Side, Stat};
use crate::text::{csv_text, quoted, spreadsheet_safe};

impl Scenario {
    /// The hero and every distinct creature of the array, as a bestiary.
    /// An entry with overrides gets a numbered key, and extends nothing.
    pub(crate) fn to_bestiary(&self) -> Result<String, InputError> {
        let mut rows = vec![self.bestiary_header()];
        let mut seen = HashSet::new();
        let mut variant_number = 1;
        let foes = self
            .array
            .iter()
            .map(|group| (Side::Array, &group.creature));
        for (side, creature) in std::iter::once((Side::Hero, &self.hero)).chain(foes) {
            let Creature {
                template,
                name,
                stats,
                cargo,
                profile,
                ..
            } = creature;
            if !seen.insert((template, name, stats, cargo, profile)) {
                continue;
            }

            let template_key = &self.catalogue.template(*template).key;
            let mut key = template_key.clone();
            if self.differs_from_template(creature, side) {
                while self.catalogue.find_folded(&key).is_ok() {
                    variant_number += 1;
                    key = format!("{} {variant_number}", limits::name_stem(template_key));
                }
            }
            rows.push(self.bestiary_row(&key, creature)?);
        }
        Ok(csv_text(rows))
    }

    fn bestiary_header(&self) -> Vec<String> {
        let mut titles = vec!["creature", "name"];
        titles.extend(Stat::ALL.map(Stat::name));
        titles.push("cargo");
        // A sheet's own columns are read only beside the tables of own rules.
        if self.blueprint.rules.is_some() {
            titles.extend(["max_life", "moves"]);
            titles.extend(self.rulebook().traits.iter().map(String::as_str));
        }
        if self.does_anyone_react() {
            titles.extend(["triggers", "strategy"]);
        }
        titles.into_iter().map(String::from).collect()
    }

    fn does_anyone_react(&self) -> bool {
        let mut foes = self.array.iter().map(|group| &group.creature);
        self.hero.profile.reacts() || foes.any(|foe| foe.profile.reacts())
    }

    fn differs_from_template(&self, creature: &Creature, side: Side) -> bool {
        let template = self.catalogue.template(creature.template);
        let plain = self
            .catalogue
            .creature(&Key::new(&template.key), &Overrides::default(), side);
        creature.name != template.name
            || creature.sources.contains(&Source::Entry)
            || creature.cargo != template.inherited.cargo
            || !plain.is_ok_and(|plain| plain.profile == creature.profile)
    }

    fn bestiary_row(&self, key: &str, creature: &Creature) -> Result<Vec<String>, InputError> {
        let cargo: Vec<&str> = self.catalogue.cargo_keys(&creature.cargo).collect();
        if let Some(item) = cargo.iter().find(|item| item.contains('|')) {
            return Err(InputError::new(format!(
                "the item {} holds |, which separates items in a bestiary",
                quoted(item)
            )));
        }
        let mut row = vec![spreadsheet_safe(key), spreadsheet_safe(&creature.name)];
        row.extend(Stat::ALL.map(|stat| creature.stats[stat].to_string()));
        row.push(spreadsheet_safe(&cargo.join("|")));
        if self.blueprint.rules.is_none() {
            return Ok(row);
        }

        let profile = &creature.profile;
        let max_life = if creature.sets_max_life {
            profile.max_life.to_string()
        } else {
            String::new()
        };
        // Empty for a side's usual moves, so that the creature can still fight on either.
        let moves = if profile.has_usual_moves() {
            String::new()
        } else {
            self.move_keys(creature).join("|")
        };
        row.extend([max_life, moves]);
        for value in &profile.traits {
            row.push(match value.dice {
                Some(_) => spreadsheet_safe(&value.to_string()),
                None => value.to_string(),
            });
        }
        if self.does_anyone_react() {
            let rulebook = self.rulebook();
            let strategy = profile.strategy.as_ref();
            row.push(rulebook.trigger_keys(&profile.triggers).join("|"));
            row.push(strategy.map_or_else(String::new, |strategy| strategy.text(rulebook)));
        }
        Ok(row)
    }
}
