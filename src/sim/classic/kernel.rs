//! Plays a batch of runs against one foe.

use std::ops::Range;

use super::pools::{RunLanes, RunPools};
use super::turn::{LanePilot, finish_turn};
use crate::progress::Progress;
use crate::rules::Stat;
use crate::rules::action::is_dead;
use crate::rules::dice::Stream;
use crate::rules::lanes::{Kernel, Lanes, first_lanes, lane_numbers};
use crate::scenario::Stage;
use crate::sim::job::Job;
use crate::sim::player::RunsCancelled;
use crate::sim::tally::{End, EndedRuns, Tally};

/// A vector goes back to the pool after this many turns at most, so that a cancellation is seen.
const MAX_TURNS_A_VISIT: i32 = 4096;

/// A batch against one foe. It empties `fighting`, and leaves those who killed the foe in
/// `victors`.
pub(super) struct FoeFight<'a> {
    pub job: &'a Job,
    /// The whole batch. Against the first foe, these runs are started.
    pub runs: Range<u64>,
    pub stage: &'a Stage,
    pub foes_beaten: usize,
    pub is_last_foe: bool,
    pub pools: &'a mut RunPools,
    pub tally: &'a mut Tally,
    pub progress: &'a Progress,
}

pub(super) struct PilotedFight<'a, P> {
    fight: FoeFight<'a>,
    pilot: P,
}

impl<P: LanePilot> Kernel for PilotedFight<'_, P> {
    type Output = Result<(), RunsCancelled>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let Self { mut fight, pilot } = self;
        // No store to a pool can change a copy, so its numbers stay in registers.
        let stage = *fight.stage;

        if fight.foes_beaten == 0 {
            fight.start_runs(lanes, &stage, pilot);
        } else {
            let [_, _, _, _, foe_lives, ..] = fight.pools.fighting.columns();
            foe_lives.fill(stage.foe.stats.life);
        }

        while fight.pools.fighting.len > 0 {
            RunsCancelled::check(fight.progress)?;
            // Runs that return to the pool land on rows that have been read already.
            let count = std::mem::take(&mut fight.pools.fighting.len);
            let mut at = 0;
            while at < count {
                let runs = fight.pools.load_fighting(lanes, at);
                fight.play_until_decided(&stage, pilot, runs, first_lanes::<L>(count - at));
                at += L::WIDTH;
            }
        }

        fight.take_loot(&stage);
        fight.move_to_tally(End::Lost);
        fight.move_to_tally(End::Unfinished);
        fight.move_to_tally(End::Won);
        Ok(())
    }
}

impl<'a> FoeFight<'a> {
    pub fn played_by<P: LanePilot>(self, pilot: P) -> PilotedFight<'a, P> {
        PilotedFight { fight: self, pilot }
    }

    /// Seeds the runs, and plays the hero's first action.
    #[inline(always)]
    fn start_runs<L: Lanes>(&mut self, lanes: L, stage: &Stage, pilot: impl LanePilot) {
        let Job {
            seed, max_turns, ..
        } = *self.job;
        let count = (self.runs.end - self.runs.start) as usize;
        let mut at = 0;
        while at < count {
            let offset = lane_numbers(lanes, at);
            let mut runs = RunLanes {
                offset,
                turns_left: lanes.splat(max_turns.get().cast_signed()),
                life: lanes.splat(stage.hero.life),
                bombs: lanes.splat(stage.hero.bombs),
                foe_life: lanes.splat(stage.foe.stats.life),
                dice: Stream::for_runs(seed, self.runs.start, offset),
            };
            let occupied = first_lanes::<L>(count - at);
            pilot.act(stage, &mut runs, occupied);
            self.pools.push_after_hit(&runs, occupied, self.is_last_foe);
            at += L::WIDTH;
        }
    }

    /// Plays until one of the `occupied` lanes is decided, and puts each into its pool.
    #[inline(always)]
    fn play_until_decided<L: Lanes>(
        &mut self,
        stage: &Stage,
        pilot: impl LanePilot,
        mut runs: RunLanes<L>,
        occupied: u64,
    ) {
        let lanes = runs.life;
        let mut turns = 0;
        let (life_after_turn, is_out_of_turns) = loop {
            finish_turn(stage, &mut runs);
            turns += 1;
            let life_after_turn = runs.life;
            let is_out_of_turns = runs.turns_left.equals(lanes.splat(turns));

            // Lanes that have ended act too. That is cheaper than a second exit from the loop,
            // and their result is dropped.
            pilot.act(stage, &mut runs, occupied);

            let has_a_death = is_dead(life_after_turn.minimum(runs.foe_life));
            let decided = L::bits(has_a_death | is_out_of_turns) & occupied;
            if decided != 0 || turns == MAX_TURNS_A_VISIT {
                break (life_after_turn, is_out_of_turns);
            }
        };
        runs.turns_left = runs.turns_left.minus(lanes.splat(turns));

        let lost = L::bits(is_dead(life_after_turn)) & occupied;
        let unfinished = L::bits(is_out_of_turns) & occupied & !lost;
        let ended = [runs.offset, runs.turns_left, life_after_turn];
        self.pools.lost.push(&ended, lost);
        self.pools.unfinished.push(&ended, unfinished);

        let survivors = occupied & !lost & !unfinished;
        self.pools
            .push_after_hit(&runs, survivors, self.is_last_foe);
    }

    /// The hero's other stats are the same in every run, so the next stage has them looted.
    #[inline(always)]
    fn take_loot(&mut self, stage: &Stage) {
        let [_, _, lives, bombs, ..] = self.pools.victors.columns();
        let [_, _, final_lives] = self.pools.won.columns();
        let looted_columns = [
            (Stat::Life, lives),
            (Stat::Bombs, bombs),
            (Stat::Life, final_lives),
        ];
        for (stat, column) in looted_columns {
            for value in column {
                *value = stat.raised(*value, stage.foe.loot);
            }
        }
    }

    /// Empties the pool of the runs that ended so.
    #[inline(always)]
    fn move_to_tally(&mut self, end: End) {
        let pool = match end {
            End::Won => &mut self.pools.won,
            End::Lost => &mut self.pools.lost,
            End::Unfinished => &mut self.pools.unfinished,
        };
        // A win beats this foe too, in a turn that no retaliation has finished.
        let has_won = end == End::Won;
        let turns_with_none_left = self.job.max_turns.get().wrapping_add(has_won.into());

        // The turns left become the turns played.
        let [offsets, turns, lives] = pool.columns();
        for turns in &mut *turns {
            *turns = turns_with_none_left.cast_signed().wrapping_sub(*turns);
        }
        self.tally.add(EndedRuns {
            end,
            foes_beaten: self.foes_beaten + usize::from(has_won),
            first_run: self.runs.start,
            offsets,
            turns,
            lives,
        });
        pool.len = 0;
    }
}
