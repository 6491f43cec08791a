//! What each move is worth in life. Where wounds are carried on, that says more than a chance that is never in doubt.

use super::estimate::Estimator;
use super::plan::{Care, Plan, worth};
use super::playout::Imagination;
use crate::progress::Progress;
use crate::rules::{Move, Rulebook};
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;
use crate::text::{grouped, shortened};

const PLANNING: Care = Care {
    tries: 200,
    fights: 12,
    bomb_worth: 10.0,
};
const TRIALS: u64 = 200;
const TURNS_AT_STAKE: usize = 10_000;
/// From this chance up, a win is taken for granted.
const NEARLY_ALWAYS: f64 = 0.9;
/// In life. Rough plans differ by less even where the moves don't.
const LEAST_WASTE: f64 = 3.0;
/// A longer fight isn't looked back on.
const LONGEST: usize = 24;

/// How a fight ends if it goes on with some move, and then by a good plan.
#[derive(Clone, Copy)]
pub(crate) struct Yield {
    pub chance: f64,
    /// The mean life left, if it is nearly always won.
    pub life: Option<f64>,
    /// What ranks the moves: life, with bombs and defeats counted in.
    pub worth: f64,
}

impl Yield {
    /// For each move that can be played. Where the fight is at stake only the chance counts, as a review estimates it.
    pub fn hints(lineup: &Lineup, strategy: &Strategy, state: &State) -> Vec<(Move, Self)> {
        let yields = Self::of_each_move(lineup, state);
        if yields.iter().any(|(_, found)| found.life.is_some()) {
            yields
        } else {
            Self::chances(lineup, strategy, state)
        }
    }

    /// Likewise where only the win matters.
    pub fn chances(lineup: &Lineup, strategy: &Strategy, state: &State) -> Vec<(Move, Self)> {
        let estimates = Estimator::new(lineup, strategy, TURNS_AT_STAKE)
            .after_each_move_alone(state)
            .into_iter();
        estimates
            .map(|(id, found)| {
                (
                    id,
                    Self {
                        chance: found.chance,
                        life: None,
                        worth: found.chance,
                    },
                )
            })
            .collect()
    }

    fn of_each_move(lineup: &Lineup, state: &State) -> Vec<(Move, Self)> {
        let (mut imagination, moves) = (
            Imagination::new(lineup, LONGEST + 1, 0),
            &lineup.hero.profile.moves,
        );
        let playable = moves
            .iter()
            .enumerate()
            .filter(|&(_, &id)| lineup.rulebook.can_play(id, moves, &state.hero));
        let plans: Vec<_> = playable
            .map(|(place, &id)| (place, id, imagination.plan_after(place, state, PLANNING)))
            .collect();
        // A search is rough, so each move also borrows the rest of the others' plans.
        let best = |&(place, id, _): &(usize, Move, Plan)| {
            let yields = plans
                .iter()
                .map(|(.., plan)| Self::of(&plan.rest().after(place), state, &mut imagination));
            Some((id, yields.max_by(|a, b| a.worth.total_cmp(&b.worth))?))
        };
        plans.iter().filter_map(best).collect()
    }

    /// On other dice than those that the plan was fitted to.
    fn of(plan: &Plan, state: &State, imagination: &mut Imagination) -> Self {
        let ends: Vec<_> = (0..TRIALS)
            .map(|n| imagination.carry_out(plan, state, imagination.dice(n)))
            .collect();
        let lives: Vec<f64> = ends
            .iter()
            .filter(|end| end.is_won)
            .map(|end| f64::from(end.hero.life))
            .collect();
        let chance = lives.len() as f64 / TRIALS as f64;
        let life =
            (chance >= NEARLY_ALWAYS).then(|| lives.iter().sum::<f64>() / lives.len() as f64);
        let total: f64 = ends
            .iter()
            .map(|end| worth(state, end, PLANNING.bomb_worth))
            .sum();
        Self {
            chance,
            life,
            worth: total / TRIALS as f64,
        }
    }
}

/// A choice that cost life.
struct Waste {
    turn: u64,
    played: Move,
    better: Move,
    life: f64,
}

/// A short fight, compared with a good plan.
pub(crate) struct Thrift {
    planned_life: f64,
    worst: Option<Waste>,
}

impl Thrift {
    /// `steps` are each state from some turn on, and the move made in it. `None` unless a plan nearly always wins.
    pub fn of(
        lineup: &Lineup,
        first_turn: u64,
        steps: &[(State, Move)],
        progress: &Progress,
    ) -> Option<Self> {
        if steps.len() > LONGEST {
            return None;
        }
        let (mut planned_life, mut wastes) = (None, Vec::new());
        for (turn, &(ref state, played)) in (first_turn + 1..)
            .zip(steps)
            .take_while(|_| !progress.is_cancelled())
        {
            let yields = Yield::of_each_move(lineup, state);
            let &(better, best) = yields
                .iter()
                .max_by(|a, b| a.1.worth.total_cmp(&b.1.worth))?;
            planned_life = Some(planned_life.or(best.life)?);
            // Where the fight is at stake, the chance to win tells it.
            let own = yields
                .iter()
                .find(|&&(id, own)| id == played && own.life.is_some());
            wastes.extend(own.map(|(_, own)| Waste {
                turn,
                played,
                better,
                life: best.worth - own.worth,
            }));
        }
        let worst = wastes.into_iter().max_by(|a, b| a.life.total_cmp(&b.life));
        Some(Self {
            planned_life: planned_life?,
            worst: worst.filter(|waste| waste.life >= LEAST_WASTE),
        })
    }

    pub fn verdict(&self, rulebook: &Rulebook) -> String {
        let name = |id| shortened(&rulebook.rule(id).name, 24);
        let worst = self.worst.as_ref().map_or_else(
            String::new,
            |&Waste {
                 turn,
                 played,
                 better,
                 life,
             }| {
                format!(
                    " On turn {}, {} was worth about {life:.0} more than {}.",
                    grouped(turn),
                    name(better),
                    name(played)
                )
            },
        );
        format!(
            "A good plan ends with about {:.0} life.{worst}",
            self.planned_life
        )
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::World;

    use super::*;
    use crate::battle::{Battle, BattleInternals, Dice};
    use crate::scenario::Scenario;

    /// Three jabs win. A club comes every second turn, unless it is ducked.
    const DRILL: &str = "
hero = 'Monk'
array = ['Ogre']
rules = { magick = false }
[moves]
jab = { damage = 1 }
duck = { guard = 9 }
yawn = {}
club = { damage = 7 }
[creatures]
Monk = { life = 50, moves = ['jab', 'duck'] }
Ogre = { life = 3, moves = ['yawn', 'club'] }";

    fn verdict(text: &str, places: &[usize]) -> Option<String> {
        let (scenario, mut world) = (Scenario::from_toml(text).unwrap(), World::new());
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });
        let play = |&place: &usize| {
            let step = (world.state(), scenario.hero_moves()[place]);
            world.play(step.1).unwrap();
            step
        };
        let steps: Vec<_> = places.iter().map(play).collect();
        Some(
            Thrift::of(&scenario.lineup(), 0, &steps, &Progress::default())?
                .verdict(scenario.rulebook()),
        )
    }

    #[test]
    fn a_sure_win_names_the_turn_that_cost_life() {
        assert_eq!(
            verdict(DRILL, &[0, 1, 0, 0]).unwrap(),
            "A good plan ends with about 50 life."
        );
        assert_eq!(
            verdict(DRILL, &[0, 0, 0]).unwrap(),
            "A good plan ends with about 50 life. On turn 2, duck was worth about 7 more than jab."
        );
    }

    #[test]
    fn a_hint_goes_by_the_chance_where_the_fight_is_at_stake() {
        let text = DRILL
            .replace("damage = 1 }", "hits = 'd2 == 1', damage = 3 }")
            .replace("damage = 7", "damage = 70");
        let scenario = Scenario::from_toml(&text).unwrap();
        let (lineup, jab) = (
            scenario.lineup(),
            Strategy::parse("jab", &scenario).unwrap(),
        );
        let hints = Yield::hints(&lineup, &jab, &lineup.state().unwrap());
        for ((_, found), chance) in hints.iter().zip([0.75, 0.5]) {
            assert!(
                found.life.is_none() && (found.worth - chance).abs() < 0.05,
                "{}",
                found.worth
            );
        }
        assert_eq!(hints.len(), 2);
    }

    #[test]
    fn a_fight_that_no_plan_wins_has_none() {
        assert_eq!(
            verdict(&DRILL.replace("damage = 7", "damage = 70"), &[0, 0]),
            None
        );
    }
}
