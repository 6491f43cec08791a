use std::sync::Arc;

use super::{Difference, Paired, rebound};
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Stat;
use crate::scenario::Scenario;
use crate::sim::{Extent, Job};

/// What one more point of a hero's stat adds to the chance to win.
pub(crate) type Weight = (Stat, Difference);

/// Weighs each stat that isn't at its limit. The weapon is left out, since every move sets it.
pub(crate) fn weights(
    job: &Job,
    extent: Extent,
    progress: &Progress,
    mut watch: impl FnMut(Vec<Weight>),
) -> Result<Vec<Weight>, InputError> {
    let stats: Vec<Stat> =
        Stat::BOOSTED.into_iter().filter(|&stat| job.scenario.hero.stats[stat] < *stat.limits().end()).collect();
    job.warn_of_dead_rules(progress);
    let mut jobs = vec![job.clone()];
    for &stat in &stats {
        let mut scenario = Scenario::clone(&job.scenario);
        scenario.hero.stats[stat] += 1;
        jobs.push(rebound(job, Arc::new(scenario), progress)?);
    }
    let weigh =
        |paired: &Paired| stats.iter().zip(1..).map(|(&stat, variant)| (stat, paired.difference(variant, 0))).collect();
    Ok(weigh(&Paired::play(&jobs, extent, progress, |paired| watch(weigh(paired)))))
}
