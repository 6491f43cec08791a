//! Questions of balance, built from many simulations.

mod builds;
mod matchups;
mod paired;
pub(crate) mod plot;
pub(crate) mod report;
mod sweep;
mod tune;
mod vary;
mod verify;
mod weights;

use std::sync::Arc;

pub(crate) use builds::{Contender, contenders};
pub(crate) use matchups::{MATCHUP_TURNS, Matchups};
pub(crate) use paired::{Difference, Paired};
pub(crate) use sweep::{Point, Sweep};
pub(crate) use tune::{Tune, Tuned, default_tolerance};
pub(crate) use vary::Vary;
pub(crate) use verify::{Claim, Decision, Evidence, VERIFY_SEED, Verdict};
pub(crate) use weights::{Weight, weights, weights_table};

use crate::input::InputError;
use crate::odds::{Pilot, Policy};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::Job;

const MAX_POINTS: u64 = 100_000;

/// The job on a variation of its scenario. A strategy carries over; best play must be found anew.
fn rebound(job: &Job, scenario: Arc<Scenario>, progress: &Progress) -> Result<Job, InputError> {
    let pilot = match &job.pilot {
        Pilot::Best(_) => Pilot::Best(Policy::find(&scenario.lineup(), &progress.part())?),
        strategy @ Pilot::Strategy(_) => strategy.clone(),
    };
    Ok(Job {
        scenario,
        pilot,
        ..*job
    })
}
