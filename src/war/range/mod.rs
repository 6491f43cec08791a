//! Who has an enemy within reach, and which one a shot falls on.

mod disc;
mod engagement;
mod reach;
mod sight_lines;
mod volley;

pub(super) use engagement::Engagement;
pub(super) use reach::Reaches;
pub(super) use sight_lines::SightLines;
pub(super) use volley::Volley;
