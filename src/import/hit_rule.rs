//! Chooses the formula for whether an attack hits, and gives the hero what it needs for that.

use super::column::MeasuredColumn;
use super::fight_columns::FightColumns;
use super::fight_values::{FightValues, FormulaTerm, sum_text, within_limits};

const TO_HIT: &str = "to_hit";
pub(super) const ARMOUR: &str = "armour";
const EVASION: &str = "evasion";
const THAC0: &str = "thac0";

/// The hero hits the middle row on this roll of a d20, and is hit on the other.
const HERO_NEEDS: i64 = 7;
const FOE_NEEDS: i64 = 9;
/// Where the middle row would need one of these rolls to hit itself, the table's numbers are made for a d20.
const PLAUSIBLE_NEEDS: std::ops::RangeInclusive<i64> = 4..=15;

/// Armour class 10 is no armour, whichever way it runs.
const UNARMOURED: i64 = 10;
/// The roll that hits armour class 0, for a creature without a bonus.
const BASE_THAC0: i64 = 20;
/// Where the middle row has more than this, the numbers are percentages or the like.
const MOST_FOR_A_D20: i64 = 50;
/// Against this, a d100 and a bonus of 70 hit 70% of the time.
const ABOVE_ANY_D100: i64 = 101;
/// The fifth edition's bonus for proficiency, at the lowest challenge rating.
const LOWEST_PROFICIENCY: i64 = 2;

pub(super) struct HitRule {
    pub check: &'static str,
    pub hits: String,
    /// How it took the table, for a comment.
    pub explanation: &'static str,
    /// Which way it took the armour class to run, if there is one.
    pub armour_direction: Option<&'static str>,
}

impl HitRule {
    pub fn choose(columns: &FightColumns, values: &mut FightValues) -> Self {
        match (&columns.armour_class, &columns.evasion) {
            (Some(armour), _) if is_descending(armour, columns) => {
                Self::descending(armour, columns, values)
            }
            (Some(armour), _) if (UNARMOURED..=MOST_FOR_A_D20).contains(&armour.whole_median()) => {
                Self::ascending(armour, columns, values)
            }
            (Some(armour), _) => Self {
                armour_direction: Some("a higher armour class is better"),
                ..Self::against_difficulty(Some((ARMOUR, armour)), columns, values)
            },
            (None, Some(evasion)) => {
                Self::against_difficulty(Some((EVASION, evasion)), columns, values)
            }
            (None, None) if columns.to_hit.is_some() => {
                Self::against_difficulty(None, columns, values)
            }
            (None, None) => Self {
                check: "d20",
                hits: format!("check >= {HERO_NEEDS}"),
                explanation: "The table says nothing of missing, so all attacks are as likely to hit.",
                armour_direction: None,
            },
        }
    }

    fn ascending(
        armour: &MeasuredColumn,
        columns: &FightColumns,
        values: &mut FightValues,
    ) -> Self {
        let middle_armour = armour.whole_median();
        let bonus = attack_bonus(
            columns,
            middle_armour - FOE_NEEDS,
            middle_armour - HERO_NEEDS,
            values,
        );
        values.add_with_median(ARMOUR, armour, bonus.median + FOE_NEEDS);
        Self {
            check: "d20",
            hits: format!("check == 20 or check + {} >= target.armour", bonus.text),
            explanation: "An attack roll against armour class. A 20 always hits.",
            armour_direction: Some("a higher armour class is better"),
        }
    }

    fn descending(
        armour: &MeasuredColumn,
        columns: &FightColumns,
        values: &mut FightValues,
    ) -> Self {
        let middle_armour = armour.whole_median();
        let hits = if let Some(thac0) = &columns.thac0 {
            values.add_with_median(THAC0, thac0, HERO_NEEDS + middle_armour);
            values.add_with_median(ARMOUR, armour, thac0.whole_median() - FOE_NEEDS);
            "check + target.armour >= thac0".into()
        } else {
            let middle_need = BASE_THAC0 - middle_armour;
            let bonus = attack_bonus(
                columns,
                middle_need - FOE_NEEDS,
                middle_need - HERO_NEEDS,
                values,
            );
            values.add_with_median(ARMOUR, armour, BASE_THAC0 - FOE_NEEDS - bonus.median);
            format!("check + {} + target.armour >= {BASE_THAC0}", bonus.text)
        };
        Self {
            check: "d20",
            hits: format!("check == 20 or {hits}"),
            explanation: "An attack roll against descending armour class. A 20 always hits.",
            armour_direction: Some("a lower armour class is better"),
        }
    }

    /// For numbers on a scale of their own: a difficulty is added, at which the middle row mostly hits its like.
    fn against_difficulty(
        avoidance: Option<(&'static str, &MeasuredColumn)>,
        columns: &FightColumns,
        values: &mut FightValues,
    ) -> Self {
        let middle_bonus = columns
            .to_hit
            .as_ref()
            .map_or(0, MeasuredColumn::whole_median);
        let middle_avoidance = avoidance.map_or(0, |(_, column)| column.whole_median());
        let is_d100 = middle_bonus.max(middle_avoidance) > MOST_FOR_A_D20;
        let is_percentage = (MOST_FOR_A_D20..=100).contains(&(middle_bonus - middle_avoidance));
        let need = if is_d100 { 5 * HERO_NEEDS } else { HERO_NEEDS };

        let difficulty = if is_d100 && is_percentage {
            ABOVE_ANY_D100
        } else if !is_d100 && PLAUSIBLE_NEEDS.contains(&(middle_avoidance - middle_bonus)) {
            0
        } else {
            within_limits(middle_bonus + need - middle_avoidance)
        };
        let hero_bonus = within_limits(difficulty + middle_avoidance - need);
        values.add(
            TO_HIT,
            columns.to_hit.as_ref(),
            within_limits(middle_bonus),
            hero_bonus,
        );

        let mut to_reach = difficulty.to_string();
        if let Some((key, column)) = avoidance {
            values.add_with_median(key, column, middle_avoidance);
            to_reach = match difficulty {
                0 => format!("target.{key}"),
                1.. => format!("target.{key} + {difficulty}"),
                _ => format!("target.{key} - {}", -difficulty),
            };
        }
        let (check, sure_hit) = if is_d100 {
            ("d100", "check > 95")
        } else {
            ("d20", "check == 20")
        };
        Self {
            check,
            hits: format!("{sure_hit} or check + to_hit >= {to_reach}"),
            explanation: "An attack roll. One in twenty always hits.",
            armour_direction: None,
        }
    }
}

/// Old games count armour class down from 10, so there it is low, and falls as life rises.
fn is_descending(armour: &MeasuredColumn, columns: &FightColumns) -> bool {
    if armour.whole_median() > UNARMOURED {
        return false;
    }
    let trend = columns
        .life
        .as_ref()
        .map_or(0.0, |life| armour.trend_with(life));
    columns.thac0.is_some() || trend < 0.0 || (trend == 0.0 && armour.whole_median() < UNARMOURED)
}

/// The table's bonus to hit, or else one from level and strength, or else `fallback` for every row.
fn attack_bonus(
    columns: &FightColumns,
    fallback: i64,
    of_hero: i64,
    values: &mut FightValues,
) -> FormulaTerm {
    let mut terms = Vec::new();
    if columns.to_hit.is_none() {
        if columns.base_attack.is_none() {
            terms.extend(
                values
                    .level(columns)
                    .map(|level| bonus_for_level(level, columns)),
            );
        }
        terms.extend(values.strength_modifier(columns));
    }

    let column = columns.to_hit.as_ref().or(columns.base_attack.as_ref());
    let middle = match column {
        Some(column) => column.whole_median(),
        None if terms.is_empty() => fallback,
        None if columns.challenge_rating.is_some() || columns.level.is_none() => LOWEST_PROFICIENCY,
        None => 0,
    };
    values.add(
        TO_HIT,
        column,
        within_limits(middle),
        within_limits(of_hero),
    );
    FormulaTerm {
        text: sum_text(TO_HIT, &terms),
        median: middle + terms.iter().map(|term| term.median).sum::<i64>(),
    }
}

/// A level or a hit die gives a point, and a challenge rating about a third of one.
fn bonus_for_level(level: FormulaTerm, columns: &FightColumns) -> FormulaTerm {
    if columns.challenge_rating.is_none() {
        return level;
    }
    FormulaTerm {
        text: format!("{} / 3", level.text),
        median: level.median / 3,
    }
}
