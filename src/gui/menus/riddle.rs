//! Make All Sad, in the window.

use egui::{Align2, Area, Color32, Id, Key, TextEdit, Ui};

use crate::gui::action::{Action, Kit, Screen};
use crate::gui::look::{theme, widgets};
use crate::sad::{Game, Mood, VICTORY};

#[derive(Default)]
pub struct Riddle {
    game: Game,
    line: String,
}

impl Riddle {
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit) {
        kit.scenery.backdrop("arena", Color32::from_gray(110));
        widgets::top_bar(ui, kit, Screen::Title, "Make All Sad", true, |ui, _| {
            drop(ui.weak("after a one-tweet entry in TWIFcomp"))
        });
        Area::new(Id::new("riddle")).anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(ui.ctx(), |ui| {
            widgets::card().inner_margin(30).show(ui, |ui| {
                ui.set_width(440.0);
                for (line, (_, mood)) in self.game.describe().lines().zip(self.game.moods()) {
                    let (face, colour) = match mood {
                        Mood::Sad => ("☹", theme::SKY),
                        Mood::Red => ("☻", theme::CORAL),
                        Mood::Odd => ("☯", theme::LEAF),
                    };
                    ui.horizontal(|ui| {
                        ui.label(egui::RichText::new(face).font(theme::body(44.0)).color(colour));
                        ui.label(widgets::title(line, 30.0));
                    });
                }
                ui.add_space(12.0);
                if self.game.is_won() { self.celebrate(ui) } else { self.listen(ui, kit) }
            });
        });
    }

    fn celebrate(&mut self, ui: &mut Ui) {
        ui.label(widgets::title(VICTORY, 22.0).color(theme::GOLD));
        if ui.add(widgets::primary("Cheer them up")).clicked() {
            *self = Self::default();
        }
    }

    fn listen(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let label = ui.weak("Say something. g repeats, and quit leaves.");
        let field = ui
            .add(TextEdit::singleline(&mut self.line).font(theme::body(20.0)).desired_width(f32::INFINITY))
            .labelled_by(label.id);
        let has_spoken = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if (has_spoken && Game::is_quit(&self.line)) || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.line.clear();
            kit.act(Action::Go(Screen::Title));
        } else if has_spoken {
            self.game.say(&std::mem::take(&mut self.line));
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
    }
}
