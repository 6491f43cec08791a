//! The naive war's melee in turns.

use super::state::NaiveWar;
use crate::plain_turn::{Footing, Harm, Head, PlainTurn, Start};
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::{Approach, DamageSource, Side};
use crate::scenario::{Direction, FoeGroup};
use crate::strategy::Situation;
use crate::war::field::cells::unit_step;

impl NaiveWar {
    /// `is_facing_kept` tells whether the real war counts blows, which it does only if anything hangs on them.
    pub fn fight_in_turns(&mut self, is_facing_kept: bool) {
        let mut attacks = Vec::new();
        for (hero, creature) in self.creatures.iter().enumerate() {
            let enemy_towards = |facing| {
                let cell = creature.cell + unit_step(facing);
                let mut others = self.creatures.iter();
                Some((
                    facing as usize,
                    others.position(|other| other.cell == cell && other.side != creature.side)?,
                ))
            };
            if let Some((facing, head)) = Direction::ALL.into_iter().find_map(enemy_towards) {
                self.regiments[creature.regiment].has_engaged = true;
                if creature.side == Side::Hero && !self.is_routed(creature) {
                    attacks.push((facing, hero, head));
                }
            }
        }
        attacks.sort_unstable();
        for (_, hero, head) in attacks {
            // An earlier attacker may have emptied the array.
            if self.creatures[head].vitals.life > 0 {
                self.play_turn([hero, head], is_facing_kept);
            }
        }
    }

    /// `indices` are by [`Side`].
    fn play_turn(&mut self, indices: [usize; 2], is_facing_kept: bool) {
        let scenario = self.plan.scenario.clone();
        let rulebook = scenario.rulebook();
        let [mut hero, mut foe] = indices.map(|index| self.creatures[index].clone());
        let hero_at_start = self.origin(&hero).clone();
        let array = self.array_of(foe.regiment);
        let foe_groups: Vec<FoeGroup> = array
            .iter()
            .map(|creature| scenario.foe_group(creature, 1))
            .collect();
        let foe_group_at = |place: u32| foe_groups.get(place as usize - 1);
        let foe_group = foe_group_at(foe.array_place).unwrap();
        let mut stream = Stream::for_war(self.plan.seed, self.tick, hero.id as i32);
        let dice = TurnDice::draw(&mut stream, rulebook.rule_set.dice);
        let mut head = Head {
            vitals: foe.vitals,
            place: foe.array_place,
            pattern_place: foe.pattern_place,
        };
        head.pick_intent(foe_group, &hero.vitals, hero_at_start.stats.life, dice);
        let intent = head.next_move(foe_group);

        let choice = self.plan.strategies()[hero.regiment].choose(&Situation {
            rulebook,
            hero_moves: &hero_at_start.profile.moves,
            hero: &hero.vitals,
            foe: &foe.vitals,
            start_lives: [hero_at_start.stats.life, foe_group.foe.start_life],
            foe_index: foe.array_place as i32,
            distance: 1,
            kind: foe_group.kind,
            intent: intent.in_lanes(0),
        });
        let blows = [self.flank(hero.cell, &foe), self.flank(foe.cell, &hero)];
        let foe_answers = !self.is_routed(&foe);
        let is_quick = hero.vitals.stun == 0 && rulebook.rule(choice).is_quick;
        let strikes = [
            hero.vitals.stun == 0 && rulebook.is_attack(choice),
            foe.vitals.stun == 0 && rulebook.is_attack(intent) && foe_answers && !is_quick,
        ];
        for ((victim, (_, side)), strikes) in [&foe, &hero].into_iter().zip(blows).zip(strikes) {
            self.regiments[victim.regiment].blows_taken[side as usize] +=
                u64::from(strikes && is_facing_kept);
        }

        let bonuses = [hero.cell, foe.cell].map(|cell| self.bonuses_at(cell).to_vec());
        let footing = Footing {
            approaches: blows.map(|(flank, _)| Approach {
                distance: 1,
                flank: flank * i32::from(is_facing_kept),
            }),
            trait_bonuses: [&bonuses[0], &bonuses[1]],
            foe_answers,
        };
        let mut traits = hero.traits.clone().into();
        let turn = PlainTurn {
            rulebook,
            hero_moves: &hero_at_start.profile.moves,
            foe_group_at,
            hero: &mut hero.vitals,
            hero_start_life: hero_at_start.stats.life,
            traits: &mut traits,
            triggers: &mut hero.triggers,
            head: &mut head,
        };
        let mut flanks = [0; 2];
        turn.play_from(Start::Choice(choice), dice, footing, |harm: Harm| {
            let [hits, damage, kills] = &mut self.harm[harm.victim as usize];
            *hits += u64::from(harm.by != DamageSource::Poison);
            *damage += harm.loss as u64;
            *kills += u64::from(harm.is_fatal);
            if harm.by.played().is_some() {
                flanks[harm.victim as usize] =
                    footing.approaches[harm.victim.other() as usize].flank;
            }
        });
        head.step_up_if_dead(|place| foe_groups.get(place as usize - 1));
        self.turns += 1;
        self.fatal_flanks
            .extend([hero.id, foe.id].into_iter().zip(flanks));
        self.regiments[hero.regiment].census.creatures_lost += u64::from(hero.vitals.life <= 0);
        self.regiments[foe.regiment].census.creatures_lost +=
            u64::from(head.place - foe.array_place);

        hero.traits = traits.into_owned();
        if head.place as usize <= foe_groups.len() {
            foe.array_place = head.place;
            foe = self.fresh(&foe);
        }
        foe.vitals = head.vitals;
        foe.pattern_place = head.pattern_place;
        // In turns a foe's uses are never spent, and have no component.
        foe.vitals.counters.uses = Default::default();
        self.creatures[indices[0]] = hero;
        self.creatures[indices[1]] = foe;
    }
}
