//! A scenario's fighters and items, laid out for people.

use super::{Creature, Item, Scenario};
use crate::rules::Stat;
use crate::text::{Table, grouped, shortened};

impl Scenario {
    /// The hero, and so many of the array's entries.
    pub(crate) fn fighter_table(&self, entries: usize) -> Table {
        let rulebook = self.rulebook();
        let row = |place: String, creature: &Creature| {
            let cargo: Vec<_> = self.catalogue.cargo_keys(&creature.cargo).collect();
            let mut row = vec![place, shortened(&creature.name, 60)];
            row.extend(Stat::ALL.map(|stat| grouped(creature.stats[stat])));
            row.extend(
                creature
                    .profile
                    .traits
                    .iter()
                    .map(|value| shortened(&value.to_string(), 40)),
            );
            let moves: Vec<&str> = creature
                .profile
                .moves
                .iter()
                .map(|&id| rulebook.rule(id).key.as_str())
                .collect();
            row.extend(
                (rulebook.rule_set.has_move_lists).then(|| shortened(&moves.join(", "), 80)),
            );
            row.push(shortened(&cargo.join(", "), 80));
            row
        };
        let mut titles = vec!["place", "name"];
        titles.extend(
            Stat::ALL
                .map(Stat::name)
                .into_iter()
                .chain(rulebook.traits.iter().map(String::as_str)),
        );
        titles.extend(
            (rulebook.rule_set.has_move_lists)
                .then_some("moves")
                .into_iter()
                .chain(["cargo"]),
        );
        let foes = self.array.iter().take(entries).scan(0, |shown, group| {
            let (first, last) = (grouped(*shown + 1), grouped(*shown + group.count));
            *shown += group.count;
            Some(row(
                if group.count == 1 {
                    first
                } else {
                    format!("{first}-{last}")
                },
                &group.creature,
            ))
        });
        let align = format!("><>>>>>{}<<", ">".repeat(rulebook.traits.len()));
        Table::new(
            "Fighters",
            &align,
            &titles,
            [row("hero".into(), &self.hero)].into_iter().chain(foes),
        )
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
            group
                .creature
                .cargo
                .iter()
                .for_each(|id| dropped[id.0 as usize] += u64::from(group.count));
        }
        self.catalogue.items.iter().zip(dropped)
    }

    /// So many items, those that are dropped first.
    pub(crate) fn item_table(&self, most: usize) -> Table {
        let row = |(item, dropped): (&Item, u64)| {
            let signed = |(key, added): (&str, i32)| {
                format!(
                    "{}{} {key}",
                    if added > 0 { "+" } else { "" },
                    grouped(added)
                )
            };
            let gains: Vec<String> = self.gains(item).map(signed).collect();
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
            items.into_iter().take(most).map(row),
        )
    }
}
