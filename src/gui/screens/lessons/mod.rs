//! Four short fights that teach the game.

mod course;
mod screen;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((course::plugin, screen::plugin));
}
