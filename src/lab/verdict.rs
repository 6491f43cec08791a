//! What was found for one band of an expectation, and how it is shown.

use serde::Serialize;

use crate::odds::Bracket;
use crate::scenario::{Band, Expectation, Measure};
use crate::strategy;
use crate::text::{Table, percent, plural, shortened};

/// Bounds on a chance that are farther apart than this are both shown.
const WIDEST_SHOWN_AS_ONE: f64 = 1e-4;

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub expectation: Expectation,
    pub fight: FightKind,
    pub band: Band,
    pub decision: Decision,
    /// Infinite for the length of fights that may never end.
    pub value: f64,
    pub interval: [f64; 2],
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Decision {
    Pass,
    Fail,
    /// Neither the solver nor a sample can tell. It counts as not met.
    Undecided,
}

/// What an expectation is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FightKind {
    Duel,
    War,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// Bounds that hold the truth.
    Solved,
    Simulated {
        runs: u64,
    },
    /// Best play is beyond the solver, so there is nothing to follow or to sample.
    None,
}

impl Verdict {
    pub fn is_met(&self) -> bool {
        self.decision == Decision::Pass
    }

    pub fn table(verdicts: &[Self]) -> Table {
        Table::new(
            "Expectations",
            "<<<<><",
            &["", "player", "measure", "expected", "found", "how"],
            verdicts.iter().map(Self::row),
        )
    }

    fn row(&self) -> Vec<String> {
        let decision = match self.decision {
            Decision::Pass => "ok",
            Decision::Fail => "FAILED",
            Decision::Undecided => "UNDECIDED",
        };
        let measure = match self.band.measure {
            Measure::WinRate => "win rate",
            Measure::Turns => "mean turns",
        };
        vec![
            decision.into(),
            shortened(&self.subject(), 50),
            measure.into(),
            self.band.to_string(),
            self.found(),
            self.method(),
        ]
    }

    /// Its name, or else its orders, strategy and settings.
    fn subject(&self) -> String {
        if let Some(name) = &self.expectation.name {
            return name.clone();
        }
        let mut parts = Vec::new();
        for (regiment, orders) in &self.expectation.orders {
            parts.push(format!("{}: {}", regiment.text, one_line(&orders.text)));
        }
        let strategy = &self.expectation.strategy.text;
        if parts.is_empty() || strategy != strategy::DEFAULT {
            parts.push(one_line(strategy));
        }
        let settings = self.expectation.settings.iter();
        parts.extend(settings.map(|setting| setting.text.clone()));
        parts.join(", ")
    }

    fn found(&self) -> String {
        let [lower, upper] = self.interval;
        match (self.evidence, self.band.measure) {
            (Evidence::None, _) => "not known".into(),
            (Evidence::Solved, Measure::WinRate) if upper - lower > WIDEST_SHOWN_AS_ONE => {
                Bracket { lower, upper }.to_string()
            }
            (_, Measure::WinRate) => percent(self.value),
            (_, Measure::Turns) if lower.is_infinite() => "no bound".into(),
            (Evidence::Solved, Measure::Turns) if upper.is_infinite() => format!("over {lower:.1}"),
            (_, Measure::Turns) => format!("{:.1}", self.value),
        }
    }

    fn method(&self) -> String {
        let is_undecided = self.decision == Decision::Undecided;
        let run = match self.fight {
            FightKind::Duel => "run",
            FightKind::War => "war",
        };
        match self.evidence {
            Evidence::Simulated { runs } if is_undecided => {
                let limit = match self.band.measure {
                    Measure::WinRate => "too close to call",
                    Measure::Turns if self.value < self.band.low => "too close to call",
                    Measure::Turns => "which can't rule out rare long fights",
                };
                format!("{}, {limit}", plural(runs, run))
            }
            Evidence::Simulated { runs } => plural(runs, run),
            _ if is_undecided => "beyond the solver".into(),
            _ if self.value.is_infinite() => "solved: some fights never end".into(),
            _ => "solved".into(),
        }
    }
}

fn one_line(text: &str) -> String {
    let lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
    lines.join("; ")
}
