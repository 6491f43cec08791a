//! Runs between two passes, by column. A number that is the same in all of them isn't stored.

use crate::machine::{BLOCK_LANES, ColumnTable, StateColumn};
use crate::rules::dice::Stream;
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{MAX_WIDTH, WORDS_A_LINE};
use crate::rules::turn::Cause;
use crate::rules::{Side, Vital};

/// Where some runs wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum TableId {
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
pub(in crate::sim) const RUN_OFFSET: StateColumn = StateColumn::RowLabel;
pub(in crate::sim) const FOE_LIFE: StateColumn = StateColumn::Vital(Side::Array, Vital::Life);
pub(in crate::sim) const HERO_LIFE: StateColumn = StateColumn::Vital(Side::Hero, Vital::Life);
/// All that a tally needs of a run.
pub(super) const TALLIED_COLUMNS: [StateColumn; 3] =
    [RUN_OFFSET, StateColumn::TurnsBegun, HERO_LIFE];

/// There are at least those that have been asked for by [`Self::make_room_for`].
pub(in crate::sim) struct RunTables {
    pub(super) all: Vec<RunTable>,
    /// How many counts each has room for.
    count_columns: usize,
}

impl RunTables {
    pub fn new(count_columns: usize) -> Self {
        let mut tables = Self {
            all: Vec::new(),
            count_columns,
        };
        tables.make_room_for(TableId::Fighting(0));
        tables
    }

    /// For this table, and all that come before it.
    pub fn make_room_for(&mut self, last: TableId) {
        let count = self.all.len().max(Self::index(last) + 1);
        self.all
            .resize_with(count, || RunTable::new(self.count_columns));
    }

    #[inline(always)]
    pub fn get(&self, id: TableId) -> &RunTable {
        &self.all[Self::index(id)]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: TableId) -> &mut RunTable {
        &mut self.all[Self::index(id)]
    }

    pub fn swap(&mut self, one: TableId, other: TableId) {
        self.all.swap(Self::index(one), Self::index(other));
    }

    #[inline(always)]
    pub(super) fn index(id: TableId) -> usize {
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

const FIRST_KILLER_COLUMN: usize = 3;
const FIRST_DICE_COLUMN: usize = FIRST_KILLER_COLUMN + Side::BOTH.len();
const FIRST_VITAL_COLUMN: usize = FIRST_DICE_COLUMN + size_of::<Stream<i32>>() / size_of::<i32>();
const FIRST_COUNT_COLUMN: usize = FIRST_VITAL_COLUMN + Side::BOTH.len() * Vital::COUNT;

pub(in crate::sim) struct RunTable {
    /// Zeroed by the system, so that a column that is never used costs nothing.
    words: Vec<i32>,
    /// The first word that starts a cache line.
    first_word: usize,
    pub len: usize,
}

impl RunTable {
    fn new(count_columns: usize) -> Self {
        let words = vec![0; (FIRST_COUNT_COLUMN + count_columns) * STRIDE + WORDS_A_LINE];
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
        &self.words[self.first_word + start_of(column)..][..STRIDE]
    }

    #[inline(always)]
    pub fn whole_column_mut(&mut self, column: StateColumn) -> &mut [i32] {
        let start = self.first_word + start_of(column);
        &mut self.words[start..][..STRIDE]
    }

    pub fn rows(&self, column: StateColumn) -> &[i32] {
        &self.whole_column(column)[..self.len]
    }

    pub fn rows_mut(&mut self, column: StateColumn) -> &mut [i32] {
        let len = self.len;
        &mut self.whole_column_mut(column)[..len]
    }
}

impl ColumnTable for RunTable {
    fn words_mut(&mut self) -> &mut [i32] {
        &mut self.words[self.first_word..]
    }

    fn row_count_mut(&mut self) -> &mut usize {
        &mut self.len
    }
}

/// In words, from the first column.
#[inline(always)]
pub(super) fn start_of(column: StateColumn) -> usize {
    let index = match column {
        StateColumn::RowLabel => 0,
        StateColumn::TurnsBegun => 1,
        StateColumn::PatternPlace => 2,
        StateColumn::Killer(side) => FIRST_KILLER_COLUMN + side as usize,
        StateColumn::DiceWord(word) => FIRST_DICE_COLUMN + word,
        StateColumn::Vital(side, vital) => {
            FIRST_VITAL_COLUMN + side as usize * Vital::COUNT + vital.index()
        }
        StateColumn::Count(index) => FIRST_COUNT_COLUMN + index,
        _ => unreachable!("it is the same in all runs that meet one foe"),
    };
    index * STRIDE
}
