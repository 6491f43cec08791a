//! A scenario as it was declared. With the built-ins and the bestiary merged in, it stands alone,
//! and that is how a save stores it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::input::{InputError, Spot, normalised};
use crate::rules::Stat;

/// A key, and where it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Key {
    pub text: String,
    #[serde(skip)]
    pub spot: Spot,
}

impl Key {
    pub fn at(spot: Spot, text: &str) -> Self {
        Self { text: normalised(text), spot }
    }

    pub fn new(text: &str) -> Self {
        Self::at(Spot::Unknown, text)
    }

    pub fn fault(&self, cause: impl Into<String>) -> InputError {
        InputError::at(self.spot, cause)
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// What a template, an array entry or an item sets for itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Traits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    life: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    charisma: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weapon: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bombs: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cargo: Option<Vec<Key>>,
}

impl Traits {
    pub fn get(&self, stat: Stat) -> Option<i32> {
        [self.life, self.strength, self.charisma, self.weapon, self.bombs][stat as usize]
    }

    pub fn set(&mut self, stat: Stat, value: i32) {
        let slots = [&mut self.life, &mut self.strength, &mut self.charisma, &mut self.weapon, &mut self.bombs];
        *slots[stat as usize] = Some(value);
    }
}

/// A `[creatures.KEY]` or an `[items.KEY]` table, or a row of a bestiary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extends: Option<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub portrait: Option<PathBuf>,
    #[serde(flatten)]
    pub traits: Traits,
}

impl Definition {
    pub fn new(key: Key) -> Self {
        Self { key, extends: None, portrait: None, traits: Traits::default() }
    }
}

/// A stretch of the array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub creature: Key,
    pub count: u32,
    #[serde(flatten)]
    pub traits: Traits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Blueprint {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub story: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tip: Option<String>,
    pub hero: Key,
    pub array: Vec<Entry>,
    pub creatures: Vec<Definition>,
    pub items: Vec<Definition>,
}
