//! Fights that a player imagines, in its own style, before it chooses.

use std::sync::Arc;

use super::run::ExpeditionRun;
use super::turtle::turtle_move;
use crate::planner::{MovePlan, PlayoutState, Playouts, SearchEffort};
use crate::rules::{MAX_HERO_MOVES, Move};
use crate::scenario::{Creature, Encounter};
use crate::strategy::Strategy;

/// Against each foe.
const FIGHTS_TRIED: u64 = 8;
const MAX_IMAGINED_TURNS: usize = 40;
const ROUGH_SEARCH: SearchEffort = SearchEffort {
    tries: 90,
    fights: 2,
    bomb_worth: 0.0,
};
/// Past any that a real fight's search uses.
const FIRST_DICE_NUMBER: u64 = 1 << 20;

/// How a player chooses its moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FightingStyle {
    Search,
    DefaultStrategy,
    Turtle,
    FirstMove,
}

/// How a hero fares against some foes.
#[derive(Clone, Default)]
pub(super) struct Rehearsal {
    /// The life that a fight costs on average.
    pub mean_loss: f64,
    /// By a move's place in the hero's list.
    pub times_played: [usize; MAX_HERO_MOVES],
    /// Against each foe. An empty plan plays the first move.
    plans: Vec<MovePlan>,
}

#[derive(Clone, Copy)]
pub(super) struct Rehearser<'a> {
    pub run: &'a ExpeditionRun,
    pub style: FightingStyle,
}

impl Rehearser<'_> {
    /// Bombs are valued apart. A search goes on from the plans of an `earlier` rehearsal against the same
    /// foes, so that two heroes differ by what they hold more than by the search's luck.
    pub fn rehearse(&self, hero: &Creature, foes: &[&Creature], earlier: &Rehearsal) -> Rehearsal {
        // With life to spare, the cost shows even where the real hero would die.
        let ample_life = self.run.hero().profile.max_life.saturating_mul(2);
        let room_to_heal = ample_life / 20;
        let mut hero = hero.clone();
        hero.stats.life = ample_life;
        hero.stats.bombs = 0;
        Arc::make_mut(&mut hero.profile).max_life = ample_life.saturating_add(room_to_heal);

        let mut rehearsal = Rehearsal::default();
        let fights = FIGHTS_TRIED * foes.len() as u64;
        for (place, foe) in foes.iter().enumerate() {
            let first_plan = earlier.plans.get(place).copied();
            for end in self.imagine_fights(&hero, foe, first_plan, &mut rehearsal) {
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
        first_plan: Option<MovePlan>,
        rehearsal: &mut Rehearsal,
    ) -> Vec<PlayoutState> {
        let library = &self.run.expedition.library;
        let moves = &hero.profile.moves;
        let lineup = library.lineup_of(hero, foe);
        let rulebook = &lineup.rulebook;
        let start = lineup.state().expect("the lineup has a foe");
        let playouts = Playouts::new(&lineup, 1, self.run.code.seed);

        let mut plan = first_plan.unwrap_or_default();
        if self.style == FightingStyle::Search {
            let dice_number = FIRST_DICE_NUMBER + u64::from(first_plan.is_some());
            plan = playouts.improve(plan, &start, ROUGH_SEARCH, dice_number);
        }
        rehearsal.plans.push(plan);
        let follows_strategy = self.style == FightingStyle::DefaultStrategy;
        let strategy = follows_strategy.then(|| Strategy::default_for(&lineup, library));

        let mut choose = |now: &PlayoutState, encounter: &Encounter| -> Move {
            let choice = match &strategy {
                Some(strategy) => strategy.choose(&now.situation(encounter, rulebook)),
                None if self.style == FightingStyle::Turtle => {
                    turtle_move(now, encounter, rulebook)
                }
                None => plan.choose(now.turns, moves, &now.hero, rulebook),
            };
            let place = moves.iter().position(|&held| held == choice);
            rehearsal.times_played[place.expect("a hero chooses among its moves")] += 1;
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
