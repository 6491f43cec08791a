//! Messages over whatever screen is showing.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Area, Id, Key, Modifiers, Order, RichText, Ui};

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
const MINIMUM_SECONDS_SHOWN: f64 = 4.0;
/// A slow reader's.
const LETTERS_A_SECOND: f64 = 12.0;
const WIDTH: f32 = 500.0;

#[derive(Resource, Default)]
pub struct Notices {
    /// They stay until they are dismissed.
    errors: Vec<String>,
    infos: Vec<InfoNotice>,
}

struct InfoNotice {
    text: String,
    first_shown_at: Option<f64>,
}

impl Notices {
    pub fn error(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.errors.retain(|shown| *shown != text);
        self.errors.push(text);
        if self.errors.len() > ERRORS_KEPT {
            self.errors.remove(0);
        }
    }

    /// Shows a line for as long as it takes to read.
    pub fn info(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.infos.retain(|info| info.text != text);
        self.infos.push(InfoNotice {
            text,
            first_shown_at: None,
        });
    }

    pub fn dismiss_errors(&mut self) {
        self.errors.clear();
    }

    fn drop_read_infos(&mut self, now: f64) {
        // Those shown together are read one after another.
        let shown = self.infos.iter().take(INFOS_SHOWN);
        let letters: usize = shown.map(|info| info.text.chars().count()).sum();
        let seconds = (letters as f64 / LETTERS_A_SECOND).max(MINIMUM_SECONDS_SHOWN);
        self.infos.retain(|info| {
            info.first_shown_at
                .is_none_or(|shown_at| now - shown_at <= seconds)
        });
    }

    fn show_errors(&mut self, ui: &mut Ui) {
        if self.errors.is_empty() {
            return;
        }
        widgets::card().stroke((2.0, theme::CORAL)).show(ui, |ui| {
            for error in &self.errors {
                ui.label(RichText::new(format!("⚠ {error}")).color(theme::PARCHMENT));
            }
            if ui.button("Dismiss (Esc)").clicked() {
                self.dismiss_errors();
            }
        });
    }

    fn show_infos(&mut self, ui: &mut Ui, now: f64) {
        for info in self.infos.iter_mut().take(INFOS_SHOWN) {
            info.first_shown_at.get_or_insert(now);
            let card = widgets::card().stroke((2.0, theme::TEAL));
            card.show(ui, |ui| ui.label(&info.text));
        }
    }
}

fn dismiss_on_escape(ui: Res<RootUi>, mut notices: ResMut<Notices>) {
    let has_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
    if has_dialog || notices.errors.is_empty() {
        return;
    }
    if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        notices.dismiss_errors();
    }
}

fn report_portraits(mut art: ResMut<Art>, mut notices: ResMut<Notices>) {
    for problem in art.take_problems() {
        notices.error(problem);
    }
}

fn show(
    ui: Res<RootUi>,
    screen: Res<State<Screen>>,
    mut notices: ResMut<Notices>,
    clock: Res<Clock>,
    mut pace: ResMut<Pace>,
) {
    notices.drop_read_infos(clock.now);
    let has_errors = !notices.errors.is_empty();
    let has_infos = !notices.infos.is_empty();
    if !has_errors && !has_infos {
        return;
    }
    if has_infos {
        pace.within(Duration::from_secs(1));
    }

    let area = Area::new(Id::new("notices"))
        .order(Order::Tooltip)
        .default_width(WIDTH)
        // A line that only tells takes no click from what is under it.
        .interactable(has_errors);
    let area = match **screen {
        // Its questions are along the top.
        Screen::Lab => area.anchor(Align2::RIGHT_BOTTOM, [-16.0, -16.0]),
        _ => area.anchor(Align2::CENTER_TOP, [0.0, 52.0]),
    };
    area.show(ui.ctx(), |ui| {
        ui.set_max_width(WIDTH);
        notices.show_errors(ui);
        notices.show_infos(ui, clock.now);
    });
}
