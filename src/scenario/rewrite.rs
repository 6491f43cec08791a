//! Puts values into a scenario's file, and leaves the rest of it as its author wrote it.

use std::path::Path;

use encoding_rs::Encoding;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::setting::{Owner, Setting, Value};
use super::{Scenario, load};
use crate::input::{InputError, MAX_FILE_BYTES, decode, normalised, read_bytes};
use crate::text::quoted;

impl Scenario {
    /// Its own file, or why it has none to change.
    pub(crate) fn own_file(&self) -> Result<&Path, InputError> {
        self.files.first().map(|path| &**path).ok_or_else(|| {
            InputError::new(format!(
                "{} is built in, and has no file to write to; `dwemthy new` starts one",
                quoted(self.name())
            ))
        })
    }

    /// What its file holds now, with these values in it. It is UTF-8, with the file's line endings, and is known to load.
    pub(crate) fn file_with(&self, settings: &[Setting]) -> Result<String, InputError> {
        let path = self.own_file()?;
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        let text = decode(&bytes).and_then(|text| rewritten(&text, path.parent(), settings));
        let text = text.map_err(|error| error.within(path.display()))?;
        let mark = if Encoding::for_bom(&bytes).is_some() {
            "\u{FEFF}"
        } else {
            ""
        };
        Ok(format!(
            "{mark}{}",
            if bytes.contains(&b'\r') {
                text.replace('\n', "\r\n")
            } else {
                text
            }
        ))
    }
}

fn rewritten(
    text: &str,
    folder: Option<&Path>,
    settings: &[Setting],
) -> Result<String, InputError> {
    let open = |text: &str| load::from_text(text, "Untitled", folder);
    // The file may have been edited since the settings were read for it.
    let texts: Vec<String> = settings.iter().map(Setting::to_string).collect();
    let wanted = open(text)?.with_texts(&texts)?;
    let unfit = || {
        InputError::new(format!(
            "{} can't be put in this file, which is left as it was",
            texts.join(" and ")
        ))
    };
    let mut document: DocumentMut = text.parse().map_err(|_| unfit())?;
    for setting in &wanted.settings {
        let table = definition(&mut document, setting.target.owner, &wanted).ok_or_else(unfit)?;
        let value = match &setting.value {
            Value::Number(number) => i64::from(*number).into(),
            Value::Dice(text) => text.as_str().into(),
        };
        put(table, setting.target.attribute.name(), value);
    }
    let text = document.to_string();
    let outline = |scenario: &Scenario| (scenario.fingerprint(), scenario.to_bestiary().ok());
    open(&text)
        .ok()
        .filter(|found| outline(found) == outline(&wanted))
        .map(|_| text)
        .ok_or_else(unfit)
}

/// A key as the file spells it, which may not be in NFC.
fn spelling(table: &dyn TableLike, key: &str) -> Option<String> {
    table
        .iter()
        .map(|(known, _)| known)
        .find(|known| normalised(known) == key)
        .map(String::from)
}

fn put(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match spelling(table, key)
        .and_then(|key| table.get_mut(&key))
        .and_then(Item::as_value_mut)
    {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// The file's table for a creature or an item. One that is defined elsewhere gets a table that changes nothing.
fn definition<'d>(
    document: &'d mut DocumentMut,
    owner: Owner,
    scenario: &Scenario,
) -> Option<&'d mut dyn TableLike> {
    let mut fresh = Table::new();
    let (section, key) = match owner {
        Owner::Creature(index) => {
            let creature = &scenario.blueprint.creatures[index];
            put(&mut fresh, "extends", creature.key.text.as_str().into());
            // A built-in's name is not inherited.
            creature
                .overrides
                .name
                .iter()
                .for_each(|name| put(&mut fresh, "name", name.as_str().into()));
            ("creatures", &creature.key.text)
        }
        Owner::Item(index) => {
            let item = &scenario.catalogue.items[index];
            scenario
                .gains(item)
                .for_each(|(key, added)| put(&mut fresh, key, i64::from(added).into()));
            ("items", &item.key)
        }
    };
    let unwritten = || {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    };
    let section = document
        .entry(section)
        .or_insert_with(unwritten)
        .as_table_like_mut()?;
    let key = spelling(section, key).unwrap_or_else(|| {
        section.insert(key, Item::Table(fresh));
        key.clone()
    });
    section.get_mut(&key)?.as_table_like_mut()
}
