//! What keeps a script from running or growing without end.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rhai::module_resolvers::DummyModuleResolver;
use rhai::{Dynamic, Engine, OptimizationLevel, Scope};
use web_time::Instant;

use super::builtins;
use super::nesting::is_too_deep;
use crate::platform::threads::{SCRIPT_STACK_BYTES, resident_bytes};
use crate::progress::Progress;

const TIME_LIMIT: Duration = Duration::from_secs(8);
pub(super) const MAX_CALL_DEPTH: usize = 2_000;
const MAX_EXPRESSION_DEPTH: usize = 64;
const MAX_EXPRESSION_DEPTH_IN_FUNCTIONS: usize = 48;
const MAX_VARIABLES: usize = 1_000;
const MAX_FUNCTIONS: usize = 1_000;
const MAX_STRING_BYTES: usize = 100_000;
const MAX_ITEMS: usize = 20_000;
/// Rhai limits each value, but not how many there are, nor a map that grows by assignment.
const MAX_GROWTH_MIB: u64 = 600;

/// The clock costs more than an operation does, and asking for the memory in use far more.
const OPERATIONS_BETWEEN_CHECKS: u64 = 7;
const TIME_BETWEEN_MEMORY_CHECKS: Duration = Duration::from_millis(20);
/// A value grows deeper only by being read, and then by no more than one expression's depth.
/// It is a prime, or a loop could be checked only at moments when its value is taken out.
const READS_BETWEEN_CHECKS: u64 = 17;

pub(super) struct Watchdog {
    /// Cancelling it stops the script.
    pub stop: Progress,
    stack_start: usize,
    allowance: Mutex<ScriptAllowance>,
}

impl Watchdog {
    pub fn new(stop: Progress) -> Arc<Self> {
        Arc::new(Self {
            stop,
            stack_start: stack_position(),
            allowance: Mutex::new(ScriptAllowance::from_now()),
        })
    }

    /// A sandboxed engine that stops when this says so.
    pub fn engine(self: &Arc<Self>) -> Engine {
        let mut engine = Engine::new();
        // The optimiser would drop a move whose value is unused.
        engine.set_optimization_level(OptimizationLevel::None);
        engine
            .set_max_call_levels(MAX_CALL_DEPTH)
            .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH_IN_FUNCTIONS)
            .set_max_variables(MAX_VARIABLES)
            .set_max_functions(MAX_FUNCTIONS)
            .set_max_string_size(MAX_STRING_BYTES)
            .set_max_array_size(MAX_ITEMS)
            .set_max_map_size(MAX_ITEMS);
        // Curried arguments escape the size limits.
        engine.disable_symbol("eval").disable_symbol("curry");
        // No file is reached. Rhai's features would do this too, but for every crate in a host app.
        engine
            .disable_symbol("import")
            .disable_symbol("export")
            .set_module_resolver(DummyModuleResolver);
        builtins::replace_unsafe_builtins(&mut engine);

        let watchdog = self.clone();
        engine.on_progress(move |_| watchdog.before_operation().map(|_| Dynamic::UNIT));
        engine
    }

    /// Gives the next script its time and its memory.
    pub fn start(&self) {
        *self.allowance() = ScriptAllowance::from_now();
    }

    /// Why the last script was stopped, if it was. What Rhai returned can't be trusted to tell.
    pub fn stop_reason(&self) -> Option<ScriptStop> {
        self.allowance().stopped
    }

    pub fn time_left(&self) -> Duration {
        let deadline = self.allowance().deadline;
        deadline.saturating_duration_since(Instant::now())
    }

    pub fn before_reading(&self, variables: &Scope) {
        let mut allowance = self.allowance();
        allowance.reads += 1;
        let is_due = allowance.reads.is_multiple_of(READS_BETWEEN_CHECKS);
        drop(allowance);
        if is_due {
            self.check_nesting(variables);
        }
    }

    pub fn check_nesting(&self, variables: &Scope) {
        if variables.iter_raw().any(|(.., value)| is_too_deep(value)) {
            self.allowance().stopped = Some(ScriptStop::Nesting);
        }
    }

    /// Once a script is stopped, each further operation fails too, since the first error may be
    /// lost: some built-ins drop it, and others wrap it in one that `catch` takes.
    fn before_operation(&self) -> Option<ScriptStop> {
        let mut allowance = self.allowance();
        if allowance.stopped.is_none() {
            allowance.stopped = self.check(&mut allowance);
        }
        allowance.stopped
    }

    fn check(&self, allowance: &mut ScriptAllowance) -> Option<ScriptStop> {
        if self.stop.is_cancelled() {
            return Some(ScriptStop::Cancelled);
        }
        if stack_position().abs_diff(self.stack_start) > SCRIPT_STACK_BYTES {
            return Some(ScriptStop::Stack);
        }

        allowance.operations += 1;
        if !allowance
            .operations
            .is_multiple_of(OPERATIONS_BETWEEN_CHECKS)
        {
            return None;
        }
        let now = Instant::now();
        if now >= allowance.deadline {
            return Some(ScriptStop::Time);
        }
        if now >= allowance.next_memory_check {
            allowance.next_memory_check = now + TIME_BETWEEN_MEMORY_CHECKS;
            if resident_bytes() > allowance.memory_limit {
                return Some(ScriptStop::Memory);
            }
        }
        None
    }

    fn allowance(&self) -> MutexGuard<'_, ScriptAllowance> {
        self.allowance
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the running script may use.
struct ScriptAllowance {
    deadline: Instant,
    /// For the whole process, in bytes.
    memory_limit: u64,
    next_memory_check: Instant,
    /// Counted here, since Rhai's own count starts again from the same number in each callback.
    operations: u64,
    /// Of variables.
    reads: u64,
    stopped: Option<ScriptStop>,
}

impl ScriptAllowance {
    fn from_now() -> Self {
        let now = Instant::now();
        Self {
            deadline: now + TIME_LIMIT,
            memory_limit: resident_bytes() + (MAX_GROWTH_MIB << 20),
            next_memory_check: now + TIME_BETWEEN_MEMORY_CHECKS,
            operations: 0,
            reads: 0,
            stopped: None,
        }
    }
}

/// Why a script was stopped.
#[derive(Clone, Copy)]
pub(super) enum ScriptStop {
    Cancelled,
    Time,
    Memory,
    Stack,
    Nesting,
}

impl fmt::Display for ScriptStop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the script was stopped")?;
        match self {
            Self::Cancelled => Ok(()),
            Self::Time => write!(f, " at its time limit of {} seconds", TIME_LIMIT.as_secs()),
            Self::Memory => write!(f, " at its memory limit of {MAX_GROWTH_MIB} MiB"),
            Self::Stack => write!(f, ": its recursion is too deep for the stack"),
            Self::Nesting => write!(f, ": a value is nested too deep for the stack"),
        }
    }
}

/// How far the stack has grown, up to a constant.
fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
