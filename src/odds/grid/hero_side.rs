//! Averages a row of values, one for each hero life from 1 up, over what a turn does to the hero.
//!
//! The mean over a uniform roll is a difference of two prefix sums, so its cost doesn't grow with
//! the roll.

use crate::odds::rolls::{GAIN_RUNS, GAIN_STRIDE, Magick};
use crate::scenario::Stage;

pub(super) struct HeroSide {
    /// The sides of the foe's blow, and of a helping of lettuce.
    blow_sides: usize,
    lettuce_sides: usize,
    magick: Magick,
    /// Scratch: the prefix sums of the row in hand.
    sums: Vec<f64>,
    /// Scratch: the row averaged over the blow alone, and then [`GAIN_STRIDE`] zeros.
    after_blow: Vec<f64>,
}

impl HeroSide {
    pub fn new(stage: &Stage) -> Self {
        Self {
            blow_sides: stage.foe.stats.reach() as usize,
            lettuce_sides: stage.hero.charisma as usize,
            magick: Magick::new(stage.hero.charisma),
            sums: Vec::new(),
            after_blow: Vec::new(),
        }
    }

    /// Sets `out[i]` to the expected value after the retaliation, from life `1 + gained + i`.
    /// Life past the row is worth `beyond`, and death nothing.
    #[inline(always)]
    pub fn take_hit(&mut self, row: &[f64], beyond: f64, gained: usize, out: &mut [f64]) {
        /// Gains below this are so few that they are quicker added one by one.
        const SMALL_GAINS: usize = 4 * GAIN_STRIDE;

        let max_gain = self.magick.maximum();
        let lives = out.len() + max_gain;
        self.average_over_blow(row, beyond, gained, lives);

        for (value, after_blow) in out.iter_mut().zip(&self.after_blow) {
            *value = self.magick.none * after_blow;
        }
        if max_gain < SMALL_GAINS {
            self.add_each_gain(out);
        } else {
            self.add_runs_of_gains(lives, out);
        }
    }

    /// Sets `out[i]` to the mean of as many values from `row[i]` on as lettuce has outcomes.
    #[inline(always)]
    pub fn eat_lettuce(&mut self, row: &[f64], out: &mut [f64]) {
        let sides = self.lettuce_sides;
        prefix_sums(row, 0.0, out.len() + sides - 1, &mut self.sums);

        let share = 1.0 / sides as f64;
        for ((value, end), start) in out.iter_mut().zip(&self.sums[sides..]).zip(&self.sums) {
            *value = (end - start) * share;
        }
    }

    /// Fills `after_blow` for so many `lives`, from `1 + gained` up.
    #[inline(always)]
    fn average_over_blow(&mut self, row: &[f64], beyond: f64, gained: usize, lives: usize) {
        // With any more, no blow would bring the hero back into the row.
        let gained = gained.min(row.len() + self.blow_sides);
        prefix_sums(row, beyond, gained + lives, &mut self.sums);
        self.after_blow.resize(lives + GAIN_STRIDE, 0.0);
        self.after_blow[lives..].fill(0.0);

        let first_life = gained + 1;
        let killable_count = self.blow_sides.saturating_sub(first_life).min(lives);
        let (killable, safe) = self.after_blow[..lives].split_at_mut(killable_count);
        let share = 1.0 / self.blow_sides as f64;
        for (value, sum) in killable.iter_mut().zip(&self.sums[first_life..]) {
            *value = sum * share;
        }

        let first_safe_life = first_life + killable_count;
        let ends = &self.sums[first_safe_life..];
        let starts = &self.sums[first_safe_life.saturating_sub(self.blow_sides)..];
        for ((value, end), start) in safe.iter_mut().zip(ends).zip(starts) {
            *value = (end - start) * share;
        }
    }

    #[inline(always)]
    fn add_each_gain(&self, out: &mut [f64]) {
        let Magick { each, runs, .. } = self.magick;
        let length = out.len();
        let shortest = runs[GAIN_RUNS - 1].count;

        // One gain from each run at a time, for as long as they all have one.
        for step in 0..shortest {
            let offset = step * GAIN_STRIDE;
            let [a, b, c, d] = runs.map(|run| &self.after_blow[run.first + offset..][..length]);
            for i in 0..length {
                out[i] += each * ((a[i] + b[i]) + (c[i] + d[i]));
            }
        }
        for run in runs {
            if run.count > shortest {
                add_scaled(
                    out,
                    each,
                    &self.after_blow[run.first + shortest * GAIN_STRIDE..],
                );
            }
        }
    }

    /// Adds to each of `after_blow` every ninth value above it, which makes a run one difference.
    #[inline(always)]
    fn add_runs_of_gains(&mut self, lives: usize, out: &mut [f64]) {
        for index in (0..lives).rev() {
            self.after_blow[index] += self.after_blow[index + GAIN_STRIDE];
        }

        let Magick { each, runs, .. } = self.magick;
        for run in runs {
            let starts = &self.after_blow[run.first..];
            let ends = &self.after_blow[run.end()..];
            for ((value, start), end) in out.iter_mut().zip(starts).zip(ends) {
                *value += each * (start - end);
            }
        }
    }
}

#[inline(always)]
pub(super) fn add_scaled(out: &mut [f64], weight: f64, row: &[f64]) {
    for (value, added) in out.iter_mut().zip(row) {
        *value += weight * added;
    }
}

/// Sets `sums[n]` to the sum of the first `n` values, for `n` up to `count`, continuing the row
/// with `beyond`.
#[inline(always)]
fn prefix_sums(row: &[f64], beyond: f64, count: usize, sums: &mut Vec<f64>) {
    sums.resize(count + 1, 0.0);
    let row = &row[..row.len().min(count)];
    let (sums_inside, sums_beyond) = sums[1..].split_at_mut(row.len());
    let (fours, rest) = row.as_chunks::<4>();
    let (sums_of_fours, sums_of_rest) = sums_inside.as_chunks_mut::<4>();

    // Four at a time, so that only one addition in four waits for the last.
    let mut total = 0.0;
    for (&[a, b, c, d], sums) in fours.iter().zip(sums_of_fours) {
        let two = a + b;
        let three = two + c;
        *sums = [total + a, total + two, total + three, total + (three + d)];
        total = sums[3];
    }
    for (value, sum) in rest.iter().zip(sums_of_rest) {
        total += value;
        *sum = total;
    }
    for (index, sum) in sums_beyond.iter_mut().enumerate() {
        *sum = total + f64::from(index as i32 + 1) * beyond;
    }
}
