//! A frame of the inspector in a duel, apart from its drawing.

use bevy::prelude::World;
use dwemthy::battle::{Battle, Dice};
use dwemthy::{InspectorBench, Scenario};

use crate::ratios::Bench;

fn fight(creatures: u32, view: &str) -> (InspectorBench, World) {
    let scenario = Scenario::from_toml(&format!(
        "array = [{{ creature = 'Dragon', count = {creatures} }}]"
    ))
    .unwrap();
    let mut world = World::new();
    world.start_battle(scenario, Dice::Seeded { seed: 1, run: 0 });
    (InspectorBench::new(&world, view), world)
}

pub fn measure(bench: &mut Bench) {
    for view in InspectorBench::views() {
        let [mut small, mut vast] = [("1k", 1_000), ("1m", 1_000_000)].map(|(size, creatures)| {
            bench.calls(
                &format!("inspector/{size}_{view}"),
                || fight(creatures, view),
                |(inspector, world)| _ = std::hint::black_box(inspector.frame(world)),
            )
        });
        bench.ratio(
            &format!("inspector, {view}: time of a duel's frame at 1,000,000, in 1,000's"),
            &mut vast,
            &mut small,
        );
    }
}
