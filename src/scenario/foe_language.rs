//! A foe's `strategy`, from text and back. It is a hero's language with the sides swapped.

use std::sync::Arc;

use super::key::FormulaText;
use super::own_rules::check_foe_can_play;
use super::priority_list::{
    RuleAmount, RuleLanguage, RuleTokens, append_rules, find_subject, rule_text, share_text,
};
use crate::input::{InputError, folded, unknown};
use crate::rules::foe_strategy::{FoeCondition, FoeRule, FoeStrategy, FoeSubject};
use crate::rules::formula::{Comparison, PARTS_OF_A_WHOLE, Whose};
use crate::rules::{Move, Rulebook, Vital};

const CHANCE: &str = "chance";
const OF_HEROES_ALONE: [&str; 5] = ["intent", "bombs", "foe", "foe_index", "foe_guard"];

/// `None` if it has no rule, which is how a creature drops one that it inherits.
pub(super) fn parse_foe_strategy(
    written: &FormulaText,
    rulebook: &Rulebook,
) -> Result<Option<Arc<FoeStrategy>>, InputError> {
    let mut rules = Vec::new();
    let mut offset = 0;
    for line in written.text.split_inclusive('\n') {
        append_rules(&FoeLanguage(rulebook), line, &mut rules).map_err(|cause| {
            let spot = written.spot.after(&written.text[..offset]);
            InputError::at(spot, format!("in a foe's strategy, {cause}"))
        })?;
        offset += line.len();
    }
    let rule = |(choice, conditions)| FoeRule { choice, conditions };
    let rules: Vec<FoeRule> = rules.into_iter().map(rule).collect();
    Ok((!rules.is_empty()).then(|| Arc::new(FoeStrategy { rules })))
}

struct FoeLanguage<'a>(&'a Rulebook);

impl RuleLanguage for FoeLanguage<'_> {
    type Condition = FoeCondition;

    fn find_move(&self, word: &str, _is_alone: bool) -> Result<Move, String> {
        let rulebook = self.0;
        let found = rulebook.find(word);
        let choice = found.ok_or_else(|| unknown("move", word, rulebook.keys()))?;
        check_foe_can_play(choice)?;
        Ok(choice)
    }

    fn condition(&self, word: &str, tokens: &mut RuleTokens) -> Result<FoeCondition, String> {
        if OF_HEROES_ALONE.contains(&folded(word).as_str()) {
            return Err(format!(
                "only a hero's strategy has {word}; a foe's can test life, foe_life, poison, counters and chance"
            ));
        }
        let subject = find_subject(word, &subjects(self.0))?;
        let comparison = tokens.comparison()?;
        let Some(subject) = subject else {
            return match (comparison, tokens.amount(true)?) {
                (Comparison::Less, RuleAmount::Share(parts))
                    if parts <= PARTS_OF_A_WHOLE.into() =>
                {
                    Ok(FoeCondition::Chance(parts as i32))
                }
                _ => Err("chance is tested as in \"chance < 25%\", from 0% to 100%".into()),
            };
        };

        let is_life = matches!(subject, FoeSubject::Vital(_, Vital::Life));
        Ok(match (tokens.amount(is_life)?, subject) {
            (RuleAmount::Number(number), _) => FoeCondition::Number(subject, comparison, number),
            (RuleAmount::Share(parts), FoeSubject::Vital(whose, _)) => {
                FoeCondition::Share(whose, comparison, parts)
            }
            (RuleAmount::Share(_), _) => unreachable!("only a life takes a share"),
        })
    }
}

/// Each with its name, where `None` is a chance. Counters come before the names that they may hide.
fn subjects(rulebook: &Rulebook) -> Vec<(Option<FoeSubject>, String)> {
    let own = |vital| Some(FoeSubject::Vital(Whose::User, vital));
    let heros = |vital| Some(FoeSubject::Vital(Whose::Target, vital));
    let mut subjects = Vec::new();
    for (index, counter) in rulebook.counters.iter().enumerate() {
        subjects.push((own(Vital::Counter(index)), counter.key.clone()));
        subjects.push((heros(Vital::Counter(index)), format!("foe_{}", counter.key)));
    }
    let built_in = [
        (own(Vital::Life), "life"),
        (own(Vital::Poison), "poison"),
        (heros(Vital::Life), "foe_life"),
        (Some(FoeSubject::HeroDigit), "foe_digit"),
        (heros(Vital::Poison), "foe_poison"),
        (heros(Vital::Stun), "foe_stun"),
        (Some(FoeSubject::Distance), "distance"),
        (None, CHANCE),
    ];
    subjects.extend(built_in.map(|(subject, name)| (subject, name.to_owned())));
    subjects
}

impl FoeSubject {
    pub(super) fn name(self, rulebook: &Rulebook) -> String {
        let mut subjects = subjects(rulebook).into_iter();
        let found = subjects.find(|&(subject, _)| subject == Some(self));
        let (_, name) = found.expect("a strategy is shown with its own rulebook");
        name
    }
}

impl FoeCondition {
    pub(super) fn text(self, rulebook: &Rulebook) -> String {
        let (subject, comparison, amount) = match self {
            Self::Chance(parts) => return format!("{CHANCE} < {}", share_text(parts.into())),
            Self::Number(subject, comparison, number) => (subject, comparison, number.to_string()),
            Self::Share(whose, comparison, parts) => {
                let life = FoeSubject::Vital(whose, Vital::Life);
                (life, comparison, share_text(parts))
            }
        };
        let name = subject.name(rulebook);
        format!("{name} {} {amount}", comparison.symbol())
    }
}

impl FoeRule {
    pub(crate) fn text(&self, rulebook: &Rulebook) -> String {
        let conditions = self.conditions.iter();
        let conditions = conditions.map(|condition| condition.text(rulebook));
        rule_text(&rulebook.rule(self.choice).key, conditions)
    }
}

impl FoeStrategy {
    /// Fingerprints hash it, so it can never change.
    pub(crate) fn text(&self, rulebook: &Rulebook) -> String {
        let rules: Vec<String> = self.rules.iter().map(|rule| rule.text(rulebook)).collect();
        rules.join("; ")
    }
}
