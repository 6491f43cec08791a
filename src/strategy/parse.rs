//! The moves and conditions that a hero's strategy can name.

use super::built_in::{BEST, BUILT_IN};
use super::condition::Condition;
use super::rule::Rule;
use super::situation::ConditionSubject;
use crate::input::{InputError, Spot, unknown};
use crate::rules::Move;
use crate::rules::formula::Comparison;
use crate::scenario::Scenario;
use crate::scenario::priority_list::{
    RuleAmount, RuleLanguage, RuleToken, RuleTokens, append_rules, find_subject, only_conditions,
};

/// The rules may name any of `moves`.
pub(super) fn parse_rules(
    text: &str,
    scenario: &Scenario,
    moves: &[Move],
) -> Result<Vec<Rule>, InputError> {
    let language = HeroLanguage { scenario, moves };
    let mut rules = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        append_rules(&language, line, &mut rules)
            .map_err(|cause| InputError::at(Spot::Line(number), cause))?;
    }
    if rules.is_empty() {
        return Err(InputError::new(
            "the strategy has no rule; try one such as \"bomb; boomerang\"",
        ));
    }
    let rule = |(choice, conditions)| Rule { choice, conditions };
    Ok(rules.into_iter().map(rule).collect())
}

/// What would follow the `if` of one rule, and nothing more.
pub(super) fn parse_conditions(text: &str, scenario: &Scenario) -> Result<Vec<Condition>, String> {
    let moves = &[];
    only_conditions(&HeroLanguage { scenario, moves }, text)
}

struct HeroLanguage<'a> {
    scenario: &'a Scenario,
    moves: &'a [Move],
}

impl RuleLanguage for HeroLanguage<'_> {
    type Condition = Condition;

    fn find_move(&self, word: &str, is_alone: bool) -> Result<Move, String> {
        let Self { scenario, moves } = *self;
        match scenario.move_id(word) {
            Some(choice) if moves.contains(&choice) => Ok(choice),
            Some(choice) => Err(scenario.rulebook().lacked(choice, moves)),
            None => {
                let keys = moves.iter().filter_map(|&choice| scenario.move_key(choice));
                let mut known: Vec<&str> = keys.collect();
                // It may be a misspelt name of a whole strategy.
                if is_alone {
                    known.extend(BUILT_IN.map(|(name, _)| name));
                    known.push(BEST);
                }
                Err(unknown("move", word, known))
            }
        }
    }

    fn condition(&self, subject: &str, tokens: &mut RuleTokens) -> Result<Condition, String> {
        let subject = find_subject(subject, &ConditionSubject::all(self.scenario.rulebook()))?;
        let comparison = tokens.comparison()?;
        if matches!(subject, ConditionSubject::Foe | ConditionSubject::Intent) {
            return self.compared_with_key(subject, comparison, tokens.next()?);
        }
        let is_life = matches!(subject, ConditionSubject::Life | ConditionSubject::FoeLife);
        Ok(match tokens.amount(is_life)? {
            RuleAmount::Number(number) => Condition::new(subject, comparison, number),
            RuleAmount::Share(parts) => Condition::with_share(subject, comparison, parts),
        })
    }
}

impl HeroLanguage<'_> {
    fn compared_with_key(
        &self,
        subject: ConditionSubject,
        comparison: Comparison,
        token: RuleToken,
    ) -> Result<Condition, String> {
        let rulebook = self.scenario.rulebook();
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
}
