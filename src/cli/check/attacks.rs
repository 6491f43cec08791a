//! What each attack does, as the hero meets each foe.

use crate::odds::Impact;
use crate::rules::{Effort, Move, Profile, Rulebook, Side};
use crate::scenario::Scenario;

/// The groups of foes that `check` describes.
pub const GROUPS_SHOWN: usize = 200;

/// One side's move on the other, with both as they meet.
pub struct OpeningAttack {
    /// The foe's place in the array, from 1.
    pub place: i32,
    pub attacker: Side,
    pub choice: Move,
    /// `None` if the move has too many outcomes to count.
    pub impact: Option<Impact>,
}

/// Every move that is aimed at the other side, between the hero and the first of each group of foes.
pub fn opening_attacks(scenario: &Scenario) -> Vec<OpeningAttack> {
    let lineup = scenario.lineup();
    let rulebook = scenario.rulebook();
    // One allowance for them all, so that no file keeps a check waiting.
    let mut effort = Effort::ample();
    let mut encounters = lineup.encounters();
    let mut attacks = Vec::new();

    let mut rest_of_last_group = 0;
    for group in lineup.foe_groups.iter().take(GROUPS_SHOWN) {
        let Some(encounter) = encounters.nth(rest_of_last_group) else {
            break;
        };
        rest_of_last_group = group.count as usize - 1;

        for (attacker, vitals) in [(Side::Hero, &encounter.hero), (Side::Array, &group.foe)] {
            for choice in aimed_moves(&vitals.profile, rulebook) {
                let opening = encounter.opening(rulebook, attacker, choice);
                attacks.push(OpeningAttack {
                    place: encounter.index,
                    attacker,
                    choice,
                    impact: Impact::of(encounter.opponents(rulebook), &opening, &mut effort).ok(),
                });
            }
        }
    }
    attacks
}

/// Each once, though a foe's pattern may repeat it.
fn aimed_moves(profile: &Profile, rulebook: &Rulebook) -> Vec<Move> {
    let mut aimed = Vec::new();
    for choice in profile.all_moves() {
        let is_aimed = !choice.is_own()
            || rulebook
                .rule(choice)
                .effects
                .on_target()
                .any(Option::is_some);
        if is_aimed && !aimed.contains(&choice) {
            aimed.push(choice);
        }
    }
    aimed
}
