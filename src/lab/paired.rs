//! Jobs played on the same runs, so that luck cancels out of their differences.

use serde::Serialize;

use crate::progress::Progress;
use crate::sim::{Doubts, Extent, Job, Tally, Z};
use crate::text::{percent, plural, quoted, shortened};

/// Bounds the lists of winners that are held at once.
const LONGEST_STRETCH: u64 = 1 << 21;

/// One chance less another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Difference {
    pub difference: f64,
    /// At 95%.
    pub interval: [f64; 2],
}

impl Difference {
    /// Agresti and Min's interval for matched pairs, from the runs that only one of the two won.
    fn new(only_first: u64, only_second: u64, runs: u64) -> Self {
        let (first, second, pairs) = (
            only_first as f64 + 0.5,
            only_second as f64 + 0.5,
            runs as f64 + 2.0,
        );
        let centre = (first - second) / pairs;
        let spread = Z * (first + second - (first - second).powi(2) / pairs).sqrt() / pairs;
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
        let [low, high] = self.interval.map(|edge| edge * 100.0);
        let decimals = (1.0 - (high - low).log10().floor()).clamp(2.0, 8.0) as usize;
        let doubt = if self.is_clear() {
            ""
        } else {
            ", too close to call"
        };
        format!(
            "{:+.decimals$} ({low:+.decimals$} to {high:+.decimals$}){doubt}",
            self.difference * 100.0
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Paired {
    pub tallies: Vec<Tally>,
    /// The runs that both of two jobs won.
    both: Vec<Vec<u64>>,
}

impl Paired {
    /// Plays every job over the extent. A target error applies to every rate, and unless it is relative to every difference.
    /// After a cancellation all have still played the same runs.
    pub fn play(
        jobs: &[Job],
        extent: Extent,
        progress: &Progress,
        mut watch: impl FnMut(&Self),
    ) -> Self {
        progress.restart(extent.known_runs().saturating_mul(jobs.len() as u64));
        let mut paired = Self {
            tallies: vec![Tally::default(); jobs.len()],
            both: vec![vec![0; jobs.len()]; jobs.len()],
        };
        for runs in extent.stretches(LONGEST_STRETCH) {
            let mut won: Vec<Vec<u64>> = Vec::new();
            let mut tallies = Vec::new();
            for job in jobs {
                let mut tally = job.run_listing_winners(runs.clone(), progress);
                let mut bits = vec![0; (runs.end - runs.start).div_ceil(64) as usize];
                for offset in tally
                    .winners
                    .take()
                    .into_iter()
                    .flatten()
                    .map(|run| run - runs.start)
                {
                    bits[offset as usize / 64] |= 1 << (offset % 64);
                }
                won.push(bits);
                tallies.push(tally);
            }
            if progress.is_cancelled() {
                break;
            }
            for (first, tally) in tallies.into_iter().enumerate() {
                paired.tallies[first].absorb(tally);
                for (both, second) in paired.both[first].iter_mut().zip(&won) {
                    *both += won[first]
                        .iter()
                        .zip(second)
                        .map(|(a, b)| u64::from((a & b).count_ones()))
                        .sum::<u64>();
                }
            }
            watch(&paired);
            if extent.is_met(&paired.doubts()) {
                break;
            }
        }
        jobs.first()
            .inspect(|job| paired.doubts().report(job, extent, progress));
        paired
    }

    pub fn runs(&self) -> u64 {
        self.tallies.first().map_or(0, Tally::runs)
    }

    pub fn difference(&self, first: usize, second: usize) -> Difference {
        let only = |job: usize| self.tallies[job].wins() - self.both[first][second];
        Difference::new(only(first), only(second), self.runs())
    }

    /// The jobs, from the most wins down.
    pub fn ranking(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.tallies.len()).collect();
        order.sort_by_key(|&job| std::cmp::Reverse(self.tallies[job].wins()));
        order
    }

    pub const TITLES: [&str; 5] = [
        "",
        "strategy",
        "win rate",
        "95% interval",
        "points from the first (95% interval)",
    ];

    /// The ranking, under [`Self::TITLES`], with names cut to `width`.
    pub fn rows(&self, names: &[String], width: usize) -> Vec<Vec<String>> {
        let ranking = self.ranking();
        let row = |(&job, rank): (&usize, i32)| {
            let (tally, name) = (&self.tallies[job], shortened(&names[job], width));
            let gap = if rank == 1 {
                String::new()
            } else {
                self.difference(job, ranking[0]).verdict()
            };
            vec![
                format!("{rank}."),
                name,
                percent(tally.win_rate()),
                tally.interval().map(percent).join(" to "),
                gap,
            ]
        };
        ranking.iter().zip(1..).map(row).collect()
    }

    /// In words: which strategy is best, or that it is too close to call.
    pub fn verdict(&self, names: &[String]) -> String {
        let ranking = self.ranking();
        let name = |job: usize| quoted(&names[job]);
        let close: Vec<String> = ranking[1..]
            .iter()
            .filter(|&&job| !self.difference(ranking[0], job).is_clear())
            .map(|&job| name(job))
            .collect();
        let unfinished = self
            .tallies
            .iter()
            .zip(0..)
            .filter(|(tally, _)| tally.unfinished() > 0);
        let note = |(tally, job): (&Tally, usize)| {
            format!(
                " {} left {}.",
                name(job),
                plural(tally.unfinished(), "unfinished run")
            )
        };
        let unfinished: String = unfinished.map(note).collect();
        if close.is_empty() {
            format!("{} is the best.{unfinished}", name(ranking[0]))
        } else {
            let advice = if unfinished.is_empty() {
                " More runs may tell."
            } else {
                &unfinished
            };
            format!(
                "Too close to call between {} and {}.{advice}",
                name(ranking[0]),
                close.join(" and ")
            )
        }
    }

    fn doubts(&self) -> Doubts {
        let mut doubts = Doubts::of(&self.tallies);
        for first in 0..self.tallies.len() {
            for [low, high] in (0..first).map(|second| self.difference(first, second).interval) {
                doubts.add_interval((high - low) / 2.0, self.runs());
            }
        }
        doubts
    }
}
