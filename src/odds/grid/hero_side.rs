//! Averages a row of values, one for each hero life from 1 up, over what a turn does to the hero.

use crate::odds::chances::{GAIN_STRIDE, Magick};
use crate::scenario::Stage;

pub(super) struct HeroSide {
    reach: usize,
    charisma: usize,
    magick: Magick,
    sums: Vec<f64>,
    struck: Vec<f64>,
}

impl HeroSide {
    pub fn new(stage: &Stage) -> Self {
        let (reach, magick) = (
            stage.foe.stats.reach() as usize,
            Magick::new(stage.hero.charisma),
        );
        Self {
            reach,
            charisma: stage.hero.charisma as usize,
            magick,
            sums: Vec::new(),
            struck: Vec::new(),
        }
    }

    /// Sets `out[i]` to the expected value after the retaliation, from life `1 + gained + i`.
    /// Life past the row is worth `beyond`, and death nothing.
    #[inline(always)]
    pub fn absorb(&mut self, row: &[f64], beyond: f64, gained: usize, out: &mut [f64]) {
        let gained = gained.min(row.len() + self.reach);
        let span = out.len() + self.magick.most();
        prefix_sums(row, beyond, gained + span, &mut self.sums);

        // After the damage alone. Zeros pad it for the strided sums below.
        self.struck.resize(span + GAIN_STRIDE, 0.0);
        self.struck[span..].fill(0.0);
        let share = 1.0 / self.reach as f64;
        let fragile = self.reach.saturating_sub(gained + 1).min(span);
        let (low, high) = self.struck[..span].split_at_mut(fragile);
        for (value, sum) in low.iter_mut().zip(&self.sums[gained + 1..]) {
            *value = sum * share;
        }
        let (ends, starts) = (
            &self.sums[gained + 1 + fragile..],
            &self.sums[(gained + 1 + fragile).saturating_sub(self.reach)..],
        );
        for ((value, end), start) in high.iter_mut().zip(ends).zip(starts) {
            *value = (end - start) * share;
        }

        for (value, struck) in out.iter_mut().zip(&self.struck) {
            *value = self.magick.none * struck;
        }
        let each = self.magick.each;
        // A few gains are quicker added one by one.
        if self.magick.most() < 4 * GAIN_STRIDE {
            let (length, shortest) = (out.len(), self.magick.runs[3].1);
            for k in 0..shortest {
                let [a, b, c, d] = self
                    .magick
                    .runs
                    .map(|(first, _)| &self.struck[first + k * GAIN_STRIDE..][..length]);
                for i in 0..length {
                    out[i] += each * ((a[i] + b[i]) + (c[i] + d[i]));
                }
            }
            for (first, count) in self.magick.runs {
                if count > shortest {
                    add_scaled(out, each, &self.struck[first + shortest * GAIN_STRIDE..]);
                }
            }
            return;
        }
        for index in (0..span).rev() {
            self.struck[index] += self.struck[index + GAIN_STRIDE];
        }
        for (first, count) in self.magick.runs {
            let (from, past) = (
                &self.struck[first..],
                &self.struck[first + count * GAIN_STRIDE..],
            );
            for ((value, from), past) in out.iter_mut().zip(from).zip(past) {
                *value += each * (from - past);
            }
        }
    }

    /// Sets `out[i]` to the mean of as many values from `row[i]` on as lettuce has outcomes.
    #[inline(always)]
    pub fn eat(&mut self, row: &[f64], out: &mut [f64]) {
        let sides = self.charisma;
        prefix_sums(row, 0.0, out.len() + sides - 1, &mut self.sums);
        let share = 1.0 / sides as f64;
        for ((value, end), start) in out.iter_mut().zip(&self.sums[sides..]).zip(&self.sums) {
            *value = (end - start) * share;
        }
    }
}

#[inline(always)]
pub(super) fn add_scaled(out: &mut [f64], weight: f64, row: &[f64]) {
    for (value, added) in out.iter_mut().zip(row) {
        *value += weight * added;
    }
}

/// Sets `sums[n]` to the sum of the first `n` values, for `n` up to `count`, continuing the row with `beyond`.
#[inline(always)]
fn prefix_sums(row: &[f64], beyond: f64, count: usize, sums: &mut Vec<f64>) {
    sums.resize(count + 1, 0.0);
    let row = &row[..row.len().min(count)];
    let (inside, outside) = sums[1..].split_at_mut(row.len());
    let ((fours, rest), (sum_fours, sum_rest)) =
        (row.as_chunks::<4>(), inside.as_chunks_mut::<4>());
    let mut total = 0.0;
    // Four at a time, so that only one addition in four waits for the last.
    for (&[a, b, c, d], sums) in fours.iter().zip(sum_fours) {
        let (two, three) = (a + b, a + b + c);
        *sums = [total + a, total + two, total + three, total + (three + d)];
        total = sums[3];
    }
    for (value, sum) in rest.iter().zip(sum_rest) {
        total += value;
        *sum = total;
    }
    for (index, sum) in outside.iter_mut().enumerate() {
        *sum = total + f64::from(index as i32 + 1) * beyond;
    }
}
