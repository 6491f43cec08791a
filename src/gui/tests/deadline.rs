//! Makes a test that hangs name itself.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

/// Many times what the slowest test takes on a busy machine.
const TIME_ALLOWED: Duration = Duration::from_secs(600);
const STATUS_OF_FAILED_TESTS: i32 = 101;

/// Ends the whole run unless it is dropped in time, since a thread that is stuck can't be made to panic.
pub struct Deadline {
    _is_running: Sender<()>,
}

impl Deadline {
    pub fn start() -> Self {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let (is_running, has_ended) = mpsc::channel();
        std::thread::spawn(move || {
            if has_ended.recv_timeout(TIME_ALLOWED) == Err(RecvTimeoutError::Timeout) {
                // The test runner would capture `eprintln!`, and never show it.
                writeln!(std::io::stderr(), "{test} hung for {TIME_ALLOWED:?}").unwrap();
                std::process::exit(STATUS_OF_FAILED_TESTS);
            }
        });
        Self {
            _is_running: is_running,
        }
    }
}
