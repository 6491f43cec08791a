//! Figures against those that were saved.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::cases::{ROUNDS, Workload};
use super::figures::{FORMAT, KIND, Samples, Speeds};
use crate::cli::output::{table, titles};
use crate::input::{InputError, read_text};
use crate::progress::Progress;
use crate::text::{grouped, plural, printable, quoted};

/// A machine's speed drifts between runs in a way that their rounds don't show, so less than this never counts.
const DRIFT: f64 = 0.05;

pub(super) struct Baseline(Speeds);

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Faster,
    Slower,
    WithinNoise,
    /// The checksums differ.
    OtherWork,
}

#[derive(Serialize)]
struct Change {
    case: String,
    /// In the baseline's speed.
    speed: f64,
    verdict: Verdict,
}

#[derive(Serialize)]
pub(super) struct Changes {
    cpu: String,
    version: String,
    changes: Vec<Change>,
    /// The cases that only one of the two has.
    unmatched: Vec<String>,
}

/// Each case's name, speeds and checksum.
fn cases(speeds: &Speeds) -> Vec<(String, Samples, &str)> {
    let on = |threads: usize| plural(threads, "thread");
    let engines = speeds.engines.iter().map(|case| {
        (
            format!("{} on {}", case.engine, on(case.threads)),
            case.samples.clone(),
            &*case.checksum,
        )
    });
    let wars = speeds.all_wars().map(|case| {
        (
            format!(
                "{} of {} on {}",
                case.formation,
                grouped(case.creatures),
                on(case.threads)
            ),
            case.samples.inverted(),
            &*case.checksum,
        )
    });
    engines.chain(wars).collect()
}

impl Baseline {
    pub fn read(path: &Path, workload: &Workload, progress: &Progress) -> Result<Self, InputError> {
        let refuse = |cause: String| InputError::new(cause).within(path.display());
        let unknown = |why: &dyn fmt::Display| {
            refuse(format!(
                "this isn't a file that `dwemthy bench --save` wrote: {why}"
            ))
        };
        let json: Value = serde_json::from_str(&read_text(path, progress.warnings())?)
            .map_err(|error| unknown(&error))?;
        if json["dwemthy"] != KIND {
            return Err(unknown(&"it has no rounds to tell noise by"));
        } else if json["format"] != FORMAT {
            return Err(refuse(format!(
                "its format is {}, and this release reads {FORMAT}; use a newer dwemthy",
                json["format"]
            )));
        }
        let speeds: Speeds = serde_json::from_value(json).map_err(|error| unknown(&error))?;
        let is_sound = |samples: &Samples| {
            samples.len() > 0 && samples.range()[0] > 0.0 && samples.range().is_sorted()
        };
        if !cases(&speeds)
            .iter()
            .all(|(_, samples, _)| is_sound(samples))
        {
            return Err(unknown(
                &"some samples are missing, unsorted or not above 0",
            ));
        } else if speeds.workload != workload.fingerprint() {
            let name = quoted(&speeds.scenarios[0]);
            return Err(refuse(format!(
                "these figures are of other work, on {name}; give the same scenario, --strategy and --quick as then"
            )));
        }
        Ok(Self(speeds))
    }

    pub fn compared_with(&self, now: &Speeds) -> Changes {
        let (before, now) = (cases(&self.0), cases(now));
        let change = |(case, samples, checksum): &(String, Samples, &str)| {
            let (_, old, old_checksum) = before.iter().find(|(name, ..)| name == case)?;
            let ([low, high], [old_low, old_high], speed) = (
                samples.range(),
                old.range(),
                samples.median() / old.median(),
            );
            // By chance alone, two sets of seven rounds lie apart once in 1,716 times.
            let has_rounds = samples.len().min(old.len()) >= ROUNDS;
            let verdict = match () {
                () if checksum != old_checksum => Verdict::OtherWork,
                () if has_rounds && low > old_high && speed > 1.0 + DRIFT => Verdict::Faster,
                () if has_rounds && high < old_low && 1.0 / speed > 1.0 + DRIFT => Verdict::Slower,
                () => Verdict::WithinNoise,
            };
            Some(Change {
                case: case.clone(),
                speed,
                verdict,
            })
        };
        let changes: Vec<Change> = now.iter().filter_map(change).collect();
        let names = before.iter().chain(&now).map(|(name, ..)| name.clone());
        let unmatched = names
            .filter(|name| changes.iter().all(|change| change.case != *name))
            .collect();
        Changes {
            cpu: self.0.cpu.clone(),
            version: self.0.version.clone(),
            changes,
            unmatched,
        }
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Change {
                       case,
                       speed,
                       verdict,
                   }: &Change| {
            let verdict = match verdict {
                Verdict::Faster => "faster",
                Verdict::Slower => "slower",
                Verdict::WithinNoise => "within the noise",
                Verdict::OtherWork => "not the same work: the checksums differ",
            };
            vec![case.clone(), format!("{speed:.2}"), verdict.into()]
        };
        let rows: Vec<_> = [titles(["case", "speed", ""])]
            .into_iter()
            .chain(self.changes.iter().map(row))
            .collect();
        let beyond = self
            .changes
            .iter()
            .filter(|change| matches!(change.verdict, Verdict::Faster | Verdict::Slower))
            .count();
        writeln!(
            f,
            "\nAgainst the baseline, from version {} on {}",
            printable(&self.version),
            printable(&self.cpu)
        )?;
        writeln!(
            f,
            "{}\nBeyond the noise: {beyond} of {}.",
            table("<><", &rows),
            self.changes.len()
        )?;
        if !self.unmatched.is_empty() {
            writeln!(
                f,
                "In only one of the two: {}.",
                printable(&self.unmatched.join("; "))
            )?;
        }
        Ok(())
    }
}
