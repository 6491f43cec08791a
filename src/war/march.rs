//! The creatures follow their bits: each that has stepped gets its new [`Position`] and cell.

use bevy::prelude::*;
use rayon::prelude::*;

use super::advance::Steps;
use super::components::{ArrayPlace, Position};
use super::field::{Battlefield, BitGrid, Direction, Occupants, WORD_CELLS, WordCells};
use super::pathfinding::BAND_ROWS;
use super::shared::SharedColumn;
use super::war_tables::WarTables;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, WORDS_A_LINE, first_lanes, set_lanes};

/// Fewer movers in a word than this are quicker one by one.
const MIN_MOVERS_FOR_VECTORS: u32 = 6;
/// The movers whose positions are changed in one loop.
const MOVERS_A_BATCH: usize = 1024;
/// How many words ahead the cells are asked for.
const PREFETCH_DISTANCE: usize = 16;

/// Repeats the planned steps in the same order, since one creature may step where another stood.
pub(super) fn march(
    field: Res<Battlefield>,
    steps: Res<Steps>,
    war_tables: Res<WarTables>,
    mut occupants: ResMut<Occupants>,
    mut heroes: Query<&mut Position, Without<ArrayPlace>>,
    mut heads: Query<&mut Position, With<ArrayPlace>>,
) -> Result {
    let heroes = heroes.contiguous_iter_mut()?.next();
    let heads = heads.contiguous_iter_mut()?.next();
    let mut heroes = heroes.ok_or("a tick needs a table of heroes")?;
    let mut heads = heads.ok_or("a tick needs a table of arrays")?;
    let positions: [SharedColumn; 2] = [
        heroes.bypass_change_detection().into(),
        heads.bypass_change_detection().into(),
    ];

    let grid = field.grid;
    let first_cell = WORD_CELLS * grid.span().start;
    let band_cells = WORD_CELLS * BAND_ROWS * grid.stride;
    for &(side, direction) in &steps.taken {
        let occupants_by_band = occupants.0[first_cell..].par_chunks_mut(band_cells);
        let tasks = occupants_by_band.zip(&steps.bands[side as usize]);
        let crossings = tasks.enumerate().map(|(index, (occupants, band))| {
            war_tables.vectors.run(MarchBand {
                grid,
                direction,
                steps: &band.steps[direction as usize],
                first_cell: first_cell + index * band_cells,
                occupants,
                positions: positions[side as usize],
            })
        });
        let crossings: Vec<_> = crossings.collect();

        for crossing in crossings.into_iter().flatten() {
            occupants.0[crossing.cell] = crossing.row;
        }
    }
    Ok(())
}

/// A step into a cell of another band.
struct BandCrossing {
    cell: usize,
    /// The creature's row in its table.
    row: i32,
}

/// One band's steps in one direction.
struct MarchBand<'a> {
    grid: BitGrid,
    direction: Direction,
    steps: &'a [WordCells],
    first_cell: usize,
    /// Those of the band's cells.
    occupants: &'a mut [i32],
    positions: SharedColumn<'a>,
}

impl Kernel for MarchBand<'_> {
    type Output = Vec<BandCrossing>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let Self {
            grid,
            direction,
            steps,
            first_cell,
            occupants,
            positions,
        } = self;
        let cell_change = grid.cell_change(direction);
        let position_change = super::field::position_change(direction);
        let bit_of_lane: [i32; MAX_WIDTH] = std::array::from_fn(|lane| 1 << (lane % 32));
        let bit_of_lane = lanes.load(&bit_of_lane);

        let mut crossings = Vec::new();
        let mut moved_rows = [0; MOVERS_A_BATCH + WORD_CELLS + MAX_WIDTH];
        let mut moved_count = 0;
        for (index, step) in steps.iter().enumerate() {
            // Steps come column by column, an order that the CPU doesn't foresee.
            if let Some(later) = steps.get(index + PREFETCH_DISTANCE)
                && later.cells.count_ones() >= MIN_MOVERS_FOR_VECTORS
            {
                let later_cell = WORD_CELLS * later.word - first_cell;
                prefetch_words(lanes, occupants.as_ptr(), later_cell, WORD_CELLS);
            }

            let movers = step.cells;
            let from = WORD_CELLS * step.word - first_cell;
            let to = from.wrapping_add_signed(cell_change);
            let is_crowd = movers.count_ones() >= MIN_MOVERS_FOR_VECTORS;
            if is_crowd && L::WIDTH > 1 && to < occupants.len() - WORD_CELLS {
                // A copy, since a step east or west overwrites the cells that it reads.
                let rows = occupants[from..].first_chunk::<WORD_CELLS>();
                let rows = *rows.expect("a band holds whole words");
                let destinations = &mut occupants[to..][..WORD_CELLS];

                let first_row = rows[movers.trailing_zeros() as usize] as u32 as usize;
                let mover_count = movers.count_ones() as usize;
                prefetch_words(lanes, positions.0.as_ptr(), first_row, mover_count);

                for cell in (0..WORD_CELLS).step_by(L::WIDTH) {
                    let chosen = movers >> cell & first_lanes::<L>(L::WIDTH);
                    let is_mover = (lanes.splat(chosen as i32) & bit_of_lane).equals(bit_of_lane);
                    let rows = lanes.load(&rows[cell..]);
                    let unchanged = lanes.load(&destinations[cell..]);
                    L::select(is_mover, rows, unchanged).store(&mut destinations[cell..]);
                    rows.store_packed(chosen, &mut moved_rows[moved_count..]);
                    moved_count += chosen.count_ones() as usize;
                }
            } else {
                for bit in set_lanes(movers) {
                    let row = occupants[from + bit];
                    let destination = to.wrapping_add(bit);
                    match occupants.get_mut(destination) {
                        Some(occupant) => *occupant = row,
                        None => crossings.push(BandCrossing {
                            cell: first_cell.wrapping_add(destination),
                            row,
                        }),
                    }
                    moved_rows[moved_count] = row;
                    moved_count += 1;
                }
            }

            if moved_count >= MOVERS_A_BATCH {
                change_positions(positions, &moved_rows[..moved_count], position_change);
                moved_count = 0;
            }
        }
        change_positions(positions, &moved_rows[..moved_count], position_change);
        crossings
    }
}

#[inline(always)]
fn change_positions(positions: SharedColumn, rows: &[i32], change: i32) {
    for &row in rows {
        let row = row as u32 as usize;
        positions.set(row, positions.get(row).wrapping_add(change));
    }
}

/// Asks for the cache lines that hold `count` words of a column, from `first`.
#[inline(always)]
fn prefetch_words<L: Lanes, Word>(lanes: L, column: *const Word, first: usize, count: usize) {
    let start = column.wrapping_add(first);
    for word in (0..=count).step_by(WORDS_A_LINE) {
        lanes.prefetch(start.wrapping_add(word));
    }
}
