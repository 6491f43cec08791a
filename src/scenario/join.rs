//! Joins what a scenario declares with its bestiaries and the built-in creatures.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::bestiary::{self, ListedCreature, Mapping};
use super::blueprint::{Blueprint, Definition, anchor_portraits};
use super::built_in::{BUILT_IN_CREATURES, add_built_ins};
use super::include::{Declared, Included};
use super::key::Key;
use super::resolved::Scenario;
use crate::input::{InputError, Spot, TableGrid};
use crate::rules::Stat;
use crate::text::{plural, quoted};
use crate::warnings::Warnings;

/// How many problems of skipped rows get a warning each.
const PROBLEMS_NAMED: usize = 10;

pub(super) fn join(
    declared: Declared,
    sources: &mut SourceFiles,
    warnings: &Warnings,
) -> Result<Scenario, InputError> {
    let Declared {
        mut blueprint,
        bestiaries,
        expectations,
        war_expectations,
    } = declared;
    let mut rows = Vec::new();
    for (mapping, path) in &bestiaries {
        rows.extend(read_bestiary(mapping, path, &blueprint, sources, warnings)?);
    }

    let own_keys: Vec<String> = blueprint
        .creatures
        .iter()
        .map(|creature| creature.key.text.clone())
        .collect();
    let admitted = bestiary::admit(&mut blueprint, rows, &BUILT_IN_CREATURES)?;
    let skipped: Vec<InputError> = admitted
        .skipped
        .into_iter()
        .map(|problem| sources.locate(problem))
        .collect();
    warn_of_skipped_rows(&skipped, warnings);
    let roster = if bestiaries.is_empty() {
        foes_and_own_creatures(&blueprint, own_keys)
    } else {
        admitted.keys
    };

    add_built_ins(&mut blueprint.creatures);
    let scenario =
        Scenario::from_blueprint(blueprint).map_err(|error| error.followed_by(admitted.keyless))?;
    for expectation in &war_expectations {
        scenario.check_expected_orders(expectation)?;
    }
    Ok(Scenario {
        roster: roster.into(),
        skipped: skipped.into(),
        expectations,
        war_expectations,
        ..scenario
    })
}

/// Reads a table's rows, and adds it to `sources`.
fn read_bestiary(
    mapping: &Mapping,
    path: &Path,
    blueprint: &Blueprint,
    sources: &mut SourceFiles,
    warnings: &Warnings,
) -> Result<Vec<ListedCreature>, InputError> {
    let grids = TableGrid::read(path, mapping.sheet.as_deref(), mapping.encoding, warnings)?;
    let file_number = sources.paths.len() as u16 + 1;
    let mut name = path.display().to_string();
    let file_of = |spot: Spot| match spot {
        // In the mapping, which is TOML.
        Spot::Column { .. } => None,
        _ => Some(name.clone()),
    };
    let mut table = bestiary::read(&grids, mapping, blueprint.rules.as_ref(), file_number)
        .map_err(|error| error.located(&file_of))?;

    if let Some(sheet) = &table.sheet {
        name += &format!(", sheet {}", quoted(sheet));
    }
    let hero_warning = replaced_hero(&blueprint.hero, &table.rows);
    for warning in table.warnings.into_iter().chain(hero_warning) {
        warnings.add(warning.within(&name).to_string());
    }
    let creatures = table.rows.iter_mut().map(|row| &mut row.creature);
    anchor_portraits(creatures, path.parent());
    sources.paths.push(path.into());
    sources.names.push(name);
    Ok(table.rows)
}

fn warn_of_skipped_rows(problems: &[InputError], warnings: &Warnings) {
    for problem in problems.iter().take(PROBLEMS_NAMED) {
        warnings.add(problem.to_string());
    }
    if problems.len() > PROBLEMS_NAMED {
        let more = plural(problems.len() - PROBLEMS_NAMED, "more problem");
        warnings.add(format!(
            "the skipped rows have {more}; `dwemthy check` lists them"
        ));
    }
}

fn foes_and_own_creatures(blueprint: &Blueprint, own_keys: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let foes = blueprint
        .array
        .iter()
        .map(|entry| entry.creature.text.clone());
    foes.chain(own_keys)
        .filter(|key| seen.insert(key.clone()))
        .collect()
}

/// A sheet of monsters may well list a rabbit, which then stands in for the default hero unasked.
fn replaced_hero(hero: &Key, rows: &[ListedCreature]) -> Option<InputError> {
    let is_named_in_file = hero.spot != Spot::Unknown;
    if is_named_in_file {
        return None;
    }
    let built_in = BUILT_IN_CREATURES
        .iter()
        .find(|creature| creature.key == *hero)?;
    let row = rows
        .iter()
        .filter(|row| row.problems.is_empty())
        .map(|row| &row.creature)
        .find(|row| row.key == *hero && !row.alters_namesake())?;
    let stats =
        |creature: &Definition| Stat::ALL.map(|stat| creature.overrides.get(stat).unwrap_or(0));
    if stats(row) == stats(built_in) {
        return None;
    }
    let key = quoted(&hero.text);
    Some(row.key.fault(format!("this row replaces the built-in hero {key}; rename it, or put hero = {key} in the scenario to say that it is meant")))
}

/// The files that a scenario's own leads to, by their numbers less one.
pub(super) struct SourceFiles {
    pub paths: Vec<PathBuf>,
    names: Vec<String>,
}

impl SourceFiles {
    pub fn of(included: Vec<Included>) -> Self {
        let paths: Vec<PathBuf> = included.into_iter().map(|file| file.path).collect();
        let names = paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        Self { paths, names }
    }

    /// A fault in the scenario's own file is left for whoever knows its name.
    pub fn locate(&self, error: InputError) -> InputError {
        error.located(&|spot| {
            let index = usize::from(spot.file()).checked_sub(1)?;
            self.names.get(index).cloned()
        })
    }
}
