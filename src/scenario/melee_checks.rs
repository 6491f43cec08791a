//! Checks that the moves in a war are ones that its kind of melee can play.

use std::collections::BTreeSet;

use super::armies::{Armies, Melee, Regiment};
use super::blueprint::Blueprint;
use super::creature::Creature;
use super::key::Key;
use super::resolved::Scenario;
use crate::input::InputError;
use crate::rules::{MAX_HERO_MOVES, Move, Rulebook, Side};
use crate::text::quoted;

impl Scenario {
    /// Checks that copies of its hero and its array can fight in turns, as they do without a `[war]` table.
    pub(crate) fn check_fit_for_turns(&self) -> Result<(), InputError> {
        let foes = self.array.iter().map(|group| &group.creature);
        let creatures = std::iter::once(&self.hero).chain(foes);
        let Some((key, fault)) = unfit_for_turns(creatures, &self.blueprint, self.rulebook())
        else {
            return Ok(());
        };
        let advice = "a war with no [war] table is fought in turns, so add one, with regiments";
        Err(self.fault(key, &format!("{fault}; {advice}")))
    }
}

pub(super) fn check_moves(
    armies: &Armies,
    blueprint: &Blueprint,
    rulebook: &Rulebook,
) -> Result<(), InputError> {
    if armies.melee == Melee::Together {
        let mut regiments = armies.regiments[Side::Array as usize].iter();
        return regiments.try_for_each(|regiment| check_uses_of_foes(regiment, rulebook));
    }
    let groups = armies.all().flat_map(|(_, regiment)| &regiment.groups);
    match unfit_for_turns(groups.map(|group| &group.creature), blueprint, rulebook) {
        Some((key, fault)) => Err(key.fault(format!("{fault}; this war has melee = \"turns\""))),
        None => Ok(()),
    }
}

/// The key of the first move of theirs that has a range or a blast, and the words that say so.
fn unfit_for_turns<'a, 'c>(
    creatures: impl Iterator<Item = &'c Creature>,
    blueprint: &'a Blueprint,
    rulebook: &Rulebook,
) -> Option<(&'a Key, String)> {
    let moves = creatures.flat_map(|creature| creature.profile.all_moves());
    let mut rules = moves.map(|choice| rulebook.rule(choice));
    let rule = rules.find(|rule| rule.range > 1 || rule.blast > 0)?;

    let definitions = blueprint.rules.iter().flat_map(|rules| &rules.moves);
    let mut keys = definitions.map(|definition| &definition.key);
    let key = keys.find(|key| key.text == rule.key);
    let feature = if rule.range > 1 { "range" } else { "blast" };
    let fault = format!(
        "the move {} has a {feature}, which needs melee = \"together\"",
        quoted(&rule.key)
    );
    Some((
        key.expect("a move with a range or a blast is the file's own"),
        fault,
    ))
}

/// When blows land together a foe spends uses too, and keeps count of as many moves as a hero.
fn check_uses_of_foes(regiment: &Regiment, rulebook: &Rulebook) -> Result<(), InputError> {
    for group in &regiment.groups {
        let moves = group.creature.profile.all_moves();
        let scarce: BTreeSet<Move> = moves
            .filter(|&choice| rulebook.rule(choice).uses.is_some())
            .collect();
        if scarce.len() > MAX_HERO_MOVES {
            return Err(regiment.name.fault(format!(
                "the foe {} has {} different moves with uses, and when blows land together the limit is {MAX_HERO_MOVES}; take uses off some",
                quoted(&group.creature.name),
                scarce.len()
            )));
        }
    }
    Ok(())
}
