//! The engine that plays each run through the game's own systems.

use std::ops::Range;

use bevy::prelude::World;

use super::tally::{End, Finishes, Tally};
use super::{Job, Player};
use crate::battle::{Backstage, Battle, Dice, Outcome};
use crate::progress::Progress;

pub(super) struct EcsPlayer<'a> {
    job: &'a Job,
    world: World,
}

impl<'a> EcsPlayer<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self { job, world: World::new() }
    }
}

impl Player for EcsPlayer<'_> {
    const LEAST_CLAIM: u64 = 1;

    fn play(&mut self, runs: Range<u64>, tally: &mut Tally, progress: &Progress) -> Option<()> {
        let Self { job, world } = self;
        for run in runs {
            world.start_battle(job.scenario.clone(), Dice::Seeded { seed: job.seed, run });
            let mut turns = 0;
            while turns < job.max_turns.get() && world.ledger().outcome.is_none() {
                if progress.is_cancelled() {
                    return None;
                }
                world.play(world.choose(&job.pilot)).expect("seeded dice play any undecided fight");
                turns += 1;
            }
            let status = world.status();
            let end = match status.outcome {
                Some(Outcome::Won) => End::Won,
                Some(Outcome::Lost) => End::Lost,
                None => End::Unfinished,
            };
            let (turns, lives) = (&[turns.cast_signed()], &[status.hero_stats.life]);
            tally.add(Finishes { end, fallen: status.fallen, first_run: run, offsets: &[0], turns, lives });
        }
        Some(())
    }
}
