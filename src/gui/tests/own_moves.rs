//! Scenarios with moves, traits and conditions of their own.

use std::sync::Arc;

use bevy::prelude::World;
use egui::Key;
use egui_kittest::kittest::Queryable;

use super::Player;
use crate::battle::{Battle, BattleInternals, Dice, Outcome};
use crate::gui::look::art::{Art, Picture};
use crate::gui::shared::life_changes::{life_reached, steps};
use crate::rules::{Icon, Move};
use crate::scenario::Scenario;

/// Only `gamble` has dice, so each turn can be worked out on paper.
const SPARRING: &str = "
hero = 'Monk'
array = ['Adder', 'Adder']
rules = { magick = false, overheal = false }
traits = { power = 5 }
counters = { rage = 4 }
[moves]
jab = { damage = 'power' }
brace = { guard = 4 }
dart = { damage = 1, poison = 3, uses = 1 }
trip = { stun = 2, uses = 2 }
tea = { heal = 50, name = 'green tea' }
shout = { set = { rage = 'rage + 3' } }
gamble = { hits = 'd4 == 1', damage = 'd3 + 1', poison = 1 }
idle = {}
fangs = { damage = 'power + 1', poison = 2, says = '{user} bites {target}.' }
coil = { guard = 2 }
[creatures]
Monk = { life = 40, moves = ['jab', 'brace', 'dart', 'trip', 'tea', 'shout', 'gamble', 'idle'] }
Adder = { life = 20, moves = ['fangs', 'coil'] }";

fn sparring() -> Player {
    Player::fighting(Scenario::from_toml(SPARRING).unwrap(), 1)
}

/// Goes to a screen from the title, and opens [`SPARRING`] there.
fn sparring_on_screen(button: &str) -> Player {
    let mut player = Player::new();
    player.click(button);
    std::fs::write(player.file("sparring.toml"), SPARRING).unwrap();
    player.open(player.file("sparring.toml"));
    player.wait_until("the scenario is chosen", |player| {
        player
            .harness
            .query_all_by_value("sparring")
            .next()
            .is_some()
    });
    player
}

impl Player {
    #[track_caller]
    fn wait_for_all(&mut self, texts: &[&str]) {
        for text in texts {
            self.wait_for(text);
        }
    }
}

#[test]
fn each_move_has_a_card_with_its_forecast() {
    sparring().wait_for_all(&[
        "Jab: 5 damage, kill 0%, die 0%",
        "Brace: guard 4,",
        "Dart: 1 damage, kill 0%, die 0%, 1 left, poison 3",
        "Trip: stun 2, kill 0%, die 0%, 2 left",
        "Green tea: heals 0,",
        "Shout: your rage +3,",
        "Gamble: 2–4 damage, kill 0%, die 0%, poison 1, hits 25%",
        "Idle: no effect",
        "press 1 to 8",
    ]);

    // It hits on 13 faces of 20. Only a critical hit kills, with 2d8 + 6 of at least 13: 1/20 × 49/64.
    Player::fighting_built_in("crypt", 1)
        .wait_for("Attack: 4–22 damage, kill 3.8%, die 0%, hits 65%");
}

#[test]
fn digits_go_by_the_heros_list_and_a_spent_or_lacked_move_is_no_turn() {
    let mut player = sparring();
    player.press(&[Key::Num8, Key::Num3, Key::Num3, Key::Num9, Key::Num0]);
    player.harness.event(egui::Event::Text("*".into()));
    player.frames(3);
    player.click("Green tea");
    assert_eq!(player.status().turns, 3);
    player.wait_for_all(&[
        "Turn 1: idle",
        "Turn 2: dart",
        "Turn 3: green tea",
        "Dart: 0 left",
    ]);
    player.press(&[Key::Z, Key::Z]);
    player.wait_for("1 left, poison 3");

    let mut player = Player::fighting_built_in("mixed", 1);
    player.press(&[Key::Num3, Key::Num4]);
    player.harness.event(egui::Event::Text("/".into()));
    player.wait_for_all(&["Turn 1: lettuce", "Turn 2: sword", "Bomb: 0 left"]);
}

#[test]
fn the_intent_follows_the_pattern_and_conditions_come_and_go() {
    let mut player = sparring();
    player.wait_for_all(&["Next: fangs · 6 damage, poison 2", "Hero power 5"]);
    assert!(!player.sees("Hero strength"));
    assert!(!player.sees("Hero poison"));

    player.press(&[Key::Num2]);
    player.wait_for_all(&[
        "Next: coil · guard 2",
        "Hero guard 4",
        "Hero poison 1",
        "Hero life 36 / 40",
    ]);
    player.wait_for_all(&["Adder bites Monk.", "Monk blocks 4 of it."]);

    player.press(&[Key::Num2]);
    // The guard that is up now will have dropped by then.
    player.wait_for_all(&[
        "Next: fangs · 6 damage",
        "Hero guard 4",
        "Foe guard 2",
        "Jab: 3 damage",
    ]);
    assert!(!player.sees("Hero poison"));

    player.press(&[Key::Num4]);
    player.wait_for_all(&["Next: coil · lost to stun", "Foe stun 1"]);
    player.press(&[Key::Num6]);
    player.wait_for_all(&["Hero rage 3", "Shout: your rage +1"]);

    Player::fighting_built_in("classic", 1).wait_for("Next: retaliate · 0–36 damage");
}

#[test]
fn a_move_too_large_to_forecast_can_still_be_played() {
    let text = SPARRING.replace(
        "jab = { damage = 'power' }",
        "jab = { damage = '100d1000000' }",
    );
    let mut player = Player::fighting(Scenario::from_toml(&text).unwrap(), 1);
    player.wait_for("Jab: too many outcomes to count");
    player.click("Jab");
    assert_eq!(player.status().fallen, 1);
}

#[test]
fn the_inspector_edits_filters_and_steps_conditions() {
    let mut player = sparring();
    player.harness.set_size(egui::vec2(1280.0, 1600.0));
    player.press(&[Key::I]);
    player.click("Row 1");
    player.enter("rage", "5");
    player.wait_for("rage must be from 0 to 4");
    player.click("Dismiss");

    for (gauge, value) in [("rage", "2"), ("poison", "7"), ("power", "9")] {
        player.enter(gauge, value);
    }
    player.wait_for_all(&["Foe rage 2", "Foe poison 7", "Next: fangs · 10 damage"]);
    player.click("Components");
    player.wait_for_all(&["rage: 2", "power: 9"]);

    player.fill("Filter", "poison > 0");
    assert!(player.sees("Row 1"));
    assert!(!player.sees("Row 0"));
    assert!(!player.sees("Row 2"));
    player.click("Export CSV");
    let table = player.write_to("table.csv");
    assert!(table.contains("\"poison 7, rage 2\""));

    player.click("Systems");
    player.press(&[Key::N; 14]);
    player.wait_for_all(&[
        "afflict (hero)",
        "Monk poison: 0 → 2",
        "Adder poison: 7 → 6",
        "The turn is done",
    ]);
    assert_eq!(player.status().hero_stats.life, 28);
    assert_eq!(player.status().foe_stats.life, 8);

    // Back past the turn and the three edits.
    player.press(&[Key::Z; 4]);
    assert_eq!(
        player.world().lineup(),
        Scenario::from_toml(SPARRING).unwrap().lineup()
    );
}

#[test]
fn each_example_opens_from_the_campaign_with_hints_autoplay_and_a_review() {
    for name in ["The Crypt", "The Marsh", "The Tide Pools", "The Spire"] {
        let mut player = Player::new();
        player.click("Trials");
        player.click(name);
        assert_eq!(player.world().cast().scenario.name(), name);
        player.press(&[Key::A]);
        player.press_until_decided(Key::F);
        let is_won = player.status().outcome == Some(Outcome::Won);
        player.wait_for(if is_won { "Victory!" } else { "Defeat" });
    }

    let mut player = Player::fighting_built_in("marsh", 1);
    player.press(&[Key::H]);
    player.wait_for("★ wins");
    player.press_until_decided(Key::Num2);
    player.wait_for("brace cost");
}

#[test]
fn the_lab_suggests_what_the_hero_can_play() {
    let mut player = sparring_on_screen("Lab");
    player.click("Compare");
    player.fill("Runs", "20");
    player.fill("Seed", "1");
    player.click("Run");
    player.wait_for("\"default\" is the best");
    assert!(player.sees("jab"));
    assert!(player.sees("brace"));
    assert!(!player.sees("careful"));
}

#[test]
fn a_war_shows_conditions_in_its_inspector() {
    let mut player = sparring_on_screen("War");
    player.click("Start the war");
    player.press(&[Key::P, Key::R, Key::I]);
    player.wait_for_all(&["Sort by conditions", "Row 0: Monk"]);
    player.click("Row 0");
    player.wait_for_all(&["uses of dart", "power"]);
}

/// The life bars run back from the components by these changes, so they must add up.
#[test]
fn what_is_animated_adds_up_to_each_change_of_life() {
    let mut world = World::new();
    let reacting =
        ["briar", "fencer", "ogre"].map(|name| format!("tests/data/reactions/{name}.toml"));
    let built_in = ["crypt", "marsh", "mixed", "spire", "fighters"];
    for name in built_in
        .into_iter()
        .chain(reacting.iter().map(String::as_str))
    {
        let scenario = Arc::new(Scenario::open(name).unwrap());
        for run in 0..40 {
            world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run });
            for &choice in scenario.hero_moves().iter().cycle().take(60) {
                if world.can_play(choice) {
                    play_and_check_life_changes(&mut world, choice, &format!("{name}, run {run}"));
                }
            }
        }
    }
}

fn play_and_check_life_changes(world: &mut World, choice: Move, fight: &str) {
    let before = world.status();
    let state_before = world.state();
    world.play(choice).unwrap();

    let mut hero_life = before.hero_stats.life;
    let mut foe_life = before.foe_stats.life;
    for step in steps(world.happenings(), (&before, &state_before), world.cast()) {
        let (who, change) = step.life;
        if who == before.hero {
            hero_life += change;
        } else if who == before.foe {
            foe_life += change;
        }
    }

    let after = world.status();
    assert_eq!(
        hero_life,
        life_reached(after.hero_stats.life, world.cast()),
        "{fight}"
    );
    if after.foe == before.foe {
        assert_eq!(
            foe_life,
            life_reached(after.foe_stats.life, world.cast()),
            "{fight}"
        );
    }
}

#[test]
fn every_icon_is_drawn() {
    for picture in Icon::ALL.map(Picture::of_icon) {
        assert!(matches!(picture, Picture::Asset(_)), "{picture:?}");

        let raster = Art::default().raster(&picture, 32);
        let has_solid_pixel = raster.rgba.chunks(4).any(|pixel| pixel[3] > 128);
        assert!(has_solid_pixel, "{picture:?}");
    }
}
