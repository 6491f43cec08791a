//! Who is engaged: it has an enemy within the range of an attack that it can play.

use bevy::math::IVec2;

use super::reach::Reaches;
use super::sight_lines::SightLines;
use super::volley::Volley;
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::war::columns::Columns;
use crate::war::dice::CellDice;
use crate::war::field::{Battlefield, Block, BlockCells, Occupants, cells};
use crate::war::war_tables::WarTables;

#[derive(Clone, Copy)]
pub struct Engagement<'a> {
    pub field: &'a Battlefield,
    pub occupants: &'a Occupants,
    pub columns: &'a Columns<'a>,
    pub war_tables: &'a WarTables,
    pub reaches: &'a Reaches,
    pub sight_lines: &'a SightLines,
}

impl Engagement<'_> {
    /// Those of some members of a regiment who can strike at a distance.
    #[inline(always)]
    pub fn reaching(&self, regiment: usize, members: BlockCells, distance: u32) -> u64 {
        let reach = &self.reaches.regiments[regiment];
        if reach.is_fixed {
            return if distance <= reach.longest {
                members.cells
            } else {
                0
            };
        }

        let table = self.columns.of(self.war_tables.side_of(regiment));
        let rows = self.occupants.in_block(self.field.grid, members.block);
        let mut reaching = 0;
        for bit in set_lanes(members.cells) {
            let reach = self
                .reaches
                .of_creature(self.war_tables, table, rows[bit] as u32);
            reaching |= u64::from(distance <= reach) << bit;
        }
        reaching
    }

    /// Visits those who are engaged, of some members of a regiment who aren't in contact. They come
    /// in groups, each with its distance to the nearest enemy that it can see, and with its targets.
    #[inline(always)]
    pub fn each_shooting(
        &self,
        regiment: usize,
        mut members: BlockCells,
        volley: &mut Volley,
        mut visit: impl FnMut(u64, u32, &Volley),
    ) {
        let reach = &self.reaches.regiments[regiment];
        let enemy = self.war_tables.side_of(regiment).other();
        let block = members.block;
        while reach.longest > 1 && members.cells != 0 {
            let (mut farther, view) = self.sight_lines.take_alike(self.field, &mut members);
            volley.gather(self.field, enemy, block, reach.longest, view);
            for &distance in &reach.distances {
                let cells = volley.within(farther, distance);
                farther ^= cells;
                let engaged = self.reaching(regiment, BlockCells { block, cells }, distance);
                if engaged != 0 {
                    visit(engaged, distance, volley);
                }
                if farther == 0 {
                    break;
                }
            }
        }
    }

    /// All whom [`Self::each_shooting`] would visit.
    #[inline(always)]
    pub fn shooting(&self, regiment: usize, members: BlockCells, volley: &mut Volley) -> u64 {
        let reach = &self.reaches.regiments[regiment];
        let enemy = self.war_tables.side_of(regiment).other();
        // Where the enemy is thick, one look is enough.
        if reach.is_fixed
            && !self.sight_lines.can_hide()
            && has_block_in_range(self.field, enemy, members.block, reach.longest)
        {
            return members.cells;
        }
        let mut shooting = 0;
        self.each_shooting(
            regiment,
            members,
            volley,
            #[inline(always)]
            |cells, _, _| shooting |= cells,
        );
        shooting
    }

    /// The offset from one shooter to a target within a range, in which it is known to have one.
    pub fn pick_alone(
        &self,
        side: Side,
        cell: IVec2,
        range: u32,
        volley: &mut Volley,
        dice: CellDice,
    ) -> IVec2 {
        let mut shooter = self.field.grid.locate(cell);
        let (cells, view) = self.sight_lines.take_alike(self.field, &mut shooter);
        volley.gather(self.field, side.other(), shooter.block, range, view);
        let mut offsets = [IVec2::ZERO; _];
        volley.pick(cells, range, dice, &mut offsets);
        offsets[cells.trailing_zeros() as usize]
    }
}

/// Whether a side holds a block, or one beside it, that is wholly within a range of all of that block.
#[inline(always)]
fn has_block_in_range(field: &Battlefield, side: Side, block: Block, range: u32) -> bool {
    let covers =
        |blocks: IVec2| (cells::SIDE * (blocks + 1) - 1).length_squared() <= range.pow(2) as i32;
    let held = |step: IVec2| field.held(side, Block(block.0 + step));
    let beside = held(IVec2::X) | held(IVec2::NEG_X) | held(IVec2::Y) | held(IVec2::NEG_Y);
    (covers(IVec2::ZERO) && held(IVec2::ZERO) != 0) || (covers(IVec2::X) && beside != 0)
}
