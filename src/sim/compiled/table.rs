//! Runs at rest, by column. A number that is the same in all of them isn't stored.

use crate::rules::lanes::MAX_WIDTH;
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::program::BLOCK;
use crate::rules::{CHANGING, Vitals};

const WORDS_A_LINE: usize = 16;
/// The odd cache line keeps the columns from sharing cache sets.
const STRIDE: usize = CAPACITY + BLOCK + MAX_WIDTH + WORDS_A_LINE;

/// Counted from the batch's first run.
pub(super) const RUN: usize = 0;
/// The turns begun, as an unsigned number.
pub(super) const TURN: usize = 1;
pub(super) const CLOCK: usize = 2;
pub(super) const KEY: usize = 3;
/// From here on are the hero's [`Vitals::changing`] numbers, and then the foe's.
pub(super) const HERO_LIFE: usize = 4;
pub(super) const HERO_BOMBS: usize = HERO_LIFE + 1;
pub(super) const FOE_LIFE: usize = HERO_LIFE + CHANGING;
pub(super) const COLUMNS: usize = FOE_LIFE + CHANGING;

/// Where a run rests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// The hero has acted, and the foe is about to.
    Fighting,
    /// The hero's hit has killed the foe, so the next acts in this turn.
    AfterHit,
    /// Poison has killed the foe, so the next doesn't.
    BetweenActions,
    Lost,
    Unfinished,
}

impl Standing {
    pub const COUNT: usize = Self::Unfinished as usize + 1;
    pub const VICTORS: [Self; 2] = [Self::AfterHit, Self::BetweenActions];
}

/// By column, the value that every run has, or `None` where the column holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout(pub [Option<i32>; COLUMNS]);

impl Layout {
    pub fn known(mut fighters: [Vitals<i32>; 2]) -> Self {
        let mut layout = Self([None; COLUMNS]);
        for (known, value) in layout.0[HERO_LIFE..]
            .iter_mut()
            .zip(fighters.iter_mut().flat_map(Vitals::changing))
        {
            *known = Some(*value);
        }
        layout
    }

    pub fn with_hero_of(mut self, other: &Self) -> Self {
        self.0[..FOE_LIFE].copy_from_slice(&other.0[..FOE_LIFE]);
        self
    }

    /// One that can hold the runs of both.
    pub fn joined(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|column| {
            self.0[column].filter(|_| self.0[column] == other.0[column])
        }))
    }
}

pub(super) struct Table {
    /// Zeroed by the system, so that a column that is never used costs nothing.
    words: Vec<i32>,
    /// The first word that starts a cache line.
    start: usize,
    pub len: usize,
}

impl Table {
    pub fn new() -> Self {
        let words = vec![0; COLUMNS * STRIDE + WORDS_A_LINE];
        Self {
            start: words.as_ptr().align_offset(WORDS_A_LINE * size_of::<i32>()) % WORDS_A_LINE,
            words,
            len: 0,
        }
    }

    /// With the stale values past the last row.
    #[inline(always)]
    pub fn column(&self, column: usize) -> &[i32] {
        &self.words[self.start + column * STRIDE..][..STRIDE]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize) -> &mut [i32] {
        &mut self.words[self.start + column * STRIDE..][..STRIDE]
    }

    pub fn rows_mut(&mut self, column: usize) -> &mut [i32] {
        let len = self.len;
        &mut self.column_mut(column)[..len]
    }
}
