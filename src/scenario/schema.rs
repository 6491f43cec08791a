//! The JSON Schema of scenario files, built from the limits that the reader enforces.

use serde_json::{Value, json};

use super::armies::Melee;
use super::bestiary::CellReading;
use super::ground::GroundLook;
use super::limits::{
    MAX_ARRAY, MAX_BLAST, MAX_CARGO, MAX_COLUMN, MAX_COUNT, MAX_CREATURES, MAX_EXPECTATIONS,
    MAX_FIELD_SIDE, MAX_GROUND_KINDS, MAX_INCLUDES, MAX_KEY_COLUMNS, MAX_MORALE, MAX_MOVES,
    MAX_NAME, MAX_PACE, MAX_PATTERN, MAX_RANGE, MAX_REGIMENTS, MAX_SLOW, MAX_STORY, MAX_TICKS,
    MAX_TRAITS, MAX_TRIGGER_RULES, SPEEDS,
};
use super::terrain::Direction;
use crate::rules::formula::MAX_LENGTH;
use crate::rules::{
    Effect, Icon, LIFE_CAP, MAX_BLOWS, MAX_COOLDOWN, MAX_COUNTERS, MAX_TRAIT, MAX_TRIGGERS,
    MAX_USES, Side, Stat, TriggerEvent,
};

pub(crate) fn json_schema() -> Value {
    let key = text(MAX_NAME, "A creature's key.");
    let entry = open_to(array_entry(), formula("A trait's value."));
    let open_template = open_to(template(), formula("A trait's value."));
    let trait_gain = number(-MAX_TRAIT, MAX_TRAIT, "Added to the hero's trait.");
    let trait_default = formula("The default: a whole number, or dice.");
    let counter_maximum = number(1, MAX_COUNT, "Its maximum.");
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Dwemthy scenario",
        "type": "object",
        "additionalProperties": false,
        "anyOf": [{ "required": ["array"] }, { "required": ["war"] }],
        "properties": {
            "name": text(MAX_NAME, "The scenario's name."),
            "story": text(MAX_STORY, "Shown before the fight. It is a battle's briefing."),
            "tip": text(MAX_STORY, "Advice shown with the story."),
            "hero": text(MAX_NAME, "The hero's key. Rabbit by default."),
            "bestiary": bestiary(),
            "include": include(),
            "expect": duel_expectations(),
            "array": list(1, MAX_ARRAY as usize, json!({ "anyOf": [key, entry] }), "The foes, in order."),
            "creatures": { "type": "object", "additionalProperties": open_template },
            "items": { "type": "object", "additionalProperties": open_to(item(), trait_gain) },
            "rules": switches(),
            "traits": keyed(MAX_TRAITS, trait_default, "Stats of your own."),
            "counters": keyed(MAX_COUNTERS, counter_maximum, "Numbers that moves change."),
            "moves": keyed(MAX_MOVES, own_move(), "Moves of your own."),
            "triggers": keyed(MAX_TRIGGER_RULES, trigger(), "Rules that react to a blow, or to the end of a turn."),
            "war": war(),
        },
        // A schema can't know a file's traits, so other keys are allowed just where there may be some.
        "if": { "anyOf": [{ "required": ["traits"] }, { "required": ["include"] }] },
        "else": { "properties": {
            "array": { "items": only_keys_of(&array_entry()) },
            "creatures": { "additionalProperties": only_keys_of(&template()) },
            "items": { "additionalProperties": only_keys_of(&item()) },
        } },
    })
}

/// The keys that a template and an array's entry share.
fn creature() -> Value {
    let mut keys = json!({
        "name": text(MAX_NAME, "The shown name. Never inherited."),
        "cargo": {
            "type": "array",
            "maxItems": MAX_CARGO,
            "items": text(MAX_NAME, "An item's key."),
            "description": "Items dropped on death, in order.",
        },
        "max_life": number(1, LIFE_CAP, "Where every gain of life stops."),
    });
    let move_key = text(MAX_NAME, "A move's key.");
    keys["moves"] = list(
        1,
        MAX_PATTERN,
        move_key,
        "A hero's choices, or a foe's pattern.",
    );
    keys["triggers"] = or_trait(trigger_keys(
        "Its triggers, in the order in which they run.",
    ));
    keys["strategy"] = or_trait(string(
        "Rules that choose a foe's next move, before its moves do.",
    ));
    for stat in Stat::ALL {
        let limits = stat.limits();
        keys[stat.name()] = number(*limits.start(), *limits.end(), about(stat));
    }
    keys
}

fn trigger_keys(about: &str) -> Value {
    list(0, MAX_TRIGGERS, text(MAX_NAME, "A trigger's key."), about)
}

/// For a key that a file's own trait may have instead.
fn or_trait(usual: Value) -> Value {
    let about = usual["description"].clone();
    json!({ "anyOf": [usual, formula("A trait's value.")], "description": about })
}

fn array_entry() -> Value {
    let mut keys = creature();
    keys["creature"] = text(MAX_NAME, "A creature's key.");
    keys["count"] = number(1, MAX_ARRAY as i32, "How many stand in a row.");
    requiring(&["creature"], table(keys))
}

fn template() -> Value {
    let mut keys = creature();
    keys["extends"] = text(
        MAX_NAME,
        "The creature that gives what this one doesn't set.",
    );
    keys["portrait"] = string("A PNG, JPEG or SVG file, relative to this one.");
    table(keys)
}

fn item() -> Value {
    let mut keys = json!({ "triggers": or_trait(trigger_keys("Added to the hero's.")) });
    for stat in Stat::BOOSTED {
        keys[stat.name()] = number(0, *stat.limits().end(), "Added to the hero's.");
    }
    table(keys)
}

fn switches() -> Value {
    table(json!({
        "magick": switch(true, "Whether a creature that is hit rolls for magick."),
        "overheal": switch(true, "Whether life can rise above what a creature starts with."),
    }))
}

/// The keys that a move and a trigger share.
fn effects() -> Value {
    let counters = |about: &str| keyed(MAX_COUNTERS, formula("The counter's new value."), about);
    let mut keys = json!({
        "name": text(MAX_NAME, "The shown name."),
        "icon": { "enum": Icon::ALL.map(Icon::name), "description": "The picture on its card." },
        "says": text(MAX_STORY, "A line of narration. {user} and {target} stand for the two names."),
        "set": counters("Sets the user's counters."),
        "inflict": counters("Sets the opponent's counters."),
    });
    for effect in Effect::ALL {
        keys[effect.name()] = formula(effect.description());
    }
    keys
}

fn own_move() -> Value {
    let mut keys = effects();
    keys["uses"] = number(1, MAX_USES, "How often a hero can play it in a fight.");
    keys["cooldown"] = number(
        1,
        MAX_COOLDOWN,
        "The whole turns after this one for which a hero can't choose it.",
    );
    keys["quick"] = switch(false, "Whether the hero moves again before the foe acts.");
    keys["times"] = number(
        1,
        MAX_BLOWS as i32,
        "Its blows, each with rolls of its own.",
    );
    keys["range"] = number(
        1,
        MAX_RANGE,
        "How many cells it reaches in a war. 1, which is contact, by default.",
    );
    keys["blast"] = number(
        1,
        MAX_BLAST,
        "In a war, other enemies within so many cells of the target are struck too.",
    );
    table(keys)
}

fn trigger() -> Value {
    let mut keys = effects();
    keys["on"] = json!({
        "enum": TriggerEvent::ALL.map(TriggerEvent::name),
        "description": "After a blow of its owner's lands, after one lands on its owner, or as a whole turn ends.",
    });
    keys["when"] = formula("It fires only where this is not 0.");
    requiring(&["on"], table(keys))
}

fn include() -> Value {
    json!({
        "type": ["string", "array"],
        "maxItems": MAX_INCLUDES,
        "items": { "type": "string" },
        "description": "TOML files whose rules, moves, items and creatures this one shares.",
    })
}

fn bestiary() -> Value {
    let name = |about: &str| json!({ "type": "string", "minLength": 1, "description": about });
    let column = json!({
        "type": ["string", "integer"],
        "minimum": 1,
        "maximum": MAX_COLUMN,
        "description": "A column's title, or its number.",
    });
    let columns = json!([
        column,
        { "type": "array", "minItems": 1, "maxItems": MAX_KEY_COLUMNS, "items": column },
    ]);
    let read_column = table(json!({
        "column": { "anyOf": columns },
        "read": {
            "enum": CellReading::ALL.map(CellReading::name),
            "description": "How its cells are written.",
        },
    }));
    let mapping = table(json!({
        "file": name("A CSV file, a workbook or JSON, relative to this one."),
        "sheet": name("A workbook's sheet. The first that has the columns, by default."),
        "encoding": name("A text file's encoding, such as windows-1251."),
        "key": { "anyOf": columns, "description": "The column, or columns, that name a row." },
        "decimal": {
            "enum": [".", ","],
            "description": "The mark before decimals. The table's own numbers settle it, by default.",
        },
        "number_repeats": {
            "type": "boolean",
            "description": "Whether a repeated key gets a number, in place of making its rows bad.",
        },
        "extends": name("The creature that gives what a row lacks."),
        "columns": {
            "type": "object",
            "additionalProperties": {
                "anyOf": [column, requiring(&["column"], read_column), { "const": false }],
            },
            "description": "The column of each stat or trait, or false to read none.",
        },
    }));
    let file = name("A CSV file, a workbook or JSON of creatures, relative to this one.");
    json!({ "anyOf": [file, requiring(&["file"], mapping)] })
}

/// The keys that a duel's expectation and a war's share.
fn expectation() -> Value {
    json!({
        "name": text(MAX_NAME, "What reports call it."),
        "strategy": {
            "type": "string",
            "default": "default",
            "description": "Rules, @FILE, best, or a built-in's name.",
        },
        "set": {
            "type": ["string", "array"],
            "items": { "type": "string" },
            "description": "Values to change first, each as KEY.STAT=N.",
        },
        "win_rate": band("The chance to win, such as 55%..65%. One end may be left out."),
    })
}

fn band(about: &str) -> Value {
    json!({ "type": "string", "pattern": "\\.\\.", "description": about })
}

fn duel_expectations() -> Value {
    let mut keys = expectation();
    keys["turns"] = band("The mean length of a fight, such as 10..40. One end may be left out.");
    let mut expectation = table(keys);
    expectation["anyOf"] = json!([{ "required": ["win_rate"] }, { "required": ["turns"] }]);
    expectations(expectation)
}

fn war_expectations() -> Value {
    let mut keys = expectation();
    keys["strategy"]["description"] = json!("For heroes whose regiment names none.");
    keys["orders"] = keyed(
        2 * MAX_REGIMENTS,
        string("The orders that replace the regiment's own."),
        "Orders, each under its regiment's name.",
    );
    expectations(requiring(&["win_rate"], table(keys)))
}

fn expectations(expectation: Value) -> Value {
    json!({
        "type": "array",
        "maxItems": MAX_EXPECTATIONS,
        "items": expectation,
        "description": "What dwemthy verify checks.",
    })
}

fn war() -> Value {
    let hero_keys = json!({
        "hero": { "$ref": "#/properties/array/items" },
        "strategy": string("Rules, or a built-in's name."),
    });
    let array_keys = json!({ "array": { "$ref": "#/properties/array" } });
    let mut war = table(json!({
        "size": cells(2, "The field's width and height, in cells."),
        "terrain": string(
            "Rows of tiles, stretched over the field: . ground, = ford or gate, # wall, ~ water, or one of tiles."
        ),
        "mingle": switch(false, "Whether rectangles may overlap, which mixes their regiments."),
        "tiles": tiles(),
        "melee": {
            "enum": Melee::ALL.map(Melee::name),
            "default": Melee::default().name(),
            "description": "Whether all blows land together, or an array only answers a hero.",
        },
        "limit": time_limit(),
        "goal": goal(),
        "pace": number(1, MAX_PACE, "The ticks a second at which a player commands it."),
        "zone": cells(4, "Where a player may place the heroes' regiments: x, y, width and height."),
        "expect": war_expectations(),
        "heroes": regiments(hero_keys, "The heroes' regiments."),
        "arrays": regiments(array_keys, "The arrays' regiments."),
    }));
    war["description"] = json!("Regiments and ground, for dwemthy war.");
    requiring(&["size", "heroes", "arrays"], war)
}

fn tiles() -> Value {
    let trait_gain = number(-MAX_TRAIT, MAX_TRAIT, "Added to the trait.");
    let kind = table(json!({
        "name": text(MAX_NAME, "The shown name."),
        "look": { "enum": GroundLook::ALL.map(GroundLook::name), "description": "How it is drawn." },
        "slow": number(1, MAX_SLOW, "Divides the speed of whoever stands there."),
        "traits": keyed(MAX_TRAITS, trait_gain, "Added to the traits of whoever stands there."),
    }));
    let mut tiles = keyed(
        MAX_GROUND_KINDS,
        kind,
        "Kinds of ground, each under its character in the terrain.",
    );
    tiles["propertyNames"] =
        json!({ "minLength": 1, "maxLength": 1, "not": { "pattern": "[.=#~\\s]" } });
    tiles
}

fn time_limit() -> Value {
    let mut limit = table(json!({
        "ticks": number(1, MAX_TICKS as i32, "How long the war may last."),
        "winner": side("Who wins if it is undecided by then."),
    }));
    limit["description"] = json!("A side wins by holding out.");
    requiring(&["ticks", "winner"], limit)
}

fn goal() -> Value {
    let mut goal = table(json!({
        "side": side("Whose goal it is."),
        "at": cells(4, "The rectangle to reach: x, y, width and height."),
        "count": number(1, MAX_CREATURES as i32, "How many must stand in it, not routed."),
    }));
    goal["description"] = json!("A side wins by reaching a place.");
    requiring(&["side", "at", "count"], goal)
}

fn side(about: &str) -> Value {
    json!({ "enum": Side::BOTH.map(Side::army), "description": about })
}

/// `keys` are those that only this side's regiments have.
fn regiments(mut keys: Value, about: &str) -> Value {
    keys["name"] = text(MAX_NAME, "The shown name.");
    keys["count"] = number(1, MAX_CREATURES as i32, "How many muster.");
    keys["at"] = cells(
        4,
        "The rectangle that it starts in: x, y, width and height.",
    );
    keys["speed"] = json!({
        "type": "number",
        "minimum": SPEEDS.start(),
        "maximum": SPEEDS.end(),
        "default": 1,
        "description": "Cells a tick.",
    });
    keys["facing"] = json!({
        "enum": Direction::ALL.map(Direction::name),
        "description": "Where its front is. Towards the nearest enemy regiment, by default.",
    });
    keys["morale"] = number(
        1,
        MAX_MORALE,
        "It routs once its shock reaches this percentage of its count.",
    );
    keys["arrives"] = number(
        0,
        MAX_TICKS as i32,
        "The tick at which it comes onto the field.",
    );
    keys["vital"] = switch(
        false,
        "Whether its side loses once it is wiped out or routed.",
    );
    keys["orders"] = string("Such as: hold until Pikes engaged; go 130,10; attack Bowmen");
    let regiment = requiring(&["count", "at"], table(keys));
    list(1, MAX_REGIMENTS, regiment, about)
}

fn cells(count: usize, about: &str) -> Value {
    let length = json!({ "type": "integer", "minimum": 0, "maximum": MAX_FIELD_SIDE });
    list(count, count, length, about)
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

fn string(about: &str) -> Value {
    json!({ "type": "string", "description": about })
}

fn text(limit: usize, about: &str) -> Value {
    json!({ "type": "string", "minLength": 1, "maxLength": limit, "description": about })
}

fn number(minimum: i32, maximum: i32, about: &str) -> Value {
    json!({ "type": "integer", "minimum": minimum, "maximum": maximum, "description": about })
}

fn formula(about: &str) -> Value {
    json!({ "type": ["integer", "string"], "maxLength": MAX_LENGTH, "description": about })
}

fn switch(default: bool, about: &str) -> Value {
    json!({ "type": "boolean", "default": default, "description": about })
}

fn list(minimum: usize, maximum: usize, each: Value, about: &str) -> Value {
    json!({
        "type": "array",
        "minItems": minimum,
        "maxItems": maximum,
        "items": each,
        "description": about,
    })
}

/// A table with these keys and no other.
fn table(keys: Value) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": keys })
}

/// A table whose keys are the user's own.
fn keyed(limit: usize, each: Value, about: &str) -> Value {
    json!({
        "type": "object",
        "maxProperties": limit,
        "additionalProperties": each,
        "description": about,
    })
}

fn requiring(keys: &[&str], mut table: Value) -> Value {
    table["required"] = json!(keys);
    table
}

fn open_to(mut table: Value, other_keys: Value) -> Value {
    table["additionalProperties"] = other_keys;
    table
}

fn only_keys_of(table: &Value) -> Value {
    let properties = table["properties"].as_object().expect("it is a table");
    let keys: Vec<&String> = properties.keys().collect();
    json!({ "propertyNames": { "enum": keys } })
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
