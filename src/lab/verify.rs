//! Decides a scenario's expectations: exactly where the solver can, and otherwise by enough runs.

use std::sync::Arc;

use serde::Serialize;

use crate::input::InputError;
use crate::odds::{Bracket, Pilot, Policy};
use crate::progress::Progress;
use crate::scenario::{Band, Expectation, Key, Measure, Scenario, Setting};
use crate::sim::{Doubts, Extent, Job, Tally, wilson};
use crate::strategy::Strategy;
use crate::text::{Table, percent, plural, shortened};

/// The solver narrows its bounds to each in turn, until they are clear of the band's ends.
const TOLERANCES: [f64; 2] = [1e-4, 1e-7];
/// An interval is this many deviations wide, since it is looked at again and again.
const SURE_Z: f64 = 4.0;
/// No verdict rests on fewer runs, unless they are very long, and none takes more runs or turns than this.
const LEAST_RUNS: u64 = 10_000;
const MOST_RUNS: u64 = 20_000_000;
const MOST_TURNS: u64 = 2_000_000_000;

/// The seed of `verify`, which must give one answer every time that it is run.
pub(crate) const VERIFY_SEED: u64 = 1;

/// An expectation, with its settings applied and its strategy read.
pub(crate) struct Claim {
    expectation: Expectation,
    scenario: Arc<Scenario>,
    /// `None` for best play.
    strategy: Option<Strategy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Decision {
    Pass,
    Fail,
    /// Best play is beyond the solver.
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// Bounds that hold the truth.
    Solved,
    /// So many runs, and whether their interval is clear of the band's ends. If not, their estimate decides.
    Simulated {
        runs: u64,
        is_clear: bool,
    },
    None,
}

/// What was found for one band.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub expectation: Expectation,
    pub band: Band,
    pub decision: Decision,
    pub value: f64,
    pub interval: [f64; 2],
    pub evidence: Evidence,
}

impl Claim {
    pub const NONE: &str = "there is nothing to verify; add an [[expect]] table with a strategy and a band such as win_rate = \"55%..65%\"";

    /// Checks each of a scenario's expectations, and does no long work.
    pub fn all(scenario: &Arc<Scenario>, progress: &Progress) -> Result<Vec<Self>, InputError> {
        scenario
            .expectations
            .iter()
            .map(|expectation| Self::new(expectation, scenario, progress))
            .collect()
    }

    fn new(
        expectation: &Expectation,
        base: &Arc<Scenario>,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let parse =
            |text: &Key| Setting::parse(&text.text, base).map_err(|cause| base.fault(text, &cause));
        let settings: Vec<Setting> = expectation
            .settings
            .iter()
            .map(parse)
            .collect::<Result<_, _>>()?;
        let scenario = if settings.is_empty() {
            base.clone()
        } else {
            base.with(settings.clone())?.into()
        };
        settings
            .iter()
            .for_each(|setting| setting.warn(&scenario, progress.warnings()));
        let argument = base.strategy_argument(expectation);
        let read = || Strategy::from_argument(&argument, &scenario, progress.warnings());
        let strategy = (!Pilot::names_best(&argument)).then(read).transpose();
        let strategy =
            strategy.map_err(|error| base.fault(&expectation.strategy, &format!("in {error}")))?;
        progress.warnings().extend(
            strategy
                .iter()
                .flat_map(|rules| rules.dead_rules(&scenario, &scenario.lineup())),
        );
        Ok(Self {
            expectation: expectation.clone(),
            scenario,
            strategy,
        })
    }

    /// A verdict for each band, unless it is cancelled first. `progress` counts runs, with no total.
    pub fn decide(&self, seed: u64, threads: usize, progress: &Progress) -> Option<Vec<Verdict>> {
        let decide = |&band: &Band| {
            let solved = (band.measure == Measure::WinRate).then(|| self.solve(band, progress));
            let verdict = match solved {
                Some(verdict)
                    if verdict.decision != Decision::Undecided || self.strategy.is_none() =>
                {
                    verdict
                }
                _ => self.simulate(band, seed, threads, progress),
            };
            (!progress.is_cancelled()).then_some(verdict)
        };
        self.expectation.bands.iter().map(decide).collect()
    }

    fn verdict(
        &self,
        band: Band,
        holds: Option<bool>,
        (value, interval): (f64, [f64; 2]),
        evidence: Evidence,
    ) -> Verdict {
        let decision = holds.map_or(Decision::Undecided, |holds| {
            if holds {
                Decision::Pass
            } else {
                Decision::Fail
            }
        });
        Verdict {
            expectation: self.expectation.clone(),
            band,
            decision,
            value,
            interval,
            evidence,
        }
    }

    fn solve(&self, band: Band, progress: &Progress) -> Verdict {
        let (lineup, mut bracket, mut holds) = (self.scenario.lineup(), Bracket::UNKNOWN, None);
        for tolerance in TOLERANCES {
            bracket = Bracket::within_budget(&lineup, self.strategy.as_ref(), tolerance, progress);
            holds = band.holds([bracket.lower, bracket.upper]);
            if holds.is_some() || bracket.width() > tolerance {
                break;
            }
        }
        // A chance that is as good as on an end is inside, as a certain win is in "100%..".
        let holds = holds.or((bracket.width() <= TOLERANCES[1]).then_some(true));
        self.verdict(
            band,
            holds,
            (bracket.middle(), [bracket.lower, bracket.upper]),
            Evidence::Solved,
        )
    }

    fn simulate(&self, band: Band, seed: u64, threads: usize, progress: &Progress) -> Verdict {
        let pilot = match &self.strategy {
            Some(strategy) => Pilot::from(strategy.clone()),
            None => match Policy::find(&self.scenario.lineup(), &progress.part()) {
                Ok(policy) => Pilot::Best(policy),
                Err(error) => {
                    progress
                        .warnings()
                        .extend((!progress.is_cancelled()).then(|| error.cause()));
                    return self.verdict(band, None, (f64::NAN, [f64::NAN; 2]), Evidence::None);
                }
            },
        };
        let measure = |tally: &Tally| match band.measure {
            Measure::WinRate => (tally.win_rate(), wilson(tally.wins(), tally.runs(), SURE_Z)),
            Measure::Turns => (tally.mean_turns(), tally.turns_interval(SURE_Z)),
        };
        let job = Job {
            threads,
            ..Job::new(self.scenario.clone(), pilot, seed)
        };
        let (extent, mut tally) = (
            Extent {
                first_run: 0,
                runs: MOST_RUNS,
                target_error: None,
            },
            Tally::default(),
        );
        for runs in extent.stretches(u64::MAX) {
            tally.absorb(job.run(runs, progress));
            let is_clear = tally.runs() >= LEAST_RUNS && band.holds(measure(&tally).1).is_some();
            if is_clear || tally.turns() >= MOST_TURNS || progress.is_cancelled() {
                break;
            }
        }
        progress
            .warnings()
            .extend(Doubts::of([&tally]).of_unfinished(&job));
        let (value, interval) = measure(&tally);
        let evidence = Evidence::Simulated {
            runs: tally.runs(),
            is_clear: band.holds(interval).is_some(),
        };
        self.verdict(
            band,
            band.holds(interval).or(band.holds([value; 2])),
            (value, interval),
            evidence,
        )
    }
}

impl Verdict {
    /// Its name, or else its strategy and settings.
    pub fn subject(&self) -> String {
        let Expectation {
            name,
            strategy,
            settings,
            ..
        } = &self.expectation;
        let settings: String = settings
            .iter()
            .map(|setting| format!(", {}", setting.text))
            .collect();
        let rules = || {
            strategy
                .text
                .trim()
                .lines()
                .map(str::trim)
                .collect::<Vec<_>>()
                .join("; ")
        };
        name.clone().unwrap_or_else(|| rules() + settings.as_str())
    }

    fn found(&self) -> String {
        let [lower, upper] = self.interval;
        match (self.evidence, self.band.measure) {
            (Evidence::None, _) => "not known".into(),
            (Evidence::Solved, _) if upper - lower > TOLERANCES[0] => {
                Bracket { lower, upper }.to_string()
            }
            (_, Measure::WinRate) => percent(self.value),
            (_, Measure::Turns) => format!("{:.1}", self.value),
        }
    }

    pub fn table(verdicts: &[Self]) -> Table {
        let row = |verdict: &Self| {
            let decision = ["ok", "FAILED", "UNDECIDED"][verdict.decision as usize];
            let measure = if verdict.band.measure == Measure::WinRate {
                "win rate"
            } else {
                "mean turns"
            };
            let how = match verdict.evidence {
                Evidence::Simulated {
                    runs,
                    is_clear: true,
                } => plural(runs, "run"),
                Evidence::Simulated {
                    runs,
                    is_clear: false,
                } => format!("{}, a close call", plural(runs, "run")),
                _ if verdict.decision == Decision::Undecided => "beyond the solver".into(),
                _ => "solved".into(),
            };
            vec![
                decision.into(),
                shortened(&verdict.subject(), 50),
                measure.into(),
                verdict.band.to_string(),
                verdict.found(),
                how,
            ]
        };
        Table::new(
            "Expectations",
            "<<<<><",
            &["", "player", "measure", "expected", "found", "how"],
            verdicts.iter().map(row),
        )
    }
}
