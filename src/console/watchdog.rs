//! What keeps a script from running or growing without end.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rhai::module_resolvers::DummyModuleResolver;
use rhai::{Dynamic, Engine, OptimizationLevel};

use super::builtins;
use crate::progress::Progress;

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(8);
pub(super) const MAX_DEPTH: usize = 2_000;
/// Rhai limits each value, but not how many there are, nor a map that grows by assignment.
pub(super) const MAX_GROWTH_MIB: u64 = 600;
const MAX_STRING: usize = 100_000;
const MAX_ITEMS: usize = 20_000;
/// Room for [`MAX_DEPTH`] ordinary calls, many times over. Only the part used takes memory.
const STACK_BYTES: usize = 192 << 20;
/// What is left for printing and dropping deep values, which no check interrupts.
const STACK_RESERVE: usize = 48 << 20;

/// A thread with the stack that a console needs.
pub(crate) fn thread() -> std::thread::Builder {
    std::thread::Builder::new()
        .name("console".into())
        .stack_size(STACK_BYTES)
}

/// Why a script was stopped.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Asked,
    Time,
    Memory,
    Stack,
}

/// How far the stack has grown, up to a constant.
fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}

pub(super) struct Watchdog {
    pub stop: Progress,
    epoch: Instant,
    /// In milliseconds from `epoch`.
    deadline: AtomicU64,
    /// When memory is next looked at, likewise.
    next_weighing: AtomicU64,
    memory_limit: AtomicU64,
    stack_start: usize,
}

impl Watchdog {
    pub fn new(stop: Progress) -> Arc<Self> {
        Arc::new(Self {
            stop,
            epoch: Instant::now(),
            deadline: 0.into(),
            next_weighing: 0.into(),
            memory_limit: 0.into(),
            stack_start: stack_position(),
        })
    }

    pub fn start(&self) {
        self.deadline.store(
            (self.epoch.elapsed() + TIME_LIMIT).as_millis() as u64,
            Relaxed,
        );
        self.memory_limit
            .store(resident_bytes() + (MAX_GROWTH_MIB << 20), Relaxed);
    }

    fn check(&self) -> Option<Halt> {
        let now = self.epoch.elapsed().as_millis() as u64;
        if now >= self.deadline.load(Relaxed) {
            return Some(Halt::Time);
        }
        if stack_position().abs_diff(self.stack_start) > STACK_BYTES - STACK_RESERVE {
            return Some(Halt::Stack);
        }
        let is_due = self
            .next_weighing
            .fetch_update(Relaxed, Relaxed, |next| (now >= next).then_some(now + 20))
            .is_ok();
        (is_due && resident_bytes() > self.memory_limit.load(Relaxed)).then_some(Halt::Memory)
    }

    pub fn time_left(&self) -> Duration {
        Duration::from_millis(self.deadline.load(Relaxed)).saturating_sub(self.epoch.elapsed())
    }

    /// A sandboxed engine that stops when this says so.
    pub fn engine(self: &Arc<Self>) -> Engine {
        let mut engine = Engine::new();
        // The optimiser would drop a move whose value is unused.
        engine.set_optimization_level(OptimizationLevel::None);
        engine
            .set_max_call_levels(MAX_DEPTH)
            .set_max_expr_depths(64, 48)
            .set_max_variables(1_000)
            .set_max_functions(1_000);
        engine
            .set_max_string_size(MAX_STRING)
            .set_max_array_size(MAX_ITEMS)
            .set_max_map_size(MAX_ITEMS);
        // Curried arguments escape the size limits.
        engine.disable_symbol("eval").disable_symbol("curry");
        // No file is reached. Rhai's features would do this too, but for every crate in a host app.
        engine
            .disable_symbol("import")
            .disable_symbol("export")
            .set_module_resolver(DummyModuleResolver);
        builtins::replace_unbounded(&mut engine);
        let watchdog = self.clone();
        engine.on_progress(move |operations| {
            let halt = if watchdog.stop.is_cancelled() {
                Some(Halt::Asked)
            } else {
                (operations % 7 == 0).then(|| watchdog.check())?
            };
            halt.map(Dynamic::from)
        });
        engine
    }
}
