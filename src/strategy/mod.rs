//! A priority list, parsed and bound to a scenario.

mod condition;
mod dead_rules;
mod parse;
mod pilot;
mod priorities;
mod sensible;
mod variation;

use std::fmt;
use std::path::{Path, PathBuf};

use condition::Condition;
pub(crate) use condition::{Situation, Subject};
pub(crate) use pilot::MoveTable;
pub use pilot::{Pilot, Policy};
pub(crate) use priorities::{Priorities, Seen};
pub(crate) use variation::Vocabulary;

use crate::input::{InputError, Spot, read_text};
use crate::rules::program::Term;
use crate::rules::{Move, Number, Profile};
use crate::scenario::{Lineup, Scenario, Stage};
use crate::text::quoted;
use crate::warnings::Warnings;

const MAX_RULES: usize = 64;
const MAX_CONDITIONS: usize = 16;

/// The name of the strategy that plays when none is given.
pub(crate) const DEFAULT: &str = "default";
const DEFAULT_RULES: &str = "sword if foe_digit >= 5; bomb; boomerang";

/// Named strategies, and their text.
pub(crate) const BUILT_IN: [(&str, &str); 3] = [
    (DEFAULT, DEFAULT_RULES),
    (
        "careful",
        "lettuce if life < 40; bomb if foe_life > 30; sword if foe_digit >= 5; boomerang",
    ),
    (
        "farmer",
        "lettuce if foe == IndustrialRaverMonkey and life < 500000; sword if foe_digit >= 5; bomb if foe == Dragon; boomerang",
    ),
];

#[derive(Clone, Debug)]
struct Rule {
    choice: Move,
    conditions: Vec<Condition>,
}

/// A priority list: each turn plays the first rule whose conditions all hold.
/// It belongs to the scenario that it was parsed for, and displays in a canonical form.
#[derive(Clone, Debug)]
pub struct Strategy {
    rules: Vec<Rule>,
    canonical: String,
    is_built_in: bool,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

impl Strategy {
    /// Reads a strategy's text, or a built-in's name such as `farmer`.
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        Self::parse_for(text, scenario, &scenario.hero.profile, || scenario.lineup())
    }

    /// The default strategy for any fight among a scenario's creatures.
    pub(crate) fn default_for(lineup: &Lineup, scenario: &Scenario) -> Self {
        Self::parse_for(DEFAULT, scenario, &lineup.hero.profile, || lineup.clone())
            .expect("it suits any hero")
    }

    /// As [`Self::parse`], for any hero among the scenario's creatures.
    pub(crate) fn parse_for(
        text: &str,
        scenario: &Scenario,
        hero: &Profile,
        lineup: impl FnOnce() -> Lineup,
    ) -> Result<Self, InputError> {
        let is_named = |name: &str| text.trim().eq_ignore_ascii_case(name);
        let built_in = BUILT_IN
            .iter()
            .find(|(name, rules)| is_named(name) || (text == *rules && hero.has_usual_moves()));
        let mut rules = match built_in {
            Some((DEFAULT, _)) if hero.moves.iter().any(|id| id.is_own()) => {
                sensible::rules(&lineup())
            }
            Some((_, text)) => parse::rules(text, scenario, &Move::ALL)?,
            None => parse::rules(text, scenario, &hero.moves)?,
        };
        rules.retain(|rule| hero.moves.contains(&rule.choice));
        if rules.is_empty() {
            rules.push(Rule {
                choice: scenario.rulebook().fallback(&hero.moves),
                conditions: Vec::new(),
            });
        }
        Ok(Self {
            is_built_in: built_in.is_some(),
            ..Self::of_rules(rules, scenario)
        })
    }

    fn of_rules(rules: Vec<Rule>, scenario: &Scenario) -> Self {
        let canonical = rules
            .iter()
            .map(|rule| rule.text(scenario))
            .collect::<Vec<_>>()
            .join("; ");
        Self {
            rules,
            canonical,
            is_built_in: false,
            file: None,
        }
    }

    /// Reads what `--strategy` takes: as [`Self::parse`], or `@FILE`.
    pub(crate) fn from_argument(
        argument: &str,
        scenario: &Scenario,
        warnings: &Warnings,
    ) -> Result<Self, InputError> {
        if let (text, Some(path)) = Self::text_of(argument, warnings)? {
            let strategy =
                Self::parse(&text, scenario).map_err(|error| error.within(path.display()))?;
            return Ok(Self {
                file: Some(path),
                ..strategy
            });
        }
        Self::parse(argument, scenario).map_err(|error| {
            let path = Path::new(argument);
            let is_file =
                path.is_file() || (path.extension().is_some() && !argument.contains([' ', ';']));
            let hint = || {
                format!(
                    "{} looks like a file; to read rules from it, write @{argument}",
                    quoted(argument)
                )
            };
            if is_file {
                InputError::new(hint())
            } else {
                error
            }
            .within("the strategy")
        })
    }

    /// The argument itself, or for `@FILE` the file's text and its path.
    pub(crate) fn text_of(
        argument: &str,
        warnings: &Warnings,
    ) -> Result<(String, Option<PathBuf>), InputError> {
        let Some(path) = argument.strip_prefix('@') else {
            return Ok((argument.into(), None));
        };
        Ok((read_text(Path::new(path), warnings)?, Some(path.into())))
    }

    /// Whether the hero's bombs can change what it plays.
    pub(crate) fn heeds_bombs(&self) -> bool {
        self.names(Move::Bomb)
            || self
                .conditions()
                .any(|condition| condition.subject == Subject::Bombs)
    }

    pub(crate) fn names(&self, choice: Move) -> bool {
        self.rules.iter().any(|rule| rule.choice == choice)
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.rules.iter().flat_map(|rule| &rule.conditions)
    }

    /// Which of its conditions hold of a foe's place in the array. Foes that agree in this are played alike.
    pub(crate) fn view_of_index(&self, index: i32) -> Vec<bool> {
        let on_index = self
            .conditions()
            .filter(|condition| condition.subject == Subject::FoeIndex);
        on_index
            .map(|condition| condition.comparison.holds(index.into(), condition.value))
            .collect()
    }

    /// The values of hero life at which its choice may change.
    pub(crate) fn life_thresholds(&self, hero_start_life: i32) -> impl Iterator<Item = i64> {
        let on_life = self
            .conditions()
            .filter(|condition| condition.subject == Subject::Life);
        let values =
            on_life.map(move |condition| condition.in_whole_numbers([hero_start_life, 0]).value);
        values.flat_map(|value| [value, value.saturating_add(1)])
    }

    /// The strategy against any foe of a classic fight, unless it must know the life that each foe starts with.
    pub(crate) fn against_any_foe(&self, hero_start_life: i32) -> Option<Priorities> {
        let is_general = !self
            .conditions()
            .any(|condition| condition.is_share && condition.subject == Subject::FoeLife);
        is_general.then(|| Priorities::new(&self.rules, [hero_start_life, 0], None))
    }

    /// The strategy against one foe of a classic fight.
    pub(crate) fn at_stage(&self, stage: &Stage) -> Priorities {
        Priorities::new(
            &self.rules,
            [stage.hero_start_life, stage.foe.start_life],
            Some(stage),
        )
    }

    /// Each rule's move with the lanes that it fits, and last the move for any that none fits.
    pub(crate) fn fits<N: Number>(
        &self,
        situation: &Situation<N>,
    ) -> impl Iterator<Item = (Move, N::Mask)> {
        let all = situation.hero.life.everywhere(true);
        let fit = move |rule: &Rule| {
            (
                rule.choice,
                rule.tests()
                    .fold(all, |fits, test| fits & test.holds(situation)),
            )
        };
        let fallback =
            std::iter::once_with(move || (situation.rulebook.fallback(situation.hero_moves), all));
        self.rules.iter().map(fit).chain(fallback)
    }

    /// Each move that the hero may play, with the lanes in which it does.
    pub(crate) fn plays<'g>(&self, situation: &Situation<Term<'g>>) -> Vec<(Move, Term<'g>)> {
        let lanes = situation.hero.life;
        let mut playing: Vec<_> = situation
            .hero_moves
            .iter()
            .map(|&id| (id, lanes.everywhere(false)))
            .collect();
        let mut undecided = lanes.everywhere(true);
        for (choice, fits) in self.fits(situation) {
            for (_, mask) in playing.iter_mut().filter(|(id, _)| *id == choice) {
                *mask = *mask | (undecided & fits);
            }
            undecided = undecided & lanes.not(fits);
        }
        playing.retain(|(_, mask)| mask.value() != Some(0));
        playing
    }

    pub(crate) fn choose(&self, situation: &Situation<i32>) -> Move {
        self.first_fit(situation).1
    }

    /// The rule that is played, by its place, and its move. The place after the last means that none fits.
    pub(crate) fn first_fit(&self, situation: &Situation<i32>) -> (usize, Move) {
        let first = self
            .fits(situation)
            .enumerate()
            .find(|&(_, (_, fits))| fits);
        first.map_or(
            (self.rules.len(), Move::Boomerang),
            |(place, (choice, _))| (place, choice),
        )
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.is_built_in
    }
}

/// Conditions, written as in a rule, that can be watched for.
pub(crate) struct Trigger(Vec<Condition>);

impl Trigger {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        let rules = parse::rules(
            &format!("{} if {text}", Move::Lettuce),
            scenario,
            &Move::ALL,
        );
        let rules = rules.map_err(|error| error.moved_to(Spot::Unknown).within("the condition"))?;
        Ok(Self(
            rules
                .into_iter()
                .take(1)
                .flat_map(|rule| rule.conditions)
                .collect(),
        ))
    }

    pub fn holds(&self, situation: &Situation<i32>) -> bool {
        self.0.iter().all(|condition| condition.holds(situation))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.canonical)
    }
}

impl Rule {
    /// All that must hold for it to fit: its conditions, and that its move can be paid for.
    fn tests(&self) -> impl Iterator<Item = Condition> {
        self.conditions
            .iter()
            .copied()
            .chain([Condition::affords(self.choice)])
    }

    fn text(&self, scenario: &Scenario) -> String {
        let conditions: Vec<String> = self
            .conditions
            .iter()
            .map(|condition| condition.text(scenario))
            .collect();
        let keyword = if conditions.is_empty() { "" } else { " if " };
        format!(
            "{}{keyword}{}",
            scenario.rulebook().rule(self.choice).key,
            conditions.join(" and ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rulebook;
    use crate::scenario::reserved::meaning;

    #[test]
    fn no_file_can_define_a_word_that_a_strategy_has() {
        let conditions: Vec<String> = Subject::all(&Rulebook::classic())
            .map(|(_, name)| name)
            .collect();
        for word in conditions
            .iter()
            .map(String::as_str)
            .chain(BUILT_IN.map(|(name, _)| name))
        {
            assert!(meaning(word).is_some(), "{word}");
        }
    }
}
