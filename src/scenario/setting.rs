//! One stat or trait, named from outside the file: `Dragon.life`, and `Dragon.life=900`.

use std::fmt;

use super::blueprint::Blueprint;
use super::key::{FormulaText, Key};
use super::limits;
use crate::rules::Stat;
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attribute {
    Stat(Stat),
    MaxLife,
    Trait(String),
}

impl Attribute {
    pub fn name(&self) -> &str {
        match self {
            Self::Stat(stat) => stat.name(),
            Self::MaxLife => "max_life",
            Self::Trait(key) => key,
        }
    }
}

/// An index into the blueprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Creature(usize),
    Item(usize),
}

/// A stat or trait of a creature or an item. It belongs to the scenario that it was read for, and to its variations.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// As typed.
    pub label: String,
    pub owner: Owner,
    pub attribute: Attribute,
    /// The item that the key could name too.
    pub(super) hidden_item: Option<String>,
}

impl Target {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.owner == other.owner && self.attribute == other.attribute
    }

    pub fn check(&self, value: i64) -> Result<i32, String> {
        match (&self.attribute, self.owner) {
            (Attribute::Stat(stat), Owner::Item(_)) => stat.check_bonus(value),
            (Attribute::Stat(stat), Owner::Creature(_)) => stat.check(value),
            (Attribute::MaxLife, _) => limits::check_max_life(value),
            (Attribute::Trait(key), _) => limits::check_trait(key, value),
        }
    }

    pub fn at(&self, value: i32) -> Setting {
        Setting {
            target: self.clone(),
            value: SettingValue::Number(value),
        }
    }

    /// `verb` is what is done to it.
    pub fn ambiguity(&self, verb: &str) -> Option<String> {
        let item = self.hidden_item.as_ref()?;
        let label = quoted(&self.label);
        let stat = self.attribute.name();
        Some(format!(
            "{label} names both a creature and an item, and the creature is {verb}; items.{item}.{stat} names the item, and creatures.{item}.{stat} the creature"
        ))
    }
}

#[derive(Clone, Debug)]
pub(super) enum SettingValue {
    Number(i32),
    /// A trait's.
    Dice(String),
}

/// A value for a [`Target`], which acts as an edit to the file would.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub target: Target,
    pub(super) value: SettingValue,
}

impl Setting {
    pub(super) fn apply(&self, blueprint: &mut Blueprint) {
        let overrides = match self.target.owner {
            Owner::Creature(index) => &mut blueprint.creatures[index].overrides,
            Owner::Item(index) => &mut blueprint.items[index].overrides,
        };
        match (&self.target.attribute, &self.value) {
            (Attribute::Stat(stat), SettingValue::Number(number)) => overrides.set(*stat, *number),
            (Attribute::MaxLife, SettingValue::Number(number)) => {
                overrides.max_life = Some(*number)
            }
            (attribute, value) => {
                overrides.set_trait(Key::new(attribute.name()), FormulaText::new(value))
            }
        }
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Dice(text) => text.fmt(f),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.target.label, self.value)
    }
}
