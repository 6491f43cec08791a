//! The grammar of a strategy: `MOVE if CONDITION and CONDITION; MOVE`.

use super::built_in::{BEST, BUILT_IN};
use super::condition::{Condition, PARTS_PER_PERCENT};
use super::rule::Rule;
use super::situation::ConditionSubject;
use super::tokens::{RuleToken, RuleTokens};
use crate::input::{InputError, Spot, curly_quote_hint, folded, unknown, whole_number};
use crate::rules::formula::Comparison;
use crate::rules::{Move, Rulebook};
use crate::scenario::Scenario;

const MAX_RULES: usize = 64;
const MAX_CONDITIONS: usize = 16;

/// The rules may name any of `moves`.
pub(super) fn parse_rules(
    text: &str,
    scenario: &Scenario,
    moves: &[Move],
) -> Result<Vec<Rule>, InputError> {
    let mut rules = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        RuleParser::new(line, scenario)
            .append_rules(moves, &mut rules)
            .map_err(|cause| InputError::at(Spot::Line(number), with_quote_hint(cause, line)))?;
    }
    if rules.is_empty() {
        return Err(InputError::new(
            "the strategy has no rule; try one such as \"bomb; boomerang\"",
        ));
    }
    Ok(rules)
}

/// What would follow the `if` of one rule, and nothing more.
pub(super) fn parse_conditions(text: &str, scenario: &Scenario) -> Result<Vec<Condition>, String> {
    RuleParser::new(text, scenario)
        .only_conditions()
        .map_err(|cause| with_quote_hint(cause, text))
}

fn with_quote_hint(cause: String, line: &str) -> String {
    match curly_quote_hint(line) {
        Some(hint) => format!("{cause} ({hint})"),
        None => cause,
    }
}

/// Reads one line. Its errors are bare causes.
struct RuleParser<'a> {
    tokens: RuleTokens<'a>,
    scenario: &'a Scenario,
}

impl<'a> RuleParser<'a> {
    fn new(line: &'a str, scenario: &'a Scenario) -> Self {
        Self {
            tokens: RuleTokens::new(line),
            scenario,
        }
    }

    fn append_rules(mut self, moves: &[Move], rules: &mut Vec<Rule>) -> Result<(), String> {
        while !self.tokens.is_empty() {
            let choice = match self.tokens.next()? {
                RuleToken::End => continue,
                RuleToken::Word(word) => self.find_move(word, moves)?,
                other => return Err(other.instead_of("a move")),
            };
            if self.goes_on_with("if")? {
                rules.push(Rule::new(choice, self.conditions()?));
            } else {
                rules.push(Rule::always(choice));
            }
            if rules.len() > MAX_RULES {
                return Err(format!("a strategy has at most {MAX_RULES} rules"));
            }
        }
        Ok(())
    }

    fn only_conditions(mut self) -> Result<Vec<Condition>, String> {
        let conditions = self.conditions()?;
        while !self.tokens.is_empty() {
            if self.tokens.next()? != RuleToken::End {
                return Err("conditions are joined by \"and\", and nothing follows a \";\"".into());
            }
        }
        Ok(conditions)
    }

    fn find_move(&self, word: &str, moves: &[Move]) -> Result<Move, String> {
        let scenario = self.scenario;
        match scenario.move_id(word) {
            Some(choice) if moves.contains(&choice) => Ok(choice),
            Some(choice) => Err(scenario.rulebook().lacked(choice, moves)),
            None => {
                let keys = moves.iter().filter_map(|&choice| scenario.move_key(choice));
                let mut known: Vec<&str> = keys.collect();
                // A word alone may be a misspelt name of a whole strategy.
                if self.tokens.is_empty() {
                    known.extend(BUILT_IN.map(|(name, _)| name));
                    known.push(BEST);
                }
                Err(unknown("move", word, known))
            }
        }
    }

    /// Takes a keyword, or else the end of the rule.
    fn goes_on_with(&mut self, keyword: &str) -> Result<bool, String> {
        match self.tokens.next()? {
            RuleToken::End => Ok(false),
            token if token.is_keyword(keyword) => Ok(true),
            token => Err(token.instead_of(&format!("\"{keyword}\" or \";\""))),
        }
    }

    /// One or more, up to the end of the rule.
    fn conditions(&mut self) -> Result<Vec<Condition>, String> {
        let mut conditions = vec![self.condition()?];
        while self.goes_on_with("and")? {
            if conditions.len() == MAX_CONDITIONS {
                return Err(format!("a rule has at most {MAX_CONDITIONS} conditions"));
            }
            conditions.push(self.condition()?);
        }
        Ok(conditions)
    }

    fn condition(&mut self) -> Result<Condition, String> {
        let subject = match self.tokens.next()? {
            RuleToken::Word(word) => find_subject(word, self.scenario.rulebook())?,
            other => return Err(other.instead_of("a condition such as life < 20")),
        };
        let comparison = self.comparison()?;
        match subject {
            ConditionSubject::Foe | ConditionSubject::Intent => {
                self.compared_with_key(subject, comparison)
            }
            _ => self.compared_with_number(subject, comparison),
        }
    }

    fn comparison(&mut self) -> Result<Comparison, String> {
        let token = self.tokens.next()?;
        if let RuleToken::Operator(symbol) = token
            && let Some(comparison) = Comparison::parse(symbol)
        {
            return Ok(comparison);
        }
        Err(token.instead_of("one of < <= == != >= >"))
    }

    fn compared_with_key(
        &mut self,
        subject: ConditionSubject,
        comparison: Comparison,
    ) -> Result<Condition, String> {
        let rulebook = self.scenario.rulebook();
        let token = self.tokens.next()?;
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            let name = subject.name(rulebook);
            return Err(format!("{name} is compared only by == or !="));
        }

        let is_of_creature = subject == ConditionSubject::Foe;
        let key = match token {
            RuleToken::Word(key) | RuleToken::Quoted(key) => key,
            other if is_of_creature => return Err(other.instead_of("a creature's key")),
            other => return Err(other.instead_of("a move's key")),
        };
        let id = if is_of_creature {
            self.scenario.catalogue.find_folded(key)?.0.into()
        } else {
            let intent = rulebook.find(key);
            intent
                .ok_or_else(|| unknown("move", key, rulebook.keys()))?
                .0
                .into()
        };
        Ok(Condition::new(subject, comparison, id))
    }

    fn compared_with_number(
        &mut self,
        subject: ConditionSubject,
        comparison: Comparison,
    ) -> Result<Condition, String> {
        let token = self.tokens.next()?;
        let RuleToken::Word(word) = token else {
            return Err(token.instead_of("a whole number"));
        };

        let is_share = word.ends_with('%') || self.tokens.take_percent_sign();
        if !is_share {
            let number = whole_number(word)
                .ok_or_else(|| token.instead_of("a whole number of at most 18 digits"))?;
            return Ok(Condition::new(subject, comparison, number));
        }

        if !matches!(subject, ConditionSubject::Life | ConditionSubject::FoeLife) {
            return Err("only life and foe_life are compared with a percentage".into());
        }
        let parts = parts_of_percentage(word.trim_end_matches('%')).ok_or_else(|| {
            token.instead_of("a percentage such as 50% or 12.5%, with at most 4 decimals")
        })?;
        Ok(Condition::with_share(subject, comparison, parts))
    }
}

fn find_subject(word: &str, rulebook: &Rulebook) -> Result<ConditionSubject, String> {
    let subjects = ConditionSubject::all(rulebook);
    match subjects
        .iter()
        .find(|(_, name)| folded(name) == folded(word))
    {
        Some(&(subject, _)) => Ok(subject),
        None => {
            let names = subjects.iter().map(|(_, name)| name.as_str());
            Err(unknown("condition", word, names))
        }
    }
}

/// A percentage, without its sign, in [`PARTS_PER_PERCENT`].
fn parts_of_percentage(percentage: &str) -> Option<i64> {
    /// Up to here a float holds every digit, and prints them again.
    const LARGEST: i64 = 1 << 49;

    // An exponent shifts the decimal point with no rounding.
    let parts: i64 = whole_number(&format!("{percentage}e{}", PARTS_PER_PERCENT.ilog10()))?;
    (0..LARGEST).contains(&parts).then_some(parts)
}
