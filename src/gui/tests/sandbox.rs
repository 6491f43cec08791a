//! A war made with the mouse, and played again from its file.

use egui::Key;

use super::Player;
use super::war::MELEE;
use crate::cli::war_report;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::scenario::terrain::{Area, Tile};
use crate::war::Plan;
use crate::war::runs::WarRuns;

impl Player {
    pub(super) fn drag_over(&mut self, from: [f32; 2], to: [f32; 2]) {
        let from = self.on_screen(from);
        let to = self.on_screen(to);
        self.drag(from, to);
    }

    pub(super) fn enlist(&mut self, tool: &str, creature: &str, from: [f32; 2], to: [f32; 2]) {
        self.click(tool);
        self.fill("Find", creature);
        self.click(&format!("Pick {creature}"));
        self.drag_over(from, to);
    }

    pub(super) fn in_empty_sandbox() -> Self {
        let mut player = Self::at_war_of(MELEE);
        player.press(&[Key::B]);
        player.click("Clear the field");
        assert!(player.sees("needs a regiment of heroes") && !player.sees("Start the war"));
        player
    }

    pub(super) fn saved(&mut self, name: &str) -> Scenario {
        self.click("Save");
        let scenario = Scenario::from_toml(&self.write_to(name)).unwrap();
        // Until the notice has gone from over the field.
        self.frames(60);
        scenario
    }
}

#[test]
fn a_war_is_drawn_changed_saved_and_played_to_the_terminals_checksum() {
    let mut player = Player::in_empty_sandbox();
    player.enlist("+ Heroes", "Knight", [10.0, 30.0], [20.0, 35.0]);
    player.enter("Strategy", "potion if life < 50%; attack");
    // This one comes from another scenario, with other rules.
    player.enlist("+ Arrays", "Skeleton", [100.0, 20.0], [110.0, 40.0]);
    player.wait_for("Arrays  120");
    player.click("Wall");
    player.drag_over([60.0, 0.5], [60.0, 89.5]);
    assert!(player.sees("starts cut off"));
    player.press(&[Key::Z]);
    assert!(!player.sees("starts cut off"));
    player.press(&[Key::Y]);
    player.click("Bridge");
    player.drag_over([54.0, 50.0], [66.0, 50.0]);

    player.click("Select");
    player.drag_over([15.0, 32.0], [25.0, 42.0]);
    player.drag_over([30.0, 45.0], [30.0, 50.0]);
    player.wait_for("Heroes  60");
    let armies = player.saved("mine.toml").armies.unwrap();
    assert_eq!(armies.regiments[0][0].area, Area([20..30, 40..50]));
    assert_eq!(
        armies.regiments[0][0].strategy.as_ref().unwrap().text,
        "potion if life < 50%; attack"
    );
    let tiles = [[60, 10], [60, 50], [40, 50]]
        .map(|cell| armies.terrain.tiles[armies.terrain.index_at(cell)]);
    assert_eq!(tiles, [Tile::Wall, Tile::Crossing, Tile::Ground]);

    player.fight_it_out();
    let report = war_report(&[player.file("mine.toml").to_str().unwrap(), "--seed=1"]);
    assert!(report["ending"] == "won" && player.sees(report["checksum"].as_str().unwrap()));

    // Back in the sandbox its steps are still there, and opening a file is one more.
    player.press(&[Key::B, Key::Z]);
    player.wait_for("Heroes  30");
    player.open(player.file("mine.toml"));
    player.wait_for("Heroes  60");
    player.press(&[Key::Z]);
    player.wait_for("Heroes  30");
}

#[test]
fn clearing_the_field_lets_go_of_the_selected_regiment() {
    let mut player = Player::in_empty_sandbox();
    player.enlist("+ Heroes", "Knight", [10.0, 30.0], [20.0, 35.0]);
    assert!(player.sees("Remove the regiment"));
    player.click("Clear the field");
    assert!(player.sees("needs a regiment of heroes"));
    assert!(!player.sees("Remove the regiment"));
}

#[test]
fn the_experiments_are_the_terminals_and_can_be_cancelled() {
    let mut player = Player::in_empty_sandbox();
    player.enlist("+ Heroes", "Rabbit", [60.0, 40.0], [65.0, 44.0]);
    player.enlist("+ Arrays", "Scuba", [68.0, 40.0], [71.0, 42.0]);
    let plan = Plan::of_regiments(player.saved("small.toml"), 1).unwrap();
    player.click("Wall");
    player.click("Run 100 times");
    let wins = WarRuns::play(&plan, 100, plan.default_max_ticks(), &Progress::default())
        .unwrap()
        .wins();
    player.wait_for(&format!("The heroes win {wins} of 100 wars"));

    player.click("Find the balance");
    player.wait_for("The balance is at");
    let found = player.labels("The balance is at").remove(0);
    player.click("Use these sizes");
    player.wait_for(&format!("Heroes  {},", found.split(' ').nth(4).unwrap()));

    player.press(&[Key::B]);
    player.click("Horde");
    player.click("Find the balance");
    player.click("Cancel");
    player.wait_for("Cancelled");
}
