//! Splits a line of a strategy into words, quoted keys and operators.

use crate::input::whole_number;
use crate::rules::formula::{Comparison, PARTS_OF_A_WHOLE};
use crate::text::quoted;

const OPERATOR_CHARS: [char; 4] = ['<', '>', '=', '!'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuleToken<'a> {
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

/// What a condition compares its subject with.
#[derive(Clone, Copy)]
pub(crate) enum RuleAmount {
    Number(i64),
    /// A percentage, in parts of [`PARTS_OF_A_WHOLE`].
    Share(i64),
}

pub(crate) struct RuleTokens<'a> {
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

    /// Takes a keyword, or else the end of the rule.
    pub(super) fn goes_on_with(&mut self, keyword: &str) -> Result<bool, String> {
        match self.next()? {
            RuleToken::End => Ok(false),
            token if token.is_keyword(keyword) => Ok(true),
            token => Err(token.instead_of(&format!("\"{keyword}\" or \";\""))),
        }
    }

    pub fn comparison(&mut self) -> Result<Comparison, String> {
        let token = self.next()?;
        if let RuleToken::Operator(symbol) = token
            && let Some(comparison) = Comparison::parse(symbol)
        {
            return Ok(comparison);
        }
        Err(token.instead_of("one of < <= == != >= >"))
    }

    /// Only a life or a chance `takes_share`.
    pub fn amount(&mut self, takes_share: bool) -> Result<RuleAmount, String> {
        let token = self.next()?;
        let RuleToken::Word(word) = token else {
            return Err(token.instead_of("a whole number"));
        };
        let is_share = word.ends_with('%') || self.take_percent_sign();
        if !is_share {
            let number = whole_number(word).map(RuleAmount::Number);
            return number.ok_or_else(|| token.instead_of("a whole number of at most 18 digits"));
        }
        if !takes_share {
            return Err("only life and foe_life are compared with a percentage".into());
        }
        let share = parts_of_percentage(word.trim_end_matches('%')).map(RuleAmount::Share);
        share.ok_or_else(|| {
            token.instead_of("a percentage such as 50% or 12.5%, with at most 4 decimals")
        })
    }

    /// Takes the sign of `50 %`, if one comes next.
    fn take_percent_sign(&mut self) -> bool {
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

pub(crate) const PARTS_PER_PERCENT: i64 = PARTS_OF_A_WHOLE as i64 / 100;

/// A percentage, without its sign, in [`PARTS_PER_PERCENT`].
fn parts_of_percentage(percentage: &str) -> Option<i64> {
    /// Up to here a float holds every digit, and prints them again.
    const LARGEST: i64 = 1 << 49;

    // An exponent shifts the decimal point with no rounding.
    let parts: i64 = whole_number(&format!("{percentage}e{}", PARTS_PER_PERCENT.ilog10()))?;
    (0..LARGEST).contains(&parts).then_some(parts)
}

pub(crate) fn share_text(parts: i64) -> String {
    format!("{}%", parts as f64 / PARTS_PER_PERCENT as f64)
}

fn is_in_operator(character: char) -> bool {
    OPERATOR_CHARS.contains(&character)
}

fn is_in_word(character: char) -> bool {
    let is_punctuation = is_in_operator(character) || matches!(character, ';' | '#' | '"');
    !is_punctuation && !character.is_whitespace()
}
