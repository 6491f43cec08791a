//! A war in which the player commands the heroes: its orders, its debrief and the best results.

mod best_results;
mod debrief;
mod deployment;
mod player_orders;
mod sample;
mod trial;
mod turning_point;

pub(crate) use best_results::{BattleWin, BestResults};
pub(crate) use debrief::Debrief;
pub(crate) use player_orders::{line_abreast, order_edit};
pub(crate) use sample::BattleSample;
pub(crate) use trial::PlanTrial;
pub(crate) use turning_point::TurningPoint;
