//! A draft as a scenario file that stands alone.

use std::fmt::Write;

use super::Draft;
use crate::rules::{Side, Stat};
use crate::scenario::blueprint::Definition;
use crate::scenario::export::{rules_tables, string};
use crate::scenario::load::is_built_in;
use crate::scenario::terrain::{Area, Terrain, Tile};
use crate::scenario::{Armies, Entry, Key, Overrides, REPLACED, Regiment};

impl Draft {
    pub fn to_toml(&self) -> String {
        let blueprint = &self.library.blueprint;
        let mut text = format!("name = {}\n", string(&self.name));
        text.extend(
            blueprint
                .story
                .iter()
                .map(|story| format!("story = {}\n", string(story))),
        );
        let _ = writeln!(
            text,
            "hero = {}\narray = {}",
            string(&blueprint.hero.text),
            array(&blueprint.array)
        );
        text.extend(blueprint.rules.as_ref().map(rules_tables));
        let creatures = blueprint
            .creatures
            .iter()
            .filter(|creature| !is_built_in(creature));
        text.extend(creatures.map(|creature| definition("creatures", creature)));
        text.extend(blueprint.items.iter().map(|item| definition("items", item)));

        let Armies {
            terrain, mingle, ..
        } = &self.armies;
        let _ = writeln!(
            text,
            "\n[war]\nsize = {:?}\nmingle = {mingle}",
            terrain.size()
        );
        if terrain.tiles.iter().any(|&tile| tile != Tile::Ground) {
            let map = terrain_map(terrain);
            text += &format!("terrain = \"\"\"\n{map}\"\"\"\n");
        }
        for (
            side,
            Regiment {
                name,
                count,
                groups,
                area,
                strategy,
            },
        ) in self.armies.all()
        {
            let _ = writeln!(text, "\n[[war.{}]]", side.army());
            text.extend(
                (!name.text.trim().is_empty()).then(|| format!("name = {}\n", string(&name.text))),
            );
            let _ = match side {
                Side::Hero => writeln!(
                    text,
                    "hero = {}",
                    groups.iter().map(entry).collect::<String>()
                ),
                Side::Array => writeln!(text, "array = {}", array(groups)),
            };
            text.extend(
                strategy
                    .iter()
                    .map(|strategy| format!("strategy = {}\n", string(&strategy.text))),
            );
            let at = corner_and_size(area);
            let _ = writeln!(text, "count = {count}\nat = {at:?}");
        }
        text
    }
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

fn list(values: impl Iterator<Item = String>) -> String {
    format!("[{}]", values.collect::<Vec<_>>().join(", "))
}

fn array(entries: &[Entry]) -> String {
    list(entries.iter().map(entry))
}

fn entry(
    Entry {
        creature,
        count,
        overrides,
    }: &Entry,
) -> String {
    let fields: Vec<_> = (*count != 1)
        .then(|| format!("count = {count}"))
        .into_iter()
        .chain(fields(overrides))
        .collect();
    let key = string(&creature.text);
    if fields.is_empty() {
        key
    } else {
        format!("{{ creature = {key}, {} }}", fields.join(", "))
    }
}

fn definition(
    table: &str,
    Definition {
        key,
        extends,
        portrait,
        overrides,
    }: &Definition,
) -> String {
    let extends = extends.iter().map(|parent| {
        format!(
            "extends = {}",
            string(parent.text.trim_start_matches(REPLACED))
        )
    });
    let portrait = portrait
        .iter()
        .map(|path| format!("portrait = {}", string(&path.to_string_lossy())));
    let lines: String = extends
        .chain(portrait)
        .chain(fields(overrides))
        .map(|line| line + "\n")
        .collect();
    format!("\n[{table}.{}]\n{lines}", string(&key.text))
}

fn fields(overrides: &Overrides) -> Vec<String> {
    let keys = |keys: &Vec<Key>| list(keys.iter().map(|key| string(&key.text)));
    let stats = Stat::ALL.map(|stat| {
        (
            stat.name(),
            overrides.get(stat).map(|value| value.to_string()),
        )
    });
    let others = [
        ("max_life", overrides.max_life.map(|life| life.to_string())),
        ("cargo", overrides.cargo.as_ref().map(keys)),
        ("moves", overrides.moves.as_ref().map(keys)),
    ];
    let known = [("name", overrides.name.as_deref().map(string))]
        .into_iter()
        .chain(stats)
        .chain(others);
    let traits = overrides
        .traits
        .iter()
        .map(|(key, value)| format!("{} = {}", string(&key.text), string(&value.text)));
    known
        .filter_map(|(key, value)| Some(format!("{key} = {}", value?)))
        .chain(traits)
        .collect()
}
