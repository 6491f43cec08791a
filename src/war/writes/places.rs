//! Brings the field and the counts into line with where the creatures say that they are.

use bevy::prelude::*;

use crate::battle::Identity;
use crate::rules::Side;
use crate::war::census::Census;
use crate::war::columns::Columns;
use crate::war::components::Position;
use crate::war::field::{Battlefield, Occupants};
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::regiments::Regiments;
use crate::war::war_tables::WarTables;

/// Returns whether anyone has been despawned. They count as fled.
pub(super) fn mend_places(
    war_tables: Res<WarTables>,
    mut field: ResMut<Battlefield>,
    mut occupants: ResMut<Occupants>,
    mut census: ResMut<Census>,
    mut regiments: ResMut<Regiments>,
    mut creatures: CreatureQueries,
    mut positions: PositionQueries,
) -> bool {
    let columns = creatures.columns();
    let positions = positions.columns();
    census.foes = mend_array_places(&war_tables, &columns);

    let mut placer = Placer {
        war_tables: &war_tables,
        field: &mut field,
        occupants: &mut occupants,
        identities: Side::BOTH.map(|side| columns.of(side).identities),
        positions,
    };
    let strays = placer.strays();
    let counts = placer.identities.map(|table| table.len() as u64);
    let are_any_missing = counts != [census.heroes, census.arrays];
    if are_any_missing || !strays.is_empty() {
        placer.place_all(strays);
    }

    if are_any_missing {
        [census.heroes, census.arrays] = counts;
        let mut found = vec![0; regiments.len()];
        for identity in placer.identities.into_iter().flatten() {
            found[war_tables.regiment_of(identity.cast_id)] += 1;
        }
        for (regiment, found) in regiments.iter_mut().zip(found) {
            regiment.census.fled += regiment.census.standing() - found;
        }
    }
    are_any_missing
}

/// Keeps each head among the foes of its kind, and returns the foes that are left in all.
fn mend_array_places(war_tables: &WarTables, columns: &Columns) -> u64 {
    let regiments = 0..war_tables.regiments.len();
    let lengths: Vec<u32> = regiments
        .map(|number| war_tables.array_length(number))
        .collect();
    let mut foes = 0;
    for (row, identity) in (0..).zip(columns.heads.identities) {
        let entry = war_tables.foe(identity.cast_id);
        let place = columns
            .array_place(row)
            .clamp(*entry.places.start(), *entry.places.end());
        columns.set_array_place(row, place);
        foes += u64::from(lengths[entry.regiment] + 1 - place);
    }
    foes
}

/// Arrays of two are by [`Side`].
struct Placer<'a> {
    war_tables: &'a WarTables,
    field: &'a mut Battlefield,
    occupants: &'a mut Occupants,
    identities: [&'a [Identity]; 2],
    positions: [&'a mut [Position]; 2],
}

impl Placer<'_> {
    fn everyone(&self) -> impl Iterator<Item = (Side, usize)> + use<> {
        let counts = self.identities.map(<[Identity]>::len);
        let rows_of = move |side: Side| (0..counts[side as usize]).map(move |row| (side, row));
        Side::BOTH.into_iter().flat_map(rows_of)
    }

    /// Those whom the field has elsewhere, in the order of [`Self::everyone`].
    fn strays(&self) -> Vec<(Side, usize)> {
        let grid = self.field.grid;
        let is_in_place = |side: Side, row: usize| {
            let cell = self.positions[side as usize][row].cell();
            let located = grid.locate(cell);
            grid.whole().contains(cell)
                && self.field.held(side, located.block) & located.cells != 0
                && self.occupants.at(grid, cell) == row as u32
        };
        self.everyone()
            .filter(|&(side, row)| !is_in_place(side, row))
            .collect()
    }

    /// A stray whose cell is taken, closed or off the field gets the nearest free one.
    fn place_all(&mut self, strays: Vec<(Side, usize)>) {
        self.field.clear();
        let mut to_pass_over = strays.iter().peekable();
        for (side, row) in self.everyone() {
            if to_pass_over.next_if_eq(&&(side, row)).is_none() {
                self.put(side, row, self.positions[side as usize][row].cell());
            }
        }

        let last_cell = self.field.grid.size - 1;
        let mut crowded_out = Vec::new();
        for (side, row) in strays {
            let wanted = self.positions[side as usize][row].cell().min(last_cell);
            if self.is_free(wanted) {
                self.put(side, row, wanted);
            } else {
                let id = self.identities[side as usize][row].id;
                crowded_out.push((wanted.to_array(), id, side, row));
            }
        }

        // Those who want one cell share one search, or a crowd would take for ever.
        crowded_out.sort_unstable();
        for crowd in crowded_out.chunk_by(|a, b| a.0 == b.0) {
            let mut cells = outwards_from(crowd[0].0.into());
            for &(_, _, side, row) in crowd {
                let cell = cells.find(|&cell| self.is_free(cell));
                self.put(side, row, cell.expect("everyone has had a cell before"));
            }
        }
    }

    fn is_free(&self, cell: IVec2) -> bool {
        let located = self.field.grid.locate(cell);
        self.field.grid.whole().contains(cell)
            && self.field.free(located.block) & located.cells != 0
    }

    fn put(&mut self, side: Side, row: usize, cell: IVec2) {
        let grid = self.field.grid;
        let regiment = self
            .war_tables
            .regiment_of(self.identities[side as usize][row].cast_id);
        self.field.put(side, regiment, grid.locate(cell));
        self.occupants.0[grid.cell_index(cell)] = row as i32;
        self.positions[side as usize][row] = Position::of(cell);
    }
}

/// Every other cell that a field can have, by the steps that it takes to get there.
fn outwards_from(centre: IVec2) -> impl Iterator<Item = IVec2> {
    let ring = move |steps: i32| {
        (0..steps).flat_map(move |along| {
            let offset = IVec2::new(steps - along, along);
            [offset, offset.perp(), -offset, -offset.perp()].map(|offset| centre + offset)
        })
    };
    (1..=2 * i32::from(u16::MAX)).flat_map(ring)
}
