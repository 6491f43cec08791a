//! What [`super::why`] counted, as an answer. It is also `sim --why`'s JSON.

use std::convert::Infallible;
use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;

use super::mean::Mean;
use super::why::{self, Count, Counts, Means, RunRecord, means_name};
use super::{Job, win_interval};
use crate::progress::Progress;
use crate::rules::Side;
use crate::text::{Table, csv_text, grouped, percent, shortened};

/// Of a longer array, tables show the deadliest entries.
const ENTRIES_SHOWN: usize = 30;

/// A mean is for a run, over all of them, unless it says otherwise. Damage is the life lost, and no more than there was.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Explanation {
    pub runs: u64,
    /// The hero's, over the runs won.
    pub life_left: Option<Mean>,
    /// The last foe's, over the runs lost.
    pub foe_life_left: Option<Mean>,
    pub dealt: Mean,
    pub taken: Mean,
    /// Each entry of the array that any run met.
    pub foes: Vec<FoeFigures>,
    pub hero_moves: Vec<MoveFigures>,
    pub foe_moves: Vec<MoveFigures>,
    /// Empty for best play.
    pub rules: Vec<RuleFigures>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Share {
    pub runs: u64,
    /// Of all runs, with its Wilson interval.
    pub rate: f64,
    pub interval: [f64; 2],
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FoeFigures {
    /// Of the entry's first creature, from 1.
    pub place: u32,
    pub count: u32,
    pub name: String,
    pub met: Share,
    /// The hero's, over the runs that met it.
    pub life_on_meeting: Mean,
    pub dealt: Mean,
    pub taken: Mean,
    pub deaths: Share,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MoveFigures {
    /// A key, or `(poison)`.
    #[serde(rename = "move")]
    pub key: String,
    /// Only the hero's choices are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plays: Option<Mean>,
    pub damage: Mean,
    /// Of a foe's move, the share of runs that it ended.
    pub kills: Mean,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RuleFigures {
    /// `None` for the move that is played when no rule fits.
    pub rule: Option<String>,
    pub fired: Mean,
    pub share_of_turns: f64,
}

impl Job {
    /// Plays these runs slowly, and counts them in `progress`. After a cancellation it is of those finished in a row.
    pub(crate) fn explain(&self, runs: Range<u64>, progress: &Progress) -> Explanation {
        let Ok(counts) = why::count(self, runs, progress, |_| Ok::<_, Infallible>(()));
        Explanation::new(self, &counts)
    }

    /// Likewise, and writes a row of CSV for each run, in order.
    pub(crate) fn write_each(
        &self,
        runs: Range<u64>,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> io::Result<Explanation> {
        out.write_all(csv_text([RunRecord::COLUMNS.map(String::from)]).as_bytes())?;
        let write =
            |run: &RunRecord| out.write_all(csv_text([run.cells(&self.scenario)]).as_bytes());
        Ok(Explanation::new(
            self,
            &why::count(self, runs, progress, write)?,
        ))
    }
}

impl Explanation {
    fn new(job: &Job, Counts { runs, sums }: &Counts) -> Self {
        let (scenario, runs) = (&job.scenario, *runs);
        let of = |count| sums.get(&count).copied().unwrap_or_default();
        let mean = |count| of(count).mean_over(runs);
        let share = |count| {
            let some = of(count).count;
            Share {
                runs: some,
                rate: some as f64 / runs.max(1) as f64,
                interval: win_interval(some, runs),
            }
        };
        let mut fallen = 0;
        let foes = scenario
            .array
            .iter()
            .enumerate()
            .map_while(|(entry, group)| {
                fallen += group.count;
                Some(FoeFigures {
                    place: fallen - group.count + 1,
                    count: group.count,
                    name: group.creature.name.to_string(),
                    met: share(Count::LifeOnMeeting(entry)),
                    life_on_meeting: of(Count::LifeOnMeeting(entry)).mean()?,
                    dealt: mean(Count::LostAt(entry, Side::Array)),
                    taken: mean(Count::LostAt(entry, Side::Hero)),
                    deaths: share(Count::DeathsAt(entry)),
                })
            });
        let figures = |victim: Side, means: Means| MoveFigures {
            key: means_name(means, scenario).into(),
            plays: means
                .filter(|_| victim == Side::Array)
                .map(|id| mean(Count::Plays(id))),
            damage: mean(Count::LostTo(victim, means)),
            kills: mean(Count::KilledBy(victim, means)),
        };
        let poisoned = sums
            .contains_key(&Count::LostTo(Side::Array, None))
            .then_some(None);
        let hero_moves = scenario
            .hero_moves()
            .iter()
            .copied()
            .map(Some)
            .chain(poisoned);
        let harms = sums.keys().filter_map(|count| match *count {
            Count::LostTo(Side::Hero, means) => Some(figures(Side::Hero, means)),
            _ => None,
        });
        let mut foe_moves: Vec<MoveFigures> = harms.collect();
        foe_moves.sort_by(|a, b| b.damage.mean.total_cmp(&a.damage.mean));

        let texts = job
            .pilot
            .strategy()
            .into_iter()
            .flat_map(|strategy| strategy.lines(scenario).map(Some).chain([None]));
        let turns: u128 = scenario
            .hero_moves()
            .iter()
            .map(|&id| of(Count::Plays(id)).total)
            .sum();
        let rules = texts.enumerate().map(|(index, rule)| RuleFigures {
            rule,
            fired: mean(Count::Fired(index)),
            share_of_turns: of(Count::Fired(index)).total as f64 / turns.max(1) as f64,
        });
        Self {
            runs,
            life_left: of(Count::LifeOnWinning).mean(),
            foe_life_left: of(Count::FoeLifeOnLosing).mean(),
            dealt: mean(Count::LostBy(Side::Array)),
            taken: mean(Count::LostBy(Side::Hero)),
            foes: foes.collect(),
            hero_moves: hero_moves
                .map(|means| figures(Side::Array, means))
                .collect(),
            foe_moves,
            rules: rules
                .filter(|figures| figures.rule.is_some() || figures.share_of_turns > 0.0)
                .collect(),
        }
    }

    /// In a sentence or two.
    pub fn summary(&self) -> String {
        let won = self
            .life_left
            .map(|life| format!(" A winner has {life} life left."));
        let lost = self
            .foe_life_left
            .map(|life| format!(" The foe that kills the hero has {life} left."));
        let (dealt, taken) = (self.dealt, self.taken);
        format!(
            "The hero deals {dealt} and takes {taken}.{}{}",
            won.unwrap_or_default(),
            lost.unwrap_or_default()
        )
    }

    /// The entries that a table has room for, in the array's order.
    pub fn deadliest_foes(&self) -> Vec<&FoeFigures> {
        let mut foes: Vec<&FoeFigures> = self.foes.iter().collect();
        foes.sort_by_key(|foe| std::cmp::Reverse(foe.deaths.runs));
        foes.truncate(ENTRIES_SHOWN);
        foes.sort_by_key(|foe| foe.place);
        foes
    }

    /// By foe, by the hero's move, by the foes' move and by rule. One that would be empty is left out.
    pub fn tables(&self) -> Vec<Table> {
        let foe = |foe: &FoeFigures| {
            let last = if foe.count > 1 {
                format!("-{}", grouped(foe.place + foe.count - 1))
            } else {
                String::new()
            };
            let means = [foe.life_on_meeting, foe.dealt, foe.taken].map(|mean| mean.to_string());
            let names = [
                grouped(foe.place) + last.as_str(),
                shortened(&foe.name, 40),
                percent(foe.met.rate),
            ];
            names
                .into_iter()
                .chain(means)
                .chain([percent(foe.deaths.rate)])
                .collect()
        };
        let own = |MoveFigures {
                       key,
                       plays,
                       damage,
                       kills,
                   }: &MoveFigures| {
            vec![
                shortened(key, 40),
                plays.map(|plays| plays.to_string()).unwrap_or_default(),
                damage.to_string(),
                kills.to_string(),
            ]
        };
        let other = |figures: &MoveFigures| {
            vec![
                shortened(&figures.key, 40),
                figures.damage.to_string(),
                percent(figures.kills.mean),
            ]
        };
        let rule = |RuleFigures {
                        rule,
                        fired,
                        share_of_turns,
                    }: &RuleFigures| {
            vec![
                shortened(rule.as_deref().unwrap_or("(no rule fits)"), 70),
                fired.to_string(),
                percent(*share_of_turns),
            ]
        };
        let foes = self.deadliest_foes();
        let caption = if foes.len() < self.foes.len() {
            "By foe, for the deadliest entries"
        } else {
            "By foe"
        };
        let titles = [
            "place",
            "foe",
            "met in",
            "life on meeting",
            "dealt",
            "taken",
            "kills the hero",
        ];
        let tables = [
            Table::new(caption, "><>>>>>", &titles, foes.into_iter().map(foe)),
            Table::new(
                "By the hero's move",
                "<>>>",
                &["move", "played", "dealt", "kills"],
                self.hero_moves.iter().map(own),
            ),
            Table::new(
                "By the foes' move",
                "<>>",
                &["move", "taken", "kills the hero"],
                self.foe_moves.iter().map(other),
            ),
            Table::new(
                "By rule",
                "<>>",
                &["rule", "fired", "share of turns"],
                self.rules.iter().map(rule),
            ),
        ];
        tables
            .into_iter()
            .filter(|table| !table.rows.is_empty())
            .collect()
    }
}
