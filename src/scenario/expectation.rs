//! What a scenario's author expects of its balance.

use std::fmt;

use super::key::{FormulaText, Key};
use crate::input::chance;
use crate::text::{grouped, quoted};

/// An `[[expect]]` or a `[[war.expect]]` table.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub name: Option<String>,
    /// As `--strategy` takes it, but a file is relative to the scenario.
    pub strategy: Key,
    /// As `--set` takes them.
    pub settings: Vec<Key>,
    /// For a war: regiments' names, each with the orders that replace its own.
    pub orders: Vec<(Key, FormulaText)>,
    pub bands: Vec<Band>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    WinRate,
    /// The mean over all runs, won or not.
    Turns,
}

impl Measure {
    pub const ALL: [Self; 2] = [Self::WinRate, Self::Turns];

    pub const fn key(self) -> &'static str {
        match self {
            Self::WinRate => "win_rate",
            Self::Turns => "turns",
        }
    }

    pub const fn example(self) -> &'static str {
        match self {
            Self::WinRate => "55%..65%",
            Self::Turns => "10..40",
        }
    }

    const fn ceiling(self) -> f64 {
        match self {
            Self::WinRate => 1.0,
            Self::Turns => f64::INFINITY,
        }
    }
}

/// The values that a measure may have. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub measure: Measure,
    pub low: f64,
    pub high: f64,
}

impl Band {
    /// Reads `LOW..HIGH`, in which one end may be left out.
    pub fn parse(measure: Measure, text: &str) -> Result<Self, String> {
        let key = measure.key();
        let example = measure.example();
        let refusal = || {
            format!(
                "{key} must be a band such as \"{example}\", in which one end may be left out, not {}",
                quoted(text)
            )
        };
        let bare: String = text.split_whitespace().collect();
        let (low, high) = bare
            .split_once("..")
            .filter(|ends| *ends != ("", ""))
            .ok_or_else(refusal)?;
        // "55...65" must not pass for 55 to 0.65.
        if high.starts_with('.') {
            return Err(refusal());
        }
        // "55..65%" has one sign for both ends.
        let shares_sign = high.ends_with('%') && !low.is_empty() && !low.ends_with('%');
        let low = if shares_sign {
            format!("{low}%")
        } else {
            low.into()
        };
        let end = |text: &str, open: f64| match measure {
            _ if text.is_empty() => Some(open),
            Measure::WinRate => chance(text).ok(),
            Measure::Turns => text
                .replace('_', "")
                .parse()
                .ok()
                .filter(|turns: &f64| turns.is_finite() && *turns >= 0.0),
        };
        let low = end(&low, 0.0).ok_or_else(refusal)?;
        let high = end(high, measure.ceiling()).ok_or_else(refusal)?;
        if low > high {
            return Err(format!(
                "the band {} is empty: its first end is above its last",
                quoted(text)
            ));
        }
        Ok(Self { measure, low, high })
    }

    /// Whether all of an interval is inside, or all of it outside. `None` if it lies across an end.
    pub fn holds(self, interval: [f64; 2]) -> Option<bool> {
        let [low, high] = interval;
        if self.low <= low && high <= self.high {
            Some(true)
        } else if high < self.low || self.high < low {
            Some(false)
        } else {
            None
        }
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |value: f64| match self.measure {
            Measure::WinRate => format!("{}%", (value * 1e12).round() / 1e10),
            Measure::Turns if value.fract() == 0.0 => grouped(value),
            Measure::Turns => value.to_string(),
        };
        match (self.low > 0.0, self.high < self.measure.ceiling()) {
            (false, true) => write!(f, "at most {}", end(self.high)),
            (_, false) => write!(f, "at least {}", end(self.low)),
            (true, true) => write!(f, "{} to {}", end(self.low), end(self.high)),
        }
    }
}
