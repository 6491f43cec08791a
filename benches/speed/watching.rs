//! The war screen: what a frame costs, and what watching costs the war.

use std::thread::sleep;
use std::time::{Duration, Instant};

use dwemthy::war::{Formation, Plan, War};
use dwemthy::{InspectorBench, Scenario, Strategy, WarBench};

use crate::ratios::{Bench, timed};
use crate::war::STURDY;

const MILLION: u64 = 1_000_000;
const FRAME: Duration = Duration::from_micros(16_667);
const STINT: Duration = Duration::from_secs(2);

fn screen(creatures: u64, view: &str, is_flat_out: bool) -> WarBench {
    WarBench::new(
        Scenario::from_toml(STURDY).unwrap(),
        creatures,
        view,
        is_flat_out,
    )
}

/// Lets the war run for a stint, at 60 frames a second if it is watched. Returns the mean milliseconds of a frame and of a tick.
fn play(screen: &mut WarBench, is_watched: bool) -> (f64, f64) {
    screen.play();
    // A war goes on recording for a second after the last frame.
    sleep(if is_watched {
        Duration::ZERO
    } else {
        Duration::from_millis(1_100)
    });
    let (started, first_tick, mut frames) = (Instant::now(), screen.ticks(), Vec::new());
    while started.elapsed() < STINT {
        let spent = if is_watched {
            timed(|| screen.frame()).0
        } else {
            Duration::ZERO
        };
        frames.push(spent);
        sleep(FRAME.saturating_sub(spent));
    }
    let tick = started.elapsed().as_secs_f64() / (screen.ticks() - first_tick) as f64;
    screen.pause();
    (
        1e3 * frames.iter().sum::<Duration>().as_secs_f64() / frames.len() as f64,
        1e3 * tick,
    )
}

/// The same war as the library plays it, with no window.
fn bare() -> impl FnMut() -> f64 {
    let mut war = None;
    move || {
        let war = war.get_or_insert_with(|| {
            let scenario = Scenario::from_toml(STURDY).unwrap();
            let strategy = Strategy::parse("default", &scenario).unwrap();
            let mut plan = Plan::new(scenario, strategy, MILLION / 2, MILLION / 2, 1);
            plan.formation = Formation::Melee;
            War::muster(&plan).unwrap()
        });
        let started = Instant::now();
        let ticks = std::iter::repeat_with(|| war.tick())
            .take_while(|()| started.elapsed() < STINT)
            .count()
            + 1;
        1e3 * started.elapsed().as_secs_f64() / ticks as f64
    }
}

pub fn measure(bench: &mut Bench) {
    let playing = |creatures, view, is_flat_out, is_watched| {
        let mut made = None;
        move || {
            play(
                made.get_or_insert_with(|| screen(creatures, view, is_flat_out)),
                is_watched,
            )
        }
    };
    for view in ["Far", "Close"].into_iter().chain(InspectorBench::views()) {
        let [mut small, mut vast] =
            [1_000, MILLION].map(|creatures| playing(creatures, view, false, true));
        let what = format!("watching/frame, {view}: time at 1,000,000, in 1,000's; ms");
        bench.slow_ratio(&what, || vast().0, || small().0);
    }
    for (name, is_watched) in [
        ("with a histogram open", true),
        ("in a window that draws nothing", false),
    ] {
        let mut screen = playing(MILLION, "Histogram", true, is_watched);
        bench.slow_ratio(
            &format!("watching/tick, {name}: time at 1,000,000, in a bare war's; ms"),
            || screen().1,
            bare(),
        );
    }
}
