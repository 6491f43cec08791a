//! The naive war's triggers where blows land together.

use super::state::{NaiveWar, rounded_up};
use crate::rules::action::{Action, blow_amounts, magick_gain};
use crate::rules::dice::{Purpose, Rolls, Slot};
use crate::rules::formula::Whose;
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::{Approach, MAX_CONDITION, MAX_COUNTERS, MoveCounters, Side, TriggerCue};
use crate::war::dice::{CellDice, TickUse};

pub struct NaiveBlow {
    pub attacker: usize,
    /// By counter.
    pub inflicts: [bool; MAX_COUNTERS],
    pub action: Action<i32, MoveCounters<i32>>,
    pub magick: i32,
    pub flank: i32,
    pub lot: i32,
}

/// What sets triggers off between one who acts and its target.
pub struct NaiveCue {
    pub actor: usize,
    pub target: Option<usize>,
    pub cue: TriggerCue,
    pub splash: u8,
    pub damage: i32,
}

impl NaiveWar {
    /// Lands them together, and adds those that wound to `blows`, which are by victim.
    pub fn play_triggers(&mut self, cues: &[NaiveCue], blows: &mut [Vec<NaiveBlow>]) {
        let scenario = self.plan.scenario.clone();
        let rulebook = scenario.rulebook();
        let began = self.creatures.clone();
        let mut hits: Vec<Vec<NaiveBlow>> = began.iter().map(|_| Vec::new()).collect();
        let mut set = vec![[None; MAX_COUNTERS]; began.len()];

        for cue in cues {
            let indices = [cue.actor, cue.target.unwrap_or(cue.actor)];
            let [actor, target] = indices.map(|index| &began[index]);
            let traits = [actor, target].map(|creature| self.traits_on_its_ground(creature));
            let mut approach = Approach::head_on(0);
            if cue.target.is_some() {
                approach.distance = rounded_up(target.cell - actor.cell) as i32;
                approach.flank = self.flank(actor.cell, target).0;
            }
            let dice = CellDice::new(self.plan.seed, self.tick, TickUse::Blow(cue.splash));
            let mut moves = RulebookMoves {
                rulebook,
                hero_moves: &[],
                playing: [&[]; 2],
                traits: [&traits[0], &traits[1]],
                approaches: [approach; 2],
                rolls: dice.at(actor.cell),
            };

            for due in cue
                .cue
                .due(&rulebook.triggers, [&actor.triggers, &target.triggers])
            {
                let rule = rulebook.trigger(due.id);
                let mut formulas = rule.formulas();
                let names_target =
                    formulas.any(|formula| formula.reads(|whose, _| whose == Whose::Target));
                let is_targets_turn = cue.cue == TriggerCue::EndOfTurn && due.owner == Side::Array;
                if is_targets_turn || (names_target && cue.target.is_none()) {
                    continue;
                }
                let mut after = [actor.vitals, target.vitals];
                let amounts = blow_amounts(cue.damage, target.vitals.guard);
                let play = moves.play_trigger(due, amounts, true, after.each_mut());
                if !play.action.acts {
                    continue;
                }

                let owner = indices[due.owner as usize];
                let after = after[due.owner as usize];
                let vitals = &mut self.creatures[owner].vitals;
                vitals.life = vitals
                    .life
                    .saturating_add(play.action.heal)
                    .min(vitals.max_life);
                vitals.guard =
                    (vitals.guard + after.guard - began[owner].vitals.guard).min(MAX_CONDITION);
                for (counter, highest) in set[owner].iter_mut().enumerate() {
                    if rule.effects.set[counter].is_some() {
                        *highest = Some(after.counters.values[counter]).max(*highest);
                    }
                }
                if cue.target.is_some() && !play.action.misses {
                    let slot = Slot::first(due.owner, Purpose::Pick).on(due.occasion);
                    hits[indices[due.owner.other() as usize]].push(NaiveBlow {
                        attacker: owner,
                        inflicts: rule.effects.inflict.each_ref().map(Option::is_some),
                        action: play.action,
                        magick: magick_gain(play.power),
                        flank: 0,
                        lot: moves.rolls.roll(slot, (1 << 26) - 1, true),
                    });
                }
            }
        }

        for (index, hits) in hits.into_iter().enumerate() {
            let counters = &mut self.creatures[index].vitals.counters.values;
            for (value, highest) in counters.iter_mut().zip(set[index]) {
                *value = highest.unwrap_or(*value);
            }
            self.land(index, &hits);
            blows[index].extend(hits.into_iter().filter(|hit| hit.action.wounds));
        }
    }
}
