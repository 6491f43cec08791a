//! How wide intervals must be for many of them to hold together.

use crate::sim::Z;

/// The chance that any of the intervals misses its truth.
const RISK: f64 = 0.05;

/// The half-width, in standard deviations, at which `count` intervals all hold 95 times in 100.
///
/// This is Bonferroni's correction, which is sound however the intervals depend on each other.
pub(super) fn deviations_for(count: usize) -> f64 {
    if count <= 1 {
        return Z;
    }
    let risk_in_each_tail = RISK / 2.0 / count as f64;
    // Whole hundredths are the same on every machine, whatever the last digit of its `exp`.
    (196..)
        .map(|hundredths| f64::from(hundredths) / 100.0)
        .find(|&z| normal_tail(z) <= risk_in_each_tail)
        .expect("the tail falls to 0")
}

/// The chance that a standard normal exceeds `z`, by Laplace's continued fraction, for `z` above 1.
fn normal_tail(z: f64) -> f64 {
    const TERMS: u32 = 60;
    let mut fraction = z;
    for term in (1..=TERMS).rev() {
        fraction = z + f64::from(term) / fraction;
    }
    let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
    density / fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_the_normal_quantiles_rounded_up() {
        assert!((normal_tail(Z) - 0.025).abs() < 1e-9);
        assert_eq!([1, 2, 5, 50].map(deviations_for), [Z, 2.25, 2.58, 3.30]);
    }
}
