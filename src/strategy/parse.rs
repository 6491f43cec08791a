//! The text of a strategy.

use super::{Comparison, Condition, MAX_CONDITIONS, MAX_RULES, Rule, Subject};
use crate::input::{InputError, Spot, curly_quote_hint, unknown, whole_number};
use crate::rules::Move;
use crate::scenario::Catalogue;
use crate::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Operator(&'a str),
    End,
}

const OPERATOR_CHARS: [char; 4] = ['<', '>', '=', '!'];

/// The rest of one line.
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    fn next(&mut self) -> Result<Token<'a>, String> {
        self.0 = self.0.trim_start();
        let rest = self.0;
        Ok(match rest.chars().next() {
            None | Some('#') => {
                self.0 = "";
                Token::End
            }
            Some(';') => {
                self.take(1);
                Token::End
            }
            Some('"') => {
                let length = rest[1..].find('"').ok_or("a quote opens and never closes")?;
                Token::Quoted(&self.take(length + 2)[1..=length])
            }
            Some(c) if OPERATOR_CHARS.contains(&c) => {
                Token::Operator(self.take(rest.find(|c| !OPERATOR_CHARS.contains(&c)).unwrap_or(rest.len())))
            }
            Some(_) => {
                let ends = |c: char| c.is_whitespace() || OPERATOR_CHARS.contains(&c) || matches!(c, ';' | '#' | '"');
                Token::Word(self.take(rest.find(ends).unwrap_or(rest.len())))
            }
        })
    }
}

impl Token<'_> {
    fn is(self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    fn instead_of(self, expected: &str) -> String {
        match self {
            Self::End => format!("expected {expected}, but the rule ends"),
            Self::Word(text) | Self::Quoted(text) | Self::Operator(text) => {
                format!("expected {expected}, not {}", quoted(text))
            }
        }
    }
}

pub(super) fn rules(text: &str, catalogue: &Catalogue) -> Result<Vec<Rule>, InputError> {
    let mut rules = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let fault = |cause: String| {
            InputError::at(
                Spot::Line(number),
                curly_quote_hint(line).map_or(cause.clone(), |hint| format!("{cause} ({hint})")),
            )
        };
        let mut tokens = Tokens(line);
        while !tokens.0.is_empty() {
            rules.extend(rule(&mut tokens, catalogue).map_err(fault)?);
            if rules.len() > MAX_RULES {
                return Err(fault(format!("a strategy has at most {MAX_RULES} rules")));
            }
        }
    }
    if rules.is_empty() {
        return Err(InputError::new("the strategy has no rule; try one such as \"bomb; boomerang\""));
    }
    Ok(rules)
}

fn rule(tokens: &mut Tokens, catalogue: &Catalogue) -> Result<Option<Rule>, String> {
    let choice = match tokens.next()? {
        Token::End => return Ok(None),
        Token::Word(word) => {
            // A word alone may be a misspelt name of a whole strategy.
            let names =
                super::BUILT_IN.map(|(name, _)| name).into_iter().chain(["best"]).filter(|_| tokens.0.is_empty());
            Move::parse(word)
                .ok_or_else(|| unknown("move", word, Move::ALL.map(Move::name).into_iter().chain(names)))?
        }
        other => return Err(other.instead_of("a move")),
    };
    let mut conditions = Vec::new();
    loop {
        let keyword = if conditions.is_empty() { "if" } else { "and" };
        match tokens.next()? {
            Token::End => return Ok(Some(Rule { choice, conditions })),
            token if !token.is(keyword) => return Err(token.instead_of(&format!("\"{keyword}\" or \";\""))),
            _ if conditions.len() == MAX_CONDITIONS => {
                return Err(format!("a rule has at most {MAX_CONDITIONS} conditions"));
            }
            _ => conditions.push(condition(tokens, catalogue)?),
        }
    }
}

fn condition(tokens: &mut Tokens, catalogue: &Catalogue) -> Result<Condition, String> {
    let subject = match tokens.next()? {
        token @ Token::Word(word) => (Subject::ALL.into_iter().find(|subject| token.is(subject.name())))
            .ok_or_else(|| unknown("condition", word, Subject::ALL.map(Subject::name)))?,
        other => return Err(other.instead_of("a condition such as life < 20")),
    };
    let token = tokens.next()?;
    let comparison = match token {
        Token::Operator(symbol) => Comparison::parse(symbol),
        _ => None,
    };
    let comparison = comparison.ok_or_else(|| token.instead_of("one of < <= == != >= >"))?;
    let value = match (subject, tokens.next()?) {
        (Subject::Foe, _) if !matches!(comparison, Comparison::Equal | Comparison::Unequal) => {
            return Err("foe is compared only by == or !=".into());
        }
        (Subject::Foe, Token::Word(key) | Token::Quoted(key)) => catalogue.find_folded(key)?.0.into(),
        (Subject::Foe, other) => return Err(other.instead_of("a creature's key")),
        (_, token @ Token::Word(word)) => {
            whole_number(word).ok_or_else(|| token.instead_of("a whole number of at most 18 digits"))?
        }
        (_, other) => return Err(other.instead_of("a whole number")),
    };
    Ok(Condition { subject, comparison, value })
}
