//! Deadlines, so that a hang names itself.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// For any one wait. It is long, since tests may share a slow machine.
pub const DEADLINE: Duration = Duration::from_secs(300);

#[track_caller]
pub fn wait_until(what: &str, is_so: impl FnMut() -> bool) {
    wait_at_most(DEADLINE, what, is_so);
}

#[track_caller]
pub fn wait_at_most(patience: Duration, what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        let waited = started.elapsed();
        assert!(waited < patience, "gave up waiting until {what}");
        thread::sleep((waited / 10).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
}

/// Ends the whole run, with this test's name, unless the test ends or calls this again in time.
/// It covers the waits that can't be given up, such as for an engine's threads.
pub fn watch_this_test() {
    thread_local! {
        /// Dropped as the test's thread ends.
        static SIGN_OF_LIFE: Sender<()> = start_watcher();
    }
    SIGN_OF_LIFE.with(|sender| sender.send(()).expect("the watcher outlives its test"));
}

fn start_watcher() -> Sender<()> {
    let test = thread::current();
    let (sender, signs_of_life) = mpsc::channel();
    thread::spawn(move || {
        let patience = 2 * DEADLINE;
        loop {
            match signs_of_life.recv_timeout(patience) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        // The harness would keep what `eprintln!` prints until the test ends.
        let name = test.name().unwrap_or("a test's thread");
        let message = format!("{name} has hung for {patience:?}\n");
        std::io::stderr().write_all(message.as_bytes()).unwrap();
        std::process::exit(101);
    });
    sender
}
