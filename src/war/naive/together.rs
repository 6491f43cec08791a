//! The naive war's tick where blows land together, step by step as the manual has it.

use std::collections::HashMap;

use bevy::math::IVec2;

use super::state::{NaiveCreature, NaiveWar, rounded_up};
use super::triggers::{NaiveBlow, NaiveCue};
use crate::rules::action::{Action, begin_action, bite, magick_gain, past_guard};
use crate::rules::dice::{Purpose, Rolls, Slot};
use crate::rules::foe_strategy::{FoeView, PickTime};
use crate::rules::intent::intended_move;
use crate::rules::rulebook_moves::{RulebookMoves, cool};
use crate::rules::{Approach, MAX_CONDITION, Move, Side, TraitValue, TriggerCue, Vitals};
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

impl NaiveWar {
    pub fn fight_together(&mut self, picked: &PickedTargets) {
        let acts = self.choose(picked);
        assert_eq!(acts.len(), picked.len(), "some act who may not");
        self.turns += acts.len() as u64;
        let began = self.creatures.clone();

        for creature in &mut self.creatures {
            begin_action(&mut creature.vitals);
        }
        let no_blows = || -> Vec<Vec<NaiveBlow>> { began.iter().map(|_| Vec::new()).collect() };
        let mut all_blows = no_blows();
        let turn_cue = |actor| NaiveCue {
            actor,
            target: acts
                .iter()
                .find(|act| act.actor == actor)
                .map(|act| act.targets[0]),
            cue: TriggerCue::EndOfTurn,
            splash: 0,
            damage: 0,
        };
        let turn_cues: Vec<NaiveCue> = (0..began.len()).map(turn_cue).collect();
        self.play_triggers(&turn_cues, &mut all_blows);

        let mut blows = no_blows();
        let mut cues = Vec::new();
        for act in &acts {
            let (braced, _) = self.roll(&began, act, act.targets[0], 0);
            self.brace(act, &began[act.actor].vitals, braced);
            for (victim, splash) in self.victims(&began, act) {
                let (_, rolled) = self.roll(&began, act, victim, splash);
                let (_, side) = self.flank(began[act.actor].cell, &began[victim]);
                self.regiments[began[victim].regiment].blows_taken[side as usize] +=
                    rolled.len() as u64;
                for blow in rolled.into_iter().filter(|blow| !blow.action.misses) {
                    cues.extend(blow.action.wounds.then_some(NaiveCue {
                        actor: act.actor,
                        target: Some(victim),
                        cue: TriggerCue::Blow(Side::Hero, blow.action.blow),
                        splash,
                        damage: blow.action.damage,
                    }));
                    blows[victim].push(blow);
                }
            }
        }

        for (victim, blows) in blows.into_iter().enumerate() {
            self.land(victim, &blows);
            all_blows[victim].extend(blows);
        }
        self.play_triggers(&cues, &mut all_blows);
        for creature in &mut self.creatures {
            let vitals = &mut creature.vitals;
            let had = vitals.life;
            bite(vitals);
            cool(vitals);
            let [_, damage, kills] = &mut self.harm[creature.side as usize];
            *damage += (had - vitals.life.max(0)) as u64;
            *kills += u64::from(vitals.life <= 0);
        }
        self.bury(&all_blows);
    }

    /// Lays what a move has made of its user, as it `began`, over what `turn` triggers have.
    fn brace(&mut self, act: &NaiveAct, began: &Vitals<i32>, mut braced: Vitals<i32>) {
        let effects = &self.plan.scenario.rulebook().rule(act.played).effects;
        let creature = &mut self.creatures[act.actor];
        let now = creature.vitals;
        braced.life = (now.life + (braced.life - began.life)).min(now.max_life);
        braced.guard = (now.guard + braced.guard).min(MAX_CONDITION);
        braced.poison = now.poison;
        braced.stun = now.stun;
        braced.counters.holds_guard = 0;
        for (counter, value) in braced.counters.values.iter_mut().enumerate() {
            if effects.set[counter].is_none() {
                *value = now.counters.values[counter];
            }
        }
        if creature.side == Side::Array {
            braced.counters.cooldowns = Default::default();
        }
        creature.vitals = braced;
    }

    fn can_play_at(&self, foe: &NaiveCreature, played: Move, nearest: u32) -> bool {
        let rulebook = self.rulebook();
        let reaches = !rulebook.is_attack(played) || nearest <= rulebook.rule(played).range;
        reaches && self.can_play(foe, played)
    }

    /// The move that a rule of a foe's strategy picks, if it acts and one does.
    fn picked_move(&self, foe: &NaiveCreature, picked: &PickedTargets) -> Option<Move> {
        let strategy = self.origin(foe).profile.strategy.as_ref()?;
        let cell = picked.get(&foe.cell)?[0];
        let hero = self.creatures.iter().find(|hero| hero.cell == cell)?;
        let nearest = self.engaged_at(foe, self.creatures.iter())?;
        let view = FoeView {
            vitals: [&foe.vitals, &hero.vitals],
            start_lives: [foe, hero].map(|creature| self.origin(creature).stats.life),
            distance: nearest as i32,
        };
        let dice = &mut CellDice::new(self.plan.seed, self.tick, TickUse::Blow(0)).at(foe.cell);
        let can_play = |played| self.can_play_at(foe, played, nearest);
        intended_move(strategy.pick(&view, PickTime::BeforeHeroChooses, dice, can_play))
    }

    pub fn traits_on_its_ground(&self, creature: &NaiveCreature) -> Vec<TraitValue> {
        let mut traits = creature.traits.clone();
        TraitValue::add_bonuses(&mut traits, self.bonuses_at(creature.cell));
        traits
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
            let can_play = |played| self.can_play_at(creature, played, nearest);
            let mut places = (creature.pattern_place..).take(profile.moves.len());
            let played = if creature.side == Side::Hero {
                self.hero_move(creature, &self.creatures[targets[0]], nearest, picked)
            } else if let Some(played) = self.picked_move(creature, picked) {
                played
            } else if let Some(place) = places.find(|&place| can_play(profile.intent(place))) {
                pattern_places.push((actor, profile.next_place(place)));
                profile.intent(place)
            } else {
                let mut attacks = profile
                    .all_moves()
                    .filter(|&played| self.rulebook().is_attack(played));
                attacks.find(|&played| can_play(played)).unwrap()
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

    fn hero_move(
        &self,
        hero: &NaiveCreature,
        target: &NaiveCreature,
        nearest: u32,
        picked: &PickedTargets,
    ) -> Move {
        let intent = self.picked_move(target, picked);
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
            intent: intent
                .unwrap_or(foe.profile.intent(target.pattern_place))
                .in_lanes(0),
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

    /// The actor as its move leaves it, and its blows on one victim.
    fn roll(
        &self,
        began: &[NaiveCreature],
        act: &NaiveAct,
        victim: usize,
        splash: u8,
    ) -> (Vitals<i32>, Vec<NaiveBlow>) {
        let actor = &began[act.actor];
        let victim = &began[victim];
        let [own_traits, victim_traits] =
            [actor, victim].map(|each| self.traits_on_its_ground(each));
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
        let rule = self.rulebook().rule(act.played);
        let mut blows = Vec::new();
        for _ in 0..rule.times {
            action.attack(&mut moves);
            let slot = Slot::first(side, Purpose::Pick).on(action.occasion);
            blows.push(NaiveBlow {
                attacker: act.actor,
                inflicts: rule.effects.inflict.each_ref().map(Option::is_some),
                action,
                magick: magick_gain(action.power_up(&mut victim.vitals.clone(), &mut moves)),
                flank,
                lot: moves.rolls.roll(slot, (1 << 26) - 1, true),
            });
            action.next_blow(&actor.vitals, &victim.vitals, &moves);
        }
        (braced, blows)
    }

    pub fn land(&mut self, victim: usize, blows: &[NaiveBlow]) {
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
            let inflicting = blows.iter().filter(|blow| blow.inflicts[counter]);
            *value = inflicting
                .map(|blow| blow.action.counters.values[counter])
                .max()
                .unwrap_or(*value);
        }
        vitals.life = vitals.life.max(0);

        let [hits, damage, _] = &mut self.harm[creature.side as usize];
        *hits += blows.iter().filter(|blow| blow.action.wounds).count() as u64;
        *damage += (had - vitals.life) as u64;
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
                cargo.add_triggers(&mut taker.triggers);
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
