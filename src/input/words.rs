//! Keys and words as users type them.

use unicode_normalization::UnicodeNormalization;

use crate::text::{quoted, shortened};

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
