//! Finds the rules that can never fire in a fight, and says why.
//!
//! A rule fires if some situation fits it and none of the rules above it. The search for one narrows
//! each foe's region, condition by condition.

use super::condition::Condition;
use super::list::Strategy;
use super::region::{SituationRegion, axis_of};
use super::situation::ConditionSubject;
use crate::rules::LIFE_CAP;
use crate::rules::formula::Comparison;
use crate::scenario::{Lineup, Scenario};
use crate::text::{grouped, quoted};

/// The values that may be tested. A search that runs out finds nothing more.
const EFFORT: u32 = 5_000_000;
/// What narrowing a region costs besides its values.
const EFFORT_PER_NARROWING: u32 = 20;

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
        let mut search = SituationSearch {
            regions: &regions,
            effort_left: EFFORT,
        };

        let mut warnings = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let Some(cause) = search.why_dead(&requirements[index], &requirements[..index]) else {
                continue;
            };
            let why = match cause {
                DeadCause::NeverHolds(condition) => {
                    explain_never_holds(condition, &regions, scenario)
                }
                DeadCause::Contradiction => "its conditions never hold together".into(),
                DeadCause::ShadowedBy(earlier) => {
                    let text = quoted(&self.rules[earlier].text(scenario));
                    format!("rule {}, {text}, always fits first", earlier + 1)
                }
                DeadCause::ShadowedBySeveral => {
                    "one of the rules above it always fits first".into()
                }
            };
            let text = quoted(&rule.text(scenario));
            warnings.push(format!(
                "rule {} of the strategy, {text}, can never fire: {why}",
                index + 1
            ));
        }
        warnings
    }
}

/// Why a rule never fires, the simplest first.
enum DeadCause {
    NeverHolds(Condition),
    Contradiction,
    /// By the rule with this index.
    ShadowedBy(usize),
    ShadowedBySeveral,
}

struct SituationSearch<'a> {
    regions: &'a [SituationRegion],
    effort_left: u32,
}

impl SituationSearch<'_> {
    /// `None` if the rule may fire.
    fn why_dead(&mut self, own: &[Condition], earlier: &[Requirements]) -> Option<DeadCause> {
        if self.may_fire(own, earlier) {
            return None;
        }
        for &condition in own {
            if !self.may_fire(&[condition], &[]) {
                return Some(DeadCause::NeverHolds(condition));
            }
        }
        if !self.may_fire(own, &[]) {
            return Some(DeadCause::Contradiction);
        }
        for index in 0..earlier.len() {
            if !self.may_fire(own, &earlier[index..=index]) {
                return Some(DeadCause::ShadowedBy(index));
            }
        }
        Some(DeadCause::ShadowedBySeveral)
    }

    fn may_fire(&mut self, own: &[Condition], earlier: &[Requirements]) -> bool {
        for region in self.regions {
            if self.effort_left == 0 {
                return true;
            }
            if let Some(fitting) = self.part_that_fits(region, own)
                && self.may_escape(fitting, earlier)
            {
                return true;
            }
        }
        false
    }

    /// Whether some of the region may fit none of the rules.
    fn may_escape(&mut self, mut region: SituationRegion, rules: &[Requirements]) -> bool {
        let Some((rule, later_rules)) = rules.split_first() else {
            return true;
        };
        if self.effort_left == 0 {
            return true;
        }
        if self.part_that_fits(&region, rule).is_none() {
            return self.may_escape(region, later_rules);
        }

        // What escapes this rule is split by the first of its conditions that fails.
        for &condition in rule {
            if let Some(failing) = self.narrow(region.clone(), condition, false)
                && self.may_escape(failing, later_rules)
            {
                return true;
            }
            region = self
                .narrow(region, condition, true)
                .expect("a part of the region fits the whole rule");
        }
        false
    }

    fn part_that_fits(
        &mut self,
        region: &SituationRegion,
        conditions: &[Condition],
    ) -> Option<SituationRegion> {
        let mut part = region.clone();
        for &condition in conditions {
            part = self.narrow(part, condition, true)?;
        }
        Some(part)
    }

    fn narrow(
        &mut self,
        region: SituationRegion,
        condition: Condition,
        answer: bool,
    ) -> Option<SituationRegion> {
        let cost = region.values(condition.subject).len() as u32 + EFFORT_PER_NARROWING;
        self.effort_left = self.effort_left.saturating_sub(cost);
        region.narrowed(condition, answer)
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
