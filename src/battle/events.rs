//! What observers hear.

use bevy::ecs::event::EventKey;
use bevy::prelude::*;

use super::happening::Loot;

/// A creature died. A foe has dropped its cargo and left the queue by now, and may be despawned.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Died {
    /// The dead.
    pub entity: Entity,
}

/// A hit landed.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Struck {
    /// The victim.
    pub entity: Entity,
    /// Who struck it.
    pub attacker: Entity,
    /// The life that it lost, past any guard.
    pub damage: i32,
}

/// A creature's charisma roll was magick.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoweredUp {
    /// The creature.
    pub entity: Entity,
    /// The roll, a quarter of which it gained as life.
    pub power: i32,
}

/// The hero used up an item.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Looted {
    /// The hero.
    pub entity: Entity,
    /// The foe that dropped it.
    pub from: Entity,
    /// The item.
    pub item: Loot,
}

/// The next foe stepped out of the queue.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Emerged {
    /// The new head.
    pub entity: Entity,
}

macro_rules! announcements {
    ($($event:ident)*) => {
        /// An event that waits for the turn's systems to pause.
        #[derive(Clone, Copy)]
        pub(super) enum Announcement {
            $($event($event),)*
        }

        $(impl From<$event> for Announcement {
            fn from(event: $event) -> Self {
                Self::$event(event)
            }
        })*

        impl Announcement {
            pub fn keys(world: &mut World) -> Vec<EventKey> {
                vec![$(world.register_event_key::<$event>()),*]
            }

            pub fn trigger(self, world: &mut World) {
                match self {
                    $(Self::$event(event) => world.trigger(event),)*
                }
            }
        }
    };
}
announcements!(Died Struck PoweredUp Looted Emerged);
