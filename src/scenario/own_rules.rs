//! Checks a file's moves, traits and counters, and makes a rulebook of them.

use std::sync::Arc;

use super::blueprint::{Effect, FormulaText, Key, MoveDefinition, OwnRules};
use super::limits::{self, MAX_MOVES, MAX_NAME, MAX_PATTERN, MAX_STORY, MAX_TRAITS};
use super::reserved::{Kind, check_keys};
use crate::input::{InputError, unknown};
use crate::rules::RuleSet;
use crate::rules::formula::{Formula, Vocabulary, Whose};
use crate::rules::{
    Counter, Effects, Icon, MAX_CONDITION, MAX_COUNTERS, MAX_HERO_MOVES, Move, MoveRule, Rulebook,
    Side, TraitValue,
};
use crate::text::quoted;

type Result<T> = std::result::Result<T, InputError>;

fn by_key<T>(items: &[T], key: impl Fn(&T) -> &Key, kind: Kind, limit: usize) -> Result<Vec<&T>> {
    if let Some(extra) = items.get(limit) {
        return Err(key(extra).fault(format!("a scenario has at most {limit} {}s", kind.name())));
    }
    let mut sorted: Vec<&T> = items.iter().collect();
    sorted.sort_by_key(|item| &key(item).text);
    Ok(sorted)
}

/// The rulebook, and each trait's default.
pub(super) fn rulebook(rules: &OwnRules) -> Result<(Rulebook, Vec<TraitValue>)> {
    let traits = by_key(&rules.traits, |(key, _)| key, Kind::Trait, MAX_TRAITS)?;
    let counters = by_key(&rules.counters, |(key, _)| key, Kind::Counter, MAX_COUNTERS)?;
    let moves = by_key(
        &rules.moves,
        |definition| &definition.key,
        Kind::Move,
        MAX_MOVES,
    )?;
    let keys = (rules.traits.iter().map(|(key, _)| (Kind::Trait, key)))
        .chain(rules.counters.iter().map(|(key, _)| (Kind::Counter, key)))
        .chain(
            rules
                .moves
                .iter()
                .map(|definition| (Kind::Move, &definition.key)),
        );
    check_keys(&keys.collect::<Vec<_>>())?;

    let counter = |(key, maximum): &&(Key, i64)| {
        Ok(Counter {
            key: key.text.clone(),
            maximum: limits::check_maximum(*maximum).map_err(|cause| key.fault(cause))?,
        })
    };
    let mut rulebook = Rulebook {
        rule_set: RuleSet::OWN,

        magick: rules.magick,
        traits: traits.iter().map(|(key, _)| key.text.clone()).collect(),
        counters: counters.iter().map(counter).collect::<Result<_>>()?,
        ..Rulebook::classic()
    };
    for definition in moves {
        rulebook.moves.push(move_rule(definition, &rulebook)?);
    }
    Ok((
        rulebook,
        traits
            .iter()
            .map(|(key, value)| trait_value(key, value))
            .collect::<Result<_>>()?,
    ))
}

pub(super) fn trait_value(key: &Key, value: &FormulaText) -> Result<TraitValue> {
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

fn move_rule(definition: &MoveDefinition, rulebook: &Rulebook) -> Result<MoveRule> {
    let MoveDefinition {
        key,
        name,
        icon,
        says,
        uses,
        effects,
        set,
        inflict,
    } = definition;
    let traits: Vec<&str> = rulebook.traits.iter().map(String::as_str).collect();
    let counters: Vec<&str> = rulebook
        .counters
        .iter()
        .map(|counter| counter.key.as_str())
        .collect();
    let parse = |text: &FormulaText, field: &str, life: Whose| {
        let no_check = if life == Whose::User || field == Effect::Check.name() {
            Some("check can be read only in hits, damage, poison, stun and inflict")
        } else {
            (!effects.contains_key(&Effect::Check))
                .then_some("the move has no check; add one, such as check = \"d20\"")
        };
        let vocabulary = Vocabulary {
            traits: &traits,
            counters: &counters,
            life: Some(life),
            no_check,
        };
        text.parse(&format!("{field} of {}", quoted(&key.text)), vocabulary)
    };
    let effect = |effect: Effect, life: Whose| {
        effects
            .get(&effect)
            .map(|text| parse(text, effect.name(), life))
            .transpose()
    };
    let held = |formula: Option<Formula>, most| formula.map(|formula| formula.held_to(most));
    let changes = |list: &[(Key, FormulaText)], field: &str, life: Whose| {
        let mut formulas: [Option<Formula>; MAX_COUNTERS] = Default::default();
        for (counter, text) in list {
            let index = counters.iter().position(|&known| known == counter.text);
            let index = index.ok_or_else(|| {
                counter.fault(unknown("counter", &counter.text, counters.iter().copied()))
            })?;
            formulas[index] =
                Some(parse(text, field, life)?.held_to(rulebook.counters[index].maximum));
        }
        Ok::<_, InputError>(formulas)
    };
    let effects = Effects {
        heal: held(effect(Effect::Heal, Whose::User)?, i32::MAX),
        guard: held(effect(Effect::Guard, Whose::User)?, MAX_CONDITION),
        set: changes(set, "set", Whose::User)?,
        check: effect(Effect::Check, Whose::Target)?,
        hits: effect(Effect::Hits, Whose::Target)?,
        damage: held(effect(Effect::Damage, Whose::Target)?, i32::MAX),
        poison: held(effect(Effect::Poison, Whose::Target)?, MAX_CONDITION),
        stun: held(effect(Effect::Stun, Whose::Target)?, MAX_CONDITION),
        inflict: changes(inflict, "inflict", Whose::Target)?,
    };
    for (what, text, limit) in [("name", name, MAX_NAME), ("says", says, MAX_STORY)] {
        text.iter()
            .try_for_each(|text| limits::check_length(what, text, limit))
            .map_err(|cause| key.fault(cause))?;
    }
    Ok(MoveRule {
        key: key.text.clone(),
        name: name.clone().unwrap_or_else(|| key.text.clone()),
        icon: icon.unwrap_or_else(|| Icon::fitting(&effects)),
        says: says.clone(),
        uses: uses
            .map(limits::check_uses)
            .transpose()
            .map_err(|cause| key.fault(cause))?,
        effects,
    })
}

/// A creature's `moves`, whichever side it may fight on.
pub(super) fn move_list(owner: &Key, keys: &[Key], rulebook: &Rulebook) -> Result<Arc<[Move]>> {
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

/// The list as a creature of this side plays it, or why it can't.
pub(super) fn moves_for(
    side: Side,
    listed: &Arc<[Move]>,
    rulebook: &Rulebook,
) -> std::result::Result<Arc<[Move]>, String> {
    if side == Side::Array {
        return match listed.iter().find(|id| id.is_built_in_for_hero()) {
            Some(choice) => Err(format!(
                "{choice} is a hero's move; a foe has {}, or the file's own",
                Rulebook::RETALIATE
            )),
            None => Ok(listed.clone()),
        };
    }
    let is_first = |&(place, id): &(usize, &Move)| !listed[..place].contains(id);
    let moves: Arc<[Move]> = listed
        .iter()
        .enumerate()
        .filter(is_first)
        .map(|(_, &id)| id)
        .collect();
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
            "a hero needs a move that it can always play: one without uses, and not the bomb"
                .into(),
        )
    } else {
        Ok(moves)
    }
}
