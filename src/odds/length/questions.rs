//! The mean length of a pilot's fights, how they stand after so many turns, and whether they reach a stalemate.

use super::chain::{Chain, walker_for};
use super::fights::FollowedFights;
use super::prospect::{FightProspect, FightProspects};
use crate::odds::bracket::Bracket;
use crate::odds::budget::Budget;
use crate::odds::limits::{Limits, Shortfall};
use crate::progress::Progress;
use crate::scenario::Lineup;
use crate::strategy::Pilot;

/// Fights are followed until no more than this share of them is left.
const NEGLIGIBLE: f64 = 1e-12;
/// In an upper bound, each of those counts as this long, which is where a simulation would stop it.
const NEGLECTED_TURNS: f64 = 1e6;
/// The share by which bounds are widened, which is more than sums of floats can be off.
const ROUNDING: f64 = 1e-10;
/// Likewise what each turn adds to the bounds of a chance.
const ROUNDING_OF_A_TURN: f64 = 1e-13;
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
    let Ok(mut fights) = FollowedFights::new(Chain::new(lineup, pilot, &budget)) else {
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

/// How a pilot's fights stand after so many turns.
pub(crate) struct ChancesWithin {
    pub won: Bracket,
    pub lost: Bracket,
    pub unfinished: Bracket,
    /// What kept the brackets from closing to the tolerance, if anything did.
    pub shortfall: Option<Shortfall>,
}

pub(crate) fn chances_within(
    max_turns: u32,
    lineup: &Lineup,
    pilot: &Pilot,
    limits: &Limits,
    progress: &Progress,
) -> ChancesWithin {
    let budget = Budget::of_time(limits.time, progress);
    let chain = Chain::new(lineup, pilot, &budget).with_memory(limits.memory);
    // The chances of a win, of an unfinished fight, and of a fight that wasn't followed to the end.
    let mut found = [0.0, 0.0, 1.0];
    let mut turns = 0;
    let mut is_cut_short = true;
    if let Ok(mut fights) = FollowedFights::new(chain) {
        loop {
            turns = fights.turns;
            let undecided = fights.undecided();
            found = if turns == max_turns {
                [fights.won, fights.endless + undecided, fights.dropped]
            } else {
                [fights.won, fights.endless, fights.dropped + undecided]
            };
            is_cut_short = turns < max_turns && undecided > NEGLIGIBLE;
            if !is_cut_short || fights.play_turn().is_err() {
                break;
            }
        }
    }

    let [won, unfinished, unknown] = found;
    let margin = ROUNDING_OF_A_TURN * f64::from(turns + 1);
    let at_least = |chance: f64| Bracket {
        lower: (chance - margin).max(0.0),
        upper: (chance + unknown + margin).min(1.0),
    };
    let shortfall = if unknown + 2.0 * margin <= limits.tolerance {
        None
    } else if is_cut_short {
        Some(budget.spend(0).err().unwrap_or(Shortfall::Memory))
    } else {
        Some(Shortfall::Rounding)
    };
    ChancesWithin {
        won: at_least(won),
        lost: at_least(1.0 - won - unfinished - unknown),
        unfinished: at_least(unfinished),
        shortfall,
    }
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
        let mut fights = FollowedFights::new(Chain::new(lineup, pilot, &budget)).ok()?;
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
        let mut walker = walker_for(lineup);
        let start = walker.course.start(&state);
        FightProspects::default().at(&start, lineup, &mut walker) != FightProspect::Open
    })
}
