//! A fight as it stood before a turn that scripted dice may fail.

use bevy::prelude::*;

use super::cast::{Body, OwnBody};
use super::components::*;
use super::dice::Roller;
use super::turn::Turn;
use super::{AppRng, DwemthysArray, Outcome};

/// A hit and then poison can each kill a foe, and a third steps up.
const FOES_IN_A_TURN: usize = 3;

pub(super) struct Checkpoint {
    creatures: Vec<Kept>,
    /// The whole queue, if an app may change it, and otherwise only how many had fallen.
    array: Result<DwemthysArray, usize>,
    rng: AppRng,
    roller: Roller,
    trace: u64,
    outcome: Option<Outcome>,
    hero_is_dead: bool,
    is_disturbed: bool,
}

struct Kept {
    entity: Entity,
    body: Body,
    own: Option<OwnBody>,
    uses: Option<Uses>,
    place: Option<PatternPlace>,
}

impl Kept {
    fn of(creature: EntityRef) -> Option<Self> {
        fn part<T: Component + Clone>(of: EntityRef) -> Option<T> {
            of.get().cloned()
        }
        let of = creature;
        let own = || {
            Some((
                part(of)?,
                part(of)?,
                part(of)?,
                part(of)?,
                part(of)?,
                part(of)?,
            ))
        };
        let body = (
            part(of)?,
            part(of)?,
            part(of)?,
            part(of)?,
            part(of)?,
            part(of)?,
            part(of)?,
        );
        Some(Self {
            entity: of.id(),
            body,
            own: own(),
            uses: part(of),
            place: part(of),
        })
    }

    fn put_back(&self, world: &mut World) {
        fn put(creature: &mut EntityWorldMut, part: Option<impl Bundle>) {
            part.into_iter().for_each(|part| _ = creature.insert(part));
        }
        let Ok(mut creature) = world.get_entity_mut(self.entity) else {
            return;
        };
        creature.insert(self.body.clone());
        put(&mut creature, self.own.clone());
        put(&mut creature, self.uses);
        put(&mut creature, self.place);
    }
}

impl Checkpoint {
    /// Keeps every creature if anything but the rules may touch them.
    pub fn new(world: &World, turn: &Turn, keeps_all: bool) -> Self {
        let array = world.resource::<DwemthysArray>();
        let foes = array.iter().take(if keeps_all {
            usize::MAX
        } else {
            FOES_IN_A_TURN
        });
        let creatures = foes
            .chain([turn.hero().entity])
            .filter_map(|entity| Kept::of(world.get_entity(entity).ok()?));
        Self {
            creatures: creatures.collect(),
            array: if keeps_all {
                Ok(array.clone())
            } else {
                Err(array.fallen)
            },
            rng: world.resource::<AppRng>().clone(),
            roller: turn.roller.clone(),
            trace: turn.ledger.trace,
            outcome: turn.ledger.outcome,
            hero_is_dead: turn.hero_is_dead,
            is_disturbed: turn.is_disturbed,
        }
    }

    /// This may run an app's observers of the components, so the turn must be in its world.
    pub fn restore_world(&self, world: &mut World) {
        self.creatures
            .iter()
            .for_each(|creature| creature.put_back(world));
        match &self.array {
            Ok(array) => world.insert_resource(array.clone()),
            Err(fallen) => world.resource_mut::<DwemthysArray>().fallen = *fallen,
        }
        world.insert_resource(self.rng.clone());
    }

    pub fn restore_turn(&self, world: &World, turn: &mut Turn) {
        turn.clear();
        turn.face(world.resource::<DwemthysArray>(), world.resource());
        (turn.roller, turn.hero_is_dead, turn.is_disturbed) =
            (self.roller.clone(), self.hero_is_dead, self.is_disturbed);
        (
            turn.ledger.trace,
            turn.ledger.outcome,
            turn.ledger.next_system,
        ) = (self.trace, self.outcome, None);
    }
}
