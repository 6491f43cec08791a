//! How any screen starts a battle for the player to command, and tells of a win.

use std::sync::Arc;

use bevy::prelude::*;

use crate::gui::look::widgets;
use crate::scenario::Scenario;
use crate::text::grouped;
use crate::war::generalship::BattleWin;

pub fn plugin(app: &mut App) {
    app.add_message::<StartBattle>();
}

/// Shows a scenario's war on the war screen, with its heroes under the player's orders.
#[derive(Message, Clone)]
pub struct StartBattle(pub Arc<Scenario>);

pub fn describe_win(win: BattleWin) -> String {
    let share = widgets::brief_percent(win.lost as f64 / win.mustered.max(1) as f64);
    let mark = if win.rewound { ", rewound" } else { "" };
    let lost = grouped(win.lost);
    format!("{lost} lost ({share}), {} ticks{mark}", grouped(win.ticks))
}
