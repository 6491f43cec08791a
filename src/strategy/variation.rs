//! Strategies that differ a little from another, for a search to try.

use std::collections::BTreeSet;

use super::{Condition, DEFAULT, Rule, Strategy, Subject};
use crate::rules::dice::Stream;
use crate::rules::formula::Comparison;
use crate::rules::{Move, Side};
use crate::scenario::{Scenario, TemplateId};

/// The longest that still reads at a glance.
const MOST_RULES: usize = 10;
const MOST_CONDITIONS: usize = 3;
/// Only so many kinds of foe get rules of their own.
const KINDS_NAMED: usize = 16;
/// Poison and counters are tested up to this.
const SMALL: i64 = 8;

/// The values that a subject is worth testing against.
#[derive(Clone)]
enum Values {
    Names(Vec<i64>),
    /// From 1 to this.
    Numbers(i64),
}

/// The moves and conditions that can matter in one scenario.
pub(crate) struct Vocabulary<'a> {
    scenario: &'a Scenario,
    moves: Vec<Move>,
    kinds: Vec<TemplateId>,
    /// One that is listed twice is drawn twice as often.
    subjects: Vec<(Subject, Values)>,
}

fn below(dice: &mut Stream<i32>, count: usize) -> usize {
    dice.roll(count.min(i32::MAX as usize) as i32) as usize
}

fn pick<'a, T>(dice: &mut Stream<i32>, all: &'a [T]) -> &'a T {
    &all[below(dice, all.len())]
}

/// To two leading digits, which is as fine as a reader cares for.
fn rounded(value: i64) -> i64 {
    let unit = 10_i64.pow(value.max(1).ilog10().saturating_sub(1));
    value / unit * unit
}

impl<'a> Vocabulary<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let (lineup, rulebook) = (scenario.lineup(), scenario.rulebook());
        let (hero, foes) = (&lineup.hero, || {
            lineup.foe_groups.iter().map(|foe_group| &foe_group.foe)
        });
        let moves = hero.profile.moves.to_vec();
        let mut kinds = Vec::new();
        for foe_group in &lineup.foe_groups {
            if kinds.len() < KINDS_NAMED && !kinds.contains(&foe_group.kind) {
                kinds.push(foe_group.kind);
            }
        }
        let foe_moves: BTreeSet<Move> = foes()
            .flat_map(|foe| foe.profile.moves.iter().copied())
            .collect();
        let own_effects = || moves.iter().map(|&id| &rulebook.rule(id).effects);
        let foe_effects = || foe_moves.iter().map(|&id| &rulebook.rule(id).effects);
        let has = |choice: Move| moves.contains(&choice);
        let most_life = (2 * i64::from(hero.start_life) + i64::from(hero.vitals.charisma))
            .min(hero.vitals.max_life.into());
        let most_foe_life = foes()
            .map(|foe| i64::from(foe.start_life))
            .max()
            .unwrap_or(1);
        let when = |weight: usize, matters: bool| if matters { weight } else { 0 };
        let weighted = [
            (3, Subject::Life, Values::Numbers(most_life)),
            (3, Subject::FoeLife, Values::Numbers(most_foe_life)),
            (
                when(3, has(Move::Sword)),
                Subject::FoeDigit,
                Values::Numbers(9),
            ),
            (
                when(1, has(Move::Bomb)),
                Subject::Bombs,
                Values::Numbers(i64::from(hero.vitals.bombs) + 1),
            ),
            (
                when(3, kinds.len() > 1),
                Subject::Foe,
                Values::Names(kinds.iter().map(|kind| kind.0 as i64).collect()),
            ),
            (
                when(1, lineup.len() > 2),
                Subject::FoeIndex,
                Values::Numbers(lineup.len() as i64),
            ),
            (
                when(4, foes().any(|foe| foe.profile.moves.len() > 1)),
                Subject::Intent,
                Values::Names(foe_moves.iter().map(|id| id.0.into()).collect()),
            ),
            (
                when(1, foe_effects().any(|of| of.poison.is_some())),
                Subject::Poison,
                Values::Numbers(SMALL),
            ),
            (
                when(1, own_effects().any(|of| of.poison.is_some())),
                Subject::FoePoison,
                Values::Numbers(SMALL),
            ),
            (
                when(1, foe_effects().any(|of| of.guard.is_some())),
                Subject::FoeGuard,
                Values::Numbers(1),
            ),
            (
                when(1, own_effects().any(|of| of.stun.is_some())),
                Subject::FoeStun,
                Values::Numbers(2),
            ),
        ];
        let counters = rulebook
            .counters
            .iter()
            .enumerate()
            .flat_map(|(index, counter)| {
                [Side::Hero, Side::Array].map(|side| {
                    (
                        1,
                        Subject::Counter(side, index),
                        Values::Numbers(counter.maximum.into()),
                    )
                })
            });
        let subjects = (weighted.into_iter().chain(counters))
            .flat_map(|(weight, subject, values)| std::iter::repeat_n((subject, values), weight))
            .collect();
        Self {
            scenario,
            moves,
            kinds,
            subjects,
        }
    }

    /// Where a search may begin: the default, the same with its scarce moves kept for the last kind of foe,
    /// and each move that never runs out.
    pub fn starters(&self) -> Vec<Strategy> {
        let rulebook = self.scenario.rulebook();
        let usual = Strategy::parse(DEFAULT, self.scenario)
            .expect("it suits any hero")
            .rules;
        let mut thrifty = usual.clone();
        if let [_, .., last] = self.kinds[..] {
            thrifty
                .iter_mut()
                .filter(|rule| !rulebook.is_free(rule.choice))
                .for_each(|rule| rule.conditions.push(Condition::on_foe(last)));
        }
        let plain = self
            .moves
            .iter()
            .filter(|&&id| rulebook.is_free(id))
            .map(|&choice| {
                vec![Rule {
                    choice,
                    conditions: Vec::new(),
                }]
            });
        [thrifty, usual]
            .into_iter()
            .chain(plain)
            .map(|rules| self.tidied(rules))
            .collect()
    }

    /// Each way in which life might be built up: a heal that never runs out, beside one kind of foe.
    pub fn farms(&self) -> impl Iterator<Item = (Move, TemplateId)> {
        let rulebook = self.scenario.rulebook();
        let heals = move |id: &Move| {
            rulebook.is_free(*id)
                && (*id == Move::Lettuce || rulebook.rule(*id).effects.heal.is_some())
        };
        self.kinds.iter().flat_map(move |&kind| {
            self.moves
                .iter()
                .copied()
                .filter(heals)
                .map(move |id| (id, kind))
        })
    }

    pub fn farming(
        &self,
        then: &Strategy,
        (choice, kind): (Move, TemplateId),
        life: i64,
    ) -> Strategy {
        let is_hungry = Condition::new(Subject::Life, Comparison::Less, rounded(life));
        let farm = Rule {
            choice,
            conditions: vec![Condition::on_foe(kind), is_hungry],
        };
        self.tidied(
            [farm]
                .into_iter()
                .chain(then.rules.iter().cloned())
                .collect(),
        )
    }

    /// The strategy with one change, or now and then more.
    pub fn varied(&self, strategy: &Strategy, dice: &mut Stream<i32>) -> Strategy {
        let mut rules = strategy.rules.clone();
        self.change(&mut rules, dice);
        while below(dice, 4) == 0 {
            self.change(&mut rules, dice);
        }
        self.tidied(rules)
    }

    /// The strategy less each one of its rules, and less each one of its conditions.
    pub fn shortened(&self, strategy: &Strategy) -> Vec<Strategy> {
        let mut all = Vec::new();
        for (place, rule) in strategy.rules.iter().enumerate() {
            for condition in (0..rule.conditions.len()).map(Some).chain([None]) {
                let mut rules = strategy.rules.clone();
                match condition {
                    Some(condition) => _ = rules[place].conditions.remove(condition),
                    None => drop(rules.remove(place)),
                }
                all.push(self.tidied(rules));
            }
        }
        all.retain(|shorter| shorter.size() < strategy.size());
        all
    }

    fn change(&self, rules: &mut Vec<Rule>, dice: &mut Stream<i32>) {
        let (place, other_place) = (below(dice, rules.len()), below(dice, rules.len()));
        let rule = &mut rules[place];
        let condition = (!rule.conditions.is_empty()).then(|| below(dice, rule.conditions.len()));
        match (below(dice, 20), condition) {
            (0..5, Some(condition)) => self.nudge(&mut rule.conditions[condition], dice),
            (5, Some(condition)) => _ = rule.conditions.remove(condition),
            (6, Some(condition)) => rule.conditions[condition] = self.condition(dice),
            (7..10, _) => rule.conditions.push(self.condition(dice)),
            (10, _) => rule.choice = *pick(dice, &self.moves),
            (11, _) => {
                let moved = rules.remove(place);
                rules.insert(other_place, moved);
            }
            (12, _) if rules.len() > 1 => drop(rules.remove(place)),
            // An exception to a rule.
            (13 | 14, _) => {
                let conditions = rules[place]
                    .conditions
                    .iter()
                    .copied()
                    .chain([self.condition(dice)])
                    .collect();
                rules.insert(
                    place,
                    Rule {
                        choice: *pick(dice, &self.moves),
                        conditions,
                    },
                );
            }
            _ => {
                let conditions = (0..=below(dice, 5) / 2)
                    .map(|_| self.condition(dice))
                    .collect();
                rules.insert(
                    place.min(other_place),
                    Rule {
                        choice: *pick(dice, &self.moves),
                        conditions,
                    },
                );
            }
        }
    }

    fn condition(&self, dice: &mut Stream<i32>) -> Condition {
        use Comparison::{AtLeast, Equal, Less, Unequal};
        match pick(dice, &self.subjects) {
            (subject, Values::Names(names)) => Condition::new(
                *subject,
                *pick(dice, &[Equal, Equal, Unequal]),
                *pick(dice, names),
            ),
            (subject, Values::Numbers(most)) => {
                // Small values are the likelier to matter.
                let most = (*most >> (below(dice, 5) / 2)).max((*most).min(10)).max(1);
                let value = rounded(1 + below(dice, most as usize) as i64);
                let is_exact = *subject == Subject::FoeDigit && below(dice, 4) == 0;
                Condition::new(
                    *subject,
                    if is_exact {
                        Equal
                    } else {
                        *pick(dice, &[Less, AtLeast])
                    },
                    value,
                )
            }
        }
    }

    fn nudge(&self, condition: &mut Condition, dice: &mut Stream<i32>) {
        let values = self
            .subjects
            .iter()
            .find(|(subject, _)| *subject == condition.subject);
        if let Some((_, Values::Names(names))) = values {
            condition.value = *pick(dice, names);
            return;
        }
        let reach = condition.value / *pick(dice, &[2, 4, 10]);
        let step = 1 + below(dice, reach.max(1) as usize) as i64;
        condition.value =
            rounded((condition.value + pick(dice, &[-1, 1]) * step).clamp(0, i32::MAX.into()));
    }

    /// Within the limits, and ending with the one rule that always fits.
    fn tidied(&self, mut rules: Vec<Rule>) -> Strategy {
        let rulebook = self.scenario.rulebook();
        for Rule { conditions, .. } in &mut rules {
            conditions.drain(..conditions.len().saturating_sub(MOST_CONDITIONS));
        }
        let always = rules
            .iter()
            .position(|rule| rule.conditions.is_empty() && rulebook.is_free(rule.choice));
        let last = always.map_or_else(
            || rulebook.fallback(&self.moves),
            |place| rules[place].choice,
        );
        rules.truncate(always.unwrap_or(rules.len()).min(MOST_RULES - 1));
        rules.push(Rule {
            choice: last,
            conditions: Vec::new(),
        });
        Strategy::of_rules(rules, self.scenario)
    }
}

impl Strategy {
    /// Its rules and their conditions, counted together.
    pub(crate) fn size(&self) -> usize {
        self.rules.len() + self.conditions().count()
    }

    pub(crate) fn lines(&self, scenario: &Scenario) -> impl Iterator<Item = String> {
        self.rules.iter().map(|rule| rule.text(scenario))
    }
}
