//! Numbers as people type them.

/// Larger exponents pass every limit, and would only make long strings.
const MAX_EXPONENT: usize = 29;

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1 000 000`, `1e6` or `2.5e6`.
pub(crate) fn whole_number<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let text = text.trim().replace('_', "");
    let groups: Vec<&str> = text.split([',', ' ']).collect();
    // `1,5` is a fraction to half the world.
    if groups[1..].iter().any(|group| group.len() != 3) {
        return None;
    }

    let number = match groups.concat().parse() {
        Ok(number) => number,
        Err(_) => ScientificNumber::parse(&text)?.value,
    };
    number.try_into().ok()
}

/// A whole number that was written like `2.5e6`.
pub(crate) struct ScientificNumber {
    pub value: i128,
    /// Whether every digit was written, so that nothing can have been rounded away.
    pub has_every_digit: bool,
}

impl ScientificNumber {
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E'])?;
        let (units, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let exponent: usize = exponent.parse().ok()?;
        if exponent > MAX_EXPONENT || !units.ends_with(|c: char| c.is_ascii_digit()) {
            return None;
        }

        let padded = format!("{decimals:0<exponent$}");
        let (digits, fraction) = padded.split_at_checked(exponent)?;
        if fraction.bytes().any(|digit| digit != b'0') {
            return None;
        }
        Some(Self {
            value: format!("{units}{digits}").parse().ok()?,
            has_every_digit: decimals.len() >= exponent,
        })
    }
}

/// Reads a number from 0 to 1, or a percentage.
pub(crate) fn chance(text: &str) -> Result<f64, String> {
    let value = match text.strip_suffix('%') {
        Some(number) => number.parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    match value {
        Ok(value) if (0.0..=1.0).contains(&value) => Ok(value),
        _ => Err("it must be from 0 to 1, such as 0.6, or a percentage such as 60%".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::whole_number;

    #[test]
    fn counts_are_read_exactly_or_not_at_all() {
        for form in [
            "2500000",
            "2_500_000",
            "2,500,000",
            " 2 500 000",
            "2.5e6",
            "25E+05",
            "2.50000000e6",
        ] {
            assert_eq!(whole_number(form), Some(2_500_000), "{form}");
        }
        assert_eq!(whole_number("1.8446744073709551615e19"), Some(u64::MAX));
        for form in [
            "", "e6", "1,5", "1.5", "1.25e1", "1e-3", "1e99", "-1", "1e20", "ten", "1.é0e1",
        ] {
            assert_eq!(whole_number::<u64>(form), None, "{form}");
        }
    }
}
