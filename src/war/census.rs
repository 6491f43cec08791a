//! Who is left: in all, by regiment, and on each island of the terrain.

use bevy::prelude::*;
use serde::Serialize;

use super::components::Position;
use crate::rules::Side;
use crate::scenario::terrain::Terrain;
use crate::scenario::{Armies, Regiment};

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

impl Census {
    pub(super) fn at_start(armies: &Armies) -> Self {
        let mut foes = 0;
        for regiment in &armies.regiments[Side::Array as usize] {
            for group in &regiment.groups {
                foes += regiment.count * u64::from(group.count);
            }
        }

        let [heroes, arrays] = armies.counts();
        Self {
            tick: 0,
            heroes,
            arrays,
            foes,
            turns: 0,
        }
    }

    pub(super) fn standing_mut(&mut self, side: Side) -> &mut u64 {
        match side {
            Side::Hero => &mut self.heroes,
            Side::Array => &mut self.arrays,
        }
    }
}

/// One regiment's numbers, named as the JSON report names them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RegimentCensus {
    pub name: String,
    pub side: Side,
    /// The heroes, or arrays, that it started with.
    pub mustered: u64,
    /// Those of them that are dead, or empty.
    pub lost: u64,
    /// This counts every creature of an array.
    pub creatures_lost: u64,
}

impl RegimentCensus {
    fn at_start(regiment: &Regiment, side: Side) -> Self {
        Self {
            name: regiment.name.text.clone(),
            side,
            mustered: regiment.count,
            lost: 0,
            creatures_lost: 0,
        }
    }

    pub fn standing(&self) -> u64 {
        self.mustered - self.lost
    }
}

/// By [`Side`].
#[derive(Resource)]
pub(super) struct Regiments(pub [Vec<RegimentCensus>; 2]);

impl Regiments {
    pub fn new(armies: &Armies) -> Self {
        let mut by_side = [Vec::new(), Vec::new()];
        for (side, regiment) in armies.all() {
            by_side[side as usize].push(RegimentCensus::at_start(regiment, side));
        }
        Self(by_side)
    }
}

/// The stretches of ground that terrain keeps apart. Nobody ever leaves one.
#[derive(Resource)]
pub(super) struct Islands {
    island_of_tile: Vec<usize>,
    /// By island, and then by [`Side`].
    standing: Vec<[u32; 2]>,
    /// The number of islands on which both sides stand.
    contested: usize,
}

impl Islands {
    /// With nobody on them. `None` where all of the open ground is joined.
    pub fn new(terrain: &Terrain) -> Option<Self> {
        let island_of_tile = terrain.islands();
        let open_tiles = (0..terrain.tiles.len()).filter(|&tile| terrain.tiles[tile].is_open());
        let mut islands = open_tiles.map(|tile| island_of_tile[tile]);
        let first_island = islands.next()?;
        if islands.all(|island| island == first_island) {
            return None;
        }

        Some(Self {
            standing: vec![[0; 2]; island_of_tile.len()],
            island_of_tile,
            contested: 0,
        })
    }

    /// Changes the number of a side's creatures on the island that holds a cell.
    pub fn add(&mut self, terrain: &Terrain, side: Side, position: Position, change: i32) {
        let tile = terrain.index_at([position.x.into(), position.y.into()]);
        let standing = &mut self.standing[self.island_of_tile[tile]];
        let was_contested = !standing.contains(&0);

        let count = standing[side as usize].checked_add_signed(change);
        standing[side as usize] = count.expect("a creature dies on the island where it started");

        let is_contested = !standing.contains(&0);
        self.contested += usize::from(is_contested);
        self.contested -= usize::from(was_contested);
    }

    pub fn keep_sides_apart(&self) -> bool {
        self.contested == 0
    }
}
