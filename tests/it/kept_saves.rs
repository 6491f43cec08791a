//! No turn that was in a save is lost, however play ends and whoever else writes there.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::support::Folder;

fn turns_in(folder: &Folder, save: &str) -> usize {
    folder.run(&format!("replay {save} --json")).turns().len()
}

fn start(folder: &Folder, line: &str) -> Child {
    folder
        .command(line)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Types a command, and waits for a line that starts with `answer`.
fn tell(game: &mut Child, command: &str, answer: &str) {
    writeln!(game.stdin.as_ref().unwrap(), "{command}").unwrap();
    assert!(
        BufReader::new(game.stdout.as_mut().unwrap())
            .lines()
            .any(|line| line.unwrap().starts_with(answer))
    );
}

/// Ends its input, and returns its standard error.
fn finish(game: Child) -> String {
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_replaced_fight_stays_beside_the_new_one() {
    let folder = Folder::new();
    folder.pipe("play scuba --seed 1 --save k.json", "%").ok();
    let first = folder.read("k.json");
    assert!(
        folder
            .pipe("play fighters --seed 1 --save k.json", "%\n%")
            .err
            .contains("k.json.1.bak")
    );
    assert_eq!(folder.read("k.json.1.bak"), first);

    assert!(
        folder
            .pipe("play k.json --save k.json", "%\nrestart")
            .err
            .contains("k.json.1.bak")
    );
    assert_eq!(
        ["k.json", "k.json.1.bak", "k.json.2.bak"].map(|save| turns_in(&folder, save)),
        [0, 3, 1]
    );
}

#[test]
fn no_process_writes_over_turns_that_it_never_saw() {
    for (command, answer) in [("print(`idle`)", "idle"), ("^", "Turn 2")] {
        let folder = Folder::new();
        folder
            .pipe("play fighters --seed 1 --save i.json", "%")
            .ok();
        let mut first = start(&folder, "play i.json --save i.json");
        tell(&mut first, "print(`open`)", "open");
        folder.pipe("play i.json --save i.json", "%\n%").ok();
        let newer = folder.read("i.json");
        tell(&mut first, command, answer);
        let said = finish(first);
        assert_eq!(folder.read("i.json"), newer);
        if answer == "idle" {
            assert!(
                said.is_empty() && !folder.path("i.2.json").exists(),
                "{said}"
            );
        } else {
            assert!(
                said.contains("i.2.json") && turns_in(&folder, "i.2.json") == 2,
                "{said}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_gets_a_notice_of_where_the_save_stops() {
    let folder = Folder::new();
    let mut game = start(
        &folder,
        "play classic --strategy farmer --seed 1 --run 482 --save h.json",
    );
    tell(&mut game, "", "Turn 1");
    drop(game.stdout.take());
    let said = finish(game).replace(',', "");
    assert!(
        said.contains(&format!(
            "stopped after {} turns. h.json",
            turns_in(&folder, "h.json")
        )),
        "{said}"
    );
}

#[test]
#[cfg(unix)]
fn being_told_to_end_saves_the_last_turn() {
    use std::os::unix::process::ExitStatusExt;

    for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP] {
        for command in [
            "rabbit % array; print(`done`)",
            "rabbit % array; print(`done`); loop {}",
        ] {
            let folder = Folder::new();
            let mut game = start(&folder, "play fighters --seed 1 --save f.json");
            tell(&mut game, command, "done");
            let input = game.stdin.take();
            std::process::Command::new("bash")
                .args(["-c", &format!("kill -{signal} {}", game.id())])
                .status()
                .unwrap();
            assert_eq!(game.wait().unwrap().signal(), Some(signal));
            drop(input);
            assert_eq!(turns_in(&folder, "f.json"), 1, "{command}");
        }
    }
}

#[test]
fn best_plays_an_edited_fight_as_it_stands() {
    let folder = Folder::new();
    let wins = (1..=14).filter(|seed| {
        folder
            .pipe(
                &format!("play fighters --seed {seed} --save {seed}.json"),
                "summon(ScubaArgentine, #{place: 1})",
            )
            .ok();
        let turns = folder
            .run(&format!("play {seed}.json --strategy best --json"))
            .turns();
        turns.last().unwrap()["life"].as_i64().unwrap() > 0
    });
    // Best play wins 57% of these, and the best play of the unedited fight 7%.
    assert!(wins.count() >= 5);
}
