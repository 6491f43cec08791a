//! One test of a rule, such as `life < 50%`.

use super::situation::{ConditionSubject, Situation};
use crate::rules::formula::Comparison;
use crate::rules::{Move, Number, Side};
use crate::scenario::priority_list::share_text;
use crate::scenario::{Scenario, TemplateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Condition {
    pub subject: ConditionSubject,
    pub comparison: Comparison,
    /// A number, a share, a template's id or a move's, as the subject has it.
    pub value: i64,
    /// Whether the value is a share of the starting life, in parts of a whole.
    pub is_share: bool,
}

impl Condition {
    pub fn new(subject: ConditionSubject, comparison: Comparison, value: i64) -> Self {
        Self {
            subject,
            comparison,
            value,
            is_share: false,
        }
    }

    pub fn with_share(subject: ConditionSubject, comparison: Comparison, parts: i64) -> Self {
        Self {
            is_share: true,
            ..Self::new(subject, comparison, parts)
        }
    }

    pub fn foe_is(kind: TemplateId) -> Self {
        Self::new(ConditionSubject::Foe, Comparison::Equal, kind.0.into())
    }

    pub fn has_uses_of(choice: Move) -> Self {
        Self::new(ConditionSubject::Uses(choice), Comparison::More, 0)
    }

    pub fn holds<N: Number>(self, situation: &Situation<N>) -> N::Mask {
        let whole = self.in_whole_numbers(situation.start_lives);
        let seen = situation.value_of(whole.subject);
        whole.comparison.with_number(seen, whole.value)
    }

    /// Whether it holds where its subject has this value.
    pub fn holds_of(self, seen: i32) -> bool {
        debug_assert!(!self.is_share, "a share must first be put in whole numbers");
        self.comparison.holds(seen.into(), self.value)
    }

    /// The same test against a whole number, with nothing rounded away. `start_lives` are by [`Side`].
    pub fn in_whole_numbers(self, start_lives: [i32; 2]) -> Self {
        if !self.is_share {
            return self;
        }
        let side = match self.subject {
            ConditionSubject::FoeLife => Side::Array,
            _ => Side::Hero,
        };
        let whole = start_lives[side as usize];
        let (comparison, value) = self.comparison.with_share(self.value, whole);
        Self::new(self.subject, comparison, value)
    }

    pub fn text(&self, scenario: &Scenario) -> String {
        let rulebook = scenario.rulebook();
        let value = match self.subject {
            ConditionSubject::Foe => {
                quoted_if_needed(&scenario.catalogue.templates[self.value as usize].key)
            }
            ConditionSubject::Intent => rulebook.moves[self.value as usize].key.clone(),
            _ if self.is_share => share_text(self.value),
            _ => self.value.to_string(),
        };
        let subject = self.subject.name(rulebook);
        format!("{subject} {} {value}", self.comparison.symbol())
    }
}

fn quoted_if_needed(key: &str) -> String {
    if key.chars().all(|c| c.is_alphanumeric() || c == '_') {
        key.to_owned()
    } else {
        format!("\"{key}\"")
    }
}
