//! Finds the rules that can never fire in a fight, and says why.

use super::condition::Condition;
use super::list::Strategy;
use super::region::{SituationRegion, axis_of};
use super::situation::ConditionSubject;
use crate::rules::LIFE_CAP;
use crate::rules::formula::Comparison;
use crate::scenario::priority_list::DeadRuleSearch;
use crate::scenario::{Lineup, Scenario};
use crate::text::{grouped, quoted};

/// All that must hold for a rule to fit.
type Requirements = Vec<Condition>;

impl Strategy {
    /// A warning for each rule that can never fire from `lineup` on. Built-in strategies are for
    /// any fight, and get none.
    pub(crate) fn dead_rules(&self, scenario: &Scenario, lineup: &Lineup) -> Vec<String> {
        let requirements = self.rules.iter().map(|rule| rule.requirements().collect());
        self.find_dead_rules(scenario, lineup, requirements.collect(), 1)
    }

    /// Likewise for a regiment in a war, where the enemy may be at any distance.
    pub(crate) fn dead_rules_in_war(&self, scenario: &Scenario, lineup: &Lineup) -> Vec<String> {
        let rulebook = scenario.rulebook();
        let longest_range = rulebook.longest_range(&lineup.hero.profile.moves);
        let mut requirements = Vec::new();
        for rule in &self.rules {
            let mut of_rule: Requirements = rule.requirements().collect();
            // An attack that reaches nobody is passed over, which leaves the turn to a later rule.
            let range = rulebook.rule(rule.choice).range;
            if rulebook.is_attack(rule.choice) && range < longest_range {
                let subject = ConditionSubject::Distance;
                of_rule.push(Condition::new(subject, Comparison::AtMost, range.into()));
            }
            requirements.push(of_rule);
        }
        self.find_dead_rules(scenario, lineup, requirements, i32::MAX)
    }

    /// `requirements` are by rule.
    fn find_dead_rules(
        &self,
        scenario: &Scenario,
        lineup: &Lineup,
        requirements: Vec<Requirements>,
        max_distance: i32,
    ) -> Vec<String> {
        if self.is_built_in {
            return Vec::new();
        }
        let regions = match SituationRegion::all(&requirements.concat(), lineup, max_distance) {
            Some(regions) if !regions.is_empty() => regions,
            _ => return Vec::new(),
        };
        let mut search = DeadRuleSearch::new(&regions);

        let mut warnings = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let Some(cause) = search.why_dead(&requirements[index], &requirements[..index]) else {
                continue;
            };
            let why = cause.explain(
                |condition| explain_never_holds(condition, &regions, scenario),
                |earlier| self.rules[earlier].text(scenario),
            );
            let text = quoted(&rule.text(scenario));
            warnings.push(format!(
                "rule {} of the strategy, {text}, can never fire: {why}",
                index + 1
            ));
        }
        warnings
    }
}

fn explain_never_holds(
    mut condition: Condition,
    regions: &[SituationRegion],
    scenario: &Scenario,
) -> String {
    // A bomb's uses are better told as `bombs > 0`.
    if axis_of(condition.subject) == ConditionSubject::Bombs {
        condition.subject = ConditionSubject::Bombs;
    }
    let text = condition.text(scenario);

    let (lowest, highest) = match condition.subject {
        ConditionSubject::Foe | ConditionSubject::Intent => {
            return format!("{text} holds for no foe in the array");
        }
        ConditionSubject::Uses(_) => return "the move has no uses left".into(),
        ConditionSubject::FoeDigit => (0, 9),
        subject => extremes(subject, regions),
    };
    let values = if lowest == highest {
        format!("always {}", grouped(lowest))
    } else if highest >= LIFE_CAP && condition.value <= i64::from(lowest) {
        format!("at least {}", grouped(lowest))
    } else {
        format!("from {} to {}", grouped(lowest), grouped(highest))
    };
    let name = condition.subject.name(scenario.rulebook());
    format!("{text} never holds, since {name} is {values}")
}

/// The lowest and the highest value that a subject has against any foe.
fn extremes(subject: ConditionSubject, regions: &[SituationRegion]) -> (i32, i32) {
    let values = regions.iter().flat_map(|region| region.values(subject));
    let lowest = values.clone().min().expect("an axis has a value");
    let highest = values.max().expect("an axis has a value");
    (*lowest, *highest)
}
