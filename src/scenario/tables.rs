//! A scenario's creatures and items, laid out for people.

use super::creature::{Creature, Item};
use super::resolved::Scenario;
use crate::rules::Stat;
use crate::text::{Table, grouped, shortened};

impl Scenario {
    /// The hero, and so many of the array's entries.
    pub(crate) fn creature_table(&self, entries: usize) -> Table {
        let rulebook = self.rulebook();
        let mut titles = vec!["place", "name"];
        titles.extend(Stat::ALL.map(Stat::name));
        titles.extend(rulebook.traits.iter().map(String::as_str));
        if rulebook.rule_set.has_move_lists {
            titles.push("moves");
        }
        if !rulebook.triggers.is_empty() {
            titles.push("triggers");
        }
        titles.push("cargo");

        let mut rows = vec![self.creature_row("hero".into(), &self.hero)];
        let mut foes_shown = 0;
        for group in self.array.iter().take(entries) {
            let mut place = grouped(foes_shown + 1);
            foes_shown += group.count;
            if group.count > 1 {
                place = format!("{place}-{}", grouped(foes_shown));
            }
            rows.push(self.creature_row(place, &group.creature));
        }
        let align = format!("><>>>>>{}<<<", ">".repeat(rulebook.traits.len()));
        Table::new("Fighters", &align, &titles, rows)
    }

    fn creature_row(&self, place: String, creature: &Creature) -> Vec<String> {
        let mut row = vec![place, shortened(&creature.name, 60)];
        row.extend(Stat::ALL.map(|stat| grouped(creature.stats[stat])));
        for value in &creature.profile.traits {
            row.push(shortened(&value.to_string(), 40));
        }
        if self.rulebook().rule_set.has_move_lists {
            row.push(shortened(&self.move_keys(creature).join(", "), 80));
        }
        if !self.rulebook().triggers.is_empty() {
            let keys = self.rulebook().trigger_keys(&creature.profile.triggers);
            row.push(shortened(&keys.join(", "), 80));
        }
        let cargo: Vec<&str> = self.catalogue.cargo_keys(&creature.cargo).collect();
        row.push(shortened(&cargo.join(", "), 80));
        row
    }

    /// What an item adds to each stat and trait that it changes.
    pub(crate) fn gains<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = (&'a str, i32)> {
        let stats = Stat::BOOSTED.map(|stat| (stat.name(), item.bonus.0[stat]));
        let traits = item
            .traits
            .iter()
            .map(|&(index, added)| (&*self.rulebook().traits[index], added));
        stats
            .into_iter()
            .chain(traits)
            .filter(|&(_, added)| added != 0)
    }

    /// Each item, with how many of it the array drops.
    pub(crate) fn drops(&self) -> impl Iterator<Item = (&Item, u64)> {
        let mut dropped = vec![0; self.catalogue.items.len()];
        for group in &self.array {
            for item in group.creature.cargo.iter() {
                dropped[item.0 as usize] += u64::from(group.count);
            }
        }
        self.catalogue.items.iter().zip(dropped)
    }

    /// So many items, those that are dropped first.
    pub(crate) fn item_table(&self, limit: usize) -> Table {
        let row = |(item, dropped): (&Item, u64)| {
            let signed = |(key, added): (&str, i32)| {
                let sign = if added > 0 { "+" } else { "" };
                format!("{sign}{} {key}", grouped(added))
            };
            let mut gains: Vec<String> = self.gains(item).map(signed).collect();
            let triggers = self.rulebook().trigger_keys(&item.triggers).into_iter();
            gains.extend(triggers.map(|key| format!("the trigger {key}")));
            let gains = if gains.is_empty() {
                "nothing".into()
            } else {
                shortened(&gains.join(", "), 200)
            };
            vec![shortened(&item.key, 60), grouped(dropped), gains]
        };
        let mut items: Vec<(&Item, u64)> = self.drops().collect();
        items.sort_by_key(|&(_, dropped)| dropped == 0);
        Table::new(
            "Items",
            "<><",
            &["item", "dropped", "gives the hero"],
            items.into_iter().take(limit).map(row),
        )
    }
}
