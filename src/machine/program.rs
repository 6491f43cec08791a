//! A trace as code, and the loop that plays a host's rows through it.

use std::ops::Range;

use super::block::{BLOCK_LANES, LaneSet, Register};
use super::code::{Code, as_test};
use super::column::StateColumn;
use super::host::{CompiledExit, ExitTest, Host, OutputColumn};
use super::trace::{Exit, Trace};
use crate::rules::lanes::{Lanes, MAX_WIDTH};
use crate::rules::program::NodeId;
use crate::rules::{Side, Vital};

#[derive(Debug)]
pub(crate) struct Program {
    pub(super) code: Code,
    pub(super) exits: Vec<CompiledExit>,
}

impl Program {
    /// The lanes of the blocks that play the last few rows.
    pub const SHORT_BLOCK_LANES: usize = MAX_WIDTH;

    /// `is_output` tells which columns the host wants back at an exit.
    pub fn compile(trace: &Trace, is_output: impl Fn(&Exit, StateColumn) -> bool) -> Self {
        let exits: Vec<ExitNodes> = trace
            .exits
            .iter()
            .map(|exit| ExitNodes::new(trace, exit, &is_output))
            .collect();
        let outputs: Vec<NodeId> = exits.iter().flat_map(ExitNodes::all).collect();
        let (code, allocation) = Code::compile(trace, &outputs);

        let output_column = |&(column, id): &(StateColumn, NodeId)| OutputColumn {
            column,
            register: allocation.register_of(id),
        };
        let exit_test = |(id, bound)| ExitTest {
            register: allocation.register_of(id),
            bound,
        };
        let exits = exits.iter().map(|nodes| CompiledExit {
            kind: nodes.exit.kind,
            pattern_place: nodes.exit.pattern_place,
            outputs: nodes.outputs.iter().map(output_column).collect(),
            test: nodes.test.map(exit_test),
        });
        Self {
            code,
            exits: exits.collect(),
        }
    }

    /// Plays these rows of the host's, in order. `registers` is scratch space, and grows to fit.
    #[inline(always)]
    pub fn run<L: Lanes, H: Host>(
        &self,
        lanes: L,
        registers: &mut Vec<Register>,
        mut rows: Range<usize>,
        host: &mut H,
    ) {
        if registers.len() < self.code.register_count {
            registers.resize(self.code.register_count, Register::ZERO);
        }
        while rows.len() > H::MAX_ROWS_IN_SHORT_BLOCKS {
            self.run_block::<L, BLOCK_LANES>(lanes, registers, &mut rows, host);
        }
        while !rows.is_empty() {
            self.run_block::<L, { Self::SHORT_BLOCK_LANES }>(lanes, registers, &mut rows, host);
        }
    }

    /// Takes up to `SIZE` of the rows, and plays them.
    #[inline(always)]
    fn run_block<L: Lanes, const SIZE: usize>(
        &self,
        lanes: L,
        registers: &mut [Register],
        rows: &mut Range<usize>,
        host: &mut impl Host,
    ) {
        let row_count = rows.len().min(SIZE);
        host.begin_block(lanes, rows.start..rows.start + row_count);
        rows.start += row_count;

        self.code
            .execute::<L, SIZE>(lanes, registers, row_count, host);

        let mut remaining = LaneSet::first(row_count);
        for exit in &self.exits {
            let leaving =
                match exit.test {
                    Some(ExitTest { register, bound }) => remaining.take(
                        LaneSet::below::<L, SIZE>(lanes, &registers[register], bound),
                    ),
                    None => std::mem::take(&mut remaining),
                };
            if leaving.count() > 0 {
                host.store::<L, SIZE>(lanes, exit, leaving, registers);
            }
        }
        debug_assert_eq!(remaining.count(), 0, "every fight takes some exit");
    }
}

/// The nodes that the code must leave in registers for one exit.
struct ExitNodes<'a> {
    exit: &'a Exit,
    outputs: Vec<(StateColumn, NodeId)>,
    /// A node, and the bound that it is below in the fights that leave.
    test: Option<(NodeId, i32)>,
}

impl<'a> ExitNodes<'a> {
    fn new(trace: &Trace, exit: &'a Exit, is_output: impl Fn(&Exit, StateColumn) -> bool) -> Self {
        let mut outputs = exit.carried.clone();
        outputs.retain(|&(column, _)| is_output(exit, column));
        for side in Side::BOTH {
            for (vital, &id) in Vital::ALL.into_iter().zip(&exit.vitals[side as usize]) {
                let column = StateColumn::Vital(side, vital);
                if is_output(exit, column) {
                    outputs.push((column, id));
                }
            }
        }

        // The mask of an exit is set, if it is a constant.
        let test = match trace.graph.value(exit.mask) {
            Some(_) => None,
            None => Some(as_test(&trace.graph, exit.mask)),
        };
        Self {
            exit,
            outputs,
            test,
        }
    }

    fn all(&self) -> impl Iterator<Item = NodeId> {
        let outputs = self.outputs.iter().map(|&(_, id)| id);
        outputs.chain(self.test.map(|(id, _)| id))
    }
}
