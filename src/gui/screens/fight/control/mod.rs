//! Opens a fight, carries out the player's commands, and saves what comes of them.

mod aid;
mod commands;
mod move_keys;
mod retry;
mod saving;
mod start;
mod stepper;

use bevy::prelude::*;

pub use aid::WantedAid;
pub use retry::DiscardedFight;
pub use start::ReturnTo;
pub use stepper::Stepper;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        start::plugin,
        move_keys::plugin,
        aid::plugin,
        commands::plugin,
        saving::plugin,
    ));
}
