//! Exact chances and best play.
//!
//! Life can grow without bound, so an answer is a [`Bracket`] that always holds the truth.
//! The solver narrows it in rounds that take in ever more of the game (docs/odds.md).
//!
//! ```
//! use dwemthy::odds::{Limits, solve};
//! use dwemthy::{Progress, Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let solution = solve(&scuba.lineup(), Some(&bomb), &Limits::default(), &Progress::default());
//!
//! let chance = solution.chance();
//! assert!(chance.lower > 0.579157 && chance.upper < 0.579160);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

// Start reading at `solver`. It hands a `problem` to `grid`, for the classic rules, or to `states`,
// for any others. `grid` knows a turn from the closed forms in `rolls`, and `states` from `walk`.
// `forecast` and `length` ask other exact questions of the same two.

mod best_play;
mod bracket;
mod budget;
mod course;
mod distribution;
mod forecast;
mod grid;
mod length;
mod limits;
mod position;
mod problem;
mod rolls;
mod solution;
mod solver;
mod states;
mod tangled;
mod turn_walk;
mod walk;
mod way;

pub use bracket::Bracket;
pub use distribution::Distribution;
pub use forecast::Forecast;
pub(crate) use forecast::Impact;
pub(crate) use length::{ChancesWithin, Stalemate, chances_within, is_unwinnable, mean_length};
pub use limits::{Limits, Shortfall};
pub use solution::Solution;
pub(crate) use solver::best_chance;
pub use solver::solve;

pub use crate::strategy::{Pilot, Policy};
