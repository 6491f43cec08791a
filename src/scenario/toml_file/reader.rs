//! TOML's values, read with their places for messages.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::input::{InputError, Spot, curly_quote_hint, unknown, whole_number};
use crate::scenario::blueprint::OwnRules;
use crate::scenario::key::{FormulaText, Key};
use crate::scenario::limits::{self, MAX_ARRAY};
use crate::text::{grouped, quoted, shortened};

pub(crate) type TomlValue<'a> = Spanned<DeValue<'a>>;
pub(crate) type TomlKey<'a> = Spanned<DeString<'a>>;

/// Characters are counted ahead at every so many bytes, so that a file of one vast line is no slower than another.
const STRIDE: usize = 64;

pub(crate) struct Reader<'a> {
    text: &'a str,
    /// Its number among a scenario's files.
    pub(super) file: u16,
    line_ends: Vec<usize>,

    /// For every [`STRIDE`] bytes.
    characters_before: Vec<usize>,
    /// Its traits are keys of a creature and of an item too.
    pub(in crate::scenario) rules: Option<OwnRules>,
}

/// Counts the bytes that start a character in UTF-8.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl<'a> Reader<'a> {
    pub fn open(text: &'a str) -> Result<(Self, DeTable<'a>), InputError> {
        let mut characters_before = vec![0];
        let mut total = 0;
        for stretch in text.as_bytes().chunks(STRIDE) {
            total += characters(stretch);
            characters_before.push(total);
        }
        let reader = Self {
            text,
            file: 0,
            line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(),
            characters_before,
            rules: None,
        };
        reader.check_lists()?;
        let table = DeTable::parse(text).map_err(|error| reader.syntax_error(&error))?;
        Ok((reader, table.into_inner()))
    }

    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset)
    }

    pub fn spot<T>(&self, item: &Spanned<T>) -> Spot {
        let before = |at: usize| {
            self.characters_before[at / STRIDE]
                + characters(&self.text.as_bytes()[at - at % STRIDE..at])
        };
        let offset = item.span().start;
        let line = self.line(offset);
        let start = line
            .checked_sub(1)
            .map_or(0, |above| self.line_ends[above] + 1);
        Spot::Column {
            file: self.file,
            line: line as u32 + 1,
            column: (before(offset) - before(start)) as u32 + 1,
        }
    }

    pub fn name(&self, name: &TomlKey) -> Key {
        Key::at(self.spot(name), name.get_ref())
    }

    pub fn table<'v>(
        &self,
        what: &str,
        wanted: &str,
        value: &'v TomlValue,
    ) -> Result<&'v DeTable<'v>, InputError> {
        value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.mistyped(what, wanted, value))
    }

    pub fn list<'v, 't>(
        &self,
        what: &str,
        wanted: &str,
        value: &'v TomlValue<'t>,
    ) -> Result<&'v [TomlValue<'t>], InputError> {
        match value.get_ref().as_array() {
            Some(list) => Ok(list),
            None => Err(self.mistyped(what, wanted, value)),
        }
    }

    pub fn switch(&self, what: &str, value: &TomlValue) -> Result<bool, InputError> {
        let switch = value.get_ref().as_bool();
        switch.ok_or_else(|| self.mistyped(what, "true or false", value))
    }

    /// The choice whose name the value is.
    pub fn one_of<T: Copy, const COUNT: usize>(
        &self,
        what: &str,
        value: &TomlValue,
        choices: [T; COUNT],
        name: fn(T) -> &'static str,
    ) -> Result<T, InputError> {
        let word = self.text(what, value, limits::MAX_NAME)?;
        let choice = choices.into_iter().find(|&choice| name(choice) == word);
        choice.ok_or_else(|| self.fault(value, unknown(what, word, choices.map(name))))
    }

    pub fn keys(&self, what: &str, values: &[TomlValue]) -> Result<Vec<Key>, InputError> {
        values.iter().map(|value| self.key(what, value)).collect()
    }

    pub fn formula(&self, what: &str, value: &TomlValue) -> Result<FormulaText, InputError> {
        let spot = self.spot(value);
        match value.get_ref() {
            DeValue::String(text) => {
                let source = &self.text[value.span()];
                let is_multiline = source.starts_with("\"\"\"") || source.starts_with("'''");
                let quotes = if is_multiline { 3 } else { 1 };
                // TOML drops a line break that follows the quotes.
                let opening = quotes + usize::from(source[quotes..].starts_with('\n'));
                Ok(FormulaText {
                    text: text.as_ref().into(),
                    spot: spot.after(&source[..opening]),
                })
            }
            DeValue::Integer(_) | DeValue::Float(_) => Ok(FormulaText {
                text: self.number(what, value, Ok)?.to_string(),
                spot,
            }),
            _ => Err(self.mistyped(
                what,
                "a whole number, or a formula in quotes such as \"2d6 + 1\"",
                value,
            )),
        }
    }

    pub fn fault<T>(&self, item: &Spanned<T>, cause: impl Into<String>) -> InputError {
        InputError::at(self.spot(item), cause)
    }

    /// Counts by the tokens alone, since parsing an overlong list takes fifty times its size in memory.
    fn check_lists(&self) -> Result<(), InputError> {
        const DEEPEST: usize = 100;
        // For each open bracket or brace: where it is, and the commas in it that a value has followed.
        let mut open: Vec<(usize, u64)> = Vec::new();
        let mut follows_comma = false;
        for token in toml_parser::Source::new(self.text).lex() {
            let fault =
                |offset, cause| InputError::at(Spot::Line(self.line(offset) as u32 + 1), cause);
            match (token.kind(), open.last_mut()) {
                (TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment, _) => continue,
                (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => _ = open.pop(),
                (_, Some((start, commas))) if follows_comma => {
                    *commas += 1;
                    if *commas >= u64::from(MAX_ARRAY) {
                        return Err(fault(
                            *start,
                            format!(
                                "this list is longer than the limit of {} entries",
                                grouped(MAX_ARRAY)
                            ),
                        ));
                    }
                }
                _ => {}
            }
            if matches!(
                token.kind(),
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket
            ) {
                open.push((token.span().start(), 0));
            }
            if open.len() > DEEPEST {
                return Err(fault(
                    token.span().start(),
                    "not valid TOML: brackets open and never close".into(),
                ));
            }
            follows_comma = token.kind() == TokenKind::Comma;
        }
        Ok(())
    }

    fn syntax_error(&self, error: &toml::de::Error) -> InputError {
        let span = error.span().unwrap_or_default();
        let line = self.line(span.start);
        let source = self.text.lines().nth(line).unwrap_or_default();
        let mut cause = format!("not valid TOML: {}", shortened(error.message(), 160));
        if let Some(hint) = curly_quote_hint(source) {
            cause = format!("not valid TOML: {hint}");
        } else if source.contains('\u{A0}') {
            cause = "not valid TOML: the line holds a no-break space; use plain spaces".into();
        } else if let Some(word) = self.text.get(span).filter(|word| !word.trim().is_empty()) {
            cause = format!("{cause}, at {}", quoted(word));
        }
        InputError::at(Spot::Line(line as u32 + 1), cause)
    }

    pub fn mistyped(&self, what: &str, wanted: &str, value: &TomlValue) -> InputError {
        let written = shortened(self.text.get(value.span()).unwrap_or_default(), 40);
        self.fault(
            value,
            format!(
                "{what} must be {wanted}, not the {} {written}",
                value.get_ref().type_str()
            ),
        )
    }

    pub fn text<'v>(
        &self,
        what: &str,
        value: &'v TomlValue,
        limit: usize,
    ) -> Result<&'v str, InputError> {
        let text = value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.mistyped(what, "text in quotes", value))?;
        limits::check_length(what, text, limit).map_err(|cause| self.fault(value, cause))?;
        Ok(text)
    }

    pub fn path<'v>(&self, what: &str, value: &'v TomlValue) -> Result<&'v str, InputError> {
        const MAX_PATH: usize = 4096;
        self.text(what, value, MAX_PATH)
    }

    /// A reference. One that is too long is left to fail as unknown, which quotes its start.
    pub fn key(&self, what: &str, value: &TomlValue) -> Result<Key, InputError> {
        Ok(Key::at(
            self.spot(value),
            self.text(what, value, usize::MAX)?,
        ))
    }

    pub fn number<T>(
        &self,
        what: &str,
        value: &TomlValue,
        check: impl Fn(i64) -> Result<T, String>,
    ) -> Result<T, InputError> {
        if let Some(number) = value
            .get_ref()
            .as_float()
            .and_then(|float| whole_number(float.as_str()))
        {
            return check(number).map_err(|cause| self.fault(value, cause));
        }
        let integer = value
            .get_ref()
            .as_integer()
            .ok_or_else(|| self.mistyped(what, "a whole number", value))?;
        i64::from_str_radix(integer.as_str(), integer.radix())
            .map_err(|_| format!("{what} is far past its limit: {}", quoted(integer.as_str())))
            .and_then(check)
            .map_err(|cause| self.fault(value, cause))
    }
}

/// A list's values, or a lone value as a list of one.
pub(super) fn one_or_many<'v, 't>(value: &'v TomlValue<'t>) -> &'v [TomlValue<'t>] {
    match value.get_ref().as_array() {
        Some(list) => list,
        None => std::slice::from_ref(value),
    }
}
