//! Finds a scenario by its name or path, and reads it.

use std::path::Path;

use toml::de::DeTable;

use super::blueprint::{Blueprint, anchor_portraits};
use super::built_in::{self, add_built_ins, built_in_names};
use super::include;
use super::join::{SourceFiles, join};
use super::resolved::Scenario;
use super::toml_file::Reader;
use crate::input::{FileKind, InputError, file_near, read_text, unknown};
use crate::platform::files;
use crate::text::quoted;
use crate::warnings::Warnings;

const UNTITLED: &str = "Untitled";

impl Scenario {
    /// Opens a built-in scenario, such as `classic`, or the path of a TOML file.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let Some(text) = built_in::scenario_text(&name) else {
            if !files::exists(path) && !name.contains(['.', '/', '\\']) {
                return Err(unknown_scenario(path));
            }
            return open_file(path);
        };

        if !built_in::wins_over_files(&name) {
            for file in [path.into(), path.with_extension("toml")] {
                if files::is_file(&file) {
                    return open_file(&file);
                }
            }
        }
        from_text(text, &name, None)
    }

    /// Reads the text of a scenario file. It reaches no file, so it can name no bestiary and include nothing.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        from_text(text, UNTITLED, None)
    }

    /// Reads the text of a scenario file that is meant for this folder.
    pub(crate) fn from_text_in(folder: &Path, text: &str) -> Result<Self, InputError> {
        from_text(text, UNTITLED, Some(folder))
    }

    pub(crate) fn built_in(name: &str) -> Option<Self> {
        let text = built_in::scenario_text(name)?;
        Some(from_text(text, name, None).expect("a built-in scenario is valid"))
    }
}

fn unknown_scenario(name: &Path) -> InputError {
    let word = name.to_string_lossy();
    let cause = match file_near(name) {
        Some(file) => format!(
            "unknown scenario {}; did you mean the file {}?",
            quoted(&word),
            quoted(&file)
        ),
        None => {
            format!(
                "{} (no file has that name either)",
                unknown("scenario", &word, built_in_names())
            )
        }
    };
    InputError::new(cause)
}

fn open_file(path: &Path) -> Result<Scenario, InputError> {
    let warnings = Warnings::default();
    let text = read_text(path, &warnings)?;
    let default_name = match path.file_stem().map(|stem| stem.to_string_lossy()) {
        Some(stem) if !stem.trim().is_empty() => stem,
        _ => UNTITLED.into(),
    };
    let mut scenario = from_text(&text, &default_name, path.parent()).map_err(|error| {
        let mistake = FileKind::Scenario.mistaken_for(path, &text);
        mistake
            .map_or(error, InputError::new)
            .within(path.display())
    })?;
    scenario.warnings.splice(..0, warnings.all());
    scenario.files.insert(0, path.into());
    Ok(scenario)
}

/// Paths in the text are relative to `folder`. Without one, the text can name no other file.
pub(super) fn from_text(
    text: &str,
    default_name: &str,
    folder: Option<&Path>,
) -> Result<Scenario, InputError> {
    let warnings = Warnings::default();
    let mut included = Vec::new();
    let declared = include::declare(text, default_name, folder, &mut included, &warnings);
    let mut sources = SourceFiles::of(included);
    let scenario = declared.and_then(|declared| {
        let scenario = join(declared, &mut sources, &warnings)?;
        scenario.check_written_formulas()?;
        for warning in scenario.idle_reactions() {
            warnings.add(warning);
        }
        Ok(scenario)
    });
    let scenario = scenario.map_err(|error| sources.locate(error))?;
    Ok(Scenario {
        warnings: warnings.all(),
        files: sources.paths,
        ..scenario
    })
}

/// The creatures, items and rules of a file that is no scenario, with the built-in creatures.
pub(crate) fn declarations(
    reader: &Reader,
    table: &DeTable,
    default_name: &str,
    folder: Option<&Path>,
) -> Result<Blueprint, InputError> {
    let mut blueprint = reader.scenario(table, default_name)?;
    anchor_portraits(&mut blueprint.creatures, folder);
    add_built_ins(&mut blueprint.creatures);
    Ok(blueprint)
}
