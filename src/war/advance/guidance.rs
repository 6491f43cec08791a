//! The way to a destination for those who can't see it.
//!
//! From afar it is what the map says. Two patches side by side make a rectangle of open ground, so
//! from the next patch on it is a straight line.

use bevy::math::{IRect, IVec2};

use super::guides::{Guide, Guides, MarchDestination, Signpost, with_neighbours};
use crate::rules::Side;
use crate::war::field::{Battlefield, BlockCells, Whereabouts, cells};
use crate::war::regiments::Quarry;

/// For one step of one side.
pub(super) struct Guidance<'a> {
    field: &'a Battlefield,
    side: Side,
    pub guides: &'a Guides,
    whereabouts: Whereabouts<'a>,
}

/// The part of a destination that is in one patch.
#[derive(Clone, Copy)]
struct Presence {
    bounds: IRect,
    /// The cell of one of the enemy, for those who are within the bounds and still see nobody.
    beacon: Option<IVec2>,
}

/// What has last been found of destinations in patches, since the blocks of a patch ask the same.
#[derive(Default)]
pub(super) struct NearbyAims(Vec<(MarchDestination, IVec2, Option<Presence>)>);

impl NearbyAims {
    const MAX_KEPT: usize = 32;

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<'a> Guidance<'a> {
    pub fn new(field: &'a Battlefield, side: Side, guides: &'a Guides) -> Self {
        Self {
            field,
            side,
            guides,
            whereabouts: Whereabouts::new(field),
        }
    }

    #[inline(always)]
    pub fn signpost(&self, guide: &Guide, patch: IVec2) -> Signpost {
        let map = guide.map.get_or_init(|| self.draw_map(guide.destination));
        map[self.guides.patches.partition.index(patch)]
    }

    fn draw_map(&self, destination: MarchDestination) -> Vec<Signpost> {
        let partition = &self.guides.patches.partition;
        let enemy = self.side.other();
        let mut is_goal = vec![false; partition.count()];
        let mut mark = |patch| is_goal[partition.index(patch)] = true;
        let mark_all = |some| {
            partition
                .split(self.field.grid, some)
                .for_each(|(patch, _)| mark(patch))
        };
        match destination {
            MarchDestination::Ground(ground) => partition.parts_within(ground).for_each(mark),
            MarchDestination::Enemy(Quarry::Regiment(regiment)) => {
                self.whereabouts
                    .members(enemy, regiment)
                    .iter()
                    .copied()
                    .for_each(mark_all);
            }
            MarchDestination::Enemy(Quarry::AnyEnemy) | MarchDestination::AwayFromEnemy => {
                self.field.creatures(enemy).for_each(mark_all)
            }
        }
        let goals: Vec<usize> = (0..is_goal.len()).filter(|&index| is_goal[index]).collect();
        self.guides.draw_map(self.side, destination, &goals)
    }

    /// What is nearest of the destination in a patch and the four beside it. Its own comes first.
    pub fn aim_nearby(
        &self,
        destination: MarchDestination,
        patch: IVec2,
        movers: BlockCells,
        known: &mut NearbyAims,
    ) -> Option<IRect> {
        let grid = self.field.grid;
        let mut presence_in = |patch: IVec2| {
            if let Some(&(_, _, presence)) = known
                .0
                .iter()
                .rfind(|known| known.1 == patch && known.0 == destination)
            {
                return presence;
            }
            if known.0.len() == NearbyAims::MAX_KEPT {
                known.clear();
            }
            let presence = self.presence(destination, patch);
            known.0.push((destination, patch, presence));
            presence
        };

        if let Some(Presence { bounds, beacon }) = presence_in(patch) {
            let are_inside = movers.cells & grid.cells_within(movers.block, bounds) != 0;
            return match beacon {
                Some(beacon) if are_inside => Some(IRect::from_corners(beacon, beacon)),
                _ => Some(bounds),
            };
        }

        // In half cells.
        let centre = 2 * grid.corner(movers.block) + cells::SIDE - 1;
        let distance = |(patch, aim): &(IVec2, IRect)| {
            let offset = centre.clamp(2 * aim.min, 2 * aim.max) - centre;
            (offset.as_i64vec2().length_squared(), self.lot_of(*patch))
        };
        let neighbours = with_neighbours(patch).into_iter().skip(1);
        let aims = neighbours.filter_map(|patch| Some((patch, presence_in(patch)?.bounds)));
        aims.min_by_key(distance).map(|(_, aim)| aim)
    }

    /// What settles a tie between patches or blocks, where taking the first would favour the north.
    fn lot_of(&self, place: IVec2) -> u32 {
        self.guides.ties.words_at(place).roll(1 << 30)
    }

    fn presence(&self, destination: MarchDestination, patch: IVec2) -> Option<Presence> {
        let patches = &self.guides.patches;
        if !patches.is_open(patch) {
            return None;
        }
        let rectangle = patches.partition.rectangle(patch);
        match destination {
            MarchDestination::Enemy(quarry) => self.presence_of(quarry, rectangle),
            MarchDestination::Ground(ground) => {
                let bounds = IRect {
                    min: rectangle.min.max(ground.min),
                    max: rectangle.max.min(ground.max),
                };
                let beacon = None;
                bounds
                    .min
                    .cmple(bounds.max)
                    .all()
                    .then_some(Presence { bounds, beacon })
            }
            MarchDestination::AwayFromEnemy => None,
        }
    }

    fn presence_of(&self, quarry: Quarry, rectangle: IRect) -> Option<Presence> {
        let grid = self.field.grid;
        let enemy = self.side.other();
        let mut found: Option<(IRect, BlockCells)> = None;
        for mut some in self.field.creatures_within(enemy, rectangle) {
            if let Quarry::Regiment(regiment) = quarry {
                some.cells &= self.field.members(enemy, regiment, some.block);
            }
            if some.cells != 0 {
                let (bounds, picked) = found.get_or_insert((grid.bounds(some), some));
                *bounds = bounds.union(grid.bounds(some));
                if self.lot_of(some.block.0) < self.lot_of(picked.block.0) {
                    *picked = some;
                }
            }
        }
        let (bounds, picked) = found?;
        let beacon =
            grid.corner(picked.block) + cells::offset_of(picked.cells.trailing_zeros() as usize);
        Some(Presence {
            bounds,
            beacon: Some(beacon),
        })
    }
}
