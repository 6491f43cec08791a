//! A strategy, and how it chooses a move.

use std::fmt;
use std::path::PathBuf;

use super::condition::Condition;
use super::priorities::Priorities;
use super::rule::Rule;
use super::situation::{ConditionSubject, Situation};
use crate::rules::program::Term;
use crate::rules::{Move, Number};
use crate::scenario::{Scenario, Stage};

/// A priority list: each turn plays the first rule whose conditions all hold.
/// It belongs to the scenario that it was parsed for, and displays in a canonical form.
#[derive(Clone, Debug)]
pub struct Strategy {
    pub(super) rules: Vec<Rule>,
    canonical_text: String,
    pub(super) is_built_in: bool,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

impl Strategy {
    pub(super) fn of_rules(rules: Vec<Rule>, scenario: &Scenario) -> Self {
        let lines: Vec<String> = rules.iter().map(|rule| rule.text(scenario)).collect();
        Self {
            rules,
            canonical_text: lines.join("; "),
            is_built_in: false,
            file: None,
        }
    }

    pub(crate) fn choose(&self, situation: &Situation<i32>) -> Move {
        let (_, choice) = self.first_fit(situation);
        choice
    }

    /// The rule that is played, by its place, and its move. The place after the last means that
    /// none fits.
    pub(crate) fn first_fit(&self, situation: &Situation<i32>) -> (usize, Move) {
        self.fits(situation)
            .enumerate()
            .find_map(|(place, (choice, fits))| fits.then_some((place, choice)))
            .expect("the fallback always fits")
    }

    /// Each rule's move with the lanes that it fits, and last the move for any that none fits.
    pub(crate) fn fits<N: Number>(
        &self,
        situation: &Situation<N>,
    ) -> impl Iterator<Item = (Move, N::Mask)> {
        let all_lanes = situation.hero.life.everywhere(true);
        let of_rules = self.rules.iter().map(move |rule| {
            let mut fits = all_lanes;
            for condition in rule.requirements() {
                fits = fits & condition.holds(situation);
            }
            (rule.choice, fits)
        });
        let fallback = move || (situation.rulebook.fallback(situation.hero_moves), all_lanes);
        of_rules.chain(std::iter::once_with(fallback))
    }

    /// Those moves alone.
    pub(crate) fn moves_by_rule(&self, scenario: &Scenario) -> impl Iterator<Item = Move> {
        let fallback = scenario.rulebook().fallback(scenario.hero_moves());
        self.rules.iter().map(|rule| rule.choice).chain([fallback])
    }

    /// Each of the hero's moves, with the lanes in which it is played.
    ///
    /// An attack that falls short of the nearest enemy is passed over. If no rule fits out of
    /// contact, the hero plays the first of its attacks that reaches.
    pub(crate) fn choices<N: Number>(&self, situation: &Situation<N>) -> Vec<(Move, N::Mask)> {
        let Situation {
            rulebook,
            hero_moves,
            distance,
            ..
        } = *situation;
        let is_within = |range: u32| distance.below(distance.splat(range as i32 + 1));
        let reaches = |choice: Move| {
            if rulebook.is_attack(choice) {
                is_within(rulebook.rule(choice).range)
            } else {
                distance.everywhere(true)
            }
        };
        let by_rules = self.fits(situation).take(self.rules.len());
        let in_contact = (rulebook.fallback(hero_moves), is_within(1));
        let attacks = hero_moves
            .iter()
            .filter(|&&choice| rulebook.is_attack(choice));
        let at_a_distance =
            attacks.map(|&choice| (choice, Condition::has_uses_of(choice).holds(situation)));

        let nowhere = distance.everywhere(false);
        let mut choices: Vec<_> = hero_moves.iter().map(|&choice| (choice, nowhere)).collect();
        let mut undecided = distance.everywhere(true);
        for (choice, fits) in by_rules.chain([in_contact]).chain(at_a_distance) {
            let fits = fits & reaches(choice);
            for (hero_move, mask) in &mut choices {
                if *hero_move == choice {
                    *mask = *mask | (undecided & fits);
                }
            }
            undecided = undecided & distance.not(fits);
        }
        choices
    }

    /// Those of its choices that may be played.
    pub(crate) fn plays<'g>(&self, situation: &Situation<Term<'g>>) -> Vec<(Move, Term<'g>)> {
        let mut playing = self.choices(situation);
        playing.retain(|(_, mask)| mask.value() != Some(0));
        playing
    }

    /// Compiled for one foe of a classic fight.
    pub(crate) fn at_stage(&self, stage: &Stage) -> Priorities {
        let start_lives = [stage.hero_start_life, stage.foe.start_life];
        Priorities::new(&self.rules, start_lives, Some(stage))
    }

    /// Compiled for any foe of a classic fight, unless it must know the life that each starts with.
    pub(crate) fn against_any_foe(&self, hero_start_life: i32) -> Option<Priorities> {
        let mut on_foe_life = self.conditions_on(ConditionSubject::FoeLife);
        if on_foe_life.any(|condition| condition.is_share) {
            return None;
        }
        Some(Priorities::new(&self.rules, [hero_start_life, 0], None))
    }

    /// Whether any rule plays this move.
    pub(crate) fn names(&self, choice: Move) -> bool {
        self.rules.iter().any(|rule| rule.choice == choice)
    }

    /// Whether the hero's bombs can change what it plays.
    pub(crate) fn heeds_bombs(&self) -> bool {
        self.names(Move::Bomb) || self.conditions_on(ConditionSubject::Bombs).next().is_some()
    }

    /// Which of its conditions hold of a foe's place in the array. Foes that agree in this are
    /// played alike.
    pub(crate) fn view_of_index(&self, index: i32) -> Vec<bool> {
        self.conditions_on(ConditionSubject::FoeIndex)
            .map(|condition| condition.holds_of(index))
            .collect()
    }

    /// The values of hero life at which its choice may change.
    pub(crate) fn life_thresholds(&self, hero_start_life: i32) -> impl Iterator<Item = i64> {
        self.conditions_on(ConditionSubject::Life)
            .map(move |condition| condition.in_whole_numbers([hero_start_life, 0]).value)
            .flat_map(|life| [life, life.saturating_add(1)])
    }

    /// The numbers that its conditions compare `distance` with.
    pub(crate) fn distance_thresholds(&self) -> impl Iterator<Item = i64> {
        self.conditions_on(ConditionSubject::Distance)
            .map(|condition| condition.value)
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// Its rules and their conditions, counted together.
    pub(crate) fn size(&self) -> usize {
        self.rules
            .iter()
            .map(|rule| 1 + rule.conditions.len())
            .sum()
    }

    /// The text of each rule.
    pub(crate) fn lines(&self, scenario: &Scenario) -> impl Iterator<Item = String> {
        self.rules.iter().map(|rule| rule.text(scenario))
    }

    fn conditions_on(&self, subject: ConditionSubject) -> impl Iterator<Item = &Condition> {
        self.rules
            .iter()
            .flat_map(|rule| &rule.conditions)
            .filter(move |condition| condition.subject == subject)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.canonical_text)
    }
}
