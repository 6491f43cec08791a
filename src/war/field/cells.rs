//! Sets of the cells of one block. Bit `8 * y + x` stands for a cell.
//!
//! The blocks of a chunk are laid out in the same way, so all of this serves for them too.

use bevy::math::{IRect, IVec2};

use crate::scenario::terrain::Direction;

/// The side of a block, in cells.
pub const SIDE: i32 = 8;
pub const COUNT: usize = 64;

const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;
const EAST_COLUMN: u64 = WEST_COLUMN << 7;

#[inline(always)]
pub const fn unit_step(direction: Direction) -> IVec2 {
    match direction {
        Direction::East => IVec2::X,
        Direction::West => IVec2::NEG_X,
        Direction::South => IVec2::Y,
        Direction::North => IVec2::NEG_Y,
    }
}

/// A bit's cell, from the block's north-west corner.
#[inline(always)]
pub const fn offset_of(bit: usize) -> IVec2 {
    IVec2::new(bit as i32 & 7, bit as i32 >> 3)
}

/// The bit of a cell, in whichever block it lies.
#[inline(always)]
pub const fn bit_of(cell: IVec2) -> usize {
    ((cell.y & 7) << 3 | cell.x & 7) as usize
}

/// The cells whose neighbour in `direction` is set. `beyond` is the next block that way.
#[inline(always)]
pub const fn look(here: u64, beyond: u64, direction: Direction) -> u64 {
    match direction {
        Direction::East => here >> 1 & !EAST_COLUMN | beyond << 7 & EAST_COLUMN,
        Direction::West => here << 1 & !WEST_COLUMN | beyond >> 7 & WEST_COLUMN,
        Direction::South => here >> 8 | beyond << 56,
        Direction::North => here << 8 | beyond >> 56,
    }
}

/// The cells whose neighbour in `direction` is in the next block.
#[inline(always)]
pub const fn edge(direction: Direction) -> u64 {
    look(0, u64::MAX, direction)
}

/// Where a step takes some cells: in the same block, and in the next.
#[inline(always)]
pub fn stepped(movers: u64, direction: Direction) -> [u64; 2] {
    let back = direction.opposite();
    [look(movers, 0, back), look(0, movers, back)]
}

/// The leaders, and those of `followers` who stand in an unbroken file behind one.
#[inline(always)]
pub fn with_followers(leaders: u64, followers: u64, direction: Direction) -> u64 {
    let pulled = |cells: u64, distance: u32| match direction {
        Direction::East => cells >> distance,
        Direction::West => cells << distance,
        Direction::South => cells >> (8 * distance),
        Direction::North => cells << (8 * distance),
    };
    let mut file = leaders;
    let mut links = followers & !edge(direction);
    for distance in [1, 2, 4] {
        file |= links & pulled(file, distance);
        links &= pulled(links, distance);
    }
    file
}

/// The cells in a rectangle, which is measured from the block's corner and includes its `max`.
#[inline(always)]
pub fn within(rectangle: IRect) -> u64 {
    let start = rectangle.min.clamp(IVec2::ZERO, IVec2::splat(SIDE));
    let end = (rectangle.max + 1).clamp(IVec2::ZERO, IVec2::splat(SIDE));
    let first_bits = |count: i32| u64::MAX.unbounded_shr((64 - count) as u32);
    let columns = first_bits(end.x) & !first_bits(start.x);
    let rows = first_bits(8 * end.y) & !first_bits(8 * start.y);
    (columns * WEST_COLUMN) & rows
}

/// The smallest rectangle round some cells, measured from the block's corner.
#[inline(always)]
pub fn bounds(cells: u64) -> IRect {
    debug_assert_ne!(cells, 0);
    let halves = cells | cells >> 32;
    let quarters = halves | halves >> 16;
    let columns = (quarters | quarters >> 8) as u8;
    let first = [columns.trailing_zeros(), cells.trailing_zeros() / 8];
    let last = [7 - columns.leading_zeros(), 7 - cells.leading_zeros() / 8];
    IRect {
        min: IVec2::new(first[0] as i32, first[1] as i32),
        max: IVec2::new(last[0] as i32, last[1] as i32),
    }
}

/// The sum of the cells' offsets from the block's corner.
#[inline(always)]
pub fn sum_of_offsets(cells: u64) -> IVec2 {
    // For each binary digit of a coordinate, the cells in which it is 1.
    const X_DIGITS: [u64; 3] = [WEST_COLUMN * 0xAA, WEST_COLUMN * 0xCC, WEST_COLUMN * 0xF0];
    const Y_DIGITS: [u64; 3] = [0xFF00_FF00_FF00_FF00, 0xFFFF_0000_FFFF_0000, u64::MAX << 32];
    let mut sum = IVec2::ZERO;
    for digit in 0..3 {
        sum.x += ((cells & X_DIGITS[digit]).count_ones() as i32) << digit;
        sum.y += ((cells & Y_DIGITS[digit]).count_ones() as i32) << digit;
    }
    sum
}

/// The bit that has `rank` set bits below it.
#[inline(always)]
pub fn nth(cells: u64, rank: u32) -> usize {
    static IN_BYTE: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut byte = 0;
        while byte < table.len() {
            let mut rest = byte;
            let mut rank = 0;
            while rest != 0 {
                table[byte][rank] = rest.trailing_zeros() as u8;
                rest &= rest - 1;
                rank += 1;
            }
            byte += 1;
        }
        table
    };

    debug_assert!(rank < cells.count_ones());
    // In each byte: the number of cells in that row, and then in it and all before it.
    let pairs = cells - ((cells >> 1) & (WEST_COLUMN * 0x55));
    let fours = (pairs & (WEST_COLUMN * 0x33)) + ((pairs >> 2) & (WEST_COLUMN * 0x33));
    let totals = ((fours + (fours >> 4)) & (WEST_COLUMN * 0x0F)).wrapping_mul(WEST_COLUMN);

    let rows_passed = ((u64::from(rank) * WEST_COLUMN) | EAST_COLUMN) - totals;
    let first_bit = 8 * (rows_passed & EAST_COLUMN).count_ones();
    let rank_in_row = rank - u32::from((totals << 8 >> first_bit) as u8);
    first_bit as usize
        + usize::from(IN_BYTE[usize::from((cells >> first_bit) as u8)][rank_in_row as usize % 8])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::lanes::set_lanes;

    fn has(cells: u64, cell: IVec2) -> bool {
        let is_inside = cell.min_element() >= 0 && cell.max_element() < SIDE;
        is_inside && cells >> bit_of(cell) & 1 == 1
    }

    proptest! {
        #![proptest_config(crate::war::test_wars::seeded(64))]

        #[test]
        fn each_operation_agrees_with_going_cell_by_cell(a in 1..u64::MAX, b in any::<u64>()) {
            let offsets: Vec<IVec2> = set_lanes(a).map(offset_of).collect();
            prop_assert_eq!(sum_of_offsets(a), offsets.iter().sum::<IVec2>());
            for (rank, bit) in set_lanes(a).enumerate() {
                prop_assert_eq!(nth(a, rank as u32), bit);
            }

            let few = a & b & a.rotate_left(9) & b.rotate_left(20) | 1 << (a % 64);
            let rectangle = bounds(few);
            prop_assert_eq!(within(rectangle) & few, few);
            let area = (rectangle.size() + 1).element_product();
            prop_assert_eq!(within(rectangle).count_ones() as i32, area);

            for direction in Direction::ALL {
                let step = unit_step(direction);
                for cell in (0..COUNT).map(offset_of) {
                    let is_set = has(a, cell + step) || has(b, cell + step - SIDE * step);
                    prop_assert_eq!(has(look(a, b, direction), cell), is_set);

                    let mut front = cell;
                    while !has(few, front) && has(a | b, front) {
                        front += step;
                    }
                    let file = with_followers(few, a | b, direction);
                    prop_assert_eq!(has(file, cell), has(few, front));
                }
            }
        }
    }
}
