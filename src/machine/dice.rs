//! A turn's dice as columns of words: how a host fills them, and how a trace rolls them.

use super::block::Register;
use crate::rules::Number;
use crate::rules::dice::{self, DiceScheme, Keyed, Rolls, Slot, Stream, Throw};
use crate::rules::lanes::Lanes;
use crate::rules::program::Term;
use crate::rules::turn::Cause;

/// Of the words of a classic turn, so many are the hero's, and the rest are the foe's.
const HERO_WORDS: usize = 3;

/// Draws a turn's words from `stream`, into the lanes from `at` on.
#[inline(always)]
pub(crate) fn store_turn_dice<L: Lanes>(
    scheme: DiceScheme,
    mut stream: Stream<L>,
    words: &mut [Register; dice::SLOTS],
    at: usize,
) {
    match scheme {
        DiceScheme::Sequential => {
            for word in words {
                stream.word().store(&mut word.0[at..]);
            }
        }
        DiceScheme::Keyed => {
            let Keyed { clock, key } = Keyed::new(stream);
            clock.store(&mut words[0].0[at..]);
            key.store(&mut words[1].0[at..]);
        }
    }
}

/// The words that a trace's step to the next turn makes into the dice of the first. Keyed dice use
/// only the first two.
#[inline(always)]
pub(crate) fn dice_before_first_turn<L: Lanes>(scheme: DiceScheme, stream: Stream<L>) -> [L; 4] {
    let [first, second, third, fourth] = stream.0;
    match scheme {
        DiceScheme::Sequential => stream.0,
        DiceScheme::Keyed => [first.minus(first.splat(1)), second, third, fourth],
    }
}

/// The dice of the turn that is being traced.
pub(super) enum TracedDice<'g> {
    /// With the stream that they are drawn from, if the trace goes on into the next turn.
    Sequential([Term<'g>; dice::SLOTS], Option<Stream<Term<'g>>>),
    Keyed(Keyed<Term<'g>>),
}

impl<'g> TracedDice<'g> {
    /// A trace that goes on into the next turn starts where a part of this one is `settled`. Between
    /// two of those a stream stands after the hero's words.
    pub fn new(
        scheme: DiceScheme,
        settled: Option<Cause>,
        mut read_word: impl FnMut(usize) -> Term<'g>,
    ) -> Self {
        match (scheme, settled) {
            (DiceScheme::Keyed, _) => Self::Keyed(Keyed {
                clock: read_word(0),
                key: read_word(1),
            }),
            (DiceScheme::Sequential, None) => {
                Self::Sequential(std::array::from_fn(read_word), None)
            }
            (DiceScheme::Sequential, Some(settled)) => {
                let mut stream = Stream(std::array::from_fn(read_word));
                let mut words = [stream.0[0]; dice::SLOTS];
                if settled < Cause::Close {
                    words[HERO_WORDS..].fill_with(|| stream.word());
                }
                Self::Sequential(words, Some(stream))
            }
        }
    }

    /// Those that the next trace starts from.
    pub fn words(&self) -> Vec<Term<'g>> {
        match self {
            Self::Sequential(_, stream) => stream.iter().flat_map(|stream| stream.0).collect(),
            Self::Keyed(dice) => vec![dice.clock, dice.key],
        }
    }

    pub fn advance_to_next_turn(&mut self) {
        match self {
            Self::Keyed(dice) => dice.clock = dice.clock.plus(dice.clock.splat(1)),
            Self::Sequential(words, stream) => {
                let stream = stream.as_mut().expect("this trace goes on");
                words[..HERO_WORDS].fill_with(|| stream.word());
            }
        }
    }
}

impl<'g> Rolls<Term<'g>> for TracedDice<'g> {
    fn roll(&mut self, slot: Slot, sides: Term<'g>, when: Term<'g>) -> Term<'g> {
        match self {
            Self::Sequential(words, _) => dice::roll(words[slot.classic_word()], sides),
            Self::Keyed(dice) => dice.roll(slot, sides, when),
        }
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: Term<'g>) -> Term<'g> {
        match self {
            Self::Sequential(words, _) => throw.sum(words[slot.classic_word()]),
            Self::Keyed(dice) => dice.throw(slot, throw, when),
        }
    }
}
