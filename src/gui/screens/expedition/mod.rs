//! The expedition: its start, the steps between its fights, its end, and the runs before it.

mod control;
mod ending;
mod fork;
mod frame;
mod hero_bar;
mod map;
mod outset;
mod past_runs;
mod rewards;
mod wording;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        control::plugin,
        frame::plugin,
        outset::plugin,
        past_runs::plugin,
    ));
}
