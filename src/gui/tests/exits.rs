//! No way out loses a turn, though each comes within the autosave's second.

use bevy::prelude::*;
use egui::Key;

use super::Player;
use crate::gui::shared::exit::Interrupt;
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::Scenario;

/// Two turns are played, and only the first has been written.
fn with_an_unwritten_turn() -> Player {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.stop_the_clock();
    player.press(&[Key::Num3]);
    player.wait_until("the first turn is saved", |player| {
        player.file("autosave.json").exists()
    });
    player.press(&[Key::Num3]);
    assert_eq!(saved(&player.home).record.turns(), 1);
    player
}

fn saved(home: &tempfile::TempDir) -> Save {
    Save::read(&home.path().join("autosave.json"), &Progress::default()).unwrap()
}

#[test]
fn quit_and_a_signal_save_before_the_app_is_gone() {
    let mut player = with_an_unwritten_turn();
    player.press(&[Key::Escape]);
    player.click("Quit");
    assert_eq!(saved(&player.home).record.turns(), 2);

    let mut player = with_an_unwritten_turn();
    player.harness.key_press(Key::Num3);
    player.harness.step();
    player.world().resource::<Interrupt>().0.cancel();
    player.frames(2);
    assert_eq!(player.harness.state().should_exit(), Some(AppExit::Success));
    assert_eq!(saved(&player.home).record.turns(), 3);
}

/// After Cmd-Q, or a lost GPU, no system runs again: winit's runner clears the world.
#[test]
fn a_cleared_world_saves() {
    let mut player = with_an_unwritten_turn();
    player.world().clear_all();
    assert_eq!(saved(&player.home).record.turns(), 2);
}

#[test]
fn a_panic_saves() {
    let player = with_an_unwritten_turn();
    let mut harness = player.harness;
    let crash = std::panic::AssertUnwindSafe(move || {
        let app = harness.state_mut();
        app.add_systems(Update, || -> () { panic!("a bug") });
        app.update();
    });
    assert!(std::panic::catch_unwind(crash).is_err());
    assert_eq!(saved(&player.home).record.turns(), 2);
}

#[test]
fn a_half_stepped_turn_is_saved_whole_unless_it_decides_the_fight() {
    let mut player = with_an_unwritten_turn();
    player.press(&[Key::I]);
    player.click("Systems");
    player.press(&[Key::N, Key::N]);
    assert_eq!(saved(&player.close()).record.turns(), 3);

    let last_blow = "array = [{ creature = 'Dragon', life = 1, charisma = 1 }]";
    let mut player = Player::fighting(Scenario::from_toml(last_blow).unwrap(), 1);
    player.press(&[Key::I]);
    player.click("Systems");
    player.press(&[Key::N]);
    assert_eq!(saved(&player.close()).record.turns(), 0);
}

#[test]
fn another_fight_keeps_the_last_as_a_backup() {
    let mut player = with_an_unwritten_turn();
    player.press(&[Key::R, Key::Num3]);
    let home = player.close();
    let backup = home.path().join("autosave.json.1.bak");
    let backup = Save::read(&backup, &Progress::default()).unwrap();
    assert_eq!(backup.record.turns(), 2);
    assert_eq!(saved(&home).record.turns(), 1);
}
