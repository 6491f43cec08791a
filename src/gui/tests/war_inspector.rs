//! Finding one's way about a war: opening it, the camera, the table's columns and the kills.

use egui::{Key, Pos2};
use serde_json::Value;

use super::Player;
use super::war::{number, sum, text};
use crate::gui::screens::war::{FieldView, WarInspector};
use crate::gui::shared::opening::OpenWar;
use crate::scenario::Scenario;

const TACTICS: &str = include_str!("../../../tests/data/tactics.toml");

#[test]
fn a_file_with_a_war_opens_as_a_war() {
    let mut player = Player::with_files(&[("war.toml", TACTICS)]);
    player.open(player.file("war.toml"));
    player.wait_for("Bowmen: 80 of 80");
}

#[test]
fn a_launch_gives_the_seed_and_a_label_at_the_edge_stays_on_the_field() {
    let mut player = Player::new();
    player.send(OpenWar::Fresh {
        scenario: Scenario::open("siege").unwrap().into(),
        seed: Some(77),
        strategy: None,
    });
    player.wait_for("Relief, at tick");
    assert!(player.has_field_with("77"));
    let west_edge = player.on_screen([0.0, 0.0]).x;
    assert!(player.rect_of("Relief, at tick").left() >= west_edge);
}

#[test]
fn g_goes_to_the_front_from_close_up_elsewhere() {
    let mut player = Player::at_war_of(TACTICS);
    player.step_to(30);
    let mut field = player.world().resource_mut::<FieldView>();
    field.camera.look_at(Pos2::new(59.0, 0.0), 100.0);
    player.frames(5);

    player.press(&[Key::G]);
    let lens = player.world().resource::<FieldView>().lens.unwrap();
    assert!(lens.is_close() && lens.middle.x < 40.0, "{}", lens.middle);
}

#[test]
fn restart_keeps_the_selection_and_another_war_drops_it() {
    let mut player = Player::at_war_of(TACTICS);
    player.step_to(3);
    player.press(&[Key::I]);
    player.wait_for("Row 2");
    player.click("Row 2:");
    let selected = |player: &mut Player| player.world().resource::<WarInspector>().panel.selected;

    player.press(&[Key::R]);
    player.wait_for("Tick 0, ready");
    assert_eq!(selected(&mut player).map(|id| id.0), Some(2));

    player.press(&[Key::I]);
    player.click("New dice");
    assert_eq!(selected(&mut player), None);
}

#[test]
fn the_table_has_cells_traits_and_the_tick_and_no_idle_column() {
    let mut player = Player::at_war_of(TACTICS);
    player.step_to(3);
    player.press(&[Key::I]);
    player.wait_for("84 creatures at tick 3");
    let titles = ["id", "entity", "regiment", "name", "x", "y", "life", "ac"];
    let buttons = titles.map(|title| format!("Sort by {title}"));
    assert_eq!(player.labels("Sort by"), buttons);

    player.fill("Filter", "x >= 18 and y < 17");
    let rows = player.exported("Export CSV");
    assert_eq!(rows.len(), 4);
    for row in &rows {
        assert_eq!(text(row, "regiment"), "Mages");
        assert!(number(row, "x") >= 18 && number(row, "y") < 17);
        assert_eq!([number(row, "ac"), number(row, "tick")], [10, 3]);
    }
}

#[test]
fn kills_follow_the_filter_and_go_by_regiment() {
    let mut player = Player::at_melee();
    player.step_to(260);
    player.press(&[Key::I]);
    player.wait_for("at tick 260");
    player.click("Kills");
    let by_kind = player.exported("Export CSV");

    player.click("regiment");
    let by_regiment = player.exported("Export CSV");
    assert_eq!(sum(&by_regiment, "damage"), sum(&by_kind, "damage"));
    let is_of_ghouls = |row: &Value| row["attacker"] == "Ghouls";
    let of_ghouls: Vec<Value> = by_regiment.into_iter().filter(is_of_ghouls).collect();
    assert!(!of_ghouls.is_empty());

    player.fill("Filter", "ghouls");
    assert_eq!(player.exported("Export CSV"), of_ghouls);
}
