//! Keys and words as users type them.

use unicode_normalization::UnicodeNormalization;

use crate::text::{quoted, shortened};

/// The known word that `word` is most like, if it is much like any.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let start = |word: &str| folded(&word.chars().take(60).collect::<String>());
    let typed = start(word);
    let likeness = |name: &str| {
        let name = start(name);
        let is_one_slip = typed.chars().count() > 1 && strsim::osa_distance(&typed, &name) == 1;
        strsim::jaro_winkler(&typed, &name).max(if is_one_slip { 0.85 } else { 0.0 })
    };
    // The cap keeps the message prompt beside a vast bestiary.
    let scored = known
        .into_iter()
        .filter(|&name| name != word)
        .take(20_000)
        .map(|name| (likeness(name), name));
    scored
        .filter(|&(score, _)| score > 0.82)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// Says that `word` is no known `kind`, and suggests one that is near, or lists them if they are few.
pub(crate) fn unknown<'a>(
    kind: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<&str> = known
        .into_iter()
        .filter(|&name| name != word)
        .take(20_000)
        .collect();
    let message = format!("unknown {kind} {}", quoted(word));
    match nearest(word, known.iter().copied()) {
        Some(name) => format!("{message}; did you mean {}?", quoted(name)),
        None if known.is_empty() => format!("{message}; none is defined"),
        None if known.len() <= 12 => {
            let names: Vec<_> = known.iter().map(|name| shortened(name, 34)).collect();
            format!("{message}; it must be one of {}", names.join(", "))
        }
        None => message,
    }
}

/// Names a curly quote in the line, which word processors put in for a straight one.
pub(crate) fn curly_quote_hint(line: &str) -> Option<String> {
    let quote = line
        .chars()
        .find(|c| matches!(c, '\u{2018}'..='\u{201F}' | '«' | '»'))?;
    Some(format!(
        "{quote} is a curly quote; use straight quotes (\")"
    ))
}

/// A key as it is compared: in Unicode NFC.
pub(crate) fn normalised(key: &str) -> String {
    if key.is_ascii() {
        key.to_owned()
    } else {
        key.nfc().collect()
    }
}

/// A key as it is compared where letter case doesn't matter.
pub(crate) fn folded(key: &str) -> String {
    normalised(&key.to_lowercase())
}
