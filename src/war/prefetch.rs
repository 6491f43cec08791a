//! Work on table rows that lie far apart. Each would wait for memory, were it not asked for early.

use bevy::prelude::*;

use crate::rules::lanes::{Kernel, Lanes};

/// Where a column lies in memory. It is only ever a hint to the CPU, and never read through.
#[derive(Clone, Copy)]
pub(super) struct PrefetchedColumn {
    start: *const u8,
    row_bytes: usize,
}

impl PrefetchedColumn {
    pub fn of<T>(column: &[T]) -> Self {
        Self {
            start: column.as_ptr().cast(),
            row_bytes: size_of::<T>(),
        }
    }

    /// Every column that a despawn writes to in an entity's table.
    pub fn all_in_table(world: &World, entity: Entity) -> Vec<Self> {
        let entity = world.entity(entity);
        let archetype = entity.archetype();
        let row = entity.location().table_row.index();
        let table = &world.storages().tables[archetype.table_id()];

        // A component that is stored outside the table has no columns.
        let columns_of_component = |id| {
            let added_ticks = table.get_added_ticks_slice_for(id)?;
            let changed_ticks = table.get_changed_ticks_slice_for(id)?;
            let row_bytes = world.components().get_info(id)?.layout().size();
            let value = entity.get_by_id(id).ok()?.as_ptr().cast_const();
            let values = Self {
                start: value.wrapping_sub(row * row_bytes),
                row_bytes,
            };
            Some([values, Self::of(added_ticks), Self::of(changed_ticks)])
        };

        let components = archetype.iter_components();
        let mut columns: Vec<_> = components
            .filter_map(columns_of_component)
            .flatten()
            .collect();
        columns.push(Self::of(table.entities()));
        columns.push(Self::of(archetype.entities()));
        columns
    }
}

/// Calls `work` on each item, having asked for its row of every column some items before.
pub(super) struct WithPrefetch<'a, T, RowOf: Fn(&T) -> u32, Work: FnMut(&T)> {
    pub columns: &'a [PrefetchedColumn],
    pub items_ahead: usize,
    pub items: &'a [T],
    pub row_of: RowOf,
    pub work: Work,
}

impl<T, RowOf: Fn(&T) -> u32, Work: FnMut(&T)> Kernel for WithPrefetch<'_, T, RowOf, Work> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        for (index, item) in self.items.iter().enumerate() {
            if let Some(later) = self.items.get(index + self.items_ahead) {
                let row = (self.row_of)(later) as usize;
                for column in self.columns {
                    lanes.prefetch(column.start.wrapping_add(row * column.row_bytes));
                }
            }
            (self.work)(item);
        }
    }
}
