//! Checks of the formulas that a user writes. A save is spared them, so that it always opens.

use std::collections::HashSet;

use super::blueprint::Overrides;
use super::resolved::Scenario;
use crate::input::{InputError, Spot};
use crate::rules::formula::{Formula, MAX_DICE, MAX_LENGTH, Whose};
use crate::rules::{Move, Side, TraitValue, TriggerRule};
use crate::text::{grouped, quoted};

/// A creature or a template, as far as its formulas go.
struct MoveUser<'a> {
    name: &'a str,
    moves: Vec<Move>,
    traits: Vec<FormulaSize>,
}

#[derive(Clone, Copy, Default)]
struct FormulaSize {
    dice: usize,
    parts: usize,
}

impl FormulaSize {
    /// `traits` are the sizes of the user's and of the target's.
    fn of(formula: &Formula, traits: [&[Self]; 2]) -> Self {
        let of_trait = |whose: Whose, index: usize| traits[whose as usize][index];
        Self {
            dice: formula.count_dice(&|whose, index| of_trait(whose, index).dice),
            parts: formula.count_parts(&|whose, index| of_trait(whose, index).parts),
        }
    }

    fn of_trait(value: &TraitValue) -> Self {
        match &value.dice {
            Some(dice) => Self::of(dice, [&[]; 2]),
            None => Self { dice: 0, parts: 1 },
        }
    }

    /// The limit that it passes, if any.
    fn excess(self) -> Option<String> {
        // A character makes at most two parts, as `-x` does, and holding the result within its limits adds four.
        const MAX_PARTS: usize = 2 * MAX_LENGTH + 4;
        if self.dice > MAX_DICE {
            Some(format!(
                "rolls {} dice, and a formula rolls at most {MAX_DICE}",
                grouped(self.dice)
            ))
        } else if self.parts > MAX_PARTS {
            Some(format!(
                "is longer than the limit of {} characters",
                grouped(MAX_LENGTH)
            ))
        } else {
            None
        }
    }
}

impl Scenario {
    pub(crate) fn check_written_formulas(&self) -> Result<(), InputError> {
        self.check_for_ranges()?;
        self.check_filled_in_formulas()
    }

    fn check_for_ranges(&self) -> Result<(), InputError> {
        let Some(rules) = &self.blueprint.rules else {
            return Ok(());
        };
        let set_traits = self.all_overrides().flat_map(|overrides| &overrides.traits);
        for (key, formula) in rules.traits.iter().chain(set_traits) {
            formula.check_not_a_range(&key.text)?;
        }

        let moves = rules.moves.iter().map(|definition| (definition, None));
        let triggers = rules.triggers.iter();
        let triggers = triggers.map(|trigger| (&trigger.plays, trigger.when.as_ref()));
        for (definition, when) in moves.chain(triggers) {
            let when = when.map(|formula| ("when", formula));
            for (field, formula) in definition.formulas().chain(when) {
                formula
                    .check_not_a_range(&format!("{field} of {}", quoted(&definition.key.text)))?;
            }
        }
        Ok(())
    }

    fn all_overrides(&self) -> impl Iterator<Item = &Overrides> {
        let blueprint = &self.blueprint;
        let definitions = blueprint.creatures.iter().chain(&blueprint.items);
        let regiments = blueprint.war.iter().flat_map(|war| war.armies.all());
        let entries = regiments
            .flat_map(|(_, regiment)| &regiment.groups)
            .chain(&blueprint.array);
        definitions
            .map(|definition| &definition.overrides)
            .chain(entries.map(|entry| &entry.overrides))
    }

    /// Holds each move to a formula's limits once its user's traits, and the largest of any target's, are filled in.
    pub(super) fn check_filled_in_formulas(&self) -> Result<(), InputError> {
        let Some(rules) = &self.blueprint.rules else {
            return Ok(());
        };
        let users = self.move_users();
        let mut largest = vec![FormulaSize::default(); self.rulebook().traits.len()];
        for user in &users {
            for (largest, size) in largest.iter_mut().zip(&user.traits) {
                largest.dice = largest.dice.max(size.dice);
                largest.parts = largest.parts.max(size.parts);
            }
        }

        for user in &users {
            for &choice in &user.moves {
                let rule = self.rulebook().rule(choice);
                let size = |formula| FormulaSize::of(formula, [&user.traits, &largest]);
                let Some(excess) = rule
                    .effects
                    .formulas()
                    .find_map(|formula| size(formula).excess())
                else {
                    continue;
                };
                let definition = rules
                    .moves
                    .iter()
                    .find(|definition| definition.key.text == rule.key);
                let key = &definition
                    .expect("a move with formulas is the file's own")
                    .key;
                return Err(key.fault(format!(
                    "with its traits filled in, a formula of {} as {} plays it {excess}",
                    quoted(&rule.key),
                    quoted(user.name)
                )));
            }
        }

        // Loot may give a trigger to anyone.
        for definition in &rules.triggers {
            let key = &definition.plays.key;
            let triggers = self.rulebook().triggers.iter();
            let own = triggers.filter(|rule| rule.key == key.text);
            let mut formulas = own.flat_map(TriggerRule::formulas);
            let excess =
                formulas.find_map(|formula| FormulaSize::of(formula, [&largest; 2]).excess());
            if let Some(excess) = excess {
                return Err(key.fault(format!(
                    "with its traits filled in, a formula of {} {excess}",
                    quoted(&key.text)
                )));
            }
        }
        Ok(())
    }

    /// Everyone who fights, and the templates that the scenario's files define. A table's other rows are left out,
    /// so that one of them can't spoil the rest.
    fn move_users(&self) -> Vec<MoveUser<'_>> {
        let mut users = Vec::new();
        let mut seen = HashSet::new();
        for creature in [Side::Array, Side::Hero]
            .into_iter()
            .flat_map(|side| self.fighters_of(side))
        {
            if seen.insert(&creature.profile) {
                users.push(MoveUser {
                    name: &creature.name,
                    moves: creature.profile.all_moves().collect(),
                    traits: creature
                        .profile
                        .traits
                        .iter()
                        .map(FormulaSize::of_trait)
                        .collect(),
                });
            }
        }

        for (template, definition) in self
            .catalogue
            .templates
            .iter()
            .zip(&self.blueprint.creatures)
        {
            let is_from_toml = matches!(definition.key.spot, Spot::Column { .. });
            if is_from_toml && let Some(moves) = &template.inherited.moves {
                let defaults = self.catalogue.default_traits.iter().enumerate();
                let traits = defaults.map(|(index, default)| {
                    template.inherited.traits.get(&index).unwrap_or(default)
                });
                users.push(MoveUser {
                    name: &template.name,
                    moves: moves.to_vec(),
                    traits: traits.map(FormulaSize::of_trait).collect(),
                });
            }
        }
        users
    }
}
