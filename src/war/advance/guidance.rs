//! The way to a destination for those who can't see it.
//!
//! From afar it is what the map says. Two patches side by side make a rectangle of open ground, so
//! from the next patch on it is a straight line.

use std::sync::OnceLock;

use bevy::math::{IRect, IVec2};
use bevy::platform::collections::HashMap;

use super::guides::{Destination, Guide, Guides, Signpost, with_neighbours};
use super::pull::Pull;
use crate::rules::Side;
use crate::war::field::{Battlefield, BlockCells, Whereabouts, cells};
use crate::war::regiments::Quarry;

/// For one step of one side.
pub(super) struct Guidance<'a> {
    field: &'a Battlefield,
    side: Side,
    pub guides: &'a Guides,
    whereabouts: Whereabouts<'a>,
    /// By patch, where the enemy is now. It is looked up when someone first comes near.
    all_enemies: OnceLock<HashMap<usize, Presence>>,
    /// Likewise by regiment.
    enemy_regiments: Vec<OnceLock<HashMap<usize, Presence>>>,
}

/// The part of a destination that is in one patch.
#[derive(Clone, Copy)]
struct Presence {
    bounds: IRect,
    /// The cell of one of the enemy, for those who are within the bounds and still see nobody.
    beacon: Option<IVec2>,
}

impl<'a> Guidance<'a> {
    pub fn new(field: &'a Battlefield, side: Side, guides: &'a Guides, regiments: usize) -> Self {
        Self {
            field,
            side,
            guides,
            whereabouts: Whereabouts::new(field),
            all_enemies: OnceLock::new(),
            enemy_regiments: (0..regiments).map(|_| OnceLock::new()).collect(),
        }
    }

    /// For some creatures in one patch.
    #[inline(always)]
    pub fn pull(&self, guide: &Guide, patch: IVec2, movers: BlockCells) -> (Pull, Signpost) {
        let map = guide.map.get_or_init(|| self.draw_map(guide.destination));
        let signpost = map[self.guides.patches.partition.index(patch)];
        if signpost.is_near
            && let Some(aim) = self.aim_nearby(guide.destination, patch, movers)
        {
            return (Pull::towards(aim, self.field.grid, movers), signpost);
        }
        (Pull::along(signpost.way(), movers.cells), signpost)
    }

    fn draw_map(&self, destination: Destination) -> Vec<Signpost> {
        let partition = &self.guides.patches.partition;
        let goals: Vec<usize> = match destination {
            Destination::Enemy(quarry) => self.presences(quarry).keys().copied().collect(),
            Destination::AwayFromEnemy => {
                self.presences(Quarry::AnyEnemy).keys().copied().collect()
            }
            Destination::Ground(ground) => {
                let patches = partition.parts_within(ground);
                patches.map(|patch| partition.index(patch)).collect()
            }
        };
        self.guides.draw_map(self.side, destination, &goals)
    }

    /// What is nearest of the destination in a patch and the four beside it. Its own comes first.
    fn aim_nearby(
        &self,
        destination: Destination,
        patch: IVec2,
        movers: BlockCells,
    ) -> Option<IRect> {
        let grid = self.field.grid;
        if let Some(Presence { bounds, beacon }) = self.presence(destination, patch) {
            let are_inside = movers.cells & grid.cells_within(movers.block, bounds) != 0;
            return match beacon {
                Some(beacon) if are_inside => Some(IRect::from_corners(beacon, beacon)),
                _ => Some(bounds),
            };
        }

        // In half cells. The seed settles a tie, and alike for the whole block.
        let centre = 2 * grid.corner(movers.block) + cells::SIDE - 1;
        let distance = |aim: &IRect| {
            let offset = centre.clamp(2 * aim.min, 2 * aim.max) - centre;
            let tie = self
                .guides
                .ties
                .words_at(self.guides.patches.partition.part_at(aim.min))
                .roll(1 << 16);
            (offset.as_i64vec2().length_squared(), tie)
        };
        let neighbours = with_neighbours(patch).into_iter().skip(1);
        let presences = neighbours.filter_map(|patch| self.presence(destination, patch));
        presences
            .map(|presence| presence.bounds)
            .min_by_key(distance)
    }

    fn presence(&self, destination: Destination, patch: IVec2) -> Option<Presence> {
        let patches = &self.guides.patches;
        if !patches.is_open(patch) {
            return None;
        }
        match destination {
            Destination::Enemy(quarry) => self
                .presences(quarry)
                .get(&patches.partition.index(patch))
                .copied(),
            Destination::Ground(ground) => {
                let IRect { min, max } = patches.partition.rectangle(patch);
                let bounds = IRect {
                    min: min.max(ground.min),
                    max: max.min(ground.max),
                };
                let beacon = None;
                bounds
                    .min
                    .cmple(bounds.max)
                    .all()
                    .then_some(Presence { bounds, beacon })
            }
            Destination::AwayFromEnemy => None,
        }
    }

    fn presences(&self, quarry: Quarry) -> &HashMap<usize, Presence> {
        let enemy = self.side.other();
        match quarry {
            Quarry::AnyEnemy => self
                .all_enemies
                .get_or_init(|| self.by_patch(self.field.creatures(enemy))),
            Quarry::Regiment(regiment) => self.enemy_regiments[regiment].get_or_init(|| {
                self.by_patch(self.whereabouts.members(enemy, regiment).iter().copied())
            }),
        }
    }

    fn by_patch(&self, creatures: impl Iterator<Item = BlockCells>) -> HashMap<usize, Presence> {
        let grid = self.field.grid;
        let partition = &self.guides.patches.partition;
        // The seed picks the beacon's block, since the first would always lie to the north.
        let rank = |cell: IVec2| {
            self.guides
                .ties
                .words_at(grid.block_of(cell).0)
                .roll(1 << 30)
        };

        let mut presences = HashMap::<usize, Presence>::new();
        for (patch, some) in creatures.flat_map(|creatures| partition.split(grid, creatures)) {
            let bounds = grid.bounds(some);
            let cell =
                grid.corner(some.block) + cells::offset_of(some.cells.trailing_zeros() as usize);
            let beacon = Some(cell);
            let presence = presences
                .entry(partition.index(patch))
                .or_insert(Presence { bounds, beacon });
            presence.bounds = presence.bounds.union(bounds);
            if presence
                .beacon
                .is_some_and(|known| rank(cell) < rank(known))
            {
                presence.beacon = beacon;
            }
        }
        presences
    }
}
