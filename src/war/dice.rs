//! What a war leaves to its seed, beside the rolls of its moves.

use bevy::math::IVec2;

use crate::rules::Side;
use crate::rules::dice::{Keyed, Purpose, Slot, Stream, Use, halves, roll};

/// What a tick's stream is for.
#[derive(Clone, Copy)]
pub(super) enum TickUse {
    /// One of the steps that the fastest take in a tick, from 0.
    Step(u32),
    /// Whether those who see the enemy may step aside.
    Restless,
    /// Which of those in contact is struck, and which of those in range.
    Contacts,
    Targets,
    /// A second pick, for a move that falls short of the first target.
    NearerTargets,
    /// An action's own blow, as 0, or its blast's blow on one cell.
    Blow(u8),
    /// By regiment, as is the next.
    Arrival(usize),
    Facing(usize),
    /// Ties between ways, and where the field lies among its blocks.
    Field,
}

pub(super) fn stream(seed: u64, tick: u64, purpose: TickUse) -> Stream<i32> {
    let (kind, number) = match purpose {
        TickUse::Step(step) => (0, step as i32),
        TickUse::Targets => (1, 0),
        TickUse::NearerTargets => (1, 1),
        TickUse::Contacts => (1, 2),
        TickUse::Blow(blow) => (2, blow.into()),
        TickUse::Arrival(regiment) => (3, regiment as i32),
        TickUse::Facing(regiment) => (4, regiment as i32),
        TickUse::Restless => (6, 0),
        TickUse::Field => (5, 0),
    };
    let [low, high] = halves(tick);
    Stream::new(seed, Use::WarTick, [kind << 16 | number, low, high])
}

/// Dice for each of many cells, which cost a hash and not a stream.
#[derive(Clone, Copy)]
pub(super) struct CellDice(Keyed<i32>);

impl CellDice {
    pub fn new(seed: u64, tick: u64, purpose: TickUse) -> Self {
        Self(Keyed::new(stream(seed, tick, purpose)))
    }

    #[inline(always)]
    pub fn at(self, cell: IVec2) -> Keyed<i32> {
        Keyed {
            clock: self.0.clock.wrapping_add(cell.y << 16 | cell.x),
            key: self.0.key,
        }
    }

    /// The words of one cell, of which a pick takes as many as it needs.
    #[inline(always)]
    pub fn words_at(self, cell: IVec2) -> CellWords {
        CellWords {
            dice: self.at(cell),
            slot: Slot::first(Side::Hero, Purpose::Pick),
        }
    }
}

pub(super) struct CellWords {
    dice: Keyed<i32>,
    slot: Slot,
}

impl CellWords {
    #[inline(always)]
    fn word(&mut self) -> i32 {
        let word = self.dice.word(self.slot);
        self.slot = self.slot.next();
        word
    }

    /// Passes over so many words.
    #[inline(always)]
    pub fn skip(self, words: u32) -> Self {
        Self {
            slot: self.slot.later(words),
            ..self
        }
    }

    /// From 0 to `sides - 1`.
    #[inline(always)]
    pub fn roll(&mut self, sides: u32) -> u32 {
        roll(self.word(), sides as i32) as u32
    }

    /// A coin for each cell of a block.
    #[inline(always)]
    pub fn coins(&mut self) -> u64 {
        // The low bits of a word are less well mixed than the high.
        let mut half = || {
            let word = self.word() as u32;
            u64::from(word ^ word >> 16)
        };
        half() << 32 | half()
    }
}
