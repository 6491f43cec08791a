//! The creatures that are drawn one by one: all of a close view, and at any zoom those of a small regiment.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::Entity;
use egui::{Pos2, Vec2};

use super::super::lens::{cell_centre, rect_of, way_of};
use super::blows::is_shot;
use super::crowd::Crowd;
use crate::battle::{CreatureId, Gauge, Identity, Roster};
use crate::rules::Side;
use crate::scenario::terrain::{Area, Direction};
use crate::survey::{CreatureMeasure, Grouping, Population};
use crate::war::{Position, War};

/// A regiment is rare if it is one in so many of all creatures, or fewer.
const RARITY: u64 = 100;
const MAX_RARE_CREATURES: u64 = 60;
/// A creature that has gone further, in cells, since it was last seen appears without walking.
const MAX_WALK_SHOWN: f32 = 6.0;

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
    pub fighting: Fighting,
    /// Its regiment's.
    pub facing: Direction,
    pub is_routed: bool,
    /// Which way its picture looks.
    pub faces_east: bool,
    /// Guard, poison and stun.
    pub conditions: [bool; 3],
    pub passes_filter: bool,
    /// It is of a small regiment, and is drawn large so as not to be lost in the crowd.
    pub is_rare: bool,
}

/// What a creature did and suffered in the last tick. Each way is a cell long.
#[derive(Clone, Copy, Default)]
pub struct Fighting {
    /// Towards the one that it attacked.
    pub to_target: Option<Vec2>,
    /// Whether that was from afar.
    pub shoots: bool,
    /// Towards one that attacked it.
    pub to_attacker: Option<Vec2>,
}

impl Fighting {
    pub fn is_any(self) -> bool {
        self.to_target.is_some() || self.to_attacker.is_some()
    }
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

    /// It looks at its target, or else where its regiment faces, or else the way that it walks.
    /// In a rout it turns its back.
    fn turn(&mut self) {
        let walk = self.cell - self.last_cell;
        let front = way_of(self.facing);
        let ways = if self.is_routed {
            [walk, -front, Vec2::ZERO]
        } else {
            [self.fighting.to_target.unwrap_or_default(), front, walk]
        };
        if let Some(way) = ways.into_iter().find(|way| way.x != 0.0) {
            self.faces_east = way.x > 0.0;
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
    /// How much of the roster has been searched for them. It grows as regiments arrive.
    roster_searched: usize,
    tick: u64,
    of_this_tick: HashMap<CreatureId, CreatureFigure>,
    of_earlier_tick: HashMap<CreatureId, CreatureFigure>,
}

impl FigureTracker {
    pub fn new(war: &War, population: Arc<Population>) -> Self {
        Self {
            population,
            is_rare_regiment: find_rare_regiments(war),
            rare_creatures: Vec::new(),
            roster_searched: 0,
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
            let fighting = fighting_by_cell(war, area);
            war.each_within(area, |position, side, row| {
                let location = CreatureLocation {
                    position,
                    side,
                    row,
                };
                let fighting = fighting.get(&position).copied().unwrap_or_default();
                figures.push(self.figure(war, crowd, &location, fighting));
            });
            figures.sort_by(|one, other| one.cell.y.total_cmp(&other.cell.y));
        } else {
            self.find_rare_newcomers(war);
            for &entity in &self.rare_creatures {
                if let Some(location) = locate(war, entity)
                    && rect_of(area).contains(cell_centre(location.position))
                {
                    figures.push(self.figure(war, crowd, &location, Fighting::default()));
                }
            }
        }

        let by_id = figures.iter().map(|&figure| (figure.identity.id, figure));
        self.of_this_tick = by_id.collect();
        figures
    }

    fn find_rare_newcomers(&mut self, war: &War) {
        let roster = &war.world().resource::<Roster>().0;
        let newcomers = &roster[self.roster_searched..];
        self.roster_searched = roster.len();
        if !self.is_rare_regiment.contains(&true) {
            return;
        }
        for &entity in newcomers {
            if let Some(identity) = war.world().get::<Identity>(entity)
                && self.is_rare_regiment[self
                    .population
                    .index_in(Grouping::Regiment, identity.cast_id)]
            {
                self.rare_creatures.push(entity);
            }
        }
    }

    fn figure(
        &self,
        war: &War,
        crowd: &mut Crowd,
        location: &CreatureLocation,
        fighting: Fighting,
    ) -> CreatureFigure {
        let row = location.row;
        let table = crowd.tables[location.side as usize];
        let identity = table.identity[row];
        let cell = cell_centre(location.position);
        let regiment = self
            .population
            .index_in(Grouping::Regiment, identity.cast_id);
        let state = &war.regiment_states()[regiment];
        let holds = |gauge| table.value(CreatureMeasure::Gauge(gauge), row) > 0;

        let mut figure = CreatureFigure {
            identity,
            cell,
            last_cell: cell,
            life: table.life[row].0,
            life_lost: 0,
            fighting,
            facing: state.facing,
            is_routed: state.census.is_routed(),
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
    let everyone: u64 = war.regiments().map(|regiment| regiment.mustered).sum();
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
fn fighting_by_cell(war: &War, area: &Area) -> HashMap<Position, Fighting> {
    let mut by_cell = HashMap::<Position, Fighting>::new();
    war.each_blow_within(area, |blow| {
        let way = (cell_centre(blow.to) - cell_centre(blow.from)).normalized();
        let is_answered = blow.by.is_none();

        let attacker = by_cell.entry(blow.from).or_default();
        attacker.to_target = Some(way);
        attacker.shoots = is_shot(blow);
        if is_answered {
            attacker.to_attacker = Some(way);
        }

        let victim = by_cell.entry(blow.to).or_default();
        victim.to_attacker = Some(-way);
        if is_answered {
            victim.to_target = Some(-way);
        }
    });
    by_cell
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
