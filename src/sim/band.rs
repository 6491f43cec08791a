//! The bands in which the lengths of runs are counted: four to each doubling, and one for each
//! length below 8 turns.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The runs that lasted from `from` to `to` turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LengthBand {
    pub from: u32,
    pub to: u32,
    pub wins: u64,
    pub losses: u64,
    pub unfinished: u64,
}

impl LengthBand {
    pub fn runs(&self) -> u64 {
        self.wins + self.losses + self.unfinished
    }
}

/// Enough for every length of 32 bits.
pub(super) const BAND_COUNT: usize = 124;
/// The bands below this one are each of the one length that is their index.
pub(super) const SINGLE_LENGTH_BANDS: u32 = 8;

/// A band is told by a length's three leading bits, and by how many follow them.
#[inline(always)]
pub(super) fn band_of(turns: u32) -> usize {
    let trailing_bits = (turns | 4).ilog2() - 2;
    (4 * trailing_bits + (turns >> trailing_bits)) as usize
}

pub(super) fn band_range(band: usize) -> RangeInclusive<u32> {
    let trailing_bits = (band as u32 / 4).saturating_sub(1);
    let first = (band as u32 - 4 * trailing_bits) << trailing_bits;
    first..=first + ((1 << trailing_bits) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_tile_every_length() {
        let mut next_length = 0;
        for band in 0..BAND_COUNT {
            let (first, last) = band_range(band).into_inner();
            assert_eq!(first, next_length);
            assert_eq!(band_of(first), band);
            assert_eq!(band_of(last), band);
            next_length = last.wrapping_add(1);
        }
        assert_eq!(next_length, 0);
    }
}
