//! Short of memory, a command works or says so. It never aborts.

use crate::support::{Folder, Ran, Running};

/// Runs with so many KiB of address space.
fn limited(kibibytes: u64, line: &str, input: &str) -> Ran {
    let folder = Folder::new();
    let mut shell = folder.shell(&format!("ulimit -v {kibibytes}; exec dwemthy {line}"));
    // Each thread takes address space, so their number must not depend on the machine.
    shell.env("RAYON_NUM_THREADS", "2");
    Ran::of(shell, input)
}

fn peak_kibibytes(process: &Running) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let (_, peak) = status.split_once("VmHWM:").unwrap();
    peak.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn play_starts_in_little_address_space() {
    assert_eq!(limited(900_000, "play scuba --json", "^").turns().len(), 1);
}

#[test]
fn a_war_too_large_is_refused_with_the_memory_needed() {
    let war = |each: u64| {
        let line = format!("war skirmish --heroes {each} --arrays {each} --ticks 1 --threads 2");
        limited(2_000_000, &line, "")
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
    let mut game = folder.start("play s.toml");
    let mut peak_after = |rounds: usize| {
        game.send("summon(Dragon)\nundo\n".repeat(rounds));
        game.tell("print(`done`)", "done");
        peak_kibibytes(&game)
    };

    let settled = peak_after(6);
    let later = peak_after(12);
    assert!(later < settled + 20_000, "{settled} KiB, then {later}");
    Ran::after(game).ok();
}
