//! A trace, less what no exit needs, as instructions on as few registers as will do.

use super::graph::{Binary, Graph, Id, Node};
use super::table::{RUN, Standing};
use super::trace::Trace;
use crate::rules::dice::{Slot, Throw};
use crate::rules::formula::Operator;

pub(super) type Register = usize;

/// Most are the [`Node`] of the same name, on registers.
#[derive(Clone, Debug)]
pub(super) enum Instruction {
    Constant(i32),
    Column(usize),
    Binary(Binary, [Register; 2]),
    WithConstant(Binary, Register, i32),
    /// A number is added, and the sum is held within a least and a most.
    Held(Register, [i32; 3]),
    Exact(Operator, [Register; 2]),
    Select([Register; 3]),
    Word(Slot, [Register; 2]),
    Throw(Throw, i32, Register),
    Choice(Box<[Register]>),
}

/// Appends some of the lanes that are still unfiled to a table.
#[derive(Debug)]
pub(super) struct Filing {
    pub standing: Standing,
    /// Those in which a register is below a number, or all of them.
    pub test: Option<(Register, i32)>,
    pub columns: Vec<(usize, Register)>,
}

#[derive(Debug)]
pub(super) struct Program {
    /// Each with the register that it writes.
    pub instructions: Vec<(Register, Instruction)>,
    pub filings: Vec<Filing>,
    pub registers: usize,
    /// Where the foe is in its pattern when the hero chooses.
    pub place: usize,
}

/// The node that holds a value.
fn source(graph: &Graph, id: Id) -> Id {
    if let Node::Narrowed(_, [inner]) = graph.nodes[id].0 { source(graph, inner) } else { id }
}

/// A node as an instruction on one operand and a constant, if it can be one.
fn with_constant(graph: &Graph, id: Id) -> Option<(Binary, Id, i32)> {
    let Node::Binary(kind, [a, b]) = graph.nodes[id].0 else { return None };
    graph.value(b).map(|value| (kind, a, value)).or_else(|| Some((kind.mirrored()?, b, graph.value(a)?)))
}

/// A limit on a sum as one [`Instruction::Held`], if the node is one.
fn held(graph: &Graph, id: Id) -> Option<(Id, [i32; 3])> {
    let (kind, sum, bound) = with_constant(graph, id)?;
    match (kind, with_constant(graph, sum)?) {
        (Binary::Max, (Binary::Add, operand, added)) => Some((operand, [added, bound, i32::MAX])),
        (Binary::Min, (Binary::Add, operand, added)) => Some((operand, [added, i32::MIN, bound])),
        _ => None,
    }
}

/// The nodes whose registers a node reads.
fn inputs(graph: &Graph, id: Id) -> Vec<Id> {
    let only = held(graph, id).map(|(a, _)| a).or_else(|| with_constant(graph, id).map(|(_, a, _)| a));
    let operands = only.map_or_else(|| graph.operands(id).to_vec(), |a| vec![a]);
    operands.into_iter().map(|id| source(graph, id)).collect()
}

impl Program {
    /// `is_stored` tells which columns a table needs. An exit to one that needs none is left out.
    pub fn new(Trace { graph, exits, place }: &Trace, is_stored: impl Fn(Standing, usize) -> bool) -> Self {
        // Until registers are given out, these hold nodes.
        let mut filings: Vec<Filing> = (exits.iter().filter(|exit| exit.is_possible && is_stored(exit.standing, RUN)))
            .map(|exit| {
                let columns = exit.columns.iter().map(|&id| source(graph, id)).enumerate();
                let columns = columns.filter(|&(column, _)| is_stored(exit.standing, column)).collect();
                let test = match with_constant(graph, exit.mask) {
                    Some((Binary::Below, operand, bound)) => Some((source(graph, operand), bound)),
                    _ => graph.value(exit.mask).is_none().then_some((exit.mask, 0)),
                };
                Filing { standing: exit.standing, test, columns }
            })
            .collect();
        let mut last_reader: Vec<Option<Id>> = vec![None; graph.nodes.len()];
        filings.iter_mut().flat_map(Filing::registers).for_each(|id| last_reader[*id] = Some(Id::MAX));
        for id in (0..graph.nodes.len()).rev() {
            if last_reader[id].is_some() {
                inputs(graph, id).into_iter().for_each(|input| _ = last_reader[input].get_or_insert(id));
            }
        }

        let (mut held_in, mut free, mut registers) = (vec![0; graph.nodes.len()], Vec::new(), 0);
        let mut instructions = Vec::new();
        for id in 0..graph.nodes.len() {
            if last_reader[id].is_none() {
                continue;
            }
            let instruction = instruction(graph, id, |id| held_in[source(graph, id)]);
            for input in inputs(graph, id) {
                if last_reader[input].take_if(|&mut reader| reader == id).is_some() {
                    free.push(held_in[input]);
                }
            }
            held_in[id] = free.pop().unwrap_or(registers);
            registers = registers.max(held_in[id] + 1);
            instructions.push((held_in[id], instruction));
        }
        filings.iter_mut().flat_map(Filing::registers).for_each(|id| *id = held_in[*id]);
        Self { instructions, filings, registers, place: *place }
    }
}

impl Filing {
    fn registers(&mut self) -> impl Iterator<Item = &mut Register> {
        self.columns.iter_mut().map(|(_, register)| register).chain(self.test.as_mut().map(|(register, _)| register))
    }
}

fn instruction(graph: &Graph, id: Id, register: impl Fn(Id) -> Register) -> Instruction {
    if let Some((operand, numbers)) = held(graph, id) {
        return Instruction::Held(register(operand), numbers);
    } else if let Some((kind, operand, value)) = with_constant(graph, id) {
        return Instruction::WithConstant(kind, register(operand), value);
    }
    match graph.nodes[id].0 {
        Node::Constant(value) => Instruction::Constant(value),
        Node::Column(column) => Instruction::Column(column),
        Node::Binary(kind, ids) => Instruction::Binary(kind, ids.map(register)),
        Node::Exact(operator, ids) => Instruction::Exact(operator, ids.map(register)),
        Node::Select(ids) => Instruction::Select(ids.map(register)),
        Node::Word(slot, ids) => Instruction::Word(slot, ids.map(register)),
        Node::Throw(throw, added, [word]) => Instruction::Throw(throw, added, register(word)),
        Node::Narrowed(_, [inner]) => Instruction::WithConstant(Binary::Add, register(inner), 0),
        Node::Choice => Instruction::Choice(graph.consulted.iter().copied().map(register).collect()),
    }
}
