//! A progress bar, on a terminal, for work that takes more than a moment.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;
use crate::text::grouped;

/// The unit of the solver's progress.
pub const CELLS: &str = "cells solved";

const REDRAW_EVERY: Duration = Duration::from_millis(150);

/// Does `work`, and meanwhile shows its `progress`, which is counted in `unit`.
pub fn with_bar<T>(progress: &Progress, unit: &str, work: impl FnOnce() -> T) -> T {
    let (working, until_done) = mpsc::channel::<()>();
    let solved_before = progress.cells_solved();
    let show = move || {
        let mut bar = None;
        while until_done.recv_timeout(REDRAW_EVERY) == Err(RecvTimeoutError::Timeout) {
            let bar = bar.get_or_insert_with(ProgressBar::no_length);
            redraw(bar, progress, unit, progress.cells_solved() - solved_before);
        }
        if let Some(bar) = bar {
            bar.finish_and_clear();
        }
    };

    std::thread::scope(|scope| {
        // If no thread can start, the work is done without a bar.
        let _ = std::thread::Builder::new().spawn_scoped(scope, show);
        let result = work();
        drop(working);
        result
    })
}

fn redraw(bar: &ProgressBar, progress: &Progress, unit: &str, cells_solved: u64) {
    let template = match progress.total() {
        0 => format!("{{spinner}} {{human_pos}} {unit}, {{elapsed}}{{msg}}"),
        _ => format!("{{wide_bar}} {{percent}}%  {{human_pos}} {unit}, {{eta}} left{{msg}}"),
    };
    bar.set_style(ProgressStyle::with_template(&template).expect("a unit holds no braces"));
    bar.set_length(progress.total());
    bar.set_position(progress.done());

    // Work that is counted in runs stands still while it solves for best play.
    if unit != CELLS && cells_solved > 0 {
        bar.set_message(format!(", {} {CELLS}", grouped(cells_solved)));
    }
    bar.tick();
}
