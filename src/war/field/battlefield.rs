//! The ground, and who stands on which cell.

use bevy::prelude::*;

use super::board::Board;
use super::cells;
use super::grid::{Block, BlockCells, Chunk, Grid, rectangle_of};
use super::partition::Partition;
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::{Direction, Terrain, Tile};

/// Regiments go by their numbers: the heroes' from 0, and then the arrays'.
#[derive(Resource)]
pub struct Battlefield {
    pub grid: Grid,
    pub terrain: Terrain,
    pub tiles: Partition,
    /// The plane of the cells inside the field that are neither wall nor water.
    pub open: Vec<u64>,
    /// Each divisor of speed above 1 that the terrain has, with the plane of its cells.
    pub slow_ground: Vec<(u32, Vec<u64>)>,
    /// The plane of those whom a stun keeps from stepping and acting.
    pub stunned: Vec<u64>,
    /// By [`Side`], the plane of its creatures.
    sides: [Vec<u64>; 2],
    /// By [`Side`] and chunk, a bit for each block that holds any of them.
    blocks_held: [Vec<u64>; 2],
    /// A plane for each binary digit of a regiment's place in its side. A free cell has all clear.
    regiment_digits: Vec<Vec<u64>>,
    /// By [`Side`].
    first_regiments: [usize; 2],
}

impl Battlefield {
    /// An empty field, for so many regiments of each [`Side`].
    pub fn new(grid: Grid, terrain: Terrain, regiments: [usize; 2]) -> Self {
        let edges = terrain.edges.each_ref();
        let edges = edges.map(|edges| edges.iter().map(|&edge| edge as i32).collect());
        let slow_of = |tile| terrain.kind_of(tile).map_or(1, |kind| kind.slow);
        let mut slows: Vec<u32> = terrain.tiles.iter().map(|&tile| slow_of(tile)).collect();
        slows.retain(|&slow| slow > 1);
        slows.sort_unstable();
        slows.dedup();
        let slow_plane = |slow| plane_of(grid, &terrain, |tile| slow_of(tile) == slow);
        let digits = regiments[0].max(regiments[1]).next_power_of_two().ilog2();

        Self {
            grid,
            tiles: Partition::new(edges),
            open: plane_of(grid, &terrain, Tile::is_open),
            slow_ground: Vec::from_iter(slows.iter().map(|&slow| (slow, slow_plane(slow)))),
            stunned: grid.empty_plane(),
            sides: Side::BOTH.map(|_| grid.empty_plane()),
            blocks_held: Side::BOTH.map(|_| vec![0; grid.chunk_count()]),
            regiment_digits: (0..digits).map(|_| grid.empty_plane()).collect(),
            first_regiments: [0, regiments[0]],
            terrain,
        }
    }

    #[inline(always)]
    pub fn tile_at(&self, cell: IVec2) -> Tile {
        self.terrain.tiles[self.tiles.index(self.tiles.part_at(cell))]
    }

    /// What the ground of a cell adds to traits, each by its place in the rulebook.
    #[inline(always)]
    pub fn trait_bonuses(&self, cell: IVec2) -> &[(usize, i32)] {
        let kind = self.terrain.kind_of(self.tile_at(cell));
        kind.map_or(&[], |kind| &kind.traits)
    }

    /// Whether any ground in a rectangle, which overlaps the field, adds to a trait.
    pub fn has_trait_bonuses_within(&self, rectangle: IRect) -> bool {
        let mut tiles = self
            .tiles
            .parts_within(rectangle.intersect(self.grid.whole()));
        self.terrain
            .kinds
            .iter()
            .any(|kind| !kind.traits.is_empty())
            && tiles.any(|tile| {
                !self
                    .trait_bonuses(self.tiles.rectangle(tile).min)
                    .is_empty()
            })
    }

    #[inline(always)]
    pub fn plane(&self, side: Side) -> &[u64] {
        &self.sides[side as usize]
    }

    #[inline(always)]
    pub fn held(&self, side: Side, block: Block) -> u64 {
        self.sides[side as usize][self.grid.word(block)]
    }

    #[inline(always)]
    pub fn free(&self, block: Block) -> u64 {
        let word = self.grid.word(block);
        self.open[word] & !self.sides[0][word] & !self.sides[1][word]
    }

    /// By [`Direction`], the cells of a block that have one of a side as their neighbour that way.
    #[inline(always)]
    pub fn next_to(&self, side: Side, block: Block) -> [u64; 4] {
        let plane = self.plane(side);
        [
            self.grid.look(plane, block, Direction::East),
            self.grid.look(plane, block, Direction::West),
            self.grid.look(plane, block, Direction::South),
            self.grid.look(plane, block, Direction::North),
        ]
    }

    /// The cells of a block from which a step leads onto slow ground, other than their own kind.
    #[inline(always)]
    pub fn before_slower_ground(&self, block: Block, direction: Direction) -> u64 {
        let mut cells = 0;
        for (_, plane) in &self.slow_ground {
            cells |= self.grid.look(plane, block, direction) & !plane[self.grid.word(block)];
        }
        cells
    }

    /// A bit for each block of a chunk where any of a side stand.
    #[inline(always)]
    pub fn blocks_held(&self, side: Side, chunk: Chunk) -> u64 {
        self.blocks_held[side as usize][self.grid.chunk_index(chunk)]
    }

    /// Row by row.
    pub fn chunks_held(&self, side: Side) -> Vec<Chunk> {
        self.chunks_where(|held| held[side as usize])
    }

    pub fn chunks_held_by_either(&self) -> Vec<Chunk> {
        self.chunks_where(|[heroes, arrays]| heroes | arrays)
    }

    fn chunks_where(&self, blocks: impl Fn([u64; 2]) -> u64) -> Vec<Chunk> {
        /// Most of a large field is empty, so it is passed over this many chunks at a time.
        const STRETCH: usize = 32;

        let [heroes, arrays] = &self.blocks_held;
        let stretches = heroes.chunks(STRETCH).zip(arrays.chunks(STRETCH));
        let mut chunks = Vec::new();
        for (stretch, (heroes, arrays)) in stretches.enumerate() {
            let held = heroes.iter().zip(arrays).map(|(&a, &b)| blocks([a, b]));
            if held.clone().fold(0, |any, blocks| any | blocks) == 0 {
                continue;
            }
            let indices = (STRETCH * stretch..).zip(held);
            let held = indices.filter(|&(_, blocks)| blocks != 0);
            chunks.extend(held.map(|(index, _)| self.grid.chunk_at(index)));
        }
        chunks
    }

    /// All of a side in one chunk.
    #[inline(always)]
    pub fn creatures_in(&self, side: Side, chunk: Chunk) -> impl Iterator<Item = BlockCells> {
        set_lanes(self.blocks_held(side, chunk)).map(move |bit| {
            let block = chunk.block(bit);
            let cells = self.held(side, block);
            BlockCells { block, cells }
        })
    }

    /// All of a side in a rectangle of the field.
    pub fn creatures_within(
        &self,
        side: Side,
        rectangle: IRect,
    ) -> impl Iterator<Item = BlockCells> {
        let [first, last] =
            [rectangle.min, rectangle.max].map(|cell| self.grid.block_of(cell).chunk().0);
        let chunks = (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| Chunk(IVec2::new(x, y))));
        let held = chunks.filter(move |&chunk| self.blocks_held(side, chunk) != 0);
        let blocks = held.flat_map(move |chunk| {
            let [touched, _] = self.grid.blocks_within(chunk, rectangle);
            set_lanes(touched & self.blocks_held(side, chunk)).map(move |bit| chunk.block(bit))
        });
        let creatures = blocks.map(move |block| BlockCells {
            block,
            cells: self.held(side, block) & self.grid.cells_within(block, rectangle),
        });
        creatures.filter(|creatures| creatures.cells != 0)
    }

    /// All of a side, chunk by chunk.
    pub fn creatures(&self, side: Side) -> impl Iterator<Item = BlockCells> {
        let chunks = self.chunks_held(side).into_iter();
        chunks.flat_map(move |chunk| self.creatures_in(side, chunk))
    }

    /// The blocks of a chunk that may have a cell within `distance`, at most 64, of one of a side.
    #[inline(always)]
    pub fn blocks_near(&self, side: Side, chunk: Chunk, distance: u32) -> u64 {
        let blocks = distance.div_ceil(cells::SIDE as u32);
        let mut rows = [0; 3];
        for (row, y) in rows.iter_mut().zip(-1..) {
            let held = |x| self.blocks_held(side, Chunk(chunk.0 + IVec2::new(x, y)));
            *row = spread([held(-1), held(0), held(1)], Direction::East, blocks);
        }
        spread(rows, Direction::South, blocks)
    }

    #[inline(always)]
    pub fn members(&self, side: Side, regiment: usize, block: Block) -> u64 {
        let word = self.grid.word(block);
        let place = (regiment - self.first_regiments[side as usize]) as u64;
        let mut members = self.sides[side as usize][word];
        for (digit, plane) in self.regiment_digits.iter().enumerate() {
            members &= plane[word] ^ (place >> digit & 1).wrapping_sub(1);
        }
        members
    }

    /// Keeps those of a board of one side's creatures who are of a regiment.
    #[inline(always)]
    pub fn keep_regiment(&self, side: Side, regiment: usize, chunk: Chunk, creatures: &mut Board) {
        let place = (regiment - self.first_regiments[side as usize]) as u64;
        for (digit, plane) in self.regiment_digits.iter().enumerate() {
            let flip = (place >> digit & 1).wrapping_sub(1);
            creatures.combine(self.grid, plane, chunk, |kept, digits| {
                kept & (digits ^ flip)
            });
        }
    }

    /// The regiment of the first of some creatures.
    #[inline(always)]
    pub fn regiment_of(&self, side: Side, some: BlockCells) -> usize {
        let word = self.grid.word(some.block);
        let bit = some.cells.trailing_zeros();
        let mut place = 0;
        for (digit, plane) in self.regiment_digits.iter().enumerate() {
            place |= (plane[word] >> bit & 1) << digit;
        }
        self.first_regiments[side as usize] + place as usize
    }

    /// Splits some creatures of a side by regiment.
    #[inline(always)]
    pub fn by_regiment(
        &self,
        side: Side,
        mut rest: BlockCells,
    ) -> impl Iterator<Item = (usize, BlockCells)> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if rest.cells == 0 {
                    return None;
                }
                let regiment = self.regiment_of(side, rest);
                let cells = rest.cells & self.members(side, regiment, rest.block);
                rest.cells ^= cells;
                Some((regiment, BlockCells { cells, ..rest }))
            },
        )
    }

    /// Takes everyone off it.
    pub fn clear(&mut self) {
        let planes = self.sides.iter_mut().chain(&mut self.blocks_held);
        for plane in planes.chain(&mut self.regiment_digits) {
            plane.fill(0);
        }
    }

    /// Puts creatures on free cells.
    pub fn put(&mut self, side: Side, regiment: usize, some: BlockCells) {
        debug_assert_eq!(some.cells & !self.free(some.block), 0);
        let word = self.grid.word(some.block);
        let place = regiment - self.first_regiments[side as usize];
        for (digit, plane) in self.regiment_digits.iter_mut().enumerate() {
            plane[word] |= some.cells * (place >> digit & 1) as u64;
        }
        self.flip(side, some.block, some.cells);
    }

    pub fn remove(&mut self, side: Side, some: BlockCells) {
        debug_assert_eq!(some.cells & !self.held(side, some.block), 0);
        let word = self.grid.word(some.block);
        for plane in &mut self.regiment_digits {
            plane[word] &= !some.cells;
        }
        self.stunned[word] &= !some.cells;
        self.flip(side, some.block, some.cells);
    }

    /// Moves creatures one cell on. Each needs a free cell, or that of another of them.
    #[inline(always)]
    pub fn step(&mut self, side: Side, movers: BlockCells, direction: Direction) {
        let next_block = movers.block.beside(direction);
        let word = self.grid.word(movers.block);
        let next_word = self.grid.word(next_block);
        for plane in &mut self.regiment_digits {
            let [inside, beyond] = cells::stepped(plane[word] & movers.cells, direction);
            plane[word] = plane[word] & !movers.cells | inside;
            plane[next_word] |= beyond;
        }

        let [inside, beyond] = cells::stepped(movers.cells, direction);
        debug_assert_eq!(inside & !movers.cells & !self.free(movers.block), 0);
        debug_assert_eq!(beyond & !self.free(next_block), 0);
        self.flip(side, movers.block, movers.cells ^ inside);
        self.flip(side, next_block, beyond);
    }

    /// Two friends, each given by one cell, change places.
    pub fn exchange(&mut self, pair: [BlockCells; 2]) {
        let words = pair.map(|one| self.grid.word(one.block));
        for plane in &mut self.regiment_digits {
            let digits = [0, 1].map(|index| plane[words[index]] & pair[index].cells != 0);
            if digits[0] != digits[1] {
                plane[words[0]] ^= pair[0].cells;
                plane[words[1]] ^= pair[1].cells;
            }
        }
    }

    #[inline(always)]
    fn flip(&mut self, side: Side, block: Block, flipped: u64) {
        let held = &mut self.sides[side as usize][self.grid.word(block)];
        let was_empty = *held == 0;
        *held ^= flipped;
        if was_empty != (*held == 0) {
            let chunk = self.grid.chunk_index(block.chunk());
            self.blocks_held[side as usize][chunk] ^= 1 << cells::bit_of(block.0);
        }
    }
}

fn plane_of(grid: Grid, terrain: &Terrain, is_set: impl Fn(Tile) -> bool) -> Vec<u64> {
    let mut plane = grid.empty_plane();
    for (index, &tile) in terrain.tiles.iter().enumerate() {
        if is_set(tile) {
            for part in grid.cut(rectangle_of(&terrain.area_of(index))) {
                plane[grid.word(part.block)] |= part.cells;
            }
        }
    }
    plane
}

/// The middle of three words in a line that runs `forward`, with each bit spread so far both ways.
#[inline(always)]
fn spread(mut line: [u64; 3], forward: Direction, distance: u32) -> u64 {
    let back = forward.opposite();
    for _ in 0..distance {
        let [before, middle, after] = line;
        line = [
            before | cells::look(before, 0, back),
            middle | cells::look(middle, before, back) | cells::look(middle, after, forward),
            after | cells::look(after, 0, forward),
        ];
    }
    line[1]
}

/// By [`Grid::cell_index`], the occupant's row in its side's table. That of a free cell is stale.
///
/// By this a tick goes from the cells where something happens to the creatures there, and visits no others.
#[derive(Resource)]
pub struct Occupants(pub Vec<i32>);

impl Occupants {
    /// Those of one block, by bit.
    #[inline(always)]
    pub fn in_block(&self, grid: Grid, block: Block) -> &[i32; cells::COUNT] {
        &self.0.as_chunks().0[grid.word(block)]
    }

    #[inline(always)]
    pub fn at(&self, grid: Grid, cell: IVec2) -> u32 {
        self.0[grid.cell_index(cell)] as u32
    }
}
