//! The hero against each creature of a bestiary, one at a time.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::input::InputError;
use crate::odds::{Pilot, Policy};
use crate::parallel::map_in_order;
use crate::progress::Progress;
use crate::rules::Side;
use crate::scenario::{CreatureGroup, Key, Overrides, Scenario};
use crate::sim::{Doubts, Extent, Job, Tally};
use crate::strategy::Strategy;
use crate::text::{Table, grouped, percent, plural, quoted, shortened, spreadsheet_safe};

const KEY_LENGTH_SHOWN: usize = 50;
const REASON_LENGTH_SHOWN: usize = 300;
const CSV_HEADER: [&str; 10] = [
    "creature",
    "name",
    "runs",
    "wins",
    "losses",
    "unfinished",
    "win_rate",
    "low",
    "high",
    "mean_turns",
];

/// Among many monsters some always stall, and would take all the time.
pub(crate) const MATCHUP_TURNS: NonZeroU32 = NonZeroU32::new(500).unwrap();

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Matchup {
    /// Its key.
    pub creature: String,
    pub name: String,
    pub runs: u64,
    pub wins: u64,
    pub losses: u64,
    pub unfinished: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
    pub mean_turns: f64,
}

/// A creature that couldn't be played.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Unplayed {
    pub creature: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Matchups {
    /// The hardest first.
    pub ranked: Vec<Matchup>,
    pub unplayed: Vec<Unplayed>,
}

impl Matchups {
    /// Plays each on the job's dice, up to its turn limit. `strategy` is as `--strategy` takes it, and replaces the
    /// job's pilot, since best play and the default differ by foe. A cancellation leaves out those not finished.
    pub fn play(
        job: &Job,
        strategy: &str,
        extent: Extent,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let keys = opponents(&job.scenario);
        let player = MatchupPlayer {
            job,
            strategy_text: strategy,
            strategy: if Pilot::names_best(strategy) {
                None
            } else {
                Some(Strategy::from_argument(
                    strategy,
                    &job.scenario,
                    progress.warnings(),
                )?)
            },
            extent,
            threads: job.threads.div_ceil(keys.len().max(1)),
            doubts: Mutex::default(),
            progress,
        };
        progress.restart(extent.known_runs().saturating_mul(keys.len() as u64));

        let stage = without_definitions(&job.scenario);
        let results = map_in_order(
            keys.len(),
            job.threads,
            || stage.clone(),
            |duel, index| player.play(duel, keys[index]),
        );
        let mut found = Self::default();
        for result in results.into_iter().flatten() {
            match result {
                Ok(matchup) => found.ranked.push(matchup),
                Err(unplayed) => found.unplayed.push(unplayed),
            }
        }

        if found.ranked.is_empty() && !progress.is_cancelled() {
            let cause = format!(
                "{} has no creature to play against",
                quoted(job.scenario.name())
            );
            let reasons = found
                .unplayed
                .into_iter()
                .map(|unplayed| InputError::new(unplayed.reason));
            return Err(InputError::new(cause).followed_by(reasons));
        }
        let doubts = player
            .doubts
            .into_inner()
            .expect("a thread's panic would have ended the work");
        doubts.report(job, extent, progress);
        found.ranked.sort_by(|a, b| {
            a.win_rate
                .total_cmp(&b.win_rate)
                .then(a.ease_by_length().total_cmp(&b.ease_by_length()))
        });
        Ok(found)
    }

    /// Those in which any run reached the turn limit.
    pub fn stalemates(&self) -> impl Iterator<Item = &Matchup> {
        self.ranked.iter().filter(|matchup| matchup.unfinished > 0)
    }

    /// The ranking, and then any stalemates and any creatures not played.
    pub fn tables(&self, max_turns: NonZeroU32) -> Vec<Table> {
        let mut tables = vec![
            self.ranking_table(),
            self.stalemate_table(max_turns),
            self.unplayed_table(),
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    fn ranking_table(&self) -> Table {
        let rows = self.ranked.iter().enumerate().map(|(index, matchup)| {
            vec![
                format!("{}.", grouped(index + 1)),
                shortened(&matchup.creature, KEY_LENGTH_SHOWN),
                percent(matchup.win_rate),
                matchup.interval.map(percent).join(" to "),
                format!("{:.1}", matchup.mean_turns),
            ]
        });
        let titles = ["", "creature", "win rate", "95% interval", "turns"];
        Table::new("The hardest first", "><>>>", &titles, rows)
    }

    fn stalemate_table(&self, max_turns: NonZeroU32) -> Table {
        let rows = self.stalemates().map(|matchup| {
            vec![
                shortened(&matchup.creature, KEY_LENGTH_SHOWN),
                format!(
                    "{} of {}",
                    grouped(matchup.unfinished),
                    grouped(matchup.runs)
                ),
            ]
        });
        let caption = format!(
            "Stalemates: undecided after {}, which counts as not won",
            plural(max_turns, "turn")
        );
        Table::new(&caption, "<>", &["creature", "runs"], rows)
    }

    fn unplayed_table(&self) -> Table {
        let rows = self.unplayed.iter().map(|unplayed| {
            vec![
                shortened(&unplayed.creature, KEY_LENGTH_SHOWN),
                shortened(&unplayed.reason, REASON_LENGTH_SHOWN),
            ]
        });
        Table::new("Not played", "<<", &["creature", "why"], rows)
    }

    /// A header and the ranking, safe for a spreadsheet.
    pub fn csv_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let header = Vec::from(CSV_HEADER.map(String::from));
        std::iter::once(header).chain(self.ranked.iter().map(Matchup::csv_row))
    }
}

impl Matchup {
    fn new(key: &str, name: &str, tally: &Tally) -> Self {
        Self {
            creature: key.into(),
            name: name.into(),
            runs: tally.runs(),
            wins: tally.wins(),
            losses: tally.losses(),
            unfinished: tally.unfinished(),
            win_rate: tally.win_rate(),
            interval: tally.interval(),
            mean_turns: tally.mean_turns(),
        }
    }

    /// Of two that are beaten as often, the harder is quicker to kill, or slower to die.
    fn ease_by_length(&self) -> f64 {
        if self.win_rate < 0.5 {
            self.mean_turns
        } else {
            -self.mean_turns
        }
    }

    fn csv_row(&self) -> Vec<String> {
        let [low, high] = self.interval;
        let mut row = vec![
            spreadsheet_safe(&self.creature),
            spreadsheet_safe(&self.name),
        ];
        row.extend(
            [self.runs, self.wins, self.losses, self.unfinished].map(|count| count.to_string()),
        );
        row.extend([self.win_rate, low, high, self.mean_turns].map(|figure| figure.to_string()));
        row
    }
}

/// The keys of the roster, less the hero's own unless the array has its like.
fn opponents(scenario: &Scenario) -> Vec<&str> {
    let hero = scenario.hero.template;
    let mut keys: Vec<&str> = scenario.roster.iter().map(String::as_str).collect();
    if scenario
        .array
        .iter()
        .all(|group| group.creature.template != hero)
    {
        keys.retain(|&key| key != scenario.catalogue.template(hero).key);
    }
    keys
}

/// A scenario that is cheap to copy, however large its bestiary: fights are played from the catalogue alone.
fn without_definitions(scenario: &Scenario) -> Arc<Scenario> {
    let mut stage = scenario.clone();
    stage.blueprint.creatures = Vec::new();
    Arc::new(stage)
}

/// What the threads share.
struct MatchupPlayer<'a> {
    job: &'a Job,
    strategy_text: &'a str,
    /// `None` for best play.
    strategy: Option<Strategy>,
    extent: Extent,
    /// For one matchup.
    threads: usize,
    doubts: Mutex<Doubts>,
    progress: &'a Progress,
}

impl MatchupPlayer<'_> {
    /// Gives `None` once the work is cancelled. A tally takes kilobytes, so only its figures are kept.
    fn play(&self, duel: &mut Arc<Scenario>, key: &str) -> Option<Result<Matchup, Unplayed>> {
        if self.progress.is_cancelled() {
            return None;
        }
        let tally = self.tally_against(duel, key);
        if self.progress.is_cancelled() {
            return None;
        }

        Some(match tally {
            Ok(tally) => {
                self.doubts
                    .lock()
                    .expect("no thread panics with it")
                    .add_precision(&tally);
                Ok(Matchup::new(key, &duel.array[0].creature.name, &tally))
            }
            Err(error) => Err(Unplayed {
                creature: key.into(),
                reason: error.cause().into(),
            }),
        })
    }

    fn tally_against(&self, duel: &mut Arc<Scenario>, key: &str) -> Result<Tally, InputError> {
        let creature =
            duel.catalogue
                .creature(&Key::new(key), &Overrides::default(), Side::Array)?;
        // Each thread copies the scenario once, and from then on changes only its array.
        Arc::make_mut(duel).array = vec![CreatureGroup { creature, count: 1 }];

        let pilot = match &self.strategy {
            None => Pilot::Best(Policy::find(&duel.lineup(), &self.progress.part())?),
            // One that was read from a file has its path for a text, and stays as it was read.
            Some(strategy) if strategy.is_built_in() && strategy.file.is_none() => {
                Strategy::parse(self.strategy_text, duel)?.into()
            }
            Some(strategy) => strategy.clone().into(),
        };
        let job = Job {
            scenario: duel.clone(),
            pilot,
            threads: self.threads,
            ..*self.job
        };
        Ok(job.run_extent(self.extent, self.progress))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matchup_keeps_far_less_than_its_tally() {
        const CREATURES: usize = 2_000;
        let mut text = String::from("array = ['m0']\n");
        for number in 0..CREATURES {
            text += &format!("creatures.m{number} = {{ life = 5, strength = 2, charisma = 1 }}\n");
        }
        let scenario = Scenario::from_toml(&text).unwrap();
        let strategy = Strategy::parse("default", &scenario).unwrap();
        // Allocations are counted on this thread alone.
        let job = Job {
            threads: 1,
            ..Job::new(scenario, strategy, 1)
        };
        let extent = Extent {
            first_run: 0,
            runs: 1,
            target_error: None,
        };

        let allocated = allocation_counter::measure(|| {
            let found = Matchups::play(&job, "default", extent, &Progress::default()).unwrap();
            assert_eq!(found.ranked.len(), CREATURES);
        });
        let bytes_a_creature = allocated.bytes_max as usize / CREATURES;
        assert!(
            bytes_a_creature < size_of::<Tally>() / 3,
            "{bytes_a_creature}"
        );
    }
}
