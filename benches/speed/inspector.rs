//! A frame of the inspector, apart from its drawing.

use bevy::prelude::World;
use dwemthy::battle::{Battle, Dice};
use dwemthy::{InspectorBench, Scenario};

use crate::ratios::Bench;

fn fight(creatures: u32) -> (World, InspectorBench) {
    let scenario = Scenario::from_toml(&format!("array = [{{ creature = 'Dragon', count = {creatures} }}]")).unwrap();
    let mut world = World::new();
    world.start_battle(scenario, Dice::Seeded { seed: 1, run: 0 });
    (world, InspectorBench::default())
}

pub fn measure(bench: &mut Bench) {
    for (state, is_sorting) in [("at_rest", false), ("sorting", true)] {
        let [mut small, mut vast] = [("1k", 1_000), ("1m", 1_000_000)].map(|(size, creatures)| {
            bench.calls(
                &format!("inspector/{size}_{state}"),
                || fight(creatures),
                move |(world, inspector)| {
                    if is_sorting {
                        inspector.keep_sorting();
                    }
                    std::hint::black_box(inspector.frame(world));
                },
            )
        });
        bench.ratio(&format!("inspector, {state}: time of a frame at 1,000,000, in 1,000's"), &mut vast, &mut small);
    }
}
