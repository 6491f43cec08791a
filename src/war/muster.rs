//! Where the two sides start, and the world that holds them.

use bevy::prelude::*;

use super::advance::Steps;
use super::bury::Fallen;
use super::census::{Census, Islands, Regiments};
use super::engage::Contacts;
use super::field::{Field, Occupants, Position};
use super::fight::{Engine, Reports};
use super::ledger::Ledger;
use super::orders::Orders;
use super::{ArrayPlace, Formation, Plan};
use crate::battle::{Cast, CreatureId, Identity, Roster, register_components};
use crate::rules::Side;
use crate::rules::dice::{Stream, Use};
use crate::scenario::Armies;
use crate::scenario::terrain::Area;

/// A creature's cell, and its regiment. They come row by row, so that neighbours on the field are neighbours in memory.
type Places = Vec<(Position, u16)>;

pub(super) fn muster(plan: &Plan, armies: Armies) -> World {
    let mut world = World::new();
    register_components(&mut world);
    world
        .resource::<AppTypeRegistry>()
        .write()
        .register::<(Position, ArrayPlace)>();
    let (mut field, orders) = (
        Field::new(armies.terrain.clone()),
        Orders::new(plan, &armies),
    );
    let places = deploy(plan, &armies, &mut field);

    let (mut occupants, mut islands) = (
        vec![0; field.grid.words() * 64],
        Islands::new(&field.terrain),
    );
    for side in Side::BOTH {
        for (&(at, _), row) in places[side as usize].iter().zip(0..) {
            occupants[field.grid.cell(at)] = row;
            islands
                .iter_mut()
                .for_each(|islands| islands.count(&field.terrain, side, at, 1));
        }
    }
    let arrays = armies.regiments[Side::Array as usize].iter();
    let foes = arrays
        .flat_map(|regiment| {
            regiment
                .groups
                .iter()
                .map(|group| regiment.count * u64::from(group.count))
        })
        .sum();
    // Resources come first: Bevy spends four bytes on each for every entity spawned before it.
    world.insert_resource(Census {
        tick: 0,
        heroes: plan.heroes,
        arrays: plan.arrays,
        foes,
        turns: 0,
    });
    world.insert_resource(Regiments::new(&armies));
    world.insert_resource(Occupants(occupants));
    world.insert_resource(Steps::new(&field));
    world.insert_resource(Contacts::new(field.grid));
    world.insert_resource(Engine::new(&orders, plan.detail));
    world.insert_resource(plan.cast());
    world.insert_resource(orders);
    world.insert_resource(field);
    world.init_resource::<Roster>();
    world.init_resource::<Reports>();
    world.init_resource::<Fallen>();
    islands
        .into_iter()
        .for_each(|islands| world.insert_resource(islands));
    if plan.detail {
        world.init_resource::<Ledger>();
    }
    spawn(&mut world, places);
    world
}

fn spawn(world: &mut World, [heroes, arrays]: [Places; 2]) {
    let (cast, orders) = (world.resource::<Cast>().clone(), world.resource::<Orders>());
    let mut roster = Vec::with_capacity(heroes.len() + arrays.len());
    let leaders = orders
        .foes
        .chunk_by(|a, b| a.regiment == b.regiment)
        .map(|array| orders.posts[array[0].first_post].role);
    let (leaders, first_head): (Vec<u32>, _) = (leaders.collect(), heroes.len());
    let who = |index: usize, role| Identity {
        id: CreatureId(index as u32),
        role,
    };
    let hero = |(index, (at, regiment)): (usize, (Position, u16))| {
        (who(index, Identity::hero_role(regiment.into())), at)
    };
    let head = |(index, (at, regiment)): (usize, (Position, u16))| {
        (
            who(first_head + index, leaders[usize::from(regiment)]),
            (at, ArrayPlace(1)),
        )
    };
    cast.spawn(
        world,
        Side::Hero,
        heroes.into_iter().enumerate().map(hero),
        &mut roster,
    );
    cast.spawn(
        world,
        Side::Array,
        arrays.into_iter().enumerate().map(head),
        &mut roster,
    );
    world.insert_resource(Roster(roster));
}

/// Puts each side on the field.
fn deploy(plan: &Plan, armies: &Armies, field: &mut Field) -> [Places; 2] {
    let counts = armies.counts().map(|count| count as usize);
    let places = match plan.formation {
        _ if plan.has_regiments() => return scatter(armies, plan.seed, field),
        Formation::Lines => Lines::new(counts).places(),
        Formation::Melee => melee(counts, plan.seed),
    };
    for side in Side::BOTH {
        places[side as usize]
            .iter()
            .for_each(|&(at, _)| field.toggle(side, at));
    }
    places
}

pub(super) fn field_size(formation: Formation, counts: [usize; 2]) -> [usize; 2] {
    match formation {
        Formation::Lines => Lines::new(counts).size,
        Formation::Melee => {
            let area = (counts[0] + counts[1]) * 9 / 8;
            let height = (area * 2 / 3).isqrt().max(1);
            [area.div_ceil(height), height]
        }
    }
}

fn at(x: usize, y: usize) -> Position {
    Position {
        x: x as u16,
        y: y as u16,
    }
}

/// Ranks stand a cell apart, so that a whole army can step at once.
struct Lines {
    counts: [usize; 2],
    files: [usize; 2],
    fronts: [usize; 2],
    size: [usize; 2],
}

impl Lines {
    fn new(counts: [usize; 2]) -> Self {
        let files = counts.map(|count| (3 * count).isqrt().clamp(1, count));
        let ranks = [0, 1].map(|side| counts[side].div_ceil(files[side]));
        let height = files[0].max(files[1]) + 2;
        let gap = height / 4 + 3;
        let fronts = [2 * ranks[0], 2 * ranks[0] + gap];
        Self {
            counts,
            files,
            fronts,
            size: [fronts[1] + 2 * ranks[1] + 1, height],
        }
    }

    fn places(&self) -> [Places; 2] {
        let Self {
            counts,
            files,
            fronts,
            size: [_, height],
        } = *self;
        [0, 1].map(|side| {
            let (top, mut places) = ((height - files[side]) / 2, Vec::with_capacity(counts[side]));
            for file in 0..files[side] {
                let x = |rank: usize| {
                    if side == 0 {
                        fronts[0] - 2 * rank
                    } else {
                        fronts[1] + 2 * rank
                    }
                };
                places.extend(
                    (0..(counts[side] - file).div_ceil(files[side]))
                        .map(|rank| (at(x(rank), top + file), 0)),
                );
            }
            places
        })
    }
}

/// Both sides at random over a field that they nearly fill.
fn melee(mut counts: [usize; 2], seed: u64) -> [Places; 2] {
    let [width, height] = field_size(Formation::Melee, counts);
    let mut dice = Stream::new(seed, Use::WarMuster, [0; 3]);
    let mut places = counts.map(Vec::with_capacity);
    for cell in 0..width * height {
        let drawn = dice.roll((width * height - cell) as i32) as usize;
        if drawn < counts[0] + counts[1] {
            let side = usize::from(drawn >= counts[0]);
            counts[side] -= 1;
            places[side].push((at(cell % width, cell / width), 0));
        }
    }
    places
}

/// Each regiment at random over the cells of its rectangle that are still free.
fn scatter(armies: &Armies, seed: u64, field: &mut Field) -> [Places; 2] {
    Side::BOTH.map(|side| {
        let mut places = Vec::with_capacity(armies.counts()[side as usize] as usize);
        for (regiment, index) in armies.regiments[side as usize].iter().zip(0_u16..) {
            let Area([columns, rows]) = &regiment.area;
            let cells = rows
                .clone()
                .flat_map(|y| columns.clone().map(move |x| at(x as usize, y as usize)));
            let mut dice = Stream::new(seed, Use::WarMuster, [index.into(), side as i32, 1]);
            let (mut room, mut wanted) = (
                cells.clone().filter(|&at| field.is_free(at)).count() as i32,
                regiment.count as i32,
            );
            for at in cells {
                if field.is_free(at) {
                    if dice.roll(room) < wanted {
                        field.toggle(side, at);
                        places.push((at, index));
                        wanted -= 1;
                    }
                    room -= 1;
                }
            }
        }
        places.sort_by_key(|(at, _)| (at.y, at.x));
        places
    })
}
