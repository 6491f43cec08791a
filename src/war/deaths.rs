//! The next creature of an array takes over its head's entity, and the dead leave the field.

use std::cmp::Reverse;

use bevy::ecs::component::Mutable;
use bevy::ecs::query::ArchetypeFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rayon::prelude::*;

use super::casualties::{Casualties, Fate, Leaver};
use super::census::Census;
use super::components::{HeadTable, HeroTable, Position};
use super::field::{Battlefield, Occupants};
use super::prefetch::{PrefetchedColumn, WithPrefetch};
use super::regiments::{Activity, Regiments};
use super::war_tables::WarTables;
use crate::battle::{Bombs, Cargo, Cast, Charisma, Identity, MaxLife, Strength, Traits, Weapon};
use crate::rules::Side;
use crate::rules::lanes::VectorKind;
use crate::scenario::Creature;

/// The deaths of the last tick.
#[derive(Resource, Default)]
pub(super) struct Deaths {
    new_heads: Vec<NewHead>,
    /// By [`Side`], the last table row first.
    removed: [Vec<Removal>; 2],
}

impl Deaths {
    pub fn removed(&self) -> impl Iterator<Item = &Removal> {
        self.removed.iter().flatten()
    }
}

/// A foe that takes over a dead head's table row.
struct NewHead {
    row: u32,
    cast_id: u32,
}

/// A hero or an array that has fallen or fled.
pub(super) struct Removal {
    row: u32,
    entity: Entity,
    pub cast_id: u32,
    pub position: Position,
    pub fate: Fate,
}

impl Removal {
    /// The rest is for [`read_removals`] to fill in.
    fn of(leaver: &Leaver) -> Self {
        Self {
            row: leaver.row,
            fate: leaver.fate,
            entity: Entity::PLACEHOLDER,
            cast_id: 0,
            position: Position { x: 0, y: 0 },
        }
    }
}

/// Every count of who is left.
#[derive(SystemParam)]
pub(super) struct Headcounts<'w> {
    census: ResMut<'w, Census>,
    regiments: ResMut<'w, Regiments>,
    activity: ResMut<'w, Activity>,
}

type RemovalParts = (Entity, &'static Identity, &'static Position);

/// Takes the casualties off the counts and the field.
#[expect(clippy::too_many_arguments, reason = "a system")]
pub(super) fn count_deaths(
    In(()): In<()>,
    casualties: Res<Casualties>,
    war_tables: Res<WarTables>,
    mut deaths: ResMut<Deaths>,
    mut field: ResMut<Battlefield>,
    mut counts: Headcounts,
    heroes: Query<RemovalParts, HeroTable>,
    heads: Query<RemovalParts, HeadTable>,
) {
    let deaths = &mut *deaths;
    let census = &mut *counts.census;
    let regiments = &mut counts.regiments.0;

    deaths.new_heads.clear();
    for kill in &casualties.kills {
        regiments[kill.regiment as usize].census.creatures_lost += 1;
        census.foes -= 1;
        if let Some(cast_id) = kill.successor {
            let row = kill.row;
            deaths.new_heads.push(NewHead { row, cast_id });
        }
    }

    let [removed_heroes, removed_arrays] = &mut deaths.removed;
    read_removals(&casualties, Side::Hero, &heroes, removed_heroes);
    read_removals(&casualties, Side::Array, &heads, removed_arrays);

    for side in Side::BOTH {
        let removed = &deaths.removed[side as usize];
        *census.standing_mut(side) -= removed.len() as u64;
        for removal in removed {
            counts.activity.note_event(census.tick);
            let regiment = &mut regiments[war_tables.regiment_of(removal.cast_id)];
            match removal.fate {
                Fate::Fell { flank } => {
                    regiment.census.lost += 1;
                    // An array's creatures were counted as they were killed.
                    regiment.census.creatures_lost += u64::from(side == Side::Hero);
                    regiment.shock += 1 + u64::from(flank);
                }
                Fate::Fled { foes } => {
                    regiment.census.fled += 1;
                    census.foes -= u64::from(foes);
                }
            }
            let cell = field.grid.locate(removal.position.cell());
            field.remove(side, cell);
        }
    }
}

fn read_removals<F: ArchetypeFilter>(
    casualties: &Casualties,
    side: Side,
    creatures: &Query<RemovalParts, F>,
    removed: &mut Vec<Removal>,
) {
    const MIN_READS_A_TASK: usize = 512;

    removed.clear();
    removed.extend(casualties.leavers[side as usize].iter().map(Removal::of));
    if removed.is_empty() {
        return;
    }
    // A despawn moves the table's last row, so that must never be one that is still to go.
    removed.par_sort_unstable_by_key(|removal| Reverse(removal.row));

    let mut tables = creatures
        .contiguous_iter()
        .expect("all is stored in tables");
    let (entities, identities, positions) = tables.next().expect("each side is one table");
    // A loop that only reads keeps many reads from memory in flight.
    let tasks = removed.par_iter_mut().with_min_len(MIN_READS_A_TASK);
    tasks.for_each(|removal| {
        let row = removal.row as usize;
        removal.entity = entities[row];
        removal.cast_id = identities[row].cast_id;
        removal.position = positions[row];
    });
}

type HeadColumn<'w, 's, C> = Query<'w, 's, &'static mut C, HeadTable>;

/// The components of a head that no turn changes, each in a query that a thread can take.
#[derive(SystemParam)]
pub(super) struct FixedHeadColumns<'w, 's> {
    identity: HeadColumn<'w, 's, Identity>,
    strength: HeadColumn<'w, 's, Strength>,
    charisma: HeadColumn<'w, 's, Charisma>,
    weapon: HeadColumn<'w, 's, Weapon>,
    bombs: HeadColumn<'w, 's, Bombs>,
    max_life: HeadColumn<'w, 's, MaxLife>,
    traits: HeadColumn<'w, 's, Traits>,
    cargo: HeadColumn<'w, 's, Cargo>,
}

/// Gives each new head the components that no turn changes. The fight has set the others.
pub(super) fn replace_heads(
    In(()): In<()>,
    deaths: Res<Deaths>,
    cast: Res<Cast>,
    war_tables: Res<WarTables>,
    columns: FixedHeadColumns,
) {
    if deaths.new_heads.is_empty() {
        return;
    }

    let heads = NewHeads {
        heads: &deaths.new_heads,
        cast: &cast,
        vectors: war_tables.vectors,
    };
    let FixedHeadColumns {
        identity,
        strength,
        charisma,
        weapon,
        bombs,
        max_life,
        traits,
        cargo,
    } = columns;
    rayon::scope(|tasks| {
        tasks.spawn(|_| heads.set(identity, |identity, cast_id, _| identity.cast_id = cast_id));
        tasks.spawn(|_| heads.set(strength, |stat, _, foe| stat.0 = foe.stats.strength));
        tasks.spawn(|_| heads.set(charisma, |stat, _, foe| stat.0 = foe.stats.charisma));
        tasks.spawn(|_| heads.set(weapon, |stat, _, foe| stat.0 = foe.stats.weapon));
        tasks.spawn(|_| heads.set(bombs, |stat, _, foe| stat.0 = foe.stats.bombs));
        tasks.spawn(|_| heads.set(max_life, |stat, _, foe| stat.0 = foe.profile.max_life));
        tasks.spawn(|_| {
            heads.set(traits, |traits, _, foe| {
                *traits = Traits::of(&foe.profile.traits);
            });
        });
        heads.set(cargo, |cargo, _, foe| *cargo = Cargo::of(&foe.cargo));
    });
}

struct NewHeads<'a> {
    heads: &'a [NewHead],
    cast: &'a Cast,
    vectors: VectorKind,
}

impl NewHeads<'_> {
    /// Sets one component of each, from its cast id and its creature.
    fn set<C: Component<Mutability = Mutable>>(
        &self,
        mut column: HeadColumn<C>,
        set: impl Fn(&mut C, u32, &Creature),
    ) {
        const HEADS_AHEAD: usize = 24;

        // There is no table where the rules have no use for the component.
        let tables = column.contiguous_iter_mut();
        for mut column in tables.expect("all is stored in tables") {
            let column = column.bypass_change_detection();
            self.vectors.run(WithPrefetch {
                columns: &[PrefetchedColumn::of(column)],
                items_ahead: HEADS_AHEAD,
                items: self.heads,
                row_of: |head| head.row,
                work: |head| {
                    let creature = self.cast.creature(head.cast_id);
                    set(&mut column[head.row as usize], head.cast_id, creature);
                },
            });
        }
    }
}

/// Despawns the dead heroes and the emptied arrays, and keeps [`Occupants`] true.
pub(super) fn despawn_removed(
    In(()): In<()>,
    world: &mut World,
    heroes: &mut QueryState<&Position, HeroTable>,
    heads: &mut QueryState<&Position, HeadTable>,
) {
    if world.resource::<Deaths>().removed().next().is_none() {
        return;
    }

    let removed = std::mem::take(&mut world.resource_mut::<Deaths>().removed);
    let mut occupants = std::mem::take(&mut world.resource_mut::<Occupants>().0);
    let [removed_heroes, removed_arrays] = &removed;
    despawn_from_table(world, removed_heroes);
    despawn_from_table(world, removed_arrays);
    follow_moved_rows(world, heroes, removed_heroes, &mut occupants);
    follow_moved_rows(world, heads, removed_arrays, &mut occupants);
    world.resource_mut::<Deaths>().removed = removed;
    world.resource_mut::<Occupants>().0 = occupants;
}

fn despawn_from_table(world: &mut World, removed: &[Removal]) {
    const DESPAWNS_AHEAD: usize = 4;

    let Some(first) = removed.first() else {
        return;
    };
    let columns = PrefetchedColumn::all_in_table(world, first.entity);
    let vectors = world.resource::<WarTables>().vectors;
    vectors.run(WithPrefetch {
        columns: &columns,
        items_ahead: DESPAWNS_AHEAD,
        items: removed,
        row_of: |removal| removal.row,
        work: |removal| {
            // An app's observer of an earlier despawn may have done so already.
            let _ = world.try_despawn(removal.entity);
        },
    });
}

/// Bevy has filled each hole with the table's last row, so that creature's cell needs its new row.
fn follow_moved_rows<F: ArchetypeFilter>(
    world: &World,
    creatures: &mut QueryState<&Position, F>,
    removed: &[Removal],
    occupants: &mut [i32],
) {
    let grid = world.resource::<Battlefield>().grid;
    // There is no table once the side is wiped out.
    let tables = creatures.contiguous_iter(world);
    for positions in tables.expect("all is stored in tables") {
        for removal in removed {
            if let Some(&position) = positions.get(removal.row as usize)
                && grid.whole().contains(position.cell())
            {
                occupants[grid.cell_index(position.cell())] = removal.row as i32;
            }
        }
    }
}
