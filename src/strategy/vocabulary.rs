//! The conditions that can matter in one scenario, for a search to draw at random.

use std::collections::BTreeSet;

use super::condition::Condition;
use super::situation::ConditionSubject;
use crate::rules::dice::Stream;
use crate::rules::formula::Comparison;
use crate::rules::{Move, Side};
use crate::scenario::{Lineup, TemplateId};

/// The values that a subject is worth testing against.
#[derive(Clone)]
enum TestedValues {
    /// Of templates, or of moves.
    Ids(Vec<i64>),
    /// From 1 to this.
    UpTo(i64),
}

pub(super) struct ConditionVocabulary {
    /// One that is listed twice is drawn twice as often.
    subjects: Vec<(ConditionSubject, TestedValues)>,
}

impl ConditionVocabulary {
    /// `kinds` are the foes that a condition may name.
    pub fn new(lineup: &Lineup, kinds: &[TemplateId]) -> Self {
        let mut vocabulary = Self {
            subjects: Vec::new(),
        };
        vocabulary.add_classic_subjects(lineup, kinds);
        vocabulary.add_subjects_of_own_rules(lineup);
        vocabulary
    }

    fn add(&mut self, weight: usize, subject: ConditionSubject, values: TestedValues) {
        self.subjects
            .extend(std::iter::repeat_n((subject, values), weight));
    }

    fn add_classic_subjects(&mut self, lineup: &Lineup, kinds: &[TemplateId]) {
        use ConditionSubject::{Bombs, Foe, FoeDigit, FoeIndex, FoeLife, Life};
        use TestedValues::{Ids, UpTo};

        let hero = &lineup.hero;
        let well_fed = 2 * i64::from(hero.start_life) + i64::from(hero.vitals.charisma);
        self.add(3, Life, UpTo(well_fed.min(hero.vitals.max_life.into())));

        let foe_lives = lineup.foe_groups.iter().map(|group| group.foe.start_life);
        self.add(3, FoeLife, UpTo(foe_lives.fold(1, i32::max).into()));

        if hero.profile.moves.contains(&Move::Sword) {
            self.add(3, FoeDigit, UpTo(9));
        }
        if hero.profile.moves.contains(&Move::Bomb) {
            self.add(1, Bombs, UpTo(i64::from(hero.vitals.bombs) + 1));
        }
        if kinds.len() > 1 {
            self.add(
                3,
                Foe,
                Ids(kinds.iter().map(|kind| kind.0.into()).collect()),
            );
        }
        if lineup.len() > 2 {
            self.add(1, FoeIndex, UpTo(lineup.len() as i64));
        }
    }

    fn add_subjects_of_own_rules(&mut self, lineup: &Lineup) {
        use ConditionSubject::{Counter, FoeGuard, FoePoison, FoeStun, Intent, Poison};
        use TestedValues::{Ids, UpTo};
        const MAX_POISON: i64 = 8;

        let rulebook = &lineup.rulebook;
        let foes = || lineup.foe_groups.iter().map(|group| &group.foe.profile);
        let foe_moves: BTreeSet<Move> = foes().flat_map(|foe| foe.all_moves()).collect();
        let foe_effects = || foes().flat_map(|foe| foe.all_effects(rulebook));
        let hero_effects = || lineup.hero.profile.all_effects(rulebook);

        if foes().any(|foe| foe.all_moves().count() > 1) {
            let intents = foe_moves.iter().map(|intent| intent.0.into());
            self.add(4, Intent, Ids(intents.collect()));
        }
        if foe_effects().any(|effects| effects.poison.is_some()) {
            self.add(1, Poison, UpTo(MAX_POISON));
        }
        if hero_effects().any(|effects| effects.poison.is_some()) {
            self.add(1, FoePoison, UpTo(MAX_POISON));
        }
        if foe_effects().any(|effects| effects.guard.is_some()) {
            self.add(1, FoeGuard, UpTo(1));
        }
        if hero_effects().any(|effects| effects.stun.is_some()) {
            self.add(1, FoeStun, UpTo(2));
        }
        for (index, counter) in rulebook.counters.iter().enumerate() {
            for side in [Side::Hero, Side::Array] {
                self.add(1, Counter(side, index), UpTo(counter.maximum.into()));
            }
        }
    }

    pub fn draw(&self, dice: &mut Stream<i32>) -> Condition {
        use Comparison::{AtLeast, Equal, Less, Unequal};
        /// A range isn't cut to fewer values than these.
        const FEW_VALUES: i64 = 10;

        let (subject, values) = pick(dice, &self.subjects);
        match values {
            TestedValues::Ids(ids) => {
                let comparison = *pick(dice, &[Equal, Equal, Unequal]);
                Condition::new(*subject, comparison, *pick(dice, ids))
            }
            &TestedValues::UpTo(maximum) => {
                // Small values are the likelier to matter.
                let halvings = draw_up_to_two(dice);
                let maximum = (maximum >> halvings).max(maximum.min(FEW_VALUES)).max(1);
                let value = to_two_digits(1 + below(dice, maximum as usize) as i64);

                let is_exact = *subject == ConditionSubject::FoeDigit && one_in(dice, 4);
                let comparison = if is_exact {
                    Equal
                } else {
                    *pick(dice, &[Less, AtLeast])
                };
                Condition::new(*subject, comparison, value)
            }
        }
    }

    /// Moves a condition's number by up to a half, or has it name another foe or move.
    pub fn nudge(&self, condition: &mut Condition, dice: &mut Stream<i32>) {
        let mut subjects = self.subjects.iter();
        let listed = subjects.find(|(subject, _)| *subject == condition.subject);
        if let Some((_, TestedValues::Ids(ids))) = listed {
            condition.value = *pick(dice, ids);
            return;
        }

        let max_step = condition.value / *pick(dice, &[2, 4, 10]);
        let step = 1 + below(dice, max_step.max(1) as usize) as i64;
        let sign = *pick(dice, &[-1, 1]);
        let value = (condition.value + sign * step).clamp(0, i32::MAX.into());
        condition.value = to_two_digits(value);
    }
}

/// Keeps two leading digits, which is as fine as a reader cares for.
pub(super) fn to_two_digits(value: i64) -> i64 {
    let unit = 10_i64.pow(value.max(1).ilog10().saturating_sub(1));
    value / unit * unit
}

pub(super) fn below(dice: &mut Stream<i32>, count: usize) -> usize {
    dice.roll(count.min(i32::MAX as usize) as i32) as usize
}

pub(super) fn one_in(dice: &mut Stream<i32>, count: usize) -> bool {
    below(dice, count) == 0
}

/// 0, 1 or, half as often as either, 2.
pub(super) fn draw_up_to_two(dice: &mut Stream<i32>) -> usize {
    below(dice, 5) / 2
}

pub(super) fn pick<'a, T>(dice: &mut Stream<i32>, all: &'a [T]) -> &'a T {
    &all[below(dice, all.len())]
}
