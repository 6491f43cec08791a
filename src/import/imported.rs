//! Takes the steps from a table to a scenario's text, and accounts for every row.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::balance::{Balancer, TunedFight};
use super::design::FightDesign;
use super::scenario_text::ScenarioWriter;
use super::table::{MonsterTable, TableChoice};
use crate::input::{InputError, TableGrid, encoding_named};
use crate::platform::files;
use crate::progress::Progress;
use crate::rules::{Side, Stat};
use crate::scenario::bestiary::DecimalMark;
use crate::scenario::limits::MAX_NAME;
use crate::scenario::{Creature, Key, Overrides, Scenario};
use crate::text::quoted;
use crate::warnings::Warnings;

/// Loading knows nothing of rows that can't fight, so the first of all problems get a warning here.
const PROBLEMS_WARNED_OF: usize = 10;

/// A scenario's text, which is known to load, and what its maker should hear of it.
pub(crate) struct ImportedScenario {
    pub text: String,
    pub columns: Vec<ImportedColumn>,
    pub fighting_rows: usize,
    pub skipped_rows: usize,
    /// The problems of skipped rows that got no warning of their own.
    pub other_problems: Vec<String>,
    /// The keys of the rows to which the table gives no attack, though it gives others one.
    pub harmless_rows: Vec<String>,
    pub foes: usize,
    /// The hero's, in trial fights.
    pub median_win_rate: f64,
    pub array_win_rate: f64,
}

pub(crate) struct ImportedColumn {
    /// `key`, a stat or a trait.
    pub key: &'static str,
    /// In quotes.
    pub titles: String,
    pub remark: Option<&'static str>,
}

impl ImportedScenario {
    /// `destination` is the file that the text is meant for.
    pub fn from_table(
        choice: &TableChoice,
        destination: &Path,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let in_table = |error: InputError| error.within(choice.path.display());
        let encoding = choice
            .encoding
            .as_deref()
            .map(encoding_named)
            .transpose()
            .map_err(InputError::new)?;
        let decimal = choice
            .decimal
            .as_deref()
            .map(DecimalMark::named)
            .transpose()
            .map_err(InputError::new)?;
        // Loading the scenario gives the table's warnings.
        let grids = TableGrid::read(
            &choice.path,
            choice.sheet.as_deref(),
            encoding,
            &Warnings::default(),
        )?;
        let table = MonsterTable::find(&grids, decimal).map_err(in_table)?;
        let design = FightDesign::of(&table, &choice.key).map_err(in_table)?;

        let folder = destination.parent().unwrap_or(Path::new(""));
        let name = scenario_name(destination, &choice.path);
        let file = relative_path(&choice.path, folder).map_err(in_table)?;
        let writer = ScenarioWriter {
            name: &name,
            file: &file,
            choice,
            table: &table,
            design: &design,
        };
        let load = |balance: &TunedFight| {
            Scenario::from_text_in(folder, &writer.text(balance)).map_err(in_table)
        };

        let unbalanced = load(&TunedFight {
            hero_life: design.first_guess_of_hero_life(),
            array: vec![design.hero.clone()],
            ..TunedFight::default()
        })?;
        let rows = SortedRows::of(&unbalanced, &design, &choice.path);
        if rows.fighting.is_empty() {
            let none = in_table(InputError::new("no row of the table can fight"));
            return Err(none.followed_by(rows.problems));
        }

        let balancer = Balancer {
            hero: &design.hero,
            offence_keys: design.damage.offence_keys,
            hero_offence: design.damage.hero_offence,
            progress: progress.part().with_own_warnings(),
        };
        let balance = balancer.balance(&unbalanced, &rows.fighting)?;
        drop(unbalanced);

        let warnings = progress.warnings();
        warnings.extend(load(&balance)?.warnings());
        warnings.extend(
            rows.problems
                .iter()
                .take(PROBLEMS_WARNED_OF)
                .map(InputError::to_string),
        );
        warnings.extend(design.gaps(&table));
        Ok(Self {
            text: writer.text(&balance),
            columns: imported_columns(&table, &design),
            fighting_rows: rows.fighting.len(),
            skipped_rows: rows.skipped_count(),
            other_problems: rows.problems_not_among(&warnings.all()),
            harmless_rows: rows.harmless,
            foes: balance.array.len(),
            median_win_rate: balance.median_win_rate,
            array_win_rate: balance.array_win_rate,
        })
    }
}

/// A table's rows, by whether they can fight.
struct SortedRows {
    fighting: Vec<Creature>,
    /// The keys of those among them that have no attack of their own.
    harmless: Vec<String>,
    /// Those of all the others, in the table's order.
    problems: Vec<InputError>,
}

impl SortedRows {
    fn of(scenario: &Scenario, design: &FightDesign, table_path: &Path) -> Self {
        let mut rows = Self {
            fighting: Vec::new(),
            harmless: Vec::new(),
            problems: scenario.skipped.to_vec(),
        };
        let attack = design
            .values
            .get(design.damage.offence_keys[0])
            .expect("the damage rule adds its keys");

        let definitions = scenario.blueprint.creatures.iter();
        for row in definitions.filter(|creature| creature.key.spot.table_row().is_some()) {
            match scenario
                .catalogue
                .creature(&row.key, &Overrides::default(), Side::Array)
            {
                Ok(creature) => rows.fighting.push(creature),
                Err(problem) => {
                    rows.problems.push(problem.within(table_path.display()));
                    continue;
                }
            }

            let has_attack = match Stat::parse(attack.key) {
                Some(stat) => row.overrides.get(stat).is_some(),
                None => row
                    .overrides
                    .traits
                    .iter()
                    .any(|(key, _)| key.text == attack.key),
            };
            if attack.column.is_some() && !has_attack && row.extends == Some(Key::new(&design.base))
            {
                rows.harmless.push(row.key.text.clone());
            }
        }
        rows.problems
            .sort_by_key(|problem| problem.spot().table_row());
        rows
    }

    /// A row may have several problems.
    fn skipped_count(&self) -> usize {
        let rows: HashSet<_> = self
            .problems
            .iter()
            .map(|problem| problem.spot().table_row())
            .collect();
        rows.len()
    }

    fn problems_not_among(&self, warnings: &[String]) -> Vec<String> {
        let problems = self.problems.iter().map(InputError::to_string);
        problems
            .filter(|problem| !warnings.contains(problem))
            .collect()
    }
}

fn imported_columns(table: &MonsterTable, design: &FightDesign) -> Vec<ImportedColumn> {
    let key_titles: Vec<String> = design
        .keys
        .columns
        .iter()
        .map(|&column| quoted(table.header().text(column)))
        .collect();
    let mut columns = vec![ImportedColumn {
        key: "key",
        titles: key_titles.join(" and "),
        remark: design.keys.has_repeats().then_some("repeats are numbered"),
    }];
    for (key, column) in design.mapped_columns() {
        let titles: Vec<String> = column
            .alternatives
            .iter()
            .map(|column| quoted(&column.title))
            .collect();
        columns.push(ImportedColumn {
            key,
            titles: titles.join(" or "),
            remark: design.remark_on(key),
        });
    }
    columns
}

/// That of its file, or of the table's where it goes to standard output.
fn scenario_name(destination: &Path, table: &Path) -> String {
    let stems = [destination, table].into_iter().filter_map(Path::file_stem);
    let mut names = stems.map(|stem| {
        stem.to_string_lossy()
            .chars()
            .take(MAX_NAME)
            .collect::<String>()
    });
    names
        .find(|name| name != "-" && !name.trim().is_empty())
        .unwrap_or_else(|| "Untitled".into())
}

/// The way from a folder to a file, with the separator that every system reads.
fn relative_path(file: &Path, folder: &Path) -> Result<String, InputError> {
    let name = file.file_name().expect("a file that was read has a name");
    let from = real_folder(folder)?;
    let to = real_folder(file.parent().expect("a file that was read is in a folder"))?.join(name);
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();

    // Two drives have no way between them.
    let path = if shared == 0 {
        to.to_str().map(String::from)
    } else {
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        let down = to.components().skip(shared);
        let steps: Option<Vec<&str>> = up
            .chain(down)
            .map(|step| step.as_os_str().to_str())
            .collect();
        steps.map(|steps| steps.join("/"))
    };
    path.ok_or_else(|| InputError::new("its path is not valid Unicode, so no scenario can name it"))
}

fn real_folder(folder: &Path) -> Result<PathBuf, InputError> {
    let found = files::canonical(&Path::new(".").join(folder));
    found.map_err(|error| {
        InputError::new(format!("the folder can't be opened: {error}")).within(folder.display())
    })
}
