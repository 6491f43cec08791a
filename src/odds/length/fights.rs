//! All the fights of a pilot, followed a turn at a time.

use super::chain::{Chain, StateChances};
use super::lives::{LifeRow, OutOfReach};
use super::prospect::FightProspect;

/// A state less likely than this isn't followed.
const SMALLEST_CHANCE: f64 = 1e-20;

pub(super) struct FollowedFights<'a> {
    chain: Chain<'a>,
    /// The fights that are undecided, and not known to be endless.
    undecided: StateChances,
    pub turns: u32,
    /// The sum, over the turns so far, of the chance that a fight began each.
    pub mean_turns: f64,
    pub won: f64,
    /// The chance of the fights that are known never to end.
    pub endless: f64,
    /// The chance of the fights that were too unlikely to follow.
    pub dropped: f64,
}

impl<'a> FollowedFights<'a> {
    pub fn new(mut chain: Chain<'a>) -> Result<Self, OutOfReach> {
        let mut fights = Self {
            undecided: chain.start()?,
            chain,
            turns: 0,
            mean_turns: 0.0,
            won: 0.0,
            endless: 0.0,
            dropped: 0.0,
        };
        fights.set_aside();
        Ok(fights)
    }

    /// The chance that a fight is undecided, and not known to be endless.
    pub fn undecided(&self) -> f64 {
        self.undecided.total()
    }

    /// The part of that which isn't known to be unwinnable.
    pub fn winnable(&self) -> f64 {
        let rows = self.undecided.rows.iter();
        rows.filter(|&(&node, _)| self.chain.prospect(node) == FightProspect::Open)
            .map(|(_, row)| row.total())
            .sum()
    }

    pub fn play_turn(&mut self) -> Result<(), OutOfReach> {
        let outcome = self.chain.play_turn(&self.undecided)?;
        self.turns = self.turns.checked_add(1).ok_or(OutOfReach)?;
        self.mean_turns += self.undecided();
        self.won += outcome.won;
        self.undecided = outcome.undecided;
        self.set_aside();

        // Asking at each doubling keeps the cost of asking near that of playing.
        let is_time_to_ask = !outcome.may_end && self.turns.is_power_of_two();
        if is_time_to_ask && self.is_trapped()? {
            self.endless += std::mem::take(&mut self.undecided).total();
        }
        Ok(())
    }

    /// Stops following the fights that are endless, or too unlikely.
    fn set_aside(&mut self) {
        self.undecided.rows.retain(|&node, row| {
            if self.chain.prospect(node) == FightProspect::Endless {
                self.endless += row.total();
                return false;
            }
            self.dropped += row.trim(SMALLEST_CHANCE);
            !row.is_empty()
        });
    }

    /// Whether no state that the undecided fights can reach ends one. It looks as many turns ahead
    /// as have been played.
    fn is_trapped(&mut self) -> Result<bool, OutOfReach> {
        let mut seen = StateChances::default();
        let mut frontier = mark_unseen(&self.undecided, &mut seen)?;
        for _ in 0..self.turns {
            let outcome = self.chain.play_turn(&frontier)?;
            if outcome.may_end {
                return Ok(false);
            }
            frontier = mark_unseen(&outcome.undecided, &mut seen)?;
            if frontier.rows.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Adds the states to `seen`. Returns those that are new to it, each with a weight of 1.
fn mark_unseen(states: &StateChances, seen: &mut StateChances) -> Result<StateChances, OutOfReach> {
    let mut unseen = StateChances::default();
    for (&node, row) in &states.rows {
        let seen_lives = seen.rows.get(&node);
        let mut new_lives = LifeRow::default();
        for (life, _) in row.iter() {
            if seen_lives.is_none_or(|lives| lives.chance_of(life) == 0.0) {
                new_lives.add(life, 1.0)?;
            }
        }
        if !new_lives.is_empty() {
            seen.add(node, &new_lives, 1.0)?;
            unseen.add(node, &new_lives, 1.0)?;
        }
    }
    Ok(unseen)
}
