//! A fight as it stood before a turn that scripted dice may fail.

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::{Body, OwnBody, ReactingBody};
use super::components::{PatternPlace, Uses};
use super::dice::Roller;
use super::ledger::Outcome;
use super::rng::AppRng;
use super::turn::Turn;
use crate::rules::turn::Cause;

/// Each part of a turn may kill a foe, and one more steps up.
const FOES_IN_A_TURN: usize = Cause::ALL.len() + 1;

pub(super) struct Checkpoint {
    creatures: Vec<SavedCreature>,
    array: SavedArray,
    rng: AppRng,
    roller: Roller,
    trace: u64,
    outcome: Option<Outcome>,
    hero_is_dead: bool,
    must_look_for_dead: bool,
}

struct SavedCreature {
    entity: Entity,
    body: Body,
    own: Option<OwnBody>,
    reacting: Option<ReactingBody>,
    uses: Option<Uses>,
    place: Option<PatternPlace>,
}

enum SavedArray {
    /// An app may change the queue in any way.
    Whole(DwemthysArray),
    /// The rules change only how many have fallen.
    Fallen(usize),
}

fn copy<T: Component + Clone>(creature: EntityRef) -> Option<T> {
    creature.get().cloned()
}

fn copy_body(creature: EntityRef) -> Option<Body> {
    Some((
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
    ))
}

fn copy_own_body(creature: EntityRef) -> Option<OwnBody> {
    Some((
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
    ))
}

fn copy_reacting_body(creature: EntityRef) -> Option<ReactingBody> {
    Some((
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
        copy(creature)?,
    ))
}

impl SavedCreature {
    fn of(creature: EntityRef) -> Option<Self> {
        Some(Self {
            entity: creature.id(),
            body: copy_body(creature)?,
            own: copy_own_body(creature),
            reacting: copy_reacting_body(creature),
            uses: copy(creature),
            place: copy(creature),
        })
    }

    fn put_back(&self, world: &mut World) {
        // An app may have despawned it.
        let Ok(mut creature) = world.get_entity_mut(self.entity) else {
            return;
        };
        creature.insert(self.body.clone());
        if let Some(own) = &self.own {
            creature.insert(own.clone());
        }
        if let Some(reacting) = self.reacting {
            creature.insert(reacting);
        }
        if let Some(uses) = self.uses {
            creature.insert(uses);
        }
        if let Some(place) = self.place {
            creature.insert(place);
        }
    }
}

impl Checkpoint {
    /// Keeps every creature if anything but the rules may touch them.
    pub fn new(world: &World, turn: &Turn, keeps_all: bool) -> Self {
        let array = world.resource::<DwemthysArray>();
        let foes_kept = if keeps_all {
            array.len()
        } else {
            FOES_IN_A_TURN
        };
        let creatures = array
            .iter()
            .take(foes_kept)
            .chain([turn.hero().entity])
            .filter_map(|entity| SavedCreature::of(world.get_entity(entity).ok()?));
        Self {
            creatures: creatures.collect(),
            array: if keeps_all {
                SavedArray::Whole(array.clone())
            } else {
                SavedArray::Fallen(array.fallen)
            },
            rng: world.resource::<AppRng>().clone(),
            roller: turn.roller.clone(),
            trace: turn.ledger.trace,
            outcome: turn.ledger.outcome,
            hero_is_dead: turn.hero_is_dead,
            must_look_for_dead: turn.must_look_for_dead,
        }
    }

    /// This may run an app's observers of the components, so the turn must be in its world.
    pub fn restore_world(&self, world: &mut World) {
        for creature in &self.creatures {
            creature.put_back(world);
        }
        match &self.array {
            SavedArray::Whole(array) => world.insert_resource(array.clone()),
            SavedArray::Fallen(fallen) => world.resource_mut::<DwemthysArray>().fallen = *fallen,
        }
        world.insert_resource(self.rng.clone());
    }

    pub fn restore_turn(&self, world: &World, turn: &mut Turn) {
        turn.clear();
        turn.face(world.resource::<DwemthysArray>(), world.resource());
        turn.roller = self.roller.clone();
        turn.hero_is_dead = self.hero_is_dead;
        turn.must_look_for_dead = self.must_look_for_dead;
        turn.ledger.trace = self.trace;
        turn.ledger.outcome = self.outcome;
        turn.ledger.next_system = None;
    }
}
