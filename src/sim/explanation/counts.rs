//! What is counted in each run, and its sums over many.

use std::collections::BTreeMap;

use super::mean::Sums;
use crate::rules::{DamageSource, Move, Side};

/// Something that a run has an amount of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counted {
    LifeOnWinning,
    FoeLifeOnLosing,
    LifeLostBy(Side),
    /// The hero's, by the array's entry.
    LifeOnMeeting(usize),
    /// By the array's entry, and the victim's side.
    LifeLostAt(usize, Side),
    /// The hero's, by the array's entry.
    DeathsAt(usize),
    Plays(Move),
    /// By the victim's side.
    LifeLostTo(Side, DamageSource),
    /// By the victim's side.
    KilledBy(Side, DamageSource),
    /// By the rule's place in the strategy.
    Fired(usize),
}

/// One run's amounts, few enough to be searched in a row.
#[derive(Default)]
pub(super) struct RunAmounts(Vec<(Counted, u64)>);

impl RunAmounts {
    pub fn add(&mut self, counted: Counted, amount: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == counted) {
            Some((_, sum)) => *sum += amount,
            None => self.0.push((counted, amount)),
        }
    }
}

/// Sums over runs, so the order in which they are added never matters. A run adds only what it met.
#[derive(Clone, Debug, Default)]
pub(super) struct RunSums {
    pub runs: u64,
    sums: BTreeMap<Counted, Sums>,
}

impl RunSums {
    /// Adds one run's amount of something.
    pub fn add(&mut self, counted: Counted, amount: u64) {
        self.sums.entry(counted).or_default().add(amount);
    }

    pub fn add_all(&mut self, amounts: RunAmounts) {
        for (counted, amount) in amounts.0 {
            self.add(counted, amount);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.runs += other.runs;
        for (counted, sums) in other.sums {
            self.sums.entry(counted).or_default().absorb(sums);
        }
    }

    /// They are empty for what no run met.
    pub fn get(&self, counted: Counted) -> Sums {
        self.sums.get(&counted).copied().unwrap_or_default()
    }

    /// All that any run met, in order.
    pub fn met(&self) -> impl Iterator<Item = Counted> {
        self.sums.keys().copied()
    }
}
