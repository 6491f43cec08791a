//! A draft as a scenario file that stands alone.

use super::war_draft::WarDraft;
use crate::rules::{Side, Stat};
use crate::scenario::blueprint::Definition;
use crate::scenario::built_in::is_built_in;
use crate::scenario::export::{rules_tables, string};
use crate::scenario::terrain::{Area, Terrain, Tile};
use crate::scenario::{Armies, Entry, Key, Overrides, REPLACED, Regiment};

impl WarDraft {
    pub fn to_toml(&self) -> String {
        let library = &self.library.blueprint;
        let mut text = line("name", &string(&self.name));
        if let Some(story) = &library.story {
            text += &line("story", &string(story));
        }
        text += &line("hero", &string(&library.hero.text));
        text += &line("array", &array(&library.array));

        if let Some(rules) = &library.rules {
            text += &rules_tables(rules);
        }
        for creature in &library.creatures {
            if !is_built_in(creature) {
                text += &definition_table("creatures", creature);
            }
        }
        for item in &library.items {
            text += &definition_table("items", item);
        }

        text += &war_table(&self.armies);
        for (side, regiment) in self.armies.all() {
            text += &regiment_table(side, regiment);
        }
        text
    }
}

fn definition_table(table: &str, definition: &Definition) -> String {
    let mut text = format!("\n[{table}.{}]\n", string(&definition.key.text));
    if let Some(parent) = &definition.extends {
        text += &line("extends", &string(parent.text.trim_start_matches(REPLACED)));
    }
    if let Some(path) = &definition.portrait {
        text += &line("portrait", &string(&path.to_string_lossy()));
    }
    for assignment in assignments(&definition.overrides) {
        text += &assignment;
        text.push('\n');
    }
    text
}

fn war_table(armies: &Armies<Entry>) -> String {
    let terrain = &armies.terrain;
    let mut text = String::from("\n[war]\n");
    text += &line("size", &format!("{:?}", terrain.size()));
    text += &line("mingle", &armies.mingle.to_string());
    if terrain.tiles.iter().any(|&tile| tile != Tile::Ground) {
        let map = terrain_map(terrain);
        text += &line("terrain", &format!("\"\"\"\n{map}\"\"\""));
    }
    text
}

fn regiment_table(side: Side, regiment: &Regiment<Entry>) -> String {
    let mut text = format!("\n[[war.{}]]\n", side.army());
    if !regiment.name.text.trim().is_empty() {
        text += &line("name", &string(&regiment.name.text));
    }
    text += &match (side, &regiment.groups[..]) {
        (Side::Hero, [hero]) => line("hero", &entry(hero)),
        (Side::Hero, _) => unreachable!("a regiment of heroes has one hero"),
        (Side::Array, foes) => line("array", &array(foes)),
    };
    if let Some(strategy) = &regiment.strategy {
        text += &line("strategy", &string(&strategy.text));
    }
    text += &line("count", &regiment.count.to_string());
    text += &line("at", &format!("{:?}", corner_and_size(&regiment.area)));
    text
}

/// A line for each row of tiles.
pub(super) fn terrain_map(terrain: &Terrain) -> String {
    let [columns, _] = terrain.counts();
    let mut map = String::new();
    for row in terrain.tiles.chunks(columns) {
        map.extend(row.iter().map(|tile| tile.symbol()));
        map.push('\n');
    }
    map
}

/// Left, top, width and height.
pub(super) fn corner_and_size(area: &Area) -> [u32; 4] {
    let Area([columns, rows]) = area;
    let width = columns.end - columns.start;
    let height = rows.end - rows.start;
    [columns.start, rows.start, width, height]
}

fn line(key: &str, value: &str) -> String {
    format!("{key} = {value}\n")
}

fn list(values: impl Iterator<Item = String>) -> String {
    format!("[{}]", values.collect::<Vec<_>>().join(", "))
}

fn key_list(keys: &[Key]) -> String {
    list(keys.iter().map(|key| string(&key.text)))
}

fn array(entries: &[Entry]) -> String {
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
fn assignments(overrides: &Overrides) -> Vec<String> {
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
    for (key, value) in &overrides.traits {
        assignments.push(format!("{} = {}", string(&key.text), string(&value.text)));
    }
    assignments
}
