//! A strategy compiled for the lanes of a classic fight: every condition becomes one add and one compare.

use super::{Condition, Rule, Subject};
use crate::rules::action::last_digit;
use crate::rules::formula::Comparison;
use crate::rules::lanes::Lanes;
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;

/// The subjects that can differ between the lanes of a classic fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Life,
    Bombs,
    FoeLife,
    FoeDigit,
    FoeIndex,
    Foe,
}

/// The value of each [`Column`] at the start of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Seen<L>([L; Column::Foe as usize + 1]);

impl<L: Lanes> Seen<L> {
    /// `kind` is the foe's template id.
    #[inline(always)]
    pub fn new(life: L, bombs: L, foe_life: L, index: L, kind: L) -> Self {
        Self([life, bombs, foe_life, last_digit(foe_life), index, kind])
    }

    /// For priorities at one stage, where the foe's index and kind were compiled away.
    #[inline(always)]
    pub fn at_stage(life: L, bombs: L, foe_life: L) -> Self {
        Self::new(life, bombs, foe_life, foe_life, foe_life)
    }
}

/// Holds when the subject lies in a range that may wrap around, which covers `!=` too.
#[derive(Clone, Copy, Debug)]
struct Test {
    column: Column,
    bias: i32,
    bound: i32,
}

enum Compiled {
    Known(bool),
    Test(Test),
}

impl Test {
    fn compile(
        Condition {
            subject,
            comparison,
            value,
            ..
        }: Condition,
        stage: Option<&Stage>,
    ) -> Compiled {
        let known = |seen: i32| Compiled::Known(comparison.holds(seen.into(), value));
        let column = match (subject, stage) {
            (Subject::FoeIndex, Some(stage)) => return known(stage.index),
            (Subject::Foe, Some(stage)) => return known(stage.foe.kind.0 as i32),
            (Subject::Life, _) => Column::Life,
            (Subject::FoeLife, _) => Column::FoeLife,
            (Subject::FoeDigit, _) => Column::FoeDigit,
            (Subject::FoeIndex, None) => Column::FoeIndex,
            (Subject::Foe, None) => Column::Foe,
            (Subject::Uses(id), _) if id != Move::Bomb => return known(1),
            (Subject::Bombs | Subject::Uses(_), _) => Column::Bombs,
            (Subject::Intent, _) => return known(Move::Retaliate.0.into()),
            (
                Subject::Poison
                | Subject::FoePoison
                | Subject::FoeGuard
                | Subject::FoeStun
                | Subject::Counter(..),
                _,
            ) => {
                return known(0);
            }
        };
        // No subject is ever negative, or as large as the largest word.
        let Some(value) = i32::try_from(value)
            .ok()
            .filter(|value| (0..i32::MAX).contains(value))
        else {
            return known(0);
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
        Compiled::Test(Self {
            column,
            bias,
            bound: last.wrapping_add(bias) + 1,
        })
    }

    #[inline(always)]
    fn holds<L: Lanes>(self, value: L) -> L::Mask {
        value
            .plus(value.splat(self.bias))
            .below(value.splat(self.bound))
    }
}

/// A rule with at least one test left.
#[derive(Clone, Debug)]
struct Branch {
    choice: Move,
    first: Test,
    rest: Vec<Test>,
}

impl Branch {
    #[inline(always)]
    fn holds<L: Lanes>(&self, seen: &Seen<L>) -> L::Mask {
        let mut mask = self.first.holds(seen.0[self.first.column as usize]);
        for test in &self.rest {
            mask = mask & test.holds(seen.0[test.column as usize]);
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
    /// Compiles rules, folding away the conditions that a stage settles.
    pub(super) fn new(rules: &[Rule], start_lives: [i32; 2], stage: Option<&Stage>) -> Self {
        let mut priorities = Self {
            branches: Vec::new(),
            otherwise: Move::Boomerang,
            opener: None,
        };
        'rules: for rule in rules
            .iter()
            .filter(|rule| rule.choice.is_built_in_for_hero())
        {
            let choice = rule.choice;
            let mut tests = Vec::new();
            for condition in rule.tests() {
                match Test::compile(condition.in_whole_numbers(start_lives), stage) {
                    Compiled::Known(true) => {}
                    Compiled::Known(false) => continue 'rules,
                    Compiled::Test(test) => tests.push(test),
                }
            }
            let Some(first) = tests.pop() else {
                priorities.otherwise = choice;
                break;
            };
            priorities.branches.push(Branch {
                choice,
                first,
                rest: tests,
            });
        }
        let needs_no_digit = |branch: &&Branch| {
            branch
                .rest
                .iter()
                .chain([&branch.first])
                .all(|test| test.column != Column::FoeDigit)
        };
        priorities.opener = priorities.branches.first().filter(needs_no_digit).cloned();
        priorities
    }

    /// The [`Move`] that each lane plays.
    #[inline(always)]
    pub fn choose<L: Lanes>(&self, seen: &Seen<L>) -> L {
        let mut choice = self.otherwise.in_lanes(seen.0[0]);
        for branch in self.branches.iter().rev() {
            choice = L::select(branch.holds(seen), branch.choice.in_lanes(choice), choice);
        }
        choice
    }

    /// The move of all the `live` lanes, at one stage, where a glance shows that they agree.
    #[inline(always)]
    pub fn unanimous<L: Lanes>(&self, life: L, bombs: L, foe_life: L, live: u64) -> Option<Move> {
        let seen = &Seen([life, bombs, foe_life, foe_life, foe_life, foe_life]);
        match &self.opener {
            Some(opener) if L::bits(opener.holds(seen)) & live == live => Some(opener.choice),
            _ if self.branches.is_empty() => Some(self.otherwise),
            _ => None,
        }
    }

    /// The move for one state at one stage.
    #[inline(always)]
    pub fn choose_one(&self, life: i32, bombs: i32, foe_life: i32) -> Move {
        Move::ALL[self.choose(&Seen::at_stage(life, bombs, foe_life)) as usize]
    }

    /// Every move that a rule names.
    pub fn moves(&self) -> MoveSet {
        self.branches
            .iter()
            .fold(MoveSet::of(self.otherwise), |moves, branch| {
                moves.with(branch.choice)
            })
    }

    /// The values of hero life at which the choice may change, rising. The first is 1.
    pub fn life_thresholds(&self) -> Vec<i32> {
        let tests = self
            .branches
            .iter()
            .flat_map(|branch| branch.rest.iter().chain([&branch.first]));
        let edges = |test: &Test| {
            [
                i32::MIN.wrapping_sub(test.bias),
                test.bound.wrapping_sub(test.bias),
            ]
        };
        let mut lives: Vec<i32> = tests
            .filter(|test| test.column == Column::Life)
            .flat_map(edges)
            .filter(|&life| life > 1)
            .chain([1])
            .collect();
        lives.sort_unstable();
        lives.dedup();
        lives
    }
}
