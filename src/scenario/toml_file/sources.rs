//! Reads the keys that name other files: `bestiary` and `include`.

use toml::de::{DeTable, DeValue};

use super::reader::{Reader, TomlValue, one_or_many};
use crate::input::{InputError, encoding_named, folded, unknown};
use crate::scenario::bestiary::{
    CellReading, ColumnChoice, ColumnName, CreatureField, DecimalMark, Mapping,
};
use crate::scenario::key::Key;
use crate::scenario::limits::{self, MAX_COLUMN, MAX_KEY_COLUMNS, MAX_STORY};

const KEYS: [&str; 8] = [
    "file",
    "sheet",
    "encoding",
    "decimal",
    "key",
    "number_repeats",
    "extends",
    "columns",
];
const COLUMN_KEYS: [&str; 2] = ["column", "read"];

impl Reader<'_> {
    /// A path is kept as it is written, since a file system may not normalise it.
    fn file_name(&self, what: &str, value: &TomlValue) -> Result<Key, InputError> {
        Ok(Key {
            text: self.path(what, value)?.into(),
            spot: self.spot(value),
        })
    }

    pub(in crate::scenario) fn includes(&self, file: &DeTable) -> Result<Vec<Key>, InputError> {
        let names = file.get("include").map(one_or_many).unwrap_or_default();
        names
            .iter()
            .map(|name| self.file_name("include", name))
            .collect()
    }

    pub(in crate::scenario) fn bestiary(
        &self,
        file: &DeTable,
    ) -> Result<Option<Mapping>, InputError> {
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
        self.check_keys(table, &KEYS)?;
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
                "decimal" => {
                    let decimal = DecimalMark::named(self.text("decimal", value, MAX_STORY)?);
                    mapping.decimal = Some(decimal.map_err(|cause| self.fault(value, cause))?);
                }
                "key" => mapping.key = self.column_list("key", value)?,
                "number_repeats" => {
                    mapping.number_repeats = self.switch("number_repeats", value)?
                }
                "extends" => mapping.extends = Some(self.key("extends", value)?),
                "columns" => mapping.columns = self.columns(value)?,
                _ => {}
            }
        }
        Ok(Some(mapping))
    }

    fn columns(
        &self,
        value: &TomlValue,
    ) -> Result<Vec<(CreatureField, Option<ColumnChoice>)>, InputError> {
        let fields = || CreatureField::all(self.rules.as_ref()).into_iter();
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
            let choice = match value.get_ref().as_bool() {
                Some(false) => None,
                _ => Some(self.column_choice(field, &word, value)?),
            };
            columns.push((field, choice));
        }
        Ok(columns)
    }

    /// A column, or a table such as `{ column = "HD", read = "hit dice" }`.
    fn column_choice(
        &self,
        field: CreatureField,
        what: &str,
        value: &TomlValue,
    ) -> Result<ColumnChoice, InputError> {
        let table = match value.get_ref().as_table() {
            Some(table) if field.holds_amount() => table,
            _ => {
                return Ok(ColumnChoice {
                    columns: vec![self.column(what, value)?],
                    reading: CellReading::Plain,
                });
            }
        };
        self.check_keys(table, &COLUMN_KEYS)?;

        let columns = table
            .get("column")
            .ok_or_else(|| self.fault(value, format!("{what} needs column = \"TITLE\"")))?;
        let reading = match table.get("read") {
            Some(read) => CellReading::named(self.text("read", read, MAX_STORY)?)
                .map_err(|cause| self.fault(read, cause))?,
            None => CellReading::Plain,
        };
        Ok(ColumnChoice {
            columns: self.column_list("column", columns)?,
            reading,
        })
    }

    fn column_list(&self, what: &str, value: &TomlValue) -> Result<Vec<ColumnName>, InputError> {
        let columns = one_or_many(value);
        if !(1..=MAX_KEY_COLUMNS).contains(&columns.len()) {
            return Err(self.fault(
                value,
                format!("{what} takes from 1 to {MAX_KEY_COLUMNS} columns"),
            ));
        }
        columns
            .iter()
            .map(|column| self.column(what, column))
            .collect()
    }

    fn column(&self, what: &str, value: &TomlValue) -> Result<ColumnName, InputError> {
        match value.get_ref() {
            DeValue::String(_) => Ok(ColumnName::Title(self.key(what, value)?)),
            DeValue::Integer(_) => {
                let number = self.number(what, value, |n| {
                    limits::within("a column's number", n, 1..=MAX_COLUMN)
                })?;
                Ok(ColumnName::Index(number as usize - 1))
            }
            _ => Err(self.mistyped(what, "a column's title in quotes, or its number", value)),
        }
    }
}
