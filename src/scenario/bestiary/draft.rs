//! Writes a first scenario around a table.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use super::guess::Table;
use super::mapping::{ColumnName, Field, plain, titled};
use crate::input::{Grid, InputError, encoding_named, unknown, whole_number};
use crate::rules::{Side, Stat};
use crate::scenario::blueprint::{Key, Overrides};
use crate::scenario::export::string;
use crate::scenario::limits::MAX_NAME;
use crate::scenario::{Creature, Scenario, load};
use crate::text::{quoted, shortened};
use crate::warnings::Warnings;

const MAX_FOES: usize = 20;
/// The keys of rows that sum up the others.
const SUMMARIES: [&str; 7] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "average",
    "mean",
    "median",
];
const GUESS: &str = "# a guess";

/// A table, and what its user has said of it. The rest is guessed.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableChoice {
    pub path: PathBuf,
    pub sheet: Option<String>,
    pub encoding: Option<String>,
    /// Titles, or numbers from 1.
    pub key: Vec<String>,
}

/// A scenario's text, which is known to load.
pub(crate) struct Draft {
    pub text: String,
    /// `key` and each stat, with the title of the column that it is read from.
    pub columns: Vec<(&'static str, String)>,
    pub foes: usize,
    /// The rows that could fight.
    pub usable: usize,
}

impl Draft {
    /// `destination` is the file that the text is meant for.
    pub fn new(
        choice: &TableChoice,
        destination: &Path,
        warnings: &Warnings,
    ) -> Result<Self, InputError> {
        let within = |error: InputError| error.within(choice.path.display());
        let encoding = choice
            .encoding
            .as_deref()
            .map(encoding_named)
            .transpose()
            .map_err(InputError::new)?;
        // Loading the draft gives the table's warnings.
        let grids = Grid::read(
            &choice.path,
            choice.sheet.as_deref(),
            encoding,
            &Warnings::default(),
        )?;
        let table = Table::find(&grids).map_err(within)?;
        let folder = destination.parent().unwrap_or(Path::new(""));
        let plan = Plan::new(
            &table,
            choice,
            &relative(&choice.path, folder).map_err(within)?,
        )
        .map_err(within)?;
        if !plan.has(Stat::Life) {
            warnings
                .add("no column looks like life, so every creature has the same; name one under [bestiary.columns]");
        }
        let name = destination
            .file_stem()
            .map(|stem| stem.to_string_lossy())
            .filter(|stem| stem != "-");
        let name = name
            .or_else(|| choice.path.file_stem().map(|stem| stem.to_string_lossy()))
            .unwrap_or_default();
        let name: String = if name.trim().is_empty() {
            "Untitled".into()
        } else {
            name.chars().take(MAX_NAME).collect()
        };
        let open = |text: &str| load::from_text(text, &name, Some(folder));

        let trial = open(&plan.text(&name, std::slice::from_ref(&plan.hero), [1, 1]))?;
        let fit = |key: &String| {
            trial
                .catalogue
                .creature(&Key::new(key), &Overrides::default(), Side::Array)
                .ok()
        };
        let usable: Vec<(String, Creature)> = trial
            .roster
            .iter()
            .filter(|key| !SUMMARIES.contains(&&*plain(key)))
            .filter_map(|key| Some((key.clone(), fit(key)?)))
            .collect();
        let (keys, foes): (Vec<String>, Vec<Creature>) =
            usable.iter().take(MAX_FOES).cloned().unzip();
        if foes.is_empty() {
            let none = within(InputError::new("no row of the table can fight"));
            return Err(none.followed_by(trial.skipped.iter().cloned()));
        }
        let text = plan.text(&name, &keys, fair_hero(&foes));
        warnings.extend(Scenario::warnings(&open(&text)?));
        let title = |&column: &usize| quoted(table.header.text(column));
        let key = (
            "key",
            plan.key.iter().map(title).collect::<Vec<_>>().join(" and "),
        );
        let columns = [key].into_iter().chain(
            plan.stats
                .iter()
                .map(|(stat, column)| (stat.name(), title(column))),
        );
        Ok(Self {
            text,
            columns: columns.collect(),
            foes: foes.len(),
            usable: usable.len(),
        })
    }
}

/// The way from a folder to a file, with the separator that every system reads.
fn relative(file: &Path, folder: &Path) -> Result<String, InputError> {
    let real = |folder: &Path| {
        let found = Path::new(".").join(folder).canonicalize();
        found.map_err(|error| {
            InputError::new(format!("the folder can't be opened: {error}")).within(folder.display())
        })
    };
    let (from, to) = (
        real(folder)?,
        real(file.parent().unwrap_or(Path::new("")))?.join(file.file_name().unwrap_or_default()),
    );
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Option<Vec<&str>> = up
        .chain(to.components().skip(shared))
        .map(|part| part.as_os_str().to_str())
        .collect();
    // Two drives have no way between them.
    let path = if shared == 0 {
        to.to_str().map(String::from)
    } else {
        parts.map(|parts| parts.join("/"))
    };
    path.ok_or_else(|| InputError::new("its path is not valid Unicode, so no scenario can name it"))
}

/// The life and strength of a hero that the array would, on average, just kill.
fn fair_hero(foes: &[Creature]) -> [i64; 2] {
    const BOOMERANG: i64 = 13;
    let mean_life = foes
        .iter()
        .map(|foe| i64::from(foe.stats.life))
        .sum::<i64>()
        / foes.len() as i64;
    let strength = (mean_life / 2 - BOOMERANG).clamp(2, (*Stat::Strength.limits().end()).into());
    // A foe answers every blow but the last, and each foe but the first answers that too.
    let answers =
        |foe: &Creature| f64::from(foe.stats.life) / ((strength + BOOMERANG) as f64 / 2.0) + 0.6;
    let harm = |foe: &Creature| f64::from(foe.stats.reach() - 1) / 2.0;
    let taken = foes.iter().map(|foe| answers(foe) * harm(foe)).sum::<f64>() - harm(&foes[0]);
    [
        (taken.round() as i64).clamp(10, (*Stat::Life.limits().end()).into()),
        strength,
    ]
}

/// All of the scenario that doesn't depend on which rows can fight.
struct Plan {
    key: Vec<usize>,
    stats: Vec<(Stat, usize)>,
    /// Two keys that no row has.
    hero: String,
    base: String,
    bestiary: String,
}

impl Plan {
    fn new(table: &Table, choice: &TableChoice, file: &str) -> Result<Self, InputError> {
        let header = &table.header;
        let find = |title: &String| {
            let numbered =
                whole_number(title).filter(|number| (1..=header.cells.len()).contains(number));
            let found = ColumnName::Title(Key::new(title))
                .places(header)
                .first()
                .copied();
            let known = header.texts().filter(|title| !title.is_empty());
            found
                .or(numbered.map(|number| number - 1))
                .ok_or_else(|| InputError::new(unknown("column", title, known)))
        };
        let mut key: Vec<usize> = choice.key.iter().map(find).collect::<Result<_, _>>()?;
        key.extend(key.is_empty().then(|| table.key()).transpose()?);
        let stats = table.stats(&key);
        let second = table
            .second_key(key[0], &stats)
            .filter(|_| choice.key.is_empty());
        key.extend(
            second
                .filter(|&(_, is_needed)| is_needed)
                .map(|(column, _)| column),
        );

        let name = |&column: &usize| match header.text(column) {
            // A title that was decoded by a guess would stop matching once the encoding is put right.
            title
                if title.is_empty()
                    || titled(header, title).len() > 1
                    || is_garbled(title, choice) =>
            {
                (column + 1).to_string()
            }
            title => string(title),
        };
        let names = |columns: &[usize]| match columns {
            [only] => name(only),
            _ => format!(
                "[{}]",
                columns.iter().map(name).collect::<Vec<_>>().join(", ")
            ),
        };
        let keys: HashSet<String> = table.keys(&key).collect();
        let unused = |word: &str| {
            let mut numbered = [word.to_owned()]
                .into_iter()
                .chain((2..).map(|number| format!("{word}{number}")));
            numbered
                .find(|key| !keys.contains(&plain(key)))
                .unwrap_or_default()
        };
        let (hero, base) = (unused("Hero"), unused("Monster"));
        let mark = |is_given: bool| {
            if is_given {
                String::new()
            } else {
                format!("   {GUESS}")
            }
        };

        let mut text = format!("[bestiary]\nfile = {}\n", string(file));
        text.extend(table.grid.sheet_name().map(|sheet| {
            format!(
                "sheet = {}{}\n",
                string(sheet),
                mark(choice.sheet.is_some())
            )
        }));
        text.extend(
            choice
                .encoding
                .as_ref()
                .map(|encoding| format!("encoding = {}\n", string(encoding))),
        );
        let _ = writeln!(
            text,
            "key = {}{}",
            names(&key),
            mark(!choice.key.is_empty())
        );
        if let Some((second, false)) = second {
            let _ = writeln!(
                text,
                "# Some keys repeat, and those rows are skipped. To tell them apart:\n# key = {}",
                names(&[key[0], second])
            );
        }
        let _ = writeln!(text, "extends = {}\n\n[bestiary.columns]", string(&base));
        for (stat, column) in &stats {
            let _ = writeln!(
                text,
                "{stat} = {}{}",
                name(column),
                mark(plain(header.text(*column)) == stat.name())
            );
        }
        let is_used =
            |column: &usize| key.contains(column) || stats.iter().any(|(_, used)| used == column);
        let mut read_by_title = Vec::new();
        for (field, title) in Field::by_title(None)
            .filter(|&(field, _)| stats.iter().all(|&(stat, _)| Field::Stat(stat) != field))
        {
            match (field, &titled(header, title)[..]) {
                (_, columns) if columns.is_empty() || columns.iter().any(is_used) => {}
                (Field::Name | Field::Portrait, &[column]) => read_by_title.push(column),
                (Field::Extends, &[column])
                    if table.share(column, |parent| keys.contains(&plain(parent))) > 0.5 =>
                {
                    read_by_title.push(column)
                }
                (Field::Cargo, _) => {
                    text.push_str("cargo = false   # define its items, then delete this line\n")
                }
                _ => {
                    _ = writeln!(
                        text,
                        "{title} = false   {GUESS}: that column holds something else"
                    )
                }
            }
        }
        let is_left = |column: &usize| {
            !is_used(column) && !read_by_title.contains(column) && !header.text(*column).is_empty()
        };
        let left: Vec<String> = (0..header.cells.len())
            .filter(is_left)
            .map(|column| quoted(header.text(column)))
            .collect();
        if !left.is_empty() {
            let _ = writeln!(text, "# Not read: {}", shortened(&left.join(", "), 600));
            text.push_str("# Any of those can be read as a trait: declare it under [traits], and map it here.\n");
        }
        Ok(Self {
            key,
            stats,
            hero,
            base,
            bestiary: text,
        })
    }

    fn has(&self, wanted: Stat) -> bool {
        self.stats.iter().any(|&(stat, _)| stat == wanted)
    }

    fn text(&self, name: &str, array: &[String], [life, strength]: [i64; 2]) -> String {
        let Self {
            hero,
            base,
            bestiary,
            ..
        } = self;
        let array: String = array
            .iter()
            .map(|key| format!("  {},\n", string(key)))
            .collect();
        let base_life = if self.has(Stat::Life) {
            ""
        } else {
            "life = 20\n"
        };
        format!(
            "# Look over each line that is marked as a guess. `dwemthy check` shows what was read.
name = {}
hero = {}

# The table's first usable rows, in the order in which they fight.
array = [
{array}]

{bestiary}
# What a row has where the table is silent.
[creatures.{base}]
{base_life}strength = 1
weapon = 1     # a hit does 0 to strength + weapon - 1 damage
charisma = 1   # 8 or more gives life by magick

# A hero of about the array's size.
[creatures.{hero}]
life = {life}   {GUESS}
strength = {strength}   {GUESS}
charisma = 6
bombs = 3
",
            string(name),
            string(hero)
        )
    }
}

/// Whether a title is all accented Latin letters, as another script is when it is taken for Windows-1252.
fn is_garbled(title: &str, choice: &TableChoice) -> bool {
    choice.encoding.is_none()
        && title
            .chars()
            .all(|c| c == ' ' || ('\u{80}'..='\u{FF}').contains(&c))
}
