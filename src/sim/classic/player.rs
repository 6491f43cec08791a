//! Takes a batch of runs through the array, foe by foe.

use std::ops::Range;

use super::kernel::FoeFight;
use super::pools::RunPools;
use crate::progress::Progress;
use crate::rules::lanes::VectorKind;
use crate::scenario::Lineup;
use crate::sim::job::Job;
use crate::sim::player::{RunPlayer, RunsCancelled, batches};
use crate::sim::tally::Tally;
use crate::strategy::Pilot;

pub(in crate::sim) struct ClassicPlayer<'a> {
    vectors: VectorKind,
    job: &'a Job,
    lineup: &'a Lineup,
    foe_count: usize,
    pools: RunPools,
}

impl RunPlayer for ClassicPlayer<'_> {
    const MIN_CLAIM: u64 = 256;

    fn play(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        for batch in batches(runs) {
            self.play_batch(batch, tally, progress)?;
        }
        Ok(())
    }
}

impl<'a> ClassicPlayer<'a> {
    pub fn new(vectors: VectorKind, job: &'a Job, lineup: &'a Lineup) -> Self {
        Self {
            vectors,
            job,
            lineup,
            foe_count: lineup.len(),
            pools: RunPools::new(),
        }
    }

    fn play_batch(
        &mut self,
        runs: Range<u64>,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<(), RunsCancelled> {
        for (foes_beaten, stage) in self.lineup.stages().enumerate() {
            let fight = FoeFight {
                job: self.job,
                runs: runs.clone(),
                stage: &stage,
                foes_beaten,
                is_last_foe: foes_beaten + 1 == self.foe_count,
                pools: &mut self.pools,
                tally,
                progress,
            };
            match &self.job.pilot {
                Pilot::Strategy(strategy) => {
                    let priorities = strategy.at_stage(&stage);
                    self.vectors.run(fight.played_by(&priorities))?;
                }
                Pilot::Best(policy) => self.vectors.run(fight.played_by(policy))?,
            }

            std::mem::swap(&mut self.pools.fighting, &mut self.pools.victors);
            if self.pools.fighting.len == 0 {
                break;
            }
        }
        Ok(())
    }
}
