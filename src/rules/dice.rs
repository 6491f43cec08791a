//! The seeded dice. They are a stored format (docs/dice.md) and can never change.

use super::lanes::Lanes;

/// Names these dice in fingerprints and saves.
pub(crate) const NAME: &str = "philox4x32-7/xoshiro128+";

/// The rolls of a turn, in order. Each owns one word of the stream, rolled or not,
/// which keeps the lanes of a vector in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Move,
    HeroDamage,
    FoeMagick,
    FoeDamage,
    HeroMagick,
}

pub(crate) const SLOTS: usize = Slot::HeroMagick as usize + 1;

/// What a stream is for. Streams of different uses never coincide.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Duel = 0,
    WarTurn = 1,
    WarMuster = 2,
}

/// A xoshiro128+ generator in each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stream<L>(pub [L; 4]);

impl<L: Lanes> Stream<L> {
    /// Starts from seven rounds of Philox4x32, keyed by the seed, over the 96-bit `counter`.
    #[inline(always)]
    pub fn new(seed: u64, purpose: Use, counter: [L; 3]) -> Self {
        let [a, b, c] = counter;
        // Written out, since a loop stays one and then computes its keys again for every vector.
        let start = Self([a, b, c, a.splat(purpose as i32)]);
        start.mixed(seed, 0).mixed(seed, 1).mixed(seed, 2).mixed(seed, 3).mixed(seed, 4).mixed(seed, 5).mixed(seed, 6)
    }

    /// One round of Philox.
    #[inline(always)]
    fn mixed(self, seed: u64, round: i32) -> Self {
        let ([a, b, c, d], [low, high]) = (self.0, halves(seed));
        let low = a.splat(low.wrapping_add(round.wrapping_mul(0x9E37_79B9_u32.cast_signed())));
        let high = a.splat(high.wrapping_add(round.wrapping_mul(0xBB67_AE85_u32.cast_signed())));
        let (high_a, low_a) = a.mul_wide(a.splat(0xD251_1F53_u32.cast_signed()));
        let (high_c, low_c) = c.mul_wide(a.splat(0xCD9E_8D57_u32.cast_signed()));
        Self([high_c ^ (b ^ low), low_c, high_a ^ (d ^ high), low_a])
    }

    #[inline(always)]
    pub fn word(&mut self) -> L {
        let [a, b, c, d] = self.0;
        let (ca, db) = (c ^ a, d ^ b);
        self.0 = [a ^ db, b ^ ca, ca ^ b.shift_left(9), db.shift_left(11) | db.shift_right(21)];
        a.plus(d)
    }

    #[inline(always)]
    pub fn roll(&mut self, sides: L) -> L {
        roll(self.word(), sides)
    }
}

impl Stream<i32> {
    /// The dice of one duel.
    pub fn for_run(seed: u64, run: u64) -> Self {
        let [low, high] = halves(run);
        Self::new(seed, Use::Duel, [low, high, 0])
    }
}

/// Turns a word into 0 to `sides - 1`, each within 2^-32 of its share.
#[inline(always)]
pub(crate) fn roll<L: Lanes>(word: L, sides: L) -> L {
    word.mul_high(sides)
}

/// The low and the high word.
pub(crate) const fn halves(value: u64) -> [i32; 2] {
    [value as i32, (value >> 32) as i32]
}

/// A seed below 2^53, which any JSON reader keeps whole.
pub(crate) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(std::time::SystemTime::now()) >> 11
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: usize = 16;
    const SAMPLES: u64 = 100_000;

    /// Pearson's statistic for pairs of words, as standard deviations from its mean.
    fn surprise(sides: i32, mut pair: impl FnMut(u64) -> (i32, i32)) -> f64 {
        let mut counts = [0_u32; CELLS * CELLS];
        let cell = |word| roll(word, sides) as usize % CELLS;
        for sample in 0..SAMPLES {
            let (a, b) = pair(sample);
            counts[cell(a) * CELLS + cell(b)] += 1;
        }
        let expected = SAMPLES as f64 / counts.len() as f64;
        let chi: f64 = counts.iter().map(|&n| (f64::from(n) - expected).powi(2) / expected).sum();
        let freedom = (counts.len() - 1) as f64;
        (chi - freedom).abs() / (2.0 * freedom).sqrt()
    }

    /// Tries both a roll's leading bits and the trailing bits of the largest roll.
    fn assert_uniform_and_independent(what: &str, pair: impl FnMut(u64) -> (i32, i32) + Clone) {
        for sides in [16, 2_000_000] {
            let z = surprise(sides, pair.clone());
            assert!(z < 4.5, "{what}, {sides} sides: {z:.1} deviations off");
        }
    }

    fn nth_word(seed: u64, run: u64, n: usize) -> i32 {
        let mut stream = Stream::for_run(seed, run);
        (0..=n).fold(0, |_, _| stream.word())
    }

    #[test]
    fn the_statistic_catches_a_weak_link() {
        let z = surprise(16, |run| (nth_word(1, run, 0), nth_word(1, run, usize::from(run % 20 > 0))));
        assert!(z > 10.0, "{z}");
    }

    #[test]
    fn rolls_within_a_turn_and_across_turns_are_independent() {
        for first in 0..SLOTS {
            for second in first + 1..3 * SLOTS {
                let mut stream = Stream::for_run(7, first as u64);
                assert_uniform_and_independent(&format!("words {first} and {second}"), move |_| {
                    let words: [i32; 3 * SLOTS] = std::array::from_fn(|_| stream.word());
                    (words[first], words[second])
                });
            }
        }
    }

    #[test]
    fn neighbouring_runs_and_seeds_are_independent() {
        for n in 0..SLOTS {
            let word = move |seed, run| nth_word(seed, run, n);
            assert_uniform_and_independent("runs", |k| (word(1, 2 * k), word(1, 2 * k + 1)));
            assert_uniform_and_independent("seeds", |k| (word(2 * k, 0), word(2 * k + 1, 0)));
            assert_uniform_and_independent("seed for run", |k| (word(k, 1), word(k + 1, 0)));
            assert_uniform_and_independent("far runs", |k| (word(3, k), word(3, k + (1 << 32))));
            assert_uniform_and_independent("far seeds", |k| (word(k, 0), word(k + (1 << 32), 0)));
            assert_uniform_and_independent("opening", |k| (word(5, k), nth_word(5, k, n + 1)));
        }
    }

    #[test]
    fn the_stream_is_pinned() {
        // Philox4x32-7 of a zero key and counter, as its authors publish it.
        let start = Stream::for_run(0, 0).0.map(i32::cast_unsigned);
        assert_eq!(start, [0x5f6f_b709, 0x0d89_3f64, 0x4f12_1f81, 0x4f73_0a48]);
        let mut stream = Stream([1, 2, 3, 4]);
        assert_eq!([(); 4].map(|()| stream.word()), [5, 12_295, 25_178_119, 27_286_542]);
    }
}
