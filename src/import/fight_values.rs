//! The stats and traits of the fight that is being written, and where each comes from.

use super::column::MeasuredColumn;
use super::fight_columns::FightColumns;
use crate::rules::MAX_TRAIT;

pub(super) const STRENGTH: &str = "strength";
const STRENGTH_MODIFIER: &str = "strength_modifier";
const LEVEL: &str = "level";

/// An ability score that gives no modifier.
const PLAIN_ABILITY_SCORE: i64 = 10;
/// What the middle row has where strength is a d20 game's ability score.
const USUAL_ABILITY_SCORES: std::ops::RangeInclusive<f64> = 7.0..=30.0;

/// Strength or a trait, which a formula reads.
pub(super) struct FightValue {
    pub key: &'static str,
    pub column: Option<MeasuredColumn>,
    /// What a row has where the table is silent.
    pub default: String,
    pub of_hero: String,
}

/// In the order in which the rules asked for them.
#[derive(Default)]
pub(super) struct FightValues(pub Vec<FightValue>);

/// A part of a formula, and what it comes to for the middle row. For the hero it is 0.
pub(super) struct FormulaTerm {
    pub text: String,
    pub median: i64,
}

impl FightValues {
    pub fn add(
        &mut self,
        key: &'static str,
        column: Option<&MeasuredColumn>,
        default: impl ToString,
        of_hero: impl ToString,
    ) {
        if self.get(key).is_none() {
            self.0.push(FightValue {
                key,
                column: column.cloned(),
                default: default.to_string(),
                of_hero: of_hero.to_string(),
            });
        }
    }

    /// Adds a column whose silent rows get the middle row's value.
    pub fn add_with_median(&mut self, key: &'static str, column: &MeasuredColumn, of_hero: i64) {
        self.add(
            key,
            Some(column),
            within_limits(column.whole_median()),
            within_limits(of_hero),
        );
    }

    pub fn get(&self, key: &str) -> Option<&FightValue> {
        self.0.iter().find(|value| value.key == key)
    }

    /// A d20 game's modifier for strength, if the table has such a score.
    pub fn strength_modifier(&mut self, columns: &FightColumns) -> Option<FormulaTerm> {
        let strength = columns.strength.as_ref()?;
        if columns.armour_class.is_none() || strength.median() > *USUAL_ABILITY_SCORES.end() {
            return None;
        }

        // Pathfinder's second edition lists the modifier itself.
        if strength.is_signed() || strength.median() < *USUAL_ABILITY_SCORES.start() {
            self.add(STRENGTH_MODIFIER, Some(strength), 0, 0);
            return Some(FormulaTerm {
                text: STRENGTH_MODIFIER.into(),
                median: strength.whole_median(),
            });
        }
        self.add(
            STRENGTH,
            Some(strength),
            PLAIN_ABILITY_SCORE,
            PLAIN_ABILITY_SCORE,
        );
        Some(FormulaTerm {
            text: format!("(strength - {PLAIN_ABILITY_SCORE}) / 2"),
            median: (strength.whole_median() - PLAIN_ABILITY_SCORE).div_euclid(2),
        })
    }

    /// The level, or the challenge rating, if the table has either.
    pub fn level(&mut self, columns: &FightColumns) -> Option<FormulaTerm> {
        let level = columns
            .challenge_rating
            .as_ref()
            .or(columns.level.as_ref())?;
        self.add(LEVEL, Some(level), 0, 0);
        Some(FormulaTerm {
            text: LEVEL.into(),
            median: level.whole_median(),
        })
    }
}

/// The nearest value that a trait may have.
pub(super) fn within_limits(value: i64) -> i64 {
    value.clamp((-MAX_TRAIT).into(), MAX_TRAIT.into())
}

/// Writes `first`, and each term added to it.
pub(super) fn sum_text(first: &str, terms: &[FormulaTerm]) -> String {
    let texts = terms.iter().map(|term| term.text.as_str());
    std::iter::once(first)
        .chain(texts)
        .collect::<Vec<_>>()
        .join(" + ")
}
