//! Who attacks whom.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Direction, Field, Grid, Position};
use super::{ArrayPlace, CHUNK};

#[derive(Resource)]
pub(super) struct Contacts {
    /// For each word of cells, the arrays that are attacked by a hero facing each [`Direction`].
    pub attacked: Vec<[u64; 4]>,
    /// By cell, the table row of a hero that attacks this tick. Other cells are stale.
    pub hero_rows: Vec<AtomicU32>,
    pub any: bool,
    /// The heroes that have a target.
    engaged: Vec<u64>,
    aims: Vec<u64>,
}

impl Contacts {
    pub fn new(grid: Grid) -> Self {
        let hero_rows = (0..grid.words() * 64).map(|_| AtomicU32::new(0)).collect();
        Self {
            attacked: vec![[0; 4]; grid.words()],
            hero_rows,
            any: false,
            engaged: vec![0; grid.words()],
            aims: vec![0; grid.words()],
        }
    }
}

/// Each hero picks the first array that it finds beside it.
pub(super) fn engage(
    field: Res<Field>,
    mut contacts: ResMut<Contacts>,
    heroes: Query<&Position, Without<ArrayPlace>>,
) -> Result {
    let (Field { grid, sides: [own, enemy], .. }, Contacts { attacked, hero_rows, any, engaged, aims }) =
        (&*field, &mut *contacts);
    let grid = *grid;
    engaged.fill(0);
    for direction in Direction::ALL {
        for word in grid.span() {
            aims[word] = own[word] & !engaged[word] & grid.look(enemy, word, direction);
            engaged[word] |= aims[word];
        }
        for word in grid.span() {
            attacked[word][direction as usize] = grid.look(aims, word, direction.opposite());
        }
    }
    *any = engaged.iter().any(|&word| word != 0);
    if !*any {
        return Ok(());
    }
    for positions in heroes.contiguous_iter()? {
        positions.par_chunks(4 * CHUNK).enumerate().for_each(|(chunk, positions)| {
            for (&at, row) in positions.iter().zip((4 * CHUNK * chunk) as u32..) {
                let cell = grid.cell(at);
                // By the word, which branches far more predictably than by the bit.
                if engaged[cell / 64] != 0 {
                    hero_rows[cell].store(row, Relaxed);
                }
            }
        });
    }
    Ok(())
}
