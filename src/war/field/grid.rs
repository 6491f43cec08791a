//! How cells map to blocks, chunks and the words of a plane.

use bevy::math::{IRect, IVec2};

use super::cells;
use crate::scenario::terrain::{Area, Direction};

/// The same cells, as a rectangle that includes its `max`.
pub fn rectangle_of(area: &Area) -> IRect {
    let [columns, rows] = &area.0;
    IRect {
        min: IVec2::new(columns.start as i32, rows.start as i32),
        max: IVec2::new(columns.end as i32 - 1, rows.end as i32 - 1),
    }
}

/// By its column and row among the blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(pub IVec2);

impl Block {
    #[inline(always)]
    pub fn beside(self, direction: Direction) -> Self {
        Self(self.0 + cells::unit_step(direction))
    }

    #[inline(always)]
    pub fn chunk(self) -> Chunk {
        Chunk(self.0 >> 3)
    }
}

/// Some of the cells of a block.
#[derive(Clone, Copy, Debug)]
pub struct BlockCells {
    pub block: Block,
    pub cells: u64,
}

/// By its column and row among the chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chunk(pub IVec2);

impl Chunk {
    /// The side of a chunk, in cells.
    pub const SIDE: i32 = cells::SIDE * cells::SIDE;

    #[inline(always)]
    pub fn block(self, bit: usize) -> Block {
        Block(self.0 * cells::SIDE + cells::offset_of(bit))
    }
}

/// The field has an empty chunk all round it, so that no look or shot needs a test of bounds.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The field's width and height.
    pub size: IVec2,
    /// Where the field's first cell lies in the planes.
    origin: IVec2,
    chunks: IVec2,
}

impl Grid {
    /// `shift`, of less than a block, moves the field against the blocks. The seed picks it, so
    /// that where their edges fall favours no side.
    pub fn new(size: [u32; 2], shift: IVec2) -> Self {
        let size = IVec2::new(size[0] as i32, size[1] as i32);
        let origin = shift + Chunk::SIDE;
        Self {
            size,
            origin,
            chunks: (origin + size - 1) / Chunk::SIDE + 2,
        }
    }

    pub fn whole(self) -> IRect {
        IRect::from_corners(IVec2::ZERO, self.size - 1)
    }

    pub fn chunk_count(self) -> usize {
        self.chunks.element_product() as usize
    }

    #[inline(always)]
    pub fn chunk_index(self, chunk: Chunk) -> usize {
        (chunk.0.y * self.chunks.x + chunk.0.x) as usize
    }

    pub fn chunk_at(self, index: usize) -> Chunk {
        let index = index as i32;
        Chunk(IVec2::new(index % self.chunks.x, index / self.chunks.x))
    }

    /// A plane with no bit set.
    pub fn empty_plane(self) -> Vec<u64> {
        vec![0; self.words()]
    }

    pub fn words(self) -> usize {
        self.chunk_count() * cells::COUNT
    }

    /// The words from one row of blocks to the next.
    #[inline(always)]
    pub fn stride(self) -> usize {
        (self.chunks.x * cells::SIDE) as usize
    }

    /// A block's place in a plane.
    #[inline(always)]
    pub fn word(self, block: Block) -> usize {
        block.0.y as usize * self.stride() + block.0.x as usize
    }

    /// A block's north-west cell, which may be off the field.
    #[inline(always)]
    pub fn corner(self, block: Block) -> IVec2 {
        block.0 * cells::SIDE - self.origin
    }

    #[inline(always)]
    pub fn block_of(self, cell: IVec2) -> Block {
        Block((cell + self.origin) >> 3)
    }

    #[inline(always)]
    pub fn locate(self, cell: IVec2) -> BlockCells {
        BlockCells {
            block: self.block_of(cell),
            cells: 1 << cells::bit_of(cell + self.origin),
        }
    }

    /// The number of a cell's bit, counted through the whole plane.
    #[inline(always)]
    pub fn cell_index(self, cell: IVec2) -> usize {
        self.word(self.block_of(cell)) * cells::COUNT + cells::bit_of(cell + self.origin)
    }

    /// What a step adds to [`Self::cell_index`]: within a block, and from its edge.
    #[inline(always)]
    pub fn index_changes(self, direction: Direction) -> [isize; 2] {
        let step = cells::unit_step(direction);
        let within = (step.x + cells::SIDE * step.y) as isize;
        let to_next_block = step.x as isize + step.y as isize * self.stride() as isize;
        let from_edge = to_next_block * cells::COUNT as isize - (cells::SIDE as isize - 1) * within;
        [within, from_edge]
    }

    /// By bit, the index of each cell's neighbour, less that of its block's first cell.
    pub fn neighbours(self, direction: Direction) -> [i32; cells::COUNT] {
        let changes = self.index_changes(direction);
        let edge = cells::edge(direction);
        std::array::from_fn(|bit| bit as i32 + changes[(edge >> bit & 1) as usize] as i32)
    }

    /// The cells of a block whose neighbour in `direction` is set in a plane.
    #[inline(always)]
    pub fn look(self, plane: &[u64], block: Block, direction: Direction) -> u64 {
        let beyond = plane[self.word(block.beside(direction))];
        cells::look(plane[self.word(block)], beyond, direction)
    }

    /// The cells of a block that lie in a rectangle.
    #[inline(always)]
    pub fn cells_within(self, block: Block, rectangle: IRect) -> u64 {
        let corner = self.corner(block);
        cells::within(IRect {
            min: rectangle.min - corner,
            max: rectangle.max - corner,
        })
    }

    /// The blocks of a chunk that a rectangle reaches into, and those that it covers.
    #[inline(always)]
    pub fn blocks_within(self, chunk: Chunk, rectangle: IRect) -> [u64; 2] {
        let corner = self.corner(chunk.block(0));
        let min = rectangle.min - corner;
        let max = rectangle.max - corner;
        let last = cells::SIDE - 1;
        [
            cells::within(IRect {
                min: min >> 3,
                max: max >> 3,
            }),
            cells::within(IRect {
                min: (min + last) >> 3,
                max: (max - last) >> 3,
            }),
        ]
    }

    /// The smallest rectangle round some cells.
    #[inline(always)]
    pub fn bounds(self, some: BlockCells) -> IRect {
        let corner = self.corner(some.block);
        let bounds = cells::bounds(some.cells);
        IRect {
            min: bounds.min + corner,
            max: bounds.max + corner,
        }
    }

    /// Cuts the part of a rectangle that is on the field into blocks, row by row.
    pub fn cut(self, rectangle: IRect) -> impl Iterator<Item = BlockCells> + Clone {
        let rectangle = IRect {
            min: rectangle.min.max(IVec2::ZERO),
            max: rectangle.max.min(self.size - 1),
        };
        let first = self.block_of(rectangle.min).0;
        let last = self.block_of(rectangle.max).0;
        let row = move |y| (first.x..=last.x).map(move |x| Block(IVec2::new(x, y)));
        let blocks = (first.y..=last.y).flat_map(row);
        blocks.map(move |block| BlockCells {
            block,
            cells: self.cells_within(block, rectangle),
        })
    }

    /// Along one axis, the start of a block that is nearest to a cell's start.
    pub fn nearest_block_edge(self, axis: usize, coordinate: i32) -> i32 {
        let in_planes = coordinate + self.origin[axis] + cells::SIDE / 2;
        in_planes / cells::SIDE * cells::SIDE - self.origin[axis]
    }
}
