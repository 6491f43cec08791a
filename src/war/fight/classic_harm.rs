//! What the hand-written kernel counts for a ledger.
//!
//! Its lanes have different foes and moves, so each vector's losses are noted, and added up later.
//! All turns against one place in the array with one move share a sum.

use crate::battle::Identity;
use crate::rules::lanes::Lanes;
use crate::rules::lanes::pool::Pool;
use crate::rules::{DamageSource, Move, Side};
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};
use crate::war::war_tables::WarTables;

/// Each task goes through the sums of all places, so a longer array is left to the machine.
pub(super) const MAX_PLACES_COUNTED: usize = 255;

const MOVES: usize = Move::ALL.len();
const SUMS: usize = (MAX_PLACES_COUNTED + 1) * MOVES;
/// The lower bits of a sum of the hero's damage hold that, and the rest the number of its turns.
const DAMAGE_BITS: u32 = 40;

/// The columns of the pool.
const SUM: usize = 0;
const LOSSES: [usize; 2] = [1, 2];

pub(super) struct ClassicHarm {
    /// By pairing: which sum it goes to, and the life that each [`Side`] has taken.
    noted: Pool<3>,
    /// The pairings in which the head has died, and so hasn't answered.
    kills: Vec<usize>,
    /// By place and move, and then by the [`Side`] that has struck.
    sums: Box<[[u64; 2]; SUMS]>,
    /// By place.
    unanswered: Box<[u64; MAX_PLACES_COUNTED + 1]>,
}

impl ClassicHarm {
    pub fn new() -> Self {
        Self {
            noted: Pool::new(),
            kills: Vec::new(),
            sums: Box::new([[0; 2]; _]),
            unanswered: Box::new([0; _]),
        }
    }

    #[inline(always)]
    pub fn note_start<L: Lanes>(&mut self, at: usize, choice: L, place: L) {
        self.noted
            .store(SUM, at, place.shift_left(MOVES.ilog2() as i32).plus(choice));
    }

    #[inline(always)]
    pub fn note_loss<L: Lanes>(&mut self, at: usize, attacker: Side, loss: L) {
        self.noted.store(LOSSES[attacker as usize], at, loss);
    }

    pub fn note_dead_head(&mut self, pairing: usize) {
        self.kills.push(pairing);
    }

    pub fn count_dead_hero(
        &mut self,
        pairing: usize,
        war_tables: &WarTables,
        ledger: &mut DamageLedger,
    ) {
        let [&mut sum, ..] = self.noted.row(pairing);
        let answering = sum as usize / MOVES + usize::from(self.kills.contains(&pairing));
        ledger.add(kind(war_tables, answering, Move::Retaliate), HarmSums::KILL);
    }

    /// Of the first so many pairings.
    #[inline(always)]
    pub fn add_up(&mut self, count: usize, war_tables: &WarTables, ledger: &mut DamageLedger) {
        for pairing in self.kills.drain(..) {
            let [&mut sum, _, taken] = self.noted.row(pairing);
            let place = sum as usize / MOVES;
            ledger.add(
                kind(war_tables, place, Move::ALL[sum as usize % MOVES]),
                HarmSums::KILL,
            );
            self.unanswered[place] += 1;
            // Its successor has answered, if it has one.
            let damage = std::mem::take(taken) as u64;
            if place + 1 < war_tables.placed_foes.len() {
                ledger.add(
                    kind(war_tables, place + 1, Move::Retaliate),
                    HarmSums {
                        hits: 1,
                        damage,
                        kills: 0,
                    },
                );
            }
        }

        self.noted.len = count;
        let [sums, dealt, taken] = self.noted.columns();
        for pairing in 0..sums.len() {
            let [by_hero, by_foe] = &mut self.sums[sums[pairing] as usize % SUMS];
            *by_hero += 1 << DAMAGE_BITS | u64::from(dealt[pairing] as u32);
            *by_foe += u64::from(taken[pairing] as u32);
        }
    }

    pub fn hand_over(&mut self, war_tables: &WarTables, ledger: &mut DamageLedger) {
        for place in 1..war_tables.placed_foes.len() {
            let mut answers = HarmSums::default();
            for by in Move::ALL {
                let [by_hero, by_foe] = std::mem::take(&mut self.sums[place * MOVES + by.index()]);
                let hits = by_hero >> DAMAGE_BITS;
                let damage = by_hero % (1 << DAMAGE_BITS);
                ledger.add(
                    kind(war_tables, place, by),
                    HarmSums {
                        hits,
                        damage,
                        kills: 0,
                    },
                );
                answers += HarmSums {
                    hits,
                    damage: by_foe,
                    kills: 0,
                };
            }
            answers.hits -= std::mem::take(&mut self.unanswered[place]);
            ledger.add(kind(war_tables, place, Move::Retaliate), answers);
        }
    }
}

/// Between the hero and the foe at a place, from 1.
fn kind(war_tables: &WarTables, place: usize, by: Move) -> HarmKind {
    let victim = if by == Move::Retaliate {
        Side::Hero
    } else {
        Side::Array
    };
    let entry = war_tables.placed_foes[place - 1].cast_id;
    HarmKind::in_turn(
        [Identity::HERO_CAST_ID, entry],
        victim,
        DamageSource::Move(by),
    )
}
