//! The melee in which all blows land together.
//!
//! 1. `choose` lists each chunk's acts, sorts them by who meets whom, and rolls what each move does
//!    to its user.
//! 2. `strike` rolls the blows, and adds each to its victim's impact.
//! 3. `settle` applies the impacts, lets poison bite, and finds the dead.
//!
//! No component changes until every blow is rolled, so all formulas read the same moment. What is
//! rolled is written once, in `matchup`, and `player` runs it compiled or on plain numbers.

mod acts;
mod choose;
mod impacts;
mod matchup;
mod player;
mod roles;
mod scene;
mod settle;
mod strike;

pub(super) use acts::Acts;
pub(super) use choose::choose;
pub(super) use impacts::Impacts;
pub(super) use matchup::Matchups;
pub(super) use settle::settle;
pub(super) use strike::strike;
