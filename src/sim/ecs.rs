//! The engine that plays each run through the game's own systems.

use std::ops::Range;

use bevy::prelude::World;

use super::job::Job;
use super::player::{RunPlayer, RunsCancelled};
use super::tally::{End, EndedRuns, Tally};
use crate::battle::{Battle, BattleInternals, Command, Dice, Outcome};
use crate::progress::Progress;

pub(super) struct EcsPlayer<'a> {
    job: &'a Job,
    world: World,
}

impl<'a> EcsPlayer<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            world: World::new(),
        }
    }

    /// Returns how the run ended, and its turns.
    fn play_run(&mut self, run: u64, progress: &Progress) -> Result<(End, u32), RunsCancelled> {
        let Self { job, world } = self;
        let seed = job.seed;
        world.start_again(job.scenario.clone(), Dice::Seeded { seed, run });

        for turn in 1..=job.max_turns.get() {
            RunsCancelled::check(progress)?;
            let choice = world.choose(&job.pilot);
            world
                .apply(&Command::Play(choice))
                .expect("seeded dice play any undecided fight");
            match world.ledger().outcome {
                Some(Outcome::Won) => return Ok((End::Won, turn)),
                Some(Outcome::Lost) => return Ok((End::Lost, turn)),
                None => {}
            }
        }
        Ok((End::Unfinished, job.max_turns.get()))
    }
}

impl RunPlayer for EcsPlayer<'_> {
    const MIN_CLAIM: u64 = 1;

    fn play(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        for run in runs {
            let (end, turns) = self.play_run(run, progress)?;
            let (foes_beaten, life) = self.world.dead_foes_and_hero_life();
            tally.add(EndedRuns {
                end,
                foes_beaten,
                first_run: run,
                offsets: &[0],
                turns: &[turns.cast_signed()],
                lives: &[life],
            });
        }
        Ok(())
    }
}
