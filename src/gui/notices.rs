//! Messages over whatever screen is showing.

use std::time::Duration;

use egui::{Align2, Area, Id, Order, RichText, Ui};

use super::action::Pace;
use super::look::{theme, widgets};

const NEWS_SECONDS: f64 = 4.0;

#[derive(Default)]
pub(super) struct Notices {
    /// Errors stay until they are dismissed.
    errors: Vec<String>,
    /// With the time at which it was first shown.
    news: Option<(String, Option<f64>)>,
}

impl Notices {
    pub fn error(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.errors.retain(|shown| *shown != text);
        self.errors.push(text);
        self.errors.drain(..self.errors.len().saturating_sub(3));
    }

    pub fn news(&mut self, text: impl ToString) {
        self.news = Some((text.to_string(), None));
    }

    /// Returns whether there were any.
    pub fn dismiss_errors(&mut self) -> bool {
        !std::mem::take(&mut self.errors).is_empty()
    }

    pub fn show(&mut self, ui: &Ui, now: f64, pace: &mut Pace) {
        self.news.take_if(|(_, since)| now - *since.get_or_insert(now) > NEWS_SECONDS);
        if self.news.is_none() && self.errors.is_empty() {
            return;
        }
        Area::new(Id::new("notices"))
            .order(Order::Tooltip)
            .anchor(Align2::CENTER_TOP, [0.0, 52.0])
            .default_width(500.0)
            .show(ui.ctx(), |ui| {
                ui.set_max_width(500.0);
                if !self.errors.is_empty() {
                    widgets::card().stroke((2.0, theme::CORAL)).show(ui, |ui| {
                        for error in &self.errors {
                            ui.label(RichText::new(format!("⚠ {error}")).color(theme::PARCHMENT));
                        }
                        if ui.button("Dismiss (Esc)").clicked() {
                            self.errors.clear();
                        }
                    });
                }
                if let Some((text, _)) = &self.news {
                    widgets::card().stroke((2.0, theme::TEAL)).show(ui, |ui| ui.label(text));
                    pace.within(Duration::from_secs(1));
                }
            });
    }
}
