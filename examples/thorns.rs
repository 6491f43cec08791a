//! An app that adds a rule: `cargo run --example thorns --no-default-features`.

use bevy::prelude::*;
use dwemthy::battle::{AppRng, Battle, BattlePlugin, Blow, Dice, Died, Hero, Life, TurnPhase};
use dwemthy::{Move, Scenario};
use rand::RngExt;

/// Whoever strikes its wearer loses up to this much life.
#[derive(Component)]
struct Thorns(i32);

fn prick(
    blow: Res<Blow>,
    thorns: Query<&Thorns>,
    mut fighters: Query<(&mut Life, &Name)>,
    mut rng: ResMut<AppRng>,
) {
    if let (Ok(Thorns(most)), Ok((mut life, name))) =
        (thorns.get(blow.victim), fighters.get_mut(blow.attacker))
    {
        let loss = rng.random_range(1..=*most);
        // If this kills, the fight sees to the loot and the next foe when the phase ends.
        life.0 -= loss;
        println!("Thorns take {loss} life from {name}.");
    }
}

fn mourn(died: On<Died>, names: Query<&Name>) -> Result {
    println!("{} is no more.", names.get(died.entity)?);
    Ok(())
}

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins(BattlePlugin)
        .add_systems(TurnPhase::Hit, prick)
        .add_observer(mourn);

    let world = app.world_mut();
    world.start_battle(
        Scenario::open("skirmish")?,
        Dice::Seeded { seed: 1, run: 0 },
    );
    let hero = world.query_filtered::<Entity, With<Hero>>().single(world)?;
    world.entity_mut(hero).insert(Thorns(20));

    while world.status().outcome.is_none() {
        world.play(Move::Boomerang)?;
    }
    Ok(())
}
