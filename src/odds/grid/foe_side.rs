//! Averages rows of values, one row for each foe life, over what a hit does to the foe.
//!
//! A hit takes a uniform roll off the foe's life, and magick adds one of a few evenly spaced gains.
//! Neither is summed term by term. Sums of every ninth row give a run of gains as one difference,
//! and running sums of the result give a roll as another.
//!
//! Rows are visited from the lowest life up, and each is used as soon as it is updated, so a sweep
//! carries value through any number of plain hits at once.

use std::ops::{Deref, DerefMut};

use super::hero_side::add_scaled;
use crate::odds::rolls::{Damage, GAIN_RUNS, GAIN_STRIDE, Magick, UniformRoll};

/// The values in a cache line.
const CACHE_LINE: usize = 8;
/// Rows are summed in blocks of this many values, so grids come in whole blocks.
pub(super) const BLOCK: usize = 4 * CACHE_LINE;

/// An `IMMORTAL` hero's rows hold one value, and knowing that makes their loops vanish.
///
/// Its methods take a `row` of the grid. Its own tables start lower, and are read by `index`.
pub(super) struct FoeSide<const IMMORTAL: bool> {
    width: usize,
    magick: Magick,
    /// Rows below the grid, from which magick can lift the foe back onto it.
    rows_below: usize,
    /// Those and the grid's.
    all_rows: usize,
    /// Each row's values, to which [`Self::begin_sweep`] adds those of every ninth row above.
    /// Last comes a row of zeros.
    strided_sums: CacheAligned,
    /// At each index, the sum over all lower ones of the value after magick.
    running_sums: CacheAligned,
    /// The worth of a foe below the grid, and above it.
    below: Vec<f64>,
    above: Vec<f64>,
}

impl<const IMMORTAL: bool> FoeSide<IMMORTAL> {
    pub fn new(
        rows: usize,
        max_damage: usize,
        magick: Magick,
        below: Vec<f64>,
        above: Vec<f64>,
    ) -> Self {
        debug_assert_eq!(below.len(), above.len());
        let width = below.len();
        let rows_below = max_damage.min(magick.maximum());
        let all_rows = rows_below + rows;
        let cells = (all_rows + 1) * width;
        Self {
            width,
            magick,
            rows_below,
            all_rows,
            strided_sums: CacheAligned::zeros(cells),
            running_sums: CacheAligned::zeros(cells),
            below,
            above,
        }
    }

    #[inline(always)]
    fn width(&self) -> usize {
        if IMMORTAL { 1 } else { self.width }
    }

    /// Gives a row its values for the next sweep.
    #[inline(always)]
    pub fn set_row(&mut self, row: usize, values: &[f64]) {
        let width = self.width();
        let index = self.rows_below + row;
        self.strided_sums[index * width..][..width].copy_from_slice(&values[..width]);
    }

    /// Every row must have been set or updated since the last sweep began.
    #[inline(always)]
    pub fn begin_sweep(&mut self) {
        let width = self.width();
        for values in self.strided_sums[..self.rows_below * width].chunks_exact_mut(width) {
            values.copy_from_slice(&self.below);
        }
        for index in (0..self.all_rows.saturating_sub(GAIN_STRIDE)).rev() {
            let (low, high) = self.strided_sums[index * width..].split_at_mut(GAIN_STRIDE * width);
            add_scaled(&mut low[..width], 1.0, &high[..width]);
        }
        for index in 0..self.rows_below {
            self.extend_running_sums(index);
        }
    }

    /// Readies the next row for [`Self::take_hit`].
    #[inline(always)]
    pub fn open_row(&mut self, row: usize) {
        self.extend_running_sums(self.rows_below + row);
    }

    #[inline(always)]
    fn extend_running_sums(&mut self, index: usize) {
        let width = self.width();
        let all_rows = self.all_rows;
        let strided_sums = &self.strided_sums;
        let strided = |index: usize| &strided_sums[index.min(all_rows) * width..][..width];

        // The difference of these two is the row's own values.
        let own = strided(index);
        let next = strided(index + GAIN_STRIDE);

        // Likewise each start less its end is the sum over one run of gains, as far as the grid goes.
        let mut starts = [own; GAIN_RUNS];
        let mut ends = [own; GAIN_RUNS];
        let mut gains_above = 0;
        for (number, run) in self.magick.runs.into_iter().enumerate() {
            starts[number] = strided(index + run.first);
            ends[number] = strided(index + run.end());
            let room = all_rows.saturating_sub(index + run.first);
            gains_above += run.count - run.count.min(room.div_ceil(GAIN_STRIDE));
        }
        let gains_above = gains_above as f64;
        let [start_a, start_b, start_c, start_d] = starts;
        let [end_a, end_b, end_c, end_d] = ends;

        let Magick { none, each, .. } = self.magick;
        let above = &self.above[..width];
        let (before, after) = self.running_sums[index * width..][..2 * width].split_at_mut(width);
        let after = &mut after[..width];
        for i in 0..width {
            let lifted = (start_a[i] - end_a[i])
                + (start_b[i] - end_b[i])
                + (start_c[i] - end_c[i])
                + (start_d[i] - end_d[i])
                + gains_above * above[i];
            after[i] = before[i] + (none * (own[i] - next[i]) + each * lifted);
        }
    }

    /// Sets `out` to the expected values after dealing `damage` to the foe of the open row.
    ///
    /// A roll is worth `each * (running_sums[end] - running_sums[end - sides])`. A deep one would
    /// start before the first index, and so many of its values are worth `below` instead.
    #[inline(always)]
    pub fn take_hit(&self, row: usize, damage: &Damage, out: &mut [f64]) {
        let end = self.rows_below + row + 1;
        let shallow_count = damage.rolls.partition_point(|roll| roll.sides < end);
        let (shallow, deep) = damage.rolls.split_at(shallow_count);

        let mut weight_of_end = 0.0;
        let mut weight_of_below = 0.0;
        for roll in deep {
            weight_of_end += roll.each;
            weight_of_below += roll.each * (roll.sides - end) as f64;
        }
        for roll in shallow {
            weight_of_end += roll.each;
        }

        if IMMORTAL {
            let starts: f64 = shallow
                .iter()
                .map(|roll| roll.each * self.running_sums[end - roll.sides])
                .sum();
            out[0] =
                weight_of_end * self.running_sums[end] - starts + weight_of_below * self.below[0];
            return;
        }

        self.sum_starts_of_rolls(shallow, end, out);
        let at_end = &self.running_sums[end * self.width()..][..out.len()];
        for ((value, at_end), below) in out.iter_mut().zip(at_end).zip(&self.below) {
            *value = weight_of_end * at_end - *value + weight_of_below * below;
        }
    }

    /// Sets `out` to the sum over `rolls` of `each * running_sums[end - sides]`.
    #[inline(always)]
    fn sum_starts_of_rolls(&self, rolls: &[UniformRoll], end: usize, out: &mut [f64]) {
        let width = self.width();
        let (blocks, rest) = out.as_chunks_mut::<BLOCK>();

        // A block of columns stays in registers through all of a sword's rolls.
        for (number, block) in blocks.iter_mut().enumerate() {
            let mut sums = [0.0; BLOCK];
            for roll in rolls {
                let first_cell = (end - roll.sides) * width + number * BLOCK;
                add_scaled(
                    &mut sums,
                    roll.each,
                    &self.running_sums[first_cell..][..BLOCK],
                );
            }
            *block = sums;
        }

        if !rest.is_empty() {
            rest.fill(0.0);
            for roll in rolls {
                let first_cell = (end - roll.sides) * width + blocks.len() * BLOCK;
                add_scaled(rest, roll.each, &self.running_sums[first_cell..]);
            }
        }
    }

    /// Gives the open row new values, for the rows above it and for the next sweep.
    #[inline(always)]
    pub fn update_row(&mut self, row: usize, values: &[f64]) {
        let width = self.width();
        let index = self.rows_below + row;
        let next_index = (index + GAIN_STRIDE).min(self.all_rows);

        let own = &self.strided_sums[index * width..][..width];
        let next = &self.strided_sums[next_index * width..][..width];
        let sums = &mut self.running_sums[(index + 1) * width..][..width];
        let values = &values[..width];
        for i in 0..width {
            let old_value = own[i] - next[i];
            sums[i] += self.magick.none * (values[i] - old_value);
        }
        self.set_row(row, values);
    }
}

/// Values that start on a cache line.
struct CacheAligned {
    values: Vec<f64>,
    start: usize,
}

impl CacheAligned {
    fn zeros(count: usize) -> Self {
        let values = vec![0.0; count + CACHE_LINE];
        let offset = values.as_ptr().align_offset(CACHE_LINE * size_of::<f64>());
        Self {
            values,
            start: offset.min(CACHE_LINE),
        }
    }
}

impl Deref for CacheAligned {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.values[self.start..]
    }
}

impl DerefMut for CacheAligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values[self.start..]
    }
}
