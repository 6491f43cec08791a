//! One battle of many heroes and many arrays, on a field of cells.
//!
//! ```
//! use dwemthy::war::{Plan, War};
//! use dwemthy::{Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let mut war = War::muster(&Plan::new(scuba, bomb, 300, 100, 1))?;
//! while !war.is_over() {
//!     war.tick();
//! }
//! assert_eq!(war.census().arrays, 0);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

// Before the first tick.
mod compilable;
mod formation;
mod plan;
mod setup;
mod spawning;
mod strategies;
mod war_tables;

// What a war is made of.
mod casualties;
mod census;
mod checksum;
mod columns;
mod components;
mod field;
mod ledger;
pub(crate) mod lives;
mod regiments;
mod runner;
mod snapshot;
mod world;

// The systems of a tick.
mod advance;
mod command;
mod deaths;
mod fight;
mod together;

// Their helpers.
mod dice;
mod facing;
mod prefetch;
mod queries;
mod range;
mod shared;
mod sorter;

// Changes from outside the rules.
mod app;
mod edit;
mod editing;
mod writes;

// A war's past.
mod life_records;
pub(crate) mod moment;
mod packing;
mod state;
mod state_checks;
pub(crate) mod stored;

// Many wars.
pub(crate) mod balance;
pub(crate) mod runs;

// For the window.
#[cfg(feature = "gui")]
pub(crate) mod chronicle;
#[cfg(feature = "gui")]
pub(crate) mod generalship;
#[cfg(feature = "gui")]
mod keyframes;
#[cfg(feature = "gui")]
pub(crate) mod story;
#[cfg(feature = "gui")]
pub(crate) mod timeline;
#[cfg(feature = "gui")]
pub(crate) mod watch;

#[cfg(test)]
mod differential;
#[cfg(test)]
mod naive;
#[cfg(test)]
mod past_tests;
#[cfg(test)]
mod test_wars;

pub use crate::battle::{Hero, Life};
pub use app::{Fell, Fled, Routed, WarEnded, WarOutcome, WarPhase, WarPlugin, WarWorld};
pub use census::Census;
pub(crate) use census::RegimentCensus;
pub(crate) use command::Ending;
pub use command::Winner;
pub use components::{ArrayPlace, CreatureRef, Position};
#[cfg(feature = "gui")]
pub(crate) use edit::{TimedEdit, WarEdit};
pub use formation::Formation;
pub(crate) use ledger::{DamageLedger, DamageTotal};
pub use plan::Plan;
pub use world::War;
