use std::ops::RangeInclusive;

use crate::rules::dice::halves;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Won,
    Lost,
    Unfinished,
}

/// Lengths are counted in four bands to each doubling, and singly below 8 turns.
pub(crate) const BANDS: usize = 124;

#[inline(always)]
pub(crate) fn band_of(turns: u32) -> usize {
    let shift = (turns | 4).ilog2() - 2;
    (4 * shift + (turns >> shift)) as usize
}

pub(crate) fn band_range(band: usize) -> RangeInclusive<u32> {
    let shift = (band as u32 / 4).saturating_sub(1);
    let first = (band as u32 - 4 * shift) << shift;
    first..=first + ((1 << shift) - 1)
}

/// What some runs came to. Sums and minima only, so the order in which runs are added never matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    pub(crate) turns: u64,
    pub(crate) checksum: u64,
    /// Runs by [`End`], then by band of length.
    pub(crate) lengths: [[u64; BANDS]; 3],
    /// The lowest run number with each [`End`], or `u64::MAX`.
    pub(crate) first: [u64; 3],
    /// Losses by array position, up to the last that has any.
    pub(crate) deaths: Vec<u64>,
    /// The numbers of the runs won, in no order, where they were asked for.
    pub(crate) winners: Option<Vec<u64>>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            turns: 0,
            checksum: 0,
            lengths: [[0; BANDS]; 3],
            first: [u64::MAX; 3],
            deaths: Vec::new(),
            winners: None,
        }
    }
}

/// Runs that ended alike, by column. Their numbers share a high word.
#[derive(Clone, Copy)]
pub(super) struct Finishes<'a> {
    pub end: End,
    /// The foes that had died by then.
    pub fallen: usize,
    pub first_run: u64,
    /// Each run's number, less `first_run`.
    pub offsets: &'a [i32],
    /// Each run's length, as an unsigned number.
    pub turns: &'a [i32],
    pub lives: &'a [i32],
}

impl Tally {
    /// The runs played.
    pub fn runs(&self) -> u64 {
        self.wins() + self.losses() + self.unfinished()
    }

    /// The runs in which the hero emptied the array.
    pub fn wins(&self) -> u64 {
        self.count(End::Won)
    }

    /// The runs in which the hero died.
    pub fn losses(&self) -> u64 {
        self.count(End::Lost)
    }

    /// The runs that reached the turn limit undecided.
    pub fn unfinished(&self) -> u64 {
        self.count(End::Unfinished)
    }

    /// The turns of all runs together.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// A hash of how each run ended. Engines that agree on it played the same fights.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// The lowest number of a run that was won.
    pub fn first_win(&self) -> Option<u64> {
        self.first_with(End::Won)
    }

    /// Wins as a share of runs, or 0 without any.
    pub fn win_rate(&self) -> f64 {
        self.wins() as f64 / self.runs().max(1) as f64
    }

    /// The 95% Wilson interval of the chance to win.
    pub fn interval(&self) -> [f64; 2] {
        win_interval(self.wins(), self.runs())
    }

    pub(crate) fn count(&self, end: End) -> u64 {
        self.lengths[end as usize].iter().sum()
    }

    pub(crate) fn first_with(&self, end: End) -> Option<u64> {
        Some(self.first[end as usize]).filter(|&run| run != u64::MAX)
    }

    pub(crate) fn mean_turns(&self) -> f64 {
        self.turns as f64 / self.runs().max(1) as f64
    }

    /// An interval of the mean length, at least `z` deviations wide: each run counts as at the far end of its band.
    pub(crate) fn turns_interval(&self, z: f64) -> [f64; 2] {
        let mean = self.mean_turns();
        let farthest = |from: u32, to: u32| {
            (f64::from(from) - mean)
                .abs()
                .max((f64::from(to) - mean).abs())
        };
        let squares: f64 = self
            .bands()
            .iter()
            .map(|band| band.runs() as f64 * farthest(band.from, band.to).powi(2))
            .sum();
        let spread = z * squares.sqrt() / self.runs().max(1) as f64;
        [(mean - spread).max(0.0), mean + spread]
    }

    /// The top of the band that holds the longest run with this end, or 0.
    pub(crate) fn longest(&self, end: End) -> u32 {
        self.lengths[end as usize]
            .iter()
            .rposition(|&runs| runs > 0)
            .map_or(0, |band| *band_range(band).end())
    }

    pub(crate) fn half_width(&self) -> f64 {
        let [low, high] = self.interval();
        (high - low) / 2.0
    }

    /// Every loop here but the last is one that the compiler vectorises, since short fights spend much of their time in it.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        Finishes {
            end,
            fallen,
            first_run,
            offsets,
            turns,
            lives,
        }: Finishes,
    ) {
        if offsets.is_empty() {
            return;
        }
        if end == End::Lost {
            self.deaths.resize(self.deaths.len().max(fallen + 1), 0);
            self.deaths[fallen] += offsets.len() as u64;
        }
        if let (End::Won, Some(winners)) = (end, &mut self.winners) {
            winners.extend(offsets.iter().map(|&offset| first_run + offset as u64));
        }
        let [low, high] = halves(first_run);
        let salt = (fallen as i32)
            .wrapping_mul(0x2545_F491)
            .wrapping_add(high.wrapping_mul(0x4F6C_DD1D))
            ^ 0x1CE4_E5B9;
        let (mut least, mut total, mut checksum) = (i32::MAX, 0, self.checksum);
        for ((&offset, &turns), &life) in offsets.iter().zip(turns).zip(lives) {
            least = least.min(offset);
            total += u64::from(turns.cast_unsigned());
            let run = low
                .wrapping_add(offset)
                .wrapping_mul(0x61C8_8647)
                .rotate_left(15)
                ^ 0x7F4A_7C15;
            let ending = turns.wrapping_mul(0x1331_11EB).wrapping_add(life) ^ salt;
            checksum = checksum
                .wrapping_add(u64::from(run.cast_unsigned()) * u64::from(ending.cast_unsigned()));
        }
        self.first[end as usize] = self.first[end as usize].min(first_run + least as u64);
        (self.turns, self.checksum) = (self.turns + total, checksum);

        let lengths = &mut self.lengths[end as usize];
        for turns in turns.chunks(128) {
            // The eight bands of one length each are counted in the bytes of a word. Longer runs go to byte 0.
            let mut short = 0_u64;
            for &turns in turns {
                short += 1
                    << if turns.cast_unsigned() < 8 {
                        8 * turns
                    } else {
                        0
                    };
            }
            let [long, counts @ ..] = short.to_le_bytes();
            lengths[1..]
                .iter_mut()
                .zip(counts)
                .for_each(|(total, count)| *total += u64::from(count));
            for turns in turns
                .iter()
                .map(|turns| turns.cast_unsigned())
                .filter(|&turns| turns >= 8)
                .take(long.into())
            {
                lengths[band_of(turns)] += 1;
            }
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.turns += other.turns;
        self.checksum = self.checksum.wrapping_add(other.checksum);
        for (own, added) in self
            .lengths
            .as_flattened_mut()
            .iter_mut()
            .zip(other.lengths.as_flattened())
        {
            *own += added;
        }
        self.first = std::array::from_fn(|end| self.first[end].min(other.first[end]));
        self.deaths
            .resize(self.deaths.len().max(other.deaths.len()), 0);
        self.deaths
            .iter_mut()
            .zip(other.deaths)
            .for_each(|(own, added)| *own += added);
        if let Some(mut winners) = other.winners {
            self.winners.get_or_insert_default().append(&mut winners);
        }
    }
}

/// The normal quantile of a 95% interval.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// The Wilson interval, `z` deviations wide.
pub(crate) fn wilson(wins: u64, runs: u64, z: f64) -> [f64; 2] {
    let (won, n) = (wins as f64, runs as f64);
    let spread = z * (won * (n - won) / n.max(1.0) + z * z / 4.0).sqrt();
    let edge = |sign: f64| (won + z * z / 2.0 + sign * spread) / (n + z * z);
    [
        if wins == 0 { 0.0 } else { edge(-1.0) },
        if wins == runs { 1.0 } else { edge(1.0) },
    ]
}

/// The 95% interval of a win rate.
pub(crate) fn win_interval(wins: u64, runs: u64) -> [f64; 2] {
    wilson(wins, runs, Z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_tile_every_length() {
        let mut next = 0;
        for band in 0..BANDS {
            let range = band_range(band);
            assert_eq!(
                (
                    *range.start(),
                    band_of(*range.start()),
                    band_of(*range.end())
                ),
                (next, band, band)
            );
            next = range.end().wrapping_add(1);
        }
        assert_eq!(next, 0);
    }

    #[test]
    fn wilson_matches_a_worked_example() {
        let [low, high] = wilson(81, 263, Z);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
    }
}
