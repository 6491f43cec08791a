//! Seeds as players meet them.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use crate::rules::dice::{Stream, Use, fresh_seed};
use crate::text::quoted;

/// Crockford's base 32, which leaves out the letters that look like digits.
const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const BITS_A_DIGIT: usize = 5;
const CODE_LENGTH: usize = 6;
/// The number of seeds whose code is no longer than that.
const SHORT_SEEDS: u64 = 1 << (BITS_A_DIGIT * CODE_LENGTH);

/// A seed, written short enough to read out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShareCode(pub u64);

impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = (u64::BITS - self.0.leading_zeros()) as usize;
        let length = bits.div_ceil(BITS_A_DIGIT).max(CODE_LENGTH);
        for place in (0..length).rev() {
            let digit = (self.0 >> (BITS_A_DIGIT * place)) as usize % DIGITS.len();
            write!(f, "{}", char::from(DIGITS[digit]))?;
        }
        Ok(())
    }
}

impl FromStr for ShareCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        seed_of_code(text).map(Self).ok_or_else(|| {
            format!(
                "{} is not a code, which is six letters and digits such as 7K2MQ9",
                quoted(text)
            )
        })
    }
}

/// Spaces and dashes are passed over, and a letter that looks like a digit is that digit.
fn seed_of_code(text: &str) -> Option<u64> {
    let mut seed: u64 = 0;
    let mut length = 0;
    for letter in text.chars() {
        let digit = match letter.to_ascii_uppercase() {
            '-' => continue,
            space if space.is_whitespace() => continue,
            'O' => 0,
            'I' | 'L' => 1,
            letter => DIGITS
                .iter()
                .position(|&digit| char::from(digit) == letter)?,
        };
        seed = seed.checked_mul(DIGITS.len() as u64)? + digit as u64;
        length += 1;
    }
    (length >= CODE_LENGTH).then_some(seed)
}

/// A fresh seed whose code is as short as any.
pub(crate) fn short_seed() -> u64 {
    fresh_seed() % SHORT_SEEDS
}

/// The date in UTC, so that the day is the same for everyone.
pub(crate) struct Today(pub String);

impl Today {
    pub fn at(now: SystemTime) -> Self {
        let timestamp = humantime::format_rfc3339(now.max(SystemTime::UNIX_EPOCH)).to_string();
        let (date, _time) = timestamp.split_once('T').expect("a timestamp has a time");
        Self(date.into())
    }

    pub fn seed(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.0.as_bytes()) % SHORT_SEEDS
    }
}

/// What a seed decides outside the fights.
#[derive(Clone, Copy)]
pub(super) enum DrawPurpose {
    Map = 0,
    Rewards = 1,
    CarelessChoices = 2,
}

/// Random choices for one purpose.
pub(super) struct Draws(Stream<i32>);

impl Draws {
    /// `number` tells apart the regions, or the fights, that draw for the same purpose.
    pub fn new(seed: u64, purpose: DrawPurpose, number: usize) -> Self {
        let key = [purpose as i32, number as i32, 0];
        Self(Stream::new(seed, Use::Expedition, key))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.roll(bound as i32) as usize
    }

    /// Removes an item at random, if there is any.
    pub fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        if items.is_empty() {
            return None;
        }
        Some(items.remove(self.below(items.len())))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_code_reads_back_however_it_is_typed() {
        for seed in [0, 1, SHORT_SEEDS - 1, SHORT_SEEDS, u64::MAX] {
            assert_eq!(ShareCode(seed).to_string().parse(), Ok(ShareCode(seed)));
        }
        assert_eq!(ShareCode(33).to_string(), "000011");
        assert_eq!(" oo0-0Il ".parse(), Ok(ShareCode(33)));
        for text in ["", "ABC", "ABCDE!", "ZZZZZZZZZZZZZZ"] {
            assert!(text.parse::<ShareCode>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_days_seed_changes_at_midnight() {
        let at = |seconds| Today::at(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        assert_eq!(at(86_399).0, "1970-01-01");
        assert_eq!(at(0).seed(), at(86_399).seed());
        assert_ne!(at(0).seed(), at(86_400).seed());
    }
}
