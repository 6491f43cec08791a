//! How many creatures have each value.

use crate::rules::Side;

const MAX_BINS: i64 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    /// The lowest value of the first bin.
    start: i64,
    /// The values in a bin: 1, 2 or 5 times a power of ten.
    pub bin_width: i64,
    /// Each by [`Side`].
    pub bins: Vec<[u64; 2]>,
}

impl Histogram {
    /// Empty bins that cover a range. They start at 0 where they can, so that the axis holds still.
    pub(super) fn over(range: [i64; 2]) -> Self {
        let [low, high] = range;
        let low = low.min(0);
        let bin_count = |width: i64| high.div_euclid(width) - low.div_euclid(width) + 1;

        let decades = (0..10).map(|power| 10_i64.pow(power));
        let mut widths = decades.flat_map(|decade| [decade, 2 * decade, 5 * decade]);
        let bin_width = widths.find(|&width| bin_count(width) <= MAX_BINS);
        let bin_width = bin_width.expect("the values have 32 bits");
        Self {
            start: low.div_euclid(bin_width) * bin_width,
            bin_width,
            bins: vec![[0; 2]; bin_count(bin_width) as usize],
        }
    }

    /// A value that has left the range since it was found goes in the nearest bin.
    #[inline(always)]
    pub(super) fn add(&mut self, side: Side, value: i32) {
        // Dividing in 32 bits is several times as fast.
        let above_start = (i64::from(value) - self.start).clamp(0, u32::MAX.into()) as u32;
        let bin = (above_start / self.bin_width as u32) as usize;
        let last_bin = self.bins.len() - 1;
        self.bins[bin.min(last_bin)][side as usize] += 1;
    }

    /// The lowest and the highest value of a bin.
    pub fn bounds(&self, bin: usize) -> [i64; 2] {
        let low = self.start + bin as i64 * self.bin_width;
        [low, low + self.bin_width - 1]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_value_lands_in_the_bin_that_names_it(
            values in prop::collection::vec(-1_000_000_000..=1_000_000_000, 1..9),
            shift in 0..30,
        ) {
            let values: Vec<i32> = values.into_iter().map(|value: i32| value >> shift).collect();
            let lowest = *values.iter().min().unwrap();
            let highest = *values.iter().max().unwrap();
            let mut histogram = Histogram::over([lowest.into(), highest.into()]);
            for &value in &values {
                histogram.add(Side::Array, value);
            }

            prop_assert!(histogram.bins.len() <= MAX_BINS as usize);
            for (bin, &counts) in histogram.bins.iter().enumerate() {
                let [low, high] = histogram.bounds(bin);
                let inside = values.iter().filter(|&&value| (low..=high).contains(&value.into()));
                prop_assert_eq!(counts, [0, inside.count() as u64]);
            }
        }
    }
}
