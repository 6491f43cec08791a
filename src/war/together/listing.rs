//! Finds who in a chunk is engaged, and gives each a target: one in contact if there is any, and
//! else one within its regiment's reach.

use bevy::math::IVec2;

use super::act::Act;
use super::pending::{Change, ChangeKind, ChunkPending};
use super::scene::ActScene;
use crate::rules::Side;
use crate::rules::lanes::{Lanes, set_lanes};
use crate::scenario::Direction;
use crate::war::facing::Bearing;
use crate::war::field::{BlockCells, cells};
use crate::war::range::Volley;
use crate::war::sorter::Sorter;

pub(super) struct ActLister<'a> {
    pub scene: &'a ActScene<'a>,
    pub side: Side,
    /// The north-west cell of the chunk.
    pub origin: IVec2,
    /// It gets the acts, without their matchups.
    pub sorter: &'a mut Sorter<Act>,
    pub pending: &'a mut ChunkPending,
}

impl ActLister<'_> {
    #[inline(always)]
    pub fn list<L: Lanes>(&mut self, lanes: L, volley: &mut Volley) {
        let Self { scene, side, .. } = *self;
        let field = scene.field;
        let chunk = self.pending.chunk;

        for bit in set_lanes(scene.blocks_in_reach(side, chunk)) {
            let block = chunk.block(bit);
            let next_to_enemy = field.next_to(side.other(), block);
            let contact = next_to_enemy[0] | next_to_enemy[1] | next_to_enemy[2] | next_to_enemy[3];
            let cells = field.held(side, block);
            let first = self.sorter.count();
            let fighting = if scene.is_contact_enough[side as usize] {
                cells & contact
            } else {
                self.list_by_regiment(BlockCells { block, cells }, contact, volley)
            };
            self.list_contacts(
                BlockCells {
                    block,
                    cells: fighting,
                },
                next_to_enemy,
            );
            scene.prefetch_actors(lanes, side, self.sorter.added_since(first));
        }
    }

    /// Lists those who shoot, and returns those who are engaged in contact.
    #[inline(always)]
    fn list_by_regiment(
        &mut self,
        creatures: BlockCells,
        contact: u64,
        volley: &mut Volley,
    ) -> u64 {
        let scene = self.scene;
        let block = creatures.block;
        let mut fighting = 0;
        for (regiment, members) in scene.field.by_regiment(self.side, creatures) {
            if scene.regiments[regiment].census.is_routed() {
                continue;
            }
            let touching = BlockCells {
                block,
                cells: members.cells & contact,
            };
            let engaged = scene.engagement.reaching(regiment, touching, 1);
            self.note_engaged(regiment, engaged);
            fighting |= engaged;

            let apart = BlockCells {
                block,
                cells: members.cells & !contact,
            };
            scene.engagement.each_shooting(
                regiment,
                apart,
                volley,
                #[inline(always)]
                |cells, nearest, volley| {
                    self.list_shots(regiment, BlockCells { block, cells }, nearest, volley)
                },
            );
        }
        fighting
    }

    #[inline(always)]
    fn note_engaged(&mut self, regiment: usize, cells: u64) {
        if !self.scene.regiments[regiment].has_engaged && cells != 0 {
            self.pending.first_engaged.push(regiment);
        }
    }

    /// Those of some engaged creatures who get to act. A stunned foe's pattern moves on all the same.
    #[inline(always)]
    fn without_stunned(&mut self, engaged: BlockCells) -> u64 {
        let scene = self.scene;
        let grid = scene.field.grid;
        let stunned = engaged.cells & scene.field.stunned[grid.word(engaged.block)];
        if self.side == Side::Array {
            for bit in set_lanes(stunned) {
                let row = scene.engagement.occupants.in_block(grid, engaged.block)[bit] as u32;
                let profile = &scene.role_of(Side::Array, row).creature.foe.profile;
                let value = profile.next_place(scene.columns.pattern_place(row)) as i32 + 1;
                let change = (Change { row, value }, true);
                self.pending
                    .changes
                    .extend((Side::Array, ChangeKind::Pattern), [change].into_iter());
            }
        }
        engaged.cells ^ stunned
    }

    /// Each tosses one coin for the axis and one for the way along it, where it has the choice.
    #[inline(always)]
    fn list_contacts(&mut self, engaged: BlockCells, next_to_enemy: [u64; 4]) {
        static BY_DIRECTION: [Act; 4] = [
            towards(Direction::East),
            towards(Direction::West),
            towards(Direction::South),
            towards(Direction::North),
        ];
        const fn towards(direction: Direction) -> Act {
            Act::aimed(
                cells::unit_step(direction),
                Bearing::along(direction.opposite()),
                1,
            )
        }

        let acting = self.without_stunned(engaged);
        if acting == 0 {
            return;
        }
        let scene = self.scene;
        let grid = scene.field.grid;
        let [east, west, south, north] = next_to_enemy;
        let mut dice = scene.contact_dice.words_at(engaged.block.0);
        let is_vertical = (south | north) & (dice.coins() | !(east | west));
        let backward = is_vertical & north | !is_vertical & west;
        let forward = is_vertical & south | !is_vertical & east;
        let is_backward = backward & (dice.coins() | !forward);

        let first_cell = cells::COUNT * grid.word(engaged.block);
        let corner = grid.corner(engaged.block) - self.origin;
        let occupants = &scene.engagement.occupants.0[..];
        let rows = scene.engagement.occupants.in_block(grid, engaged.block);
        let mut rest = acting;
        for act in self.sorter.add_blanks(acting.count_ones() as usize) {
            let bit = rest.trailing_zeros() as usize % cells::COUNT;
            rest &= rest - 1;
            let direction = ((is_vertical >> bit & 1) << 1 | is_backward >> bit & 1) as usize;
            let target = occupants
                [first_cell.wrapping_add_signed(scene.neighbours[direction][bit] as isize)];
            *act = BY_DIRECTION[direction].between(
                rows[bit] as u32,
                target as u32,
                corner + cells::offset_of(bit),
            );
        }
    }

    #[inline(always)]
    fn list_shots(&mut self, regiment: usize, engaged: BlockCells, nearest: u32, volley: &Volley) {
        self.note_engaged(regiment, engaged.cells);
        let scene = self.scene;
        let reach = scene.engagement.reaches.regiments[regiment].longest;
        let corner = scene.field.grid.corner(engaged.block);
        let rows = scene
            .engagement
            .occupants
            .in_block(scene.field.grid, engaged.block);
        let acting = self.without_stunned(engaged);
        let mut offsets = [IVec2::ZERO; _];
        volley.pick(acting, reach, scene.target_dice, &mut offsets);
        let acts = self.sorter.add_blanks(acting.count_ones() as usize);
        for (act, bit) in acts.iter_mut().zip(set_lanes(acting)) {
            let cell = corner + cells::offset_of(bit);
            let offset = offsets[bit];
            let target = scene
                .engagement
                .occupants
                .at(scene.field.grid, cell + offset);
            *act = Act::aimed(offset, Bearing::of(-offset), nearest).between(
                rows[bit] as u32,
                target,
                cell - self.origin,
            );
        }
    }
}
