//! What a stat, a trait, a trigger or a condition does, for its tooltip.

use crate::battle::{Cast, Gauge};
use crate::rules::formula::{Formula, Name, Whose};
use crate::rules::{
    Effects, Move, Profile, Rulebook, Side, Stat, Stats, TriggerEvent, TriggerRule,
};
use crate::text::{grouped, shortened};

/// Whether a stat plays a part, for a creature with these moves.
pub fn stat_matters(stat: Stat, profile: &Profile, rulebook: &Rulebook) -> bool {
    let is_read_by_a_formula = rulebook
        .all_effects()
        .flat_map(Effects::formulas)
        .chain(rulebook.triggers.iter().flat_map(|rule| &rule.when))
        .any(|formula| formula.reads(|_, name| name == Name::Stat(stat)));

    let has = |choice: Move| profile.moves.contains(&choice);
    let is_read_by_a_built_in_rule = match stat {
        Stat::Charisma => rulebook.magick || has(Move::Lettuce),
        Stat::Bombs => has(Move::Bomb),
        Stat::Weapon => has(Move::Retaliate),
        _ => profile.has_built_in(),
    };
    is_read_by_a_formula || is_read_by_a_built_in_rule
}

/// For a creature with the classic moves.
pub(super) fn explain_stat(stat: Stat, stats: Stats, side: Side) -> String {
    match (stat, side) {
        (Stat::Strength | Stat::Weapon, Side::Array) => format!(
            "Strength {} + weapon {}: hits for 0 to {}",
            grouped(stats.strength),
            grouped(stats.weapon),
            grouped(stats.reach() - 1)
        ),
        (Stat::Strength, Side::Hero) => "Strength: added to the weapon of every move".into(),
        (Stat::Charisma, Side::Hero) => "Charisma: more life from lettuce and from magick".into(),
        (Stat::Charisma, Side::Array) => "Charisma: more life from magick when it is hit".into(),
        _ => format!("{} {stat}", grouped(stats[stat])),
    }
}

pub(super) fn explain_trait(index: usize, rulebook: &Rulebook) -> String {
    format!("A trait.{}", where_it_counts(Name::Trait(index), rulebook))
}

pub(super) fn explain_trigger(rule: &TriggerRule, rulebook: &Rulebook) -> String {
    const LONGEST_FORMULA: usize = 80;
    let written = |formula: &Formula| shortened(&formula.as_written().to_string(), LONGEST_FORMULA);

    let event = match rule.on {
        TriggerEvent::Hit => "When a blow of its own lands",
        TriggerEvent::Hurt => "When a blow lands on it",
        TriggerEvent::Turn => "As each turn ends",
    };
    let mut lines = vec![match &rule.when {
        Some(when) => format!("{event}, if {}:", written(when)),
        None => format!("{event}:"),
    }];

    let effects = &rule.effects;
    for (name, formula) in [
        ("heals", &effects.heal),
        ("guard", &effects.guard),
        ("hits if", &effects.hits),
        ("damage", &effects.damage),
        ("poison", &effects.poison),
        ("stun", &effects.stun),
    ] {
        lines.extend(
            formula
                .iter()
                .map(|formula| format!("{name} {}", written(formula))),
        );
    }
    for (whose, formulas) in [("its", &effects.set), ("its enemy's", &effects.inflict)] {
        for (counter, formula) in rulebook.counters.iter().zip(formulas) {
            let describe = |formula| format!("{whose} {} → {}", counter.key, written(formula));
            lines.extend(formula.iter().map(describe));
        }
    }
    lines.join("\n")
}

pub(super) fn explain_condition(condition: Gauge, cast: &Cast) -> String {
    match condition {
        Gauge::Guard => "Taken off each blow afresh, until its next action".into(),
        Gauge::Poison => "Takes this much life as the turn ends, and then falls by 1".into(),
        Gauge::Stun => "The actions that it will lose".into(),
        Gauge::Counter(index) => {
            let maximum = *condition.limits(cast).end();
            let uses = where_it_counts(Name::Counter(index), cast.rulebook());
            format!("A counter, up to {maximum}.{uses}")
        }
        _ => unreachable!("no other gauge is a condition"),
    }
}

/// One of a move's formulas, and what it decides for a creature whose number it reads.
struct FormulaWording {
    formula: fn(&Effects) -> &Option<Formula>,
    for_user: &'static str,
    for_target: &'static str,
}

const FORMULA_WORDINGS: [FormulaWording; 6] = [
    FormulaWording {
        formula: |effects| &effects.damage,
        for_user: "the damage that it deals",
        for_target: "the damage that it takes",
    },
    FormulaWording {
        formula: |effects| &effects.hits,
        for_user: "whether it hits",
        for_target: "whether it is hit",
    },
    FormulaWording {
        formula: |effects| &effects.guard,
        for_user: "its guard",
        for_target: "its enemy's guard",
    },
    FormulaWording {
        formula: |effects| &effects.heal,
        for_user: "its healing",
        for_target: "its enemy's healing",
    },
    FormulaWording {
        formula: |effects| &effects.poison,
        for_user: "the poison that it gives",
        for_target: "the poison that it gets",
    },
    FormulaWording {
        formula: |effects| &effects.stun,
        for_user: "whether it stuns",
        for_target: "whether it is stunned",
    },
];

/// Where the scenario's formulas read a trait or a counter, as a sentence to follow another.
fn where_it_counts(name: Name, rulebook: &Rulebook) -> String {
    let mut places = Vec::new();
    for wording in FORMULA_WORDINGS {
        let is_read_of = |owner: Whose| {
            rulebook
                .all_effects()
                .filter_map(|effects| (wording.formula)(effects).as_ref())
                .any(|formula| formula.reads(|whose, read| whose == owner && read == name))
        };
        if is_read_of(Whose::User) {
            places.push(wording.for_user);
        }
        if is_read_of(Whose::Target) {
            places.push(wording.for_target);
        }
    }

    if places.is_empty() {
        String::new()
    } else {
        format!(" It counts in {}.", places.join(", and "))
    }
}
