//! An interval for a rate that may be looked at after every trial.
//!
//! Wars are dear, so a verdict may rest on a few dozen, where a normal approximation fails. This
//! is Robbins's confidence sequence, which is exact. A rate is ruled out once a mixture of all
//! rates, by Jeffreys's prior, explains the trials `1 / RISK` times better. By Ville's inequality,
//! the chance that this ever befalls the true rate is at most `RISK`.

const RISK: f64 = 1e-4;
const BISECTIONS: u32 = 40;

#[derive(Default)]
pub(super) struct SequentialRate {
    successes: u64,
    failures: u64,
    /// The logarithm of the chance that the mixture gives to the trials.
    log_mixture: f64,
}

impl SequentialRate {
    pub fn add(&mut self, is_success: bool) {
        let trials = self.successes + self.failures;
        let like_it = if is_success {
            &mut self.successes
        } else {
            &mut self.failures
        };
        self.log_mixture += ((*like_it as f64 + 0.5) / (trials as f64 + 1.0)).ln();
        *like_it += 1;
    }

    /// The share of successes, or 0 before any trial.
    pub fn share(&self) -> f64 {
        self.successes as f64 / (self.successes + self.failures).max(1) as f64
    }

    pub fn interval(&self) -> [f64; 2] {
        [0.0, 1.0].map(|end| self.bound_towards(end))
    }

    /// It errs outwards.
    fn bound_towards(&self, end: f64) -> f64 {
        let mut inner = self.share();
        let mut outer = end;
        for _ in 0..BISECTIONS {
            let middle = inner.midpoint(outer);
            if self.rules_out(middle) {
                outer = middle;
            } else {
                inner = middle;
            }
        }
        outer
    }

    fn rules_out(&self, rate: f64) -> bool {
        let log_chance = |count: u64, chance: f64| match count {
            0 => 0.0,
            _ => count as f64 * chance.ln(),
        };
        let log_likelihood =
            log_chance(self.successes, rate) + log_chance(self.failures, 1.0 - rate);
        log_likelihood <= self.log_mixture + RISK.ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(successes: usize, failures: usize) -> SequentialRate {
        let mut rate = SequentialRate::default();
        for trial in 0..successes + failures {
            rate.add(trial < successes);
        }
        rate
    }

    #[test]
    fn a_few_dozen_like_trials_decide_a_wide_band() {
        assert_eq!(after(0, 0).interval(), [0.0, 1.0]);
        assert!(after(32, 0).interval()[0] < 0.7);
        assert!(after(33, 0).interval()[0] > 0.7);
        assert_eq!(after(33, 0).interval()[1], 1.0);
        assert!(after(0, 41).interval()[1] < 0.25);
    }

    /// It follows every course of the trials, with its exact chance.
    #[test]
    fn the_true_rate_is_hardly_ever_left_out_however_often_one_looks() {
        const TRIALS: usize = 150;
        for truth in [0.01, 0.25, 0.5, 0.7, 0.999] {
            // By the number of successes, for the courses that have never missed.
            let mut chances = vec![1.0];
            let mut missed = 0.0;
            for trials in 1..=TRIALS {
                let mut next = vec![0.0; trials + 1];
                for (successes, chance) in chances.iter().enumerate() {
                    next[successes] += chance * (1.0 - truth);
                    next[successes + 1] += chance * truth;
                }
                for (successes, chance) in next.iter_mut().enumerate() {
                    let [lower, upper] = after(successes, trials - successes).interval();
                    if !(lower..=upper).contains(&truth) {
                        missed += std::mem::take(chance);
                    }
                }
                chances = next;
            }
            assert!(missed > RISK / 100.0 && missed <= RISK, "{truth}: {missed}");
        }
    }
}
