//! Which way each creature of a chunk wants to step.

use bevy::math::{IRect, IVec2};

use super::conduct::Conduct;
use super::guidance::Guidance;
use super::guides::Guide;
use super::pull::{Choices, Pull};
use super::sight::{SIGHT, Sight};
use super::wish_lists::{Marchers, Passing, Round, WishLists};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Direction;
use crate::war::field::{Battlefield, BlockCells, Board, Chunk, cells};
use crate::war::range::{Engagement, Volley};
use crate::war::regiments::{Duty, Quarry};

/// What every task sees of one side's step.
pub(super) struct StepScene<'a> {
    pub field: &'a Battlefield,
    pub side: Side,
    /// By regiment.
    pub conducts: &'a [Option<Conduct<'a>>],
    pub guidance: Guidance<'a>,
    pub engagement: Engagement<'a>,
    pub axis_phase: u16,
    /// Whether contact is sure to stop each of the side, which spares asking about most of a melee.
    pub is_stopped_by_contact: bool,
    pub has_several_purposes: bool,
}

impl StepScene<'_> {
    #[inline(always)]
    fn conduct(&self, regiment: usize) -> &Conduct<'_> {
        let conduct = self.conducts[regiment].as_ref();
        conduct.expect("a regiment that is on the field has a conduct")
    }
}

/// Some of one regiment, in one block, who are free to step and have no way yet.
#[derive(Clone, Copy)]
struct Movers {
    creatures: BlockCells,
    /// The block's place on a board.
    at: usize,
    regiment: usize,
}

/// One thread's memory for working on a chunk.
#[derive(Default)]
pub(super) struct Wisher {
    own: Board,
    enemy: Board,
    open: Board,
    /// Those who fight hand to hand. Nobody passes through them.
    pinned: Board,
    /// By [`Direction`], as is `second`.
    first: [Board; 4],
    second: [Board; 4],
    pressing: Board,
    free: Board,
    /// The cells that are free or may become so.
    passable: Board,
    scratch: [Board; 3],
    sight: Sight,
    volley: Volley,
    movers: Vec<Movers>,
    quarries: Vec<Quarry>,
}

impl Wisher {
    #[inline(always)]
    pub fn wish(&mut self, scene: &StepScene, chunk: Chunk, lists: &mut WishLists) {
        let field = scene.field;
        lists.clear();
        self.own.load(field.grid, field.plane(scene.side), chunk);
        self.enemy
            .load(field.grid, field.plane(scene.side.other()), chunk);
        self.open.load(field.grid, &field.open, chunk);
        for board in self.first.iter_mut().chain(&mut self.second) {
            board.clear();
        }
        self.pressing.clear();

        self.find_movers(scene, chunk);
        self.guide_by_sight(scene, chunk, lists);
        for index in 0..self.movers.len() {
            if self.movers[index].creatures.cells != 0 {
                self.guide_by_map(scene, self.movers[index], lists);
            }
        }

        if !self.movers.is_empty() {
            self.list_steps(chunk, lists);
        }
        if scene.has_several_purposes {
            self.list_passing(scene, chunk, lists);
        }
    }

    #[inline(always)]
    fn find_movers(&mut self, scene: &StepScene, chunk: Chunk) {
        let field = scene.field;
        let [contact, unpinned, _] = &mut self.scratch;
        let sure_to_stop = if scene.is_stopped_by_contact {
            u64::MAX
        } else {
            0
        };
        for at in Board::ALL {
            contact[at] = self.own[at] & self.enemy.beside(at);
            self.pinned[at] = contact[at] & sure_to_stop;
            unpinned[at] = self.own[at] & !self.pinned[at];
        }
        let range = scene.engagement.reaches.longest[scene.side as usize];
        let in_range = if range > 1 {
            field.blocks_near(scene.side.other(), chunk, range)
        } else {
            0
        };

        self.movers.clear();
        self.quarries.clear();
        for bit in set_lanes(unpinned.blocks_set()) {
            let at = Board::place(bit);
            let block = chunk.block(bit);
            let cells = unpinned[at] & !field.stunned[field.grid.word(block)];
            for (regiment, members) in field.by_regiment(scene.side, BlockCells { block, cells }) {
                let conduct = scene.conduct(regiment);
                let mut cells = members.cells & conduct.due_cells(field, block);
                if members.cells & contact[at] != 0 && conduct.duty != Duty::Flee {
                    let touching = BlockCells {
                        block,
                        cells: members.cells & contact[at],
                    };
                    self.pinned[at] |= scene.engagement.reaching(regiment, touching, 1);
                    cells &= !self.pinned[at];
                }
                if in_range >> bit & 1 == 1
                    && matches!(conduct.duty, Duty::Attack(_) | Duty::Hold(_))
                {
                    let apart = BlockCells {
                        block,
                        cells: cells & !contact[at],
                    };
                    let stop = |shooters: u64, _, _: &Volley| cells &= !shooters;
                    scene
                        .engagement
                        .each_shooting(regiment, apart, &mut self.volley, stop);
                }
                if cells == 0 {
                    continue;
                }

                let creatures = BlockCells { block, cells };
                self.movers.push(Movers {
                    creatures,
                    at,
                    regiment,
                });
                if let Some(quarry) = conduct.looks_for()
                    && !self.quarries.contains(&quarry)
                {
                    self.quarries.push(quarry);
                }
            }
        }
    }

    /// Gives their choices to those who are within [`SIGHT`] of their quarry.
    #[inline(always)]
    fn guide_by_sight(&mut self, scene: &StepScene, chunk: Chunk, lists: &mut WishLists) {
        let field = scene.field;
        let enemy = scene.side.other();
        if field.blocks_near(enemy, chunk, SIGHT) & field.blocks_held(scene.side, chunk) == 0 {
            return;
        }

        for index in 0..self.quarries.len() {
            let quarry = self.quarries[index];
            let seeks =
                |movers: &Movers| scene.conduct(movers.regiment).looks_for() == Some(quarry);
            self.sight.reached.clone_from(&self.enemy);
            if let Quarry::Regiment(regiment) = quarry {
                for (at, block) in Board::blocks(chunk) {
                    self.sight.reached[at] = field.members(enemy, regiment, block);
                }
            }
            self.sight.seekers.clear();
            for movers in self.movers.iter().filter(|movers| seeks(movers)) {
                self.sight.seekers[movers.at] |= movers.creatures.cells;
            }
            self.sight.search(&self.open);

            for index in 0..self.movers.len() {
                let movers = self.movers[index];
                if seeks(&movers) {
                    self.movers[index].creatures.cells ^= self.follow_sight(scene, movers, lists);
                }
            }
        }
    }

    /// Returns those of the movers whom it has guided.
    #[inline(always)]
    fn follow_sight(&mut self, scene: &StepScene, movers: Movers, lists: &mut WishLists) -> u64 {
        let conduct = scene.conduct(movers.regiment);
        let at = movers.at;
        let mut seeing = movers.creatures.cells & self.sight.reached[at];
        if let Duty::Hold(ground) = conduct.duty {
            seeing &= scene
                .field
                .grid
                .cells_within(movers.creatures.block, ground);
        }

        let mut choices = Choices::default();
        for direction in Direction::ALL {
            let closer = self.sight.closer[direction as usize][at];
            let index = direction as usize;
            if conduct.duty == Duty::Flee {
                let straight_away = self.sight.closer[direction.opposite() as usize][at];
                choices.second[index] = seeing & !closer;
                choices.first[index] = seeing & !closer & straight_away;
            } else {
                choices.first[index] = seeing & closer;
            }
        }
        let pressing = if conduct.presses_on() { seeing } else { 0 };
        self.add_choices(scene, movers, choices, pressing, lists);
        seeing
    }

    #[inline(always)]
    fn guide_by_map(&mut self, scene: &StepScene, movers: Movers, lists: &mut WishLists) {
        let conduct = scene.conduct(movers.regiment);
        let grid = scene.field.grid;
        let BlockCells { block, mut cells } = movers.creatures;
        let only = |cells| Movers {
            creatures: BlockCells { block, cells },
            ..movers
        };

        if let Duty::Go(gathering) = conduct.duty
            && let Some(aim) = gathering.aim
        {
            let arrived = only(cells & grid.cells_within(block, gathering.ground));
            if arrived.creatures.cells != 0 {
                let pull = Pull::towards(IRect::from_corners(aim, aim), grid, arrived.creatures);
                let choices = pull.pressing_choices(conduct.heading, scene.axis_phase);
                self.add_choices(scene, arrived, choices, arrived.creatures.cells, lists);
                cells ^= arrived.creatures.cells;
            }
        }
        let mut strays = 0;
        if let Duty::Hold(ground) = conduct.duty {
            strays = cells & !grid.cells_within(block, ground);
        }

        for (guide, cells) in [
            (Some(conduct.guide), cells ^ strays),
            (conduct.way_home, strays),
        ] {
            if let Some(guide) = guide {
                self.follow_map(scene, guide, only(cells), lists);
            }
        }
    }

    #[inline(always)]
    fn follow_map(
        &mut self,
        scene: &StepScene,
        guide: &Guide,
        movers: Movers,
        lists: &mut WishLists,
    ) {
        let conduct = scene.conduct(movers.regiment);
        let is_way_home = !std::ptr::eq(guide, conduct.guide);
        let partition = &scene.guidance.guides.patches.partition;
        for (patch, creatures) in partition.split(scene.field.grid, movers.creatures) {
            let (pull, signpost) = scene.guidance.pull(guide, patch, creatures);
            // Only those who can shoot gain by going to the bank.
            if signpost.is_cut_off && conduct.reach <= 1 && matches!(conduct.duty, Duty::Attack(_))
            {
                continue;
            }

            let is_far_from_home = is_way_home && !signpost.is_near;
            let presses_on = !signpost.is_cut_off && (conduct.presses_on() || is_far_from_home);
            let (choices, pressing) = if presses_on {
                lists.marchers.push(Marchers {
                    creatures,
                    way: pull.way,
                    regiment: movers.regiment as u32,
                    patch: partition.index(patch) as u32,
                });
                (
                    pull.pressing_choices(conduct.heading, scene.axis_phase),
                    creatures.cells,
                )
            } else {
                (pull.calm_choices(), 0)
            };
            self.add_choices(scene, movers, choices, pressing, lists);
        }
    }

    #[inline(always)]
    fn add_choices(
        &mut self,
        scene: &StepScene,
        movers: Movers,
        mut choices: Choices,
        pressing: u64,
        lists: &mut WishLists,
    ) {
        if let Duty::Hold(ground) = scene.conduct(movers.regiment).duty {
            let inside = scene
                .field
                .grid
                .cells_within(movers.creatures.block, ground);
            for direction in Direction::ALL {
                let step = cells::unit_step(direction);
                let stepped_back = IRect {
                    min: ground.min - step,
                    max: ground.max - step,
                };
                let staying = scene
                    .field
                    .grid
                    .cells_within(movers.creatures.block, stepped_back);
                choices.first[direction as usize] &= staying | !inside;
            }
        } else {
            let [east, west, south, north] = choices.first;
            let net = |forth: u64, back: u64| forth.count_ones() as i32 - back.count_ones() as i32;
            let marched = IVec2::new(net(east, west), net(south, north));
            match lists.marched.last_mut() {
                Some((regiment, sum)) if *regiment == movers.regiment => *sum += marched,
                _ => lists.marched.push((movers.regiment, marched)),
            }
        }

        for direction in 0..Direction::ALL.len() {
            self.first[direction][movers.at] |= choices.first[direction];
            self.second[direction][movers.at] |= choices.second[direction];
        }
        self.pressing[movers.at] |= pressing;
    }

    #[inline(always)]
    fn list_steps(&mut self, chunk: Chunk, lists: &mut WishLists) {
        for at in Board::ALL {
            self.free[at] = self.open[at] & !self.own[at] & !self.enemy[at];
            self.passable[at] = self.free[at] | self.own[at] & !self.pinned[at];
        }
        // Written out, so that each loop knows its direction.
        self.list_steps_in(
            Direction::East,
            [Direction::South, Direction::North],
            chunk,
            lists,
        );
        self.list_steps_in(
            Direction::West,
            [Direction::South, Direction::North],
            chunk,
            lists,
        );
        self.list_steps_in(
            Direction::South,
            [Direction::East, Direction::West],
            chunk,
            lists,
        );
        self.list_steps_in(
            Direction::North,
            [Direction::East, Direction::West],
            chunk,
            lists,
        );
    }

    /// `across` are the two directions at right angles to `direction`.
    #[inline(always)]
    fn list_steps_in(
        &mut self,
        direction: Direction,
        across: [Direction; 2],
        chunk: Chunk,
        lists: &mut WishLists,
    ) {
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

        let [room_one_way, room_other_way, aside] = &mut self.scratch;
        for at in Board::ALL {
            room_one_way[at] = self.free[at] & self.free.look(at, across[0]);
            room_other_way[at] = self.free[at] & self.free.look(at, across[1]);
        }
        for at in Board::ALL {
            let wants =
                |way: Direction| self.first[way as usize][at] | self.second[way as usize][at];
            let one_way = wants(across[0]) & room_one_way.look(at, direction);
            let other_way = wants(across[1]) & room_other_way.look(at, direction);
            aside[at] = self.pressing[at] & (one_way | other_way);
        }
        list_blocks(aside, chunk, &mut lists.steps[Round::Aside as usize][index]);
    }

    #[inline(always)]
    fn list_passing(&self, scene: &StepScene, chunk: Chunk, lists: &mut WishLists) {
        let field = scene.field;
        for bit in set_lanes(field.blocks_held(scene.side, chunk)) {
            let at = Board::place(bit);
            let block = chunk.block(bit);
            let movable = self.own[at] & !self.pinned[at] & !field.stunned[field.grid.word(block)];
            let mut passing = Passing {
                block,
                passers: [0; 4],
                yielders: [0; 4],
            };
            for direction in Direction::ALL {
                let index = direction as usize;
                let first = self.first[index][at];
                passing.passers[index] = first & self.pressing[at] & self.own.look(at, direction);
                passing.yielders[index] = movable & !first & !self.second[index][at];
            }
            lists.passing.push(passing);
        }
    }
}

#[inline(always)]
fn list_blocks(board: &Board, chunk: Chunk, list: &mut Vec<BlockCells>) {
    for bit in set_lanes(board.blocks_set()) {
        list.push(BlockCells {
            block: chunk.block(bit),
            cells: board[Board::place(bit)],
        });
    }
}
