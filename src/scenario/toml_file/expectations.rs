//! Reads the `[[expect]]` tables.

use toml::de::DeTable;

use super::reader::{Reader, TomlValue, one_or_many};
use crate::input::InputError;
use crate::scenario::expectation::{Band, Expectation, Measure};
use crate::scenario::key::Key;
use crate::scenario::limits::{MAX_EXPECTATIONS, MAX_NAME};

const KEYS: [&str; 5] = ["name", "strategy", "set", "win_rate", "turns"];

impl Reader<'_> {
    pub(in crate::scenario) fn expectations(
        &self,
        file: &DeTable,
    ) -> Result<Vec<Expectation>, InputError> {
        let tables = file.get("expect").map(one_or_many).unwrap_or_default();
        if let Some(extra) = tables.get(MAX_EXPECTATIONS) {
            return Err(self.fault(
                extra,
                format!("a scenario has at most {MAX_EXPECTATIONS} [[expect]] tables"),
            ));
        }
        tables.iter().map(|table| self.expectation(table)).collect()
    }

    fn expectation(&self, table: &TomlValue) -> Result<Expectation, InputError> {
        let strategy = Key::at(self.spot(table), "default");
        let mut expectation = Expectation {
            name: None,
            strategy,
            settings: Vec::new(),
            bands: Vec::new(),
        };
        for (name, value) in self.table("expect", "made of [[expect]] tables", table)? {
            let word = name.get_ref().as_ref();
            let measure = Measure::ALL
                .into_iter()
                .find(|measure| measure.key() == word);
            match (word, measure) {
                (_, Some(measure)) => {
                    let wanted = format!("a band in quotes, such as \"{}\"", measure.example());
                    let text = value
                        .get_ref()
                        .as_str()
                        .ok_or_else(|| self.mistyped(word, &wanted, value))?;
                    expectation.bands.push(
                        Band::parse(measure, text).map_err(|cause| self.fault(value, cause))?,
                    );
                }
                ("name", _) => expectation.name = Some(self.text(word, value, MAX_NAME)?.into()),
                ("strategy", _) => {
                    expectation.strategy = Key {
                        text: self.text(word, value, usize::MAX)?.into(),
                        spot: self.spot(value),
                    }
                }
                ("set", _) => expectation.settings = self.keys(word, one_or_many(value))?,
                _ => return Err(self.unknown_key(name, KEYS)),
            }
        }
        if expectation.bands.is_empty() {
            let bands = Measure::ALL
                .map(|measure| format!("{} = \"{}\"", measure.key(), measure.example()));
            return Err(self.fault(
                table,
                format!(
                    "this [[expect]] needs a band, such as {}",
                    bands.join(" or ")
                ),
            ));
        }
        Ok(expectation)
    }
}
