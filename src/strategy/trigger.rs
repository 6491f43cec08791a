//! Conditions on their own, such as the one at which autoplay stops.

use super::condition::Condition;
use super::parse::parse_conditions;
use super::situation::Situation;
use crate::input::InputError;
use crate::scenario::Scenario;

/// Conditions, written as in a rule, that can be watched for.
pub(crate) struct Trigger(Vec<Condition>);

impl Trigger {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        match parse_conditions(text, scenario) {
            Ok(conditions) => Ok(Self(conditions)),
            Err(cause) => Err(InputError::new(cause).within("the condition")),
        }
    }

    pub fn holds(&self, situation: &Situation<i32>) -> bool {
        self.0.iter().all(|condition| condition.holds(situation))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<usize, String> {
        let scenario = Scenario::open("fighters").unwrap();
        match Trigger::parse(text, &scenario) {
            Ok(Trigger(conditions)) => Ok(conditions.len()),
            Err(error) => Err(error.to_string()),
        }
    }

    #[test]
    fn conditions_are_joined_as_in_a_rule() {
        assert_eq!(parse("life < 5 and foe == Ace; # then stop"), Ok(2));
    }

    #[test]
    fn nothing_after_a_semicolon_is_passed_over() {
        for text in ["life < 5; bomb if life > 9", "life < 5; life > 9"] {
            let error = parse(text).unwrap_err();
            assert!(error.contains("joined by \"and\""), "{error}");
        }
    }
}
