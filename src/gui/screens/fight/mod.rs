//! The fight screen. Its panels send [`FightCommand`](state::FightCommand)s, which change the fight
//! in the next frame.
//!
//! Each folder imports only from those above it.
//!
//! | Folder | Its job |
//! |---|---|
//! | `state` | the fight as the window knows it, the commands, and the order of the systems |
//! | `control` | opens a fight, carries out the commands, and saves it |
//! | `odds` | the cards' figures, the foe's intent, the hints and the review |
//! | `tools` | autoplay, the console and the inspector |
//! | `arena` | the creatures on their backdrop, animated and sounded |
//! | `panels` | the toolbar, the cards, the log, the timeline, the result and the help |

mod arena;
mod control;
mod odds;
mod panels;
mod state;
mod tools;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        state::plugin,
        control::plugin,
        odds::plugin,
        tools::plugin,
        arena::plugin,
        panels::plugin,
    ));
}
