//! Runs between two passes, by column. A number that is the same in all of them isn't stored.

use crate::machine::{BLOCK_LANES, KEYED_WORDS, StateColumn};
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{MAX_WIDTH, WORDS_A_LINE};
use crate::rules::turn::Cause;
use crate::rules::{Side, Vital};

/// Where some runs wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TableId {
    Lost,
    Unfinished,
    /// They have beaten this foe, in this part of a turn.
    Victors(Cause),
    /// They have beaten the last, likewise, and this one has just stepped up.
    Arrivals(Cause),
    /// They are fighting this one, and wait for the stage's program of this number.
    Fighting(usize),
}

/// A run's number, less that of its batch's first.
pub(super) const RUN_OFFSET: StateColumn = StateColumn::RowLabel;
pub(super) const HERO_LIFE: StateColumn = StateColumn::Vital(Side::Hero, Vital::Life);
/// All that a tally needs of a run.
pub(super) const TALLIED_COLUMNS: [StateColumn; 3] =
    [RUN_OFFSET, StateColumn::TurnsBegun, HERO_LIFE];

/// There are at least those that have been asked for by [`Self::make_room_for`].
pub(super) struct RunTables(Vec<RunTable>);

impl RunTables {
    pub fn new() -> Self {
        let mut tables = Self(Vec::new());
        tables.make_room_for(TableId::Fighting(0));
        tables
    }

    /// For this table, and all that come before it.
    pub fn make_room_for(&mut self, last: TableId) {
        let count = self.0.len().max(Self::index(last) + 1);
        self.0.resize_with(count, RunTable::new);
    }

    #[inline(always)]
    pub fn get(&self, id: TableId) -> &RunTable {
        &self.0[Self::index(id)]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: TableId) -> &mut RunTable {
        &mut self.0[Self::index(id)]
    }

    pub fn swap(&mut self, one: TableId, other: TableId) {
        self.0.swap(Self::index(one), Self::index(other));
    }

    #[inline(always)]
    fn index(id: TableId) -> usize {
        const CAUSES: usize = Cause::ALL.len();

        match id {
            TableId::Lost => 0,
            TableId::Unfinished => 1,
            TableId::Victors(cause) => 2 + cause as usize,
            TableId::Arrivals(cause) => 2 + CAUSES + cause as usize,
            TableId::Fighting(number) => 2 + 2 * CAUSES + number,
        }
    }
}

/// What a column holds past its last row, so that a whole block can be loaded or stored there.
pub(super) const SLACK: usize = BLOCK_LANES + MAX_WIDTH;
/// The odd cache line keeps the columns from sharing cache sets.
const STRIDE: usize = CAPACITY + SLACK + WORDS_A_LINE;

const FIRST_DICE_COLUMN: usize = 3;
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
            StateColumn::PatternPlace => 2,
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
