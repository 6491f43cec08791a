//! The grammar of a strategy: `MOVE if CONDITION and CONDITION; MOVE`. Errors are bare causes.

use super::tokens::{RuleToken, RuleTokens};
use crate::input::{curly_quote_hint, folded, unknown};
use crate::rules::Move;

const MAX_RULES: usize = 64;
const MAX_CONDITIONS: usize = 16;

pub(crate) trait RuleLanguage {
    type Condition;

    /// A word `is_alone` if its line ends with it.
    fn find_move(&self, word: &str, is_alone: bool) -> Result<Move, String>;

    /// Takes the rest of a condition that has begun with `subject`.
    fn condition(&self, subject: &str, tokens: &mut RuleTokens) -> Result<Self::Condition, String>;
}

/// Reads one line.
pub(crate) fn append_rules<L: RuleLanguage>(
    language: &L,
    line: &str,
    rules: &mut Vec<(Move, Vec<L::Condition>)>,
) -> Result<(), String> {
    read_line(line, |tokens| {
        while !tokens.is_empty() {
            let choice = match tokens.next()? {
                RuleToken::End => continue,
                RuleToken::Word(word) => language.find_move(word, tokens.is_empty())?,
                other => return Err(other.instead_of("a move")),
            };
            if tokens.goes_on_with("if")? {
                rules.push((choice, conditions(language, tokens)?));
            } else {
                rules.push((choice, Vec::new()));
            }
            if rules.len() > MAX_RULES {
                return Err(format!("a strategy has at most {MAX_RULES} rules"));
            }
        }
        Ok(())
    })
}

/// What would follow the `if` of one rule, and nothing more.
pub(crate) fn only_conditions<L: RuleLanguage>(
    language: &L,
    line: &str,
) -> Result<Vec<L::Condition>, String> {
    read_line(line, |tokens| {
        let conditions = conditions(language, tokens)?;
        while !tokens.is_empty() {
            if tokens.next()? != RuleToken::End {
                return Err("conditions are joined by \"and\", and nothing follows a \";\"".into());
            }
        }
        Ok(conditions)
    })
}

/// Finds one of `subjects` by its name, in any letter case.
pub(crate) fn find_subject<S: Copy>(word: &str, subjects: &[(S, String)]) -> Result<S, String> {
    let wanted = folded(word);
    match subjects.iter().find(|(_, name)| folded(name) == wanted) {
        Some(&(subject, _)) => Ok(subject),
        None => {
            let names = subjects.iter().map(|(_, name)| name.as_str());
            Err(unknown("condition", word, names))
        }
    }
}

/// One rule, as it would be written.
pub(crate) fn rule_text(move_key: &str, conditions: impl Iterator<Item = String>) -> String {
    let conditions: Vec<String> = conditions.collect();
    if conditions.is_empty() {
        move_key.into()
    } else {
        format!("{move_key} if {}", conditions.join(" and "))
    }
}

fn read_line<T>(
    line: &str,
    read: impl FnOnce(&mut RuleTokens) -> Result<T, String>,
) -> Result<T, String> {
    read(&mut RuleTokens::new(line)).map_err(|cause| match curly_quote_hint(line) {
        Some(hint) => format!("{cause} ({hint})"),
        None => cause,
    })
}

/// One or more, up to the end of the rule.
fn conditions<L: RuleLanguage>(
    language: &L,
    tokens: &mut RuleTokens,
) -> Result<Vec<L::Condition>, String> {
    let mut conditions = Vec::new();
    loop {
        match tokens.next()? {
            RuleToken::Word(subject) => conditions.push(language.condition(subject, tokens)?),
            other => return Err(other.instead_of("a condition such as life < 20")),
        }
        if !tokens.goes_on_with("and")? {
            return Ok(conditions);
        }
        if conditions.len() == MAX_CONDITIONS {
            return Err(format!("a rule has at most {MAX_CONDITIONS} conditions"));
        }
    }
}
