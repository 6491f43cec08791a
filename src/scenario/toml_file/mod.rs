//! Reads a scenario's TOML, keeping the place of every key for messages.

mod armies;
mod expectations;
mod own_rules;
mod reader;
mod sources;

pub(crate) use reader::{Name, Reader, Result, Value};
use toml::de::{DeTable, DeValue};

use super::blueprint::{Blueprint, Definition, Entry, Key, Overrides};
use super::limits::{self, MAX_NAME, MAX_STORY};
use crate::input::{InputError, unknown};
use crate::rules::Stat;
use crate::text::quoted;

pub(super) const TOP_KEYS: [&str; 15] = [
    "name",
    "story",
    "tip",
    "hero",
    "array",
    "bestiary",
    "creatures",
    "items",
    "rules",
    "traits",
    "counters",
    "moves",
    "war",
    "include",
    "expect",
];
const CREATURE_KEYS: [&str; 9] = [
    "name", "life", "strength", "charisma", "weapon", "bombs", "cargo", "max_life", "moves",
];

impl<'a> Reader<'a> {
    /// Opens a file that may have only these keys at its top.
    pub(super) fn of_file(
        text: &'a str,
        top_keys: &[&str],
        file: u16,
    ) -> Result<(Self, DeTable<'a>)> {
        let (mut reader, table) = Reader::open(text)?;
        reader.file = file;
        if let Some(name) = table
            .keys()
            .find(|name| !top_keys.contains(&name.get_ref().as_ref()))
        {
            return Err(reader.fault(
                name,
                unknown("key", name.get_ref(), top_keys.iter().copied()),
            ));
        }
        Ok((reader, table))
    }

    /// Likewise one that stands alone, and reads its own rules.
    pub(crate) fn with_rules(text: &'a str, top_keys: &[&str]) -> Result<(Self, DeTable<'a>)> {
        let (mut reader, table) = Self::of_file(text, top_keys, 0)?;
        reader.rules = reader.own_rules(&table)?;
        Ok((reader, table))
    }
}

impl Reader<'_> {
    pub(super) fn scenario(&self, table: &DeTable, default_name: &str) -> Result<Blueprint> {
        let mut blueprint = Blueprint {
            name: default_name.chars().take(MAX_NAME).collect(),
            story: None,
            tip: None,
            hero: Key::new("Rabbit"),
            array: Vec::new(),
            creatures: Vec::new(),
            items: Vec::new(),
            rules: self.rules.clone(),
            war: None,
        };
        for (name, value) in table {
            match name.get_ref().as_ref() {
                "name" => blueprint.name = self.text("name", value, MAX_NAME)?.into(),
                "story" => blueprint.story = Some(self.text("story", value, MAX_STORY)?.into()),
                "tip" => blueprint.tip = Some(self.text("tip", value, MAX_STORY)?.into()),
                "hero" => blueprint.hero = self.key("hero", value)?,
                "array" => blueprint.array = self.array(value)?,
                "creatures" => {
                    blueprint.creatures =
                        self.definitions("creatures", value, Self::creature_field)?
                }
                "items" => blueprint.items = self.definitions("items", value, Self::item_field)?,
                "war" => blueprint.war = Some(self.armies(value)?),
                _ => {}
            }
        }
        blueprint.take_duel_from_war(table.contains_key("hero"));
        Ok(blueprint)
    }

    fn array(&self, value: &Value) -> Result<Vec<Entry>> {
        let list = value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.mistyped("array", "a list of creatures", value))?;
        if list.is_empty() {
            return Err(self.fault(value, "the array is empty; it needs at least 1 creature"));
        }
        let mut entries: Vec<Entry> = Vec::new();
        let mut creatures = 0;
        for value in list.iter() {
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

    fn entry(&self, value: &Value) -> Result<Entry> {
        let (mut creature, mut count, mut overrides) = (None, 1, Overrides::default());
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

    fn definitions(
        &self,
        section: &str,
        value: &Value,
        field: fn(&Self, &mut Definition, &Name, &Value) -> Result<()>,
    ) -> Result<Vec<Definition>> {
        let tables = format!("made of [{section}.KEY] tables");
        let table = self.table(section, &tables, value)?;
        let define = |(key, value): (&Name, &Value)| {
            let fields = self.table(section, &tables, value)?;
            let mut definition = Definition::new(self.name(key));
            for (name, value) in fields {
                field(self, &mut definition, name, value)?;
            }
            Ok(definition)
        };
        table.iter().map(define).collect()
    }

    fn creature_field(&self, creature: &mut Definition, name: &Name, value: &Value) -> Result<()> {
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

    fn item_field(&self, item: &mut Definition, name: &Name, value: &Value) -> Result<()> {
        match Stat::parse(name.get_ref()).filter(|stat| Stat::BOOSTED.contains(stat)) {
            Some(stat) => item.overrides.set(
                stat,
                self.number(stat.name(), value, |n| stat.check_bonus(n))?,
            ),
            None => self.trait_field(
                &mut item.overrides,
                name,
                value,
                Stat::BOOSTED.map(Stat::name),
            )?,
        }
        Ok(())
    }

    fn override_field(
        &self,
        set: &mut Overrides,
        name: &Name,
        value: &Value,
        others: [&'static str; 2],
    ) -> Result<()> {
        match (name.get_ref().as_ref(), Stat::parse(name.get_ref())) {
            (_, Some(stat)) => set.set(stat, self.number(stat.name(), value, |n| stat.check(n))?),
            ("name", _) => set.name = Some(self.text("name", value, MAX_NAME)?.into()),
            ("max_life", _) => {
                set.max_life = Some(self.number("max_life", value, limits::check_max_life)?)
            }
            ("cargo", _) => {
                let list = value
                    .get_ref()
                    .as_array()
                    .ok_or_else(|| self.mistyped("cargo", "a list of items", value))?;
                limits::check_cargo(list.len()).map_err(|cause| self.fault(value, cause))?;
                set.cargo = Some(
                    list.iter()
                        .map(|item| self.key("an item's key", item))
                        .collect::<Result<_>>()?,
                );
            }
            ("moves", _) => {
                let list = value
                    .get_ref()
                    .as_array()
                    .ok_or_else(|| self.mistyped("moves", "a list of moves' keys", value))?;
                set.moves = Some(
                    list.iter()
                        .map(|item| self.key("a move's key", item))
                        .collect::<Result<_>>()?,
                );
            }
            _ => self.trait_field(set, name, value, CREATURE_KEYS.into_iter().chain(others))?,
        }
        Ok(())
    }

    /// Reads a key that is none of `others`, and so must be a trait.
    fn trait_field(
        &self,
        overrides: &mut Overrides,
        name: &Name,
        value: &Value,
        others: impl IntoIterator<Item = &'static str>,
    ) -> Result<()> {
        let key = self.name(name);
        let traits = || {
            self.rules
                .iter()
                .flat_map(|rules| &rules.traits)
                .map(|(key, _)| key.text.as_str())
        };
        if traits().all(|known| known != key.text) {
            let others: Vec<&str> = others.into_iter().collect();
            return Err(self.unknown_key(name, others.into_iter().chain(traits())));
        }
        let value = self.formula(&key.text, value)?;
        overrides.set_trait(key, value);
        Ok(())
    }

    fn unknown_key<'k>(&self, name: &Name, known: impl IntoIterator<Item = &'k str>) -> InputError {
        let word = name.get_ref().as_ref();
        if word != "name" && TOP_KEYS.contains(&word) {
            return self.fault(
                name,
                format!(
                    "unknown key {} here; move it above the first [table]",
                    quoted(word)
                ),
            );
        }
        self.fault(name, unknown("key", word, known))
    }
}
