//! The mean length of a pilot's fights, and whether they reach a stalemate.

use super::chain::{Chain, walker_for};
use super::fights::FollowedFights;
use super::prospect::{FightProspect, FightProspects};
use crate::odds::budget::Budget;
use crate::odds::position::FightPosition;
use crate::progress::Progress;
use crate::scenario::Lineup;
use crate::strategy::Pilot;

/// Fights are followed until no more than this share of them is left.
const NEGLIGIBLE: f64 = 1e-12;
/// In an upper bound, each of those counts as this long, which is where a simulation would stop it.
const NEGLECTED_TURNS: f64 = 1e6;
/// The share by which bounds are widened, which is more than sums of floats can be off.
const ROUNDING: f64 = 1e-10;
/// In multiplications: several seconds' worth.
const MEAN_LENGTH_WORK: u64 = 20_000_000_000;
/// Fights that can't be won are followed this long, to learn whether they can be lost.
const TURNS_TO_LOSE: u32 = 1_024;

/// Bounds on the mean number of turns, with no turn limit.
///
/// Both are infinite if a fight may never end. The upper one alone is if the fights are too many or
/// too long to follow, or the work is cancelled.
pub(crate) fn mean_length(lineup: &Lineup, pilot: &Pilot, progress: &Progress) -> [f64; 2] {
    let budget = Budget::of_work(MEAN_LENGTH_WORK, &progress.part());
    let Ok(mut fights) = FollowedFights::new(Chain::new(lineup, pilot, budget)) else {
        return [0.0, f64::INFINITY];
    };
    while fights.endless == 0.0 {
        if fights.undecided() <= NEGLIGIBLE {
            let neglected = fights.undecided() + fights.dropped;
            let upper = fights.mean_turns + neglected * NEGLECTED_TURNS;
            return [
                fights.mean_turns * (1.0 - ROUNDING),
                upper * (1.0 + ROUNDING),
            ];
        }
        if fights.play_turn().is_err() {
            return [fights.mean_turns, f64::INFINITY];
        }
    }
    [f64::INFINITY; 2]
}

/// Some fights go on and on, and playing them further would add no win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stalemate {
    /// A fight that is undecided after so many turns never ends.
    Endless { after_turns: u32 },
    /// It may yet be lost, but never won.
    Unwinnable { after_turns: u32 },
}

impl Stalemate {
    pub fn after_turns(self) -> u32 {
        let (Self::Endless { after_turns } | Self::Unwinnable { after_turns }) = self;
        after_turns
    }

    /// The stalemate of a pilot's fights, if they have one and `work` multiplications prove it.
    pub fn find(lineup: &Lineup, pilot: &Pilot, work: u64, progress: &Progress) -> Option<Self> {
        let budget = Budget::of_work(work, &progress.part());
        // A fight that is out of reach proves nothing.
        let mut fights = FollowedFights::new(Chain::new(lineup, pilot, budget)).ok()?;
        while fights.winnable() > NEGLIGIBLE {
            fights.play_turn().ok()?;
        }

        let unwinnable = Self::Unwinnable {
            after_turns: fights.turns,
        };
        while fights.undecided() > NEGLIGIBLE {
            if fights.turns >= TURNS_TO_LOSE || fights.play_turn().is_err() {
                return Some(unwinnable);
            }
        }
        (fights.endless > 0.0).then_some(Self::Endless {
            after_turns: fights.turns,
        })
    }
}

/// Whether no move, now or later, can harm the first foe.
pub(crate) fn is_unwinnable(lineup: &Lineup) -> bool {
    lineup.state().is_some_and(|state| {
        let start = FightPosition::at_start_of_turn(0, &state);
        FightProspects::default().at(&start, lineup, &mut walker_for(lineup)) != FightProspect::Open
    })
}
