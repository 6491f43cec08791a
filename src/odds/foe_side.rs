//! Averages rows of values, one row for each foe life, over what a turn does to the foe.
//!
//! Rows are visited from the lowest life up, and each is used as soon as it is updated, so a sweep
//! carries value through any number of plain hits at once.

use super::chances::{Damage, GAIN_STRIDE, Magick};
use super::hero_side::add_scaled;

/// `NARROW` rows hold one value, and knowing it makes their loops vanish.
pub(super) struct FoeSide<const NARROW: bool> {
    width: usize,
    magick: Magick,
    /// Rows below the grid, from which magick can lift the foe back onto it.
    under: usize,
    rows: usize,
    /// Each row's values, and after [`Self::begin`] its sum with every ninth row above. Then a row of zeros.
    strided: Vec<f64>,
    /// Sums, over the rows so far, of the value after magick.
    sums: Vec<f64>,
    /// The worth of a foe below the grid, and above it.
    kill: Vec<f64>,
    above: Vec<f64>,
}

impl<const NARROW: bool> FoeSide<NARROW> {
    pub fn new(rows: usize, most_damage: usize, magick: Magick, kill: Vec<f64>, above: Vec<f64>) -> Self {
        let (width, under) = (kill.len(), most_damage.min(magick.most()));
        let cells = (under + rows + 1) * width;
        Self {
            width,
            magick,
            under,
            rows: under + rows,
            strided: vec![0.0; cells],
            sums: vec![0.0; cells],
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
            let lifted = (a[i] - e[i]) + (b[i] - f[i]) + (c[i] - g[i]) + (d[i] - h[i]) + outside * above[i];
            out[i] = before[i] + (self.magick.none * (own[i] - next[i]) + self.magick.each * lifted);
        }
    }

    /// Sets `out` to the expected values after dealing `damage` to the foe of the open row.
    #[inline(always)]
    pub fn mix(&self, row: usize, damage: &Damage, out: &mut [f64]) {
        let (width, end) = (self.width(), self.under + row + 1);
        let out = if NARROW { &mut out[..1] } else { out };
        let length = out.len();
        let sums = |row: usize| &self.sums[row * width..][..length];
        let (inside, deep) = damage.0.split_at(damage.0.partition_point(|&(sides, _)| sides < end));
        let (mut total, mut kills) = (0.0, 0.0);
        for &(sides, each) in deep {
            total += each;
            kills += each * (sides - end) as f64;
        }
        out.fill(0.0);
        let (fours, rest) = inside.as_chunks::<4>();
        for &[a, b, c, d] in fours {
            total += (a.1 + b.1) + (c.1 + d.1);
            let (p, q, r, s) = (sums(end - a.0), sums(end - b.0), sums(end - c.0), sums(end - d.0));
            for i in 0..length {
                out[i] += (a.1 * p[i] + b.1 * q[i]) + (c.1 * r[i] + d.1 * s[i]);
            }
        }
        for &(sides, each) in rest {
            total += each;
            add_scaled(out, each, sums(end - sides));
        }
        for ((value, sum), kill) in out.iter_mut().zip(sums(end)).zip(&self.kill) {
            *value = total * sum - *value + kills * kill;
        }
    }

    /// Gives the open row new values, for the rows above it and for the next sweep.
    #[inline(always)]
    pub fn update(&mut self, row: usize, values: &[f64]) {
        let (width, at) = (self.width(), self.under + row);
        let (own, next) =
            (&self.strided[at * width..][..width], &self.strided[(at + GAIN_STRIDE).min(self.rows) * width..][..width]);
        let (sums, values) = (&mut self.sums[(at + 1) * width..][..width], &values[..width]);
        for i in 0..width {
            sums[i] += self.magick.none * (values[i] - (own[i] - next[i]));
        }
        self.set(row, values);
    }
}
