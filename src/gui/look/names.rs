//! Names as a player reads them.

use crate::battle::{Cast, Identity};
use crate::scenario::{Creature, Scenario, TemplateId};

/// A creature's name. One that is only a key, such as `TeethDeer`, is split into its words.
pub fn of(cast: &Cast, who: Identity) -> String {
    readable(
        &cast.scenario,
        cast.creature(who.cast_id).template,
        cast.name(who),
    )
}

/// Likewise outside a fight.
pub fn of_creature(scenario: &Scenario, creature: &Creature) -> String {
    readable(scenario, creature.template, &creature.name)
}

fn readable(scenario: &Scenario, template: TemplateId, name: &str) -> String {
    let is_key = scenario
        .catalogue
        .lineage(template)
        .any(|template| *template.key == *name);
    if is_key { spaced(name) } else { name.into() }
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// `TeethDeer` as `Teeth Deer`.
pub fn spaced(key: &str) -> String {
    let mut words = String::new();
    let mut follows_small = false;
    for letter in key.chars() {
        if follows_small && letter.is_uppercase() {
            words.push(' ');
        }
        words.push(letter);
        follows_small = letter.is_lowercase();
    }
    words
}

/// "+1 bomb" for the "+1 bombs" of the terminal, whose messages name a stat by its key.
pub fn with_one_bomb(gains: &str) -> String {
    gains.replace("+1 bombs", "+1 bomb")
}
