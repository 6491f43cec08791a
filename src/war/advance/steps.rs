//! Grants the steps that one side wishes for, on the planes of bits.
//!
//! Steps in one direction can't collide, so they are taken all at once, from the front to the rear.
//! A whole file then moves as one, and a body in close order stays so.

use bevy::math::IVec2;

use super::conduct::MarchPurpose;
use super::wish_lists::{Marching, Round, WishLists};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Direction;
use crate::war::field::{Battlefield, Block, BlockCells, Grid, cells};

/// Some creatures who have stepped one way, by the cells that they left.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub from: BlockCells,
    pub direction: Direction,
}

/// The cells of two friends who have changed places.
pub(super) struct Exchange(pub [IVec2; 2]);

/// Nobody moves twice in one step.
pub(super) struct StepGranter {
    pub taken: Vec<Steps>,
    pub exchanges: Vec<Exchange>,
    /// The plane of those who have moved, by their new cells.
    moved: Vec<u64>,
    /// A plane that is clear between uses.
    scratch: Vec<u64>,
}

impl StepGranter {
    pub fn new(grid: Grid) -> Self {
        Self {
            taken: Vec::new(),
            exchanges: Vec::new(),
            moved: grid.empty_plane(),
            scratch: grid.empty_plane(),
        }
    }

    pub fn forget_steps(&mut self, grid: Grid) {
        for Steps { from, direction } in self.taken.drain(..) {
            self.moved[grid.word(from.block)] = 0;
            self.moved[grid.word(from.block.beside(direction))] = 0;
        }
        for cell in self.exchanges.drain(..).flat_map(|exchange| exchange.0) {
            self.moved[grid.word(grid.block_of(cell))] = 0;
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
            self.grant_one(field, side, wishing, direction);
        }
    }

    #[inline(always)]
    fn grant_one(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        wishing: BlockCells,
        direction: Direction,
    ) {
        let block = wishing.block;
        let waiting = self.unmoved(field, side, wishing);
        if waiting == 0 {
            return;
        }
        let next_block = block.beside(direction);
        let has_room = cells::look(field.free(block), field.free(next_block), direction);
        if waiting & has_room == 0 {
            return;
        }

        let cells = cells::with_followers(waiting & has_room, waiting, direction);
        let from = BlockCells { block, cells };
        field.step(side, from, direction);
        let [inside, beyond] = cells::stepped(cells, direction);
        self.moved[field.grid.word(block)] |= inside;
        self.moved[field.grid.word(next_block)] |= beyond;
        self.taken.push(Steps { from, direction });
    }

    /// Those who march one way carry with them the friends who are crossing in front of them.
    ///
    /// Without that, a crowd turns a corner in single file: each turns as soon as it can, and so
    /// stands in the way of all the rest.
    #[inline(always)]
    pub fn carry_along(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        wishes: &[WishLists],
        direction: Direction,
    ) {
        let is_marched_along = |axis: usize| wishes.iter().any(|lists| lists.marches_along[axis]);
        if !is_marched_along(0) || !is_marched_along(1) {
            return;
        }
        let blocks = wishes.iter().flat_map(|lists| &lists.marching);
        // Written out, so that each loop knows its direction.
        match direction {
            Direction::East => self.carry(field, side, blocks, Direction::East),
            Direction::West => self.carry(field, side, blocks.rev(), Direction::West),
            Direction::South => self.carry(field, side, blocks, Direction::South),
            Direction::North => self.carry(field, side, blocks.rev(), Direction::North),
        }
    }

    #[inline(always)]
    fn carry<'a>(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        from_the_rear: impl DoubleEndedIterator<Item = &'a Marching> + Clone,
        direction: Direction,
    ) {
        let grid = field.grid;
        let back = direction.opposite();
        for &Marching { block, first } in from_the_rear.clone() {
            let pushing = self.unmoved(
                field,
                side,
                BlockCells {
                    block,
                    cells: first[direction as usize],
                },
            );
            let behind = self.scratch[grid.word(block.beside(back))];
            let marching = first[0] | first[1] | first[2] | first[3];
            let crossing = marching & !first[direction as usize] & !first[back as usize];
            let crossing = crossing & !field.before_slower_ground(block, direction);
            let pushed = crossing & cells::look(pushing, behind, back);
            self.scratch[grid.word(block)] =
                pushing | cells::with_followers(pushed, crossing, back);
        }
        for &Marching { block, .. } in from_the_rear.rev() {
            let cells = std::mem::take(&mut self.scratch[grid.word(block)]);
            self.grant_one(field, side, BlockCells { block, cells }, direction);
        }
    }

    /// Those whose first choice a friend stands on change places with it, unless it is pressing that
    /// way too and will go as far. `purposes` are by regiment.
    #[inline(always)]
    pub fn let_through(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        wishes: &[WishLists],
        purposes: &[MarchPurpose],
        direction: Direction,
    ) {
        let index = direction as usize;
        let blocks = wishes.iter().flat_map(|lists| &lists.passing);
        let anyone = blocks.clone().map(|passing| {
            let passers = passing.passers[index];
            (passing.block, passers, passing.yielders[index])
        });
        self.exchange(field, side, anyone, purposes, direction);

        if blocks.clone().any(|passing| passing.shooters != 0) {
            let past_shooters = blocks.map(|passing| {
                let passers = passing.passers[index] & !passing.shooters;
                (passing.block, passers, passing.shooters)
            });
            self.exchange(field, side, past_shooters, purposes, direction);
        }
    }

    /// `blocks` has each block with its passers and its yielders.
    #[inline(always)]
    fn exchange(
        &mut self,
        field: &mut Battlefield,
        side: Side,
        blocks: impl Iterator<Item = (Block, u64, u64)> + Clone,
        purposes: &[MarchPurpose],
        direction: Direction,
    ) {
        let grid = field.grid;
        if blocks.clone().all(|(_, passers, _)| passers == 0) {
            return;
        }
        for (block, _, yielders) in blocks.clone() {
            self.scratch[grid.word(block)] = yielders;
        }
        for (block, passers, _) in blocks.clone() {
            let cells = passers & grid.look(&self.scratch, block, direction);
            for bit in set_lanes(self.unmoved(field, side, BlockCells { block, cells })) {
                let passer = BlockCells {
                    block,
                    cells: 1 << bit,
                };
                let cell = grid.corner(block) + cells::offset_of(bit);
                let friend_cell = cell + cells::unit_step(direction);
                let friend = grid.locate(friend_cell);
                let purpose_of = |one| purposes[field.regiment_of(side, one)];
                if self.unmoved(field, side, friend) != 0
                    && purpose_of(passer) != purpose_of(friend)
                {
                    field.exchange([passer, friend]);
                    self.moved[grid.word(block)] |= passer.cells;
                    self.moved[grid.word(friend.block)] |= friend.cells;
                    self.exchanges.push(Exchange([cell, friend_cell]));
                }
            }
        }
        for (block, ..) in blocks {
            self.scratch[grid.word(block)] = 0;
        }
    }
}
