//! The seeded dice. They are a stored format (docs/dice.md) and can never change.

use std::ops::BitXor;

use super::lanes::Lanes;
use super::number::Number;
use super::stats::Side;
use super::vitals::MAX_BLOWS;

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
    /// Of a trigger.
    When,
    /// Of a foe's strategy.
    Chance,
    /// In a war: of a target, or of the striker who takes the cargo.
    Pick,
}

/// Which of a turn's actions a roll belongs to, beyond the side that acts. The numbers are frozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Occasion(u32);

impl Occasion {
    const FIRST_PICK: usize = MAX_BLOWS;
    const FIRST_TRIGGER: usize = 16;
    const PLACES_A_BLOW: usize = 16;

    /// Of a move, from 0.
    #[inline(always)]
    pub const fn of_blow(blow: usize) -> Self {
        Self(blow as u32)
    }

    /// A foe picks at the first or the second time of a turn.
    pub const fn of_pick(time: usize) -> Self {
        Self((Self::FIRST_PICK + time) as u32)
    }

    /// By its event, the blow that sets it off, and its place in its owner's list.
    pub const fn of_trigger(event: usize, blow: usize, place: usize) -> Self {
        Self(
            (Self::FIRST_TRIGGER + (event * MAX_BLOWS + blow) * Self::PLACES_A_BLOW + place) as u32,
        )
    }
}

/// Names one word of a turn: by the side that acts, the purpose, and a count of that formula's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot(u32);

impl Slot {
    /// These numbers are frozen. A side has 16, and 16 more from a number that no formula's later
    /// words can reach.
    #[inline(always)]
    pub const fn first(side: Side, purpose: Purpose) -> Self {
        const MORE: usize = 1 << 19;

        let number = match purpose {
            Purpose::Heal => 0,
            Purpose::Guard => 1,
            Purpose::Set(counter @ 0..4) => 2 + counter,
            Purpose::Check => 6,
            Purpose::Hits => 7,
            Purpose::Damage => 8,
            Purpose::Poison => 9,
            Purpose::Stun => 10,
            Purpose::Inflict(counter @ 0..4) => 11 + counter,
            Purpose::Magick => 15,
            Purpose::When => MORE,
            Purpose::Chance => MORE + 1,
            Purpose::Set(counter) => MORE + 2 + counter - 4,
            Purpose::Inflict(counter) => MORE + 11 + counter - 4,
            Purpose::Pick => 1 << 24,
        };
        Self(16 * side as u32 + number as u32)
    }

    /// The same slot of another blow, or of a trigger.
    #[inline(always)]
    pub const fn on(self, occasion: Occasion) -> Self {
        /// Past all of one occasion's slots, and with low bits, which the hash mixes best.
        const STRIDE: u32 = 0x0010_0401;

        Self(self.0 + STRIDE * occasion.0)
    }

    pub const fn next(self) -> Self {
        self.later(1)
    }

    #[inline(always)]
    pub const fn later(self, words: u32) -> Self {
        Self(self.0 + 32 * words)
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
        WORDS
            .iter()
            .position(|&slot| slot == self)
            .expect("a built-in move rolls only these")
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
        let sides = word.splat(self.sides);
        // Faces count from 0 here, so each die starts the sum with its 1.
        let mut sum = word.splat(self.count);
        for _ in 1..self.count {
            let (face, rest) = word.mul_wide(sides);
            sum = sum.plus(face);
            word = rest;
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
    pub fn new(stream: Stream<L>) -> Self {
        let [clock, key, ..] = stream.0;
        Self { clock, key }
    }
}

/// The steps of the keyed dice's hash.
pub(crate) trait WordMixer: Copy {
    /// Their exclusive or.
    fn with_constant(self, constant: i32) -> Self;
    fn times(self, factor: i32) -> Self;
    /// The exclusive or of this, of this shifted right, and of any key.
    fn folded(self, bits: i32, key: Option<Self>) -> Self;
}

impl<L: Lanes> WordMixer for L {
    #[inline(always)]
    fn with_constant(self, constant: i32) -> Self {
        self ^ self.splat(constant)
    }

    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        self.mul_low(self.splat(factor))
    }

    #[inline(always)]
    fn folded(self, bits: i32, key: Option<Self>) -> Self {
        match key {
            Some(key) => self ^ self.shift_right(bits) ^ key,
            None => self ^ self.shift_right(bits),
        }
    }
}

impl<W: WordMixer> Keyed<W> {
    /// Rolls come from the high bits, which a product mixes best.
    #[inline(always)]
    pub fn word(self, slot: Slot) -> W {
        self.clock
            .with_constant(slot.0.wrapping_mul(0x9E37_79B9).cast_signed())
            .times(0xED5A_D4BB_u32.cast_signed())
            .folded(15, Some(self.key))
            .times(0xAC4C_1B51_u32.cast_signed())
            .folded(15, None)
            .times(0x3184_8BAB)
    }
}

impl Rolls<i32> for Keyed<i32> {
    fn roll(&mut self, slot: Slot, sides: i32, when: bool) -> i32 {
        TurnDice::Keyed(*self).roll(slot, sides, when)
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: bool) -> i32 {
        TurnDice::Keyed(*self).throw(slot, throw, when)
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
    Playout = 5,
    /// Varies the strategies that `optimize` tries.
    Search = 6,
    /// All of a war but its turns and its muster.
    WarTick = 7,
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
        let [a, b, c, d] = self.0;
        let [low, high] = halves(seed);
        let low = a.splat(low.wrapping_add(round.wrapping_mul(0x9E37_79B9_u32.cast_signed())));
        let high = a.splat(high.wrapping_add(round.wrapping_mul(0xBB67_AE85_u32.cast_signed())));
        let (high_a, low_a) = a.mul_wide(a.splat(0xD251_1F53_u32.cast_signed()));
        let (high_c, low_c) = c.mul_wide(a.splat(0xCD9E_8D57_u32.cast_signed()));
        Self([high_c ^ (b ^ low), low_c, high_a ^ (d ^ high), low_a])
    }

    #[inline(always)]
    pub fn roll(&mut self, sides: L) -> L {
        roll(self.word(), sides)
    }
}

/// What a generator needs beyond arithmetic.
pub(crate) trait Words: Number + BitXor<Output = Self> {
    fn rotated_left(self, bits: i32) -> Self;
}

impl<L: Lanes> Words for L {
    #[inline(always)]
    fn rotated_left(self, bits: i32) -> Self {
        self.shift_left(bits) | self.shift_right(32 - bits)
    }
}

impl<W: Words> Stream<W> {
    #[inline(always)]
    pub fn word(&mut self) -> W {
        let [a, b, c, d] = self.0;
        let ca = c ^ a;
        let db = d ^ b;
        self.0 = [a ^ db, b ^ ca, ca ^ b.shift_left(9), db.rotated_left(11)];
        a.plus(d)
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
mod tests;
