//! Decides which rows join a scenario. A bad one is skipped, unless the scenario needs it.

use std::collections::{HashMap, HashSet};

use super::row_checks::{RowsByKey, check_ancestry, check_references, check_repeats, check_rivals};
use super::rows::ListedCreature;
use crate::input::{InputError, Spot};
use crate::scenario::blueprint::{Blueprint, Definition};
use crate::scenario::key::Key;
use crate::scenario::limits::MAX_CHAIN;
use crate::text::quoted;

#[derive(Default)]
pub(in crate::scenario) struct Admitted {
    /// The keys of the rows that joined.
    pub keys: Vec<String>,
    /// The problems of the others.
    pub skipped: Vec<InputError>,
    /// Those of rows without a key, which may be why a key is unknown.
    pub keyless: Vec<InputError>,
}

/// Adds the sound rows to the blueprint. If it needs another, the error holds every problem, those first.
pub(in crate::scenario) fn admit(
    blueprint: &mut Blueprint,
    mut rows: Vec<ListedCreature>,
    built_ins: &[Definition],
) -> Result<Admitted, InputError> {
    let mut admitted = Admitted::default();
    if rows.is_empty() {
        return Ok(admitted);
    }

    let by_key = RowsByKey::of(&rows);
    free_common_ancestors(blueprint, &mut rows, &by_key);
    check_repeats(&mut rows, &by_key);
    check_rivals(blueprint, &mut rows, &by_key, built_ins);
    check_references(blueprint, &mut rows, built_ins)?;
    check_ancestry(&mut rows, &by_key, built_ins);
    let needed = needed_rows(blueprint, &rows, &by_key, built_ins);

    let mut sound = Vec::new();
    let mut fatal = Vec::new();
    for (index, row) in rows.into_iter().enumerate() {
        if row.problems.is_empty() {
            admitted.keys.push(row.creature.key.text.clone());
            sound.push(row.creature);
        } else if needed.contains(&index) {
            fatal.extend(row.problems);
        } else {
            admitted.skip(row);
        }
    }

    if let Some(error) = InputError::together(fatal) {
        return Err(error.followed_by(admitted.skipped));
    }
    add_creatures(blueprint, sound);
    Ok(admitted)
}

impl Admitted {
    fn skip(&mut self, row: ListedCreature) {
        let key = &row.creature.key.text;
        if key.is_empty() {
            let lack_of_key = &row.problems[0];
            self.keyless.push(lack_of_key.clone());
            self.skipped
                .push(lack_of_key.clone().prefaced("skipped, since "));
        } else {
            let preface = format!("{} is skipped: ", quoted(key));
            self.skipped.extend(
                row.problems
                    .into_iter()
                    .map(|problem| problem.prefaced(&preface)),
            );
        }
    }
}

/// A row whose key the scenario defines too is altered by that definition.
fn add_creatures(blueprint: &mut Blueprint, rows: Vec<Definition>) {
    let own_keys = blueprint
        .creatures
        .iter()
        .map(|creature| creature.key.text.clone());
    let own_indices: HashMap<String, usize> = own_keys.zip(0..).collect();
    for row in rows {
        let Some(&index) = own_indices.get(&row.key.text) else {
            blueprint.creatures.push(row);
            continue;
        };
        let own = &mut blueprint.creatures[index];
        *own = Definition {
            key: row.key.clone(),
            ..row.altered_by(own.clone())
        };
    }
}

/// A row that is the bestiary's `extends`, or an ancestor of it, can't extend it in turn.
fn free_common_ancestors(blueprint: &Blueprint, rows: &mut [ListedCreature], by_key: &RowsByKey) {
    let heirs = rows.iter().filter(|row| row.has_common_parent);
    let mut common_parents: Vec<Key> = heirs
        .filter_map(|row| row.creature.extends.clone())
        .collect();
    common_parents.dedup();

    for mut ancestor in common_parents {
        for _ in 0..MAX_CHAIN {
            match free_ancestor(&ancestor, blueprint, rows, by_key) {
                Some(parent) => ancestor = parent,
                None => break,
            }
        }
    }
}

/// Takes the common parent from the rows of this key, and gives the parent that is left to it.
fn free_ancestor(
    key: &Key,
    blueprint: &Blueprint,
    rows: &mut [ListedCreature],
    by_key: &RowsByKey,
) -> Option<Key> {
    let is_own = |creature: &&Definition| creature.key == *key && !creature.alters_namesake();
    if let Some(own) = blueprint.creatures.iter().find(is_own) {
        return own.extends.clone();
    }

    let mut parent = None;
    for &index in by_key.alike(key) {
        let row = &mut rows[index];
        if row.creature.key == *key {
            if row.has_common_parent {
                row.creature.extends = None;
            }
            parent = row.creature.extends.clone();
        }
    }
    parent
}

/// The rows that the scenario names, and their ancestors.
fn needed_rows(
    blueprint: &Blueprint,
    rows: &[ListedCreature],
    by_key: &RowsByKey,
    built_ins: &[Definition],
) -> HashSet<usize> {
    let outside_table = blueprint.creatures.iter().chain(built_ins);
    let outside_table: HashSet<&str> = outside_table.map(|creature| &*creature.key.text).collect();
    // A hero that the file doesn't name is the built-in one, if its row is bad.
    let named = blueprint
        .named_creatures()
        .filter(|key| key.spot != Spot::Unknown);
    let mut to_visit: Vec<&Key> = named.collect();

    let mut visited = HashSet::new();
    let mut needed = HashSet::new();
    while let Some(key) = to_visit.pop() {
        if !visited.insert(&key.text) {
            continue;
        }
        for &index in by_key.alike(key) {
            let row = &rows[index].creature;
            let is_meant = row.key == *key || !outside_table.contains(&*key.text);
            if is_meant && needed.insert(index) {
                to_visit.extend(&row.extends);
            }
        }
    }
    needed
}
