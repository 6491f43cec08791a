//! Breeds strategies: each generation varies the best few, and races the variants on ever more runs.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::trials::{Trials, Tried, sort_best_first};
use crate::rules::dice::{Stream, Use};
use crate::strategy::{Strategy, StrategyVariations};

/// Searches that start apart, so that one can get round what stops another.
const LINEAGES: usize = 4;
const PARENTS: usize = 3;
const VARIANTS: usize = 128;
/// Each heat keeps one in this many, and plays this many times the runs.
const NARROWING: usize = 4;
const HEATS: u32 = 4;
/// A first heat is sized for its parent to win this often, and to lose as often.
const RARER_OUTCOMES_WANTED: f64 = 60.0;
const FIRST_HEAT_RUNS: RangeInclusive<u64> = 256..=8_192;
const STARTER_RUNS: RangeInclusive<u64> = 16..=256;
const MIN_STARTER_TURN_LIMIT: u32 = 1_000;
/// Farming is tried for ever more life, this many times the last each time.
const FARMING_GROWTH: i64 = 3;
const MAX_FARMED_LIFE: i64 = 1_000_000;
const NO_TURN_LIMIT: u32 = u32::MAX;

/// The best few strategies of one search, the best first.
type Lineage = Vec<Tried>;

pub(super) struct Breeder<'a> {
    trials: Trials<'a>,
    vocabulary: StrategyVariations<'a>,
    dice: Stream<i32>,
    /// The work that the trials may take in all.
    budget: u64,
    pub strategies_tried: u64,
}

impl<'a> Breeder<'a> {
    pub fn new(trials: Trials<'a>, budget: u64) -> Self {
        let job = trials.job;
        Self {
            trials,
            vocabulary: StrategyVariations::of(&job.scenario),
            dice: Stream::new(job.seed, Use::Search, [0; 3]),
            budget,
            strategies_tried: 0,
        }
    }

    /// The best that it finds within its budget, or before it is cancelled. `watch` sees the best so far.
    pub fn run(&mut self, mut watch: impl FnMut(&Tried)) -> Tried {
        let starters = self.try_starters();
        watch(&starters[0]);
        let founders = starters.iter().cycle().take(LINEAGES);
        let mut lineages: Vec<Lineage> = founders.map(|tried| vec![tried.clone()]).collect();

        // Half of what is left goes to each round, and the worse half of the lineages drops out.
        while lineages.len() > 1 {
            let share = self.work_left() / 2 / lineages.len() as u64;
            for lineage in &mut lineages {
                self.breed(lineage, share);
            }
            lineages.sort_by(|a, b| b[0].score().total_cmp(&a[0].score()));
            lineages.truncate(lineages.len() / 2);
            watch(&lineages[0][0]);
        }

        // The last quarter is kept for shortening.
        let mut lineage = lineages.remove(0);
        self.breed(&mut lineage, self.work_left() * 3 / 4);
        self.shorten(lineage.remove(0))
    }

    fn work_left(&self) -> u64 {
        self.budget.saturating_sub(self.trials.spent)
    }

    /// The strategies to start from, the best first.
    fn try_starters(&mut self) -> Vec<Tried> {
        let starters = self.vocabulary.starters();
        let usual = starters[0].clone();

        // Each starter may take a hundredth of the budget.
        let probe_runs = *STARTER_RUNS.start();
        let probe = self
            .trials
            .try_one(usual.clone(), probe_runs, NO_TURN_LIMIT);
        let affordable_runs = self.budget / 100 * probe_runs / probe.work;
        let runs = affordable_runs.clamp(*STARTER_RUNS.start(), *STARTER_RUNS.end());
        let turn_limit = probe.turn_limit().max(MIN_STARTER_TURN_LIMIT);

        let mut tried = self.trials.rank(starters, runs, turn_limit);
        for farm in self.vocabulary.farms().collect::<Vec<_>>() {
            let farming =
                |vocabulary: &StrategyVariations, life| vocabulary.farming(&usual, farm, life);
            tried.extend(self.try_farming(farming, runs));
        }
        self.strategies_tried += tried.len() as u64;
        sort_best_first(&mut tried);
        tried
    }

    /// Tries `farming` up to ever more life, for as long as that helps and half the budget is left.
    fn try_farming(
        &mut self,
        farming: impl Fn(&StrategyVariations, i64) -> Strategy,
        runs: u64,
    ) -> Option<Tried> {
        let start_life = self.trials.job.scenario.lineup().hero.start_life;
        let mut life = FARMING_GROWTH * i64::from(start_life);
        let mut best: Option<Tried> = None;
        while life <= MAX_FARMED_LIFE
            && self.trials.spent <= self.budget / 2
            && !self.trials.progress.is_cancelled()
        {
            let strategy = farming(&self.vocabulary, life);
            let tried = self.trials.try_one(strategy, runs, NO_TURN_LIMIT);
            if let Some(best) = &best
                && !is_worth_more_farming(best, &tried)
            {
                break;
            }
            best = Some(tried);
            life *= FARMING_GROWTH;
        }
        best
    }

    /// Breeds as many generations as `work` pays for.
    fn breed(&mut self, parents: &mut Lineage, work: u64) {
        let limit = self.trials.spent + work;
        while self.can_afford_race(&parents[0], VARIANTS, limit) {
            let variants = (parents.iter().cycle().take(VARIANTS))
                .map(|parent| self.vocabulary.varied(&parent.strategy, &mut self.dice))
                .collect();
            self.race(parents, variants);
        }
    }

    /// Drops rules and conditions for as long as they aren't missed.
    fn shorten(&mut self, mut best: Tried) -> Tried {
        loop {
            let size = best.strategy.size();
            let shorter = self.vocabulary.shortened(&best.strategy);
            if shorter.is_empty() || !self.can_afford_race(&best, shorter.len(), self.budget) {
                return best;
            }
            let mut lineage = vec![best];
            self.race(&mut lineage, shorter);
            best = lineage.remove(0);
            if best.strategy.size() == size {
                return best;
            }
        }
    }

    /// Whether a race among so many variants would keep all the work spent within `limit`.
    fn can_afford_race(&self, parent: &Tried, variants: usize, limit: u64) -> bool {
        // Every heat costs about as much as the first.
        let runs = first_heat_runs(parent) * variants as u64 * u64::from(HEATS);
        let parent_runs = parent.tally.runs().max(1);
        let cost = u128::from(runs) * u128::from(parent.work) / u128::from(parent_runs);
        u128::from(self.trials.spent) + cost <= u128::from(limit)
            && !self.trials.progress.is_cancelled()
    }

    /// Replaces the parents by the best of them and the variants.
    fn race(&mut self, parents: &mut Lineage, mut entrants: Vec<Strategy>) {
        self.strategies_tried += entrants.len() as u64;
        let turn_limit = parents.iter().map(Tried::turn_limit).max();
        let turn_limit = turn_limit.expect("a lineage has a parent");
        let parent_texts: Vec<String> = (parents.iter())
            .map(|parent| parent.strategy.to_string())
            .collect();

        let mut runs = first_heat_runs(&parents[0]);
        let mut ranked = Vec::new();
        for heat in 1..=HEATS {
            // Parents run in the first heat, to show which variants change nothing, and in the last.
            if heat == 1 || heat == HEATS {
                entrants.splice(..0, parents.iter().map(|parent| parent.strategy.clone()));
            }
            let places = entrants.len().div_ceil(NARROWING);
            keep_first_of_each(&mut entrants, Strategy::to_string);

            self.trials.change_dice();
            ranked = self.trials.rank(entrants, runs, turn_limit);
            keep_first_of_each(&mut ranked, |tried| tried.tally.checksum());

            entrants = ranked
                .iter()
                .map(|tried| tried.strategy.clone())
                .filter(|strategy| !parent_texts.contains(&strategy.to_string()))
                .take(places)
                .collect();
            runs *= NARROWING as u64;
        }
        if !self.trials.progress.is_cancelled() {
            ranked.truncate(PARENTS);
            *parents = ranked;
        }
    }
}

fn first_heat_runs(parent: &Tried) -> u64 {
    let win_rate = parent.tally.win_rate();
    let rarer_outcome = win_rate.min(1.0 - win_rate);
    let runs = (RARER_OUTCOMES_WANTED / rarer_outcome) as u64;
    runs.clamp(*FIRST_HEAT_RUNS.start(), *FIRST_HEAT_RUNS.end())
}

/// Where wins are too rare to count, more life is taken to help unless the hero gets less far with it.
fn is_worth_more_farming(less: &Tried, more: &Tried) -> bool {
    const COUNTABLE_WINS: u64 = 20;
    if less.tally.checksum() == more.tally.checksum() {
        return false;
    }
    if less.tally.wins() >= COUNTABLE_WINS {
        return more.score() > less.score();
    }
    let gets_about_as_far = more.share_beaten >= 0.9 * less.share_beaten;
    let mostly_finishes = more.tally.unfinished() * 10 <= more.tally.runs();
    gets_about_as_far && mostly_finishes
}

fn keep_first_of_each<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(key(item)));
}
