//! A finished fight, looked back on: its chance to win turn by turn, and its costliest choices.

use super::estimate::Estimator;
use crate::odds::{Bracket, Solution};
use crate::progress::Progress;
use crate::rules::{Move, Rulebook};
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;
use crate::text::{grouped, shortened};

/// A long fight's chances are thinned to about this many.
const POINTS: usize = 400;
/// Weighing a choice sums over its rolls, so no more than about this many are weighed.
const CHOICES_WEIGHED: usize = 2_000;
/// A tenth of a point, the least that a review shows.
const LEAST_COST: f64 = 0.001;
const MISTAKES_KEPT: usize = 3;
/// Bounds that are further apart than this say too little for a review.
const WIDEST: f64 = 0.02;
/// An estimate's fights have about so many turns in all, which takes a second or two.
const TURNS_IMAGINED: usize = 2_000_000;
const POINTS_ESTIMATED: usize = 30;

/// A choice that lowered the chance to win.
pub(crate) struct Mistake {
    pub turn: u64,
    pub played: Move,
    pub better: Move,
    pub chance: f64,
    pub cost: f64,
}

pub(crate) struct Review {
    /// After so many turns.
    pub chances: Vec<(u64, Bracket)>,
    /// The costliest first.
    pub mistakes: Vec<Mistake>,
    /// All that the player's choices took from the chance to win.
    pub cost: f64,
    /// What the dice added. With the first chance, and less the cost, it makes 1 for a win and 0 for a loss.
    pub luck: f64,
    /// Whether the chances are those of simulated fights or only loose bounds, or the cost that of only some of the choices.
    pub is_estimate: bool,
}

/// Each state of a fight from some turn on, and the move made in it.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'a> {
    pub first_turn: u64,
    pub steps: &'a [(State, Move)],
    pub is_won: bool,
}

/// A step of a trail, after so many turns.
type Turn<'a> = (u64, &'a (State, Move));

impl<'a> Trail<'a> {
    fn turns(self) -> Vec<Turn<'a>> {
        (self.first_turn..).zip(self.steps).collect()
    }
}

/// At most so many of some turns. Each foe has an equal share, or a long farm would crowd out the fight's climax.
fn thinned<'a>(turns: &[Turn<'a>], most: usize) -> Vec<Turn<'a>> {
    let evenly = |turns: &[Turn<'a>], most: usize| -> Vec<Turn<'a>> {
        turns
            .iter()
            .copied()
            .step_by(turns.len().div_ceil(most).max(1))
            .collect()
    };
    let by_foe = || turns.chunk_by(|(_, (a, _)), (_, (b, _))| a.foe_index == b.foe_index);
    let share = if turns.len() > most {
        (most / by_foe().count()).max(1)
    } else {
        most
    };
    evenly(
        &by_foe()
            .flat_map(|turns| evenly(turns, share))
            .collect::<Vec<_>>(),
        most,
    )
}

impl Review {
    /// `solution` is that of `lineup`, the fight at the trail's first turn. If it says too little, the review
    /// estimates, with `strategy` as one way to play on.
    pub fn new(
        solution: &Solution,
        (lineup, strategy): (&Lineup, &Strategy),
        trail: Trail,
        progress: &Progress,
    ) -> Self {
        // Tables that settle the start may still leave out where a player strayed to.
        let is_unknown = |(state, _): &(State, Move)| solution.chance_at(state).width() > WIDEST;
        let has_gaps = trail.steps.len() <= POINTS_ESTIMATED && trail.steps.iter().any(is_unknown);
        if has_gaps || solution.chance().width() > WIDEST {
            Self::estimated((lineup, strategy), trail, progress)
        } else {
            Self::solved(solution, trail)
        }
    }

    fn solved(solution: &Solution, trail: Trail) -> Self {
        let mut turns = trail.turns();
        let chances: Vec<_> = thinned(&turns, POINTS)
            .iter()
            .map(|(turn, (state, _))| (*turn, solution.chance_at(state)))
            .collect();
        turns.retain(|(_, (state, played))| {
            solution
                .choice(state)
                .is_some_and(|better| better != *played)
        });
        let weigh = |(turn, &(ref state, played)): Turn| {
            // Only what the bounds prove counts as a cost.
            let (chance, better) = (solution.chance_at(state).lower, solution.choice(state)?);
            let cost = chance - solution.chance_at_after(state, played)?.upper;
            (cost > 0.0).then_some(Mistake {
                turn: turn + 1,
                played,
                better,
                chance,
                cost,
            })
        };
        let mistakes = thinned(&turns, CHOICES_WEIGHED)
            .into_iter()
            .filter_map(weigh)
            .collect();
        let is_loose = chances.iter().any(|(_, chance)| chance.width() > WIDEST);
        Self::of(
            chances,
            mistakes,
            trail,
            is_loose || turns.len() > CHOICES_WEIGHED,
        )
    }

    fn estimated(
        (lineup, strategy): (&Lineup, &Strategy),
        trail: Trail,
        progress: &Progress,
    ) -> Self {
        let turns = thinned(&trail.turns(), POINTS_ESTIMATED);
        let share = TURNS_IMAGINED / turns.len().max(1) / lineup.hero.profile.moves.len();
        let mut estimator = Estimator::new(lineup, strategy, share);
        let (mut chances, mut mistakes) = (Vec::new(), Vec::new());
        for (turn, &(ref state, played)) in turns
            .into_iter()
            .rev()
            .take_while(|_| !progress.is_cancelled())
        {
            let after = estimator.after_each_move(state);
            let Some(&(better, best)) = after
                .iter()
                .max_by(|a, b| a.1.chance.total_cmp(&b.1.chance))
            else {
                continue;
            };
            let chance = best.chance;
            chances.push((
                turn,
                Bracket {
                    lower: chance,
                    upper: chance,
                },
            ));
            let own = after
                .iter()
                .find(|&&(id, own)| id == played && best.is_clearly_above(own));
            // Rough plans differ by a little even where the moves don't.
            let cost = own
                .map(|(_, own)| chance - own.chance)
                .filter(|&cost| cost > WIDEST);
            mistakes.extend(cost.map(|cost| Mistake {
                turn: turn + 1,
                played,
                better,
                chance,
                cost,
            }));
        }
        chances.reverse();
        mistakes.reverse();
        Self::of(chances, mistakes, trail, true)
    }

    fn of(
        mut chances: Vec<(u64, Bracket)>,
        mut mistakes: Vec<Mistake>,
        trail: Trail,
        is_estimate: bool,
    ) -> Self {
        let end = if trail.is_won {
            Bracket::WON
        } else {
            Bracket::LOST
        };
        chances.push((trail.first_turn + trail.steps.len() as u64, end));
        let cost = mistakes
            .iter()
            .fold(0.0, |total, mistake| total + mistake.cost);
        mistakes.retain(|mistake| mistake.cost > LEAST_COST);
        mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        mistakes.truncate(MISTAKES_KEPT);
        Self {
            luck: end.lower - chances[0].1.middle() + cost,
            chances,
            mistakes,
            cost,
            is_estimate,
        }
    }

    /// Skill, luck and the worst moment, in a sentence.
    pub fn verdict(&self, rulebook: &Rulebook) -> String {
        let points = |share: f64| match (share.abs() * 100.0).round() {
            _ if share.abs() <= LEAST_COST => "nothing".into(),
            0.0 => "under a point".into(),
            1.0 => "1 point".into(),
            whole => format!("{whole} points"),
        };
        let name = |id| shortened(&rulebook.rule(id).name, 24);
        let worst = self.mistakes.first().map_or_else(String::new, |worst| {
            format!(
                "; on turn {}, {} was better than {}",
                grouped(worst.turn),
                name(worst.better),
                name(worst.played)
            )
        });
        format!(
            "{} chance to win began at {}: your choices cost {} and the dice {} {}{worst}.",
            if self.is_estimate {
                "By estimate, as this fight is too large to solve in time, your"
            } else {
                "Your"
            },
            match self.chances[0].1.middle() * 100.0 {
                points @ (0.05..1.0 | 99.0..99.95) => format!("{points:.1}%"),
                points => format!("{points:.0}%"),
            },
            points(self.cost),
            if self.luck < -LEAST_COST {
                "took"
            } else {
                "gave"
            },
            points(self.luck)
        )
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::prelude::World;

    use super::*;
    use crate::battle::{Battle, BattleInternals, Dice, Outcome};
    use crate::odds::{Limits, Pilot, solve};
    use crate::scenario::Scenario;

    /// The hero has two turns. A jab does a third of the job, and a swing all of it half the time.
    const TWO_TURNS: &str = "
hero = 'Monk'
array = ['Ogre']
rules = { magick = false }
[moves]
jab = { damage = 1 }
swing = { hits = 'd2 == 1', damage = 3 }
club = { damage = 5 }
[creatures]
Monk = { life = 10, moves = ['jab', 'swing'] }
Ogre = { life = 3, moves = ['club'] }";

    /// The steps of a fight, and whether it is won.
    fn played(scenario: &Scenario, strategy: &str, run: u64) -> (Vec<(State, Move)>, bool) {
        let (mut world, mut steps) = (World::new(), Vec::new());
        let pilot = Pilot::from(Strategy::parse(strategy, scenario).unwrap());
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run });
        while world.status().outcome.is_none() {
            let choice = world.choose(&pilot);
            steps.push((world.state(), choice));
            world.play(choice).unwrap();
        }
        (steps, world.status().outcome == Some(Outcome::Won))
    }

    fn review(scenario: &Scenario, strategy: &str, run: u64, seconds: u64) -> (Review, bool) {
        let (lineup, (steps, is_won)) = (scenario.lineup(), played(scenario, strategy, run));
        let limits = Limits {
            tolerance: 1e-4,
            time: Duration::from_secs(seconds),
            ..Limits::default()
        };
        let (progress, default) = (
            Progress::default(),
            Strategy::default_for(&lineup, scenario),
        );
        let solution = solve(&lineup, None, &limits, &progress);
        let trail = Trail {
            first_turn: 0,
            steps: &steps,
            is_won,
        };
        (
            Review::new(&solution, (&lineup, &default), trail, &progress),
            is_won,
        )
    }

    #[test]
    fn a_blunder_is_named_and_costed() {
        let scenario = Scenario::from_toml(TWO_TURNS).unwrap();
        let (review, _) = review(&scenario, "jab", 0, 60);
        assert_eq!(
            review
                .mistakes
                .iter()
                .map(|mistake| mistake.turn)
                .collect::<Vec<_>>(),
            [2, 1]
        );
        assert_eq!(
            review.verdict(scenario.rulebook()),
            "Your chance to win began at 75%: your choices cost 75 points and the dice gave nothing; on turn 2, swing was better than jab."
        );
    }

    #[test]
    fn cost_and_luck_add_up_to_the_outcome() {
        let scenario = Scenario::from_toml(TWO_TURNS).unwrap();
        let mut outcomes = std::collections::BTreeSet::new();
        for run in 0..12 {
            // The jab gives up the first of two even chances, and the dice decide the second.
            let (review, is_won) = review(&scenario, "jab if life > 5; swing", run, 60);
            let luck = if is_won { 0.5 } else { -0.5 };
            assert!(
                (review.cost - 0.25).abs() < 1e-3 && (review.luck - luck).abs() < 1e-3,
                "run {run}"
            );
            outcomes.insert(is_won);
        }
        assert_eq!(outcomes.len(), 2);
    }

    #[test]
    fn a_fight_that_cant_be_solved_is_estimated_and_says_so() {
        let text = TWO_TURNS
            .replace("damage = 3", "damage = '100d1000000'")
            .replace("life = 3", "life = 1000");
        let scenario = Scenario::from_toml(&text).unwrap();
        let (review, _) = review(&scenario, "jab", 0, 0);
        let verdict = review.verdict(scenario.rulebook());
        assert!(
            review.is_estimate && verdict.starts_with("By estimate"),
            "{verdict}"
        );
        assert!(verdict.contains("swing was better than jab"), "{verdict}");
    }

    #[test]
    fn a_turn_that_the_tables_leave_out_is_estimated_and_not_charted_as_lost() {
        let sure = TWO_TURNS.replace("hits = 'd2 == 1', ", "");
        let [solved, strayed] = [&sure, &sure.replace("life = 3", "life = 4")]
            .map(|text| Scenario::from_toml(text).unwrap());
        let (lineup, (steps, is_won), progress) = (
            solved.lineup(),
            played(&strayed, "swing", 0),
            Progress::default(),
        );
        let (solution, jab) = (
            solve(&lineup, None, &Limits::default(), &progress),
            Strategy::parse("jab", &solved).unwrap(),
        );
        let review = Review::new(
            &solution,
            (&lineup, &jab),
            Trail {
                first_turn: 0,
                steps: &steps,
                is_won,
            },
            &progress,
        );
        assert!(review.is_estimate && review.chances.iter().all(|(_, chance)| chance.lower == 1.0));
    }

    #[test]
    fn an_estimate_doesnt_call_it_luck_when_the_player_outdoes_the_strategy() {
        // Jabbing throughout loses, and a swing always wins.
        let scenario = Scenario::from_toml(&TWO_TURNS.replace("hits = 'd2 == 1', ", "")).unwrap();
        let (lineup, jab) = (
            scenario.lineup(),
            Strategy::parse("jab", &scenario).unwrap(),
        );
        let (steps, is_won) = played(&scenario, "jab if life > 5; swing", 0);
        let trail = Trail {
            first_turn: 0,
            steps: &steps,
            is_won,
        };
        let review = Review::estimated((&lineup, &jab), trail, &Progress::default());
        assert_eq!((steps.len(), review.cost, review.luck), (2, 0.0, 0.0));
        let first = Estimator::new(&lineup, &jab, 1_000).after_each_move(&steps[0].0);
        assert!(first.iter().all(|(_, estimate)| estimate.chance == 1.0));
    }

    #[test]
    fn a_long_first_fight_leaves_room_on_the_chart_for_a_short_last_one() {
        let text = TWO_TURNS
            .replace("['Ogre']", "['Log', 'Ogre']")
            .replace("[moves]", "[moves]\nidle = {}");
        let scenario = Scenario::from_toml(&format!(
            "{text}\nLog = {{ life = 1500, moves = ['idle'] }}"
        ))
        .unwrap();
        let (steps, _) = played(&scenario, "jab", 0);
        let turns = thinned(
            &Trail {
                first_turn: 0,
                steps: &steps,
                is_won: false,
            }
            .turns(),
            POINTS,
        );
        let against = |foe| {
            turns
                .iter()
                .filter(|(_, (state, _))| state.foe_index == foe)
                .count()
        };
        assert!(steps.len() > 1_500 && (POINTS / 4..=POINTS).contains(&against(1)));
        assert_eq!(against(2), steps.len() - 1_500);
    }
}
