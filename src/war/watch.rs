//! What a watcher can read between ticks. A war keeps none of it for the watcher's sake.

use super::bury::Fallen;
use super::engage::Contacts;
use super::field::{Direction, Field, MARGIN, Occupants, words_across};
use super::ledger::Ledger;
use super::{Position, Toll, War};
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Area;

impl War {
    /// Visits those who stand in an area, from north to south, each with its row in its side's table.
    #[inline(always)]
    pub(crate) fn each_within(
        &self,
        Area([columns, rows]): &Area,
        mut visit: impl FnMut(Position, Side, usize),
    ) {
        let (field, occupants) = (
            self.world.resource::<Field>(),
            &self.world.resource::<Occupants>().0,
        );
        for y in rows.clone().map(|y| y as u16) {
            let first = field.grid.cell(Position { x: 0, y }) / 64;
            for (word, inside) in words_across(columns.start as usize..columns.end as usize) {
                for side in Side::BOTH {
                    for bit in set_lanes(field.sides[side as usize][first + word] & inside) {
                        let row = occupants[64 * (first + word) + bit];
                        visit(
                            Position {
                                x: (64 * word + bit) as u16,
                                y,
                            },
                            side,
                            row as usize,
                        );
                    }
                }
            }
        }
    }

    /// The arrays in an area that were attacked in the last tick: a word's first cell, its bits, and the attackers' facing.
    fn attacked_within(
        &self,
        Area([columns, rows]): &Area,
    ) -> impl Iterator<Item = (Position, u64, Direction)> {
        let grid = self.world.resource::<Field>().grid;
        let attacks = self
            .world
            .resource::<Contacts>()
            .0
            .iter()
            .flat_map(|sector| sector.attacks());
        attacks
            .filter_map(move |(word, attacked)| {
                let first = Position {
                    x: (word % grid.stride * 64) as u16,
                    y: (word / grid.stride - MARGIN) as u16,
                };
                let inside =
                    columns.start.max(first.x.into())..columns.end.min(u32::from(first.x) + 64);
                let inside = Some(inside)
                    .filter(|inside| !inside.is_empty() && rows.contains(&first.y.into()))?;
                let (_, inside) =
                    words_across(inside.start as usize..inside.end as usize).next()?;
                Some(
                    Direction::ALL
                        .map(|facing| (first, attacked[facing as usize] & inside, facing)),
                )
            })
            .flatten()
    }

    /// The attacks that the last tick made in an area.
    pub(crate) fn blows_within(&self, area: &Area) -> u64 {
        self.attacked_within(area)
            .map(|(_, bits, _)| u64::from(bits.count_ones()))
            .sum()
    }

    /// Visits the cells of the hero and of the array in some of those attacks. `keep` picks among 64 at a time.
    pub(crate) fn each_blow_within(
        &self,
        area: &Area,
        mut keep: impl FnMut() -> u64,
        mut visit: impl FnMut([Position; 2]),
    ) {
        for (first, bits, facing) in self.attacked_within(area).filter(|&(_, bits, _)| bits != 0) {
            for array in set_lanes(bits & keep()).map(|bit| Position {
                x: first.x + bit as u16,
                ..first
            }) {
                let hero = match facing {
                    Direction::East => Position {
                        x: array.x - 1,
                        ..array
                    },
                    Direction::West => Position {
                        x: array.x + 1,
                        ..array
                    },
                    Direction::South => Position {
                        y: array.y - 1,
                        ..array
                    },
                    Direction::North => Position {
                        y: array.y + 1,
                        ..array
                    },
                };
                visit([hero, array]);
            }
        }
    }

    /// The cell and role of each hero or array that left the field in the last tick.
    pub(crate) fn last_fallen(&self) -> impl Iterator<Item = (Position, u32)> {
        self.world.resource::<Fallen>().gone()
    }

    /// As [`Self::tolls`], of the attackers whose roles are `chosen`.
    pub(crate) fn tolls_by(&self, chosen: impl Fn(u32) -> bool) -> Option<Vec<Toll>> {
        Some(
            self.world
                .get_resource::<Ledger>()?
                .of_attackers(chosen)
                .tolls(self.world.resource()),
        )
    }
}
