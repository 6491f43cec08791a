//! Joins a scenario's file with those that it includes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::bestiary::Mapping;
use super::blueprint::{
    Blueprint, Definition, MoveDefinition, OwnRules, TriggerDefinition, anchor_portraits,
};
use super::expectation::Expectation;
use super::key::Key;
use super::limits::MAX_INCLUDES;
use super::toml_file::{Reader, TOP_KEYS};
use crate::input::{FileKind, InputError, MAX_FILE_BYTES, file_near, read_text};
use crate::platform::files;
use crate::text::{quoted, shortened};
use crate::warnings::Warnings;

/// All that a scenario's TOML declares.
pub(super) struct Declared {
    pub blueprint: Blueprint,
    /// Each with the path of its file.
    pub bestiaries: Vec<(Mapping, PathBuf)>,
    pub expectations: Vec<Expectation>,
    pub war_expectations: Vec<Expectation>,
}

/// An included file. Each has its place in the list for a number, from 1, and stands after all that it includes.
pub(super) struct Included {
    pub path: PathBuf,
    real_path: PathBuf,
    text: String,
    /// The numbers of the files that it includes, however indirectly.
    below: HashSet<u16>,
}

/// Reads a scenario's text, and adds to `included` the files that it leads to, even if it then fails.
pub(super) fn declare(
    text: &str,
    default_name: &str,
    folder: Option<&Path>,
    included: &mut Vec<Included>,
    warnings: &Warnings,
) -> Result<Declared, InputError> {
    let (reader, table) = Reader::of_file(text, &TOP_KEYS, 0)?;
    let mut gatherer = IncludeGatherer {
        included,
        open: Vec::new(),
        warnings,
    };
    let below = gatherer.gather(reader.includes(&table)?, folder)?;

    let mut files = Vec::new();
    for (file, number) in included.iter().zip(1..) {
        let (reader, table) = Reader::of_file(&file.text, &TOP_KEYS, number)?;
        files.push(ParsedFile {
            reader,
            table,
            folder: file.path.parent(),
            below: &file.below,
            included,
        });
    }
    files.push(ParsedFile {
        reader,
        table,
        folder,
        below: &below,
        included,
    });

    // Any file's creatures may have any file's traits, so all the rules come first.
    let rules = join_rules(&files)?;
    for file in &mut files {
        file.reader.rules.clone_from(&rules);
    }
    join_declarations(&files, default_name)
}

fn join_rules(files: &[ParsedFile]) -> Result<Option<OwnRules>, InputError> {
    let mut rules: Option<OwnRules> = None;
    for file in files {
        let Some(own) = file.reader.own_rules(&file.table)? else {
            continue;
        };
        let rules = rules.get_or_insert_default();
        file.join("trait", &mut rules.traits, own.traits)?;
        file.join("counter", &mut rules.counters, own.counters)?;
        file.join("move", &mut rules.moves, own.moves)?;
        file.join("trigger", &mut rules.triggers, own.triggers)?;
        if let Some(switches) = file.table.get("rules") {
            file.reader.switches(rules, switches)?;
        }
    }
    Ok(rules)
}

/// Creatures, items and bestiaries come from every file, and all else from the last, which is the scenario's own.
fn join_declarations(files: &[ParsedFile], default_name: &str) -> Result<Declared, InputError> {
    let mut creatures = Vec::new();
    let mut items = Vec::new();
    let mut bestiaries: Vec<(Mapping, PathBuf)> = Vec::new();
    let mut last = None;
    for file in files {
        let mut blueprint = file.reader.scenario(&file.table, default_name)?;
        anchor_portraits(&mut blueprint.creatures, file.folder);
        file.join(
            "creature",
            &mut creatures,
            std::mem::take(&mut blueprint.creatures),
        )?;
        file.join("item", &mut items, std::mem::take(&mut blueprint.items))?;

        if let Some(mapping) = file.reader.bestiary(&file.table)? {
            let path = find("bestiary", &mapping.file, file.folder)?;
            // A file that can't be compared can't be read either, which is said later.
            let is_same_file =
                |other: &Path| same_file::is_same_file(other, &path).unwrap_or(false);
            bestiaries.retain(|(known, known_path)| {
                known.sheet != mapping.sheet || !is_same_file(known_path)
            });
            bestiaries.push((mapping, path));
        }
        let expectations = file.reader.expectations(&file.table)?;
        let war_expectations = file.reader.war_expectations(&file.table)?;
        last = Some((blueprint, expectations, war_expectations));
    }

    let (blueprint, expectations, war_expectations) =
        last.expect("the scenario's own file is among them");
    Ok(Declared {
        blueprint: Blueprint {
            creatures,
            items,
            ..blueprint
        },
        bestiaries,
        expectations,
        war_expectations,
    })
}

/// The file that a scenario names.
fn find(what: &str, name: &Key, folder: Option<&Path>) -> Result<PathBuf, InputError> {
    let folder =
        folder.ok_or_else(|| name.fault(format!("only a scenario file can name a {what}")))?;
    let path = folder.join(&name.text);
    if files::obtain(&path) {
        return Ok(path);
    }

    let mut cause = format!(
        "the {what} {} is not a file beside the scenario",
        quoted(&name.text)
    );
    if let Some(near) = file_near(&path)
        && let Some(near_name) = Path::new(&near).file_name()
    {
        let meant = Path::new(&name.text).with_file_name(near_name);
        cause += &format!("; did you mean {}?", quoted(&meant.to_string_lossy()));
    }
    Err(name.fault(cause))
}

/// Reads each included file once, after those that it includes.
struct IncludeGatherer<'a> {
    included: &'a mut Vec<Included>,
    /// The real paths of the files that are being read.
    open: Vec<PathBuf>,
    warnings: &'a Warnings,
}

impl IncludeGatherer<'_> {
    /// Returns the numbers of the named files, and of all that they lead to.
    fn gather(
        &mut self,
        names: Vec<Key>,
        folder: Option<&Path>,
    ) -> Result<HashSet<u16>, InputError> {
        let mut numbers = HashSet::new();
        for name in names {
            let path = find("file to include", &name, folder)?;
            // Some drives have no canonical paths.
            let real_path = files::canonical(&path).unwrap_or_else(|_| path.clone());
            if self.open.contains(&real_path) {
                return Err(name.fault(format!(
                    "include forms a cycle: {} leads back to this file",
                    quoted(&name.text)
                )));
            }
            let index = match self
                .included
                .iter()
                .position(|file| file.real_path == real_path)
            {
                Some(index) => index,
                None => self.read(&name, path, real_path)?,
            };
            numbers.extend(&self.included[index].below);
            numbers.insert(index as u16 + 1);
        }
        Ok(numbers)
    }

    /// Returns the file's place in the list.
    fn read(&mut self, name: &Key, path: PathBuf, real_path: PathBuf) -> Result<usize, InputError> {
        if self.included.len() + self.open.len() >= MAX_INCLUDES {
            return Err(name.fault(format!("a scenario includes at most {MAX_INCLUDES} files")));
        }
        let text = read_text(&path, self.warnings)?;
        let within = |error: InputError| error.within(path.display());
        let names = names_included_by(&path, &text).map_err(within)?;

        self.open.push(real_path.clone());
        let below = self.gather(names, path.parent()).map_err(within)?;
        self.open.pop();
        self.included.push(Included {
            path,
            real_path,
            text,
            below,
        });

        let bytes: usize = self.included.iter().map(|file| file.text.len()).sum();
        if bytes as u64 > MAX_FILE_BYTES {
            return Err(name.fault(format!(
                "the included files pass the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        Ok(self.included.len() - 1)
    }
}

fn names_included_by(path: &Path, text: &str) -> Result<Vec<Key>, InputError> {
    let names =
        Reader::of_file(text, &TOP_KEYS, 0).and_then(|(reader, table)| reader.includes(&table));
    names.map_err(|error| match FileKind::Scenario.mistaken_for(path, text) {
        Some(cause) => InputError::new(cause),
        None => error,
    })
}

/// One of a scenario's files, and its place among the others.
struct ParsedFile<'a> {
    reader: Reader<'a>,
    table: DeTable<'a>,
    folder: Option<&'a Path>,
    /// The numbers of the files that it includes, however indirectly.
    below: &'a HashSet<u16>,
    included: &'a [Included],
}

impl ParsedFile<'_> {
    /// A file's definition wins over one from a file that it includes. Two unrelated files must agree.
    fn join<T: KeyedDefinition>(
        &self,
        kind: &str,
        all: &mut Vec<T>,
        own: Vec<T>,
    ) -> Result<(), InputError> {
        let earlier: HashMap<String, usize> = all
            .iter()
            .enumerate()
            .map(|(index, old)| (old.key().text.clone(), index))
            .collect();
        for new in own {
            let Some(&index) = earlier.get(&new.key().text) else {
                all.push(new);
                continue;
            };
            let old = &mut all[index];
            if self.below.contains(&old.key().spot.file()) {
                *old = new.replacing(old);
            } else if *old != new {
                return Err(self.clash(kind, new.key(), old.key()));
            }
        }
        Ok(())
    }

    fn clash(&self, kind: &str, key: &Key, earlier: &Key) -> InputError {
        // The scenario's own file comes last, so an earlier key is from an included one.
        let other_file = &self.included[usize::from(earlier.spot.file()) - 1];
        let other = shortened(&other_file.path.to_string_lossy(), 120);
        let this = quoted(&key.text);
        key.fault(format!("the {kind} {this} is defined differently in {other}; keep one, or have this file include that one"))
    }
}

/// What several files may each define under one key.
trait KeyedDefinition: PartialEq + Sized {
    fn key(&self) -> &Key;

    /// What stands once this has won over `old`.
    fn replacing(self, _old: &Self) -> Self {
        self
    }
}

impl<T: PartialEq> KeyedDefinition for (Key, T) {
    fn key(&self) -> &Key {
        &self.0
    }
}

impl KeyedDefinition for MoveDefinition {
    fn key(&self) -> &Key {
        &self.key
    }
}

impl KeyedDefinition for TriggerDefinition {
    fn key(&self) -> &Key {
        &self.plays.key
    }
}

impl KeyedDefinition for Definition {
    fn key(&self) -> &Key {
        &self.key
    }

    fn replacing(self, old: &Self) -> Self {
        if self.alters_namesake() {
            old.clone().altered_by(self)
        } else {
            self
        }
    }
}
