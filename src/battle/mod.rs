//! The game, in Bevy's ECS: creatures are entities, and ordered systems play each turn.
//!
//! A turn is never tied to a frame. [`Battle::play`] runs it there and then, in a bare
//! [`World`](bevy::prelude::World) or in an app's:
//!
//! ```
//! use bevy::prelude::*;
//! use dwemthy::battle::{Battle, BattlePlugin, Cast, Dice, DwemthysArray, Happening, Life, PlayMove};
//! use dwemthy::{Move, Scenario};
//!
//! fn narrate(mut happenings: MessageReader<Happening>, cast: Res<Cast>) {
//!     for happening in happenings.read() {
//!         println!("{}", happening.line(&cast));
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, BattlePlugin)).add_systems(PostUpdate, narrate);
//! app.world_mut().start_battle(Scenario::open("scuba")?, Dice::Seeded { seed: 1, run: 0 });
//!
//! app.world_mut().write_message(PlayMove(Move::Bomb));
//! app.update();
//!
//! let status = app.world().status();
//! assert_eq!((status.turns, status.hero_stats.bombs), (1, 2));
//! if let Some(foe) = app.world().resource::<DwemthysArray>().head() {
//!     assert_eq!(app.world().get::<Life>(foe), Some(&Life(status.foe_stats.life)));
//! }
//! # Ok::<(), dwemthy::InputError>(())
//! ```
//!
//! An app adds rules of its own with systems in a [`TurnPhase`], and with observers of [`Struck`], [`PoweredUp`],
//! [`Died`], [`Looted`] and [`Emerged`]. The components are the truth: what it writes there, the turn goes on from.
//! [`crate::sim`] and [`crate::odds`] know only the scenario's rules.

mod array;
mod cast;
mod checkpoint;
mod components;
mod deaths;
mod dice;
mod drive;
mod edit;
mod events;
mod gauge;
mod happening;
mod ledger;
mod lineup;
mod parts;
mod phase;
mod plugin;
mod reactions;
mod record;
mod refusal;
mod restore;
mod rng;
mod schedule;
mod start;
mod status;
mod stops;
mod systems;
mod telling;
mod turn;
mod world_methods;

pub use array::DwemthysArray;
pub use cast::Cast;
pub(crate) use cast::{Body, OwnBody, ReactingBody, Roster};
pub use components::{
    Bombs, Cargo, Charisma, CreatureId, Foe, Guard, Hero, Identity, Life, MaxLife, Poison,
    Strength, Stun, Weapon,
};
pub(crate) use components::{
    Cooldowns, Counters, HoldsGuard, Intent, LootedTriggers, PatternPlace, Traits, Uses,
    register_components,
};
pub use dice::Dice;
pub(crate) use drive::MAX_EDITS;
pub(crate) use edit::Edit;
pub use events::{Died, Emerged, Looted, PoweredUp, Struck};
pub(crate) use gauge::Gauge;
pub use happening::{FiredTrigger, Happening, Loot};
pub(crate) use ledger::Ledger;
pub use ledger::Outcome;
#[cfg(test)]
pub(crate) use parts::PartsReadOnly;
pub(crate) use parts::read_stats;
pub use phase::{Blow, TurnPhase};
pub use plugin::{BattlePlugin, BattleSystems, PlayMove};
pub(crate) use record::{Command, Record};
pub use refusal::Refusal;
pub use rng::AppRng;
pub(crate) use schedule::ready;
pub use status::Status;
pub use world_methods::Battle;
pub(crate) use world_methods::BattleInternals;
