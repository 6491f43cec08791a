//! One stat or trait, named from outside the file: `Dragon.life`, and `Dragon.life=900`.

use std::fmt;

use super::blueprint::{Blueprint, FormulaText, Key};
use super::{Scenario, limits, own_rules};
use crate::input::{InputError, folded, unknown, whole_number};
use crate::rules::Stat;
use crate::text::quoted;
use crate::warnings::Warnings;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attribute {
    Stat(Stat),
    MaxLife,
    Trait(String),
}

impl Attribute {
    fn find(word: &str, owner: &Owner, scenario: &Scenario) -> Result<Self, String> {
        let (rulebook, is_item) = (scenario.rulebook(), matches!(owner, Owner::Item(_)));
        let stats: &[Stat] = if is_item { &Stat::BOOSTED } else { &Stat::ALL };
        let all: Vec<Self> = (stats.iter().copied().map(Self::Stat))
            .chain((!is_item && rulebook.rule_set.has_conditions).then_some(Self::MaxLife))
            .chain(rulebook.traits.iter().cloned().map(Self::Trait))
            .collect();
        let found = all
            .iter()
            .find(|attribute| folded(attribute.name()) == folded(word));
        found
            .cloned()
            .ok_or_else(|| unknown("stat", &word.to_lowercase(), all.iter().map(Self::name)))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Stat(stat) => stat.name(),
            Self::MaxLife => "max_life",
            Self::Trait(key) => key,
        }
    }
}

/// An index into the blueprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Creature(usize),
    Item(usize),
}

impl Owner {
    /// Reads `KEY`, `creatures.KEY`, `items.KEY` or `hero`. A bare key that names both is the creature's, and hides the item.
    fn find(key: &str, scenario: &Scenario) -> Result<(Self, Option<String>), String> {
        let (catalogue, bare) = (&scenario.catalogue, |key: &'_ str| {
            key.trim_matches('"').to_owned()
        });
        let creature = |key: &str| {
            catalogue
                .find_folded(&bare(key))
                .map(|id| Self::Creature(id.0 as usize))
        };
        let item = |key: &str| {
            let keys = || catalogue.items.iter().map(|item| item.key.as_str());
            let index = keys().position(|known| folded(known) == folded(&bare(key)));
            index
                .map(Self::Item)
                .ok_or_else(|| unknown("item", &bare(key), keys()))
        };
        match (creature(key), item(key), key.split_once('.')) {
            (Ok(owner), item, _) => Ok((owner, item.ok().map(|_| key.into()))),
            (_, Ok(owner), _) => Ok((owner, None)),
            (_, _, Some(("creatures", key))) => Ok((creature(key)?, None)),
            (_, _, Some(("items", key))) => Ok((item(key)?, None)),
            _ if key.eq_ignore_ascii_case("hero") => {
                Ok((Self::Creature(scenario.hero.template.0 as usize), None))
            }
            (Err(cause), ..) => Err(cause),
        }
    }
}

/// A stat or trait of a creature or an item. It belongs to the scenario that it was read for, and to its variations.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// As typed.
    pub label: String,
    pub owner: Owner,
    pub attribute: Attribute,
    /// The item that the key could name too.
    hidden_item: Option<String>,
}

impl Target {
    /// Reads `KEY.STAT=REST`, and gives the rest. `form` says how it should have been written.
    pub fn split<'t>(
        text: &'t str,
        scenario: &Scenario,
        form: &str,
    ) -> Result<(Self, &'t str), String> {
        let (label, rest) = text.rsplit_once('=').ok_or(form)?;
        let (key, stat) = label.trim().rsplit_once('.').ok_or(form)?;
        let (owner, hidden_item) = Owner::find(key, scenario)?;
        let attribute = Attribute::find(stat, &owner, scenario)?;
        Ok((
            Self {
                label: label.trim().into(),
                owner,
                attribute,
                hidden_item,
            },
            rest,
        ))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.owner, &self.attribute) == (other.owner, &other.attribute)
    }

    pub fn check(&self, value: i64) -> Result<i32, String> {
        match (&self.attribute, self.owner) {
            (Attribute::Stat(stat), Owner::Item(_)) => stat.check_bonus(value),
            (Attribute::Stat(stat), Owner::Creature(_)) => stat.check(value),
            (Attribute::MaxLife, _) => limits::check_max_life(value),
            (Attribute::Trait(key), _) => limits::check_trait(key, value),
        }
    }

    pub fn at(&self, value: i32) -> Setting {
        Setting {
            target: self.clone(),
            value: Value::Number(value),
        }
    }

    /// `verb` is what is done to it.
    pub fn ambiguity(&self, verb: &str) -> Option<String> {
        let (item, label, stat) = (
            self.hidden_item.as_ref()?,
            quoted(&self.label),
            self.attribute.name(),
        );
        Some(format!(
            "{label} names both a creature and an item, and the creature is {verb}; items.{item}.{stat} names the item, and creatures.{item}.{stat} the creature"
        ))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(i32),
    /// A trait's.
    Dice(String),
}

/// A value for a [`Target`], which acts as an edit to the file would.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub target: Target,
    pub(super) value: Value,
}

impl Setting {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, String> {
        const FORM: &str = "write it as CREATURE.STAT=N";
        let (target, value) = Target::split(text, scenario, FORM)?;
        match (whole_number(value), &target.attribute, target.owner) {
            (Some(number), ..) => Ok(target.at(target.check(number)?)),
            (None, Attribute::Trait(key), Owner::Creature(_)) => {
                own_rules::trait_value(&Key::new(key), &FormulaText::new(value))
                    .map_err(|error| error.to_string())?;
                Ok(Self {
                    target,
                    value: Value::Dice(value.trim().into()),
                })
            }
            _ => Err(format!("{} is not a whole number; {FORM}", quoted(value))),
        }
    }

    fn apply(&self, blueprint: &mut Blueprint) {
        let overrides = match self.target.owner {
            Owner::Creature(index) => &mut blueprint.creatures[index].overrides,
            Owner::Item(index) => &mut blueprint.items[index].overrides,
        };
        match (&self.target.attribute, &self.value) {
            (Attribute::Stat(stat), Value::Number(number)) => overrides.set(*stat, *number),
            (Attribute::MaxLife, Value::Number(number)) => overrides.max_life = Some(*number),
            (attribute, value) => {
                overrides.set_trait(Key::new(attribute.name()), FormulaText::new(value))
            }
        }
    }

    /// Warns if it is ambiguous, or if no value of it could change the duel of `scenario`, which has it applied.
    pub fn warn(&self, scenario: &Scenario, warnings: &Warnings) {
        warnings.extend(self.target.ambiguity("set"));
        let number = if let Value::Number(number) = self.value {
            number
        } else {
            0
        };
        let nudged = |step| {
            scenario
                .with([self
                    .target
                    .at(self.target.check(i64::from(number) + step).ok()?)])
                .ok()
        };
        let other = nudged(1).or_else(|| nudged(-1));
        if scenario.armies.is_none()
            && other.is_some_and(|other| other.lineup() == scenario.lineup())
        {
            let label = quoted(&self.target.label);
            warnings.add(format!(
                "{label} plays no part, and changes nothing: nobody in the fight has or inherits it"
            ));
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Dice(text) => text.fmt(f),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.target.label, self.value)
    }
}

impl Scenario {
    /// The scenario as if its file had these values. It remembers them, and its files.
    pub(crate) fn with(
        &self,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Result<Self, InputError> {
        let (mut blueprint, mut all, mut described) =
            (self.blueprint.clone(), self.settings.clone(), Vec::new());
        for setting in settings {
            setting.apply(&mut blueprint);
            described.push(setting.to_string());
            all.retain(|known| !known.target.is_same_as(&setting.target));
            all.push(setting);
        }
        let within = |error: InputError| error.within(format!("with {}", described.join(" and ")));
        let Self {
            warnings,
            files,
            roster,
            skipped,
            expectations,
            ..
        } = self;
        Ok(Self {
            warnings: warnings.clone(),
            files: files.clone(),
            roster: roster.clone(),
            skipped: skipped.clone(),
            expectations: expectations.clone(),
            settings: all,
            ..Self::from_blueprint(blueprint).map_err(within)?
        })
    }

    /// Likewise from what `--set` takes.
    pub(crate) fn with_texts(self, texts: &[impl AsRef<str>]) -> Result<Self, InputError> {
        let parse = |text: &str| {
            Setting::parse(text, &self)
                .map_err(|cause| InputError::new(cause).within(format!("--set {}", quoted(text))))
        };
        let settings: Vec<Setting> = texts
            .iter()
            .map(|text| parse(text.as_ref()))
            .collect::<Result<_, _>>()?;
        if settings.is_empty() {
            Ok(self)
        } else {
            self.with(settings)
        }
    }

    /// Its settings, as `--set` takes them.
    pub(crate) fn setting_texts(&self) -> Vec<String> {
        self.settings.iter().map(Setting::to_string).collect()
    }
}
