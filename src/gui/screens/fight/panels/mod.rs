//! What surrounds the arena: the toolbar, the cards, the log, the timeline, the result and the help.

mod bottom;
mod card;
mod card_face;
mod card_text;
mod distributions;
mod hand;
mod help;
mod log;
mod result;
mod review;
mod story;
mod timeline;
mod toolbar;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        toolbar::plugin,
        bottom::plugin,
        story::plugin,
        result::plugin,
        help::plugin,
    ));
}
