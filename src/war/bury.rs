//! The dead leave the field, and the next creature of each array is spawned in its head's place.

use bevy::prelude::*;

use super::field::{Field, Position};
use super::fight::Casualties;
use super::{ArrayPlace, Census, Orders};
use crate::battle::{Cast, Counters, Foe, Guard, Identity, Life, PatternPlace, Poison, Roster, Stun};
use crate::rules::Side;

type Conditions<'a> = (&'a Guard, &'a Poison, &'a Stun, &'a Counters, &'a PatternPlace);

pub(super) fn bury(world: &mut World) -> Result {
    let mut casualties = std::mem::take(&mut *world.resource_mut::<Casualties>());
    for hero in casualties.heroes.drain(..) {
        let at = *world.get::<Position>(hero).ok_or("a hero has a position")?;
        world.resource_mut::<Field>().toggle(Side::Hero, at);
        world.resource_mut::<Census>().heroes -= 1;
        world.despawn(hero);
    }
    for head in casualties.heads.drain(..) {
        let (&who, &at, &place, &life) =
            world.entity(head).get_components::<(&Identity, &Position, &ArrayPlace, &Life)>()?;
        if let Some(&role) = world.resource::<Orders>().roles.get(place.0 as usize - 1) {
            let (who, cast) = (Identity { role, ..who }, world.resource::<Cast>());
            let mut body = cast.body(who);
            body.1 = life;
            // Spawned before the despawn, it drops into the old head's row, beside its neighbours.
            let next = match world.entity(head).get_components::<Conditions>() {
                Ok((&guard, &poison, &stun, &counters, &pattern)) => {
                    let (max_life, .., traits) = cast.own_body(who);
                    world.spawn((body, Foe, at, place, max_life, traits, guard, poison, stun, counters, pattern)).id()
                }
                Err(_) => world.spawn((body, Foe, at, place)).id(),
            };
            world.resource_mut::<Roster>().0[who.id.0 as usize] = next;
        } else {
            world.resource_mut::<Field>().toggle(Side::Array, at);
            world.resource_mut::<Census>().arrays -= 1;
        }
        world.despawn(head);
    }
    world.insert_resource(casualties);
    // An app does this each frame. Without it, a message for every despawn is kept for ever.
    world.clear_trackers();
    Ok(())
}
