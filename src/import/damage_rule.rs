//! Chooses the formula for an attack's damage, and gives the hero what it needs for that.

use super::column::MeasuredColumn;
use super::fight_columns::FightColumns;
use super::fight_values::{FightValues, FormulaTerm, STRENGTH, sum_text, within_limits};
use super::titles::RPG_MAKER_ATTACK;
use crate::scenario::bestiary::comparable;

const DAMAGE_ROLL: &str = "damage_roll";
const DAMAGE_BONUS: &str = "damage_bonus";
const MINIMUM_DAMAGE: &str = "minimum_damage";
const MAXIMUM_DAMAGE: &str = "maximum_damage";
const DEFENCE: &str = "defence";

const MEAN_OF_A_D6: f64 = 3.5;

/// Where the scale of damage is ours to choose, the middle row dies of this many hits from its like.
const USUAL_HITS_TO_KILL: f64 = 5.0;
/// The hero needs so many hits for the middle row: enough for luck to matter, and too few to drag.
const FEWEST_HITS_TO_KILL: f64 = 4.0;
const MOST_HITS_TO_KILL: f64 = 7.0;
/// The hero's firebomb does as much as this many of its hits.
const HITS_A_FIREBOMB: f64 = 1.5;
/// Defence is subtracted only if it leaves the middle row this share of its blow.
const SHARE_LEFT_BY_SUBTRACTION: f64 = 0.4;
/// Every hit does at least this share of a usual one, so that no fight is endless.
const SHARE_OF_THE_WEAKEST_HIT: f64 = 0.1;

pub(super) struct DamageRule {
    pub damage: String,
    /// How it took the table, for a comment.
    pub explanation: String,
    /// Whether any column says how hard a row hits. A level only hints at it.
    pub has_attack_column: bool,
    /// What a hit of the middle row takes from its like.
    pub usual_hit: f64,
    /// The stats or traits that make a blow harder, and the mean that the hero has of each.
    pub offence_keys: &'static [&'static str],
    pub hero_offence: f64,
    /// The dice of the hero's other move.
    pub firebomb: String,
}

impl DamageRule {
    pub fn choose(columns: &FightColumns, middle_life: f64, values: &mut FightValues) -> Self {
        let blow = BlowFormula::choose(columns, middle_life, values);
        let mitigation = Mitigation::choose(columns, blow.median, middle_life);

        let usual_hit = mitigation.hit_of(blow.median).max(1.0);
        let hero_hit = usual_hit
            .clamp(
                middle_life / MOST_HITS_TO_KILL,
                middle_life / FEWEST_HITS_TO_KILL,
            )
            .max(1.0);
        let hero_offence = mitigation.blow_for(hero_hit);
        blow.add_values(hero_offence, values);
        if let Some(defence) = &columns.defence {
            values.add_with_median(DEFENCE, defence, defence.whole_median());
        }

        let weakest_hit = (SHARE_OF_THE_WEAKEST_HIT * usual_hit.min(hero_hit))
            .round()
            .max(1.0);
        Self {
            damage: format!("max({weakest_hit}, {})", mitigation.formula(&blow.text)),
            explanation: format!("{}{}", blow.explanation, mitigation.explanation()),
            has_attack_column: blow.has_attack_column,
            usual_hit,
            offence_keys: blow.kind.keys(),
            hero_offence,
            firebomb: dice_with_mean(HITS_A_FIREBOMB * hero_hit),
        }
    }
}

/// Damage before any defence.
struct BlowFormula<'a> {
    kind: BlowKind<'a>,
    text: String,
    median: f64,
    explanation: &'static str,
    has_attack_column: bool,
}

enum BlowKind<'a> {
    Roll(&'a MeasuredColumn),
    Range(&'a [MeasuredColumn; 2]),
    Strength(&'a MeasuredColumn),
    /// Every row rolls the same, and level or strength adds to it.
    CommonRoll,
    /// Every row has the same strength.
    CommonStrength,
}

impl<'a> BlowFormula<'a> {
    fn choose(columns: &'a FightColumns, middle_life: f64, values: &mut FightValues) -> Self {
        let stated = |kind, text: &str, median: f64| Self {
            kind,
            text: text.into(),
            median: median.max(1.0),
            explanation: "A hit does the table's damage",
            has_attack_column: true,
        };
        let of_attack = |attack: &'a MeasuredColumn| Self {
            explanation: "A hit does the table's attack",
            ..stated(BlowKind::Strength(attack), STRENGTH, attack.median())
        };

        if let Some(range @ [minimum, maximum]) = &columns.damage_range {
            let text = "minimum_damage + roll(maximum_damage - minimum_damage + 1)";
            return stated(
                BlowKind::Range(range),
                text,
                minimum.median().midpoint(maximum.median()),
            );
        }
        if let Some(damage) = &columns.damage {
            let added = added_to_roll(damage, columns, values);
            return stated(
                BlowKind::Roll(damage),
                &sum_text(DAMAGE_ROLL, &added),
                damage.median() + sum_of_medians(&added),
            );
        }
        if let Some(attack) = &columns.attack {
            return of_attack(attack);
        }

        let modifier = values.strength_modifier(columns);
        if modifier.is_none()
            && let Some(strength) = &columns.strength
        {
            return of_attack(strength);
        }
        Self::estimated(modifier, values.level(columns), middle_life)
    }

    /// For a table that has no damage.
    fn estimated(
        modifier: Option<FormulaTerm>,
        level: Option<FormulaTerm>,
        middle_life: f64,
    ) -> Self {
        let has_attack_column = modifier.is_some();
        let for_level = level.map(|level| FormulaTerm {
            text: format!("2 * {}", level.text),
            median: 2 * level.median,
        });
        let terms: Vec<FormulaTerm> = for_level.into_iter().chain(modifier).collect();

        if terms.is_empty() {
            return Self {
                kind: BlowKind::CommonStrength,
                text: STRENGTH.into(),
                median: (middle_life / USUAL_HITS_TO_KILL).round().max(1.0),
                explanation: "No column gave the attack, so every row hits as hard",
                has_attack_column,
            };
        }
        Self {
            kind: BlowKind::CommonRoll,
            text: sum_text(DAMAGE_ROLL, &terms),
            median: (MEAN_OF_A_D6 + sum_of_medians(&terms)).max(1.0),
            explanation: "The table has no damage, so this is an estimate",
            has_attack_column,
        }
    }

    /// A row that the table gives no attack does the least that any hit does.
    fn add_values(&self, hero_offence: f64, values: &mut FightValues) {
        let whole = |amount: f64| within_limits(amount.round() as i64).max(1);
        match self.kind {
            BlowKind::Roll(column) => {
                values.add(DAMAGE_ROLL, Some(column), 1, dice_with_mean(hero_offence))
            }
            BlowKind::CommonRoll => {
                values.add(DAMAGE_ROLL, None, "d6", dice_with_mean(hero_offence))
            }
            BlowKind::Strength(column) => {
                values.add(STRENGTH, Some(column), 1, whole(hero_offence))
            }
            BlowKind::CommonStrength => {
                values.add(STRENGTH, None, whole(self.median), whole(hero_offence))
            }
            BlowKind::Range([minimum, maximum]) => {
                values.add(MINIMUM_DAMAGE, Some(minimum), 1, whole(0.5 * hero_offence));
                values.add(MAXIMUM_DAMAGE, Some(maximum), 1, whole(1.5 * hero_offence));
            }
        }
    }
}

impl BlowKind<'_> {
    fn keys(&self) -> &'static [&'static str] {
        match self {
            Self::Roll(_) | Self::CommonRoll => &[DAMAGE_ROLL],
            Self::Strength(_) | Self::CommonStrength => &[STRENGTH],
            Self::Range(_) => &[MINIMUM_DAMAGE, MAXIMUM_DAMAGE],
        }
    }
}

/// A column of bonuses, and the strength that this game's own tables add to a `weapon`.
fn added_to_roll(
    damage: &MeasuredColumn,
    columns: &FightColumns,
    values: &mut FightValues,
) -> Vec<FormulaTerm> {
    let mut terms = Vec::new();
    let mut add = |key: &'static str, column: &MeasuredColumn| {
        values.add(key, Some(column), 0, 0);
        terms.push(FormulaTerm {
            text: key.into(),
            median: column.whole_median(),
        });
    };

    if let Some(bonus) = &columns.damage_bonus {
        add(DAMAGE_BONUS, bonus);
    }
    let is_own_table = comparable(damage.title()) == "weapon" && columns.armour_class.is_none();
    if is_own_table && let Some(strength) = &columns.strength {
        add(STRENGTH, strength);
    }
    terms
}

fn sum_of_medians(terms: &[FormulaTerm]) -> f64 {
    terms.iter().map(|term| term.median as f64).sum()
}

/// Dice that come to about this mean, half of it rolled.
fn dice_with_mean(mean: f64) -> String {
    const MOST_DICE: f64 = 10.0;
    if mean < MEAN_OF_A_D6 {
        return format!("d{}", (2.0 * mean - 1.0).round().max(2.0));
    }

    let dice = (mean / 2.0 / MEAN_OF_A_D6).round().clamp(1.0, MOST_DICE);
    match within_limits((mean - dice * MEAN_OF_A_D6).round() as i64) {
        0 => format!("{dice}d6"),
        added => format!("{dice}d6 + {added}"),
    }
}

/// What defence does to a blow. `defence` is the middle row's.
enum Mitigation {
    None,
    Subtracted {
        defence: f64,
    },
    /// RPG Maker's own formula: four times the attack, less twice the defence.
    RpgMaker {
        defence: f64,
    },
    /// For a defence as large as the attack, as in Pokémon, where subtracting it would leave nothing.
    Divided {
        scale: f64,
        defence: f64,
    },
}

impl Mitigation {
    fn choose(columns: &FightColumns, middle_blow: f64, middle_life: f64) -> Self {
        let Some(defence) = columns
            .defence
            .as_ref()
            .map(|column| column.median().round())
        else {
            return Self::None;
        };
        let is_rpg_maker = columns
            .attack
            .as_ref()
            .is_some_and(|attack| attack.title() == RPG_MAKER_ATTACK);
        let subtracted = if is_rpg_maker {
            Self::RpgMaker { defence }
        } else {
            Self::Subtracted { defence }
        };
        if subtracted.hit_of(middle_blow) >= SHARE_LEFT_BY_SUBTRACTION * middle_blow {
            return subtracted;
        }

        let wanted_hit = middle_life / USUAL_HITS_TO_KILL;
        let scale = within_limits((wanted_hit * 2.0 * defence / middle_blow).round() as i64).max(1);
        Self::Divided {
            scale: scale as f64,
            defence,
        }
    }

    /// What a blow takes from the middle row.
    fn hit_of(&self, blow: f64) -> f64 {
        match *self {
            Self::None => blow,
            Self::Subtracted { defence } => blow - defence,
            Self::RpgMaker { defence } => 4.0 * blow - 2.0 * defence,
            Self::Divided { scale, defence } => scale * blow / (2.0 * defence),
        }
    }

    /// The inverse of [`Self::hit_of`].
    fn blow_for(&self, hit: f64) -> f64 {
        match *self {
            Self::None => hit,
            Self::Subtracted { defence } => hit + defence,
            Self::RpgMaker { defence } => (hit + 2.0 * defence) / 4.0,
            Self::Divided { scale, defence } => hit * 2.0 * defence / scale,
        }
    }

    fn formula(&self, blow: &str) -> String {
        let factor = if blow.contains(' ') {
            format!("({blow})")
        } else {
            blow.into()
        };
        match self {
            Self::None => blow.into(),
            Self::Subtracted { .. } => format!("{blow} - target.defence"),
            Self::RpgMaker { .. } => format!("4 * {factor} - 2 * target.defence"),
            Self::Divided { scale, defence } => {
                format!("{scale} * {factor} / ({defence} + target.defence)")
            }
        }
    }

    fn explanation(&self) -> String {
        match self {
            Self::None => ".".into(),
            Self::Subtracted { .. } => ", less the target's defence.".into(),
            Self::RpgMaker { .. } => " against defence, by RPG Maker's usual formula.".into(),
            Self::Divided { defence, .. } => {
                format!(", to scale. A defence of {defence} halves it.")
            }
        }
    }
}
