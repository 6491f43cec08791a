//! The size of one side at which the heroes win half of their wars.
//!
//! The search doubles and halves until it has a size that always loses and one that always wins. Then it keeps
//! a belief in where the middle lies between them, and plays each batch of wars at the median of that belief.

use serde::Serialize;

use super::Plan;
use super::runs::{Ending, MAX_RUNS, Runs};
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;

/// The wars that try one size. It is fixed, so that threads change nothing.
const BATCH: u64 = 8;
/// Once the middle is bracketed.
const BATCHES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finding {
    Balanced,
    /// The side wins most wars with a single member.
    TooStrong,
    /// It loses most at the largest size that the limits allow.
    TooWeak,
    /// No war of a batch had a winner.
    Undecided,
    Interrupted,
}

pub(crate) struct Balance {
    pub finding: Finding,
    /// With the side at the size that the search ended on.
    pub plan: Plan,
    /// Each size that was tried, with its wars.
    pub trials: Vec<(u64, Runs)>,
}

struct Search<'a> {
    plan: Plan,
    side: Side,
    max_ticks: u64,
    progress: &'a Progress,
    trials: Vec<(u64, Runs)>,
}

/// Why a search ends early.
enum Halt {
    Found(Finding),
    Refused(InputError),
}

impl Balance {
    /// Uses seeds that lie past any that [`Runs::play`] can reach from the plan's.
    pub fn find(
        plan: &Plan,
        side: Side,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let mut search = Search {
            plan: plan.clone(),
            side,
            max_ticks,
            progress,
            trials: Vec::new(),
        };
        search.plan.seed = plan.seed.wrapping_add(MAX_RUNS);
        let finding = match search.bracket().and_then(|bracket| search.narrow(bracket)) {
            Ok(()) => Finding::Balanced,
            Err(Halt::Found(finding)) => finding,
            Err(Halt::Refused(error)) => return Err(error),
        };
        search.plan.seed = plan.seed;
        Ok(Self {
            finding,
            plan: search.plan,
            trials: search.trials,
        })
    }
}

impl Search<'_> {
    /// The wars of a batch that call for a smaller side: the heroes' wins, or for arrays all the others.
    fn excess(&self, runs: &Runs) -> u64 {
        if self.side == Side::Hero {
            runs.wins()
        } else {
            runs.len() - runs.wins()
        }
    }

    fn try_size(&mut self, size: u64) -> Result<u64, Halt> {
        *self.plan.count_mut(self.side) = size;
        let runs =
            Runs::play(&self.plan, BATCH, self.max_ticks, self.progress).map_err(Halt::Refused)?;
        self.plan.seed = self.plan.seed.wrapping_add(BATCH);
        let (excess, decided, played) = (self.excess(&runs), runs.ended(Ending::Won), runs.len());
        self.trials.extend((played > 0).then_some((size, runs)));
        match (played, decided) {
            (..BATCH, _) => Err(Halt::Found(Finding::Interrupted)),
            (_, 0) => Err(Halt::Found(Finding::Undecided)),
            _ => Ok(excess),
        }
    }

    fn can_muster(&self, size: u64) -> bool {
        let mut plan = self.plan.clone();
        *plan.count_mut(self.side) = size;
        plan.armies().is_ok()
    }

    /// From a size whose batch had some `excess`, steps away until a batch is all on the `wanted` side.
    fn step_until(&mut self, (mut size, mut excess): (u64, u64), wanted: u64) -> Result<u64, Halt> {
        while excess != wanted {
            let next = if wanted == 0 { size / 2 } else { size * 2 };
            if !self.can_muster(next) {
                // A limit will do as an end, if the middle can lie within it.
                let beyond = if wanted == 0 {
                    Finding::TooStrong
                } else {
                    Finding::TooWeak
                };
                return if excess.abs_diff(wanted) < BATCH {
                    Ok(size)
                } else {
                    Err(Halt::Found(beyond))
                };
            }
            (size, excess) = (next, self.try_size(next)?);
        }
        Ok(size)
    }

    fn bracket(&mut self) -> Result<[u64; 2], Halt> {
        let start = *self.plan.count_mut(self.side);
        let first = (start, self.try_size(start)?);
        let [mut low, mut high] = [self.step_until(first, 0)?, self.step_until(first, BATCH)?];
        for (size, runs) in &self.trials {
            match self.excess(runs) {
                0 if *size < high => low = low.max(*size),
                BATCH if *size > low => high = high.min(*size),
                _ => {}
            }
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            match self.try_size(middle)? {
                0 => low = middle,
                BATCH => high = middle,
                _ => break,
            }
        }
        Ok([low, high])
    }

    fn narrow(&mut self, bracket: [u64; 2]) -> Result<(), Halt> {
        for _ in 0..BATCHES {
            self.try_size(self.middle(bracket))?;
        }
        *self.plan.count_mut(self.side) = self.middle(bracket);
        Ok(())
    }

    /// The median of the belief, over curves of many middles and steepnesses. Only exact arithmetic
    /// and square roots go into it, so every machine finds the same.
    fn middle(&self, [low, high]: [u64; 2]) -> u64 {
        const MIDDLES: u32 = 400;
        let (low, width) = (low as f64, (high - low).max(1) as f64);
        let near = self
            .trials
            .iter()
            .filter(|&&(size, _)| (low..=low + width).contains(&(size as f64)));
        let near: Vec<_> = near
            .map(|(size, runs)| (*size as f64, self.excess(runs), runs.len()))
            .collect();
        let likelihood = |middle: f64, scale: f64| {
            near.iter().fold(1.0, |so_far, &(size, excess, wars)| {
                let x = (size - middle) / scale;
                let chance = 0.5 + 0.5 * x / (1.0 + x * x).sqrt();
                (0..wars).fold(so_far, |so_far, war| {
                    so_far * 2.0 * if war < excess { chance } else { 1.0 - chance }
                })
            })
        };
        let middles = (0..=MIDDLES).map(|step| low + width * f64::from(step) / f64::from(MIDDLES));
        let belief = |middle: f64| {
            (0..9)
                .map(|halvings| likelihood(middle, width / f64::from(1 << halvings)))
                .sum::<f64>()
        };
        let beliefs: Vec<(f64, f64)> = middles.map(|middle| (middle, belief(middle))).collect();
        let mut left = beliefs.iter().map(|(_, belief)| belief).sum::<f64>() / 2.0;
        let median = beliefs.iter().find(|(_, belief)| {
            left -= belief;
            left <= 0.0
        });
        (median.map_or(low, |&(middle, _)| middle).round() as u64).min(high)
    }
}
