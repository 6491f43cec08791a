//! The thread of a war. All work that grows with the number of creatures is done here.

mod banners;
mod blocks;
mod blows;
mod course_log;
mod courses;
mod crowd;
mod figures;
mod front;
mod life_report;
mod mailbox;
mod observer;
mod overlays;
mod painter;
mod pausing;
mod picking;
mod report;
mod stamps;
mod storyteller;
mod throttle;
mod ticking;
mod timer;

pub use blows::{BlowCounts, Shot};
pub use course_log::{CourseLog, RegimentEvent, StandingSample};
pub use courses::TimelineReport;
pub use figures::CreatureFigure;
pub use life_report::{KnownCreature, LifeReport, Meeting, ToldLife};
pub use mailbox::{ClickedCreature, WarControls, WarRequest};
pub use overlays::{DeathMap, FieldOverlay, OverlayPainting, TopKiller, colour_of_heat};
pub use painter::{DeathInView, FieldPainting};
pub use pausing::{PauseConditions, WarPause};
pub use report::{MAX_LISTED, RegimentReport, WarEnd, WarReport, breaking_shock};
pub use ticking::{WarSource, WarThread};
