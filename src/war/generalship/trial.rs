//! How good a player's plan was: its wins on other dice, beside those of a plain charge.

use crate::input::InputError;
use crate::progress::Progress;
use crate::war::plan::Plan;
use crate::war::runs::WarRuns;

/// Of the plan, and as many of the charge.
const RUNS: u64 = 100;

#[derive(Clone, Default)]
pub(crate) struct PlanTrial {
    pub planned: WarRuns,
    pub charged: WarRuns,
}

impl PlanTrial {
    /// Plays the two by turns on the seeds after the plan's own, and shows `watch` each new total.
    /// A cancellation keeps what has been found.
    pub fn play(
        plan: &Plan,
        progress: &Progress,
        mut watch: impl FnMut(&Self),
    ) -> Result<Self, InputError> {
        progress.restart(2 * RUNS);
        let max_ticks = plan.default_max_ticks();
        let mut planned = plan.clone();
        // Only the winner is asked for.
        planned.lives = false;
        planned.detail = false;
        planned.is_watched = false;

        let mut trial = Self::default();
        while trial.planned.len() < RUNS {
            let done = trial.planned.len();
            let count = (plan.threads as u64).clamp(1, RUNS - done);
            planned.seed = plan.seed.wrapping_add(1 + done);
            let more_planned = WarRuns::play(&planned, count, max_ticks, progress)?;
            let more_charged = WarRuns::play(&planned.plain_charge(), count, max_ticks, progress)?;
            if progress.is_cancelled() {
                break;
            }
            trial.planned.0.extend(more_planned.0);
            trial.charged.0.extend(more_charged.0);
            watch(&trial);
        }
        Ok(trial)
    }

    /// Tells skill from luck, for a battle that was won or not. It claims only what the intervals bear out.
    pub fn verdict(&self, was_won: bool) -> Option<String> {
        let (_, [low, high]) = self.planned.win_rate()?;
        let (_, [charge_low, charge_high]) = self.charged.win_rate()?;

        let skill = if low > charge_high {
            "Your plan beats a plain charge."
        } else if high < charge_low {
            "A plain charge beats your plan."
        } else {
            "These battles don't tell your plan from a plain charge."
        };
        let luck = match was_won {
            true if low > 0.5 => "It wins on most dice: that was skill.",
            true if high < 0.5 => "It loses on most dice: that was luck.",
            false if low > 0.5 => "It wins on most dice: you were unlucky.",
            false if high < 0.5 => "It loses on most dice: don't blame them.",
            _ => "It could go either way, so the dice had their say.",
        };
        Some(format!("{skill} {luck}"))
    }
}
