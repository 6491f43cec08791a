//! Parsers for the numbers that flags take.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::input::{chance, whole_number};
use crate::text::grouped;

/// A parser of whole numbers in a range, which takes `1e6` and `1_000_000` too.
pub fn count<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: TryFrom<i128> + PartialOrd + Display + Clone,
{
    move |text| match whole_number(text) {
        Some(number) if range.contains(&number) => Ok(number),
        _ => Err(format!(
            "it must be a whole number from {} to {}",
            grouped(range.start()),
            grouped(range.end())
        )),
    }
}

/// A parser for `--threads`.
pub fn thread_count() -> impl Fn(&str) -> Result<u16, String> + Clone {
    count(1..=1024)
}

/// Reads a number above 0 and at most 1.
pub fn fraction(text: &str) -> Result<f64, String> {
    match chance(text) {
        Ok(value) if value > 0.0 => Ok(value),
        _ => Err("it must be a number above 0 and at most 1, such as 0.001".into()),
    }
}
