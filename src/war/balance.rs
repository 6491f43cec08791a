//! The size of one side at which the heroes win half of their wars.
//!
//! The search doubles and halves until it has a size that always loses and one that always wins.
//! Then it keeps a belief in where the middle lies between them, and plays each batch of wars at
//! the median of that belief.

use serde::Serialize;

use super::command::Ending;
use super::plan::Plan;
use super::runs::{MAX_RUNS, WarRuns};
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;

/// The wars that try one size. It is fixed, so that threads change nothing.
const BATCH: u64 = 8;
/// The batches that are played once the middle is bracketed.
const NARROWING_BATCHES: usize = 24;

/// What a search came to.
pub(crate) struct Balance {
    pub finding: Finding,
    /// With the side at the size that the search ended on.
    pub plan: Plan,
    /// Each size that was tried, with its wars.
    pub trials: Vec<(u64, WarRuns)>,
}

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

impl Balance {
    /// Uses seeds that lie past any that [`WarRuns::play`] can reach from the plan's.
    pub fn find(
        plan: &Plan,
        side: Side,
        max_ticks: u64,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let mut search = BalanceSearch {
            plan: plan.clone(),
            side,
            max_ticks,
            progress,
            trials: Vec::new(),
        };
        search.plan.seed = plan.seed.wrapping_add(MAX_RUNS);

        let finding = match search.run() {
            Ok(()) => Finding::Balanced,
            Err(EarlyEnd::Found(finding)) => finding,
            Err(EarlyEnd::Refused(error)) => return Err(error),
        };

        search.plan.seed = plan.seed;
        Ok(Self {
            finding,
            plan: search.plan,
            trials: search.trials,
        })
    }
}

/// Why a search ends without a balance.
enum EarlyEnd {
    Found(Finding),
    Refused(InputError),
}

/// Two sizes between which the balance lies.
#[derive(Clone, Copy)]
struct SizeBracket {
    low: u64,
    high: u64,
}

#[derive(Clone, Copy)]
enum Resize {
    Halve,
    Double,
}

struct BalanceSearch<'a> {
    /// With the size that was tried last, and the next seed.
    plan: Plan,
    side: Side,
    max_ticks: u64,
    progress: &'a Progress,
    trials: Vec<(u64, WarRuns)>,
}

impl BalanceSearch<'_> {
    fn run(&mut self) -> Result<(), EarlyEnd> {
        let bracket = self.find_bracket()?;
        for _ in 0..NARROWING_BATCHES {
            self.try_size(self.likeliest_middle(bracket))?;
        }
        *self.plan.count_mut(self.side) = self.likeliest_middle(bracket);
        Ok(())
    }

    /// The wars that went the side's way. For the arrays, that is any that the heroes didn't win.
    fn side_wins(&self, runs: &WarRuns) -> u64 {
        match self.side {
            Side::Hero => runs.wins(),
            Side::Array => runs.len() - runs.wins(),
        }
    }

    /// Plays a batch, and returns the side's wins.
    fn try_size(&mut self, size: u64) -> Result<u64, EarlyEnd> {
        *self.plan.count_mut(self.side) = size;
        let runs = WarRuns::play(&self.plan, BATCH, self.max_ticks, self.progress);
        let runs = runs.map_err(EarlyEnd::Refused)?;
        self.plan.seed = self.plan.seed.wrapping_add(BATCH);

        let result = if runs.len() < BATCH {
            Err(EarlyEnd::Found(Finding::Interrupted))
        } else if runs.ended(Ending::Won) == 0 {
            Err(EarlyEnd::Found(Finding::Undecided))
        } else {
            Ok(self.side_wins(&runs))
        };
        if runs.len() > 0 {
            self.trials.push((size, runs));
        }
        result
    }

    fn is_possible(&self, size: u64) -> bool {
        let mut plan = self.plan.clone();
        *plan.count_mut(self.side) = size;
        plan.armies().is_ok()
    }

    /// From a size that had so many wins, halves until a whole batch is lost, or doubles until one
    /// is won. Returns the size that it came to.
    fn resize_until_one_sided(
        &mut self,
        mut size: u64,
        mut wins: u64,
        resize: Resize,
    ) -> Result<u64, EarlyEnd> {
        let wanted_wins = match resize {
            Resize::Halve => 0,
            Resize::Double => BATCH,
        };
        while wins != wanted_wins {
            let next_size = match resize {
                Resize::Halve => size / 2,
                Resize::Double => size * 2,
            };
            if !self.is_possible(next_size) {
                // A limit will do as an end, if the middle can lie within it.
                let is_mixed = wins.abs_diff(wanted_wins) < BATCH;
                return match resize {
                    _ if is_mixed => Ok(size),
                    Resize::Halve => Err(EarlyEnd::Found(Finding::TooStrong)),
                    Resize::Double => Err(EarlyEnd::Found(Finding::TooWeak)),
                };
            }
            size = next_size;
            wins = self.try_size(size)?;
        }
        Ok(size)
    }

    fn find_bracket(&mut self) -> Result<SizeBracket, EarlyEnd> {
        let first_size = *self.plan.count_mut(self.side);
        let first_wins = self.try_size(first_size)?;
        let mut low = self.resize_until_one_sided(first_size, first_wins, Resize::Halve)?;
        let mut high = self.resize_until_one_sided(first_size, first_wins, Resize::Double)?;

        // A size that was passed on the way may be a closer end.
        for (size, runs) in &self.trials {
            match self.side_wins(runs) {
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
        Ok(SizeBracket { low, high })
    }

    /// The median of the belief, over curves of many middles and steepnesses. Only exact arithmetic
    /// and square roots go into it, so every machine finds the same.
    fn likeliest_middle(&self, bracket: SizeBracket) -> u64 {
        const MIDDLES: u32 = 400;
        const STEEPNESSES: u32 = 9;

        let low = bracket.low as f64;
        let width = (bracket.high - bracket.low).max(1) as f64;
        let mut batches = Vec::new();
        for (size, runs) in &self.trials {
            if (low..=low + width).contains(&(*size as f64)) {
                batches.push(BatchResult {
                    size: *size as f64,
                    wins: self.side_wins(runs),
                    wars: runs.len(),
                });
            }
        }

        let mut beliefs = Vec::new();
        for step in 0..=MIDDLES {
            let middle = low + width * f64::from(step) / f64::from(MIDDLES);
            let scales = (0..STEEPNESSES).map(|halvings| width / f64::from(1 << halvings));
            let belief: f64 = scales
                .map(|scale| likelihood(&batches, middle, scale))
                .sum();
            beliefs.push((middle, belief));
        }

        let median = weighted_median(&beliefs);
        (median.round() as u64).min(bracket.high)
    }
}

struct BatchResult {
    size: f64,
    wins: u64,
    wars: u64,
}

/// How much likelier than coin tosses the results are, if the side's chance follows an S-shaped
/// curve that is a half at `middle`, and about `scale` wide.
fn likelihood(batches: &[BatchResult], middle: f64, scale: f64) -> f64 {
    let mut likelihood = 1.0;
    for batch in batches {
        let x = (batch.size - middle) / scale;
        let win_chance = 0.5 + 0.5 * x / (1.0 + x * x).sqrt();
        for war in 0..batch.wars {
            let is_win = war < batch.wins;
            let chance = if is_win { win_chance } else { 1.0 - win_chance };
            likelihood = likelihood * 2.0 * chance;
        }
    }
    likelihood
}

/// Of values in order, each with its weight.
fn weighted_median(weighted: &[(f64, f64)]) -> f64 {
    let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
    let mut left_to_half = total / 2.0;
    for &(value, weight) in weighted {
        left_to_half -= weight;
        if left_to_half <= 0.0 {
            return value;
        }
    }
    unreachable!("finite weights add up to more than half of their sum")
}
