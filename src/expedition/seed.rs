//! Seeds as players meet them.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use crate::rules::dice::{Stream, Use, fresh_seed};
use crate::text::quoted;

/// Crockford's base 32, which leaves out the letters that look like digits.
const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: usize = 6;
const SHORT_SEEDS: u64 = 1 << (5 * CODE_LENGTH);

/// A seed, written short enough to read out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShareCode(pub u64);

impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = (self.0.max(1).ilog2() as usize / 5 + 1).max(CODE_LENGTH);
        (0..length).rev().try_for_each(|place| {
            write!(
                f,
                "{}",
                DIGITS[(self.0 >> (5 * place)) as usize % 32] as char
            )
        })
    }
}

impl FromStr for ShareCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digit = |letter: char| match letter.to_ascii_uppercase() {
            'O' => Some(0),
            'I' | 'L' => Some(1),
            letter => DIGITS.iter().position(|&digit| char::from(digit) == letter),
        };
        let letters: Vec<char> = text
            .chars()
            .filter(|&letter| !letter.is_whitespace() && letter != '-')
            .collect();
        let seed = letters.iter().try_fold(0_u64, |seed, &letter| {
            seed.checked_mul(32)?.checked_add(digit(letter)? as u64)
        });
        (seed.filter(|_| letters.len() >= CODE_LENGTH).map(Self)).ok_or_else(|| {
            format!(
                "{} is not a code, which is six letters and digits such as 7K2MQ9",
                quoted(text)
            )
        })
    }
}

/// A fresh seed whose code is as short as any.
pub(crate) fn short_seed() -> u64 {
    fresh_seed() % SHORT_SEEDS
}

/// The date in UTC, so that the day is the same for everyone.
pub(crate) struct Today(pub String);

impl Today {
    pub fn at(now: SystemTime) -> Self {
        Self(
            humantime::format_rfc3339(now.max(SystemTime::UNIX_EPOCH)).to_string()
                [.."2000-01-01".len()]
                .into(),
        )
    }

    pub fn seed(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.0.as_bytes()) % SHORT_SEEDS
    }
}

/// What a seed decides outside the fights.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Map = 0,
    Rewards = 1,
    /// The whims of a careless player.
    Whims = 2,
}

pub(super) struct Draws(Stream<i32>);

impl Draws {
    pub fn new(seed: u64, purpose: Purpose, number: usize) -> Self {
        Self(Stream::new(
            seed,
            Use::Expedition,
            [purpose as i32, number as i32, 0],
        ))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.roll(bound as i32) as usize
    }

    pub fn take<T>(&mut self, from: &mut Vec<T>) -> Option<T> {
        (!from.is_empty()).then(|| from.remove(self.below(from.len())))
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
        assert_eq!(
            (ShareCode(33).to_string(), " oo0-0Il ".parse()),
            ("000011".into(), Ok(ShareCode(33)))
        );
        assert!(
            ["", "ABC", "ABCDE!", "ZZZZZZZZZZZZZZ"]
                .iter()
                .all(|text| text.parse::<ShareCode>().is_err())
        );
    }

    #[test]
    fn the_days_seed_changes_at_midnight() {
        let at = |seconds| Today::at(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
        assert_eq!(at(86_399).0, "1970-01-01");
        assert!(at(0).seed() == at(86_399).seed() && at(0).seed() != at(86_400).seed());
    }
}
