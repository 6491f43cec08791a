//! Reads the keys that name other files: `bestiary` and `include`.

use toml::de::{DeTable, DeValue};

use super::reader::{Reader, Result, Value};
use crate::input::{encoding_named, folded, unknown};
use crate::scenario::bestiary::{ColumnName, Field, Mapping};
use crate::scenario::blueprint::Key;
use crate::scenario::limits::{self, MAX_COLUMN, MAX_KEY_COLUMNS, MAX_STORY};

const KEYS: [&str; 6] = ["file", "sheet", "encoding", "key", "extends", "columns"];

impl Reader<'_> {
    /// A path is kept as it is written, since a file system may not normalise it.
    fn file_name(&self, what: &str, value: &Value) -> Result<Key> {
        Ok(Key {
            text: self.path(what, value)?.into(),
            spot: self.spot(value),
        })
    }

    pub(in crate::scenario) fn includes(&self, file: &DeTable) -> Result<Vec<Key>> {
        let names = file.get("include").map(one_or_many).unwrap_or_default();
        names
            .iter()
            .map(|name| self.file_name("include", name))
            .collect()
    }

    pub(in crate::scenario) fn bestiary(&self, file: &DeTable) -> Result<Option<Mapping>> {
        let Some(bestiary) = file.get("bestiary") else {
            return Ok(None);
        };
        if bestiary.get_ref().is_str() {
            return Ok(Some(Mapping::of_file(
                self.file_name("bestiary", bestiary)?,
            )));
        }
        let table = self.table(
            "bestiary",
            "a file's name in quotes, or a [bestiary] table",
            bestiary,
        )?;
        if let Some(name) = table
            .keys()
            .find(|name| !KEYS.contains(&name.get_ref().as_ref()))
        {
            return Err(self.unknown_key(name, KEYS));
        }
        let name = table
            .get("file")
            .ok_or_else(|| self.fault(bestiary, "[bestiary] needs file = \"NAME\""))?;
        let mut mapping = Mapping::of_file(self.file_name("file", name)?);
        for (name, value) in table {
            match name.get_ref().as_ref() {
                "sheet" => mapping.sheet = Some(self.text("sheet", value, MAX_STORY)?.into()),
                "encoding" => {
                    let encoding = encoding_named(self.text("encoding", value, MAX_STORY)?);
                    mapping.encoding = Some(encoding.map_err(|cause| self.fault(value, cause))?);
                }
                "key" => {
                    let columns = one_or_many(value);
                    if !(1..=MAX_KEY_COLUMNS).contains(&columns.len()) {
                        return Err(self.fault(
                            value,
                            format!("key takes from 1 to {MAX_KEY_COLUMNS} columns"),
                        ));
                    }
                    mapping.key = columns
                        .iter()
                        .map(|column| self.column("key", column))
                        .collect::<Result<_>>()?;
                }
                "extends" => mapping.extends = Some(self.key("extends", value)?),
                "columns" => mapping.columns = self.columns(value)?,
                _ => {}
            }
        }
        Ok(Some(mapping))
    }

    fn columns(&self, value: &Value) -> Result<Vec<(Field, Option<ColumnName>)>> {
        let fields = || Field::all(self.rules.as_ref());
        let mut columns = Vec::new();
        for (name, value) in self.table("columns", "a table such as { life = \"HP\" }", value)? {
            let word = self.name(name).text;
            let Some((field, _)) = fields().find(|&(_, key)| key == word) else {
                if KEYS.contains(&&*word) {
                    return Err(self.fault(
                        name,
                        format!("{word} belongs above [bestiary.columns], under [bestiary]"),
                    ));
                }
                let is_reversed = value
                    .get_ref()
                    .as_str()
                    .is_some_and(|title| fields().any(|(_, key)| key == folded(title)));
                let hint = if is_reversed {
                    "the stat goes on the left"
                } else {
                    "a trait is first declared under [traits]"
                };
                return Err(self.fault(
                    name,
                    format!(
                        "{} ({hint})",
                        unknown("stat or trait", &word, fields().map(|(_, key)| key))
                    ),
                ));
            };
            let is_off = value.get_ref().as_bool() == Some(false);
            columns.push((
                field,
                if is_off {
                    None
                } else {
                    Some(self.column(&word, value)?)
                },
            ));
        }
        Ok(columns)
    }

    fn column(&self, what: &str, value: &Value) -> Result<ColumnName> {
        match value.get_ref() {
            DeValue::String(_) => Ok(ColumnName::Title(self.key(what, value)?)),
            DeValue::Integer(_) => {
                let number = self.number(what, value, |n| {
                    limits::within("a column's number", n, 1..=MAX_COLUMN)
                })?;
                Ok(ColumnName::Place(number as usize - 1))
            }
            _ => Err(self.mistyped(what, "a column's title in quotes, or its number", value)),
        }
    }
}

pub(super) fn one_or_many<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value
        .get_ref()
        .as_array()
        .map_or(std::slice::from_ref(value), |list| &list[..])
}
