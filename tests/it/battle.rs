//! The rules, as the ECS plays them.

use bevy::prelude::*;
use dwemthy::battle::{Battle, Cargo, Cast, Dice, DwemthysArray, Life, Outcome, Refusal};
use dwemthy::odds::Pilot;
use dwemthy::{Move, Scenario, Strategy};
use serde_json::{Value, json};

use crate::support::{data, json_lines};

fn scripted(scenario: &Scenario, rolls: &[i64]) -> World {
    let mut world = World::new();
    world.start_battle(
        scenario.clone(),
        Dice::Scripted {
            rolls: rolls.into(),
        },
    );
    world
}

fn lines(world: &mut World, choice: Move) -> Vec<String> {
    let happenings = world.play(choice).unwrap().to_vec();
    happenings
        .iter()
        .map(|happening| happening.line(world.resource()))
        .collect()
}

fn recorded_scenario(fight: &Value) -> Scenario {
    let fields = |creature: &Value| {
        creature
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!("{key} = {value}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let array: Vec<_> = fight["array"]
        .as_array()
        .unwrap()
        .iter()
        .map(|foe| format!("{{ creature = 'Dragon', {} }}", fields(foe)))
        .collect();
    Scenario::from_toml(&format!(
        "array = [{}]\ncreatures.Rabbit = {{ {} }}",
        array.join(", "),
        fields(&fight["hero"])
    ))
    .unwrap()
}

#[test]
fn every_recorded_turn_is_reproduced_with_each_rolls_bound() {
    let fights = json_lines(&data("fights.jsonl"));
    assert!(fights.len() > 10);
    for fight in fights {
        let (scenario, turns) = (
            recorded_scenario(&fight),
            fight["turns"].as_array().unwrap(),
        );
        let rolls = turns
            .iter()
            .flat_map(|turn| turn["rolls"].as_array().unwrap());
        let (bounds, values): (Vec<i64>, Vec<i64>) = rolls
            .map(|roll| (roll[0].as_i64().unwrap(), roll[1].as_i64().unwrap()))
            .unzip();
        let moves = || {
            turns
                .iter()
                .map(|turn| Move::parse(turn["move"].as_str().unwrap()).unwrap())
        };

        let mut world = scripted(&scenario, &values);
        for (turn, choice) in turns.iter().zip(moves()) {
            let (lines, status) = (lines(&mut world, choice), world.status());
            let played = json!([
                lines,
                status.hero_stats.life,
                status.hero_stats.bombs,
                world.resource::<Cast>().name(status.foe),
                status.foe_stats.life
            ]);
            assert_eq!(
                played,
                json!([
                    turn["lines"],
                    turn["life"],
                    turn["bombs"],
                    turn["foe"],
                    turn["foe_life"]
                ]),
                "{}",
                fight["name"]
            );
        }

        // A roll one past the end is refused with the range, which shows the bound that was asked for.
        let scenario = std::sync::Arc::new(scenario);
        for (index, &bound) in bounds.iter().enumerate() {
            world.start_battle(
                scenario.clone(),
                Dice::Scripted {
                    rolls: values[..index].iter().copied().chain([bound]).collect(),
                },
            );
            let expected = format!(
                "roll {} is {bound}, out of range: it must be from 0 to {}",
                index + 1,
                bound - 1
            );
            assert_eq!(
                moves().find_map(|choice| world.play(choice).err()),
                Some(Refusal::BadRoll(expected))
            );
        }
    }
}

#[test]
fn fighters_from_one_template_each_own_and_drop_only_their_own_cargo() {
    let mut world = scripted(
        &Scenario::open("fighters").unwrap(),
        &[80, 0, 0, 0, 80, 0, 0, 0, 80, 0],
    );
    let fighters: Vec<Entity> = world.resource::<DwemthysArray>().iter().collect();
    let cargoes = |world: &World| {
        fighters
            .iter()
            .map(|&fighter| {
                world
                    .get::<Cargo>(fighter)
                    .unwrap()
                    .keys(world.resource())
                    .collect::<Vec<_>>()
                    .join("+")
            })
            .collect::<Vec<_>>()
    };
    let pickups = |world: &mut World| {
        lines(world, Move::Bomb)
            .into_iter()
            .filter(|line| line.contains("picks up"))
            .collect::<Vec<_>>()
    };
    assert_eq!(cargoes(&world), ["", "Carrot", "Carrot+Powder"]);

    assert_eq!(pickups(&mut world), [""; 0]);
    assert_eq!(world.get::<Life>(fighters[1]), Some(&Life(12)));
    assert_eq!(pickups(&mut world), ["[Rabbit picks up Carrot.]"]);
    assert_eq!(cargoes(&world), ["", "", "Carrot+Powder"]);
    assert_eq!(
        pickups(&mut world),
        ["[Rabbit picks up Carrot.]", "[Rabbit picks up Powder.]"]
    );

    let status = world.status();
    assert_eq!(
        (
            status.hero_stats.life,
            status.hero_stats.bombs,
            status.outcome
        ),
        (50, 1, Some(Outcome::Won))
    );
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
        assert_eq!(
            [hero.life, hero.strength, hero.charisma, hero.bombs],
            [2_000_000_000, 1_000_000, 1_000_000, 1_000_000]
        );
    }
}

#[test]
fn a_turn_whose_rolls_fail_is_taken_back_whole() {
    let mut world = scripted(&Scenario::open("scuba").unwrap(), &[3, 0, 1, 0, 20, 0]);
    world.play(Move::Boomerang).unwrap();
    let before = world.status();
    assert!(
        matches!(world.play(Move::Bomb), Err(Refusal::BadRoll(cause)) if cause.starts_with("too few rolls"))
    );
    assert_eq!(world.status(), before);
}

fn farmer(run: u64) -> (World, Pilot) {
    let classic = Scenario::open("classic").unwrap();
    let (pilot, mut world) = (
        Strategy::parse("farmer", &classic).unwrap().into(),
        World::new(),
    );
    world.start_battle(classic, Dice::Seeded { seed: 1, run });
    (world, pilot)
}

#[test]
fn the_recorded_win_beats_the_dragon_from_life_10_with_no_death_and_no_overflow() {
    let (mut world, pilot) = farmer(482);
    assert_eq!(world.status().hero_stats.life, 10);
    while world.status().outcome.is_none() {
        world.play(world.choose(&pilot)).unwrap();
        assert!((1..=500_048).contains(&world.status().hero_stats.life));
    }
    let status = world.status();
    assert_eq!(
        (
            status.outcome,
            status.turns,
            world.resource::<Cast>().name(status.foe)
        ),
        (Some(Outcome::Won), 201_397, "Dragon")
    );
}

#[test]
fn no_move_allocates_and_nor_does_a_kill_with_its_loot() {
    let text = "array = [{ creature = 'ScubaArgentine', cargo = ['Powder'], count = 2_000 }]
        items.Powder.bombs = 1
        creatures.Rabbit = { extends = 'Rabbit', life = 1_000_000, bombs = 5_000 }";
    let (scenario, mut world) = (
        std::sync::Arc::new(Scenario::from_toml(text).unwrap()),
        World::new(),
    );
    let mut allocations = |moves: &[Move]| {
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });
        let play = || {
            moves
                .iter()
                .cycle()
                .take(1_000)
                .for_each(|&choice| assert!(world.play(choice).is_ok()))
        };
        (
            allocation_counter::measure(play).count_total,
            world.status().fallen,
        )
    };
    // The record grows with each change of move, and the next fight reuses its room.
    allocations(&Move::ALL);
    let (count, fallen) = allocations(&Move::ALL);
    assert!(
        count == 0 && fallen > 100,
        "{count} allocations, {fallen} kills"
    );
    for choice in Move::ALL {
        assert_eq!(allocations(&[choice]).0, 0, "{choice}");
    }
}

#[test]
fn an_app_that_takes_a_fighters_component_gets_a_refusal_and_can_start_again() {
    let (scuba, mut world) = (
        std::sync::Arc::new(Scenario::open("scuba").unwrap()),
        World::new(),
    );
    world.start_battle(scuba.clone(), Dice::Seeded { seed: 1, run: 0 });
    let expected = world.play(Move::Boomerang).unwrap().to_vec();
    let foe = world.resource::<DwemthysArray>().head().unwrap();
    world.entity_mut(foe).remove::<Life>();
    assert!(
        world
            .play(Move::Boomerang)
            .unwrap_err()
            .to_string()
            .contains("components")
    );
    world.start_battle(scuba, Dice::Seeded { seed: 1, run: 0 });
    assert_eq!(world.play(Move::Boomerang).unwrap(), expected);
}
