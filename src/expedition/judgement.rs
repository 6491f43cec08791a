//! A sensible choice of stop or reward, made by imagining the fights ahead. Worth is counted in life.

use std::sync::Arc;

use super::definition::Gift;
use super::map::{Fork, MapStop, StopKind};
use super::run::ExpeditionRun;
use crate::planner::{MovePlan, PlayoutState, Playouts, SearchEffort};
use crate::rules::{MAX_HERO_MOVES, Move};
use crate::scenario::{Creature, Encounter};
use crate::strategy::Strategy;

/// A bomb in hand, as a share of the hero's greatest life.
const BOMB_WORTH: f64 = 0.15;
const USEFUL_BOMBS_A_FIGHT: i32 = 2;
/// What a reward saves in each later fight, likewise.
const REWARD_WORTH: f64 = 0.015;
/// The best of a foe's offers, in such rewards. Those of a harder foe are rare.
const COMMON_LOOT: f64 = 1.5;
const RARE_LOOT: f64 = 3.0;
/// What a point of `max_life` is worth in each later fight.
const MAX_LIFE_WORTH: f64 = 0.1;
/// Later rewards will do some of what this one would, so the fights ahead count only to this power.
const DIMINISHING_POWER: f64 = 0.6;
/// Below this share of the hero's greatest life, each point lost costs so many more.
const LOW_LIFE: f64 = 0.45;
const LOW_LIFE_PENALTY: f64 = 2.0;

/// A reward is tried against so many of the foes ahead, in so many fights each.
const FOES_TRIED: usize = 4;
const FIGHTS_TRIED: u64 = 8;
const MAX_IMAGINED_TURNS: usize = 40;
const ROUGH_SEARCH: SearchEffort = SearchEffort {
    tries: 150,
    fights: 3,
    bomb_worth: 0.0,
};
/// Past any that a real fight's search uses.
const FIRST_DICE_NUMBER: u64 = 1 << 20;

/// How a player chooses its moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FightingStyle {
    Search,
    DefaultStrategy,
    FirstMove,
}

/// One of the offers, by its place, and the move to give up for it.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub offer: usize,
    pub dropped: Option<Move>,
}

/// How a hero fares against some foes.
#[derive(Clone, Copy, Default)]
struct Rehearsal {
    /// The life that a fight costs on average.
    mean_loss: f64,
    /// By a move's place in the hero's list.
    times_played: [usize; MAX_HERO_MOVES],
}

pub(super) struct Judge<'a> {
    run: &'a ExpeditionRun,
    style: FightingStyle,
}

impl<'a> Judge<'a> {
    pub fn new(run: &'a ExpeditionRun, style: FightingStyle) -> Self {
        Self { run, style }
    }

    /// The stop that leaves the most life in the long run, unless it risks too much now.
    pub fn best_stop(&self, stops: &[MapStop]) -> usize {
        if stops.len() == 1 {
            return 0;
        }
        let worths = stops.iter().map(|stop| self.stop_worth(stop));
        best_of(worths.enumerate()).expect("a fork has a stop")
    }

    fn stop_worth(&self, stop: &MapStop) -> f64 {
        let hero = self.run.hero();
        let life = f64::from(hero.stats.life);
        let max_life = f64::from(hero.profile.max_life);
        let worth_of_life =
            |life: f64| life - LOW_LIFE_PENALTY * (LOW_LIFE * max_life - life).max(0.0);
        let Some(foe) = &stop.foe else {
            return worth_of_life(life + f64::from(self.run.rest_gain()));
        };

        let later_fights = self.forks_ahead().len() - 1;
        let reward_worth = REWARD_WORTH * max_life * later_fights as f64;
        let loot = if stop.kind == StopKind::Foe {
            COMMON_LOOT
        } else {
            RARE_LOOT
        };
        worth_of_life(life - self.rehearse(hero, &[foe]).mean_loss) + reward_worth * loot
    }

    /// The offer with which the hero would end with the most life, if any is better than none.
    pub fn best_offer(&self, offers: &[usize]) -> Option<Pick> {
        let expedition = &self.run.expedition;
        let hero = self.run.hero();
        let foes = self.some_foes_ahead();
        let as_it_is = self.rehearse(hero, &foes);

        let mut picks = Vec::new();
        for (offer, &reward) in offers.iter().enumerate() {
            let gift = expedition.rewards[reward].gift;
            let ways = expedition.ways_to_take(hero, gift).into_iter();
            let dropped = ways
                .min_by_key(|&dropped| reluctance_to_drop(dropped, hero, &as_it_is))
                .expect("only a reward that can be taken is offered");
            let rewarded = expedition.rewarded(hero, gift, dropped);
            let rewarded = rewarded.expect("this is a way to take it");

            let rehearsal = if matches!(gift, Gift::Item { .. }) && fight_alike(hero, &rewarded) {
                as_it_is
            } else {
                self.rehearse(&rewarded, &foes)
            };
            // Only a reward that costs a move can be worse than none.
            let worth = self.hero_worth(&rewarded, &rehearsal);
            if dropped.is_none() || worth > self.hero_worth(hero, &as_it_is) {
                picks.push((Pick { offer, dropped }, worth));
            }
        }
        best_of(picks.into_iter())
    }

    /// About the life that this hero would end the run with.
    fn hero_worth(&self, hero: &Creature, rehearsal: &Rehearsal) -> f64 {
        let forks = self.forks_ahead().len();
        let fights = (forks as f64).powf(DIMINISHING_POWER);
        let useful_bombs = if hero.profile.moves.contains(&Move::Bomb) {
            hero.stats.bombs.min(USEFUL_BOMBS_A_FIGHT * forks as i32)
        } else {
            0
        };
        f64::from(hero.stats.life)
            + MAX_LIFE_WORTH * f64::from(hero.profile.max_life) * fights
            + bomb_worth(self.run.hero()) * f64::from(useful_bombs)
            - fights * rehearsal.mean_loss
    }

    fn forks_ahead(&self) -> &'a [Fork] {
        &self.run.map[self.run.path().len()..]
    }

    /// Evenly spaced, from the last boss back.
    fn some_foes_ahead(&self) -> Vec<&'a Creature> {
        let ahead = self.forks_ahead();
        debug_assert!(!ahead.is_empty(), "no reward follows the last fight");
        let forks = ahead.iter().rev().step_by(ahead.len().div_ceil(FOES_TRIED));
        forks
            .filter_map(|fork| fork.stops[0].foe.as_ref())
            .collect()
    }

    /// Imagines a hero against each foe, as this player would fight. Bombs are valued apart.
    fn rehearse(&self, hero: &Creature, foes: &[&Creature]) -> Rehearsal {
        // With life to spare, the cost shows even where the real hero would die.
        let ample_life = self.run.hero().profile.max_life.saturating_mul(2);
        let room_to_heal = ample_life / 20;
        let mut hero = hero.clone();
        hero.stats.life = ample_life;
        hero.stats.bombs = 0;
        Arc::make_mut(&mut hero.profile).max_life = ample_life.saturating_add(room_to_heal);

        let mut rehearsal = Rehearsal::default();
        let fights = FIGHTS_TRIED * foes.len() as u64;
        for (dice_number, foe) in (FIRST_DICE_NUMBER..).zip(foes) {
            for end in self.imagine_fights(&hero, foe, dice_number, &mut rehearsal.times_played) {
                // A fight that isn't won costs all the hero's life, and what the foe has left.
                let life_left = if end.is_won {
                    end.hero.life
                } else {
                    -end.head.vitals.life
                };
                let loss = f64::from(ample_life) - f64::from(life_left);
                rehearsal.mean_loss += loss / fights as f64;
            }
        }
        rehearsal
    }

    /// Returns how each fight ends.
    fn imagine_fights(
        &self,
        hero: &Creature,
        foe: &Creature,
        dice_number: u64,
        times_played: &mut [usize; MAX_HERO_MOVES],
    ) -> Vec<PlayoutState> {
        let library = &self.run.expedition.library;
        let moves = &hero.profile.moves;
        let lineup = library.lineup_of(hero, foe);
        let start = lineup.state().expect("the lineup has a foe");
        let playouts = Playouts::new(&lineup, 1, self.run.seed);

        // An empty plan plays the first move.
        let mut plan = MovePlan::default();
        let mut strategy = None;
        match self.style {
            FightingStyle::Search => {
                plan = playouts.improve(plan, &start, ROUGH_SEARCH, dice_number)
            }
            FightingStyle::DefaultStrategy => {
                strategy = Some(Strategy::default_for(&lineup, library))
            }
            FightingStyle::FirstMove => {}
        }
        let mut choose = |now: &PlayoutState, encounter: &Encounter| {
            let choice = match &strategy {
                Some(strategy) => strategy.choose(&now.situation(encounter, &lineup.rulebook)),
                None => plan.at(now.turns, moves),
            };
            let place = moves.iter().position(|&held| held == choice);
            times_played[place.expect("a hero chooses among its moves")] += 1;
            choice
        };

        let mut ends = Vec::new();
        for fight in 0..FIGHTS_TRIED {
            let dice = playouts.dice(fight);
            ends.push(playouts.play(&start, dice, MAX_IMAGINED_TURNS, &mut choose));
        }
        ends
    }
}

pub(super) fn bomb_worth(hero: &Creature) -> f64 {
    BOMB_WORTH * f64::from(hero.profile.max_life)
}

/// How often the move was played in rehearsal, which had no bombs to throw.
fn reluctance_to_drop(dropped: Option<Move>, hero: &Creature, rehearsal: &Rehearsal) -> usize {
    let Some(dropped) = dropped else {
        return 0;
    };
    if dropped == Move::Bomb && hero.stats.bombs > 0 {
        return usize::MAX;
    }
    let place = hero.profile.moves.iter().position(|&held| held == dropped);
    rehearsal.times_played[place.expect("only a move that is held can be dropped")]
}

/// Whether two heroes with the same moves differ only in what a rehearsal leaves out.
fn fight_alike(first: &Creature, second: &Creature) -> bool {
    first.profile.traits == second.profile.traits
        && first.stats.strength == second.stats.strength
        && first.stats.charisma == second.stats.charisma
}

/// Of equals, the last.
fn best_of<T>(choices: impl Iterator<Item = (T, f64)>) -> Option<T> {
    let best = choices.max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(choice, _)| choice)
}
