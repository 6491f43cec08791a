//! One turn, or the end of one, on plain numbers.

use std::borrow::Cow;

use super::report::TaskReport;
use super::scene::{FightScene, Pairing};
use crate::battle::{LootedTriggers, Traits};
use crate::plain_turn::{Footing, Harm, Head, PlainTurn, Start};
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::turn::Cause;
use crate::rules::{Approach, Move, Side, TraitValue, Vitals};
use crate::strategy::Situation;
use crate::war::casualties::DeadHead;
use crate::war::components::CreatureRef;
use crate::war::facing::Bearing;
use crate::war::war_tables::{FoeEntry, RegimentHero};

/// A hero and its target, copied out of their columns.
struct LoadedPairing<'a> {
    rows: Pairing,
    regiment: &'a RegimentHero,
    hero: Vitals<i32>,
    hero_traits: Cow<'a, [TraitValue]>,
    /// The head's as it was loaded, by number and by its data.
    entry: u32,
    foe: &'a FoeEntry,
    head: Head,
    dice: TurnDice,
}

impl<'a> FightScene<'a> {
    pub fn play_turn(&self, rows: Pairing, report: &mut TaskReport) {
        let mut pairing = self.load(rows);
        let start_life = pairing.regiment.hero.start_life;
        pairing.head.pick_intent(
            &pairing.foe.foe_group,
            &pairing.hero,
            start_life,
            pairing.dice,
        );
        let choice = self.choose_move(&pairing);
        let footing = self.footing(&pairing, choice, report);
        self.play_from(Start::Choice(choice), footing, &mut pairing, report);
    }

    /// Plays what follows the head's death, in a turn that has been played up to there.
    pub fn finish_turn(&self, rows: Pairing, cause: Cause, report: &mut TaskReport) {
        self.play_from(
            Start::AfterDeath(cause),
            Footing::default(),
            &mut self.load(rows),
            report,
        );
    }

    #[inline(always)]
    fn load(&self, rows: Pairing) -> LoadedPairing<'a> {
        let war_tables = self.war_tables;
        let regiment = &war_tables.heroes[self.regiment_of(rows.hero)];
        let spawned_hero = regiment.hero.vitals;
        let mut hero_traits = Cow::from(&regiment.hero.profile.traits[..]);
        for &index in &war_tables.looted_traits {
            hero_traits.to_mut()[index].number =
                self.columns.heroes.traits[rows.hero as usize].0[index];
        }

        let entry = self
            .entry_of(rows.head)
            .expect("no hero is paired with an emptied array");
        let foe = war_tables.foe(entry);
        let spawned_foe = foe.foe_group.foe.vitals;
        let mut stream = Stream::for_war(war_tables.seed, self.tick, self.dice_id_of(rows.hero));
        LoadedPairing {
            rows,
            dice: TurnDice::draw(&mut stream, war_tables.rulebook.rule_set.dice),
            regiment,
            hero: self
                .columns
                .heroes
                .read(rows.hero, spawned_hero, regiment.varying),
            hero_traits,
            entry,
            foe,
            head: Head {
                vitals: self.columns.heads.read(rows.head, spawned_foe, foe.varying),
                place: self.columns.array_place(rows.head),
                pattern_place: self.columns.pattern_place(rows.head),
            },
        }
    }

    #[inline(always)]
    fn choose_move(&self, pairing: &LoadedPairing) -> Move {
        let RegimentHero { hero, strategy, .. } = pairing.regiment;
        let foe_group = &pairing.foe.foe_group;
        strategy.choose(&Situation {
            rulebook: &self.war_tables.rulebook,
            hero_moves: &hero.profile.moves,
            hero: &pairing.hero,
            foe: &pairing.head.vitals,
            start_lives: [hero.start_life, foe_group.foe.start_life],
            foe_index: pairing.head.place as i32,
            distance: 1,
            kind: foe_group.kind,
            intent: pairing.head.next_move(foe_group).in_lanes(0),
        })
    }

    /// How the two stand to each other. It also notes from which side each is about to be struck.
    fn footing(
        &self,
        pairing: &LoadedPairing,
        choice: Move,
        report: &mut TaskReport,
    ) -> Footing<'a> {
        let mut footing = Footing::default();
        let Some([heroes, heads]) = self.positions else {
            return footing;
        };
        let LoadedPairing {
            rows, foe, head, ..
        } = pairing;
        let cells = [
            heroes[rows.hero as usize].cell(),
            heads[rows.head as usize].cell(),
        ];
        let regiments = [self.regiment_of(rows.hero), foe.regiment];
        let moves = [choice, head.next_move(&foe.foe_group)];
        footing.foe_answers = !self.regiments[foe.regiment].census.is_routed();
        let is_quick = pairing.hero.stun == 0 && self.war_tables.rulebook.rule(choice).is_quick;
        let acts = [
            pairing.hero.stun == 0,
            head.vitals.stun == 0 && footing.foe_answers && !is_quick,
        ];

        for side in Side::BOTH {
            let own = side as usize;
            let victim = side.other() as usize;
            let facing = self.regiments[regiments[victim]].facing;
            let bearing = Bearing::of(cells[own] - cells[victim]);
            footing.approaches[own] = Approach {
                distance: 1,
                flank: bearing.flank(facing),
            };
            footing.trait_bonuses[own] = self.field.trait_bonuses(cells[own]);
            if acts[own] && self.war_tables.rulebook.is_attack(moves[own]) {
                report
                    .blows_taken
                    .push((regiments[victim], bearing.side_struck(facing)));
            }
        }
        footing
    }

    fn play_from(
        &self,
        start: Start,
        footing: Footing<'a>,
        pairing: &mut LoadedPairing,
        report: &mut TaskReport,
    ) {
        let war_tables = self.war_tables;
        let hero_row = pairing.rows.hero;
        let entry = pairing.entry;
        let first_place = pairing.head.place;

        // By side, the `flank` of the blow that has hit it.
        let mut flanks = [0; 2];
        let mut place_that_harmed_hero = first_place;
        let record_harm = |harm: Harm| {
            if harm.victim == Side::Hero {
                place_that_harmed_hero = harm.place;
            }
            if harm.by.played().is_some() {
                flanks[harm.victim as usize] =
                    footing.approaches[harm.victim.other() as usize].flank as u8;
            }
            if self.has_detail {
                let hero_cast_id = self.columns.heroes.identities[hero_row as usize].cast_id;
                let foe_entry = war_tables.entry_at(entry, harm.place);
                let foe_entry = foe_entry.expect("a blow has a foe at one end");
                report.ledger.record([hero_cast_id, foe_entry], harm);
            }
        };
        let profile = &pairing.regiment.hero.profile;
        let mut triggers = self
            .columns
            .heroes
            .triggers(hero_row, profile, &war_tables.rulebook);
        let turn = PlainTurn {
            rulebook: &war_tables.rulebook,
            hero_moves: &pairing.regiment.hero.profile.moves,
            foe_group_at: |place| war_tables.foe_group_at(entry, place),
            hero: &mut pairing.hero,
            hero_start_life: pairing.regiment.hero.start_life,
            traits: &mut pairing.hero_traits,
            triggers: &mut triggers,
            head: &mut pairing.head,
        };
        turn.play_from(start, pairing.dice, footing, record_harm);
        pairing
            .head
            .step_up_if_dead(|place| war_tables.foe_group_at(entry, place));
        if pairing.head.place > first_place {
            let looted = LootedTriggers::of(&triggers, profile);
            self.columns.heroes.set_looted_triggers(hero_row, looted);
        }

        self.store(pairing);
        if is_dead(pairing.hero.life) {
            let head = self.killer(Side::Array, pairing.rows.head);
            let place = place_that_harmed_hero;
            let killer = head.map(|head| CreatureRef { place, ..head });
            let flank = flanks[Side::Hero as usize];
            report.casualties.add_dead_hero(hero_row, flank, killer);
        }
        self.report_kills(pairing, first_place, flanks[Side::Array as usize], report);
    }

    #[inline(always)]
    fn store(&self, pairing: &LoadedPairing) {
        let LoadedPairing { rows, head, .. } = pairing;
        self.columns
            .heroes
            .write(rows.hero, &pairing.hero, pairing.regiment.varying);

        // A successor must not find in its columns what the dead left there.
        let mut varying = pairing.foe.varying;
        if let Some(entry) = self.war_tables.entry_at(pairing.entry, head.place) {
            varying |= self.war_tables.foe(entry).varying;
        }
        self.columns.heads.write(rows.head, &head.vitals, varying);
        self.columns
            .set_pattern_place(rows.head, head.pattern_place);
        self.columns.set_array_place(rows.head, head.place);
    }

    /// `first_place` is the head's as the turn began.
    #[inline(always)]
    fn report_kills(
        &self,
        pairing: &LoadedPairing,
        first_place: u32,
        flank: u8,
        report: &mut TaskReport,
    ) {
        let LoadedPairing { rows, head, .. } = pairing;
        for place in first_place..head.place {
            let dead = DeadHead {
                row: rows.head,
                entry: pairing.entry,
                place,
                flank,
                killer: self.killer(Side::Hero, rows.hero),
            };
            report.casualties.add_kill(self.war_tables, dead);
        }

        let has_looted = head.place > first_place;
        if has_looted && !self.war_tables.looted_traits.is_empty() {
            let traits = Traits::of(&pairing.hero_traits);
            report.looted_traits.push((rows.hero, traits));
        }
    }
}
