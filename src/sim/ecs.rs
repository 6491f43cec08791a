//! The engine that plays each run through the game's own systems.

use std::ops::Range;

use bevy::prelude::World;

use super::tally::{End, Finishes, Tally};
use super::{Job, Player};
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
}

impl Player for EcsPlayer<'_> {
    const LEAST_CLAIM: u64 = 1;

    fn play(&mut self, runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()> {
        let Self { job, world } = self;
        for run in runs {
            world.start_again(
                job.scenario.clone(),
                Dice::Seeded {
                    seed: job.seed,
                    run,
                },
            );
            let mut turns = 0;
            let end = loop {
                if progress.is_cancelled() {
                    return None;
                }
                world
                    .apply(&Command::Play(world.choose(&job.pilot)))
                    .expect("seeded dice play any undecided fight");
                turns += 1;
                match world.ledger().outcome {
                    Some(Outcome::Won) => break End::Won,
                    Some(Outcome::Lost) => break End::Lost,
                    None if turns == job.max_turns.get() => break End::Unfinished,
                    None => {}
                }
            };
            let ((fallen, life), turns) = (world.fallen_and_life(), &[turns.cast_signed()]);
            let lives = &[life];
            tally.add(Finishes {
                end,
                fallen,
                first_run: run,
                offsets: &[0],
                turns,
                lives,
            });
        }
        Some(())
    }
}
