//! The interval round a share of runs.

/// The normal quantile of a 95% interval.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// The 95% interval of a win rate.
pub(crate) fn win_interval(wins: u64, runs: u64) -> [f64; 2] {
    wilson(wins, runs, Z)
}

/// The Wilson interval, `z` deviations wide.
pub(crate) fn wilson(wins: u64, runs: u64, z: f64) -> [f64; 2] {
    let won = wins as f64;
    let n = runs as f64;
    let spread = z * (won * (n - won) / n.max(1.0) + z * z / 4.0).sqrt();
    let edge = |sign: f64| (won + z * z / 2.0 + sign * spread) / (n + z * z);

    // The formula gives these ends too, but for rounding.
    let lower = if wins == 0 { 0.0 } else { edge(-1.0) };
    let upper = if wins == runs { 1.0 } else { edge(1.0) };
    [lower, upper]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_a_worked_example() {
        let [lower, upper] = wilson(81, 263, Z);
        assert!((lower - 0.2553).abs() < 1e-4);
        assert!((upper - 0.3662).abs() < 1e-4);
    }
}
