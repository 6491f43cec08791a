//! The search for why a rule can never fire.
//!
//! A rule fires if some situation fits it and none of the rules above it. The search for one narrows
//! each region of situations, condition by condition.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::text::quoted;

/// The values that may be tested. A search that runs out finds nothing more.
const EFFORT: u32 = 5_000_000;
/// What narrowing a region costs besides its values.
const EFFORT_PER_NARROWING: u32 = 20;

/// Some of the situations that can arise.
pub(crate) trait Region: Clone {
    type Condition: Copy;

    /// The part in which a condition gives `answer`, if there is any.
    fn narrowed(self, condition: Self::Condition, answer: bool) -> Option<Self>;

    /// How many values it takes to tell that.
    fn values_tested(&self, condition: Self::Condition) -> usize;
}

/// The values within `radius` of each end of a range, and of each that is `named`, rising.
/// A condition changes its answer only there, so they stand for all.
pub(crate) fn values_around(
    named: impl Iterator<Item = i64>,
    radius: i64,
    range: RangeInclusive<i32>,
) -> Vec<i32> {
    let lowest = i64::from(*range.start());
    let highest = i64::from(*range.end());
    let mut values = BTreeSet::new();
    for centre in named.chain([lowest, highest]) {
        let centre = centre.clamp(lowest, highest);
        for value in centre - radius..=centre + radius {
            values.insert(value.clamp(lowest, highest) as i32);
        }
    }
    values.into_iter().collect()
}

/// Why a rule never fires, the simplest first.
pub(crate) enum DeadCause<C> {
    NeverHolds(C),
    Contradiction,
    /// By the rule with this index.
    ShadowedBy(usize),
    ShadowedBySeveral,
}

impl<C> DeadCause<C> {
    /// `rule_text` gives a rule by its index.
    pub fn explain(
        self,
        never_holds: impl FnOnce(C) -> String,
        rule_text: impl FnOnce(usize) -> String,
    ) -> String {
        match self {
            Self::NeverHolds(condition) => never_holds(condition),
            Self::Contradiction => "its conditions never hold together".into(),
            Self::ShadowedBy(earlier) => {
                let text = quoted(&rule_text(earlier));
                format!("rule {}, {text}, always fits first", earlier + 1)
            }
            Self::ShadowedBySeveral => "one of the rules above it always fits first".into(),
        }
    }
}

pub(crate) struct DeadRuleSearch<'a, R> {
    regions: &'a [R],
    effort_left: u32,
}

impl<'a, R: Region> DeadRuleSearch<'a, R> {
    pub fn new(regions: &'a [R]) -> Self {
        Self {
            regions,
            effort_left: EFFORT,
        }
    }

    /// `None` if the rule may fire.
    pub fn why_dead(
        &mut self,
        own: &[R::Condition],
        earlier: &[Vec<R::Condition>],
    ) -> Option<DeadCause<R::Condition>> {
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

    fn may_fire(&mut self, own: &[R::Condition], earlier: &[Vec<R::Condition>]) -> bool {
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
    fn may_escape(&mut self, mut region: R, rules: &[Vec<R::Condition>]) -> bool {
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

    fn part_that_fits(&mut self, region: &R, conditions: &[R::Condition]) -> Option<R> {
        let mut part = region.clone();
        for &condition in conditions {
            part = self.narrow(part, condition, true)?;
        }
        Some(part)
    }

    fn narrow(&mut self, region: R, condition: R::Condition, answer: bool) -> Option<R> {
        let cost = region.values_tested(condition) as u32 + EFFORT_PER_NARROWING;
        self.effort_left = self.effort_left.saturating_sub(cost);
        region.narrowed(condition, answer)
    }
}
