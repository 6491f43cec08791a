//! Work off the main thread.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crate::progress::Progress;

/// What these locks guard stays usable after a panic, which is reported on its own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// At most one piece of work. Starting another, or dropping this, cancels it.
pub(super) struct Task<T> {
    thread: Option<std::io::Result<JoinHandle<Result<T, String>>>>,
    pub progress: Progress,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { thread: None, progress: Progress::default() }
    }
}

impl<T: Send + 'static> Task<T> {
    pub fn start<E: ToString>(work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static) -> Self {
        let progress = Progress::default();
        let shared = progress.clone();
        Self {
            thread: Some(std::thread::Builder::new().spawn(move || work(&shared).map_err(|error| error.to_string()))),
            progress,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.thread.is_some()
    }

    /// The result, once. Work that panics ends in an error too, so nothing waits for ever.
    pub fn poll(&mut self) -> Option<Result<T, String>> {
        if matches!(&self.thread, Some(Ok(thread)) if !thread.is_finished()) { None } else { self.wait() }
    }

    pub fn wait(&mut self) -> Option<Result<T, String>> {
        Some(match self.thread.take()? {
            Ok(thread) => thread.join().unwrap_or_else(|_| Err("the work stopped on a bug in dwemthy".into())),
            Err(error) => Err(format!("can't start a thread: {error}")),
        })
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
