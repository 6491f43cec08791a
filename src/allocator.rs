//! The system's allocator, asking for huge pages where an allocation is large.
//!
//! Linux often gives them only on request. A war's columns are gigabytes, and faulting those in
//! 4 KiB at a time took as long as spawning the creatures did.

#![expect(unsafe_code, reason = "an allocator can't be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

/// Below this, rounding up to whole huge pages would waste too much.
const MIN_BYTES: usize = 4 << 20;

/// The allocator of the `dwemthy` command. With it a program of your own musters and fights
/// large wars as fast as the command does.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: dwemthy::HugePageAllocator = dwemthy::HugePageAllocator;
/// # fn main() { assert_eq!(vec![1_u8; 5 << 20][4 << 20], 1); }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HugePageAllocator;

// SAFETY: every call goes to `System` with its arguments unchanged, and its result is returned.
unsafe impl GlobalAlloc for HugePageAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for, here and below.
        with_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    /// Zeroed memory is left as it is, since much of a vast field's is never touched.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_huge_pages(unsafe { System.realloc(start, layout, size) }, size)
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        unsafe { System.dealloc(start, layout) }
    }
}

#[inline]
fn with_huge_pages(start: *mut u8, bytes: usize) -> *mut u8 {
    if bytes >= MIN_BYTES && !start.is_null() {
        ask_for_huge_pages(start, bytes);
    }
    start
}

/// It is only a hint, so a refusal is no error.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    // SAFETY: `sysconf` only reads. This advice changes no byte and no permission, so it may take
    // in the whole of the allocation's first page, which keeps its mapping in one piece.
    unsafe {
        let into_page = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(
            start.wrapping_sub(into_page).cast(),
            into_page + bytes,
            libc::MADV_HUGEPAGE,
        );
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_: *mut u8, _: usize) {}
