//! Keeps the press that ended one step from also making the next step's choice.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Event, Key};

use super::navigation::Screen;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::clock::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<Arrival>()
        .add_systems(
            Update,
            (|mut arrival: ResMut<Arrival>| arrival.renew()).run_if(state_changed::<Screen>),
        )
        .add_systems(EguiPrimaryContextPass, watch.in_set(DrawStage::Input));
}

/// Longer than a double click, and shorter than it takes to read a card.
const SECONDS_DEAF: f64 = 0.35;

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

fn watch(ui: Res<RootUi>, clock: Res<Clock>, mut arrival: ResMut<Arrival>) {
    arrival.is_settled = clock.now - *arrival.shown_at.get_or_insert(clock.now) >= SECONDS_DEAF;
    let is_held = |event: &Event| {
        matches!(
            event,
            Event::Key {
                key: Key::Enter,
                repeat: true,
                ..
            }
        )
    };
    if !ui.ctx().text_edit_focused() {
        ui.input_mut(|input| input.events.retain(|event| !is_held(event)));
    }
}
