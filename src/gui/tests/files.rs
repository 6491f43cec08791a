//! The files that the window reads and writes: progress, scenarios, saves and exports.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::Player;
use crate::gui::shared::file_dialog::{AskForNamedFile, FilePurpose};

#[test]
fn a_win_opens_the_next_level_for_good() {
    let mut player = Player::new();
    player.click("Trials");
    assert!(player.sees("2. The Last Digit: Locked"));
    player.press(&[Key::Enter, Key::Num1, Key::Z]);
    while player.status().outcome.is_none() {
        player.press(&[Key::Num1]);
    }
    player.wait_for("Victory!");
    let turns = player.status().turns;

    let mut player = player.restart();
    assert!(!player.sees("Continue"));
    player.click("Trials");
    assert!(player.sees(&format!("1. Terribly Sorry: {turns} turns, rewound")));
    assert!(!player.sees("2. The Last Digit: Locked"));
}

#[test]
fn format_1_progress_and_saves_still_open() {
    let progress = include_str!("../../../tests/data/format-1/progress.json");
    let save = include_str!("../../../tests/data/format-1/save.json");
    let mut player = Player::with_files(&[("progress.json", progress), ("autosave.json", save)]);
    player.wait_for("Continue");
    player.click("Trials");
    assert!(player.sees("1. Terribly Sorry: 13 turns, rewound"));
    player.press(&[Key::Escape]);
    player.click("Continue");
    assert!(player.sees("Turn 5") && player.sees("edited, rewound"));
}

#[test]
fn damaged_or_newer_files_are_reported_and_left_as_they_were() {
    let files = [
        ("progress.json", r#"{"dwemthy":"progress","format":2}"#),
        ("autosave.json", "{\"dwem"),
    ];
    let mut player = Player::with_files(&files);
    player.wait_for("damaged");
    assert!(player.sees("newer dwemthy"));
    player.click("Reduce motion");
    player.click("The classic array");
    player.press(&[Key::Num3]);
    player.frames(10);
    let player = player.restart();
    for (name, text) in files {
        assert_eq!(player.read(name), text);
    }
}

#[test]
fn a_scenario_saved_again_reloads_and_a_broken_one_keeps_the_fight() {
    let text = |life: &str| {
        format!("array = [{{ creature = 'Dragon', weapon = 0, strength = 1, life = {life} }}]")
    };
    let mut player = Player::with_files(&[("mine.toml", &text("500"))]);
    player.open(player.file("mine.toml"));
    player.wait_for("Foe life 500 / 500");
    player.press(&[Key::Num3]);

    std::fs::write(player.file("mine.toml"), text("0")).unwrap();
    player.wait_for("life must be from 1");
    assert!(player.sees("mine.toml, line 1"));
    assert_eq!(player.status().turns, 1);
    std::fs::write(player.file("mine.toml"), text("7777")).unwrap();
    player.wait_for("Foe life 7,777 / 7,777");
    assert!(!player.sees("life must be"));
}

#[test]
fn no_export_replaces_a_file_that_was_read() {
    let scenario = "bestiary = 'mine.csv'\narray = [{ creature = 'Orc' }]";
    let sheet = "name,life,strength,charisma,weapon\nOrc,50,1,1,1\n";
    let mut player = Player::with_files(&[("mine.toml", scenario), ("mine.csv", sheet)]);
    player.open(player.file("mine.toml"));
    player.wait_for("Foe life 50");
    player.press(&[Key::I]);
    for (button, name) in [
        ("Export CSV", "mine.csv"),
        ("Export scenario", "./mine.toml"),
    ] {
        player.click(button);
        player.answer(name);
        player.wait_for("would overwrite the input");
        player.click("Dismiss");
    }
    assert_eq!(player.read("mine.toml"), scenario);
    assert_eq!(player.read("mine.csv"), sheet);
}

#[test]
fn exports_that_take_the_suggested_name_lose_none() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::I]);
    let mut exports = Vec::new();
    for name in ["view.toml", "view-2.toml", "view-3.toml"] {
        player.press(&[Key::Num3]);
        let suggested = player.file("view.toml").display().to_string();
        player.send(AskForNamedFile {
            purpose: FilePurpose::ExportScenario,
            name: suggested,
        });
        player.press(&[Key::Enter]);
        player.wait_for(&format!("Wrote {}", player.file(name).display()));
        exports.push((name, player.read(name)));
    }
    for (name, text) in exports {
        assert_eq!(player.read(name), text);
    }
}

#[test]
fn an_export_replaces_a_file_only_when_told_to() {
    let mut player = Player::with_files(&[("old.csv", "precious")]);
    player.click("The classic array");
    player.press(&[Key::I]);
    player.click("Export CSV");
    player.answer("old.csv");
    player.wait_for("This file exists");

    // However often Enter is pressed.
    player.press(&[Key::Enter; 4]);
    player.frames(2);
    assert!(player.sees("This file exists"));
    player.press(&[Key::Escape]);
    assert!(player.harness.query_by_label("Browse…").is_none());
    assert_eq!(player.read("old.csv"), "precious");

    player.click("Export CSV");
    player.answer("old.csv");
    player.frames(2);
    player.click("Replace it");
    player.wait_for("Wrote ");
    assert!(player.read("old.csv").contains("Rabbit"));
}

#[test]
fn saving_over_another_fight_keeps_it_and_says_so() {
    let other = include_str!("../../../tests/data/format-1/save.json");
    let mut player = Player::with_files(&[("fight.json", other)]);
    player.click("The classic array");
    player.press(&[Key::S]);
    assert_ne!(player.write_to("fight.json"), other);
    assert!(player.sees("held another fight"));
    assert_eq!(player.read("fight.json.1.bak"), other);
}

#[test]
fn a_trial_asks_before_it_replaces_a_fight() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::Num3, Key::Escape]);
    for (answer, turns) in [("Go back to it", 1), ("Start the new one", 0)] {
        player.click("Trials");
        player.click("1. Terribly Sorry");
        player.click(answer);
        player.frames(2);
        assert_eq!(player.status().turns, turns);
        player.press(&[Key::Escape]);
    }
}

#[test]
fn a_win_out_of_order_opens_the_trial_after_it() {
    let win = r#"{"turns":9,"life":1,"marks":{"rewound":false,"hinted":false,"autoplayed":false}}"#;
    let progress = format!(r#"{{"dwemthy":"progress","format":1,"levels":{{"02-crabs":{win}}}}}"#);
    let mut player = Player::with_files(&[("progress.json", &progress)]);
    player.click("Trials");
    let locked = player.harness.query_all_by_label_contains(": Locked");
    assert_eq!(locked.count(), 9);
}
