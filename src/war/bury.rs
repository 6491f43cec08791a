//! The next creature of an array takes over its head's entity, and the dead leave the field.

use std::cmp::Reverse;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use rayon::prelude::*;

use super::census::{Islands, Regiments};
use super::field::{Field, Occupants, Position};
use super::fight::Reports;
use super::orders::Orders;
use super::{ArrayPlace, Census};
use crate::battle::{Bombs, Cargo, Cast, Charisma, Identity, MaxLife, Strength, Traits, Weapon};
use crate::rules::Side;
use crate::rules::lanes::{Kernel, Lanes, VectorKind};
use crate::scenario::Creature;

#[derive(Resource, Default)]
pub(super) struct Fallen {
    /// The table row of each head that is a new creature, with its role.
    succeeded: Vec<(u32, u32)>,
    /// By [`Side`], the last table row first.
    gone: [Vec<Gone>; 2],
}

impl Fallen {
    /// The cell and role of each that has left the field.
    pub fn gone(&self) -> impl Iterator<Item = (Position, u32)> {
        self.gone.iter().flatten().map(|gone| (gone.at, gone.role))
    }
}

/// A dead hero, or an emptied array.
struct Gone {
    row: u32,
    entity: Entity,
    role: u32,
    at: Position,
}

impl Gone {
    fn at(row: u32) -> Self {
        Self {
            row,
            entity: Entity::PLACEHOLDER,
            role: 0,
            at: Position { x: 0, y: 0 },
        }
    }
}

type Standing = (Entity, &'static Identity, &'static Position);

pub(super) fn count_fallen(
    (reports, orders): (Res<Reports>, Res<Orders>),
    (mut fallen, mut field): (ResMut<Fallen>, ResMut<Field>),
    (mut census, mut regiments, mut islands): (
        ResMut<Census>,
        ResMut<Regiments>,
        Option<ResMut<Islands>>,
    ),
    heroes: Query<Standing, Without<ArrayPlace>>,
    heads: Query<Standing, With<ArrayPlace>>,
) {
    let (Fallen { succeeded, gone }, census) = (&mut *fallen, &mut *census);
    succeeded.clear();
    for kill in reports.0.iter().flat_map(|report| &report.kills) {
        regiments.0[Side::Array as usize][kill.regiment as usize].creatures_lost += 1;
        census.foes -= 1;
        succeeded.extend(kill.successor.map(|role| (kill.row, role)));
    }
    let tables = [
        heroes
            .contiguous_iter()
            .ok()
            .and_then(|mut tables| tables.next()),
        heads
            .contiguous_iter()
            .ok()
            .and_then(|mut tables| tables.next()),
    ];
    for (side, table) in Side::BOTH.into_iter().zip(tables) {
        let (gone, Some((entities, identities, positions))) = (&mut gone[side as usize], table)
        else {
            continue;
        };
        gone.clear();
        gone.extend(
            reports
                .0
                .iter()
                .flat_map(|report| &report.gone[side as usize])
                .map(|&row| Gone::at(row)),
        );
        gone.par_sort_unstable_by_key(|gone| Reverse(gone.row));
        // A loop that only reads keeps many reads from memory in flight.
        gone.par_iter_mut().with_min_len(512).for_each(
            |Gone {
                 row,
                 entity,
                 role,
                 at,
             }| {
                (*entity, *role, *at) = (
                    entities[*row as usize],
                    identities[*row as usize].role,
                    positions[*row as usize],
                );
            },
        );
        *[&mut census.heroes, &mut census.arrays][side as usize] -= gone.len() as u64;
        for &Gone { role, at, .. } in &*gone {
            let regiment = if side == Side::Hero {
                Identity::hero_regiment(role)
            } else {
                orders.foe(role).regiment
            };
            let regiment = &mut regiments.0[side as usize][regiment];
            regiment.lost += 1;
            regiment.creatures_lost += u64::from(side == Side::Hero);
            field.toggle(side, at);
            islands
                .iter_mut()
                .for_each(|islands| islands.count(&field.terrain, side, at, -1));
        }
    }
}

type Heads<'w, 's, C> = Query<'w, 's, &'static mut C, With<ArrayPlace>>;

/// Gives each new head the components that no turn changes. The fight has set the others.
pub(super) fn promote(
    In(()): In<()>,
    (fallen, cast, orders): (Res<Fallen>, Res<Cast>, Res<Orders>),
    (identity, cargo, traits, max_life): (
        Heads<Identity>,
        Heads<Cargo>,
        Heads<Traits>,
        Heads<MaxLife>,
    ),
    (strength, charisma, weapon, bombs): (
        Heads<Strength>,
        Heads<Charisma>,
        Heads<Weapon>,
        Heads<Bombs>,
    ),
) {
    if fallen.succeeded.is_empty() {
        return;
    }
    let heirs = Heirs {
        rows: &fallen.succeeded,
        cast: &cast,
        vectors: orders.vectors,
    };
    rayon::scope(|tasks| {
        tasks.spawn(|_| heirs.set(identity, |who, role, _| who.role = role));
        tasks.spawn(|_| heirs.set(strength, |stat, _, heir| stat.0 = heir.stats.strength));
        tasks.spawn(|_| heirs.set(charisma, |stat, _, heir| stat.0 = heir.stats.charisma));
        tasks.spawn(|_| heirs.set(weapon, |stat, _, heir| stat.0 = heir.stats.weapon));
        tasks.spawn(|_| heirs.set(bombs, |stat, _, heir| stat.0 = heir.stats.bombs));
        tasks.spawn(|_| heirs.set(max_life, |stat, _, heir| stat.0 = heir.profile.max_life));
        tasks.spawn(|_| {
            heirs.set(traits, |traits, _, heir| {
                *traits = Traits::of(&heir.profile.traits)
            })
        });
        heirs.set(cargo, |cargo, _, heir| cargo.0 = (*heir.cargo).into());
    });
}

struct Heirs<'a> {
    rows: &'a [(u32, u32)],
    cast: &'a Cast,
    vectors: VectorKind,
}

impl Heirs<'_> {
    fn set<C: Component<Mutability = Mutable>>(
        &self,
        mut heads: Heads<C>,
        set: impl Fn(&mut C, u32, &Creature),
    ) {
        for mut column in heads.contiguous_iter_mut().into_iter().flatten() {
            let column = column.bypass_change_detection();
            let (lines, rows) = ([of_slice(column)], self.rows);
            self.vectors.run(Scattered {
                columns: &lines,
                ahead: 24,
                items: rows,
                row: |&(row, _)| row,
                work: |&(row, role)| {
                    set(&mut column[row as usize], role, self.cast.role(role));
                },
            });
        }
    }
}

pub(super) fn despawn(
    In(()): In<()>,
    world: &mut World,
    heroes: &mut QueryState<&Position, Without<ArrayPlace>>,
    heads: &mut QueryState<&Position, With<ArrayPlace>>,
) {
    if world.resource::<Fallen>().gone.iter().all(Vec::is_empty) {
        return;
    }
    let gone = std::mem::take(&mut world.resource_mut::<Fallen>().gone);
    let mut occupants = std::mem::take(&mut world.resource_mut::<Occupants>().0);
    for gone in &gone {
        let (columns, vectors) = (
            gone.first()
                .map(|first| columns_of(world, first.entity))
                .unwrap_or_default(),
            world.resource::<Orders>().vectors,
        );
        vectors.run(Scattered {
            columns: &columns,
            ahead: 4,
            items: gone,
            row: |gone| gone.row,
            work: |gone| _ = world.despawn(gone.entity),
        });
    }
    // Bevy has filled each hole with its table's last row.
    let (grid, world_now) = (world.resource::<Field>().grid, &*world);
    let tables = [
        heroes
            .contiguous_iter(world_now)
            .ok()
            .and_then(|mut tables| tables.next()),
        heads
            .contiguous_iter(world_now)
            .ok()
            .and_then(|mut tables| tables.next()),
    ];
    for (gone, positions) in gone.iter().zip(tables.map(Option::unwrap_or_default)) {
        for (row, &at) in gone
            .iter()
            .filter_map(|&Gone { row, .. }| Some((row, positions.get(row as usize)?)))
        {
            occupants[grid.cell(at)] = row as i32;
        }
    }
    world.resource_mut::<Fallen>().gone = gone;
    world.resource_mut::<Occupants>().0 = occupants;
    // An app does this each frame. Without it, a message for every despawn is kept for ever.
    world.clear_trackers();
}

/// Where a column starts, and the bytes of each row.
type Column = (*const u8, usize);

/// All that a despawn writes to in an entity's table.
fn columns_of(world: &World, entity: Entity) -> Vec<Column> {
    let Ok(entity) = world.get_entity(entity) else {
        return Vec::new();
    };
    let (archetype, row) = (entity.archetype(), entity.location().table_row.index());
    let table = &world.storages().tables[archetype.table_id()];
    let column = |id| {
        let size = world.components().get_info(id)?.layout().size();
        let values = entity
            .get_by_id(id)
            .ok()?
            .as_ptr()
            .cast_const()
            .wrapping_sub(row * size);
        Some([
            (values, size),
            of_slice(table.get_added_ticks_slice_for(id)?),
            of_slice(table.get_changed_ticks_slice_for(id)?),
        ])
    };
    archetype
        .iter_components()
        .filter_map(column)
        .flatten()
        .chain([of_slice(table.entities()), of_slice(archetype.entities())])
        .collect()
}

fn of_slice<T>(column: &[T]) -> Column {
    (column.as_ptr().cast(), size_of::<T>())
}

/// Work on rows that lie far apart. Each would wait for memory, were it not asked for some items ahead.
struct Scattered<'a, T, R: Fn(&T) -> u32, W: FnMut(&T)> {
    columns: &'a [Column],
    ahead: usize,
    items: &'a [T],
    row: R,
    work: W,
}

impl<T, R: Fn(&T) -> u32, W: FnMut(&T)> Kernel for Scattered<'_, T, R, W> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        for (index, item) in self.items.iter().enumerate() {
            if let Some(row) = self.items.get(index + self.ahead).map(&self.row) {
                for &(start, size) in self.columns {
                    lanes.prefetch(start.wrapping_add(row as usize * size));
                }
            }
            (self.work)(item);
        }
    }
}
