//! Figures against those that were saved.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::build::BuildFacts;
use super::figures::{FORMAT, KIND, Samples, Speeds};
use super::workload::{ROUNDS, Workload};
use crate::cli::output::{table, titles};
use crate::input::{InputError, read_text};
use crate::progress::Progress;
use crate::text::{printable, quoted};

/// One build's speed differs between processes, by the luck of its addresses, in a way that neither
/// rounds nor gauges show. A smaller factor than this never counts.
const MIN_NOISE: f64 = 1.1;
/// A quick run is over within one mood of a shared machine.
const MIN_QUICK_NOISE: f64 = 1.3;

pub(super) struct Baseline(Speeds);

impl Baseline {
    pub fn read(path: &Path, workload: &Workload, progress: &Progress) -> Result<Self, InputError> {
        let text = read_text(path, progress.warnings())?;
        Self::parse(&text, workload).map_err(|cause| InputError::new(cause).within(path.display()))
    }

    fn parse(text: &str, workload: &Workload) -> Result<Self, String> {
        let json: Value = serde_json::from_str(text).map_err(not_saved_figures)?;
        if json["dwemthy"] != KIND {
            return Err(not_saved_figures("it has no rounds to tell noise by"));
        }
        if json["format"] != FORMAT {
            return Err(format!(
                "its format is {}, and this release reads {FORMAT}; use a newer dwemthy",
                json["format"]
            ));
        }

        let speeds: Speeds = serde_json::from_value(json).map_err(not_saved_figures)?;
        let are_sound = speeds.engines.iter().all(|case| case.samples.are_sound())
            && speeds.all_wars().iter().all(|war| war.samples.are_sound())
            && speeds.gauges.iter().all(|gauge| gauge.samples.are_sound());
        if !are_sound {
            let why = "some samples are missing, unsorted or not above 0";
            return Err(not_saved_figures(why));
        }
        if speeds.workload != workload.fingerprint() {
            return Err(format!(
                "these figures are of other work, on {}; give the same scenario, --strategy and --quick as then",
                quoted(&speeds.scenarios[0])
            ));
        }
        Ok(Self(speeds))
    }

    pub fn compare(&self, now: &Speeds, is_quick: bool) -> BaselineComparison {
        let old_cases = timed_cases(&self.0);
        let new_cases = timed_cases(now);
        let min_noise = if is_quick { MIN_QUICK_NOISE } else { MIN_NOISE };
        let spread = typical_spread(&old_cases).max(typical_spread(&new_cases));
        let noise = spread.max(min_noise * machine_drift(&self.0, now));

        let mut changes = Vec::new();
        for new in &new_cases {
            if let Some(old) = old_cases.iter().find(|old| old.name == new.name) {
                changes.push(SpeedChange::between(old, new, noise));
            }
        }
        let unmatched = (old_cases.iter().chain(&new_cases))
            .map(|case| case.name.clone())
            .filter(|name| changes.iter().all(|change| change.case != *name))
            .collect();
        BaselineComparison {
            cpu: self.0.cpu.clone(),
            build: self.0.build.clone(),
            noise,
            changes,
            unmatched,
        }
    }
}

fn not_saved_figures(why: impl fmt::Display) -> String {
    format!("this isn't a file that `dwemthy bench --save` wrote: {why}")
}

/// An engine or a war, in the terms that they share.
struct TimedCase<'a> {
    name: String,
    speeds: Samples,
    checksum: &'a str,
    /// A war's ticks that were passed over.
    idle_ticks: u64,
}

fn timed_cases(speeds: &Speeds) -> Vec<TimedCase<'_>> {
    let mut cases = Vec::new();
    for engine in &speeds.engines {
        cases.push(TimedCase {
            name: engine.name(),
            speeds: engine.samples.clone(),
            checksum: &engine.checksum,
            idle_ticks: 0,
        });
    }
    for war in speeds.all_wars() {
        cases.push(TimedCase {
            name: war.name(),
            speeds: war.samples.inverted(),
            checksum: &war.checksum,
            idle_ticks: war.idle_ticks,
        });
    }
    cases
}

/// The factor between the slowest and fastest rounds of the median case. Among so many cases some
/// have close rounds by luck, so no case is trusted to be steadier than this.
fn typical_spread(cases: &[TimedCase]) -> f64 {
    let mut spreads = Samples::default();
    for case in cases {
        spreads.add(case.speeds.maximum() / case.speeds.minimum());
    }
    if spreads.is_empty() {
        return 1.0;
    }
    spreads.median()
}

/// The largest factor by which a gauge moved. Between two kinds of machine that is no noise, but
/// the very thing that is asked.
fn machine_drift(old: &Speeds, new: &Speeds) -> f64 {
    let mut drift: f64 = 1.0;
    if old.cpu != new.cpu || old.cores != new.cores {
        return drift;
    }
    for old in &old.gauges {
        let mut gauges = new.gauges.iter();
        if let Some(new) = gauges.find(|new| new.gauge == old.gauge && new.threads == old.threads)
            && !new.samples.is_empty()
        {
            let ratio = new.samples.median() / old.samples.median();
            drift = drift.max(ratio).max(1.0 / ratio);
        }
    }
    drift
}

#[derive(Serialize)]
pub(super) struct SpeedChange {
    pub case: String,
    /// In the baseline's speed.
    pub speed: f64,
    pub verdict: SpeedVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SpeedVerdict {
    Faster,
    Slower,
    WithinNoise,
    #[serde(rename = "other_work")]
    OtherChecksum,
    #[serde(rename = "other_work")]
    OtherTicks,
}

impl SpeedChange {
    fn between(old: &TimedCase, new: &TimedCase, noise: f64) -> Self {
        let speed = new.speeds.median() / old.speeds.median();
        let verdict = if new.checksum != old.checksum {
            SpeedVerdict::OtherChecksum
        } else if new.idle_ticks != old.idle_ticks {
            SpeedVerdict::OtherTicks
        } else if new.speeds.len() < ROUNDS || old.speeds.len() < ROUNDS {
            SpeedVerdict::WithinNoise
        } else if speed > noise && new.speeds.minimum() > old.speeds.maximum() {
            SpeedVerdict::Faster
        } else if 1.0 / speed > noise && new.speeds.maximum() < old.speeds.minimum() {
            SpeedVerdict::Slower
        } else {
            SpeedVerdict::WithinNoise
        };
        Self {
            case: new.name.clone(),
            speed,
            verdict,
        }
    }

    fn is_beyond_noise(&self) -> bool {
        matches!(self.verdict, SpeedVerdict::Faster | SpeedVerdict::Slower)
    }

    fn row(&self) -> Vec<String> {
        let verdict = match self.verdict {
            SpeedVerdict::Faster => "faster",
            SpeedVerdict::Slower => "slower",
            SpeedVerdict::WithinNoise => "within the noise",
            SpeedVerdict::OtherChecksum => "not the same work: the checksums differ",
            SpeedVerdict::OtherTicks => "not the same work: other ticks were timed",
        };
        vec![
            self.case.clone(),
            format!("{:.2}", self.speed),
            verdict.into(),
        ]
    }
}

#[derive(Serialize)]
pub(super) struct BaselineComparison {
    cpu: String,
    #[serde(flatten)]
    build: BuildFacts,
    /// The factor within which no change of speed counts.
    noise: f64,
    pub changes: Vec<SpeedChange>,
    /// The cases that only one of the two has.
    unmatched: Vec<String>,
}

impl BaselineComparison {
    fn count_beyond_noise(&self) -> usize {
        let changes = self.changes.iter();
        changes.filter(|change| change.is_beyond_noise()).count()
    }
}

impl fmt::Display for BaselineComparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![titles(["case", "speed", ""])];
        rows.extend(self.changes.iter().map(SpeedChange::row));
        writeln!(
            f,
            "\nAgainst the baseline, from {} on {}\n{}",
            self.build,
            printable(&self.cpu),
            table("<><", &rows)
        )?;
        writeln!(f, "The noise is a factor of {:.2}.", self.noise)?;
        let beyond = self.count_beyond_noise();
        writeln!(f, "Beyond the noise: {beyond} of {}.", self.changes.len())?;
        if !self.unmatched.is_empty() {
            let cases = self.unmatched.join("; ");
            writeln!(f, "In only one of the two: {}.", printable(&cases))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Figures of three engines at these speeds, whose rounds each span the factor in `spreads`.
    fn figures(cpu: &str, gauge: f64, speeds: [f64; 3], spreads: [f64; 3]) -> Speeds {
        let rounds = |speed: f64, spread: f64| {
            let mut rounds = [speed; ROUNDS];
            rounds[0] /= spread;
            rounds
        };
        let engine = |index: usize| {
            json!({
                "engine": index.to_string(),
                "threads": 1,
                "turns_per_second": speeds[index],
                "samples": rounds(speeds[index], spreads[index]),
                "checksum": "0",
            })
        };
        let speeds = json!({
            "dwemthy": KIND, "format": FORMAT, "version": "0", "cpu": cpu, "cores": 1,
            "scenarios": ["", ""], "workload": "", "wars": [], "scaling": [],
            "engines": [engine(0), engine(1), engine(2)],
            "gauges": [{ "gauge": "arithmetic", "threads": 1, "samples": rounds(gauge, 1.0) }],
        });
        serde_json::from_value(speeds).unwrap()
    }

    const STEADY: [f64; 3] = [1.01; 3];

    fn count_changes(now: &Speeds) -> usize {
        let baseline = Baseline(figures("A", 1.0, [1.0; 3], STEADY));
        baseline.compare(now, false).count_beyond_noise()
    }

    #[test]
    fn on_a_steady_machine_a_modest_change_counts() {
        assert_eq!(
            count_changes(&figures("A", 1.0, [0.85, 1.07, 1.15], STEADY)),
            2
        );
    }

    #[test]
    fn a_machine_that_is_slower_all_through_one_run_is_no_change() {
        assert_eq!(
            count_changes(&figures("A", 0.6, [0.6, 0.57, 0.65], STEADY)),
            0
        );
        assert_eq!(
            count_changes(&figures("A", 0.6, [0.6, 0.3, 0.65], STEADY)),
            1
        );
    }

    #[test]
    fn another_machine_that_is_slower_is_a_change() {
        assert_eq!(count_changes(&figures("B", 0.6, [0.6; 3], STEADY)), 3);
    }

    #[test]
    fn close_rounds_among_scattered_ones_are_luck() {
        let now = figures("A", 1.0, [0.8, 1.0, 1.0], [1.01, 1.5, 1.5]);
        assert_eq!(count_changes(&now), 0);
    }
}
