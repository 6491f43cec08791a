//! The inspector in a duel.

use bevy::prelude::*;
use egui::Key;
use serde_json::Value;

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

fn inspecting_built_in(name: &str) -> Player {
    inspecting(Scenario::open(name).unwrap())
}

fn ids_in_view(player: &Player) -> Vec<u32> {
    let id_in = |label: &String| {
        let (id, _) = label.strip_prefix("Row ")?.split_once(':')?;
        id.parse().ok()
    };
    player.labels("Row ").iter().filter_map(id_in).collect()
}

#[test]
fn the_table_sorts_and_filters() {
    let mut player = inspecting_built_in("classic");
    assert_eq!(ids_in_view(&player), [0, 1, 2, 3, 4, 5, 6]);

    player.click("Sort by life");
    assert_eq!(ids_in_view(&player), [0, 1, 3, 2, 4, 5, 6]);

    player.click("Sort by name");
    player.click("Sort by name");
    assert_eq!(ids_in_view(&player), [4, 0, 5, 1, 2, 6, 3]);

    player.fill("Filter", "DE and life < 700");
    assert_eq!(ids_in_view(&player), [4]);

    player.fill("Filter", "lief < 3");
    assert!(player.sees("did you mean \"life\""));
    assert!(ids_in_view(&player).is_empty());
}

#[test]
fn a_large_table_lays_out_only_what_is_in_view_and_sorts_in_the_background() {
    let text = "array = [
        { creature = 'Dragon', count = 50_000 },
        { creature = 'Dragon', life = 3 },
        { creature = 'Dragon', count = 9 },
    ]";
    let mut player = inspecting(Scenario::from_toml(text).unwrap());
    assert!(player.sees("50,011 creatures"));
    assert!(ids_in_view(&player).len() < 20);

    player.press(&[Key::End]);
    assert_eq!(ids_in_view(&player).last(), Some(&50_010));

    player.click("Sort by life");
    player.wait_until("the order", |player| {
        ids_in_view(player).starts_with(&[50_001, 0, 1])
    });
}

#[test]
fn each_stat_names_the_template_that_gave_it() {
    let mut player = inspecting_built_in("fighters");
    player.click("Row 3");
    for origin in ["30 from Ace", "9 from Fighter", "0 by default"] {
        assert!(player.sees(origin), "{origin}");
    }
}

#[test]
fn a_newly_registered_component_shows_and_the_dead_stay_readable() {
    #[derive(Component, Reflect)]
    struct Hat {
        feathers: u8,
    }

    let mut player = inspecting_built_in("fighters");
    let world = player.world();
    let registry = world.resource::<AppTypeRegistry>();
    registry.write().register::<Hat>();
    let foe = world.resource::<DwemthysArray>().head().unwrap();
    world.entity_mut(foe).insert(Hat { feathers: 3 });

    player.click("Row 1");
    player.click("Components");
    while player.status().fallen == 0 {
        player.press(&[Key::Num1]);
    }
    assert!(player.sees("Hat") && player.sees("feathers: 3"));
    assert!(player.sees("dead"));

    player.click("Plots");
    assert!(player.sees("Totals, by turn"));
}

#[test]
fn stepping_shows_each_system_and_ends_as_a_whole_turn_would() {
    let mut player = inspecting_built_in("skirmish");
    player.click("Systems");
    player.press(&[Key::N]);
    assert!(player.sees("make_move") && player.sees("Rabbit weapon: 0 → 13"));
    assert!(!player.sees("retaliate"));

    player.press(&[Key::N; 7]);
    assert!(player.sees("The turn is done") && player.sees("[Your enemy hit with"));

    // A move finishes a turn that is half stepped through.
    player.press(&[Key::N, Key::N, Key::Num1]);
    let mut twin = Player::fighting_built_in("skirmish", 1);
    twin.press(&[Key::Num1; 3]);
    assert_eq!(player.status(), twin.status());
    assert_eq!(player.world().ledger().trace, twin.world().ledger().trace);
}

#[test]
fn edits_keep_the_limits_touch_one_creature_and_save_export_and_rewind() {
    let mut player = inspecting_built_in("fighters");
    let first_lineup = player.world().lineup();

    player.click("Row 1");
    player.enter("life", "0");
    player.wait_for("life must be from 1");
    player.click("Dismiss");

    player.enter("life", "1,000");
    assert!(player.sees("Row 1: Fighter, life 1000"));
    assert!(player.sees("Row 2: Fighter, life 12"));
    assert!(player.sees("edited"));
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
    let edited_lineup = player.world().lineup();

    player.click("Export CSV");
    let sheet = player.write_to("table.csv");
    let rows: Vec<&str> = sheet.lines().collect();
    assert_eq!(rows.len(), 5);
    assert_eq!(rows[2], "1,Fighter,array,3,1000,1,9,4,0,Powder | Powder");
    assert_eq!(rows[4], "4,TeethDeer,array,2,655,192,19,109,0,");

    player.click("Export scenario");
    let exported = Scenario::from_toml(&player.write_to("now.toml")).unwrap();
    let scenario = &player.world().cast().scenario;
    assert_eq!(
        exported.fingerprint(),
        scenario.fingerprint_of(&edited_lineup)
    );

    player.press(&[Key::S]);
    let save = Save::parse(&player.write_to("fight.json"), &Progress::default()).unwrap();
    let mut restored = World::new();
    save.restore(&mut restored);
    assert_eq!(restored.lineup(), edited_lineup);

    player.press(&[Key::Z; 6]);
    assert_eq!(player.world().lineup(), first_lineup);
}

const MONK_AND_ADDERS: &str = "
hero = 'Monk'
array = [{ creature = 'Adder', count = 3 }]
rules = { magick = false }
moves = { jab = { damage = 4 }, dart = { poison = 9 }, nip = { damage = 2 } }
[creatures]
Monk = { life = 50, moves = ['jab', 'dart'] }
Adder = { life = 7, moves = ['nip'] }";

#[test]
fn a_duel_is_grouped_counted_and_timed_too() {
    let mut player = inspecting(Scenario::from_toml(MONK_AND_ADDERS).unwrap());
    player.click("ECS");
    player.press(&[Key::Num1, Key::Num1, Key::Num2]);
    let times = player.exported("Export the times");
    let is_last_bite = |row: &Value| row["turn"] == 3 && row["system"] == "bite (foe)";
    assert!(times.iter().any(is_last_bite));

    player.click("Kills");
    let rows = player.exported("Export CSV");
    let totals = |by: &str| {
        let of_move = || rows.iter().filter(|row| row["move"] == by);
        ["hits", "damage", "kills"].map(|column| sum(of_move(), column))
    };
    assert_eq!(totals("jab"), [2, 7, 1]);
    assert_eq!(totals("poison"), [1, 7, 1]);
    assert_eq!(totals("nip"), [3, 6, 0]);
    assert_eq!(player.status().hero_stats.life, 44);

    player.click("Groups");
    assert!(player.sees("Monk · 1 · 44 · 44.0 · 44"));
    assert!(player.sees("Adder · 1 · 7 · 7.00 · 7"));
    let course = player.exported("Export the course");
    let of_adders = course.iter().filter(|row| row["kind"] == "Adder");
    let counts: Vec<_> = of_adders.map(|row| &row["count"]).collect();
    assert_eq!(counts, [3, 3, 2, 1]);

    player.click("Histogram");
    assert!(player.sees("Histogram of 2"));
    player.press(&[Key::Z]);
    assert!(player.sees("Histogram of 3"));
}
