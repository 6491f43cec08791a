//! Begins a fight again with the entities that it has, which spares a simulation spawning them for each run.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::Cast;
use super::components::{Cargo, Foe, Hero, Identity};
use super::parts::{OwnParts, StatParts};
use super::rng::AppRng;
use super::turn::Turn;
use crate::rules::Side;

/// The body, a marker and a name.
const BASIC_COMPONENTS: usize = 9;
/// The conditions, counters and traits, and a hero's uses or a foe's place in its pattern.
const CONDITION_COMPONENTS: usize = 7;
/// Those of a `ReactingBody`.
const REACTING_COMPONENTS: usize = 4;

/// What may have changed the last fight's creatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PriorChanges {
    OnlyTurns,
    Anything,
}

type Labels = (&'static Archetype, &'static Name, Has<Hero>, Has<Foe>);

#[derive(SystemParam)]
pub(super) struct UsedCreatures<'w, 's> {
    cast: Res<'w, Cast>,
    bodies: Query<'w, 's, (&'static Identity, StatParts, &'static mut Cargo)>,
    own_parts: Query<'w, 's, OwnParts>,
    labels: Query<'w, 's, Labels>,
}

/// Puts the creatures back as they began. Returns false if one has gained or lost a component.
pub(super) fn restore(
    input: (InMut<Turn>, In<PriorChanges>),
    mut array: ResMut<DwemthysArray>,
    mut rng: ResMut<AppRng>,
    mut creatures: UsedCreatures,
) -> bool {
    let (InMut(turn), In(prior_changes)) = input;
    let foes_changed = match prior_changes {
        PriorChanges::OnlyTurns => array.fallen + 1,
        PriorChanges::Anything => array.line.len(),
    };
    let hero = (turn.hero().entity, turn.hero().who);
    for &(entity, who) in array.line.iter().take(foes_changed).chain([&hero]) {
        if prior_changes == PriorChanges::Anything && !creatures.is_as_spawned(entity, who) {
            return false;
        }
        if !creatures.reset(entity, who) {
            return false;
        }
    }

    array.fallen = 0;
    turn.face(&array, &creatures.cast);
    *rng = AppRng::new(&turn.ledger.dice);
    prior_changes == PriorChanges::OnlyTurns || array.is_in_order()
}

impl UsedCreatures<'_, '_> {
    /// Whether it has the name, the marker and the number of components that it was given.
    fn is_as_spawned(&self, entity: Entity, who: Identity) -> bool {
        let Ok((archetype, name, is_hero, is_foe)) = self.labels.get(entity) else {
            return false;
        };
        let mut components = BASIC_COMPONENTS;
        if self.cast.rulebook().rule_set.has_conditions {
            components += CONDITION_COMPONENTS;
        }
        if self.cast.has_reactions() {
            components += REACTING_COMPONENTS;
        }
        archetype.component_count() == components
            && name.as_str() == self.cast.name(who)
            && is_hero == (who.side() == Side::Hero)
            && is_foe == (who.side() == Side::Array)
    }

    /// Returns whether it had the components to reset.
    fn reset(&mut self, entity: Entity, who: Identity) -> bool {
        let Ok((&identity, mut stats, mut cargo)) = self.bodies.get_mut(entity) else {
            return false;
        };
        if identity != who {
            return false;
        }
        let creature = self.cast.creature(who.cast_id);
        stats.reset(&creature.stats);
        cargo.0.clear();
        cargo.0.extend_from_slice(&creature.cargo);
        if self.cast.rulebook().rule_set.has_conditions {
            let Ok(mut parts) = self.own_parts.get_mut(entity) else {
                return false;
            };
            parts.reset(&self.cast.vitals(who), &creature.profile);
        }
        true
    }
}
