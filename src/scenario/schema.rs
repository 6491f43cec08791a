//! The JSON Schema of scenario files, built from the limits that the reader enforces.

use serde_json::{Map, Value, json};

use super::limits::{MAX_ARRAY, MAX_CARGO, MAX_NAME, MAX_STORY};
use crate::rules::Stat;

pub(crate) fn json_schema() -> Value {
    let text = |limit: usize, about: &str| json!({ "type": "string", "minLength": 1, "maxLength": limit, "description": about });
    let number = |low: i32, high: i32, about: &str| json!({ "type": "integer", "minimum": low, "maximum": high, "description": about });
    let table = |properties: Map<String, Value>| json!({ "type": "object", "additionalProperties": false, "properties": properties });
    let creature = |extra: [(&str, Value); 2]| {
        let stats =
            Stat::ALL.map(|stat| (stat.name(), number(*stat.limits().start(), *stat.limits().end(), about(stat))));
        let cargo = json!({ "type": "array", "maxItems": MAX_CARGO, "items": text(MAX_NAME, "An item's key."), "description": "Items dropped on death, in order." });
        let shared = [("name", text(MAX_NAME, "The shown name. Never inherited.")), ("cargo", cargo)];
        table(stats.into_iter().chain(shared).chain(extra).map(|(key, value)| (key.into(), value)).collect())
    };
    let key = text(MAX_NAME, "A creature's key.");
    let mut entry =
        creature([("creature", key.clone()), ("count", number(1, MAX_ARRAY as i32, "How many stand in a row."))]);
    entry["required"] = json!(["creature"]);
    let template = creature([
        ("extends", text(MAX_NAME, "The creature that gives what this one doesn't set.")),
        ("portrait", json!({ "type": "string", "description": "A PNG, JPEG or SVG file, relative to this one." })),
    ]);
    let bonus = |stat: Stat| (stat.name().into(), number(0, *stat.limits().end(), "Added to the hero's."));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Dwemthy scenario",
        "type": "object",
        "additionalProperties": false,
        "required": ["array"],
        "properties": {
            "name": text(MAX_NAME, "The scenario's name."),
            "story": text(MAX_STORY, "A line shown before the fight."),
            "tip": text(MAX_STORY, "Advice shown with the story."),
            "hero": text(MAX_NAME, "The hero's key. Rabbit by default."),
            "bestiary": { "type": "string", "description": "A CSV file of creatures, relative to this one." },
            "array": { "type": "array", "minItems": 1, "maxItems": MAX_ARRAY, "items": { "anyOf": [key, entry] }, "description": "The foes, in order." },
            "creatures": { "type": "object", "additionalProperties": template },
            "items": { "type": "object", "additionalProperties": table(Stat::BOOSTED.into_iter().map(bonus).collect()) },
        },
    })
}

fn about(stat: Stat) -> &'static str {
    match stat {
        Stat::Life => "Dead at 0 or less.",
        Stat::Strength => "A hit does 0 to strength + weapon - 1 damage.",
        Stat::Charisma => "Bounds the magick roll, and the hero's lettuce.",
        Stat::Weapon => "Added to a foe's strength. Each move sets the hero's.",
        Stat::Bombs => "Only the hero throws them.",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_has_the_keys_that_the_reader_takes() {
        let schema = super::json_schema();
        let mut keys: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        let mut read = super::super::toml_file::TOP_KEYS;
        keys.sort();
        read.sort_unstable();
        assert_eq!(keys, read);
    }
}
