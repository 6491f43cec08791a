//! The creatures that are drawn one by one: all of a close view, and at any zoom the few of a small regiment.

use std::collections::HashMap;

use bevy::prelude::Entity;
use egui::{Pos2, Vec2};

use super::super::lens::{centre, rect_of};
use super::crowd::Crowd;
use crate::battle::{CreatureId, Gauge, Identity};
use crate::rules::Side;
use crate::scenario::terrain::Area;
use crate::survey::{Grouping, Measure, Population, Table};
use crate::war::{Position, War};

/// A regiment is drawn as figures from afar if it is one in so many of all creatures, or fewer.
const RARITY: u64 = 100;
const MOST_CHAMPIONS: u64 = 60;

#[derive(Clone, Copy)]
pub struct Soldier {
    pub who: Identity,
    pub at: Pos2,
    /// Where it stood when it was last seen.
    pub from: Pos2,
    pub life: i32,
    /// The life that it has lost since.
    pub loss: i32,
    /// Towards the enemy that it fights.
    pub enemy: Option<Vec2>,
    pub faces_east: bool,
    /// Guard, poison and stun.
    pub conditions: [bool; 3],
    pub is_lit: bool,
    pub is_champion: bool,
}

pub struct Figures {
    champions: Vec<Entity>,
    /// By regiment.
    is_champion: Vec<bool>,
    /// Those of an earlier tick, and those of this one.
    seen: [HashMap<CreatureId, Soldier>; 2],
    tick: u64,
}

impl Figures {
    pub fn new(war: &War, population: &Population) -> Self {
        let (everyone, mut places) = (war.census().heroes + war.census().arrays, MOST_CHAMPIONS);
        let admit = |count: u64| {
            let is_admitted = count * RARITY <= everyone && count <= places;
            places -= if is_admitted { count } else { 0 };
            is_admitted
        };
        let is_champion: Vec<bool> = war
            .regiments()
            .map(|regiment| regiment.mustered)
            .map(admit)
            .collect();
        let creatures = Table::by_side(war.world())
            .into_iter()
            .flat_map(|table| table.entities.iter().zip(table.identity));
        let champions = creatures
            .filter(|(_, who)| is_champion[population.index_in(Grouping::Regiment, who.role)]);
        Self {
            champions: champions.map(|(&entity, _)| entity).collect(),
            is_champion,
            seen: Default::default(),
            tick: 0,
        }
    }

    /// From north to south.
    pub fn within(
        &mut self,
        war: &War,
        population: &Population,
        crowd: &mut Crowd,
        area: &Area,
        is_close: bool,
    ) -> Vec<Soldier> {
        if std::mem::replace(&mut self.tick, war.census().tick) != self.tick {
            self.seen.swap(0, 1);
        }
        let (mut places, mut enemies) = (Vec::new(), HashMap::new());
        if is_close {
            war.each_within(area, |at, side, row| places.push((at, side, row)));
            war.each_blow_within(
                area,
                || u64::MAX,
                |[hero, array]| {
                    enemies.extend([
                        (hero, centre(array) - centre(hero)),
                        (array, centre(hero) - centre(array)),
                    ]);
                },
            );
        } else {
            let champions = self
                .champions
                .iter()
                .filter_map(|&entity| war.world().get_entity(entity).ok());
            let place = |it: bevy::prelude::EntityRef| {
                Some((
                    *it.get::<Position>()?,
                    it.get::<Identity>()?.side(),
                    it.location().table_row.index(),
                ))
            };
            places.extend(
                champions
                    .filter_map(place)
                    .filter(|&(at, ..)| rect_of(area).contains(centre(at))),
            );
        }
        let soldier = |(cell, side, row): (Position, Side, usize)| {
            let (table, at, enemy) = (
                crowd.tables[side as usize],
                centre(cell),
                enemies.get(&cell).copied(),
            );
            let (who, life) = (table.identity[row], table.life[row].0);
            let before = self.seen[0].get(&who.id);
            let from = before
                .map(|before| before.at)
                .filter(|from| from.distance(at) < 4.0)
                .unwrap_or(at);
            let heading = enemy.unwrap_or(at - from).x;
            Soldier {
                who,
                at,
                from,
                life,
                loss: before
                    .map_or(0, |before| {
                        if before.who == who {
                            before.life - life
                        } else {
                            before.life
                        }
                    })
                    .max(0),
                enemy,
                faces_east: if heading == 0.0 {
                    before.map_or(side == Side::Hero, |before| before.faces_east)
                } else {
                    heading > 0.0
                },
                conditions: [Gauge::Guard, Gauge::Poison, Gauge::Stun]
                    .map(|gauge| table.value(Measure::Gauge(gauge), row) > 0),
                is_lit: crowd.is_lit(at, side, row),
                is_champion: self.is_champion[population.index_in(Grouping::Regiment, who.role)],
            }
        };
        let soldiers: Vec<Soldier> = places.into_iter().map(soldier).collect();
        self.seen[1] = soldiers
            .iter()
            .map(|&soldier| (soldier.who.id, soldier))
            .collect();
        soldiers
    }
}
