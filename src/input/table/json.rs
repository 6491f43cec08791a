//! Finds the tables in a JSON file, and lays each out with a column for every path, such as `base.HP`.

use std::collections::{BTreeMap, HashMap};

use super::json_value::OrderedJson;
use super::row::{CellContent, NamedRows, Row};
use super::workbook::index_of_sheet;
use crate::input::error::InputError;
use crate::input::spot::Spot;

/// The column that holds each entry's own key, where a table is an object of objects.
pub(crate) const JSON_KEY_TITLE: &str = "key";

/// How many objects a table may be wrapped in, as in `{"data": {"monsters": […]}}`.
const MAX_WRAPPERS: usize = 3;
/// A scenario could not name a longer path, so it gets no column.
const MAX_PATH_BYTES: usize = 400;

/// Tells JSON from delimited text, whose title may start with a bracket too.
pub(super) fn looks_like_json(text: &str) -> bool {
    // JSON allows no comment or Markdown fence, but its error will say where that is.
    let mut text = text.trim_start();
    while (text.starts_with("//") || text.starts_with("```"))
        && let Some((_, rest)) = text.split_once('\n')
    {
        text = rest.trim_start();
    }

    if let Some(list) = text.strip_prefix('[') {
        let first_item = list.trim_start();
        first_item.starts_with(['{', '[', ']']) || first_item.starts_with("null")
    } else if let Some(object) = text.strip_prefix('{') {
        object.starts_with(|c: char| c == '"' || c == '}' || c.is_whitespace())
    } else {
        false
    }
}

/// Every table in the text, or the one whose path is `wanted`.
pub(super) fn tables(text: &str, wanted: Option<&str>) -> Result<Vec<NamedRows>, InputError> {
    let root = parse(text)?;
    let mut tables = Vec::new();
    collect_tables(&root, &mut Vec::new(), &mut tables);

    // A file of one creature may well hold lists of objects too, such as its actions.
    let has_name = |members: &[(String, OrderedJson)]| {
        members
            .iter()
            .any(|(key, _)| key.eq_ignore_ascii_case("name"))
    };
    if root.members().is_some_and(has_name) {
        tables.push(table_of(&[], [(None, &root)]));
    }

    if tables.is_empty() {
        return Err(InputError::new(
            "this JSON holds no table: it needs a list of objects, or an object of them",
        ));
    }
    if let Some(wanted) = wanted {
        tables.retain(|table| table.name.is_some());
        let names: Vec<&str> = tables
            .iter()
            .filter_map(|table| table.name.as_deref())
            .collect();
        let index = index_of_sheet(wanted, &names)?;
        return Ok(vec![tables.swap_remove(index)]);
    }
    Ok(tables)
}

/// Several values in a row, as in JSON Lines, make a list.
fn parse(text: &str) -> Result<OrderedJson, InputError> {
    let values = serde_json::Deserializer::from_str(text).into_iter();
    let mut values: Vec<OrderedJson> = values.collect::<Result<_, _>>().map_err(|error| {
        let message = error.to_string();
        let cause = message
            .split_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        let spot = Spot::Line(error.line() as u32);
        InputError::at(
            spot,
            format!("not valid JSON, at column {}: {cause}", error.column()),
        )
    })?;

    if values.len() == 1 {
        Ok(values.remove(0))
    } else {
        Ok(OrderedJson::List(values))
    }
}

fn collect_tables<'a>(
    value: &'a OrderedJson,
    path: &mut Vec<&'a str>,
    tables: &mut Vec<NamedRows>,
) {
    let members = match value {
        OrderedJson::Scalar(_) => return,
        OrderedJson::List(items) => {
            if items.iter().any(|item| item.members().is_some()) {
                tables.push(table_of(path, items.iter().map(|item| (None, item))));
            }
            return;
        }
        OrderedJson::Object(members) => members,
    };

    let tables_before = tables.len();
    let are_entries = are_alike(members);
    for (key, member) in members {
        let is_entry = are_entries && member.members().is_some();
        if !is_entry && path.len() < MAX_WRAPPERS {
            path.push(key);
            collect_tables(member, path, tables);
            path.pop();
        }
    }

    let is_creature = |member: &OrderedJson| {
        let is_scalar =
            |(_, field): &(String, OrderedJson)| matches!(field, OrderedJson::Scalar(_));
        member
            .members()
            .is_some_and(|fields| fields.iter().any(is_scalar))
    };
    let has_single_entry = matches!(&members[..], [(_, only)] if is_creature(only));
    let has_nothing_else =
        tables.len() == tables_before && members.iter().any(|(_, member)| is_creature(member));
    if are_entries || has_single_entry || has_nothing_else {
        let entries = members
            .iter()
            .map(|(key, member)| (Some(key.as_str()), member));
        tables.push(table_of(path, entries));
    }
}

/// Whether an object's members are entries of one table: most of them have some field in common.
fn are_alike(members: &[(String, OrderedJson)]) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for (key, _) in members
        .iter()
        .filter_map(|(_, member)| member.members())
        .flatten()
    {
        *counts.entry(key).or_default() += 1;
    }
    counts
        .values()
        .any(|&count| count > 1 && 2 * count > members.len())
}

/// `entries` each have their key, if they are an object's members. Whatever is no object is passed over, but numbered.
fn table_of<'a>(
    path: &[&str],
    entries: impl IntoIterator<Item = (Option<&'a str>, &'a OrderedJson)>,
) -> NamedRows {
    let mut columns = PathColumns::default();
    let mut rows = Vec::new();
    for (number, (key, entry)) in (1..).zip(entries) {
        if entry.members().is_none() {
            continue;
        }
        let mut cells = BTreeMap::new();
        if let Some(key) = key {
            cells.insert(
                columns.column_of(JSON_KEY_TITLE),
                CellContent::Text(key.into()),
            );
        }
        columns.flatten(entry, "", &mut cells);
        rows.push(json_row(number, cells));
    }

    rows.retain(|row| !row.is_blank());
    let titles = columns.titles.into_iter().map(CellContent::Text);
    rows.insert(0, json_row(0, titles.enumerate()));
    NamedRows {
        name: (!path.is_empty()).then(|| path.join(".")),
        is_hidden: false,
        rows,
    }
}

fn json_row(number: u32, cells: impl IntoIterator<Item = (usize, CellContent)>) -> Row {
    let mut row = Row::new(number, cells);
    row.is_json = true;
    row
}

/// Numbers paths in the order in which they are first met.
#[derive(Default)]
struct PathColumns {
    titles: Vec<String>,
    by_title: HashMap<String, usize>,
}

impl PathColumns {
    fn column_of(&mut self, path: &str) -> usize {
        if let Some(&column) = self.by_title.get(path) {
            return column;
        }
        let column = self.titles.len();
        self.titles.push(path.into());
        self.by_title.insert(path.into(), column);
        column
    }

    fn flatten(
        &mut self,
        value: &OrderedJson,
        path: &str,
        cells: &mut BTreeMap<usize, CellContent>,
    ) {
        if path.len() > MAX_PATH_BYTES {
            return;
        }
        let separator = if path.is_empty() { "" } else { "." };
        match value {
            OrderedJson::Scalar(content) => {
                cells.insert(self.column_of(path), content.clone());
            }
            OrderedJson::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.flatten(item, &format!("{path}{separator}{index}"), cells);
                }
            }
            OrderedJson::Object(members) => {
                for (key, member) in members {
                    self.flatten(member, &format!("{path}{separator}{key}"), cells);
                }
            }
        }
    }
}
