//! Where the two sides start: in a formation, or each regiment in its rectangle.

use super::components::Position;
use super::field::Battlefield;
use crate::rules::Side;
use crate::rules::dice::{Stream, Use};
use crate::scenario::Armies;
use crate::scenario::terrain::Area;

/// How the two sides start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Formation {
    /// Two armies face each other.
    #[default]
    Lines,
    /// The sides are mixed.
    Melee,
}

/// Where one hero or array starts.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub position: Position,
    /// Among those of its side.
    pub regiment: u16,
}

impl Placement {
    fn in_only_regiment(x: usize, y: usize) -> Self {
        Self {
            position: Position::new(x, y),
            regiment: 0,
        }
    }
}

/// By [`Side`], and row by row, so that neighbours on the field are neighbours in memory.
pub(super) type Placements = [Vec<Placement>; 2];

impl Formation {
    /// The width and height that it needs for so many of each [`Side`].
    pub(super) fn field_size(self, counts: [usize; 2]) -> [usize; 2] {
        match self {
            Self::Lines => FacingLines::new(counts).field_size,
            Self::Melee => melee_field_size(counts),
        }
    }

    /// Puts so many of each [`Side`] on an empty field of that size.
    pub(super) fn place(
        self,
        counts: [usize; 2],
        seed: u64,
        field: &mut Battlefield,
    ) -> Placements {
        let placements = match self {
            Self::Lines => Side::BOTH.map(|side| FacingLines::new(counts).placements(side)),
            Self::Melee => melee_placements(counts, seed),
        };
        for side in Side::BOTH {
            for placement in &placements[side as usize] {
                field.toggle(side, placement.position);
            }
        }
        placements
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

    fn placements(&self, side: Side) -> Vec<Placement> {
        let count = self.counts[side as usize];
        let line_length = self.line_lengths[side as usize];
        let front = self.front_columns[side as usize];
        let [_, height] = self.field_size;
        let top = (height - line_length) / 2;

        let mut placements = Vec::with_capacity(count);
        for row in 0..line_length {
            for line in 0..(count - row).div_ceil(line_length) {
                let x = match side {
                    Side::Hero => front - Self::SPACING * line,
                    Side::Array => front + Self::SPACING * line,
                };
                placements.push(Placement::in_only_regiment(x, top + row));
            }
        }
        placements
    }
}

/// A field of 3 by 2, with a ninth of its cells empty.
fn melee_field_size(counts: [usize; 2]) -> [usize; 2] {
    let cells = (counts[0] + counts[1]) * 9 / 8;
    let height = (cells * 2 / 3).isqrt().max(1);
    [cells.div_ceil(height), height]
}

/// Both sides at random over the whole field.
fn melee_placements(counts: [usize; 2], seed: u64) -> Placements {
    let [width, height] = melee_field_size(counts);
    let cells = width * height;
    let mut dice = Stream::new(seed, Use::WarMuster, [0; 3]);

    let mut unplaced = counts;
    let mut placements = counts.map(Vec::with_capacity);
    for cell in 0..cells {
        let [heroes, arrays] = unplaced;
        let roll = dice.roll((cells - cell) as i32) as usize;
        let side = if roll < heroes {
            Side::Hero
        } else if roll < heroes + arrays {
            Side::Array
        } else {
            continue;
        };
        unplaced[side as usize] -= 1;
        placements[side as usize].push(Placement::in_only_regiment(cell % width, cell / width));
    }
    placements
}

/// Puts each regiment at random on the cells of its rectangle that are still free.
pub(super) fn place_regiments(armies: &Armies, seed: u64, field: &mut Battlefield) -> Placements {
    Side::BOTH.map(|side| {
        let mut placements = Vec::with_capacity(armies.counts()[side as usize] as usize);
        for (regiment, index) in armies.regiments[side as usize].iter().zip(0_u16..) {
            let mut dice = Stream::new(seed, Use::WarMuster, [index.into(), side as i32, 1]);
            let free_cells = cells_of(&regiment.area).filter(|&cell| field.is_free(cell));
            let mut free_cells_left = free_cells.count() as i32;
            let mut unplaced = regiment.count as i32;

            for position in cells_of(&regiment.area) {
                if !field.is_free(position) {
                    continue;
                }
                if dice.roll(free_cells_left) < unplaced {
                    field.toggle(side, position);
                    placements.push(Placement {
                        position,
                        regiment: index,
                    });
                    unplaced -= 1;
                }
                free_cells_left -= 1;
            }
            debug_assert_eq!(unplaced, 0, "the scenario checks that a regiment has room");
        }
        placements.sort_by_key(|placement| (placement.position.y, placement.position.x));
        placements
    })
}

/// Row by row.
fn cells_of(area: &Area) -> impl Iterator<Item = Position> {
    let [columns, rows] = &area.0;
    let row = move |y: u32| {
        let columns = columns.clone();
        columns.map(move |x| Position::new(x as usize, y as usize))
    };
    rows.clone().flat_map(row)
}
