//! The seeded dice. They are a stored format (docs/dice.md) and can never change.

use super::lanes::Lanes;
use super::{MAX_COUNTERS, Number, Side};

/// Name the dice in fingerprints: those of a classic fight, and those of one with rules of its own.
/// How a turn's rolls come from a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DiceScheme {
    /// Each turn takes the same number of words from a stream.
    Sequential,
    /// Each roll is a hash of the turn and of what it is for.
    Keyed,
}

impl DiceScheme {
    /// Its name in fingerprints.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sequential => "philox4x32-7/xoshiro128+",
            Self::Keyed => "philox4x32-7/keyed",
        }
    }
}

/// The words that a classic turn draws, whether or not it rolls them.
pub(crate) const SLOTS: usize = 5;

/// Dice share a word while the product of their sides is at most this.
pub(crate) const WORD_ROOM: u64 = 1 << 16;

/// What a roll in an action is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The sword's weapon is rolled here too.
    Heal,
    Guard,
    Set(usize),
    Check,
    Hits,
    Damage,
    Poison,
    Stun,
    Inflict(usize),
    Magick,
}

/// Names one word of a turn: by the side that acts, the purpose, and a count of that formula's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot(u32);

impl Slot {
    #[inline(always)]
    pub const fn first(side: Side, purpose: Purpose) -> Self {
        let number = match purpose {
            Purpose::Heal => 0,
            Purpose::Guard => 1,
            Purpose::Set(counter) => 2 + counter,
            Purpose::Check => 2 + MAX_COUNTERS,
            Purpose::Hits => 7,
            Purpose::Damage => 8,
            Purpose::Poison => 9,
            Purpose::Stun => 10,
            Purpose::Inflict(counter) => 11 + counter,
            Purpose::Magick => 11 + MAX_COUNTERS,
        };
        Self(16 * side as u32 + number as u32)
    }

    pub const fn next(self) -> Self {
        Self(self.0 + 32)
    }

    /// Its place among the words of a classic turn.
    pub fn classic_word(self) -> usize {
        const WORDS: [Slot; SLOTS] = [
            Slot::first(Side::Hero, Purpose::Heal),
            Slot::first(Side::Hero, Purpose::Damage),
            Slot::first(Side::Hero, Purpose::Magick),
            Slot::first(Side::Array, Purpose::Damage),
            Slot::first(Side::Array, Purpose::Magick),
        ];
        WORDS.iter().position(|&slot| slot == self).unwrap_or(0)
    }
}

/// Like dice that come from one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Throw {
    /// The product of the sides of the dice that the word has given already.
    pub spent: i32,
    pub count: i32,
    pub sides: i32,
}

impl Throw {
    /// The sum of the faces. Each die leaves the low word of its product to the next.
    #[inline(always)]
    pub fn sum<N: Number>(self, word: N) -> N {
        let mut word = if self.spent == 1 {
            word
        } else {
            word.mul_low(word.splat(self.spent))
        };
        let (sides, mut sum) = (word.splat(self.sides), word.splat(self.count));
        for _ in 1..self.count {
            let (face, rest) = word.mul_wide(sides);
            (sum, word) = (sum.plus(face), rest);
        }
        sum.plus(roll(word, sides))
    }
}

/// Where rolls come from. Outside `when` a roll isn't made, and its value means nothing.
pub(crate) trait Rolls<N: Number> {
    /// From 0 to `sides - 1`.
    fn roll(&mut self, slot: Slot, sides: N, when: N::Mask) -> N;
    fn throw(&mut self, slot: Slot, throw: Throw, when: N::Mask) -> N;
}

impl<N: Number, R: Rolls<N>> Rolls<N> for &mut R {
    fn roll(&mut self, slot: Slot, sides: N, when: N::Mask) -> N {
        R::roll(self, slot, sides, when)
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: N::Mask) -> N {
        R::throw(self, slot, throw, when)
    }
}

/// The dice of one turn of a fight with rules of its own. Each word is a hash, so one that nobody rolls costs nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keyed<L> {
    /// Rises by one each turn.
    pub clock: L,
    pub key: L,
}

impl<L: Lanes> Keyed<L> {
    #[inline(always)]
    pub fn new(Stream([clock, key, ..]): Stream<L>) -> Self {
        Self { clock, key }
    }

    #[inline(always)]
    pub fn word(self, slot: Slot) -> L {
        let x = self.clock
            ^ self
                .key
                .splat(slot.0.wrapping_mul(0x9E37_79B9).cast_signed());
        let x = x.mul_low(x.splat(0xED5A_D4BB_u32.cast_signed()));
        let x = (x ^ x.shift_right(15) ^ self.key).mul_low(x.splat(0xAC4C_1B51_u32.cast_signed()));
        // Rolls come from the high bits, which a product mixes best.
        (x ^ x.shift_right(15)).mul_low(x.splat(0x3184_8BAB))
    }
}

/// The seeded dice of one turn of one fight.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TurnDice {
    Classic([i32; SLOTS]),
    Keyed(Keyed<i32>),
}

impl TurnDice {
    /// Leaves the stream at the next turn.
    pub fn draw(stream: &mut Stream<i32>, scheme: DiceScheme) -> Self {
        if scheme == DiceScheme::Sequential {
            return Self::Classic(std::array::from_fn(|_| stream.word()));
        }
        let dice = Keyed::new(*stream);
        stream.0[0] = dice.clock.wrapping_add(1);
        Self::Keyed(dice)
    }

    fn word(&self, slot: Slot) -> i32 {
        match self {
            Self::Classic(words) => words[slot.classic_word()],
            Self::Keyed(dice) => dice.word(slot),
        }
    }
}

impl Rolls<i32> for TurnDice {
    fn roll(&mut self, slot: Slot, sides: i32, when: bool) -> i32 {
        if when {
            roll(self.word(slot), sides)
        } else {
            0
        }
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: bool) -> i32 {
        if when { throw.sum(self.word(slot)) } else { 0 }
    }
}

/// What a stream is for. Streams of different uses never coincide.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Duel = 0,
    WarTurn = 1,
    WarMuster = 2,
    /// Seeds the generator of an app's own rules.
    App = 3,
    /// Lays out an expedition's map and rewards.
    Expedition = 4,
    /// A search imagines fights with these, so it can't see the dice to come.
    Imagined = 5,
    /// Varies the strategies that `optimize` tries.
    Search = 6,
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
        start
            .mixed(seed, 0)
            .mixed(seed, 1)
            .mixed(seed, 2)
            .mixed(seed, 3)
            .mixed(seed, 4)
            .mixed(seed, 5)
            .mixed(seed, 6)
    }

    /// The dice of the duels that lie `offsets` past `first_run`, whose high word they share.
    #[inline(always)]
    pub fn for_runs(seed: u64, first_run: u64, offsets: L) -> Self {
        let [low, high] = halves(first_run);
        Self::new(
            seed,
            Use::Duel,
            [
                offsets.plus(offsets.splat(low)),
                offsets.splat(high),
                offsets.splat(0),
            ],
        )
    }

    /// The dice of these heroes' turns in one tick of a war.
    #[inline(always)]
    pub fn for_war(seed: u64, tick: u64, heroes: L) -> Self {
        let [low, high] = halves(tick);
        Self::new(
            seed,
            Use::WarTurn,
            [heroes, heroes.splat(low), heroes.splat(high)],
        )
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
        self.0 = [
            a ^ db,
            b ^ ca,
            ca ^ b.shift_left(9),
            db.shift_left(11) | db.shift_right(21),
        ];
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
        Self::for_runs(seed, run, 0)
    }
}

/// Turns a word into 0 to `sides - 1`, each within 2^-32 of its share.
#[inline(always)]
pub(crate) fn roll<N: Number>(word: N, sides: N) -> N {
    word.mul_high(sides)
}

/// The low and the high word.
pub(crate) const fn halves(value: u64) -> [i32; 2] {
    [value as i32, (value >> 32) as i32]
}

/// A seed below 2^53, which any JSON reader keeps whole.
pub(crate) fn fresh_seed() -> u64 {
    rand::random_range(0..1 << 53)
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
        let chi: f64 = counts
            .iter()
            .map(|&n| (f64::from(n) - expected).powi(2) / expected)
            .sum();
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
        let z = surprise(16, |run| {
            (
                nth_word(1, run, 0),
                nth_word(1, run, usize::from(run % 20 > 0)),
            )
        });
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

    fn keyed_word(run: u64, turn: i32, slot: Slot) -> i32 {
        let dice = Keyed::new(Stream::for_run(9, run));
        Keyed {
            clock: dice.clock.wrapping_add(turn),
            ..dice
        }
        .word(slot)
    }

    #[test]
    fn keyed_words_are_independent_across_slots_turns_and_runs() {
        let first = Slot::first(Side::Hero, Purpose::Heal);
        for other in (1..70).map(Slot) {
            assert_uniform_and_independent("slots", |k| {
                (keyed_word(k, 0, first), keyed_word(k, 0, other))
            });
        }
        for slot in [first, Slot(8), Slot(24)] {
            let word = move |run, turn| keyed_word(run, turn, slot);
            assert_uniform_and_independent("turns", |k| {
                (word(1, 2 * k as i32), word(1, 2 * k as i32 + 1))
            });
            assert_uniform_and_independent("runs", |k| (word(2 * k, 0), word(2 * k + 1, 0)));
        }
    }

    #[test]
    fn dice_that_share_a_word_fall_every_way_equally_often() {
        let mut counts = [0; 6 * 20 * 20];
        for step in 0..counts.len() as u64 * 10 {
            let word = (((2 * step + 1) << 31) / (counts.len() as u64 * 10)) as i32;
            let face = |spent, sides| {
                Throw {
                    spent,
                    count: 1,
                    sides,
                }
                .sum(word)
                    - 1
            };
            assert_eq!(
                Throw {
                    spent: 6,
                    count: 2,
                    sides: 20
                }
                .sum(word),
                face(6, 20) + face(120, 20) + 2
            );
            counts[(face(1, 6) * 400 + face(6, 20) * 20 + face(120, 20)) as usize] += 1;
        }
        assert!(counts.iter().all(|&count| count == 10));
    }

    #[test]
    fn the_stream_is_rand_xoshiros_generator() {
        use rand::{Rng, SeedableRng};
        for run in 0..100 {
            let mut stream = Stream::for_run(3, run);
            let seed = stream.0.map(i32::to_le_bytes).concat().try_into().unwrap();
            let mut reference = rand_xoshiro::Xoshiro128Plus::from_seed(seed);
            (0..1_000)
                .for_each(|_| assert_eq!(stream.word().cast_unsigned(), reference.next_u32()));
        }
    }

    #[test]
    fn the_stream_is_pinned() {
        // Philox4x32-7 of a zero key and counter, as its authors publish it.
        let start = Stream::for_run(0, 0).0.map(i32::cast_unsigned);
        assert_eq!(start, [0x5f6f_b709, 0x0d89_3f64, 0x4f12_1f81, 0x4f73_0a48]);
        let mut stream = Stream([1, 2, 3, 4]);
        assert_eq!(
            [(); 4].map(|()| stream.word()),
            [5, 12_295, 25_178_119, 27_286_542]
        );
    }
}
