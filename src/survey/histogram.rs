//! How many creatures have each value.

use crate::rules::Side;

const MOST_BINS: i64 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    start: i64,
    /// The values in a bin: 1, 2 or 5 times a power of ten.
    pub step: i64,
    /// Each by [`Side`].
    pub bins: Vec<[u64; 2]>,
}

impl Histogram {
    /// Empty bins that cover a range. They start at 0 where they can, so that the axis holds still.
    pub(super) fn over([low, high]: [i64; 2]) -> Self {
        let low = low.min(0);
        let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
        let bins = |step: i64| high.div_euclid(step) - low.div_euclid(step) + 1;
        let step = steps
            .find(|&step| bins(step) <= MOST_BINS)
            .unwrap_or(i32::MAX.into());
        Self {
            start: low.div_euclid(step) * step,
            step,
            bins: vec![[0; 2]; bins(step) as usize],
        }
    }

    /// A value that has left the range since it was found goes in the nearest bin.
    #[inline(always)]
    pub(super) fn add(&mut self, side: Side, value: i32) {
        // Dividing in 32 bits is several times as fast.
        let bin =
            (i64::from(value) - self.start).clamp(0, u32::MAX.into()) as u32 / self.step as u32;
        let last = self.bins.len() - 1;
        self.bins[last.min(bin as usize)][side as usize] += 1;
    }

    /// The least and the greatest value of a bin.
    pub fn bounds(&self, bin: usize) -> [i64; 2] {
        let low = self.start + bin as i64 * self.step;
        [low, low + self.step - 1]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_value_lands_in_the_bin_that_names_it(values in prop::collection::vec(-1_000_000_000..=1_000_000_000, 1..9), shift in 0..30) {
            let values: Vec<i32> = values.into_iter().map(|value: i32| value >> shift).collect();
            let range = [values.iter().min(), values.iter().max()].map(|end| i64::from(*end.unwrap()));
            let mut histogram = Histogram::over(range);
            values.iter().for_each(|&value| histogram.add(Side::Array, value));
            prop_assert!(histogram.bins.len() <= MOST_BINS as usize);
            for (bin, &counts) in histogram.bins.iter().enumerate() {
                let [low, high] = histogram.bounds(bin);
                let inside = values.iter().filter(|&&value| (low..=high).contains(&value.into())).count();
                prop_assert_eq!(counts, [0, inside as u64]);
            }
        }
    }
}
