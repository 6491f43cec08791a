//! The expedition: its start, the steps between its fights, its end, and the runs before it.
//!
//! Its rules are all in [`Run`](crate::expedition::ExpeditionRun). These screens draw a run, and send
//! [`RunCommand`](control::RunCommand)s.

mod compendium;
mod control;
mod ending;
mod foe_card;
mod fork;
mod hero_bar;
mod kits;
mod map;
mod move_effects;
mod offer_card;
mod offers;
mod outset;
mod past_runs;
mod rank_bar;
mod run_screen;
mod seed_box;
mod tale;
mod wording;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        control::plugin,
        run_screen::plugin,
        outset::plugin,
        past_runs::plugin,
        compendium::plugin,
    ));
}
