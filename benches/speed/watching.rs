//! The war screen: what a frame costs, and what watching costs the war.

use std::cell::LazyCell;
use std::thread::sleep;
use std::time::{Duration, Instant};

use dwemthy::WarBench;
use dwemthy::war::{Formation, War};

use crate::ratios::{Bench, timed};
use crate::war::{sturdy_plan, sturdy_scenario};

const MILLION: u64 = 1_000_000;
const FRAME_TIME: Duration = Duration::from_micros(16_667);
const ROUND_TIME: Duration = Duration::from_secs(2);
/// A war goes on recording for a second after the last frame.
const TIME_TO_STOP_RECORDING: Duration = Duration::from_millis(1_100);

pub fn measure(bench: &mut Bench) {
    measure_frames(bench);
    measure_ticks(bench);
}

/// A war is mustered only if its benchmark is chosen.
fn measure_frames(bench: &mut Bench) {
    let is_flat_out = false;
    for view in WarBench::views() {
        let screen = |creatures| {
            LazyCell::new(move || WarBench::new(sturdy_scenario(), creatures, view, is_flat_out))
        };
        let mut small = screen(1_000);
        let mut vast = screen(MILLION);
        bench.slow_ratio(
            &format!("watching/frame, {view}: time at 1,000,000, in 1,000's; ms"),
            || play_round(&mut vast, true).ms_a_frame,
            || play_round(&mut small, true).ms_a_frame,
        );
    }
}

fn measure_ticks(bench: &mut Bench) {
    let is_flat_out = true;
    for (name, view, is_watched) in [
        ("with a histogram open", "Histogram", true),
        ("with a story open", "Story", true),
        ("showing who has most kills", "Killers", true),
        ("pausing on a filter", "Pause when", true),
        ("in a window that draws nothing", "Histogram", false),
    ] {
        let mut screen =
            LazyCell::new(|| WarBench::new(sturdy_scenario(), MILLION, view, is_flat_out));
        let mut bare_war =
            LazyCell::new(|| War::muster(&sturdy_plan(Formation::Melee, MILLION)).unwrap());
        bench.slow_ratio(
            &format!("watching/tick, {name}: time at 1,000,000, in a bare war's; ms"),
            || play_round(&mut screen, is_watched).ms_a_tick,
            || ms_a_bare_tick(&mut bare_war),
        );
    }
}

struct RoundMeans {
    ms_a_frame: f64,
    ms_a_tick: f64,
}

/// Lets the war run for a round, at 60 frames a second if it is watched.
fn play_round(screen: &mut WarBench, is_watched: bool) -> RoundMeans {
    screen.play();
    if !is_watched {
        sleep(TIME_TO_STOP_RECORDING);
    }

    let started = Instant::now();
    let first_tick = screen.ticks();
    let mut frames = 0;
    let mut time_in_frames = Duration::ZERO;
    while started.elapsed() < ROUND_TIME {
        let spent = if is_watched {
            timed(|| screen.frame()).0
        } else {
            Duration::ZERO
        };
        frames += 1;
        time_in_frames += spent;
        sleep(FRAME_TIME.saturating_sub(spent));
    }

    let ms_a_tick = milliseconds(started.elapsed()) / (screen.ticks() - first_tick) as f64;
    screen.pause();
    RoundMeans {
        ms_a_frame: milliseconds(time_in_frames) / f64::from(frames),
        ms_a_tick,
    }
}

/// The same war as the library plays it, with no window.
fn ms_a_bare_tick(war: &mut War) -> f64 {
    let started = Instant::now();
    let mut ticks = 0;
    while started.elapsed() < ROUND_TIME {
        war.tick();
        ticks += 1;
    }
    milliseconds(started.elapsed()) / f64::from(ticks)
}

fn milliseconds(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}
