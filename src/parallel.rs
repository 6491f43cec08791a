//! The one way to run work in parallel: on a rayon pool of as many threads as the user allows.
//!
//! | The work | Use |
//! |---|---|
//! | calls rayon's parallel iterators | [`Threads::install`] |
//! | is a numbered list of long tasks | [`map_in_order`] |
//! | is two long tasks | [`both`] |
//! | shares itself out | [`on_each_thread`] |

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::input::InputError;
use crate::platform::threads::{HAS_CORES, without_giving_way};

/// A pool of threads, where there can be one. Clones share it, and it ends with the last of them.
#[derive(Clone, Debug)]
pub(crate) struct Threads(Option<Arc<rayon::ThreadPool>>);

impl Threads {
    /// Starts `count` threads, and at least one.
    pub fn start(count: usize) -> Result<Self, InputError> {
        if !HAS_CORES {
            return Ok(Self(None));
        }
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count.max(1));
        match builder.build() {
            Ok(pool) => Ok(Self(Some(Arc::new(pool)))),
            Err(error) => Err(InputError::new(format!(
                "can't start {count} threads: {error}"
            ))),
        }
    }

    /// Runs `work` on the pool, which its parallel iterators then keep to.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => without_giving_way(work),
        }
    }

    /// Calls `task` with each item, each call on a thread of its own, and gives the results in order.
    pub fn map_each<Item: Send, T: Send>(
        &self,
        items: Vec<Item>,
        task: impl Fn(Item) -> T + Send + Sync,
    ) -> Vec<T> {
        match &self.0 {
            Some(pool) => {
                pool.install(|| items.into_par_iter().with_max_len(1).map(task).collect())
            }
            None => items.into_iter().map(task).collect(),
        }
    }
}

pub(crate) fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if HAS_CORES {
        rayon::join(first, second)
    } else {
        (first(), second())
    }
}

/// The number of threads that work gets unless the user says otherwise.
pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Calls `work` once on each of up to `threads` threads, and gathers what the calls return.
///
/// Where the system allows fewer threads there are fewer calls, so each call must go on until
/// nothing is left to do. A single call is made on the caller's own thread.
pub(crate) fn on_each_thread<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let mut count = threads;
    while count > 1 {
        match Threads::start(count) {
            // Unlike a spawned job, a broadcast can't be stolen by a thread that waits inside
            // `work`.
            Ok(Threads(Some(pool))) => return pool.broadcast(|_| work()),
            Ok(Threads(None)) => break,
            // No result depends on the number of threads.
            Err(_) => count /= 2,
        }
    }
    vec![work()]
}

/// Calls `task` with each number below `count`, and gives the results in that order.
///
/// Tasks start in order too, at most `threads` at a time, so cancelled work has finished its first
/// tasks. Each thread makes one state with `new_state`, and lends it to all of its tasks.
pub(crate) fn map_in_order<State, T: Send>(
    count: usize,
    threads: usize,
    new_state: impl Fn() -> State + Sync,
    task: impl Fn(&mut State, usize) -> T + Sync,
) -> Vec<T> {
    let next_index = AtomicUsize::new(0);
    let results_by_thread = on_each_thread(threads.min(count), || {
        let mut state = new_state();
        let mut results = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Relaxed);
            if index >= count {
                return results;
            }
            results.push((index, task(&mut state, index)));
        }
    });

    let mut results: Vec<_> = results_by_thread.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    use super::*;

    fn within_a_minute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(work()));
        let result = receiver.recv_timeout(Duration::from_secs(60));
        result.expect("the threads finish within a minute")
    }

    #[test]
    fn results_come_in_order_whatever_the_threads() {
        let squares: Vec<usize> = (0..100).map(|index| index * index).collect();
        for threads in [0, 1, 3, 200] {
            let square = move || map_in_order(100, threads, || (), |(), index| index * index);
            assert_eq!(within_a_minute(square), squares);
        }
    }

    #[test]
    fn each_call_has_a_thread_of_its_own() {
        let ids = within_a_minute(|| on_each_thread(3, || thread::current().id()));
        assert_eq!(HashSet::<_>::from_iter(ids).len(), 3);
    }

    #[test]
    fn a_single_call_stays_on_the_callers_thread() {
        let ids = on_each_thread(1, || thread::current().id());
        assert_eq!(ids, [thread::current().id()]);
    }

    #[test]
    fn parallel_iterators_keep_to_the_pool() {
        let count = || {
            Threads::start(3)
                .unwrap()
                .install(rayon::current_num_threads)
        };
        assert_eq!(within_a_minute(count), 3);
    }
}
