//! The keys that every command's JSON has.

use std::fmt::Display;

use serde_json::Value;

use crate::scenario::Scenario;

/// A JSON object, with the names of what was played.
pub fn named(mut result: Value, scenario: &Scenario, strategy: Option<&dyn Display>) -> Value {
    result["scenario"] = scenario.name().into();
    if let Some(strategy) = strategy {
        result["strategy"] = strategy.to_string().into();
    }
    if !scenario.settings.is_empty() {
        result["set"] = scenario.setting_texts().into();
    }
    result
}
