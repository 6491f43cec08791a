//! The field cut into rectangles by lines that run right across it, as its tiles are.

use bevy::math::{IRect, IVec2};

use super::cells;
use super::grid::{BlockCells, Grid};

/// Its parts are numbered row by row.
pub struct Partition {
    /// By axis: the cell at which each part starts, and last the field's size.
    edges: [Vec<i32>; 2],
    /// By axis and cell: the column, or the row, of its part.
    part_of: [Vec<u16>; 2],
}

impl Partition {
    pub fn new(edges: [Vec<i32>; 2]) -> Self {
        let part_of = edges.each_ref().map(|edges| {
            let parts = edges.windows(2).zip(0..);
            let cells = parts.map(|(ends, part)| (ends[0]..ends[1]).map(move |_| part));
            cells.flatten().collect()
        });
        Self { edges, part_of }
    }

    /// Its columns and rows.
    #[inline(always)]
    pub fn counts(&self) -> IVec2 {
        let [columns, rows] = &self.edges;
        IVec2::new(columns.len() as i32, rows.len() as i32) - 1
    }

    pub fn count(&self) -> usize {
        self.counts().element_product() as usize
    }

    /// The column and row of the part that holds a cell.
    #[inline(always)]
    pub fn part_at(&self, cell: IVec2) -> IVec2 {
        let [columns, rows] = &self.part_of;
        IVec2::new(
            columns[cell.x as usize].into(),
            rows[cell.y as usize].into(),
        )
    }

    #[inline(always)]
    pub fn has(&self, part: IVec2) -> bool {
        part.min_element() >= 0 && part.cmplt(self.counts()).all()
    }

    #[inline(always)]
    pub fn index(&self, part: IVec2) -> usize {
        (part.y * self.counts().x + part.x) as usize
    }

    /// Undoes [`Self::index`].
    pub fn part(&self, index: usize) -> IVec2 {
        let columns = self.counts().x;
        IVec2::new(index as i32 % columns, index as i32 / columns)
    }

    #[inline(always)]
    pub fn rectangle(&self, part: IVec2) -> IRect {
        let [columns, rows] = &self.edges;
        let start = |part: IVec2| IVec2::new(columns[part.x as usize], rows[part.y as usize]);
        IRect {
            min: start(part),
            max: start(part + 1) - 1,
        }
    }

    /// The parts that reach into a rectangle of the field.
    pub fn parts_within(&self, rectangle: IRect) -> impl Iterator<Item = IVec2> + use<> {
        let first = self.part_at(rectangle.min);
        let last = self.part_at(rectangle.max);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    /// Splits some cells by the parts that they lie in.
    #[inline(always)]
    pub fn split(&self, grid: Grid, some: BlockCells) -> impl Iterator<Item = (IVec2, BlockCells)> {
        let block = some.block;
        let mut rest = some.cells;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if rest == 0 {
                    return None;
                }
                let first = grid.corner(block) + cells::offset_of(rest.trailing_zeros() as usize);
                let part = self.part_at(first);
                let cells = rest & grid.cells_within(block, self.rectangle(part));
                rest ^= cells;
                Some((part, BlockCells { block, cells }))
            },
        )
    }
}
