//! Opens a scenario's file, and reads the keys at its top.

use toml::de::DeTable;

use super::reader::Reader;
use crate::input::{InputError, unknown};
use crate::scenario::blueprint::Blueprint;
use crate::scenario::key::Key;
use crate::scenario::limits::{MAX_NAME, MAX_STORY};

impl<'a> Reader<'a> {
    /// Opens a file that may have only these keys at its top.
    pub(in crate::scenario) fn of_file(
        text: &'a str,
        top_keys: &[&str],
        file: u16,
    ) -> Result<(Self, DeTable<'a>), InputError> {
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
    pub(crate) fn with_rules(
        text: &'a str,
        top_keys: &[&str],
    ) -> Result<(Self, DeTable<'a>), InputError> {
        let (mut reader, table) = Self::of_file(text, top_keys, 0)?;
        reader.rules = reader.own_rules(&table)?;
        Ok((reader, table))
    }
}

impl Reader<'_> {
    pub(in crate::scenario) fn scenario(
        &self,
        table: &DeTable,
        default_name: &str,
    ) -> Result<Blueprint, InputError> {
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
                "war" => blueprint.war = Some(self.war(value)?),
                _ => {}
            }
        }
        blueprint.take_duel_from_war(table.contains_key("hero"));
        Ok(blueprint)
    }
}
