//! What each move is worth in life. Where wounds are carried on to the next fight, that says more
//! than a chance that is never in doubt.

use super::estimate::WinEstimator;
use super::plan::{MovePlan, SearchEffort, worth_of_ending};
use super::playout::Playouts;
use crate::rules::Move;
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;

const EFFORT: SearchEffort = SearchEffort {
    tries: 200,
    fights: 12,
    bomb_worth: BOMB_WORTH,
};
/// In life, where there are fights to come.
pub(super) const BOMB_WORTH: f64 = 10.0;
/// More than can fall in a plan's turns.
const FOES_SEEN: usize = 31;

/// How a fight ends if it goes on with some move, and then by a good plan.
#[derive(Clone, Copy)]
pub(crate) struct MoveValue {
    pub chance: f64,
    /// The mean life left, if it is nearly always won.
    pub life: Option<f64>,
    /// The mean life left, with a defeat as none, less what the bombs that are thrown count for.
    pub(super) kept: f64,
    pub(super) plan: MovePlan,
    /// What ranks the moves: life with bombs and defeats counted in, or else just the chance.
    pub worth: f64,
}

impl MoveValue {
    /// For each move that can be played. Where the fight is at stake only the chance counts, as a
    /// review estimates it.
    pub fn hints(lineup: &Lineup, strategy: &Strategy, state: &State) -> Vec<(Move, Self)> {
        let values = Self::by_life(lineup, state, BOMB_WORTH, None);
        if values.iter().any(|(_, value)| value.life.is_some()) {
            values
        } else {
            Self::chances(lineup, strategy, state)
        }
    }

    /// Likewise where only the win matters.
    pub fn chances(lineup: &Lineup, strategy: &Strategy, state: &State) -> Vec<(Move, Self)> {
        const TURNS_PER_ESTIMATE: usize = 10_000;

        let mut estimator = WinEstimator::new(lineup, strategy, TURNS_PER_ESTIMATE);
        let estimates = estimator.after_each_move_alone(state).into_iter();
        estimates
            .map(|(choice, estimate)| (choice, Self::of_chance(estimate.chance)))
            .collect()
    }

    /// Likewise by the life that is left, however unlikely the win. `sequel` is a good plan from the next turn on.
    pub(super) fn by_life(
        lineup: &Lineup,
        state: &State,
        bomb_worth: f64,
        sequel: Option<MovePlan>,
    ) -> Vec<(Move, Self)> {
        let effort = SearchEffort {
            bomb_worth,
            ..EFFORT
        };
        let playouts = Playouts::new(lineup, FOES_SEEN, 0);
        let moves = playouts.playable_moves(state);
        let mut plans: Vec<MovePlan> = moves
            .iter()
            .map(|&(place, _)| playouts.plan_opening_with(place, state, effort))
            .collect();
        plans.extend(sequel.map(|sequel| sequel.preceded_by(0)));

        // A search is rough, so each move also borrows the rest of the others' plans.
        let best_after = |opening: usize| {
            plans
                .iter()
                .map(|plan| {
                    Self::of_plan(
                        &plan.rest().preceded_by(opening),
                        state,
                        &playouts,
                        bomb_worth,
                    )
                })
                .max_by(|a, b| a.worth.total_cmp(&b.worth))
                .expect("this move has a plan")
        };
        moves
            .iter()
            .map(|&(place, choice)| (choice, best_after(place)))
            .collect()
    }

    fn of_chance(chance: f64) -> Self {
        Self {
            chance,
            life: None,
            kept: 0.0,
            plan: MovePlan::default(),
            worth: chance,
        }
    }

    /// On other dice than those that the plan was fitted to.
    fn of_plan(plan: &MovePlan, state: &State, playouts: &Playouts, bomb_worth: f64) -> Self {
        const FIGHTS: u64 = 200;
        /// From this chance up, a win is taken for granted.
        const NEARLY_ALWAYS: f64 = 0.9;

        let mut wins = 0.0;
        let mut total_life = 0.0;
        let mut bombs_thrown = 0.0;
        let mut total_worth = 0.0;
        for fight in 0..FIGHTS {
            let end = playouts.play_plan(plan, state, playouts.dice(fight));
            total_worth += worth_of_ending(state, &end, bomb_worth);
            if end.is_won {
                wins += 1.0;
                total_life += f64::from(end.hero.life);
                bombs_thrown += f64::from(state.hero.bombs - end.hero.bombs);
            }
        }

        let chance = wins / FIGHTS as f64;
        Self {
            chance,
            life: (chance >= NEARLY_ALWAYS).then(|| total_life / wins),
            kept: (total_life - bomb_worth * bombs_thrown) / FIGHTS as f64,
            plan: *plan,
            worth: total_worth / FIGHTS as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    /// A jab kills half the time, and the club that comes on the second turn always does.
    const AT_STAKE: &str = "
hero = 'Monk'
array = ['Ogre']
rules = { magick = false }
[moves]
jab = { hits = 'd2 == 1', damage = 3 }
duck = { guard = 9 }
yawn = {}
club = { damage = 70 }
[creatures]
Monk = { life = 50, moves = ['jab', 'duck'] }
Ogre = { life = 3, moves = ['yawn', 'club'] }";

    #[test]
    fn a_hint_goes_by_the_chance_where_the_fight_is_at_stake() {
        let scenario = Scenario::from_toml(AT_STAKE).unwrap();
        let lineup = scenario.lineup();
        let jab = Strategy::parse("jab", &scenario).unwrap();

        let hints = MoveValue::hints(&lineup, &jab, &lineup.state().unwrap());

        assert_eq!(hints.len(), 2);
        for ((_, value), chance) in hints.iter().zip([0.75, 0.5]) {
            assert_eq!(value.life, None);
            assert!((value.worth - chance).abs() < 0.05, "{}", value.worth);
        }
    }
}
