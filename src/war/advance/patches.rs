//! The coarse map over which ways are found. Each of its *patches* is all one kind of ground.

use bevy::math::IVec2;

use crate::scenario::terrain::Tile;
use crate::war::field::{Battlefield, Partition, cells};

/// Finding ways should cost little beside moving the creatures, so a small war has few patches.
const CREATURES_A_PATCH: u64 = 4;
const MIN_PATCHES: u64 = 256;
const MAX_PATCHES: u64 = 4_096;
/// Of all the maps that a war may need at once, unless its terrain forces more.
const MAX_PATCHES_OF_ALL_MAPS: u64 = 1_000_000;

pub(super) struct Patches {
    pub partition: Partition,
    /// The side of a patch that no tile cuts short.
    pub side: i32,
    /// By patch, as are `slows`.
    pub tiles: Vec<Tile>,
    pub slows: Vec<f32>,
}

impl Patches {
    pub fn new(field: &Battlefield, creatures: u64, regiments: usize) -> Self {
        let count = (creatures / CREATURES_A_PATCH)
            .clamp(MIN_PATCHES, MAX_PATCHES)
            .min(MAX_PATCHES_OF_ALL_MAPS / regiments as u64);
        let cells_a_patch = field.grid.size.as_u64vec2().element_product() / count;
        let side = (cells_a_patch.isqrt() as i32).max(cells::SIDE);
        let partition = Partition::new([0, 1].map(|axis| edges_along(field, axis, side)));

        let corners =
            (0..partition.count()).map(|index| partition.rectangle(partition.part(index)).min);
        let tiles: Vec<Tile> = corners.map(|corner| field.tile_at(corner)).collect();
        let slow_of = |&tile: &Tile| field.terrain.kind_of(tile).map_or(1, |kind| kind.slow) as f32;
        Self {
            partition,
            side,
            slows: tiles.iter().map(slow_of).collect(),
            tiles,
        }
    }

    #[inline(always)]
    pub fn is_open(&self, patch: IVec2) -> bool {
        self.partition.has(patch) && self.tiles[self.partition.index(patch)].is_open()
    }
}

/// Cuts where the ground changes, and between those at the edges of blocks, so that most blocks lie
/// in one patch.
fn edges_along(field: &Battlefield, axis: usize, side: i32) -> Vec<i32> {
    let tiles = &field.tiles;
    let along = IVec2::AXES[axis];
    let across = IVec2::AXES[1 - axis];
    let tile = |part: IVec2| field.terrain.tiles[tiles.index(part)];
    let is_like_last = |line: i32| {
        let mut parts = (0..tiles.counts()[1 - axis]).map(|place| line * along + place * across);
        parts.all(|part| tile(part) == tile(part - along))
    };
    let changes = (1..tiles.counts()[axis]).filter(|&line| !is_like_last(line));
    let ends = changes.map(|line| tiles.rectangle(line * along).min[axis]);

    let mut edges = vec![0];
    let mut start = 0;
    for end in ends.chain([field.grid.size[axis]]) {
        let length = i64::from(end - start);
        let parts = (length + i64::from(side) - 1) / i64::from(side);
        for part in 1..parts {
            let even_cut = start + (length * part / parts) as i32;
            let cut = field.grid.nearest_block_edge(axis, even_cut);
            if edges.last() < Some(&cut) && cut < end {
                edges.push(cut);
            }
        }
        edges.push(end);
        start = end;
    }
    edges
}
