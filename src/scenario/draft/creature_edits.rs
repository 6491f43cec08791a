//! Changes to a draft's creatures, and to the moves and traits of its library.
//!
//! Each is checked at once. One that is refused leaves the draft as it was.

use super::war_draft::{RegimentPlace, WarDraft};
use crate::input::InputError;
use crate::rules::{Effect, Move, Stat};
use crate::scenario::blueprint::{MoveDefinition, OwnRules};
use crate::scenario::{Creature, Entry, FormulaText, Key, Melee, Overrides, Scenario};

const NEW_MOVE_KEY: &str = "shot";
const NEW_MOVE_RANGE: i64 = 10;
const NEW_MOVE_DAMAGE: &str = "d6";

/// A regiment's hero, or one entry of its array.
#[derive(Clone, Copy)]
pub(crate) struct EntryPlace {
    pub regiment: RegimentPlace,
    pub index: usize,
}

impl WarDraft {
    pub fn creature(&self, place: EntryPlace) -> Result<Creature, InputError> {
        self.creature_of(self.entry(place), place)
    }

    /// For this regiment alone. A maximum life rises with the life.
    pub fn set_stat(
        &mut self,
        place: EntryPlace,
        stat: Stat,
        value: i32,
    ) -> Result<(), InputError> {
        let creature = self.creature(place)?;
        let passes_maximum =
            stat == Stat::Life && creature.sets_max_life && value > creature.profile.max_life;
        self.change_entry(place, |own| {
            own.set(stat, value);
            if passes_maximum {
                own.max_life = Some(value);
            }
        })
    }

    /// For this regiment alone. The text is a whole number, or dice.
    pub fn set_trait(
        &mut self,
        place: EntryPlace,
        key: &str,
        text: &str,
    ) -> Result<(), InputError> {
        let value = FormulaText::new(text);
        value.check_not_a_range(key)?;
        self.change_entry(place, |own| own.set_trait(Key::new(key), value))
    }

    /// A trait that is 0 for everyone, until it is set.
    pub fn add_trait(&mut self, key: &str) -> Result<(), InputError> {
        self.change_rules(|rules| rules.traits.push((Key::new(key), FormulaText::new(0))))
    }

    /// Gives the creature a new attack with a range, which nobody else has.
    pub fn add_move(&mut self, place: EntryPlace) -> Result<(), InputError> {
        let mut keys = self.move_keys(place)?;
        let key = self.free_move_key();
        keys.push(key.clone());
        let definition = MoveDefinition {
            range: Some(NEW_MOVE_RANGE),
            effects: [(Effect::Damage, FormulaText::new(NEW_MOVE_DAMAGE))].into(),
            ..MoveDefinition::new(key)
        };

        let mut changed = self.clone();
        changed.change_rules(|rules| rules.moves.push(definition))?;
        changed.change_entry(place, |own| own.moves = Some(keys))?;
        changed.armies.melee = Melee::Together;
        *self = changed;
        Ok(())
    }

    /// Takes a move from this regiment's creature, wherever its list has it.
    pub fn drop_move(&mut self, place: EntryPlace, dropped: Move) -> Result<(), InputError> {
        let mut keys = self.move_keys(place)?;
        keys.retain(|key| key.text != self.library.rulebook().rule(dropped).key);
        let mut changed = self.clone();
        // A list of moves is a rule of the scenario's own.
        changed.change_rules(|_| {})?;
        changed.change_entry(place, |own| own.moves = Some(keys))?;
        *self = changed;
        Ok(())
    }

    /// For everyone who has the move, which is one of the library's own. A blast of 0 is none.
    pub fn set_reach(&mut self, own_move: Move, range: u32, blast: u32) -> Result<(), InputError> {
        self.change_move(own_move, |definition| {
            definition.range = (range > 1).then_some(range.into());
            definition.blast = (blast > 0).then_some(blast.into());
        })?;
        if range > 1 || blast > 0 {
            self.armies.melee = Melee::Together;
        }
        Ok(())
    }

    /// As it was written. It is blank if the move lacks the effect.
    pub fn formula(&self, own_move: Move, effect: Effect) -> &str {
        let key = &self.library.rulebook().rule(own_move).key;
        let rules = self.library.blueprint.rules.iter();
        let mut definitions = rules.flat_map(|rules| &rules.moves);
        let definition = definitions.find(|definition| definition.key.text == *key);
        let formula = definition.and_then(|definition| definition.effects.get(&effect));
        formula.map_or("", |formula| &formula.text)
    }

    /// For everyone who has the move. A blank text takes the effect away.
    pub fn set_formula(
        &mut self,
        own_move: Move,
        effect: Effect,
        text: &str,
    ) -> Result<(), InputError> {
        self.change_move(own_move, |definition| {
            definition.effects.remove(&effect);
            if !text.trim().is_empty() {
                definition.effects.insert(effect, FormulaText::new(text));
            }
        })
    }

    fn entry(&self, place: EntryPlace) -> &Entry {
        &self.regiment(place.regiment).groups[place.index]
    }

    fn creature_of(&self, entry: &Entry, place: EntryPlace) -> Result<Creature, InputError> {
        let catalogue = &self.library.catalogue;
        catalogue.creature(&entry.creature, &entry.overrides, place.regiment.side)
    }

    fn move_keys(&self, place: EntryPlace) -> Result<Vec<Key>, InputError> {
        let keys = self.library.move_keys(&self.creature(place)?);
        Ok(keys.into_iter().map(Key::new).collect())
    }

    fn free_move_key(&self) -> Key {
        let rulebook = self.library.rulebook();
        let counters = rulebook.counters.iter().map(|counter| counter.key.as_str());
        let traits = rulebook.traits.iter().map(String::as_str);
        let taken: Vec<&str> = rulebook.keys().chain(traits).chain(counters).collect();

        let mut key = NEW_MOVE_KEY.to_owned();
        let mut number = 1;
        while taken.iter().any(|known| known.eq_ignore_ascii_case(&key)) {
            number += 1;
            key = format!("{NEW_MOVE_KEY}_{number}");
        }
        Key::new(&key)
    }

    fn change_entry(
        &mut self,
        place: EntryPlace,
        change: impl FnOnce(&mut Overrides),
    ) -> Result<(), InputError> {
        let mut entry = self.entry(place).clone();
        change(&mut entry.overrides);
        self.creature_of(&entry, place)?;
        self.regiment_mut(place.regiment).groups[place.index] = entry;
        Ok(())
    }

    fn change_move(
        &mut self,
        own_move: Move,
        change: impl FnOnce(&mut MoveDefinition),
    ) -> Result<(), InputError> {
        let key = self.library.rulebook().rule(own_move).key.clone();
        self.change_rules(|rules| {
            let mut definitions = rules.moves.iter_mut();
            let definition = definitions.find(|definition| definition.key.text == key);
            change(definition.expect("the move is one of the library's own"));
        })
    }

    fn change_rules(&mut self, change: impl FnOnce(&mut OwnRules)) -> Result<(), InputError> {
        let mut blueprint = self.library.blueprint.clone();
        change(blueprint.rules.get_or_insert_default());
        let library = Scenario::from_blueprint(blueprint)?;
        library.check_written_formulas()?;
        self.replace_library(library);
        Ok(())
    }
}
