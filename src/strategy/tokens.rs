//! Splits a line of a strategy into words, quoted keys and operators.

use crate::text::quoted;

const OPERATOR_CHARS: [char; 4] = ['<', '>', '=', '!'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RuleToken<'a> {
    Word(&'a str),
    /// Without its quotes.
    Quoted(&'a str),
    Operator(&'a str),
    /// Of a rule: a `;`, a comment, or the end of the line.
    End,
}

impl RuleToken<'_> {
    pub fn is_keyword(self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    /// The error for finding this token where something else was expected.
    pub fn instead_of(self, expected: &str) -> String {
        match self {
            Self::End => format!("expected {expected}, but the rule ends"),
            Self::Word(text) | Self::Quoted(text) | Self::Operator(text) => {
                format!("expected {expected}, not {}", quoted(text))
            }
        }
    }
}

pub(super) struct RuleTokens<'a> {
    rest: &'a str,
}

impl<'a> RuleTokens<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn next(&mut self) -> Result<RuleToken<'a>, String> {
        self.rest = self.rest.trim_start();
        match self.rest.chars().next() {
            None | Some('#') => {
                self.rest = "";
                Ok(RuleToken::End)
            }
            Some(';') => {
                self.rest = &self.rest[1..];
                Ok(RuleToken::End)
            }
            Some('"') => {
                let (inside, after) = self.rest[1..]
                    .split_once('"')
                    .ok_or("a quote opens and never closes")?;
                self.rest = after;
                Ok(RuleToken::Quoted(inside))
            }
            Some(first) if is_in_operator(first) => {
                Ok(RuleToken::Operator(self.take_while(is_in_operator)))
            }
            Some(_) => Ok(RuleToken::Word(self.take_while(is_in_word))),
        }
    }

    /// Takes the sign of `50 %`, if one comes next.
    pub fn take_percent_sign(&mut self) -> bool {
        let Some(after) = self.rest.trim_start().strip_prefix('%') else {
            return false;
        };
        self.rest = after;
        true
    }

    fn take_while(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

fn is_in_operator(character: char) -> bool {
    OPERATOR_CHARS.contains(&character)
}

fn is_in_word(character: char) -> bool {
    let is_punctuation = is_in_operator(character) || matches!(character, ';' | '#' | '"');
    !is_punctuation && !character.is_whitespace()
}
