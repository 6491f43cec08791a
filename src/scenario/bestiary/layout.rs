//! Finds a table's header, and fits a mapping to it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

use super::cell::DecimalMark;
use super::mapping::{CellReading, ColumnName, CreatureField, Mapping, columns_titled};
use super::source::{CellSource, TableFormat};
use crate::input::{InputError, JSON_KEY_TITLE, Row, TableGrid, unknown};
use crate::scenario::blueprint::OwnRules;
use crate::text::quoted;

/// How many ignored columns a warning names.
const IGNORED_COLUMNS_NAMED: usize = 20;

/// A mapping, fitted to a header.
pub(super) struct TableLayout<'g> {
    pub grid: &'g TableGrid,
    pub format: TableFormat,
    pub key: Vec<usize>,
    /// In the order of their columns.
    pub fields: Vec<(CreatureField, CellSource)>,
    /// Whether the scenario says which columns it wants.
    is_mapped: bool,
    /// Another sheet that has the same columns.
    rival_sheet: Option<&'g str>,
}

impl<'g> TableLayout<'g> {
    pub fn find(
        grids: &'g [TableGrid],
        mapping: &Mapping,
        rules: Option<&OwnRules>,
    ) -> Result<Self, InputError> {
        let mut found: Vec<(&TableGrid, Cow<Row>)> = Vec::new();
        for grid in grids {
            let header = grid
                .header_candidates()
                .find(|row| is_header(row, mapping, rules));
            found.extend(header.map(|header| (grid, header)));
        }
        // Sheets keep their order, and of delimiters the one that meets a header first wins.
        found.sort_by_key(|(grid, header)| grid.delimiter().map(|_| header.number));

        let mut found = found.into_iter();
        let (grid, header) = found.next().ok_or_else(|| why_no_header(grids, mapping))?;
        let rival = found.find(|(other, _)| other.is_hidden() == grid.is_hidden());

        let key = key_columns(&header, mapping)?;
        let fields = field_sources(&header, mapping, rules, &key)?;
        let decimal = mapping
            .decimal
            .unwrap_or_else(|| DecimalMark::of_table(grid, &header));
        Ok(Self {
            grid,
            format: TableFormat {
                header: header.into_owned(),
                decimal,
            },
            key,
            fields,
            is_mapped: !mapping.columns.is_empty(),
            rival_sheet: rival.and_then(|(other, _)| other.sheet_name()),
        })
    }

    /// Whether a value in this column shows that cells have slipped. An untitled first one holds row numbers.
    pub fn is_off_limits(&self, column: usize) -> bool {
        let header = &self.format.header;
        let is_untitled = column > 0 && header.text(column).is_empty();
        column >= header.width || (is_untitled && !self.is_mapped)
    }

    /// What it passes over.
    pub fn warnings(&self) -> Vec<InputError> {
        let mut warnings = Vec::from_iter(self.ignored_columns());
        if let (Some(read), Some(other)) = (self.grid.sheet_name(), self.rival_sheet) {
            let read = quoted(read);
            let other = quoted(other);
            warnings.push(InputError::new(format!(
                "the sheet {other} has these columns too, and is not read; say sheet = {read} or {other}"
            )));
        }
        warnings
    }

    fn ignored_columns(&self) -> Option<InputError> {
        if self.is_mapped {
            return None;
        }
        let read = columns_in_use(&self.key, &self.fields);
        let mut ignored = self
            .format
            .header
            .cells()
            .filter(|(column, _)| !read.contains(column));
        let named = ignored.by_ref().take(IGNORED_COLUMNS_NAMED);
        let titles: Vec<String> = named.map(|(_, title)| quoted(title)).collect();
        if titles.is_empty() {
            return None;
        }
        let more = if ignored.next().is_some() {
            " and more"
        } else {
            ""
        };
        Some(InputError::new(format!(
            "ignoring the columns {}{more}",
            titles.join(", ")
        )))
    }
}

fn columns_in_use(key: &[usize], fields: &[(CreatureField, CellSource)]) -> HashSet<usize> {
    let of_fields = fields.iter().flat_map(|(_, source)| source.columns());
    key.iter().copied().chain(of_fields).collect()
}

/// The columns with the title that names the rows where the mapping doesn't say.
fn usual_key(header: &Row) -> Option<Vec<usize>> {
    let titles: &[&str] = if header.is_json {
        &["creature", JSON_KEY_TITLE, "name"]
    } else {
        &["creature", "name"]
    };
    let mut candidates = titles.iter().map(|title| columns_titled(title, header));
    candidates.find(|columns| !columns.is_empty())
}

fn is_header(row: &Row, mapping: &Mapping, rules: Option<&OwnRules>) -> bool {
    let has = |column: &ColumnName| !column.columns(row).is_empty();
    let has_key = !mapping.key.is_empty() || usual_key(row).is_some();
    if !has_key || !mapping.named_columns().all(has) {
        return false;
    }

    // A note above the header may hold the word `name` too.
    let is_telling = |field| {
        matches!(
            field,
            CreatureField::Stat(_)
                | CreatureField::Trait(_)
                | CreatureField::Moves
                | CreatureField::Extends
        )
    };
    let has_telling_title = || {
        let mut fields = CreatureField::read_by_title(rules).into_iter();
        fields.any(|(field, title)| is_telling(field) && has(&ColumnName::titled(title)))
    };
    mapping.named_columns().next().is_some() || mapping.extends.is_some() || has_telling_title()
}

/// Names each column that is missing from the row that is most like a header.
fn why_no_header(grids: &[TableGrid], mapping: &Mapping) -> InputError {
    let likeness = |row: &Row| {
        let present = mapping
            .named_columns()
            .filter(|column| !column.columns(row).is_empty());
        let words = row
            .texts()
            .filter(|text| text.starts_with(char::is_alphabetic));
        (present.count(), words.count())
    };
    let candidates = grids.iter().flat_map(TableGrid::header_candidates);
    // An empty file lacks every column.
    let header = candidates
        .min_by_key(|row| Reverse(likeness(row)))
        .unwrap_or_default();

    let missing = mapping
        .named_columns()
        .filter(|column| column.columns(&header).is_empty());
    let faults = missing.map(|column| match column {
        ColumnName::Title(title) => title.fault(unknown("column", &title.text, header.texts())),
        ColumnName::Index(index) => mapping
            .file
            .fault(format!("the table has no column {}", index + 1)),
    });
    InputError::together(faults).unwrap_or_else(|| {
        InputError::new(if mapping.named_columns().next().is_some() {
            "no header row found with a creature or name column; say which column names the rows, as key = \"TITLE\""
        } else {
            "no header row found: it needs a creature (or name) column, and one such as life or extends; `dwemthy new FILE --from TABLE` maps other headers"
        })
    })
}

fn key_columns(header: &Row, mapping: &Mapping) -> Result<Vec<usize>, InputError> {
    if mapping.key.is_empty() {
        let columns = usual_key(header).expect("a header has its key's columns");
        check_single(&columns, header)?;
        return Ok(columns);
    }

    let mut key = Vec::new();
    for name in &mapping.key {
        check_single(&name.own_columns(header), header)?;
        key.push(
            *name
                .columns(header)
                .first()
                .expect("a header has its key's columns"),
        );
    }
    Ok(key)
}

fn field_sources(
    header: &Row,
    mapping: &Mapping,
    rules: Option<&OwnRules>,
    key: &[usize],
) -> Result<Vec<(CreatureField, CellSource)>, InputError> {
    let mut fields = Vec::new();
    for (field, choice) in &mapping.columns {
        let Some(choice) = choice else {
            continue;
        };
        for name in &choice.columns {
            check_single(&name.own_columns(header), header)?;
        }
        fields.push((
            *field,
            CellSource::new(&choice.columns, choice.reading, header),
        ));
    }

    let taken = columns_in_use(key, &fields);
    for (field, title) in CreatureField::read_by_title(rules) {
        let name = ColumnName::titled(title);
        let columns = if header.is_json {
            name.columns(header)
        } else {
            name.own_columns(header)
        };
        let is_mentioned = mapping
            .columns
            .iter()
            .any(|(mentioned, _)| *mentioned == field);
        if is_mentioned || columns.is_empty() || columns.iter().any(|column| taken.contains(column))
        {
            continue;
        }
        check_single(&columns_titled(title, header), header)?;
        fields.push((field, CellSource::new(&[name], CellReading::Plain, header)));
    }

    fields.sort_by_key(|(_, source)| source.columns().next());
    Ok(fields)
}

/// Refuses a title that two columns have.
fn check_single(columns: &[usize], header: &Row) -> Result<(), InputError> {
    let [first, second, ..] = *columns else {
        return Ok(());
    };
    let cause = format!(
        "the column {} appears twice; to pick one, map it by its number, {} or {}",
        quoted(header.text(second)),
        first + 1,
        second + 1
    );
    Err(InputError::at(header.spot(0, second), cause))
}
