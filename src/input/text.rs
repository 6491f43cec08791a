use std::borrow::Cow;
use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;

/// The text with control codes and direction overrides spelt out, so that a terminal only shows it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(unsafe_char) {
        return text.into();
    }
    let spelt = |c: char| if unsafe_char(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spelt).collect::<String>().into()
}

/// As [`printable`], but line breaks stay.
pub(crate) fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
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

/// Says that `word` is no known `kind`, and suggests the nearest one.
pub(crate) fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = folded(&word.chars().take(60).collect::<String>());
    let likeness = |name: &str| {
        let name = folded(&name.chars().take(60).collect::<String>());
        strsim::jaro_winkler(&typed, &name)
    };
    // The cap keeps the message prompt beside a vast bestiary.
    let known: Vec<_> =
        known.into_iter().filter(|&name| name != word).take(20_000).map(|name| (likeness(name), name)).collect();
    let message = format!("unknown {kind} {}", quoted(word));
    match known.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
        None => format!("{message}; none is defined"),
        Some(&(score, _)) if score < 0.7 && known.len() <= 10 => {
            let names: Vec<_> = known.iter().map(|(_, name)| shortened(name, 34)).collect();
            format!("{message}; did you mean one of {}?", names.join(", "))
        }
        Some((_, name)) => format!("{message}; did you mean {}?", quoted(name)),
    }
}

/// Names a curly quote in the line, which word processors put in for a straight one.
pub(crate) fn curly_quote_hint(line: &str) -> Option<String> {
    let quote = line.chars().find(|c| matches!(c, '\u{2018}'..='\u{201F}' | '«' | '»'))?;
    Some(format!("{quote} is a curly quote; use straight quotes (\")"))
}

/// A key as it is compared: in Unicode NFC.
pub(crate) fn normalised(key: &str) -> String {
    if key.is_ascii() { key.to_owned() } else { key.nfc().collect() }
}

/// A key as it is compared where letter case doesn't matter.
pub(crate) fn folded(key: &str) -> String {
    normalised(&key.to_lowercase())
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
    let decimals = if edge <= 0.0 { 0 } else { (2.0 - edge.log10().floor()).clamp(2.0, 8.0) as usize };
    format!("{:.decimals$}%", chance * 100.0)
}

fn reads_as_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// A cell that no spreadsheet runs as a formula.
pub(crate) fn spreadsheet_safe(text: &str) -> String {
    let text = printable(text);
    if reads_as_formula(&text) { format!("'{text}") } else { text.into_owned() }
}

/// Undoes [`spreadsheet_safe`].
pub(crate) fn spreadsheet_unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| reads_as_formula(rest)).unwrap_or(cell)
}

/// Reads a number from 0 to 1, or a percentage.
pub(crate) fn chance(text: &str) -> Result<f64, String> {
    let value = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |number| number.parse().map(|percent: f64| percent / 100.0));
    value
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| "it must be from 0 to 1, such as 0.6, or a percentage such as 60%".into())
}
