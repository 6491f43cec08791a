//! What has been rolled in this tick, and is still to happen.

use std::ops::Range;

use bevy::prelude::*;

use super::act::Act;
use crate::rules::{MAX_HERO_MOVES, Move, Side, TriggerId, Vital};
use crate::war::components::Position;
use crate::war::facing::Bearing;
use crate::war::field::Chunk;
use crate::war::ledger::DamageLedger;

#[derive(Resource)]
pub(in crate::war) struct Pending {
    /// For each chunk in which someone may be engaged. They are kept from tick to tick, for their memory.
    pub(super) chunks: Vec<ChunkPending>,
    /// Whether to note every act, which only a watcher needs.
    pub(super) is_watched: bool,
    pub(super) trigger_wounds: Vec<TriggerWound>,
}

impl Pending {
    pub fn new(is_watched: bool) -> Self {
        Self {
            chunks: Vec::new(),
            is_watched,
            trigger_wounds: Vec::new(),
        }
    }

    /// The last tick's acts in the chunks that are wanted, if the war is watched.
    #[cfg(any(test, feature = "gui"))]
    pub fn seen(&self, is_wanted: impl Fn(Chunk) -> bool) -> impl Iterator<Item = &SeenAct> {
        let chunks = self
            .chunks
            .iter()
            .filter(move |chunk| is_wanted(chunk.chunk));
        chunks.flat_map(|chunk| &chunk.seen)
    }

    /// This tick's blows that have hit, from the chunks that are wanted. Each comes as its
    /// attacker's side, its attacker's row and its victim's.
    #[cfg(feature = "gui")]
    pub fn hits(
        &self,
        is_wanted: impl Fn(Chunk) -> bool,
    ) -> impl Iterator<Item = (Side, u32, u32)> {
        let chunks = self.chunks.iter();
        let wanted = chunks.filter(move |chunk| is_wanted(chunk.chunk));
        let batches = wanted.flat_map(|chunk| chunk.blows.iter());
        batches.flat_map(|(matchup, blows)| {
            let side = Side::BOTH[matchup % 2];
            blows
                .iter()
                .map(move |blow| (side, blow.attacker, blow.victim))
        })
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "gui"),
    allow(dead_code, reason = "only the window watches")
)]
pub(in crate::war) struct SeenAct {
    pub side: Side,
    pub from: Position,
    pub to: Position,
    pub by: Move,
    /// Clear for a move that is no attack, and for one that falls short of this target. That one is
    /// seen again, with its second.
    pub strikes: bool,
}

/// What comes of the acts of those who stand in one chunk.
#[derive(Default)]
pub(super) struct ChunkPending {
    pub chunk: Chunk,
    /// By matchup.
    pub blows: Batches<usize, LandedBlow>,
    /// By the side that is changed, and how.
    pub changes: Batches<(Side, ChangeKind), Change>,
    /// Those whom its blows have killed, if it doesn't matter who else struck them.
    pub killed: Vec<(Side, u32)>,
    pub turns: u64,
    /// The regiments that are engaged for the first time.
    pub first_engaged: Vec<usize>,
    /// Regiments, with the blows that came at them by [`Bearing::index`], misses too.
    pub blows_taken: Vec<(usize, [u32; Bearing::COUNT])>,
    pub seen: Vec<SeenAct>,
    /// Each with its actor's side, if there are `turn` triggers.
    pub acts: Vec<(Side, Act)>,
    /// The blows that have landed, if there are triggers.
    pub cues: Vec<BlowCue>,
    pub ledger: DamageLedger,
}

impl ChunkPending {
    pub fn reset(&mut self, chunk: Chunk) {
        self.chunk = chunk;
        self.blows.clear();
        self.changes.clear();
        self.killed.clear();
        self.turns = 0;
        self.first_engaged.clear();
        self.blows_taken.clear();
        self.seen.clear();
        self.acts.clear();
        self.cues.clear();
    }
}

/// A blow that may set triggers off.
#[derive(Clone, Copy)]
pub(super) struct BlowCue {
    /// The actor's.
    pub side: Side,
    pub act: Act,
    /// Its number in its action, from 0.
    pub blow: usize,
    /// Before guard.
    pub damage: i32,
}

/// A trigger that has wounded. It may be the one that kills.
#[derive(Clone, Copy)]
pub(super) struct TriggerWound {
    /// The victim's.
    pub side: Side,
    pub victim: u32,
    pub attacker: u32,
    /// As a blow's.
    pub rank: i32,
    pub by: TriggerId,
}

/// A blow that has hit.
#[derive(Clone, Copy, Default)]
pub(super) struct LandedBlow {
    /// Its row in its side's table, as is the next.
    pub victim: u32,
    pub attacker: u32,
    /// Before guard.
    pub damage: i32,
    /// From the highest bit down: its rank, its move's place, and its `flank`.
    details: u32,
}

impl LandedBlow {
    const FLANK_BITS: u32 = 2;
    const CHOICE_BITS: u32 = MAX_HERO_MOVES.ilog2();
    /// A rank is a lot from 1 to less than this, plus this if the blow wounds. The blow of the
    /// highest rank takes the cargo, so that is one which wounds, if any does.
    pub const WOUNDING_RANK: i32 = 1 << (u32::BITS - Self::CHOICE_BITS - Self::FLANK_BITS - 1);

    #[inline(always)]
    pub fn with_details(self, rank: i32, choice: usize, flank: u8) -> Self {
        let rank_and_choice = (rank as u32) << Self::CHOICE_BITS | choice as u32;
        let details = rank_and_choice << Self::FLANK_BITS | u32::from(flank);
        Self { details, ..self }
    }

    #[inline(always)]
    pub fn between(attacker: u32, victim: u32, damage: i32) -> Self {
        Self {
            victim,
            attacker,
            damage,
            details: 0,
        }
    }

    #[inline(always)]
    pub fn rank(self) -> i32 {
        (self.details >> (Self::CHOICE_BITS + Self::FLANK_BITS)) as i32
    }

    #[inline(always)]
    pub fn choice(self) -> usize {
        (self.details >> Self::FLANK_BITS) as usize % MAX_HERO_MOVES
    }

    pub fn flank(self) -> u8 {
        self.details as u8 % (1 << Self::FLANK_BITS)
    }
}

/// To one number of one creature.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub row: u32,
    pub value: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChangeKind {
    /// Its own move adds the value, or sets a counter to 1 less.
    Brace(Vital),
    /// A foe goes on to the place in its pattern that is 1 less than the value.
    Pattern,
    Magick,
    Poison,
    /// It is poisoned by the enemy whose row is 1 less than the value. Only a ledger needs this.
    Poisoner,
    Stun,
    /// A counter, by its place in the rulebook, is to be 1 less than the value.
    Inflict(usize),
}

/// A list in which each run of items shares a key.
pub(super) struct Batches<K, T> {
    /// Past the last batch it holds stale items, so that it needn't be filled before each use.
    items: Vec<T>,
    batches: Vec<(K, Range<usize>)>,
}

impl<K, T> Default for Batches<K, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            batches: Vec::new(),
        }
    }
}

impl<K: Copy + PartialEq, T: Copy + Default> Batches<K, T> {
    fn clear(&mut self) {
        self.batches.clear();
    }

    /// Adds those of some items that come with `true`. It has no branch, since nothing predicts a roll.
    #[inline(always)]
    pub fn extend(&mut self, key: K, items: impl ExactSizeIterator<Item = (T, bool)>) {
        let start = self.batches.last().map_or(0, |(_, places)| places.end);
        if self.items.len() < start + items.len() {
            self.grow_to(start + items.len());
        }
        let room = &mut self.items[..];
        let mut end = start;
        for (item, is_kept) in items {
            room[end] = item;
            end += usize::from(is_kept);
        }

        match self.batches.last_mut() {
            Some((last, places)) if *last == key => places.end = end,
            _ if end > start => self.batches.push((key, start..end)),
            _ => {}
        }
    }

    /// By an eighth more than is needed, where doubling would waste much of a large war's memory.
    #[cold]
    fn grow_to(&mut self, length: usize) {
        let length = length + length / 8;
        self.items.reserve_exact(length - self.items.len());
        self.items.resize(length, T::default());
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (K, &[T])> {
        let batches = self.batches.iter();
        batches.map(|(key, places)| (*key, &self.items[places.clone()]))
    }
}
