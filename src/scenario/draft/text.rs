//! A draft as a scenario file that stands alone.

use super::war_draft::WarDraft;
use crate::rules::Side;
use crate::scenario::blueprint::{DeclaredWar, Definition};
use crate::scenario::built_in::is_built_in;
use crate::scenario::export::{rules_tables, string};
use crate::scenario::export_war::{array, assignments, line};
use crate::scenario::terrain::{Terrain, Tile};
use crate::scenario::{FormulaText, Key, Order, Overrides, REPLACED};

impl WarDraft {
    pub fn to_toml(&self) -> String {
        let library = &self.library.blueprint;
        let mut text = line("name", &string(&self.name));
        for (key, words) in [("story", &self.story), ("tip", &self.tip)] {
            if !words.trim().is_empty() {
                text += &line(key, &string(words));
            }
        }
        text += &line("hero", &string(&self.duels_hero().text));
        if !self.is_cleared {
            text += &line("array", &array(&library.array));
        }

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

        text + self.declared_war().to_toml().as_str()
    }

    fn duels_hero(&self) -> &Key {
        let library = &self.library;
        let heroes = &self.armies.regiments[Side::Hero as usize];
        let first = heroes.first().map(|regiment| &regiment.groups[0].creature);
        // A template may need what only its regiment gives it.
        let is_fit = |key: &Key| {
            let alone = library
                .catalogue
                .creature(key, &Overrides::default(), Side::Hero);
            alone.is_ok()
        };
        match first {
            Some(key) if self.is_cleared && is_fit(key) => key,
            _ => &library.blueprint.hero,
        }
    }

    /// With its orders as text, and its ground's traits by their keys.
    fn declared_war(&self) -> DeclaredWar {
        let mut armies = self.armies.clone();
        let names = self.written_names();
        let mut orders = Vec::new();
        for (regiment, name) in armies.regiments.iter_mut().flatten().zip(&names) {
            regiment.name.text.clone_from(name);
            let own = std::mem::take(&mut regiment.orders);
            let text = Order::list_text(&own, &|place| names[place].clone());
            orders.push((!own.is_empty()).then(|| FormulaText::new(text)));
        }

        let trait_keys = &self.library.rulebook().traits;
        let keyed = |(place, added): (usize, i32)| (Key::new(&trait_keys[place]), added);
        let mut ground_traits = Vec::new();
        for kind in &mut armies.terrain.kinds {
            ground_traits.push(kind.traits.drain(..).map(keyed).collect());
        }
        if armies
            .terrain
            .tiles
            .iter()
            .all(|&tile| tile == Tile::Ground)
        {
            armies.terrain = Terrain::bare(armies.terrain.size()).with_kinds(armies.terrain.kinds);
        }
        DeclaredWar {
            armies,
            orders,
            ground_traits,
        }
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
