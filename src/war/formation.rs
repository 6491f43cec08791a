//! Where the two sides start: in a formation, or each regiment in its rectangle.

use bevy::math::{IRect, IVec2};
use serde::{Deserialize, Serialize};

use super::field::{Battlefield, BlockCells, rectangle_of};
use crate::rules::Side;
use crate::rules::dice::{Stream, Use};
use crate::rules::lanes::set_lanes;
use crate::scenario::Armies;

/// How the two sides start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Formation {
    /// Two armies face each other.
    #[default]
    Lines,
    /// The sides are mixed.
    Melee,
}

impl Formation {
    /// The width and height that it needs for so many of each [`Side`].
    pub(super) fn field_size(self, counts: [usize; 2]) -> [usize; 2] {
        match self {
            Self::Lines => FacingLines::new(counts).field_size,
            Self::Melee => melee_field_size(counts),
        }
    }
}

/// Puts so many of each [`Side`] on an empty field of the size that [`Formation::Lines`] gives.
pub(super) fn place_lines(counts: [usize; 2], field: &mut Battlefield) {
    let lines = FacingLines::new(counts);
    for side in Side::BOTH {
        for line in lines.lines(side) {
            for cells in field.grid.cut(line) {
                field.put(side, side as usize, cells);
            }
        }
    }
}

/// Two blocks of lines that run north to south. Each array is by [`Side`].
struct FacingLines {
    counts: [usize; 2],
    line_lengths: [usize; 2],
    /// The column of the line that is nearest to the enemy.
    front_columns: [usize; 2],
    field_size: [usize; 2],
}

impl FacingLines {
    /// Lines have an empty cell between them, so that a whole army can step at once.
    const SPACING: usize = 2;
    /// A line holds about so many times as many creatures as there are lines.
    const LENGTH_TO_DEPTH: usize = 3;

    fn new(counts: [usize; 2]) -> Self {
        let line_length = |count: usize| (Self::LENGTH_TO_DEPTH * count).isqrt().clamp(1, count);
        let line_lengths = counts.map(line_length);
        let depth = |side: Side| {
            let lines = counts[side as usize].div_ceil(line_lengths[side as usize]);
            Self::SPACING * lines
        };

        // An empty row lies to the north, and another to the south.
        let height = line_lengths[0].max(line_lengths[1]) + 2;
        let gap = height / 4 + 3;
        let hero_front = depth(Side::Hero);
        let array_front = hero_front + gap;
        let width = array_front + depth(Side::Array) + 1;
        Self {
            counts,
            line_lengths,
            front_columns: [hero_front, array_front],
            field_size: [width, height],
        }
    }

    /// From the front. The last may be short.
    fn lines(&self, side: Side) -> impl Iterator<Item = IRect> {
        let count = self.counts[side as usize];
        let line_length = self.line_lengths[side as usize];
        let front = self.front_columns[side as usize];
        let [_, height] = self.field_size;
        let top = (height - line_length) / 2;

        (0..count.div_ceil(line_length)).map(move |line| {
            let x = match side {
                Side::Hero => front - Self::SPACING * line,
                Side::Array => front + Self::SPACING * line,
            };
            let bottom = top + line_length.min(count - line * line_length) - 1;
            IRect::from_corners(
                IVec2::new(x as i32, top as i32),
                IVec2::new(x as i32, bottom as i32),
            )
        })
    }
}

/// A field of 3 by 2, with a ninth of its cells empty.
fn melee_field_size(counts: [usize; 2]) -> [usize; 2] {
    let cells = (counts[0] + counts[1]) * 9 / 8;
    let height = (cells * 2 / 3).isqrt().max(1);
    [cells.div_ceil(height), height]
}

/// Puts each regiment that is there from the start in its rectangle. In a melee that is the whole field.
pub(super) fn place_regiments(armies: &Armies, seed: u64, field: &mut Battlefield) {
    for (number, (side, regiment)) in armies.all().enumerate() {
        if regiment.arrives == 0 {
            let dice = Stream::new(seed, Use::WarMuster, [number as i32, 0, 0]);
            for cells in scatter(field, rectangle_of(&regiment.area), regiment.count, dice) {
                field.put(side, number, cells);
            }
        }
    }
}

/// So many of a rectangle's free cells at random, or all of them if it has no more.
pub(super) fn scatter(
    field: &Battlefield,
    rectangle: IRect,
    count: u64,
    mut dice: Stream<i32>,
) -> Vec<BlockCells> {
    let free = field.grid.cut(rectangle).map(|part| BlockCells {
        cells: part.cells & field.free(part.block),
        ..part
    });
    let mut room: i32 = free
        .clone()
        .map(|part| part.cells.count_ones() as i32)
        .sum();
    let mut unplaced = count as i32;

    let mut chosen = Vec::new();
    for part in free {
        let mut cells = 0;
        for bit in set_lanes(part.cells) {
            let is_taken = dice.roll(room) < unplaced;
            cells |= u64::from(is_taken) << bit;
            unplaced -= i32::from(is_taken);
            room -= 1;
        }
        if cells != 0 {
            chosen.push(BlockCells { cells, ..part });
        }
    }
    chosen
}
