//! Finds the rules that can never fire in a fight, and says why.
//!
//! A condition changes its answer only at a few values of its subject, so those values stand for all.

use std::collections::BTreeSet;

use super::{Condition, Rule, Strategy, Subject};
use crate::rules::action::{MAGICK_REMAINDER, last_digit};
use crate::rules::{Effects, LIFE_CAP, MAX_CONDITION, Move};
use crate::scenario::{CreatureState, Encounter, Lineup, Scenario};
use crate::text::{grouped, quoted};

/// The conditions that may be tested. A search that runs out finds nothing more.
const EFFORT: u32 = 5_000_000;

/// Situations against one foe.
#[derive(Clone)]
struct Region {
    /// Each subject that the rules test, and the values that it may have.
    axes: Vec<(Subject, Vec<i32>)>,
    start_lives: [i32; 2],
}

/// Some subjects are views of another, not numbers of their own.
fn axis(subject: Subject) -> Subject {
    match subject {
        Subject::FoeDigit => Subject::FoeLife,
        Subject::Uses(id) if id == Move::Bomb => Subject::Bombs,
        other => other,
    }
}

struct Search {
    effort: u32,
}

impl Search {
    /// The part of a region in which a condition gives `answer`, if there is any.
    fn narrow(
        &mut self,
        mut region: Region,
        condition: &Condition,
        answer: bool,
    ) -> Option<Region> {
        let condition = condition.in_whole_numbers(region.start_lives);
        let (_, values) = region
            .axes
            .iter_mut()
            .find(|(subject, _)| *subject == axis(condition.subject))?;
        self.effort = self.effort.saturating_sub(values.len() as u32 + 20);
        let seen = |value: i32| {
            if condition.subject == Subject::FoeDigit {
                last_digit(value)
            } else {
                value
            }
        };
        values.retain(|&value| {
            condition
                .comparison
                .holds(seen(value).into(), condition.value)
                == answer
        });
        (!values.is_empty()).then_some(region)
    }

    fn fitting(&mut self, region: &Region, conditions: &[Condition]) -> Option<Region> {
        conditions
            .iter()
            .try_fold(region.clone(), |region, condition| {
                self.narrow(region, condition, true)
            })
    }

    /// Whether some of the region fits none of the rules.
    fn escapes(&mut self, mut region: Region, rules: &[Vec<Condition>]) -> bool {
        let Some((rule, rest)) = rules.split_first().filter(|_| self.effort > 0) else {
            return true;
        };
        if self.fitting(&region, rule).is_none() {
            return self.escapes(region, rest);
        }
        for condition in rule {
            if self
                .narrow(region.clone(), condition, false)
                .is_some_and(|missed| self.escapes(missed, rest))
            {
                return true;
            }
            let Some(fitted) = self.narrow(region, condition, true) else {
                return false;
            };
            region = fitted;
        }
        false
    }

    fn fires(
        &mut self,
        regions: &[Region],
        conditions: &[Condition],
        earlier: &[Vec<Condition>],
    ) -> bool {
        regions.iter().any(|region| {
            self.effort == 0
                || self
                    .fitting(region, conditions)
                    .is_some_and(|fitted| self.escapes(fitted, earlier))
        })
    }
}

impl Strategy {
    /// A warning for each rule that can never fire from `lineup` on. Built-in strategies are for any fight, and get none.
    pub(crate) fn dead_rules(&self, scenario: &Scenario, lineup: &Lineup) -> Vec<String> {
        let Some(regions) = self
            .regions(lineup)
            .filter(|regions| !self.is_built_in && !regions.is_empty())
        else {
            return Vec::new();
        };
        let tests: Vec<Vec<Condition>> = self
            .rules
            .iter()
            .map(|rule| rule.tests().collect())
            .collect();
        let mut search = Search { effort: EFFORT };
        let mut warn = |(index, rule): (usize, &Rule)| {
            let (own, earlier) = (&tests[index], &tests[..index]);
            if search.fires(&regions, own, earlier) {
                return None;
            }
            let why = match own
                .iter()
                .find(|&&condition| !search.fires(&regions, &[condition], &[]))
            {
                Some(condition) => never_holds(condition, &regions, scenario),
                None if !search.fires(&regions, own, &[]) => {
                    "its conditions never hold together".into()
                }
                None => match (0..index)
                    .find(|&first| !search.fires(&regions, own, &earlier[first..=first]))
                {
                    Some(first) => {
                        format!(
                            "rule {}, {}, always fits first",
                            first + 1,
                            quoted(&self.rules[first].text(scenario))
                        )
                    }
                    None => "one of the rules above it always fits first".into(),
                },
            };
            Some(format!(
                "rule {} of the strategy, {}, can never fire: {why}",
                index + 1,
                quoted(&rule.text(scenario))
            ))
        };
        self.rules
            .iter()
            .enumerate()
            .filter_map(&mut warn)
            .collect()
    }

    /// One for each foe that the rules can tell from the others, unless there are too many.
    fn regions(&self, lineup: &Lineup) -> Option<Vec<Region>> {
        const MOST: usize = 2_000;
        let tests = || self.rules.iter().flat_map(Rule::tests);
        let around =
            |subject: Subject, start_lives: [i32; 2], (low, high): (i32, i32)| -> Vec<i32> {
                // Ten each way take in every last digit.
                let reach = if subject == Subject::FoeLife { 10 } else { 1 };
                let named = tests()
                    .filter(|test| test.subject == subject)
                    .map(|test| test.in_whole_numbers(start_lives).value);
                let edges = named
                    .chain([low.into(), high.into()])
                    .map(|edge| edge.clamp(low.into(), high.into()));
                let near = edges.flat_map(|edge| edge - reach..=edge + reach);
                near.map(|value| value.clamp(low.into(), high.into()) as i32)
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect()
            };
        let mut subjects: Vec<Subject> = Vec::new();
        for subject in tests().map(|test| axis(test.subject)) {
            subjects.extend((!subjects.contains(&subject)).then_some(subject));
        }
        let (indices, mut last) = (around(Subject::FoeIndex, [0; 2], (1, i32::MAX)), None);
        let stands_out = |Encounter {
                              index, foe_group, ..
                          }: &Encounter| {
            last.replace(foe_group.clone()).as_ref() != Some(foe_group)
                || indices.binary_search(index).is_ok()
        };
        let encounters: Vec<Encounter> = lineup
            .encounters()
            .filter(stands_out)
            .take(MOST + 1)
            .collect();
        let region = |encounter: &Encounter| {
            let start_lives = [
                encounter.hero.start_life,
                encounter.foe_group.foe.start_life,
            ];
            let values = |&subject: &Subject| match subject {
                Subject::Intent => (
                    subject,
                    encounter
                        .foe_group
                        .foe
                        .profile
                        .moves
                        .iter()
                        .map(|id| id.0.into())
                        .collect(),
                ),
                _ => (
                    subject,
                    around(subject, start_lives, range(subject, encounter, lineup)),
                ),
            };
            Region {
                axes: subjects.iter().map(values).collect(),
                start_lives,
            }
        };
        (encounters.len() <= MOST).then(|| encounters.iter().map(region).collect())
    }
}

/// No value of the subject against this foe lies outside these.
fn range(
    subject: Subject,
    Encounter {
        index,
        hero,
        foe_group,
    }: &Encounter,
    lineup: &Lineup,
) -> (i32, i32) {
    let (rulebook, foe) = (&lineup.rulebook, &foe_group.foe);
    let can = |who: &CreatureState, does: fn(&Effects) -> bool| {
        who.profile
            .moves
            .iter()
            .any(|&id| does(&rulebook.rule(id).effects))
    };
    let condition = |now: i32, may_rise: bool| (0, if may_rise { MAX_CONDITION } else { now });
    match subject {
        Subject::Life => (1, hero.vitals.max_life),
        // In a war a hero can loot the same items again and again.
        Subject::Bombs
            if lineup
                .foe_groups
                .iter()
                .any(|foe_group| foe_group.loot.0.bombs > 0) =>
        {
            (0, i32::MAX)
        }
        Subject::Bombs => (0, hero.vitals.bombs),
        Subject::FoeLife | Subject::FoeDigit => {
            let gains = (rulebook.magick && foe.vitals.charisma > MAGICK_REMAINDER)
                || can(foe, |effects| effects.heal.is_some());
            (
                1,
                if gains {
                    foe.vitals.max_life
                } else {
                    foe.vitals.life.max(1)
                },
            )
        }
        Subject::FoeIndex => (*index, *index),
        Subject::Foe => (foe_group.kind.0 as i32, foe_group.kind.0 as i32),
        Subject::Poison => condition(
            hero.vitals.poison,
            lineup
                .foe_groups
                .iter()
                .any(|foe_group| can(&foe_group.foe, |effects| effects.poison.is_some())),
        ),
        Subject::FoePoison => condition(
            foe.vitals.poison,
            can(hero, |effects| effects.poison.is_some()),
        ),
        Subject::FoeGuard => condition(
            foe.vitals.guard,
            can(foe, |effects| effects.guard.is_some()),
        ),
        Subject::FoeStun => condition(foe.vitals.stun, can(hero, |effects| effects.stun.is_some())),
        Subject::Counter(_, counter) => {
            (0, rulebook.counters.get(counter).map_or(0, |it| it.maximum))
        }
        Subject::Uses(id) => rulebook
            .uses_left(id, &hero.profile.moves, &hero.vitals)
            .map_or((1, 1), |left| (0, left)),
        Subject::Intent => (0, rulebook.moves.len() as i32),
    }
}

fn never_holds(condition: &Condition, regions: &[Region], scenario: &Scenario) -> String {
    let subject = axis(condition.subject);
    let axes = || {
        regions
            .iter()
            .flat_map(|region| &region.axes)
            .filter(|(known, _)| *known == subject)
    };
    let values = || axes().flat_map(|(_, values)| values);
    let (low, high) = match condition.subject {
        Subject::FoeDigit => (&0, &9),
        _ => (values().min().unwrap_or(&0), values().max().unwrap_or(&0)),
    };
    let condition = if subject == Subject::Bombs {
        &Condition {
            subject,
            ..*condition
        }
    } else {
        condition
    };
    let (text, name) = (
        condition.text(scenario),
        condition.subject.name(scenario.rulebook()),
    );
    match condition.subject {
        Subject::Foe | Subject::Intent => format!("{text} holds for no foe in the array"),
        Subject::Uses(_) => "the move has no uses left".into(),
        _ if low == high => format!(
            "{text} never holds, since {name} is always {}",
            grouped(low)
        ),
        _ if *high >= LIFE_CAP && condition.value <= i64::from(*low) => {
            format!(
                "{text} never holds, since {name} is at least {}",
                grouped(low)
            )
        }
        _ => format!(
            "{text} never holds, since {name} is from {} to {}",
            grouped(low),
            grouped(high)
        ),
    }
}
