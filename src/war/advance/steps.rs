//! Grants the steps that one side wishes for, on the planes of bits.
//!
//! Steps in one direction can't collide, so they are taken all at once, from the front to the rear.
//! A whole file then moves as one, and a body in close order stays so.

use super::conduct::Purpose;
use super::wish_lists::{Passing, Round, WishLists};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Direction;
use crate::war::field::{Battlefield, BlockCells, Grid, cells};

/// Some creatures who have stepped one way, by the cells that they left.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub from: BlockCells,
    pub direction: Direction,
}

pub(super) struct StepGranter {
    /// Nobody is in it twice.
    pub taken: Vec<Steps>,
    /// The plane of those who have moved, by their new cells.
    moved: Vec<u64>,
    /// The plane of those who would let a friend through. It is clear between uses.
    yielders: Vec<u64>,
}

impl StepGranter {
    pub fn new(grid: Grid) -> Self {
        Self {
            taken: Vec::new(),
            moved: grid.empty_plane(),
            yielders: grid.empty_plane(),
        }
    }

    pub fn forget_steps(&mut self, grid: Grid) {
        for Steps { from, direction } in self.taken.drain(..) {
            self.moved[grid.word(from.block)] = 0;
            self.moved[grid.word(from.block.beside(direction))] = 0;
        }
    }

    /// Those of some creatures who are still where they were as the step began.
    #[inline(always)]
    pub fn unmoved(&self, field: &Battlefield, side: Side, creatures: BlockCells) -> u64 {
        let word = field.grid.word(creatures.block);
        creatures.cells & field.plane(side)[word] & !self.moved[word]
    }

    /// `wishes` are by chunk, row by row.
    #[inline(always)]
    pub fn grant(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        wishes: &[WishLists],
        round: Round,
        direction: Direction,
    ) {
        let lists = wishes
            .iter()
            .map(|lists| &lists.steps[round as usize][direction as usize]);
        // Written out, so that each loop knows its direction.
        match direction {
            Direction::East => self.grant_each(field, side, lists.flatten().rev(), Direction::East),
            Direction::West => self.grant_each(field, side, lists.flatten(), Direction::West),
            Direction::South => {
                self.grant_each(field, side, lists.flatten().rev(), Direction::South)
            }
            Direction::North => self.grant_each(field, side, lists.flatten(), Direction::North),
        }
    }

    #[inline(always)]
    fn grant_each<'a>(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        wishes: impl Iterator<Item = &'a BlockCells>,
        direction: Direction,
    ) {
        for &wishing in wishes {
            let block = wishing.block;
            let waiting = self.unmoved(field, side, wishing);
            if waiting == 0 {
                continue;
            }
            let has_room = cells::look(
                field.free(block),
                field.free(block.beside(direction)),
                direction,
            );
            let cells = cells::with_followers(waiting & has_room, waiting, direction);
            if cells != 0 {
                let from = BlockCells { block, cells };
                field.step(side, from, direction);
                self.record(field.grid, Steps { from, direction });
            }
        }
    }

    /// Those whose first choice a friend stands on change places with it, unless it is going that
    /// way too. `purposes` are by regiment.
    #[inline(always)]
    pub fn let_through(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        wishes: &[WishLists],
        purposes: &[Purpose],
        direction: Direction,
    ) {
        let grid = field.grid;
        let blocks = wishes.iter().flat_map(|lists| &lists.passing);
        for passing in blocks.clone() {
            self.yielders[grid.word(passing.block)] = passing.yielders[direction as usize];
        }
        for &Passing { block, passers, .. } in blocks.clone() {
            let cells = passers[direction as usize] & grid.look(&self.yielders, block, direction);
            for bit in set_lanes(self.unmoved(field, side, BlockCells { block, cells })) {
                let passer = BlockCells {
                    block,
                    cells: 1 << bit,
                };
                let friend = grid.locate(
                    grid.corner(block) + cells::offset_of(bit) + cells::unit_step(direction),
                );
                let purpose_of = |one| purposes[field.regiment_of(side, one)];
                if self.unmoved(field, side, friend) != 0
                    && purpose_of(passer) != purpose_of(friend)
                {
                    field.exchange([passer, friend]);
                    self.record(
                        grid,
                        Steps {
                            from: passer,
                            direction,
                        },
                    );
                    self.record(
                        grid,
                        Steps {
                            from: friend,
                            direction: direction.opposite(),
                        },
                    );
                }
            }
        }
        for passing in blocks {
            self.yielders[grid.word(passing.block)] = 0;
        }
    }

    #[inline(always)]
    fn record(&mut self, grid: Grid, steps: Steps) {
        let [inside, beyond] = cells::stepped(steps.from.cells, steps.direction);
        self.moved[grid.word(steps.from.block)] |= inside;
        self.moved[grid.word(steps.from.block.beside(steps.direction))] |= beyond;
        self.taken.push(steps);
    }
}
