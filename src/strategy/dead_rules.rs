//! Finds the rules that can never fire in a fight, and says why.
//!
//! A condition changes its answer only at a few values of its subject, so those values stand for all.

use std::collections::BTreeSet;

use super::{Condition, Rule, Strategy, Subject};
use crate::rules::LIFE_CAP;
use crate::rules::turn::{MAGICK_REMAINDER, last_digit};
use crate::scenario::{Lineup, Scenario, Stage};
use crate::text::{grouped, quoted};

/// The conditions that may be tested. A search that runs out finds nothing more.
const EFFORT: u32 = 5_000_000;

/// For each [`Subject`], the values that it may have.
type Region = Vec<Vec<i32>>;

/// The digit is a view of the foe's life, not a number of its own.
fn axis(subject: Subject) -> Subject {
    if subject == Subject::FoeDigit { Subject::FoeLife } else { subject }
}

struct Search {
    effort: u32,
}

impl Search {
    /// The part of a region in which a condition gives `answer`, if there is any.
    fn narrow(&mut self, mut region: Region, condition: &Condition, answer: bool) -> Option<Region> {
        let values = &mut region[axis(condition.subject) as usize];
        self.effort = self.effort.saturating_sub(values.len() as u32 + 20);
        let seen = |value: i32| if condition.subject == Subject::FoeDigit { last_digit(value) } else { value };
        values.retain(|&value| condition.comparison.holds(seen(value).into(), condition.value) == answer);
        (!values.is_empty()).then_some(region)
    }

    fn fitting(&mut self, region: &Region, conditions: &[Condition]) -> Option<Region> {
        conditions.iter().try_fold(region.clone(), |region, condition| self.narrow(region, condition, true))
    }

    /// Whether some of the region fits none of the rules.
    fn escapes(&mut self, mut region: Region, rules: &[Vec<Condition>]) -> bool {
        let Some((rule, rest)) = rules.split_first().filter(|_| self.effort > 0) else { return true };
        if self.fitting(&region, rule).is_none() {
            return self.escapes(region, rest);
        }
        for condition in rule {
            if self.narrow(region.clone(), condition, false).is_some_and(|missed| self.escapes(missed, rest)) {
                return true;
            }
            let Some(fitted) = self.narrow(region, condition, true) else { return false };
            region = fitted;
        }
        false
    }

    fn fires(&mut self, regions: &[Region], conditions: &[Condition], earlier: &[Vec<Condition>]) -> bool {
        regions.iter().any(|region| {
            self.effort == 0 || self.fitting(region, conditions).is_some_and(|fitted| self.escapes(fitted, earlier))
        })
    }
}

impl Strategy {
    /// A warning for each rule that can never fire from `lineup` on. Built-in strategies are for any fight, and get none.
    pub(crate) fn dead_rules(&self, scenario: &Scenario, lineup: &Lineup) -> Vec<String> {
        let Some(regions) = self.regions(lineup).filter(|regions| !self.is_built_in && !regions.is_empty()) else {
            return Vec::new();
        };
        let tests: Vec<Vec<Condition>> = self.rules.iter().map(|rule| rule.tests().collect()).collect();
        let mut search = Search { effort: EFFORT };
        let mut warn = |(index, rule): (usize, &Rule)| {
            let (own, earlier) = (&tests[index], &tests[..index]);
            if search.fires(&regions, own, earlier) {
                return None;
            }
            let why = match own.iter().find(|&&condition| !search.fires(&regions, &[condition], &[])) {
                Some(condition) => never_holds(condition, &regions, scenario),
                None if !search.fires(&regions, own, &[]) => "its conditions never hold together".into(),
                None => match (0..index).find(|&first| !search.fires(&regions, own, &earlier[first..=first])) {
                    Some(first) => {
                        format!("rule {}, {}, always fits first", first + 1, quoted(&self.rules[first].text(scenario)))
                    }
                    None => "one of the rules above it always fits first".into(),
                },
            };
            Some(format!("rule {} of the strategy, {}, can never fire: {why}", index + 1, quoted(&rule.text(scenario))))
        };
        self.rules.iter().enumerate().filter_map(&mut warn).collect()
    }

    /// One for each foe that the rules can tell from the others, unless there are too many.
    fn regions(&self, lineup: &Lineup) -> Option<Vec<Region>> {
        const MOST: usize = 2_000;
        let named = |subject: Subject| {
            let conditions = self.rules.iter().flat_map(|rule| &rule.conditions);
            conditions.filter(move |condition| condition.subject == subject).map(|condition| condition.value)
        };
        let around = |subject: Subject, low: i32, high: i32| -> Vec<i32> {
            // Ten each way take in every last digit.
            let reach = if subject == Subject::FoeLife { 10 } else { 1 };
            let edges = named(subject).chain([low.into(), high.into()]).map(|edge| edge.clamp(low.into(), high.into()));
            let near = edges.flat_map(|edge| edge - reach..=edge + reach);
            near.map(|value| value.clamp(low.into(), high.into()) as i32).collect::<BTreeSet<_>>().into_iter().collect()
        };
        // In a war a hero can loot the same items again and again.
        let finds_bombs = lineup.squads.iter().any(|(foe, _)| foe.loot.0.bombs > 0);
        let (indices, mut last) = (around(Subject::FoeIndex, 1, i32::MAX), None);
        let stands_out =
            |stage: &Stage| last.replace(stage.foe) != Some(stage.foe) || indices.binary_search(&stage.index).is_ok();
        let region = |Stage { index, hero, foe }: Stage| {
            let values = |subject| match subject {
                Subject::Life => around(subject, 1, LIFE_CAP),
                Subject::Bombs => around(subject, 0, if finds_bombs { i32::MAX } else { hero.bombs }),
                Subject::FoeLife if foe.stats.charisma > MAGICK_REMAINDER => around(subject, 1, LIFE_CAP),
                Subject::FoeLife => around(subject, 1, foe.stats.life.max(1)),
                Subject::FoeDigit => vec![0, 9],
                Subject::FoeIndex => vec![index],
                Subject::Foe => vec![foe.kind.0 as i32],
            };
            Subject::ALL.map(values).into()
        };
        let regions: Vec<Region> = lineup.stages().filter(stands_out).take(MOST + 1).map(region).collect();
        (regions.len() <= MOST).then_some(regions)
    }
}

fn never_holds(condition: &Condition, regions: &[Region], scenario: &Scenario) -> String {
    let values = || regions.iter().flat_map(|region| &region[condition.subject as usize]);
    let (low, high) = (values().min().unwrap_or(&0), values().max().unwrap_or(&0));
    let (text, name) = (condition.text(scenario), condition.subject.name());
    match condition.subject {
        Subject::Foe => format!("{text} holds for no foe in the array"),
        _ if low == high => format!("{text} never holds, since {name} is always {}", grouped(low)),
        _ if *high >= LIFE_CAP && condition.value <= i64::from(*low) => {
            format!("{text} never holds, since {name} is at least {}", grouped(low))
        }
        _ => format!("{text} never holds, since {name} is from {} to {}", grouped(low), grouped(high)),
    }
}
