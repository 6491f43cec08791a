use std::sync::Arc;

use super::{Difference, Paired, rebound};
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
    let (names, heroes): (Vec<String>, Vec<Creature>) = improved_heroes(&job.scenario).unzip();
    job.warn_of_dead_rules(progress);
    let mut jobs = vec![job.clone()];
    for hero in heroes {
        let mut scenario = Scenario::clone(&job.scenario);
        scenario.hero = hero;
        jobs.push(rebound(job, Arc::new(scenario), progress)?);
    }
    let weigh = |paired: &Paired| {
        names
            .iter()
            .zip(1..)
            .map(|(name, variant)| (name.clone(), paired.difference(variant, 0)))
            .collect()
    };
    Ok(weigh(&Paired::play(&jobs, extent, progress, |paired| {
        watch(weigh(paired))
    })))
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

fn improved_heroes(scenario: &Scenario) -> impl Iterator<Item = (String, Creature)> {
    let stats = Stat::BOOSTED
        .into_iter()
        .filter(|&stat| scenario.hero.stats[stat] < *stat.limits().end());
    let by_stat = stats.map(|stat| {
        let mut hero = scenario.hero.clone();
        hero.stats[stat] += 1;
        // A hero at its ceiling can only gain life with it.
        let profile = Arc::make_mut(&mut hero.profile);
        profile.max_life = profile.max_life.max(hero.stats.life);
        (stat.name().to_owned(), hero)
    });
    let traits = scenario.rulebook().traits.iter().enumerate();
    let by_trait = traits
        .filter(|&(index, _)| scenario.hero.profile.traits[index].number < MAX_TRAIT)
        .map(|(index, key)| {
            let mut hero = scenario.hero.clone();
            Arc::make_mut(&mut hero.profile).traits[index].number += 1;
            (key.clone(), hero)
        });
    by_stat.chain(by_trait)
}
