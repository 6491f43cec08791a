//! A sensible choice among offers, made by imagining the fights ahead. Worth is counted in life.

use super::definition::StopKind;
use super::holdings::Holdings;
use super::map::Fork;
use super::offers::Offer;
use super::rehearsal::{Rehearsal, Rehearser};
use super::route::{COIN_WORTH, best_of, worth_of_life};
use crate::rules::Move;
use crate::scenario::Creature;

/// A bomb in hand, as a share of the hero's greatest life.
const BOMB_WORTH: f64 = 0.12;
const USEFUL_BOMBS_A_FIGHT: i32 = 2;
/// What a point of `max_life` is worth in each later fight.
const MAX_LIFE_WORTH: f64 = 0.25;
/// Later rewards will do some of what this one would, so the forks ahead count only to this power.
const DIMINISHING_POWER: f64 = 0.5;

/// One of the offers, by its place, and the move to give up for it.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub offer: usize,
    pub dropped: Option<Move>,
}

impl<'a> Rehearser<'a> {
    /// The offer with which the hero would end with the most life, if any is better than none.
    pub fn best_offer(&self, offers: &[Offer]) -> Option<Pick> {
        let expedition = &self.run.expedition;
        let holdings = self.run.holdings();
        let hero = &holdings.hero;
        let foes = self.some_foes_ahead();
        let first_look = self.rehearse(hero, &foes, &Rehearsal::default());
        let as_it_is = self.rehearse(hero, &foes, &first_look);
        let worth_without = self.worth_of(holdings, &as_it_is);

        let mut picks = Vec::new();
        for (place, offer) in offers.iter().enumerate() {
            let ways = holdings
                .ways_to_take(expedition, offer)
                .into_iter()
                .flatten();
            let Some(dropped) =
                ways.min_by_key(|&dropped| reluctance_to_drop(dropped, hero, &as_it_is))
            else {
                continue;
            };
            let after = holdings
                .after(expedition, offer, dropped)
                .expect("this is a way to take it");

            let worth = if fight_alike(hero, &after.hero) {
                self.worth_of(&after, &as_it_is)
            } else {
                self.worth_of(&after, &self.rehearse(&after.hero, &foes, &first_look))
            };
            // Only what has a price can be worse than nothing.
            let is_free = dropped.is_none() && !has_paid(holdings, &after);
            if is_free || worth > worth_without {
                picks.push((
                    Pick {
                        offer: place,
                        dropped,
                    },
                    worth,
                ));
            }
        }
        best_of(picks.into_iter())
    }

    /// About the life that the run would end with.
    fn worth_of(&self, holdings: &Holdings, rehearsal: &Rehearsal) -> f64 {
        let hero = &holdings.hero;
        let ahead = self.forks_ahead();
        let fights = (ahead.len() as f64).powf(DIMINISHING_POWER);
        let useful_bombs = if hero.profile.moves.contains(&Move::Bomb) {
            hero.stats
                .bombs
                .min(USEFUL_BOMBS_A_FIGHT * ahead.len() as i32)
        } else {
            0
        };
        let has_shop_ahead = ahead
            .iter()
            .flat_map(|fork| &fork.stops)
            .any(|stop| stop.kind == StopKind::Shop);
        let useful_coins = if has_shop_ahead { holdings.coins } else { 0 };
        let max_life = f64::from(self.run.hero().profile.max_life);

        worth_of_life(f64::from(hero.stats.life), max_life)
            + MAX_LIFE_WORTH * f64::from(hero.profile.max_life) * fights
            + bomb_worth(self.run.hero()) * f64::from(useful_bombs)
            + COIN_WORTH * max_life * f64::from(useful_coins)
            - fights * rehearsal.mean_loss
    }

    fn forks_ahead(&self) -> &'a [Fork] {
        &self.run.map[self.run.path().len()..]
    }

    /// The next boss, and two of the foes that are soon to come.
    fn some_foes_ahead(&self) -> Vec<&'a Creature> {
        /// Of the foes on the map, in order.
        const PLACES: [usize; 2] = [1, 6];

        let stops = || self.forks_ahead().iter().flat_map(|fork| &fork.stops);
        let boss = stops().find(|stop| stop.kind == StopKind::Boss);
        let others = || stops().filter(|stop| stop.kind != StopKind::Boss && stop.foe.is_some());
        let chosen = PLACES
            .map(|place| others().nth(place))
            .into_iter()
            .chain([boss]);
        chosen.filter_map(|stop| stop?.foe.as_ref()).collect()
    }
}

pub(super) fn bomb_worth(hero: &Creature) -> f64 {
    BOMB_WORTH * f64::from(hero.profile.max_life)
}

fn has_paid(before: &Holdings, after: &Holdings) -> bool {
    let [old, new] = [&before.hero, &after.hero];
    let mut traits = old.profile.traits.iter().zip(&new.profile.traits);
    after.coins < before.coins
        || new.stats.life < old.stats.life
        || new.profile.max_life < old.profile.max_life
        || traits.any(|(old, new)| new.number < old.number)
}

/// How often the move was played in rehearsal, which had no bombs to throw.
fn reluctance_to_drop(dropped: Option<Move>, hero: &Creature, rehearsal: &Rehearsal) -> usize {
    match dropped {
        None => 0,
        Some(Move::Bomb) if hero.stats.bombs > 0 => usize::MAX,
        Some(Move::Bomb) => 0,
        Some(dropped) => {
            let place = hero.profile.moves.iter().position(|&held| held == dropped);
            rehearsal.times_played[place.expect("only a move that is held can be dropped")]
        }
    }
}

/// Whether two heroes differ only in what a rehearsal leaves out.
fn fight_alike(first: &Creature, second: &Creature) -> bool {
    first.profile.moves == second.profile.moves
        && first.profile.traits == second.profile.traits
        && first.profile.triggers == second.profile.triggers
        && first.stats.strength == second.stats.strength
        && first.stats.charisma == second.stats.charisma
}
