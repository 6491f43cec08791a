//! Wars as users run them, with deaths, through the command.

use serde_json::Value;

use crate::command::{self, EARLIER_BUILD, THIS_BUILD};
use crate::ratios::{Bench, timed};

const MILLION: u64 = 1_000_000;
const MELEE: WarRun = WarRun::of_a_million("skirmish --formation melee --ticks 200");
const LINES: WarRun = WarRun::of_a_million("skirmish --formation lines --ticks 900");
const BRAWL: WarRun = WarRun::of_a_million("brawl --ticks 200");
/// Ten million would be past the limit on a field's size.
const SIEGE: WarRun = WarRun {
    creatures: MILLION / 10,
    ..WarRun::of_a_million("siege --ticks 200")
};
const MUSTER: WarRun = WarRun::of_a_million("skirmish --formation melee --ticks 0");
const ARCHERS: WarRun = WarRun::of_a_million("benches/speed/archers.toml --ticks 30");
const SCATTERED_ARCHERS: WarRun =
    WarRun::of_a_million("benches/speed/scattered-archers.toml --ticks 30");
const TWO_ON_A_PLAIN: WarRun = WarRun {
    creatures: 2,
    ..WarRun::of_a_million("benches/speed/two-on-a-plain.toml --ticks 200")
};

pub fn measure(bench: &mut Bench) {
    for (name, war) in [("melee", MELEE), ("lines", LINES), ("brawl", BRAWL)] {
        bench.slow_ratio(
            &format!("deaths/threads/{name}: speed of two threads, in one's; ms a tick"),
            || war.ms_a_tick(),
            || WarRun { threads: 2, ..war }.ms_a_tick(),
        );
    }
    for (name, war) in [("melee", MELEE), ("siege", SIEGE)] {
        bench.slow_ratio(
            &format!("deaths/vast/{name}: time of ten times the creatures; ms a tick"),
            || war.tenfold().ms_a_tick(),
            || war.ms_a_tick(),
        );
    }
    for (name, war) in [("melee", MELEE), ("brawl", BRAWL)] {
        let detailed = WarRun {
            has_detail: true,
            ..war
        };
        bench.slow_ratio(
            &format!("deaths/detail/{name}: time with --detail, in that without; ms a tick"),
            || detailed.ms_a_tick(),
            || war.ms_a_tick(),
        );
    }
    bench.slow_ratio(
        "deaths/mixed: time of a turn of brawl, in skirmish's; ns",
        || BRAWL.ns_a_turn(),
        || MELEE.ns_a_turn(),
    );
    for (name, war) in [("dense", ARCHERS), ("scattered", SCATTERED_ARCHERS)] {
        bench.slow_ratio(
            &format!("deaths/archers/{name}: time of an action, in brawl's; ns"),
            || war.ns_a_turn(),
            || BRAWL.ns_a_turn(),
        );
    }

    if let Ok(program) = std::env::var(EARLIER_BUILD) {
        measure_against(bench, &program);
    }
}

fn measure_against(bench: &mut Bench, program: &str) {
    let earlier = |war| WarRun { program, ..war };
    for (name, war) in [("melee", MELEE), ("lines", LINES), ("brawl", BRAWL)] {
        bench.slow_ratio(
            &format!("deaths/earlier/{name}: speed, in the earlier build's; ns a turn"),
            || earlier(war).ns_a_turn(),
            || war.ns_a_turn(),
        );
    }
    bench.slow_ratio(
        "deaths/earlier/quiet: speed of two on a plain, in the earlier build's; ms a tick",
        || earlier(TWO_ON_A_PLAIN).ms_a_tick(),
        || TWO_ON_A_PLAIN.ms_a_tick(),
    );
    let muster = WarRun {
        threads: 2,
        ..MUSTER.tenfold()
    };
    bench.slow_ratio(
        "deaths/earlier/muster: speed of mustering 10,000,000, in the earlier build's; s",
        || earlier(muster).seconds(),
        || muster.seconds(),
    );
}

#[derive(Clone, Copy)]
struct WarRun<'a> {
    program: &'a str,
    /// The scenario and its flags.
    opening: &'a str,
    /// Half are on each side.
    creatures: u64,
    threads: usize,
    has_detail: bool,
}

impl<'a> WarRun<'a> {
    const fn of_a_million(opening: &'a str) -> Self {
        Self {
            program: THIS_BUILD,
            opening,
            creatures: MILLION,
            threads: 1,
            has_detail: false,
        }
    }

    fn tenfold(self) -> Self {
        Self {
            creatures: 10 * self.creatures,
            ..self
        }
    }

    fn play(self) -> Value {
        let Self {
            opening, threads, ..
        } = self;
        let side = self.creatures / 2;
        let detail = if self.has_detail { " --detail" } else { "" };
        let arguments = format!(
            "war {opening} --heroes {side} --arrays {side} --threads {threads} --seed 1{detail}"
        );
        command::wait_for_json(command::start_build(self.program, &arguments))
    }

    /// Of the whole process.
    fn seconds(self) -> f64 {
        let (time, _report) = timed(|| self.play());
        time.as_secs_f64()
    }

    fn ms_a_tick(self) -> f64 {
        number(&self.play()["timing"]["ms_per_tick"])
    }

    fn ns_a_turn(self) -> f64 {
        let war = self.play();
        let milliseconds = number(&war["timing"]["ms_per_tick"]) * number(&war["ticks"]);
        1e6 * milliseconds / number(&war["turns"])
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
