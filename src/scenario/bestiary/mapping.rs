//! Which of a table's columns hold what.

use encoding_rs::Encoding;

use crate::input::{Grid, InputError, Row, folded, unknown};
use crate::rules::Stat;
use crate::scenario::blueprint::{Key, OwnRules};
use crate::text::quoted;

/// What a column can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Name,
    Extends,
    Cargo,
    Portrait,
    Stat(Stat),
    MaxLife,
    Moves,
    /// By its place among those that the scenario declares.
    Trait(usize),
}

impl Field {
    /// Each with its key, which is also the title under which it is read unasked.
    pub fn all(rules: Option<&OwnRules>) -> impl Iterator<Item = (Self, &str)> {
        let others = [
            (Self::Name, "name"),
            (Self::Extends, "extends"),
            (Self::Cargo, "cargo"),
            (Self::Portrait, "portrait"),
            (Self::MaxLife, "max_life"),
            (Self::Moves, "moves"),
        ];
        let traits = rules
            .into_iter()
            .flat_map(|rules| &rules.traits)
            .enumerate();
        (Stat::ALL
            .map(|stat| (Self::Stat(stat), stat.name()))
            .into_iter()
            .chain(others))
        .chain(traits.map(|(index, (key, _))| (Self::Trait(index), key.text.as_str())))
    }

    /// Those that a title alone selects.
    pub(super) fn by_title(rules: Option<&OwnRules>) -> impl Iterator<Item = (Self, &str)> {
        // Without rules of its own, a scenario's sheet may well have these for some other game.
        Self::all(rules).filter(move |(field, _)| {
            rules.is_some() || !matches!(field, Self::MaxLife | Self::Moves)
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ColumnName {
    Title(Key),
    /// From 0.
    Place(usize),
}

impl ColumnName {
    pub(super) fn places(&self, header: &Row) -> Vec<usize> {
        match self {
            Self::Title(title) => {
                let (alike, is_exact) = (titled(header, &title.text), |&at: &usize| {
                    header.text(at) == title.text
                });
                if alike.iter().any(is_exact) {
                    alike.into_iter().filter(is_exact).collect()
                } else {
                    alike
                }
            }
            Self::Place(place) => {
                let is_wide = header.texts().filter(|title| !title.is_empty()).count() > 1;
                Vec::from_iter((is_wide && *place < header.cells.len()).then_some(*place))
            }
        }
    }
}

/// A title as it is compared.
pub(super) fn plain(title: &str) -> String {
    folded(title)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn titled(header: &Row, title: &str) -> Vec<usize> {
    let wanted = plain(title);
    header
        .texts()
        .enumerate()
        .filter(|(_, title)| plain(title) == wanted)
        .map(|(place, _)| place)
        .collect()
}

/// A scenario's `bestiary`.
#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub file: Key,
    pub sheet: Option<String>,
    pub encoding: Option<&'static Encoding>,
    /// Empty for the column `creature`, or failing that `name`.
    pub key: Vec<ColumnName>,
    pub extends: Option<Key>,
    /// `None` turns off a column that its title would select.
    pub columns: Vec<(Field, Option<ColumnName>)>,
}

/// A mapping, fitted to a header.
pub(super) struct Layout {
    pub header: Row,
    pub key: Vec<usize>,
    pub fields: Vec<(Field, usize)>,
    /// Whether the scenario says which columns it wants.
    is_mapped: bool,
}

impl Layout {
    /// Whether a value in this column shows that cells have slipped. An untitled first one holds row numbers.
    pub fn is_off_limits(&self, column: usize) -> bool {
        column >= self.header.cells.len()
            || (!self.is_mapped && column > 0 && self.header.text(column).is_empty())
    }

    fn ignored_columns(&self) -> Option<InputError> {
        const NAMED: usize = 20;
        let is_read = |place| {
            self.key.contains(&place) || self.fields.iter().any(|&(_, column)| column == place)
        };
        let ignored = self
            .header
            .texts()
            .enumerate()
            .filter(|&(place, title)| !title.is_empty() && !is_read(place));
        let mut titles: Vec<String> = ignored
            .map(|(_, title)| quoted(title))
            .take(NAMED + 1)
            .collect();
        let more = if titles.len() > NAMED {
            " and more"
        } else {
            ""
        };
        titles.truncate(NAMED);
        (!titles.is_empty() && !self.is_mapped)
            .then(|| InputError::new(format!("ignoring the columns {}{more}", titles.join(", "))))
    }
}

impl Mapping {
    pub fn of_file(file: Key) -> Self {
        Self {
            file,
            sheet: None,
            encoding: None,
            key: Vec::new(),
            extends: None,
            columns: Vec::new(),
        }
    }

    fn named(&self) -> impl Iterator<Item = &ColumnName> {
        self.key.iter().chain(
            self.columns
                .iter()
                .filter_map(|(_, column)| column.as_ref()),
        )
    }

    /// Finds the table in a file, and says what it passes over.
    pub(super) fn locate<'g>(
        &self,
        grids: &'g [Grid],
        rules: Option<&OwnRules>,
    ) -> Result<(&'g Grid, Layout, Vec<InputError>), InputError> {
        let headed = |grid: &'g Grid| {
            Some((
                grid,
                grid.opening_rows().find(|row| self.is_header(row, rules))?,
            ))
        };
        let mut found: Vec<(&Grid, Row)> = grids.iter().filter_map(headed).collect();
        // Sheets keep their order, and of delimiters the one that meets a header first wins.
        found.sort_by_key(|(grid, header)| grid.delimiter().map(|_| header.number));
        let mut found = found.into_iter();
        let (grid, header) = found.next().ok_or_else(|| self.why_no_header(grids))?;
        let layout = self.layout(header, rules)?;
        let rival = grid
            .sheet_name()
            .zip(found.next().and_then(|(other, _)| other.sheet_name()));
        let rival = rival.map(|(read, other)| {
            let (read, other) = (quoted(read), quoted(other));
            InputError::new(format!(
                "the sheet {other} has these columns too, and is not read; say sheet = {read} or {other}"
            ))
        });
        let warnings = layout.ignored_columns().into_iter().chain(rival).collect();
        Ok((grid, layout, warnings))
    }

    fn is_header(&self, row: &Row, rules: Option<&OwnRules>) -> bool {
        let has = |title: &str| !titled(row, title).is_empty();
        let is_telling = |field| {
            matches!(
                field,
                Field::Stat(_) | Field::Trait(_) | Field::Moves | Field::Extends
            )
        };
        self.named().all(|column| !column.places(row).is_empty())
            && (!self.key.is_empty() || has("creature") || has("name"))
            && (self.named().next().is_some()
                || self.extends.is_some()
                || Field::by_title(rules).any(|(field, title)| is_telling(field) && has(title)))
    }

    /// Names each column that is missing from the row that is most like a header.
    fn why_no_header(&self, grids: &[Grid]) -> InputError {
        let likeness = |row: &Row| {
            let words = row
                .texts()
                .filter(|text| text.starts_with(char::is_alphabetic))
                .count();
            (
                self.named()
                    .filter(|column| !column.places(row).is_empty())
                    .count(),
                words,
            )
        };
        let header = grids
            .iter()
            .flat_map(Grid::opening_rows)
            .min_by_key(|row| std::cmp::Reverse(likeness(row)));
        let header = header.unwrap_or_default();
        let missing = self
            .named()
            .filter(|column| column.places(&header).is_empty())
            .map(|column| match column {
                ColumnName::Title(title) => title.fault(unknown(
                    "column",
                    &title.text,
                    header.texts().filter(|title| !title.is_empty()),
                )),
                ColumnName::Place(place) => self
                    .file
                    .fault(format!("the table has no column {}", place + 1)),
            });
        InputError::together(missing).unwrap_or_else(|| {
            InputError::new(match self.named().next() {
                Some(_) => "no header row found with a creature or name column; say which column names the rows, as key = \"TITLE\"",
                None => "no header row found: it needs a creature (or name) column, and one such as life or extends; `dwemthy new FILE --from TABLE` maps other headers",
            })
        })
    }

    fn layout(&self, header: Row, rules: Option<&OwnRules>) -> Result<Layout, InputError> {
        let only = |places: Vec<usize>| match places[..] {
            [first, second, ..] => Err(InputError::at(
                header.spot(0, second),
                format!(
                    "the column {} appears twice; to pick one, map it by its number, {} or {}",
                    quoted(header.text(second)),
                    first + 1,
                    second + 1
                ),
            )),
            _ => Ok(places.first().copied()),
        };
        let mut key = Vec::new();
        for column in &self.key {
            key.extend(only(column.places(&header))?);
        }
        for title in ["creature", "name"] {
            if key.is_empty() {
                key.extend(only(titled(&header, title))?);
            }
        }
        let mut fields = Vec::new();
        for (field, column) in &self.columns {
            let places = column
                .as_ref()
                .map(|column| column.places(&header))
                .unwrap_or_default();
            fields.extend(only(places)?.map(|place| (*field, place)));
        }
        let taken: Vec<usize> = key
            .iter()
            .copied()
            .chain(fields.iter().map(|&(_, place)| place))
            .collect();
        for (field, title) in Field::by_title(rules)
            .filter(|(field, _)| self.columns.iter().all(|(set, _)| set != field))
        {
            let places = titled(&header, title);
            if !places.iter().any(|place| taken.contains(place)) {
                fields.extend(only(places)?.map(|place| (field, place)));
            }
        }
        fields.sort_by_key(|&(_, place)| place);
        Ok(Layout {
            header,
            key,
            fields,
            is_mapped: !self.columns.is_empty(),
        })
    }
}
