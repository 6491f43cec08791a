use bevy::prelude::*;
use egui::Key;
use egui_kittest::kittest::{NodeT, Queryable};

use super::Player;
use super::war::sum;
use crate::battle::{Battle, BattleInternals, DwemthysArray};
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::Scenario;

fn inspecting(scenario: Scenario) -> Player {
    let mut player = Player::fighting(scenario, 1);
    player.press(&[Key::I]);
    player.frames(2);
    player
}

/// The ids of the rows in view.
fn rows(player: &Player) -> Vec<u32> {
    let id = |label: String| label.strip_prefix("Row ")?.split(':').next()?.parse().ok();
    player
        .harness
        .query_all_by_label_contains("Row ")
        .filter_map(|row| id(row.accesskit_node().label()?))
        .collect()
}

#[test]
fn the_table_sorts_and_filters() {
    let mut player = inspecting(Scenario::open("classic").unwrap());
    assert_eq!(rows(&player), [0, 1, 2, 3, 4, 5, 6]);
    player.click("Sort by life");
    assert_eq!(rows(&player), [0, 1, 3, 2, 4, 5, 6]);
    player.click("Sort by name");
    player.click("Sort by name");
    assert_eq!(rows(&player), [4, 0, 5, 1, 2, 6, 3]);
    player.fill("Filter", "DE and life < 700");
    assert_eq!(rows(&player), [4]);
    player.fill("Filter", "lief < 3");
    assert!(player.sees("did you mean \"life\"") && rows(&player).is_empty());
}

#[test]
fn a_large_table_lays_out_only_what_is_in_view_and_sorts_in_the_background() {
    let text = "array = [{ creature = 'Dragon', count = 50_000 }, { creature = 'Dragon', life = 3 }, { creature = 'Dragon', count = 9 }]";
    let mut player = inspecting(Scenario::from_toml(text).unwrap());
    assert!(rows(&player).len() < 20 && player.sees("50,011 creatures"));
    player.press(&[Key::End]);
    assert_eq!(rows(&player).last(), Some(&50_010));
    player.click("Sort by life");
    player.wait_until("the order", |player| {
        rows(player).starts_with(&[50_001, 0, 1])
    });
}

#[test]
fn a_newly_registered_component_shows_and_the_dead_stay_readable() {
    #[derive(Component, Reflect)]
    struct Hat {
        feathers: u8,
    }
    let mut player = inspecting(Scenario::open("fighters").unwrap());
    player
        .world()
        .resource::<AppTypeRegistry>()
        .write()
        .register::<Hat>();
    let foe = player.world().resource::<DwemthysArray>().head().unwrap();
    player.world().entity_mut(foe).insert(Hat { feathers: 3 });
    player.click("Row 3");
    assert!(
        player.sees("30 from Ace") && player.sees("9 from Fighter") && player.sees("0 by default")
    );
    player.click("Row 1");
    player.click("Components");
    while player.status().fallen == 0 {
        player.press(&[Key::Num1]);
    }
    assert!(player.sees("Hat") && player.sees("feathers: 3") && player.sees("dead"));
    player.click("Plots");
    assert!(player.sees("Totals, by turn"));
}

#[test]
fn stepping_shows_each_system_and_ends_as_a_whole_turn_would() {
    let mut player = inspecting(Scenario::open("skirmish").unwrap());
    player.click("Systems");
    player.press(&[Key::N]);
    assert!(
        player.sees("make_move")
            && player.sees("Rabbit weapon: 0 → 13")
            && !player.sees("retaliate")
    );
    player.press(&[Key::N; 7]);
    assert!(player.sees("The turn is done") && player.sees("[Your enemy hit with"));
    // A move finishes a turn that is half stepped through.
    player.press(&[Key::N, Key::N, Key::Num1]);
    let mut twin = Player::fighting_built_in("skirmish", 1);
    twin.press(&[Key::Num1; 3]);
    assert_eq!(
        (player.status(), player.world().ledger().trace),
        (twin.status(), twin.world().ledger().trace)
    );
}

#[test]
fn edits_keep_the_limits_touch_one_creature_and_save_export_and_rewind() {
    let mut player = inspecting(Scenario::open("fighters").unwrap());
    let start = player.world().lineup();
    player.click("Row 1");
    player.enter("life", "0");
    player.wait_for("life must be from 1");
    player.click("Dismiss");
    player.enter("life", "1,000");
    assert!(
        player.sees("Row 1: Fighter, life 1000")
            && player.sees("Row 2: Fighter, life 12")
            && player.sees("edited")
    );
    assert!(player.sees("Bomb: 0–87 damage, kill 0%"));
    player.enter("cargo", "Powder | Powder");
    player.enter("place", "3");
    player.click("Row 2");
    player.click("Remove from the queue");
    player.click("Spawn");
    player.fill("Template", "TeethDeer");
    player.fill("Place in the queue", "2");
    player.click("Spawn it");
    player.press(&[Key::Num3]);

    player.click("Export CSV");
    let sheet = player.write_to("table.csv");
    assert_eq!(
        sheet.lines().skip(2).step_by(2).collect::<Vec<_>>(),
        [
            "1,Fighter,array,3,1000,1,9,4,0,Powder | Powder",
            "4,TeethDeer,array,2,655,192,19,109,0,"
        ]
    );
    player.click("Export scenario");
    let (exported, now) = (
        Scenario::from_toml(&player.write_to("now.toml")).unwrap(),
        player.world().lineup(),
    );
    assert_eq!(
        exported.fingerprint(),
        player.world().cast().scenario.fingerprint_of(&now)
    );

    player.press(&[Key::S]);
    let mut world = World::new();
    Save::parse(&player.write_to("fight.json"), &Progress::default())
        .unwrap()
        .restore(&mut world);
    assert_eq!(world.lineup(), now);
    player.press(&[Key::Z; 6]);
    assert_eq!(player.world().lineup(), start);
}

#[test]
fn a_duel_is_grouped_counted_and_timed_too() {
    let text = "hero = 'Monk'\narray = [{ creature = 'Adder', count = 3 }]\nrules = { magick = false }\n\
        moves = { jab = { damage = 4 }, dart = { poison = 9 }, nip = { damage = 2 } }\n\
        creatures = { Monk = { life = 50, moves = ['jab', 'dart'] }, Adder = { life = 7, moves = ['nip'] } }";
    let mut player = inspecting(Scenario::from_toml(text).unwrap());
    player.click("ECS");
    player.press(&[Key::Num1, Key::Num1, Key::Num2]);
    let times = player.exported("Export the times");
    assert!(
        times
            .iter()
            .any(|row| row["turn"] == 3 && row["system"] == "bite (foe)")
    );

    player.click("Kills");
    let tolls = player.exported("Export CSV");
    let toll = |by: &str| {
        ["hits", "damage", "kills"]
            .map(|column| sum(tolls.iter().filter(|row| row["move"] == by), column))
    };
    assert_eq!(
        [toll("jab"), toll("poison"), toll("nip")],
        [[2, 7, 1], [1, 7, 1], [3, 6, 0]]
    );
    assert_eq!(player.status().hero_stats.life, 44);

    player.click("Groups");
    assert!(player.sees("Monk · 1 · 44 · 44.0 · 44") && player.sees("Adder · 1 · 7 · 7.00 · 7"));
    let course = player.exported("Export the course");
    let adders: Vec<_> = course
        .iter()
        .filter(|row| row["kind"] == "Adder")
        .map(|row| &row["count"])
        .collect();
    assert_eq!(adders, [3, 3, 2, 1]);
    player.click("Histogram");
    assert!(player.sees("Histogram of 2"));
    player.press(&[Key::Z]);
    assert!(player.sees("Histogram of 3"));
}
