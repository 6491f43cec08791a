//! When each creature came, how it left, and who killed it. Saved wars store these types.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::casualties::{Casualties, Fate};
use super::census::Census;
use super::components::{CreatureRef, Position};
use super::queries::{CreatureQueries, PositionQueries};
use crate::rules::Side;

/// Both lists only grow, so the lives of an earlier tick are their beginnings.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Lives {
    /// By id.
    pub arrivals: Vec<CreatureArrival>,
    /// In the order of the ticks.
    pub departures: Vec<CreatureDeparture>,
    /// By id. An array has those of all its foes.
    pub kills: Vec<u32>,
}

/// A hero, or a whole array, comes onto the field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CreatureArrival {
    pub tick: u64,
    pub cast_id: u32,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CreatureDeparture {
    /// It is gone once so many ticks have been played.
    pub tick: u64,
    pub who: CreatureRef,
    pub position: Position,
    pub cause: Leaving,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Leaving {
    /// An edit is no killer.
    Killed(Option<CreatureRef>),
    /// A head takes the rest of its array with it.
    Fled,
}

impl CreatureDeparture {
    pub fn killer(&self) -> Option<CreatureRef> {
        match self.cause {
            Leaving::Killed(killer) => killer,
            Leaving::Fled => None,
        }
    }
}

impl Lives {
    /// Every killer must have an arrival.
    pub(super) fn new(arrivals: Vec<CreatureArrival>, departures: Vec<CreatureDeparture>) -> Self {
        let mut lives = Self {
            kills: vec![0; arrivals.len()],
            arrivals,
            departures,
        };
        lives.count_kills_from(0);
        lives
    }

    /// The ids with most kills, and their kills. The best come first.
    #[cfg(feature = "gui")]
    pub fn top_killers(&self, count: usize) -> Vec<(crate::battle::CreatureId, u32)> {
        let mut best = Vec::with_capacity(count + 1);
        let mut to_beat = 0;
        for (id, &kills) in (0..).zip(&self.kills) {
            if kills > to_beat {
                let rank = best.partition_point(|&(_, more)| more >= kills);
                best.insert(rank, (crate::battle::CreatureId(id), kills));
                best.truncate(count);
                if best.len() == count {
                    to_beat = best.last().map_or(u32::MAX, |&(_, fewest)| fewest);
                }
            }
        }
        best
    }

    /// `newcomers` have the next ids, and each comes with its cast id.
    pub(super) fn note_arrivals(&mut self, tick: u64, newcomers: &[(Position, u32)]) {
        let arrival = |&(position, cast_id): &(Position, u32)| CreatureArrival {
            tick,
            cast_id,
            position,
        };
        self.arrivals.extend(newcomers.iter().map(arrival));
        self.kills.resize(self.arrivals.len(), 0);
    }

    fn count_kills_from(&mut self, first_departure: usize) {
        let departures = self.departures[first_departure..].iter();
        for killer in departures.filter_map(CreatureDeparture::killer) {
            self.kills[killer.id.0 as usize] += 1;
        }
    }
}

/// Notes the casualties while their rows are still theirs.
pub(super) fn note_departures<const IS_WITHIN_A_TICK: bool>(
    In(()): In<()>,
    casualties: Res<Casualties>,
    census: Res<Census>,
    lives: Option<ResMut<Lives>>,
    mut creatures: CreatureQueries,
    mut positions: PositionQueries,
) {
    let Some(mut lives) = lives else {
        return;
    };
    let columns = creatures.columns();
    let positions = positions.columns();
    let departure = |side: Side, row: u32, cause| CreatureDeparture {
        tick: census.tick + u64::from(IS_WITHIN_A_TICK),
        who: columns.creature(side, row),
        position: positions[side as usize][row as usize],
        cause,
    };

    let first = lives.departures.len();
    let departures = &mut lives.departures;
    for &(row, killer) in &casualties.dead_heroes {
        departures.push(departure(Side::Hero, row, Leaving::Killed(killer)));
    }
    for kill in &casualties.kills {
        let mut death = departure(Side::Array, kill.row, Leaving::Killed(kill.killer));
        death.who.place = kill.place;
        departures.push(death);
    }
    for side in Side::BOTH {
        for leaver in &casualties.leavers[side as usize] {
            if matches!(leaver.fate, Fate::Fled { .. }) {
                departures.push(departure(side, leaver.row, Leaving::Fled));
            }
        }
    }

    // They come in an order that hangs on the width of the vectors.
    departures[first..].sort_unstable_by_key(|departure| departure.who);
    lives.count_kills_from(first);
}
