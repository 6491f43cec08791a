//! A stat's column, lent to every task at once.
//!
//! Without it each result must wait in a buffer for a second pass, which measured a sixth of `fight`'s time.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use crate::battle::{Bombs, Charisma, Life, Strength, Weapon};

/// Each row is for one task, so no access needs ordering, and each compiles to a plain move.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a>(pub &'a [AtomicI32]);

macro_rules! from_columns {
    ($($stat:ident)*) => {$(
        impl<'a> From<&'a mut [$stat]> for Shared<'a> {
            #[expect(unsafe_code, reason = "`AtomicI32::from_mut_slice` is not stable")]
            fn from(column: &'a mut [$stat]) -> Self {
                const {
                    let $stat(_): $stat = $stat(0_i32);
                    assert!(size_of::<$stat>() == size_of::<AtomicI32>());
                    assert!(align_of::<$stat>() == align_of::<AtomicI32>());
                }
                // SAFETY: the stat is one `i32`, as is the atomic, with the size and alignment checked above.
                // The column stays exclusively borrowed for as long as the atomics can be reached.
                Self(unsafe { std::slice::from_raw_parts(column.as_mut_ptr().cast(), column.len()) })
            }
        }
    )*};
}
from_columns!(Life Strength Charisma Weapon Bombs);

impl Shared<'_> {
    #[inline(always)]
    pub fn first(self, rows: usize) -> Self {
        Self(&self.0[..rows])
    }

    #[inline(always)]
    pub fn get(self, row: usize) -> i32 {
        self.0[row].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(self, row: usize, value: i32) {
        self.0[row].store(value, Relaxed);
    }
}
