//! The vector engine.
//!
//! A batch of runs meets the foes one at a time, so every lane faces the same foe: its stats and the
//! hero's are constants, and the strategy is compiled for it. A vector plays until one of its lanes
//! is decided, then is packed back into the pool, so the loop needs no mask and stays full.
//! Runs rest in the middle of a turn, between the hero's hit and the retaliation, where a foe's
//! death hands them on to the next.

use std::ops::Range;

use super::runs::{Ended, Pools, Runs};
use super::tally::{End, Finishes, Tally};
use super::{Job, Player};
use crate::odds::{Pilot, Policy};
use crate::progress::Progress;
use crate::rules::dice::{Stream, Use, halves};
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, VectorKind, first_lanes, lane_numbers};
use crate::rules::turn::{self, Hero};
use crate::rules::{Move, Stat};
use crate::scenario::{Lineup, Stage, State};
use crate::strategy::{Priorities, Subject, situation};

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
        Self { vectors, job, lineup, foes: lineup.len(), pools: Pools::new() }
    }

    fn play_batch(&mut self, runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()> {
        let Self { vectors, job, lineup, foes, pools } = self;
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

    fn play(&mut self, mut runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()> {
        while !runs.is_empty() {
            // A batch shares the high word of its run numbers.
            let end = runs
                .end
                .min(runs.start.saturating_add(CAPACITY as u64))
                .min((runs.start | 0xFFFF_FFFF).saturating_add(1));
            self.play_batch(runs.start..end, tally, progress)?;
            runs.start = end;
        }
        Some(())
    }
}

/// Moves a pool's runs into the tally. With no turns left, a run would be `turn_limit` long.
#[inline(always)]
fn drain(pool: &mut Ended, (end, fallen): (End, usize), first_run: u64, turn_limit: u32, tally: &mut Tally) {
    let [offsets, turns, lives] = pool.columns();
    for turns in &mut *turns {
        *turns = turn_limit.cast_signed().wrapping_sub(*turns);
    }
    tally.add(Finishes { end, fallen, first_run, offsets, turns, lives });
    pool.len = 0;
}

/// Picks and makes the hero's move in each lane, and returns the weapon.
trait Tactic: Copy {
    fn arm<L: Lanes>(self, stage: &Stage, hero: &mut Hero<L>, foe_life: L, dice: &mut Stream<L>, live: u64) -> L;
}

impl Tactic for &Priorities {
    #[inline(always)]
    fn arm<L: Lanes>(self, _: &Stage, hero: &mut Hero<L>, foe_life: L, dice: &mut Stream<L>, live: u64) -> L {
        // The foe's index and kind were compiled away, and `unanimous` reads no digit.
        let unread = foe_life;
        if let Some(choice) = self.unanimous(&[hero.life, hero.bombs, foe_life, unread, unread, unread], live) {
            return turn::arm_alike(choice, hero, foe_life, dice);
        }
        let situation = situation(hero.life, hero.bombs, foe_life, unread, unread);
        turn::arm(self.choose(&situation), hero, situation[Subject::FoeDigit as usize], dice)
    }
}

impl Tactic for &Policy {
    #[inline(always)]
    fn arm<L: Lanes>(self, stage: &Stage, hero: &mut Hero<L>, foe_life: L, dice: &mut Stream<L>, live: u64) -> L {
        let [mut lives, mut bombs, mut foe_lives, mut choices] = [[Move::Boomerang.code(); MAX_WIDTH]; 4];
        hero.life.store(&mut lives);
        hero.bombs.store(&mut bombs);
        foe_life.store(&mut foe_lives);
        for lane in 0..live.count_ones() as usize {
            let state =
                State { foe_index: stage.index, life: lives[lane], bombs: bombs[lane], foe_life: foe_lives[lane] };
            choices[lane] = self.choose(state).code();
        }
        turn::arm(foe_life.load(&choices), hero, turn::last_digit(foe_life), dice)
    }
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
        let (Bout { job, stage, fallen, is_last, first_run, openers, pools, tally, progress }, tactic) = self;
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
                fight((&stage, is_last), tactic, runs, first_lanes::<L>(count - at), pools);
                at += L::WIDTH;
            }
        }
        for (end, pool) in [(End::Lost, &mut pools.lost), (End::Unfinished, &mut pools.unfinished)] {
            drain(pool, (end, fallen), first_run, job.max_turns.get(), tally);
        }
        let ([_, _, lives, bombs, ..], [_, _, last_lives]) = (pools.victors.columns(), pools.won.columns());
        for (column, stat) in [(lives, Stat::Life), (bombs, Stat::Bombs), (last_lives, Stat::Life)] {
            for value in column {
                *value = stat.raised(*value, stage.foe.loot);
            }
        }
        // The winning turn has no retaliation to finish it.
        drain(&mut pools.won, (End::Won, fallen + 1), first_run, job.max_turns.get().wrapping_add(1), tally);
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
    let [low, high] = halves(runs.start);
    let mut at = 0;
    while at < count {
        let run = lane_numbers(lanes, at);
        let mut runs = Runs {
            run,
            turns_left: lanes.splat(job.max_turns.get().cast_signed()),
            life: lanes.splat(stage.hero.life),
            bombs: lanes.splat(stage.hero.bombs),
            foe_life: lanes.splat(stage.foe.stats.life),
            dice: Stream::new(job.seed, Use::Duel, [run.plus(lanes.splat(low)), lanes.splat(high), lanes.splat(0)]),
        };
        let live = first_lanes::<L>(count - at);
        attack(stage, tactic, &mut runs, live);
        pools.sort(&runs, live, is_last);
        at += L::WIDTH;
    }
}

#[inline(always)]
fn attack<L: Lanes>(stage: &Stage, tactic: impl Tactic, runs: &mut Runs<L>, live: u64) {
    let lanes = runs.life;
    let mut hero = Hero { life: runs.life, charisma: lanes.splat(stage.hero.charisma), bombs: runs.bombs };
    let weapon = tactic.arm(stage, &mut hero, runs.foe_life, &mut runs.dice, live);
    (runs.life, runs.bombs) = (hero.life, hero.bombs);
    let reach = weapon.plus(lanes.splat(stage.hero.strength));
    runs.foe_life = turn::strike(reach, runs.foe_life, lanes.splat(stage.foe.stats.charisma), &mut runs.dice);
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
    let (reach, charisma) = (lanes.splat(stage.foe.stats.reach()), lanes.splat(stage.hero.charisma));
    let mut turns = 0;
    loop {
        runs.life = turn::strike(reach, runs.life, charisma, &mut runs.dice);
        turns += 1;
        let life = runs.life;
        let out_of_turns = runs.turns_left.equals(lanes.splat(turns));
        // Lanes that are done attack too. It is cheaper than a second exit, and their result is dropped.
        attack(stage, tactic, &mut runs, live);
        if L::bits(turn::is_dead(life.least(runs.foe_life)) | out_of_turns) & live != 0 || turns == TURNS_A_VISIT as i32
        {
            runs.turns_left = runs.turns_left.minus(lanes.splat(turns));
            let lost = L::bits(turn::is_dead(life)) & live;
            let unfinished = L::bits(out_of_turns) & live & !lost;
            pools.lost.push(&[runs.run, runs.turns_left, life], lost);
            pools.unfinished.push(&[runs.run, runs.turns_left, life], unfinished);
            return pools.sort(&runs, live & !lost & !unfinished, is_last);
        }
    }
}
