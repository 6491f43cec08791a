//! What the console has printed.

use std::collections::VecDeque;
use std::fmt::Display;

use egui::{Color32, Label, RichText, ScrollArea, Ui};

use crate::gui::look::theme;
use crate::text::printable_lines;

const LINES_KEPT: usize = 200;
const GREETING: &str = "Rhai over the live fight. Try  odds()  or  help. \
                        Tab completes, ↑ recalls, Esc stops a script or closes.";

#[derive(Default)]
pub struct ConsoleOutput {
    lines: VecDeque<(String, Color32)>,
}

impl ConsoleOutput {
    pub fn print(&mut self, text: &str, colour: Color32) {
        if self.lines.len() == LINES_KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back((printable_lines(text), colour));
    }

    pub fn print_error(&mut self, error: impl Display) {
        self.print(&format!("error: {error}"), theme::CORAL);
    }

    pub fn show(&self, ui: &mut Ui) {
        let scroll_area = ScrollArea::vertical()
            .stick_to_bottom(true)
            .auto_shrink(false);
        scroll_area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new(GREETING).monospace().color(theme::MIST));
            for (text, colour) in &self.lines {
                let text = RichText::new(text).monospace().color(*colour);
                ui.add(Label::new(text).wrap().selectable(true));
            }
        });
    }
}
