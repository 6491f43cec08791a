//! The console, docked in a fight.

use egui::Key;

use super::Player;

const INPUT: &str = "Console input";

fn at_console() -> Player {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::Num1, Key::C]);
    player
}

#[test]
fn scripts_play_the_live_fight_and_typing_triggers_no_hotkey() {
    let mut player = at_console();
    player.press(&[Key::Num4, Key::R, Key::I]);
    assert_eq!(player.status().turns, 1);

    player.enter(INPUT, "fn eat(n) {");
    player.harness.event(egui::Event::Text(
        "for i in 0..n { rabbit % array } }".into(),
    ));
    player.press(&[Key::Enter]);
    player.enter(INPUT, "eat(20); `after ${turn()}`");
    player.wait_for("after 21");
    assert_eq!(player.status().turns, 21);

    player.press(&[Key::ArrowUp, Key::Enter]);
    player.wait_for("after 41");

    player.fill(INPUT, "und");
    player.press(&[Key::Tab, Key::Enter]);
    player.wait_until("the undo", |player| player.status().turns == 40);
}

#[test]
fn escape_stops_a_script_and_the_fight_survives() {
    let mut player = at_console();
    player.enter(INPUT, "rabbit % array; loop {}");
    player.wait_until("the turn", |player| player.status().turns == 2);
    player.press(&[Key::Escape]);
    player.wait_for("error: the script was stopped");
    assert!(!player.sees("time limit"));

    player.enter(INPUT, "`still ${turn()}`");
    player.wait_for("still 2");
}
