//! A frame of the inspector in a duel, apart from its drawing.

use std::hint::black_box;

use bevy::prelude::World;
use dwemthy::battle::{Battle, Dice};
use dwemthy::{InspectorBench, Scenario};

use crate::ratios::{Bench, Case};

pub fn measure(bench: &mut Bench) {
    for view in InspectorBench::views() {
        let mut small = frames(bench, &format!("inspector/1k_{view}"), 1_000, view);
        let mut vast = frames(bench, &format!("inspector/1m_{view}"), 1_000_000, view);
        bench.ratio(
            &format!("inspector, {view}: time of a duel's frame at 1,000,000, in 1,000's"),
            &mut vast,
            &mut small,
        );
    }
}

fn frames(bench: &mut Bench, name: &str, foes: u32, view: &str) -> Case {
    let start_duel = || {
        let text = format!("array = [{{ creature = 'Dragon', count = {foes} }}]");
        let scenario = Scenario::from_toml(&text).unwrap();
        let mut world = World::new();
        world.start_battle(scenario, Dice::Seeded { seed: 1, run: 0 });
        (InspectorBench::new(&world, view), world)
    };
    bench.calls(name, start_duel, |(inspector, world)| {
        black_box(inspector.frame(world));
    })
}
