//! Work off the main thread.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bevy::prelude::Resource;

use crate::progress::Progress;

/// What these locks guard stays usable after a panic, which is reported on its own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn sleep(time: Duration) {
    std::thread::sleep(time);
}

/// Starts a thread on which scripts may run.
pub fn spawn_for_scripts(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    crate::console::thread().spawn(work).map(drop)
}

/// At most one piece of work. Starting another, or dropping this, cancels it.
pub struct Task<T> {
    thread: Option<std::io::Result<JoinHandle<Result<T, String>>>>,
    pub progress: Progress,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self {
            thread: None,
            progress: Progress::default(),
        }
    }
}

impl<T: Send + 'static> Task<T> {
    pub fn start<E: ToString>(
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let shared = progress.clone();
        let work = move || work(&shared).map_err(|error| error.to_string());
        Self {
            thread: Some(std::thread::Builder::new().spawn(work)),
            progress,
        }
    }

    /// Whether a result is yet to be taken.
    pub fn is_busy(&self) -> bool {
        self.thread.is_some()
    }

    /// The result, once. Work that panics ends in an error too, so nothing waits for ever.
    pub fn poll(&mut self) -> Option<Result<T, String>> {
        if self.is_running() { None } else { self.wait() }
    }

    /// Likewise, after giving it a moment to finish.
    pub fn poll_within(&mut self, time: Duration) -> Option<Result<T, String>> {
        const LOOKS: u32 = 50;
        let started = Instant::now();
        while self.is_running() && started.elapsed() < time {
            sleep(time / LOOKS);
        }
        self.poll()
    }

    pub fn wait(&mut self) -> Option<Result<T, String>> {
        let result = match self.thread.take()?.map(JoinHandle::join) {
            Ok(Ok(result)) => result,
            Ok(Err(_panic)) => Err("the work stopped on a bug in dwemthy".into()),
            Err(error) => Err(format!("can't start a thread: {error}")),
        };
        Some(result)
    }

    fn is_running(&self) -> bool {
        matches!(&self.thread, Some(Ok(thread)) if !thread.is_finished())
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Does a little work every so often, until it is dropped.
pub struct Ticker {
    _task: Task<()>,
}

impl Ticker {
    pub fn start(period: Duration, mut work: impl FnMut() + Send + 'static) -> Self {
        let task = Task::start(move |progress| {
            while !progress.is_cancelled() {
                work();
                sleep(period);
            }
            Ok::<_, Infallible>(())
        });
        Self { _task: task }
    }
}

/// Asks for a frame from another thread. Without a window nothing sleeps, so there is nothing to wake.
#[derive(Resource, Clone, Default)]
pub struct Waker(Option<Arc<dyn Fn() + Send + Sync>>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(wake)))
    }

    pub fn wake(&self) {
        if let Some(wake) = &self.0 {
            wake();
        }
    }
}
