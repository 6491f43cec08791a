//! A war's ground: a small map of tiles, stretched over a field of cells.

use std::ops::Range;

use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use super::ground::GroundKind;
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
    /// Open ground of the war's own, by its place in [`Terrain::kinds`].
    Own(u8),
}

impl Tile {
    /// Each with its symbol, and what a message calls it.
    const BUILT_IN: [(Self, char, &str); 4] = [
        (Self::Ground, '.', "ground"),
        (Self::Crossing, '=', "a ford or gate"),
        (Self::Wall, '#', "a wall"),
        (Self::Water, '~', "water"),
    ];

    fn parse(symbol: char, kinds: &[GroundKind]) -> Result<Self, String> {
        const KNOWN: &str = "use . for ground, = for a ford or gate, # for a wall and ~ for water";
        if let Some((tile, ..)) = Self::BUILT_IN.iter().find(|(_, known, _)| *known == symbol) {
            return Ok(*tile);
        }
        if let Some(index) = kinds.iter().position(|kind| kind.symbol == symbol) {
            return Ok(Self::Own(index as u8));
        }
        let shown = quoted(&symbol.to_string());
        let mut cause = format!("terrain has no tile {shown}; {KNOWN}");
        if Self::check_own_symbol(symbol).is_ok() {
            cause += &format!(", or define it under [war], as in tiles.{shown} = {{ slow = 2 }}");
        }
        Err(cause)
    }

    /// Checks that a character is free to stand for a kind of ground.
    pub(super) fn check_own_symbol(symbol: char) -> Result<(), String> {
        const ADVICE: &str = "choose another character, such as \"^\"";
        if symbol.is_whitespace() || symbol.is_control() {
            return Err(format!(
                "a tile can't be a space or a control character; {ADVICE}"
            ));
        }
        match Self::BUILT_IN.iter().find(|(_, known, _)| *known == symbol) {
            Some((_, _, meaning)) => Err(format!(
                "the tile \"{symbol}\" is built in, as {meaning}, and can't be redefined; {ADVICE}"
            )),
            None => Ok(()),
        }
    }

    pub const fn is_open(self) -> bool {
        !matches!(self, Self::Wall | Self::Water)
    }
}

/// East is towards higher columns, and south towards higher rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    East,
    West,
    South,
    North,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::East, Self::West, Self::South, Self::North];

    pub const fn opposite(self) -> Self {
        match self {
            Self::East => Self::West,
            Self::West => Self::East,
            Self::South => Self::North,
            Self::North => Self::South,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::East => "east",
            Self::West => "west",
            Self::South => "south",
            Self::North => "north",
        }
    }
}

/// A rectangle of cells: its columns, and its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area(pub [Range<u32>; 2]);

impl Area {
    pub fn cells(&self) -> u64 {
        self.0.iter().map(|span| span.len() as u64).product()
    }

    /// Left, top, width and height, as a file gives them.
    pub fn corner_and_size(&self) -> [u32; 4] {
        let Self([columns, rows]) = self;
        let width = columns.end - columns.start;
        let height = rows.end - rows.start;
        [columns.start, rows.start, width, height]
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
    /// The kinds of ground that the war defines, whether or not the map uses them.
    pub kinds: Vec<GroundKind>,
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
            kinds: Vec::new(),
        }
    }

    pub fn with_kinds(self, kinds: Vec<GroundKind>) -> Self {
        Self { kinds, ..self }
    }

    /// Reads a line for each row of tiles. Indentation and blank lines are passed over.
    pub fn parse(
        map: &FormulaText,
        size: [u32; 2],
        kinds: Vec<GroundKind>,
    ) -> Result<Self, InputError> {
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
                let tile = Tile::parse(symbol, &kinds);
                tiles.push(tile.map_err(|cause| fault(start + index, cause))?);
            }
            let length = row.chars().count();
            if rows > 0 && length != columns {
                let cause = format!(
                    "this row of terrain has {}, but the first has {columns}",
                    plural(length, "tile")
                );
                return Err(fault(start, cause));
            }
            columns = length;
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
            return Ok(Self::bare(size).with_kinds(kinds));
        }
        Ok(Self::stretched(tiles, [columns, rows], size).with_kinds(kinds))
    }

    /// The text that [`Self::parse`] reads: a line for each row of tiles.
    pub fn map(&self) -> String {
        let symbol = |&tile: &Tile| match self.kind_of(tile) {
            Some(kind) => kind.symbol,
            None => {
                let built_in = Tile::BUILT_IN.iter().find(|(known, ..)| *known == tile);
                built_in.expect("a tile without a kind is built in").1
            }
        };
        let [columns, _] = self.counts();
        let mut map = String::new();
        for row in self.tiles.chunks(columns) {
            map.extend(row.iter().map(symbol));
            map.push('\n');
        }
        map
    }

    /// `None` for a built-in tile.
    pub fn kind_of(&self, tile: Tile) -> Option<&GroundKind> {
        match tile {
            Tile::Own(index) => Some(&self.kinds[usize::from(index)]),
            _ => None,
        }
    }

    /// `None` on a built-in tile, and off the field.
    #[cfg(feature = "gui")]
    pub fn kind_at(&self, cell: [u32; 2]) -> Option<&GroundKind> {
        let [width, height] = self.size();
        if cell[0] >= width || cell[1] >= height {
            return None;
        }
        self.kind_of(self.tiles[self.index_at(cell)])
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

    pub fn open_cells(&self, area: &Area) -> u64 {
        self.open_within(area).map(|(_, cells)| cells).sum()
    }

    /// Where a cell's centre comes to in `resized`, which has the same tiles. It stays on its tile.
    pub fn cell_in(&self, resized: &Self, cell: [u32; 2]) -> [u32; 2] {
        debug_assert_eq!(self.counts(), resized.counts());
        let Area(tile) = resized.area_of(self.index_at(cell));
        [0, 1].map(|axis| {
            let old_length = u64::from(self.size()[axis]);
            let new_length = u64::from(resized.size()[axis]);
            let centre = (2 * u64::from(cell[axis]) + 1) * new_length / (2 * old_length);
            (centre as u32).clamp(tile[axis].start, tile[axis].end - 1)
        })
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
