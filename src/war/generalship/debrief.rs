//! The course of a battle that has been fought, found by playing its plan again.

use super::sample::BattleSample;
use super::turning_point::TurningPoint;
use crate::input::InputError;
use crate::progress::Progress;
use crate::war::plan::Plan;
use crate::war::world::War;

const SAMPLES: u64 = 240;

pub(crate) struct Debrief {
    /// From the first tick to the last, evenly spread.
    pub samples: Vec<BattleSample>,
    /// There is none without a winner, or if the winner never gained by the fighting.
    pub turning_point: Option<TurningPoint>,
}

impl Debrief {
    /// Plays the first `ticks` of a plan, and counts them in `progress`.
    pub fn of(plan: &Plan, ticks: u64, progress: &Progress) -> Result<Self, InputError> {
        if !plan.is_replayable {
            let cause = "another release began this battle, so its course can't be played again";
            return Err(InputError::new(cause));
        }
        progress.restart(ticks);
        let mut war = War::muster(plan)?;
        let mut samples = vec![BattleSample::of(&war)];
        let stride = ticks.div_ceil(SAMPLES);
        while !war.is_over() && war.census().tick < ticks && !progress.is_cancelled() {
            let before = war.census().tick;
            war.tick_while(ticks.min(before + stride), |_| !progress.is_cancelled());
            progress.advance(war.census().tick - before);
            samples.push(BattleSample::of(&war));
        }

        let turning_point = war
            .winner()
            .and_then(|winner| TurningPoint::find(&samples, winner));
        Ok(Self {
            samples,
            turning_point,
        })
    }
}
