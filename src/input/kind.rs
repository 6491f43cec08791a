//! Telling a user that a file is of another kind than the command takes, or has another name.

use std::path::Path;

use super::words::nearest;
use crate::text::shortened;

/// The kinds of file that commands take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Scenario,
    Expedition,
    Bestiary,
    Save,
    Shard,
    Script,
}

impl FileKind {
    /// What a file seems to be, once it has failed to read as something else.
    pub fn of(path: &Path, text: &str) -> Option<Self> {
        if let Ok(json) = serde_json::from_str::<serde_json::Value>(text) {
            return if json["dwemthy"] == "save" {
                Some(Self::Save)
            } else {
                json.get("job").map(|_| Self::Shard)
            };
        }
        let is_of_expedition = |line: &str| {
            let key = line
                .trim_start()
                .trim_start_matches(['[', ' '])
                .split(['.', ']', ' ', '='])
                .next();
            // A creature may have a trait of the same name, but not in brackets.
            line.trim_start().starts_with('[') && matches!(key, Some("regions" | "kits"))
        };
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "toml" if text.lines().any(is_of_expedition) => Some(Self::Expedition),
            "toml" => Some(Self::Scenario),
            "csv" | "tsv" => Some(Self::Bestiary),
            "rhai" => Some(Self::Script),
            _ => None,
        }
    }

    /// Says what the file is and what to run on it, if it is clearly not of this kind.
    pub fn mistaken_for(self, path: &Path, text: &str) -> Option<String> {
        let name = shortened(&path.to_string_lossy(), 80);
        let (found, advice) = match Self::of(path, text).filter(|&found| found != self)? {
            found @ Self::Scenario => (
                found,
                format!("run `dwemthy play {name}`, or check, sim or odds"),
            ),
            found @ Self::Bestiary => (
                found,
                format!(
                    "run `dwemthy new FILE --from {name}`, or write a scenario with bestiary = \"{name}\" and an array"
                ),
            ),
            found @ Self::Expedition => (
                found,
                format!("run `dwemthy gui {name}` or `dwemthy expedition {name}`"),
            ),
            found @ Self::Save => (
                found,
                format!("run `dwemthy play {name}` or `dwemthy replay {name}`"),
            ),
            found @ Self::Shard => (found, format!("run `dwemthy merge {name}`")),
            found @ Self::Script => (found, format!("run `dwemthy play --script {name}`")),
        };
        Some(format!(
            "this is {}, not {}; {advice}",
            found.name(),
            self.name()
        ))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scenario => "a scenario",
            Self::Expedition => "an expedition",
            Self::Bestiary => "a bestiary",
            Self::Save => "a save",
            Self::Shard => "a shard from sim --json",
            Self::Script => "a script",
        }
    }
}

/// The file that a missing one was most likely meant to be: the same with an extension, or one spelt much alike.
pub(crate) fn file_near(missing: &Path) -> Option<String> {
    let wanted = missing.file_name()?.to_str()?;
    let folder = missing
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let entries = std::fs::read_dir(folder).ok()?.take(20_000).flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort_by_key(|name| (!name.ends_with(".toml"), name.clone()));
    let stem = |name: &str| {
        Path::new(name)
            .file_stem()
            .map(|stem| stem.to_string_lossy().to_lowercase())
    };
    let same_stem = names
        .iter()
        .find(|name| stem(name) == stem(wanted))
        .map(String::as_str);
    let alike = || {
        nearest(wanted, names.iter().map(String::as_str))
            .filter(|name| strsim::osa_distance(wanted, name) < 3)
    };
    Some(
        missing
            .with_file_name(same_stem.or_else(alike)?)
            .to_string_lossy()
            .into_owned(),
    )
}
