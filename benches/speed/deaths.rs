//! Wars as users run them, with deaths, through the command.

use serde_json::Value;

use crate::command;
use crate::ratios::Bench;

const MILLION: u64 = 1_000_000;
const MELEE: &str = "skirmish --formation melee --ticks 200";
const LINES: &str = "skirmish --formation lines --ticks 900";
const BRAWL: &str = "brawl --ticks 200";

pub fn measure(bench: &mut Bench) {
    for (name, opening) in [("melee", MELEE), ("lines", LINES)] {
        bench.slow_ratio(
            &format!("deaths/{name}: speed of two threads, in one's; ms a tick"),
            || ms_a_tick(opening, MILLION, 1),
            || ms_a_tick(opening, MILLION, 2),
        );
    }
    bench.slow_ratio(
        "deaths/vast: time of a melee of 10,000,000, in 1,000,000's; ms a tick",
        || ms_a_tick(MELEE, 10 * MILLION, 1),
        || ms_a_tick(MELEE, MILLION, 1),
    );
    bench.slow_ratio(
        "deaths/mixed: time of a turn of brawl, in skirmish's; ns",
        || ns_a_turn(BRAWL),
        || ns_a_turn(MELEE),
    );
    bench.slow_ratio(
        "deaths/detail: time of a melee with --detail, in one without; ms a tick",
        || ms_a_tick(&format!("{MELEE} --detail"), MILLION, 1),
        || ms_a_tick(MELEE, MILLION, 1),
    );
}

fn war(opening: &str, creatures: u64, threads: usize) -> Value {
    let side = creatures / 2;
    command::wait_for_json(command::start(&format!(
        "war {opening} --heroes {side} --arrays {side} --threads {threads} --seed 1"
    )))
}

fn ms_a_tick(opening: &str, creatures: u64, threads: usize) -> f64 {
    number(&war(opening, creatures, threads)["timing"]["ms_per_tick"])
}

fn ns_a_turn(opening: &str) -> f64 {
    let war = war(opening, MILLION, 1);
    let milliseconds = number(&war["timing"]["ms_per_tick"]) * number(&war["ticks"]);
    1e6 * milliseconds / number(&war["turns"])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
