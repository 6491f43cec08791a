//! A plugin for each [`Screen`](super::shared::navigation::Screen). None imports another.

mod battles;
mod campaign;
mod expedition;
mod fight;
mod lab;
mod lessons;
mod riddle;
mod title;
pub mod war;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        title::plugin,
        campaign::plugin,
        fight::plugin,
        lab::plugin,
        battles::plugin,
        war::plugin,
        riddle::plugin,
        expedition::plugin,
        lessons::plugin,
    ));
}
