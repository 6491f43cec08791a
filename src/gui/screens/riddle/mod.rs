//! Make All Sad, in the window.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Area, Color32, Id, Key, Modifiers, TextEdit, Ui};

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
        show.in_set(DrawStage::Screen)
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

fn show(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut riddle: ResMut<Riddle>,
    mut scenery: ResMut<Scenery>,
    mut next: ResMut<NextState<Screen>>,
) {
    scenery.backdrop("arena", Color32::from_gray(110));
    let credit = |ui: &mut Ui| drop(ui.weak("after a one-tweet entry in TWIFcomp"));
    if widgets::top_bar(&mut ui, "Make All Sad", credit) || keys.pressed(&ui, Key::Escape) {
        next.set(Screen::Title);
    }
    Area::new(Id::new("riddle"))
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .show(ui.ctx(), |ui| {
            widgets::card().inner_margin(30).show(ui, |ui| {
                ui.set_width(440.0);
                for (line, (_, mood)) in riddle.game.describe().lines().zip(riddle.game.moods()) {
                    let (face, colour) = match mood {
                        Mood::Sad => ("☹", theme::SKY),
                        Mood::Red => ("☻", theme::CORAL),
                        Mood::Odd => ("☯", theme::LEAF),
                    };
                    ui.horizontal(|ui| {
                        ui.label(
                            egui::RichText::new(face)
                                .font(theme::body(44.0))
                                .color(colour),
                        );
                        ui.label(widgets::title(line, 30.0));
                    });
                }
                ui.add_space(12.0);
                if riddle.game.is_won() {
                    riddle.show_victory(ui)
                } else {
                    riddle.show_prompt(ui, &mut next)
                }
            });
        });
}

impl Riddle {
    fn show_victory(&mut self, ui: &mut Ui) {
        ui.label(widgets::title(VICTORY, 22.0).color(theme::GOLD));
        if ui.add(widgets::primary("Cheer them up")).clicked() {
            *self = Self::default();
        }
    }

    fn show_prompt(&mut self, ui: &mut Ui, next: &mut NextState<Screen>) {
        let label = ui.weak("Say something. g repeats, and quit leaves.");
        let id = Id::new("riddle prompt");
        self.recall(ui, id);
        let field = ui
            .add(
                TextEdit::singleline(&mut self.line)
                    .id(id)
                    .font(theme::body(20.0))
                    .desired_width(f32::INFINITY),
            )
            .labelled_by(label.id);
        let has_spoken = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if (has_spoken && Game::is_quit(&self.line))
            || ui.input(|input| input.key_pressed(Key::Escape))
        {
            self.line.clear();
            next.set(Screen::Title);
        } else if has_spoken {
            let line = std::mem::take(&mut self.line);
            self.game.say(&line);
            self.history
                .extend(Some(line).filter(|line| !line.trim().is_empty()));
            self.recalled = 0;
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if !self.history.is_empty() {
            let said = self.history[self.history.len().saturating_sub(LINES_SHOWN)..].join(" · ");
            ui.weak(printable(&shortened(
                &format!("↑ recalls what you said: {said}"),
                200,
            )));
        }
    }

    /// The arrow keys go through the history.
    fn recall(&mut self, ui: &Ui, field: Id) {
        let [back, on] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        if !back && !on {
            return;
        }
        self.recalled = (self.recalled + usize::from(back))
            .saturating_sub(usize::from(on))
            .min(self.history.len());
        self.line = self
            .history
            .get(self.history.len() - self.recalled)
            .cloned()
            .unwrap_or_default();
        if let Some(mut state) = TextEdit::load_state(ui.ctx(), field) {
            state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(
                    self.line.chars().count(),
                ))));
            state.store(ui.ctx(), field);
        }
    }
}
