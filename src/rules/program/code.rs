//! A graph, less what no output needs, as instructions on as few registers as will do.

use super::graph::{Binary, Graph, Id, Node};
use crate::rules::dice::{Slot, Throw};
use crate::rules::formula::Operator;

pub(crate) type Register = usize;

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

#[derive(Debug)]
pub(crate) struct Code {
    /// Each with the register that it writes.
    pub(super) instructions: Vec<(Register, Instruction)>,
    pub(super) registers: usize,
}

/// The node that holds a value.
fn source(graph: &Graph, id: Id) -> Id {
    if let Node::Narrowed(_, [inner]) = graph.nodes[id].0 {
        source(graph, inner)
    } else {
        id
    }
}

/// A node as an instruction on one operand and a constant, if it can be one.
fn with_constant(graph: &Graph, id: Id) -> Option<(Binary, Id, i32)> {
    let Node::Binary(kind, [a, b]) = graph.nodes[id].0 else {
        return None;
    };
    graph
        .value(b)
        .map(|value| (kind, a, value))
        .or_else(|| Some((kind.mirrored()?, b, graph.value(a)?)))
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
    let only = held(graph, id)
        .map(|(a, _)| a)
        .or_else(|| with_constant(graph, id).map(|(_, a, _)| a));
    let operands = only.map_or_else(|| graph.operands(id).to_vec(), |a| vec![a]);
    operands.into_iter().map(|id| source(graph, id)).collect()
}

impl Graph {
    /// A mask as a node and a number that it is below, which spares an instruction where the mask is such a test.
    pub fn as_test(&self, mask: Id) -> (Id, i32) {
        match with_constant(self, mask) {
            Some((Binary::Below, operand, bound)) => (operand, bound),
            _ => (mask, 0),
        }
    }
}

impl Code {
    /// Each of `outputs` is a node, and becomes the register that holds it at the end.
    pub fn new<'a>(graph: &Graph, outputs: impl Iterator<Item = &'a mut Id>) -> Self {
        let outputs: Vec<&mut Id> = outputs.collect();
        let mut last_reader: Vec<Option<Id>> = vec![None; graph.nodes.len()];
        outputs
            .iter()
            .for_each(|id| last_reader[source(graph, **id)] = Some(Id::MAX));
        for id in (0..graph.nodes.len()).rev() {
            if last_reader[id].is_some() {
                inputs(graph, id)
                    .into_iter()
                    .for_each(|input| _ = last_reader[input].get_or_insert(id));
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
                if last_reader[input]
                    .take_if(|&mut reader| reader == id)
                    .is_some()
                {
                    free.push(held_in[input]);
                }
            }
            held_in[id] = free.pop().unwrap_or(registers);
            registers = registers.max(held_in[id] + 1);
            instructions.push((held_in[id], instruction));
        }
        outputs
            .into_iter()
            .for_each(|id| *id = held_in[source(graph, *id)]);
        Self {
            instructions,
            registers,
        }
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
        Node::Choice => {
            Instruction::Choice(graph.consulted.iter().copied().map(register).collect())
        }
    }
}
