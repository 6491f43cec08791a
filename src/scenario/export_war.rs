//! Writes a `[war]` table back out, as it was declared.

use super::armies::{Goal, Regiment, TimeLimit};
use super::blueprint::{DeclaredWar, Entry, Overrides};
use super::export::string;
use super::ground::GroundKind;
use super::key::{FormulaText, Key};
use super::terrain::Tile;
use crate::rules::{Side, Stat};

impl DeclaredWar {
    /// The table and its regiments, which read back as the same.
    pub(super) fn to_toml(&self) -> String {
        let mut text = self.war_table();
        for ((side, regiment), orders) in self.armies.all().zip(&self.orders) {
            text += &regiment_table(side, regiment, orders.as_ref());
        }
        text
    }

    fn war_table(&self) -> String {
        let armies = &self.armies;
        let terrain = &armies.terrain;
        let mut text = String::from("\n[war]\n");
        text += &line("size", &format!("{:?}", terrain.size()));
        text += &line("mingle", &armies.mingle.to_string());
        text += &line("melee", &string(armies.melee.name()));
        if let Some(TimeLimit { ticks, winner }) = armies.limit {
            let winner = string(winner.army());
            text += &line(
                "limit",
                &format!("{{ ticks = {ticks}, winner = {winner} }}"),
            );
        }
        if let Some(Goal { side, area, count }) = &armies.goal {
            let side = string(side.army());
            let at = area.corner_and_size();
            text += &line(
                "goal",
                &format!("{{ side = {side}, at = {at:?}, count = {count} }}"),
            );
        }
        if let Some(pace) = armies.pace {
            text += &line("pace", &pace.to_string());
        }
        if let Some(zone) = &armies.zone {
            text += &line("zone", &format!("{:?}", zone.corner_and_size()));
        }
        for (kind, traits) in terrain.kinds.iter().zip(&self.ground_traits) {
            text += &tile_line(kind, traits);
        }
        if terrain.tiles != [Tile::Ground] {
            // A tile may be a backslash or a quote.
            let map = terrain.map().replace('\\', "\\\\").replace('"', "\\\"");
            text += &line("terrain", &format!("\"\"\"\n{map}\"\"\""));
        }
        text
    }
}

fn tile_line(kind: &GroundKind, traits: &[(Key, i32)]) -> String {
    let mut fields = vec![
        format!("name = {}", string(&kind.name)),
        format!("look = {}", string(kind.look.name())),
        format!("slow = {}", kind.slow),
    ];
    for (key, added) in traits {
        fields.push(format!("traits.{} = {added}", string(&key.text)));
    }
    let key = format!("tiles.{}", string(&kind.symbol.to_string()));
    line(&key, &format!("{{ {} }}", fields.join(", ")))
}

fn regiment_table(side: Side, regiment: &Regiment<Entry>, orders: Option<&FormulaText>) -> String {
    let mut text = format!("\n[[war.{}]]\n", side.army());
    if !regiment.name.text.trim().is_empty() {
        text += &line("name", &string(&regiment.name.text));
    }
    match (side, &regiment.groups[..]) {
        (_, []) => {}
        (Side::Hero, [hero]) => text += &line("hero", &entry(hero)),
        (Side::Hero, _) => unreachable!("a regiment of heroes has one hero"),
        (Side::Array, foes) => text += &line("array", &array(foes)),
    }
    if let Some(strategy) = &regiment.strategy {
        text += &line("strategy", &string(&strategy.text));
    }
    text += &line("count", &regiment.count.to_string());
    text += &line("at", &format!("{:?}", regiment.area.corner_and_size()));
    for (key, value) in regiment.tactical_keys() {
        text += &line(key, &value);
    }
    if let Some(orders) = orders {
        text += &line("orders", &string(&orders.text));
    }
    text
}

pub(super) fn line(key: &str, value: &str) -> String {
    format!("{key} = {value}\n")
}

fn list(values: impl Iterator<Item = String>) -> String {
    format!("[{}]", values.collect::<Vec<_>>().join(", "))
}

fn key_list(keys: &[Key]) -> String {
    list(keys.iter().map(|key| string(&key.text)))
}

pub(super) fn array(entries: &[Entry]) -> String {
    list(entries.iter().map(entry))
}

/// Its creature's key alone, unless it sets something.
fn entry(entry: &Entry) -> String {
    let key = string(&entry.creature.text);
    let mut assignments = assignments(&entry.overrides);
    if entry.count != 1 {
        assignments.insert(0, format!("count = {}", entry.count));
    }
    if assignments.is_empty() {
        key
    } else {
        format!("{{ creature = {key}, {} }}", assignments.join(", "))
    }
}

/// `KEY = VALUE` for each thing that is set.
pub(super) fn assignments(overrides: &Overrides) -> Vec<String> {
    let mut assignments = Vec::new();
    if let Some(name) = &overrides.name {
        assignments.push(format!("name = {}", string(name)));
    }
    for stat in Stat::ALL {
        if let Some(value) = overrides.get(stat) {
            assignments.push(format!("{} = {value}", stat.name()));
        }
    }
    if let Some(max_life) = overrides.max_life {
        assignments.push(format!("max_life = {max_life}"));
    }
    if let Some(cargo) = &overrides.cargo {
        assignments.push(format!("cargo = {}", key_list(cargo)));
    }
    if let Some(moves) = &overrides.moves {
        assignments.push(format!("moves = {}", key_list(moves)));
    }
    if let Some(triggers) = &overrides.triggers {
        assignments.push(format!("triggers = {}", key_list(triggers)));
    }
    if let Some(strategy) = &overrides.strategy {
        assignments.push(format!("strategy = {}", string(&strategy.text)));
    }
    for (key, value) in &overrides.traits {
        assignments.push(format!("{} = {}", string(&key.text), string(&value.text)));
    }
    assignments
}
