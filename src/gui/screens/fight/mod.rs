//! The fight screen. Its panels send [`FightCommand`](command::FightCommand)s, which change the fight in the next frame.

mod animation;
mod autoplay;
mod cards;
mod command;
mod console;
mod control;
mod duel;
mod hand;
mod inspection;
mod intent;
mod log;
mod move_keys;
mod odds;
mod outlook;
mod result;
mod saving;
mod script;
mod sets;
mod stage;
mod start;
mod stepper;
mod story;
mod timeline;
mod toolbar;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((sets::plugin, start::plugin, control::plugin, saving::plugin));
    app.add_plugins((autoplay::plugin, console::plugin, inspection::plugin, odds::plugin, animation::plugin));
    app.add_plugins((move_keys::plugin, toolbar::plugin, hand::plugin, stage::plugin, story::plugin, result::plugin));
}
