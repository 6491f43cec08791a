//! Runs between two passes, by column. A number that is the same in all of them isn't stored.

use crate::machine::{BLOCK_LANES, ExitKind, KEYED_WORDS, StateColumn};
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{MAX_WIDTH, WORDS_A_LINE};
use crate::rules::turn::{Cause, Death};
use crate::rules::{Side, Vital};

/// The hero has acted, and the foe is about to.
pub(super) const FIGHTING: ExitKind = ExitKind::BothAlive;
/// The hero's hit has killed the foe, so the next acts in this turn.
pub(super) const WON_BY_HIT: ExitKind = ExitKind::Died(Death::Foe(Cause::Hit));
/// Poison has killed the foe, so the next doesn't act in this turn.
pub(super) const WON_BY_POISON: ExitKind = ExitKind::Died(Death::Foe(Cause::Poison));
pub(super) const VICTORS: [ExitKind; 2] = [WON_BY_HIT, WON_BY_POISON];
pub(super) const LOST: ExitKind = ExitKind::Died(Death::Hero);
pub(super) const UNFINISHED: ExitKind = ExitKind::OutOfTurns;

/// A run's number, less that of its batch's first.
pub(super) const RUN_OFFSET: StateColumn = StateColumn::RowLabel;
pub(super) const HERO_LIFE: StateColumn = StateColumn::Vital(Side::Hero, Vital::Life);
/// All that a tally needs of a run.
pub(super) const TALLIED_COLUMNS: [StateColumn; 3] =
    [RUN_OFFSET, StateColumn::TurnsBegun, HERO_LIFE];

/// A table for each kind of exit.
pub(super) struct RunTables([RunTable; 5]);

impl RunTables {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| RunTable::new()))
    }

    #[inline(always)]
    pub fn get(&self, kind: ExitKind) -> &RunTable {
        &self.0[Self::index(kind)]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, kind: ExitKind) -> &mut RunTable {
        &mut self.0[Self::index(kind)]
    }

    pub fn swap(&mut self, one: ExitKind, other: ExitKind) {
        self.0.swap(Self::index(one), Self::index(other));
    }

    #[inline(always)]
    fn index(kind: ExitKind) -> usize {
        match kind {
            FIGHTING => 0,
            WON_BY_HIT => 1,
            WON_BY_POISON => 2,
            LOST => 3,
            UNFINISHED => 4,
        }
    }
}

/// What a column holds past its last row, so that a whole block can be loaded or stored there.
pub(super) const SLACK: usize = BLOCK_LANES + MAX_WIDTH;
/// The odd cache line keeps the columns from sharing cache sets.
const STRIDE: usize = CAPACITY + SLACK + WORDS_A_LINE;

const FIRST_DICE_COLUMN: usize = 2;
const FIRST_VITAL_COLUMN: usize = FIRST_DICE_COLUMN + KEYED_WORDS;
const COLUMN_COUNT: usize = FIRST_VITAL_COLUMN + Side::BOTH.len() * Vital::COUNT;

pub(super) struct RunTable {
    /// Zeroed by the system, so that a column that is never used costs nothing.
    words: Vec<i32>,
    /// The first word that starts a cache line.
    first_word: usize,
    pub len: usize,
}

impl RunTable {
    fn new() -> Self {
        let words = vec![0; COLUMN_COUNT * STRIDE + WORDS_A_LINE];
        let bytes_a_line = WORDS_A_LINE * size_of::<i32>();
        Self {
            first_word: words.as_ptr().align_offset(bytes_a_line) % WORDS_A_LINE,
            words,
            len: 0,
        }
    }

    /// With the stale values past the last row.
    #[inline(always)]
    pub fn whole_column(&self, column: StateColumn) -> &[i32] {
        &self.words[self.start_of(column)..][..STRIDE]
    }

    #[inline(always)]
    pub fn whole_column_mut(&mut self, column: StateColumn) -> &mut [i32] {
        let start = self.start_of(column);
        &mut self.words[start..][..STRIDE]
    }

    pub fn rows(&self, column: StateColumn) -> &[i32] {
        &self.whole_column(column)[..self.len]
    }

    pub fn rows_mut(&mut self, column: StateColumn) -> &mut [i32] {
        let len = self.len;
        &mut self.whole_column_mut(column)[..len]
    }

    #[inline(always)]
    fn start_of(&self, column: StateColumn) -> usize {
        let index = match column {
            StateColumn::RowLabel => 0,
            StateColumn::TurnsBegun => 1,
            StateColumn::DiceWord(word) => {
                debug_assert!(word < KEYED_WORDS, "compiled rules have keyed dice");
                FIRST_DICE_COLUMN + word
            }
            StateColumn::Vital(side, vital) => {
                FIRST_VITAL_COLUMN + side as usize * Vital::COUNT + vital.index()
            }
            _ => {
                unreachable!("it is the same in all runs that meet one foe")
            }
        };
        self.first_word + index * STRIDE
    }
}
