//! Who attacks whom.

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Battlefield, BitGrid, Direction, WORD_CELLS};
use super::war_tables::WarTables;
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{Kernel, Lanes, first_lanes, set_lanes};

/// The words of a sector, whose cells fit a pool.
const SECTOR_WORDS: usize = CAPACITY / WORD_CELLS;
/// The words that are passed over together where no enemies touch.
const STRETCH_WORDS: usize = 8;
const SECTORS_A_TASK: usize = 32;

/// Each hero picks the first array that it finds beside it.
pub(super) fn engage(
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    mut contacts: ResMut<Contacts>,
) {
    let field = &*field;
    let tasks = contacts.0.par_chunks_mut(SECTORS_A_TASK);
    tasks.for_each(|sectors| war_tables.vectors.run(FindAttacks { field, sectors }));
}

/// This tick's attacks, over the whole field.
#[derive(Resource)]
pub(super) struct Contacts(pub Vec<Sector>);

impl Contacts {
    pub fn new(grid: BitGrid) -> Self {
        let sectors = grid.span().step_by(SECTOR_WORDS).map(|first_word| Sector {
            first_word,
            engaged_words: 0,
            attacked: [[0; SECTOR_WORDS]; 4],
        });
        Self(sectors.collect())
    }
}

/// The attacks on the arrays in some consecutive words of the field.
pub(super) struct Sector {
    first_word: usize,
    /// A bit for each word in which an array is attacked. The others are stale.
    engaged_words: u64,
    /// For each [`Direction`] and word, the arrays that a hero attacks facing that way.
    attacked: [[u64; SECTOR_WORDS]; 4],
}

impl Sector {
    pub fn is_quiet(&self) -> bool {
        self.engaged_words == 0
    }

    /// Each word in which an array is attacked, with those arrays by [`Direction`].
    pub fn attacks(&self) -> impl Iterator<Item = (usize, [u64; 4])> {
        set_lanes(self.engaged_words).map(|word| {
            let attacked = self.attacked.each_ref().map(|words| words[word]);
            (self.first_word + word, attacked)
        })
    }

    /// At least the attacks from any one direction, and at most what a pool holds.
    pub fn max_attacks(&self) -> usize {
        WORD_CELLS * self.engaged_words.count_ones() as usize
    }

    /// Writes the table rows of each hero who faces one way, and of its target, and returns how
    /// many there are. The columns need a vector's slack.
    #[inline(always)]
    pub fn list_attacks<L: Lanes>(
        &self,
        lanes: L,
        facing: Direction,
        grid: BitGrid,
        occupants: &[i32],
        heroes: &mut [i32],
        heads: &mut [i32],
    ) -> usize {
        let to_attacker = grid.cell_change(facing.opposite());
        let mut count = 0;
        for word in set_lanes(self.engaged_words) {
            let attacked = self.attacked[facing as usize][word];
            if attacked == 0 {
                continue;
            }

            let first_cell = WORD_CELLS * (self.first_word + word);
            let targets = &occupants[first_cell..][..WORD_CELLS];
            let attackers = &occupants[first_cell.wrapping_add_signed(to_attacker)..][..WORD_CELLS];
            for cell in (0..WORD_CELLS).step_by(L::WIDTH) {
                let chosen = attacked >> cell & first_lanes::<L>(L::WIDTH);
                let target_rows = lanes.load(&targets[cell..]);
                target_rows.store_packed(chosen, &mut heads[count..]);
                let attacker_rows = lanes.load(&attackers[cell..]);
                attacker_rows.store_packed(chosen, &mut heroes[count..]);
                count += chosen.count_ones() as usize;
            }
        }
        count
    }

    /// Finds the attacks in the stretch that starts `offset` words into the sector.
    #[inline(always)]
    fn find_attacks(&mut self, field: &Battlefield, offset: usize) {
        let [hero_plane, array_plane] = &field.sides;
        let stride = field.grid.stride;
        let start = self.first_word + offset;

        let arrays = Stretch::new(array_plane, start);
        let heroes = Stretch::new(hero_plane, start);
        let heroes_north = Stretch::new(hero_plane, start - stride);
        let heroes_south = Stretch::new(hero_plane, start + stride);
        let mut touched = 0;
        for word in 0..STRETCH_WORDS {
            let by_hero = heroes.beside(word) | heroes_north.here(word) | heroes_south.here(word);
            touched |= arrays.here(word) & by_hero;
        }
        if touched == 0 {
            return;
        }

        // A hero attacks unless it finds another array in a direction that it tries first.
        let arrays_north = Stretch::new(array_plane, start - stride);
        let arrays_south = Stretch::new(array_plane, start + stride);
        let arrays_two_south = Stretch::new(array_plane, start + 2 * stride);
        let mut eastward = [0; STRETCH_WORDS];
        let mut westward = [0; STRETCH_WORDS];
        let mut southward = [0; STRETCH_WORDS];
        let mut northward = [0; STRETCH_WORDS];
        for word in 0..STRETCH_WORDS {
            let targets = arrays.here(word);
            eastward[word] = targets & heroes.west(word);
            westward[word] = targets & heroes.east(word, 1) & !arrays.east(word, 2);
            southward[word] = targets & heroes_north.here(word) & !arrays_north.beside(word);
            northward[word] = targets
                & heroes_south.here(word)
                & !arrays_south.beside(word)
                & !arrays_two_south.here(word);
        }

        let by_direction = [&eastward, &westward, &southward, &northward];
        for (attacked, found) in self.attacked.iter_mut().zip(by_direction) {
            attacked[offset..][..STRETCH_WORDS].copy_from_slice(found);
        }
        for word in 0..STRETCH_WORDS {
            let attacked = eastward[word] | westward[word] | southward[word] | northward[word];
            self.engaged_words |= u64::from(attacked != 0) << (offset + word);
        }
    }
}

/// One task's share of [`engage`]. It is a kernel so that its loops get the CPU's best vectors.
struct FindAttacks<'a> {
    field: &'a Battlefield,
    sectors: &'a mut [Sector],
}

impl Kernel for FindAttacks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let field_end = self.field.grid.span().end;
        for sector in self.sectors {
            sector.engaged_words = 0;
            let words = SECTOR_WORDS.min(field_end - sector.first_word);
            for offset in (0..words).step_by(STRETCH_WORDS) {
                sector.find_attacks(self.field, offset);
            }
        }
    }
}

/// A stretch of a plane, with a word more at each end.
#[derive(Clone, Copy)]
struct Stretch<'a>(&'a [u64; STRETCH_WORDS + 2]);

impl<'a> Stretch<'a> {
    #[inline(always)]
    fn new(plane: &'a [u64], first_word: usize) -> Self {
        let words = plane[first_word - 1..].first_chunk();
        Self(words.expect("a plane's margin is longer than a stretch"))
    }

    #[inline(always)]
    fn here(self, word: usize) -> u64 {
        self.0[word + 1]
    }

    /// The cells that have a set one so far to their east.
    #[inline(always)]
    fn east(self, word: usize, distance: u32) -> u64 {
        self.0[word + 1] >> distance | self.0[word + 2] << (u64::BITS - distance)
    }

    /// The cells that have a set one just to their west.
    #[inline(always)]
    fn west(self, word: usize) -> u64 {
        self.0[word + 1] << 1 | self.0[word] >> 63
    }

    #[inline(always)]
    fn beside(self, word: usize) -> u64 {
        self.east(word, 1) | self.west(word)
    }
}
