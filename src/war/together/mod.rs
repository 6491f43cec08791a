//! The melee in which all blows land together.
//!
//! 1. `choose` has `listing` find each chunk's acts, sorts them by who meets whom, and rolls them.
//!    It changes no component, so all formulas read the same moment. What comes of it is `pending`.
//! 2. `strike` applies that: first what moves do to their users, and then the blows.
//!    If any rule reacts, `triggers` come before that and after it, and `intents` before `choose`.
//! 3. `settle` lets poison bite, and deals with the dead.
//!
//! What is rolled is written once, in `matchup`, and `player` runs it compiled or on plain numbers.

mod act;
mod choose;
mod conditions;
mod harmless;
mod intents;
mod listing;
mod matchup;
mod pending;
mod player;
mod poisoners;
mod recorder;
mod roles;
mod scene;
mod settle;
mod strike;
mod trigger_rolls;
mod triggers;

pub(super) use choose::choose;
pub(super) use conditions::Conditions;
pub(super) use harmless::notice_harmless_fight;
pub(super) use intents::{end_intents_and_cool, pick_intents};
pub(super) use matchup::Matchups;
pub(super) use pending::Pending;
pub(super) use poisoners::Poisoners;
pub(super) use settle::settle;
pub(super) use strike::{begin_actions, strike};
pub(super) use triggers::{blow_triggers, turn_triggers};
