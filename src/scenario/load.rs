//! Finds a scenario, and joins its file, its bestiary and the built-in creatures.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::blueprint::{Definition, Key};
use super::{Blueprint, Scenario, bestiary, resolve::resolve, toml_file};
use crate::input::{FileKind, InputError, Spot, file_near, read_text, unknown};
use crate::rules::Stat;
use crate::text::quoted;
use crate::warnings::Warnings;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenarios");
static CAMPAIGN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/campaign");

/// These and the campaign's names have always meant the built-in. Any other gives way to a file of that name, with or without `.toml`.
const WIN_OVER_FILES: [&str; 4] = ["classic", "fighters", "scuba", "skirmish"];

/// Starts the key under which a replaced built-in lives on as its replacement's parent.
pub(crate) const REPLACED: &str = "built-in ";

static BUILT_IN_CREATURES: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let (blueprint, _) = toml_file::parse(include_str!("../../assets/bestiary.toml"), "built-in")
        .expect("the embedded bestiary is valid");
    let unplaced = |creature: Definition| Definition { key: Key::new(&creature.key.text), ..creature };
    blueprint.creatures.into_iter().map(unplaced).collect()
});

fn embedded(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let named =
        |file: &'static include_dir::File| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?));
    let mut files: Vec<_> = folder.files().filter_map(named).collect();
    files.sort_unstable();
    files
}

/// The names of the built-in scenarios outside the campaign.
pub(crate) fn example_names() -> Vec<&'static str> {
    embedded(&EXAMPLES).into_iter().map(|(name, _)| name).collect()
}

/// The names of the campaign's levels, in order.
pub(crate) fn level_names() -> Vec<&'static str> {
    embedded(&CAMPAIGN).into_iter().map(|(name, _)| name).collect()
}

pub(super) fn built_in(name: &str) -> Option<Result<Scenario, InputError>> {
    let (_, text) = [&EXAMPLES, &CAMPAIGN].into_iter().flat_map(embedded).find(|&(known, _)| known == name)?;
    Some(from_text(text, name, None))
}

pub(super) fn open(name: &Path) -> Result<Scenario, InputError> {
    let word = name.to_string_lossy();
    if let Some(scenario) = built_in(&word) {
        let gives_way = !WIN_OVER_FILES.contains(&&*word) && !level_names().contains(&&*word);
        let users = [name.into(), name.with_extension("toml")].into_iter().find(|path| gives_way && path.is_file());
        return users.map_or(scenario, |path| open_file(&path));
    }
    if !name.exists() && !word.contains(['.', '/', '\\']) {
        let cause = match file_near(name) {
            Some(file) => format!("unknown scenario {}; did you mean the file {}?", quoted(&word), quoted(&file)),
            None => {
                let known = example_names().into_iter().chain(level_names());
                format!("{} (no file has that name either)", unknown("scenario", &word, known))
            }
        };
        return Err(InputError::new(cause));
    }
    open_file(name)
}

fn open_file(name: &Path) -> Result<Scenario, InputError> {
    let warnings = Warnings::default();
    let text = read_text(name, &warnings)?;
    let stem = name.file_stem().map(|stem| stem.to_string_lossy()).filter(|stem| !stem.trim().is_empty());
    let explain = |error| FileKind::Scenario.mistaken_for(name, &text).map_or(error, InputError::new);
    let mut scenario = from_text(&text, stem.as_deref().unwrap_or("Untitled"), name.parent())
        .map_err(|error| explain(error).within(name.display()))?;
    scenario.warnings.splice(..0, warnings.all());
    scenario.files.insert(0, name.into());
    Ok(scenario)
}

/// Paths in the text are relative to `folder`. Without one, the text can name no bestiary.
pub(super) fn from_text(text: &str, default_name: &str, folder: Option<&Path>) -> Result<Scenario, InputError> {
    let (mut blueprint, bestiary) = toml_file::parse(text, default_name)?;
    anchor_portraits(&mut blueprint.creatures, folder);
    let (warnings, mut files) = (Warnings::default(), Vec::new());
    if let Some(name) = bestiary {
        let path = folder.ok_or_else(|| name.fault("only a scenario file can name a bestiary"))?.join(&name.text);
        if !path.is_file() {
            return Err(name.fault(format!("the bestiary {} is not a file beside the scenario", quoted(&name.text))));
        }
        let mut sheet = bestiary::parse(&read_text(&path, &warnings)?, blueprint.rules.as_ref())
            .map_err(|error| error.within(path.display()))?;
        let own: HashSet<&str> = blueprint.creatures.iter().map(|creature| creature.key.text.as_str()).collect();
        if let Some(Definition { key, .. }) =
            sheet.creatures.iter().find(|creature| own.contains(creature.key.text.as_str()))
        {
            let cause = format!("the creature {} is defined in both the scenario and its bestiary", quoted(&key.text));
            return Err(key.fault(cause).within(path.display()));
        }
        let doubts = sheet.warnings().into_iter().chain(replaced_hero(&blueprint.hero, &sheet.creatures));
        warnings.extend(doubts.map(|doubt| doubt.within(path.display()).to_string()));
        anchor_portraits(&mut sheet.creatures, path.parent());
        blueprint.creatures.append(&mut sheet.creatures);
        files.push(path);
    }
    add_built_ins(&mut blueprint.creatures);
    let scenario = resolve(blueprint).map_err(|error| match (error.spot(), files.first()) {
        (Spot::Cell { .. }, Some(path)) => error.within(path.display()),
        _ => error,
    })?;
    Ok(Scenario { warnings: warnings.all(), files, ..scenario })
}

/// The creatures, items and rules of a file that is no scenario, with the built-in creatures.
pub(crate) fn declarations(
    (reader, table): (&toml_file::Reader, &toml::de::DeTable),
    default_name: &str,
    folder: Option<&Path>,
) -> Result<Blueprint, InputError> {
    let (mut blueprint, _) = reader.scenario(table, default_name)?;
    anchor_portraits(&mut blueprint.creatures, folder);
    add_built_ins(&mut blueprint.creatures);
    Ok(blueprint)
}

/// A sheet of monsters may well list a rabbit, which then stands in for the default hero unasked.
fn replaced_hero(hero: &Key, sheet: &[Definition]) -> Option<InputError> {
    let built_in = BUILT_IN_CREATURES.iter().find(|creature| creature.key == *hero && hero.spot == Spot::Unknown)?;
    let row = sheet.iter().find(|row| row.key == *hero && row.extends.as_ref() != Some(hero))?;
    let stats = |creature: &Definition| Stat::ALL.map(|stat| creature.overrides.get(stat).unwrap_or(0));
    (stats(row) != stats(built_in)).then(|| {
        row.key.fault(format!(
            "this row replaces the built-in hero {0}; rename it, or put hero = {0} in the scenario to say that it is meant",
            quoted(&hero.text)
        ))
    })
}

fn anchor_portraits(creatures: &mut [Definition], folder: Option<&Path>) {
    for portrait in creatures.iter_mut().filter_map(|creature| creature.portrait.as_mut()) {
        let path = folder.unwrap_or(Path::new("")).join(&*portrait);
        *portrait = std::path::absolute(&path).unwrap_or(path);
    }
}

fn add_built_ins(creatures: &mut Vec<Definition>) {
    let mut all = Vec::with_capacity(BUILT_IN_CREATURES.len() + creatures.len());
    for built_in in BUILT_IN_CREATURES.iter() {
        match creatures.iter_mut().find(|creature| creature.key == built_in.key) {
            None => all.push(built_in.clone()),
            Some(Definition { extends: Some(parent), .. }) if *parent == built_in.key => {
                parent.text.insert_str(0, REPLACED);
                all.push(Definition { key: Key::new(&parent.text), ..built_in.clone() });
            }
            Some(_) => {}
        }
    }
    all.append(creatures);
    *creatures = all;
}
