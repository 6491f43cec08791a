//! Reads the tables `rules`, `traits`, `counters`, `moves` and `triggers`.

use toml::de::DeTable;

use super::keys::TOP_KEYS;
use super::reader::{Reader, TomlKey, TomlValue};
use crate::input::InputError;
use crate::rules::{Effect, Icon, TriggerEvent};
use crate::scenario::blueprint::{MoveDefinition, OwnRules, TriggerDefinition};
use crate::scenario::key::{FormulaText, Key};
use crate::scenario::limits::{self, MAX_NAME, MAX_STORY};
use crate::text::quoted;

/// Beside the effects.
const SHARED_KEYS: [&str; 5] = ["name", "icon", "says", "set", "inflict"];
const MOVE_KEYS: [&str; 6] = ["uses", "cooldown", "quick", "times", "range", "blast"];
const TRIGGER_KEYS: [&str; 2] = ["on", "when"];

impl Reader<'_> {
    pub(in crate::scenario) fn own_rules(
        &self,
        file: &DeTable,
    ) -> Result<Option<OwnRules>, InputError> {
        let mut rules: Option<OwnRules> = None;
        for (name, value) in file {
            match name.get_ref().as_ref() {
                "rules" => self.switches(rules.get_or_insert_default(), value)?,
                "traits" => {
                    rules.get_or_insert_default().traits =
                        self.formulas("traits", "{ ac = 10 }", value)?
                }
                "counters" => rules.get_or_insert_default().counters = self.counters(value)?,
                "moves" => {
                    let table = self.table("moves", "made of [moves.KEY] tables", value)?;
                    let moves = table
                        .iter()
                        .map(|(name, value)| self.move_definition(name, value));
                    rules.get_or_insert_default().moves =
                        moves.collect::<Result<_, InputError>>()?;
                }
                "triggers" => {
                    let table = self.table("triggers", "made of [triggers.KEY] tables", value)?;
                    let triggers = table
                        .iter()
                        .map(|(name, value)| self.trigger_definition(name, value));
                    rules.get_or_insert_default().triggers =
                        triggers.collect::<Result<_, InputError>>()?;
                }
                _ => {}
            }
        }
        Ok(rules)
    }

    pub(in crate::scenario) fn switches(
        &self,
        rules: &mut OwnRules,
        value: &TomlValue,
    ) -> Result<(), InputError> {
        for (name, value) in self.table("rules", "a table such as { magick = false }", value)? {
            let switch = match name.get_ref().as_ref() {
                "magick" => &mut rules.magick,
                "overheal" => &mut rules.overheal,
                _ => return Err(self.unknown_key(name, ["magick", "overheal"])),
            };
            *switch = self.switch(name.get_ref(), value)?;
        }
        Ok(())
    }

    fn formulas(
        &self,
        what: &str,
        example: &str,
        value: &TomlValue,
    ) -> Result<Vec<(Key, FormulaText)>, InputError> {
        let table = self.table(what, &format!("a table such as {example}"), value)?;
        table
            .iter()
            .map(|(name, value)| Ok((self.name(name), self.formula(name.get_ref(), value)?)))
            .collect()
    }

    fn move_definition(
        &self,
        name: &TomlKey,
        value: &TomlValue,
    ) -> Result<MoveDefinition, InputError> {
        let mut definition = MoveDefinition::new(self.name(name));
        for (name, value) in self.fields(name, "a move", "{ damage = \"2d6\" }", value)? {
            let word = name.get_ref().as_ref();
            let number = |check: fn(i64) -> Result<i32, String>| {
                Ok::<_, InputError>(Some(self.number(word, value, check)?.into()))
            };
            match word {
                "uses" => definition.uses = number(limits::check_uses)?,
                "cooldown" => definition.cooldown = number(limits::check_cooldown)?,
                "times" => definition.times = number(limits::check_times)?,
                "quick" => definition.quick = self.switch(word, value)?,
                "range" => {
                    definition.range = Some(self.number(word, value, limits::check_range)?.into())
                }
                "blast" => {
                    definition.blast = Some(self.number(word, value, limits::check_blast)?.into())
                }
                _ if TRIGGER_KEYS.contains(&word) => {
                    let cause = format!("{word} is a trigger's key; move this under [triggers]");
                    return Err(self.fault(name, cause));
                }
                _ => self.shared_field(&mut definition, name, value, &MOVE_KEYS)?,
            }
        }
        Ok(definition)
    }

    fn trigger_definition(
        &self,
        name: &TomlKey,
        value: &TomlValue,
    ) -> Result<TriggerDefinition, InputError> {
        const EXAMPLE: &str = "{ on = \"hit\", heal = 1 }";

        let mut plays = MoveDefinition::new(self.name(name));
        let mut on = None;
        let mut when = None;
        for (name, value) in self.fields(name, "a trigger", EXAMPLE, value)? {
            match name.get_ref().as_ref() {
                "on" => {
                    on = Some(self.one_of("on", value, TriggerEvent::ALL, TriggerEvent::name)?)
                }
                "when" => when = Some(self.formula("when", value)?),
                word if MOVE_KEYS.contains(&word) => {
                    let cause =
                        format!("only a move has {word}; to limit a trigger, give it a when");
                    return Err(self.fault(name, cause));
                }
                _ => self.shared_field(&mut plays, name, value, &TRIGGER_KEYS)?,
            }
        }
        let Some(on) = on else {
            return Err(plays.key.fault(format!(
                "the trigger {} doesn't say when it fires; add on = \"hit\", \"hurt\" or \"turn\"",
                quoted(&plays.key.text)
            )));
        };
        Ok(TriggerDefinition { on, when, plays })
    }

    /// The table of a move or a trigger.
    fn fields<'v>(
        &self,
        name: &TomlKey,
        what: &str,
        example: &str,
        value: &'v TomlValue<'v>,
    ) -> Result<&'v DeTable<'v>, InputError> {
        if !value.get_ref().is_table() && TOP_KEYS.contains(&name.get_ref().as_ref()) {
            return Err(self.unknown_key(name, []));
        }
        self.table(what, &format!("a table such as {example}"), value)
    }

    /// Reads a key that moves and triggers both have. `others` are those that it might be instead.
    fn shared_field(
        &self,
        definition: &mut MoveDefinition,
        name: &TomlKey,
        value: &TomlValue,
        others: &[&'static str],
    ) -> Result<(), InputError> {
        const COUNTED: &str = "{ rage = \"rage + 1\" }";

        let word = name.get_ref().as_ref();
        if let Some(effect) = Effect::ALL.into_iter().find(|effect| effect.name() == word) {
            let formula = self.formula(word, value)?;
            definition.effects.insert(effect, formula);
            return Ok(());
        }
        match word {
            "name" => definition.name = Some(self.text(word, value, MAX_NAME)?.into()),
            "says" => definition.says = Some(self.text(word, value, MAX_STORY)?.into()),
            "icon" => definition.icon = Some(self.one_of(word, value, Icon::ALL, Icon::name)?),
            "set" => definition.set = self.formulas(word, COUNTED, value)?,
            "inflict" => definition.inflict = self.formulas(word, COUNTED, value)?,
            _ => {
                let effects = Effect::ALL.map(Effect::name).into_iter();
                let known = effects.chain(SHARED_KEYS).chain(others.iter().copied());
                return Err(self.unknown_key(name, known));
            }
        }
        Ok(())
    }

    /// Each counter's key, with its maximum.
    fn counters(&self, value: &TomlValue) -> Result<Vec<(Key, i64)>, InputError> {
        let mut counters = Vec::new();
        for (name, value) in self.table("counters", "a table such as { rage = 5 }", value)? {
            let maximum = self.number("a counter's maximum", value, limits::check_maximum)?;
            counters.push((self.name(name), maximum.into()));
        }
        Ok(counters)
    }
}
