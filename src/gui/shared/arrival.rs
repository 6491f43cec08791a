//! Keeps the press that ended one step from also making the next step's choice.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Event, Key};

use super::navigation::Screen;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::clock::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<Arrival>()
        .add_systems(Update, renew_arrival.run_if(state_changed::<Screen>))
        .add_systems(
            EguiPrimaryContextPass,
            (settle_arrival, ignore_held_enter).in_set(DrawStage::Input),
        );
}

/// Longer than a double click, and shorter than it takes to read a card.
const SECONDS_TO_SETTLE: f64 = 0.35;

#[derive(Resource, Default)]
pub struct Arrival {
    /// When the present choices were first shown.
    shown_at: Option<f64>,
    is_settled: bool,
}

impl Arrival {
    pub fn renew(&mut self) {
        *self = Self::default();
    }

    /// Whether a choice made now was meant for what is showing.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }
}

fn renew_arrival(mut arrival: ResMut<Arrival>) {
    arrival.renew();
}

fn settle_arrival(clock: Res<Clock>, mut arrival: ResMut<Arrival>) {
    let shown_at = *arrival.shown_at.get_or_insert(clock.now);
    arrival.is_settled = clock.now - shown_at >= SECONDS_TO_SETTLE;
}

fn ignore_held_enter(ui: Res<RootUi>) {
    if !ui.ctx().text_edit_focused() {
        ui.input_mut(|input| input.events.retain(|event| !is_held_enter(event)));
    }
}

fn is_held_enter(event: &Event) -> bool {
    matches!(event, Event::Key { key, repeat, .. } if *key == Key::Enter && *repeat)
}
