//! What needs a terminal, or a signal.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rexpect::session::{PtySession, spawn_command};
use serde_json::Value;

use crate::support::Folder;

fn on_terminal(folder: &Folder, line: &str) -> PtySession {
    let mut command = folder.command(line);
    command.env("TERM", "xterm");
    spawn_command(command, Some(120_000)).unwrap()
}

fn type_keys(terminal: &mut PtySession, keys: &str, expected: &str) {
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
    terminal.exp_string(expected).unwrap();
}

fn exit_status(terminal: &mut PtySession) -> i32 {
    match terminal.process().wait().unwrap() {
        rexpect::process::WaitStatus::Exited(_, status) => status,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_prompt_completes_recalls_continues_and_survives_ctrl_c() {
    let folder = Folder::new();
    let mut terminal = on_terminal(&folder, "play fighters --seed 1");
    let steps = [
        ("lett\t\r", "Turn 1: lettuce"),
        ("\x1b[A\r", "Turn 2: lettuce"),
        (
            "fn twice(n) {\r n * 2 }; twice(rabbit.charis\t) + 1000\r",
            "1088",
        ),
        ("print(700 + 77); loop {}\r", "777"),
    ];
    for (keys, expected) in steps {
        terminal.exp_string("> ").unwrap();
        type_keys(&mut terminal, keys, expected);
    }
    type_keys(&mut terminal, "\x03", "the script was stopped\r");
    terminal.exp_string("> ").unwrap();
    type_keys(&mut terminal, "%\r", "Turn 3: lettuce");
    terminal.exp_string("> ").unwrap();
    terminal.send_line("quit").unwrap();
    assert_eq!(exit_status(&mut terminal), 0);
}

#[test]
fn ctrl_c_prints_the_result_of_an_unbroken_range() {
    let folder = Folder::new();
    let mut terminal = on_terminal(
        &folder,
        "sim scuba --seed 1 --runs 1000000000000 --threads 3 --json",
    );
    terminal.exp_regex(r"[1-9][0-9,]* runs, .* left").unwrap();
    type_keys(&mut terminal, "\x03", "Interrupted");
    let mut partial: Value =
        serde_json::from_str(&terminal.exp_regex(r"\{.*\}\r").unwrap().1).unwrap();
    assert_eq!(exit_status(&mut terminal), 130);
    partial.as_object_mut().unwrap().remove("timing");
    assert_eq!(
        partial,
        folder
            .run(&format!(
                "sim scuba --seed 1 --runs {} --json",
                partial["runs"]
            ))
            .untimed()
    );
}

#[test]
fn every_long_command_shows_progress_and_stops_cleanly() {
    let commands = [
        (
            "odds classic --strategy farmer --time-limit 3600",
            "cells solved",
            "Chance to win",
        ),
        (
            "war skirmish --heroes 20000 --arrays 20000",
            "ticks",
            "Undecided",
        ),
        (
            "war scuba --heroes 20 --arrays 10 --runs 1000000",
            "wars",
            "The heroes win",
        ),
        (
            "war skirmish --heroes 300 --arrays 300 --balance heroes",
            "wars played",
            "was stopped",
        ),
        ("matchups scuba --runs 1000000000000", "runs", "Interrupted"),
        (
            "report scuba --runs 1000000000000 --html r.html",
            "runs",
            "No page was written",
        ),
        (
            "optimize marsh --effort 1000",
            "steps",
            "before this was measured",
        ),
        ("bench", "measurements", "Fights of"),
        (
            "compare scuba --strategy bomb --strategy sword --runs 1000000000000",
            "runs",
            "is the best",
        ),
        (
            "sweep scuba --vary Rabbit.life=1..9 --runs 1000000000000",
            "runs",
            "win_rate",
        ),
        (
            "tune scuba --vary Rabbit.life=1..9 --target 0.5 --runs 1000000000000",
            "runs",
            "Interrupted",
        ),
    ];
    for (command, unit, result) in commands {
        let folder = Folder::new();
        let mut terminal = on_terminal(&folder, command);
        terminal.exp_regex(&format!("[1-9][0-9,]* {unit}")).unwrap();
        type_keys(&mut terminal, "\x03", result);
        assert_eq!(exit_status(&mut terminal), 130, "{command}");
    }
}

#[test]
fn no_color_turns_colour_off() {
    let has_colour = |no_color: &str| {
        let folder = Folder::new();
        let mut command = folder.command("--help");
        command
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color)
            .env_remove("CLICOLOR")
            .env_remove("CLICOLOR_FORCE");
        spawn_command(command, Some(120_000))
            .unwrap()
            .exp_eof()
            .unwrap()
            .contains('\x1b')
    };
    assert!(has_colour("") && !has_colour("1"));
}

#[test]
fn a_fight_is_saved_as_it_goes_and_survives_a_kill() {
    let folder = Folder::new();
    let mut game = folder
        .command("play fighters --seed 1 --json --save f.json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    writeln!(game.stdin.as_ref().unwrap(), "%").unwrap();
    let mut turn = String::new();
    BufReader::new(game.stdout.as_mut().unwrap())
        .read_line(&mut turn)
        .unwrap();
    crate::support::wait_until("the turn is saved", || {
        folder.read("f.json").contains("\"turns\":1")
    });
    game.kill().unwrap();
    game.wait().unwrap();
    assert_eq!(folder.run("replay f.json --json").ok(), turn);
}

#[test]
fn pasted_lines_are_all_played() {
    // Typed ahead, and as a terminal that marks a paste sends it.
    for keys in ["%\r%\r%\r", "\x1b[200~%\r%\r%\x1b[201~\r"] {
        let folder = Folder::new();
        let mut terminal = on_terminal(&folder, "play fighters --seed 1");
        terminal.exp_string("> ").unwrap();
        type_keys(&mut terminal, keys, "Turn 3: lettuce");
    }
}

#[test]
fn waiting_for_best_play_shows_the_solver_at_work() {
    for command in ["sim", "play", "compare --strategy bomb"] {
        let folder = Folder::new();
        let mut terminal = on_terminal(&folder, &format!("{command} classic --strategy best"));
        terminal.exp_regex("[1-9][0-9,]* cells solved").unwrap();
        type_keys(&mut terminal, "\x03", "");
        assert_eq!(exit_status(&mut terminal), 130, "{command}");
    }
}
