//! Runs code on a block, one instruction across all of its lanes at a time.

use super::block::{Register, RegisterIndex};
use super::code::{Code, Instruction};
use super::host::Host;
use super::trace::MoveQuestion;
use crate::rules::dice::{Keyed, Throw};
use crate::rules::formula::Operator;
use crate::rules::lanes::Lanes;
use crate::rules::program::Operation;

impl Code {
    /// Plays a block of `SIZE` lanes, of which the first `row_count` hold a fight.
    #[inline(always)]
    pub fn execute<L: Lanes, const SIZE: usize>(
        &self,
        lanes: L,
        registers: &mut [Register],
        row_count: usize,
        host: &impl Host,
    ) {
        for &(result, ref instruction) in &self.instructions {
            // These are macros because a closure wouldn't get the vector kind's instructions.

            /// Writes `value` to each vector of the result. In it, the name of each of these
            /// registers stands for its vector.
            macro_rules! for_each_vector {
                ([$($register:ident),*] => $value:expr) => {
                    for vector in 0..SIZE / L::WIDTH {
                        let at = vector * L::WIDTH;
                        $(let $register = lanes.load(&registers[$register].0[at..]);)*
                        $value.store(&mut registers[result].0[at..]);
                    }
                };
            }
            /// Chooses the operation outside the loop.
            macro_rules! apply_to_each_vector {
                ($kind:ident, $names:tt => $left:expr, $right:expr) => {
                    apply_to_each_vector!(
                        $kind, $names => $left, $right;
                        Add Subtract Min Max MulLow MulHigh Below Above Equals Only Unless Or Xor Scramble
                    )
                };
                ($kind:ident, $names:tt => $left:expr, $right:expr; $($variant:ident)*) => {
                    match $kind {
                        $(Operation::$variant => {
                            for_each_vector!($names => Operation::$variant.apply($left, $right))
                        })*
                    }
                };
            }

            match *instruction {
                Instruction::Constant(value) => for_each_vector!([] => lanes.splat(value)),
                Instruction::Load(column) => {
                    host.load::<L, SIZE>(lanes, column, &mut registers[result]);
                }
                Instruction::Operation(kind, [left, right]) => {
                    apply_to_each_vector!(kind, [left, right] => left, right);
                }
                Instruction::WithConstant(Operation::MulHigh, left, factor)
                    if factor.count_ones() == 1 && factor != 1 =>
                {
                    let bits = 32 - factor.trailing_zeros() as i32;
                    for_each_vector!([left] => left.shift_right(bits));
                }
                Instruction::WithConstant(kind, left, constant) => {
                    apply_to_each_vector!(kind, [left] => left, lanes.splat(constant));
                }
                Instruction::ClampedSum(operand, sum) => {
                    let added = lanes.splat(sum.added);
                    let floor = lanes.splat(sum.minimum);
                    let cap = lanes.splat(sum.maximum);
                    for_each_vector!([operand] => operand.plus(added).maximum(floor).minimum(cap));
                }
                Instruction::Select([mask, set, clear]) => {
                    for_each_vector!([mask, set, clear] => clear ^ ((set ^ clear) & mask));
                }
                Instruction::Word(slot, [clock, key]) => {
                    for_each_vector!([clock, key] => Keyed { clock, key }.word(slot));
                }
                Instruction::Throw { throw, added, word } => {
                    debug_assert_eq!(throw.spent, 1, "a term skips the dice already given");
                    let added = lanes.splat(added);
                    macro_rules! throw_dice {
                        ($count:expr) => {{
                            let throw = Throw {
                                spent: 1,
                                count: $count,
                                sides: throw.sides,
                            };
                            for_each_vector!([word] => throw.sum(word).plus(added));
                        }};
                    }
                    // The usual counts get straight code.
                    match throw.count {
                        1 => throw_dice!(1),
                        2 => throw_dice!(2),
                        3 => throw_dice!(3),
                        4 => throw_dice!(4),
                        count => throw_dice!(count),
                    }
                }
                Instruction::Quotient([left, right]) => {
                    for lane in 0..row_count.min(SIZE) {
                        let value = Operator::Divide.unbounded(
                            registers[left].0[lane].into(),
                            registers[right].0[lane].into(),
                        );
                        registers[result].0[lane] = value as i32;
                    }
                }
                Instruction::Choice(ref question, ref operands) => {
                    ask_host(host, question, operands, result, registers, row_count);
                }
            }
        }
    }
}

/// Has the host choose the hero's move, lane by lane.
#[inline(never)]
fn ask_host(
    host: &impl Host,
    question: &MoveQuestion,
    operands: &[RegisterIndex],
    result: RegisterIndex,
    registers: &mut [Register],
    row_count: usize,
) {
    let (&[is_asking, place], numbers) = operands.split_first_chunk().expect("these come first");
    let mut vitals = question.vitals;
    for lane in 0..row_count {
        if registers[is_asking].0[lane] == 0 {
            continue;
        }
        for (&(side, vital), &register) in question.varying.iter().zip(numbers) {
            *vitals[side as usize].get_mut(vital) = registers[register].0[lane];
        }
        let [hero, foe] = &vitals;
        let choice = host.choose_move(hero, foe, registers[place].0[lane] as usize);
        registers[result].0[lane] = choice.in_lanes(0);
    }
}
