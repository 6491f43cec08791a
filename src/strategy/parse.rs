//! The text of a strategy.

use super::condition::SHARE_PARTS;
use super::{Condition, MAX_CONDITIONS, MAX_RULES, Rule, Subject};
use crate::input::{InputError, Spot, curly_quote_hint, folded, unknown, whole_number};
use crate::rules::Move;
use crate::rules::formula::Comparison;
use crate::scenario::Scenario;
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

    fn take_percent_sign(&mut self) -> bool {
        self.0
            .trim_start()
            .strip_prefix('%')
            .map(|rest| self.0 = rest)
            .is_some()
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
                let length = rest[1..]
                    .find('"')
                    .ok_or("a quote opens and never closes")?;
                Token::Quoted(&self.take(length + 2)[1..=length])
            }
            Some(c) if OPERATOR_CHARS.contains(&c) => Token::Operator(
                self.take(
                    rest.find(|c| !OPERATOR_CHARS.contains(&c))
                        .unwrap_or(rest.len()),
                ),
            ),
            Some(_) => {
                let ends = |c: char| {
                    c.is_whitespace() || OPERATOR_CHARS.contains(&c) || matches!(c, ';' | '#' | '"')
                };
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

/// Rules may name any of `moves`.
pub(super) fn rules(
    text: &str,
    scenario: &Scenario,
    moves: &[Move],
) -> Result<Vec<Rule>, InputError> {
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
            rules.extend(rule(&mut tokens, scenario, moves).map_err(fault)?);
            if rules.len() > MAX_RULES {
                return Err(fault(format!("a strategy has at most {MAX_RULES} rules")));
            }
        }
    }
    if rules.is_empty() {
        return Err(InputError::new(
            "the strategy has no rule; try one such as \"bomb; boomerang\"",
        ));
    }
    Ok(rules)
}

fn rule(tokens: &mut Tokens, scenario: &Scenario, moves: &[Move]) -> Result<Option<Rule>, String> {
    let choice = match tokens.next()? {
        Token::End => return Ok(None),
        Token::Word(word) => {
            // A word alone may be a misspelt name of a whole strategy.
            let names = super::BUILT_IN
                .map(|(name, _)| name)
                .into_iter()
                .chain(["best"])
                .filter(|_| tokens.0.is_empty());
            let keys = moves.iter().filter_map(|&id| scenario.move_key(id));
            match scenario.move_id(word) {
                Some(id) if moves.contains(&id) => id,
                Some(id) => return Err(scenario.rulebook().lacked(id, moves)),
                None => return Err(unknown("move", word, keys.chain(names))),
            }
        }
        other => return Err(other.instead_of("a move")),
    };
    let mut conditions = Vec::new();
    loop {
        let keyword = if conditions.is_empty() { "if" } else { "and" };
        match tokens.next()? {
            Token::End => return Ok(Some(Rule { choice, conditions })),
            token if !token.is(keyword) => {
                return Err(token.instead_of(&format!("\"{keyword}\" or \";\"")));
            }
            _ if conditions.len() == MAX_CONDITIONS => {
                return Err(format!("a rule has at most {MAX_CONDITIONS} conditions"));
            }
            _ => conditions.push(condition(tokens, scenario)?),
        }
    }
}

fn condition(tokens: &mut Tokens, scenario: &Scenario) -> Result<Condition, String> {
    let (rulebook, subjects) = (
        scenario.rulebook(),
        Subject::all(scenario.rulebook()).collect::<Vec<_>>(),
    );
    let (subject, name) = match tokens.next()? {
        Token::Word(word) => (subjects
            .iter()
            .find(|(_, name)| folded(name) == folded(word)))
        .ok_or_else(|| {
            unknown(
                "condition",
                word,
                subjects.iter().map(|(_, name)| name.as_str()),
            )
        })?,
        other => return Err(other.instead_of("a condition such as life < 20")),
    };
    let token = tokens.next()?;
    let comparison = match token {
        Token::Operator(symbol) => Comparison::parse(symbol),
        _ => None,
    };
    let comparison = comparison.ok_or_else(|| token.instead_of("one of < <= == != >= >"))?;
    let (subject, token) = (*subject, tokens.next()?);
    let is_share =
        matches!(token, Token::Word(word) if word.ends_with('%') || tokens.take_percent_sign());
    let value = match (subject, token) {
        (Subject::Foe | Subject::Intent, _)
            if !matches!(comparison, Comparison::Equal | Comparison::Unequal) =>
        {
            return Err(format!("{name} is compared only by == or !="));
        }
        (Subject::Foe, Token::Word(key) | Token::Quoted(key)) => {
            scenario.catalogue.find_folded(key)?.0.into()
        }
        (Subject::Foe, other) => return Err(other.instead_of("a creature's key")),
        (Subject::Intent, Token::Word(key) | Token::Quoted(key)) => rulebook
            .find(key)
            .ok_or_else(|| unknown("move", key, rulebook.keys()))?
            .0
            .into(),
        (Subject::Intent, other) => return Err(other.instead_of("a move's key")),
        (Subject::Life | Subject::FoeLife, Token::Word(word)) if is_share => {
            share(word.trim_end_matches('%')).ok_or_else(|| {
                token.instead_of("a percentage such as 50% or 12.5%, with at most 4 decimals")
            })?
        }
        _ if is_share => return Err("only life and foe_life are compared with a percentage".into()),
        (_, Token::Word(word)) => whole_number(word)
            .ok_or_else(|| token.instead_of("a whole number of at most 18 digits"))?,
        (_, other) => return Err(other.instead_of("a whole number")),
    };
    Ok(Condition {
        subject,
        comparison,
        value,
        is_share: is_share && matches!(subject, Subject::Life | Subject::FoeLife),
    })
}

fn share(percent: &str) -> Option<i64> {
    // Up to here a float holds every digit, and prints them again.
    const LARGEST: i64 = 1 << 49;
    let parts: i64 = whole_number(&format!("{percent}e{}", SHARE_PARTS.ilog10()))?;
    (0..LARGEST).contains(&parts).then_some(parts)
}
