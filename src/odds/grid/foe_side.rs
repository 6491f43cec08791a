//! Averages rows of values, one row for each foe life, over what a turn does to the foe.
//!
//! Rows are visited from the lowest life up, and each is used as soon as it is updated, so a sweep
//! carries value through any number of plain hits at once.

use super::hero_side::add_scaled;
use crate::odds::chances::{Damage, GAIN_STRIDE, Magick};

/// The values in a cache line.
const LINE: usize = 8;
/// Rows are summed in blocks of this many values, so grids come in whole blocks.
pub(super) const BLOCK: usize = 4 * LINE;

/// Values that start on a cache line.
struct Aligned {
    values: Vec<f64>,
    start: usize,
}

impl Aligned {
    fn zeros(count: usize) -> Self {
        let values = vec![0.0; count + LINE];
        Self {
            start: values
                .as_ptr()
                .align_offset(LINE * size_of::<f64>())
                .min(LINE),
            values,
        }
    }
}

impl std::ops::Deref for Aligned {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.values[self.start..]
    }
}

impl std::ops::DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values[self.start..]
    }
}

/// `NARROW` rows hold one value, and knowing it makes their loops vanish.
pub(super) struct FoeSide<const NARROW: bool> {
    width: usize,
    magick: Magick,
    /// Rows below the grid, from which magick can lift the foe back onto it.
    under: usize,
    rows: usize,
    /// Each row's values, and after [`Self::begin`] its sum with every ninth row above. Then a row of zeros.
    strided: Aligned,
    /// Sums, over the rows so far, of the value after magick.
    sums: Aligned,
    /// The worth of a foe below the grid, and above it.
    kill: Vec<f64>,
    above: Vec<f64>,
}

impl<const NARROW: bool> FoeSide<NARROW> {
    pub fn new(
        rows: usize,
        most_damage: usize,
        magick: Magick,
        kill: Vec<f64>,
        above: Vec<f64>,
    ) -> Self {
        let (width, under) = (kill.len(), most_damage.min(magick.most()));
        let cells = (under + rows + 1) * width;
        Self {
            width,
            magick,
            under,
            rows: under + rows,
            strided: Aligned::zeros(cells),
            sums: Aligned::zeros(cells),
            kill,
            above,
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        if NARROW { 1 } else { self.width }
    }

    /// Gives a row its values for the next sweep.
    #[inline(always)]
    pub fn set(&mut self, row: usize, values: &[f64]) {
        let width = self.width();
        self.strided[(self.under + row) * width..][..width].copy_from_slice(&values[..width]);
    }

    /// Starts a sweep. Every row must have been set or updated since the last.
    #[inline(always)]
    pub fn begin(&mut self) {
        let width = self.width();
        for row in self.strided[..self.under * width].chunks_exact_mut(width) {
            row.copy_from_slice(&self.kill);
        }
        for row in (0..self.rows.saturating_sub(GAIN_STRIDE)).rev() {
            let (low, high) = self.strided[row * width..].split_at_mut(GAIN_STRIDE * width);
            add_scaled(&mut low[..width], 1.0, &high[..width]);
        }
        for row in 0..self.under {
            self.extend_sums(row);
        }
    }

    /// Readies the next row for [`Self::mix`].
    #[inline(always)]
    pub fn open(&mut self, row: usize) {
        self.extend_sums(self.under + row);
    }

    #[inline(always)]
    fn extend_sums(&mut self, row: usize) {
        let width = self.width();
        let (before, out) = self.sums[row * width..][..2 * width].split_at_mut(width);
        let (strided, rows) = (&self.strided, self.rows);
        let at = |row: usize| &strided[row.min(rows) * width..][..width];
        let (own, next) = (at(row), at(row + GAIN_STRIDE));
        let (mut from, mut past, mut outside) = ([own; 4], [own; 4], 0);
        for (run, (first, count)) in self.magick.runs.into_iter().enumerate() {
            (from[run], past[run]) = (at(row + first), at(row + first + count * GAIN_STRIDE));
            outside += count - count.min(rows.saturating_sub(row + first).div_ceil(GAIN_STRIDE));
        }
        let (above, out, outside) = (&self.above[..width], &mut out[..width], outside as f64);
        let ([a, b, c, d], [e, f, g, h]) = (from, past);
        for i in 0..width {
            let lifted =
                (a[i] - e[i]) + (b[i] - f[i]) + (c[i] - g[i]) + (d[i] - h[i]) + outside * above[i];
            out[i] =
                before[i] + (self.magick.none * (own[i] - next[i]) + self.magick.each * lifted);
        }
    }

    /// Sets `out` to the expected values after dealing `damage` to the foe of the open row.
    #[inline(always)]
    pub fn mix(&self, row: usize, damage: &Damage, out: &mut [f64]) {
        let (width, end) = (self.width(), self.under + row + 1);
        let length = out.len();
        let sums = |row: usize| &self.sums[row * width..][..length];
        let (inside, deep) = damage
            .0
            .split_at(damage.0.partition_point(|&(sides, _)| sides < end));
        let (mut total, mut kills) = (0.0, 0.0);
        for &(sides, each) in deep {
            total += each;
            kills += each * (sides - end) as f64;
        }
        for &(_, each) in inside {
            total += each;
        }
        if NARROW {
            let mixed: f64 = inside
                .iter()
                .map(|&(sides, each)| each * self.sums[end - sides])
                .sum();
            out[0] = total * self.sums[end] - mixed + kills * self.kill[0];
            return;
        }
        // A block of columns stays in registers through all of a sword's rolls.
        let (blocks, rest) = out.as_chunks_mut::<BLOCK>();
        for (index, block) in blocks.iter_mut().enumerate() {
            let mut mixed = [0.0; BLOCK];
            for &(sides, each) in inside {
                add_scaled(
                    &mut mixed,
                    each,
                    &self.sums[(end - sides) * width + index * BLOCK..][..BLOCK],
                );
            }
            *block = mixed;
        }
        rest.fill(0.0);
        for &(sides, each) in if rest.is_empty() { &[] } else { inside } {
            add_scaled(rest, each, &sums(end - sides)[length - rest.len()..]);
        }
        for ((value, sum), kill) in out.iter_mut().zip(sums(end)).zip(&self.kill) {
            *value = total * sum - *value + kills * kill;
        }
    }

    /// Gives the open row new values, for the rows above it and for the next sweep.
    #[inline(always)]
    pub fn update(&mut self, row: usize, values: &[f64]) {
        let (width, at) = (self.width(), self.under + row);
        let (own, next) = (
            &self.strided[at * width..][..width],
            &self.strided[(at + GAIN_STRIDE).min(self.rows) * width..][..width],
        );
        let (sums, values) = (
            &mut self.sums[(at + 1) * width..][..width],
            &values[..width],
        );
        for i in 0..width {
            sums[i] += self.magick.none * (values[i] - (own[i] - next[i]));
        }
        self.set(row, values);
    }
}
