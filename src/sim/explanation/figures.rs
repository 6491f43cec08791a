//! The sums of replayed runs, as an answer. It is also the JSON of `sim --why`.

use serde::Serialize;

use super::counts::{Counted, RunSums};
use super::mean::Mean;
use super::record::name_of;
use crate::rules::DamageSource;
use crate::rules::Side;
use crate::scenario::Scenario;
use crate::sim::interval::win_interval;
use crate::sim::job::Job;

/// A mean is for a run, over all of them, unless it says otherwise.
/// Damage is the life lost, and no more than there was.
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
pub(crate) struct ShareOfRuns {
    pub runs: u64,
    pub rate: f64,
    /// Wilson's, at 95%.
    pub interval: [f64; 2],
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FoeFigures {
    /// Of the entry's first creature, from 1.
    pub place: u32,
    pub count: u32,
    pub name: String,
    pub met: ShareOfRuns,
    /// The hero's, over the runs that met it.
    pub life_on_meeting: Mean,
    pub dealt: Mean,
    pub taken: Mean,
    pub deaths: ShareOfRuns,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MoveFigures {
    /// A move's key, `KEY (trigger)`, or `(poison)`.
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

impl Explanation {
    pub(super) fn new(job: &Job, sums: &RunSums) -> Self {
        let scenario = &job.scenario;
        Self {
            runs: sums.runs,
            life_left: sums.get(Counted::LifeOnWinning).mean(),
            foe_life_left: sums.get(Counted::FoeLifeOnLosing).mean(),
            dealt: sums.mean(Counted::LifeLostBy(Side::Array)),
            taken: sums.mean(Counted::LifeLostBy(Side::Hero)),
            foes: sums.of_foes(scenario),
            hero_moves: sums.of_hero_moves(scenario),
            foe_moves: sums.of_foe_moves(scenario),
            rules: sums.of_rules(job),
        }
    }
}

impl RunSums {
    fn mean(&self, counted: Counted) -> Mean {
        self.get(counted).mean_over(self.runs)
    }

    /// The runs that had any of something.
    fn share(&self, counted: Counted) -> ShareOfRuns {
        let runs = self.get(counted).count;
        ShareOfRuns {
            runs,
            rate: runs as f64 / self.runs.max(1) as f64,
            interval: win_interval(runs, self.runs),
        }
    }

    fn of_foes(&self, scenario: &Scenario) -> Vec<FoeFigures> {
        let mut foes = Vec::new();
        let mut place = 1;
        for (entry, group) in scenario.array.iter().enumerate() {
            let Some(life_on_meeting) = self.get(Counted::LifeOnMeeting(entry)).mean() else {
                break;
            };
            foes.push(FoeFigures {
                place,
                count: group.count,
                name: group.creature.name.to_string(),
                met: self.share(Counted::LifeOnMeeting(entry)),
                life_on_meeting,
                dealt: self.mean(Counted::LifeLostAt(entry, Side::Array)),
                taken: self.mean(Counted::LifeLostAt(entry, Side::Hero)),
                deaths: self.share(Counted::DeathsAt(entry)),
            });
            place += group.count;
        }
        foes
    }

    /// In the order of the hero's list, and then any poison or trigger that harmed a foe.
    fn of_hero_moves(&self, scenario: &Scenario) -> Vec<MoveFigures> {
        let mut moves = Vec::new();
        for &choice in scenario.hero_moves() {
            moves.push(MoveFigures {
                plays: Some(self.mean(Counted::Plays(choice))),
                ..self.of_damage(Side::Array, DamageSource::Move(choice), scenario)
            });
        }
        let others = self
            .harms(Side::Array)
            .filter(|source| source.played().is_none());
        moves.extend(others.map(|source| self.of_damage(Side::Array, source, scenario)));
        moves
    }

    /// The most harmful first.
    fn of_foe_moves(&self, scenario: &Scenario) -> Vec<MoveFigures> {
        let mut moves = Vec::new();
        for source in self.harms(Side::Hero) {
            moves.push(self.of_damage(Side::Hero, source, scenario));
        }
        moves.sort_by(|one, other| other.damage.mean.total_cmp(&one.damage.mean));
        moves
    }

    fn of_damage(&self, victim: Side, source: DamageSource, scenario: &Scenario) -> MoveFigures {
        MoveFigures {
            key: name_of(source, scenario),
            plays: None,
            damage: self.mean(Counted::LifeLostTo(victim, source)),
            kills: self.mean(Counted::KilledBy(victim, source)),
        }
    }

    /// Each rule of the strategy, and then the fallback if it was ever played.
    fn of_rules(&self, job: &Job) -> Vec<RuleFigures> {
        let Some(strategy) = job.pilot.strategy() else {
            return Vec::new();
        };
        let hero_moves = job.scenario.hero_moves().iter();
        let turns: u128 = hero_moves
            .map(|&choice| self.get(Counted::Plays(choice)).total)
            .sum();
        let figures = |index: usize, rule: Option<String>| RuleFigures {
            rule,
            fired: self.mean(Counted::Fired(index)),
            share_of_turns: self.get(Counted::Fired(index)).total as f64 / turns.max(1) as f64,
        };

        let mut rules = Vec::new();
        for (index, line) in strategy.lines(&job.scenario).enumerate() {
            rules.push(figures(index, Some(line)));
        }
        let fallback = figures(rules.len(), None);
        if fallback.share_of_turns > 0.0 {
            rules.push(fallback);
        }
        rules
    }
}
