//! A simulation's result as JSON. It is a stored format: shards are read back and joined.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::band::{LengthBand, band_of};
use super::job::Job;
use super::tally::{End, NO_RUN, Tally};
use crate::input::{FileKind, InputError, Spot, read_text};
use crate::text::shortened;
use crate::warnings::Warnings;

const FORMAT: u32 = 1;
const DAMAGED: &str = "the shard is damaged: its counts don't add up";
/// Between the names in [`Timing::engine`].
const ENGINE_SEPARATOR: &str = "+";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SimReport {
    #[serde(default = "first_format")]
    pub format: u32,
    pub runs: u64,
    pub wins: u64,
    pub losses: u64,
    pub unfinished: u64,
    pub turns: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
    pub deaths: Vec<u64>,
    pub first_win: Option<u64>,
    pub first_loss: Option<u64>,
    pub lengths: Vec<LengthBand>,
    pub checksum: String,
    pub seed: u64,
    pub first_run: u64,
    /// The job's fingerprint.
    pub job: String,
    /// The names of what was played, which the first shards lack.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strategy: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
    pub timing: Timing,
}

fn first_format() -> u32 {
    1
}

/// The only part of a report that differs from one machine to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub seconds: f64,
    pub turns_per_second: f64,
    pub threads: usize,
    /// The engine that played the runs, or of merged shards, each that did.
    pub engine: String,
}

impl Timing {
    pub fn new(job: &Job, elapsed: Duration, turns: u64) -> Self {
        let seconds = elapsed.as_secs_f64();
        Self {
            seconds,
            turns_per_second: turns_per_second(turns, seconds),
            threads: job.threads,
            engine: job.playing_engine().name().into(),
        }
    }

    /// Of shards that together played so many turns.
    fn merged<'a>(shards: impl Iterator<Item = &'a Self>, turns: u64) -> Self {
        let mut seconds = 0.0;
        let mut threads = 0;
        let mut engines = Vec::new();
        for shard in shards {
            seconds += shard.seconds;
            threads = shard.threads.max(threads);
            for engine in shard.engine.split(ENGINE_SEPARATOR) {
                if !engines.contains(&engine) {
                    engines.push(engine);
                }
            }
        }
        Self {
            seconds,
            turns_per_second: turns_per_second(turns, seconds),
            threads,
            engine: engines.join(ENGINE_SEPARATOR),
        }
    }
}

fn turns_per_second(turns: u64, seconds: f64) -> f64 {
    // JSON has no infinity.
    const MIN_SECONDS: f64 = 1e-9;
    turns as f64 / seconds.max(MIN_SECONDS)
}

/// What a report says beside its tally and its timing.
struct Provenance {
    foe_count: usize,
    seed: u64,
    first_run: u64,
    job: String,
    scenario: Option<String>,
    strategy: Option<String>,
    set: Vec<String>,
}

impl SimReport {
    pub fn new(job: &Job, tally: &Tally, first_run: u64, timing: Timing) -> Self {
        let provenance = Provenance {
            foe_count: job.scenario.array_len(),
            seed: job.seed,
            first_run,
            job: format!("{:016x}", job.fingerprint()),
            scenario: Some(job.scenario.name().into()),
            strategy: Some(job.pilot.to_string()),
            set: job.scenario.setting_texts(),
        };
        Self::of_tally(tally, provenance, timing)
    }

    fn of_tally(tally: &Tally, provenance: Provenance, timing: Timing) -> Self {
        let mut deaths = tally.deaths.clone();
        deaths.resize(provenance.foe_count, 0);
        Self {
            format: FORMAT,
            runs: tally.runs(),
            wins: tally.wins(),
            losses: tally.losses(),
            unfinished: tally.unfinished(),
            turns: tally.turns,
            win_rate: tally.win_rate(),
            interval: tally.interval(),
            deaths,
            first_win: tally.first_win(),
            first_loss: tally.first_with(End::Lost),
            lengths: tally.bands(),
            checksum: format!("{:016x}", tally.checksum),
            seed: provenance.seed,
            first_run: provenance.first_run,
            job: provenance.job,
            scenario: provenance.scenario,
            strategy: provenance.strategy,
            set: provenance.set,
            timing,
        }
    }

    pub fn read(path: &Path, warnings: &Warnings) -> Result<Self, InputError> {
        let text = read_text(path, warnings)?;
        Self::parse(&text).map_err(|error| {
            let error = match FileKind::Shard.mistaken_for(path, &text) {
                Some(mistake) => InputError::new(mistake),
                None => error,
            };
            error.within(path.display())
        })
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        let report: Self = serde_json::from_str(text).map_err(|error| {
            let cause = shortened(&error.to_string(), 160);
            let line = Spot::Line(error.line() as u32);
            InputError::at(line, format!("not the result of sim --json: {cause}"))
        })?;
        if report.format > FORMAT {
            return Err(InputError::new(format!(
                "this shard is in format {}, from a newer dwemthy",
                report.format
            )));
        }
        if report.tally().is_none() {
            return Err(InputError::new(DAMAGED));
        }
        Ok(report)
    }

    /// The tally behind the report, if its figures agree with each other.
    fn tally(&self) -> Option<Tally> {
        let mut tally = Tally {
            turns: self.turns,
            // Callers report a checksum that can't be read as damage.
            checksum: u64::from_str_radix(&self.checksum, 16).ok()?,
            deaths: self.deaths.clone(),
            ..Tally::default()
        };
        tally.first[End::Won as usize] = self.first_win.unwrap_or(NO_RUN);
        tally.first[End::Lost as usize] = self.first_loss.unwrap_or(NO_RUN);
        for band in &self.lengths {
            let index = band_of(band.from);
            tally.lengths[End::Won as usize][index] = band.wins;
            tally.lengths[End::Lost as usize][index] = band.losses;
            tally.lengths[End::Unfinished as usize][index] = band.unfinished;
        }

        let runs = self.first_run..self.first_run.checked_add(self.runs)?;
        let is_first_of = |first: Option<u64>, count: u64| match first {
            Some(run) => count > 0 && runs.contains(&run),
            None => count == 0,
        };
        // The first test shows that the sums in the others can't overflow.
        let adds_up = checked_sum(tally.lengths.as_flattened())? == self.runs
            && tally.wins() == self.wins
            && tally.losses() == self.losses
            && tally.unfinished() == self.unfinished
            && checked_sum(&self.deaths)? == self.losses
            && self.turns >= self.runs
            && is_first_of(self.first_win, self.wins)
            && is_first_of(self.first_loss, self.losses);
        adds_up.then_some(tally)
    }

    /// Joins named shards, in any order, into the report of the whole job.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Self, InputError> {
        shards.sort_by_key(|(_, shard)| (shard.first_run, shard.runs));
        let Some((first_name, first)) = shards.first() else {
            return Err(InputError::new("there is no shard to merge"));
        };

        let mut tally = Tally::default();
        let mut next_run = first.first_run;
        let mut previous_name = first_name;
        for (name, shard) in &shards {
            let refusal = |cause: String| InputError::new(cause).within(name);
            shard.check_same_job(first, first_name).map_err(refusal)?;
            shard
                .check_start(next_run, previous_name)
                .map_err(refusal)?;
            match shard.tally() {
                Some(added) if tally.turns.checked_add(added.turns).is_some() => {
                    tally.absorb(added);
                }
                _ => return Err(refusal(DAMAGED.into())),
            }
            next_run = shard.first_run + shard.runs;
            previous_name = name;
        }

        let mut reports = shards.iter().map(|(_, shard)| shard);
        let timing = Timing::merged(reports.clone().map(|shard| &shard.timing), tally.turns);
        let with_names = reports.find(|shard| shard.scenario.is_some());
        let with_names = with_names.unwrap_or(first);
        let provenance = Provenance {
            foe_count: first.deaths.len(),
            seed: first.seed,
            first_run: first.first_run,
            job: first.job.clone(),
            scenario: with_names.scenario.clone(),
            strategy: with_names.strategy.clone(),
            set: with_names.set.clone(),
        };
        Ok(Self::of_tally(&tally, provenance, timing))
    }

    fn check_same_job(&self, other: &Self, other_name: &str) -> Result<(), String> {
        let is_same = self.job == other.job
            && self.seed == other.seed
            && self.deaths.len() == other.deaths.len();
        if is_same {
            return Ok(());
        }
        Err(format!(
            "it is from another job than {other_name}: \
             the scenario, strategy, seed or turn limit differs"
        ))
    }

    /// Checks that it starts where the previous shard ends.
    fn check_start(&self, expected_run: u64, previous_name: &str) -> Result<(), String> {
        let first_run = self.first_run;
        if first_run < expected_run {
            Err(format!(
                "its runs overlap those of {previous_name}, from run {first_run} on"
            ))
        } else if first_run > expected_run {
            Err(format!(
                "there is a gap before it: runs {expected_run} to {} are missing",
                first_run - 1
            ))
        } else {
            Ok(())
        }
    }
}

fn checked_sum(counts: &[u64]) -> Option<u64> {
    counts.iter().copied().try_fold(0, u64::checked_add)
}
