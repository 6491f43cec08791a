//! A priority list, parsed and bound to a scenario.

mod comparison;
mod dead_rules;
mod parse;
mod priorities;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use comparison::Comparison;
pub(crate) use priorities::{Priorities, Situation};

use crate::input::{InputError, Spot, read_text};
use crate::rules::Move;
use crate::rules::lanes::Lanes;
use crate::rules::turn::last_digit;
use crate::scenario::{Scenario, Stage};
use crate::text::quoted;
use crate::warnings::Warnings;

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
    is_built_in: bool,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

impl Strategy {
    /// Reads a strategy's text, or a built-in's name such as `farmer`.
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        let built_in = BUILT_IN.iter().find(|(name, rules)| text.trim().eq_ignore_ascii_case(name) || text == *rules);
        let rules = parse::rules(built_in.map_or(text, |(_, text)| text), &scenario.catalogue)?;
        let canonical = rules.iter().map(|rule| rule.text(scenario)).collect::<Vec<_>>().join("; ");
        Ok(Self {
            compiled: Priorities::new(&rules, |_| None),
            rules,
            canonical,
            is_built_in: built_in.is_some(),
            file: None,
        })
    }

    /// Reads what `--strategy` takes: as [`Self::parse`], or `@FILE`.
    pub(crate) fn from_argument(argument: &str, scenario: &Scenario, warnings: &Warnings) -> Result<Self, InputError> {
        if let Some(path) = argument.strip_prefix('@') {
            let strategy = Self::parse(&read_text(Path::new(path), warnings)?, scenario);
            return Ok(Self { file: Some(path.into()), ..strategy.map_err(|error| error.within(path))? });
        }
        Self::parse(argument, scenario).map_err(|error| {
            let path = Path::new(argument);
            let is_file = path.is_file() || (path.extension().is_some() && !argument.contains([' ', ';']));
            let hint = || format!("{} looks like a file; to read rules from it, write @{argument}", quoted(argument));
            if is_file { InputError::new(hint()) } else { error }.within("the strategy")
        })
    }

    /// Whether the hero's bombs can change what it plays.
    pub(crate) fn heeds_bombs(&self) -> bool {
        self.rules.iter().flat_map(Rule::tests).any(|condition| condition.subject == Subject::Bombs)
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
    /// All that must hold for it to fit: its conditions, and that its move can be paid for.
    fn tests(&self) -> impl Iterator<Item = Condition> {
        let has_bomb = Condition { subject: Subject::Bombs, comparison: Comparison::More, value: 0 };
        self.conditions.iter().copied().chain((self.choice == Move::Bomb).then_some(has_bomb))
    }

    fn text(&self, scenario: &Scenario) -> String {
        let conditions: Vec<String> = self.conditions.iter().map(|condition| condition.text(scenario)).collect();
        let keyword = if conditions.is_empty() { "" } else { " if " };
        format!("{}{keyword}{}", self.choice, conditions.join(" and "))
    }
}

impl Condition {
    fn text(&self, scenario: &Scenario) -> String {
        let value = match self.subject {
            Subject::Foe => {
                let key = &scenario.catalogue.templates[self.value as usize].key;
                if key.chars().all(|c| c.is_alphanumeric() || c == '_') { key.clone() } else { format!("\"{key}\"") }
            }
            _ => self.value.to_string(),
        };
        format!("{} {} {value}", self.subject.name(), self.comparison.symbol())
    }
}
