//! What can be told of a line before Rhai sees it.

use super::words::properties;

pub(crate) fn is_quit(line: &str) -> bool {
    let word = line.trim();
    word.eq_ignore_ascii_case("quit") || word.eq_ignore_ascii_case("exit")
}

/// Whether a bracket, a block comment or a backtick string is still open, so that more lines must follow.
pub(crate) fn is_unfinished(code: &str) -> bool {
    let mut open_brackets = 0_i64;
    let mut rest = code;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '(' | '[' | '{' => open_brackets += 1,
            ')' | ']' | '}' => open_brackets -= 1,
            '"' | '\'' => rest = after_string(rest, character),
            '`' => match rest.split_once('`') {
                Some((_, after)) => rest = after,
                None => return true,
            },
            '/' if rest.starts_with('/') => rest = rest.trim_start_matches(|c| c != '\n'),
            '/' if let Some(comment) = rest.strip_prefix('*') => match comment.split_once("*/") {
                Some((_, after)) => rest = after,
                None => return true,
            },
            _ => {}
        }
    }
    open_brackets > 0
}

/// What follows the closing quote. A string that has none ends with its line.
fn after_string(inside: &str, quote: char) -> &str {
    let mut characters = inside.chars();
    while let Some(character) = characters.next() {
        if character == quote || character == '\n' {
            break;
        }
        if character == '\\' {
            characters.next();
        }
    }
    characters.as_str()
}

/// Where the word that ends `line` starts, and the known words that it may be the start of.
pub(crate) fn complete<'a>(line: &str, vocabulary: &'a [String]) -> (usize, Vec<&'a str>) {
    let before = line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let typed = &line[before.len()..];

    let mut words: Vec<&str> = if before.ends_with('.') {
        properties().collect()
    } else {
        vocabulary.iter().map(String::as_str).collect()
    };
    words.retain(|word| word.starts_with(typed));
    (before.len(), words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_count_only_outside_strings_and_comments() {
        for code in [
            "f(",
            "[{}",
            "`a\n",
            "/* (",
            "/*/",
            "\"\\\"\" (",
            "// )\n(",
            "'a\n(",
        ] {
            assert!(is_unfinished(code), "{code}");
        }
        for code in [
            "",
            "f()",
            ")",
            "\"(\"",
            "'('",
            "`(`",
            "// (",
            "/* ( */",
            "a / b * c",
        ] {
            assert!(!is_unfinished(code), "{code}");
        }
    }
}
