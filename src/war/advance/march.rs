//! The creatures follow their bits: each that has stepped gets its new [`Position`] and cell.

use bevy::math::IVec2;
use rayon::prelude::*;

use super::steps::Steps;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, VectorKind, first_lanes, set_lanes};
use crate::war::components::Position;
use crate::war::field::{Grid, Occupants, cells};
use crate::war::shared::SharedColumn;

const BLOCKS_A_TASK: usize = 1024;

/// One may step where another stood, so all are lifted off the field before any is set down.
#[derive(Default)]
pub(super) struct March {
    /// By task, the table rows of those who are in the air.
    lifted: Vec<Vec<i32>>,
}

impl March {
    pub fn follow(
        &mut self,
        steps: &[Steps],
        grid: Grid,
        vectors: VectorKind,
        occupants: &mut Occupants,
        positions: &mut [Position],
    ) {
        let tasks = steps.par_chunks(BLOCKS_A_TASK);
        if self.lifted.len() < tasks.len() {
            self.lifted.resize_with(tasks.len(), Vec::new);
        }
        let standing = &*occupants;
        tasks
            .clone()
            .zip(&mut self.lifted)
            .for_each(|(steps, rows)| {
                vectors.run(Lift {
                    grid,
                    steps,
                    occupants: standing,
                    rows,
                });
            });

        let occupants = SharedColumn::from(&mut occupants.0[..]);
        let positions = SharedColumn::from(positions);
        tasks.zip(&self.lifted).for_each(|(steps, rows)| {
            vectors.enable(
                #[inline(always)]
                || set_down(grid, steps, rows, occupants, positions),
            );
        });
    }
}

struct Lift<'a> {
    grid: Grid,
    steps: &'a [Steps],
    occupants: &'a Occupants,
    rows: &'a mut Vec<i32>,
}

impl Kernel for Lift<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let mut movers = 0;
        for steps in self.steps {
            movers += steps.from.cells.count_ones() as usize;
        }
        if self.rows.len() < movers + MAX_WIDTH {
            self.rows.resize(movers + MAX_WIDTH, 0);
        }

        let mut count = 0;
        for steps in self.steps {
            let rows = self.occupants.in_block(self.grid, steps.from.block);
            for first in (0..cells::COUNT).step_by(L::WIDTH) {
                let chosen = steps.from.cells >> first & first_lanes::<L>(L::WIDTH);
                lanes
                    .load(&rows[first..])
                    .store_packed(chosen, &mut self.rows[count..]);
                count += chosen.count_ones() as usize;
            }
        }
    }
}

#[inline(always)]
fn set_down(
    grid: Grid,
    steps: &[Steps],
    mut rows: &[i32],
    occupants: SharedColumn,
    positions: SharedColumn,
) {
    let east = Position::of(IVec2::X).as_word();
    let south = Position::of(IVec2::Y).as_word();
    for &Steps { from, direction } in steps {
        let step = cells::unit_step(direction);
        let position_change = step.x * east + step.y * south;
        let first_cell = grid.word(from.block) * cells::COUNT;
        let index_changes = grid.index_changes(direction);
        let edge = cells::edge(direction);

        let (movers, rest) = rows.split_at(from.cells.count_ones() as usize);
        rows = rest;
        for (&row, bit) in movers.iter().zip(set_lanes(from.cells)) {
            let index_change = index_changes[(edge >> bit & 1) as usize];
            occupants.set((first_cell + bit).wrapping_add_signed(index_change), row);
            let row = row as u32 as usize;
            positions.set(row, positions.get(row).wrapping_add(position_change));
        }
    }
}
