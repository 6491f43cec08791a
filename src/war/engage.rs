//! Who attacks whom.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Arrows, Direction, Field, Grid, Position, add_arrows};
use super::{ArrayPlace, CHUNK};

#[derive(Resource)]
pub(super) struct Contacts {
    /// For each word of cells, the arrays that are attacked by a hero facing each [`Direction`].
    pub attacked: Vec<Arrows>,
    /// By cell, the table row of a hero that attacks this tick. Other cells are stale.
    pub hero_rows: Vec<AtomicU32>,
    pub any: bool,
    /// Likewise the heroes that face each way.
    aims: Vec<[u64; 4]>,
}

impl Contacts {
    pub fn new(grid: Grid) -> Self {
        let hero_rows = (0..grid.words() * 64).map(|_| AtomicU32::new(0)).collect();
        Self {
            attacked: vec![Arrows::default(); grid.words()],
            hero_rows,
            any: false,
            aims: vec![[0; 4]; grid.words()],
        }
    }
}

/// Each hero picks the first array that it finds beside it.
pub(super) fn engage(
    field: Res<Field>,
    mut contacts: ResMut<Contacts>,
    heroes: Query<&Position, Without<ArrayPlace>>,
) -> Result {
    let (Field { grid, sides: [own, enemy], .. }, Contacts { attacked, hero_rows, any, aims }) =
        (&*field, &mut *contacts);
    let grid = *grid;
    let first = grid.span().start;
    let aim = |(chunk, aims): (usize, &mut [[u64; 4]])| {
        let mut engaged = 0;
        for (aims, word) in aims.iter_mut().zip(first + chunk * CHUNK..) {
            let mut idle = own[word];
            for direction in Direction::ALL {
                aims[direction as usize] = idle & grid.look(enemy, word, direction);
                idle ^= aims[direction as usize];
            }
            engaged |= own[word] ^ idle;
        }
        engaged != 0
    };
    *any = aims[grid.span()].par_chunks_mut(CHUNK).enumerate().map(aim).reduce(|| false, |a, b| a | b);
    if !*any {
        return Ok(());
    }
    attacked[grid.span()].par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, attacked)| {
        for (attacked, word) in attacked.iter_mut().zip(first + chunk * CHUNK..) {
            *attacked = Arrows::default();
            for facing in Direction::ALL {
                add_arrows(attacked, facing, grid.look_by(|word| aims[word][facing as usize], word, facing.opposite()));
            }
        }
    });
    let (aims, hero_rows) = (&aims[..], &hero_rows[..]);
    for positions in heroes.contiguous_iter()? {
        positions.par_chunks(4 * CHUNK).enumerate().for_each(move |(chunk, positions)| {
            for (&at, row) in positions.iter().zip((4 * CHUNK * chunk) as u32..) {
                let cell = grid.cell(at);
                // By the word, which branches far more predictably than by the bit.
                let [a, b, c, d] = aims[cell / 64];
                if a | b | c | d != 0 {
                    hero_rows[cell].store(row, Relaxed);
                }
            }
        });
    }
    Ok(())
}
