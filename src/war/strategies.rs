//! The strategy of each regiment of heroes. Each is parsed for its own hero, whose moves may differ.

use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::{Armies, Lineup, Regiment, Scenario};
use crate::strategy::{BUILT_IN, Pilot, Strategy};
use crate::text::quoted;
use crate::warnings::Warnings;

/// One strategy for each regiment of heroes: its own, or else `common_text`.
pub(super) fn parse_for_regiments(
    scenario: &Scenario,
    armies: &Armies,
    common_text: &str,
) -> Result<Vec<Strategy>, InputError> {
    let mut strategies = Vec::new();
    for regiment in &armies.regiments[Side::Hero as usize] {
        let text = match &regiment.strategy {
            Some(own) => &own.text,
            None => common_text,
        };
        let hero = &regiment.groups[0].creature;
        let lineup = || lineup_of(regiment, scenario, armies);

        let name_the_regiment = |error| regiment_error(regiment, scenario, &error);
        refuse_best(text).map_err(name_the_regiment)?;
        let strategy = Strategy::parse_for(text, scenario, &hero.profile, lineup);
        strategies.push(strategy.map_err(name_the_regiment)?);
    }
    Ok(strategies)
}

/// `texts` has one strategy for each regiment of heroes, or just one for a war of copies.
pub(super) fn parse_each(
    scenario: &Scenario,
    texts: &[String],
) -> Result<Vec<Strategy>, InputError> {
    let armies = scenario.armies.as_ref();
    let regiments = armies.map_or(1, |armies| armies.regiments[Side::Hero as usize].len());
    if texts.len() != regiments {
        return Err(InputError::new("each regiment of heroes needs a strategy"));
    }
    let Some(armies) = armies else {
        return Ok(vec![Strategy::parse(&texts[0], scenario)?]);
    };
    let parse = |(regiment, text): (&Regiment, &String)| {
        let hero = &regiment.groups[0].creature;
        let lineup = || lineup_of(regiment, scenario, armies);
        Strategy::parse_for(text, scenario, &hero.profile, lineup)
    };
    let regiments = armies.regiments[Side::Hero as usize].iter();
    regiments.zip(texts).map(parse).collect()
}

/// The text from which any hero gets this strategy, which was parsed for the scenario's hero.
///
/// For a built-in that is its name, since a built-in fits itself to the hero's moves.
pub(super) fn text_for_any_hero(strategy: &Strategy, scenario: &Scenario) -> String {
    let rules = strategy.to_string();
    if strategy.is_built_in() {
        for (name, _) in BUILT_IN {
            let built_in = Strategy::parse(name, scenario);
            if built_in.is_ok_and(|built_in| built_in.to_string() == rules) {
                return name.to_owned();
            }
        }
    }
    rules
}

pub(super) fn refuse_best(strategy: &str) -> Result<(), InputError> {
    if Pilot::names_best(strategy) {
        return Err(InputError::new(
            "best play is solved for a duel, where loot and foes aren't shared; give a war a list of rules",
        ));
    }
    Ok(())
}

pub(super) fn warn_of_dead_rules(
    scenario: &Scenario,
    armies: &Armies,
    strategies: &[Strategy],
    warnings: &Warnings,
) {
    // A lineup runs all arrays together, so only with one regiment of them are its places true.
    let [hero_regiments, array_regiments] = &armies.regiments;
    if array_regiments.len() > 1 {
        return;
    }

    for (regiment, strategy) in hero_regiments.iter().zip(strategies) {
        let name = quoted(&regiment.name.text);
        let lineup = lineup_of(regiment, scenario, armies);
        for reason in strategy.dead_rules_in_war(scenario, &lineup) {
            warnings.add(format!("for {name}, {reason}"));
        }
    }
}

/// A regiment's hero against every foe that it may meet.
fn lineup_of(regiment: &Regiment, scenario: &Scenario, armies: &Armies) -> Lineup {
    let array_regiments = armies.regiments[Side::Array as usize].iter();
    let foes = array_regiments.flat_map(|regiment| &regiment.groups);
    scenario.lineup_against(&regiment.groups[0].creature, foes)
}

/// Names the regiment, and the line of its strategy if the scenario's file has one.
fn regiment_error(regiment: &Regiment, scenario: &Scenario, error: &InputError) -> InputError {
    let name = quoted(&regiment.name.text);
    let cause = format!("in the strategy of {name}, {}", error.cause());
    match &regiment.strategy {
        Some(own) => scenario.fault(own, &cause),
        None => InputError::new(&cause),
    }
}
