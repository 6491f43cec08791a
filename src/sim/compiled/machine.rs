//! Runs a program over a table, a block of runs at a time.

use super::program::{Filing, Program};
use super::table::{Standing, Table};
use crate::rules::Vitals;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, first_lanes};
use crate::rules::program::{BLOCK, Block, Inputs, Register};
use crate::scenario::Encounter;
use crate::sim::Job;
use crate::strategy::Situation;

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
        Self {
            registers: Vec::new(),
            tables: std::array::from_fn(|_| Table::new()),
        }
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
        self.program.code.make_room(&mut self.machine.registers);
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
        let (table, place) = (&tables[self.from as usize], self.program.place);
        let rows = Rows {
            table,
            first,
            job: self.job,
            encounter: self.encounter,
            place,
        };
        self.program
            .code
            .run::<L, SIZE>(lanes, registers, live, &rows);
        let mut unfiled: LaneSet = [0; WORDS];
        for (index, word) in unfiled
            .iter_mut()
            .enumerate()
            .take(live.min(SIZE).div_ceil(64))
        {
            *word = u64::MAX >> (64 - (live - 64 * index).min(64));
        }
        for Filing {
            standing,
            test,
            columns,
        } in &self.program.filings
        {
            let mut chosen = unfiled;
            if let &Some((register, bound)) = test {
                let mut below = [0; WORDS];
                for at in (0..SIZE).step_by(L::WIDTH) {
                    below[at / 64] |= L::bits(
                        lanes
                            .load(&registers[register].0[at..])
                            .below(lanes.splat(bound)),
                    ) << (at % 64);
                }
                for word in 0..WORDS {
                    (chosen[word], unfiled[word]) =
                        (unfiled[word] & below[word], unfiled[word] & !below[word]);
                }
            }
            file::<L, SIZE>(
                lanes,
                chosen,
                columns,
                registers,
                &mut tables[*standing as usize],
            );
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
    let (first, count) = (
        table.len,
        chosen
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum::<usize>(),
    );
    table.len += count;
    if count == 0 {
        return;
    }
    for &(column, register) in columns {
        // The slack spares each store a check of its bounds.
        let (from, to) = (
            &registers[register].0,
            &mut table.column_mut(column)[first..][..BLOCK + MAX_WIDTH],
        );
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

/// The runs of one block.
struct Rows<'a> {
    table: &'a Table,
    first: usize,
    job: &'a Job,
    encounter: &'a Encounter,
    /// Where the foe is in its pattern when the hero chooses.
    place: usize,
}

impl Inputs for Rows<'_> {
    #[inline(always)]
    fn load<L: Lanes, const SIZE: usize>(&self, lanes: L, column: usize, register: &mut Block) {
        let rows = &self.table.column(column)[self.first..][..SIZE];
        for vector in 0..SIZE / L::WIDTH {
            lanes
                .load(&rows[vector * L::WIDTH..])
                .store(&mut register.0[vector * L::WIDTH..]);
        }
    }

    /// Looks up best play, lane by lane.
    #[inline(never)]
    fn choose(&self, registers: &mut [Block], seen: &[Register], out: Register, live: usize) {
        let Self {
            job,
            encounter,
            place,
            ..
        } = *self;
        let mut fighters = [encounter.hero.vitals, encounter.foe_group.foe.vitals];
        for lane in 0..live {
            if registers[seen[0]].0[lane] != 0 {
                for (number, &register) in fighters
                    .iter_mut()
                    .flat_map(Vitals::changing)
                    .zip(&seen[1..])
                {
                    *number = registers[register].0[lane];
                }
                let situation = Situation::during(
                    encounter,
                    job.scenario.rulebook(),
                    fighters.each_ref(),
                    place,
                );
                registers[out].0[lane] = job.pilot.choose(&situation, place).in_lanes(0);
            }
        }
    }
}
