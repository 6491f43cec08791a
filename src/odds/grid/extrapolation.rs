//! Aitken's extrapolation. Where sweeps close in on their limit by a steady ratio, values can jump
//! most of the way at once. A jump may overshoot, which is safe: only a sweep certifies a bound.

use std::ops::Range;

/// The sweeps between two looks at the values.
const SWEEPS_PER_LOOK: u32 = 5;
/// Plain sweeps always converge, so jumps that lead nowhere are given up in the end.
const MAX_SWEEPS: u32 = 2_000;
/// Below these ratios plain sweeps are quick enough, and above them a jump multiplies noise.
const USEFUL_RATIOS: Range<f64> = 0.2..0.98;

#[derive(Default)]
pub(super) struct Extrapolation {
    sweeps: u32,
    /// The values at the last look. Empty if there has been none since a jump.
    before: Vec<f64>,
    /// How far the values moved between the last two looks.
    last_distance: Option<f64>,
}

impl Extrapolation {
    /// Call after each sweep. Returns whether it moved the values.
    pub fn after_sweep(&mut self, values: &mut [f64]) -> bool {
        self.sweeps += 1;
        if !self.sweeps.is_multiple_of(SWEEPS_PER_LOOK) || self.sweeps > MAX_SWEEPS {
            return false;
        }

        match self.measure_ratio(values) {
            Some(ratio) if USEFUL_RATIOS.contains(&ratio) => {
                self.jump(values, ratio);
                true
            }
            _ => {
                values.clone_into(&mut self.before);
                false
            }
        }
    }

    /// How far the values have moved since the last look, over how far they did the time before.
    fn measure_ratio(&mut self, values: &[f64]) -> Option<f64> {
        if self.before.is_empty() {
            return None;
        }
        let pairs = values.iter().zip(&self.before);
        let distance: f64 = pairs.map(|(now, before)| (now - before).abs()).sum();
        let last_distance = self.last_distance.replace(distance)?;
        Some(distance / last_distance)
    }

    /// Adds the rest of the geometric series of steps.
    fn jump(&mut self, values: &mut [f64], ratio: f64) {
        for (value, before) in values.iter_mut().zip(self.before.drain(..)) {
            *value = (*value + (*value - before) * ratio / (1.0 - ratio)).clamp(0.0, 1.0);
        }
        self.last_distance = None;
    }
}
