//! What plays or examines a fight beside the cards: autoplay, the console and the inspector.

mod autoplay;
mod autoplay_bar;
mod console;
mod inspection;
mod stepper_view;

use bevy::prelude::*;

pub use autoplay::Autoplay;
pub use autoplay_bar::AutoplayBar;
pub use inspection::Inspect;

pub fn plugin(app: &mut App) {
    app.add_plugins((autoplay::plugin, console::plugin, inspection::plugin));
}
