//! A program for any piece of a fight that has no exit: it reads columns, and gives numbers.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use super::code::{Code, Instruction};
use super::column::StateColumn;
use super::host::{CompiledExit, OutputColumn};
use super::program::Program;
use super::trace::{ExitKind, Trace};
use crate::rules::program::{Graph, Node, NodeId, Term};

/// Where a calculation gets its numbers. One that is written for any inputs can be compiled, or
/// worked out on plain numbers.
pub(crate) trait Inputs<N> {
    fn constant(&self, value: i32) -> N;
    /// The column is known to lie within `range`.
    fn read(&mut self, column: StateColumn, range: RangeInclusive<i32>) -> N;
}

/// Inputs that are terms.
pub(crate) struct Recorder<'g> {
    graph: &'g RefCell<Graph>,
    inputs: Vec<StateColumn>,
}

impl<'g> Inputs<Term<'g>> for Recorder<'g> {
    fn constant(&self, value: i32) -> Term<'g> {
        Term::constant(self.graph, value)
    }

    fn read(&mut self, column: StateColumn, range: RangeInclusive<i32>) -> Term<'g> {
        self.inputs.push(column);
        Term::new(self.graph, Node::Input(self.inputs.len() - 1), range.into())
    }
}

impl Program {
    pub fn columns_read(&self) -> impl Iterator<Item = StateColumn> {
        self.code
            .instructions
            .iter()
            .filter_map(|(_, instruction)| match instruction {
                Instruction::Load(column) => Some(*column),
                _ => None,
            })
    }

    /// Every row leaves by one exit, whose outputs are what `calculate` returns, in order.
    pub fn of_calculation(
        calculate: impl for<'g> FnOnce(&mut Recorder<'g>) -> Vec<Term<'g>>,
    ) -> Self {
        let graph = RefCell::default();
        let mut recorder = Recorder {
            graph: &graph,
            inputs: Vec::new(),
        };
        let results: Vec<NodeId> = calculate(&mut recorder)
            .iter()
            .map(|term| term.id)
            .collect();
        let trace = Trace {
            inputs: recorder.inputs,
            graph: graph.take(),
            exits: Vec::new(),
            may_count: Vec::new(),
            question: None,
        };

        let (code, allocation) = Code::compile(&trace, &results);
        let outputs = results.iter().enumerate().map(|(index, &id)| OutputColumn {
            column: StateColumn::Result(index),
            register: allocation.register_of(id),
        });
        let exit = CompiledExit {
            kind: ExitKind::BothAlive,
            pattern_place: None,
            outputs: outputs.collect(),
            test: None,
        };
        Self {
            code,
            exits: vec![exit],
        }
    }
}
