//! An app that adds a plague to a war: `cargo run --example plague --no-default-features`.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use dwemthy::Scenario;
use dwemthy::war::{Census, Fell, Life, Plan, Position, WarOutcome, WarPhase, WarPlugin, WarWorld};

/// A sparse set leaves its creature in its table, which keeps the war at full speed.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Sick;

/// The cells where anyone has died.
#[derive(Resource, Default)]
struct Graves(HashSet<Position>);

fn dig_graves(mut fallen: MessageReader<Fell>, mut graves: ResMut<Graves>) {
    graves.0.extend(fallen.read().map(|fell| fell.position));
}

fn catch_plague(
    mut commands: Commands,
    graves: Res<Graves>,
    healthy: Query<(Entity, &Position), Without<Sick>>,
) {
    for (creature, position) in &healthy {
        if graves.0.contains(position) {
            commands.entity(creature).insert(Sick);
        }
    }
}

fn waste_away(mut sick: Query<&mut Life, With<Sick>>) {
    for mut life in &mut sick {
        // If this kills, the war buries the creature when the phase ends.
        life.0 -= 3;
    }
}

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins(WarPlugin)
        .init_resource::<Graves>()
        .add_systems(WarPhase::Start, waste_away)
        .add_systems(WarPhase::End, (dig_graves, catch_plague).chain());

    let world = app.world_mut();
    world.start_war(&Plan::of_regiments(Scenario::open("ford")?, 1)?)?;
    while !world.is_war_over() {
        world.tick_war();
    }

    let ticks = world.resource::<Census>().tick;
    let graves = world.resource::<Graves>().0.len();
    match world.resource::<WarOutcome>().winner {
        Some(winner) => println!("{winner:?} win after {ticks} ticks, among {graves} graves."),
        None => println!("Nobody wins after {ticks} ticks, among {graves} graves."),
    }
    Ok(())
}
