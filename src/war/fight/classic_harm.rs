//! What the hand-written kernel counts for a ledger.
//!
//! Its lanes have different foes and moves, so each vector's losses are noted, and added up later.

use crate::battle::Identity;
use crate::rules::lanes::Lanes;
use crate::rules::lanes::pool::Pool;
use crate::rules::{Move, Side};
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};
use crate::war::war_tables::WarTables;

/// Each task goes through the sums of all entries, so an array with more is left to the machine.
pub(super) const MAX_ENTRIES_COUNTED: usize = 255;

/// The columns of the pool. The places in the array are those of the foe that the hero strikes, and
/// of the one that answers.
const CHOICE: usize = 0;
const PLACES: [usize; 2] = [1, 2];
const LOSSES: [usize; 2] = [3, 4];

const MOVES: usize = Move::Retaliate.index() + 1;

pub(super) struct ClassicHarm {
    /// By pairing.
    noted: Pool<5>,
    /// By entry and move.
    sums: Box<[[HarmSums; MOVES]; MAX_ENTRIES_COUNTED + 1]>,
}

impl ClassicHarm {
    pub fn new() -> Self {
        Self {
            noted: Pool::new(),
            sums: Box::new([[HarmSums::default(); _]; _]),
        }
    }

    #[inline(always)]
    pub fn note_start<L: Lanes>(&mut self, at: usize, choice: L, place: L) {
        self.noted.store(CHOICE, at, choice);
        for column in PLACES {
            self.noted.store(column, at, place);
        }
    }

    /// `loss` is -1 where nobody was struck.
    #[inline(always)]
    pub fn note_loss<L: Lanes>(&mut self, at: usize, attacker: Side, loss: L) {
        self.noted.store(LOSSES[attacker as usize], at, loss);
    }

    pub fn count_dead_head(&mut self, pairing: usize, entry: u32, ledger: &mut DamageLedger) {
        let [choice, _, answering_place, ..] = self.noted.row(pairing);
        *answering_place += 1;
        ledger.add(kind(entry, Move(*choice as u16)), HarmSums::KILL);
    }

    pub fn count_dead_hero(
        &mut self,
        pairing: usize,
        war_tables: &WarTables,
        ledger: &mut DamageLedger,
    ) {
        let [_, _, answering_place, ..] = self.noted.row(pairing);
        let entry = war_tables.placed_foes[*answering_place as usize - 1].cast_id;
        ledger.add(kind(entry, Move::Retaliate), HarmSums::KILL);
    }

    /// Of the first so many pairings.
    #[inline(always)]
    pub fn add_up(&mut self, count: usize, war_tables: &WarTables) {
        self.noted.len = count;
        let [choices, struck, answering, dealt, taken] = self.noted.columns();
        let entry_at =
            |place: i32| usize::from(war_tables.placed_foes[place as usize - 1].cast_id as u8);
        for pairing in 0..choices.len() {
            let choice = choices[pairing] as usize % Move::ALL.len();
            self.sums[entry_at(struck[pairing])][choice].add_loss(dealt[pairing]);
            self.sums[entry_at(answering[pairing])][Move::Retaliate.index()]
                .add_loss(taken[pairing]);
        }
    }

    pub fn hand_over(&mut self, war_tables: &WarTables, ledger: &mut DamageLedger) {
        for entry in 1..=war_tables.foes.len() {
            for (sums, by) in std::mem::take(&mut self.sums[entry]).into_iter().zip(0..) {
                ledger.add(kind(entry as u32, Move(by)), sums);
            }
        }
    }
}

fn kind(entry: u32, by: Move) -> HarmKind {
    let victim = if by == Move::Retaliate {
        Side::Hero
    } else {
        Side::Array
    };
    HarmKind::in_turn([Identity::HERO_CAST_ID, entry], victim, Some(by))
}
