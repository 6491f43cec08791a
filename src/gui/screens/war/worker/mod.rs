//! The thread of a war. All work that grows with the number of creatures is done here.

mod banners;
mod blocks;
mod blows;
mod crowd;
mod figures;
mod front;
mod mailbox;
mod painter;
mod report;
mod stamps;
mod throttle;
mod ticking;

pub use blows::{BlowCounts, Shot};
pub use figures::CreatureFigure;
pub use mailbox::WarControls;
pub use painter::{DeathInView, FieldPainting};
pub use report::{MAX_LISTED, RegimentReport, StandingSample, WarEnd, WarReport};
pub use ticking::WarThread;
