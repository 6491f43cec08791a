//! Threads that take turns on the page's only one.
//!
//! Each is a stack that the browser can put aside and take up again, by WebAssembly's promise integration.
//! Long work asks often whether it is cancelled, and that is where it gives way. So none may ask while
//! it holds a lock that another needs.

#![expect(
    deprecated,
    reason = "wasm-bindgen marks its promise integration so while it is experimental"
)]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, SendError, SyncSender, TryRecvError, TrySendError,
};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::page;

pub(crate) const HAS_CORES: bool = false;
/// A module has 4 GiB at most, and a phone ends a page long before that.
pub(crate) const MAX_WORK_BYTES: Option<u64> = Some(1 << 30);
/// The browser's own stack, which is about 1 MiB, fills alongside this one and can't be measured.
pub(crate) const SCRIPT_STACK_BYTES: usize = 384 << 10;
/// Of a script's arrays and maps. Copying some 3,000 levels fills the browser's stack.
pub(crate) const MAX_VALUE_DEPTH: Option<usize> = Some(200);

/// The longest that one keeps the page waiting, unless a single step of its work is longer.
const TURN: Duration = Duration::from_millis(12);
/// How often one that waits for another looks again.
const POLL_WAIT: Duration = Duration::from_millis(10);
const PAGE_BYTES: u64 = 1 << 16;

type Work = Box<dyn FnOnce()>;

thread_local! {
    static UNSTARTED: RefCell<BTreeMap<u32, Work>> = RefCell::default();
    static LAST_NUMBER: Cell<u32> = const { Cell::new(0) };
    /// When the running thread's turn began. `None` in a frame, and wherever else nothing may be put aside.
    static TURN_START: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let number = LAST_NUMBER.get().wrapping_add(1);
    LAST_NUMBER.set(number);
    UNSTARTED.with_borrow_mut(|unstarted| unstarted.insert(number, Box::new(work)));
    page::start_thread(number);
    Ok(())
}

pub(crate) use spawn as spawn_for_scripts;

/// The page calls this for each thread that is spawned.
#[wasm_bindgen(jspi)]
pub fn run_thread(number: u32) {
    let work = UNSTARTED.with_borrow_mut(|unstarted| unstarted.remove(&number));
    TURN_START.set(Some(Instant::now()));
    work.expect("the page starts each thread once")();
    TURN_START.set(None);
}

pub(crate) fn can_wait() -> bool {
    TURN_START.get().is_some()
}

/// Lets the page go on until a promise settles. Only a thread that [`can_wait`] may call it.
pub(crate) fn wait_for(promise: &Promise) -> JsValue {
    assert!(TURN_START.take().is_some(), "a frame can't wait");
    let value = js_sys::futures::jspi_block_on_promise(promise);
    TURN_START.set(Some(Instant::now()));
    value.expect("the page's promises don't fail")
}

pub(crate) fn give_way() {
    if TURN_START
        .get()
        .is_some_and(|start| start.elapsed() >= TURN)
    {
        sleep(Duration::ZERO);
    }
}

/// Rayon keeps its jobs on the stack, where another thread's turn would find them gone.
pub(crate) fn without_giving_way<T>(work: impl FnOnce() -> T) -> T {
    let turn_start = TURN_START.take();
    let result = work();
    TURN_START.set(turn_start);
    result
}

pub(crate) fn sleep(time: Duration) {
    wait_for(&page::pause(time.as_secs_f64() * 1_000.0));
}

/// Until `look` finds something, or the time is up.
fn poll<T>(time: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    give_way();
    loop {
        let left = time.saturating_sub(started.elapsed());
        match look() {
            None if !left.is_zero() => sleep(left.min(POLL_WAIT)),
            found => return found,
        }
    }
}

pub(crate) fn receive_within<T>(
    receiver: &Receiver<T>,
    time: Duration,
) -> Result<T, RecvTimeoutError> {
    let received = poll(time, || match receiver.try_recv() {
        Ok(message) => Some(Ok(message)),
        Err(TryRecvError::Disconnected) => Some(Err(RecvTimeoutError::Disconnected)),
        Err(TryRecvError::Empty) => None,
    });
    received.unwrap_or(Err(RecvTimeoutError::Timeout))
}

pub(crate) fn send<T>(sender: &SyncSender<T>, mut message: T) -> Result<(), SendError<T>> {
    loop {
        match sender.try_send(message) {
            Ok(()) => return Ok(()),
            Err(TrySendError::Disconnected(unsent)) => return Err(SendError(unsent)),
            Err(TrySendError::Full(unsent)) => message = unsent,
        }
        sleep(POLL_WAIT);
    }
}

pub(crate) fn wait_until<T>(
    mutex: &Mutex<T>,
    _: &Condvar,
    time: Duration,
    is_so: impl Fn(&T) -> bool,
) {
    poll(time, || {
        mutex.lock().is_ok_and(|value| is_so(&value)).then_some(())
    });
}

/// The most that has ever been in use, since a module's memory never shrinks.
pub(crate) fn resident_bytes() -> u64 {
    core::arch::wasm32::memory_size::<0>() as u64 * PAGE_BYTES
}
