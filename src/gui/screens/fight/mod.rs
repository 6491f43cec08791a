//! The fight screen. Its panels send [`FightCommand`](command::FightCommand)s, which change the fight in the next frame.

mod aid;
mod animation;
mod autoplay;
mod cards;
mod command;
mod console;
mod control;
mod distributions;
mod duel;
mod floating_words;
mod hand;
mod help;
mod inspection;
mod intent;
mod log;
mod motion;
mod move_keys;
mod odds;
mod outlook;
mod places;
mod result;
mod retry;
mod review;
mod saving;
mod script;
mod sets;
mod sounds;
mod stage;
mod start;
mod stepper;
mod story;
mod timeline;
mod toolbar;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        sets::plugin,
        start::plugin,
        control::plugin,
        saving::plugin,
        sounds::plugin,
    ));
    app.add_plugins((
        autoplay::plugin,
        console::plugin,
        inspection::plugin,
        odds::plugin,
        animation::plugin,
    ));
    app.add_plugins((
        move_keys::plugin,
        toolbar::plugin,
        hand::plugin,
        stage::plugin,
        story::plugin,
        result::plugin,
    ));
    app.add_plugins((floating_words::plugin, help::plugin, aid::plugin));
}
