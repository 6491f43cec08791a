//! Many fights. Results depend on the job and the runs alone, never on the engine or the threads.
//!
//! ```
//! use dwemthy::sim::Job;
//! use dwemthy::{Progress, Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let tally = Job::new(scuba, bomb, 1).run(0..100_000, &Progress::default());
//! assert!((tally.win_rate() - 0.579).abs() < 0.01);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

mod band;
mod classic;
mod compiled;
mod doubts;
mod ecs;
mod engine;
mod explanation;
mod extent;
mod interval;
mod job;
mod play;
mod player;
mod report;
mod share;
mod tally;

pub(crate) use band::LengthBand;
pub(crate) use doubts::Doubts;
pub use engine::Engine;
pub(crate) use engine::can_compile;
pub(crate) use explanation::Explanation;
pub(crate) use extent::{Extent, TargetError};
pub(crate) use interval::{Z, wilson, win_interval};
pub(crate) use job::DEFAULT_MAX_TURNS;
pub use job::Job;
pub(crate) use report::{SimReport, Timing};
pub(crate) use tally::End;
pub use tally::Tally;

pub use crate::rules::lanes::VectorKind;
