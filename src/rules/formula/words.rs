//! The kinds of word in a formula.

/// The words that mean something in every formula.
pub(crate) const WORDS: [&str; 9] = [
    "roll", "min", "max", "if", "not", "and", "or", "target", "check",
];

/// The typographer's minus, which tables copied from books and web pages are full of.
pub(super) const MINUS_SIGN: &str = "−";

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
}

pub(crate) fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_') && word.chars().all(is_word_char)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The count, which may be empty, and the sides of a word such as `3d6`.
pub(super) fn split_dice(word: &str) -> Option<(&str, &str)> {
    word.split_once(['d', 'D'])
        .filter(|(count, sides)| (count.is_empty() || is_digits(count)) && is_digits(sides))
}

/// Whether a word such as `kh3` keeps the lowest dice, and how many, which may be empty.
pub(super) fn split_keep(word: &str) -> Option<(bool, &str)> {
    let (rule, count) = word.split_at_checked(2)?;
    let keeps_lowest = rule.eq_ignore_ascii_case("kl");
    let is_keep = keeps_lowest || rule.eq_ignore_ascii_case("kh");
    (is_keep && (count.is_empty() || is_digits(count))).then_some((keeps_lowest, count))
}

pub(crate) fn is_dice(word: &str) -> bool {
    split_dice(word).is_some()
}

/// The token that `text` opens with: a word, a run of signs such as `<=`, or one other character.
pub(super) fn first_token(text: &str) -> &str {
    let run_of = |is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let length = run_of(is_word_char)
        .max(run_of(|c| "<>=!".contains(c)))
        .max(run_of(|c| "&|".contains(c)))
        .max(text.chars().next().map_or(0, char::len_utf8));
    &text[..length]
}
