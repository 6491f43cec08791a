//! Ticks of a war whose creatures outlive the measurement.

use bevy::prelude::*;
use dwemthy::battle::{Life, Strength};
use dwemthy::war::{Formation, Plan, War};
use dwemthy::{Scenario, Strategy};

use crate::baseline;
use crate::ratios::{Bench, Case, timed};

const STURDY: &str = r#"
array = [{ creature = "ScubaArgentine", life = 1_000_000_000 }]
creatures.Rabbit = { extends = "Rabbit", life = 1_000_000_000 }
"#;

pub fn measure(bench: &mut Bench) {
    measure_fighting(bench);
    measure_marching(bench);
}

fn measure_fighting(bench: &mut Bench) {
    let mut hard_coded = bench.turns(
        "melee/baseline",
        || (),
        |()| baseline::play(64, baseline::farmer_on_classic).turns,
    );
    let mut turns = bench.turns(
        "melee/a_turn",
        || muster(Formation::Melee, 1_000_000, 1),
        tick,
    );
    bench.ratio(
        "melee: time of a tick, in baselines for as many turns",
        &mut turns,
        &mut hard_coded,
    );
    measure_scaling(bench, "melee", Formation::Melee);
}

fn measure_marching(bench: &mut Bench) {
    let bare_world = || {
        let mut world = World::new();
        world.spawn_batch((0..1_000_000).map(|_| (Life(0), Strength(1))));
        (world.query::<(&mut Life, &Strength)>(), world)
    };
    let mut query = bench.calls("lines/bare_query", bare_world, |(query, world)| {
        // Bevy's `for_each` is faster than a `for` loop.
        query
            .iter_mut(world)
            .for_each(|(mut life, strength)| life.0 = life.0.wrapping_add(strength.0));
    });
    let mut marching = measure_scaling(bench, "lines", Formation::Lines);
    bench.ratio(
        "lines: time of a marching tick, in bare queries",
        &mut marching,
        &mut query,
    );
}

/// Returns the tick of a million on one thread.
fn measure_scaling(bench: &mut Bench, group: &str, formation: Formation) -> Case {
    let mut case = |name: &str, creatures, threads| {
        let name = format!("{group}/{name}");
        measure_ticks(bench, &name, formation, creatures, threads)
    };
    let mut small = case("100k", 100_000, 1);
    let mut million = case("1m", 1_000_000, 1);
    let mut on_two_threads = case("1m_two_threads", 1_000_000, 2);
    let mut vast = case("10m", 10_000_000, 1);

    bench.ratio(
        &format!("{group}: speed of two threads, in one's"),
        &mut million,
        &mut on_two_threads,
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

/// The armies of `lines` meet in time, so a tick that fights is dropped, and a fresh war is mustered off the clock.
fn measure_ticks(
    bench: &mut Bench,
    name: &str,
    formation: Formation,
    creatures: u64,
    threads: usize,
) -> Case {
    let fresh_war = move || muster(formation, creatures, threads);
    bench.measure(name, 1, fresh_war, move |war| {
        loop {
            let (time, turns) = timed(|| tick(war));
            if formation == Formation::Melee || turns == 0 {
                return (time, 1);
            }
            *war = fresh_war();
        }
    })
}

pub fn sturdy_scenario() -> Scenario {
    Scenario::from_toml(STURDY).unwrap()
}

/// On all cores.
pub fn sturdy_plan(formation: Formation, creatures: u64) -> Plan {
    let scenario = sturdy_scenario();
    let strategy = Strategy::parse("default", &scenario).unwrap();
    let mut plan = Plan::new(scenario, strategy, creatures / 2, creatures / 2, 1);
    plan.formation = formation;
    plan
}

fn muster(formation: Formation, creatures: u64, threads: usize) -> War {
    let mut plan = sturdy_plan(formation, creatures);
    plan.threads = threads;
    War::muster(&plan).unwrap()
}

/// Returns the turns that it fought.
fn tick(war: &mut War) -> u64 {
    let before = war.census().turns;
    war.tick();
    war.census().turns - before
}
