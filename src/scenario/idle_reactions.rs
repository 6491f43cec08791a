//! Finds the triggers, and the rules of foes' strategies, that can never fire.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::creature::Creature;
use super::priority_list::{DeadRuleSearch, Region, values_around};
use super::resolved::Scenario;
use crate::rules::action::last_digit;
use crate::rules::dice::{Keyed, Purpose, Slot};
use crate::rules::foe_strategy::{FoeCondition, FoeStrategy, FoeSubject};
use crate::rules::formula::{BlowAmounts, Evaluator, Formula, PARTS_OF_A_WHOLE, Scope, Whose};
use crate::rules::program::{Node, Span, Term};
use crate::rules::{
    Approach, Effects, LIFE_CAP, MAX_CONDITION, MAX_TRAIT, Number, Profile, Rulebook, Side,
    TriggerEvent, TriggerId, Vital, VitalSet, Vitals,
};
use crate::text::{grouped, quoted};

/// Past so many different creatures on a side, none is looked at.
const MAX_PROFILES: usize = 200;

impl Scenario {
    /// A warning for each.
    pub(super) fn idle_reactions(&self) -> Vec<String> {
        if !self.has_reactions {
            return Vec::new();
        }
        let sides = Side::BOTH.map(|side| self.different_fighters(side));
        if sides.iter().any(|side| side.len() > MAX_PROFILES) {
            return Vec::new();
        }
        let mut profiles = sides.each_ref().map(|fighters| {
            let profiles = fighters.iter().map(|each| Profile::clone(&each.profile));
            profiles.collect::<Vec<Profile>>()
        });
        let loot = self.all_loot_triggers();
        for hero in &mut profiles[Side::Hero as usize] {
            hero.triggers.add(&loot);
        }

        let mut warnings = Vec::new();
        let mut may_fire = HashSet::new();
        let mut idle_triggers = Vec::new();
        for side in Side::BOTH {
            for (creature, profile) in sides[side as usize].iter().zip(&profiles[side as usize]) {
                let fights = PossibleFights::new(self, profile, &profiles[side.other() as usize]);
                for &id in &*profile.triggers {
                    match fights.why_idle(id) {
                        Some(why) => idle_triggers.push((id, why)),
                        None => _ = may_fire.insert(id),
                    }
                }
                if let Some(strategy) = &profile.strategy {
                    warnings.extend(fights.dead_rules(
                        strategy,
                        creature,
                        &sides[Side::Hero as usize],
                    ));
                }
            }
        }

        // A trigger that many creatures share is idle only if it is for all of them.
        for (id, why) in idle_triggers {
            if may_fire.insert(id) {
                let key = quoted(&self.rulebook().trigger(id).key);
                warnings.push(format!("the trigger {key} can never fire: {why}"));
            }
        }
        warnings.extend(self.unheeded_strategy(&sides[Side::Array as usize]));
        warnings
    }

    fn different_fighters(&self, side: Side) -> Vec<&Creature> {
        let mut seen = HashSet::new();
        let fighters = self.fighters_of(side);
        fighters
            .filter(|creature| seen.insert((&creature.profile, creature.stats.life)))
            .collect()
    }

    fn unheeded_strategy(&self, foes: &[&Creature]) -> Option<String> {
        let template = self.catalogue.template(self.hero.template);
        let is_foe_too = foes.iter().any(|foe| foe.template == self.hero.template);
        (template.inherited.strategy.is_some() && !is_foe_too).then(|| {
            format!(
                "the strategy of {} is never followed, since it is the hero; give a hero's with --strategy",
                quoted(&template.key)
            )
        })
    }
}

/// What can come of one creature's fights. Arrays of two are by [`Whose`]: its own, and its enemies'.
struct PossibleFights<'a> {
    rulebook: &'a Rulebook,
    profiles: [&'a [Profile]; 2],
    changed: [VitalSet; 2],
    max_distance: i32,
}

impl<'a> PossibleFights<'a> {
    fn new(scenario: &'a Scenario, own: &'a Profile, enemies: &'a [Profile]) -> Self {
        let rulebook = scenario.rulebook();
        let profiles = [std::slice::from_ref(own), enemies];
        let changed_in = |users: &[Profile], others: &[Profile]| {
            let by_users = users.iter();
            let by_users =
                by_users.map(|user| VitalSet::changed_in_user(rulebook, user, Side::Array));
            let by_others = others.iter();
            let by_others = by_others.map(|other| VitalSet::changed_in_target(rulebook, other));
            by_users
                .chain(by_others)
                .fold(VitalSet::default(), |all, more| all | more)
        };
        Self {
            rulebook,
            profiles,
            changed: [
                changed_in(profiles[0], profiles[1]),
                changed_in(profiles[1], profiles[0]),
            ],
            max_distance: if scenario.armies.is_some() {
                i32::MAX
            } else {
                1
            },
        }
    }

    /// No value of a creature's number lies outside it, but that life may be 0 in a trigger.
    fn range(&self, whose: Whose, vital: Vital) -> RangeInclusive<i32> {
        let max_lives = self.profiles[whose as usize]
            .iter()
            .map(|each| each.max_life);
        let changes = self.changed[whose as usize].contains(vital);
        match vital {
            Vital::Life | Vital::MaxLife => 1..=max_lives.max().unwrap_or(LIFE_CAP),
            Vital::Guard | Vital::Poison | Vital::Stun | Vital::Counter(_) if !changes => 0..=0,
            _ => vital.limits(self.rulebook),
        }
    }

    fn why_idle(&self, id: TriggerId) -> Option<String> {
        let rule = self.rulebook.trigger(id);
        let strikes = |whose: Whose| {
            let mut moves = self.profiles[whose as usize]
                .iter()
                .flat_map(Profile::all_moves);
            let wounds = |effects: &Effects| effects.damage.is_some();
            moves.any(|choice| !choice.is_own() || wounds(&self.rulebook.rule(choice).effects))
        };
        let victim = match rule.on {
            TriggerEvent::Hit if !strikes(Whose::User) => {
                return Some("its owner has no move with damage".into());
            }
            TriggerEvent::Hurt if !strikes(Whose::Target) => {
                return Some("no enemy of its owner has a move with damage".into());
            }
            TriggerEvent::Hit => Whose::Target,
            TriggerEvent::Hurt | TriggerEvent::Turn => Whose::User,
        };
        let never_holds = self.never_holds(rule.when.as_ref()?, victim);
        never_holds.then(|| "its when holds for no numbers that this fight can have".into())
    }

    /// Works the formula out on terms, which keep track of the values that they can have.
    fn never_holds(&self, when: &Formula, victim: Whose) -> bool {
        let graph = RefCell::default();
        let mut inputs = 0;
        let mut any = |range: RangeInclusive<i32>| {
            inputs += 1;
            Term::new(&graph, Node::Input(inputs), Span::from(range))
        };
        let lanes = any(0..=0);
        let vitals = [Whose::User, Whose::Target].map(|whose| {
            let mut vitals = Vitals::blank().in_lanes(lanes);
            for vital in Vital::readable(self.rulebook) {
                let range = self.range(whose, vital);
                let lowest = if vital == Vital::Life {
                    0
                } else {
                    *range.start()
                };
                *vitals.get_mut(vital) = any(lowest..=*range.end());
            }
            vitals
        });
        let traits = [(); 2].map(|()| {
            let mut traits = self.profiles[0][0].traits_in_lanes(lanes);
            for value in &mut traits {
                value.dice = None;
                value.number = any(-MAX_TRAIT..=MAX_TRAIT);
            }
            traits
        });
        let can_block = self.changed[victim as usize].contains(Vital::Guard);
        let scope = Scope {
            vitals: vitals.each_ref(),
            traits: traits.each_ref().map(Vec::as_slice),
            check: lanes,
            approach: Approach {
                distance: any(1..=i32::MAX),
                flank: any(0..=i32::MAX),
            },
            blow: BlowAmounts {
                dealt: any(0..=i32::MAX),
                blocked: any(0..=if can_block { MAX_CONDITION } else { 0 }),
            },
        };
        let mut dice = Keyed {
            clock: any(i32::MIN..=i32::MAX),
            key: any(i32::MIN..=i32::MAX),
        };
        let slot = Slot::first(Side::Hero, Purpose::When);
        let holds = Evaluator::new(scope, slot, &mut dice).truth(when, lanes.everywhere(true));
        holds.value() == Some(0)
    }

    fn dead_rules(
        &self,
        strategy: &FoeStrategy,
        foe: &Creature,
        heroes: &[&Creature],
    ) -> Vec<String> {
        let rulebook = self.rulebook;
        let rules = strategy.rules.iter();
        let conditions: Vec<_> = rules.map(|rule| rule.conditions.clone()).collect();
        let all_conditions = conditions.concat();
        let against =
            |hero: &&Creature| self.region(&all_conditions, [foe.stats.life, hero.stats.life]);
        let regions: Vec<FoeRegion> = heroes.iter().map(against).collect();
        let mut search = DeadRuleSearch::new(&regions);

        let mut warnings = Vec::new();
        for (index, rule) in strategy.rules.iter().enumerate() {
            let Some(cause) = search.why_dead(&conditions[index], &conditions[..index]) else {
                continue;
            };
            let why = cause.explain(
                |condition| self.explain_never_holds(condition),
                |earlier| strategy.rules[earlier].text(rulebook),
            );
            warnings.push(format!(
                "rule {} of the strategy of {}, {}, can never fire: {why}",
                index + 1,
                quoted(&foe.name),
                quoted(&rule.text(rulebook))
            ));
        }
        warnings
    }

    fn range_of_subject(&self, subject: FoeSubject) -> RangeInclusive<i32> {
        match subject {
            FoeSubject::Vital(whose, vital) => self.range(whose, vital),
            FoeSubject::HeroDigit => 0..=9,
            FoeSubject::Distance => 1..=self.max_distance,
        }
    }

    fn explain_never_holds(&self, condition: FoeCondition) -> String {
        let text = condition.text(self.rulebook);
        let Some((subject, ..)) = condition.in_whole_numbers([0; 2]) else {
            return format!("{text} never holds");
        };
        let (lowest, highest) = self.range_of_subject(subject).into_inner();
        let name = subject.name(self.rulebook);
        if lowest == highest {
            format!("{text} never holds, since {name} is always {lowest}")
        } else {
            let highest = grouped(highest);
            format!("{text} never holds, since {name} is from {lowest} to {highest}")
        }
    }

    fn region(&self, conditions: &[FoeCondition], start_lives: [i32; 2]) -> FoeRegion {
        // Ten each way take in every last digit.
        const RADIUS: i64 = 10;

        let tests = conditions.iter();
        let tests = tests.filter_map(|condition| condition.in_whole_numbers(start_lives));
        let mut axes: Vec<(FoeSubject, Vec<i32>)> = Vec::new();
        for axis in tests.clone().map(|(subject, ..)| axis_of(subject)) {
            if axes.iter().all(|&(known, _)| known != axis) {
                let named = tests.clone().filter(|&(subject, ..)| subject == axis);
                let named = named.map(|(.., value)| value);
                axes.push((
                    axis,
                    values_around(named, RADIUS, self.range_of_subject(axis)),
                ));
            }
        }
        FoeRegion { axes, start_lives }
    }
}

fn axis_of(subject: FoeSubject) -> FoeSubject {
    match subject {
        FoeSubject::HeroDigit => FoeSubject::Vital(Whose::Target, Vital::Life),
        other => other,
    }
}

/// Every combination of the values that its axes have.
#[derive(Clone)]
struct FoeRegion {
    axes: Vec<(FoeSubject, Vec<i32>)>,
    /// By [`Whose`].
    start_lives: [i32; 2],
}

impl Region for FoeRegion {
    type Condition = FoeCondition;

    fn narrowed(mut self, condition: FoeCondition, answer: bool) -> Option<Self> {
        let Some((subject, comparison, bound)) = condition.in_whole_numbers(self.start_lives)
        else {
            let impossible = FoeCondition::Chance(if answer { 0 } else { PARTS_OF_A_WHOLE });
            return (condition != impossible).then_some(self);
        };
        let axis = self
            .axes
            .iter_mut()
            .find(|(axis, _)| *axis == axis_of(subject));
        let (_, values) = axis.expect("each subject of the rules has an axis");
        values.retain(|&value| {
            let seen = match subject {
                FoeSubject::HeroDigit => last_digit(value),
                _ => value,
            };
            comparison.holds(seen.into(), bound) == answer
        });
        if values.is_empty() { None } else { Some(self) }
    }

    fn values_tested(&self, _: FoeCondition) -> usize {
        self.axes.iter().map(|(_, values)| values.len()).sum()
    }
}
