//! Joins a scenario's file with those that it includes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::bestiary::Mapping;
use super::blueprint::{Blueprint, Definition, Key, OwnRules, anchor_portraits};
use super::expectation::Expectation;
use super::limits::MAX_INCLUDES;
use super::toml_file::{Reader, Result, TOP_KEYS};
use crate::input::{FileKind, InputError, MAX_FILE_BYTES, file_near, read_text};
use crate::text::{quoted, shortened};
use crate::warnings::Warnings;

/// All that a scenario's TOML declares.
pub(super) struct Declared {
    pub blueprint: Blueprint,
    /// Each with the path of its file.
    pub bestiaries: Vec<(Mapping, PathBuf)>,
    pub expectations: Vec<Expectation>,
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
    (text, default_name, folder): (&str, &str, Option<&Path>),
    included: &mut Vec<Included>,
    warnings: &Warnings,
) -> Result<Declared> {
    let (reader, table) = Reader::of_file(text, &TOP_KEYS, 0)?;
    let below = gather(
        reader.includes(&table)?,
        folder,
        included,
        &mut Vec::new(),
        warnings,
    )?;
    let mut files = Vec::new();
    for (file, number) in included.iter().zip(1..) {
        let (reader, table) = Reader::of_file(&file.text, &TOP_KEYS, number)?;
        files.push((reader, table, file.path.parent(), &file.below));
    }
    files.push((reader, table, folder, &below));
    let clash = |kind: &str, key: &Key, other: &Key| {
        let other = included
            .get(usize::from(other.spot.file()).wrapping_sub(1))
            .map(|file| file.path.to_string_lossy());
        let (this, other) = (
            quoted(&key.text),
            shortened(&other.unwrap_or_default(), 120),
        );
        key.fault(format!(
            "the {kind} {this} is defined differently in {other}; keep one, or have this file include that one"
        ))
    };

    // Any file's creatures may have any file's traits, so all the rules come first.
    let mut rules: Option<OwnRules> = None;
    for (reader, table, _, below) in &files {
        let Some(own) = reader.own_rules(table)? else {
            continue;
        };
        let (rules, layer) = (
            rules.get_or_insert_default(),
            Layer {
                below,
                clash: &clash,
            },
        );
        layer.join(
            "trait",
            &mut rules.traits,
            own.traits,
            |(key, _)| key,
            |_, new| new,
        )?;
        layer.join(
            "counter",
            &mut rules.counters,
            own.counters,
            |(key, _)| key,
            |_, new| new,
        )?;
        layer.join(
            "move",
            &mut rules.moves,
            own.moves,
            |definition| &definition.key,
            |_, new| new,
        )?;
        table
            .get("rules")
            .map(|switches| reader.switches(rules, switches))
            .transpose()?;
    }

    let (mut creatures, mut items, mut bestiaries) =
        (Vec::new(), Vec::new(), Vec::<(Mapping, PathBuf)>::new());
    let mut last = None;
    for (reader, table, folder, below) in &mut files {
        reader.rules.clone_from(&rules);
        let (mut blueprint, layer) = (
            reader.scenario(table, default_name)?,
            Layer {
                below,
                clash: &clash,
            },
        );
        anchor_portraits(&mut blueprint.creatures, *folder);
        let alter = |old: Definition, new: Definition| {
            if new.alters_namesake() {
                old.altered_by(new)
            } else {
                new
            }
        };
        layer.join(
            "creature",
            &mut creatures,
            std::mem::take(&mut blueprint.creatures),
            |own| &own.key,
            alter,
        )?;
        layer.join(
            "item",
            &mut items,
            std::mem::take(&mut blueprint.items),
            |own| &own.key,
            |_, new| new,
        )?;
        if let Some(mapping) = reader.bestiary(table)? {
            let path = find("bestiary", &mapping.file, *folder)?;
            let is_same = |(known, at): &(Mapping, PathBuf)| {
                known.sheet == mapping.sheet && same_file::is_same_file(at, &path).unwrap_or(false)
            };
            bestiaries.retain(|known| !is_same(known));
            bestiaries.push((mapping, path));
        }
        last = Some((blueprint, reader.expectations(table)?));
    }
    let (blueprint, expectations) = last.expect("the scenario's own file is the last");
    Ok(Declared {
        blueprint: Blueprint {
            creatures,
            items,
            ..blueprint
        },
        bestiaries,
        expectations,
    })
}

/// The file that a scenario names.
fn find(what: &str, name: &Key, folder: Option<&Path>) -> Result<PathBuf> {
    let folder =
        folder.ok_or_else(|| name.fault(format!("only a scenario file can name a {what}")))?;
    let path = folder.join(&name.text);
    if !path.is_file() {
        let near = file_near(&path).and_then(|near| {
            Some(Path::new(&name.text).with_file_name(Path::new(&near).file_name()?))
        });
        let hint = near
            .map(|near| format!("; did you mean {}?", quoted(&near.to_string_lossy())))
            .unwrap_or_default();
        return Err(name.fault(format!(
            "the {what} {} is not a file beside the scenario{hint}",
            quoted(&name.text)
        )));
    }
    Ok(path)
}

/// Reads each file once, after those that it includes. Returns their numbers. `open` are those being read.
fn gather(
    names: Vec<Key>,
    folder: Option<&Path>,
    included: &mut Vec<Included>,
    open: &mut Vec<PathBuf>,
    warnings: &Warnings,
) -> Result<HashSet<u16>> {
    let mut numbers = HashSet::new();
    for name in names {
        let path = find("file to include", &name, folder)?;
        let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        if open.contains(&real_path) {
            return Err(name.fault(format!(
                "include forms a cycle: {} leads back to this file",
                quoted(&name.text)
            )));
        }
        if included.iter().all(|file| file.real_path != real_path) {
            if included.len() + open.len() >= MAX_INCLUDES {
                return Err(name.fault(format!("a scenario includes at most {MAX_INCLUDES} files")));
            }
            let text = read_text(&path, warnings)?;
            let within = |error: InputError| error.within(path.display());
            let explain = |error| {
                FileKind::Scenario
                    .mistaken_for(&path, &text)
                    .map_or(error, InputError::new)
            };
            let names = Reader::of_file(&text, &TOP_KEYS, 0)
                .and_then(|(reader, table)| reader.includes(&table));
            open.push(real_path.clone());
            let below = gather(
                names.map_err(explain).map_err(within)?,
                path.parent(),
                included,
                open,
                warnings,
            );
            open.pop();
            included.push(Included {
                below: below.map_err(within)?,
                path,
                real_path: real_path.clone(),
                text,
            });
            if included
                .iter()
                .map(|file| file.text.len() as u64)
                .sum::<u64>()
                > MAX_FILE_BYTES
            {
                return Err(name.fault(format!(
                    "the included files pass the limit of {} MiB",
                    MAX_FILE_BYTES >> 20
                )));
            }
        }
        for (file, number) in included
            .iter()
            .zip(1..)
            .filter(|(file, _)| file.real_path == real_path)
        {
            numbers.extend(file.below.iter().copied().chain([number]));
        }
    }
    Ok(numbers)
}

/// One file's place among the others.
struct Layer<'a> {
    below: &'a HashSet<u16>,
    clash: &'a dyn Fn(&str, &Key, &Key) -> InputError,
}

impl Layer<'_> {
    /// A file's definition wins over one from a file that it includes. Two unrelated files must agree.
    fn join<T: Clone + PartialEq>(
        &self,
        kind: &str,
        all: &mut Vec<T>,
        own: Vec<T>,
        key: impl Fn(&T) -> &Key,
        replace: impl Fn(T, T) -> T,
    ) -> Result<()> {
        let earlier: HashMap<String, usize> = all
            .iter()
            .zip(0..)
            .map(|(old, at)| (key(old).text.clone(), at))
            .collect();
        for new in own {
            match earlier.get(&key(&new).text).map(|&at| &mut all[at]) {
                None => all.push(new),
                Some(old) if self.below.contains(&key(old).spot.file()) => {
                    *old = replace(old.clone(), new)
                }
                Some(old) if *old == new => {}
                Some(old) => return Err((self.clash)(kind, key(&new), key(old))),
            }
        }
        Ok(())
    }
}
