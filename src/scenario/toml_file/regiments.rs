//! Reads one of a war's regiments.

use std::ops::RangeInclusive;

use toml::de::DeValue;

use super::reader::{Reader, TomlKey, TomlValue};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::armies::{Regiment, UNIT_SPEED};
use crate::scenario::blueprint::Entry;
use crate::scenario::key::{FormulaText, Key};
use crate::scenario::limits::{self, MAX_CREATURES, MAX_MORALE, MAX_NAME, MAX_TICKS, SPEEDS};
use crate::scenario::terrain::{Area, Direction};

const KEYS_OF_EITHER_SIDE: [&str; 9] = [
    "name", "count", "at", "speed", "facing", "morale", "arrives", "vital", "orders",
];

impl Reader<'_> {
    /// The regiment, and the text of its orders.
    pub(super) fn regiment(
        &self,
        side: Side,
        size: [u32; 2],
        written: &TomlValue,
    ) -> Result<(Regiment<Entry>, Option<FormulaText>), InputError> {
        let spot = self.spot(written);
        let nowhere = Area([0..0, 0..0]);
        let mut regiment = Regiment::new(Key::at(spot, ""), 0, nowhere, Vec::new());
        let mut orders = None;

        let table = self.table("a regiment", "a table with count and at", written)?;
        for (name, value) in table {
            let word = name.get_ref().as_ref();
            let number = |range: RangeInclusive<i32>| {
                self.number(word, value, |n| limits::within(word, n, range.clone()))
            };
            match (word, side) {
                ("name", _) => regiment.name = Key::at(spot, self.text(word, value, MAX_NAME)?),
                ("count", _) => regiment.count = number(1..=MAX_CREATURES as i32)? as u64,
                ("at", _) => regiment.area = self.area(word, size, value)?,
                ("speed", _) => regiment.speed = self.speed(value)?,
                ("facing", _) => {
                    regiment.facing =
                        Some(self.one_of(word, value, Direction::ALL, Direction::name)?)
                }
                ("morale", _) => regiment.morale = Some(number(1..=MAX_MORALE)? as u32),
                ("arrives", _) => regiment.arrives = number(0..=MAX_TICKS as i32)? as u64,
                ("vital", _) => regiment.is_vital = self.switch(word, value)?,
                ("orders", _) => orders = Some(self.orders_text(value)?),
                ("hero", Side::Hero) => regiment.groups = vec![self.hero(value)?],
                ("strategy", Side::Hero) => regiment.strategy = Some(self.key(word, value)?),
                ("array", Side::Array) => regiment.groups = self.array(value)?,
                _ => return Err(self.not_a_regiments_key(name, side)),
            }
        }

        for (key, example) in [
            ("count", "a count, such as count = 500"),
            ("at", "a rectangle to start in: at = [x, y, width, height]"),
        ] {
            if !table.contains_key(key) {
                return Err(self.fault(written, format!("this regiment needs {example}")));
            }
        }
        Ok((regiment, orders))
    }

    fn not_a_regiments_key(&self, name: &TomlKey, side: Side) -> InputError {
        let unknown = |of_side: &[&str]| {
            let known = KEYS_OF_EITHER_SIDE.iter().chain(of_side);
            self.unknown_key(name, known.copied())
        };
        let cause = match (name.get_ref().as_ref(), side) {
            ("strategy", Side::Array) => {
                "only heroes have a strategy; a foe plays its moves in order"
            }
            ("hero", Side::Array) => "a regiment of arrays takes array = [\"KEY\"], not hero",
            ("array", Side::Hero) => "a regiment of heroes takes hero = \"KEY\", not array",
            (_, Side::Hero) => return unknown(&["hero", "strategy"]),
            (_, Side::Array) => return unknown(&["array"]),
        };
        self.fault(name, cause)
    }

    fn hero(&self, value: &TomlValue) -> Result<Entry, InputError> {
        let entry = self.entry(value)?;
        if entry.count != 1 {
            return Err(self.fault(value, "count belongs to the regiment, not to its hero"));
        }
        Ok(entry)
    }

    fn speed(&self, value: &TomlValue) -> Result<u32, InputError> {
        let cells = match value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().unwrap_or(f64::NAN),
            DeValue::Integer(_) => self.number("speed", value, Ok)? as f64,
            _ => {
                return Err(self.mistyped("speed", "a number of cells a tick, such as 1.5", value));
            }
        };
        if !SPEEDS.contains(&cells) {
            let cause = format!(
                "speed must be from {} to {} cells a tick, not {cells}",
                SPEEDS.start(),
                SPEEDS.end()
            );
            return Err(self.fault(value, cause));
        }
        Ok((cells * f64::from(UNIT_SPEED)).round() as u32)
    }

    pub(super) fn orders_text(&self, value: &TomlValue) -> Result<FormulaText, InputError> {
        if !value.get_ref().is_str() {
            let wanted = "text in quotes, such as \"hold until tick 50; attack\"";
            return Err(self.mistyped("orders", wanted, value));
        }
        self.formula("orders", value)
    }
}
