//! `--fail-above`: whether a comparison with a baseline passes.

use std::fmt;

use serde::Serialize;

use super::baseline::{BaselineComparison, SpeedVerdict};
use crate::cli::failure::{CommandResult, Failure};
use crate::input::InputError;
use crate::text::plural;
use crate::warnings::Warnings;

/// Reads a share of the baseline's time. A bare `1` could mean 1% or 100%, so it is refused.
pub(super) fn slowdown(text: &str) -> Result<f64, String> {
    let share = match text.strip_suffix('%') {
        Some(number) => number.parse().ok().map(|percent: f64| percent / 100.0),
        None => text.parse().ok().filter(|&share: &f64| share < 1.0),
    };
    match share {
        Some(share) if share >= 0.0 && share.is_finite() => Ok(share),
        _ => Err("it must be a percentage such as 10%, or a share below 1 such as 0.1".into()),
    }
}

#[derive(Serialize)]
pub(super) struct GateVerdict {
    /// The share of the baseline's time by which a case may take longer.
    fail_above: f64,
    /// The cases that did the same work as the baseline's.
    judged: usize,
    /// Those that didn't.
    not_judged: usize,
    failed: Vec<String>,
}

impl GateVerdict {
    pub fn of(comparison: &BaselineComparison, fail_above: f64) -> Self {
        let mut gate = Self {
            fail_above,
            judged: 0,
            not_judged: 0,
            failed: Vec::new(),
        };
        for change in &comparison.changes {
            match change.verdict {
                SpeedVerdict::OtherChecksum | SpeedVerdict::OtherTicks => gate.not_judged += 1,
                _ => gate.judged += 1,
            }
            let extra_time = 1.0 / change.speed - 1.0;
            if change.verdict == SpeedVerdict::Slower && extra_time > fail_above {
                gate.failed.push(change.case.clone());
            }
        }
        gate
    }

    /// A gate that could judge nothing must not pass for one that found nothing.
    pub fn enforce(&self, warnings: &Warnings) -> CommandResult {
        if self.judged == 0 {
            let cause = "no case did the same work as one of the baseline's, so --fail-above has nothing to judge; save a new baseline";
            return Err(InputError::new(cause).into());
        }
        if self.not_judged > 0 {
            warnings.add(format!(
                "--fail-above passed over {} that did other work than the baseline's; save a new baseline",
                plural(self.not_judged, "case")
            ));
        }
        if self.failed.is_empty() {
            Ok(())
        } else {
            Err(Failure::Unmet)
        }
    }
}

impl fmt::Display for GateVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A share of 0.07 is not exactly 7%.
        let percent = (self.fail_above * 1e6).round() / 1e4;
        writeln!(
            f,
            "Slower by more than {percent}% and than the noise: {} of {}.",
            self.failed.len(),
            self.judged
        )?;
        for case in &self.failed {
            writeln!(f, "  {case}")?;
        }
        Ok(())
    }
}
