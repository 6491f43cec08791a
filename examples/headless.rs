//! A fight with no window: `cargo run --example headless --no-default-features`.

use bevy::prelude::World;
use dwemthy::battle::{Battle, Dice};
use dwemthy::{Scenario, Strategy};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::open("marsh")?;
    let pilot = Strategy::parse("bash if intent == club; dart; slash", &scenario)?.into();
    let mut world = World::new();
    world.start_battle(scenario, Dice::Seeded { seed: 1, run: 0 });

    while world.status().outcome.is_none() {
        let choice = world.choose(&pilot);
        let happenings = world.play(choice)?.to_vec();
        for happening in happenings {
            println!("{}", happening.line(world.resource()));
        }
    }
    Ok(())
}
