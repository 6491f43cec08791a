//! Scores strategies on shared dice, and keeps count of the work.

use std::num::NonZeroU32;

use rayon::prelude::*;

use crate::progress::Progress;
use crate::rules::Kernel;
use crate::sim::{End, Job, Tally};
use crate::strategy::Strategy;

/// A search plays runs from here on, so that those from 0 are fresh to what it finds.
const FIRST_RUN: u64 = 1 << 48;
/// What a hero who fell at the very last foe counts for, beside a win. It leads a search that has yet to win.
const NEAR_MISS: f64 = 0.01;
/// The share of its score that a strategy pays for each rule and condition.
const PRICE_OF_LENGTH: f64 = 0.0012;
/// A trial's turn limit is this many times the longest fight that its parent decided.
const PATIENCE: u32 = 4;
const LEAST_TURN_LIMIT: u32 = 100;

/// A strategy, with how it last did.
#[derive(Clone)]
pub(super) struct Tried {
    pub strategy: Strategy,
    pub tally: Tally,
    /// The mean share of the array that fell, in decided runs.
    pub reach: f64,
    pub work: u64,
}

impl Tried {
    pub fn score(&self) -> f64 {
        (self.tally.win_rate() + NEAR_MISS * self.reach)
            * (1.0 - PRICE_OF_LENGTH * self.strategy.size() as f64)
    }

    /// Enough for strategies like it, and little enough that a stalemate is cheap.
    pub fn turn_limit(&self) -> u32 {
        let longest = self
            .tally
            .longest(End::Won)
            .max(self.tally.longest(End::Lost));
        longest.saturating_mul(PATIENCE).max(LEAST_TURN_LIMIT)
    }
}

pub(super) struct Trials<'a> {
    pub job: &'a Job,
    pub progress: &'a Progress,
    pub spent: u64,
    pub strategies_tried: u64,
    pool: &'a rayon::ThreadPool,
    next_run: u64,
    foes: usize,
    prices: Prices,
}

/// Units of work, each about a classic turn on vector lanes.
#[derive(Clone, Copy)]
struct Prices {
    turn: u64,
    /// For readying a strategy against one foe.
    foe: u64,
}

impl<'a> Trials<'a> {
    pub fn new(job: &'a Job, pool: &'a rayon::ThreadPool, progress: &'a Progress) -> Self {
        let lineup = job.scenario.lineup();
        let prices = match (
            lineup.rulebook.rule_set.kernel,
            crate::sim::fits_vectors(&lineup),
        ) {
            (Kernel::HandWritten, _) => Prices {
                turn: 1,
                foe: 2_000,
            },
            (Kernel::Compiled, true) => Prices {
                turn: 3,
                foe: 30_000,
            },
            (Kernel::Compiled, false) => Prices {
                turn: 1_000,
                foe: 2_000,
            },
        };
        Self {
            job,
            progress,
            spent: 0,
            strategies_tried: 0,
            pool,
            next_run: FIRST_RUN,
            foes: lineup.len(),
            prices,
        }
    }

    /// Later trials play other runs, so that no strategy is fitted to its dice.
    pub fn change_dice(&mut self) {
        self.next_run += 1 << 24;
    }

    /// Plays each on the same runs. The best comes first, and of equals the earlier.
    pub fn foe_group(
        &mut self,
        strategies: Vec<Strategy>,
        runs: u64,
        turn_limit: u32,
    ) -> Vec<Tried> {
        let max_turns = NonZeroU32::new(turn_limit)
            .map_or(self.job.max_turns, |limit| limit.min(self.job.max_turns));
        let threads = if strategies.len() == 1 {
            self.job.threads
        } else {
            1
        };
        let play = |strategy: Strategy| {
            let job = Job {
                pilot: strategy.clone().into(),
                max_turns,
                threads,
                ..self.job.clone()
            };
            let tally = job.run(self.next_run..self.next_run + runs, &self.progress.part());
            let (reach, work) = (self.reach(&tally), self.work(&tally));
            self.progress.advance(work);
            Tried {
                strategy,
                tally,
                reach,
                work,
            }
        };
        let mut ranked: Vec<Tried> = self.pool.install(|| {
            strategies
                .into_par_iter()
                .with_max_len(1)
                .map(play)
                .collect()
        });
        self.spent += ranked.iter().map(|tried| tried.work).sum::<u64>();
        ranked.sort_by(|a, b| b.score().total_cmp(&a.score()));
        ranked
    }

    fn reach(&self, tally: &Tally) -> f64 {
        let fallen: f64 = tally
            .deaths
            .iter()
            .enumerate()
            .map(|(fallen, &runs)| fallen as f64 * runs as f64)
            .sum();
        (fallen / self.foes.max(1) as f64 + tally.wins() as f64) / tally.runs().max(1) as f64
    }

    /// From the results alone, which are the same on every machine.
    fn work(&self, tally: &Tally) -> u64 {
        const A_RUN: u64 = 4;
        const A_TRIAL: u64 = 20_000;
        // The last long run plays with the other lanes idle.
        const LANES: u64 = 16;
        let longest = [End::Won, End::Lost, End::Unfinished]
            .map(|end| tally.longest(end))
            .into_iter()
            .max();
        let turns = tally.turns() + A_RUN * tally.runs() + LANES * u64::from(longest.unwrap_or(0));
        let foes_met = if tally.losses() == tally.runs() {
            tally.deaths.len()
        } else {
            self.foes
        };
        A_TRIAL + self.prices.turn * turns + self.prices.foe * foes_met.min(1_024) as u64
    }
}
