//! Ticks of a war whose creatures outlive the measurement.

use bevy::prelude::*;
use dwemthy::battle::{Life, Strength};
use dwemthy::war::{Formation, Plan, War};
use dwemthy::{Scenario, Strategy};

use crate::baseline;
use crate::ratios::{Bench, Case, timed};

pub const STURDY: &str = r#"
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

/// The armies of `lines` meet in time, so a fresh war is mustered, off the clock, before a tick that fights.
fn ticks(
    bench: &mut Bench,
    name: &str,
    formation: Formation,
    creatures: u64,
    threads: usize,
) -> Case {
    let fresh = move || muster(formation, creatures, threads);
    bench.measure(name, 1, fresh, move |war| {
        loop {
            let (time, turns) = timed(|| tick(war));
            if formation == Formation::Melee || turns == 0 {
                return (time, 1);
            }
            *war = fresh();
        }
    })
}

/// Returns the tick of a million on one thread.
fn scaling(bench: &mut Bench, group: &str, formation: Formation) -> Case {
    let [mut small, mut million, mut shared, mut vast] = [
        ("100k", 100_000, 1),
        ("1m", 1_000_000, 1),
        ("1m_two_threads", 1_000_000, 2),
        ("10m", 10_000_000, 1),
    ]
    .map(|(name, creatures, threads)| {
        ticks(
            bench,
            &format!("{group}/{name}"),
            formation,
            creatures,
            threads,
        )
    });
    bench.ratio(
        &format!("{group}: speed of two threads, in one's"),
        &mut million,
        &mut shared,
    );
    bench.ratio(
        &format!("{group}: time of 1,000,000 creatures, in 100,000's"),
        &mut million,
        &mut small,
    );
    bench.ratio(
        &format!("{group}: time of 10,000,000 creatures, in 1,000,000's"),
        &mut vast,
        &mut million,
    );
    million
}

pub fn measure(bench: &mut Bench) {
    let mut scalar = bench.turns(
        "melee/baseline",
        || (),
        |()| baseline::play(64, baseline::farmer_on_classic).0,
    );
    let mut turns = bench.turns(
        "melee/a_turn",
        || muster(Formation::Melee, 1_000_000, 1),
        tick,
    );
    bench.ratio(
        "melee: time of a tick, in baselines for as many turns",
        &mut turns,
        &mut scalar,
    );
    scaling(bench, "melee", Formation::Melee);

    let bare = || {
        let mut world = World::new();
        world.spawn_batch((0..1_000_000).map(|_| (Life(0), Strength(1))));
        (world.query::<(&mut Life, &Strength)>(), world)
    };
    let mut query = bench.calls("lines/bare_query", bare, |(query, world)| {
        query
            .iter_mut(world)
            .for_each(|(mut life, strength)| life.0 = life.0.wrapping_add(strength.0));
    });
    let mut marching = scaling(bench, "lines", Formation::Lines);
    bench.ratio(
        "lines: time of a marching tick, in bare queries",
        &mut marching,
        &mut query,
    );
}
