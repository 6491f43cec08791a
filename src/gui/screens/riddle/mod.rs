//! Make All Sad, in the window.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Area, Color32, Id, Key, Modifiers, RichText, TextEdit, Ui};

use crate::gui::keys::Hotkeys;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::Screen;
use crate::sad::{Game, Mood, VICTORY};
use crate::text::{printable, shortened};

pub fn plugin(app: &mut App) {
    app.init_resource::<Riddle>().add_systems(
        EguiPrimaryContextPass,
        (show_top_bar, show_riddle)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Riddle)),
    );
}

const LINES_SHOWN: usize = 6;

#[derive(Resource, Default)]
struct Riddle {
    game: Game,
    line: String,
    history: Vec<String>,
    /// How far back in the history the line is.
    recalled: usize,
}

fn show_top_bar(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let is_back_clicked = widgets::top_bar(&mut ui, "Make All Sad", |ui| {
        ui.weak("after a one-tweet entry in TWIFcomp");
    });
    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }
}

fn show_riddle(
    ui: Res<RootUi>,
    mut riddle: ResMut<Riddle>,
    mut scenery: ResMut<Scenery>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    scenery.backdrop("arena", Color32::from_gray(110));
    let area = Area::new(Id::new("riddle")).anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    area.show(ui.ctx(), |ui| {
        widgets::card().inner_margin(30).show(ui, |ui| {
            ui.set_width(440.0);
            riddle.show_moods(ui);
            ui.add_space(12.0);
            if riddle.game.is_won() {
                riddle.show_victory(ui);
            } else {
                riddle.show_prompt(ui, &mut next_screen);
                riddle.show_history(ui);
            }
        });
    });
}

impl Riddle {
    fn show_moods(&self, ui: &mut Ui) {
        let description = self.game.describe();
        for (line, (_, mood)) in description.lines().zip(self.game.moods()) {
            let (face, colour) = match mood {
                Mood::Sad => ("☹", theme::SKY),
                Mood::Red => ("☻", theme::CORAL),
                Mood::Odd => ("☯", theme::LEAF),
            };
            ui.horizontal(|ui| {
                ui.label(RichText::new(face).font(theme::body(44.0)).color(colour));
                ui.label(widgets::title(line, 30.0));
            });
        }
    }

    fn show_victory(&mut self, ui: &mut Ui) {
        ui.label(widgets::title(VICTORY, 22.0).color(theme::GOLD));
        if ui.add(widgets::primary("Cheer them up")).clicked() {
            *self = Self::default();
        }
    }

    fn show_prompt(&mut self, ui: &mut Ui, next_screen: &mut NextState<Screen>) {
        let label = ui.weak("Say something. g repeats, and quit leaves.");
        let id = Id::new("riddle prompt");
        self.recall_by_arrows(ui, id);
        let field = TextEdit::singleline(&mut self.line)
            .id(id)
            .font(theme::body(20.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field).labelled_by(label.id);

        let has_spoken = widgets::is_entered(ui, &field);
        let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
        if is_escaped || (has_spoken && Game::is_quit(&self.line)) {
            self.line.clear();
            next_screen.set(Screen::Title);
        } else if has_spoken {
            self.say_line();
        }

        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
    }

    fn say_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        self.game.say(&line);
        if !line.trim().is_empty() {
            self.history.push(line);
        }
        self.recalled = 0;
    }

    fn show_history(&self, ui: &mut Ui) {
        if self.history.is_empty() {
            return;
        }
        let first_shown = self.history.len().saturating_sub(LINES_SHOWN);
        let said = self.history[first_shown..].join(" · ");
        let text = shortened(&format!("↑ recalls what you said: {said}"), 200);
        ui.weak(printable(&text));
    }

    fn recall_by_arrows(&mut self, ui: &Ui, field: Id) {
        let take_key = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if take_key(Key::ArrowUp) {
            self.recalled = (self.recalled + 1).min(self.history.len());
        } else if take_key(Key::ArrowDown) {
            self.recalled = self.recalled.saturating_sub(1);
        } else {
            return;
        }
        self.line = match self.recalled {
            0 => String::new(),
            steps_back => self.history[self.history.len() - steps_back].clone(),
        };

        if let Some(mut state) = TextEdit::load_state(ui.ctx(), field) {
            let end = CCursor::new(self.line.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::one(end)));
            state.store(ui.ctx(), field);
        }
    }
}
