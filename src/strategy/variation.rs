//! Strategies that differ a little from another, for a search to try.
//!
//! The order in which dice are drawn here decides what a seeded search finds.

use super::built_in::DEFAULT;
use super::condition::Condition;
use super::list::Strategy;
use super::rule::Rule;
use super::situation::ConditionSubject;
use super::vocabulary::{ConditionVocabulary, below, draw_up_to_two, one_in, pick, to_two_digits};
use crate::rules::Move;
use crate::rules::dice::Stream;
use crate::rules::formula::Comparison;
use crate::scenario::{Scenario, TemplateId};

/// The longest that still reads at a glance.
const MAX_RULES: usize = 10;
const MAX_CONDITIONS: usize = 3;
/// Only so many kinds of foe get rules of their own.
const MAX_KINDS: usize = 16;

/// Makes and changes strategies for one scenario.
pub(crate) struct StrategyVariations<'a> {
    scenario: &'a Scenario,
    moves: Vec<Move>,
    /// The kinds of foe, in the order of the array.
    kinds: Vec<TemplateId>,
    vocabulary: ConditionVocabulary,
}

impl<'a> StrategyVariations<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let lineup = scenario.lineup();
        let mut kinds = Vec::new();
        for group in &lineup.foe_groups {
            if kinds.len() < MAX_KINDS && !kinds.contains(&group.kind) {
                kinds.push(group.kind);
            }
        }
        Self {
            scenario,
            moves: lineup.hero.profile.moves.to_vec(),
            vocabulary: ConditionVocabulary::new(&lineup, &kinds),
            kinds,
        }
    }

    /// Where a search may begin: the default with its scarce moves kept for the last kind of foe,
    /// the default itself, and each move that never runs out.
    pub fn starters(&self) -> Vec<Strategy> {
        let default = Strategy::parse(DEFAULT, self.scenario).expect("the default suits any hero");
        let mut saving = default.rules.clone();
        if let [_, .., last_kind] = self.kinds[..] {
            for rule in &mut saving {
                if !self.is_free(rule.choice) {
                    rule.conditions.push(Condition::foe_is(last_kind));
                }
            }
        }

        let mut starters = vec![self.tidied(saving), self.tidied(default.rules)];
        for choice in self.free_moves() {
            starters.push(self.tidied(vec![Rule::always(choice)]));
        }
        starters
    }

    /// Each way in which life might be built up: a heal that never runs out, beside one kind of foe.
    pub fn farms(&self) -> impl Iterator<Item = (Move, TemplateId)> {
        let rulebook = self.scenario.rulebook();
        let heals = move |&choice: &Move| {
            choice == Move::Lettuce || rulebook.rule(choice).effects.heal.is_some()
        };
        self.kinds.iter().flat_map(move |&kind| {
            let free_heals = self.free_moves().filter(heals);
            free_heals.map(move |choice| (choice, kind))
        })
    }

    /// Farms up to about so much life in one of the [`Self::farms`], and otherwise plays as `then` does.
    pub fn farming(&self, then: &Strategy, farm: (Move, TemplateId), life: i64) -> Strategy {
        let (heal, kind) = farm;
        let wants_life = Condition::new(
            ConditionSubject::Life,
            Comparison::Less,
            to_two_digits(life),
        );
        let mut rules = then.rules.clone();
        rules.insert(0, Rule::new(heal, [Condition::foe_is(kind), wants_life]));
        self.tidied(rules)
    }

    /// The strategy with one change, or now and then more.
    pub fn varied(&self, strategy: &Strategy, dice: &mut Stream<i32>) -> Strategy {
        let mut rules = strategy.rules.clone();
        self.change(&mut rules, dice);
        while one_in(dice, 4) {
            self.change(&mut rules, dice);
        }
        self.tidied(rules)
    }

    /// The strategy less each one of its conditions, and less each one of its rules.
    pub fn shortened(&self, strategy: &Strategy) -> Vec<Strategy> {
        let mut all = Vec::new();
        for (place, rule) in strategy.rules.iter().enumerate() {
            for condition in 0..rule.conditions.len() {
                let mut rules = strategy.rules.clone();
                rules[place].conditions.remove(condition);
                all.push(self.tidied(rules));
            }
            let mut rules = strategy.rules.clone();
            rules.remove(place);
            all.push(self.tidied(rules));
        }
        all.retain(|shorter| shorter.size() < strategy.size());
        all
    }

    fn change(&self, rules: &mut Vec<Rule>, dice: &mut Stream<i32>) {
        let place = below(dice, rules.len());
        let other_place = below(dice, rules.len());
        let has_other_rules = rules.len() > 1;
        let rule = &mut rules[place];
        let condition = match rule.conditions.len() {
            0 => None,
            count => Some(below(dice, count)),
        };

        // A change that this rule doesn't allow falls through to a new rule.
        match (below(dice, 20), condition) {
            (0..5, Some(index)) => self.vocabulary.nudge(&mut rule.conditions[index], dice),
            (5, Some(index)) => {
                rule.conditions.remove(index);
            }
            (6, Some(index)) => rule.conditions[index] = self.vocabulary.draw(dice),
            (7..10, _) => rule.conditions.push(self.vocabulary.draw(dice)),
            (10, _) => rule.choice = *pick(dice, &self.moves),
            (11, _) => {
                let moved = rules.remove(place);
                rules.insert(other_place, moved);
            }
            (12, _) if has_other_rules => {
                rules.remove(place);
            }
            (13 | 14, _) => {
                let exception = self.draw_exception_to(rule, dice);
                rules.insert(place, exception);
            }
            _ => rules.insert(place.min(other_place), self.draw_rule(dice)),
        }
    }

    /// Some move, for a part of the cases that `rule` fits.
    fn draw_exception_to(&self, rule: &Rule, dice: &mut Stream<i32>) -> Rule {
        let mut conditions = rule.conditions.clone();
        conditions.push(self.vocabulary.draw(dice));
        Rule::new(*pick(dice, &self.moves), conditions)
    }

    fn draw_rule(&self, dice: &mut Stream<i32>) -> Rule {
        let count = 1 + draw_up_to_two(dice);
        let conditions: Vec<Condition> = (0..count).map(|_| self.vocabulary.draw(dice)).collect();
        Rule::new(*pick(dice, &self.moves), conditions)
    }

    /// Within the limits, and ending with the one rule that always fits.
    fn tidied(&self, mut rules: Vec<Rule>) -> Strategy {
        for rule in &mut rules {
            let excess = rule.conditions.len().saturating_sub(MAX_CONDITIONS);
            rule.conditions.drain(..excess);
        }

        let always_fits = |rule: &Rule| rule.conditions.is_empty() && self.is_free(rule.choice);
        let mut last_move = self.scenario.rulebook().fallback(&self.moves);
        if let Some(place) = rules.iter().position(always_fits) {
            last_move = rules[place].choice;
            rules.truncate(place);
        }
        rules.truncate(MAX_RULES - 1);
        rules.push(Rule::always(last_move));
        Strategy::of_rules(rules, self.scenario)
    }

    /// Whether a move never runs out.
    fn is_free(&self, choice: Move) -> bool {
        self.scenario.rulebook().is_free(choice)
    }

    fn free_moves(&self) -> impl Iterator<Item = Move> {
        let moves = self.moves.iter().copied();
        moves.filter(|&choice| self.is_free(choice))
    }
}
