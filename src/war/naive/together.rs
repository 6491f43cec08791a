//! The naive war's tick where blows land together, step by step as the manual has it.

use std::collections::HashMap;

use bevy::math::IVec2;

use super::state::{NaiveCreature, NaiveWar, rounded_up};
use crate::rules::action::{Action, begin_action, bite, magick_gain, past_guard};
use crate::rules::dice::{Purpose, Rolls, Slot};
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::{Approach, MAX_CONDITION, Move, MoveCounters, Side, TraitValue, Vitals};
use crate::strategy::Situation;
use crate::war::dice::{CellDice, TickUse};
use crate::war::war_tables::moves_by_use_place;

/// By an actor's cell: that of its target, and of a second if its move fell short of the first.
pub type PickedTargets = HashMap<IVec2, Vec<IVec2>>;

struct NaiveAct {
    actor: usize,
    /// The one that it chose its move by, and the one that it strikes.
    targets: [usize; 2],
    played: Move,
}

struct NaiveBlow {
    attacker: usize,
    played: Move,
    action: Action<i32, MoveCounters<i32>>,
    magick: i32,
    flank: i32,
    lot: i32,
}

impl NaiveWar {
    pub fn fight_together(&mut self, picked: &PickedTargets) {
        let acts = self.choose(picked);
        assert_eq!(acts.len(), picked.len(), "some act who may not");
        self.turns += acts.len() as u64;
        let began = self.creatures.clone();

        for creature in &mut self.creatures {
            begin_action(&mut creature.vitals);
        }
        let mut blows: Vec<Vec<NaiveBlow>> = began.iter().map(|_| Vec::new()).collect();
        for act in &acts {
            let (braced, _) = self.roll(&began, act, act.targets[0], 0);
            self.creatures[act.actor].vitals = braced;
            for (victim, splash) in self.victims(&began, act) {
                let (_, blow) = self.roll(&began, act, victim, splash);
                let (_, side) = self.flank(began[act.actor].cell, &began[victim]);
                self.regiments[began[victim].regiment].blows_taken[side as usize] += 1;
                if !blow.action.misses {
                    blows[victim].push(blow);
                }
            }
        }

        for (victim, blows) in blows.iter().enumerate() {
            self.land(victim, blows);
        }
        self.bury(&blows);
    }

    fn choose(&mut self, picked: &PickedTargets) -> Vec<NaiveAct> {
        let mut acts = Vec::new();
        let mut pattern_places = Vec::new();
        for (actor, creature) in self.creatures.iter().enumerate() {
            let Some(nearest) = self.engaged_at(creature, self.creatures.iter()) else {
                continue;
            };
            self.regiments[creature.regiment].has_engaged = true;
            let profile = &self.origin(creature).profile;
            if creature.vitals.stun > 0 {
                pattern_places.push((actor, profile.next_place(creature.pattern_place)));
                continue;
            }

            let cells = picked.get(&creature.cell).expect("whoever is engaged acts");
            let occupant = |cell| {
                self.creatures
                    .iter()
                    .position(|other| other.cell == cell)
                    .unwrap()
            };
            let targets = [cells[0], cells[cells.len() - 1]].map(occupant);
            let played = match creature.side {
                Side::Hero => self.hero_move(creature, &self.creatures[targets[0]], nearest),
                Side::Array => {
                    let reaches = |played| {
                        !self.rulebook().is_attack(played)
                            || nearest <= self.rulebook().rule(played).range
                    };
                    let mut places = creature.pattern_place..;
                    let place = places.find(|&place| {
                        reaches(profile.intent(place))
                            && self.can_play(creature, profile.intent(place))
                    });
                    pattern_places.push((actor, profile.next_place(place.unwrap())));
                    profile.intent(place.unwrap())
                }
            };

            for target in targets.map(|target| &self.creatures[target]) {
                assert_ne!(target.side, creature.side);
                let distance = self
                    .distance(creature, target)
                    .expect("a target can be seen");
                assert_eq!(distance == 1, nearest == 1, "one in contact comes first");
            }
            acts.push(NaiveAct {
                actor,
                targets,
                played,
            });
        }

        for (actor, place) in pattern_places {
            if self.creatures[actor].side == Side::Array {
                self.creatures[actor].pattern_place = place;
            }
        }
        acts
    }

    fn hero_move(&self, hero: &NaiveCreature, target: &NaiveCreature, nearest: u32) -> Move {
        let [own, foe] = [hero, target].map(|creature| self.origin(creature));
        let choices = self.plan.strategies()[hero.regiment].choices(&Situation {
            rulebook: self.rulebook(),
            hero_moves: &own.profile.moves,
            hero: &hero.vitals,
            foe: &target.vitals,
            start_lives: [own.stats.life, foe.stats.life],
            foe_index: target.array_place as i32,
            distance: nearest as i32,
            kind: foe.template,
            intent: foe.profile.intent(target.pattern_place).in_lanes(0),
        });
        let (played, _) = choices
            .into_iter()
            .find(|&(_, is_played)| is_played)
            .unwrap();
        assert!(self.can_play(hero, played));
        played
    }

    /// Each with the number of its blow's dice.
    fn victims(&self, began: &[NaiveCreature], act: &NaiveAct) -> Vec<(usize, u8)> {
        if !self.rulebook().is_attack(act.played) {
            return Vec::new();
        }
        let rule = self.rulebook().rule(act.played);
        let target = &began[act.targets[1]];
        assert!(rounded_up(target.cell - began[act.actor].cell) <= rule.range);

        let mut victims = vec![(act.targets[1], 0)];
        for (index, other) in began.iter().enumerate() {
            let offset = other.cell - target.cell;
            if other.side == target.side && (1..=rule.blast).contains(&rounded_up(offset)) {
                victims.push((index, (41 + 9 * offset.y + offset.x) as u8));
            }
        }
        victims
    }

    /// The actor as its move leaves it, and its blow on one victim.
    fn roll(
        &self,
        began: &[NaiveCreature],
        act: &NaiveAct,
        victim: usize,
        splash: u8,
    ) -> (Vitals<i32>, NaiveBlow) {
        let actor = &began[act.actor];
        let victim = &began[victim];
        let on_its_ground = |creature: &NaiveCreature| {
            let mut traits = creature.traits.clone();
            TraitValue::add_bonuses(&mut traits, self.bonuses_at(creature.cell));
            traits
        };
        let [own_traits, victim_traits] = [actor, victim].map(on_its_ground);
        let side = if act.played == Move::Retaliate {
            Side::Array
        } else {
            Side::Hero
        };
        let (flank, _) = self.flank(actor.cell, victim);
        let distance = rounded_up(victim.cell - actor.cell) as i32;

        let playing = [(act.played, true)];
        let mut moves = RulebookMoves {
            rulebook: self.rulebook(),
            hero_moves: &moves_by_use_place(
                self.rulebook(),
                &self.origin(actor).profile,
                actor.side,
            ),
            playing: [&playing; 2],
            traits: if side == Side::Hero {
                [&own_traits, &victim_traits]
            } else {
                [&victim_traits, &own_traits]
            },
            approaches: [Approach { distance, flank }; 2],
            rolls: CellDice::new(self.plan.seed, self.tick, TickUse::Blow(splash)).at(actor.cell),
        };
        let mut braced = actor.vitals;
        let mut action = Action::new(side, &actor.vitals, &victim.vitals);
        action.prepare(&mut braced, &mut moves);
        action.attack(&mut moves);
        let blow = NaiveBlow {
            attacker: act.actor,
            played: act.played,
            action,
            magick: magick_gain(action.power_up(&mut victim.vitals.clone(), &mut moves)),
            flank,
            lot: moves
                .rolls
                .roll(Slot::first(side, Purpose::Pick), (1 << 26) - 1, true),
        };
        (braced, blow)
    }

    fn land(&mut self, victim: usize, blows: &[NaiveBlow]) {
        let rulebook = self.plan.scenario.rulebook();
        let creature = &mut self.creatures[victim];
        let vitals = &mut creature.vitals;
        for blow in blows {
            vitals.life = (vitals.life + blow.magick).min(vitals.max_life);
        }
        let had = vitals.life;
        for blow in blows {
            vitals.life -= past_guard(blow.action.damage, vitals.guard);
            vitals.poison = (vitals.poison + blow.action.poison).min(MAX_CONDITION);
            vitals.stun = vitals.stun.max(blow.action.stun);
        }
        for (counter, value) in vitals.counters.values.iter_mut().enumerate() {
            let inflicting = blows
                .iter()
                .filter(|blow| rulebook.rule(blow.played).effects.inflict[counter].is_some());
            *value = inflicting
                .map(|blow| blow.action.counters.values[counter])
                .max()
                .unwrap_or(*value);
        }
        bite(vitals);

        let [hits, damage, kills] = &mut self.harm[creature.side as usize];
        *hits += blows.iter().filter(|blow| blow.action.wounds).count() as u64;
        *damage += (had - vitals.life.max(0)) as u64;
        *kills += u64::from(vitals.life <= 0);
    }

    fn bury(&mut self, blows: &[Vec<NaiveBlow>]) {
        let dead = (0..blows.len()).filter(|&index| self.creatures[index].vitals.life <= 0);
        let dead: Vec<usize> = dead.collect();
        for &index in &dead {
            let cargo = self
                .plan
                .scenario
                .foe_group(self.origin(&self.creatures[index]), 1);
            let picked = blows[index]
                .iter()
                .max_by_key(|blow| (blow.action.wounds, blow.lot));
            if let Some(blow) = picked.filter(|blow| !dead.contains(&blow.attacker)) {
                let taker = &mut self.creatures[blow.attacker];
                taker.vitals = taker.vitals.boosted(cargo.loot);
                cargo.add_gains(&mut taker.traits);
            }
        }

        for index in dead {
            let mut creature = self.creatures[index].clone();
            let flank = blows[index].iter().map(|blow| blow.flank).max();
            self.fatal_flanks.insert(creature.id, flank.unwrap_or(0));
            self.regiments[creature.regiment].census.creatures_lost += 1;
            if (creature.array_place as usize) < self.array_of(creature.regiment).len() {
                creature.array_place += 1;
                self.creatures[index] = self.fresh(&creature);
            }
        }
    }
}
