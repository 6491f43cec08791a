//! Runs a program over a table, a block of runs at a time.

use super::graph::Binary;
use super::program::{Filing, Instruction, Program, Register};
use super::table::{BLOCK, Standing, Table};
use crate::rules::Fighter;
use crate::rules::dice::{Keyed, Throw};
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, first_lanes};
use crate::scenario::Encounter;
use crate::sim::Job;
use crate::strategy::Situation;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([i32; BLOCK]);

const WORDS: usize = BLOCK / 64;
/// A bit for each lane of a block.
type LaneSet = [u64; WORDS];

pub(super) struct Machine {
    registers: Vec<Block>,
    /// By [`Standing`].
    tables: [Table; Standing::COUNT],
}

impl Machine {
    pub fn new() -> Self {
        Self { registers: Vec::new(), tables: std::array::from_fn(|_| Table::new()) }
    }

    pub fn table(&mut self, standing: Standing) -> &mut Table {
        &mut self.tables[standing as usize]
    }

    pub fn swap(&mut self, a: Standing, b: Standing) {
        self.tables.swap(a as usize, b as usize);
    }
}

/// Empties a table through a program. Runs that return to it land on rows that have been read already.
pub(super) struct Pass<'a> {
    pub machine: &'a mut Machine,
    pub program: &'a Program,
    pub from: Standing,
    pub job: &'a Job,
    pub encounter: &'a Encounter,
}

impl Kernel for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        if self.machine.registers.len() < self.program.registers {
            self.machine.registers.resize(self.program.registers, Block([0; BLOCK]));
        }
        let (count, mut at) = (std::mem::take(&mut self.machine.table(self.from).len), 0);
        while at + BLOCK / 2 < count {
            self.play::<L, BLOCK>(lanes, at, count - at);
            at += BLOCK;
        }
        while at < count {
            self.play::<L, MAX_WIDTH>(lanes, at, count - at);
            at += MAX_WIDTH;
        }
    }
}

impl Pass<'_> {
    /// Plays `SIZE` rows, of which the first `live` count.
    #[inline(always)]
    fn play<L: Lanes, const SIZE: usize>(&mut self, lanes: L, first: usize, live: usize) {
        let Machine { registers, tables } = &mut *self.machine;
        let registers = &mut registers[..];
        for &(out, ref instruction) in &self.program.instructions {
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
                    let rows = &tables[self.from as usize].column(column)[first..][..SIZE];
                    for vector in 0..SIZE / L::WIDTH {
                        lanes.load(&rows[vector * L::WIDTH..]).store(&mut registers[out].0[vector * L::WIDTH..]);
                    }
                }
                Instruction::Binary(kind, [a, b]) => each_of_kind!(kind, a b => a, b),
                Instruction::WithConstant(kind, a, value) => each_of_kind!(kind, a => a, lanes.splat(value)),
                Instruction::Select([mask, set, clear]) => each!(mask set clear => clear ^ ((set ^ clear) & mask)),
                Instruction::Word(slot, [clock, key]) => each!(clock key => Keyed { clock, key }.word(slot)),
                Instruction::Held(a, [added, least, most]) => {
                    each!(a => a.plus(lanes.splat(added)).most(lanes.splat(least)).least(lanes.splat(most)));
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
                        registers[out].0[lane] = operator.on(registers[a].0[lane], registers[b].0[lane]);
                    }
                }
                Instruction::Choice(ref inputs) => {
                    let place = self.program.place;
                    consult((self.job, self.encounter, place), registers, inputs, out, live.min(SIZE));
                }
            }
        }
        let mut unfiled: LaneSet = [0; WORDS];
        for (index, word) in unfiled.iter_mut().enumerate().take(live.min(SIZE).div_ceil(64)) {
            *word = u64::MAX >> (64 - (live - 64 * index).min(64));
        }
        for Filing { standing, test, columns } in &self.program.filings {
            let mut chosen = unfiled;
            if let &Some((register, bound)) = test {
                let mut below = [0; WORDS];
                for at in (0..SIZE).step_by(L::WIDTH) {
                    below[at / 64] |=
                        L::bits(lanes.load(&registers[register].0[at..]).below(lanes.splat(bound))) << (at % 64);
                }
                for word in 0..WORDS {
                    (chosen[word], unfiled[word]) = (unfiled[word] & below[word], unfiled[word] & !below[word]);
                }
            }
            file::<L, SIZE>(lanes, chosen, columns, registers, &mut tables[*standing as usize]);
        }
    }
}

#[inline(always)]
fn file<L: Lanes, const SIZE: usize>(
    lanes: L,
    chosen: LaneSet,
    columns: &[(usize, Register)],
    registers: &[Block],
    table: &mut Table,
) {
    let (first, count) = (table.len, chosen.iter().map(|word| word.count_ones() as usize).sum::<usize>());
    table.len += count;
    if count == 0 {
        return;
    }
    for &(column, register) in columns {
        // The slack spares each store a check of its bounds.
        let (from, to) = (&registers[register].0, &mut table.column_mut(column)[first..][..BLOCK + MAX_WIDTH]);
        if count == SIZE {
            for at in (0..SIZE).step_by(L::WIDTH) {
                lanes.load(&from[at..]).store(&mut to[at..]);
            }
            continue;
        }
        let mut row = 0;
        for at in (0..SIZE).step_by(L::WIDTH) {
            let bits = chosen[at / 64] >> (at % 64) & first_lanes::<L>(L::WIDTH);
            lanes.load(&from[at..]).store_packed(bits, &mut to[row..]);
            row += bits.count_ones() as usize;
        }
    }
}

/// Looks up best play, lane by lane.
#[inline(never)]
fn consult(
    (job, encounter, place): (&Job, &Encounter, usize),
    registers: &mut [Block],
    inputs: &[Register],
    out: Register,
    live: usize,
) {
    let mut fighters = [encounter.hero.fighter, encounter.rank.foe.fighter];
    for lane in 0..live {
        if registers[inputs[0]].0[lane] != 0 {
            for (number, &register) in fighters.iter_mut().flat_map(Fighter::changing).zip(&inputs[1..]) {
                *number = registers[register].0[lane];
            }
            let situation = Situation::during(encounter, job.scenario.book(), fighters.each_ref(), place);
            registers[out].0[lane] = job.pilot.choose(&situation, place).in_lanes(0);
        }
    }
}
