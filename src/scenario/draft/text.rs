//! A draft as a scenario file that stands alone.

use super::war_draft::WarDraft;
use crate::rules::{Rulebook, Side, Stat};
use crate::scenario::blueprint::Definition;
use crate::scenario::built_in::is_built_in;
use crate::scenario::export::{rules_tables, string};
use crate::scenario::terrain::Tile;
use crate::scenario::{
    Armies, Entry, Goal, GroundKind, Key, Order, Overrides, REPLACED, Regiment, TimeLimit,
};

impl WarDraft {
    pub fn to_toml(&self) -> String {
        let library = &self.library.blueprint;
        let mut text = line("name", &string(&self.name));
        if let Some(story) = &library.story {
            text += &line("story", &string(story));
        }
        if let Some(tip) = &library.tip {
            text += &line("tip", &string(tip));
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

        text += &war_table(&self.armies, self.library.rulebook());
        let names = self.written_names();
        for (place, (side, regiment)) in self.armies.all().enumerate() {
            text += &regiment_table(side, regiment, place, &names);
        }
        text
    }

    /// Each regiment's name. One that is blank gets its creature's if an order must name it.
    fn written_names(&self) -> Vec<String> {
        let regiments: Vec<_> = self.armies.regiments.iter().flatten().collect();
        let mut names: Vec<String> = regiments
            .iter()
            .map(|regiment| regiment.name.text.clone())
            .collect();
        let mut taken = self.regiment_names();
        let orders = regiments.iter().flat_map(|regiment| &regiment.orders);
        for place in orders.flat_map(|order| order.named_regiments()) {
            if names[place].trim().is_empty() {
                let first = regiments[place].groups.first();
                let key = first.map_or("Regiment", |entry| &entry.creature.text);
                names[place] = self.free_regiment_name(key, &mut taken);
            }
        }
        names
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

fn war_table(armies: &Armies<Entry>, rulebook: &Rulebook) -> String {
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
    for kind in &terrain.kinds {
        text += &tile_line(kind, rulebook);
    }
    if terrain.tiles.iter().any(|&tile| tile != Tile::Ground) {
        // A tile may be a backslash or a quote.
        let map = terrain.map().replace('\\', "\\\\").replace('"', "\\\"");
        text += &line("terrain", &format!("\"\"\"\n{map}\"\"\""));
    }
    text
}

fn tile_line(kind: &GroundKind, rulebook: &Rulebook) -> String {
    let mut fields = vec![
        format!("name = {}", string(&kind.name)),
        format!("look = {}", string(kind.look.name())),
        format!("slow = {}", kind.slow),
    ];
    for &(place, added) in &kind.traits {
        fields.push(format!(
            "traits.{} = {added}",
            string(&rulebook.traits[place])
        ));
    }
    let key = format!("tiles.{}", string(&kind.symbol.to_string()));
    line(&key, &format!("{{ {} }}", fields.join(", ")))
}

/// `names` are those of all the regiments, and `place` is this one's among them.
fn regiment_table(
    side: Side,
    regiment: &Regiment<Entry>,
    place: usize,
    names: &[String],
) -> String {
    let mut text = format!("\n[[war.{}]]\n", side.army());
    if !names[place].trim().is_empty() {
        text += &line("name", &string(&names[place]));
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
    text += &line("at", &format!("{:?}", regiment.area.corner_and_size()));
    for (key, value) in regiment.tactical_keys() {
        text += &line(key, &value);
    }
    if !regiment.orders.is_empty() {
        let orders = Order::list_text(&regiment.orders, &|place| names[place].clone());
        text += &line("orders", &string(&orders));
    }
    text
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
