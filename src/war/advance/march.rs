//! The creatures follow their bits: each that has stepped gets its new cell and [`Position`].

use super::steps::{Exchange, Steps};
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, WORDS_A_LINE, first_lanes, set_lanes};
use crate::scenario::terrain::Direction;
use crate::war::components::Position;
use crate::war::field::{Grid, Occupants, cells};

/// Fewer movers in a block than this are quicker one by one.
const MIN_MOVERS_FOR_VECTORS: u32 = 6;
const MOVERS_A_BATCH: usize = 1024;
/// How many blocks ahead the occupants are asked for.
const BLOCKS_AHEAD: usize = 8;

/// Repeats the steps in their order, since one creature may step where another stood.
pub(super) struct March<'a> {
    pub grid: Grid,
    pub steps: &'a [Steps],
    pub exchanges: &'a [Exchange],
    pub occupants: &'a mut Occupants,
    /// Of the side that has stepped.
    pub positions: &'a mut [Position],
}

impl Kernel for March<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        // Neither of the two was in the way of anyone who stepped, so these may come first.
        for &Exchange(cells) in self.exchanges {
            let [a, b] = cells.map(|cell| self.grid.cell_index(cell));
            self.occupants.0.swap(a, b);
            self.positions
                .swap(self.occupants.0[a] as usize, self.occupants.0[b] as usize);
        }

        let mut moved = MovedRows {
            rows: [0; _],
            count: 0,
        };
        let all_steps = self.steps;
        for run in all_steps.chunk_by(|a, b| a.direction == b.direction) {
            let direction = run[0].direction;
            let neighbours = self.grid.neighbours(direction);
            for (index, steps) in run.iter().enumerate() {
                if let Some(later) = run.get(index + BLOCKS_AHEAD) {
                    self.prefetch(lanes, later);
                }
                let first_cell = cells::COUNT * self.grid.word(steps.from.block);
                if L::WIDTH > 1 && steps.from.cells.count_ones() >= MIN_MOVERS_FOR_VECTORS {
                    self.move_crowd(lanes, first_cell, steps.from.cells, direction, &mut moved);
                } else {
                    self.move_each(
                        first_cell,
                        steps.from.cells,
                        direction,
                        &neighbours,
                        &mut moved,
                    );
                }
                if moved.count >= MOVERS_A_BATCH {
                    self.change_positions(&mut moved, direction);
                }
            }
            self.change_positions(&mut moved, direction);
        }
    }
}

impl March<'_> {
    #[inline(always)]
    fn prefetch<L: Lanes>(&self, lanes: L, steps: &Steps) {
        let rows = self.occupants.in_block(self.grid, steps.from.block);
        for line in rows.as_chunks::<WORDS_A_LINE>().0 {
            lanes.prefetch(line.as_ptr());
        }
    }

    #[inline(always)]
    fn move_each(
        &mut self,
        first_cell: usize,
        movers: u64,
        direction: Direction,
        neighbours: &[i32; cells::COUNT],
        moved: &mut MovedRows,
    ) {
        // The one in front goes first.
        let is_front_last = matches!(direction, Direction::East | Direction::South);
        let from_front = if is_front_last {
            movers.reverse_bits()
        } else {
            movers
        };
        for place in set_lanes(from_front) {
            let bit = if is_front_last {
                cells::COUNT - 1 - place
            } else {
                place
            };
            let row = self.occupants.0[first_cell + bit];
            self.occupants.0[first_cell.wrapping_add_signed(neighbours[bit] as isize)] = row;
            moved.rows[moved.count] = row;
            moved.count += 1;
        }
    }

    #[inline(always)]
    fn move_crowd<L: Lanes>(
        &mut self,
        lanes: L,
        first_cell: usize,
        movers: u64,
        direction: Direction,
        moved: &mut MovedRows,
    ) {
        const BIT_OF_LANE: [i32; MAX_WIDTH] = {
            let mut bits = [0; MAX_WIDTH];
            let mut lane = 0;
            while lane < MAX_WIDTH {
                bits[lane] = 1 << (lane % 32);
                lane += 1;
            }
            bits
        };
        let bit_of_lane = lanes.load(&BIT_OF_LANE);
        // A copy, since the step overwrites the cells that it reads.
        let rows: [i32; cells::COUNT] = *self.occupants.0[first_cell..]
            .first_chunk()
            .expect("a block is whole");

        let edge = cells::edge(direction);
        for (movers, change) in [movers & !edge, movers & edge]
            .into_iter()
            .zip(self.grid.index_changes(direction))
        {
            let destinations =
                &mut self.occupants.0[first_cell.wrapping_add_signed(change)..][..cells::COUNT];
            for cell in (0..cells::COUNT).step_by(L::WIDTH) {
                let is_mover =
                    (lanes.splat((movers >> cell) as i32) & bit_of_lane).equals(bit_of_lane);
                let unchanged = lanes.load(&destinations[cell..]);
                L::select(is_mover, lanes.load(&rows[cell..]), unchanged)
                    .store(&mut destinations[cell..]);
            }
        }

        for cell in (0..cells::COUNT).step_by(L::WIDTH) {
            let chosen = movers >> cell & first_lanes::<L>(L::WIDTH);
            lanes
                .load(&rows[cell..])
                .store_packed(chosen, &mut moved.rows[moved.count..]);
            moved.count += chosen.count_ones() as usize;
        }
        let first_row = rows[movers.trailing_zeros() as usize] as usize;
        for row in (0..=movers.count_ones() as usize).step_by(WORDS_A_LINE) {
            lanes.prefetch(self.positions.as_ptr().wrapping_add(first_row + row));
        }
    }

    #[inline(always)]
    fn change_positions(&mut self, moved: &mut MovedRows, direction: Direction) {
        let step = cells::unit_step(direction);
        let positions = &mut *self.positions;
        for &row in &moved.rows[..std::mem::take(&mut moved.count)] {
            positions[row as u32 as usize].step(step);
        }
    }
}

/// The rows whose positions are still to be changed. One long loop keeps many reads in flight.
struct MovedRows {
    rows: [i32; MOVERS_A_BATCH + cells::COUNT + MAX_WIDTH],
    count: usize,
}
