//! The default strategy of a hero with moves of its own, worked out from what each does on average.

use super::condition::SHARE_PARTS;
use super::{Condition, Rule, Subject};
use crate::rules::formula::Comparison;
use crate::rules::{Effort, Move, Side};
use crate::scenario::{Encounter, Lineup};

/// Only so many different foes are weighed, which keeps it quick beside a vast array.
const FOES_WEIGHED: usize = 6;
/// A move with more outcomes than this is taken to do nothing.
const OUTCOMES_WEIGHED: usize = 500_000;
/// The hero heals below this percentage of its life.
const WOUNDED: i64 = 40;
/// From this last digit on, the sword beats the boomerang.
const GOOD_DIGIT: i32 = 5;

/// What a move does on average.
#[derive(Clone, Copy, Default)]
struct Worth {
    damage: f64,
    /// All that its poison takes in the end.
    poison: f64,
    /// The chance that the opponent loses an action.
    stun: f64,
    heal: f64,
    guard: f64,
}

impl Worth {
    fn of(lineup: &Lineup, encounter: &Encounter, side: Side, id: Move) -> Self {
        let [mut user, mut target] = [side, side.other()]
            .map(|side| [encounter.hero.vitals, encounter.foe_group.foe.vitals][side as usize]);
        // A heal counts for what it gives a wounded user, and the sword for a digit at which it is played.
        user.life = (user.life / 4).max(1);
        target.life = if id == Move::Sword {
            GOOD_DIGIT + 2
        } else {
            (target.life / 2).max(1)
        };
        let (attempt, effort) = (
            encounter.attempt(&lineup.rulebook, (side, id), [&user, &target]),
            &mut Effort(OUTCOMES_WEIGHED),
        );
        let (Ok(own), Ok(dealt)) = (attempt.on_user(effort), attempt.on_target(effort)) else {
            return Self::default();
        };
        Self {
            damage: dealt.loss().mean(),
            poison: dealt
                .mean(|target| f64::from(target.poison) * f64::from(target.poison + 1) / 2.0),
            stun: dealt.mean(|target| f64::from(target.stun.min(1))),
            heal: own.gain.mean(),
            guard: own.mean(|user| user.guard.into()),
        }
    }

    fn harm(self) -> f64 {
        self.damage + self.poison
    }

    fn mean(all: &[Self]) -> Self {
        let mean =
            |part: fn(&Self) -> f64| all.iter().map(part).sum::<f64>() / all.len().max(1) as f64;
        Self {
            damage: mean(|worth| worth.damage),
            poison: mean(|worth| worth.poison),
            stun: mean(|worth| worth.stun),
            heal: mean(|worth| worth.heal),
            guard: mean(|worth| worth.guard),
        }
    }
}

/// Heals when wounded, parries heavy blows, spends what is scarce on foes that can take it, and otherwise hits hardest.
pub(super) fn rules(lineup: &Lineup) -> Vec<Rule> {
    let rulebook = &lineup.rulebook;
    let mut encounters: Vec<Encounter> = Vec::new();
    for encounter in lineup.encounters().take(1_000) {
        if encounters.len() < FOES_WEIGHED
            && encounters
                .iter()
                .all(|known| known.foe_group.foe != encounter.foe_group.foe)
        {
            encounters.push(encounter);
        }
    }
    let weigh = |side, id, plays: &dyn Fn(&Encounter) -> bool| {
        let met = encounters.iter().filter(|encounter| plays(encounter));
        Worth::mean(
            &met.map(|encounter| Worth::of(lineup, encounter, side, id))
                .collect::<Vec<_>>(),
        )
    };
    let mut moves: Vec<(Move, Worth)> = lineup
        .hero
        .profile
        .moves
        .iter()
        .map(|&id| (id, weigh(Side::Hero, id, &|_| true)))
        .collect();
    moves.sort_by(|(_, a), (_, b)| b.harm().total_cmp(&a.harm()));
    let patterns = || {
        encounters
            .iter()
            .map(|encounter| &encounter.foe_group.foe.profile.moves)
    };
    let mut intents: Vec<Move> = patterns()
        .flat_map(|pattern| pattern.iter().copied())
        .collect();
    let turns = intents.clone();
    intents.sort_unstable();
    intents.dedup();
    let threat = |id| {
        (
            id,
            weigh(Side::Array, id, &|encounter| {
                encounter.foe_group.foe.profile.moves.contains(&id)
            })
            .damage,
        )
    };
    let threats: Vec<(Move, f64)> = intents.into_iter().map(threat).collect();
    let of_turn = |id: &Move| {
        threats
            .iter()
            .find(|(known, _)| known == id)
            .map_or(0.0, |&(_, damage)| damage)
    };
    let usual_threat = turns.iter().map(of_turn).sum::<f64>() / turns.len().max(1) as f64;

    // The sword is only as good as its digit, so it is the staple only where nothing else is free.
    let staple = (moves.iter().filter(|(id, _)| rulebook.is_free(*id)))
        .min_by(|(a, of_a), (b, of_b)| {
            let is_sword = |id: &Move| *id == Move::Sword;
            let steady = |id, worth: &Worth| {
                if is_sword(id) {
                    worth.damage / 2.0
                } else {
                    worth.damage
                }
            };
            steady(b, of_b).total_cmp(&steady(a, of_a))
        })
        .copied();
    let Some((staple, usual)) = staple else {
        return Vec::new();
    };
    let others = || moves.iter().copied().filter(|&(id, _)| id != staple);
    let is_sturdy = Condition::new(
        Subject::FoeLife,
        Comparison::More,
        usual.damage.ceil() as i64,
    );
    let mut rules = Vec::new();
    for (choice, _) in others().filter(|(_, worth)| worth.heal > usual_threat) {
        let is_wounded = Condition {
            is_share: true,
            ..Condition::new(Subject::Life, Comparison::Less, WOUNDED * SHARE_PARTS)
        };
        rules.push(Rule {
            choice,
            conditions: vec![is_wounded],
        });
    }
    // A foe that does nothing else must be fought through.
    let parried = threats
        .iter()
        .filter(|(intent, _)| patterns().all(|pattern| pattern.iter().any(|id| id != intent)));
    let mut heaviest: Vec<&(Move, f64)> = parried
        .filter(|(_, damage)| *damage > 1.25 * usual_threat)
        .collect();
    heaviest.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    for &(intent, damage) in heaviest.into_iter().take(2) {
        let spared =
            |worth: Worth| worth.stun * damage + (1.0 - worth.stun) * worth.guard.min(damage);
        for (choice, _) in others().filter(|&(_, worth)| {
            spared(worth) > 0.0 && spared(worth) + worth.harm() > 1.25 * usual.harm()
        }) {
            rules.push(Rule {
                choice,
                conditions: vec![Condition::new(
                    Subject::Intent,
                    Comparison::Equal,
                    intent.0.into(),
                )],
            });
        }
    }
    for (choice, worth) in others().filter(|(_, worth)| worth.harm() > usual.harm()) {
        let conditions = match worth.poison > 0.0 {
            _ if choice == Move::Sword => {
                vec![Condition::new(
                    Subject::FoeDigit,
                    Comparison::AtLeast,
                    GOOD_DIGIT.into(),
                )]
            }
            true => vec![
                Condition::new(Subject::FoePoison, Comparison::Equal, 0),
                is_sturdy,
            ],
            false => vec![is_sturdy],
        };
        rules.push(Rule { choice, conditions });
    }
    rules.push(Rule {
        choice: staple,
        conditions: Vec::new(),
    });
    rules
}
