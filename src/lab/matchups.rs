//! The hero against each creature of a bestiary, one at a time.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::Serialize;

use crate::input::InputError;
use crate::odds::{Pilot, Policy};
use crate::progress::Progress;
use crate::rules::Side;
use crate::scenario::{CreatureGroup, Key, Overrides, Scenario};
use crate::sim::{Doubts, Extent, Job, Tally, each_in_parallel};
use crate::strategy::Strategy;
use crate::text::{Table, grouped, percent, plural, quoted, shortened, spreadsheet_safe};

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
        let scenario = &job.scenario;
        let hero = &scenario.catalogue.template(scenario.hero.template).key;
        let fights_itself = scenario
            .array
            .iter()
            .any(|group| group.creature.template == scenario.hero.template);
        let keys: Vec<&String> = scenario
            .roster
            .iter()
            .filter(|&key| key != hero || fights_itself)
            .collect();
        let rules = (!Pilot::names_best(strategy))
            .then(|| Strategy::from_argument(strategy, scenario, progress.warnings()));
        let rules = rules.transpose()?;
        progress.restart(extent.known_runs().saturating_mul(keys.len() as u64));

        let threads = job.threads.div_ceil(keys.len().max(1));
        let play = |duel: &mut Arc<Scenario>, index: usize| -> Option<Result<Tally, InputError>> {
            let mut tally = || {
                let creature = duel.catalogue.creature(
                    &Key::new(keys[index]),
                    &Overrides::default(),
                    Side::Array,
                )?;
                // Each thread copies the scenario once, and from then on changes only its array.
                Arc::make_mut(duel).array = vec![CreatureGroup { creature, count: 1 }];
                let pilot = match &rules {
                    None => Pilot::Best(Policy::find(&duel.lineup(), &progress.part())?),
                    Some(rules) if rules.is_built_in() => Strategy::parse(strategy, duel)
                        .unwrap_or(rules.clone())
                        .into(),
                    Some(rules) => rules.clone().into(),
                };
                Ok(Job {
                    scenario: duel.clone(),
                    pilot,
                    threads,
                    ..*job
                }
                .run_extent(extent, progress))
            };
            (!progress.is_cancelled())
                .then(&mut tally)
                .filter(|_| !progress.is_cancelled())
        };
        let (mut found, mut doubts) = (Self::default(), Doubts::default());
        for (&key, played) in keys.iter().zip(each_in_parallel(
            keys.len(),
            job.threads,
            || scenario.clone(),
            play,
        )) {
            match played {
                Some(Ok(tally)) => {
                    doubts.add_precision(&tally);
                    let name = scenario
                        .catalogue
                        .find(key)
                        .map(|id| scenario.catalogue.template(id).name.to_string());
                    found
                        .ranked
                        .push(Matchup::new(key, name.unwrap_or_default(), &tally));
                }
                Some(Err(error)) => found.unplayed.push(Unplayed {
                    creature: key.clone(),
                    reason: error.cause().into(),
                }),
                None => {}
            }
        }
        if found.ranked.is_empty() && !progress.is_cancelled() {
            let none = InputError::new(format!(
                "{} has no creature to play against",
                quoted(scenario.name())
            ));
            return Err(none.followed_by(
                found
                    .unplayed
                    .into_iter()
                    .map(|unplayed| InputError::new(unplayed.reason)),
            ));
        }
        doubts.report(job, extent, progress);
        // Of two that are beaten as often, the harder is quicker to kill, or slower to die.
        let pace = |matchup: &Matchup| {
            if matchup.win_rate < 0.5 {
                matchup.mean_turns
            } else {
                -matchup.mean_turns
            }
        };
        found.ranked.sort_by(|a, b| {
            a.win_rate
                .total_cmp(&b.win_rate)
                .then(pace(a).total_cmp(&pace(b)))
        });
        Ok(found)
    }

    /// Those in which any run reached the turn limit.
    pub fn stalemates(&self) -> impl Iterator<Item = &Matchup> {
        self.ranked.iter().filter(|matchup| matchup.unfinished > 0)
    }

    /// The ranking, and then any stalemates and any creatures not played.
    pub fn tables(&self, max_turns: NonZeroU32) -> Vec<Table> {
        let ranked = self
            .ranked
            .iter()
            .zip(1..)
            .map(|(matchup, rank): (&Matchup, u32)| {
                let rates = [
                    percent(matchup.win_rate),
                    matchup.interval.map(percent).join(" to "),
                ];
                let name = [
                    format!("{}.", grouped(rank)),
                    shortened(&matchup.creature, 50),
                ];
                name.into_iter()
                    .chain(rates)
                    .chain([format!("{:.1}", matchup.mean_turns)])
                    .collect()
            });
        let stalled = self.stalemates().map(
            |Matchup {
                 creature,
                 unfinished,
                 runs,
                 ..
             }| {
                vec![
                    shortened(creature, 50),
                    format!("{} of {}", grouped(unfinished), grouped(runs)),
                ]
            },
        );
        let unplayed = self.unplayed.iter().map(|Unplayed { reason, creature }| {
            vec![shortened(creature, 50), shortened(reason, 300)]
        });
        let stalemates = format!(
            "Stalemates: undecided after {}, which counts as not won",
            plural(max_turns, "turn")
        );
        let tables = [
            Table::new(
                "The hardest first",
                "><>>>",
                &["", "creature", "win rate", "95% interval", "turns"],
                ranked,
            ),
            Table::new(&stalemates, "<>", &["creature", "runs"], stalled),
            Table::new("Not played", "<<", &["creature", "why"], unplayed),
        ];
        tables
            .into_iter()
            .filter(|table| !table.rows.is_empty())
            .collect()
    }

    /// A header and the ranking, safe for a spreadsheet.
    pub fn csv_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let header = [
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
        let row = |it: &Matchup| {
            let counts =
                [it.runs, it.wins, it.losses, it.unfinished].map(|count| count.to_string());
            let rates = [it.win_rate, it.interval[0], it.interval[1], it.mean_turns]
                .map(|rate| rate.to_string());
            [&it.creature, &it.name]
                .map(|text| spreadsheet_safe(text))
                .into_iter()
                .chain(counts)
                .chain(rates)
                .collect()
        };
        [header.map(String::from).into()]
            .into_iter()
            .chain(self.ranked.iter().map(row))
    }
}

impl Matchup {
    fn new(key: &str, name: String, tally: &Tally) -> Self {
        Self {
            creature: key.into(),
            name,
            runs: tally.runs(),
            wins: tally.wins(),
            losses: tally.losses(),
            unfinished: tally.unfinished(),
            win_rate: tally.win_rate(),
            interval: tally.interval(),
            mean_turns: tally.mean_turns(),
        }
    }
}
