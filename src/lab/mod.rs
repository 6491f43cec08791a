//! Questions of balance, built from many simulations.

mod builds;
mod confidence;
mod duel_claim;
mod matchups;
mod measurement;
mod paired;
pub(crate) mod plot;
pub(crate) mod report;
mod sequential;
mod stalemates;
mod sweep;
mod tune;
mod vary;
mod verdict;
mod verify;
mod war_claim;
mod weights;

pub(crate) use builds::{Contender, contenders};
pub(crate) use matchups::{MATCHUP_TURNS, Matchup, Matchups};
pub(crate) use paired::Paired;
pub(crate) use stalemates::{Caveats, StalemateGuard, stop_at_stalemate};
pub(crate) use sweep::{Point, Sweep};
pub(crate) use tune::{Tune, Tuned, default_tolerance};
pub(crate) use vary::Vary;
pub(crate) use verdict::{Decision, Evidence, Verdict};
pub(crate) use verify::{Claim, VERIFY_SEED};
pub(crate) use weights::{Weight, weights, weights_table};
