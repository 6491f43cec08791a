//! Aitken's extrapolation. Where sweeps close in on their limit by a steady ratio, values can jump
//! most of the way at once. A jump may overshoot, which is safe: only a sweep certifies a bound.

/// The sweeps between two looks at the values.
const STRIDE: u32 = 5;
/// Below these ratios plain sweeps are quick enough, and above them a jump multiplies noise.
const USEFUL_RATIOS: std::ops::Range<f64> = 0.2..0.98;

#[derive(Default)]
pub(super) struct Extrapolation {
    sweeps: u32,
    before: Vec<f64>,
    /// How far the values moved between the last two looks.
    last_distance: Option<f64>,
}

impl Extrapolation {
    /// Call after each sweep. Returns whether it moved the values.
    pub fn after_sweep(&mut self, values: &mut [f64]) -> bool {
        // Plain sweeps always converge, so jumps that lead nowhere are given up in the end.
        const MOST_SWEEPS: u32 = 2_000;
        self.sweeps += 1;
        if !self.sweeps.is_multiple_of(STRIDE) || self.sweeps > MOST_SWEEPS {
            return false;
        }
        let distance = (!self.before.is_empty()).then(|| {
            values
                .iter()
                .zip(&self.before)
                .map(|(now, before)| (now - before).abs())
                .sum::<f64>()
        });
        let ratio = distance
            .zip(std::mem::replace(&mut self.last_distance, distance))
            .map(|(now, last)| now / last);
        let Some(ratio) = ratio.filter(|ratio| USEFUL_RATIOS.contains(ratio)) else {
            values.clone_into(&mut self.before);
            return false;
        };
        for (value, before) in values.iter_mut().zip(self.before.drain(..)) {
            *value = (*value + (*value - before) * ratio / (1.0 - ratio)).clamp(0.0, 1.0);
        }
        self.last_distance = None;
        true
    }
}
