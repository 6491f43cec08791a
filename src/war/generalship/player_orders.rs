//! What a player's click comes to: a regiment's new orders, and where each of several marches.

use bevy::math::Vec2;

use crate::scenario::terrain::Terrain;
use crate::scenario::{Order, OrderTask};
use crate::war::edit::WarEdit;

/// A regiment gathers on one and a half cells a creature, and this leaves a lane beside it.
const CELLS_A_CREATURE: f32 = 1.8;

/// A regiment that has done as it was told holds, where one in a file would attack.
pub(crate) fn order_edit(regiment: usize, task: OrderTask, is_queued: bool) -> WarEdit {
    let plain = |task| Order { task, until: None };
    let order = plain(task);
    if is_queued {
        return WarEdit::QueueOrder { regiment, order };
    }

    let mut orders = vec![order];
    if !order.is_endless() {
        orders.push(plain(OrderTask::Hold));
    }
    WarEdit::Orders { regiment, orders }
}

/// A cell for each regiment, so that they stand side by side round `goal` and no two routes cross.
///
/// Each is given by where it sets out from and its number. One whose place in the line is not to be
/// had makes for `goal` itself, and so do all if that is not open.
pub(crate) fn line_abreast(
    terrain: &Terrain,
    regiments: &[([f32; 2], u64)],
    goal: [u32; 2],
) -> Vec<[u32; 2]> {
    let mut cells = vec![goal; regiments.len()];
    let Some(goal_tile) = open_tile(terrain, goal) else {
        return cells;
    };

    let middle = Vec2::from(goal.map(|coordinate| coordinate as f32 + 0.5));
    let start = |index: usize| Vec2::from(regiments[index].0);
    let mean_start = (0..regiments.len()).map(start).sum::<Vec2>() / regiments.len() as f32;
    let way = middle - mean_start;
    // Regiments face along an axis, so their line runs along the other.
    let along = if way.x.abs() >= way.y.abs() {
        Vec2::Y
    } else {
        Vec2::X
    };

    let mut in_line: Vec<usize> = (0..regiments.len()).collect();
    in_line.sort_by(|&one, &other| start(one).dot(along).total_cmp(&start(other).dot(along)));
    let width = |index: usize| (CELLS_A_CREATURE * regiments[index].1 as f32).sqrt();
    let mut edge = -(0..regiments.len()).map(width).sum::<f32>() / 2.0;
    let islands = terrain.islands();
    for index in in_line {
        let place = middle + along * (edge + width(index) / 2.0);
        edge += width(index);
        let cell = place.as_uvec2().to_array();
        if open_tile(terrain, cell).is_some_and(|tile| islands[tile] == islands[goal_tile]) {
            cells[index] = cell;
        }
    }
    cells
}

fn open_tile(terrain: &Terrain, cell: [u32; 2]) -> Option<usize> {
    let [width, height] = terrain.size();
    if cell[0] >= width || cell[1] >= height {
        return None;
    }
    let tile = terrain.index_at(cell);
    terrain.tiles[tile].is_open().then_some(tile)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::terrain::Tile;

    const SOUTH_THEN_NORTH: [([f32; 2], u64); 2] = [([10.0, 70.0], 500), ([10.0, 30.0], 500)];

    #[test]
    fn regiments_that_march_together_keep_their_order_in_the_line() {
        let meadow = Terrain::bare([100, 100]);
        let cells = line_abreast(&meadow, &SOUTH_THEN_NORTH, [80, 50]);
        assert_eq!(cells, [[80, 65], [80, 35]]);
        let alone = line_abreast(&meadow, &SOUTH_THEN_NORTH[..1], [80, 50]);
        assert_eq!(alone, [[80, 50]]);
    }

    #[test]
    fn none_is_sent_into_water() {
        let tiles = vec![Tile::Ground, Tile::Ground, Tile::Water];
        let shore = Terrain::stretched(tiles, [1, 3], [100, 90]);
        let cells = line_abreast(&shore, &SOUTH_THEN_NORTH, [80, 50]);
        assert_eq!(cells, [[80, 50], [80, 35]]);
    }
}
