//! The files that the window reads and writes: progress, scenarios, portraits and exports.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::Player;
use crate::gui::look::art::{Art, Picture};
use crate::gui::shared::file_dialog::{AskForNamedFile, FilePurpose};
use crate::scenario::{Scenario, example_names, level_names};

pub(super) fn with_files(files: &[(&str, &str)]) -> Player {
    let home = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, text)| std::fs::write(home.path().join(name), text).unwrap());
    Player::at_title(home)
}

#[test]
fn a_win_opens_the_next_level_for_good() {
    let mut player = Player::new();
    player.click("Trials");
    assert!(player.sees("2. The Last Digit: Locked"));
    player.press(&[Key::Enter, Key::Num1, Key::Z]);
    while player.status().outcome.is_none() {
        player.press(&[Key::Num1]);
    }
    player.wait_for("Victory!");
    let turns = player.status().turns;

    let mut player = player.restart();
    assert!(!player.sees("Continue"));
    player.click("Trials");
    assert!(
        player.sees(&format!("1. Terribly Sorry: {turns} turns, rewound"))
            && !player.sees("2. The Last Digit: Locked")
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
    player.click("Trials");
    assert!(player.sees("1. Terribly Sorry: 13 turns, rewound"));
    player.press(&[Key::Escape]);
    player.click("Continue");
    assert!(player.sees("Turn 5") && player.sees("edited, rewound"));
}

#[test]
fn damaged_or_newer_files_are_reported_and_left_as_they_were() {
    let files = [
        ("progress.json", r#"{"dwemthy":"progress","format":2}"#),
        ("autosave.json", "{\"dwem"),
    ];
    let mut player = with_files(&files);
    player.wait_for("damaged");
    assert!(player.sees("newer dwemthy"));
    player.click("Reduce motion");
    player.click("The classic array");
    player.press(&[Key::Num3]);
    player.frames(10);
    let player = player.restart();
    files.iter().for_each(|(name, text)| {
        assert_eq!(std::fs::read_to_string(player.file(name)).unwrap(), *text)
    });
}

#[test]
fn a_scenario_saved_again_reloads_and_a_broken_one_keeps_the_fight() {
    let text = |life: &str| {
        format!("array = [{{ creature = 'Dragon', weapon = 0, strength = 1, life = {life} }}]")
    };
    let mut player = with_files(&[("mine.toml", &text("500"))]);
    player.open(player.file("mine.toml"));
    player.wait_for("Foe life 500 / 500");
    player.press(&[Key::Num3]);

    std::fs::write(player.file("mine.toml"), text("0")).unwrap();
    player.wait_for("life must be from 1");
    assert!(player.sees("mine.toml, line 1"));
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
    for scenario in example_names()
        .into_iter()
        .chain(level_names())
        .map(|name| Scenario::open(name).unwrap())
    {
        for creature in scenario.foes().chain([&scenario.hero]) {
            let picture = Picture::of_creature(&scenario, creature);
            assert!(
                matches!(picture, Picture::Asset(_)) && is_drawn(&pixels(&picture)),
                "{}",
                creature.name
            );
        }
        assert!(
            scenario
                .catalogue
                .items
                .iter()
                .all(|item| Picture::of_item(&item.key) != Picture::of_item(""))
        );
    }
    let generated: std::collections::HashSet<_> = (0..30)
        .map(|n| pixels(&Picture::Generated(format!("<Orc {n}>").into())))
        .collect();
    assert!(generated.len() == 30 && generated.iter().all(|rgba| is_drawn(rgba)));

    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::from_pixel(8, 8, [200, 0, 0].into())
        .save(folder.path().join("red.png"))
        .unwrap();
    assert_eq!(
        pixels(&Picture::File(folder.path().join("red.png"), "Orc".into()))[..4],
        [200, 0, 0, 255]
    );
    assert_eq!(
        pixels(&Picture::File(
            folder.path().join("missing.png"),
            "Orc".into()
        )),
        pixels(&Picture::Generated("Orc".into()))
    );
    assert!(
        art.take_problems()
            .any(|problem| problem.contains("missing.png"))
    );
}

#[test]
fn a_portrait_is_drawn_upright_or_gets_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |name: &str, bytes: &[u8]| {
        let (path, mut art) = (folder.path().join(name), Art::default());
        std::fs::write(&path, bytes).unwrap();
        (
            art.raster(&Picture::File(path, "Orc".into()), 32).rgba,
            art.take_problems().collect::<String>(),
        )
    };
    let svg = |inside: &str| {
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{inside}</svg>")
    };
    let (square, text) = (
        "<rect width='9' height='9' fill='red'/>",
        "<text y='9'>Orc</text>",
    );
    let stand_in = Art::default()
        .raster(&Picture::Generated("Orc".into()), 32)
        .rgba;
    for (inside, why) in [
        (text, "text"),
        (
            "<image href='data:image/png;base64,AAAA'/>",
            "picture inside",
        ),
        ("", "blank"),
    ] {
        let (pixels, notice) = draw("empty.svg", svg(inside).as_bytes());
        assert!(
            pixels == stand_in && notice.contains("can't be shown") && notice.contains(why),
            "{notice}"
        );
    }
    let (pixels, notice) = draw("part.svg", svg(&[square, text].concat()).as_bytes());
    assert!(
        pixels[..4] == [255, 0, 0, 255] && notice.contains("only in part"),
        "{notice}"
    );
    assert_eq!(draw("whole.svg", svg(square).as_bytes()).1, "");

    // White on the left, and tagged to be turned a quarter clockwise: white on top.
    let mut jpeg = Vec::new();
    let halves = image::RgbImage::from_fn(32, 32, |x, _| [if x < 16 { 255 } else { 0 }; 3].into());
    halves
        .write_to(
            &mut std::io::Cursor::new(&mut jpeg),
            image::ImageFormat::Jpeg,
        )
        .unwrap();
    jpeg.splice(2..2, *b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0");
    let (pixels, _) = draw("turned.jpg", &jpeg);
    assert!(pixels[4 * 31] > 200 && pixels[4 * 32 * 31] < 50);
}

#[test]
fn no_export_replaces_a_file_that_was_read() {
    let (scenario, sheet) = (
        "bestiary = 'mine.csv'\narray = [{ creature = 'Orc' }]",
        "name,life,strength,charisma,weapon\nOrc,50,1,1,1\n",
    );
    let mut player = with_files(&[("mine.toml", scenario), ("mine.csv", sheet)]);
    player.open(player.file("mine.toml"));
    player.wait_for("Foe life 50");
    player.press(&[Key::I]);
    for (button, name) in [
        ("Export CSV", "mine.csv"),
        ("Export scenario", "./mine.toml"),
    ] {
        player.click(button);
        player.answer(name);
        player.wait_for("would overwrite the input");
        player.click("Dismiss");
    }
    let read = |name| std::fs::read_to_string(player.file(name)).unwrap();
    assert_eq!([read("mine.toml"), read("mine.csv")], [scenario, sheet]);
}

#[test]
fn exports_that_take_the_suggested_name_lose_none() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::I]);
    let mut exports = Vec::new();
    for name in ["view.toml", "view-2.toml", "view-3.toml"] {
        player.press(&[Key::Num3]);
        let suggested = player.file("view.toml").display().to_string();
        player.send(AskForNamedFile {
            purpose: FilePurpose::ExportScenario,
            name: suggested,
        });
        player.press(&[Key::Enter]);
        player.wait_for(&format!("Wrote {}", player.file(name).display()));
        exports.push((name, player.read(name)));
    }
    for (name, text) in exports {
        assert_eq!(player.read(name), text);
    }
}

#[test]
fn an_export_replaces_a_file_only_when_told_to() {
    let mut player = with_files(&[("old.csv", "precious")]);
    player.click("The classic array");
    player.press(&[Key::I]);
    player.click("Export CSV");
    player.answer("old.csv");
    player.wait_for("This file exists");

    // However often Enter is pressed.
    player.press(&[Key::Enter; 4]);
    player.frames(2);
    assert!(player.sees("This file exists"));
    player.press(&[Key::Escape]);
    assert!(player.harness.query_by_label("Browse…").is_none());
    assert_eq!(player.read("old.csv"), "precious");

    player.click("Export CSV");
    player.answer("old.csv");
    player.frames(2);
    player.click("Replace it");
    player.wait_for("Wrote ");
    assert!(player.read("old.csv").contains("Rabbit"));
}

#[test]
fn saving_over_another_fight_keeps_it_and_says_so() {
    let other = include_str!("../../../tests/data/format-1/save.json");
    let mut player = with_files(&[("fight.json", other)]);
    player.click("The classic array");
    player.press(&[Key::S]);
    assert_ne!(player.write_to("fight.json"), other);
    assert!(player.sees("held another fight"));
    assert_eq!(
        std::fs::read_to_string(player.file("fight.json.1.bak")).unwrap(),
        other
    );
}

#[test]
fn a_trial_asks_before_it_replaces_a_fight() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::Num3, Key::Escape]);
    for (answer, turns) in [("Go back to it", 1), ("Start the new one", 0)] {
        player.click("Trials");
        player.click("1. Terribly Sorry");
        player.click(answer);
        player.frames(2);
        assert_eq!(player.status().turns, turns);
        player.press(&[Key::Escape]);
    }
}

#[test]
fn a_win_out_of_order_opens_the_trial_after_it() {
    let win = r#"{"turns":9,"life":1,"marks":{"rewound":false,"hinted":false,"autoplayed":false}}"#;
    let progress = format!(r#"{{"dwemthy":"progress","format":1,"levels":{{"02-crabs":{win}}}}}"#);
    let mut player = with_files(&[("progress.json", &progress)]);
    player.click("Trials");
    assert_eq!(
        egui_kittest::kittest::Queryable::query_all_by_label_contains(&player.harness, ": Locked")
            .count(),
        9
    );
}
