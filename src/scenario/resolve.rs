//! Checks a blueprint, and makes a scenario of it. Files, saves and variations all come this way.

use std::collections::HashSet;
use std::sync::Arc;

use super::armies::{Armies, Regiment};
use super::blueprint::{Blueprint, Entry, Overrides};
use super::catalogue::Catalogue;
use super::key::Key;
use super::limits::{self, MAX_NAME, MAX_STORY};
use super::resolved::Scenario;
use crate::input::InputError;
use crate::rules::Side;
use crate::text::quoted;

impl Scenario {
    pub(crate) fn from_blueprint(blueprint: Blueprint) -> Result<Self, InputError> {
        limits::check_length("the scenario's name", &blueprint.name, MAX_NAME)
            .map_err(InputError::new)?;
        for text in [&blueprint.story, &blueprint.tip].into_iter().flatten() {
            limits::check_length("a story or tip", text, MAX_STORY).map_err(InputError::new)?;
        }
        let catalogue = Catalogue::of(&blueprint)?;
        let hero = catalogue.creature(&blueprint.hero, &Overrides::default(), Side::Hero)?;
        let array = catalogue.groups(&blueprint.array, Side::Array)?;
        if array.is_empty() {
            return Err(InputError::new(
                "the scenario has no array; add a line such as array = [\"ScubaArgentine\"]",
            ));
        }
        let armies = match &blueprint.war {
            Some(war) => Some(resolve_armies(war, &blueprint, &catalogue)?),
            None => None,
        };
        Ok(Scenario {
            blueprint,
            catalogue,
            hero,
            array,
            armies,
            warnings: Vec::new(),
            files: Vec::new(),
            roster: Arc::default(),
            skipped: Arc::default(),
            expectations: Vec::new(),
            settings: Vec::new(),
        })
    }

    /// The same hero against one creature alone.
    pub(crate) fn against(&self, key: &str) -> Result<Self, InputError> {
        let array = vec![Entry {
            creature: Key::new(key),
            count: 1,
            overrides: Overrides::default(),
        }];
        let duel = Self::from_blueprint(Blueprint {
            array,
            story: None,
            tip: None,
            war: None,
            ..self.blueprint.clone()
        })?;
        duel.check_filled_in_formulas()?;
        Ok(duel)
    }
}

fn resolve_armies(
    declared: &Armies<Entry>,
    blueprint: &Blueprint,
    catalogue: &Catalogue,
) -> Result<Armies, InputError> {
    let scenarios_hero = [Entry {
        creature: blueprint.hero.clone(),
        count: 1,
        overrides: Overrides::default(),
    }];
    let mut names = given_names(declared)?;
    let mut armies = Armies {
        terrain: declared.terrain.clone(),
        mingle: declared.mingle,
        regiments: Default::default(),
    };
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

        let mut name = regiment.name.clone();
        if name.text.is_empty() {
            name.text = take_free_name(&groups[0].creature.name, &mut names);
        }
        armies.regiments[side as usize].push(Regiment {
            name,
            count: regiment.count,
            area: regiment.area.clone(),
            groups,
            strategy: regiment.strategy.clone(),
        });
    }
    armies.check_room()?;
    Ok(armies)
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
fn take_free_name(creature: &str, taken: &mut HashSet<String>) -> String {
    let stem = limits::name_stem(creature);
    let mut name = stem.clone();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}
