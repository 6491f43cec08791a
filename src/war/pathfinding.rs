//! Which directions lead towards the enemy.
//!
//! Within [`SIGHT`] a creature takes a shortest path to the nearest enemy. No friend can block the
//! closest pair, since that friend would be closer, so they always meet. Further off, it heads for
//! the nearest block of the coarse map that holds an enemy, or follows the routes round the terrain.

use std::ops::Range;

use rayon::prelude::*;

use super::coarse_map::CoarseMap;
use super::field::{
    BLOCK, Battlefield, BitGrid, Direction, MARGIN, SIGHT, WordCells, set_in_any_row,
};
use super::routes::Routes;
use crate::rules::Side;
use crate::rules::lanes::{Kernel, Lanes, VectorKind};

/// The rows whose creatures one task guides and moves.
pub(super) const BAND_ROWS: usize = 96;

/// Finds, band by band, the steps that a side's creatures want to take. Those in contact want none.
pub(super) fn find_wanted_steps(
    field: &Battlefield,
    side: Side,
    bands: &mut Vec<RowBand>,
    routes: Option<&mut Routes>,
    vectors: VectorKind,
) {
    let grid = field.grid;
    let own = &field.sides[side as usize][grid.span()];
    let enemy = &field.sides[side.other() as usize][..];
    let coarse_map = &CoarseMap::new(grid, enemy);
    let is_bare = routes.is_none();

    bands.resize_with(grid.height.div_ceil(BAND_ROWS), RowBand::default);
    let tasks = own.par_chunks(BAND_ROWS * grid.stride).zip(&mut *bands);
    tasks.enumerate().for_each(|(index, (own, band))| {
        band.reset(MARGIN + index * BAND_ROWS, own);
        vectors.run(GuideBand {
            grid,
            coarse_map,
            is_bare,
            enemy,
            open: &field.open,
            band,
        });
    });

    if let Some(routes) = routes
        && bands.iter().any(RowBand::has_unguided)
    {
        routes.lead_to(grid, enemy);
        bands.par_iter_mut().for_each(|band| {
            for (patch_row, rows) in routes.rows_within(band.rows(grid)) {
                band.guide(grid, rows, |column| routes.ways(patch_row, column));
            }
        });
    }
}

/// One side's creatures in a band of rows.
#[derive(Default)]
pub(super) struct RowBand {
    /// For each [`Direction`], the creatures who want to step that way.
    pub steps: [Vec<WordCells>; 4],
    /// The band's part of the plane of those who have seen no enemy.
    unguided: Vec<u64>,
    /// The row of the planes at which it starts.
    top: usize,
}

impl RowBand {
    fn reset(&mut self, top: usize, creatures: &[u64]) {
        self.top = top;
        creatures.clone_into(&mut self.unguided);
        for steps in &mut self.steps {
            steps.clear();
        }
    }

    fn rows(&self, grid: BitGrid) -> Range<usize> {
        self.top..self.top + self.unguided.len() / grid.stride
    }

    fn has_unguided(&self) -> bool {
        self.unguided.iter().any(|&cells| cells != 0)
    }

    /// Guides those in some rows who see no enemy. For a column of words, `ways` gives the cells
    /// from which each [`Direction`] leads closer.
    #[inline(always)]
    fn guide(&mut self, grid: BitGrid, rows: Range<usize>, ways: impl Fn(usize) -> [u64; 4]) {
        let stride = grid.stride;
        let words = (rows.start - self.top) * stride..(rows.end - self.top) * stride;
        let unguided = &self.unguided[words];

        for column in 0..stride {
            if set_in_any_row(unguided, stride, column) == 0 {
                continue;
            }
            for (steps, way) in self.steps.iter_mut().zip(ways(column)) {
                if way == 0 {
                    continue;
                }
                let words = (0..rows.len()).map(|row| row * stride + column);
                steps.extend(words.map(|word| WordCells {
                    word: rows.start * stride + word,
                    cells: unguided[word] & way,
                }));
            }
        }
    }
}

/// A rectangle of a plane.
struct WordRectangle {
    columns: Range<usize>,
    rows: Range<usize>,
}

/// One task's share of [`find_wanted_steps`].
struct GuideBand<'a> {
    grid: BitGrid,
    coarse_map: &'a CoarseMap,
    is_bare: bool,
    enemy: &'a [u64],
    open: &'a [u64],
    band: &'a mut RowBand,
}

impl Kernel for GuideBand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, _: L) {
        if let Some(window) = self.window_near_enemy() {
            self.guide_by_sight(&window);
        }

        if self.is_bare {
            let coarse_map = self.coarse_map;
            for rows in blocks_of(self.band.rows(self.grid)) {
                let block_row = rows.start / BLOCK;
                let ways = |column| coarse_map.ways(block_row, column);
                self.band.guide(self.grid, rows, ways);
            }
        }
    }
}

/// Cuts rows into those of each block of the coarse map.
#[inline(always)]
fn blocks_of(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(BLOCK)
        .map(move |top| top..end.min(top + BLOCK))
}

/// The rows above and below a window that the search copies too.
const HALO_ROWS: usize = SIGHT + 1;
/// Distances are kept modulo 3, which is enough to tell a nearer neighbour from the others.
const RINGS: usize = 3;

impl GuideBand<'_> {
    /// The smallest rectangle round all of the band's creatures who may see an enemy.
    #[inline(always)]
    fn window_near_enemy(&self) -> Option<WordRectangle> {
        let creatures_by_block = self.band.unguided.chunks(BLOCK * self.grid.stride);
        let mut window: Option<WordRectangle> = None;
        for (rows, creatures) in blocks_of(self.band.rows(self.grid)).zip(creatures_by_block) {
            let Some(columns) = self.coarse_map.may_see(rows.start / BLOCK, creatures) else {
                continue;
            };
            match &mut window {
                None => window = Some(WordRectangle { columns, rows }),
                Some(window) => {
                    window.columns.start = window.columns.start.min(columns.start);
                    window.columns.end = window.columns.end.max(columns.end);
                    window.rows.end = rows.end;
                }
            }
        }
        window
    }

    /// Searches outwards from the enemy. A creature that is reached wants to step back the way
    /// that the search came.
    #[inline(always)]
    fn guide_by_sight(&mut self, window: &WordRectangle) {
        let mut storage = Vec::new();
        let mut search = SightSearch::new(window, &mut storage);
        self.copy_window(window, &mut search);
        search.spread();
        self.record_steps(window, &search);
    }

    /// Where the window's part of a row starts in [`RowBand::unguided`].
    #[inline(always)]
    fn first_unguided_word(&self, window: &WordRectangle, row: usize) -> usize {
        (row - self.band.top) * self.grid.stride + window.columns.start
    }

    #[inline(always)]
    fn copy_window(&self, window: &WordRectangle, search: &mut SightSearch) {
        let stride = search.stride;
        let width = window.columns.len();
        let rows = window.rows.start - HALO_ROWS..window.rows.end + HALO_ROWS;
        for (row, to) in rows.zip((0..).step_by(stride)) {
            let from = row * self.grid.stride + window.columns.start - 1;
            search.reached[to..][..stride].copy_from_slice(&self.enemy[from..][..stride]);
            search.open[to..][..stride].copy_from_slice(&self.open[from..][..stride]);

            if window.rows.contains(&row) {
                let from = self.first_unguided_word(window, row);
                let creatures = &self.band.unguided[from..][..width];
                search.seekers[to + 1..][..width].copy_from_slice(creatures);
            }
        }
    }

    #[inline(always)]
    fn record_steps(&mut self, window: &WordRectangle, search: &SightSearch) {
        let search_grid = BitGrid {
            stride: search.stride,
            ..self.grid
        };
        let row_starts = (HALO_ROWS * search.stride + 1..).step_by(search.stride);
        for (row, row_start) in window.rows.clone().zip(row_starts) {
            let first_unguided = self.first_unguided_word(window, row);
            let first_field_word = row * self.grid.stride + window.columns.start;

            for column in 0..window.columns.len() {
                let word = row_start + column;
                let seekers = search.seekers[word];
                self.band.unguided[first_unguided + column] = seekers & !search.reached[word];
                if seekers & search.reached[word] == 0 {
                    continue;
                }

                for (steps, direction) in self.band.steps.iter_mut().zip(Direction::ALL) {
                    let inward = |ring: usize| {
                        let nearer_ring = &*search.rings[(ring + RINGS - 1) % RINGS];
                        search.rings[ring][word] & search_grid.look(nearer_ring, word, direction)
                    };
                    steps.push(WordCells {
                        word: first_field_word + column,
                        cells: seekers & (inward(0) | inward(1) | inward(2)),
                    });
                }
            }
        }
    }
}

/// A breadth-first search on planes of its own: a window, with a halo all round it.
struct SightSearch<'a> {
    stride: usize,
    /// The cells within the distance searched so far. At first, those of the enemy.
    reached: &'a mut [u64],
    next_reached: &'a mut [u64],
    open: &'a mut [u64],
    /// The creatures who look for a way.
    seekers: &'a mut [u64],
    /// The cells reached, by their distance modulo [`RINGS`].
    rings: [&'a mut [u64]; RINGS],
}

impl<'a> SightSearch<'a> {
    /// All planes share one allocation, in `storage`.
    #[inline(always)]
    fn new(window: &WordRectangle, storage: &'a mut Vec<u64>) -> Self {
        const PLANES: usize = 4 + RINGS;

        let stride = window.columns.len() + 2;
        let plane_words = (window.rows.len() + 2 * HALO_ROWS) * stride;
        *storage = vec![0; PLANES * plane_words];
        let mut planes = storage.chunks_mut(plane_words);
        let mut next_plane = || planes.next().expect("there is room for every plane");
        Self {
            stride,
            reached: next_plane(),
            next_reached: next_plane(),
            open: next_plane(),
            seekers: next_plane(),
            rings: [next_plane(), next_plane(), next_plane()],
        }
    }

    /// Goes on until every seeker is reached, or up to [`SIGHT`].
    #[inline(always)]
    fn spread(&mut self) {
        for distance in 1..=SIGHT {
            let is_any_unreached = self.spread_to(distance);
            std::mem::swap(&mut self.reached, &mut self.next_reached);

            if distance == 1 {
                for (seekers, in_contact) in self.seekers.iter_mut().zip(&*self.reached) {
                    *seekers &= !in_contact;
                }
            }
            if !is_any_unreached {
                break;
            }
        }
    }

    /// Fills `next_reached`, and returns whether it still misses a seeker.
    #[inline(always)]
    fn spread_to(&mut self, distance: usize) -> bool {
        // With each step, one more row of the halo is too far from the window to matter.
        let first = distance * self.stride;
        let count = self.reached.len() - 2 * first;

        let here = &self.reached[first..][..count];
        let east = &self.reached[first + 1..][..count];
        let west = &self.reached[first - 1..][..count];
        let south = &self.reached[first + self.stride..][..count];
        let north = &self.reached[first - self.stride..][..count];
        let open = &self.open[first..][..count];
        let seekers = &self.seekers[first..][..count];
        let ring = &mut self.rings[distance % RINGS][first..][..count];
        let next_reached = &mut self.next_reached[first..][..count];

        let mut unreached = 0;
        for word in 0..count {
            let from_east = here[word] >> 1 | east[word] << 63;
            let from_west = here[word] << 1 | west[word] >> 63;
            let neighbours = from_east | from_west | south[word] | north[word];
            let reached = (here[word] | neighbours) & open[word];
            let in_ring = ring[word] | reached ^ here[word];
            next_reached[word] = reached;
            ring[word] = in_ring;
            unreached |= seekers[word] & !reached;
        }
        unreached != 0
    }
}
