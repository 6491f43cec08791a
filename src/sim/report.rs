//! A simulation's result as JSON. It is a stored format: shards are read back and joined.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::tally::{End, Tally, band_of, band_range};
use super::{Engine, Job};
use crate::input::{FileKind, InputError, Spot, read_text};
use crate::text::shortened;
use crate::warnings::Warnings;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub seconds: f64,
    pub turns_per_second: f64,
    pub threads: usize,
    pub engine: String,
}

impl Timing {
    pub fn new(elapsed: Duration, turns: u64, threads: usize, engine: Engine) -> Self {
        let seconds = elapsed.as_secs_f64();
        Self {
            seconds,
            turns_per_second: turns as f64 / seconds.max(1e-9),
            threads,
            engine: engine.name().into(),
        }
    }
}

/// The runs that lasted from `from` to `to` turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Band {
    pub from: u32,
    pub to: u32,
    pub wins: u64,
    pub losses: u64,
    pub unfinished: u64,
}

impl Band {
    pub fn runs(&self) -> u64 {
        self.wins + self.losses + self.unfinished
    }
}

impl Tally {
    /// The bands that hold any run, shortest first.
    pub(crate) fn bands(&self) -> Vec<Band> {
        let [wins, losses, unfinished] = &self.lengths;
        let band = |index: usize| {
            let (from, to) = band_range(index).into_inner();
            Band {
                from,
                to,
                wins: wins[index],
                losses: losses[index],
                unfinished: unfinished[index],
            }
        };
        (0..wins.len())
            .map(band)
            .filter(|band| band.runs() > 0)
            .collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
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
    pub lengths: Vec<Band>,
    pub checksum: String,
    pub seed: u64,
    pub first_run: u64,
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

impl Report {
    pub fn new(job: &Job, tally: &Tally, first_run: u64, timing: Timing) -> Self {
        let (scenario, fingerprint) = (&job.scenario, format!("{:016x}", job.fingerprint()));
        Self {
            scenario: Some(scenario.name().into()),
            strategy: Some(job.pilot.to_string()),
            set: scenario.setting_texts(),
            ..Self::of(
                tally,
                scenario.array_len(),
                job.seed,
                first_run,
                fingerprint,
                timing,
            )
        }
    }

    fn of(
        tally: &Tally,
        foes: usize,
        seed: u64,
        first_run: u64,
        job: String,
        timing: Timing,
    ) -> Self {
        let mut deaths = tally.deaths.clone();
        deaths.resize(foes, 0);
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
            seed,
            first_run,
            job,
            scenario: None,
            strategy: None,
            set: Vec::new(),
            timing,
        }
    }

    pub fn read(path: &Path, warnings: &Warnings) -> Result<Self, InputError> {
        let text = read_text(path, warnings)?;
        let explain = |error| {
            FileKind::Shard
                .mistaken_for(path, &text)
                .map_or(error, InputError::new)
        };
        Self::parse(&text).map_err(|error| explain(error).within(path.display()))
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        let report: Self = serde_json::from_str(text).map_err(|error| {
            let cause = format!(
                "not the result of sim --json: {}",
                shortened(&error.to_string(), 160)
            );
            InputError::at(Spot::Line(error.line() as u32), cause)
        })?;
        if report.format > FORMAT {
            return Err(InputError::new(format!(
                "this shard is in format {}, from a newer dwemthy",
                report.format
            )));
        }
        report
            .tally()
            .map(|_| report)
            .ok_or_else(|| InputError::new("the shard is damaged: its counts don't add up"))
    }

    /// The tally behind the report, if its figures agree with each other.
    fn tally(&self) -> Option<Tally> {
        let checksum = u64::from_str_radix(&self.checksum, 16).ok()?;
        let mut tally = Tally {
            turns: self.turns,
            checksum,
            deaths: self.deaths.clone(),
            ..Tally::default()
        };
        tally.first[End::Won as usize] = self.first_win.unwrap_or(u64::MAX);
        tally.first[End::Lost as usize] = self.first_loss.unwrap_or(u64::MAX);
        for band in &self.lengths {
            for (lengths, count) in
                tally
                    .lengths
                    .iter_mut()
                    .zip([band.wins, band.losses, band.unfinished])
            {
                lengths[band_of(band.from)] = count;
            }
        }
        let total = |counts: &[u64]| {
            counts
                .iter()
                .try_fold(0_u64, |sum, &count| sum.checked_add(count))
        };
        let end = self.first_run.checked_add(self.runs)?;
        let names_one = |first: Option<u64>, count| {
            first.map_or(count == 0, |run| {
                count > 0 && (self.first_run..end).contains(&run)
            })
        };
        let adds_up = total(tally.lengths.as_flattened())? == self.runs
            && (tally.wins(), tally.losses(), tally.unfinished())
                == (self.wins, self.losses, self.unfinished)
            && total(&self.deaths)? == self.losses
            && self.turns >= self.runs
            && names_one(self.first_win, self.wins)
            && names_one(self.first_loss, self.losses);
        adds_up.then_some(tally)
    }

    /// Joins named shards, in any order, into the report of the whole job.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Self, InputError> {
        shards.sort_by_key(|(_, shard)| (shard.first_run, shard.runs));
        let (first_name, first) = shards
            .first()
            .ok_or_else(|| InputError::new("there is no shard to merge"))?;
        let (mut tally, mut timing) = (
            Tally::default(),
            Timing {
                seconds: 0.0,
                ..first.timing.clone()
            },
        );
        let (mut next_run, mut last_name) = (first.first_run, first_name);
        for (name, shard) in &shards {
            let refuse = |cause: String| Err(InputError::new(cause).within(name));
            if (&shard.job, shard.seed, shard.deaths.len())
                != (&first.job, first.seed, first.deaths.len())
            {
                return refuse(format!(
                    "it is from another job than {first_name}: the scenario, strategy, seed or turn limit differs"
                ));
            }
            if shard.first_run < next_run {
                return refuse(format!(
                    "its runs overlap those of {last_name}, from run {} on",
                    shard.first_run
                ));
            }
            if shard.first_run > next_run {
                return refuse(format!(
                    "there is a gap before it: runs {next_run} to {} are missing",
                    shard.first_run - 1
                ));
            }
            match shard
                .tally()
                .filter(|added| tally.turns.checked_add(added.turns).is_some())
            {
                Some(added) => tally.absorb(added),
                None => return refuse("the shard is damaged: its counts don't add up".into()),
            }
            timing.seconds += shard.timing.seconds;
            timing.threads = timing.threads.max(shard.timing.threads);
            (next_run, last_name) = (shard.first_run + shard.runs, name);
        }
        timing.turns_per_second = tally.turns as f64 / timing.seconds.max(1e-9);
        let whole = Self::of(
            &tally,
            first.deaths.len(),
            first.seed,
            first.first_run,
            first.job.clone(),
            timing,
        );
        let named = shards
            .iter()
            .map(|(_, shard)| shard)
            .find(|shard| shard.scenario.is_some())
            .unwrap_or(first);
        Ok(Self {
            scenario: named.scenario.clone(),
            strategy: named.strategy.clone(),
            set: named.set.clone(),
            ..whole
        })
    }
}
