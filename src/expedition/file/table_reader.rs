//! Reads the values of one table of an expedition's file, and says where a fault lies.

use std::ops::RangeInclusive;

use toml::de::DeTable;

use crate::input::{InputError, Spot, unknown};
use crate::scenario::Key;
use crate::scenario::limits::MAX_STORY;
use crate::scenario::toml_file::{Reader, TomlValue};
use crate::text::{grouped, quoted};

/// A table, of which every key is known.
pub(super) struct TableReader<'a> {
    reader: &'a Reader<'a>,
    table: &'a DeTable<'a>,
    /// What a message calls it.
    subject: String,
    spot: Spot,
}

impl<'a> TableReader<'a> {
    /// The whole file, whose keys `reader` has checked.
    pub fn top(reader: &'a Reader, table: &'a DeTable) -> Self {
        Self {
            reader,
            table,
            subject: "the expedition".into(),
            spot: Spot::Unknown,
        }
    }

    fn nested(
        &self,
        subject: String,
        value: &'a TomlValue,
        known_keys: &[&str],
    ) -> Result<Self, InputError> {
        let reader = self.reader;
        let table = reader.table(&subject, "a table", value)?;
        for name in table.keys() {
            if !known_keys.contains(&name.get_ref().as_ref()) {
                let cause = unknown("key", name.get_ref(), known_keys.iter().copied());
                return Err(reader.fault(name, cause));
            }
        }
        Ok(Self {
            reader,
            table,
            subject,
            spot: reader.spot(value),
        })
    }

    /// `cause` follows the table's name, as in "needs a name".
    pub fn fault(&self, cause: &str) -> InputError {
        InputError::at(self.spot, format!("{} {cause}", self.subject))
    }

    pub fn text(&self, key: &str, limit: usize) -> Result<Option<String>, InputError> {
        let Some(value) = self.table.get(key) else {
            return Ok(None);
        };
        Ok(Some(self.reader.text(key, value, limit)?.into()))
    }

    /// A text that may be left out, and is then empty.
    pub fn prose(&self, key: &str) -> Result<String, InputError> {
        Ok(self.text(key, MAX_STORY)?.unwrap_or_default())
    }

    pub fn key(&self, key: &str) -> Result<Option<Key>, InputError> {
        let Some(value) = self.table.get(key) else {
            return Ok(None);
        };
        self.reader.key(key, value).map(Some)
    }

    pub fn number(&self, key: &str, range: RangeInclusive<i32>) -> Result<Option<i32>, InputError> {
        let Some(value) = self.table.get(key) else {
            return Ok(None);
        };
        let check = |number: i64| match i32::try_from(number) {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(format!(
                "{key} must be from {} to {}",
                grouped(range.start()),
                grouped(range.end())
            )),
        };
        self.reader.number(key, value, check).map(Some)
    }

    /// A number of either sign, which is 0 if it is left out.
    pub fn change(&self, key: &str, limit: i32) -> Result<i32, InputError> {
        Ok(self.number(key, -limit..=limit)?.unwrap_or(0))
    }

    /// False if it is left out.
    pub fn flag(&self, key: &str) -> Result<bool, InputError> {
        let Some(value) = self.table.get(key) else {
            return Ok(false);
        };
        let flag = value.get_ref().as_bool();
        flag.ok_or_else(|| self.reader.mistyped(key, "true or false", value))
    }

    pub fn keys(&self, key: &str) -> Result<Vec<Key>, InputError> {
        let items = self.list(key, "a list of keys")?.iter();
        items.map(|item| self.reader.key(key, item)).collect()
    }

    /// What each of a list of keys names.
    pub fn found<T>(
        &self,
        key: &str,
        find: impl Fn(&Key) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        self.keys(key)?.iter().map(find).collect()
    }

    pub fn lists_of_keys(&self, key: &str) -> Result<Option<Vec<Vec<Key>>>, InputError> {
        const WANTED: &str = "a list of lists of keys";

        let mut lists = Vec::new();
        for value in self.list(key, WANTED)? {
            let Some(list) = value.get_ref().as_array() else {
                return Err(self.reader.mistyped(key, WANTED, value));
            };
            let keys = list.iter().map(|item| self.reader.key(key, item));
            lists.push(keys.collect::<Result<_, _>>()?);
        }
        Ok(self.has(key).then_some(lists))
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// The `[section]` table.
    pub fn section(&self, section: &str, known_keys: &[&str]) -> Result<Option<Self>, InputError> {
        let value = self.table.get(section);
        value
            .map(|value| self.nested(format!("[{section}]"), value, known_keys))
            .transpose()
    }

    /// The `KEY = "text"` lines of `[section]`, each with its key passed by `check`.
    pub fn texts(
        &self,
        section: &str,
        limit: usize,
        check: impl Fn(&Key) -> Result<(), InputError>,
    ) -> Result<Vec<(String, String)>, InputError> {
        let Some(value) = self.table.get(section) else {
            return Ok(Vec::new());
        };
        let mut texts = Vec::new();
        for (name, text) in self.reader.table(section, "a table of texts", value)? {
            let key = self.reader.name(name);
            check(&key)?;
            let text = self.reader.text(&key.text, text, limit)?.into();
            texts.push((key.text, text));
        }
        Ok(texts)
    }

    /// The `[section.KEY]` tables, each of which is a `noun`.
    pub fn keyed_tables(
        &self,
        section: &str,
        noun: &str,
        known_keys: &[&str],
    ) -> Result<Vec<(String, Self)>, InputError> {
        let Some(value) = self.table.get(section) else {
            return Ok(Vec::new());
        };
        let wanted = format!("made of [{section}.KEY] tables");
        let mut tables = Vec::new();
        for (name, value) in self.reader.table(section, &wanted, value)? {
            let key = self.reader.name(name).text;
            let table = self.nested(format!("the {noun} {}", quoted(&key)), value, known_keys)?;
            tables.push((key, table));
        }
        Ok(tables)
    }

    /// The `[[section]]` tables, each of which is a `noun`.
    pub fn listed_tables(
        &self,
        section: &str,
        noun: &str,
        known_keys: &[&str],
    ) -> Result<Vec<Self>, InputError> {
        let values = self.list(section, &format!("made of [[{section}]] tables"))?;
        (1..)
            .zip(values)
            .map(|(number, value)| self.nested(format!("{noun} {number}"), value, known_keys))
            .collect()
    }

    /// Empty if it is left out.
    fn list(&self, key: &str, wanted: &str) -> Result<&'a [TomlValue<'a>], InputError> {
        let Some(value) = self.table.get(key) else {
            return Ok(&[]);
        };
        match value.get_ref().as_array() {
            Some(list) => Ok(&list[..]),
            None => Err(self.reader.mistyped(key, wanted, value)),
        }
    }
}
