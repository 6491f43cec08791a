//! The threads of a war. All work that grows with the number of creatures is done here.

mod blocks;
mod crowd;
mod figures;
mod kill_counter;
mod mailbox;
mod painter;
mod report;
mod stamps;
mod throttle;
mod ticking;

pub use figures::CreatureFigure;
pub use kill_counter::KillCounter;
pub use mailbox::WarControls;
pub use painter::{DeathInView, FieldPainting};
pub use report::{RegimentReport, StandingSample, WarEnd, WarReport};
pub use ticking::WarThread;
