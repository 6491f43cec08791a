//! Decides which rows join a scenario. A bad one is skipped, unless the scenario needs it.

use std::collections::{HashMap, HashSet};

use super::Listed;
use crate::input::{InputError, Spot, folded, unknown};
use crate::rules::Rulebook;
use crate::scenario::blueprint::{Blueprint, Definition, Key};
use crate::scenario::limits::MAX_CHAIN;
use crate::scenario::own_rules;
use crate::text::quoted;

/// Looking for a near key is slow, so only the first faults get one.
const SUGGESTIONS: usize = 20;

#[derive(Default)]
pub(crate) struct Admitted {
    /// The keys of the rows that joined.
    pub keys: Vec<String>,
    /// The problems of the others.
    pub skipped: Vec<InputError>,
    /// Those of rows without a key, which may be why a key is unknown.
    pub keyless: Vec<InputError>,
}

/// Adds the sound rows to the blueprint. If it needs another, the error holds every problem, those first.
pub(crate) fn admit(
    blueprint: &mut Blueprint,
    mut rows: Vec<Listed>,
    built_ins: &[Definition],
) -> Result<Admitted, InputError> {
    if rows.is_empty() {
        return Ok(Admitted::default());
    }
    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, row) in rows
        .iter()
        .enumerate()
        .filter(|(_, row)| !row.creature.key.text.is_empty())
    {
        by_key
            .entry(folded(&row.creature.key.text))
            .or_default()
            .push(index);
    }
    free_common_ancestors(blueprint, &mut rows, &by_key);
    check_repeats(&mut rows, &by_key);
    check_rivals(blueprint, &mut rows, &by_key, built_ins);
    check_references(blueprint, &mut rows, built_ins)?;
    let needed = needed_rows(blueprint, &rows, &by_key, built_ins);
    check_ancestry(&mut rows, &by_key, built_ins);

    let (mut admitted, mut fatal, mut sound) = (Admitted::default(), Vec::new(), Vec::new());
    for (
        index,
        Listed {
            creature,
            mut problems,
            ..
        },
    ) in rows.into_iter().enumerate()
    {
        if problems.is_empty() {
            sound.push(creature);
        } else if needed.contains(&index) {
            fatal.append(&mut problems);
        } else if creature.key.text.is_empty() {
            admitted.keyless.push(problems[0].clone());
            admitted
                .skipped
                .push(problems[0].clone().prefaced("skipped, since "));
        } else {
            let preface = format!("{} is skipped: ", quoted(&creature.key.text));
            admitted.skipped.extend(
                problems
                    .into_iter()
                    .map(|problem| problem.prefaced(&preface)),
            );
        }
    }
    if !fatal.is_empty() {
        return InputError::together(fatal.into_iter().chain(admitted.skipped))
            .map_or(Ok(Admitted::default()), Err);
    }
    let own: HashMap<String, usize> = blueprint
        .creatures
        .iter()
        .zip(0..)
        .map(|(creature, index)| (creature.key.text.clone(), index))
        .collect();
    for row in sound {
        admitted.keys.push(row.key.text.clone());
        match own.get(&row.key.text) {
            Some(&index) => {
                let own = &mut blueprint.creatures[index];
                *own = Definition {
                    key: row.key.clone(),
                    ..row.altered_by(own.clone())
                };
            }
            None => blueprint.creatures.push(row),
        }
    }
    Ok(admitted)
}

type ByKey = HashMap<String, Vec<usize>>;

fn rows_of<'a>(by_key: &'a ByKey, key: &Key) -> &'a [usize] {
    by_key.get(&folded(&key.text)).map_or(&[], Vec::as_slice)
}

/// A row that is the bestiary's `extends`, or an ancestor of it, can't extend it in turn.
fn free_common_ancestors(blueprint: &Blueprint, rows: &mut [Listed], by_key: &ByKey) {
    let parents = rows
        .iter()
        .filter(|row| row.has_common_parent)
        .filter_map(|row| row.creature.extends.clone());
    let mut parents: Vec<Key> = parents.collect();
    parents.dedup();
    for parent in parents {
        let mut next = Some(parent);
        for _ in 0..MAX_CHAIN {
            let Some(key) = next.take() else { break };
            let own = blueprint
                .creatures
                .iter()
                .find(|creature| creature.key == key && !creature.alters_namesake());
            next = own.and_then(|creature| creature.extends.clone());
            for &index in rows_of(by_key, &key) {
                let row = &mut rows[index];
                if own.is_none() && row.creature.key == key {
                    row.creature.extends.take_if(|_| row.has_common_parent);
                    next = row.creature.extends.clone();
                }
            }
        }
    }
}

fn check_repeats(rows: &mut [Listed], by_key: &ByKey) {
    let place = |row: &Listed| match row.creature.key.spot {
        Spot::Cell { file, row, .. } => (file, row),
        _ => (0, 0),
    };
    for group in by_key.values().filter(|group| group.len() > 1) {
        for &index in group {
            let other = &rows[if index == group[0] {
                group[1]
            } else {
                group[0]
            }];
            let (key, (file, row)) = (&rows[index].creature.key, place(other));
            let table = if file == place(&rows[index]).0 {
                ""
            } else {
                " of another bestiary"
            };
            let case = if other.creature.key == *key {
                ""
            } else {
                ", but for letter case"
            };
            let problem = key.fault(format!(
                "the creature {} is defined twice{case}, here and in row {row}{table}; a key of several columns can tell them apart",
                quoted(&key.text)
            ));
            rows[index].problems.push(problem);
        }
    }
}

/// Finds the rows whose key the scenario, or a built-in that it uses, has too.
fn check_rivals(
    blueprint: &Blueprint,
    rows: &mut [Listed],
    by_key: &ByKey,
    built_ins: &[Definition],
) {
    for own in &blueprint.creatures {
        for &index in rows_of(by_key, &own.key) {
            let key = &rows[index].creature.key;
            if *key != own.key || !own.alters_namesake() {
                let problem = key.fault(format!(
                    "the creature {0} is defined in both the scenario and its bestiary; to alter the row, put extends = {0} in the scenario's",
                    quoted(&key.text)
                ));
                rows[index].problems.push(problem);
            }
        }
    }
    for built_in in built_ins
        .iter()
        .filter(|built_in| !rows_of(by_key, &built_in.key).is_empty())
    {
        let parents = rows.iter().filter_map(|row| row.creature.extends.as_ref());
        let is_used = blueprint
            .named_creatures()
            .chain(parents)
            .any(|key| *key == built_in.key);
        for &index in rows_of(by_key, &built_in.key) {
            let key = &rows[index].creature.key;
            if is_used && *key != built_in.key {
                let (this, other) = (quoted(&key.text), quoted(&built_in.key.text));
                let problem = key.fault(format!(
                    "the creature keys {this} and {other} differ only in letter case, and the built-in {other} is in use"
                ));
                rows[index].problems.push(problem);
            }
        }
    }
}

/// Checks all that resolving a row would.
fn check_references(
    blueprint: &Blueprint,
    rows: &mut [Listed],
    built_ins: &[Definition],
) -> Result<(), InputError> {
    let rulebook = blueprint
        .rules
        .as_ref()
        .map(own_rules::rulebook)
        .transpose()?;
    let rulebook = rulebook.map_or_else(Rulebook::classic, |(rulebook, _)| rulebook);
    let key = |definition: &Definition| definition.key.text.clone();
    let everyone = || {
        rows.iter()
            .map(|row| &row.creature)
            .chain(&blueprint.creatures)
            .chain(built_ins)
    };
    let lists: [Vec<String>; 2] = [
        everyone().map(key).collect(),
        blueprint.items.iter().map(key).collect(),
    ];
    let sets = [0, 1].map(|kind| lists[kind].iter().collect::<HashSet<_>>());
    let mut faults = 0;
    let mut find = |kind: usize, key: &Key| {
        (!sets[kind].contains(&key.text)).then(|| {
            faults += 1;
            let noun = ["creature", "item"][kind];
            key.fault(if faults > SUGGESTIONS {
                format!("unknown {noun} {}", quoted(&key.text))
            } else {
                unknown(noun, &key.text, lists[kind].iter().map(String::as_str))
            })
        })
    };
    for Listed {
        creature,
        problems,
        has_common_parent,
    } in rows
    {
        let overrides = &creature.overrides;
        match creature.extends.as_ref().and_then(|parent| find(0, parent)) {
            Some(problem) if *has_common_parent => return Err(problem),
            problem => problems.extend(problem),
        }
        problems.extend(
            overrides
                .cargo
                .iter()
                .flatten()
                .find_map(|item| find(1, item)),
        );
        problems.extend(
            overrides
                .moves
                .as_ref()
                .and_then(|keys| own_rules::move_list(&creature.key, keys, &rulebook).err()),
        );
        problems.extend(
            overrides
                .traits
                .iter()
                .filter_map(|(key, value)| own_rules::trait_value(key, value).err()),
        );
    }
    Ok(())
}

/// The rows that the scenario names, and their ancestors.
fn needed_rows(
    blueprint: &Blueprint,
    rows: &[Listed],
    by_key: &ByKey,
    built_ins: &[Definition],
) -> HashSet<usize> {
    let others: HashSet<&str> = blueprint
        .creatures
        .iter()
        .chain(built_ins)
        .map(|other| &*other.key.text)
        .collect();
    // A hero that the file doesn't name is the built-in one, if its row is bad.
    let mut open: Vec<&Key> = blueprint
        .named_creatures()
        .filter(|key| key.spot != Spot::Unknown)
        .collect();
    let (mut seen, mut needed) = (HashSet::new(), HashSet::new());
    while let Some(key) = open.pop() {
        for &index in if seen.insert(&key.text) {
            rows_of(by_key, key)
        } else {
            &[]
        } {
            let row = &rows[index].creature;
            if (row.key == *key || !others.contains(&*key.text)) && needed.insert(index) {
                open.extend(&row.extends);
            }
        }
    }
    needed
}

/// Finds the rows that descend from a bad one, or from themselves.
fn check_ancestry(rows: &mut [Listed], by_key: &ByKey, built_ins: &[Definition]) {
    let parent = |row: &Listed| {
        let key = row.creature.extends.as_ref()?;
        let is_built_in = || built_ins.iter().any(|built_in| built_in.key == *key);
        let index = rows_of(by_key, key)
            .iter()
            .copied()
            .take(MAX_CHAIN)
            .find(|&at| rows[at].creature.key == *key);
        index.filter(|_| !(row.creature.alters_namesake() && is_built_in()))
    };
    let parents: Vec<Option<usize>> = rows.iter().map(parent).collect();
    let is_bad: Vec<bool> = rows.iter().map(|row| !row.problems.is_empty()).collect();
    for (
        index,
        Listed {
            creature, problems, ..
        },
    ) in rows
        .iter_mut()
        .enumerate()
        .filter(|&(index, _)| !is_bad[index])
    {
        let ancestors =
            || std::iter::successors(parents[index], |&at| parents[at]).take(MAX_CHAIN + 1);
        let cause = if ancestors().any(|at| is_bad[at]) {
            "has a problem, set or inherited".into()
        } else if ancestors().count() > MAX_CHAIN {
            format!("forms a cycle, or a chain deeper than the limit of {MAX_CHAIN}")
        } else {
            continue;
        };
        let parent = creature
            .extends
            .as_ref()
            .map(|parent| quoted(&parent.text))
            .unwrap_or_default();
        problems.push(
            creature
                .key
                .fault(format!("it extends {parent}, which {cause}")),
        );
    }
}
