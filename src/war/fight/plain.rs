//! One turn, or the end of one, on plain numbers.

use std::borrow::Cow;

use super::report::TaskReport;
use super::scene::{FightScene, Pairing};
use crate::battle::Traits;
use crate::plain_turn::{Harm, Head, PlainTurn, Start};
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::turn::Cause;
use crate::rules::{Move, TraitValue, Vitals};
use crate::strategy::Situation;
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
}

impl<'a> FightScene<'a> {
    pub fn play_turn(&self, rows: Pairing, report: &mut TaskReport) {
        let mut pairing = self.load(rows);
        let choice = self.choose_move(&pairing);
        self.play_from(Start::Choice(choice), &mut pairing, report);
    }

    /// Plays what follows the head's death, in a turn that has been played up to there.
    pub fn finish_turn(&self, rows: Pairing, cause: Cause, report: &mut TaskReport) {
        self.play_from(Start::AfterDeath(cause), &mut self.load(rows), report);
    }

    #[inline(always)]
    fn load(&self, rows: Pairing) -> LoadedPairing<'a> {
        let war_tables = self.war_tables;
        let regiment = &war_tables.heroes[self.regiment_of(rows.hero)];
        let spawned_hero = regiment.hero.vitals;
        let mut hero_traits = Cow::from(&regiment.hero.profile.traits[..]);
        for &index in &war_tables.looted_traits {
            hero_traits.to_mut()[index].number = self.hero_traits[rows.hero as usize].0[index];
        }

        let entry = self
            .entry_of(rows.head)
            .expect("no hero is paired with an emptied array");
        let foe = war_tables.foe(entry);
        let spawned_foe = foe.foe_group.foe.vitals;
        LoadedPairing {
            rows,
            regiment,
            hero: self.heroes.read(rows.hero, spawned_hero, regiment.varying),
            hero_traits,
            entry,
            foe,
            head: Head {
                vitals: self.heads.read(rows.head, spawned_foe, foe.varying),
                place: self.array_place(rows.head),
                pattern_place: self.pattern_place(rows.head),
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
            intent: foe_group.foe.profile.intent(pairing.head.pattern_place),
        })
    }

    fn play_from(&self, start: Start, pairing: &mut LoadedPairing, report: &mut TaskReport) {
        let war_tables = self.war_tables;
        let hero_row = pairing.rows.hero;
        let entry = pairing.entry;
        let first_place = pairing.head.place;

        let mut stream = Stream::for_war(war_tables.seed, self.tick, self.dice_id_of(hero_row));
        let dice = TurnDice::draw(&mut stream, war_tables.rulebook.rule_set.dice);
        let foe_group_at =
            |place| Some(&war_tables.foe(war_tables.entry_at(entry, place)?).foe_group);
        let record_harm = |harm: Harm| {
            if self.has_detail {
                let hero_cast_id = self.heroes.identities[hero_row as usize].cast_id;
                let foe_entry = war_tables.entry_at(entry, harm.place);
                let foe_entry = foe_entry.expect("a blow has a foe at one end");
                report.ledger.record([hero_cast_id, foe_entry], harm);
            }
        };
        let turn = PlainTurn {
            rulebook: &war_tables.rulebook,
            hero_moves: &pairing.regiment.hero.profile.moves,
            foe_group_at,
            hero: &mut pairing.hero,
            traits: &mut pairing.hero_traits,
            head: &mut pairing.head,
        };
        turn.play_from(start, dice, record_harm);

        self.store(pairing);
        self.report_deaths(pairing, first_place, report);
    }

    #[inline(always)]
    fn store(&self, pairing: &LoadedPairing) {
        let LoadedPairing { rows, head, .. } = pairing;
        self.heroes
            .write(rows.hero, &pairing.hero, pairing.regiment.varying);

        // A successor must not find in its columns what the dead left there.
        let mut varying = pairing.foe.varying;
        if let Some(entry) = self.war_tables.entry_at(pairing.entry, head.place) {
            varying |= self.war_tables.foe(entry).varying;
        }
        self.heads.write(rows.head, &head.vitals, varying);
        self.set_pattern_place(rows.head, head.pattern_place);
        self.set_array_place(rows.head, head.place);
    }

    /// `first_place` is the head's as the turn began.
    #[inline(always)]
    fn report_deaths(&self, pairing: &LoadedPairing, first_place: u32, report: &mut TaskReport) {
        let LoadedPairing { rows, head, .. } = pairing;
        if is_dead(pairing.hero.life) {
            report.add_dead_hero(rows.hero);
        }
        for dead_place in first_place..head.place {
            report.add_kill(self.war_tables, rows.head, pairing.entry, dead_place + 1);
        }

        let has_looted = head.place > first_place;
        if has_looted && !self.war_tables.looted_traits.is_empty() {
            let traits = Traits::of(&pairing.hero_traits);
            report.looted_traits.push((rows.hero, traits));
        }
    }
}
