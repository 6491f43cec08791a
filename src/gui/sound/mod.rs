//! Effects and music. Any screen plays an effect by writing [`PlaySound`].
//!
//! Only `output` makes a sound, and only the real window adds it.

mod controls;
mod cues;
mod limiter;
mod order;
#[cfg(has_sound)]
pub mod output;

use bevy::prelude::*;

pub use controls::volume_controls;
pub use cues::PlaySound;
pub use order::SoundEffect;
#[cfg(test)]
pub use order::{SoundOrder, Speaker, Theme};

pub fn plugin(app: &mut App) {
    app.add_plugins((cues::plugin, controls::plugin));
}
