//! Makes armies of a `[war]` table, once the scenario's creatures and rules are known.

use std::collections::HashSet;

use super::armies::{Armies, Regiment};
use super::blueprint::{Blueprint, DeclaredWar, Entry, Overrides};
use super::catalogue::{Catalogue, trait_index};
use super::limits;
use super::melee_checks::check_moves;
use super::order_reader::OrderReader;
use crate::input::InputError;
use crate::rules::Side;
use crate::text::quoted;

pub(super) fn resolve_war(
    war: &DeclaredWar,
    blueprint: &Blueprint,
    catalogue: &Catalogue,
) -> Result<Armies, InputError> {
    let regiments = resolve_regiments(&war.armies, blueprint, catalogue)?;
    let mut armies = war.armies.with_regiments(regiments);
    for (kind, traits) in armies.terrain.kinds.iter_mut().zip(&war.ground_traits) {
        for (key, added) in traits {
            kind.traits
                .push((trait_index(key, &catalogue.rulebook)?, *added));
        }
    }
    read_orders(war, &mut armies)?;
    armies.check_room()?;
    check_moves(&armies, blueprint, &catalogue.rulebook)?;
    Ok(armies)
}

/// It needs every regiment to have its name.
fn read_orders(war: &DeclaredWar, armies: &mut Armies) -> Result<(), InputError> {
    let reader = OrderReader::new(armies);
    let mut all_orders = Vec::new();
    for (place, text) in war.orders.iter().enumerate() {
        all_orders.push(match text {
            Some(text) => reader.read_for(place, text)?,
            None => Vec::new(),
        });
    }
    for (regiment, orders) in armies.regiments.iter_mut().flatten().zip(all_orders) {
        regiment.orders = orders;
    }
    Ok(())
}

fn resolve_regiments(
    declared: &Armies<Entry>,
    blueprint: &Blueprint,
    catalogue: &Catalogue,
) -> Result<[Vec<Regiment>; 2], InputError> {
    let scenarios_hero = [Entry {
        creature: blueprint.hero.clone(),
        count: 1,
        overrides: Overrides::default(),
    }];
    let mut names = given_names(declared)?;
    let mut regiments: [Vec<Regiment>; 2] = Default::default();
    let mut foes = 0;
    for (side, regiment) in declared.all() {
        let entries: &[Entry] = match side {
            _ if !regiment.groups.is_empty() => &regiment.groups,
            Side::Hero => &scenarios_hero,
            Side::Array => &blueprint.array,
        };
        let groups = catalogue.groups(entries, side)?;
        if side == Side::Array {
            foes += groups
                .iter()
                .map(|group| u64::from(group.count))
                .sum::<u64>();
        }
        limits::check_array(foes, 0).map_err(|cause| {
            regiment
                .name
                .fault(format!("counting one of each regiment's, {cause}"))
        })?;

        let mut resolved = regiment.with_groups(groups);
        if resolved.name.text.is_empty() {
            resolved.name.text = take_free_name(&resolved.groups[0].creature.name, &mut names);
        }
        regiments[side as usize].push(resolved);
    }
    Ok(regiments)
}

/// The names that the file gives its regiments, which must differ.
fn given_names(armies: &Armies<Entry>) -> Result<HashSet<String>, InputError> {
    let mut names = HashSet::new();
    for (_, regiment) in armies.all() {
        let name = &regiment.name;
        if !name.text.is_empty() && !names.insert(name.text.clone()) {
            return Err(name.fault(format!("two regiments are named {}", quoted(&name.text))));
        }
    }
    Ok(names)
}

/// A creature's name, with a number after it if a regiment has that already.
pub(super) fn take_free_name(creature: &str, taken: &mut HashSet<String>) -> String {
    let stem = limits::name_stem(creature);
    let mut name = stem.clone();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}
