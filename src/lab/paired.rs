//! Jobs played on the same runs, so that luck cancels out of their differences.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Serialize;

use super::confidence::deviations_for;
use super::stalemates::{Caveats, StalemateGuard};
use crate::progress::Progress;
use crate::sim::{Extent, Job, Tally};
use crate::text::{grouped, percent, plural, quoted, shortened};

/// Bounds the lists of winners that are held at once.
const LONGEST_STRETCH: u64 = 1 << 21;

/// The results of several jobs over the same runs.
#[derive(Clone, Debug)]
pub(crate) struct Paired {
    pub tallies: Vec<Tally>,
    pub(super) guards: Vec<StalemateGuard>,
    /// For each two jobs, the runs that both won.
    won_by_both: Vec<Vec<u64>>,
    /// The half-width of a difference's interval, such that all the intervals hold together.
    deviations: f64,
}

impl Paired {
    pub const TITLES: [&str; 5] = [
        "",
        "strategy",
        "win rate",
        "95% interval",
        "points from the first (95% interval)",
    ];

    /// Plays every job over the extent, to compare each with every other.
    ///
    /// A target error applies to every rate, and unless it is relative to every difference. After a
    /// cancellation all have still played the same runs.
    pub fn play(
        jobs: &[Job],
        extent: Extent,
        progress: &Progress,
        watch: impl FnMut(&Self),
    ) -> Self {
        let pairs = jobs.len() * jobs.len().saturating_sub(1) / 2;
        Self::play_for(pairs, jobs, extent, progress, watch)
    }

    /// Likewise, where so many of the differences will be shown.
    pub(super) fn play_for(
        differences: usize,
        jobs: &[Job],
        extent: Extent,
        progress: &Progress,
        mut watch: impl FnMut(&Self),
    ) -> Self {
        let first_job = jobs.first().expect("a comparison has a job");
        progress.restart(extent.known_runs().saturating_mul(jobs.len() as u64));
        let mut paired = Self {
            tallies: vec![Tally::default(); jobs.len()],
            guards: vec![StalemateGuard::default(); jobs.len()],
            won_by_both: vec![vec![0; jobs.len()]; jobs.len()],
            deviations: deviations_for(differences),
        };
        for runs in extent.stretches(LONGEST_STRETCH) {
            paired.play_stretch(jobs, runs, progress);
            if progress.is_cancelled() {
                break;
            }
            watch(&paired);
            if extent.is_met(&paired.caveats().doubts) {
                break;
            }
        }
        paired.caveats().report(first_job, extent, progress);
        paired
    }

    /// Adds nothing if it is cancelled.
    fn play_stretch(&mut self, jobs: &[Job], runs: Range<u64>, progress: &Progress) {
        let mut tallies = Vec::new();
        let mut wins = Vec::new();
        for (job, guard) in jobs.iter().zip(&mut self.guards) {
            let mut tally = guard.run_listing_winners(job, runs.clone(), progress);
            if progress.is_cancelled() {
                return;
            }
            let winners = tally.winners.take().expect("they were asked for");
            wins.push(RunSet::new(&runs, &winners));
            tallies.push(tally);
        }
        for (first, tally) in tallies.into_iter().enumerate() {
            self.tallies[first].absorb(tally);
            for second in 0..jobs.len() {
                self.won_by_both[first][second] += wins[first].count_shared(&wins[second]);
            }
        }
    }

    pub fn runs(&self) -> u64 {
        self.tallies[0].runs()
    }

    pub fn difference(&self, first: usize, second: usize) -> Difference {
        let won_only_by = |job: usize| self.tallies[job].wins() - self.won_by_both[first][second];
        Difference::new(
            won_only_by(first),
            won_only_by(second),
            self.runs(),
            self.deviations,
        )
    }

    /// The jobs, from the most wins down.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<usize> = (0..self.tallies.len()).collect();
        ranking.sort_by_key(|&job| Reverse(self.tallies[job].wins()));
        ranking
    }

    /// The ranking, under [`Self::TITLES`], with names cut to `width`.
    pub fn rows(&self, names: &[String], width: usize) -> Vec<Vec<String>> {
        let ranking = self.ranking();
        let leader = ranking[0];
        let mut rows = Vec::new();
        for (index, job) in ranking.into_iter().enumerate() {
            let tally = &self.tallies[job];
            let gap = if job == leader {
                String::new()
            } else {
                self.difference(job, leader).verdict()
            };
            rows.push(vec![
                format!("{}.", index + 1),
                shortened(&names[job], width),
                percent(tally.win_rate()),
                tally.interval().map(percent).join(" to "),
                gap,
            ]);
        }
        rows
    }

    /// In words: which job is best, or that it is too close to call.
    pub fn verdict(&self, names: &[String]) -> String {
        let ranking = self.ranking();
        let leader = quoted(&names[ranking[0]]);
        let close_rivals: Vec<String> = ranking[1..]
            .iter()
            .filter(|&&job| !self.difference(ranking[0], job).is_clear())
            .map(|&job| quoted(&names[job]))
            .collect();
        let unfinished = self.describe_unfinished(names);
        if close_rivals.is_empty() {
            return format!("{leader} is the best.{unfinished}");
        }
        let advice = if unfinished.is_empty() {
            " More runs may tell."
        } else {
            &unfinished
        };
        let rivals = close_rivals.join(" and ");
        format!("Too close to call between {leader} and {rivals}.{advice}")
    }

    /// A sentence for each job that has unfinished runs, each after a space.
    fn describe_unfinished(&self, names: &[String]) -> String {
        let mut sentences = String::new();
        for (job, tally) in self.tallies.iter().enumerate() {
            let name = quoted(&names[job]);
            sentences += &match tally.unfinished() {
                0 => continue,
                count if self.guards[job].is_endless() => {
                    format!(" With {name}, {} of the fights never end.", grouped(count))
                }
                count => format!(" {name} left {}.", plural(count, "unfinished run")),
            };
        }
        sentences
    }

    fn caveats(&self) -> Caveats {
        let mut caveats = Caveats::default();
        for (first, tally) in self.tallies.iter().enumerate() {
            caveats.add(tally, self.guards[first]);
            for second in 0..first {
                let [low, high] = self.difference(first, second).interval;
                caveats.doubts.add_interval((high - low) / 2.0, self.runs());
            }
        }
        caveats
    }
}

/// Some runs of a stretch, with a bit for each.
struct RunSet(Vec<u64>);

impl RunSet {
    fn new(stretch: &Range<u64>, members: &[u64]) -> Self {
        let mut words = vec![0; (stretch.end - stretch.start).div_ceil(64) as usize];
        for run in members {
            let offset = run - stretch.start;
            words[offset as usize / 64] |= 1 << (offset % 64);
        }
        Self(words)
    }

    fn count_shared(&self, other: &Self) -> u64 {
        let pairs = self.0.iter().zip(&other.0);
        pairs.map(|(a, b)| u64::from((a & b).count_ones())).sum()
    }
}

/// One chance less another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Difference {
    pub difference: f64,
    /// At 95% for all the differences of one answer together.
    pub interval: [f64; 2],
}

impl Difference {
    /// Agresti and Min's interval for matched pairs, from the runs that only one of the two won.
    fn new(only_first: u64, only_second: u64, runs: u64, deviations: f64) -> Self {
        let first = only_first as f64 + 0.5;
        let second = only_second as f64 + 0.5;
        let pairs = runs as f64 + 2.0;
        let centre = (first - second) / pairs;
        let variance_of_count = first + second - (first - second).powi(2) / pairs;
        let spread = deviations * variance_of_count.sqrt() / pairs;
        Self {
            difference: (first - second) / runs.max(1) as f64,
            interval: [(centre - spread).max(-1.0), (centre + spread).min(1.0)],
        }
    }

    /// Whether the interval leaves out 0.
    pub fn is_clear(&self) -> bool {
        self.interval[0] > 0.0 || self.interval[1] < 0.0
    }

    /// In percentage points, with a word where it can't be told from none.
    pub fn verdict(&self) -> String {
        let points = self.difference * 100.0;
        let [low, high] = self.interval.map(|edge| edge * 100.0);
        // Enough to show two digits of the interval's width.
        let decimals = (1.0 - (high - low).log10().floor()).clamp(2.0, 8.0) as usize;
        let doubt = if self.is_clear() {
            ""
        } else {
            ", too close to call"
        };
        format!("{points:+.decimals$} ({low:+.decimals$} to {high:+.decimals$}){doubt}")
    }
}
