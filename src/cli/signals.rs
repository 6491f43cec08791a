//! Being asked to stop: by Ctrl-C, or by the system.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::progress::Progress;

/// The signal that has asked the process to end, or 0.
static ENDING: AtomicI32 = AtomicI32::new(0);
static HAS_NOTHING_TO_SAVE: AtomicBool = AtomicBool::new(false);

pub(super) fn cancel_on_ctrl_c(progress: Progress) {
    // A later Ctrl-C ends whatever the first could not. One at once is an echo, as `timeout` sends.
    let mut cancelled_at = Instant::now();
    let _ = ctrlc::set_handler(move || {
        if !progress.is_cancelled() {
            cancelled_at = Instant::now();
            progress.cancel();
        } else if cancelled_at.elapsed() > Duration::from_millis(500) {
            std::process::exit(130);
        }
    });
}

/// For a command that holds a fight: SIGTERM and SIGHUP cancel it, so that it saves before [`obey`] ends it.
#[cfg(unix)]
pub(super) fn save_before_ending(progress: Progress) {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    /// A process that is stuck, say on a full pipe, must still end.
    const PATIENCE: Duration = Duration::from_secs(20);

    let heeded = [SIGTERM, SIGHUP]
        .into_iter()
        .filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else {
        return;
    };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else {
            return;
        };
        ENDING.store(signal, SeqCst);
        let asked_at = Instant::now();
        while !HAS_NOTHING_TO_SAVE.load(SeqCst) && asked_at.elapsed() < PATIENCE {
            // Again and again, since the prompt withdraws a cancellation that it takes for Ctrl-C.
            progress.cancel();
            std::thread::sleep(Duration::from_millis(20));
        }
        obey();
    });
}

#[cfg(not(unix))]
pub(super) fn save_before_ending(_: Progress) {}

/// `nohup` has a signal ignored, and a handler would undo that. Only Linux tells of it without `unsafe`.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Waits for something that no cancellation interrupts, with everything saved.
pub(super) fn with_nothing_to_save<T>(wait: impl FnOnce() -> T) -> T {
    obey();
    HAS_NOTHING_TO_SAVE.store(true, SeqCst);
    let result = wait();
    HAS_NOTHING_TO_SAVE.store(false, SeqCst);
    result
}

/// Ends the process as the signal would have, if one has come.
pub(super) fn obey() {
    #[cfg(unix)]
    if let signal @ 1.. = ENDING.load(SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}
