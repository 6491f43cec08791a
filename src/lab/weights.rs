//! What one more point of each of the hero's stats and traits is worth.

use std::sync::Arc;

use super::paired::{Difference, Paired};
use super::vary::job_on;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::{MAX_TRAIT, Stat};
use crate::scenario::{Creature, Scenario};
use crate::sim::{Extent, Job};
use crate::text::Table;

/// What one more point of a hero's stat or trait, by its name, adds to the chance to win.
pub(crate) type Weight = (String, Difference);

/// Weighs each stat and trait that isn't at its limit. The weapon is left out, since every move sets it.
pub(crate) fn weights(
    job: &Job,
    extent: Extent,
    progress: &Progress,
    mut watch: impl FnMut(Vec<Weight>),
) -> Result<Vec<Weight>, InputError> {
    job.warn_of_dead_rules(progress);
    let mut names = Vec::new();
    let mut jobs = vec![job.clone()];
    for (name, hero) in improved_heroes(&job.scenario) {
        let mut scenario = Scenario::clone(&job.scenario);
        scenario.hero = hero;
        names.push(name);
        jobs.push(job_on(scenario, job, progress)?);
    }

    let weigh = |paired: &Paired| {
        let gains = (1..jobs.len()).map(|improved| paired.difference(improved, 0));
        names.iter().cloned().zip(gains).collect()
    };
    let paired = Paired::play_for(names.len(), &jobs, extent, progress, |paired| {
        watch(weigh(paired));
    });
    Ok(weigh(&paired))
}

pub(crate) fn weights_table(weights: &[Weight]) -> Table {
    let rows = weights
        .iter()
        .map(|(stat, weight)| vec![format!("+1 {stat}"), weight.verdict()]);
    Table::new(
        "What one more point is worth, in points of win rate (95% interval)",
        "<<",
        &[],
        rows,
    )
}

/// The hero with one more point of each stat or trait in turn, under the name of that.
fn improved_heroes(scenario: &Scenario) -> Vec<(String, Creature)> {
    let mut heroes = Vec::new();
    for stat in Stat::BOOSTED {
        if scenario.hero.stats[stat] < *stat.limits().end() {
            let mut hero = scenario.hero.clone();
            hero.stats[stat] += 1;
            // A hero at its ceiling can only gain life with it.
            let profile = Arc::make_mut(&mut hero.profile);
            profile.max_life = profile.max_life.max(hero.stats.life);
            heroes.push((stat.name().to_owned(), hero));
        }
    }
    for (index, key) in scenario.rulebook().traits.iter().enumerate() {
        if scenario.hero.profile.traits[index].number < MAX_TRAIT {
            let mut hero = scenario.hero.clone();
            Arc::make_mut(&mut hero.profile).traits[index].number += 1;
            heroes.push((key.clone(), hero));
        }
    }
    heroes
}
