//! Keys and words as users type them.

use unicode_normalization::UnicodeNormalization;

use crate::text::{quoted, shortened};

/// These caps keep a message prompt beside a vast bestiary.
const WORDS_COMPARED: usize = 20_000;
const LETTERS_COMPARED: usize = 60;

/// A word is suggested only above this Jaro-Winkler likeness.
const MINIMUM_LIKENESS: f64 = 0.82;
/// One wrong, missing or swapped letter counts as at least this, however short the word.
const LIKENESS_OF_ONE_TYPO: f64 = 0.85;

/// With no more known words than this, a message lists them all.
const WORDS_LISTED: usize = 12;
const LETTERS_LISTED: usize = 34;

/// The known word that `word` is most like, if it is much like any.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let start_of = |word: &str| folded(&word.chars().take(LETTERS_COMPARED).collect::<String>());
    let typed = start_of(word);

    let others = known.into_iter().filter(|&name| name != word);
    others
        .take(WORDS_COMPARED)
        .map(|name| (likeness(&typed, &start_of(name)), name))
        .filter(|&(likeness, _)| likeness > MINIMUM_LIKENESS)
        .min_by(|(a, _), (b, _)| b.total_cmp(a))
        .map(|(_, name)| name)
}

fn likeness(typed: &str, known: &str) -> f64 {
    let likeness = strsim::jaro_winkler(typed, known);
    let is_one_typo = typed.chars().count() > 1 && strsim::osa_distance(typed, known) == 1;
    if is_one_typo {
        likeness.max(LIKENESS_OF_ONE_TYPO)
    } else {
        likeness
    }
}

/// Says that `word` is no known `kind`, and suggests one that is near, or lists them if they are few.
pub(crate) fn unknown<'a>(
    kind: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let others = known.into_iter().filter(|&name| name != word);
    let known: Vec<&str> = others.take(WORDS_COMPARED).collect();

    let message = format!("unknown {kind} {}", quoted(word));
    match nearest(word, known.iter().copied()) {
        Some(name) => format!("{message}; did you mean {}?", quoted(name)),
        None if known.is_empty() => format!("{message}; none is defined"),
        None if known.len() <= WORDS_LISTED => {
            let names: Vec<_> = known
                .iter()
                .map(|name| shortened(name, LETTERS_LISTED))
                .collect();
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
