//! What a program needs of whoever keeps the fights that it plays.

use std::ops::Range;

use super::block::{LaneSet, Register, RegisterIndex};
use super::column::StateColumn;
use super::trace::ExitKind;
use crate::rules::lanes::Lanes;
use crate::rules::{Move, Vitals};

/// Keeps a row for each fight. A block has `SIZE` lanes, and its rows are in the first of them.
///
/// The methods that take lanes must be `inline(always)`, to get the instructions of their vectors.
pub(crate) trait Host {
    /// Up to this many rows are quicker in short blocks than in a whole one that is partly empty.
    const MAX_ROWS_IN_SHORT_BLOCKS: usize;

    /// The calls that follow are about these rows.
    fn begin_block<L: Lanes>(&mut self, lanes: L, rows: Range<usize>);

    /// Fills a register from a column. Lanes past the block's last row may hold anything.
    fn load<L: Lanes, const SIZE: usize>(
        &self,
        lanes: L,
        column: StateColumn,
        register: &mut Register,
    );

    /// The hero's move in one fight. Only a program whose premises have no strategy asks.
    fn choose_move(&self, hero: &Vitals<i32>, foe: &Vitals<i32>, pattern_place: usize) -> Move;

    /// Takes back the rows that leave by an exit, once the whole block has been loaded and played.
    fn store<L: Lanes, const SIZE: usize>(
        &mut self,
        lanes: L,
        exit: &CompiledExit,
        leaving: LaneSet,
        registers: &[Register],
    );
}

/// An exit of a program, and where the state of the fights that take it lies.
#[derive(Debug)]
pub(crate) struct CompiledExit {
    pub kind: ExitKind,
    /// Where the foe is in its pattern, if that is the same in all of them.
    pub pattern_place: Option<usize>,
    pub outputs: Vec<OutputColumn>,
    /// Without one, it takes every fight that is left.
    pub(super) test: Option<ExitTest>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OutputColumn {
    pub column: StateColumn,
    pub register: RegisterIndex,
}

/// Holds in the lanes in which a register is below a bound.
#[derive(Clone, Copy, Debug)]
pub(super) struct ExitTest {
    pub register: RegisterIndex,
    pub bound: i32,
}

/// Rows whose columns lie in one run of words, which native code can play with no host.
#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "only x86 has native code")
)]
pub(crate) trait ColumnTable {
    /// From the first row of its first column on.
    fn words_mut(&mut self) -> &mut [i32];
    fn row_count_mut(&mut self) -> &mut usize;
}

/// Where things lie in such tables.
#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "only x86 has native code")
)]
pub(crate) trait ColumnLayout {
    /// In words.
    fn start_of(&self, column: StateColumn) -> usize;
    /// The number of the table for the rows that take an exit. One exit at most leads back to their source.
    fn destination(&self, exit: &CompiledExit) -> usize;
}
