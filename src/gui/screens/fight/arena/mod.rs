//! The creatures on their backdrop, animated and sounded.

mod animation;
mod beat;
mod cues;
mod floating_words;
mod intent;
mod layout;
mod poses;
mod props;
mod sounds;
mod stage;
mod status;
mod stun;

use bevy::prelude::*;

pub use animation::Animation;
pub use layout::LOG_DEPTH;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        animation::plugin,
        stage::plugin,
        intent::plugin,
        status::plugin,
        floating_words::plugin,
        sounds::plugin,
        stun::plugin,
    ));
}
