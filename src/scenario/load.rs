//! Finds a scenario, and joins its files, its bestiary and the built-in creatures.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::bestiary::{self, ListedCreature};
use super::blueprint::{Definition, Key, anchor_portraits};
use super::include::{self, Declared, Included};
use super::toml_file::{self, Reader, TOP_KEYS};
use super::{Blueprint, Scenario, resolve::resolve};
use crate::input::{FileKind, Grid, InputError, Spot, file_near, folded, read_text, unknown};
use crate::rules::Stat;
use crate::text::{plural, quoted};
use crate::warnings::Warnings;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenarios");
static CAMPAIGN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/campaign");

/// These and the campaign's names have always meant the built-in. Any other gives way to a file of that name, with or without `.toml`.
const WIN_OVER_FILES: [&str; 4] = ["classic", "fighters", "scuba", "skirmish"];

/// How many problems of skipped rows get a warning each.
const PROBLEMS_NAMED: usize = 10;

/// Starts the key under which a replaced built-in lives on as its replacement's parent.
pub(crate) const REPLACED: &str = "built-in ";

static BUILT_IN_CREATURES: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let blueprint = Reader::with_rules(include_str!("../../assets/bestiary.toml"), &TOP_KEYS)
        .and_then(|(reader, table)| reader.scenario(&table, "built-in"))
        .expect("the embedded bestiary is valid");
    let unplaced = |creature: Definition| Definition {
        key: Key::new(&creature.key.text),
        ..creature
    };
    blueprint.creatures.into_iter().map(unplaced).collect()
});

impl Scenario {
    /// Opens a built-in scenario, such as `classic`, or the path of a TOML file.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        open(name_or_path.as_ref())
    }

    /// Reads the text of a scenario file. It reaches no file, so it can name no bestiary and include nothing.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        from_text(text, "Untitled", None)
    }

    /// Reads the text of a scenario file that is meant for this folder.
    pub(crate) fn from_text_in(folder: &Path, text: &str) -> Result<Self, InputError> {
        from_text(text, "Untitled", Some(folder))
    }

    pub(crate) fn built_in(name: &str) -> Option<Self> {
        Some(built_in(name)?.expect("a built-in scenario is valid"))
    }
}

fn embedded(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let named = |file: &'static include_dir::File| {
        Some((
            file.path().to_str()?.strip_suffix(".toml")?,
            file.contents_utf8()?,
        ))
    };
    let mut files: Vec<_> = folder.files().filter_map(named).collect();
    files.sort_unstable();
    files
}

/// The names of the built-in scenarios outside the campaign.
pub(crate) fn example_names() -> Vec<&'static str> {
    embedded(&EXAMPLES)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

/// The names of the campaign's levels, in order.
pub(crate) fn level_names() -> Vec<&'static str> {
    embedded(&CAMPAIGN)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

pub(super) fn built_in(name: &str) -> Option<Result<Scenario, InputError>> {
    let (_, text) = [&EXAMPLES, &CAMPAIGN]
        .into_iter()
        .flat_map(embedded)
        .find(|&(known, _)| known == name)?;
    Some(from_text(text, name, None))
}

pub(super) fn open(name: &Path) -> Result<Scenario, InputError> {
    let word = name.to_string_lossy();
    if let Some(scenario) = built_in(&word) {
        let gives_way = !WIN_OVER_FILES.contains(&&*word) && !level_names().contains(&&*word);
        let users = [name.into(), name.with_extension("toml")]
            .into_iter()
            .find(|path| gives_way && path.is_file());
        return users.map_or(scenario, |path| open_file(&path));
    }
    if !name.exists() && !word.contains(['.', '/', '\\']) {
        let cause = match file_near(name) {
            Some(file) => format!(
                "unknown scenario {}; did you mean the file {}?",
                quoted(&word),
                quoted(&file)
            ),
            None => {
                let known = example_names().into_iter().chain(level_names());
                format!(
                    "{} (no file has that name either)",
                    unknown("scenario", &word, known)
                )
            }
        };
        return Err(InputError::new(cause));
    }
    open_file(name)
}

fn open_file(name: &Path) -> Result<Scenario, InputError> {
    let warnings = Warnings::default();
    let text = read_text(name, &warnings)?;
    let stem = name
        .file_stem()
        .map(|stem| stem.to_string_lossy())
        .filter(|stem| !stem.trim().is_empty());
    let explain = |error| {
        FileKind::Scenario
            .mistaken_for(name, &text)
            .map_or(error, InputError::new)
    };
    let mut scenario = from_text(&text, stem.as_deref().unwrap_or("Untitled"), name.parent())
        .map_err(|error| explain(error).within(name.display()))?;
    scenario.warnings.splice(..0, warnings.all());
    scenario.files.insert(0, name.into());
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
    let mut sources = Sources::of(included);
    let scenario = declared.and_then(|declared| {
        let scenario = join(declared, &mut sources, &warnings)?;
        scenario.check_written_formulas()?;
        Ok(scenario)
    });
    let scenario = scenario.map_err(|error| sources.locate(error))?;
    Ok(Scenario {
        warnings: warnings.all(),
        files: sources.paths,
        ..scenario
    })
}

/// The files that a scenario's own leads to, by their numbers less one.
struct Sources {
    paths: Vec<PathBuf>,
    names: Vec<String>,
}

impl Sources {
    fn of(included: Vec<Included>) -> Self {
        let paths: Vec<PathBuf> = included.into_iter().map(|file| file.path).collect();
        Self {
            names: paths
                .iter()
                .map(|path| path.display().to_string())
                .collect(),
            paths,
        }
    }

    /// A fault in the scenario's own file is left for whoever knows its name.
    fn locate(&self, error: InputError) -> InputError {
        error.located(&|spot| {
            self.names
                .get(usize::from(spot.file()).checked_sub(1)?)
                .cloned()
        })
    }
}

fn join(
    declared: Declared,
    sources: &mut Sources,
    warnings: &Warnings,
) -> Result<Scenario, InputError> {
    let Declared {
        mut blueprint,
        bestiaries,
        expectations,
    } = declared;
    let mut rows: Vec<ListedCreature> = Vec::new();
    for (mapping, path) in &bestiaries {
        let grids = Grid::read(path, mapping.sheet.as_deref(), mapping.encoding, warnings)?;
        // A fault at a line is in the mapping, and any other in the table.
        let in_table =
            |spot| (!matches!(spot, Spot::Column { .. })).then(|| path.display().to_string());
        let table = bestiary::read(
            &grids,
            mapping,
            blueprint.rules.as_ref(),
            sources.paths.len() as u16 + 1,
        );
        let mut table = table.map_err(|error| error.located(&in_table))?;
        let sheet = table
            .sheet
            .map(|sheet| format!(", sheet {}", quoted(&sheet)))
            .unwrap_or_default();
        let name = format!("{}{sheet}", path.display());
        let doubts = table
            .warnings
            .into_iter()
            .chain(replaced_hero(&blueprint.hero, &table.rows));
        warnings.extend(doubts.map(|doubt| doubt.within(&name).to_string()));
        anchor_portraits(
            table.rows.iter_mut().map(|row| &mut row.creature),
            path.parent(),
        );
        rows.append(&mut table.rows);
        sources.paths.push(path.clone());
        sources.names.push(name);
    }
    let own: Vec<String> = blueprint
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
    warnings.extend(
        skipped
            .iter()
            .take(PROBLEMS_NAMED)
            .map(InputError::to_string),
    );
    if let Some(more @ 1..) = skipped.len().checked_sub(PROBLEMS_NAMED) {
        warnings.add(format!(
            "the skipped rows have {}; `dwemthy check` lists them",
            plural(more, "more problem")
        ));
    }
    let roster = if bestiaries.is_empty() {
        let mut seen = HashSet::new();
        let foes = blueprint
            .array
            .iter()
            .map(|entry| entry.creature.text.clone());
        foes.chain(own)
            .filter(|key| seen.insert(key.clone()))
            .collect()
    } else {
        admitted.keys
    };
    add_built_ins(&mut blueprint.creatures);
    let scenario = resolve(blueprint).map_err(|error| error.followed_by(admitted.keyless))?;
    Ok(Scenario {
        roster: roster.into(),
        skipped: skipped.into(),
        expectations,
        ..scenario
    })
}

/// The creatures, items and rules of a file that is no scenario, with the built-in creatures.
pub(crate) fn declarations(
    (reader, table): (&toml_file::Reader, &toml::de::DeTable),
    default_name: &str,
    folder: Option<&Path>,
) -> Result<Blueprint, InputError> {
    let mut blueprint = reader.scenario(table, default_name)?;
    anchor_portraits(&mut blueprint.creatures, folder);
    add_built_ins(&mut blueprint.creatures);
    Ok(blueprint)
}

/// A sheet of monsters may well list a rabbit, which then stands in for the default hero unasked.
fn replaced_hero(hero: &Key, rows: &[ListedCreature]) -> Option<InputError> {
    let built_in = BUILT_IN_CREATURES
        .iter()
        .find(|creature| creature.key == *hero && hero.spot == Spot::Unknown)?;
    let mut sound = rows
        .iter()
        .filter(|row| row.problems.is_empty())
        .map(|row| &row.creature);
    let row = sound.find(|row| row.key == *hero && !row.alters_namesake())?;
    let stats =
        |creature: &Definition| Stat::ALL.map(|stat| creature.overrides.get(stat).unwrap_or(0));
    (stats(row) != stats(built_in)).then(|| {
        row.key.fault(format!(
            "this row replaces the built-in hero {0}; rename it, or put hero = {0} in the scenario to say that it is meant",
            quoted(&hero.text)
        ))
    })
}

/// Whether reading any file would add it.
pub(super) fn is_built_in(creature: &Definition) -> bool {
    let key = Key::new(creature.key.text.trim_start_matches(REPLACED));
    BUILT_IN_CREATURES.contains(&Definition {
        key,
        ..creature.clone()
    })
}

fn add_built_ins(creatures: &mut Vec<Definition>) {
    let mut all = Vec::with_capacity(BUILT_IN_CREATURES.len() + creatures.len());
    // A table's `dragon` stands in the place of the built-in `Dragon`.
    let from_tables = creatures
        .iter()
        .filter(|creature| creature.key.spot.table_row().is_some());
    let listed: HashSet<String> = from_tables
        .map(|creature| folded(&creature.key.text))
        .collect();
    for built_in in BUILT_IN_CREATURES.iter() {
        match creatures
            .iter_mut()
            .find(|creature| creature.key == built_in.key)
        {
            None if listed.contains(&folded(&built_in.key.text)) => {}
            None => all.push(built_in.clone()),
            Some(Definition {
                extends: Some(parent),
                ..
            }) if *parent == built_in.key => {
                parent.text.insert_str(0, REPLACED);
                all.push(Definition {
                    key: Key::new(&parent.text),
                    ..built_in.clone()
                });
            }
            Some(_) => {}
        }
    }
    all.append(creatures);
    *creatures = all;
}
