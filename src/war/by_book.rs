//! Every hero in contact plays a turn, one at a time, by the scenario's rulebook.
//!
//! Tasks only read the world. Each owns a chunk of the arrays, and what it did is written back afterwards.

use std::sync::atomic::Ordering::Relaxed;

use bevy::prelude::*;
use rayon::prelude::*;

use super::engage::Contacts;
use super::field::{Direction, Field, Position, read_arrows};
use super::fight::Casualties;
use super::{ArrayPlace, CHUNK, Census, Orders};
use crate::battle::{Cast, Hero, Parts, PartsReadOnly};
use crate::rules::action::{Action, is_dead};
use crate::rules::by_book::ByBook;
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::turn::{self, Engine, Step};
use crate::rules::{Fighter, MoveId, Side, Tallies, TraitValue};
use crate::scenario::{Rank, Scenario};
use crate::strategy::Situation;

/// The head of an array, which may be a new creature by the end of the tick.
struct Head {
    entity: Entity,
    fighter: Fighter<i32>,
    place: u32,
    pattern_place: usize,
}

/// What one task did.
#[derive(Default)]
pub(super) struct Report {
    heads: Vec<Head>,
    heroes: Vec<(Entity, Fighter<i32>)>,
    /// The traits of the heroes who took loot.
    traits: Vec<(Entity, Vec<TraitValue>)>,
}

/// What every task sees.
struct Scene<'a> {
    field: &'a Field,
    contacts: &'a Contacts,
    orders: &'a Orders,
    scenario: &'a Scenario,
    tick: u64,
    /// By table row.
    heroes: &'a [Entity],
    creatures: Query<'a, 'a, PartsReadOnly>,
}

pub(super) fn fight(
    (field, contacts, orders, cast): (Res<Field>, Res<Contacts>, Res<Orders>, Res<Cast>),
    (mut census, mut casualties): (ResMut<Census>, ResMut<Casualties>),
    (heroes, mut heads): (Query<Entity, With<Hero>>, Query<(Entity, &Position, &mut ArrayPlace)>),
    mut creatures: Query<Parts>,
    mut reports: Local<Vec<Report>>,
) -> Result {
    let (Some(heroes), Some((entities, positions, places)), true) =
        (heroes.contiguous_iter()?.next(), heads.contiguous_iter()?.next(), contacts.any)
    else {
        return Ok(());
    };
    let (scenario, tick, book) = (&*cast.scenario, census.tick, cast.book());
    let scene = Scene {
        field: &field,
        contacts: &contacts,
        orders: &orders,
        scenario,
        tick,
        heroes,
        creatures: creatures.as_readonly(),
    };
    reports.resize_with(entities.len().div_ceil(CHUNK), Report::default);
    (entities.par_chunks(CHUNK), positions.par_chunks(CHUNK), places.par_chunks(CHUNK), reports.par_iter_mut())
        .into_par_iter()
        .try_for_each(|(entities, positions, places, report)| scene.play(entities, positions, places, report))?;

    for report in &mut *reports {
        census.turns += report.heroes.len() as u64;
        for (hero, fighter) in report.heroes.drain(..) {
            creatures.get_mut(hero)?.change(book, |now| *now = fighter);
            casualties.heroes.extend(is_dead(fighter.life).then_some(hero));
        }
        for (hero, traits) in report.traits.drain(..) {
            creatures.get_mut(hero)?.set_traits(&traits);
        }
        for head in report.heads.drain(..) {
            let (mut parts, (_, _, mut place)) = (creatures.get_mut(head.entity)?, heads.get_mut(head.entity)?);
            parts.change(book, |now| *now = head.fighter);
            parts.set_place(head.pattern_place);
            let kills = head.place - std::mem::replace(&mut place.0, head.place);
            census.foes -= u64::from(kills);
            casualties.heads.extend((kills > 0).then_some(head.entity));
        }
    }
    Ok(())
}

impl Scene<'_> {
    fn play(&self, entities: &[Entity], positions: &[Position], places: &[ArrayPlace], report: &mut Report) -> Result {
        let (grid, book) = (self.field.grid, self.scenario.book());
        let attackers = &mut [0; CHUNK][..positions.len()];
        read_arrows(&self.contacts.attacked, grid, positions, attackers);
        let mut traits = self.scenario.hero.profile.traits.clone();
        for (row, attackers) in attackers.iter().enumerate().filter(|&(_, &attackers)| attackers != 0) {
            let (entity, place) = (entities[row], places[row].0);
            let (parts, rank) = (self.creatures.get(entity)?, self.orders.rank(place).ok_or("a head has a rank")?);
            let mut head =
                Head { entity, fighter: parts.fighter(book), place, pattern_place: parts.place(&rank.foe.profile) };
            for facing in Direction::ALL.into_iter().filter(|&facing| attackers.to_le_bytes()[facing as usize] != 0) {
                // An array destroyed earlier in the tick takes no more turns.
                let Some(rank) = self.orders.rank(head.place) else { break };
                let cell = grid.cell(positions[row]) as i32 + grid.offset(facing.opposite());
                let hero = self.heroes[self.contacts.hero_rows[cell as usize].load(Relaxed) as usize];
                let place = head.place;
                report.heroes.push((hero, self.play_turn(hero, &mut traits, (&mut head, rank))?));
                if head.place != place && !traits.is_empty() {
                    report.traits.push((hero, traits.clone()));
                }
            }
            report.heads.push(head);
        }
        Ok(())
    }

    /// Returns the hero afterwards, and leaves its traits in `traits`.
    fn play_turn(
        &self,
        hero: Entity,
        traits: &mut [TraitValue],
        (head, rank): (&mut Head, &Rank),
    ) -> Result<Fighter<i32>> {
        let (book, parts) = (self.scenario.book(), self.creatures.get(hero)?);
        parts.read_trait_numbers(traits);
        let (hero, intent) = (parts.fighter(book), rank.foe.profile.intent(head.pattern_place));
        let choice = self.orders.strategy.choose(&Situation {
            book,
            hero_moves: self.scenario.hero_moves(),
            hero: &hero,
            foe: &head.fighter,
            start_lives: [self.scenario.hero.stats.life, rank.foe.start_life],
            foe_index: head.place as i32,
            kind: rank.kind,
            intent,
        });
        let mut stream = Stream::for_war(self.orders.seed, self.tick, parts.who.id.0 as i32);
        let (dice, action) =
            (TurnDice::draw(&mut stream, book.is_classic), Action::new(Side::Hero, &hero, &head.fighter));
        let mut turn =
            Turn { scene: self, hero, traits, head, rank: Some(rank), playing: [choice, intent], dice, action };
        turn::whole(&mut turn);
        Ok(turn.hero)
    }
}

struct Turn<'a> {
    scene: &'a Scene<'a>,
    hero: Fighter<i32>,
    traits: &'a mut [TraitValue],
    head: &'a mut Head,
    /// The head's, or `None` once the turn has ended.
    rank: Option<&'a Rank>,
    /// By [`Side`].
    playing: [MoveId; 2],
    dice: TurnDice,
    action: Action<i32, Tallies<i32>>,
}

impl Turn<'_> {
    fn take_loot(&mut self, from: &Rank) {
        self.hero = self.hero.boosted(from.loot);
        from.add_gains(self.traits);
        self.head.place += 1;
        self.rank = self.scene.orders.rank(self.head.place);
        if let Some(Rank { foe, .. }) = self.rank {
            (self.head.fighter, self.head.pattern_place) = (foe.fighter, 0);
            self.playing[Side::Array as usize] = foe.profile.intent(0);
        }
    }
}

impl Engine for Turn<'_> {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        let (Some(rank), scenario) = (self.rank, self.scene.scenario) else { return };
        let [choice, intent] = self.playing.map(|id| [(id, true)]);
        let mut moves = ByBook {
            book: scenario.book(),
            hero_moves: scenario.hero_moves(),
            playing: [&choice, &intent],
            traits: [self.traits, &rank.foe.profile.traits],
            rolls: &mut self.dice,
        };
        turn::take(step, [&mut self.hero, &mut self.head.fighter], &mut self.action, &mut moves);
        match step {
            Step::Prepare(Side::Hero) if scenario.book().is_classic => self.hero.weapon = self.action.weapon,
            Step::Loot(_) if is_dead(self.head.fighter.life) => self.take_loot(rank),
            Step::Afflict(Side::Array) => {
                self.head.pattern_place = rank.foe.profile.next_place(self.head.pattern_place);
                self.rank = self.rank.filter(|_| !is_dead(self.hero.life));
            }
            _ => {}
        }
    }
}
