//! A priority list, parsed and bound to a scenario.

mod comparison;
mod parse;
mod priorities;

use std::fmt;
use std::path::Path;

pub(crate) use comparison::Comparison;
pub(crate) use priorities::{Priorities, Situation};

use crate::input::{InputError, Spot, read_text};
use crate::rules::Move;
use crate::rules::lanes::Lanes;
use crate::rules::turn::last_digit;
use crate::scenario::{Catalogue, Scenario, Stage};

const MAX_RULES: usize = 64;
const MAX_CONDITIONS: usize = 16;

pub(crate) const DEFAULT: &str = "sword if foe_digit >= 5; bomb; boomerang";

/// Named strategies, and their text.
pub(crate) const BUILT_IN: [(&str, &str); 3] = [
    ("default", DEFAULT),
    ("careful", "lettuce if life < 40; bomb if foe_life > 30; sword if foe_digit >= 5; boomerang"),
    (
        "farmer",
        "lettuce if foe == IndustrialRaverMonkey and life < 500000; sword if foe_digit >= 5; bomb if foe == Dragon; boomerang",
    ),
];

/// What a condition looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Life,
    Bombs,
    FoeLife,
    FoeDigit,
    FoeIndex,
    Foe,
}

impl Subject {
    pub const ALL: [Self; 6] = [Self::Life, Self::Bombs, Self::FoeLife, Self::FoeDigit, Self::FoeIndex, Self::Foe];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Life => "life",
            Self::Bombs => "bombs",
            Self::FoeLife => "foe_life",
            Self::FoeDigit => "foe_digit",
            Self::FoeIndex => "foe_index",
            Self::Foe => "foe",
        }
    }
}

/// Lays out what a strategy sees. `kind` is the foe's template id.
#[inline(always)]
pub(crate) fn situation<L: Lanes>(life: L, bombs: L, foe_life: L, index: L, kind: L) -> Situation<L> {
    [life, bombs, foe_life, last_digit(foe_life), index, kind]
}

#[derive(Clone, Copy, Debug)]
struct Condition {
    subject: Subject,
    comparison: Comparison,
    value: i64,
}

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
    compiled: Priorities,
    canonical: String,
}

impl Strategy {
    /// Reads a strategy's text, or a built-in's name such as `farmer`.
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        let built_in = BUILT_IN.iter().find(|(name, _)| text.trim().eq_ignore_ascii_case(name));
        let rules = parse::rules(built_in.map_or(text, |(_, text)| text), &scenario.catalogue)?;
        let canonical = rules.iter().map(|rule| rule.text(&scenario.catalogue)).collect::<Vec<_>>().join("; ");
        Ok(Self { compiled: Priorities::new(&rules, |_| None), rules, canonical })
    }

    /// Reads what `--strategy` takes: as [`Self::parse`], or `@FILE`.
    pub(crate) fn from_argument(argument: &str, scenario: &Scenario) -> Result<Self, InputError> {
        match argument.strip_prefix('@') {
            Some(path) => Self::parse(&read_text(Path::new(path))?, scenario).map_err(|error| error.within(path)),
            None => Self::parse(argument, scenario).map_err(|error| error.within("the strategy")),
        }
    }

    /// The strategy against any foe.
    pub(crate) fn priorities(&self) -> &Priorities {
        &self.compiled
    }

    /// The strategy against one foe.
    pub(crate) fn at_stage(&self, stage: &Stage) -> Priorities {
        Priorities::new(&self.rules, |subject| match subject {
            Subject::FoeIndex => Some(stage.index),
            Subject::Foe => Some(stage.foe.kind.0 as i32),
            _ => None,
        })
    }

    pub(crate) fn choose(&self, situation: &Situation<i32>) -> Move {
        Move::from_code(self.compiled.choose(situation))
    }
}

/// Conditions, written as in a rule, that can be watched for.
pub(crate) struct Trigger(Priorities);

impl Trigger {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        // As a rule, it plays lettuce just when the conditions hold.
        let rules = parse::rules(&format!("{} if {text}", Move::Lettuce), &scenario.catalogue);
        let rules = rules.map_err(|error| error.moved_to(Spot::Unknown).within("the condition"))?;
        Ok(Self(Priorities::new(&rules[..1], |_| None)))
    }

    pub fn holds(&self, situation: &Situation<i32>) -> bool {
        self.0.choose(situation) == Move::Lettuce.code()
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.canonical)
    }
}

impl Rule {
    fn text(&self, catalogue: &Catalogue) -> String {
        let mut text = self.choice.to_string();
        for (index, &Condition { subject, comparison, value }) in self.conditions.iter().enumerate() {
            let value = match subject {
                Subject::Foe => {
                    let key = &catalogue.templates[value as usize].key;
                    if key.chars().all(|c| c.is_alphanumeric() || c == '_') {
                        key.clone()
                    } else {
                        format!("\"{key}\"")
                    }
                }
                _ => value.to_string(),
            };
            let keyword = if index == 0 { "if" } else { "and" };
            text += &format!(" {keyword} {} {} {value}", subject.name(), comparison.symbol());
        }
        text
    }
}
