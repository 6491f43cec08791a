//! Who acts on whom in this tick.

use bevy::prelude::*;

use crate::rules::{Move, Side, Vital};
use crate::war::components::Position;
use crate::war::facing::Bearing;
use crate::war::field::Chunk;
use crate::war::ledger::DamageLedger;
use crate::war::sorter::Sorted;

/// One creature's action on one target.
#[derive(Clone, Copy, Default)]
pub(in crate::war) struct Act {
    /// Its row in its side's table, as is the next.
    pub(super) actor: u32,
    pub(super) target: u32,
    pub from: Position,
    offset: [i8; 2],
    /// The move, by its place in the rulebook.
    choice: u16,
    /// To the nearest enemy that the actor can see.
    pub(super) nearest: u8,
    /// 0 for the move's own blow, and otherwise which cell of its blast this one falls on.
    pub(super) splash: u8,
    /// From the target to the actor.
    pub(super) bearing: Bearing,
    /// Clear for a move that is no attack, and for one that has been aimed at someone else since.
    pub strikes: bool,
}

impl Act {
    #[inline(always)]
    pub(super) fn new(actor: u32, from: IVec2, nearest: u32) -> Self {
        Self {
            actor,
            from: Position::of(from),
            nearest: nearest as u8,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(super) fn aimed_at(self, target: u32, offset: IVec2) -> Self {
        Self {
            target,
            offset: [offset.x as i8, offset.y as i8],
            bearing: Bearing::of(-offset),
            ..self
        }
    }

    /// From the actor to the target.
    #[inline(always)]
    pub(super) fn offset(&self) -> IVec2 {
        IVec2::new(self.offset[0].into(), self.offset[1].into())
    }

    #[inline(always)]
    pub fn target_cell(&self) -> IVec2 {
        self.from.cell() + self.offset()
    }

    #[inline(always)]
    pub fn choice(&self) -> Move {
        Move(self.choice)
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, choice: Move, is_attack: bool) {
        self.choice = choice.0;
        self.strikes = is_attack;
    }
}

/// What a move adds to one of its user's numbers, once no formula can read the old one.
pub(super) struct Change {
    pub side: Side,
    pub vital: Vital,
    pub row: u32,
    pub added: i32,
}

/// For each chunk in which someone may be engaged. They are kept from tick to tick, for their memory.
#[derive(Resource, Default)]
pub(in crate::war) struct Acts(pub(super) Vec<ChunkActs>);

/// The acts of those who stand in one chunk, and what is left of them for one thread to apply.
#[derive(Default)]
pub(super) struct ChunkActs {
    pub chunk: Chunk,
    /// By matchup.
    pub acts: Sorted<Act>,
    /// Those that have a second target, since their moves fell short of the first.
    pub aimed_anew: Vec<(Side, Act)>,
    pub changes: Vec<Change>,
    /// The rows of heads who are engaged, and lose their move to a stun.
    pub stunned_heads: Vec<u32>,
    /// The regiments that are engaged for the first time.
    pub first_engaged: Vec<usize>,
    /// Regiments, with the blows that came at them by [`Bearing::index`].
    pub blows_taken: Vec<(usize, [u32; Bearing::COUNT])>,
    pub ledger: DamageLedger,
}

#[cfg(any(test, feature = "gui"))]
impl Acts {
    /// The acts of the chunks that are wanted, each with its side. One that was aimed anew comes twice.
    pub fn each(&self, is_wanted: impl Fn(Chunk) -> bool, mut visit: impl FnMut(Side, &Act)) {
        for chunk in self.0.iter().filter(|chunk| is_wanted(chunk.chunk)) {
            for (matchup, acts) in chunk.acts.iter() {
                acts.iter().for_each(|act| visit(acting_side(matchup), act));
            }
            chunk
                .aimed_anew
                .iter()
                .for_each(|(side, act)| visit(*side, act));
        }
    }
}

/// A matchup's index has the side that acts as its lowest bit.
#[inline(always)]
pub(super) fn acting_side(matchup: usize) -> Side {
    Side::BOTH[matchup % 2]
}
