//! Runs code on a block of lanes, one instruction across all of them at a time.

use super::code::{Code, Instruction, Register};
use super::graph::Binary;
use crate::rules::dice::{Keyed, Throw};
use crate::rules::lanes::Lanes;

/// The lanes that one instruction plays: enough to hide its dispatch, and few enough for the first-level cache.
pub(crate) const BLOCK: usize = 256;

/// A register.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Block(pub [i32; BLOCK]);

/// What code reads from outside.
pub(crate) trait Inputs {
    /// Fills the first `SIZE` lanes, or as many of them as count. It must be `inline(always)`.
    fn load<L: Lanes, const SIZE: usize>(&self, lanes: L, column: usize, register: &mut Block);

    /// Looks up a move for each of the `live` lanes, from the registers of [`super::Graph::consulted`].
    fn choose(&self, _registers: &mut [Block], _seen: &[Register], _out: Register, _live: usize) {}
}

impl Code {
    pub fn make_room(&self, registers: &mut Vec<Block>) {
        if registers.len() < self.registers {
            registers.resize(self.registers, Block([0; BLOCK]));
        }
    }

    /// Plays `SIZE` lanes, of which the first `live` count.
    #[inline(always)]
    pub fn run<L: Lanes, const SIZE: usize>(
        &self,
        lanes: L,
        registers: &mut [Block],
        live: usize,
        inputs: &impl Inputs,
    ) {
        for &(out, ref instruction) in &self.instructions {
            macro_rules! each {
                ($($name:ident)* => $value:expr) => {
                    for vector in 0..SIZE / L::WIDTH {
                        $(let $name = lanes.load(&registers[$name].0[vector * L::WIDTH..]);)*
                        $value.store(&mut registers[out].0[vector * L::WIDTH..]);
                    }
                };
            }
            // Chooses the operation outside the loop.
            macro_rules! each_of_kind {
                ($kind:ident, $($name:ident)* => $a:expr, $b:expr) => {
                    each_of_kind!($kind, ($($name)*), $a, $b; Add Subtract Min Max MulLow MulHigh Below Above Equals Only Unless Or Xor)
                };
                ($kind:ident, $names:tt, $a:expr, $b:expr; $($variant:ident)*) => {
                    match $kind {
                        $(Binary::$variant => each_of_kind!(@ $names, Binary::$variant.on($a, $b)),)*
                    }
                };
                (@ ($($name:ident)*), $value:expr) => { each!($($name)* => $value) };
            }
            match *instruction {
                Instruction::Constant(value) => each!(=> lanes.splat(value)),
                Instruction::Column(column) => {
                    inputs.load::<L, SIZE>(lanes, column, &mut registers[out])
                }
                Instruction::Binary(kind, [a, b]) => each_of_kind!(kind, a b => a, b),
                Instruction::WithConstant(kind, a, value) => {
                    each_of_kind!(kind, a => a, lanes.splat(value))
                }
                Instruction::Select([mask, set, clear]) => {
                    each!(mask set clear => clear ^ ((set ^ clear) & mask))
                }
                Instruction::Word(slot, [clock, key]) => {
                    each!(clock key => Keyed { clock, key }.word(slot))
                }
                Instruction::Held(a, [added, least, most]) => {
                    each!(a => a.plus(lanes.splat(added)).maximum(lanes.splat(least)).minimum(lanes.splat(most)));
                }
                Instruction::Throw(Throw { count, sides, .. }, added, word) => {
                    macro_rules! dice {
                        ($count:expr) => {
                            each!(word => Throw { spent: 1, count: $count, sides }.sum(word).plus(lanes.splat(added)))
                        };
                    }
                    // The usual counts get straight code.
                    match count {
                        1 => dice!(1),
                        2 => dice!(2),
                        3 => dice!(3),
                        4 => dice!(4),
                        _ => dice!(count),
                    }
                }
                Instruction::Exact(operator, [a, b]) => {
                    for lane in 0..live.min(SIZE) {
                        registers[out].0[lane] =
                            operator.on(registers[a].0[lane], registers[b].0[lane]);
                    }
                }
                Instruction::Choice(ref seen) => {
                    inputs.choose(registers, seen, out, live.min(SIZE))
                }
            }
        }
    }
}
