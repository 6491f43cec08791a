//! Where the two sides start.

use super::Formation;
use super::field::{Grid, Position};
use crate::rules::dice::{Stream, Use};

/// The field, and each side's cells. They come row by row, so that neighbours on the field are neighbours in memory.
pub(super) fn deploy(formation: Formation, counts: [usize; 2], seed: u64) -> (Grid, [Vec<Position>; 2]) {
    match formation {
        Formation::Lines => lines(counts),
        Formation::Melee => melee(counts, seed),
    }
}

fn at(x: usize, y: usize) -> Position {
    Position { x: x as u16, y: y as u16 }
}

/// Ranks stand a cell apart, so that a whole army can step at once.
fn lines(counts: [usize; 2]) -> (Grid, [Vec<Position>; 2]) {
    let files = counts.map(|count| (3 * count).isqrt().clamp(1, count));
    let ranks = [0, 1].map(|side| counts[side].div_ceil(files[side]));
    let height = files[0].max(files[1]) + 2;
    let gap = height / 4 + 3;
    let fronts = [2 * ranks[0], 2 * ranks[0] + gap];
    let cells = [0, 1].map(|side| {
        let top = (height - files[side]) / 2;
        let file = |file: usize| {
            let depth = (counts[side] - file).div_ceil(files[side]);
            (0..depth)
                .map(move |rank| at(if side == 0 { fronts[0] - 2 * rank } else { fronts[1] + 2 * rank }, top + file))
        };
        (0..files[side]).flat_map(file).collect()
    });
    (Grid::new(fronts[1] + 2 * ranks[1] + 1, height), cells)
}

/// Both sides at random over a field that they nearly fill.
fn melee(mut counts: [usize; 2], seed: u64) -> (Grid, [Vec<Position>; 2]) {
    let area = (counts[0] + counts[1]) * 9 / 8;
    let height = (area * 2 / 3).isqrt().max(1);
    let width = area.div_ceil(height);
    let mut dice = Stream::new(seed, Use::WarMuster, [0; 3]);
    let mut cells = counts.map(Vec::with_capacity);
    for cell in 0..width * height {
        let drawn = dice.roll((width * height - cell) as i32) as usize;
        if drawn < counts[0] + counts[1] {
            let side = usize::from(drawn >= counts[0]);
            counts[side] -= 1;
            cells[side].push(at(cell % width, cell / width));
        }
    }
    (Grid::new(width, height), cells)
}
