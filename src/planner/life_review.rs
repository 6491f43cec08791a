//! A short fight that was never in doubt, looked back on for the life that it cost.

use super::move_value::MoveValue;
use super::review::move_name;
use crate::progress::Progress;
use crate::rules::{Move, Rulebook};
use crate::scenario::{Lineup, State};
use crate::text::grouped;

/// A longer fight isn't looked back on.
const MAX_TURNS: usize = 24;
/// In life. Rough plans differ by less even where the moves don't.
const MIN_WASTE: f64 = 3.0;

/// A fight, compared with a good plan.
pub(crate) struct LifeReview {
    planned_life: f64,
    worst: Option<WastefulMove>,
}

/// A choice that cost life.
struct WastefulMove {
    turn: u64,
    played: Move,
    better: Move,
    life: f64,
}

impl LifeReview {
    /// `steps` are each state after `first_turn` turns, and the move made in it. The review is
    /// `None` unless a plan nearly always wins.
    pub fn of(
        lineup: &Lineup,
        first_turn: u64,
        steps: &[(State, Move)],
        progress: &Progress,
    ) -> Option<Self> {
        if steps.len() > MAX_TURNS {
            return None;
        }

        let mut planned_life = None;
        let mut wastes = Vec::new();
        for (turn, (state, played)) in (first_turn + 1..).zip(steps) {
            if progress.is_cancelled() {
                break;
            }
            let values = MoveValue::by_life(lineup, state);
            let (better, best) = values
                .iter()
                .max_by(|(_, a), (_, b)| a.worth.total_cmp(&b.worth))?;
            if planned_life.is_none() {
                planned_life = Some(best.life?);
            }

            // A move that put the fight at stake is for the review of chances to tell of.
            if let Some((_, own)) = values.iter().find(|(choice, _)| choice == played)
                && own.life.is_some()
            {
                wastes.push(WastefulMove {
                    turn,
                    played: *played,
                    better: *better,
                    life: best.worth - own.worth,
                });
            }
        }

        wastes.retain(|waste| waste.life >= MIN_WASTE);
        Some(Self {
            planned_life: planned_life?,
            worst: wastes.into_iter().max_by(|a, b| a.life.total_cmp(&b.life)),
        })
    }

    pub fn verdict(&self, rulebook: &Rulebook) -> String {
        let plan = format!("A good plan ends with about {:.0} life.", self.planned_life);
        let Some(worst) = &self.worst else {
            return plan;
        };
        format!(
            "{plan} On turn {}, {} was worth about {:.0} more than {}.",
            grouped(worst.turn),
            move_name(rulebook, worst.better),
            worst.life,
            move_name(rulebook, worst.played)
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

    fn verdict(text: &str, moves: &[&str]) -> Option<String> {
        let scenario = Scenario::from_toml(text).unwrap();
        let mut world = World::new();
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });

        let mut steps = Vec::new();
        for key in moves {
            let choice = scenario.move_id(key).unwrap();
            steps.push((world.state(), choice));
            world.play(choice).unwrap();
        }

        let review = LifeReview::of(&scenario.lineup(), 0, &steps, &Progress::default())?;
        Some(review.verdict(scenario.rulebook()))
    }

    #[test]
    fn a_sure_win_names_the_turn_that_cost_life() {
        assert_eq!(
            verdict(DRILL, &["jab", "duck", "jab", "jab"]).unwrap(),
            "A good plan ends with about 50 life."
        );
        assert_eq!(
            verdict(DRILL, &["jab", "jab", "jab"]).unwrap(),
            "A good plan ends with about 50 life. On turn 2, duck was worth about 7 more than jab."
        );
    }

    #[test]
    fn a_fight_that_no_plan_wins_has_none() {
        let deadly = DRILL.replace("damage = 7", "damage = 70");
        assert_eq!(verdict(&deadly, &["jab", "jab"]), None);
    }
}
