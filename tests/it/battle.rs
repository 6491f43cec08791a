//! The rules, as the ECS plays them.

use std::sync::Arc;

use bevy::prelude::*;
use dwemthy::battle::{Battle, Cargo, Cast, Dice, DwemthysArray, Life, Outcome, Refusal};
use dwemthy::{Move, Scenario, Strategy};
use serde_json::{Value, json};

use crate::support::{data, json_lines};

fn scripted(scenario: &Scenario, rolls: &[i64]) -> World {
    let rolls = rolls.into();
    let mut world = World::new();
    world.start_battle(scenario.clone(), Dice::Scripted { rolls });
    world
}

fn play_for_lines(world: &mut World, choice: Move) -> Vec<String> {
    let happenings = world.play(choice).unwrap().to_vec();
    happenings
        .iter()
        .map(|happening| happening.line(world.resource()))
        .collect()
}

/// A JSON object as the inside of a TOML table.
fn toml_fields(creature: &Value) -> String {
    let object = creature.as_object().unwrap();
    let fields: Vec<String> = object
        .iter()
        .map(|(key, value)| format!("{key} = {value}"))
        .collect();
    fields.join(", ")
}

fn recorded_scenario(fight: &Value) -> Scenario {
    let foes = fight["array"].as_array().unwrap();
    let entries: Vec<String> = foes
        .iter()
        .map(|foe| format!("{{ creature = 'Dragon', {} }}", toml_fields(foe)))
        .collect();
    let array = entries.join(", ");
    let hero = toml_fields(&fight["hero"]);

    let text = format!("array = [{array}]\ncreatures.Rabbit = {{ {hero} }}");
    Scenario::from_toml(&text).unwrap()
}

struct RecordedRoll {
    /// One more than the highest value that it could have had.
    bound: i64,
    value: i64,
}

fn recorded_turns(fight: &Value) -> &[Value] {
    fight["turns"].as_array().unwrap()
}

fn recorded_rolls(fight: &Value) -> Vec<RecordedRoll> {
    recorded_turns(fight)
        .iter()
        .flat_map(|turn| turn["rolls"].as_array().unwrap())
        .map(|roll| RecordedRoll {
            bound: roll[0].as_i64().unwrap(),
            value: roll[1].as_i64().unwrap(),
        })
        .collect()
}

fn recorded_move(turn: &Value) -> Move {
    Move::parse(turn["move"].as_str().unwrap()).unwrap()
}

fn values_of(rolls: &[RecordedRoll]) -> Vec<i64> {
    rolls.iter().map(|roll| roll.value).collect()
}

fn assert_turns_are_reproduced(world: &mut World, fight: &Value) {
    let name = &fight["name"];
    for turn in recorded_turns(fight) {
        let lines = play_for_lines(world, recorded_move(turn));
        let status = world.status();
        let foe_name = world.resource::<Cast>().name(status.foe);

        assert_eq!(json!(lines), turn["lines"], "{name}");
        assert_eq!(status.hero_stats.life, turn["life"], "{name}");
        assert_eq!(status.hero_stats.bombs, turn["bombs"], "{name}");
        assert_eq!(json!(foe_name), turn["foe"], "{name}");
        assert_eq!(status.foe_stats.life, turn["foe_life"], "{name}");
    }
}

#[test]
fn every_recorded_turn_is_reproduced_with_each_rolls_bound() {
    let fights = json_lines(&data("fights.jsonl"));
    assert!(fights.len() > 10);

    for fight in fights {
        let scenario = Arc::new(recorded_scenario(&fight));
        let rolls = recorded_rolls(&fight);
        let mut world = scripted(&scenario, &values_of(&rolls));
        assert_turns_are_reproduced(&mut world, &fight);

        // A roll one past the end is refused with the range, which shows the bound asked for.
        for (index, roll) in rolls.iter().enumerate() {
            let mut values = values_of(&rolls[..index]);
            values.push(roll.bound);
            let dice = Dice::Scripted {
                rolls: values.into_iter().collect(),
            };
            world.start_battle(scenario.clone(), dice);

            let mut moves = recorded_turns(&fight).iter().map(recorded_move);
            let refusal = moves.find_map(|choice| world.play(choice).err());
            let expected = format!(
                "roll {} is {}, out of range: it must be from 0 to {}",
                index + 1,
                roll.bound,
                roll.bound - 1
            );
            assert_eq!(refusal, Some(Refusal::BadRoll(expected)));
        }
    }
}

/// The keys of a creature's items, joined by `+`.
fn cargo_of(world: &World, creature: Entity) -> String {
    let cargo = world.get::<Cargo>(creature).unwrap();
    let keys: Vec<_> = cargo.keys(world.resource()).collect();
    keys.join("+")
}

#[test]
fn foes_from_one_template_each_own_and_drop_only_their_own_cargo() {
    let scenario = Scenario::open("fighters").unwrap();
    let mut world = scripted(&scenario, &[80, 0, 0, 0, 80, 0, 0, 0, 80, 0]);
    let foes: Vec<Entity> = world.resource::<DwemthysArray>().iter().collect();
    let cargoes =
        |world: &World| -> Vec<String> { foes.iter().map(|&foe| cargo_of(world, foe)).collect() };
    let bomb_for_pickups = |world: &mut World| {
        let mut lines = play_for_lines(world, Move::Bomb);
        lines.retain(|line| line.contains("picks up"));
        lines
    };
    assert_eq!(cargoes(&world), ["", "Carrot", "Carrot+Powder"]);

    assert_eq!(bomb_for_pickups(&mut world), Vec::<String>::new());
    assert_eq!(world.get::<Life>(foes[1]), Some(&Life(12)));
    assert_eq!(bomb_for_pickups(&mut world), ["[Rabbit picks up Carrot.]"]);
    assert_eq!(cargoes(&world), ["", "", "Carrot+Powder"]);
    assert_eq!(
        bomb_for_pickups(&mut world),
        ["[Rabbit picks up Carrot.]", "[Rabbit picks up Powder.]"]
    );

    let status = world.status();
    assert_eq!(status.hero_stats.life, 50);
    assert_eq!(status.hero_stats.bombs, 1);
    assert_eq!(status.outcome, Some(Outcome::Won));
    assert_eq!(world.play(Move::Sword), Err(Refusal::AlreadyWon));
}

#[test]
fn numbers_stop_at_their_caps() {
    let text = "array = [{ creature = 'Dragon', life = 1, cargo = ['All', 'All', 'All'] }, 'Dragon']
        items.All = { life = 1_000_000_000, strength = 1_000_000, charisma = 1_000_000, bombs = 1_000_000 }";
    let mut world = scripted(
        &Scenario::from_toml(text).unwrap(),
        &[5, 0, 0, 7, 999_999, 0, 0, 0, 0],
    );
    for choice in [Move::Boomerang, Move::Lettuce] {
        world.play(choice).unwrap();
        let hero = world.status().hero_stats;
        assert_eq!(hero.life, 2_000_000_000);
        assert_eq!(hero.strength, 1_000_000);
        assert_eq!(hero.charisma, 1_000_000);
        assert_eq!(hero.bombs, 1_000_000);
    }
}

#[test]
fn a_turn_whose_rolls_fail_is_taken_back_whole() {
    let mut world = scripted(&Scenario::open("scuba").unwrap(), &[3, 0, 1, 0, 20, 0]);
    world.play(Move::Boomerang).unwrap();
    let before = world.status();

    let refusal = world.play(Move::Bomb).unwrap_err();
    assert!(matches!(refusal, Refusal::BadRoll(cause) if cause.starts_with("too few rolls")));
    assert_eq!(world.status(), before);
}

#[test]
fn the_recorded_win_beats_the_dragon_from_life_10_with_no_death_and_no_overflow() {
    let classic = Scenario::open("classic").unwrap();
    let pilot = Strategy::parse("farmer", &classic).unwrap().into();
    let mut world = World::new();
    world.start_battle(classic, Dice::Seeded { seed: 1, run: 482 });
    assert_eq!(world.status().hero_stats.life, 10);

    while world.status().outcome.is_none() {
        world.play(world.choose(&pilot)).unwrap();
        assert!((1..=500_048).contains(&world.status().hero_stats.life));
    }

    let status = world.status();
    assert_eq!(status.outcome, Some(Outcome::Won));
    assert_eq!(status.turns, 201_397);
    assert_eq!(world.resource::<Cast>().name(status.foe), "Dragon");
}

#[test]
fn no_move_allocates_and_nor_does_a_kill_with_its_loot() {
    let text = "array = [{ creature = 'ScubaArgentine', cargo = ['Powder'], count = 2_000 }]
        items.Powder.bombs = 1
        creatures.Rabbit = { extends = 'Rabbit', life = 1_000_000, bombs = 5_000 }";
    let scenario = Arc::new(Scenario::from_toml(text).unwrap());
    let count_allocations = |world: &mut World, moves: &[Move]| {
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });
        let allocations = allocation_counter::measure(|| {
            for &choice in moves.iter().cycle().take(1_000) {
                assert!(world.play(choice).is_ok());
            }
        });
        allocations.count_total
    };

    // The record grows with each change of move, and the next fight reuses its room.
    let mut world = World::new();
    count_allocations(&mut world, &Move::ALL);
    assert_eq!(count_allocations(&mut world, &Move::ALL), 0);
    let fallen = world.status().fallen;
    assert!(fallen > 100, "{fallen} kills");

    for choice in Move::ALL {
        assert_eq!(count_allocations(&mut world, &[choice]), 0, "{choice}");
    }
}

#[test]
fn an_app_that_takes_a_creatures_component_gets_a_refusal_and_can_start_again() {
    let scuba = Arc::new(Scenario::open("scuba").unwrap());
    let mut world = World::new();
    world.start_battle(scuba.clone(), Dice::Seeded { seed: 1, run: 0 });
    let expected = world.play(Move::Boomerang).unwrap().to_vec();

    let foe = world.resource::<DwemthysArray>().head().unwrap();
    world.entity_mut(foe).remove::<Life>();
    let refusal = world.play(Move::Boomerang).unwrap_err().to_string();
    assert!(refusal.contains("components"), "{refusal}");

    world.start_battle(scuba, Dice::Seeded { seed: 1, run: 0 });
    assert_eq!(world.play(Move::Boomerang).unwrap(), expected);
}
