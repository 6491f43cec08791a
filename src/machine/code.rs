//! A trace, less what no output needs, as instructions on as few registers as will do.

use smallvec::{SmallVec, smallvec};

use super::block::RegisterIndex;
use super::column::StateColumn;
use super::trace::{MoveQuestion, Trace};
use crate::rules::dice::{Slot, Throw};
use crate::rules::program::{Graph, Node, NodeId, Operation};

/// Straight-line code.
#[derive(Debug)]
pub(super) struct Code {
    /// Each with the register that it writes.
    pub instructions: Vec<(RegisterIndex, Instruction)>,
    pub register_count: usize,
}

/// Most are the [`Node`] of the same name, on registers. Each costs a pass over the block.
#[derive(Debug)]
pub(super) enum Instruction {
    Constant(i32),
    Load(StateColumn),
    Operation(Operation, [RegisterIndex; 2]),
    WithConstant(Operation, RegisterIndex, i32),
    ClampedSum(RegisterIndex, ClampedSum),
    Quotient([RegisterIndex; 2]),
    Select([RegisterIndex; 3]),
    Word(Slot, [RegisterIndex; 2]),
    Throw {
        throw: Throw,
        added: i32,
        word: RegisterIndex,
    },
    Choice(Box<MoveQuestion>, Box<[RegisterIndex]>),
}

/// A number is added, and the sum is held within bounds: two nodes in one pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClampedSum {
    pub added: i32,
    pub minimum: i32,
    pub maximum: i32,
}

/// Which register each node was given.
pub(super) struct Allocation<'a> {
    graph: &'a Graph,
    /// By node.
    registers: Vec<Option<RegisterIndex>>,
}

impl Allocation<'_> {
    pub fn register_of(&self, id: NodeId) -> RegisterIndex {
        self.registers[without_narrowing(self.graph, id)]
            .expect("a node is computed before it is read")
    }
}

/// The last that needs a node's register.
#[derive(Clone, Copy, PartialEq)]
enum LastReader {
    Nobody,
    Node(NodeId),
    Host,
}

impl Code {
    /// Code that leaves each of `outputs` in a register of the allocation's.
    pub fn compile<'a>(trace: &'a Trace, outputs: &[NodeId]) -> (Self, Allocation<'a>) {
        let graph = &trace.graph;
        let mut last_readers = last_readers(graph, outputs);
        let mut allocation = Allocation {
            graph,
            registers: vec![None; graph.node_count()],
        };
        let mut free_registers = Vec::new();
        let mut code = Self {
            instructions: Vec::new(),
            register_count: 0,
        };

        for id in 0..graph.node_count() {
            if last_readers[id] == LastReader::Nobody {
                continue;
            }
            let instruction = instruction(trace, id, &allocation);

            // A lane is read before it is written, so the result may take an operand's register.
            for operand in nodes_read(graph, id) {
                if last_readers[operand] == LastReader::Node(id) {
                    last_readers[operand] = LastReader::Nobody;
                    free_registers.push(allocation.register_of(operand));
                }
            }
            let register = free_registers.pop().unwrap_or(code.register_count);
            code.register_count = code.register_count.max(register + 1);
            allocation.registers[id] = Some(register);
            code.instructions.push((register, instruction));
        }
        (code, allocation)
    }
}

/// A mask as a node and a bound that it is below, which spares an instruction if it is such a test.
pub(super) fn as_test(graph: &Graph, mask: NodeId) -> (NodeId, i32) {
    match as_operation_with_constant(graph, mask) {
        Some((Operation::Below, operand, bound)) => (operand, bound),
        // A set mask is negative.
        _ => (mask, 0),
    }
}

/// By node.
fn last_readers(graph: &Graph, outputs: &[NodeId]) -> Vec<LastReader> {
    let mut last_readers = vec![LastReader::Nobody; graph.node_count()];
    for &output in outputs {
        last_readers[without_narrowing(graph, output)] = LastReader::Host;
    }
    for id in (0..graph.node_count()).rev() {
        if last_readers[id] == LastReader::Nobody {
            continue;
        }
        for operand in nodes_read(graph, id) {
            if last_readers[operand] == LastReader::Nobody {
                last_readers[operand] = LastReader::Node(id);
            }
        }
    }
    last_readers
}

/// The nodes whose registers a node's instruction reads.
fn nodes_read(graph: &Graph, id: NodeId) -> SmallVec<[NodeId; 3]> {
    let mut operands = if let Some((operand, _)) = as_clamped_sum(graph, id) {
        smallvec![operand]
    } else if let Some((_, operand, _)) = as_operation_with_constant(graph, id) {
        smallvec![operand]
    } else {
        SmallVec::from_slice(graph.operands(id))
    };
    for operand in &mut operands {
        *operand = without_narrowing(graph, *operand);
    }
    operands
}

fn instruction(trace: &Trace, id: NodeId, allocation: &Allocation) -> Instruction {
    let graph = &trace.graph;
    let register_of = |operand| allocation.register_of(operand);
    if let Some((operand, sum)) = as_clamped_sum(graph, id) {
        return Instruction::ClampedSum(register_of(operand), sum);
    }
    if let Some((kind, operand, constant)) = as_operation_with_constant(graph, id) {
        return Instruction::WithConstant(kind, register_of(operand), constant);
    }
    match graph.node(id) {
        Node::Constant(value) => Instruction::Constant(value),
        Node::Input(index) => Instruction::Load(trace.inputs[index]),
        Node::Operation(kind, operands) => Instruction::Operation(kind, operands.map(register_of)),
        Node::Quotient(operands) => Instruction::Quotient(operands.map(register_of)),
        Node::Select(operands) => Instruction::Select(operands.map(register_of)),
        Node::Word(slot, operands) => Instruction::Word(slot, operands.map(register_of)),
        Node::Throw { throw, added, word } => Instruction::Throw {
            throw,
            added,
            word: register_of(word),
        },
        Node::Choice => {
            let question = trace.question.clone().expect("a choice has its question");
            let operands = graph.choice_operands.iter().copied().map(register_of);
            Instruction::Choice(Box::new(question), operands.collect())
        }
        Node::Narrowed(..) => unreachable!("its readers read the node that it narrows"),
    }
}

/// Narrowing computes nothing: the value lies in the register of the node that was narrowed.
fn without_narrowing(graph: &Graph, mut id: NodeId) -> NodeId {
    while let Node::Narrowed(_, inner) = graph.node(id) {
        id = inner;
    }
    id
}

/// A node as an operation on one operand and a constant, if it can be one.
fn as_operation_with_constant(graph: &Graph, id: NodeId) -> Option<(Operation, NodeId, i32)> {
    let Node::Operation(kind, [left, right]) = graph.node(id) else {
        return None;
    };
    match graph.value(right) {
        Some(constant) => Some((kind, left, constant)),
        None => Some((kind.mirrored()?, right, graph.value(left)?)),
    }
}

/// A node as a [`ClampedSum`] of one operand, if it is a limit on a sum.
fn as_clamped_sum(graph: &Graph, id: NodeId) -> Option<(NodeId, ClampedSum)> {
    let (limit, sum, bound) = as_operation_with_constant(graph, id)?;
    let (Operation::Add, operand, added) = as_operation_with_constant(graph, sum)? else {
        return None;
    };
    let mut sum = ClampedSum {
        added,
        minimum: i32::MIN,
        maximum: i32::MAX,
    };
    match limit {
        Operation::Max => sum.minimum = bound,
        Operation::Min => sum.maximum = bound,
        _ => return None,
    }
    Some((operand, sum))
}
