//! Questions of balance, built from many simulations.

mod paired;
pub(crate) mod plot;
mod sweep;
mod tune;
mod vary;
mod weights;

use std::sync::Arc;

pub(crate) use paired::{Difference, Paired};
pub(crate) use sweep::{Point, Sweep};
pub(crate) use tune::{Tune, default_tolerance};
pub(crate) use vary::Vary;
pub(crate) use weights::{Weight, weights};

use crate::input::InputError;
use crate::odds::{Pilot, Policy};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::Job;

const MAX_POINTS: u64 = 100_000;
const MAX_COMPARED: usize = 32;

/// The job on a variation of its scenario. A strategy carries over; best play must be found anew.
fn rebound(job: &Job, scenario: Arc<Scenario>, progress: &Progress) -> Result<Job, InputError> {
    let pilot = match &job.pilot {
        Pilot::Best(_) => Pilot::Best(Policy::find(&scenario.lineup(), &progress.part())?),
        strategy @ Pilot::Strategy(_) => strategy.clone(),
    };
    Ok(Job { scenario, pilot, ..*job })
}

/// The job once for each strategy that is to be compared.
pub(crate) fn contenders(job: &Job, strategies: &[String], progress: &Progress) -> Result<Vec<Job>, InputError> {
    if !(2..=MAX_COMPARED).contains(&strategies.len()) {
        return Err(InputError::new(format!(
            "a comparison takes from 2 to {MAX_COMPARED} strategies, not {}",
            strategies.len()
        )));
    }
    let contender = |strategy: &String| {
        let job = Job { pilot: Pilot::from_argument(strategy, &job.scenario, &progress.part())?, ..job.clone() };
        job.warn_of_dead_rules(progress);
        Ok(job)
    };
    strategies.iter().map(contender).collect()
}
