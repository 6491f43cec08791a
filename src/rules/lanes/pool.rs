//! Rows of words, stored by column so that a vector of them loads at once.

use super::vector::{Lanes, MAX_WIDTH, WORDS_A_LINE};

/// The most rows that a pool holds. A few pools fit the second-level cache.
pub(crate) const CAPACITY: usize = 4096;
/// The odd cache line keeps the columns from sharing cache sets.
const STRIDE: usize = CAPACITY + MAX_WIDTH + WORDS_A_LINE;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct PoolColumn([i32; STRIDE]);

/// Each column has a vector's slack past [`CAPACITY`].
pub(crate) struct Pool<const COLUMNS: usize> {
    columns: Box<[PoolColumn; COLUMNS]>,
    pub len: usize,
}

/// Unrolled by hand: as a loop, it keeps every lane in memory.
macro_rules! for_each_column {
    ($index:ident, $body:block) => {
        for_each_column!($index, $body, 0 1 2 3 4 5 6 7 8)
    };
    ($index:ident, $body:block, $($number:literal)*) => {
        const { assert!(COLUMNS <= [$($number),*].len()) };
        $(if $number < COLUMNS {
            let $index = $number % COLUMNS;
            $body
        })*
    };
}

impl<const COLUMNS: usize> Pool<COLUMNS> {
    pub fn new() -> Self {
        Self {
            columns: Box::new([PoolColumn([0; STRIDE]); COLUMNS]),
            len: 0,
        }
    }

    /// Each column's rows.
    #[inline(always)]
    pub fn columns(&mut self) -> [&mut [i32]; COLUMNS] {
        let len = within_capacity(self.len);
        self.columns.each_mut().map(|column| &mut column.0[..len])
    }

    /// With its slack, to be filled before `len` is known.
    #[inline(always)]
    pub fn whole_column(&mut self, column: usize) -> &mut [i32] {
        &mut self.columns[column].0
    }

    #[inline(always)]
    pub fn row(&mut self, at: usize) -> [&mut i32; COLUMNS] {
        self.columns.each_mut().map(|column| &mut column.0[at])
    }

    /// The rows from `at` on. Lanes past the last row hold stale values.
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, at: usize) -> [L; COLUMNS] {
        let at = within_capacity(at);
        let mut rows = [lanes; COLUMNS];
        for_each_column!(index, {
            rows[index] = lanes.load(&self.columns[index].0[at..])
        });
        rows
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, column: usize, at: usize, lanes: L) {
        lanes.store(&mut self.columns[column].0[within_capacity(at)..]);
    }

    /// Appends the lanes whose bit is set.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, lanes: &[L; COLUMNS], bits: u64) {
        if bits == 0 {
            return;
        }
        let at = within_capacity(self.len);
        let columns = &mut *self.columns;
        for_each_column!(index, {
            lanes[index].store_packed(bits, &mut columns[index].0[at..])
        });
        self.len += bits.count_ones() as usize;
    }
}

/// The same row. Telling the compiler that it is in the pool drops a check of each column's bounds.
#[inline(always)]
fn within_capacity(row: usize) -> usize {
    debug_assert!(row <= CAPACITY);
    row.min(CAPACITY)
}
