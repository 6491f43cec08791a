//! Short of memory, a command works or says so. It never aborts.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{BINARY, Folder, Ran};

/// Runs with so many KiB of address space.
fn limited(kibibytes: u64, line: &str, input: &str) -> Ran {
    let mut shell = Command::new("bash");
    // Each thread takes address space, so their number must not depend on the machine.
    shell
        .args([
            "-c",
            &format!("ulimit -v {kibibytes}; exec \"$0\" {line}"),
            BINARY,
        ])
        .env("RAYON_NUM_THREADS", "2");
    Ran::of(shell, input)
}

#[test]
fn play_starts_in_little_address_space() {
    assert_eq!(limited(900_000, "play scuba --json", "^").turns().len(), 1);
}

#[test]
fn a_war_too_large_is_refused_with_the_memory_needed() {
    let war = |each: u64| {
        limited(
            2_000_000,
            &format!("war skirmish --heroes {each} --arrays {each} --ticks 1 --threads 2"),
            "",
        )
    };
    war(10_000_000).refused(&["20,000,000 creatures", "MiB of memory"]);
    assert!(war(100_000).ok().contains("after 1 tick"));
}

#[test]
fn the_solver_stops_short_of_what_it_cant_have() {
    let line = "odds classic --strategy farmer --memory-limit 1000000 --time-limit 3600 --json";
    assert_eq!(limited(600_000, line, "").json()["shortfall"], "memory");
}

#[test]
fn undoing_again_and_again_takes_no_more_memory() {
    let folder = Folder::with(
        "s.toml",
        "array = [{ creature = 'Dragon', count = 100_000 }]",
    );
    let mut game = folder
        .command("play s.toml")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(game.stdout.take().unwrap()).lines();
    let mut kibibytes_after = |rounds: usize| -> u64 {
        writeln!(
            game.stdin.as_ref().unwrap(),
            "{}print(`done`)",
            "summon(Dragon)\nundo\n".repeat(rounds)
        )
        .unwrap();
        assert!(lines.any(|line| line.unwrap() == "done"));
        let status = std::fs::read_to_string(format!("/proc/{}/status", game.id())).unwrap();
        status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    let (settled, later) = (kibibytes_after(6), kibibytes_after(12));
    assert!(later < settled + 20_000, "{settled} KiB, then {later}");
    drop(game.stdin.take());
    assert!(game.wait().unwrap().success());
}
