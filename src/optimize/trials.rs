//! Scores strategies on shared dice, and keeps count of the work.

use std::num::NonZeroU32;

use crate::input::InputError;
use crate::lab::StalemateGuard;
use crate::parallel::Threads;
use crate::progress::Progress;
use crate::rules::KernelKind;
use crate::scenario::Lineup;
use crate::sim::{End, Job, Tally, can_compile};
use crate::strategy::Strategy;

/// A search plays runs from here on, so that those from 0 are fresh to what it finds.
const FIRST_RUN: u64 = 1 << 48;
/// No trial plays more runs than this.
const RUNS_BETWEEN_DICE: u64 = 1 << 24;
/// What a hero who fell at the very last foe counts for, beside a win. It leads a search that has yet to win.
const NEAR_MISS_SCORE: f64 = 0.01;
/// The share of its score that a strategy pays for each rule and condition.
const PRICE_OF_LENGTH: f64 = 0.0012;
/// A trial's turn limit is this many times the longest fight that its parent decided.
const TURN_LIMIT_FACTOR: u32 = 4;
const MIN_TURN_LIMIT: u32 = 100;

pub(super) struct Trials<'a> {
    pub job: &'a Job,
    pub progress: &'a Progress,
    /// The work of all the trials so far.
    pub spent: u64,
    threads: Threads,
    first_run: u64,
    foes: usize,
    prices: Prices,
}

impl<'a> Trials<'a> {
    pub fn new(job: &'a Job, progress: &'a Progress) -> Result<Self, InputError> {
        let lineup = job.scenario.lineup();
        Ok(Self {
            job,
            progress,
            spent: 0,
            threads: Threads::start(job.threads)?,
            first_run: FIRST_RUN,
            foes: lineup.len(),
            prices: Prices::of(&lineup),
        })
    }

    /// Later trials play other runs, so that no strategy is fitted to its dice.
    pub fn change_dice(&mut self) {
        self.first_run += RUNS_BETWEEN_DICE;
    }

    /// Plays one strategy on all threads. It may have the job's whole turn limit, so it is guarded.
    pub fn try_one(&mut self, strategy: Strategy, runs: u64, turn_limit: u32) -> Tried {
        let job = self.job_of(&strategy, turn_limit, self.job.threads);
        let runs = self.first_run..self.first_run + runs;
        let tally = StalemateGuard::default().run(&job, runs, &self.progress.part());
        let tried = self.score(strategy, tally);
        self.spent += tried.work;
        tried
    }

    /// Plays each on the same runs, and on a thread of its own. The best comes first.
    pub fn rank(&mut self, strategies: Vec<Strategy>, runs: u64, turn_limit: u32) -> Vec<Tried> {
        let play = |strategy: Strategy| {
            let job = self.job_of(&strategy, turn_limit, 1);
            let runs = self.first_run..self.first_run + runs;
            self.score(strategy, job.run(runs, &self.progress.part()))
        };
        let mut ranked: Vec<Tried> = self.threads.map_each(strategies, play);
        self.spent += ranked.iter().map(|tried| tried.work).sum::<u64>();
        sort_best_first(&mut ranked);
        ranked
    }

    fn job_of(&self, strategy: &Strategy, turn_limit: u32, threads: usize) -> Job {
        let turn_limit =
            NonZeroU32::new(turn_limit).expect("no trial's limit is below the minimum");
        Job {
            pilot: strategy.clone().into(),
            max_turns: turn_limit.min(self.job.max_turns),
            threads,
            ..self.job.clone()
        }
    }

    fn score(&self, strategy: Strategy, tally: Tally) -> Tried {
        let work = self.work(&tally);
        self.progress.advance(work);
        Tried {
            strategy,
            share_beaten: self.share_beaten(&tally),
            tally,
            work,
        }
    }

    fn share_beaten(&self, tally: &Tally) -> f64 {
        let mut foes_beaten_in_losses = 0.0;
        for (beaten, &losses) in tally.deaths.iter().enumerate() {
            foes_beaten_in_losses += beaten as f64 * losses as f64;
        }
        let arrays_beaten = foes_beaten_in_losses / self.foes.max(1) as f64 + tally.wins() as f64;
        arrays_beaten / tally.runs().max(1) as f64
    }

    /// From the results alone, which are the same on every machine.
    fn work(&self, tally: &Tally) -> u64 {
        const TURNS_TO_START_A_RUN: u64 = 4;
        const WORK_TO_START_A_TRIAL: u64 = 20_000;
        /// The last long run plays with the other lanes idle.
        const LANES: u64 = 16;
        const MAX_FOES_CHARGED: usize = 1_024;

        let longest_run = tally.longest(End::Won).max(tally.longest(End::Lost));
        let longest_run = longest_run.max(tally.longest(End::Unfinished));
        let turns =
            tally.turns() + TURNS_TO_START_A_RUN * tally.runs() + LANES * u64::from(longest_run);
        let foes_met = if tally.losses() == tally.runs() {
            tally.deaths.len()
        } else {
            self.foes
        };
        WORK_TO_START_A_TRIAL
            + self.prices.turn * turns
            + self.prices.foe * foes_met.min(MAX_FOES_CHARGED) as u64
    }
}

/// Units of work, each about a classic turn on vector lanes.
#[derive(Clone, Copy)]
struct Prices {
    turn: u64,
    /// For readying a strategy against one foe.
    foe: u64,
}

impl Prices {
    const HAND_WRITTEN: Self = Self {
        turn: 1,
        foe: 2_000,
    };
    const COMPILED: Self = Self {
        turn: 3,
        foe: 30_000,
    };
    const ECS: Self = Self {
        turn: 1_000,
        foe: 2_000,
    };

    fn of(lineup: &Lineup) -> Self {
        match lineup.rulebook.rule_set.kernel {
            KernelKind::HandWritten => Self::HAND_WRITTEN,
            KernelKind::Compiled if can_compile(lineup) => Self::COMPILED,
            KernelKind::Compiled => Self::ECS,
        }
    }
}

/// A strategy, with how it last did.
#[derive(Clone)]
pub(super) struct Tried {
    pub strategy: Strategy,
    pub tally: Tally,
    /// The mean share of the array that fell. An unfinished run counts as none.
    pub share_beaten: f64,
    pub work: u64,
}

impl Tried {
    pub fn score(&self) -> f64 {
        let success = self.tally.win_rate() + NEAR_MISS_SCORE * self.share_beaten;
        success * (1.0 - PRICE_OF_LENGTH * self.strategy.size() as f64)
    }

    /// Enough for strategies like it, and little enough that a stalemate is cheap.
    pub fn turn_limit(&self) -> u32 {
        let longest_win = self.tally.longest(End::Won);
        let longest_decided = longest_win.max(self.tally.longest(End::Lost));
        (longest_decided.saturating_mul(TURN_LIMIT_FACTOR)).max(MIN_TURN_LIMIT)
    }
}

/// Of equals, the earlier stays first.
pub(super) fn sort_best_first(tried: &mut [Tried]) {
    tried.sort_by(|a, b| b.score().total_cmp(&a.score()));
}
