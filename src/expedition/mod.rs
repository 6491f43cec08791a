//! A seeded run of short fights, with choices between them. See docs/expedition.md.

mod definition;
mod fight;
mod file;
mod history;
mod judgement;
mod map;
mod players;
mod rewards;
mod run;
mod seed;
mod stored;
mod study;
mod table_reader;
#[cfg(test)]
mod tests;

pub(crate) use definition::{Expedition, Gift, Kit, MAX_MOVES, MapRegion, Reward};
pub(crate) use history::{PastRun, RunHistory};
pub(crate) use map::{MapStop, StopKind};
pub(crate) use players::AutoPlayer;
pub(crate) use run::{ExpeditionRun, RunPhase};
pub(crate) use seed::{ShareCode, Today, short_seed};
pub(crate) use study::Study;
