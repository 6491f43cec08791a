//! The default strategy of a hero with moves of its own, worked out from what each does on average.
//!
//! It plays its quick moves, heals when wounded, parries heavy blows, spends what is scarce on foes that can take it, and
//! otherwise plays its *staple*: the hardest hit that never runs out.

use super::condition::Condition;
use super::mean_effect::{GOOD_DIGIT, MeanEffect, mean};
use super::rule::Rule;
use super::situation::ConditionSubject;
use crate::rules::formula::Comparison;
use crate::rules::{Move, Rulebook, Side};
use crate::scenario::priority_list::PARTS_PER_PERCENT;
use crate::scenario::{Encounter, Lineup};

/// Empty if every move of the hero's can run out.
pub(super) fn default_rules(lineup: &Lineup) -> Vec<Rule> {
    let rulebook = &lineup.rulebook;
    let encounters = different_encounters(lineup);

    let mut moves: Vec<MeanEffect> = (lineup.hero.profile.moves.iter())
        .map(|&choice| MeanEffect::over(&encounters, rulebook, Side::Hero, choice))
        .collect();
    moves.sort_by(|a, b| b.harm().total_cmp(&a.harm()));
    let Some(staple) = find_staple(&moves, rulebook) else {
        return Vec::new();
    };
    moves.retain(|effect| effect.choice != staple.choice);

    let threats = Threats::of(&encounters, rulebook);
    let quick_moves = moves.extract_if(.., |effect| rulebook.rule(effect.choice).is_quick);
    let mut rules: Vec<Rule> = quick_moves.map(quick_rule).collect();
    rules.extend(healing_rules(&moves, &threats));
    rules.extend(parrying_rules(&moves, staple, &threats));
    rules.extend(attacking_rules(&moves, staple));
    rules.push(Rule::always(staple.choice));
    rules.extend(shooting_rules(&moves, staple, rulebook));
    rules
}

/// For a war, where the staple is passed over if it reaches nobody. `moves` are the most harmful first.
fn shooting_rules(moves: &[MeanEffect], staple: MeanEffect, rulebook: &Rulebook) -> Vec<Rule> {
    let mut covered_range = rulebook.rule(staple.choice).range;
    let mut rules = Vec::new();
    for effect in moves {
        let range = rulebook.rule(effect.choice).range;
        if rulebook.is_attack(effect.choice) && range > covered_range {
            rules.push(Rule::always(effect.choice));
            if rulebook.is_free(effect.choice) {
                covered_range = range;
            }
        }
    }
    rules
}

/// Only the first few different foes are weighed, which keeps it quick beside a vast array.
fn different_encounters(lineup: &Lineup) -> Vec<Encounter> {
    const FOES_LOOKED_AT: usize = 1_000;
    const FOES_WEIGHED: usize = 6;

    let mut different: Vec<Encounter> = Vec::new();
    for encounter in lineup.encounters().take(FOES_LOOKED_AT) {
        let foe = &encounter.foe_group.foe;
        if different.iter().all(|known| known.foe_group.foe != *foe) {
            different.push(encounter);
        }
        if different.len() == FOES_WEIGHED {
            break;
        }
    }
    different
}

fn find_staple(moves: &[MeanEffect], rulebook: &Rulebook) -> Option<MeanEffect> {
    // The sword is only as good as its digit, which is good half the time.
    let steady_damage = |effect: &MeanEffect| match effect.choice {
        Move::Sword => effect.damage / 2.0,
        _ => effect.damage,
    };
    // Reversed, since `min_by` keeps the first of equals.
    moves
        .iter()
        .copied()
        .filter(|effect| rulebook.is_free(effect.choice))
        .min_by(|a, b| steady_damage(b).total_cmp(&steady_damage(a)))
}

fn is_wounded() -> Condition {
    const WOUNDED_PERCENT: i64 = 40;

    let parts = WOUNDED_PERCENT * PARTS_PER_PERCENT;
    Condition::with_share(ConditionSubject::Life, Comparison::Less, parts)
}

/// It costs no turn, so only a heal is held back.
fn quick_rule(effect: MeanEffect) -> Rule {
    Rule::new(effect.choice, (effect.heal > 0.0).then(is_wounded))
}

/// A heal is worth a turn if it gives more than a usual turn takes.
fn healing_rules(moves: &[MeanEffect], threats: &Threats) -> Vec<Rule> {
    moves
        .iter()
        .filter(|effect| effect.heal > threats.usual_damage)
        .map(|effect| Rule::new(effect.choice, [is_wounded()]))
        .collect()
}

/// A guard or a stun answers the heaviest blows, if with what it spares it outdoes the staple.
fn parrying_rules(moves: &[MeanEffect], staple: MeanEffect, threats: &Threats) -> Vec<Rule> {
    const BLOWS_PARRIED: usize = 2;
    const CLEARLY_MORE: f64 = 1.25;

    let mut blows = threats.avoidable.clone();
    blows.retain(|blow| blow.damage > CLEARLY_MORE * threats.usual_damage);
    blows.sort_by(|a, b| b.damage.total_cmp(&a.damage));
    blows.truncate(BLOWS_PARRIED);

    let mut rules = Vec::new();
    for blow in blows {
        let intent = blow.choice.0.into();
        let is_coming = Condition::new(ConditionSubject::Intent, Comparison::Equal, intent);
        for effect in moves {
            let spared = effect.spares(blow.damage);
            if spared > 0.0 && spared + effect.harm() > CLEARLY_MORE * staple.harm() {
                rules.push(Rule::new(effect.choice, [is_coming]));
            }
        }
    }
    rules
}

/// What does more harm than the staple is played where it won't be wasted.
fn attacking_rules(moves: &[MeanEffect], staple: MeanEffect) -> Vec<Rule> {
    use ConditionSubject::{FoeDigit, FoeLife, FoePoison};

    let is_sturdy = Condition::new(FoeLife, Comparison::More, staple.damage.ceil() as i64);
    let is_unpoisoned = Condition::new(FoePoison, Comparison::Equal, 0);
    let has_good_digit = Condition::new(FoeDigit, Comparison::AtLeast, GOOD_DIGIT.into());

    let rule_for = |effect: &MeanEffect| {
        if effect.choice == Move::Sword {
            Rule::new(effect.choice, [has_good_digit])
        } else if effect.poison > 0.0 {
            Rule::new(effect.choice, [is_unpoisoned, is_sturdy])
        } else {
            Rule::new(effect.choice, [is_sturdy])
        }
    };
    let stronger = moves.iter().filter(|effect| effect.harm() > staple.harm());
    stronger.map(rule_for).collect()
}

/// What the foes do to the hero.
struct Threats {
    /// In a turn of their patterns.
    usual_damage: f64,
    /// Their moves, but for any that is all that some foe does. That must be fought through.
    avoidable: Vec<MeanEffect>,
}

impl Threats {
    fn of(encounters: &[Encounter], rulebook: &Rulebook) -> Self {
        let turns: Vec<Move> = encounters.iter().flat_map(pattern).collect();
        let mut intents = turns.clone();
        intents.sort_unstable();
        intents.dedup();

        let mut effects: Vec<MeanEffect> = Vec::new();
        for intent in intents {
            let mut users = encounters.to_vec();
            users.retain(|encounter| pattern(encounter).contains(&intent));
            effects.push(MeanEffect::over(&users, rulebook, Side::Array, intent));
        }

        let damage_of = |&intent: &Move| {
            let effect = effects.iter().find(|effect| effect.choice == intent);
            effect.expect("every intent was weighed").damage
        };
        let usual_damage = mean(turns.iter().map(damage_of));

        let is_all_of_a_pattern = |intent: Move| {
            let mut patterns = encounters.iter().map(pattern);
            patterns.any(|pattern| pattern.iter().all(|&step| step == intent))
        };
        effects.retain(|effect| !is_all_of_a_pattern(effect.choice));
        Self {
            usual_damage,
            avoidable: effects,
        }
    }
}

/// With any moves of its strategy.
fn pattern(encounter: &Encounter) -> Vec<Move> {
    encounter.foe_group.foe.profile.all_moves().collect()
}
