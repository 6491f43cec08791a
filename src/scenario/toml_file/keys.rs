//! The keys at the top of a scenario's file, and the refusal of a key that is unknown.

use toml::de::DeTable;

use super::reader::{Reader, TomlKey};
use crate::input::{InputError, unknown};
use crate::text::quoted;

pub(crate) const TOP_KEYS: [&str; 16] = [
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
    "triggers",
    "war",
    "include",
    "expect",
];

impl Reader<'_> {
    /// Refuses the first key of a table that isn't among `known`.
    pub(super) fn check_keys(&self, table: &DeTable, known: &[&str]) -> Result<(), InputError> {
        match table
            .keys()
            .find(|name| !known.contains(&name.get_ref().as_ref()))
        {
            Some(name) => Err(self.unknown_key(name, known.iter().copied())),
            None => Ok(()),
        }
    }

    pub(super) fn unknown_key<'k>(
        &self,
        name: &TomlKey,
        known: impl IntoIterator<Item = &'k str>,
    ) -> InputError {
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
