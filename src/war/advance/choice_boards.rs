//! The choices of one side's creatures in one chunk, and the steps that those come to.

use super::pull::Choices;
use super::wish_lists::{Marching, Passing, Round, WishLists};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Direction;
use crate::war::field::{Battlefield, BlockCells, Board, Chunk};

#[derive(Default)]
pub(super) struct ChoiceBoards {
    pub own: Board,
    pub enemy: Board,
    pub open: Board,
    /// Those who fight hand to hand. Nobody passes through them.
    pub pinned: Board,
    /// By [`Direction`], as is `second`.
    pub first: [Board; 4],
    pub second: [Board; 4],
    /// Those who pass through friends in their way.
    pub pressing: Board,
    /// Those who attack from afar. They stop short of the enemy, so the rest don't queue behind them.
    pub shooters: Board,
    /// Those who step aside if they are blocked.
    pub restless: Board,
    /// Those who press on with no enemy in sight. They do both, and also move as a crowd.
    marching: Board,
    free: Board,
    /// The cells that are free or may become so.
    passable: Board,
    scratch: [Board; 3],
}

impl ChoiceBoards {
    /// With no choice made yet.
    #[inline(always)]
    pub fn load(&mut self, field: &Battlefield, side: Side, chunk: Chunk) {
        self.own.load(field.grid, field.plane(side), chunk);
        self.enemy
            .load(field.grid, field.plane(side.other()), chunk);
        self.open.load(field.grid, &field.open, chunk);
        for at in Board::ALL {
            for direction in 0..Direction::ALL.len() {
                self.first[direction][at] = 0;
                self.second[direction][at] = 0;
            }
            self.pressing[at] = 0;
            self.shooters[at] = 0;
            self.restless[at] = 0;
            self.marching[at] = 0;
        }
    }

    /// For some cells of the block at one place, whose creatures have no enemy in sight.
    #[inline(always)]
    pub fn add(&mut self, at: usize, choices: Choices, cells: u64, presses_on: bool) {
        for direction in 0..Direction::ALL.len() {
            self.first[direction][at] |= choices.first[direction] & cells;
            self.second[direction][at] |= choices.second[direction] & cells;
        }
        if presses_on {
            self.marching[at] |= cells;
        }
    }

    /// Drops the choices by which any of some creatures would leave their ground.
    #[inline(always)]
    pub fn keep_on_ground(&mut self, holders: &Board, ground: &Board) {
        self.keep_on_ground_going(Direction::East, holders, ground);
        self.keep_on_ground_going(Direction::West, holders, ground);
        self.keep_on_ground_going(Direction::South, holders, ground);
        self.keep_on_ground_going(Direction::North, holders, ground);
    }

    #[inline(always)]
    fn keep_on_ground_going(&mut self, direction: Direction, holders: &Board, ground: &Board) {
        for at in Board::ALL {
            self.first[direction as usize][at] &=
                !(holders[at] & ground[at]) | ground.look(at, direction);
        }
    }

    #[inline(always)]
    pub fn list_steps(&mut self, chunk: Chunk, lists: &mut WishLists) {
        let mut restless = 0;
        let mut marching_across = 0;
        let mut marching_down = 0;
        let [east, west, south, north] = &self.first;
        for at in Board::ALL {
            self.free[at] = self.open[at] & !self.own[at] & !self.enemy[at];
            self.passable[at] = self.free[at] | self.own[at] & !self.pinned[at];
            self.pressing[at] |= self.marching[at];
            self.restless[at] |= self.marching[at];
            restless |= self.restless[at];
            marching_across |= self.marching[at] & (east[at] | west[at]);
            marching_down |= self.marching[at] & (south[at] | north[at]);
        }
        lists.marches_along = [marching_across != 0, marching_down != 0];
        for bit in set_lanes(self.marching.blocks_set()) {
            let at = Board::place(bit);
            let first =
                [east[at], west[at], south[at], north[at]].map(|cells| cells & self.marching[at]);
            lists.marching.push(Marching {
                block: chunk.block(bit),
                first,
            });
        }

        // Written out, so that each loop knows its direction.
        self.list_choices(Direction::East, chunk, lists);
        self.list_choices(Direction::West, chunk, lists);
        self.list_choices(Direction::South, chunk, lists);
        self.list_choices(Direction::North, chunk, lists);
        if restless != 0 {
            self.list_asides(
                [Direction::East, Direction::West],
                [Direction::South, Direction::North],
                chunk,
                lists,
            );
            self.list_asides(
                [Direction::South, Direction::North],
                [Direction::East, Direction::West],
                chunk,
                lists,
            );
        }
    }

    #[inline(always)]
    fn list_choices(&mut self, direction: Direction, chunk: Chunk, lists: &mut WishLists) {
        let index = direction as usize;
        let [firsts, seconds, _] = &mut self.scratch;
        for at in Board::ALL {
            let may_pass = self.passable.look(at, direction);
            firsts[at] = self.first[index][at] & may_pass;
            seconds[at] = self.second[index][at] & !self.first[index][at] & may_pass;
        }
        list_blocks(
            firsts,
            chunk,
            &mut lists.steps[Round::FirstChoice as usize][index],
        );
        list_blocks(
            seconds,
            chunk,
            &mut lists.steps[Round::SecondChoice as usize][index],
        );
    }

    /// The steps in `sideways` after which there would be room to go on in one of `onward`.
    #[inline(always)]
    fn list_asides(
        &mut self,
        sideways: [Direction; 2],
        onward: [Direction; 2],
        chunk: Chunk,
        lists: &mut WishLists,
    ) {
        let [room_one_way, room_other_way, _] = &mut self.scratch;
        for at in Board::ALL {
            room_one_way[at] = self.free[at] & self.free.look(at, onward[0]);
            room_other_way[at] = self.free[at] & self.free.look(at, onward[1]);
        }
        self.list_aside(sideways[0], onward, chunk, lists);
        self.list_aside(sideways[1], onward, chunk, lists);
    }

    #[inline(always)]
    fn list_aside(
        &mut self,
        direction: Direction,
        onward: [Direction; 2],
        chunk: Chunk,
        lists: &mut WishLists,
    ) {
        let [room_one_way, room_other_way, aside] = &mut self.scratch;
        for at in Board::ALL {
            let wants =
                |way: Direction| self.first[way as usize][at] | self.second[way as usize][at];
            let one_way = wants(onward[0]) & room_one_way.look(at, direction);
            let other_way = wants(onward[1]) & room_other_way.look(at, direction);
            aside[at] = self.restless[at] & (one_way | other_way);
        }
        list_blocks(
            aside,
            chunk,
            &mut lists.steps[Round::Aside as usize][direction as usize],
        );
    }

    #[inline(always)]
    pub fn list_passing(
        &self,
        field: &Battlefield,
        side: Side,
        chunk: Chunk,
        lists: &mut WishLists,
    ) {
        for bit in set_lanes(field.blocks_held(side, chunk)) {
            let at = Board::place(bit);
            let block = chunk.block(bit);
            let movable = self.own[at] & !self.pinned[at] & !field.stunned[field.grid.word(block)];
            let mut passing = Passing {
                block,
                passers: [0; 4],
                yielders: [0; 4],
                shooters: self.shooters[at],
            };
            for direction in Direction::ALL {
                let index = direction as usize;
                let first = self.first[index][at];
                passing.passers[index] = first & self.pressing[at] & self.own.look(at, direction);
                let going_too = (first | self.second[index][at]) & self.pressing[at];
                passing.yielders[index] = movable & !going_too;
            }
            lists.passing.push(passing);
        }
    }
}

#[inline(always)]
fn list_blocks(board: &Board, chunk: Chunk, list: &mut Vec<BlockCells>) {
    if board.is_empty() {
        return;
    }
    for bit in set_lanes(board.blocks_set()) {
        list.push(BlockCells {
            block: chunk.block(bit),
            cells: board[Board::place(bit)],
        });
    }
}
