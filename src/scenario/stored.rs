//! A scenario as a saved war stores it.

use serde::{Deserialize, Serialize};

use super::blueprint::{Blueprint, DeclaredWar};
use super::resolved::Scenario;
use super::toml_file::Reader;
use crate::input::InputError;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredScenario {
    blueprint: Blueprint,
    /// Its `[war]` table in TOML, so that it is checked as a file is, and outlasts our own types.
    war: Option<String>,
}

impl StoredScenario {
    pub fn of(scenario: &Scenario) -> Self {
        let mut blueprint = scenario.blueprint.clone();
        let war = blueprint.war.take().as_ref().map(DeclaredWar::to_toml);
        Self { blueprint, war }
    }

    pub fn resolve(self) -> Result<Scenario, InputError> {
        let Self { mut blueprint, war } = self;
        // Nobody has seen the text, so a line and a column would say nothing.
        let unplaced = |error: InputError| InputError::new(error.cause());
        if let Some(text) = war {
            let (mut reader, table) = Reader::of_file(&text, &["war"], 0).map_err(unplaced)?;
            reader.rules.clone_from(&blueprint.rules);
            let war = table.get("war").map(|war| reader.war(war));
            blueprint.war = war.transpose().map_err(unplaced)?;
        }
        let scenario = Scenario::from_blueprint(blueprint).map_err(unplaced)?;
        scenario.check_filled_in_formulas().map_err(unplaced)?;
        Ok(scenario)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::built_in_names;

    const TERSE: &str = r#"
        array = ["Dragon"]
        traits = { ac = 1 }
        [war]
        size = [20, 5]
        terrain = '.\"'
        tiles = { '\' = { traits.ac = 2 }, '"' = { slow = 3 } }
        heroes = [{ count = 1, at = [4, 2, 1, 1], orders = "HOLD\ngo 1, 1", speed = 0.123 }]
        arrays = [{ count = 1, at = [9, 2, 1, 1], array = [{ creature = "Dragon", ac = "d4" }] }]"#;

    #[test]
    fn a_stored_scenario_comes_back_as_it_was_declared() {
        let built_ins = built_in_names().into_iter().filter_map(Scenario::built_in);
        for scenario in built_ins.chain([Scenario::from_toml(TERSE).unwrap()]) {
            let text = serde_json::to_string(&StoredScenario::of(&scenario)).unwrap();
            let stored: StoredScenario = serde_json::from_str(&text).unwrap();
            let read = stored.resolve().unwrap();
            assert_eq!(read.blueprint, scenario.blueprint);
            assert_eq!(read.armies.is_some(), scenario.armies.is_some());
        }
    }
}
