//! Finds the problems that a row has only beside other rows, or beside its scenario.

use std::collections::{HashMap, HashSet};

use super::rows::ListedCreature;
use crate::input::{InputError, folded, unknown};
use crate::rules::Rulebook;
use crate::scenario::blueprint::{Blueprint, Definition};
use crate::scenario::foe_language::parse_foe_strategy;
use crate::scenario::key::Key;
use crate::scenario::limits::MAX_CHAIN;
use crate::scenario::own_rules;
use crate::text::quoted;

/// Looking for a near key is slow, so only the first faults get one.
const SUGGESTIONS: usize = 20;

/// The rows that have each key, in any letter case.
pub(super) struct RowsByKey(HashMap<String, Vec<usize>>);

impl RowsByKey {
    pub fn of(rows: &[ListedCreature]) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            let key = &row.creature.key.text;
            if !key.is_empty() {
                by_key.entry(folded(key)).or_default().push(index);
            }
        }
        Self(by_key)
    }

    pub fn alike(&self, key: &Key) -> &[usize] {
        self.0.get(&folded(&key.text)).map_or(&[], Vec::as_slice)
    }
}

/// Finds the rows that share a key.
pub(super) fn check_repeats(rows: &mut [ListedCreature], by_key: &RowsByKey) {
    for group in by_key.0.values().filter(|group| group.len() > 1) {
        for &index in group {
            let other = if index == group[0] {
                group[1]
            } else {
                group[0]
            };
            let problem = repeated_key(&rows[index].creature.key, &rows[other].creature.key);
            rows[index].problems.push(problem);
        }
    }
}

fn repeated_key(key: &Key, other: &Key) -> InputError {
    let row = other.spot.table_row().expect("a row's key is in its table");
    let table = if other.spot.file() == key.spot.file() {
        ""
    } else {
        " of another bestiary"
    };
    let case = if other == key {
        ""
    } else {
        ", but for letter case"
    };
    key.fault(format!(
        "the creature {} is defined twice{case}, here and in row {row}{table}; a key of several columns can tell them apart, or number_repeats = true",
        quoted(&key.text)
    ))
}

/// Finds the rows whose key the scenario, or a built-in that it uses, has too.
pub(super) fn check_rivals(
    blueprint: &Blueprint,
    rows: &mut [ListedCreature],
    by_key: &RowsByKey,
    built_ins: &[Definition],
) {
    for own in &blueprint.creatures {
        for &index in by_key.alike(&own.key) {
            let ListedCreature {
                creature, problems, ..
            } = &mut rows[index];
            if creature.key != own.key || !own.alters_namesake() {
                problems.push(creature.key.fault(format!(
                    "the creature {0} is defined in both the scenario and its bestiary; to alter the row, put extends = {0} in the scenario's",
                    quoted(&creature.key.text)
                )));
            }
        }
    }

    for built_in in built_ins {
        let alike = by_key.alike(&built_in.key);
        let parents = rows.iter().filter_map(|row| row.creature.extends.as_ref());
        let mut in_use = blueprint.named_creatures().chain(parents);
        if alike.is_empty() || !in_use.any(|key| *key == built_in.key) {
            continue;
        }
        drop(in_use);

        for &index in alike {
            let ListedCreature {
                creature, problems, ..
            } = &mut rows[index];
            if creature.key != built_in.key {
                let this = quoted(&creature.key.text);
                let other = quoted(&built_in.key.text);
                problems.push(creature.key.fault(format!(
                    "the creature keys {this} and {other} differ only in letter case, and the built-in {other} is in use"
                )));
            }
        }
    }
}

/// Checks all that resolving a row would. It fails only where the scenario itself is at fault.
pub(super) fn check_references(
    blueprint: &Blueprint,
    rows: &mut [ListedCreature],
    built_ins: &[Definition],
) -> Result<(), InputError> {
    let rulebook = match &blueprint.rules {
        Some(rules) => own_rules::rulebook(rules)?.0,
        None => Rulebook::classic(),
    };
    let listed = rows.iter().map(|row| &row.creature);
    let mut creatures = KnownKeys::new(
        "creature",
        listed.chain(&blueprint.creatures).chain(built_ins),
    );
    let mut items = KnownKeys::new("item", blueprint.items.iter());

    for ListedCreature {
        creature,
        problems,
        has_common_parent,
    } in rows
    {
        match creature
            .extends
            .as_ref()
            .map(|parent| creatures.check(parent))
        {
            Some(Err(problem)) if *has_common_parent => return Err(problem),
            Some(Err(problem)) => problems.push(problem),
            Some(Ok(())) | None => {}
        }

        let overrides = &creature.overrides;
        if let Some(cargo) = &overrides.cargo {
            problems.extend(cargo.iter().try_for_each(|item| items.check(item)).err());
        }
        if let Some(moves) = &overrides.moves {
            problems.extend(own_rules::move_list(&creature.key, moves, &rulebook).err());
        }
        if let Some(triggers) = &overrides.triggers {
            problems.extend(own_rules::trigger_list(triggers, &rulebook).err());
        }
        if let Some(strategy) = &overrides.strategy {
            problems.extend(parse_foe_strategy(strategy, &rulebook).err());
        }
        for (key, value) in &overrides.traits {
            problems.extend(own_rules::trait_value(key, value).err());
        }
    }
    Ok(())
}

/// The keys of all creatures, or of all items.
struct KnownKeys {
    noun: &'static str,
    in_order: Vec<String>,
    set: HashSet<String>,
    faults: usize,
}

impl KnownKeys {
    fn new<'a>(noun: &'static str, definitions: impl Iterator<Item = &'a Definition>) -> Self {
        let in_order: Vec<String> = definitions
            .map(|definition| definition.key.text.clone())
            .collect();
        let set = in_order.iter().cloned().collect();
        Self {
            noun,
            in_order,
            set,
            faults: 0,
        }
    }

    fn check(&mut self, key: &Key) -> Result<(), InputError> {
        if self.set.contains(&key.text) {
            return Ok(());
        }
        self.faults += 1;
        Err(key.fault(if self.faults > SUGGESTIONS {
            format!("unknown {} {}", self.noun, quoted(&key.text))
        } else {
            unknown(
                self.noun,
                &key.text,
                self.in_order.iter().map(String::as_str),
            )
        }))
    }
}

/// Finds the rows that descend from a bad one, or from themselves.
pub(super) fn check_ancestry(
    rows: &mut [ListedCreature],
    by_key: &RowsByKey,
    built_ins: &[Definition],
) {
    let parent_row = |row: &ListedCreature| {
        let parent = row.creature.extends.as_ref()?;
        if row.creature.alters_namesake()
            && built_ins.iter().any(|built_in| built_in.key == *parent)
        {
            return None;
        }
        let mut alike = by_key.alike(parent).iter().copied().take(MAX_CHAIN);
        alike.find(|&index| rows[index].creature.key == *parent)
    };
    let parent_rows: Vec<Option<usize>> = rows.iter().map(parent_row).collect();
    let is_bad: Vec<bool> = rows.iter().map(|row| !row.problems.is_empty()).collect();

    for (index, row) in rows.iter_mut().enumerate() {
        let ancestors = || {
            std::iter::successors(parent_rows[index], |&row| parent_rows[row]).take(MAX_CHAIN + 1)
        };
        let cause = if is_bad[index] {
            continue;
        } else if ancestors().any(|ancestor| is_bad[ancestor]) {
            "has a problem, set or inherited".into()
        } else if ancestors().count() > MAX_CHAIN {
            format!("forms a cycle, or a chain deeper than the limit of {MAX_CHAIN}")
        } else {
            continue;
        };

        let parent = row
            .creature
            .extends
            .as_ref()
            .expect("a row with ancestors has a parent");
        let cause = format!("it extends {}, which {cause}", quoted(&parent.text));
        row.problems.push(row.creature.key.fault(cause));
    }
}
