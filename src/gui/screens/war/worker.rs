//! The war's thread. It ticks, and between ticks reads its world for the window.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use egui::Pos2;

use super::paint::{Painting, Palette, View, centre, nearest};
use crate::battle::{BattleInternals, Roster};
use crate::gui::inspector::WorldReader;
use crate::gui::look::chart::Series;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{lock, sleep};
use crate::input::InputError;
use crate::progress::Progress;
use crate::war::{Census, Plan, Position, War, Winner};

/// The top of the speed slider, which means no waiting at all.
pub const FLAT_OUT: f64 = 1_000.0;

/// What the window and the thread tell each other. Neither holds it for long.
#[derive(Default)]
pub struct Exchange {
    pub is_paused: bool,
    pub steps: u32,
    pub ticks_a_second: f64,
    pub view: Option<View>,
    pub is_inspected: bool,
    /// A click, and its reach in cells.
    pub pick: Option<(Pos2, f32)>,

    pub field_size: Option<[usize; 2]>,
    pub painting: Option<Painting>,
    pub censuses: Series<Census>,
    pub winner: Option<Winner>,
    pub is_over: bool,
    pub measured_speed: f64,
    /// Where the selected creature stands.
    pub marker: Option<Pos2>,
    /// Whether the thread has yet to catch up with what the window asked.
    pub is_behind: bool,
}

pub fn run(
    plan: &Plan,
    exchange: &Mutex<Exchange>,
    reader: &Arc<Mutex<WorldReader>>,
    progress: &Progress,
) -> Result<(), InputError> {
    let mut war = War::muster(plan)?;
    let palette = Palette::new(war.world().cast());
    lock(exchange).field_size = Some(war.field_size());
    lock(exchange).censuses.push(war.census());
    let clock = Stopwatch::start();
    let (mut next_tick, mut next_look, mut painted) = (Duration::ZERO, Duration::ZERO, None);
    let mut measured_from = (Stopwatch::start(), 0);
    while !progress.is_cancelled() {
        let mut shared = lock(exchange);
        let is_due = !war.is_over() && if shared.is_paused { shared.steps > 0 } else { clock.elapsed() >= next_tick };
        shared.steps = shared.steps.saturating_sub(1);
        let (speed, view, pick, is_inspected, is_paused) =
            (shared.ticks_a_second, shared.view, shared.pick.take(), shared.is_inspected, shared.is_paused);
        drop(shared);

        if is_due {
            next_tick = clock.elapsed() + Duration::from_secs_f64(if speed < FLAT_OUT { 1.0 / speed } else { 0.0 });
            war.tick();
            let mut shared = lock(exchange);
            shared.censuses.push(war.census());
            (shared.winner, shared.is_over, shared.is_behind) = (war.winner(), war.is_over(), true);
        }
        let (tick, elapsed) = (war.census().tick, measured_from.0.elapsed().as_secs_f64());
        if elapsed > 1.0 {
            lock(exchange).measured_speed = (tick - measured_from.1) as f64 / elapsed;
            measured_from = (Stopwatch::start(), tick);
        }
        if let Some(creature) = pick.and_then(|(point, reach)| nearest(war.world(), point, reach)) {
            lock(reader).select(creature);
        }
        if clock.elapsed() >= next_look {
            let started = Stopwatch::start();
            let painting = view
                .filter(|&view| painted.replace((tick, view)) != Some((tick, view)))
                .map(|view| palette.paint(&war, view));
            let mut reader = lock(reader);
            if is_inspected {
                reader.read(war.world(), tick, Duration::from_millis(10));
            }
            let marker =
                reader.selected.and_then(|id| Roster::find(war.world(), id)?.get::<Position>().copied()).map(centre);
            drop(reader);
            let mut shared = lock(exchange);
            shared.painting = painting.or(shared.painting.take());
            (shared.marker, shared.is_behind) =
                (marker, shared.view != view || shared.steps > 0 || shared.pick.is_some());
            // Looking takes at most a third of the war's time.
            next_look = clock.elapsed() + (started.elapsed() * 2).max(Duration::from_millis(16));
        }
        if !is_due {
            let idle = Duration::from_millis(20);
            sleep(if is_paused || war.is_over() { idle } else { next_tick.saturating_sub(clock.elapsed()).min(idle) });
        }
    }
    Ok(())
}
