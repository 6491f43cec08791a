//! A scenario's `[bestiary]`: which of a table's columns hold what.

use encoding_rs::Encoding;

use super::cell::DecimalMark;
use crate::input::{Row, folded, unknown};
use crate::rules::Stat;
use crate::scenario::blueprint::OwnRules;
use crate::scenario::key::Key;

#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub file: Key,
    pub sheet: Option<String>,
    pub encoding: Option<&'static Encoding>,
    /// Without one, the table's own numbers settle it.
    pub decimal: Option<DecimalMark>,
    /// Empty for the column `creature`, or failing that `name`.
    pub key: Vec<ColumnName>,
    /// Whether a repeated key gets a number, in place of making its rows bad.
    pub number_repeats: bool,
    pub extends: Option<Key>,
    /// `None` turns off a column that its title would select.
    pub columns: Vec<(CreatureField, Option<ColumnChoice>)>,
}

impl Mapping {
    pub fn of_file(file: Key) -> Self {
        Self {
            file,
            sheet: None,
            encoding: None,
            decimal: None,
            key: Vec::new(),
            number_repeats: false,
            extends: None,
            columns: Vec::new(),
        }
    }

    /// Every column that it names, all of which the header must have.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &ColumnName> {
        let choices = self
            .columns
            .iter()
            .filter_map(|(_, choice)| choice.as_ref());
        self.key
            .iter()
            .chain(choices.flat_map(|choice| &choice.columns))
    }
}

/// What a column can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CreatureField {
    Name,
    Extends,
    Cargo,
    Portrait,
    Stat(Stat),
    MaxLife,
    Moves,
    Triggers,
    Strategy,
    /// By its place among those that the scenario declares.
    Trait(usize),
}

impl CreatureField {
    /// Each with its key. Traits come before the keys that they may hide.
    pub fn all(rules: Option<&OwnRules>) -> Vec<(Self, &str)> {
        let mut fields = Self::with_titles(rules);
        // Many a published table has such a column, full of prose.
        fields.extend([(Self::Triggers, "triggers"), (Self::Strategy, "strategy")]);
        fields
    }

    /// Those that may be read unasked, each with the title under which it is.
    pub fn with_titles(rules: Option<&OwnRules>) -> Vec<(Self, &str)> {
        let mut fields = Vec::from(Stat::ALL.map(|stat| (Self::Stat(stat), stat.name())));
        fields.extend([
            (Self::Name, "name"),
            (Self::Extends, "extends"),
            (Self::Cargo, "cargo"),
            (Self::Portrait, "portrait"),
            (Self::MaxLife, "max_life"),
            (Self::Moves, "moves"),
        ]);
        if let Some(rules) = rules {
            let traits = rules.traits.iter().enumerate();
            fields.extend(traits.map(|(index, (key, _))| (Self::Trait(index), key.text.as_str())));
        }
        fields
    }

    /// Those that a title alone selects.
    pub(super) fn read_by_title(rules: Option<&OwnRules>) -> Vec<(Self, &str)> {
        let mut fields = Self::with_titles(rules);
        // Without rules of its own, a scenario's sheet may well have these for some other game.
        if rules.is_none() {
            fields.retain(|(field, _)| !matches!(field, Self::MaxLife | Self::Moves));
        }
        fields
    }

    pub fn holds_amount(self) -> bool {
        matches!(self, Self::Stat(_) | Self::MaxLife | Self::Trait(_))
    }
}

/// Where a field is, and how it is written there.
#[derive(Clone, Debug)]
pub(crate) struct ColumnChoice {
    /// Each row takes the first of these that gives it a value.
    pub columns: Vec<ColumnName>,
    pub reading: CellReading,
}

/// How a cell becomes an amount: the `read` key of a mapped column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellReading {
    /// A number, a range or dice.
    Plain,
    /// The same, or a fraction.
    Rounded,
    /// Likewise, with or without a percent sign.
    Percent,
    /// Life, from a count of d8s.
    HitDice,
    /// The whole part of a level, or a count of hit dice.
    Level,
    /// The bonus to hit of the first attack that the cell describes.
    Bonus,
    /// The damage of that attack.
    Damage,
}

impl CellReading {
    pub const ALL: [Self; 7] = [
        Self::Plain,
        Self::Rounded,
        Self::Percent,
        Self::HitDice,
        Self::Level,
        Self::Bonus,
        Self::Damage,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Rounded => "rounded",
            Self::Percent => "percent",
            Self::HitDice => "hit dice",
            Self::Level => "level",
            Self::Bonus => "bonus",
            Self::Damage => "damage",
        }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|reading| reading.name() == name);
        found.ok_or_else(|| unknown("way to read", name, Self::ALL.map(Self::name)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ColumnName {
    /// A title, or the path of a list or an object, which stands for the columns within it.
    Title(Key),
    /// From 0.
    Index(usize),
}

impl ColumnName {
    pub fn titled(title: &str) -> Self {
        Self::Title(Key::new(title))
    }

    /// The columns of this very name. Letter case matters only between two that differ in nothing else.
    pub fn own_columns(&self, header: &Row) -> Vec<usize> {
        match self {
            Self::Title(title) => {
                let mut columns = columns_titled(&title.text, header);
                let is_exact = |&column: &usize| header.text(column) == title.text;
                if columns.iter().any(is_exact) {
                    columns.retain(is_exact);
                }
                columns
            }
            // A row of one cell is a title above the header.
            &Self::Index(column) if column < header.width && header.texts().count() > 1 => {
                vec![column]
            }
            Self::Index(_) => Vec::new(),
        }
    }

    /// Its own columns and those within it, such as `armor_class.0.value` within `armor_class`, in order.
    pub fn columns(&self, header: &Row) -> Vec<usize> {
        let mut columns = self.own_columns(header);
        // Outside JSON, `HP.1` beside `HP` is how a script numbers a repeated title.
        if let Self::Title(title) = self
            && (header.is_json || columns.is_empty())
        {
            let prefix = comparable(&title.text) + ".";
            let is_within = |text: &str| {
                let path = comparable(text);
                path.strip_prefix(&prefix)
                    .is_some_and(|rest| !rest.is_empty() && !rest.starts_with(' '))
            };
            let within = header.cells().filter(|(_, text)| is_within(text));
            columns.extend(within.map(|(column, _)| column));
            columns.sort_unstable();
        }
        columns
    }
}

/// The columns that have this title, in any letter case.
pub(super) fn columns_titled(title: &str, header: &Row) -> Vec<usize> {
    let wanted = comparable(title);
    let alike = header
        .cells()
        .filter(|(_, text)| comparable(text) == wanted);
    alike.map(|(column, _)| column).collect()
}

/// A title or a key as it is compared: in lower case, with single spaces.
pub(crate) fn comparable(title: &str) -> String {
    folded(title)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
