//! The odds of the fight as it stands. Long work runs off the main thread, and only when wanted.

mod fight_odds;
mod forecasts;
mod hints;
mod outlook;
mod review;
mod solutions;

pub use fight_odds::{FightOdds, plugin};
pub use forecasts::{HandMove, ShownIntent};
pub use hints::{Hint, Hints};
pub use outlook::TOO_LARGE;
pub use review::FinishedReview;
