//! `play` and `sad` from a pipe, and the help of every command.

use serde_json::json;

use crate::support::{Folder, Ran, as_saved, data, json_lines, pipe, run};

#[test]
fn moves_by_symbol_or_name_with_again_and_scripted_rolls() {
    let folder = Folder::with("rolls", "3 0 1 16\n4 0 0 0   5 7 0 0\n9 9 9 9");
    let turns = folder
        .pipe(
            "play scuba --rolls rolls --json",
            "^\n\n  G \nBoomerang\nQUIT\n^\n",
        )
        .turns();
    let lines = [
        "[You hit with 3 points of damage!]",
        "[Your enemy hit with 1 points of damage!]",
        "[Rabbit magick powers up 16!]",
    ];
    let first_turn = json!({
        "turn": 1,
        "move": "^",
        "lines": lines,
        "life": 13,
        "bombs": 3,
        "foe": "Scuba Argentine",
        "foe_life": 43,
    });
    assert_eq!(turns[0], first_turn);
    let foe_lives: Vec<_> = turns.iter().map(|turn| &turn["foe_life"]).collect();
    assert_eq!(foe_lives, [43, 39, 35]);
}

#[test]
fn bad_rolls_are_bad_input() {
    for (rolls, words) in [
        ("15", ["roll 1 is 15", "0 to 14"]),
        ("3 0", ["too few", "2"]),
        ("3\nx", ["line 2", "\"x\""]),
    ] {
        let ran =
            Folder::with("dice.txt", rolls).pipe("play scuba --rolls dice.txt --json", "^\n^\n");
        assert_eq!(ran.out, "");
        ran.refused(&["dice.txt", words[0], words[1]]);
    }
}

#[test]
fn a_won_fight_takes_no_more_moves() {
    let ran = Folder::with("rolls", "80 0").pipe("play scuba --rolls rolls --json", "*\n*\n");
    assert!(ran.err.contains("already won"));
    assert_eq!(ran.turns().len(), 1);
}

#[test]
fn a_bad_line_is_reported_and_the_game_goes_on() {
    let ran = pipe("play scuba --seed 1 --json", "^\nswrod\n^\n");
    assert_eq!(json_lines(&ran.out).len(), 2);
    ran.refused(&["line 2", "did you mean \"sword\""]);
}

#[test]
fn piped_moves_read_alike_however_they_are_saved() {
    let expected = pipe("play scuba --seed 1", "lettuce\n^\n").ok();
    assert!(expected.contains("Turn 2: boomerang") && expected.contains("Rabbit: life"));
    for bytes in as_saved("lettuce\n^\n") {
        assert_eq!(pipe("play scuba --seed 1", bytes).ok(), expected);
    }
}

/// These transcripts are the dice's format. If a duel's fails, the code is wrong, never the files.
#[test]
fn seeds_keep_playing_the_same_fights() {
    let transcripts = data("golden/transcripts.txt");
    let cases: Vec<_> = transcripts
        .split("$ dwemthy ")
        .skip(1)
        .map(|case| case.split_once('\n').unwrap())
        .collect();
    assert!(cases.len() >= 6);
    for (command, expected) in cases {
        let mut played = Folder::with("fight.toml", data("golden/fight.toml"))
            .run(command)
            .turns();
        // The timing varies, and the transcripts predate the other keys.
        let unrecorded = ["timing", "scenario", "strategy", "ending", "regiments"];
        for line in &mut played {
            let members = line.as_object_mut().unwrap();
            members.retain(|key, _| !unrecorded.contains(&key.as_str()));
        }
        assert_eq!(played, json_lines(expected), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_why_and_plays_in_the_terminal() {
    let without_display = |line: &str| {
        let folder = Folder::new();
        let mut command = folder.command(line);
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        Ran::of(command, "^\n")
    };
    let ran = without_display("");
    assert!(
        ran.err.lines().count() == 1 && ran.err.starts_with("No window can open: "),
        "{}",
        ran.err
    );
    assert!(ran.ok().contains("[You hit with"));
    assert_eq!(without_display("gui").status, Some(1));
}

#[test]
fn every_subcommand_has_examples_and_completions() {
    let help = run("--help").ok();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(names.len() > 12);

    let completions = run("completions bash").ok();
    for name in names {
        let help = run(&format!("{name} --help")).ok();
        assert!(help.contains(&format!("  dwemthy {name}")), "{name}");
        assert!(completions.contains(name), "{name}");
    }
}

#[test]
fn make_all_sad_matches_the_original() {
    let games = json_lines(&data("sad.jsonl"));
    assert!(!games.is_empty());
    for game in games {
        let input = game["input"].as_str().unwrap();
        assert_eq!(pipe("sad", input).ok(), game["output"]);
    }
}

#[test]
fn make_all_sad_can_be_won_in_two_lines() {
    let play = |first: usize, second: usize| {
        let input = format!("{}\r\n{}\r\n", "é".repeat(first), "é".repeat(second));
        pipe("sad", input).ok()
    };
    let mut games = (0..12).flat_map(|first| (0..12).map(move |second| play(first, second)));
    let ended = games.find(|output| !output.ends_with('>')).unwrap();
    let victory = ">My map is sad.\nMy cup is sad.\nMy top is sad.\nAll is sad. You have won.\n";
    assert!(ended.ends_with(victory), "{ended}");
}
