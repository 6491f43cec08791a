//! The system's allocator, with large allocations staggered.
//!
//! The system starts each at the same place in a page. A table has about thirty columns, so all that
//! is written for one entity then falls into one set of the cache, which holds a dozen lines. That
//! made spawning three times as slow.

#![expect(unsafe_code, reason = "an allocator can't be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};

const MIN_STAGGERED_BYTES: usize = 128 << 10;
const CACHE_LINE: usize = 64;
/// Addresses so far apart share a set of the first-level cache.
const CACHE_PERIOD: usize = 4096;

thread_local! {
    /// Where [`while_filling`] is told of this thread's large allocations.
    static FILLING: RefCell<Option<Sender<Range<usize>>>> = const { RefCell::new(None) };
}

/// The allocator of the `dwemthy` command. With it a program of your own musters a large war as
/// fast as the command does.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: dwemthy::StaggeredAllocator = dwemthy::StaggeredAllocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct StaggeredAllocator;

/// What is asked of the system instead, if an allocation is to be staggered.
#[inline]
fn padded(layout: Layout) -> Option<Layout> {
    if layout.size() < MIN_STAGGERED_BYTES || layout.align() > CACHE_LINE {
        return None;
    }
    Layout::from_size_align(layout.size() + CACHE_PERIOD, layout.align()).ok()
}

/// Moves a padded block's start on by some cache lines, and notes how far just before the new start.
///
/// # Safety
///
/// `block` is null, or is writable for more than [`CACHE_PERIOD`] bytes.
unsafe fn stagger(block: *mut u8) -> *mut u8 {
    static COUNT: AtomicUsize = AtomicUsize::new(0);

    if block.is_null() {
        return block;
    }
    let shift = CACHE_LINE + COUNT.fetch_add(CACHE_LINE, Relaxed) % CACHE_PERIOD;
    // SAFETY: the shift is at most the padding, and more than the note.
    unsafe {
        let start = block.add(shift);
        start.cast::<usize>().sub(1).write_unaligned(shift);
        start
    }
}

/// # Safety
///
/// `start` has come from [`stagger`], and is still allocated.
unsafe fn shift_of(start: *mut u8) -> usize {
    // SAFETY: the note lies in the block, and outside what its owner may write.
    unsafe { start.cast::<usize>().sub(1).read_unaligned() }
}

// SAFETY: a block is staggered just if `padded` says so of its layout, which its owner gives back
// unchanged. A shift is whole cache lines, so it keeps the alignment, and the padding makes room for it.
unsafe impl GlobalAlloc for StaggeredAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(padded) = padded(layout) else {
            return unsafe { System.alloc(layout) };
        };
        let start = unsafe { stagger(System.alloc(padded)) };
        announce(start.addr()..start.addr() + layout.size());
        start
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match padded(layout) {
            Some(padded) => unsafe { stagger(System.alloc_zeroed(padded)) },
            None => unsafe { System.alloc_zeroed(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        match padded(layout) {
            Some(padded) => unsafe { System.dealloc(start.sub(shift_of(start)), padded) },
            None => unsafe { System.dealloc(start, layout) },
        }
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that this is a layout.
        let resized = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (padded(layout), padded(resized)) {
            (None, None) => unsafe { System.realloc(start, layout, size) },
            // The note is moved with the block.
            (Some(old), Some(new)) => unsafe {
                let shift = shift_of(start);
                let block = System.realloc(start.sub(shift), old, new.size());
                if block.is_null() {
                    block
                } else {
                    block.add(shift)
                }
            },
            _ => unsafe {
                let moved = self.alloc(resized);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(start, size.min(layout.size()));
                    self.dealloc(start, layout);
                }
                moved
            },
        }
    }
}

/// Nobody may be listening, or the thread may be ending, and then there is nothing to do.
fn announce(addresses: Range<usize>) {
    _ = FILLING.try_with(|filling| Some(filling.try_borrow().ok()?.as_ref()?.send(addresses)));
}

/// Runs work that fills all that it allocates, from start to end. Meanwhile another thread has the
/// system's pages made ready, which takes as long as the work.
pub(crate) fn while_filling<T>(work: impl FnOnce() -> T) -> T {
    /// Its drop ends the other thread, after a panic too.
    struct Announcing;

    impl Drop for Announcing {
        fn drop(&mut self) {
            FILLING.take();
        }
    }

    std::thread::scope(|threads| {
        let (sender, receiver) = mpsc::channel();
        // Without the thread the work is only slower.
        _ = std::thread::Builder::new().spawn_scoped(threads, move || make_ready(&receiver));
        FILLING.set(Some(sender));
        let _announcing = Announcing;
        work()
    })
}

/// Goes through all allocations side by side, as a table's columns are filled.
fn make_ready(announced: &Receiver<Range<usize>>) {
    const ROUNDS: usize = 64;

    let with_step = |addresses: Range<usize>| (addresses.len().div_ceil(ROUNDS), addresses);
    while let Ok(first) = announced.recv() {
        let mut unready = vec![with_step(first)];
        while !unready.is_empty() {
            unready.extend(announced.try_iter().map(with_step));
            for (step, addresses) in &mut unready {
                let end = addresses.end.min(addresses.start + *step);
                populate(addresses.start..end);
                addresses.start = end;
            }
            unready.retain(|(_, addresses)| !addresses.is_empty());
        }
    }
}

/// It is only a hint, so a refusal is no error.
#[cfg(target_os = "linux")]
fn populate(addresses: Range<usize>) {
    // SAFETY: `sysconf` only reads. This advice changes no byte and no permission, so it does no
    // harm even if the memory has been freed since.
    unsafe {
        let start = addresses.start - addresses.start % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(
            start as *mut _,
            addresses.end - start,
            libc::MADV_POPULATE_WRITE,
        );
    }
}

#[cfg(not(target_os = "linux"))]
fn populate(_: Range<usize>) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_and_its_alignment_at_any_size() {
        const SIZES: [usize; 6] = [
            64,
            MIN_STAGGERED_BYTES,
            3 << 20,
            MIN_STAGGERED_BYTES + 1,
            MIN_STAGGERED_BYTES - 1,
            1 << 20,
        ];

        for align in [1, 16, CACHE_LINE, 4 * CACHE_LINE].repeat(20) {
            let mut layout = Layout::from_size_align(SIZES[5], align).unwrap();
            // SAFETY: each block is used within its size, and given back with its layout.
            while_filling(|| unsafe {
                let mut start = StaggeredAllocator.alloc_zeroed(layout);
                let mut filler = 0;
                for size in SIZES {
                    start = StaggeredAllocator.realloc(start, layout, size);
                    assert!(start.addr().is_multiple_of(align));
                    let kept = std::slice::from_raw_parts(start, size.min(layout.size()));
                    assert!(kept.iter().all(|&byte| byte == filler));

                    filler += 1;
                    start.write_bytes(filler, size);
                    layout = Layout::from_size_align(size, align).unwrap();
                }
                StaggeredAllocator.dealloc(start, layout);
            });
        }
    }
}
