//! What a watcher can read between ticks. A war keeps none of it for the watcher's sake.

use super::components::Position;
use super::deaths::Deaths;
use super::engage::Contacts;
use super::field::{Battlefield, Direction, MARGIN, Occupants, WORD_CELLS, words_across};
use super::ledger::{DamageLedger, DamageTotal};
use super::world::War;
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Area;

/// The arrays in one word of the field that heroes attacked facing one way.
struct AttackedArrays {
    first_cell: Position,
    cells: u64,
    facing: Direction,
}

impl War {
    /// Visits those who stand in an area, from north to south, each with its row in its side's table.
    #[inline(always)]
    pub(crate) fn each_within(&self, area: &Area, mut visit: impl FnMut(Position, Side, usize)) {
        let [columns, rows] = &area.0;
        let field = self.world().resource::<Battlefield>();
        let occupants = &self.world().resource::<Occupants>().0;

        for y in rows.start as usize..rows.end as usize {
            let row_start = field.grid.cell(Position::new(0, y)) / WORD_CELLS;
            for inside in words_across(columns.start as usize..columns.end as usize) {
                let word = row_start + inside.word;
                for side in Side::BOTH {
                    for bit in set_lanes(field.sides[side as usize][word] & inside.cells) {
                        let position = Position::new(WORD_CELLS * inside.word + bit, y);
                        let table_row = occupants[WORD_CELLS * word + bit] as usize;
                        visit(position, side, table_row);
                    }
                }
            }
        }
    }

    /// The number of attacks that the last tick made in an area.
    pub(crate) fn blows_within(&self, area: &Area) -> u64 {
        let mut blows = 0;
        self.each_attacked_word(area, |arrays| blows += u64::from(arrays.cells.count_ones()));
        blows
    }

    /// Visits the cells of the hero and of the array in some of those attacks.
    /// `keep` picks among the 64 cells of a word at a time.
    pub(crate) fn each_blow_within(
        &self,
        area: &Area,
        mut keep: impl FnMut() -> u64,
        mut visit: impl FnMut([Position; 2]),
    ) {
        self.each_attacked_word(area, |arrays| {
            for bit in set_lanes(arrays.cells & keep()) {
                let mut array = arrays.first_cell;
                array.x += bit as u16;
                visit([attacker_of(array, arrays.facing), array]);
            }
        });
    }

    fn each_attacked_word(&self, area: &Area, mut visit: impl FnMut(AttackedArrays)) {
        let [columns, rows] = &area.0;
        let grid = self.world().resource::<Battlefield>().grid;
        let sectors = self.world().resource::<Contacts>().0.iter();

        for (word, by_direction) in sectors.flat_map(|sector| sector.attacks()) {
            let x = word % grid.stride * WORD_CELLS;
            let y = word / grid.stride - MARGIN;
            let first_inside = x.max(columns.start as usize);
            let end_inside = (x + WORD_CELLS).min(columns.end as usize);
            if first_inside >= end_inside || !rows.contains(&(y as u32)) {
                continue;
            }

            let inside = words_across(first_inside..end_inside).next();
            let inside = inside.expect("the columns lie in one word").cells;
            for facing in Direction::ALL {
                let cells = by_direction[facing as usize] & inside;
                if cells != 0 {
                    visit(AttackedArrays {
                        first_cell: Position::new(x, y),
                        cells,
                        facing,
                    });
                }
            }
        }
    }

    /// The cell and cast id of each hero or array that left the field in the last tick.
    pub(crate) fn last_fallen(&self) -> impl Iterator<Item = (Position, u32)> {
        let removed = self.world().resource::<Deaths>().removed();
        removed.map(|removal| (removal.position, removal.cast_id))
    }

    /// The harm done by the attackers whose cast ids are chosen, if the plan asked for detail.
    pub(crate) fn damage_by(&self, is_chosen: impl Fn(u32) -> bool) -> Option<Vec<DamageTotal>> {
        let ledger = self.world().get_resource::<DamageLedger>()?;
        let cast = self.world().resource();
        Some(ledger.of_attackers(is_chosen).totals(cast))
    }
}

fn attacker_of(array: Position, facing: Direction) -> Position {
    let Position { x, y } = array;
    match facing {
        Direction::East => Position { x: x - 1, y },
        Direction::West => Position { x: x + 1, y },
        Direction::South => Position { x, y: y - 1 },
        Direction::North => Position { x, y: y + 1 },
    }
}
