//! Sizes the hero, picks the array and sizes its loot, by playing trial fights.
//!
//! The hero's life makes it an even match for the table's middle row. Such a hero would seldom beat several rows
//! running, so each foe drops loot, as much as makes the whole array an even chance too.

use std::collections::HashSet;
use std::num::NonZeroU32;

use crate::input::InputError;
use crate::lab::{MATCHUP_TURNS, Matchup, Matchups};
use crate::progress::Progress;
use crate::rules::{MAX_TRAIT, Stat};
use crate::scenario::bestiary::{CellValue, DecimalMark, comparable};
use crate::scenario::{Blueprint, Creature, Entry, Key, Overrides, Scenario};
use crate::sim::{Extent, Job};
use crate::strategy::{self, Strategy};

/// The key of the item that every row drops.
pub(super) const LOOT: &str = "Spoils";

/// Trials are seeded, so that a table always gives the same file.
const SEED: u64 = 1;
/// A larger table is judged by so many of its rows, from the weakest to the strongest.
const ROWS_PLAYED: usize = 401;
const RUNS_A_ROW: u64 = 500;
const RUNS_OF_THE_ARRAY: u64 = 2_000;
/// A longer trial of the array counts as lost, which makes for loot that shortens it.
const ARRAY_TURNS: NonZeroU32 = NonZeroU32::new(2_000).unwrap();

const EVEN_CHANCE: f64 = 0.5;
/// A search ends at a win rate this near its target, which is about the noise of its trials.
const NEAR_ENOUGH: f64 = 0.02;
/// No loot helps against the first foe, so the array can be won only a little less often than that duel.
const SHARE_OF_THE_FIRST_FOES_CHANCE: f64 = 0.9;
/// A table of no more rows than this is fought whole.
const LONGEST_ARRAY: usize = 10;
/// Where a larger one's foes stand among its rows, from the easiest at 0 to the hardest at 1.
const FOE_RANKS: [f64; 6] = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55];
/// Loot adds to the hero's life this many times as fast as to its blows, each as a share of what it starts with.
const LIFE_GAINED_PER_OFFENCE: f64 = 3.0;

/// A row such as `--- Forest ---` is a heading, which RPG Maker gives stats like any other.
const HEADING_MARKS: [&str; 6] = ["-", "=", "#", "//", "__", "■"];
/// The keys of rows that sum up the others.
const SUMMARY_ROWS: [&str; 7] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "average",
    "mean",
    "median",
];

/// All of a scenario that is settled by playing.
#[derive(Default)]
pub(super) struct TunedFight {
    pub hero_life: i64,
    /// Easiest first.
    pub array: Vec<String>,
    pub loot: TunedLoot,
    pub median_win_rate: f64,
    pub array_win_rate: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TunedLoot {
    pub life: i64,
    /// Added to each of the hero's offence keys.
    pub offence: i64,
}

/// Plays trials of a scenario whose hero has all but its life, and whose loot gives nothing yet.
pub(super) struct Balancer<'a> {
    pub hero: &'a str,
    pub offence_keys: &'a [&'a str],
    pub hero_offence: f64,
    pub progress: Progress,
}

impl Balancer<'_> {
    /// `foes` are the rows that can fight, of which there is at least one.
    pub fn balance(
        &self,
        scenario: &Scenario,
        foes: &[Creature],
    ) -> Result<TunedFight, InputError> {
        let sample = self.reduced_to_sample(scenario, foes)?;
        let most_life = i64::from(*Stat::Life.limits().end());
        let first_guess = scenario.hero.stats.life.into();
        let hero_life = nearest_value(1..=most_life, first_guess, EVEN_CHANCE, |life| {
            Ok(middle_win_rate(&self.rank(&sample, life)?))
        })?;

        let ranked = self.rank(&sample, hero_life)?;
        let foes = choose_array(&ranked);
        let array: Vec<String> = foes.iter().map(|foe| foe.creature.clone()).collect();
        let fight = with_array(&sample, &array)?;

        let target = EVEN_CHANCE.min(SHARE_OF_THE_FIRST_FOES_CHANCE * foes[0].win_rate);
        let loot = self.size_loot(&fight, hero_life, target)?;
        let [lower, upper] = middle_win_rates(&ranked);
        Ok(TunedFight {
            hero_life,
            array,
            loot,
            median_win_rate: lower.midpoint(upper),
            array_win_rate: self.array_win_rate(&fight, hero_life, loot)?,
        })
    }

    /// The scenario with only an even spread of its rows, which is quick to vary.
    fn reduced_to_sample(
        &self,
        scenario: &Scenario,
        foes: &[Creature],
    ) -> Result<Scenario, InputError> {
        let mut by_threat: Vec<(f64, &Creature)> = foes
            .iter()
            .map(|foe| (self.threat(foe, scenario), foe))
            .collect();
        by_threat.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let count = foes.len().min(ROWS_PLAYED);
        let sample: Vec<&Creature> = (0..count)
            .map(|index| by_threat[(2 * index + 1) * foes.len() / (2 * count)].1)
            .collect();

        let catalogue = &scenario.catalogue;
        let fighting = sample.iter().copied().chain([&scenario.hero]);
        let lineages = fighting.flat_map(|creature| catalogue.lineage(creature.template));
        let needed: HashSet<&str> = lineages.map(|template| template.key.as_str()).collect();
        let mut blueprint = scenario.blueprint.clone();
        blueprint
            .creatures
            .retain(|creature| needed.contains(&*creature.key.text));

        let mut reduced = Scenario::from_blueprint(blueprint)?;
        reduced.roster = sample
            .iter()
            .map(|foe| catalogue.template(foe.template).key.clone())
            .collect();
        Ok(reduced)
    }

    /// A rough measure, which only has to spread the sample evenly.
    fn threat(&self, foe: &Creature, scenario: &Scenario) -> f64 {
        let traits = scenario.rulebook().traits.iter().zip(&foe.profile.traits);
        let offence = traits.filter(|(key, _)| self.offence_keys.contains(&key.as_str()));
        // A trait that is more than a sum of dice is left out.
        let rolls =
            offence.flat_map(|(_, value)| CellValue::read(&value.to_string(), DecimalMark::Point));
        let blow =
            f64::from(foe.stats.strength) + rolls.map(|roll| roll.amount.mean()).sum::<f64>();
        f64::from(foe.stats.life) * blow.max(1.0)
    }

    /// The sample's matchups, the hardest first.
    fn rank(&self, sample: &Scenario, hero_life: i64) -> Result<Vec<Matchup>, InputError> {
        let job = self.job(sample, hero_life, TunedLoot::default(), MATCHUP_TURNS)?;
        let extent = Extent {
            first_run: 0,
            runs: RUNS_A_ROW,
            target_error: None,
        };
        let matchups = Matchups::play(&job, strategy::DEFAULT, extent, &self.progress)?;
        self.check_not_cancelled()?;
        Ok(matchups.ranked)
    }

    /// Raises both kinds of loot together, and then life alone, whose steps are finer.
    fn size_loot(
        &self,
        fight: &Scenario,
        hero_life: i64,
        target: f64,
    ) -> Result<TunedLoot, InputError> {
        let lives = 0..=i64::from(*Stat::Life.limits().end());
        let offence_for = |life: i64| {
            let share = life as f64 / hero_life as f64 / LIFE_GAINED_PER_OFFENCE;
            ((share * self.hero_offence) as i64).min(MAX_TRAIT.into())
        };
        let win_rate =
            |life, offence| self.array_win_rate(fight, hero_life, TunedLoot { life, offence });

        let rough = nearest_value(lives.clone(), hero_life, target, |life| {
            win_rate(life, offence_for(life))
        })?;
        let offence = offence_for((rough - 1).max(0));
        let life = nearest_value(lives, rough, target, |life| win_rate(life, offence))?;
        Ok(TunedLoot { life, offence })
    }

    fn array_win_rate(
        &self,
        fight: &Scenario,
        hero_life: i64,
        loot: TunedLoot,
    ) -> Result<f64, InputError> {
        let job = self.job(fight, hero_life, loot, ARRAY_TURNS)?;
        let tally = job.run(0..RUNS_OF_THE_ARRAY, &self.progress);
        self.check_not_cancelled()?;
        Ok(tally.win_rate())
    }

    fn job(
        &self,
        scenario: &Scenario,
        hero_life: i64,
        loot: TunedLoot,
        max_turns: NonZeroU32,
    ) -> Result<Job, InputError> {
        let mut settings = vec![
            format!("creatures.{}.life={hero_life}", self.hero),
            format!("items.{LOOT}.life={}", loot.life),
        ];
        settings.extend(
            self.offence_keys
                .iter()
                .map(|key| format!("items.{LOOT}.{key}={}", loot.offence)),
        );

        let scenario = scenario.clone().with_texts(&settings)?;
        let strategy = Strategy::parse(strategy::DEFAULT, &scenario)?;
        Ok(Job {
            max_turns,
            ..Job::new(scenario, strategy, SEED)
        })
    }

    fn check_not_cancelled(&self) -> Result<(), InputError> {
        if self.progress.is_cancelled() {
            return Err(InputError::new("interrupted, so nothing was written"));
        }
        Ok(())
    }
}

/// Those of the harder and the easier middle row, which are one row if their count is odd.
fn middle_win_rates(ranked: &[Matchup]) -> [f64; 2] {
    [(ranked.len() - 1) / 2, ranked.len() / 2].map(|index| ranked[index].win_rate)
}

/// Leans to the harder of two middle rows, so that it stays a fight even where the other is a walkover.
fn middle_win_rate(ranked: &[Matchup]) -> f64 {
    let [harder, easier] = middle_win_rates(ranked);
    0.75 * harder + 0.25 * easier
}

/// The foes, easiest first.
fn choose_array(ranked: &[Matchup]) -> Vec<&Matchup> {
    let is_monster = |matchup: &&Matchup| {
        let key = comparable(&matchup.creature);
        !SUMMARY_ROWS.contains(&&*key) && !HEADING_MARKS.iter().any(|mark| key.starts_with(mark))
    };
    let mut rows: Vec<&Matchup> = ranked.iter().rev().filter(is_monster).collect();
    if rows.is_empty() {
        rows = ranked.iter().rev().collect();
    }

    if rows.len() <= LONGEST_ARRAY {
        return rows;
    }
    FOE_RANKS
        .iter()
        .map(|rank| rows[(rank * rows.len() as f64) as usize])
        .collect()
}

fn with_array(scenario: &Scenario, keys: &[String]) -> Result<Scenario, InputError> {
    let entry = |key: &String| Entry {
        creature: Key::new(key),
        count: 1,
        overrides: Overrides::default(),
    };
    Scenario::from_blueprint(Blueprint {
        array: keys.iter().map(entry).collect(),
        ..scenario.blueprint.clone()
    })
}

/// The value, to within 1%, at which a win rate that rises with it comes nearest to the target.
fn nearest_value(
    range: std::ops::RangeInclusive<i64>,
    first_guess: i64,
    target: f64,
    win_rate: impl Fn(i64) -> Result<f64, InputError>,
) -> Result<i64, InputError> {
    let (lowest, highest) = range.into_inner();
    let mut below: Option<(i64, f64)> = None;
    let mut above: Option<(i64, f64)> = None;
    let mut value = first_guess.clamp(lowest, highest);
    loop {
        let rate = win_rate(value)?;
        if (rate - target).abs() <= NEAR_ENOUGH {
            return Ok(value);
        } else if rate < target {
            below = Some((value, rate));
        } else {
            above = Some((value, rate));
        }

        value = match (below, above) {
            (Some((low, low_rate)), Some((high, high_rate))) if high - low <= 1 + low / 100 => {
                return Ok(if target - low_rate < high_rate - target {
                    low
                } else {
                    high
                });
            }
            (Some((low, _)), Some((high, _))) => low.midpoint(high),
            (Some(_), None) if value < highest => (2 * value + 1).min(highest),
            (None, Some(_)) if value > lowest => (value / 2).max(lowest),
            _ => return Ok(value),
        };
    }
}
