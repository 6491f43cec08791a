//! A handle on long work, shared between the worker and whoever waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::platform::threads;
use crate::warnings::Warnings;

/// Tells how far long work has come, and lets another thread cancel it. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    units: Arc<WorkUnits>,
    /// By the whole and all of its parts.
    cells_solved: Arc<AtomicU64>,
    warnings: Warnings,
}

#[derive(Debug, Default)]
struct WorkUnits {
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    /// Asks the work to stop soon, and to return what it has.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        // Whatever is long enough to ask would keep a page from drawing.
        threads::give_way();
        self.cancelled.load(Relaxed)
    }

    /// The units of work finished.
    pub fn done(&self) -> u64 {
        self.units.done.load(Relaxed)
    }

    /// The units of work in all, or 0 where that isn't known.
    pub fn total(&self) -> u64 {
        self.units.total.load(Relaxed)
    }

    /// A new handle, whose work reports its doubts to `warnings`.
    pub(crate) fn warning_to(warnings: Warnings) -> Self {
        Self {
            warnings,
            ..Self::default()
        }
    }

    /// The same handle, for a part whose warnings are gathered apart.
    pub(crate) fn with_own_warnings(&self) -> Self {
        Self {
            warnings: Warnings::default(),
            ..self.clone()
        }
    }

    /// Where the work, and every part of it, reports its doubts.
    pub(crate) fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    pub(crate) fn advance(&self, units: u64) {
        self.units.done.fetch_add(units, Relaxed);
    }

    /// The solver's work so far, which may be all that moves while a simulation waits for best play.
    pub(crate) fn cells_solved(&self) -> u64 {
        self.cells_solved.load(Relaxed)
    }

    pub(crate) fn add_cells_solved(&self, cells: u64) {
        self.cells_solved.fetch_add(cells, Relaxed);
    }

    /// Counts from 0 again, for the next stage of the work.
    pub(crate) fn restart(&self, total: u64) {
        self.units.done.store(0, Relaxed);
        self.units.total.store(total, Relaxed);
    }

    /// Withdraws a cancellation that has been acted on.
    pub(crate) fn resume(&self) {
        self.cancelled.store(false, Relaxed);
    }

    /// A handle for a part of the work: cancelled with the whole, but counted apart.
    pub(crate) fn part(&self) -> Self {
        Self {
            units: Arc::default(),
            ..self.clone()
        }
    }
}
