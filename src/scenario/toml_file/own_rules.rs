//! Reads the tables `rules`, `traits`, `counters` and `moves`.

use toml::de::DeTable;

use super::keys::TOP_KEYS;
use super::reader::{Reader, TomlKey, TomlValue};
use crate::input::InputError;
use crate::rules::{Effect, Icon};
use crate::scenario::blueprint::{MoveDefinition, OwnRules};
use crate::scenario::key::{FormulaText, Key};
use crate::scenario::limits::{self, MAX_NAME, MAX_STORY};

const OTHER_MOVE_KEYS: [&str; 8] = [
    "name", "icon", "says", "uses", "range", "blast", "set", "inflict",
];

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
        const COUNTED: &str = "{ rage = \"rage + 1\" }";
        let mut definition = MoveDefinition {
            key: self.name(name),
            name: None,
            icon: None,
            says: None,
            uses: None,
            range: None,
            blast: None,
            effects: Default::default(),
            set: Vec::new(),
            inflict: Vec::new(),
        };
        if !value.get_ref().is_table() && TOP_KEYS.contains(&name.get_ref().as_ref()) {
            return Err(self.unknown_key(name, []));
        }
        for (name, value) in self.table("a move", "a table such as { damage = \"2d6\" }", value)? {
            let word = name.get_ref().as_ref();
            if let Some(effect) = Effect::ALL.into_iter().find(|effect| effect.name() == word) {
                definition
                    .effects
                    .insert(effect, self.formula(word, value)?);
                continue;
            }
            match word {
                "name" => definition.name = Some(self.text(word, value, MAX_NAME)?.into()),
                "says" => definition.says = Some(self.text(word, value, MAX_STORY)?.into()),
                "uses" => {
                    definition.uses = Some(self.number(word, value, limits::check_uses)?.into())
                }
                "range" => {
                    definition.range = Some(self.number(word, value, limits::check_range)?.into())
                }
                "blast" => {
                    definition.blast = Some(self.number(word, value, limits::check_blast)?.into())
                }
                "set" => definition.set = self.formulas(word, COUNTED, value)?,
                "inflict" => definition.inflict = self.formulas(word, COUNTED, value)?,
                "icon" => {
                    definition.icon = Some(self.one_of(word, value, Icon::ALL, Icon::name)?)
                }
                _ => {
                    let effects = Effect::ALL.map(Effect::name).into_iter();
                    return Err(self.unknown_key(name, effects.chain(OTHER_MOVE_KEYS)));
                }
            }
        }
        Ok(definition)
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
