//! The creatures that are drawn one by one: all of a close view, and at any zoom those of a small regiment.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::Entity;
use egui::{Pos2, Vec2};

use super::super::lens::{cell_centre, rect_of};
use super::crowd::Crowd;
use crate::battle::{CreatureId, Gauge, Identity};
use crate::rules::Side;
use crate::scenario::terrain::Area;
use crate::survey::{CreatureMeasure, CreatureTable, Grouping, Population};
use crate::war::{Position, War};

/// A regiment is rare if it is one in so many of all creatures, or fewer.
const RARITY: u64 = 100;
const MAX_RARE_CREATURES: u64 = 60;
/// A creature that has gone further, in cells, since it was last seen appears without walking.
const MAX_WALK_SHOWN: f32 = 4.0;

/// Its points are in cells.
#[derive(Clone, Copy)]
pub struct CreatureFigure {
    pub identity: Identity,
    pub cell: Pos2,
    /// Where it stood when it was last seen.
    pub last_cell: Pos2,
    pub life: i32,
    /// Since it was last seen.
    pub life_lost: i32,
    /// Towards the enemy that it fights.
    pub to_enemy: Option<Vec2>,
    pub faces_east: bool,
    /// Guard, poison and stun.
    pub conditions: [bool; 3],
    pub passes_filter: bool,
    /// It is of a small regiment, and is drawn large so as not to be lost in the crowd.
    pub is_rare: bool,
}

impl CreatureFigure {
    /// Fills in what has changed since the same entity was last seen.
    fn continue_from(&mut self, earlier: &Self) {
        if earlier.cell.distance(self.cell) < MAX_WALK_SHOWN {
            self.last_cell = earlier.cell;
        }
        let is_new_head = earlier.identity != self.identity;
        let life_left = if is_new_head { 0 } else { self.life };
        self.life_lost = (earlier.life - life_left).max(0);
        self.faces_east = earlier.faces_east;
    }

    /// It faces its enemy, or else the way that it walks.
    fn turn(&mut self) {
        let eastward = self.to_enemy.unwrap_or(self.cell - self.last_cell).x;
        if eastward != 0.0 {
            self.faces_east = eastward > 0.0;
        }
    }
}

/// Where a creature is, on the field and in its side's table.
struct CreatureLocation {
    position: Position,
    side: Side,
    row: usize,
}

/// Remembers each figure from one painting to the next.
pub struct FigureTracker {
    population: Arc<Population>,
    is_rare_regiment: Vec<bool>,
    rare_creatures: Vec<Entity>,
    tick: u64,
    of_this_tick: HashMap<CreatureId, CreatureFigure>,
    of_earlier_tick: HashMap<CreatureId, CreatureFigure>,
}

impl FigureTracker {
    pub fn new(war: &War, population: Arc<Population>) -> Self {
        let is_rare_regiment = find_rare_regiments(war);
        let mut rare_creatures = Vec::new();
        for table in CreatureTable::by_side(war.world()) {
            for (&entity, identity) in table.entities.iter().zip(table.identity) {
                if is_rare_regiment[population.index_in(Grouping::Regiment, identity.cast_id)] {
                    rare_creatures.push(entity);
                }
            }
        }

        Self {
            population,
            is_rare_regiment,
            rare_creatures,
            tick: 0,
            of_this_tick: HashMap::new(),
            of_earlier_tick: HashMap::new(),
        }
    }

    /// Close up they come from north to south, so that nearer ones are drawn later.
    pub fn within(
        &mut self,
        war: &War,
        crowd: &mut Crowd,
        area: &Area,
        is_close: bool,
    ) -> Vec<CreatureFigure> {
        if self.tick != war.census().tick {
            self.tick = war.census().tick;
            std::mem::swap(&mut self.of_this_tick, &mut self.of_earlier_tick);
        }

        let mut figures = Vec::new();
        if is_close {
            let enemies = ways_to_enemies(war, area);
            war.each_within(area, |position, side, row| {
                let location = CreatureLocation {
                    position,
                    side,
                    row,
                };
                figures.push(self.figure(crowd, &location, enemies.get(&position).copied()));
            });
        } else {
            for &entity in &self.rare_creatures {
                if let Some(location) = locate(war, entity)
                    && rect_of(area).contains(cell_centre(location.position))
                {
                    figures.push(self.figure(crowd, &location, None));
                }
            }
        }

        let by_id = figures.iter().map(|&figure| (figure.identity.id, figure));
        self.of_this_tick = by_id.collect();
        figures
    }

    fn figure(
        &self,
        crowd: &mut Crowd,
        location: &CreatureLocation,
        to_enemy: Option<Vec2>,
    ) -> CreatureFigure {
        let row = location.row;
        let table = crowd.tables[location.side as usize];
        let identity = table.identity[row];
        let cell = cell_centre(location.position);
        let regiment = self
            .population
            .index_in(Grouping::Regiment, identity.cast_id);
        let holds = |gauge| table.value(CreatureMeasure::Gauge(gauge), row) > 0;

        let mut figure = CreatureFigure {
            identity,
            cell,
            last_cell: cell,
            life: table.life[row].0,
            life_lost: 0,
            to_enemy,
            faces_east: location.side == Side::Hero,
            conditions: [Gauge::Guard, Gauge::Poison, Gauge::Stun].map(holds),
            passes_filter: crowd.passes_filter(cell, location.side, row),
            is_rare: self.is_rare_regiment[regiment],
        };
        if let Some(earlier) = self.of_earlier_tick.get(&identity.id) {
            figure.continue_from(earlier);
        }
        figure.turn();
        figure
    }
}

fn find_rare_regiments(war: &War) -> Vec<bool> {
    let everyone = war.census().heroes + war.census().arrays;
    let mut room = MAX_RARE_CREATURES;
    let mut by_regiment = Vec::new();
    for regiment in war.regiments() {
        let count = regiment.mustered;
        let is_rare = count * RARITY <= everyone && count <= room;
        if is_rare {
            room -= count;
        }
        by_regiment.push(is_rare);
    }
    by_regiment
}

/// For each cell whose creature fought in the last tick.
fn ways_to_enemies(war: &War, area: &Area) -> HashMap<Position, Vec2> {
    let mut ways = HashMap::new();
    war.each_blow_within(area, |blow| {
        let [hero, array] = [blow.from, blow.to];
        let to_array = cell_centre(array) - cell_centre(hero);
        ways.insert(hero, to_array);
        ways.insert(array, -to_array);
    });
    ways
}

/// `None` once it has left the field.
fn locate(war: &War, entity: Entity) -> Option<CreatureLocation> {
    let creature = war.world().get_entity(entity).ok()?;
    Some(CreatureLocation {
        position: *creature.get::<Position>()?,
        side: creature.get::<Identity>()?.side(),
        row: creature.location().table_row.index(),
    })
}
