//! The words that a move, a trait or a counter can't have as its key.

use super::blueprint::Key;
use super::limits::{self, MAX_NAME};
use crate::input::{InputError, folded};
use crate::rules::formula::{WORDS, is_dice, is_identifier};
use crate::rules::{Move, Rulebook, Stat};
use crate::text::quoted;

/// The modules that own these words test that each is here.
const COMMANDS: [&str; 17] = [
    "help", "status", "odds", "undo", "restart", "turn", "won", "lost", "again", "g", "quit",
    "exit", "summon", "print", "rabbit", "hero", "array",
];
const CONDITIONS: [&str; 9] = [
    "foe",
    "foe_life",
    "foe_digit",
    "foe_index",
    "poison",
    "foe_poison",
    "foe_guard",
    "foe_stun",
    "intent",
];
const STRATEGIES: [&str; 4] = ["default", "careful", "farmer", "best"];
/// Traits and counters stand beside these in a creature's table and on its status panel.
const CREATURE_KEYS: [&str; 10] = [
    "name", "cargo", "moves", "extends", "portrait", "creature", "count", "place", "guard", "stun",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Move,
    Trait,
    Counter,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Trait => "trait",
            Self::Counter => "counter",
        }
    }
}

/// What a word in lower case already means, if anything.
pub(crate) fn meaning(word: &str) -> Option<&'static str> {
    let meanings = [
        (
            Move::parse(word).is_some() || word == Rulebook::RETALIATE,
            "a built-in move",
        ),
        (is_dice(word), "dice"),
        (Stat::parse(word).is_some() || word == "max_life", "a stat"),
        (WORDS.contains(&word), "a word of a formula"),
        (COMMANDS.contains(&word), "a command"),
        (CONDITIONS.contains(&word), "a condition"),
        (STRATEGIES.contains(&word), "a built-in strategy"),
    ];
    meanings
        .into_iter()
        .find(|&(is_so, _)| is_so)
        .map(|(_, meaning)| meaning)
}

pub(super) fn check_keys(keys: &[(Kind, &Key)]) -> Result<(), InputError> {
    let words: Vec<String> = keys.iter().map(|(_, key)| folded(&key.text)).collect();
    for (index, (&(kind, key), word)) in keys.iter().zip(&words).enumerate() {
        let (this, noun) = (quoted(&key.text), kind.name());
        limits::check_length("a key", &key.text, MAX_NAME).map_err(|cause| key.fault(cause))?;
        if !is_identifier(&key.text) && !is_dice(&key.text) {
            let plain: String = key
                .text
                .chars()
                .map(|c| if c.is_alphanumeric() { c } else { '_' })
                .collect();
            let plain = if is_identifier(&plain) {
                plain
            } else {
                format!("{noun}_{plain}")
            };
            let form = "letters, digits and _, and can't start with a digit";
            return Err(key.fault(format!(
                "the {noun}'s key {this} must be made of {form}; try {}",
                quoted(&plain)
            )));
        }
        let named =
            |(other, key): (Kind, &Key)| format!("the {} {}", other.name(), quoted(&key.text));
        let is_foes = |&(at, _): &(usize, _)| {
            keys[at].0 == Kind::Counter && word.strip_prefix("foe_") == Some(&words[at])
        };
        let rival = (meaning(word).map(String::from))
            .or_else(|| {
                (kind != Kind::Move && CREATURE_KEYS.contains(&&**word))
                    .then(|| "a creature's key".into())
            })
            .or_else(|| {
                words[..index]
                    .iter()
                    .position(|other| other == word)
                    .map(|at| named(keys[at]))
            })
            .or_else(|| {
                keys.iter()
                    .enumerate()
                    .find(is_foes)
                    .map(|(_, &of)| format!("the condition on {}", named(of)))
            })
            .or_else(|| {
                (kind == Kind::Counter)
                    .then(|| meaning(&format!("foe_{word}")))
                    .flatten()
                    .map(String::from)
            });
        if let Some(rival) = rival {
            let other = quoted(&format!(
                "{}_{noun}",
                key.text.trim_start_matches(|c: char| c.is_ascii_digit())
            ));
            return Err(key.fault(format!(
                "the {noun}'s key {this} could be taken for {rival}; try {other}"
            )));
        }
    }
    Ok(())
}
