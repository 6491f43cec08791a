//! Breeds strategies: each generation varies the best few, and races the variants on ever more runs.

use super::trials::{Trials, Tried};
use crate::rules::dice::{Stream, Use};
use crate::strategy::{Strategy, Vocabulary};

/// Searches that start apart, so that one can get round what stops another.
const LINES: usize = 4;
const PARENTS: usize = 3;
const VARIANTS: usize = 128;
/// Each heat keeps one in this many, and plays this many times the runs.
const NARROWING: usize = 4;
const HEATS: u32 = 4;
/// A first heat is sized for its parent to win this often, and to lose as often.
const TELLING_RUNS: f64 = 60.0;
const HEAT_RUNS: std::ops::RangeInclusive<u64> = 256..=8_192;
const PROBE_RUNS: u64 = 256;
/// Farming is tried for up to this much life.
const MOST_FARMED: i64 = 1_000_000;

pub(super) struct Search<'a> {
    pub trials: Trials<'a>,
    words: Vocabulary<'a>,
    dice: Stream<i32>,
    effort: u64,
}

impl<'a> Search<'a> {
    pub fn new(trials: Trials<'a>, effort: u64) -> Self {
        let job = trials.job;
        Self {
            trials,
            words: Vocabulary::of(&job.scenario),
            dice: Stream::new(job.seed, Use::Search, [0; 3]),
            effort,
        }
    }

    /// The best that it finds within its effort, or before it is cancelled. `watch` sees the best so far.
    pub fn run(&mut self, mut watch: impl FnMut(&Tried)) -> Tried {
        let starters = self.starters();
        watch(&starters[0]);
        let mut lines: Vec<Vec<Tried>> = starters
            .iter()
            .cycle()
            .take(LINES)
            .map(|tried| vec![tried.clone()])
            .collect();
        // Half of what is left goes to each round, and the worse half of the lines drops out.
        loop {
            let left = self.effort.saturating_sub(self.trials.spent);
            let share = if lines.len() > 1 {
                left / 2 / lines.len() as u64
            } else {
                left * 3 / 4
            };
            for line in &mut lines {
                let until = self.trials.spent + share;
                while self.affords(&line[0], VARIANTS, until) {
                    self.breed(line);
                }
            }
            if lines.len() == 1 {
                return self.shorten(lines.remove(0).remove(0));
            }
            lines.sort_by(|a, b| b[0].score().total_cmp(&a[0].score()));
            lines.truncate(lines.len() / 2);
            watch(&lines[0][0]);
        }
    }

    /// The best first.
    fn starters(&mut self) -> Vec<Tried> {
        let starters = self.words.starters();
        let (runs, turn_limit) = self.first_probe(&starters[0]);
        let thrifty = starters[0].clone();
        let mut tried = self.trials.foe_group(starters, runs, turn_limit);
        for farm in self.words.farms().collect::<Vec<_>>() {
            let mut best: Option<Tried> = None;
            let start = i64::from(self.trials.job.scenario.lineup().hero.start_life);
            for life in std::iter::successors(Some(3 * start), |life| Some(3 * life))
                .take_while(|&life| life <= MOST_FARMED)
            {
                if self.trials.spent > self.effort / 2 || self.trials.progress.is_cancelled() {
                    break;
                }
                let next = self
                    .trials
                    .foe_group(
                        vec![self.words.farming(&thrifty, farm, life)],
                        runs,
                        u32::MAX,
                    )
                    .remove(0);
                if best
                    .as_ref()
                    .is_some_and(|best| !is_worth_more_farming(best, &next))
                {
                    break;
                }
                best = Some(next);
            }
            tried.extend(best);
        }
        self.trials.strategies_tried += tried.len() as u64;
        tried.sort_by(|a, b| b.score().total_cmp(&a.score()));
        tried
    }

    /// The runs and the turn limit at which the starters can be afforded.
    fn first_probe(&mut self, strategy: &Strategy) -> (u64, u32) {
        const RUNS: u64 = 16;
        let probe = self
            .trials
            .foe_group(vec![strategy.clone()], RUNS, u32::MAX)
            .remove(0);
        let runs = self.effort / 100 * RUNS / probe.work;
        (runs.clamp(RUNS, PROBE_RUNS), probe.turn_limit().max(1_000))
    }

    /// The runs of a first heat among variants of `parent`.
    fn heat_runs(parent: &Tried) -> u64 {
        let rate = parent.tally.win_rate();
        ((TELLING_RUNS / rate.min(1.0 - rate).max(1e-9)) as u64)
            .clamp(*HEAT_RUNS.start(), *HEAT_RUNS.end())
    }

    fn affords(&self, parent: &Tried, variants: usize, until: u64) -> bool {
        let runs = Self::heat_runs(parent) * variants as u64 * u64::from(HEATS);
        let cost =
            u128::from(runs) * u128::from(parent.work) / u128::from(parent.tally.runs().max(1));
        u128::from(self.trials.spent) + cost <= u128::from(until)
            && !self.trials.progress.is_cancelled()
    }

    fn breed(&mut self, parents: &mut Vec<Tried>) {
        let variants = (0..VARIANTS).map(|turn| {
            self.words
                .varied(&parents[turn % parents.len()].strategy, &mut self.dice)
        });
        let variants = variants.collect();
        self.race(parents, variants);
    }

    /// Replaces the parents by the best of them and the variants.
    fn race(&mut self, parents: &mut Vec<Tried>, mut field: Vec<Strategy>) {
        self.trials.strategies_tried += field.len() as u64;
        let (mut runs, turn_limit) = (
            Self::heat_runs(&parents[0]),
            parents.iter().map(Tried::turn_limit).max().unwrap_or(0),
        );
        let mut ranked = Vec::new();
        for heat in 1..=HEATS {
            // Parents run in the first heat, to show which variants change nothing, and in the last.
            if heat == 1 || heat == HEATS {
                field.splice(..0, parents.iter().map(|parent| parent.strategy.clone()));
            }
            let places = field.len().div_ceil(NARROWING);
            keep_first_of_each(&mut field, Strategy::to_string);
            self.trials.change_dice();
            ranked = self.trials.foe_group(field, runs, turn_limit);
            keep_first_of_each(&mut ranked, |tried| tried.tally.checksum());
            let is_new = |strategy: &Strategy| {
                parents
                    .iter()
                    .all(|parent| parent.strategy.to_string() != strategy.to_string())
            };
            field = ranked
                .iter()
                .map(|tried| tried.strategy.clone())
                .filter(is_new)
                .take(places)
                .collect();
            runs *= NARROWING as u64;
        }
        if !self.trials.progress.is_cancelled() {
            ranked.truncate(PARENTS);
            *parents = ranked;
        }
    }

    /// Drops rules and conditions for as long as they aren't missed.
    fn shorten(&mut self, best: Tried) -> Tried {
        let mut line = vec![best];
        loop {
            let (size, shorter) = (
                line[0].strategy.size(),
                self.words.shortened(&line[0].strategy),
            );
            if shorter.is_empty() || !self.affords(&line[0], shorter.len(), self.effort) {
                return line.remove(0);
            }
            self.race(&mut line, shorter);
            line.truncate(1);
            if line[0].strategy.size() == size {
                return line.remove(0);
            }
        }
    }
}

/// Where wins are too rare to count, more life is taken to help unless the hero gets less far with it.
fn is_worth_more_farming(less: &Tried, more: &Tried) -> bool {
    const COUNTABLE_WINS: u64 = 20;
    if less.tally.checksum() == more.tally.checksum() {
        false
    } else if less.tally.wins() >= COUNTABLE_WINS {
        more.score() > less.score()
    } else {
        more.reach >= 0.9 * less.reach && more.tally.unfinished() * 10 <= more.tally.runs()
    }
}

fn keep_first_of_each<T, K: Ord>(all: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = std::collections::BTreeSet::new();
    all.retain(|item| seen.insert(key(item)));
}
