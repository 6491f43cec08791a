//! A war's ground: a small map of tiles, stretched over a field of cells.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::key::FormulaText;
use crate::input::InputError;
use crate::text::{grouped, plural, quoted};

/// A map's columns, and its rows.
pub(crate) const MAX_TILES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tile {
    Ground,
    /// A ford, a bridge or a gate: ground, though it is drawn otherwise.
    Crossing,
    Wall,
    Water,
}

impl Tile {
    pub const ALL: [Self; 4] = [Self::Ground, Self::Crossing, Self::Wall, Self::Water];

    pub const fn symbol(self) -> char {
        match self {
            Self::Ground => '.',
            Self::Crossing => '=',
            Self::Wall => '#',
            Self::Water => '~',
        }
    }

    fn parse(symbol: char) -> Result<Self, String> {
        const KNOWN: &str = "use . for ground, = for a ford or gate, # for a wall and ~ for water";
        let tile = Self::ALL.into_iter().find(|tile| tile.symbol() == symbol);
        tile.ok_or_else(|| {
            format!(
                "terrain has no tile {}; {KNOWN}",
                quoted(&symbol.to_string())
            )
        })
    }

    pub const fn is_open(self) -> bool {
        matches!(self, Self::Ground | Self::Crossing)
    }
}

/// A rectangle of cells: its columns, and its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area(pub [Range<u32>; 2]);

impl Area {
    pub fn cells(&self) -> u64 {
        self.0.iter().map(|span| span.len() as u64).product()
    }

    pub fn overlap(&self, other: &Self) -> Self {
        Self([0, 1].map(|axis| {
            self.0[axis].start.max(other.0[axis].start)..self.0[axis].end.min(other.0[axis].end)
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Terrain {
    /// Row by row.
    pub tiles: Vec<Tile>,
    /// For the columns and for the rows: the cell at which each tile starts, and last the field's size.
    pub edges: [Vec<u32>; 2],
}

impl Terrain {
    pub fn bare(size: [u32; 2]) -> Self {
        Self::stretched(vec![Tile::Ground], [1, 1], size)
    }

    pub fn stretched(tiles: Vec<Tile>, counts: [usize; 2], size: [u32; 2]) -> Self {
        let edges = |axis: usize| {
            (0..=counts[axis])
                .map(|tile| (tile * size[axis] as usize / counts[axis]) as u32)
                .collect()
        };
        Self {
            tiles,
            edges: [0, 1].map(edges),
        }
    }

    /// Reads a line for each row of tiles. Indentation and blank lines are passed over.
    pub fn parse(map: &FormulaText, size: [u32; 2]) -> Result<Self, InputError> {
        let fault = |offset: usize, cause: String| {
            InputError::at(map.spot.after(&map.text[..offset]), cause)
        };
        let mut tiles = Vec::new();
        let mut columns = 0;
        let mut rows = 0;
        let mut offset = 0;
        for line in map.text.split('\n') {
            let row = line.trim();
            let start = offset + line.len() - line.trim_start().len();
            offset += line.len() + 1;
            if row.is_empty() {
                continue;
            }
            if rows == MAX_TILES || row.chars().nth(MAX_TILES).is_some() {
                let cause = format!(
                    "terrain is limited to {MAX_TILES} rows of {MAX_TILES} tiles; it is stretched to fit the field"
                );
                return Err(fault(start, cause));
            }
            for (index, symbol) in row.char_indices() {
                tiles.push(Tile::parse(symbol).map_err(|cause| fault(start + index, cause))?);
            }
            if rows > 0 && row.len() != columns {
                let cause = format!(
                    "this row of terrain has {}, but the first has {columns}",
                    plural(row.len(), "tile")
                );
                return Err(fault(start, cause));
            }
            columns = row.len();
            rows += 1;
        }
        if columns > size[0] as usize || rows > size[1] as usize {
            let [width, height] = size.map(grouped);
            let cause = format!(
                "terrain of {columns} by {rows} tiles is larger than the field of {width} by {height} cells"
            );
            return Err(fault(0, cause));
        }
        if rows == 0 {
            return Ok(Self::bare(size));
        }
        Ok(Self::stretched(tiles, [columns, rows], size))
    }

    /// In tiles.
    pub fn counts(&self) -> [usize; 2] {
        self.edges.each_ref().map(|edges| edges.len() - 1)
    }

    /// In cells.
    pub fn size(&self) -> [u32; 2] {
        self.edges.each_ref().map(|edges| edges[edges.len() - 1])
    }

    pub fn is_bare(&self) -> bool {
        self.tiles.iter().all(|tile| tile.is_open())
    }

    /// The place among the tiles of the one that holds a cell.
    pub fn index_at(&self, cell: [u32; 2]) -> usize {
        let [column, row] =
            [0, 1].map(|axis| self.edges[axis].partition_point(|&edge| edge <= cell[axis]) - 1);
        row * self.counts()[0] + column
    }

    pub fn area_of(&self, index: usize) -> Area {
        let tile = [index % self.counts()[0], index / self.counts()[0]];
        Area([0, 1].map(|axis| self.edges[axis][tile[axis]]..self.edges[axis][tile[axis] + 1]))
    }

    /// The open tiles that reach into an area, with the number of its cells that each holds.
    pub fn open_within(&self, area: &Area) -> impl Iterator<Item = (usize, u64)> {
        let [columns, rows] = [0, 1].map(|axis| {
            let edges = &self.edges[axis];
            let span = &area.0[axis];
            let first = edges.partition_point(|&edge| edge <= span.start) - 1;
            let end = edges.partition_point(|&edge| edge < span.end);
            first..end
        });
        let indices = rows.flat_map(move |row| {
            columns
                .clone()
                .map(move |column| row * self.counts()[0] + column)
        });
        indices
            .filter(|&index| self.tiles[index].is_open())
            .map(|index| (index, self.area_of(index).overlap(area).cells()))
    }

    /// For each tile, a number that it shares with all that can be walked to from it.
    pub fn islands(&self) -> Vec<usize> {
        let mut sets = UnionFind::new(self.tiles.len());
        let columns = self.counts()[0];
        let is_open = |index: usize| self.tiles.get(index).is_some_and(|tile| tile.is_open());
        for index in (0..self.tiles.len()).filter(|&index| is_open(index)) {
            let east = index + 1;
            let south = index + columns;
            if east % columns > 0 && is_open(east) {
                sets.union(index, east);
            }
            if is_open(south) {
                sets.union(index, south);
            }
        }
        sets.into_labeling()
    }
}
