//! Which creatures take a step, worked out on the planes of bits alone.
//!
//! Heroes go first, so that two enemies never circle each other.

use bevy::prelude::*;
use rayon::prelude::*;

use super::census::Census;
use super::field::{Battlefield, BitGrid, Direction, WordCells};
use super::pathfinding::{BAND_ROWS, RowBand, find_wanted_steps};
use super::routes::Routes;
use super::war_tables::WarTables;
use crate::rules::Side;

/// This tick's steps.
#[derive(Resource)]
pub(super) struct Steps {
    /// By [`Side`]. Once the steps are planned, they hold only those that are taken.
    pub bands: [Vec<RowBand>; 2],
    /// Each side and direction in which somebody steps, in order.
    pub taken: Vec<(Side, Direction)>,
    /// The plane of the cells that a creature has left.
    vacated: Vec<u64>,
    /// Bare ground needs none.
    routes: Option<Routes>,
}

impl Steps {
    pub fn new(field: &Battlefield) -> Self {
        let routes = if field.terrain.is_bare() {
            None
        } else {
            Some(Routes::new(field.grid, &field.terrain))
        };
        Self {
            bands: Default::default(),
            taken: Vec::new(),
            vacated: vec![0; field.grid.words()],
            routes,
        }
    }
}

/// Moves everyone who is out of contact one cell towards the enemy, on the field's planes.
pub(super) fn plan_steps(
    mut field: ResMut<Battlefield>,
    mut steps: ResMut<Steps>,
    census: Res<Census>,
    war_tables: Res<WarTables>,
) {
    let steps = &mut *steps;
    if !steps.taken.is_empty() {
        steps.taken.clear();
        let bands = steps.vacated.par_chunks_mut(BAND_ROWS * field.grid.stride);
        bands.for_each(|vacated| vacated.fill(0));
    }

    // The axes take turns to go first, which makes a diagonal march straight.
    let mut directions = Direction::ALL;
    if census.tick % 2 == 1 {
        directions.rotate_left(2);
    }

    for side in Side::BOTH {
        let bands = &mut steps.bands[side as usize];
        find_wanted_steps(
            &field,
            side,
            bands,
            steps.routes.as_mut(),
            war_tables.vectors,
        );

        // Steps in one direction can't collide, so they are taken all at once.
        for direction in directions {
            if has_steps(bands, direction) {
                drop_blocked_steps(&field, direction, bands, &steps.vacated);
            }
            if has_steps(bands, direction) {
                take_steps(&mut field, side, direction, bands, &mut steps.vacated);
                steps.taken.push((side, direction));
            }
        }
    }
}

fn has_steps(bands: &[RowBand], direction: Direction) -> bool {
    let mut steps = bands.iter().map(|band| &band.steps[direction as usize]);
    steps.any(|steps| !steps.is_empty())
}

/// Keeps the steps of those who have not moved yet, and have a free cell ahead.
fn drop_blocked_steps(
    field: &Battlefield,
    direction: Direction,
    bands: &mut [RowBand],
    vacated: &[u64],
) {
    let grid = field.grid;
    let free = &field.free[..];
    bands.par_iter_mut().for_each(|band| {
        let steps = &mut band.steps[direction as usize];
        let mut kept = 0;
        // Without a branch, since in a crowd nothing predicts who can move.
        for index in 0..steps.len() {
            let WordCells { word, cells } = steps[index];
            let cells = cells & !vacated[word] & grid.look(free, word, direction);
            steps[kept] = WordCells { word, cells };
            kept += usize::from(cells != 0);
        }
        steps.truncate(kept);
    });
}

fn take_steps(
    field: &mut Battlefield,
    side: Side,
    direction: Direction,
    bands: &[RowBand],
    vacated: &mut [u64],
) {
    let grid = field.grid;
    let band_words = BAND_ROWS * grid.stride;
    let own = &mut field.sides[side as usize];
    let free = &mut field.free;

    let tasks = (
        own[grid.span()].par_chunks_mut(band_words),
        free[grid.span()].par_chunks_mut(band_words),
        vacated[grid.span()].par_chunks_mut(band_words),
        bands.par_iter(),
    );
    let tasks = tasks.into_par_iter().enumerate();
    let flips_outside = tasks.map(|(index, (own, free, vacated, band))| {
        let planes = BandPlanes {
            first_word: grid.span().start + index * band_words,
            own,
            free,
            vacated,
        };
        planes.take_steps(grid, direction, &band.steps[direction as usize])
    });
    let flips_outside: Vec<_> = flips_outside.collect();

    // A step over the edge of a band is finished here.
    for flip in flips_outside.into_iter().flatten() {
        own[flip.word] ^= flip.cells;
        free[flip.word] ^= flip.cells;
    }
}

/// The part of each plane that one task may change.
struct BandPlanes<'a> {
    first_word: usize,
    own: &'a mut [u64],
    free: &'a mut [u64],
    vacated: &'a mut [u64],
}

impl BandPlanes<'_> {
    /// Returns the bits that must flip outside the band.
    #[inline(always)]
    fn take_steps(
        self,
        grid: BitGrid,
        direction: Direction,
        steps: &[WordCells],
    ) -> Vec<WordCells> {
        let mut flips_outside = Vec::new();
        for &movers in steps {
            self.vacated[movers.word - self.first_word] |= movers.cells;
            for flip in grid.flipped_by_step(movers, direction) {
                let word = flip.word.wrapping_sub(self.first_word);
                if let Some(own) = self.own.get_mut(word)
                    && let Some(free) = self.free.get_mut(word)
                {
                    *own ^= flip.cells;
                    *free ^= flip.cells;
                } else {
                    flips_outside.push(flip);
                }
            }
        }
        flips_outside
    }
}
