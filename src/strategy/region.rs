//! The situations that can arise against one foe, as a few values for each subject.

use std::ops::RangeInclusive;

use super::condition::Condition;
use super::situation::ConditionSubject;
use crate::rules::action::{MAGICK_REMAINDER, last_digit};
use crate::rules::{Effects, MAX_CONDITION, Move, Rulebook};
use crate::scenario::priority_list::{Region, values_around};
use crate::scenario::{CreatureState, Encounter, Lineup};

/// Every combination of the values that its axes have.
#[derive(Clone)]
pub(super) struct SituationRegion {
    /// Each subject that the rules test, and the values that it may have.
    axes: Vec<(ConditionSubject, Vec<i32>)>,
    start_lives: [i32; 2],
}

impl SituationRegion {
    /// One for each foe that the rules can tell from the others, unless there are too many.
    /// `conditions` are those of all the rules.
    pub fn all(conditions: &[Condition], lineup: &Lineup, max_distance: i32) -> Option<Vec<Self>> {
        let encounters = distinct_encounters(conditions, lineup)?;
        let regions = encounters
            .iter()
            .map(|encounter| Self::new(conditions, encounter, lineup, max_distance));
        Some(regions.collect())
    }

    fn new(
        conditions: &[Condition],
        encounter: &Encounter,
        lineup: &Lineup,
        max_distance: i32,
    ) -> Self {
        let foe = &encounter.foe_group.foe;
        let start_lives = [encounter.hero.start_life, foe.start_life];

        let mut axes: Vec<(ConditionSubject, Vec<i32>)> = Vec::new();
        for subject in conditions
            .iter()
            .map(|condition| axis_of(condition.subject))
        {
            if axes.iter().any(|&(known, _)| known == subject) {
                continue;
            }
            let values = if subject == ConditionSubject::Intent {
                let intents = foe.profile.all_moves();
                intents.map(|intent| intent.0.into()).collect()
            } else {
                let range = possible_range(subject, encounter, lineup, max_distance);
                telling_values(subject, range, conditions, start_lives)
            };
            axes.push((subject, values));
        }
        Self { axes, start_lives }
    }

    /// The values of the axis that one of the rules' subjects is read from.
    pub fn values(&self, subject: ConditionSubject) -> &[i32] {
        let (_, values) = &self.axes[self.axis_index(subject)];
        values
    }

    fn axis_index(&self, subject: ConditionSubject) -> usize {
        let mut axes = self.axes.iter();
        axes.position(|&(known, _)| known == axis_of(subject))
            .expect("each subject of the rules has an axis")
    }
}

impl Region for SituationRegion {
    type Condition = Condition;

    fn narrowed(mut self, condition: Condition, answer: bool) -> Option<Self> {
        let condition = condition.in_whole_numbers(self.start_lives);
        let index = self.axis_index(condition.subject);
        let (_, values) = &mut self.axes[index];
        values.retain(|&value| {
            let seen = match condition.subject {
                ConditionSubject::FoeDigit => last_digit(value),
                _ => value,
            };
            condition.holds_of(seen) == answer
        });
        if values.is_empty() { None } else { Some(self) }
    }

    fn values_tested(&self, condition: Condition) -> usize {
        self.values(condition.subject).len()
    }
}

/// Some subjects are views of another, not numbers of their own.
pub(super) fn axis_of(subject: ConditionSubject) -> ConditionSubject {
    match subject {
        ConditionSubject::FoeDigit => ConditionSubject::FoeLife,
        ConditionSubject::Uses(Move::Bomb) => ConditionSubject::Bombs,
        other => other,
    }
}

/// The first of each run of like foes, and any at a place that a condition singles out.
fn distinct_encounters(conditions: &[Condition], lineup: &Lineup) -> Option<Vec<Encounter>> {
    const MAX_ENCOUNTERS: usize = 2_000;

    let telling_indices =
        telling_values(ConditionSubject::FoeIndex, 1..=i32::MAX, conditions, [0; 2]);
    let mut encounters: Vec<Encounter> = Vec::new();
    for encounter in lineup.encounters() {
        let is_new_foe = encounters.last().is_none_or(|last| {
            last.foe_group != encounter.foe_group
                || last.hero.profile.triggers != encounter.hero.profile.triggers
        });
        if is_new_foe || telling_indices.binary_search(&encounter.index).is_ok() {
            encounters.push(encounter);
        }
        if encounters.len() > MAX_ENCOUNTERS {
            return None;
        }
    }
    Some(encounters)
}

/// The values around each end of a range, and around each that a condition names, rising.
fn telling_values(
    subject: ConditionSubject,
    range: RangeInclusive<i32>,
    conditions: &[Condition],
    start_lives: [i32; 2],
) -> Vec<i32> {
    // Ten each way take in every last digit.
    let radius = if subject == ConditionSubject::FoeLife {
        10
    } else {
        1
    };
    let named = conditions
        .iter()
        .filter(|condition| condition.subject == subject)
        .map(|condition| condition.in_whole_numbers(start_lives).value);
    values_around(named, radius, range)
}

/// No value of the subject against this foe lies outside it.
fn possible_range(
    subject: ConditionSubject,
    encounter: &Encounter,
    lineup: &Lineup,
    max_distance: i32,
) -> RangeInclusive<i32> {
    let rulebook = &*lineup.rulebook;
    let hero = &encounter.hero;
    let foe = &encounter.foe_group.foe;
    let loots_bombs = || lineup.foe_groups.iter().any(|group| group.loot.0.bombs > 0);
    let can_poison = |creature| can(creature, rulebook, |effects| effects.poison.is_some());
    let up_to = |now: i32, may_rise: bool| 0..=if may_rise { MAX_CONDITION } else { now };

    match subject {
        ConditionSubject::Life => 1..=hero.vitals.max_life,
        // In a war a hero can loot the same items again and again.
        ConditionSubject::Bombs if loots_bombs() => 0..=i32::MAX,
        ConditionSubject::Bombs => 0..=hero.vitals.bombs,
        ConditionSubject::FoeLife | ConditionSubject::FoeDigit => 1..=max_foe_life(foe, rulebook),
        ConditionSubject::FoeIndex => encounter.index..=encounter.index,
        ConditionSubject::Distance => 1..=max_distance,
        ConditionSubject::Foe => {
            let kind = encounter.foe_group.kind.0 as i32;
            kind..=kind
        }
        ConditionSubject::Poison => {
            // Poison lasts from one foe to the next.
            let mut foes = lineup.foe_groups.iter().map(|group| &group.foe);
            up_to(hero.vitals.poison, foes.any(can_poison))
        }
        ConditionSubject::FoePoison => up_to(foe.vitals.poison, can_poison(hero)),
        ConditionSubject::FoeGuard => {
            let can_guard = can(foe, rulebook, |effects| effects.guard.is_some());
            up_to(foe.vitals.guard, can_guard)
        }
        ConditionSubject::FoeStun => {
            let can_stun = can(hero, rulebook, |effects| effects.stun.is_some());
            up_to(foe.vitals.stun, can_stun)
        }
        ConditionSubject::Counter(_, index) => 0..=rulebook.counters[index].maximum,
        ConditionSubject::Uses(choice) => {
            match rulebook.uses_left(choice, &hero.profile.moves, &hero.vitals) {
                Some(left) => 0..=left,
                None if rulebook.rule(choice).cools() => 0..=1,
                None => 1..=1,
            }
        }
        ConditionSubject::Intent => 0..=rulebook.moves.len() as i32,
    }
}

fn max_foe_life(foe: &CreatureState, rulebook: &Rulebook) -> i32 {
    let has_magick = rulebook.magick && foe.vitals.charisma > MAGICK_REMAINDER;
    if has_magick || can(foe, rulebook, |effects| effects.heal.is_some()) {
        foe.vitals.max_life
    } else {
        foe.vitals.life.max(1)
    }
}

fn can(creature: &CreatureState, rulebook: &Rulebook, does: fn(&Effects) -> bool) -> bool {
    creature.profile.all_effects(rulebook).any(does)
}
