//! Reads settings against a scenario, and varies it by them.

use super::key::{FormulaText, Key};
use super::own_rules;
use super::resolved::Scenario;
use super::setting::{Attribute, Owner, Setting, SettingValue, Target};
use crate::input::{InputError, folded, unknown, whole_number};
use crate::rules::Stat;
use crate::text::quoted;
use crate::warnings::Warnings;

impl Scenario {
    /// The scenario as if its file had these values. It remembers them, and its files.
    pub(crate) fn with(
        &self,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Result<Self, InputError> {
        let mut blueprint = self.blueprint.clone();
        let mut all_settings = self.settings.clone();
        let mut described = Vec::new();
        let mut sets_dice = false;
        for setting in settings {
            setting.apply(&mut blueprint);
            described.push(setting.to_string());
            sets_dice |= matches!(setting.value, SettingValue::Dice(_));
            all_settings.retain(|known| !known.target.is_same_as(&setting.target));
            all_settings.push(setting);
        }

        let within = |error: InputError| error.within(format!("with {}", described.join(" and ")));
        let varied = self.with_blueprint(blueprint).map_err(within)?;
        if sets_dice {
            varied.check_filled_in_formulas().map_err(within)?;
        }
        Ok(Self {
            settings: all_settings,
            ..varied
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

impl Setting {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, String> {
        const FORM: &str = "write it as CREATURE.STAT=N";
        let (target, value) = Target::split(text, scenario, FORM)?;
        match (whole_number(value), &target.attribute, target.owner) {
            (Some(number), ..) => Ok(target.at(target.check(number)?)),
            (None, Attribute::Trait(key), Owner::Creature(_)) => {
                let formula = FormulaText::new(value);
                own_rules::trait_value(&Key::new(key), &formula)
                    .and_then(|_| formula.check_not_a_range(key))
                    .map_err(|error| error.to_string())?;
                Ok(Self {
                    target,
                    value: SettingValue::Dice(value.trim().into()),
                })
            }
            _ => Err(format!("{} is not a whole number; {FORM}", quoted(value))),
        }
    }

    /// Warns if it is ambiguous, or if no value of it could change the duel of `scenario`, which has it applied.
    pub fn warn(&self, scenario: &Scenario, warnings: &Warnings) {
        warnings.extend(self.target.ambiguity("set"));
        if scenario.armies.is_some() {
            return;
        }
        let nudged = self
            .nudged(scenario, 1)
            .or_else(|| self.nudged(scenario, -1));
        if nudged.is_some_and(|nudged| nudged.lineup() == scenario.lineup()) {
            let label = quoted(&self.target.label);
            warnings.add(format!(
                "{label} plays no part, and changes nothing: nobody in the fight has or inherits it"
            ));
        }
    }

    /// The scenario with a neighbouring value, if that one is allowed.
    fn nudged(&self, scenario: &Scenario, step: i64) -> Option<Scenario> {
        let number = match self.value {
            SettingValue::Number(number) => i64::from(number),
            SettingValue::Dice(_) => 0,
        };
        let value = self.target.check(number + step).ok()?;
        scenario.with([self.target.at(value)]).ok()
    }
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
}

impl Attribute {
    fn find(word: &str, owner: &Owner, scenario: &Scenario) -> Result<Self, String> {
        let rulebook = scenario.rulebook();
        let mut known: Vec<Self> = match owner {
            Owner::Item(_) => Stat::BOOSTED.map(Self::Stat).into(),
            Owner::Creature(_) => Stat::ALL.map(Self::Stat).into(),
        };
        if matches!(owner, Owner::Creature(_)) && rulebook.rule_set.has_conditions {
            known.push(Self::MaxLife);
        }
        known.extend(rulebook.traits.iter().cloned().map(Self::Trait));

        let wanted = folded(word);
        match known.iter().find(|known| folded(known.name()) == wanted) {
            Some(attribute) => Ok(attribute.clone()),
            None => Err(unknown(
                "stat",
                &word.to_lowercase(),
                known.iter().map(Self::name),
            )),
        }
    }
}

impl Owner {
    /// Reads `KEY`, `creatures.KEY`, `items.KEY` or `hero`.
    /// A bare key that names both is the creature's, and is given back as the item that it hides.
    fn find(key: &str, scenario: &Scenario) -> Result<(Self, Option<String>), String> {
        let item = Self::find_item(key, scenario);
        let not_a_creature = match Self::find_creature(key, scenario) {
            Ok(creature) if item.is_ok() => return Ok((creature, Some(key.into()))),
            Ok(creature) => return Ok((creature, None)),
            Err(cause) => cause,
        };
        let owner = match key.split_once('.') {
            _ if item.is_ok() => item?,
            Some(("creatures", key)) => Self::find_creature(key, scenario)?,
            Some(("items", key)) => Self::find_item(key, scenario)?,
            _ if key.eq_ignore_ascii_case("hero") => {
                Self::Creature(scenario.hero.template.0 as usize)
            }
            _ => return Err(not_a_creature),
        };
        Ok((owner, None))
    }

    fn find_creature(key: &str, scenario: &Scenario) -> Result<Self, String> {
        let template = scenario.catalogue.find_folded(key.trim_matches('"'))?;
        Ok(Self::Creature(template.0 as usize))
    }

    fn find_item(key: &str, scenario: &Scenario) -> Result<Self, String> {
        let key = key.trim_matches('"');
        let keys = || {
            scenario
                .catalogue
                .items
                .iter()
                .map(|item| item.key.as_str())
        };
        match keys().position(|known| folded(known) == folded(key)) {
            Some(index) => Ok(Self::Item(index)),
            None => Err(unknown("item", key, keys())),
        }
    }
}
