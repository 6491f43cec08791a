//! Who is left: in all, by regiment, and on each island of the terrain.

use bevy::prelude::*;
use serde::Serialize;

use super::Position;
use crate::rules::Side;
use crate::scenario::Armies;
use crate::scenario::terrain::Terrain;

/// The side that is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    /// Every array is empty.
    Heroes,
    /// Every hero is dead.
    Arrays,
}

/// A war's numbers so far.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The ticks played.
    pub tick: u64,
    /// The heroes still standing.
    pub heroes: u64,
    /// The arrays still standing.
    pub arrays: u64,
    /// The creatures left in those arrays.
    pub foes: u64,
    /// The turns fought.
    pub turns: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RegimentCensus {
    pub name: String,
    pub side: Side,
    /// This and `lost` count heroes, or arrays.
    pub mustered: u64,
    pub lost: u64,
    /// An array loses many.
    pub creatures_lost: u64,
}

impl RegimentCensus {
    pub fn standing(&self) -> u64 {
        self.mustered - self.lost
    }
}

/// By [`Side`].
#[derive(Resource)]
pub(super) struct Regiments(pub [Vec<RegimentCensus>; 2]);

impl Regiments {
    pub fn new(armies: &Armies) -> Self {
        Self(Side::BOTH.map(|side| {
            let regiments = armies.regiments[side as usize]
                .iter()
                .map(|regiment| (regiment.name.text.clone(), regiment.count));
            regiments
                .map(|(name, mustered)| RegimentCensus {
                    name,
                    side,
                    mustered,
                    lost: 0,
                    creatures_lost: 0,
                })
                .collect()
        }))
    }
}

/// The stretches of ground that terrain keeps apart. Nobody ever leaves one.
#[derive(Resource)]
pub(super) struct Islands {
    of_tile: Vec<usize>,
    /// By island, and then by [`Side`].
    standing: Vec<[u32; 2]>,
    contested: usize,
}

impl Islands {
    /// `None` where all of the open ground is joined.
    pub fn new(terrain: &Terrain) -> Option<Self> {
        let of_tile = terrain.islands();
        let mut open = of_tile
            .iter()
            .zip(&terrain.tiles)
            .filter(|(_, tile)| tile.is_open())
            .map(|(&island, _)| island);
        let is_divided = open
            .next()
            .is_some_and(|first| open.any(|island| island != first));
        is_divided.then(|| Self {
            standing: vec![[0; 2]; of_tile.len()],
            of_tile,
            contested: 0,
        })
    }

    pub fn count(&mut self, terrain: &Terrain, side: Side, at: Position, change: i32) {
        let standing =
            &mut self.standing[self.of_tile[terrain.index_at([at.x, at.y].map(u32::from))]];
        self.contested -= usize::from(!standing.contains(&0));
        standing[side as usize] = standing[side as usize].wrapping_add_signed(change);
        self.contested += usize::from(!standing.contains(&0));
    }

    pub fn keep_sides_apart(&self) -> bool {
        self.contested == 0
    }
}
