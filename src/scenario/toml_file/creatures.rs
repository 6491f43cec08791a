//! Reads `array`, `creatures` and `items`.

use toml::de::DeValue;

use super::reader::{Reader, TomlKey, TomlValue};
use crate::input::InputError;
use crate::rules::Stat;
use crate::scenario::blueprint::{Definition, Entry, Overrides};

use crate::scenario::key::Key;
use crate::scenario::limits::{self, MAX_NAME};

const CREATURE_KEYS: [&str; 11] = [
    "name", "life", "strength", "charisma", "weapon", "bombs", "cargo", "max_life", "moves",
    "triggers", "strategy",
];

impl Reader<'_> {
    pub(super) fn array(&self, value: &TomlValue) -> Result<Vec<Entry>, InputError> {
        let list = self.list("array", "a list of creatures", value)?;
        if list.is_empty() {
            return Err(self.fault(value, "the array is empty; it needs at least 1 creature"));
        }
        let mut entries: Vec<Entry> = Vec::new();
        let mut creatures = 0;
        for value in list {
            let entry = self.entry(value)?;
            creatures += u64::from(entry.count);
            limits::check_array(creatures, 0).map_err(|cause| self.fault(value, cause))?;
            match entries.last_mut() {
                Some(last)
                    if last.creature == entry.creature && last.overrides == entry.overrides =>
                {
                    last.count += entry.count
                }
                _ => entries.push(entry),
            }
        }
        Ok(entries)
    }

    pub(super) fn entry(&self, value: &TomlValue) -> Result<Entry, InputError> {
        let mut creature = None;
        let mut count = 1;
        let mut overrides = Overrides::default();
        match value.get_ref() {
            DeValue::String(_) => creature = Some(self.key("a creature's key", value)?),
            DeValue::Table(table) => {
                for (name, value) in table {
                    match name.get_ref().as_ref() {
                        "creature" => creature = Some(self.key("creature", value)?),
                        "count" => count = self.number("count", value, limits::check_count)?,
                        _ => {
                            self.override_field(&mut overrides, name, value, ["creature", "count"])?
                        }
                    }
                }
            }
            _ => {
                return Err(self.mistyped(
                    "an array entry",
                    "a creature's key or a { creature = … } table",
                    value,
                ));
            }
        }
        let creature = creature
            .ok_or_else(|| self.fault(value, "this array entry needs creature = \"KEY\""))?;
        Ok(Entry {
            creature,
            count,
            overrides,
        })
    }

    pub(super) fn definitions(
        &self,
        section: &str,
        value: &TomlValue,
        field: fn(&Self, &mut Definition, &TomlKey, &TomlValue) -> Result<(), InputError>,
    ) -> Result<Vec<Definition>, InputError> {
        let tables = format!("made of [{section}.KEY] tables");
        let table = self.table(section, &tables, value)?;
        let define = |(key, value): (&TomlKey, &TomlValue)| {
            let fields = self.table(section, &tables, value)?;
            let mut definition = Definition::new(self.name(key));
            for (name, value) in fields {
                field(self, &mut definition, name, value)?;
            }
            Ok(definition)
        };
        table.iter().map(define).collect()
    }

    pub(super) fn creature_field(
        &self,
        creature: &mut Definition,
        name: &TomlKey,
        value: &TomlValue,
    ) -> Result<(), InputError> {
        match name.get_ref().as_ref() {
            "extends" => creature.extends = Some(self.key("extends", value)?),
            "portrait" => creature.portrait = Some(self.path("portrait", value)?.into()),
            _ => self.override_field(
                &mut creature.overrides,
                name,
                value,
                ["extends", "portrait"],
            )?,
        }
        Ok(())
    }

    pub(super) fn item_field(
        &self,
        item: &mut Definition,
        name: &TomlKey,
        value: &TomlValue,
    ) -> Result<(), InputError> {
        match Stat::parse(name.get_ref()).filter(|stat| Stat::BOOSTED.contains(stat)) {
            Some(stat) => item.overrides.set(
                stat,
                self.number(stat.name(), value, |n| stat.check_bonus(n))?,
            ),
            None if name.get_ref() == "triggers" && !self.is_trait("triggers") => {
                item.overrides.triggers = Some(self.trigger_keys(value)?);
            }
            None => {
                let others = Stat::BOOSTED
                    .map(Stat::name)
                    .into_iter()
                    .chain(["triggers"]);
                self.trait_field(&mut item.overrides, name, value, others)?;
            }
        }
        Ok(())
    }

    fn override_field(
        &self,
        set: &mut Overrides,
        name: &TomlKey,
        value: &TomlValue,
        others: [&'static str; 2],
    ) -> Result<(), InputError> {
        match (name.get_ref().as_ref(), Stat::parse(name.get_ref())) {
            (_, Some(stat)) => set.set(stat, self.number(stat.name(), value, |n| stat.check(n))?),
            ("name", _) => set.name = Some(self.text("name", value, MAX_NAME)?.into()),
            ("max_life", _) => {
                set.max_life = Some(self.number("max_life", value, limits::check_max_life)?)
            }
            ("cargo", _) => {
                let list = self.list("cargo", "a list of items", value)?;
                limits::check_cargo(list.len()).map_err(|cause| self.fault(value, cause))?;
                set.cargo = Some(self.keys("an item's key", list)?);
            }
            ("moves", _) => {
                let list = self.list("moves", "a list of moves' keys", value)?;
                set.moves = Some(self.keys("a move's key", list)?);
            }
            // A trait may have had these keys before they meant anything.
            ("triggers", _) if !self.is_trait("triggers") => {
                set.triggers = Some(self.trigger_keys(value)?);
            }
            ("strategy", _) if !self.is_trait("strategy") => {
                if !value.get_ref().is_str() {
                    let wanted = "rules in quotes, such as \"roar if life < 50%\"";
                    return Err(self.mistyped("strategy", wanted, value));
                }
                set.strategy = Some(self.formula("strategy", value)?);
            }
            _ => self.trait_field(set, name, value, CREATURE_KEYS.into_iter().chain(others))?,
        }
        Ok(())
    }

    fn trigger_keys(&self, value: &TomlValue) -> Result<Vec<Key>, InputError> {
        let list = self.list("triggers", "a list of triggers' keys", value)?;
        self.keys("a trigger's key", list)
    }

    fn trait_keys(&self) -> impl Iterator<Item = &str> {
        let traits = self.rules.iter().flat_map(|rules| &rules.traits);
        traits.map(|(key, _)| key.text.as_str())
    }

    fn is_trait(&self, key: &str) -> bool {
        self.trait_keys().any(|known| known == key)
    }

    /// Reads a key that is none of `others`, and so must be a trait.
    fn trait_field(
        &self,
        overrides: &mut Overrides,
        name: &TomlKey,
        value: &TomlValue,
        others: impl IntoIterator<Item = &'static str>,
    ) -> Result<(), InputError> {
        let key = self.name(name);
        if !self.is_trait(&key.text) {
            let others: Vec<&str> = others.into_iter().collect();
            return Err(self.unknown_key(name, others.into_iter().chain(self.trait_keys())));
        }
        let value = self.formula(&key.text, value)?;
        overrides.set_trait(key, value);
        Ok(())
    }
}
