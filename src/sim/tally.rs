//! The sums that runs are counted into.

use super::band::{BAND_COUNT, LengthBand, SINGLE_LENGTH_BANDS, band_of, band_range};
use super::interval::win_interval;
use crate::rules::dice::halves;

/// What some runs came to. Sums and minima only, so the order in which runs are added never
/// matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    pub(crate) turns: u64,
    pub(crate) checksum: u64,
    /// Runs by [`End`], then by band of length.
    pub(crate) lengths: [[u64; BAND_COUNT]; 3],
    /// The lowest run number with each [`End`], or [`NO_RUN`].
    pub(crate) first: [u64; 3],
    /// Losses by array position, up to the last that has any.
    pub(crate) deaths: Vec<u64>,
    /// The numbers of the runs won, in no order, where they were asked for.
    pub(crate) winners: Option<Vec<u64>>,
}

/// Above the number of any run.
pub(super) const NO_RUN: u64 = u64::MAX;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Won,
    Lost,
    Unfinished,
}

/// Runs that ended alike, by column. Their numbers share a high word.
#[derive(Clone, Copy)]
pub(super) struct EndedRuns<'a> {
    pub end: End,
    pub foes_beaten: usize,
    pub first_run: u64,
    /// Each run's number, less `first_run`.
    pub offsets: &'a [i32],
    /// Each run's length, as an unsigned number.
    pub turns: &'a [i32],
    /// The hero's life at the end of each.
    pub lives: &'a [i32],
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            turns: 0,
            checksum: 0,
            lengths: [[0; BAND_COUNT]; 3],
            first: [NO_RUN; 3],
            deaths: Vec::new(),
            winners: None,
        }
    }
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

    pub(crate) fn half_width(&self) -> f64 {
        let [lower, upper] = self.interval();
        (upper - lower) / 2.0
    }

    pub(crate) fn count(&self, end: End) -> u64 {
        self.lengths[end as usize].iter().sum()
    }

    pub(crate) fn first_with(&self, end: End) -> Option<u64> {
        match self.first[end as usize] {
            NO_RUN => None,
            run => Some(run),
        }
    }

    pub(crate) fn mean_turns(&self) -> f64 {
        self.turns as f64 / self.runs().max(1) as f64
    }

    /// An interval of the mean length, at least `z` deviations wide: each run counts as at the far
    /// end of its band.
    pub(crate) fn turns_interval(&self, z: f64) -> [f64; 2] {
        let mean = self.mean_turns();
        let distance = |turns: u32| (f64::from(turns) - mean).abs();
        let mut squares = 0.0;
        for band in self.bands() {
            let farthest = distance(band.from).max(distance(band.to));
            squares += band.runs() as f64 * farthest.powi(2);
        }
        let spread = z * squares.sqrt() / self.runs().max(1) as f64;
        [(mean - spread).max(0.0), mean + spread]
    }

    /// The top of the band that holds the longest run with this end, or 0.
    pub(crate) fn longest(&self, end: End) -> u32 {
        let runs_by_band = &self.lengths[end as usize];
        match runs_by_band.iter().rposition(|&runs| runs > 0) {
            Some(band) => *band_range(band).end(),
            None => 0,
        }
    }

    /// The bands that hold any run, shortest first.
    pub(crate) fn bands(&self) -> Vec<LengthBand> {
        let [wins, losses, unfinished] = &self.lengths;
        let band = |index: usize| {
            let (from, to) = band_range(index).into_inner();
            LengthBand {
                from,
                to,
                wins: wins[index],
                losses: losses[index],
                unfinished: unfinished[index],
            }
        };
        let all_bands = (0..BAND_COUNT).map(band);
        all_bands.filter(|band| band.runs() > 0).collect()
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.turns += other.turns;
        self.checksum = self.checksum.wrapping_add(other.checksum);
        add_each(
            self.lengths.as_flattened_mut(),
            other.lengths.as_flattened(),
        );
        for (own, other) in self.first.iter_mut().zip(other.first) {
            *own = other.min(*own);
        }
        self.make_room_for_deaths(other.deaths.len());
        add_each(&mut self.deaths, &other.deaths);
        if let Some(mut winners) = other.winners {
            self.winners.get_or_insert_default().append(&mut winners);
        }
    }

    /// Short fights spend much of their time here, so its loops are ones that the compiler
    /// vectorises.
    #[inline(always)]
    pub(super) fn add(&mut self, runs: EndedRuns) {
        if runs.offsets.is_empty() {
            return;
        }
        if runs.end == End::Lost {
            self.make_room_for_deaths(runs.foes_beaten + 1);
            self.deaths[runs.foes_beaten] += runs.offsets.len() as u64;
        }
        if runs.end == End::Won
            && let Some(winners) = &mut self.winners
        {
            let offsets = runs.offsets.iter();
            winners.extend(offsets.map(|&offset| runs.first_run + offset as u64));
        }

        let hasher = RunHasher::new(&runs);
        let mut lowest_offset = i32::MAX;
        let mut total_turns = 0;
        let mut checksum = self.checksum;
        for ((&offset, &turns), &life) in runs.offsets.iter().zip(runs.turns).zip(runs.lives) {
            lowest_offset = lowest_offset.min(offset);
            total_turns += u64::from(turns.cast_unsigned());
            checksum = checksum.wrapping_add(hasher.hash(offset, turns, life));
        }
        let first = &mut self.first[runs.end as usize];
        *first = (runs.first_run + lowest_offset as u64).min(*first);
        self.turns += total_turns;
        self.checksum = checksum;

        count_lengths(runs.turns, &mut self.lengths[runs.end as usize]);
    }

    fn make_room_for_deaths(&mut self, places: usize) {
        if self.deaths.len() < places {
            self.deaths.resize(places, 0);
        }
    }
}

#[inline(always)]
fn add_each<T: Copy + Into<u64>>(totals: &mut [u64], added: &[T]) {
    for (total, &added) in totals.iter_mut().zip(added) {
        *total += added.into();
    }
}

#[inline(always)]
fn count_lengths(lengths: &[i32], runs_by_band: &mut [u64; BAND_COUNT]) {
    /// Few enough that a count fits a byte.
    const CHUNK: usize = 128;
    for chunk in lengths.chunks(CHUNK) {
        // The bands of a single length are counted in the bytes of one word. No run has 0 turns,
        // so that byte counts the longer runs.
        let mut packed_counts = 0_u64;
        for &turns in chunk {
            let is_short = turns.cast_unsigned() < SINGLE_LENGTH_BANDS;
            let shift = if is_short { 8 * turns } else { 0 };
            packed_counts += 1 << shift;
        }
        let [long_count, short_counts @ ..] = packed_counts.to_le_bytes();
        add_each(&mut runs_by_band[1..], &short_counts);

        let lengths = chunk.iter().map(|turns| turns.cast_unsigned());
        let long_lengths = lengths.filter(|&turns| turns >= SINGLE_LENGTH_BANDS);
        for turns in long_lengths.take(long_count.into()) {
            runs_by_band[band_of(turns)] += 1;
        }
    }
}

/// What a run adds to the checksum. Shards store it, so its arbitrary constants can never change.
struct RunHasher {
    low_word_of_first_run: i32,
    salt: i32,
}

impl RunHasher {
    #[inline(always)]
    fn new(runs: &EndedRuns) -> Self {
        let [low_word, high_word] = halves(runs.first_run);
        let of_foes = (runs.foes_beaten as i32).wrapping_mul(0x2545_F491);
        let of_high_word = high_word.wrapping_mul(0x4F6C_DD1D);
        Self {
            low_word_of_first_run: low_word,
            salt: of_foes.wrapping_add(of_high_word) ^ 0x1CE4_E5B9,
        }
    }

    #[inline(always)]
    fn hash(&self, offset: i32, turns: i32, life: i32) -> u64 {
        let run = self.low_word_of_first_run.wrapping_add(offset);
        let of_run = run.wrapping_mul(0x61C8_8647).rotate_left(15) ^ 0x7F4A_7C15;
        let of_ending = turns.wrapping_mul(0x1331_11EB).wrapping_add(life) ^ self.salt;
        u64::from(of_run.cast_unsigned()) * u64::from(of_ending.cast_unsigned())
    }
}
