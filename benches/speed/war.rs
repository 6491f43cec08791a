//! Ticks of a war whose creatures outlive the measurement.

use bevy::prelude::*;
use dwemthy::battle::{Life, Strength};
use dwemthy::war::{Formation, Plan, War};
use dwemthy::{Scenario, Strategy};

use crate::baseline;
use crate::ratios::Bench;

const STURDY: &str = r#"
array = [{ creature = "ScubaArgentine", life = 1_000_000_000 }]
creatures.Rabbit = { extends = "Rabbit", life = 1_000_000_000 }
"#;

fn muster(formation: Formation, creatures: u64, threads: usize) -> War {
    let scenario = Scenario::from_toml(STURDY).unwrap();
    let strategy = Strategy::parse("default", &scenario).unwrap();
    let mut plan = Plan::new(scenario, strategy, creatures / 2, creatures / 2, 1);
    (plan.formation, plan.threads) = (formation, threads);
    War::muster(&plan).unwrap()
}

/// The turns that a tick fought.
fn tick(war: &mut War) -> u64 {
    let before = war.census().turns;
    war.tick();
    war.census().turns - before
}

pub fn measure(bench: &mut Bench) {
    bench.measure("melee/baseline", || (), |()| baseline::play(64, baseline::farmer_on_classic).0);
    bench.measure("melee/a_turn", || muster(Formation::Melee, 1_000_000, 1), tick);
    bench.ratio("melee: time of a tick, in baselines for as many turns", "melee/a_turn", "melee/baseline");
    for (name, creatures, threads) in
        [("100k", 100_000, 1), ("1m", 1_000_000, 1), ("1m_two_threads", 1_000_000, 2), ("10m", 10_000_000, 1)]
    {
        bench.measure_calls(&format!("melee/{name}"), || muster(Formation::Melee, creatures, threads), War::tick);
    }
    bench.ratio("melee: speed of two threads, in one's", "melee/1m", "melee/1m_two_threads");
    bench.ratio("melee: time of 1,000,000 creatures, in 100,000's", "melee/1m", "melee/100k");
    bench.ratio("melee: time of 10,000,000 creatures, in 1,000,000's", "melee/10m", "melee/1m");

    let bare = || {
        let mut world = World::new();
        world.spawn_batch((0..1_000_000).map(|_| (Life(0), Strength(1))));
        (world.query::<(&mut Life, &Strength)>(), world)
    };
    bench.measure_calls("lines/bare_query", bare, |(query, world)| {
        query.iter_mut(world).for_each(|(mut life, strength)| life.0 = life.0.wrapping_add(strength.0));
    });
    for (name, creatures, threads) in
        [("100k", 100_000, 1), ("1m", 1_000_000, 1), ("1m_two_threads", 1_000_000, 2), ("10m", 10_000_000, 1)]
    {
        // The armies meet in time, so a fresh war is mustered, off the clock, before they do.
        bench.measure_timed(
            &format!("lines/{name}"),
            || muster(Formation::Lines, creatures, threads),
            |war| {
                loop {
                    let started = std::time::Instant::now();
                    if tick(war) == 0 {
                        return started.elapsed();
                    }
                    *war = muster(Formation::Lines, creatures, threads);
                }
            },
        );
    }
    bench.ratio("lines: time of a marching tick, in bare queries", "lines/1m", "lines/bare_query");
    bench.ratio("lines: speed of two threads, in one's", "lines/1m", "lines/1m_two_threads");
    bench.ratio("lines: time of 1,000,000 creatures, in 100,000's", "lines/1m", "lines/100k");
    bench.ratio("lines: time of 10,000,000 creatures, in 1,000,000's", "lines/10m", "lines/1m");
}
