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
mod formation;
mod plan;
mod setup;
mod strategies;
mod war_tables;

// What a war is made of.
mod census;
mod components;
mod field;
mod ledger;
mod shared;
mod world;

// The systems of a tick, and their helpers.
mod advance;
mod coarse_map;
mod deaths;
mod engage;
mod fight;
mod march;
mod pathfinding;
mod prefetch;
mod routes;

// Many wars.
pub(crate) mod balance;
pub(crate) mod runs;

// For the window.
#[cfg(feature = "gui")]
pub(crate) mod chronicle;
#[cfg(feature = "gui")]
mod watch;

#[cfg(test)]
mod differential;
#[cfg(test)]
mod naive;

pub(crate) use census::RegimentCensus;
pub use census::{Census, Winner};
pub use components::{ArrayPlace, Position};
pub use formation::Formation;
pub(crate) use ledger::{DamageLedger, DamageTotal};
pub use plan::Plan;
pub use world::War;
