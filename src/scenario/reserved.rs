//! The words that a move, a trait or a counter can't have as its key.

use super::key::Key;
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
    Trigger,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Trait => "trait",
            Self::Counter => "counter",
            Self::Trigger => "trigger",
        }
    }
}

/// What a word in lower case already means, if anything.
pub(crate) fn meaning(word: &str) -> Option<&'static str> {
    if Move::parse(word).is_some() || word == Rulebook::RETALIATE {
        Some("a built-in move")
    } else if is_dice(word) {
        Some("dice")
    } else if Stat::parse(word).is_some() || word == "max_life" {
        Some("a stat")
    } else if WORDS.contains(&word) {
        Some("a word of a formula")
    } else if COMMANDS.contains(&word) {
        Some("a command")
    } else if CONDITIONS.contains(&word) {
        Some("a condition")
    } else if STRATEGIES.contains(&word) {
        Some("a built-in strategy")
    } else {
        None
    }
}

pub(super) fn check_keys(keys: &[(Kind, &Key)]) -> Result<(), InputError> {
    let words: Vec<String> = keys.iter().map(|(_, key)| folded(&key.text)).collect();
    for (index, &(kind, key)) in keys.iter().enumerate() {
        check_form(kind, key)?;
        if let Some(other) = other_meaning(index, keys, &words) {
            let noun = kind.name();
            let stem = key.text.trim_start_matches(|c: char| c.is_ascii_digit());
            return Err(key.fault(format!(
                "the {noun}'s key {} could be taken for {other}; try {}",
                quoted(&key.text),
                quoted(&format!("{stem}_{noun}"))
            )));
        }
    }
    Ok(())
}

/// No formula or strategy names a trigger, so its key may be any word, even a move's or a trait's.
pub(super) fn check_form(kind: Kind, key: &Key) -> Result<(), InputError> {
    const FORM: &str = "letters, digits and _, and can't start with a digit";

    limits::check_length("a key", &key.text, MAX_NAME).map_err(|cause| key.fault(cause))?;
    // Dice get a better message from `other_meaning`.
    if is_identifier(&key.text) || is_dice(&key.text) {
        return Ok(());
    }
    let noun = kind.name();
    let mut suggestion = key.text.replace(|c: char| !c.is_alphanumeric(), "_");
    if !is_identifier(&suggestion) {
        suggestion = format!("{noun}_{suggestion}");
    }
    Err(key.fault(format!(
        "the {noun}'s key {} must be made of {FORM}; try {}",
        quoted(&key.text),
        quoted(&suggestion)
    )))
}

/// What else the key at `index` could be taken for. `words` are the keys in lower case.
fn other_meaning(index: usize, keys: &[(Kind, &Key)], words: &[String]) -> Option<String> {
    let (kind, _) = keys[index];
    let word = words[index].as_str();
    let described = |index: usize| {
        let (kind, key) = keys[index];
        format!("the {} {}", kind.name(), quoted(&key.text))
    };

    if let Some(meaning) = meaning(word) {
        return Some(meaning.into());
    }
    if kind != Kind::Move && CREATURE_KEYS.contains(&word) {
        return Some("a creature's key".into());
    }
    if let Some(earlier) = words[..index].iter().position(|other| other == word) {
        return Some(described(earlier));
    }

    // A strategy reads the foe's counter as `foe_` and its key.
    if let Some(rest) = word.strip_prefix("foe_") {
        let is_that_counter =
            |&other: &usize| keys[other].0 == Kind::Counter && words[other] == rest;
        if let Some(counter) = (0..keys.len()).find(is_that_counter) {
            return Some(format!("the condition on {}", described(counter)));
        }
    }
    if kind == Kind::Counter {
        return meaning(&format!("foe_{word}")).map(String::from);
    }
    None
}
