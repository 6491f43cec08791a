//! A strategy compiled for the lanes of a classic fight: every condition becomes one add and one compare.

use super::condition::Condition;
use super::rule::Rule;
use super::situation::ConditionSubject;
use crate::rules::action::last_digit;
use crate::rules::formula::Comparison;
use crate::rules::lanes::Lanes;
use crate::rules::{Move, MoveSet};
use crate::scenario::Stage;

#[derive(Clone, Debug)]
pub(crate) struct Priorities {
    rules: Vec<CompiledRule>,
    /// The move where none of them fits.
    otherwise: Move,
    /// The first rule, if it can be tried before the foe's digit is worked out.
    quick_rule: Option<CompiledRule>,
}

impl Priorities {
    /// Compiles rules, folding away the conditions that a stage settles.
    pub(super) fn new(rules: &[Rule], start_lives: [i32; 2], stage: Option<&Stage>) -> Self {
        let mut compiled = Vec::new();
        let mut otherwise = Move::Boomerang;
        for rule in rules {
            let Some(mut tests) = open_tests(rule, start_lives, stage) else {
                continue;
            };
            let Some(first) = tests.pop() else {
                // It always fits, so no later rule matters.
                otherwise = rule.choice;
                break;
            };
            compiled.push(CompiledRule {
                choice: rule.choice,
                first,
                rest: tests,
            });
        }

        Self {
            quick_rule: compiled.first().filter(|rule| !rule.reads_digit()).cloned(),
            rules: compiled,
            otherwise,
        }
    }

    /// The [`Move`] that each lane plays.
    #[inline(always)]
    pub fn choose<L: Lanes>(&self, seen: &Seen<L>) -> L {
        // From the last rule up, so that the first that fits has the last word.
        let mut choice = self.otherwise.in_lanes(seen.get(LaneSubject::Life));
        for rule in self.rules.iter().rev() {
            choice = L::select(rule.fits(seen), rule.choice.in_lanes(choice), choice);
        }
        choice
    }

    /// The move of all the `live` lanes, at one stage, where a glance shows that they agree.
    #[inline(always)]
    pub fn unanimous<L: Lanes>(&self, life: L, bombs: L, foe_life: L, live: u64) -> Option<Move> {
        let unread = foe_life;
        let seen = &Seen([life, bombs, foe_life, unread, unread, unread]);
        match &self.quick_rule {
            Some(rule) if L::bits(rule.fits(seen)) & live == live => Some(rule.choice),
            _ if self.rules.is_empty() => Some(self.otherwise),
            _ => None,
        }
    }

    /// The move for one state at one stage.
    #[inline(always)]
    pub fn choose_one(&self, life: i32, bombs: i32, foe_life: i32) -> Move {
        Move::ALL[self.choose(&Seen::at_stage(life, bombs, foe_life)) as usize]
    }

    /// Every move that it may play.
    pub fn moves(&self) -> MoveSet {
        let choices = self.rules.iter().map(|rule| rule.choice);
        choices.fold(MoveSet::of(self.otherwise), MoveSet::with)
    }

    /// The values of hero life at which the choice may change, rising. The first is 1.
    pub fn life_thresholds(&self) -> Vec<i32> {
        let mut lives: Vec<i32> = self
            .rules
            .iter()
            .flat_map(CompiledRule::tests)
            .filter(|test| test.subject == LaneSubject::Life)
            .flat_map(RangeTest::thresholds)
            .filter(|&life| life > 1)
            .collect();
        lives.push(1);
        lives.sort_unstable();
        lives.dedup();
        lives
    }
}

/// The subjects that can differ between the lanes of a classic fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LaneSubject {
    Life,
    Bombs,
    FoeLife,
    FoeDigit,
    FoeIndex,
    Foe,
}

/// The value of each [`LaneSubject`] at the start of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Seen<L>([L; LaneSubject::Foe as usize + 1]);

impl<L: Lanes> Seen<L> {
    /// `kind` is the foe's template id.
    #[inline(always)]
    pub fn new(life: L, bombs: L, foe_life: L, index: L, kind: L) -> Self {
        Self([life, bombs, foe_life, last_digit(foe_life), index, kind])
    }

    /// For priorities at one stage, where the foe's index and kind were compiled away.
    #[inline(always)]
    pub fn at_stage(life: L, bombs: L, foe_life: L) -> Self {
        let unread = foe_life;
        Self::new(life, bombs, foe_life, unread, unread)
    }

    #[inline(always)]
    fn get(&self, subject: LaneSubject) -> L {
        self.0[subject as usize]
    }
}

/// A rule with at least one test left.
#[derive(Clone, Debug)]
struct CompiledRule {
    choice: Move,
    first: RangeTest,
    rest: Vec<RangeTest>,
}

impl CompiledRule {
    #[inline(always)]
    fn fits<L: Lanes>(&self, seen: &Seen<L>) -> L::Mask {
        let mut fits = self.first.holds(seen);
        for test in &self.rest {
            fits = fits & test.holds(seen);
        }
        fits
    }

    fn tests(&self) -> impl Iterator<Item = RangeTest> {
        self.rest.iter().copied().chain([self.first])
    }

    fn reads_digit(&self) -> bool {
        self.tests()
            .any(|test| test.subject == LaneSubject::FoeDigit)
    }
}

/// Holds when the subject lies in a range, which may wrap around and so covers `!=` too.
/// Adding the bias moves the range's start to `i32::MIN`, so that only its end need be compared.
#[derive(Clone, Copy, Debug)]
struct RangeTest {
    subject: LaneSubject,
    bias: i32,
    biased_end: i32,
}

impl RangeTest {
    fn new(subject: LaneSubject, comparison: Comparison, value: i32) -> Self {
        let (first, last) = match comparison {
            Comparison::Less => (i32::MIN, value - 1),
            Comparison::AtMost => (i32::MIN, value),
            Comparison::Equal => (value, value),
            Comparison::Unequal => (value + 1, value - 1),
            Comparison::AtLeast => (value, i32::MAX),
            Comparison::More => (value + 1, i32::MAX),
        };
        let bias = i32::MIN.wrapping_sub(first);
        Self {
            subject,
            bias,
            biased_end: last.wrapping_add(bias) + 1,
        }
    }

    #[inline(always)]
    fn holds<L: Lanes>(self, seen: &Seen<L>) -> L::Mask {
        let value = seen.get(self.subject);
        let biased = value.plus(value.splat(self.bias));
        biased.below(value.splat(self.biased_end))
    }

    /// The range's first value, and the one after its last.
    fn thresholds(self) -> [i32; 2] {
        [i32::MIN, self.biased_end].map(|biased| biased.wrapping_sub(self.bias))
    }
}

/// The tests of a rule whose answers aren't known in advance, or `None` if it can never fit.
fn open_tests(rule: &Rule, start_lives: [i32; 2], stage: Option<&Stage>) -> Option<Vec<RangeTest>> {
    if !rule.choice.is_built_in_for_hero() {
        return None;
    }
    let mut tests = Vec::new();
    for condition in rule.requirements() {
        match compile(condition.in_whole_numbers(start_lives), stage) {
            CompiledCondition::Known(true) => {}
            CompiledCondition::Known(false) => return None,
            CompiledCondition::Test(test) => tests.push(test),
        }
    }
    Some(tests)
}

enum CompiledCondition {
    Known(bool),
    Test(RangeTest),
}

fn compile(condition: Condition, stage: Option<&Stage>) -> CompiledCondition {
    use ConditionSubject as Subject;

    let always = |seen: i32| CompiledCondition::Known(condition.holds_of(seen));
    let subject = match (condition.subject, stage) {
        (Subject::Life, _) => LaneSubject::Life,
        (Subject::Bombs | Subject::Uses(Move::Bomb), _) => LaneSubject::Bombs,
        (Subject::FoeLife, _) => LaneSubject::FoeLife,
        (Subject::FoeDigit, _) => LaneSubject::FoeDigit,
        (Subject::FoeIndex, None) => LaneSubject::FoeIndex,
        (Subject::Foe, None) => LaneSubject::Foe,
        (Subject::FoeIndex, Some(stage)) => return always(stage.index),
        (Subject::Foe, Some(stage)) => return always(stage.foe.kind.0 as i32),

        // None of these ever changes in a classic fight.
        (Subject::Uses(_) | Subject::Distance, _) => return always(1),
        (Subject::Intent, _) => return always(Move::Retaliate.0.into()),
        (Subject::Poison | Subject::FoePoison, _) => return always(0),
        (Subject::FoeGuard | Subject::FoeStun | Subject::Counter(..), _) => return always(0),
    };

    // No subject is ever negative, or as large as the largest word.
    if !(0..i64::from(i32::MAX)).contains(&condition.value) {
        return always(0);
    }
    let value = condition.value as i32;
    CompiledCondition::Test(RangeTest::new(subject, condition.comparison, value))
}
