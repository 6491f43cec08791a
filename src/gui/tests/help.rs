//! Marks of help stay with their fight, and with no other.

use egui::Key;

use super::Player;
use crate::progress::Progress;
use crate::save::{Marks, Save};

fn autosaved_marks(player: Player) -> Marks {
    let home = player.close();
    let autosave = home.path().join("autosave.json");
    Save::read(&autosave, &Progress::default()).unwrap().marks
}

fn hinted() -> Player {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::Num3]);
    player.wait_until("the turn is saved", |player| {
        player.file("autosave.json").exists()
    });
    player.press(&[Key::H]);
    player.wait_for("★ wins");
    player
}

#[test]
fn a_hint_alone_is_autosaved() {
    let only_hinted = Marks {
        hinted: true,
        ..Marks::default()
    };
    assert_eq!(autosaved_marks(hinted()), only_hinted);
}

#[test]
fn marks_come_back_with_a_save() {
    let mut player = hinted();
    player.press(&[Key::Z, Key::S]);
    player.write_to("fight.json");
    let mut player = player.restart();
    player.open(player.file("fight.json"));
    player.wait_for("rewound, hinted");
}

#[test]
fn an_earlier_save_of_the_same_fight_undoes_no_mark() {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::Num3, Key::S]);
    player.write_to("fight.json");
    player.press(&[Key::Num3, Key::H]);
    player.wait_for("★ wins");
    player.open(player.file("fight.json"));
    player.wait_until("the save opens", |player| player.status().turns == 1);
    assert!(player.sees("rewound, hinted"));
}

#[test]
fn a_hint_never_marks_the_next_fight() {
    let mut player = hinted();
    player.press(&[Key::R, Key::Num3]);
    player.frames(20);
    assert!(!player.sees("hinted") && !player.sees("★ wins"));
    assert_eq!(autosaved_marks(player), Marks::default());

    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::C]);
    player.enter("Console input", "odds(); print(`asked ${1 + 1}`); loop {}");
    player.wait_for("asked 2");
    player.click("Retry");
    player.wait_for("error: the script was stopped");
    assert!(!player.sees("hinted"));
}
