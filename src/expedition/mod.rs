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

pub(crate) use definition::{Expedition, Gift, Kit, MAX_MOVES, MapRegion as Region, Reward};
pub(crate) use history::{PastRun, RunHistory as History};
pub(crate) use map::{MapStop as Stop, StopKind};
pub(crate) use players::AutoPlayer as Player;
pub(crate) use run::{ExpeditionRun as Run, RunPhase as Phase};
pub(crate) use seed::{ShareCode, Today, short_seed};
pub(crate) use study::Study;
