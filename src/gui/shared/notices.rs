//! Messages over whatever screen is showing.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Area, Id, Key, Modifiers, Order, RichText};

use super::navigation::Screen;
use crate::gui::look::art::Art;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::clock::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(
        EguiPrimaryContextPass,
        (
            dismiss_on_escape.in_set(DrawStage::Input),
            (report_portraits, show).chain().in_set(DrawStage::Notices),
        ),
    );
}

const ERRORS_KEPT: usize = 3;
/// Any more wait their turn.
const INFOS_SHOWN: usize = 4;
const LEAST_SECONDS: f64 = 4.0;
/// A slow reader's.
const LETTERS_A_SECOND: f64 = 12.0;

#[derive(Resource, Default)]
pub struct Notices {
    /// They stay until they are dismissed.
    errors: Vec<String>,
    /// Each with the time at which it was first shown.
    infos: Vec<(String, Option<f64>)>,
}

impl Notices {
    pub fn error(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.errors.retain(|shown| *shown != text);
        self.errors.push(text);
        self.errors
            .drain(..self.errors.len().saturating_sub(ERRORS_KEPT));
    }

    /// Shows a line for as long as it takes to read.
    pub fn info(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.infos.retain(|(shown, _)| *shown != text);
        self.infos.push((text, None));
    }

    pub fn dismiss_errors(&mut self) {
        self.errors.clear();
    }
}

fn dismiss_on_escape(ui: Res<RootUi>, mut notices: ResMut<Notices>) {
    let has_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
    if !has_dialog
        && !notices.errors.is_empty()
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
    {
        notices.dismiss_errors();
    }
}

fn report_portraits(mut art: ResMut<Art>, mut notices: ResMut<Notices>) {
    art.take_problems()
        .for_each(|problem| notices.error(problem));
}

fn show(
    ui: Res<RootUi>,
    screen: Res<State<Screen>>,
    mut notices: ResMut<Notices>,
    clock: Res<Clock>,
    mut pace: ResMut<Pace>,
) {
    let Notices { errors, infos } = &mut *notices;
    // Those shown together are read one after another.
    let letters: usize = infos
        .iter()
        .take(INFOS_SHOWN)
        .map(|(text, _)| text.chars().count())
        .sum();
    let seconds = (letters as f64 / LETTERS_A_SECOND).max(LEAST_SECONDS);
    infos.retain(|(_, since)| since.is_none_or(|since| clock.now - since <= seconds));
    if infos.is_empty() && errors.is_empty() {
        return;
    }
    let area = Area::new(Id::new("notices")).order(Order::Tooltip);
    let area = match **screen {
        // Its questions are along the top.
        Screen::Lab => area.anchor(Align2::RIGHT_BOTTOM, [-16.0, -16.0]),
        _ => area.anchor(Align2::CENTER_TOP, [0.0, 52.0]),
    };
    // A line that only tells takes no click from what is under it.
    area.interactable(!errors.is_empty())
        .default_width(500.0)
        .show(ui.ctx(), |ui| {
            ui.set_max_width(500.0);
            if !errors.is_empty() {
                widgets::card().stroke((2.0, theme::CORAL)).show(ui, |ui| {
                    for error in &*errors {
                        ui.label(RichText::new(format!("⚠ {error}")).color(theme::PARCHMENT));
                    }
                    if ui.button("Dismiss (Esc)").clicked() {
                        errors.clear();
                    }
                });
            }
            for (text, since) in infos.iter_mut().take(INFOS_SHOWN) {
                since.get_or_insert(clock.now);
                widgets::card()
                    .stroke((2.0, theme::TEAL))
                    .show(ui, |ui| ui.label(&*text));
                pace.within(Duration::from_secs(1));
            }
        });
}
