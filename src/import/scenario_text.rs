//! Writes the scenario's file, with a comment on each thing that was guessed.

use std::collections::HashSet;

use super::balance::{LOOT, TunedFight};
use super::column::{MeasuredColumn, NamedColumn};
use super::design::{DEFAULT_LIFE, FightDesign};
use super::fight_values::STRENGTH;
use super::table::{MonsterTable, TableChoice};
use super::titles::is_list_index;
use crate::scenario::bestiary::{CellReading, ColumnName, CreatureField, comparable};
use crate::text::{json_text, quoted, shortened};

const GUESS: &str = "a guess";
const UNREAD_TITLES_LENGTH: usize = 600;

/// All that the text needs besides a [`TunedFight`].
pub(super) struct ScenarioWriter<'a> {
    pub name: &'a str,
    /// The table's path, from the scenario's folder.
    pub file: &'a str,
    pub choice: &'a TableChoice,
    pub table: &'a MonsterTable<'a>,
    pub design: &'a FightDesign,
}

impl ScenarioWriter<'_> {
    pub fn text(&self, balance: &TunedFight) -> String {
        let sections = [
            self.opening(balance),
            self.bestiary(),
            self.columns(),
            self.traits(),
            self.moves(),
            self.creatures(balance),
            self.loot(balance),
        ];
        let sections = sections.iter().filter(|lines| !lines.is_empty());
        sections
            .map(|lines| lines.join("\n") + "\n")
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn opening(&self, balance: &TunedFight) -> Vec<String> {
        let mut lines = vec![
            "# Look over each line that is marked as a guess. `dwemthy check` shows what was read.".into(),
            format!("name = {}", string(self.name)),
            format!("hero = {}", string(&self.design.hero)),
            String::new(),
            "# The foes, the easiest first. Any row can stand here, and `dwemthy matchups` ranks them all.".into(),
            "array = [".into(),
        ];
        lines.extend(
            balance
                .array
                .iter()
                .map(|key| format!("  {},", string(key))),
        );
        lines.push("]".into());
        lines
    }

    fn bestiary(&self) -> Vec<String> {
        let Self {
            choice,
            table,
            design,
            ..
        } = self;
        let mut lines = vec!["[bestiary]".into(), format!("file = {}", string(self.file))];
        if let Some(sheet) = table.grid.sheet_name() {
            lines.push(marked(
                format!("sheet = {}", string(sheet)),
                choice.sheet.is_none(),
            ));
        }
        if let Some(encoding) = &choice.encoding {
            lines.push(format!("encoding = {}", string(encoding)));
        }
        if let Some(decimal) = &choice.decimal {
            lines.push(format!("decimal = {}", string(decimal)));
        }

        let key: Vec<NamedColumn> = design
            .keys
            .columns
            .iter()
            .map(|&column| table.named(column))
            .collect();
        lines.push(marked(
            format!("key = {}", column_names(&key)),
            design.keys.is_guess,
        ));
        if design.keys.has_repeats() {
            lines.push(
                "number_repeats = true   # a second row of the same name gets a 2 after it".into(),
            );
        }
        lines.push(format!("extends = {}", string(&design.base)));
        lines
    }

    fn columns(&self) -> Vec<String> {
        let mut lines = vec!["[bestiary.columns]".to_owned()];
        for (key, column) in self.design.mapped_columns() {
            let line = format!("{key} = {}", column_choice(column));
            lines.push(match self.design.remark_on(key) {
                Some(remark) => format!("{line}   # {GUESS}: {remark}"),
                None => marked(line, comparable(column.title()) != key),
            });
        }

        let mut read = self.design.columns_in_use();
        for key in self.keys_read_by_title() {
            let columns = ColumnName::titled(key).columns(self.table.header());
            if columns.is_empty() || columns.iter().any(|column| read.contains(column)) {
                continue;
            }
            if self.is_worth_reading(key, &columns) {
                read.extend(columns);
            } else {
                lines.push(format!(
                    "{key} = false   # this fight has no use for that column"
                ));
            }
        }

        lines.extend(self.unread_columns(&read));
        lines
    }

    /// The keys that would select a column unasked, less those that are mapped.
    fn keys_read_by_title(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = CreatureField::with_titles(None)
            .into_iter()
            .map(|(_, key)| key)
            .collect();
        keys.extend(self.design.traits().map(|value| value.key));
        keys.retain(|&key| {
            self.design
                .mapped_columns()
                .all(|(mapped, _)| mapped != key)
        });
        keys
    }

    fn is_worth_reading(&self, key: &str, columns: &[usize]) -> bool {
        let &[column] = columns else {
            return false;
        };
        let cells = || {
            self.table
                .rows
                .iter()
                .map(|row| row.text(column))
                .filter(|text| !text.is_empty())
        };
        match key {
            "name" | "portrait" => true,
            "extends" => {
                2 * cells()
                    .filter(|parent| self.design.keys.has(parent))
                    .count()
                    > cells().count()
            }
            _ => false,
        }
    }

    fn unread_columns(&self, read: &HashSet<usize>) -> Vec<String> {
        let unread = self
            .table
            .header()
            .cells()
            .filter(|(column, _)| !read.contains(column));
        // A list's many columns go by the list's name.
        let mut titles: Vec<&str> = unread.map(|(_, title)| before_list_index(title)).collect();
        let mut seen = HashSet::new();
        titles.retain(|&title| seen.insert(title));
        if titles.is_empty() {
            return Vec::new();
        }

        let titles: Vec<String> = titles.into_iter().map(quoted).collect();
        vec![
            format!(
                "# Not read: {}",
                shortened(&titles.join(", "), UNREAD_TITLES_LENGTH)
            ),
            "# To use one, declare a trait under [traits], map it here, and put it in a formula."
                .into(),
        ]
    }

    fn traits(&self) -> Vec<String> {
        let mut lines = vec!["[rules]".into(), "magick = false".into()];
        if self.design.traits().next().is_some() {
            lines.extend(
                [
                    "",
                    "# What a row has where the table is silent.",
                    "[traits]",
                ]
                .map(String::from),
            );
            lines.extend(
                self.design
                    .traits()
                    .map(|value| assignment(value.key, &value.default)),
            );
        }
        lines
    }

    fn moves(&self) -> Vec<String> {
        let FightDesign { hit, damage, .. } = self.design;
        vec![
            "# The fight's formulas, for the hero and the foes alike. Change them to suit your game.".into(),
            "[moves.attack]".into(),
            format!("# {}", hit.explanation),
            format!("check = {}", string(hit.check)),
            format!("hits = {}", string(&hit.hits)),
            format!("# {}", damage.explanation),
            format!("damage = {}", string(&damage.damage)),
            String::new(),
            "# It never misses, and the hero must choose its moment.".into(),
            "[moves.firebomb]".into(),
            format!("damage = {}", string(&damage.firebomb)),
            "uses = 1".into(),
        ]
    }

    fn creatures(&self, balance: &TunedFight) -> Vec<String> {
        let design = self.design;
        let mut lines = vec![
            "# Every row extends this.".into(),
            format!("[creatures.{}]", design.base),
        ];
        if design.life.is_none() {
            lines.push(format!("life = {DEFAULT_LIFE}"));
        }
        lines.extend(
            design
                .values
                .get(STRENGTH)
                .map(|strength| assignment(STRENGTH, &strength.default)),
        );
        lines.extend([
            "moves = [\"attack\"]".into(),
            format!("cargo = [\"{LOOT}\"]"),
            String::new(),
            "# Sized by trial fights to be an even match for the table's middle row.".into(),
            format!("[creatures.{}]", design.hero),
            format!("life = {}", balance.hero_life),
        ]);
        lines.extend(
            design
                .values
                .0
                .iter()
                .map(|value| assignment(value.key, &value.of_hero)),
        );
        lines.push("moves = [\"attack\", \"firebomb\"]".into());
        lines
    }

    fn loot(&self, balance: &TunedFight) -> Vec<String> {
        let mut lines = vec![
            "# What the hero gains from each kill, sized so that the whole array can go either way.".into(),
            format!("[items.{LOOT}]"),
            format!("life = {}", balance.loot.life),
        ];
        let offence_keys = self.design.damage.offence_keys.iter();
        lines.extend(offence_keys.map(|key| format!("{key} = {}", balance.loot.offence)));
        lines
    }
}

/// A JSON string is a TOML string too.
fn string(text: &str) -> String {
    json_text(&text).expect("a string can be written as JSON")
}

/// A number stands bare, and dice in quotes.
fn assignment(key: &str, value: &str) -> String {
    match value.parse::<i64>() {
        Ok(number) => format!("{key} = {number}"),
        Err(_) => format!("{key} = {}", string(value)),
    }
}

fn marked(line: String, is_guess: bool) -> String {
    if is_guess {
        format!("{line}   # {GUESS}")
    } else {
        line
    }
}

fn column_names(columns: &[NamedColumn]) -> String {
    let name = |column: &NamedColumn| match &column.name {
        ColumnName::Title(title) => string(&title.text),
        ColumnName::Index(index) => (index + 1).to_string(),
    };
    match columns {
        [only] => name(only),
        _ => format!(
            "[{}]",
            columns.iter().map(name).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn column_choice(column: &MeasuredColumn) -> String {
    let names = column_names(&column.alternatives);
    match column.source.reading {
        CellReading::Plain => names,
        reading => format!("{{ column = {names}, read = {} }}", string(reading.name())),
    }
}

/// The `actions` of `actions.0.name`. A plain list of numbers, such as `params.4`, is left whole.
fn before_list_index(title: &str) -> &str {
    let is_index_of_an_object = |&(at, _): &(usize, &str)| {
        let next_step = title[at + 1..].split_once('.');
        next_step.is_some_and(|(step, _)| is_list_index(step))
    };
    title
        .match_indices('.')
        .find(is_index_of_an_object)
        .map_or(title, |(at, _)| &title[..at])
}
