//! A war made with the mouse, and played again from its file.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable};

use super::Player;
use super::war::MELEE;
use crate::cli::war_report;
use crate::progress::Progress;
use crate::rules::Side;
use crate::scenario::terrain::{Area, Tile};
use crate::scenario::{Order, Scenario};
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

    /// Types a value into a number that could be dragged.
    #[track_caller]
    fn set_number(&mut self, label: &str, value: i32) {
        let is_number = |node: &Node| node.accesskit_node().role() == Role::SpinButton;
        let Some(field) = self.harness.query_all_by_label(label).find(is_number) else {
            panic!("no number {label:?}");
        };
        field.focus();
        self.frames(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(value.to_string()));
        self.press(&[Key::Enter]);
    }

    fn right_click_on_cell(&mut self, cell: [f32; 2]) {
        let pos = self.on_screen(cell);
        self.harness.event(Event::PointerMoved(pos));
        self.frames(1);
        let events = [true, false].map(|pressed| Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.input_mut().events.extend(events);
        self.frames(3);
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
fn a_draft_is_commanded_at_once_and_is_there_afterwards() {
    let mut player = Player::in_empty_sandbox();
    player.enlist("+ Heroes", "Knight", [10.0, 30.0], [20.0, 35.0]);
    player.enlist("+ Arrays", "Skeleton", [100.0, 20.0], [110.0, 40.0]);
    player.wait_for("Arrays  120");

    player.press(&[Key::C]);
    player.wait_for("You win if");
    player.leave_briefing();
    player.wait_for("30, holding");

    player.click("‹ Back");
    player.wait_for("Clear the field");
    player.wait_for("Arrays  120");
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

#[test]
fn clearing_the_field_forgets_the_old_story_and_hero() {
    let mut player = Player::in_empty_sandbox();
    player.click("Copy a battle");
    player.click("The Pass");
    assert!(player.has_field_with("The Pass"));

    player.click("Clear the field");
    assert!(player.has_field_with("Untitled"));
    player.enlist("+ Heroes", "Slinger", [10.0, 30.0], [20.0, 35.0]);
    player.enlist("+ Arrays", "Scuba", [68.0, 40.0], [71.0, 42.0]);
    let saved = player.saved("cleared.toml");
    assert_eq!(
        (&saved.blueprint.story, &saved.blueprint.tip),
        (&None, &None)
    );
    assert_eq!(&*saved.hero.name, "Slinger");
    assert_eq!(&*saved.foes().next().unwrap().name, "Scuba Argentine");
}

#[test]
fn no_two_creatures_on_offer_have_one_name() {
    let paladin = "[creatures]\nPaladin = { extends = 'Ranger', name = 'Knight' }";
    let mut player = Player::at_war_of(&MELEE.replace("[creatures]", paladin));
    player.press(&[Key::B]);
    player.click("+ Heroes");
    player.fill("Find", "Knight");
    let mut offered = player.labels("Pick Knight");
    offered.sort();
    assert_eq!(offered, ["Pick Knight", "Pick Knight (Paladin)"]);
}

#[test]
fn a_creatures_stats_traits_and_range_are_changed() {
    let mut player = Player::in_empty_sandbox();
    player.enlist("+ Arrays", "Troll", [100.0, 20.0], [110.0, 40.0]);
    player.enlist("+ Heroes", "Brawler", [10.0, 30.0], [20.0, 35.0]);
    player.click("Edit Brawler");
    player.set_number("Life", 77);
    player.set_number("Range", 12);
    player.enter("ac", "19");
    player.fill("Damage", "2d6 + rgae");
    assert!(player.sees("did you mean \"rage\""));
    player.enter("Damage", "2d6 + rage");

    let saved = player.saved("strong.toml");
    let brawler = &saved.armies.as_ref().unwrap().regiments[0][0].groups[0].creature;
    assert_eq!(brawler.stats.life, 77);
    assert_eq!(brawler.profile.traits[0].to_string(), "19");
    assert_eq!(saved.rulebook().longest_range(&brawler.profile.moves), 12);
    assert!(player.read("strong.toml").contains("2d6 + rage"));
}

#[test]
fn a_battle_gets_its_goal_zone_pace_briefing_cover_and_orders() {
    let mut player = Player::in_empty_sandbox();
    player.enlist("+ Arrays", "Troll", [100.0, 20.0], [110.0, 40.0]);
    player.enlist("+ Heroes", "Knight", [10.0, 30.0], [20.0, 35.0]);
    player.right_click_on_cell([50.5, 60.5]);
    player.right_click_on_cell([105.0, 30.0]);
    player.click("Zone");
    player.drag_over([5.0, 20.0], [40.0, 70.0]);
    player.click("Goal");
    player.drag_over([60.0, 70.0], [70.0, 80.0]);
    player.click("arrays");
    player.set_number("Goal for", 9);
    player.click("Own pace");
    player.set_number("Ticks a second", 7);
    player.fill("Briefing", "Trolls again.");
    player.fill("Hint", "Go round.");
    player.click("Hill");
    player.enter("New trait", "cover");
    player.set_number("Adds to cover", -3);

    let saved = player.saved("battle.toml");
    assert_eq!(saved.blueprint.story.as_deref(), Some("Trolls again."));
    assert_eq!(saved.blueprint.tip.as_deref(), Some("Go round."));
    let cover = saved
        .rulebook()
        .traits
        .iter()
        .position(|key| key == "cover");
    let armies = saved.armies.unwrap();
    assert_eq!(armies.zone, Some(Area([5..40, 20..70])));
    assert_eq!(armies.pace, Some(7));
    let orders = Order::list_text(&armies.regiments[0][0].orders, &|place| {
        armies.name_at(place)
    });
    assert_eq!(orders, "go 50,60; attack Troll");
    let mut kinds = armies.terrain.kinds.iter();
    assert!(kinds.any(|kind| kind.added_to(cover.unwrap()) == -3));
    let goal = armies.goal.unwrap();
    assert_eq!((goal.side, goal.count), (Side::Array, 9));
    assert_eq!(goal.area, Area([60..70, 70..80]));
}
