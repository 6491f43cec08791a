//! A signal stops a command, which reports what it has, leaves no temporary file, and dies of it.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGTERM};

use crate::support::{Folder, Running, wait_until};

const LONG_WAR: &str = "war skirmish --heroes 20000 --arrays 20000 --threads 1";

fn wait_for_a_temporary_file(folder: &Folder) {
    wait_until("a temporary file is begun", || {
        folder.names().iter().any(|name| name.starts_with('.'))
    });
}

#[track_caller]
fn assert_dies_of(process: &mut Running, signal: Signal) {
    let status = process.wait();
    assert_eq!(
        status.signal(),
        Some(signal as i32),
        "{}",
        process.all_errors()
    );
}

#[test]
fn each_signal_keeps_the_rows_so_far_and_the_report() {
    let commands = [
        ("sim fighters --runs 1e6 --threads 1 --each", "Win rate"),
        (&format!("{LONG_WAR} --csv"), "Undecided"),
    ];
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        for (command, report) in commands {
            let folder = Folder::new();
            let mut process = folder.start(&format!("{command} x.csv"));
            wait_for_a_temporary_file(&folder);
            process.signal(signal);

            assert_dies_of(&mut process, signal);
            assert!(process.all_output().contains(report), "{command}, {signal}");
            assert_eq!(folder.names(), ["x.csv"], "{command}, {signal}");
            assert!(folder.read("x.csv").ends_with('\n'));
        }
    }
}

/// The war's report can't be printed, since the pipe is full.
#[test]
fn a_command_that_is_stuck_still_ends() {
    for signal in [SIGINT, SIGTERM] {
        let folder = Folder::new();
        let (_reader, writer) = std::io::pipe().unwrap();
        let script = format!("yes & exec dwemthy {LONG_WAR} --csv x.csv");
        let mut process = Running::writing_to(folder.shell(&script), writer.into(), Stdio::null());
        wait_for_a_temporary_file(&folder);

        process.signal(signal);
        wait_until("the rows are kept", || folder.names() == ["x.csv"]);
        // Sooner than this, a second Ctrl-C is taken for an echo.
        std::thread::sleep(Duration::from_secs(1));
        process.signal(signal);
        assert_dies_of(&mut process, signal);
    }
}

#[test]
fn being_told_to_end_saves_the_last_turn() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        for command in [
            "rabbit % array; print(`done`)",
            "rabbit % array; print(`done`); loop {}",
            "rabbit % array; print(`done`); loop { [2, 1].sort(|a, b| { loop {} }) }",
        ] {
            let folder = Folder::new();
            let mut game = folder.start("play fighters --seed 1 --save f.json");
            game.tell(command, "done");
            game.signal(signal);

            assert_dies_of(&mut game, signal);
            assert_eq!(folder.names(), ["f.json"]);
            let turns = folder.run("replay f.json --json").turns();
            assert_eq!(turns.len(), 1, "{command}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nohup_is_respected() {
    let folder = Folder::new();
    let mut game = Running::start(folder.shell("exec nohup dwemthy play fighters"));
    game.tell("%", "Turn 1");
    game.signal(SIGHUP);
    game.tell("%", "Turn 2");
    game.close_input();
    assert!(game.wait().success());
}
