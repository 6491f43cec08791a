//! Wars as users run them, with deaths, through the command. Set `RELEASE_1` to that release's binary to compare with it.

use std::ffi::OsStr;
use std::process::Command;

use serde_json::Value;

use crate::ratios::Bench;

const OURS: &str = env!("CARGO_BIN_EXE_dwemthy");
const MELEE: &str = "skirmish --formation melee --ticks 200";
const LINES: &str = "skirmish --formation lines --ticks 900";

fn war(binary: impl AsRef<OsStr>, opening: &str, creatures: u64, threads: usize) -> Value {
    let flags = format!(
        "war {opening} --heroes {0} --arrays {0} --threads {threads} --seed 1 --json",
        creatures / 2
    );
    serde_json::from_slice(
        &Command::new(binary)
            .args(flags.split(' '))
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

fn ms_a_tick(war: &Value) -> f64 {
    war["timing"]["ms_per_tick"].as_f64().unwrap()
}

fn ns_a_turn(war: &Value) -> f64 {
    1e6 * ms_a_tick(war) * war["ticks"].as_f64().unwrap() / war["turns"].as_f64().unwrap()
}

pub fn measure(bench: &mut Bench) {
    const MILLION: u64 = 1_000_000;
    let ours =
        |opening, creatures, threads| move || ms_a_tick(&war(OURS, opening, creatures, threads));
    for (name, opening) in [("melee", MELEE), ("lines", LINES)] {
        for (released, threads) in std::env::var_os("RELEASE_1")
            .iter()
            .flat_map(|binary| [(binary, 1), (binary, 2)])
        {
            // A baseline counts only if it plays the same war.
            let checksum = std::cell::OnceCell::new();
            let time = |binary: &OsStr| {
                let war = war(binary, opening, MILLION, threads);
                assert_eq!(
                    &war["checksum"],
                    checksum.get_or_init(|| war["checksum"].clone())
                );
                ms_a_tick(&war)
            };
            let what =
                format!("deaths/{name}: speed on {threads} threads, in release 1's; ms a tick");
            bench.slow_ratio(&what, || time(released), || time(OURS.as_ref()));
        }
        let what = format!("deaths/{name}: speed of two threads, in one's; ms a tick");
        bench.slow_ratio(&what, ours(opening, MILLION, 1), ours(opening, MILLION, 2));
    }
    let what = "deaths/vast: time of a melee of 10,000,000, in 1,000,000's; ms a tick";
    bench.slow_ratio(what, ours(MELEE, 10 * MILLION, 1), ours(MELEE, MILLION, 1));
    let turn = |opening| move || ns_a_turn(&war(OURS, opening, MILLION, 1));
    bench.slow_ratio(
        "deaths/mixed: time of a turn of brawl, in skirmish's; ns",
        turn("brawl --ticks 200"),
        turn(MELEE),
    );
    let counted = "skirmish --formation melee --ticks 200 --detail";
    let what = "deaths/detail: time of a melee with --detail, in one without; ms a tick";
    bench.slow_ratio(what, ours(counted, MILLION, 1), ours(MELEE, MILLION, 1));
}
