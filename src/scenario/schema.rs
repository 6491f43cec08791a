//! The JSON Schema of scenario files, built from the limits that the reader enforces.

use serde_json::{Map, Value, json};

use super::bestiary::CellReading;
use super::blueprint::Effect;
use super::limits::{
    MAX_ARRAY, MAX_CARGO, MAX_COLUMN, MAX_COUNT, MAX_CREATURES, MAX_EXPECTATIONS, MAX_FIELD_SIDE,
    MAX_INCLUDES, MAX_KEY_COLUMNS, MAX_MOVES, MAX_NAME, MAX_PATTERN, MAX_REGIMENTS, MAX_STORY,
    MAX_TRAITS, MAX_USES,
};
use crate::rules::formula::MAX_LENGTH;
use crate::rules::{Icon, LIFE_CAP, MAX_COUNTERS, MAX_TRAIT, Stat};

pub(crate) fn json_schema() -> Value {
    let text = |limit: usize, about: &str| json!({ "type": "string", "minLength": 1, "maxLength": limit, "description": about });
    let number = |low: i32, high: i32, about: &str| json!({ "type": "integer", "minimum": low, "maximum": high, "description": about });
    let table = |properties: Map<String, Value>| json!({ "type": "object", "additionalProperties": false, "properties": properties });
    let formula = |about: &str| json!({ "type": ["integer", "string"], "maxLength": MAX_LENGTH, "description": about });
    let keyed = |limit: usize, each: Value, about: &str| json!({ "type": "object", "maxProperties": limit, "additionalProperties": each, "description": about });
    let creature = |extra: [(&str, Value); 2]| {
        let stats = Stat::ALL.map(|stat| {
            (
                stat.name(),
                number(*stat.limits().start(), *stat.limits().end(), about(stat)),
            )
        });
        let cargo = json!({ "type": "array", "maxItems": MAX_CARGO, "items": text(MAX_NAME, "An item's key."), "description": "Items dropped on death, in order." });
        let shared = [
            ("name", text(MAX_NAME, "The shown name. Never inherited.")),
            ("cargo", cargo),
            (
                "max_life",
                number(1, LIFE_CAP, "Where every gain of life stops."),
            ),
            (
                "moves",
                json!({ "type": "array", "minItems": 1, "maxItems": MAX_PATTERN, "items": text(MAX_NAME, "A move's key."), "description": "A hero's choices, or a foe's pattern." }),
            ),
        ];
        table(
            stats
                .into_iter()
                .chain(shared)
                .chain(extra)
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    };
    let key = text(MAX_NAME, "A creature's key.");
    let mut entry = creature([
        ("creature", key.clone()),
        (
            "count",
            number(1, MAX_ARRAY as i32, "How many stand in a row."),
        ),
    ]);
    entry["required"] = json!(["creature"]);
    let template = creature([
        (
            "extends",
            text(
                MAX_NAME,
                "The creature that gives what this one doesn't set.",
            ),
        ),
        (
            "portrait",
            json!({ "type": "string", "description": "A PNG, JPEG or SVG file, relative to this one." }),
        ),
    ]);
    let bonus = |stat: Stat| {
        (
            stat.name().into(),
            number(0, *stat.limits().end(), "Added to the hero's."),
        )
    };
    let item = table(Stat::BOOSTED.into_iter().map(bonus).collect());
    let switch = |about: &str| json!({ "type": "boolean", "default": true, "description": about });
    let switches = [
        (
            "magick",
            switch("Whether a creature that is hit rolls for magick."),
        ),
        (
            "overheal",
            switch("Whether life can rise above what a creature starts with."),
        ),
    ];
    let counters = |about: &str| keyed(MAX_COUNTERS, formula("The counter's new value."), about);
    let move_keys = [
        ("name", text(MAX_NAME, "The shown name.")),
        (
            "icon",
            json!({ "enum": Icon::ALL.map(Icon::name), "description": "The picture on its card." }),
        ),
        (
            "says",
            text(
                MAX_STORY,
                "A line of narration. {user} and {target} stand for the two names.",
            ),
        ),
        (
            "uses",
            number(1, MAX_USES, "How often a hero can play it in a fight."),
        ),
        ("set", counters("Sets the user's counters.")),
        ("inflict", counters("Sets the opponent's counters.")),
    ];
    let effects = Effect::ALL.map(|effect| (effect.name(), formula(about_effect(effect))));
    let own_move = table(
        move_keys
            .into_iter()
            .chain(effects)
            .map(|(key, value)| (key.into(), value))
            .collect(),
    );
    // A schema can't know a file's traits, so any other key is allowed just where the file declares or may include some.
    let lenient = |mut table: Value, others: Value| {
        table["additionalProperties"] = others;
        table
    };
    let without_traits = |table: &Value| {
        let keys = table["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| key.clone());
        json!({ "propertyNames": { "enum": keys.collect::<Vec<_>>() } })
    };
    let strict = json!({ "properties": {
        "array": { "items": without_traits(&entry) },
        "creatures": { "additionalProperties": without_traits(&template) },
        "items": { "additionalProperties": without_traits(&item) },
    } });
    let [entry, template] =
        [entry, template].map(|table| lenient(table, formula("A trait's value.")));
    let item = lenient(
        item,
        number(-MAX_TRAIT, MAX_TRAIT, "Added to the hero's trait."),
    );
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Dwemthy scenario",
        "type": "object",
        "additionalProperties": false,
        "anyOf": [{ "required": ["array"] }, { "required": ["war"] }],
        "properties": {
            "name": text(MAX_NAME, "The scenario's name."),
            "story": text(MAX_STORY, "A line shown before the fight."),
            "tip": text(MAX_STORY, "Advice shown with the story."),
            "hero": text(MAX_NAME, "The hero's key. Rabbit by default."),
            "bestiary": bestiary(),
            "include": { "type": ["string", "array"], "maxItems": MAX_INCLUDES, "items": { "type": "string" }, "description": "TOML files whose rules, moves, items and creatures this one shares." },
            "expect": expectations(),
            "array": { "type": "array", "minItems": 1, "maxItems": MAX_ARRAY, "items": { "anyOf": [key, entry] }, "description": "The foes, in order." },
            "creatures": { "type": "object", "additionalProperties": template },
            "items": { "type": "object", "additionalProperties": item },
            "rules": table(switches.into_iter().map(|(key, value)| (key.into(), value)).collect()),
            "traits": keyed(MAX_TRAITS, formula("The default: a whole number, or dice."), "Stats of your own."),
            "counters": keyed(MAX_COUNTERS, number(1, MAX_COUNT, "Its maximum."), "Numbers that moves change."),
            "moves": keyed(MAX_MOVES, own_move, "Moves of your own."),
            "war": war(),
        },
        "if": { "anyOf": [{ "required": ["traits"] }, { "required": ["include"] }] },
        "else": strict,
    })
}

fn bestiary() -> Value {
    let text = |about: &str| json!({ "type": "string", "minLength": 1, "description": about });
    let column = json!({ "type": ["string", "integer"], "minimum": 1, "maximum": MAX_COLUMN, "description": "A column's title, or its number." });
    let columns = json!({ "anyOf": [column, { "type": "array", "minItems": 1, "maxItems": MAX_KEY_COLUMNS, "items": column }] });
    let read_column = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["column"],
        "properties": {
            "column": columns,
            "read": { "enum": CellReading::ALL.map(CellReading::name), "description": "How its cells are written." },
        },
    });
    let table = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["file"],
        "properties": {
            "file": text("A CSV file, a workbook or JSON, relative to this one."),
            "sheet": text("A workbook's sheet. The first that has the columns, by default."),
            "encoding": text("A text file's encoding, such as windows-1251."),
            "key": { "anyOf": [column, { "type": "array", "minItems": 1, "maxItems": MAX_KEY_COLUMNS, "items": column }], "description": "The column, or columns, that name a row." },
            "decimal": { "enum": [".", ","], "description": "The mark before decimals. The table's own numbers settle it, by default." },
            "number_repeats": { "type": "boolean", "description": "Whether a repeated key gets a number, in place of making its rows bad." },
            "extends": text("The creature that gives what a row lacks."),
            "columns": { "type": "object", "additionalProperties": { "anyOf": [column, read_column, { "const": false }] }, "description": "The column of each stat or trait, or false to read none." },
        },
    });
    json!({ "anyOf": [text("A CSV file, a workbook or JSON of creatures, relative to this one."), table] })
}

fn expectations() -> Value {
    let band = |about: &str| json!({ "type": "string", "pattern": "\\.\\.", "description": about });
    let expectation = json!({
        "type": "object",
        "additionalProperties": false,
        "anyOf": [{ "required": ["win_rate"] }, { "required": ["turns"] }],
        "properties": {
            "name": { "type": "string", "minLength": 1, "maxLength": MAX_NAME, "description": "What reports call it." },
            "strategy": { "type": "string", "default": "default", "description": "Rules, @FILE, best, or a built-in's name." },
            "set": { "type": ["string", "array"], "items": { "type": "string" }, "description": "Values to change first, each as KEY.STAT=N." },
            "win_rate": band("The chance to win, such as 55%..65%. One end may be left out."),
            "turns": band("The mean length of a fight, such as 10..40. One end may be left out."),
        },
    });
    json!({ "type": "array", "maxItems": MAX_EXPECTATIONS, "items": expectation, "description": "What dwemthy verify checks." })
}

fn war() -> Value {
    let cells = |count: usize, about: &str| {
        let length = json!({ "type": "integer", "minimum": 0, "maximum": MAX_FIELD_SIDE });
        json!({ "type": "array", "minItems": count, "maxItems": count, "items": length, "description": about })
    };
    let regiments = |mut keys: Value, about: &str| {
        keys["name"] = json!({ "type": "string", "minLength": 1, "maxLength": MAX_NAME, "description": "The shown name." });
        keys["count"] = json!({ "type": "integer", "minimum": 1, "maximum": MAX_CREATURES, "description": "How many muster." });
        keys["at"] = cells(
            4,
            "The rectangle that it starts in: x, y, width and height.",
        );
        let regiment = json!({ "type": "object", "additionalProperties": false, "required": ["count", "at"], "properties": keys });
        json!({ "type": "array", "minItems": 1, "maxItems": MAX_REGIMENTS, "items": regiment, "description": about })
    };
    let heroes = json!({
        "hero": { "$ref": "#/properties/array/items" },
        "strategy": { "type": "string", "description": "Rules, or a built-in's name." },
    });
    json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["size", "heroes", "arrays"],
        "description": "Regiments and ground, for dwemthy war.",
        "properties": {
            "size": cells(2, "The field's width and height, in cells."),
            "terrain": { "type": "string", "description": "Rows of tiles, stretched over the field: . ground, = ford or gate, # wall, ~ water." },
            "mingle": { "type": "boolean", "default": false, "description": "Whether rectangles may overlap, which mixes their regiments." },
            "heroes": regiments(heroes, "The heroes' regiments."),
            "arrays": regiments(json!({ "array": { "$ref": "#/properties/array" } }), "The arrays' regiments."),
        },
    })
}

fn about_effect(effect: Effect) -> &'static str {
    match effect {
        Effect::Heal => "The life that the user gains.",
        Effect::Guard => "Taken off each hit on the user, until it next acts.",
        Effect::Check => "Rolled once, for the other formulas to read.",
        Effect::Hits => "The move misses where this is 0.",
        Effect::Damage => "The hit, before the opponent's guard.",
        Effect::Poison => "Added to the opponent's poison.",
        Effect::Stun => "The actions that the opponent loses.",
    }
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
