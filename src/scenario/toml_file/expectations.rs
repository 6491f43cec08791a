//! Reads the `[[expect]]` and `[[war.expect]]` tables.

use toml::de::DeTable;

use super::reader::{Reader, TomlValue, one_or_many};
use crate::input::InputError;
use crate::scenario::expectation::{Band, Expectation, Measure};
use crate::scenario::key::{FormulaText, Key};
use crate::scenario::limits::{MAX_EXPECTATIONS, MAX_NAME};

/// What differs between a duel's expectations and a war's.
struct ExpectationForm {
    header: &'static str,
    keys: &'static [&'static str],
}

const OF_DUEL: ExpectationForm = ExpectationForm {
    header: "[[expect]]",
    keys: &["name", "strategy", "set", "win_rate", "turns"],
};
const OF_WAR: ExpectationForm = ExpectationForm {
    header: "[[war.expect]]",
    keys: &["name", "strategy", "set", "orders", "win_rate"],
};

impl Reader<'_> {
    pub(in crate::scenario) fn expectations(
        &self,
        file: &DeTable,
    ) -> Result<Vec<Expectation>, InputError> {
        self.expectations_in(file, &OF_DUEL)
    }

    pub(in crate::scenario) fn war_expectations(
        &self,
        file: &DeTable,
    ) -> Result<Vec<Expectation>, InputError> {
        match file.get("war").and_then(|war| war.get_ref().as_table()) {
            Some(war) => self.expectations_in(war, &OF_WAR),
            None => Ok(Vec::new()),
        }
    }

    fn expectations_in(
        &self,
        parent: &DeTable,
        form: &ExpectationForm,
    ) -> Result<Vec<Expectation>, InputError> {
        let tables = parent.get("expect").map(one_or_many).unwrap_or_default();
        if let Some(extra) = tables.get(MAX_EXPECTATIONS) {
            let header = form.header;
            let cause = format!("a scenario has at most {MAX_EXPECTATIONS} {header} tables");
            return Err(self.fault(extra, cause));
        }
        let read = |table| self.expectation(table, form);
        tables.iter().map(read).collect()
    }

    fn expectation(
        &self,
        written: &TomlValue,
        form: &ExpectationForm,
    ) -> Result<Expectation, InputError> {
        let header = form.header;
        let table = self.table("expect", &format!("made of {header} tables"), written)?;
        if let Some(orders) = table.get("orders")
            && !form.keys.contains(&"orders")
        {
            let cause = "orders are for a war; head this table [[war.expect]]";
            return Err(self.fault(orders, cause));
        }
        self.check_keys(table, form.keys)?;

        let mut expectation = Expectation {
            name: None,
            strategy: Key::at(self.spot(written), "default"),
            settings: Vec::new(),
            orders: Vec::new(),
            bands: Vec::new(),
        };
        for (name, value) in table {
            match name.get_ref().as_ref() {
                "name" => expectation.name = Some(self.text("name", value, MAX_NAME)?.into()),
                "strategy" => {
                    expectation.strategy = Key {
                        text: self.text("strategy", value, usize::MAX)?.into(),
                        spot: self.spot(value),
                    }
                }
                "set" => expectation.settings = self.keys("set", one_or_many(value))?,
                "orders" => expectation.orders = self.orders_by_name(value)?,
                word => {
                    let measure = Measure::ALL.into_iter().find(|known| known.key() == word);
                    let measure = measure.expect("every other key is a measure's");
                    expectation.bands.push(self.band(measure, value)?);
                }
            }
        }

        if expectation.bands.is_empty() {
            let examples: Vec<String> = Measure::ALL
                .into_iter()
                .filter(|measure| form.keys.contains(&measure.key()))
                .map(|measure| format!("{} = \"{}\"", measure.key(), measure.example()))
                .collect();
            let examples = examples.join(" or ");
            let cause = format!("this {header} needs a band, such as {examples}");
            return Err(self.fault(written, cause));
        }
        Ok(expectation)
    }

    fn band(&self, measure: Measure, value: &TomlValue) -> Result<Band, InputError> {
        let Some(text) = value.get_ref().as_str() else {
            let wanted = format!("a band in quotes, such as \"{}\"", measure.example());
            return Err(self.mistyped(measure.key(), &wanted, value));
        };
        Band::parse(measure, text).map_err(|cause| self.fault(value, cause))
    }

    fn orders_by_name(&self, value: &TomlValue) -> Result<Vec<(Key, FormulaText)>, InputError> {
        let wanted = "a table of regiments' names, such as { Pikes = \"hold\" }";
        let mut orders = Vec::new();
        for (name, text) in self.table("orders", wanted, value)? {
            orders.push((self.name(name), self.orders_text(text)?));
        }
        Ok(orders)
    }
}
