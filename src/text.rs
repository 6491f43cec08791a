//! Numbers and users' words, made fit for a terminal, a page or a spreadsheet.

use std::borrow::Cow;
use std::fmt::Display;

use serde::Serialize;

/// Control codes, direction overrides, and the two characters that XML forbids.
fn is_unsafe(character: char) -> bool {
    let breaks_or_turns_a_line =
        matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let is_forbidden_in_xml = matches!(character, '\u{FFFE}' | '\u{FFFF}');
    character.is_control() || breaks_or_turns_a_line || is_forbidden_in_xml
}

fn escape_unsafe(text: &str, escape: fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unsafe(character) {
            escaped += &escape(character);
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// The text with control codes and direction overrides spelt out, so that a terminal only shows it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape_unsafe(text, |character| character.escape_default().to_string())
}

/// As [`printable`], but line breaks stay.
pub(crate) fn printable_lines(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    lines.join("\n")
}

/// The printable text, cut to `limit` characters.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// A user's word for a message.
pub(crate) fn quoted(word: &str) -> String {
    format!("\"{}\"", shortened(word, 60))
}

/// An integer with commas between its thousands.
pub(crate) fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut group_start = text.len();
    while group_start > first_digit + 3 {
        group_start -= 3;
        text.insert(group_start, ',');
    }
    text
}

/// A count and its noun.
pub(crate) fn plural(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A chance as a percentage that rounds to neither 0 nor 100 unless it is so.
pub(crate) fn percent(chance: f64) -> String {
    let points_from_certainty = chance.min(1.0 - chance) * 100.0;
    let decimals = if points_from_certainty <= 0.0 {
        0
    } else {
        let for_three_figures = 2.0 - points_from_certainty.log10().floor();
        for_three_figures.clamp(2.0, 8.0) as usize
    };
    format!("{:.decimals$}%", chance * 100.0)
}

fn reads_as_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

/// A cell that no spreadsheet runs as a formula.
pub(crate) fn spreadsheet_safe(text: &str) -> String {
    let text = printable(text);
    if reads_as_formula(&text) {
        format!("'{text}")
    } else {
        text.into_owned()
    }
}

/// Undoes [`spreadsheet_safe`].
pub(crate) fn spreadsheet_unguarded(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if reads_as_formula(rest) => rest,
        _ => cell,
    }
}

/// Rows as CSV text. Cells that hold users' words must be [`spreadsheet_safe`] already.
pub(crate) fn csv_text<R: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = R>,
) -> String {
    let mut text = String::new();
    for row in rows {
        let cells: Vec<String> = row.into_iter().map(csv_cell).collect();
        text += &cells.join(",");
        text.push('\n');
    }
    text
}

/// The csv crate quotes only its own separator, but spreadsheets split at these others too.
pub(crate) fn csv_cell(cell: String) -> String {
    if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell
    }
}

/// One line of JSON, in which whatever [`printable`] would spell out is escaped.
pub(crate) fn json_text(value: &impl Serialize) -> serde_json::Result<String> {
    let text = serde_json::to_string(value)?;
    let escaped = escape_unsafe(&text, |character| {
        format!("\\u{:04x}", u32::from(character))
    });
    Ok(escaped.into_owned())
}

/// Cells for people to read, in a terminal, a page or the window. Users' words in them are [`printable`] already.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub caption: String,
    /// `<` or `>` for each column.
    pub align: String,
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(
        caption: &str,
        align: &str,
        titles: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let titles = titles.iter().map(|title| shortened(title, 40)).collect();
        Self {
            caption: caption.into(),
            align: align.into(),
            titles,
            rows: rows.into_iter().collect(),
        }
    }
}
