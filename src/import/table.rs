//! Finds the table in a file that nobody has mapped, and offers its columns by their titles.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use super::column::{MeasuredColumn, NamedColumn};
use super::titles::{self, Synonyms, TitleFit, TitleWords, is_list_index};
use crate::input::{InputError, Row, TableGrid};
use crate::scenario::bestiary::{
    CellFault, CellReading, CellValue, ColumnName, DecimalMark, TableFormat,
};

/// How many rows a column is judged by.
const ROWS_SAMPLED: usize = 1_000;
/// How many cells of a row decide whether it is the header.
const TITLES_COMPARED: usize = 2_000;
/// How many columns of one kind are tried.
const COLUMNS_TRIED: usize = 20;
/// How many are looked through where no title helps.
const COLUMNS_LISTED: usize = 200;

/// A table, and what its user has said of it. The rest is guessed.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableChoice {
    pub path: PathBuf,
    pub sheet: Option<String>,
    pub encoding: Option<String>,
    /// `.` or `,`.
    pub decimal: Option<String>,
    /// Titles, or numbers from 1.
    pub key: Vec<String>,
}

pub(super) struct MonsterTable<'g> {
    pub grid: &'g TableGrid,
    pub format: TableFormat,
    pub rows: Vec<Cow<'g, Row>>,
    headings: Vec<Heading>,
}

/// A column's title, or the path of a JSON list or object.
struct Heading {
    title: String,
    words: TitleWords,
    /// A list or an object has none of its own.
    column: Option<usize>,
}

impl<'g> MonsterTable<'g> {
    pub fn find(grids: &'g [TableGrid], decimal: Option<DecimalMark>) -> Result<Self, InputError> {
        let candidates = grids.iter().flat_map(header_candidates);
        let best = candidates.min_by_key(|candidate| Reverse(candidate.merit));
        let HeaderCandidate { grid, header, .. } = best.ok_or_else(|| {
            InputError::new("no table found: it needs a header row, and below it a row for each creature, with numbers")
        })?;

        let rows = grid.rows_below(&header).collect::<Result<_, _>>()?;
        let decimal = decimal.unwrap_or_else(|| DecimalMark::of_table(grid, &header));
        Ok(Self {
            grid,
            rows,
            headings: headings(&header),
            format: TableFormat { header, decimal },
        })
    }

    pub fn header(&self) -> &Row {
        &self.format.header
    }

    /// Rows from all over the table, which may well be sorted by strength.
    pub fn sample(&self) -> Vec<&Row> {
        let step = self.rows.len().div_ceil(ROWS_SAMPLED).max(1);
        self.rows.iter().step_by(step).map(|row| &**row).collect()
    }

    /// The columns, lists and objects with such a title, the best first.
    pub fn titled(&self, synonyms: Synonyms) -> Vec<(TitleFit, NamedColumn)> {
        let fitting = self
            .headings
            .iter()
            .filter_map(|heading| Some((heading.words.fit(synonyms)?, heading)));
        let mut found: Vec<(TitleFit, &Heading)> = fitting.collect();
        found.sort_by_key(|&(fit, _)| fit);
        found.truncate(COLUMNS_TRIED);
        found
            .into_iter()
            .map(|(fit, heading)| (fit, self.name_of(heading)))
            .collect()
    }

    /// Every column, list and object that is not within another.
    pub fn outermost(&self) -> impl Iterator<Item = NamedColumn> {
        let is_outermost =
            |heading: &&Heading| !self.header().is_json || !heading.title.contains('.');
        let outermost = self
            .headings
            .iter()
            .filter(is_outermost)
            .take(COLUMNS_LISTED);
        outermost.map(|heading| self.name_of(heading))
    }

    /// The columns that are within no list.
    pub fn plain_columns(&self) -> impl Iterator<Item = usize> {
        let untitled_first = self.header().text(0).is_empty().then_some(0);
        let titled = self.headings.iter().filter_map(|heading| heading.column);
        untitled_first
            .into_iter()
            .chain(titled)
            .take(COLUMNS_LISTED)
    }

    /// A column goes by its number if its title doesn't single it out.
    pub fn named(&self, column: usize) -> NamedColumn {
        let title = self.header().text(column);
        let by_title = ColumnName::titled(title);
        let name = if by_title.own_columns(self.header()) == [column] {
            by_title
        } else {
            ColumnName::Index(column)
        };
        NamedColumn {
            title: title.into(),
            name,
        }
    }

    pub fn measure(&self, alternatives: &[NamedColumn], reading: CellReading) -> MeasuredColumn {
        MeasuredColumn::new(alternatives.to_vec(), reading, &self.sample(), &self.format)
    }

    fn name_of(&self, heading: &Heading) -> NamedColumn {
        match heading.column {
            Some(column) => self.named(column),
            None => NamedColumn {
                title: heading.title.clone(),
                name: ColumnName::titled(&heading.title),
            },
        }
    }
}

fn headings(header: &Row) -> Vec<Heading> {
    let mut headings = Vec::new();
    let mut seen: HashSet<&str> = header.texts().collect();
    let mut add = |title: &str, column| {
        let words = TitleWords::of(title);
        headings.extend(words.map(|words| Heading {
            title: title.into(),
            words,
            column,
        }));
    };

    for (column, title) in header.cells() {
        // A script that flattens JSON into a sheet leaves such paths too.
        let is_path = header.is_json || title.split('.').any(is_list_index);
        for (end, _) in title.match_indices('.') {
            let group = &title[..end];
            if is_path && !title[end + 1..].starts_with(' ') && seen.insert(group) {
                add(group, None);
            }
        }
        add(title, Some(column));
    }
    headings
}

struct HeaderCandidate<'g> {
    grid: &'g TableGrid,
    header: Row,
    merit: HeaderMerit,
}

/// The greatest is best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeaderMerit {
    is_visible_table: bool,
    signs_of_a_header: usize,
    /// Its titles, or in JSON its rows.
    size: usize,
}

/// The rows that could be a grid's header: those with titles, and a number somewhere below.
fn header_candidates(grid: &TableGrid) -> Vec<HeaderCandidate<'_>> {
    let has_number = |row: &Cow<Row>| row.texts().any(is_amount);
    let mut rows: Vec<Cow<Row>> = grid.header_candidates().collect();
    let rows_above_numbers = match grid {
        TableGrid::Json(_) => usize::from(grid.rows().flatten().any(|row| has_number(&row))),
        _ => rows.iter().rposition(has_number).unwrap_or(0),
    };
    rows.truncate(rows_above_numbers);

    let candidate = |row: Cow<Row>| {
        Some(HeaderCandidate {
            grid,
            merit: merit(grid, &row)?,
            header: row.into_owned(),
        })
    };
    rows.into_iter().filter_map(candidate).collect()
}

fn merit(grid: &TableGrid, row: &Row) -> Option<HeaderMerit> {
    let titles: Vec<&str> = row.texts().take(TITLES_COMPARED).collect();
    let words: Vec<TitleWords> = titles
        .iter()
        .filter_map(|title| TitleWords::of(title))
        .collect();
    let has = |synonyms| words.iter().any(|title| title.fit(synonyms).is_some());
    let has_life = has(titles::LIFE) || has(titles::HIT_DICE);
    let other_kinds = [
        titles::KEY,
        titles::ATTACK,
        titles::STRENGTH,
        titles::DAMAGE,
        titles::ARMOUR_CLASS,
    ];
    let known =
        2 * usize::from(has_life) + other_kinds.into_iter().filter(|&kind| has(kind)).count();

    let worded = titles.iter().filter(|title| !is_amount(title)).count();
    let has_untitled_column = titles.len() < row.width;
    let is_source_code = !row.is_json && titles.iter().any(|title| title.contains(['{', '}']));
    let has_titles = worded > 1 || (worded == 1 && known > 0 && has_untitled_column);
    if is_source_code || !has_titles {
        return None;
    }

    Some(HeaderMerit {
        is_visible_table: !grid.is_hidden() && known > 1,
        // A header seldom holds a number, and a monster's row nearly always does.
        signs_of_a_header: known + usize::from(worded == titles.len()),
        size: if row.is_json {
            grid.rows().count()
        } else {
            worded
        },
    })
}

pub(super) fn is_amount(text: &str) -> bool {
    // Any mark will do, to tell numbers from words.
    matches!(
        CellValue::read(text, DecimalMark::Point),
        Ok(_) | Err(CellFault::NotWhole)
    )
}
