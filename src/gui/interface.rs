//! The whole interface, without a window. It needs only Bevy's time and states, and an egui context.

use bevy::prelude::*;

use super::platform::clock;
use super::{keys, look, pace, pass, screens, shared, sound};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        clock::plugin,
        keys::plugin,
        pace::plugin,
        look::plugin,
        pass::plugin,
        shared::plugin,
        sound::plugin,
        screens::plugin,
    ));
}
