//! A seeded run of short fights, with choices between them. See docs/expedition.md.

mod career;
mod definition;
mod draws;
mod fight;
mod file;
mod history;
mod holdings;
mod judgement;
mod luck;
mod map;
mod offer_dealer;
mod offers;
mod players;
mod rehearsal;
mod rewards;
mod route;
mod run;
mod seed;
mod stored;
mod study;
#[cfg(test)]
mod tests;
mod turtle;

pub(crate) use career::Career;
pub(crate) use definition::{
    Expedition, Gift, Kit, MAX_MOVES, MapEvent, MapRegion, Reward, StopKind, Terms, Twist,
};
pub(crate) use history::{PastRun, RunHistory, Sightings};
pub(crate) use holdings::Obstacle;
pub(crate) use luck::Luck;
pub(crate) use map::MapStop;
pub(crate) use offers::{Offer, Venue};
pub(crate) use players::AutoPlayer;
pub(crate) use run::{ExpeditionRun, FoughtFight, RunPhase};
pub(crate) use seed::{ShareCode, Today, short_seed};
pub(crate) use study::{KitRecord, Study};
