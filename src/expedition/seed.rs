//! Seeds as players meet them.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use crate::rules::dice::fresh_seed;
use crate::text::quoted;

/// Crockford's base 32, which leaves out the letters that look like digits.
const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// For 1 unlock to come, and up.
const LOCK_LETTERS: &[u8; MAX_UNLOCKS] = b"ABCDEFGH";
pub(super) const MAX_UNLOCKS: usize = 8;
const BITS_A_DIGIT: usize = 5;
const CODE_LENGTH: usize = 6;
/// The number of seeds whose code is no longer than that.
const SHORT_SEEDS: u64 = 1 << (BITS_A_DIGIT * CODE_LENGTH);

/// All that decides what a run is dealt, written short enough to read out: `7K2MQ9`, or `7K2MQ9.3B`
/// at rank 3 with two unlocks to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShareCode {
    pub seed: u64,
    pub rank: usize,
    /// So many of the expedition's last unlocks are left out of the run.
    pub locked: usize,
}

impl ShareCode {
    /// At rank 0, with everything unlocked.
    pub fn plain(seed: u64) -> Self {
        Self {
            seed,
            rank: 0,
            locked: 0,
        }
    }
}

impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = (u64::BITS - self.seed.leading_zeros()) as usize;
        let length = bits.div_ceil(BITS_A_DIGIT).max(CODE_LENGTH);
        for place in (0..length).rev() {
            let digit = (self.seed >> (BITS_A_DIGIT * place)) as usize % DIGITS.len();
            write!(f, "{}", char::from(DIGITS[digit]))?;
        }
        if *self != Self::plain(self.seed) {
            write!(f, ".{}", self.rank)?;
        }
        if let Some(letter) = self
            .locked
            .checked_sub(1)
            .and_then(|index| LOCK_LETTERS.get(index))
        {
            write!(f, "{}", char::from(*letter))?;
        }
        Ok(())
    }
}

impl FromStr for ShareCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        read_code(text).ok_or_else(|| {
            format!(
                "{} is not a code, which is six letters and digits such as 7K2MQ9, or with a rank 7K2MQ9.3",
                quoted(text)
            )
        })
    }
}

fn read_code(text: &str) -> Option<ShareCode> {
    let (seed, suffix) = text.split_once('.').unwrap_or((text, "0"));
    let suffix = suffix.trim().to_ascii_uppercase();
    let letter = (LOCK_LETTERS.iter()).position(|letter| suffix.as_bytes().last() == Some(letter));
    let rank = &suffix[..suffix.len() - usize::from(letter.is_some())];
    Some(ShareCode {
        seed: seed_of_code(seed)?,
        rank: rank.parse().ok()?,
        locked: letter.map_or(0, |index| index + 1),
    })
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_code_reads_back_however_it_is_typed() {
        for seed in [0, 1, SHORT_SEEDS - 1, SHORT_SEEDS, u64::MAX] {
            for (rank, locked) in [(0, 0), (0, 1), (10, 0), (3, MAX_UNLOCKS)] {
                let code = ShareCode { seed, rank, locked };
                assert_eq!(code.to_string().parse(), Ok(code));
            }
        }
        assert_eq!(ShareCode::plain(33).to_string(), "000011");
        assert_eq!(" oo0-0Il ".parse(), Ok(ShareCode::plain(33)));
        let ranked: ShareCode = "000011 . 3b ".parse().unwrap();
        assert_eq!((ranked.seed, ranked.rank, ranked.locked), (33, 3, 2));
        for text in [
            "",
            "ABC",
            "ABCDE!",
            "ZZZZZZZZZZZZZZ",
            "ABCDEF.",
            "ABCDEF.B",
            "ABCDEF.1é",
        ] {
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
