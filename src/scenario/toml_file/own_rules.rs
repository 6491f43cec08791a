//! Reads the tables `rules`, `traits`, `counters` and `moves`.

use toml::de::DeTable;

use super::reader::{Name, Reader, Result, Value};
use crate::input::unknown;
use crate::rules::Icon;
use crate::scenario::blueprint::{Effect, FormulaText, Key, MoveDefinition, OwnRules};
use crate::scenario::limits::{self, MAX_NAME, MAX_STORY};

const OTHER_MOVE_KEYS: [&str; 6] = ["name", "icon", "says", "uses", "set", "inflict"];

impl Reader<'_> {
    pub(in crate::scenario) fn own_rules(&self, file: &DeTable) -> Result<Option<OwnRules>> {
        let mut rules: Option<OwnRules> = None;
        for (name, value) in file {
            match name.get_ref().as_ref() {
                "rules" => self.switches(rules.get_or_insert_default(), value)?,
                "traits" => {
                    rules.get_or_insert_default().traits =
                        self.formulas("traits", "{ ac = 10 }", value)?
                }
                "counters" => {
                    let maximum = |(name, value): (&Name, &Value)| {
                        Ok((
                            self.name(name),
                            self.number("a counter's maximum", value, limits::check_maximum)?
                                .into(),
                        ))
                    };
                    let table = self.table("counters", "a table such as { rage = 5 }", value)?;
                    rules.get_or_insert_default().counters =
                        table.iter().map(maximum).collect::<Result<_>>()?;
                }
                "moves" => {
                    let table = self.table("moves", "made of [moves.KEY] tables", value)?;
                    let moves = table
                        .iter()
                        .map(|(name, value)| self.move_definition(name, value));
                    rules.get_or_insert_default().moves = moves.collect::<Result<_>>()?;
                }
                _ => {}
            }
        }
        Ok(rules)
    }

    pub(in crate::scenario) fn switches(&self, rules: &mut OwnRules, value: &Value) -> Result<()> {
        for (name, value) in self.table("rules", "a table such as { magick = false }", value)? {
            let switch = match name.get_ref().as_ref() {
                "magick" => &mut rules.magick,
                "overheal" => &mut rules.overheal,
                _ => return Err(self.unknown_key(name, ["magick", "overheal"])),
            };
            *switch = value
                .get_ref()
                .as_bool()
                .ok_or_else(|| self.mistyped(name.get_ref(), "true or false", value))?;
        }
        Ok(())
    }

    fn formulas(
        &self,
        what: &str,
        example: &str,
        value: &Value,
    ) -> Result<Vec<(Key, FormulaText)>> {
        let table = self.table(what, &format!("a table such as {example}"), value)?;
        table
            .iter()
            .map(|(name, value)| Ok((self.name(name), self.formula(name.get_ref(), value)?)))
            .collect()
    }

    fn move_definition(&self, name: &Name, value: &Value) -> Result<MoveDefinition> {
        const COUNTED: &str = "{ rage = \"rage + 1\" }";
        let mut definition = MoveDefinition {
            key: self.name(name),
            name: None,
            icon: None,
            says: None,
            uses: None,
            effects: Default::default(),
            set: Vec::new(),
            inflict: Vec::new(),
        };
        if !value.get_ref().is_table() && super::TOP_KEYS.contains(&name.get_ref().as_ref()) {
            return Err(self.unknown_key(name, []));
        }
        for (name, value) in self.table("a move", "a table such as { damage = \"2d6\" }", value)? {
            let word = name.get_ref().as_ref();
            match (
                word,
                Effect::ALL.into_iter().find(|effect| effect.name() == word),
            ) {
                (_, Some(effect)) => drop(
                    definition
                        .effects
                        .insert(effect, self.formula(word, value)?),
                ),
                ("name", _) => definition.name = Some(self.text(word, value, MAX_NAME)?.into()),
                ("says", _) => definition.says = Some(self.text(word, value, MAX_STORY)?.into()),
                ("uses", _) => {
                    definition.uses = Some(self.number(word, value, limits::check_uses)?.into())
                }
                ("set", _) => definition.set = self.formulas(word, COUNTED, value)?,
                ("inflict", _) => definition.inflict = self.formulas(word, COUNTED, value)?,
                ("icon", _) => {
                    let icon = self.text(word, value, MAX_NAME)?;
                    let refusal =
                        || self.fault(value, unknown("icon", icon, Icon::ALL.map(Icon::name)));
                    definition.icon = Some(
                        Icon::ALL
                            .into_iter()
                            .find(|known| known.name() == icon)
                            .ok_or_else(refusal)?,
                    );
                }
                _ => {
                    return Err(self.unknown_key(
                        name,
                        Effect::ALL
                            .map(Effect::name)
                            .into_iter()
                            .chain(OTHER_MOVE_KEYS),
                    ));
                }
            }
        }
        Ok(definition)
    }
}
