//! A strategy compiled for lanes: every condition becomes one add and one compare.

use super::{Comparison, Condition, Rule, Subject};
use crate::rules::lanes::Lanes;
use crate::rules::{Move, MoveSet};

/// The value of each [`Subject`] at the start of a turn.
pub(crate) type Situation<L> = [L; Subject::ALL.len()];

/// Holds when the subject lies in a range that may wrap around, which covers `!=` too.
#[derive(Clone, Copy, Debug)]
struct Test {
    subject: Subject,
    bias: i32,
    bound: i32,
}

enum Compiled {
    Known(bool),
    Test(Test),
}

impl Test {
    fn compile(Condition { subject, comparison, value }: Condition) -> Compiled {
        // No subject is ever negative, or as large as the largest word.
        let Some(value) = i32::try_from(value).ok().filter(|value| (0..i32::MAX).contains(value)) else {
            return Compiled::Known(comparison.holds(0, value));
        };
        let (first, last) = match comparison {
            Comparison::Less => (i32::MIN, value - 1),
            Comparison::AtMost => (i32::MIN, value),
            Comparison::Equal => (value, value),
            Comparison::Unequal => (value + 1, value - 1),
            Comparison::AtLeast => (value, i32::MAX),
            Comparison::More => (value + 1, i32::MAX),
        };
        let bias = i32::MIN.wrapping_sub(first);
        Compiled::Test(Self { subject, bias, bound: last.wrapping_add(bias) + 1 })
    }

    #[inline(always)]
    fn holds<L: Lanes>(self, value: L) -> L::Mask {
        value.plus(value.splat(self.bias)).below(value.splat(self.bound))
    }
}

/// A rule with at least one test left.
#[derive(Clone, Debug)]
struct Branch {
    choice: Move,
    code: i32,
    first: Test,
    rest: Vec<Test>,
}

impl Branch {
    #[inline(always)]
    fn holds<L: Lanes>(&self, situation: &Situation<L>) -> L::Mask {
        let mut mask = self.first.holds(situation[self.first.subject as usize]);
        for test in &self.rest {
            mask = mask & test.holds(situation[test.subject as usize]);
        }
        mask
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Priorities {
    branches: Vec<Branch>,
    otherwise: Move,
    /// The first branch, if it can be tried before the foe's digit is worked out.
    opener: Option<Branch>,
}

impl Priorities {
    /// Compiles rules, folding away the conditions whose subject `known` gives.
    pub(super) fn new(rules: &[Rule], known: impl Fn(Subject) -> Option<i32>) -> Self {
        let mut priorities = Self { branches: Vec::new(), otherwise: Move::Boomerang, opener: None };
        'rules: for rule @ Rule { choice, .. } in rules {
            let mut tests = Vec::new();
            for condition in rule.tests() {
                let folded = |value: i32| Compiled::Known(condition.comparison.holds(value.into(), condition.value));
                match known(condition.subject).map_or_else(|| Test::compile(condition), folded) {
                    Compiled::Known(true) => {}
                    Compiled::Known(false) => continue 'rules,
                    Compiled::Test(test) => tests.push(test),
                }
            }
            let Some(first) = tests.pop() else {
                priorities.otherwise = *choice;
                break;
            };
            priorities.branches.push(Branch { choice: *choice, code: choice.code(), first, rest: tests });
        }
        let needs_no_digit =
            |branch: &&Branch| branch.rest.iter().chain([&branch.first]).all(|test| test.subject != Subject::FoeDigit);
        priorities.opener = priorities.branches.first().filter(needs_no_digit).cloned();
        priorities
    }

    /// The [`Move::code`] that each lane plays.
    #[inline(always)]
    pub fn choose<L: Lanes>(&self, situation: &Situation<L>) -> L {
        let mut choice = situation[0].splat(self.otherwise.code());
        for branch in self.branches.iter().rev() {
            choice = L::select(branch.holds(situation), choice.splat(branch.code), choice);
        }
        choice
    }

    /// The move of all the `live` lanes, where a glance shows that they agree. It reads no digit.
    #[inline(always)]
    pub fn unanimous<L: Lanes>(&self, situation: &Situation<L>, live: u64) -> Option<Move> {
        match &self.opener {
            Some(opener) if L::bits(opener.holds(situation)) & live == live => Some(opener.choice),
            _ if self.branches.is_empty() => Some(self.otherwise),
            _ => None,
        }
    }

    /// Every move that a rule names.
    pub fn moves(&self) -> MoveSet {
        self.branches.iter().fold(MoveSet::of(self.otherwise), |moves, branch| moves.with(branch.choice))
    }

    /// The values of hero life at which the choice may change, rising. The first is 1.
    pub fn life_thresholds(&self) -> Vec<i32> {
        let tests = self.branches.iter().flat_map(|branch| branch.rest.iter().chain([&branch.first]));
        let edges = |test: &Test| [i32::MIN.wrapping_sub(test.bias), test.bound.wrapping_sub(test.bias)];
        let mut lives: Vec<i32> = tests
            .filter(|test| test.subject == Subject::Life)
            .flat_map(edges)
            .filter(|&life| life > 1)
            .chain([1])
            .collect();
        lives.sort_unstable();
        lives.dedup();
        lives
    }
}
