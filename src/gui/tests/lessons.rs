use egui::Key::{self, Enter, Num1, Num2};

use super::Player;
use crate::battle::Outcome;
use crate::gui::shared::navigation::Screen;

fn play(player: &mut Player, moves: &[Key]) -> Option<Outcome> {
    for &key in moves.iter().cycle().take(30) {
        if player.status().outcome.is_none() {
            player.press(&[key]);
        }
    }
    player.status().outcome
}

#[test]
fn a_newcomer_must_heed_each_lesson_and_is_then_led_to_the_expedition() {
    let mut player = Player::new();
    player.choose(&[Enter, Enter]);
    assert_eq!(play(&mut player, &[Num1]), Some(Outcome::Won));
    for moves in [
        &[Num1, Num1, Num2, Num1, Num1, Num1][..],
        &[Num1, Num2],
        &[Num2],
    ] {
        player.wait_for("Next lesson");
        player.choose(&[Enter]);
        assert_eq!(play(&mut player, &[Num1]), Some(Outcome::Lost));
        player.wait_for("Try again");
        player.choose(&[Enter]);
        assert_eq!(play(&mut player, moves), Some(Outcome::Won));
    }
    player.wait_for("On to the expedition");
    player.choose(&[Enter]);
    assert_eq!(player.screen(), Screen::Outset);

    let mut player = player.restart();
    player.choose(&[Enter]);
    assert_eq!(player.screen(), Screen::Outset);
    player.choose(&[Key::L]);
    assert!(player.sees("What lingers: done"));
}
