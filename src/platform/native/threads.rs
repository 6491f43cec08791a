//! The system's threads, and the memory that they have.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SendError, SyncSender};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::Builder;
pub(crate) use std::thread::sleep;
use std::time::Duration;

/// Whether work can run on several cores at once.
pub(crate) const HAS_CORES: bool = true;
/// The most memory that one piece of work may ask for. Here only the system limits it.
pub(crate) const MAX_WORK_BYTES: Option<u64> = None;
/// Room for thousands of a script's calls, many times over. Only the part used takes memory.
const SCRIPT_THREAD_BYTES: usize = 192 << 20;
/// What a script's calls may take of that. The rest is for printing and dropping deep values, which no check interrupts.
pub(crate) const SCRIPT_STACK_BYTES: usize = 144 << 20;
pub(crate) const MAX_VALUE_DEPTH: Option<usize> = None;

pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Builder::new().spawn(work).map(drop)
}

/// A thread with the stack that a console needs.
pub(crate) fn for_scripts() -> Builder {
    Builder::new()
        .name("console".into())
        .stack_size(SCRIPT_THREAD_BYTES)
}

pub(crate) fn spawn_for_scripts(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    for_scripts().spawn(work).map(drop)
}

/// Whether the caller may wait for other work.
pub(crate) fn can_wait() -> bool {
    true
}

/// Long work calls this often. The system shares out its cores by itself.
#[inline(always)]
pub(crate) fn give_way() {}

/// Runs work that mustn't [`give_way`].
pub(crate) fn without_giving_way<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub(crate) fn receive_within<T>(
    receiver: &Receiver<T>,
    time: Duration,
) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(time)
}

/// Waits until there is room.
pub(crate) fn send<T>(sender: &SyncSender<T>, message: T) -> Result<(), SendError<T>> {
    sender.send(message)
}

/// Whoever makes it so tells `news`.
pub(crate) fn wait_until<T>(
    mutex: &Mutex<T>,
    news: &Condvar,
    time: Duration,
    is_so: impl Fn(&T) -> bool,
) {
    let guard = mutex.lock().unwrap_or_else(PoisonError::into_inner);
    let woken = news.wait_timeout_while(guard, time, |value| !is_so(value));
    drop(woken.unwrap_or_else(PoisonError::into_inner));
}

/// 0 on a system that doesn't tell.
pub(crate) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}
