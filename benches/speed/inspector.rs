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
    for (name, creatures) in [("1k", 1_000), ("1m", 1_000_000)] {
        bench.measure_calls(
            &format!("inspector/{name}"),
            || fight(creatures),
            |(world, inspector)| {
                std::hint::black_box(inspector.frame(world));
            },
        );
        bench.measure_calls(
            &format!("inspector/{name}_sorting"),
            || fight(creatures),
            |(world, inspector)| {
                inspector.keep_sorting();
                std::hint::black_box(inspector.frame(world));
            },
        );
    }
    bench.ratio("inspector: time of a frame at 1,000,000, in 1,000's", "inspector/1m", "inspector/1k");
    bench.ratio("inspector: the same, while sorting and filtering", "inspector/1m_sorting", "inspector/1k_sorting");
}
