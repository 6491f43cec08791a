//! A program's instructions, as steps that each are about one of the processor's.

use std::cell::RefCell;

use bevy::platform::collections::HashMap;

use super::steps::VectorOperation::{self as Op, Add, And, HighWords, MulEven, Xor};
use super::steps::{Operand, ValueId, VectorCode, VectorExit, VectorStep};
use crate::machine::code::Instruction;
use crate::machine::{ColumnLayout, Program};
use crate::rules::dice::{Keyed, Throw, WordMixer};
use crate::rules::program::Operation;

/// `None` if the program asks its host for moves.
pub(super) fn lower(program: &Program, layout: &impl ColumnLayout) -> Option<VectorCode> {
    let lowering = Lowering::default();
    let mut registers = vec![Operand::Constant(0); program.code.register_count];
    for (result, instruction) in &program.code.instructions {
        registers[*result] = lowering.instruction(instruction, &registers, layout)?;
    }

    let mut destinations = Vec::new();
    let mut exits = Vec::new();
    for exit in &program.exits {
        let table = layout.destination(exit);
        if !destinations.contains(&table) {
            destinations.push(table);
        }
        let test = exit
            .test
            .map(|test| match (registers[test.register], test.bound) {
                (tested, 0) => tested,
                (tested, bound) => lowering.binary(Op::Greater, Operand::Constant(bound), tested),
            });
        let outputs = exit.outputs.iter();
        let outputs =
            outputs.map(|output| (layout.start_of(output.column), registers[output.register]));
        exits.push(VectorExit {
            test,
            destination: destinations.iter().position(|&known| known == table)?,
            outputs: outputs.collect(),
        });
    }
    Some(VectorCode {
        steps: lowering.steps.into_inner(),
        exits,
        destinations,
    })
}

#[derive(Default)]
struct Lowering {
    steps: RefCell<Vec<VectorStep>>,
    ids: RefCell<HashMap<VectorStep, ValueId>>,
}

impl Lowering {
    fn add(&self, step: VectorStep) -> Operand {
        let mut steps = self.steps.borrow_mut();
        let id = *self.ids.borrow_mut().entry(step).or_insert(steps.len());
        if id == steps.len() {
            steps.push(step);
        }
        Operand::Value(id)
    }

    fn binary(&self, operation: Op, left: Operand, right: Operand) -> Operand {
        self.add(VectorStep::Binary(operation, [left, right]))
    }

    fn instruction(
        &self,
        instruction: &Instruction,
        registers: &[Operand],
        layout: &impl ColumnLayout,
    ) -> Option<Operand> {
        let read = |register: usize| registers[register];
        Some(match *instruction {
            Instruction::Constant(value) => Operand::Constant(value),
            Instruction::Load(column) => self.add(VectorStep::Load(layout.start_of(column))),
            Instruction::Operation(kind, [left, right]) => {
                self.operation(kind, read(left), read(right))
            }
            Instruction::WithConstant(kind, left, constant) => {
                self.operation(kind, read(left), Operand::Constant(constant))
            }
            Instruction::ClampedSum(operand, sum) => {
                let added = self.binary(Add, read(operand), Operand::Constant(sum.added));
                match sum.minimum {
                    i32::MIN => self.binary(Op::Min, added, Operand::Constant(sum.maximum)),
                    minimum => self.binary(Op::Max, added, Operand::Constant(minimum)),
                }
            }
            Instruction::Quotient([left, right]) => {
                self.binary(Op::Quotient, read(left), read(right))
            }
            Instruction::Select(operands) => self.add(VectorStep::Select(operands.map(read))),
            Instruction::Word(slot, [clock, key]) => {
                let [clock, key] = [clock, key].map(|register| Lowered(self, read(register)));
                Keyed { clock, key }.word(slot).1
            }
            Instruction::Throw { throw, added, word } => {
                let faces = self.faces(throw, read(word));
                self.binary(
                    Add,
                    faces,
                    Operand::Constant(added.wrapping_add(throw.count)),
                )
            }
            Instruction::Choice(..) => return None,
        })
    }

    fn operation(&self, kind: Operation, left: Operand, right: Operand) -> Operand {
        let power_of_two = match right {
            Operand::Constant(factor) if factor.count_ones() == 1 => Some(factor.trailing_zeros()),
            _ => None,
        };
        match (kind, power_of_two) {
            (Operation::MulLow, Some(bits)) => self.add(VectorStep::ShiftLeft(left, bits)),
            (Operation::MulHigh, Some(bits)) => self.add(VectorStep::ShiftRight(left, 32 - bits)),
            (Operation::MulHigh, None) => {
                let even = self.binary(MulEven, left, right);
                let odd = self.binary(MulEven, self.odd_words(left), self.odd_words(right));
                self.binary(HighWords, even, odd)
            }
            (Operation::MulLow, None) => self.binary(Op::MulLow, left, right),
            (Operation::Add, _) => self.binary(Add, left, right),
            (Operation::Subtract, _) => self.binary(Op::Subtract, left, right),
            (Operation::Min, _) => self.binary(Op::Min, left, right),
            (Operation::Max, _) => self.binary(Op::Max, left, right),
            (Operation::Below, _) => self.binary(Op::Greater, right, left),
            (Operation::Above, _) => self.binary(Op::Greater, left, right),
            (Operation::Equals, _) => self.binary(Op::Equals, left, right),
            (Operation::Only, _) => self.binary(And, left, right),
            (Operation::Unless, _) => self.binary(Op::AndNot, right, left),
            (Operation::Or, _) => self.binary(Op::Or, left, right),
            (Operation::Xor | Operation::Scramble, _) => self.binary(Xor, left, right),
        }
    }

    fn odd_words(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Constant(_) => operand,
            Operand::Value(_) => self.add(VectorStep::OddWords(operand)),
        }
    }

    /// The sum that [`Throw::sum`] gives, with each face counted from 0.
    fn faces(&self, throw: Throw, word: Operand) -> Operand {
        let sides = Operand::Constant(throw.sides);
        let sum = |terms: &mut dyn Iterator<Item = Operand>| {
            let sum = terms.reduce(|sum, term| self.binary(Add, sum, term));
            sum.expect("a throw has a die")
        };
        if throw.sides.count_ones() == 1 {
            let bits = throw.sides.trailing_zeros();
            return sum(&mut (1..=throw.count as u32).map(|die| {
                let shifted = self.add(VectorStep::ShiftRight(word, 32 - die * bits));
                match die {
                    1 => shifted,
                    _ => self.binary(And, shifted, Operand::Constant(throw.sides - 1)),
                }
            }));
        }

        // A product's low word is what the next die is thrown from, and its high word is a face.
        let [even, odd] = [word, self.odd_words(word)].map(|mut rest| {
            sum(&mut (0..throw.count).map(|_| {
                rest = self.binary(MulEven, rest, sides);
                rest
            }))
        });
        self.binary(HighWords, even, odd)
    }
}

/// An operand on which the dice's hash is worked out.
#[derive(Clone, Copy)]
struct Lowered<'a>(&'a Lowering, Operand);

impl WordMixer for Lowered<'_> {
    fn with_constant(self, constant: i32) -> Self {
        Self(
            self.0,
            self.0.binary(Xor, self.1, Operand::Constant(constant)),
        )
    }

    fn times(self, factor: i32) -> Self {
        Self(
            self.0,
            self.0.binary(Op::MulLow, self.1, Operand::Constant(factor)),
        )
    }

    fn folded(self, bits: i32, key: Option<Self>) -> Self {
        let Self(lowering, word) = self;
        let high = lowering.add(VectorStep::ShiftRight(word, bits as u32));
        let folded = match key {
            Some(Self(_, key)) => lowering.add(VectorStep::XorOfThree([high, word, key])),
            None => lowering.binary(Xor, high, word),
        };
        Self(lowering, folded)
    }
}
