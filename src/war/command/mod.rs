//! What is decided for whole regiments and sides, before a tick's fighting and after it.

mod arrivals;
mod gathering;
mod morale;
mod orders;
mod turning;
mod verdict;

pub(super) use arrivals::arrive;
pub(super) use morale::{flee, rout};
pub(super) use orders::{follow_orders, start_orders_afresh};
pub(super) use turning::{face_nearest_enemies, turn_regiments};
pub(crate) use verdict::Ending;
pub use verdict::Winner;
pub(super) use verdict::{WarVerdict, end_tick, judge, judge_after_change};
