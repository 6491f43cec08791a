//! Who attacks whom.

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Direction, Field, Grid};
use super::orders::Orders;
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{Kernel, Lanes, first_lanes, set_lanes};

/// The words of a sector, whose cells fit a pool.
const SECTOR: usize = CAPACITY / 64;
/// The words that are passed over together where no enemies touch.
const STRETCH: usize = 8;

pub(super) struct Sector {
    first: usize,
    /// A bit for each word in which an array is attacked. The others are stale.
    engaged: u64,
    /// For each [`Direction`] and word, the arrays that a hero attacks facing that way.
    attacked: [[u64; SECTOR]; 4],
}

#[derive(Resource)]
pub(super) struct Contacts(pub Vec<Sector>);

impl Contacts {
    pub fn new(grid: Grid) -> Self {
        Self(
            grid.span()
                .step_by(SECTOR)
                .map(|first| Sector {
                    first,
                    engaged: 0,
                    attacked: [[0; SECTOR]; 4],
                })
                .collect(),
        )
    }
}

/// Each hero picks the first array that it finds beside it.
pub(super) fn engage(field: Res<Field>, orders: Res<Orders>, mut contacts: ResMut<Contacts>) {
    contacts.0.par_chunks_mut(32).for_each(|sectors| {
        orders.vectors.run(Engaging {
            field: &field,
            sectors,
        })
    });
}

struct Engaging<'a> {
    field: &'a Field,
    sectors: &'a mut [Sector],
}

/// A stretch of a plane, with a word more at each end.
#[derive(Clone, Copy)]
struct Stretch<'a>(&'a [u64; STRETCH + 2]);

impl<'a> Stretch<'a> {
    #[inline(always)]
    fn new(plane: &'a [u64], first: usize) -> Self {
        Self(
            plane[first - 1..]
                .first_chunk()
                .unwrap_or(&[0; STRETCH + 2]),
        )
    }

    #[inline(always)]
    fn here(self, word: usize) -> u64 {
        self.0[word + 1]
    }

    /// The cells that have a set one so far to their east.
    #[inline(always)]
    fn east(self, word: usize, cells: u32) -> u64 {
        self.0[word + 1] >> cells | self.0[word + 2] << (64 - cells)
    }

    #[inline(always)]
    fn west(self, word: usize) -> u64 {
        self.0[word + 1] << 1 | self.0[word] >> 63
    }

    #[inline(always)]
    fn beside(self, word: usize) -> u64 {
        self.east(word, 1) | self.west(word)
    }
}

impl Kernel for Engaging<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let (stride, end, [heroes, arrays]) = (
            self.field.grid.stride,
            self.field.grid.span().end,
            &self.field.sides,
        );
        for Sector {
            first,
            engaged,
            attacked,
        } in self.sectors
        {
            *engaged = 0;
            for at in (0..SECTOR.min(end - *first)).step_by(STRETCH) {
                let start = *first + at;
                let (own, targets) = (Stretch::new(heroes, start), Stretch::new(arrays, start));
                let (own_north, own_south) = (
                    Stretch::new(heroes, start - stride),
                    Stretch::new(heroes, start + stride),
                );
                let mut touched = 0;
                for word in 0..STRETCH {
                    touched |= targets.here(word)
                        & (own.beside(word) | own_north.here(word) | own_south.here(word));
                }
                if touched == 0 {
                    continue;
                }
                let (north, south) = (
                    Stretch::new(arrays, start - stride),
                    Stretch::new(arrays, start + stride),
                );
                let further_south = Stretch::new(arrays, start + 2 * stride);
                // Each hero attacks unless it finds another array in a direction that it tries first.
                let [mut eastward, mut westward, mut southward, mut northward] = [[0; STRETCH]; 4];
                for word in 0..STRETCH {
                    eastward[word] = targets.here(word) & own.west(word);
                    westward[word] =
                        targets.here(word) & own.east(word, 1) & !targets.east(word, 2);
                    southward[word] =
                        targets.here(word) & own_north.here(word) & !north.beside(word);
                    northward[word] = targets.here(word)
                        & own_south.here(word)
                        & !south.beside(word)
                        & !further_south.here(word);
                }
                for (attacked, found) in attacked
                    .iter_mut()
                    .zip([&eastward, &westward, &southward, &northward])
                {
                    attacked[at..][..STRETCH].copy_from_slice(found);
                }
                for word in 0..STRETCH {
                    let is_engaged =
                        eastward[word] | westward[word] | southward[word] | northward[word] != 0;
                    *engaged |= u64::from(is_engaged) << (at + word);
                }
            }
        }
    }
}

impl Sector {
    pub fn is_quiet(&self) -> bool {
        self.engaged == 0
    }

    /// Each word in which an array is attacked, with those arrays by [`Direction`].
    pub fn attacks(&self) -> impl Iterator<Item = (usize, [u64; 4])> {
        set_lanes(self.engaged).map(|word| {
            (
                self.first + word,
                self.attacked.each_ref().map(|words| words[word]),
            )
        })
    }

    /// At least the bouts of any one direction, and at most a pool's.
    pub fn most_bouts(&self) -> usize {
        64 * self.engaged.count_ones() as usize
    }

    /// Writes the table rows of each hero who faces one way, and of its target. Returns how many there are.
    /// The columns need a vector's slack.
    #[inline(always)]
    pub fn pair_off<L: Lanes>(
        &self,
        lanes: L,
        facing: Direction,
        (grid, occupants): (Grid, &[i32]),
        [heroes, heads]: [&mut [i32]; 2],
    ) -> usize {
        let (behind, mut count) = (grid.offset(facing.opposite()) as isize, 0);
        for word in set_lanes(self.engaged) {
            let (word, attacked @ 1..) = (self.first + word, self.attacked[facing as usize][word])
            else {
                continue;
            };
            let (targets, attackers) = (
                &occupants[64 * word..][..64],
                &occupants[(64 * word).wrapping_add_signed(behind)..][..64],
            );
            for at in (0..64).step_by(L::WIDTH) {
                let bits = attacked >> at & first_lanes::<L>(L::WIDTH);
                lanes
                    .load(&targets[at..])
                    .store_packed(bits, &mut heads[count..]);
                lanes
                    .load(&attackers[at..])
                    .store_packed(bits, &mut heroes[count..]);
                count += bits.count_ones() as usize;
            }
        }
        count
    }
}
