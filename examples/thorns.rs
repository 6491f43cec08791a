//! An app that adds a rule: `cargo run --example thorns --no-default-features`.

use bevy::prelude::*;
use dwemthy::battle::{AppRng, Battle, BattlePlugin, Blow, Dice, Died, Hero, Life, TurnPhase};
use dwemthy::{Move, Scenario};
use rand::RngExt;

/// Whoever strikes its wearer loses life.
#[derive(Component)]
struct Thorns {
    maximum_damage: i32,
}

fn prick_attacker(
    blow: Res<Blow>,
    thorns: Query<&Thorns>,
    mut creatures: Query<(&mut Life, &Name)>,
    mut rng: ResMut<AppRng>,
) {
    let Ok(thorns) = thorns.get(blow.victim) else {
        return;
    };
    let Ok((mut life, name)) = creatures.get_mut(blow.attacker) else {
        return;
    };

    let damage = rng.random_range(1..=thorns.maximum_damage);
    // If this kills, the fight sees to the loot and the next foe when the phase ends.
    life.0 -= damage;
    println!("Thorns take {damage} life from {name}.");
}

fn announce_death(died: On<Died>, names: Query<&Name>) -> Result {
    println!("{} is no more.", names.get(died.entity)?);
    Ok(())
}

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins(BattlePlugin)
        .add_systems(TurnPhase::Hit, prick_attacker)
        .add_observer(announce_death);

    let scenario = Scenario::open("skirmish")?;
    let world = app.world_mut();
    world.start_battle(scenario, Dice::Seeded { seed: 1, run: 0 });

    let hero = world.query_filtered::<Entity, With<Hero>>().single(world)?;
    world.entity_mut(hero).insert(Thorns { maximum_damage: 20 });

    while world.status().outcome.is_none() {
        world.play(Move::Boomerang)?;
    }
    Ok(())
}
