//! One `Move` type serves for the built-in moves and for a scenario's own.

use bevy::prelude::*;
use dwemthy::battle::{Battle, BattlePlugin, Dice, Happening, Outcome, PlayMove};
use dwemthy::odds::{Limits, solve};
use dwemthy::{Move, Progress, Scenario, Strategy};
use serde_json::json;

const DICE: Dice = Dice::Seeded { seed: 1, run: 0 };

/// The imp kills with its first answer, so only opening with `smite` wins.
const SMITE_OR_DIE: &str = "
hero = 'Hero'
array = ['Imp']
rules.magick = false
moves.jab.damage = 1
moves.smite.damage = 100
creatures.Hero = { life = 10, strength = 1, charisma = 1, moves = ['sword', 'jab', 'smite'] }
creatures.Imp = { life = 100, moves = ['smite'] }";

fn scenario() -> Scenario {
    Scenario::from_toml(SMITE_OR_DIE).unwrap()
}

#[test]
fn choose_gives_an_own_move_and_play_takes_it() {
    let scenario = scenario();
    let smite = scenario.move_id("smite").unwrap();
    let pilot = Strategy::parse("smite", &scenario).unwrap().into();
    let mut world = World::new();
    world.start_battle(scenario, DICE);

    assert_eq!(world.choose(&pilot), smite);

    world.play(smite).unwrap();
    assert_eq!(world.status().outcome, Some(Outcome::Won));
}

#[test]
fn the_best_move_can_be_an_own_move() {
    crate::support::watch_this_test();
    let scenario = scenario();
    let solution = solve(
        &scenario.lineup(),
        None,
        &Limits::default(),
        &Progress::default(),
    );

    let best = solution.best_move().unwrap();
    assert_eq!(scenario.move_key(best), Some("smite"));
}

#[test]
fn messages_of_built_in_and_own_moves_are_played_in_the_order_written() {
    // Both must outlive the five turns.
    let text = SMITE_OR_DIE
        .replace("life = 10,", "life = 1000,")
        .replace("life = 100,", "life = 1000,");
    let scenario = Scenario::from_toml(&text).unwrap();
    let jab = scenario.move_id("jab").unwrap();
    let smite = scenario.move_id("smite").unwrap();
    let moves = [jab, Move::Sword, jab, Move::Sword, smite];

    let mut world = World::new();
    world.start_battle(scenario.clone(), DICE);
    let mut expected = Vec::new();
    for choice in moves {
        expected.extend_from_slice(world.play(choice).unwrap());
    }

    let mut app = App::new();
    app.add_plugins(BattlePlugin);
    app.world_mut().start_battle(scenario, DICE);
    for choice in moves {
        app.world_mut().write_message(PlayMove(choice));
    }
    app.update();

    let mut messages = app.world_mut().resource_mut::<Messages<Happening>>();
    let heard: Vec<Happening> = messages.drain().collect();
    assert_eq!(heard, expected);
    assert_eq!(app.world().status().turns, 5);
}

#[test]
fn a_built_in_move_can_be_matched_and_compared() {
    let sword = scenario().move_id("sword").unwrap();
    let smite = scenario().move_id("smite").unwrap();
    let describe = |choice: Move| match choice {
        Move::Sword => "the sword",
        Move::Bomb => "a bomb",
        _ => "another move",
    };

    assert_eq!(describe(sword), "the sword");
    assert_eq!(describe(smite), "another move");
    assert_eq!(sword, Move::Sword);
    assert_ne!(smite, Move::Sword);
}

#[test]
fn a_move_survives_serde() {
    assert_eq!(json!(Move::Sword), "/");

    let smite = scenario().move_id("smite").unwrap();
    for choice in [Move::Sword, smite] {
        let text = serde_json::to_string(&choice).unwrap();
        let read_back: Move = serde_json::from_str(&text).unwrap();
        assert_eq!(read_back, choice);
    }
}
