//! What needs a terminal: the prompt, progress bars, colour, and Ctrl-C as a key.

use std::process::Command;

use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGTERM};
use nix::sys::termios::{LocalFlags, tcgetattr};
use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use serde_json::Value;

use crate::support::{Folder, wait_until};

const CTRL_C: &str = "\x03";
const PATIENCE_MS: u64 = 120_000;

/// A command on a terminal of its own.
struct OnTerminal {
    name: String,
    session: PtySession,
}

impl OnTerminal {
    fn start(mut command: Command) -> Self {
        command.env("TERM", "xterm");
        Self {
            name: format!("{:?}", command.get_args().collect::<Vec<_>>()),
            session: spawn_command(command, Some(PATIENCE_MS)).unwrap(),
        }
    }

    /// Waits for text that matches a regular expression, and gives it.
    #[track_caller]
    fn expect(&mut self, pattern: &str) -> String {
        match self.session.exp_regex(pattern) {
            Ok((_, found)) => found,
            Err(error) => panic!("{}: {error}", self.name),
        }
    }

    fn type_keys(&mut self, keys: &str) {
        self.session.send(keys).unwrap();
        self.session.flush().unwrap();
    }

    #[track_caller]
    fn type_at_prompt(&mut self, keys: &str) {
        self.expect("> ");
        self.type_keys(keys);
    }

    #[track_caller]
    fn ending(&self) -> WaitStatus {
        let mut status = WaitStatus::StillAlive;
        wait_until(&format!("{} ends", self.name), || {
            status = self.session.process().status().unwrap();
            status != WaitStatus::StillAlive
        });
        status
    }

    #[track_caller]
    fn assert_dies_of(&self, signal: Signal) {
        let ending = self.ending();
        let is_so = matches!(ending, WaitStatus::Signaled(_, found, _) if found == signal);
        assert!(is_so, "{}: {ending:?}", self.name);
    }

    fn is_raw(&self) -> bool {
        let terminal = self.session.process().get_file_handle().unwrap();
        let flags = tcgetattr(terminal).unwrap().local_flags;
        !flags.contains(LocalFlags::ICANON)
    }
}

#[test]
fn the_prompt_completes_recalls_continues_and_survives_ctrl_c() {
    let folder = Folder::new();
    let mut game = OnTerminal::start(folder.command("play fighters --seed 1"));
    for (keys, expected) in [
        ("lett\t\r", "Turn 1: lettuce"),
        ("\x1b[A\r", "Turn 2: lettuce"),
        (
            "fn twice(n) {\r n * 2 }; twice(rabbit.charis\t) + 1000\r",
            "1088",
        ),
        ("print(700 + 77); loop {}\r", "777"),
    ] {
        game.type_at_prompt(keys);
        game.expect(expected);
    }

    game.type_keys(CTRL_C);
    game.expect("the script was stopped\r");
    game.type_at_prompt("%\r");
    game.expect("Turn 3: lettuce");
    game.type_at_prompt("quit\n");
    assert!(matches!(game.ending(), WaitStatus::Exited(_, 0)));
}

#[test]
fn pasted_lines_are_all_played() {
    // Typed ahead, and as a terminal that marks a paste sends it.
    for keys in ["%\r%\r%\r", "\x1b[200~%\r%\r%\x1b[201~\r"] {
        let folder = Folder::new();
        let mut game = OnTerminal::start(folder.command("play fighters --seed 1"));
        game.type_at_prompt(keys);
        game.expect("Turn 3: lettuce");
    }
}

#[test]
fn a_signal_at_the_prompt_restores_the_terminal() {
    for signal in [SIGTERM, SIGHUP, SIGINT] {
        let folder = Folder::new();
        let mut game = OnTerminal::start(folder.command("play fighters --seed 1 --save f.json"));
        game.type_at_prompt("%\r");
        game.expect("Turn 1");
        game.expect("> ");
        assert!(game.is_raw());

        // The prompt hears of SIGINT only once it waits for a key.
        std::thread::sleep(std::time::Duration::from_millis(500));
        game.session.process_mut().signal(signal).unwrap();
        game.expect(r"\x1b\[\?2004l");
        game.assert_dies_of(signal);
        assert!(!game.is_raw(), "{signal}");
        assert_eq!(folder.run("replay f.json --json").turns().len(), 1);
    }
}

#[test]
fn ctrl_c_prints_the_result_of_an_unbroken_range() {
    let folder = Folder::new();
    let line = "sim scuba --seed 1 --runs 1e12 --threads 3 --json";
    let mut sim = OnTerminal::start(folder.command(line));
    sim.expect(r"[1-9][0-9,]* runs, .* left");
    sim.type_keys(CTRL_C);
    sim.expect("Interrupted");
    let mut partial: Value = serde_json::from_str(&sim.expect(r"\{.*\}\r")).unwrap();
    sim.assert_dies_of(SIGINT);

    partial.as_object_mut().unwrap().remove("timing");
    let same_runs = format!("sim scuba --seed 1 --runs {} --json", partial["runs"]);
    assert_eq!(partial, folder.run(&same_runs).untimed());
}

#[test]
fn ctrl_c_stops_a_shells_loop() {
    let folder = Folder::new();
    let mut shell = Command::new("bash");
    let script = "for seed in 1 2 3; do \"$0\" sim scuba --seed $seed --runs 1e12; done";
    shell
        .args(["-c", script])
        .arg(folder.command("").get_program());

    let mut shell = OnTerminal::start(shell);
    shell.expect("[1-9][0-9,]* runs");
    shell.type_keys(CTRL_C);
    shell.expect("Win rate");
    shell.assert_dies_of(SIGINT);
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
            "war scuba --heroes 20 --arrays 10 --runs 1e6",
            "wars",
            "The heroes win",
        ),
        (
            "war skirmish --heroes 300 --arrays 300 --balance heroes",
            "wars played",
            "was stopped",
        ),
        ("matchups scuba --runs 1e12", "runs", "Interrupted"),
        (
            "report scuba --runs 1e12 --html r.html",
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
            "compare scuba --strategy bomb --strategy sword --runs 1e12",
            "runs",
            "is the best",
        ),
        (
            "sweep scuba --vary Rabbit.life=1..9 --runs 1e12",
            "runs",
            "win_rate",
        ),
        (
            "tune scuba --vary Rabbit.life=1..9 --target 0.5 --runs 1e12",
            "runs",
            "Interrupted",
        ),
    ];
    for (line, unit, result) in commands {
        let folder = Folder::new();
        let mut command = OnTerminal::start(folder.command(line));
        command.expect(&format!("[1-9][0-9,]* {unit}"));
        command.type_keys(CTRL_C);
        command.expect(result);
        command.assert_dies_of(SIGINT);
    }
}

#[test]
fn waiting_for_best_play_shows_the_solver_at_work() {
    for name in ["sim", "play", "compare --strategy bomb"] {
        let folder = Folder::new();
        let line = format!("{name} classic --strategy best");
        let mut command = OnTerminal::start(folder.command(&line));
        command.expect("[1-9][0-9,]* cells solved");
        command.type_keys(CTRL_C);
        command.assert_dies_of(SIGINT);
    }
}

#[test]
fn no_color_turns_colour_off() {
    let has_colour = |no_color: &str| {
        let folder = Folder::new();
        let mut command = folder.command("--help");
        command
            .env("NO_COLOR", no_color)
            .env_remove("CLICOLOR")
            .env_remove("CLICOLOR_FORCE");
        let help = OnTerminal::start(command).session.exp_eof().unwrap();
        help.contains('\x1b')
    };
    assert!(has_colour(""));
    assert!(!has_colour("1"));
}
