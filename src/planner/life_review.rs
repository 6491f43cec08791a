//! A fight of a run, looked back on for the life that each choice cost. A defeat counts as no life left.

use super::move_value::{BOMB_WORTH, MoveValue};
use super::review::{PlayedFight, move_name};
use crate::progress::Progress;
use crate::rules::{Move, Rulebook, Stats};
use crate::scenario::Lineup;
use crate::text::grouped;

/// Of a longer fight, only so many last turns are looked back on.
const MAX_TURNS: usize = 30;
/// In life. Rough plans differ by less even where the moves don't.
const MIN_WASTE: f64 = 3.0;
/// A change in the chance to win that is worth a word.
const MIN_RISK: f64 = 0.1;
const WASTES_KEPT: usize = 2;

/// A fight, compared with a good plan. Every figure is in life, with the bombs thrown taken off it.
pub(crate) struct LifeReview {
    /// What a good plan would keep after so many turns, and last what was kept.
    pub kept: Vec<(u64, f64)>,
    /// The costliest first.
    pub wastes: Vec<WastefulMove>,
    /// Of all the choices.
    cost: f64,
    /// Whether any figure has a bomb taken off it.
    counts_bombs: bool,
}

/// A choice that cost life.
pub(crate) struct WastefulMove {
    pub turn: u64,
    /// What a good plan would have kept instead.
    pub kept: f64,
    played: Move,
    better: Move,
    life: f64,
    /// What it took from the chance to win.
    risk: f64,
}

impl LifeReview {
    /// `end` is the hero's stats as the fight ended. A bomb is worth keeping only `for_later`.
    pub fn of(
        lineup: &Lineup,
        fight: PlayedFight,
        end: Stats,
        for_later: bool,
        progress: &Progress,
    ) -> Self {
        let skipped = fight.steps.len().saturating_sub(MAX_TURNS);
        let first_bombs = fight
            .steps
            .get(skipped)
            .map_or(end.bombs, |(state, _)| state.hero.bombs);
        let bomb_worth = if for_later { BOMB_WORTH } else { 0.0 };
        let spent_with = |bombs_left: i32| bomb_worth * f64::from(first_bombs - bombs_left);

        let life_left = if fight.is_won {
            f64::from(end.life)
        } else {
            0.0
        };
        let last_turn = fight.first_turn + fight.steps.len() as u64;
        let mut kept = vec![(last_turn, (life_left - spent_with(end.bombs)).max(0.0))];
        let mut wastes = Vec::new();
        // From the end back, so that each turn can borrow the plan that was found for the next.
        let mut sequel = None;
        for (index, (state, played)) in fight.steps.iter().enumerate().skip(skipped).rev() {
            if progress.is_cancelled() {
                break;
            }
            let values = MoveValue::by_life(lineup, state, bomb_worth, sequel);
            let Some(&(better, best)) = values
                .iter()
                .max_by(|(_, a), (_, b)| a.worth.total_cmp(&b.worth))
            else {
                continue;
            };
            sequel = Some(best.plan);
            let turns_before = fight.first_turn + index as u64;
            let planned = (best.kept - spent_with(state.hero.bombs)).max(0.0);
            let (_, planned_after) = kept[kept.len() - 1];
            kept.push((turns_before, planned));

            // A rough search may blame a sound move, so no more is charged than was really gone after it.
            if let Some((_, own)) = values.iter().find(|(choice, _)| choice == played)
                && let life = (best.kept - own.kept).min(planned - planned_after)
                && life >= MIN_WASTE
            {
                wastes.push(WastefulMove {
                    turn: turns_before + 1,
                    kept: planned,
                    played: *played,
                    better,
                    life,
                    risk: best.chance - own.chance,
                });
            }
        }
        kept.reverse();

        let cost = wastes.iter().fold(0.0, |total, waste| total + waste.life);
        wastes.sort_by(|a, b| b.life.total_cmp(&a.life));
        wastes.truncate(WASTES_KEPT);
        Self {
            kept,
            wastes,
            cost,
            counts_bombs: for_later
                && first_bombs > 0
                && lineup.hero.profile.moves.contains(&Move::Bomb),
        }
    }

    /// The plan, less the choices' cost, and with the rest, makes what was kept. A plan is a fixed list of
    /// moves, so a player who answers the dice can beat it without any luck.
    pub fn verdict(&self) -> String {
        let (_, planned) = self.kept[0];
        let (_, kept) = self.kept[self.kept.len() - 1];
        let [planned, kept, cost] = [planned, kept, self.cost].map(|life| life.round() as i64);
        if planned == 0 && kept == 0 && cost == 0 {
            return "No plan that was tried gets through this fight from where you began it."
                .into();
        }

        let bombs = if self.counts_bombs {
            format!(", counting a bomb as {BOMB_WORTH}")
        } else {
            String::new()
        };
        let cost_words = match cost {
            0 => "nothing".into(),
            cost => format!("about {}", grouped(cost)),
        };
        let luck = match kept - planned + cost {
            0 => "came out even".into(),
            luck @ 1.. => format!("gave {}", grouped(luck)),
            luck => format!("took {}", grouped(-luck)),
        };
        let [planned, kept] = [planned, kept].map(grouped);
        format!(
            "A good plan keeps about {planned} life, and you kept {kept}{bombs}. Your choices cost {cost_words}. The dice, and your answers to them, {luck}."
        )
    }
}

impl WastefulMove {
    pub fn text(&self, rulebook: &Rulebook) -> String {
        let risk = if self.risk >= MIN_RISK {
            format!(", {:.0}% of a win", self.risk * 100.0)
        } else {
            String::new()
        };
        format!(
            "Turn {}: {} cost {:.0} life{risk}; {} was better",
            grouped(self.turn),
            move_name(rulebook, self.played),
            self.life,
            move_name(rulebook, self.better)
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

    /// The verdict, and then each waste.
    fn review(text: &str, moves: &[&str]) -> Vec<String> {
        let scenario = Scenario::from_toml(text).unwrap();
        let mut world = World::new();
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });

        let mut steps = Vec::new();
        for key in moves {
            let choice = scenario.move_id(key).unwrap();
            steps.push((world.state(), choice));
            world.play(choice).unwrap();
        }

        let end = world.status().hero_stats;
        let fight = PlayedFight {
            first_turn: 0,
            steps: &steps,
            is_won: end.life > 0,
        };
        let review = LifeReview::of(&scenario.lineup(), fight, end, true, &Progress::default());
        let wastes = review
            .wastes
            .iter()
            .map(|waste| waste.text(scenario.rulebook()));
        std::iter::once(review.verdict()).chain(wastes).collect()
    }

    #[test]
    fn a_sure_win_names_the_turn_that_cost_life() {
        assert_eq!(
            review(DRILL, &["jab", "duck", "jab", "duck", "jab"]),
            [
                "A good plan keeps about 50 life, and you kept 50. Your choices cost nothing. The dice, and your answers to them, came out even."
            ]
        );
        assert_eq!(
            review(DRILL, &["jab", "jab", "jab"])[1],
            "Turn 2: jab cost 7 life; duck was better"
        );
    }

    #[test]
    fn a_defeat_costs_all_the_life_that_could_have_been_kept() {
        let frail = DRILL.replace("life = 50", "life = 6");
        assert_eq!(
            review(&frail, &["jab", "jab"]),
            [
                "A good plan keeps about 6 life, and you kept 0. Your choices cost about 6. The dice, and your answers to them, came out even.",
                "Turn 2: jab cost 6 life, 100% of a win; duck was better"
            ]
        );

        let hopeless = DRILL.replace("damage = 7", "damage = 70");
        assert!(review(&hopeless, &["jab", "jab"])[0].starts_with("No plan"));
    }

    #[test]
    fn a_bomb_is_not_advised_for_a_fight_that_is_won_without_it() {
        let armed = DRILL.replace(
            "moves = ['jab', 'duck']",
            "strength = 1, bombs = 1, moves = ['jab', 'duck', 'bomb']",
        );
        assert_eq!(
            review(&armed, &["jab", "duck", "jab", "duck", "jab"]).len(),
            1
        );
        assert!(review(&armed, &["bomb"])[1].starts_with("Turn 1: bomb cost 10 life"));
    }
}
