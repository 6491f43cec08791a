//! The threads of a war. All work that grows with the number of creatures is done here.

mod blocks;
mod counter;
mod crowd;
mod figures;
mod link;
mod painter;
mod report;
mod rota;
mod stamps;
mod ticking;

pub use counter::Counter;
pub use figures::Soldier;
pub use link::Wishes;
pub use painter::Painting;
pub use report::{RegimentReport, Report};
pub use ticking::Link;
