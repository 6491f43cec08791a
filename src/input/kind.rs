//! Tells a user that a file is of another kind than the command takes.

use std::path::Path;

use serde_json::Value;

use crate::text::shortened;

const PATH_LENGTH_SHOWN: usize = 80;

/// The kinds of file that commands take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Scenario,
    Expedition,
    Bestiary,
    Save,
    SavedWar,
    Shard,
    Script,
}

impl FileKind {
    /// What a file seems to be, once it has failed to read as something else.
    pub fn of(path: &Path, text: &str) -> Option<Self> {
        if let Ok(json) = serde_json::from_str::<Value>(text) {
            return Self::of_json(&json);
        }
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "toml" if text.lines().any(opens_expedition_table) => Some(Self::Expedition),
            "toml" => Some(Self::Scenario),
            "csv" | "tsv" => Some(Self::Bestiary),
            "rhai" => Some(Self::Script),
            _ => None,
        }
    }

    fn of_json(json: &Value) -> Option<Self> {
        let is_list_of_objects = json
            .as_array()
            .is_some_and(|list| list.iter().any(Value::is_object));
        if json["dwemthy"] == "save" {
            Some(Self::Save)
        } else if json.get("job").is_some() {
            Some(Self::Shard)
        } else if is_list_of_objects {
            Some(Self::Bestiary)
        } else {
            None
        }
    }

    /// Says what the file is and what to run on it, if it is clearly not of this kind.
    pub fn mistaken_for(self, path: &Path, text: &str) -> Option<String> {
        let found = Self::of(path, text)?;
        if found == self {
            return None;
        }
        let advice = found.advice(path);
        Some(format!(
            "this is {}, not {}; {advice}",
            found.name(),
            self.name()
        ))
    }

    pub(super) fn advice(self, path: &Path) -> String {
        let file = shortened(&path.to_string_lossy(), PATH_LENGTH_SHOWN);
        match self {
            Self::Scenario => format!("run `dwemthy play {file}`, or check, sim or odds"),
            Self::Bestiary => format!(
                "run `dwemthy new FILE --from {file}`, or write a scenario with bestiary = \"{file}\" and an array"
            ),
            Self::Expedition => format!("run `dwemthy gui {file}` or `dwemthy expedition {file}`"),
            Self::Save => format!("run `dwemthy play {file}` or `dwemthy replay {file}`"),
            Self::SavedWar => format!("run `dwemthy war {file}` or `dwemthy gui {file}`"),
            Self::Shard => format!("run `dwemthy merge {file}`"),
            Self::Script => format!("run `dwemthy play --script {file}`"),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Scenario => "a scenario",
            Self::Expedition => "an expedition",
            Self::Bestiary => "a bestiary",
            Self::Save => "a save",
            Self::SavedWar => "a saved war",
            Self::Shard => "a shard from sim --json",
            Self::Script => "a script",
        }
    }
}

/// A creature may have a trait called `regions` or `kits`, but not in brackets.
fn opens_expedition_table(line: &str) -> bool {
    let Some(header) = line.trim_start().strip_prefix('[') else {
        return false;
    };
    let mut keys = header
        .trim_start_matches(['[', ' '])
        .split(['.', ']', ' ', '=']);
    matches!(keys.next(), Some("regions" | "kits"))
}
