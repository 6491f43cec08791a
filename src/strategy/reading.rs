//! From what a user gives to a strategy: rules, a built-in's name, or a file.

use std::path::{Path, PathBuf};

use super::built_in::{BUILT_IN, DEFAULT};
use super::default_rules::default_rules;
use super::list::Strategy;
use super::parse::parse_rules;
use super::rule::Rule;
use crate::input::{InputError, read_text};
use crate::platform::files;
use crate::rules::{Move, Profile};
use crate::scenario::{Lineup, Scenario};
use crate::text::quoted;
use crate::warnings::Warnings;

impl Strategy {
    /// Reads a strategy's text, or a built-in's name such as `farmer`.
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        Self::parse_for(text, scenario, &scenario.hero.profile, || scenario.lineup())
    }

    /// The default strategy for any fight among a scenario's creatures.
    pub(crate) fn default_for(lineup: &Lineup, scenario: &Scenario) -> Self {
        Self::parse_for(DEFAULT, scenario, &lineup.hero.profile, || lineup.clone())
            .expect("the default suits any hero")
    }

    /// As [`Self::parse`], for any hero among the scenario's creatures. `lineup` is asked for only
    /// if the default has to be worked out.
    pub(crate) fn parse_for(
        text: &str,
        scenario: &Scenario,
        hero: &Profile,
        lineup: impl FnOnce() -> Lineup,
    ) -> Result<Self, InputError> {
        let built_in = BUILT_IN.into_iter().find(|&(name, rules)| {
            let is_named = text.trim().eq_ignore_ascii_case(name);
            let is_spelt_out = text == rules && hero.has_usual_moves();
            is_named || is_spelt_out
        });
        let has_own_moves = hero.moves.iter().any(|choice| choice.is_own());
        let mut rules = match built_in {
            Some((DEFAULT, _)) if has_own_moves => default_rules(&lineup()),
            Some((_, rules)) => parse_rules(rules, scenario, &Move::ALL)?,
            None => parse_rules(text, scenario, &hero.moves)?,
        };

        // A built-in skips the moves that this hero lacks.
        rules.retain(|rule| hero.moves.contains(&rule.choice));
        if rules.is_empty() {
            rules.push(Rule::always(scenario.rulebook().fallback(&hero.moves)));
        }

        let mut strategy = Self::of_rules(rules, scenario);
        strategy.is_built_in = built_in.is_some();
        Ok(strategy)
    }

    /// Reads what `--strategy` takes: as [`Self::parse`], or `@FILE`.
    pub(crate) fn from_argument(
        argument: &str,
        scenario: &Scenario,
        warnings: &Warnings,
    ) -> Result<Self, InputError> {
        let (text, file) = Self::text_of(argument, warnings)?;
        match (Self::parse(&text, scenario), file) {
            (Ok(mut strategy), file) => {
                strategy.file = file;
                Ok(strategy)
            }
            (Err(error), Some(path)) => Err(error.within(path.display())),
            (Err(_), None) if looks_like_file(argument) => {
                let hint = format!(
                    "{} looks like a file; to read rules from it, write @{argument}",
                    quoted(argument)
                );
                Err(InputError::new(hint).within("the strategy"))
            }
            (Err(error), None) => Err(error.within("the strategy")),
        }
    }

    /// The argument itself, or for `@FILE` the file's text and its path.
    pub(crate) fn text_of(
        argument: &str,
        warnings: &Warnings,
    ) -> Result<(String, Option<PathBuf>), InputError> {
        let Some(path) = argument.strip_prefix('@') else {
            return Ok((argument.into(), None));
        };
        let text = read_text(Path::new(path), warnings)?;
        Ok((text, Some(path.into())))
    }
}

fn looks_like_file(argument: &str) -> bool {
    let path = Path::new(argument);
    let is_one_word = !argument.contains([' ', ';']);
    files::is_file(path) || (is_one_word && path.extension().is_some())
}
