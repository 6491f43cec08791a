//! What can be told of a line before Rhai sees it.

pub(crate) fn is_quit(line: &str) -> bool {
    ["quit", "exit"]
        .iter()
        .any(|word| line.trim().eq_ignore_ascii_case(word))
}

/// Whether a bracket, a block comment or a backtick string is still open, so that more lines must follow.
pub(crate) fn is_unfinished(code: &str) -> bool {
    let mut depth = 0_i64;
    let mut chars = code.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '"' | '\'' => {
                while let Some(inner) = chars.next().filter(|&inner| inner != c && inner != '\n') {
                    if inner == '\\' {
                        chars.next();
                    }
                }
            }
            '`' if !chars.any(|inner| inner == '`') => return true,
            '/' if chars.next_if_eq(&'/').is_some() => {
                while chars.next_if(|&inner| inner != '\n').is_some() {}
            }
            '/' if chars.next_if_eq(&'*').is_some() => loop {
                match chars.next() {
                    None => return true,
                    Some('*') if chars.next_if_eq(&'/').is_some() => break,
                    Some(_) => {}
                }
            },
            _ => {}
        }
    }
    depth > 0
}

/// Where the word that ends `line` starts, and the known words that it may be the start of.
pub(crate) fn complete<'a>(line: &str, vocabulary: &'a [String]) -> (usize, Vec<&'a str>) {
    let start = line
        .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
        .len();
    let words: Box<dyn Iterator<Item = &str>> = if line[..start].ends_with('.') {
        Box::new(super::api::properties())
    } else {
        Box::new(vocabulary.iter().map(String::as_str))
    };
    (
        start,
        words
            .filter(|word| word.starts_with(&line[start..]))
            .collect(),
    )
}
