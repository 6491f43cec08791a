use egui::Key;

use super::Player;
use crate::gui::action::Action;
use crate::gui::look::art::{Art, Picture};
use crate::scenario::{Scenario, example_names, level_names};

fn with_files(files: &[(&str, &str)]) -> Player {
    let home = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(home.path().join(name), text).unwrap());
    Player::at_title(home)
}

#[test]
fn a_win_opens_the_next_level_for_good() {
    let mut player = Player::new();
    player.click("Campaign");
    assert!(player.sees("2. The Last Digit: Locked"));
    player.press(&[Key::Enter, Key::Num1, Key::Z]);
    while player.status().outcome.is_none() {
        player.press(&[Key::Num1]);
    }
    player.wait_for("Victory!");
    let turns = player.status().turns;

    let mut player = player.restart();
    assert!(!player.sees("Continue"));
    player.click("Campaign");
    assert!(
        player.sees(&format!("1. Terribly Sorry: {turns} turns, rewound")) && !player.sees("2. The Last Digit: Locked")
    );
}

#[test]
fn format_1_progress_and_saves_still_open() {
    let (progress, save) = (
        include_str!("../../../tests/data/format-1/progress.json"),
        include_str!("../../../tests/data/format-1/save.json"),
    );
    let mut player = with_files(&[("progress.json", progress), ("autosave.json", save)]);
    player.wait_for("Continue");
    player.click("Campaign");
    assert!(player.sees("1. Terribly Sorry: 13 turns, rewound"));
    player.press(&[Key::Escape]);
    player.click("Continue");
    assert!(player.sees("Turn 5") && player.sees("edited, rewound"));
}

#[test]
fn damaged_or_newer_files_are_reported_and_left_as_they_were() {
    let files = [("progress.json", r#"{"dwemthy":"progress","format":2}"#), ("autosave.json", "{\"dwem")];
    let mut player = with_files(&files);
    player.wait_for("damaged");
    assert!(player.sees("newer dwemthy"));
    player.click("Reduce motion");
    player.click("The classic array");
    player.press(&[Key::Num3]);
    player.frames(10);
    let player = player.restart();
    files.iter().for_each(|(name, text)| assert_eq!(std::fs::read_to_string(player.file(name)).unwrap(), *text));
}

#[test]
fn a_scenario_saved_again_reloads_and_a_broken_one_keeps_the_fight() {
    let text = |life: &str| format!("array = [{{ creature = 'Dragon', weapon = 0, strength = 1, life = {life} }}]");
    let mut player = with_files(&[("mine.toml", &text("500"))]);
    player.act(Action::Open(player.file("mine.toml")));
    player.wait_for("Foe life 500 / 500");
    player.press(&[Key::Num3]);

    std::fs::write(player.file("mine.toml"), text("0")).unwrap();
    player.wait_for("mine.toml, line 1: life must be from 1");
    assert_eq!(player.status().turns, 1);
    std::fs::write(player.file("mine.toml"), text("7777")).unwrap();
    player.wait_for("Foe life 7,777 / 7,777");
    assert!(!player.sees("life must be"));
}

#[test]
fn every_built_in_has_art_and_users_creatures_get_portraits() {
    let mut art = Art::default();
    let mut pixels = |picture: &Picture| art.raster(picture, 32).rgba;
    let is_drawn = |rgba: &[u8]| rgba.chunks(4).filter(|pixel| pixel[3] > 128).count() > 150;
    for scenario in example_names().into_iter().chain(level_names()).map(|name| Scenario::open(name).unwrap()) {
        for creature in scenario.foes().chain([&scenario.hero]) {
            let picture = Picture::of_creature(&scenario, creature);
            assert!(matches!(picture, Picture::Asset(_)) && is_drawn(&pixels(&picture)), "{}", creature.name);
        }
        assert!(scenario.catalogue.items.iter().all(|item| Picture::of_item(&item.key) != Picture::of_item("")));
    }
    let generated: std::collections::HashSet<_> =
        (0..30).map(|n| pixels(&Picture::Generated(format!("<Orc {n}>").into()))).collect();
    assert!(generated.len() == 30 && generated.iter().all(|rgba| is_drawn(rgba)));

    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::from_pixel(8, 8, [200, 0, 0].into()).save(folder.path().join("red.png")).unwrap();
    assert_eq!(pixels(&Picture::File(folder.path().join("red.png"), "Orc".into()))[..4], [200, 0, 0, 255]);
    assert_eq!(
        pixels(&Picture::File(folder.path().join("missing.png"), "Orc".into())),
        pixels(&Picture::Generated("Orc".into()))
    );
    assert!(art.take_problems().any(|problem| problem.contains("missing.png")));
}
