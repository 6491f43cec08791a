//! A turn's dice as columns of words: how a host fills them, and how a trace rolls them.

use super::block::Register;
use crate::rules::Number;
use crate::rules::dice::{self, DiceScheme, Keyed, Rolls, Slot, Stream, Throw};
use crate::rules::lanes::Lanes;
use crate::rules::program::Term;

/// Keyed dice are two words: the clock, and then the key.
pub(crate) const KEYED_WORDS: usize = 2;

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

/// The words of keyed dice that a trace's step to the next turn makes into those of the first.
#[inline(always)]
pub(crate) fn dice_before_first_turn<L: Lanes>(stream: Stream<L>) -> [L; KEYED_WORDS] {
    let Keyed { clock, key } = Keyed::new(stream);
    [clock.minus(clock.splat(1)), key]
}

/// The dice of the turn that is being traced.
pub(super) enum TracedDice<'g> {
    Sequential([Term<'g>; dice::SLOTS]),
    Keyed(Keyed<Term<'g>>),
}

impl<'g> TracedDice<'g> {
    pub fn new(scheme: DiceScheme, mut read_word: impl FnMut(usize) -> Term<'g>) -> Self {
        match scheme {
            DiceScheme::Sequential => Self::Sequential(std::array::from_fn(read_word)),
            DiceScheme::Keyed => Self::Keyed(Keyed {
                clock: read_word(0),
                key: read_word(1),
            }),
        }
    }

    pub fn words(&self) -> Vec<Term<'g>> {
        match self {
            Self::Sequential(words) => words.to_vec(),
            Self::Keyed(dice) => vec![dice.clock, dice.key],
        }
    }

    pub fn advance_to_next_turn(&mut self) {
        let Self::Keyed(dice) = self else {
            unreachable!(
                "sequential words don't follow from the last turn's, so a trace ends first"
            );
        };
        dice.clock = dice.clock.plus(dice.clock.splat(1));
    }
}

impl<'g> Rolls<Term<'g>> for TracedDice<'g> {
    fn roll(&mut self, slot: Slot, sides: Term<'g>, when: Term<'g>) -> Term<'g> {
        match self {
            Self::Sequential(words) => dice::roll(words[slot.classic_word()], sides),
            Self::Keyed(dice) => dice.roll(slot, sides, when),
        }
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: Term<'g>) -> Term<'g> {
        match self {
            Self::Sequential(words) => throw.sum(words[slot.classic_word()]),
            Self::Keyed(dice) => dice.throw(slot, throw, when),
        }
    }
}
