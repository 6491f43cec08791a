//! Checks a file's moves, triggers, traits and counters, and makes a rulebook of them.

use std::sync::Arc;

use super::blueprint::{MoveDefinition, OwnRules, TriggerDefinition};
use super::key::{FormulaText, Key};
use super::limits::{
    self, MAX_MOVES, MAX_NAME, MAX_PATTERN, MAX_STORY, MAX_TRAITS, MAX_TRIGGER_RULES,
};
use super::reserved::{Kind, check_form, check_keys};
use crate::input::{InputError, unknown};
use crate::rules::formula::{Formula, Vocabulary, Whose};
use crate::rules::{
    Counter, Effect, Effects, Icon, MAX_COUNTERS, MAX_HERO_MOVES, MAX_TRIGGERS, Move, MoveRule,
    RuleSet, Rulebook, Side, TraitValue, TriggerEvent, TriggerId, TriggerList, TriggerRule,
};
use crate::text::quoted;

/// Sorted, so that the order in the file changes no roll.
fn by_key<T>(
    items: &[T],
    key: impl Fn(&T) -> &Key,
    kind: Kind,
    limit: usize,
) -> Result<Vec<&T>, InputError> {
    if let Some(extra) = items.get(limit) {
        return Err(key(extra).fault(format!("a scenario has at most {limit} {}s", kind.name())));
    }
    let mut sorted: Vec<&T> = items.iter().collect();
    sorted.sort_by_key(|item| &key(item).text);
    Ok(sorted)
}

/// The rulebook, and each trait's default.
pub(super) fn rulebook(rules: &OwnRules) -> Result<(Rulebook, Vec<TraitValue>), InputError> {
    let traits = by_key(&rules.traits, |(key, _)| key, Kind::Trait, MAX_TRAITS)?;
    let counters = by_key(&rules.counters, |(key, _)| key, Kind::Counter, MAX_COUNTERS)?;
    let moves = by_key(
        &rules.moves,
        |definition| &definition.key,
        Kind::Move,
        MAX_MOVES,
    )?;
    let triggers = by_key(
        &rules.triggers,
        |definition| &definition.plays.key,
        Kind::Trigger,
        MAX_TRIGGER_RULES,
    )?;
    let mut keys = Vec::new();
    keys.extend(rules.traits.iter().map(|(key, _)| (Kind::Trait, key)));
    keys.extend(rules.counters.iter().map(|(key, _)| (Kind::Counter, key)));
    keys.extend(rules.moves.iter().map(|own| (Kind::Move, &own.key)));
    check_keys(&keys)?;

    let mut rulebook = Rulebook {
        rule_set: RuleSet::OWN,
        magick: rules.magick,
        traits: traits.iter().map(|(key, _)| key.text.clone()).collect(),
        ..Rulebook::classic()
    };
    for (key, maximum) in counters {
        rulebook.counters.push(Counter {
            key: key.text.clone(),
            maximum: limits::check_maximum(*maximum).map_err(|cause| key.fault(cause))?,
        });
    }
    for definition in moves {
        let reader = FormulaReader::new(definition, &rulebook);
        rulebook.moves.push(move_rule(&reader)?);
    }
    for definition in triggers {
        rulebook.triggers.push(trigger_rule(definition, &rulebook)?);
    }
    let defaults = traits.iter().map(|(key, value)| trait_value(key, value));
    Ok((rulebook, defaults.collect::<Result<_, _>>()?))
}

pub(super) fn trait_value(key: &Key, value: &FormulaText) -> Result<TraitValue, InputError> {
    let formula = value.parse(&key.text, Vocabulary::DICE_ONLY)?;
    let Some(number) = formula.constant() else {
        return Ok(TraitValue {
            dice: Some(Arc::new(formula)),
            number: 0,
        });
    };
    let number = limits::check_trait(&key.text, number.into())
        .map_err(|cause| InputError::at(value.spot, cause))?;
    Ok(TraitValue { dice: None, number })
}

fn trigger_rule(
    definition: &TriggerDefinition,
    rulebook: &Rulebook,
) -> Result<TriggerRule, InputError> {
    check_form(Kind::Trigger, &definition.plays.key)?;
    let reader = FormulaReader {
        follows_blow: definition.on != TriggerEvent::Turn,
        ..FormulaReader::new(&definition.plays, rulebook)
    };
    let when = definition.when.as_ref();
    let when = when.map(|when| reader.parse(when, "when", Whose::User));
    let plays = move_rule(&reader)?;
    Ok(TriggerRule {
        key: plays.key,
        name: plays.name,
        icon: plays.icon,
        says: plays.says,
        on: definition.on,
        when: when.transpose()?,
        effects: plays.effects,
    })
}

fn move_rule(reader: &FormulaReader) -> Result<MoveRule, InputError> {
    let definition = reader.definition;
    let key = &definition.key;
    let effects = reader.effects()?;
    let fault = |cause: String| key.fault(cause);
    if let Some(name) = &definition.name {
        limits::check_length("name", name, MAX_NAME).map_err(fault)?;
    }
    if let Some(says) = &definition.says {
        limits::check_length("says", says, MAX_STORY).map_err(fault)?;
    }
    let uses = definition.uses.map(limits::check_uses).transpose();
    let cooldown = definition.cooldown.map_or(Ok(0), limits::check_cooldown);
    let times = definition.times.map_or(Ok(1), limits::check_times);
    let range = definition.range.map_or(Ok(1), limits::check_range);
    let blast = definition.blast.map_or(Ok(0), limits::check_blast);
    Ok(MoveRule {
        key: key.text.clone(),
        name: definition.name.as_ref().unwrap_or(&key.text).clone(),
        icon: definition.icon.unwrap_or_else(|| Icon::fitting(&effects)),
        says: definition.says.clone(),
        uses: uses.map_err(fault)?,
        cooldown: cooldown.map_err(fault)?,
        is_quick: definition.quick,
        times: times.map_err(fault)? as usize,
        range: range.map_err(fault)?,
        blast: blast.map_err(fault)?,
        effects,
    })
}

/// Reads the formulas of one move or trigger.
struct FormulaReader<'a> {
    definition: &'a MoveDefinition,
    rulebook: &'a Rulebook,
    traits: Vec<&'a str>,
    counters: Vec<&'a str>,
    follows_blow: bool,
}

impl<'a> FormulaReader<'a> {
    fn new(definition: &'a MoveDefinition, rulebook: &'a Rulebook) -> Self {
        Self {
            definition,
            rulebook,
            traits: rulebook.traits.iter().map(String::as_str).collect(),
            counters: rulebook
                .counters
                .iter()
                .map(|counter| counter.key.as_str())
                .collect(),
            follows_blow: false,
        }
    }

    fn effects(&self) -> Result<Effects, InputError> {
        let mut effects = Effects::default();
        for (&effect, text) in &self.definition.effects {
            effects.insert(effect, self.parse(text, effect.name(), effect.acts_on())?);
        }
        effects.set = self.counter_formulas(&self.definition.set, "set", Whose::User)?;
        effects.inflict =
            self.counter_formulas(&self.definition.inflict, "inflict", Whose::Target)?;
        Ok(effects)
    }

    fn counter_formulas(
        &self,
        written: &[(Key, FormulaText)],
        field: &str,
        acts_on: Whose,
    ) -> Result<[Option<Formula>; MAX_COUNTERS], InputError> {
        let mut formulas: [Option<Formula>; MAX_COUNTERS] = Default::default();
        for (key, text) in written {
            let Some(index) = self.counters.iter().position(|&known| known == key.text) else {
                return Err(key.fault(unknown(
                    "counter",
                    &key.text,
                    self.counters.iter().copied(),
                )));
            };
            let formula = self.parse(text, field, acts_on)?;
            formulas[index] = Some(formula.held_to(self.rulebook.counters[index].maximum));
        }
        Ok(formulas)
    }

    fn parse(
        &self,
        text: &FormulaText,
        field: &str,
        acts_on: Whose,
    ) -> Result<Formula, InputError> {
        let no_check = if acts_on == Whose::User || field == Effect::Check.name() {
            Some("check can be read only in hits, damage, poison, stun and inflict")
        } else if !self.definition.effects.contains_key(&Effect::Check) {
            Some("the move has no check; add one, such as check = \"d20\"")
        } else {
            None
        };
        let vocabulary = Vocabulary {
            traits: &self.traits,
            counters: &self.counters,
            has_names: true,
            follows_blow: self.follows_blow,
            no_check,
        };
        let what = format!("{field} of {}", quoted(&self.definition.key.text));
        text.parse(&what, vocabulary)
    }
}

/// A creature's `moves`, whichever side it may fight on.
pub(super) fn move_list(
    owner: &Key,
    keys: &[Key],
    rulebook: &Rulebook,
) -> Result<Arc<[Move]>, InputError> {
    if !(1..=MAX_PATTERN).contains(&keys.len()) {
        let cause = format!(
            "moves lists from 1 to {MAX_PATTERN} moves, not {}",
            keys.len()
        );
        return Err(keys.last().unwrap_or(owner).fault(cause));
    }
    let find = |key: &Key| {
        let index = rulebook.keys().position(|known| known == key.text);
        index
            .map(|index| Move(index as u16))
            .ok_or_else(|| key.fault(unknown("move", &key.text, rulebook.keys())))
    };
    keys.iter().map(find).collect()
}

/// A creature's or an item's `triggers`.
pub(super) fn trigger_list(keys: &[Key], rulebook: &Rulebook) -> Result<TriggerList, InputError> {
    if let Some(extra) = keys.get(MAX_TRIGGERS) {
        let count = keys.len();
        return Err(extra.fault(format!(
            "triggers lists at most {MAX_TRIGGERS}, not {count}"
        )));
    }
    let known = || rulebook.triggers.iter().map(|rule| rule.key.as_str());
    let mut list = TriggerList::default();
    for key in keys {
        let Some(index) = known().position(|known| known == key.text) else {
            return Err(key.fault(unknown("trigger", &key.text, known())));
        };
        let id = TriggerId(index as u16);
        if list.contains(&id) {
            return Err(key.fault(format!(
                "the trigger {} is listed twice; for twice the effect, define a second one",
                quoted(&key.text)
            )));
        }
        list.add(&[id]);
    }
    Ok(list)
}

pub(super) fn check_foe_can_play(choice: Move) -> Result<(), String> {
    if choice.is_built_in_for_hero() {
        let retaliate = Rulebook::RETALIATE;
        return Err(format!(
            "{choice} is a hero's move; a foe has {retaliate}, or the file's own"
        ));
    }
    Ok(())
}

/// The list as a creature of this side plays it, or why it can't.
pub(super) fn moves_for(
    side: Side,
    listed: &Arc<[Move]>,
    rulebook: &Rulebook,
) -> Result<Arc<[Move]>, String> {
    if side == Side::Array {
        listed.iter().copied().try_for_each(check_foe_can_play)?;
        return Ok(listed.clone());
    }
    let mut moves = Vec::new();
    for &choice in listed.iter() {
        if !moves.contains(&choice) {
            moves.push(choice);
        }
    }
    if moves.contains(&Move::Retaliate) {
        Err(format!(
            "{} is a foe's move; a hero has boomerang, sword, lettuce, bomb, or the file's own",
            Rulebook::RETALIATE
        ))
    } else if moves.len() > MAX_HERO_MOVES {
        Err(format!(
            "a hero has at most {MAX_HERO_MOVES} different moves, not {}",
            moves.len()
        ))
    } else if !moves.iter().any(|&id| rulebook.is_free(id)) {
        Err(
            "a hero needs a move that it can always play: one without uses, cooldown or quick, and not the bomb"
                .into(),
        )
    } else {
        Ok(moves.into())
    }
}
