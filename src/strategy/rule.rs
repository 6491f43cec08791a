//! One rule of a strategy: a move, and when to play it.

use super::condition::Condition;
use crate::rules::Move;
use crate::scenario::Scenario;
use crate::scenario::priority_list::rule_text;

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub choice: Move,
    pub conditions: Vec<Condition>,
}

impl Rule {
    pub fn new(choice: Move, conditions: impl IntoIterator<Item = Condition>) -> Self {
        Self {
            choice,
            conditions: conditions.into_iter().collect(),
        }
    }

    pub fn always(choice: Move) -> Self {
        Self::new(choice, [])
    }

    /// All that must hold for it to fit: its conditions, and that its move can be paid for.
    pub fn requirements(&self) -> impl Iterator<Item = Condition> {
        let conditions = self.conditions.iter().copied();
        conditions.chain([Condition::has_uses_of(self.choice)])
    }

    pub fn text(&self, scenario: &Scenario) -> String {
        let key = &scenario.rulebook().rule(self.choice).key;
        let conditions = self.conditions.iter();
        rule_text(key, conditions.map(|condition| condition.text(scenario)))
    }
}
