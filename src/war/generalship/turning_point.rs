//! The stretch of a battle in which the winner gained most.

use super::sample::BattleSample;
use crate::rules::Side;
use crate::war::command::Winner;

/// The stretch is one part in so many of the time in which anyone was lost.
const PARTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TurningPoint {
    pub first_tick: u64,
    pub last_tick: u64,
    /// The loser's regiment that cost its side most in that time.
    pub regiment: usize,
    /// Of that regiment, in that time.
    pub lost: u64,
    pub has_routed: bool,
}

impl TurningPoint {
    pub(super) fn find(samples: &[BattleSample], winner: Winner) -> Option<Self> {
        let loser = match winner {
            Winner::Heroes => Side::Array,
            Winner::Arrays => Side::Hero,
        };
        let has_changed = |pair: &[BattleSample]| pair[0].strengths != pair[1].strengths;
        let first = samples.windows(2).position(has_changed)?;
        let last = samples.windows(2).rposition(has_changed)? + 1;
        let length = (last - first).div_ceil(PARTS);

        let lead = |index: usize| {
            let strengths = samples[index].strengths;
            strengths[loser.other() as usize] - strengths[loser as usize]
        };
        let gain = |start: usize| lead(start + length) - lead(start);
        let starts = first..=last - length;
        let start = starts.max_by(|&one, &other| gain(one).total_cmp(&gain(other)))?;
        if gain(start) <= 0.0 {
            return None;
        }
        Self::between(&samples[start], &samples[start + length], loser)
    }

    fn between(before: &BattleSample, after: &BattleSample, loser: Side) -> Option<Self> {
        let cost = |regiment: usize| {
            after.regiments[regiment].strength_lost - before.regiments[regiment].strength_lost
        };
        let losers = (0..after.regiments.len())
            .filter(|&regiment| after.regiments[regiment].census.side == loser);
        let regiment = losers.max_by(|&one, &other| cost(one).total_cmp(&cost(other)))?;

        let earlier = &before.regiments[regiment].census;
        let later = &after.regiments[regiment].census;
        Some(Self {
            first_tick: before.tick,
            last_tick: after.tick,
            regiment,
            lost: later.lost - earlier.lost,
            has_routed: later.is_routed() && !earlier.is_routed(),
        })
    }
}
