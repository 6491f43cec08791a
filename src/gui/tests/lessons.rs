//! The lessons, from a first visit to the expedition.

use egui::Key::{self, Enter, Num1, Num2};

use super::Player;
use crate::battle::Outcome;
use crate::gui::shared::navigation::Screen;

const MAXIMUM_TURNS: usize = 30;
const ONLY_THE_FIRST_CARD: &[Key] = &[Num1];
/// For each lesson after the first, the moves that heed it.
const WINNING_MOVES: [&[Key]; 3] = [
    &[Num1, Num1, Num2, Num1, Num1, Num1],
    &[Num1, Num2],
    &[Num2],
];

/// Plays these moves round and round, until the fight is decided.
fn play(player: &mut Player, moves: &[Key]) -> Option<Outcome> {
    for &key in moves.iter().cycle().take(MAXIMUM_TURNS) {
        if player.status().outcome.is_some() {
            break;
        }
        player.press(&[key]);
    }
    player.status().outcome
}

#[test]
fn a_newcomer_must_heed_each_lesson_and_is_then_led_to_the_expedition() {
    let mut player = Player::new();
    player.choose(&[Enter, Enter]);
    assert_eq!(play(&mut player, ONLY_THE_FIRST_CARD), Some(Outcome::Won));

    for moves in WINNING_MOVES {
        player.wait_for("Next lesson");
        player.choose(&[Enter]);
        assert_eq!(play(&mut player, ONLY_THE_FIRST_CARD), Some(Outcome::Lost));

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

#[test]
fn a_win_counts_if_the_game_is_closed_on_it() {
    let mut player = Player::new();
    player.choose(&[Enter, Enter]);
    assert_eq!(play(&mut player, ONLY_THE_FIRST_CARD), Some(Outcome::Won));
    player.wait_for("Next lesson");

    let mut player = player.restart();
    player.choose(&[Enter]);
    assert!(player.sees("Pick a card: done"));
}
