//! What this tick has in store for each creature, by its table row.
//!
//! All of it is 0 between ticks, so rows may move then.

use bevy::prelude::*;

use crate::rules::together::Impact;
use crate::rules::{Move, Side};
use crate::war::shared::SharedColumn;
use crate::war::war_tables::WarTables;

/// The rows that are marked for settling together.
pub(super) const SPAN_ROWS: usize = 64;
/// Of one row: an [`Impact`] and a [`Striker`].
const WORDS: usize = 8;

#[derive(Resource)]
pub(in crate::war) struct Impacts {
    sides: [SideImpacts; 2],
    /// The rulebook's counters, if any move inflicts one, and otherwise 0.
    counters: usize,
    /// By creature id, the cast id of whoever poisoned it last. Only a ledger needs it.
    poisoners: Vec<i32>,
}

struct SideImpacts {
    words: Vec<i32>,
    inflicted: Vec<i32>,
    marks: Vec<i32>,
}

impl Impacts {
    /// `counts` are by [`Side`], with those who are still to arrive.
    pub fn new(war_tables: &WarTables, counts: [u64; 2], has_detail: bool) -> Self {
        let rulebook = &war_tables.rulebook;
        let mut inflicts = rulebook.moves.iter().flat_map(|rule| &rule.effects.inflict);
        let counters = if inflicts.any(Option::is_some) {
            rulebook.counters.len()
        } else {
            0
        };
        let ids = if has_detail { counts[0] + counts[1] } else { 0 };
        Self {
            sides: counts.map(|rows| SideImpacts {
                words: vec![0; WORDS * rows as usize],
                inflicted: vec![0; counters * rows as usize],
                marks: vec![0; (rows as usize).div_ceil(SPAN_ROWS)],
            }),
            counters,
            poisoners: vec![0; ids as usize],
        }
    }

    /// By [`Side`].
    pub(super) fn lend(&mut self) -> [SharedImpacts<'_>; 2] {
        let poisoners = SharedColumn::from(&mut self.poisoners[..]);
        self.sides.each_mut().map(|side| SharedImpacts {
            words: side.words.as_mut_slice().into(),
            inflicted: side.inflicted.as_mut_slice().into(),
            marks: side.marks.as_mut_slice().into(),
            counters: self.counters,
            poisoners,
        })
    }

    /// The spans of a side in which some row has an impact or a condition, which are then unmarked.
    pub(super) fn take_marked_spans(&mut self, side: Side) -> Vec<usize> {
        let marks = &mut self.sides[side as usize].marks;
        let spans = marks.iter().enumerate().filter(|&(_, &mark)| mark != 0);
        let spans: Vec<usize> = spans.map(|(span, _)| span).collect();
        for &span in &spans {
            marks[span] = 0;
        }
        spans
    }
}

/// Of the blows that have hit a creature, the one of the highest rank, and the highest `flank` of any.
#[derive(Clone, Copy)]
pub(super) struct Striker {
    /// 0 if none has hit.
    pub rank: i32,
    pub row: u32,
    pub by: Move,
    pub highest_flank: u8,
}

/// One side's, lent to every task at once. No two tasks that run together touch one row.
#[derive(Clone, Copy)]
pub(super) struct SharedImpacts<'a> {
    words: SharedColumn<'a>,
    inflicted: SharedColumn<'a>,
    marks: SharedColumn<'a>,
    pub counters: usize,
    pub poisoners: SharedColumn<'a>,
}

impl<'a> SharedImpacts<'a> {
    #[inline(always)]
    fn words_of(self, row: u32) -> SharedColumn<'a> {
        SharedColumn(&self.words.0.as_chunks::<WORDS>().0[row as usize])
    }

    #[inline(always)]
    pub fn get(self, row: u32) -> (Impact, Striker) {
        let words = self.words_of(row);
        let impact = Impact {
            guard: words.get(0),
            gain: words.get(1),
            loss: words.get(2),
            poison: words.get(3),
            stun: words.get(4),
        };
        let move_and_flank = words.get(7);
        let striker = Striker {
            rank: words.get(5),
            row: words.get(6) as u32,
            by: Move(move_and_flank as u16),
            highest_flank: (move_and_flank >> u16::BITS) as u8,
        };
        (impact, striker)
    }

    /// Also marks the row's span.
    #[inline(always)]
    pub fn set(self, row: u32, impact: Impact, striker: Striker) {
        let words = self.words_of(row);
        words.set(0, impact.guard);
        words.set(1, impact.gain);
        words.set(2, impact.loss);
        words.set(3, impact.poison);
        words.set(4, impact.stun);
        words.set(5, striker.rank);
        words.set(6, striker.row as i32);
        words.set(
            7,
            i32::from(striker.by.0) | i32::from(striker.highest_flank) << u16::BITS,
        );
        self.mark(row);
    }

    #[inline(always)]
    pub fn take(self, row: u32) -> (Impact, Striker) {
        let taken = self.get(row);
        let words = self.words_of(row);
        for word in 0..WORDS {
            words.set(word, 0);
        }
        taken
    }

    #[inline(always)]
    pub fn mark(self, row: u32) {
        self.marks.set(row as usize / SPAN_ROWS, 1);
    }

    /// `one_more` is 1 more than the counter is to be, or 0. The highest stands.
    #[inline(always)]
    pub fn inflict(self, row: u32, counter: usize, one_more: i32) {
        let place = self.counters * row as usize + counter;
        self.inflicted
            .set(place, self.inflicted.get(place).max(one_more));
    }

    #[inline(always)]
    pub fn take_inflicted(self, row: u32, counter: usize) -> Option<i32> {
        let place = self.counters * row as usize + counter;
        let one_more = self.inflicted.get(place);
        self.inflicted.set(place, 0);
        (one_more > 0).then_some(one_more - 1)
    }
}
