//! What is counted in each run, and its sums over many.

use std::collections::BTreeMap;

use super::mean::Sums;
use crate::machine::TurnCount;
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

impl From<TurnCount> for Counted {
    fn from(count: TurnCount) -> Self {
        match count {
            TurnCount::Fired(rule) => Self::Fired(rule),
            TurnCount::Plays(choice) => Self::Plays(choice),
            TurnCount::LifeLostTo(victim, source) => Self::LifeLostTo(victim, source),
        }
    }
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
    /// With nothing counted yet.
    pub fn of_runs(runs: u64) -> Self {
        let sums = BTreeMap::new();
        Self { runs, sums }
    }

    pub fn add_sums(&mut self, counted: Counted, sums: Sums) {
        self.sums.entry(counted).or_default().absorb(sums);
    }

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
            self.add_sums(counted, sums);
        }
    }

    /// They are empty for what no run met.
    pub fn get(&self, counted: Counted) -> Sums {
        self.sums.get(&counted).copied().unwrap_or_default()
    }

    /// All that has taken any life from one side, in order.
    pub fn harms(&self, victim: Side) -> impl Iterator<Item = DamageSource> {
        self.sums
            .iter()
            .filter_map(move |(counted, sums)| match *counted {
                Counted::LifeLostTo(side, source) if side == victim && sums.total > 0 => {
                    Some(source)
                }
                _ => None,
            })
    }
}
