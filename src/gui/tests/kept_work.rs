//! The Lab's edits and the sandbox's drafts outlast every way out, and every other scenario.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::prelude::Update;
use egui::Key;
use tempfile::TempDir;

use super::Player;
use super::lab::lab_with_pond;
use crate::gui::shared::exit::Interrupt;

const CHANGES: &str = "Changes, one to a line";
const STORED_LAB: &str = include_str!("../../../tests/data/kept-work-1/lab.json");
const STORED_SANDBOX: &str = include_str!("../../../tests/data/kept-work-1/sandbox.json");

#[derive(Clone, Copy, Debug)]
enum WayOut {
    /// As the close button, Cmd-Q and a lost GPU do.
    Dropping,
    Signal,
    Panic,
}

impl Player {
    fn leave_by(mut self, way: WayOut) -> TempDir {
        match way {
            WayOut::Dropping => self.close(),
            WayOut::Signal => {
                self.world().resource::<Interrupt>().0.cancel();
                self.frames(2);
                // A hung GPU would keep it from being dropped.
                std::mem::forget(self.harness);
                self.home
            }
            WayOut::Panic => {
                let mut harness = self.harness;
                let crash = AssertUnwindSafe(move || {
                    let app = harness.state_mut();
                    app.add_systems(Update, || -> () { panic!("a bug") });
                    app.update();
                });
                assert!(catch_unwind(crash).is_err());
                self.home
            }
        }
    }

    /// From the title screen.
    fn go_to_sandbox(&mut self) {
        self.click("War");
        self.press(&[Key::B]);
    }

    /// Ends the typing too, so that keys are hotkeys again.
    fn name_draft(&mut self, title: &str) {
        self.enter("Title", title);
    }
}

#[test]
fn every_way_out_keeps_the_last_key_typed_in_the_lab() {
    for way in [WayOut::Dropping, WayOut::Signal, WayOut::Panic] {
        let mut player = lab_with_pond();
        // No write falls due, so only the one at the end can keep it.
        player.stop_the_clock();
        player.fill("Runs", "300");
        player.fill(CHANGES, "Frog.life=90");

        let mut player = Player::at_title(player.leave_by(way));
        player.click("Lab");
        player.wait_for_field_with("Frog.life=90");
        assert!(player.has_field_with("Pond"), "{way:?}");
        player.click("▶ Play it");
        player.frames(3);
        assert_eq!(player.status().foe_stats.life, 90, "{way:?}");
    }
}

#[test]
fn the_labs_changes_stay_with_their_scenario_until_they_are_saved() {
    let mut player = lab_with_pond();
    player.fill(CHANGES, "Frog.life=90");
    let other = "name = 'Other'\narray = ['Dragon']";
    std::fs::write(player.file("other.toml"), other).unwrap();
    player.open(player.file("other.toml"));
    player.wait_for_field_with("Other");
    assert!(!player.has_field_with("Frog.life=90"));

    let mut player = player.restart();
    player.click("Lab");
    player.wait_for_field_with("Other");
    player.open(player.file("pond.toml"));
    player.wait_for_field_with("Frog.life=90");

    player.click("Save the changes");
    player.wait_for("Wrote ");
    let mut player = player.restart();
    player.click("Lab");
    player.wait_for_field_with("Pond");
    assert!(!player.read("lab.json").contains("Frog.life=90"));
}

#[test]
fn the_labs_changes_outlast_their_scenarios_absence() {
    let mut player = lab_with_pond();
    player.fill(CHANGES, "Frog.life=90");
    let mut player = player.restart();
    std::fs::rename(player.file("pond.toml"), player.file("away.toml")).unwrap();
    player.click("Lab");
    player.wait_for("kept for when it opens again: Frog.life=90");
    player.fill(CHANGES, "Rabbit.life=3");

    let mut player = player.restart();
    std::fs::rename(player.file("away.toml"), player.file("pond.toml")).unwrap();
    player.click("Lab");
    player.wait_for_field_with("Rabbit.life=3");
    player.open(player.file("pond.toml"));
    player.wait_for_field_with("Frog.life=90");
}

#[test]
fn every_way_out_keeps_a_draft_that_cannot_be_played() {
    for way in [WayOut::Dropping, WayOut::Signal, WayOut::Panic] {
        let mut player = Player::in_empty_sandbox();
        player.enlist("+ Heroes", "Knight", [10.0, 30.0], [20.0, 35.0]);
        player.stop_the_clock();
        // It is still being typed.
        player.fill("Title", "Half done");

        let mut player = Player::at_title(player.leave_by(way));
        player.click("War");
        player.wait_for("Your draft \"Half done\" is in the sandbox");
        player.frames(60);
        player.press(&[Key::B]);
        player.wait_for("needs a regiment of arrays");
        assert!(player.has_field_with("Half done"), "{way:?}");

        player.frames(10);
        player.enlist("+ Arrays", "Skeleton", [100.0, 20.0], [110.0, 40.0]);
        player.wait_for("Heroes  30");
        player.wait_for("Start the war");
    }
}

#[test]
fn a_draft_that_another_war_replaces_is_kept_until_it_is_discarded() {
    let mut player = Player::in_empty_sandbox();
    player.name_draft("First");
    std::fs::write(player.file("other.toml"), "array = ['Dragon']").unwrap();
    player.open(player.file("other.toml"));
    player.wait_for("Go back to First");
    player.name_draft("Second");

    // Undo crosses into the first draft, and leaves each of the two in one place.
    player.press(&[Key::Z, Key::Z]);
    assert!(player.has_field_with("First") && !player.sees("Go back to"));
    player.press(&[Key::Y, Key::Y]);

    let mut player = player.restart();
    player.go_to_sandbox();
    player.wait_for_field_with("Second");
    player.click("Go back to First");
    player.wait_for("needs a regiment of heroes");
    player.click("Discard…");
    player.click("Discard Second for good");

    let mut player = player.restart();
    player.go_to_sandbox();
    player.wait_for_field_with("First");
    assert!(!player.sees("Go back to"));
}

#[test]
fn looking_without_editing_stores_nothing() {
    let mut player = Player::new();
    player.click("Lab");
    player.press(&[Key::Escape]);
    player.go_to_sandbox();
    player.wait_for("Clear the field");
    let home = player.close();
    for name in ["lab.json", "sandbox.json"] {
        assert!(!home.path().join(name).exists(), "{name}");
    }
}

#[test]
fn damaged_or_newer_work_is_reported_and_never_written_over() {
    let newer_lab = r#"{"dwemthy":"lab","format":2}"#;
    let damaged_sandbox = r#"{"dwemthy":"sandbox","format":1,"draft":{"na"#;
    let mut player =
        Player::with_files(&[("lab.json", newer_lab), ("sandbox.json", damaged_sandbox)]);
    player.wait_for("not a sandbox file, or a damaged one");
    assert!(player.sees("from a newer dwemthy"));

    let mut player = player.restart();
    assert_eq!(player.read("lab.json"), newer_lab);
    assert_eq!(player.read("sandbox.json"), damaged_sandbox);
    player.click("Dismiss");
    player.go_to_sandbox();
    player.name_draft("New");
    player.wait_for("sandbox.json.1.bak");
    assert_eq!(player.read("sandbox.json.1.bak"), damaged_sandbox);
    assert!(player.restart().read("sandbox.json").contains("New"));
}

#[test]
fn another_windows_work_is_kept_as_a_backup() {
    let mut player = Player::new();
    let theirs = STORED_LAB;
    std::fs::write(player.file("lab.json"), theirs).unwrap();
    player.click("Lab");
    player.fill(CHANGES, "Rabbit.life=3");
    player.wait_for("lab.json.1.bak");
    assert_eq!(player.read("lab.json.1.bak"), theirs);
}

#[test]
fn work_stored_in_format_1_still_opens() {
    let mut player =
        Player::with_files(&[("lab.json", STORED_LAB), ("sandbox.json", STORED_SANDBOX)]);
    player.click("Lab");
    player.wait_for_field_with("Rabbit.life=25");
    assert!(player.has_field_with("Rabbit.bombs=0..5"));

    player.press(&[Key::Escape]);
    player.go_to_sandbox();
    player.wait_for("Heroes  12");
    player.click("Go back to No foes yet");
    player.wait_for("needs a regiment of arrays");
}
