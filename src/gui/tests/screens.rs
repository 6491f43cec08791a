//! The Lab's questions, and the riddle.

use egui::Key;

use super::Player;
use crate::battle::Outcome;

#[test]
fn the_lab_answers_each_question_and_opens_a_sample_run() {
    let mut player = Player::new();
    player.click("Lab");
    player.fill("Runs", "2000");
    player.enter("Seed", "1");
    player.wait_for("of 2,000 runs");
    player.click("▶ Watch a win");
    player.wait_until("the run", |player| player.status().outcome.is_some());
    assert_eq!(player.status().outcome, Some(Outcome::Won));
    player.press(&[Key::Escape]);

    for (question, answer) in [
        ("Compare", "\"bomb\" is the best"),
        ("Sweep", "Win rate by ScubaArgentine.life"),
        ("Tune", "95% interval"),
        ("Weights", "4. +1 bomb"),
    ] {
        player.click(question);
        player.click("Run");
        player.wait_for(answer);
    }
}

#[test]
fn the_lab_shows_errors_and_cancels() {
    let mut player = Player::new();
    player.click("Lab");
    player.enter("Runs", "1,000,000,000,000");
    player.wait_for("Wins ");
    player.click("Cancel");
    player.wait_for("Cancelled");
    player.click("Sweep");
    player.enter("Vary", "Dargon.life=1..9");
    player.wait_for("did you mean \"Dragon\"");
}

#[test]
fn the_lab_reads_counts_and_warns_as_the_terminal_does() {
    let mut player = Player::new();
    player.click("Lab");
    player.click("Sweep");
    player.fill("Strategy: rules, or a name such as best", "sword; bomb");
    player.fill("Runs", "1e2");
    player.enter("Vary", "Rabbit.weapon=0..2");
    player.wait_for("plays no part");
    player.frames(200);
    assert!(player.sees("plays no part") && player.sees("never"));
}

#[test]
fn the_riddle_is_on_the_title_screen() {
    let mut player = Player::new();
    player.click("Make All Sad");
    player.enter("Say something. g repeats, and quit leaves.", "G sad");
    assert!(player.sees("My map is odd.") && player.sees("My top is sad."));
    player.enter("Say something. g repeats, and quit leaves.", "hello");
    player.press(&[Key::ArrowUp, Key::ArrowUp, Key::Enter]);
    assert!(player.sees("G sad · hello · G sad"));
    player.press(&[Key::Escape]);
    assert!(player.sees("Trials"));
}
