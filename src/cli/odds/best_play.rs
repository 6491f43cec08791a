//! Best play in words, with a map of its move against the first foe by the life of each.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::first_turn::{mark, mark_and_key};
use crate::cli::output::{table, titles};
use crate::odds::Solution;
use crate::rules::Vitals;
use crate::scenario::{Lineup, Scenario, State};
use crate::text::{grouped, plural, shortened};

const MAP_ROWS: i64 = 12;
const MAP_COLUMNS: i32 = 60;
/// The map's mark where no move is known to win.
const BLANK: char = '.';

pub fn best_play_text(solution: &Solution, scenario: &Scenario, lineup: &Lineup) -> String {
    let chance = solution.chance();
    let (start, first_move) = match lineup.state().zip(solution.best_move()) {
        Some(opening) if chance.lower > 0.0 => opening,
        _ if chance.upper == 0.0 => return "\nNo line of play was found that wins.\n".into(),
        _ => return "\nThe solver could neither prove a win possible nor rule one out.\n".into(),
    };

    let key = shortened(&lineup.rulebook.rule(first_move).key, 40);
    let mut text = format!("\nBest play opens with {key}.\n");
    if let Some(farmed) = solution.farmed_foe() {
        text += &format!(
            "Lettuce out-heals {}, so any amount of life can be farmed there; the figure is the limit.\n",
            foe_name(scenario, farmed.index)
        );
    }

    let map = BestMoveMap {
        solution,
        scenario,
        lineup,
        start,
    };
    if map.is_worth_showing() {
        text += &[map.caption(), map.rows(), map.legend()].concat();
    }
    text
}

/// `place` counts from 1.
fn foe_name(scenario: &Scenario, place: i32) -> String {
    let foe = scenario.foes().nth(place as usize - 1);
    shortened(&foe.expect("the solver met this foe").name, 40)
}

struct BestMoveMap<'a> {
    solution: &'a Solution,
    scenario: &'a Scenario,
    lineup: &'a Lineup,
    start: State,
}

impl BestMoveMap<'_> {
    /// Where a turn changes more than the lives, few states are like the first, and a map would be blank.
    fn is_worth_showing(&self) -> bool {
        let marks = self.marks(self.start.hero.life);
        let blanks = marks.matches(BLANK).count();
        !self.lineup.rulebook.rule_set.has_move_lists || 2 * blanks < marks.len()
    }

    fn caption(&self) -> String {
        let all_else = if self.lineup.rulebook.rule_set.has_move_lists {
            "all else as at the start".into()
        } else {
            plural(self.start.hero.bombs, "bomb")
        };
        let foe_lives = self.foe_lives();
        format!(
            "\nAgainst {} with {all_else}, for its life from {} to {}\n",
            foe_name(self.scenario, 1),
            grouped(foe_lives.start()),
            grouped(foe_lives.end())
        )
    }

    fn rows(&self) -> String {
        let mut rows = vec![titles(["hero life"])];
        for life in self.hero_lives() {
            rows.push(vec![grouped(life), self.marks(life)]);
        }
        let last_digits = self.foe_lives().map(|life| (life % 10).to_string());
        rows.push(vec!["last digit".into(), last_digits.collect()]);
        table("><", &rows)
    }

    fn legend(&self) -> String {
        let mut legend = String::from("  ");
        for &choice in self.scenario.hero_moves() {
            legend += &format!("{}   ", mark_and_key(choice, self.lineup));
        }
        let blank_means = if self.lineup.plays_as_classic() {
            "no win found"
        } else {
            "no win found, or never reached"
        };
        format!("{legend}{BLANK} {blank_means}\n")
    }

    fn foe_lives(&self) -> RangeInclusive<i32> {
        let full = self.start.foe.life;
        (full - MAP_COLUMNS + 1).max(1)..=full
    }

    /// Even steps down from what a little healing could reach, and the life that the hero has.
    fn hero_lives(&self) -> Vec<i32> {
        let hero = self.start.hero;
        let healing = i64::from(hero.life.max(60)).min(2 * i64::from(hero.charisma));
        let highest = (i64::from(hero.life) + healing).min(hero.max_life.into());

        let steps = (1..=MAP_ROWS).map(|row| (highest * row / MAP_ROWS).max(1) as i32);
        let mut lives: Vec<i32> = steps.chain([hero.life]).collect();
        lives.sort_unstable_by_key(|&life| Reverse(life));
        lives.dedup();
        lives
    }

    fn marks(&self, hero_life: i32) -> String {
        let foe_lives = self.foe_lives();
        foe_lives
            .map(|foe_life| self.mark_at(hero_life, foe_life))
            .collect()
    }

    fn mark_at(&self, hero_life: i32, foe_life: i32) -> char {
        let state = State {
            hero: Vitals {
                life: hero_life,
                ..self.start.hero
            },
            foe: Vitals {
                life: foe_life,
                ..self.start.foe
            },
            ..self.start
        };
        match self.solution.choice(&state) {
            Some(choice) if self.solution.chance_at(&state).lower > 0.0 => {
                mark(choice, self.lineup)
            }
            _ => BLANK,
        }
    }
}
