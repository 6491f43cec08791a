//! Numbers and users' words, made fit for a terminal, a page or a spreadsheet.

use std::borrow::Cow;
use std::fmt::Display;

use serde::Serialize;

/// Control codes, direction overrides, and the two characters that XML forbids.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// The text with control codes and direction overrides spelt out, so that a terminal only shows it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spelt = |c: char| {
        if is_unsafe(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spelt).collect::<String>().into()
}

/// As [`printable`], but line breaks stay.
pub(crate) fn printable_lines(text: &str) -> String {
    text.split('\n')
        .map(printable)
        .collect::<Vec<_>>()
        .join("\n")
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
    for position in (first_digit + 1..text.len()).rev().skip(2).step_by(3) {
        text.insert(position, ',');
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
    let edge = chance.min(1.0 - chance) * 100.0;
    let decimals = if edge <= 0.0 {
        0
    } else {
        (2.0 - edge.log10().floor()).clamp(2.0, 8.0) as usize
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
    cell.strip_prefix('\'')
        .filter(|rest| reads_as_formula(rest))
        .unwrap_or(cell)
}

/// Rows as CSV text. Cells that hold users' words must be [`spreadsheet_safe`] already.
pub(crate) fn csv_text<R: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = R>,
) -> String {
    // The csv crate quotes only its own separator, but spreadsheets split at these others too.
    let cell = |cell: String| {
        if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell
        }
    };
    rows.into_iter()
        .map(|row| row.into_iter().map(cell).collect::<Vec<_>>().join(",") + "\n")
        .collect()
}

/// One line of JSON, in which whatever [`printable`] would spell out is escaped.
pub(crate) fn json_text(value: &impl Serialize) -> serde_json::Result<String> {
    let text = serde_json::to_string(value)?;
    if !text.contains(is_unsafe) {
        return Ok(text);
    }
    let escaped = |c: char| {
        if is_unsafe(c) {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    Ok(text.chars().map(escaped).collect())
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
