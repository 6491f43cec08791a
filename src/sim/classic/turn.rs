//! The two halves of a turn, played by `rules::turn` on a vector of runs.

use super::pools::RunLanes;
use crate::rules::classic::{ByLane, Choice, Classic};
use crate::rules::lanes::{Lanes, MAX_WIDTH};
use crate::rules::turn::{self, Cause, Duel};
use crate::rules::{Move, MoveCounters, Side, Vitals};
use crate::scenario::{Stage, State};
use crate::strategy::{Policy, Priorities, Seen};

/// What picks the hero's move in each lane.
pub(super) trait LanePilot: Copy {
    /// Plays the hero's action. `occupied` has a bit for each of the first lanes, which hold runs.
    fn act<L: Lanes>(self, stage: &Stage, runs: &mut RunLanes<L>, occupied: u64);
}

impl LanePilot for &Priorities {
    #[inline(always)]
    fn act<L: Lanes>(self, stage: &Stage, runs: &mut RunLanes<L>, occupied: u64) {
        // Written out, so that each is compiled without the work of the other three.
        match self.unanimous(runs.life, runs.bombs, runs.foe_life, occupied) {
            Some(Move::Boomerang) => play_move(stage, runs, Move::Boomerang),
            Some(Move::Sword) => play_move(stage, runs, Move::Sword),
            Some(Move::Lettuce) => play_move(stage, runs, Move::Lettuce),
            Some(Move::Bomb) => play_move(stage, runs, Move::Bomb),
            _ => {
                let seen = Seen::at_stage(runs.life, runs.bombs, runs.foe_life);
                play_move(stage, runs, ByLane(self.choose(&seen)));
            }
        }
    }
}

impl LanePilot for &Policy {
    #[inline(always)]
    fn act<L: Lanes>(self, stage: &Stage, runs: &mut RunLanes<L>, occupied: u64) {
        let mut lives = [0; MAX_WIDTH];
        let mut bombs = [0; MAX_WIDTH];
        let mut foe_lives = [0; MAX_WIDTH];
        runs.life.store(&mut lives);
        runs.bombs.store(&mut bombs);
        runs.foe_life.store(&mut foe_lives);

        let mut state = State {
            foe_index: stage.index,
            hero: Vitals::new(0, &stage.hero, MoveCounters::default()),
            foe: Vitals::new(0, &stage.foe.stats, MoveCounters::default()),
            place: 0,
        };
        let mut choices = [0; MAX_WIDTH];
        for lane in 0..occupied.count_ones() as usize {
            state.hero.life = lives[lane];
            state.hero.bombs = bombs[lane];
            state.foe.life = foe_lives[lane];
            choices[lane] = self.choose(&state, Move::Boomerang).in_lanes(0);
        }
        play_move(stage, runs, ByLane(runs.life.load(&choices)));
    }
}

/// A kernel has ten copies of this, for which an unoptimised build's stack has no room.
#[cfg_attr(is_optimized, inline(always))]
fn play_move<L: Lanes>(stage: &Stage, runs: &mut RunLanes<L>, choice: impl Choice<L>) {
    let mut duel = duel(stage, runs, choice);
    turn::act(&mut duel, Side::Hero);
    runs.life = duel.hero.life;
    runs.bombs = duel.hero.bombs;
    runs.foe_life = duel.foe.life;
    runs.dice = duel.moves.dice;
}

/// Plays all that follows the hero's action.
#[inline(always)]
pub(super) fn finish_turn<L: Lanes>(stage: &Stage, runs: &mut RunLanes<L>) {
    // No step of these reads the hero's move.
    let mut duel = duel(stage, runs, Move::Boomerang);
    turn::rest(&mut duel, Cause::Hit);
    runs.life = duel.hero.life;
    runs.dice = duel.moves.dice;
}

#[inline(always)]
fn duel<L: Lanes, C: Choice<L>>(
    stage: &Stage,
    runs: &RunLanes<L>,
    choice: C,
) -> Duel<L, Classic<L, C>> {
    let lanes = runs.life;
    let hero = Vitals {
        life: runs.life,
        bombs: runs.bombs,
        ..Vitals::new(lanes, &stage.hero, ())
    };
    let foe = Vitals {
        life: runs.foe_life,
        ..Vitals::new(lanes, &stage.foe.stats, ())
    };
    let dice = runs.dice;
    Duel::new(hero, foe, Classic { choice, dice })
}
