//! Runs in flight, stored by column so that a vector of them loads at once.

use crate::rules::dice::Stream;
use crate::rules::lanes::{Lanes, MAX_WIDTH};

/// The most runs played together. Their pools fit the second-level cache.
pub(super) const BATCH: usize = 4096;
/// The odd cache line keeps the columns from sharing cache sets.
const STRIDE: usize = BATCH + MAX_WIDTH + 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Column(pub [i32; STRIDE]);

/// The state of a vector of runs.
#[derive(Clone, Copy)]
pub(super) struct Runs<L> {
    /// Counted from the batch's first run.
    pub run: L,
    /// The turns that may yet be finished, as an unsigned number.
    pub turns_left: L,
    pub life: L,
    pub bombs: L,
    pub foe_life: L,
    pub dice: Stream<L>,
}

pub(super) const RUN: usize = 0;
pub(super) const TURNS_LEFT: usize = 1;
pub(super) const LIFE: usize = 2;
pub(super) const BOMBS: usize = 3;
pub(super) const FOE_LIFE: usize = 4;

impl<L: Lanes> Runs<L> {
    #[inline(always)]
    pub fn columns(&self) -> [L; 9] {
        let [a, b, c, d] = self.dice.0;
        [self.run, self.turns_left, self.life, self.bombs, self.foe_life, a, b, c, d]
    }
}

pub(super) struct Pool<const COLUMNS: usize> {
    pub columns: Box<[Column; COLUMNS]>,
    pub len: usize,
}

impl<const COLUMNS: usize> Pool<COLUMNS> {
    pub fn new() -> Self {
        Self { columns: Box::new([Column([0; STRIDE]); COLUMNS]), len: 0 }
    }

    pub fn column(&self, index: usize) -> &[i32] {
        &self.columns[index].0[..self.len]
    }

    pub fn column_mut(&mut self, index: usize) -> &mut [i32] {
        &mut self.columns[index].0[..self.len]
    }

    /// Appends the lanes whose bit is set.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, lanes: &[L; COLUMNS], bits: u64) {
        if bits == 0 {
            return;
        }
        // Never past `BATCH`; saying so drops a bounds check from each store.
        let (at, columns) = (self.len.min(BATCH), &mut *self.columns);
        // Unrolled by hand: as a loop, it keeps every lane in memory.
        macro_rules! store {
            ($($index:literal)*) => {$(
                if let Some((lanes, column)) = lanes.get($index).zip(columns.get_mut($index)) {
                    lanes.store_packed(bits, &mut column.0[at..]);
                }
            )*};
        }
        store!(0 1 2 3 4 5 6 7 8);
        self.len += bits.count_ones() as usize;
    }
}

impl Pool<9> {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, at: usize) -> Runs<L> {
        let at = at.min(BATCH);
        let [run, turns_left, life, bombs, foe_life, a, b, c, d] = &*self.columns;
        Runs {
            run: lanes.load(&run.0[at..]),
            turns_left: lanes.load(&turns_left.0[at..]),
            life: lanes.load(&life.0[at..]),
            bombs: lanes.load(&bombs.0[at..]),
            foe_life: lanes.load(&foe_life.0[at..]),
            dice: Stream([
                lanes.load(&a.0[at..]),
                lanes.load(&b.0[at..]),
                lanes.load(&c.0[at..]),
                lanes.load(&d.0[at..]),
            ]),
        }
    }
}
