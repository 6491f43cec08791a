//! Work off the main thread.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::Resource;

#[cfg(has_sound)]
pub(crate) use crate::platform::threads::give_way;
use crate::platform::threads::{can_wait, spawn};
pub(crate) use crate::platform::threads::{
    receive_within, send, sleep, spawn_for_scripts, wait_until,
};
use crate::progress::Progress;

/// What these locks guard stays usable after a panic, which is reported on its own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a message. `None` once no more can come.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    receive_within(receiver, Duration::MAX).ok()
}

/// At most one piece of work. Starting another, or dropping this, cancels it.
pub struct Task<T> {
    /// Locked only because a resource must be `Sync`.
    result: Option<Mutex<Receiver<Result<T, String>>>>,
    pub progress: Progress,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self {
            result: None,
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
        let (sender, receiver) = mpsc::channel();
        let failure = sender.clone();
        // Sending fails only for a task that has been dropped.
        let started =
            spawn(move || _ = sender.send(work(&shared).map_err(|error| error.to_string())));
        if let Err(error) = started {
            _ = failure.send(Err(format!("can't start a thread: {error}")));
        }
        Self {
            result: Some(receiver.into()),
            progress,
        }
    }

    /// Whether a result is yet to be taken.
    pub fn is_busy(&self) -> bool {
        self.result.is_some()
    }

    /// The result, once. Work that panics ends in an error too, so nothing waits for ever.
    pub fn poll(&mut self) -> Option<Result<T, String>> {
        self.poll_within(Duration::ZERO)
    }

    /// Likewise, after giving it a moment to finish, if the caller can wait.
    pub fn poll_within(&mut self, time: Duration) -> Option<Result<T, String>> {
        let receiver = lock(self.result.as_ref()?);
        let received = if can_wait() && !time.is_zero() {
            receive_within(&receiver, time)
        } else {
            receiver.try_recv().map_err(|error| match error {
                TryRecvError::Empty => RecvTimeoutError::Timeout,
                TryRecvError::Disconnected => RecvTimeoutError::Disconnected,
            })
        };
        drop(receiver);

        let result = match received {
            Ok(result) => result,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => {
                Err("the work stopped on a bug in dwemthy".into())
            }
        };
        self.result = None;
        Some(result)
    }

    pub fn wait(&mut self) -> Option<Result<T, String>> {
        self.poll_within(Duration::MAX)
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
