//! The vector engine of a classic fight.
//!
//! A batch of runs meets the foes one at a time, so every lane faces the same foe: its stats and the
//! hero's are constants, and the strategy is compiled for it. A vector plays until one of its lanes
//! is decided, then is packed back into the pool, so the loop needs no mask and stays full.
//! Runs rest in the middle of a turn, between the hero's hit and the retaliation, where a foe's
//! death hands them on to the next.

use std::ops::Range;

use super::runs::{Ended, Pools, Runs};
use super::tally::{End, Finishes, Tally};
use super::{Job, Player, batches};
use crate::progress::Progress;
use crate::rules::action::is_dead;
use crate::rules::classic::{ByLane, Choice, Classic};
use crate::rules::dice::Stream;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, VectorKind, first_lanes, lane_numbers};
use crate::rules::turn::{self, Duel};
use crate::rules::{Move, MoveCounters, Side, Stat, Vitals};
use crate::scenario::{Lineup, Stage, State};
use crate::strategy::{Pilot, Policy, Priorities, Seen};

/// A vector goes back to the pool after this many turns at most, so that a cancellation is seen.
const TURNS_A_VISIT: u32 = 4096;

pub(super) struct FastPlayer<'a> {
    vectors: VectorKind,
    job: &'a Job,
    lineup: &'a Lineup,
    foes: usize,
    pools: Pools,
}

impl<'a> FastPlayer<'a> {
    pub fn new(vectors: VectorKind, job: &'a Job, lineup: &'a Lineup) -> Self {
        Self {
            vectors,
            job,
            lineup,
            foes: lineup.len(),
            pools: Pools::new(),
        }
    }

    fn play_batch(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Option<()> {
        let Self {
            vectors,
            job,
            lineup,
            foes,
            pools,
        } = self;
        let mut openers = Some(runs.clone());
        for (fallen, stage) in lineup.stages().enumerate() {
            let bout = Bout {
                job,
                stage: &stage,
                first_run: runs.start,
                openers: openers.take(),
                pools,
                progress,
                fallen,
                is_last: fallen + 1 == *foes,
                tally,
            };
            match &job.pilot {
                Pilot::Strategy(strategy) => vectors.run((bout, &strategy.at_stage(&stage))),
                Pilot::Best(policy) => vectors.run((bout, policy)),
            }?;
            std::mem::swap(&mut pools.fighting, &mut pools.victors);
            if pools.fighting.len == 0 {
                break;
            }
        }
        Some(())
    }
}

impl Player for FastPlayer<'_> {
    const LEAST_CLAIM: u64 = 256;

    fn play(&mut self, runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()> {
        batches(runs).try_for_each(|batch| self.play_batch(batch, tally, progress))
    }
}

/// Moves a pool's runs into the tally. With no turns left, a run would be `turn_limit` long.
#[inline(always)]
fn drain(
    pool: &mut Ended,
    (end, fallen): (End, usize),
    first_run: u64,
    turn_limit: u32,
    tally: &mut Tally,
) {
    let [offsets, turns, lives] = pool.columns();
    for turns in &mut *turns {
        *turns = turn_limit.cast_signed().wrapping_sub(*turns);
    }
    tally.add(Finishes {
        end,
        fallen,
        first_run,
        offsets,
        turns,
        lives,
    });
    pool.len = 0;
}

/// Picks the hero's move in each lane, and plays it.
trait Tactic: Copy {
    fn attack<L: Lanes>(self, stage: &Stage, runs: &mut Runs<L>, live: u64);
}

impl Tactic for &Priorities {
    #[inline(always)]
    fn attack<L: Lanes>(self, stage: &Stage, runs: &mut Runs<L>, live: u64) {
        let Runs {
            life,
            bombs,
            foe_life,
            ..
        } = *runs;
        // Written out, so that each is compiled without the work of the other three.
        match self.unanimous(life, bombs, foe_life, live) {
            Some(Move::Boomerang) => attack(stage, runs, Move::Boomerang),
            Some(Move::Sword) => attack(stage, runs, Move::Sword),
            Some(Move::Lettuce) => attack(stage, runs, Move::Lettuce),
            Some(Move::Bomb) => attack(stage, runs, Move::Bomb),
            _ => attack(
                stage,
                runs,
                ByLane(self.choose(&Seen::at_stage(life, bombs, foe_life))),
            ),
        }
    }
}

impl Tactic for &Policy {
    #[inline(always)]
    fn attack<L: Lanes>(self, stage: &Stage, runs: &mut Runs<L>, live: u64) {
        let [mut lives, mut bombs, mut foe_lives, mut choices] = [[0; MAX_WIDTH]; 4];
        runs.life.store(&mut lives);
        runs.bombs.store(&mut bombs);
        runs.foe_life.store(&mut foe_lives);
        let [hero, foe] = [stage.hero, stage.foe.stats]
            .map(|stats| Vitals::new(0, &stats, MoveCounters::default()));
        let mut state = State {
            foe_index: stage.index,
            hero,
            foe,
            place: 0,
        };
        for lane in 0..live.count_ones() as usize {
            (state.hero.life, state.hero.bombs, state.foe.life) =
                (lives[lane], bombs[lane], foe_lives[lane]);
            choices[lane] = self.choose(&state, Move::Boomerang).in_lanes(0);
        }
        attack(stage, runs, ByLane(runs.life.load(&choices)));
    }
}

#[inline(always)]
fn duel<L: Lanes, C: Choice<L>>(
    stage: &Stage,
    runs: &Runs<L>,
    choice: C,
) -> Duel<L, Classic<L, C>> {
    let hero = Vitals {
        life: runs.life,
        bombs: runs.bombs,
        ..Vitals::new(runs.life, &stage.hero, ())
    };
    let foe = Vitals {
        life: runs.foe_life,
        ..Vitals::new(runs.life, &stage.foe.stats, ())
    };
    Duel::new(
        hero,
        foe,
        Classic {
            choice,
            dice: runs.dice,
        },
    )
}

#[inline(always)]
fn attack<L: Lanes>(stage: &Stage, runs: &mut Runs<L>, choice: impl Choice<L>) {
    let mut duel = duel(stage, runs, choice);
    turn::act(&mut duel, Side::Hero);
    (runs.life, runs.bombs, runs.foe_life, runs.dice) = (
        duel.hero.life,
        duel.hero.bombs,
        duel.foe.life,
        duel.moves.dice,
    );
}

#[inline(always)]
fn finish_turn<L: Lanes>(stage: &Stage, runs: &mut Runs<L>) {
    let mut duel = duel(stage, runs, Move::Boomerang);
    turn::answer(&mut duel);
    turn::close(&mut duel);
    (runs.life, runs.dice) = (duel.hero.life, duel.moves.dice);
}

/// A batch against one foe. It empties `fighting`, and leaves those who killed the foe in `victors`.
struct Bout<'a> {
    job: &'a Job,
    stage: &'a Stage,
    fallen: usize,
    is_last: bool,
    first_run: u64,
    /// Against the first foe, the runs to start.
    openers: Option<Range<u64>>,
    pools: &'a mut Pools,
    tally: &'a mut Tally,
    progress: &'a Progress,
}

impl<T: Tactic> Kernel for (Bout<'_>, T) {
    type Output = Option<()>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<()> {
        let (
            Bout {
                job,
                stage,
                fallen,
                is_last,
                first_run,
                openers,
                pools,
                tally,
                progress,
            },
            tactic,
        ) = self;
        let stage = *stage;
        match openers {
            Some(runs) => open(lanes, job, (&stage, is_last), tactic, runs, pools),
            None => {
                let [_, _, _, _, foe_lives, ..] = pools.fighting.columns();
                foe_lives.fill(stage.foe.stats.life);
            }
        }
        while pools.fighting.len > 0 {
            if progress.is_cancelled() {
                return None;
            }
            let count = std::mem::take(&mut pools.fighting.len);
            let mut at = 0;
            while at < count {
                let runs = pools.fighters(lanes, at);
                fight(
                    (&stage, is_last),
                    tactic,
                    runs,
                    first_lanes::<L>(count - at),
                    pools,
                );
                at += L::WIDTH;
            }
        }
        for (end, pool) in [
            (End::Lost, &mut pools.lost),
            (End::Unfinished, &mut pools.unfinished),
        ] {
            drain(pool, (end, fallen), first_run, job.max_turns.get(), tally);
        }
        let ([_, _, lives, bombs, ..], [_, _, last_lives]) =
            (pools.victors.columns(), pools.won.columns());
        for (column, stat) in [
            (lives, Stat::Life),
            (bombs, Stat::Bombs),
            (last_lives, Stat::Life),
        ] {
            for value in column {
                *value = stat.raised(*value, stage.foe.loot);
            }
        }
        // The winning turn has no retaliation to finish it.
        drain(
            &mut pools.won,
            (End::Won, fallen + 1),
            first_run,
            job.max_turns.get().wrapping_add(1),
            tally,
        );
        Some(())
    }
}

/// Seeds the runs, and plays the first half of their first turn.
#[inline(always)]
fn open<L: Lanes>(
    lanes: L,
    job: &Job,
    (stage, is_last): (&Stage, bool),
    tactic: impl Tactic,
    runs: Range<u64>,
    pools: &mut Pools,
) {
    let count = (runs.end - runs.start) as usize;
    let first_run = runs.start;
    let mut at = 0;
    while at < count {
        let run = lane_numbers(lanes, at);
        let mut runs = Runs {
            run,
            turns_left: lanes.splat(job.max_turns.get().cast_signed()),
            life: lanes.splat(stage.hero.life),
            bombs: lanes.splat(stage.hero.bombs),
            foe_life: lanes.splat(stage.foe.stats.life),
            dice: Stream::for_runs(job.seed, first_run, run),
        };
        let live = first_lanes::<L>(count - at);
        tactic.attack(stage, &mut runs, live);
        pools.sort(&runs, live, is_last);
        at += L::WIDTH;
    }
}

/// Plays until a `live` lane is decided, and files each lane where it belongs.
#[inline(always)]
fn fight<L: Lanes>(
    (stage, is_last): (&Stage, bool),
    tactic: impl Tactic,
    mut runs: Runs<L>,
    live: u64,
    pools: &mut Pools,
) {
    let lanes = runs.life;
    let mut turns = 0;
    loop {
        finish_turn(stage, &mut runs);
        turns += 1;
        let life = runs.life;
        let out_of_turns = runs.turns_left.equals(lanes.splat(turns));
        // Lanes that are done attack too. It is cheaper than a second exit, and their result is dropped.
        tactic.attack(stage, &mut runs, live);
        if L::bits(is_dead(life.minimum(runs.foe_life)) | out_of_turns) & live != 0
            || turns == TURNS_A_VISIT as i32
        {
            runs.turns_left = runs.turns_left.minus(lanes.splat(turns));
            let lost = L::bits(is_dead(life)) & live;
            let unfinished = L::bits(out_of_turns) & live & !lost;
            pools.lost.push(&[runs.run, runs.turns_left, life], lost);
            pools
                .unfinished
                .push(&[runs.run, runs.turns_left, life], unfinished);
            return pools.sort(&runs, live & !lost & !unfinished, is_last);
        }
    }
}
