//! A resolved scenario as JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::attacks::{OpeningAttack, opening_attacks};
use crate::cli::output::ReportStream;
use crate::rules::{Profile, Rulebook, Side, Stats};
use crate::scenario::{Creature, Scenario};
use crate::text::json_text;

/// It is printed piece by piece, since `count` can expand a short file to a million creatures.
pub fn print_scenario_json(scenario: &Scenario) -> io::Result<()> {
    let mut out = ReportStream::Stdout.writer();
    write!(out, "{{\"name\":{}", json_text(&scenario.name())?)?;
    write_member(
        &mut out,
        "hero",
        &CreatureJson::new(&scenario.hero, scenario),
    )?;
    write_array(&mut out, scenario)?;

    let rulebook = scenario.rulebook();
    if rulebook.rule_set.has_move_lists {
        let attacks = opening_attacks(scenario);
        let attacks = attacks.iter().map(|attack| attack_json(attack, rulebook));
        write_member(&mut out, "attacks", &Value::from_iter(attacks))?;
    }
    let items = items_json(scenario);
    if !items.is_empty() {
        write_member(&mut out, "items", &items)?;
    }
    if !scenario.skipped.is_empty() {
        let problems = scenario.skipped.iter().map(ToString::to_string);
        write_member(&mut out, "skipped", &Value::from_iter(problems))?;
    }

    writeln!(out, "}}")?;
    out.flush()
}

/// Any member of the object but its first.
fn write_member(out: &mut impl Write, key: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\"{key}\":{}", json_text(value)?)
}

fn write_array(out: &mut impl Write, scenario: &Scenario) -> io::Result<()> {
    write!(out, ",\"array\":[")?;
    let mut separator = "";
    for group in &scenario.array {
        let foe = json_text(&CreatureJson::new(&group.creature, scenario))?;
        for _ in 0..group.count {
            write!(out, "{separator}{foe}")?;
            separator = ",";
        }
    }
    write!(out, "]")
}

#[derive(Serialize)]
struct CreatureJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    stats: Stats,
    cargo: Vec<&'a str>,
    /// Only for a scenario with rules of its own.
    #[serde(flatten)]
    profile: Option<Value>,
}

impl<'a> CreatureJson<'a> {
    fn new(creature: &'a Creature, scenario: &'a Scenario) -> Self {
        let rulebook = scenario.rulebook();
        let has_profile = rulebook.rule_set.has_move_lists;
        Self {
            name: &creature.name,
            stats: creature.stats,
            cargo: scenario.catalogue.cargo_keys(&creature.cargo).collect(),
            profile: has_profile.then(|| profile_json(&creature.profile, rulebook)),
        }
    }
}

fn profile_json(profile: &Profile, rulebook: &Rulebook) -> Value {
    let key_of = |&choice| rulebook.rule(choice).key.as_str();
    let moves: Vec<&str> = profile.moves.iter().map(key_of).collect();

    let mut traits = Map::new();
    for (key, value) in rulebook.traits.iter().zip(profile.traits.iter()) {
        let shown = match value.dice {
            Some(_) => json!(value.to_string()),
            None => json!(value.number),
        };
        traits.insert(key.clone(), shown);
    }
    json!({
        "max_life": profile.max_life,
        "moves": moves,
        "traits": traits,
        "triggers": rulebook.trigger_keys(&profile.triggers),
        "strategy": profile.strategy.as_ref().map(|strategy| strategy.text(rulebook)),
    })
}

fn attack_json(attack: &OpeningAttack, rulebook: &Rulebook) -> Value {
    let attacker = match attack.attacker {
        Side::Hero => "hero",
        Side::Array => "foe",
    };
    let impact = attack.impact.as_ref();
    json!({
        "place": attack.place,
        "by": attacker,
        "move": rulebook.rule(attack.choice).key,
        "hits": impact.map(|impact| impact.hits),
        "mean": impact.map(|impact| impact.damage.mean()),
    })
}

fn items_json(scenario: &Scenario) -> Map<String, Value> {
    let mut items = Map::new();
    for (item, _) in scenario.drops() {
        let mut gains = Value::from_iter(scenario.gains(item));
        if !item.triggers.is_empty() {
            gains["triggers"] = json!(scenario.rulebook().trigger_keys(&item.triggers));
        }
        items.insert(item.key.clone(), gains);
    }
    items
}
