//! Orders as they are typed. A text that can't be read is kept until it can, and changes nothing.

use egui::Ui;

use crate::gui::look::widgets;
use crate::scenario::draft::{RegimentPlace, WarDraft};
use crate::text::shortened;

/// The texts that are not yet in the draft.
#[derive(Default)]
pub struct TypedOrders(Vec<(RegimentPlace, String)>);

impl TypedOrders {
    pub fn show_field(&mut self, ui: &mut Ui, draft: &WarDraft, place: RegimentPlace) {
        let before = match self.0.iter().find(|(typed_for, _)| *typed_for == place) {
            Some((_, typed)) => typed.clone(),
            None => draft.orders_text(place),
        };
        let mut text = before.clone();
        let hint = "hold until tick 50; go 9,20; attack";
        widgets::field(ui, "Orders", &mut text, hint, ui.available_width() - 12.0);
        if text != before {
            self.0.retain(|(typed_for, _)| *typed_for != place);
            self.0.push((place, text));
        }
    }

    /// Every regiment's, so that none is overlooked.
    pub fn show_errors(&self, ui: &mut Ui, draft: &WarDraft) {
        for (place, text) in &self.0 {
            if let Err(error) = draft.read_orders(*place, text) {
                let name = shortened(&draft.regiment(*place).name.text, 20);
                widgets::error(
                    ui,
                    &format!("{name} keeps its old orders: {}", error.cause()),
                );
            }
        }
    }

    /// Gives the draft those that can be read.
    pub fn hand_over(&mut self, draft: &mut WarDraft) {
        self.0.retain(|(place, text)| {
            let Ok(orders) = draft.read_orders(*place, text) else {
                return true;
            };
            draft.regiment_mut(*place).orders = orders;
            false
        });
    }

    pub fn note_removal(&mut self, removed: RegimentPlace) {
        self.0.retain(|(place, _)| *place != removed);
        for (place, _) in &mut self.0 {
            if place.side == removed.side && place.index > removed.index {
                place.index -= 1;
            }
        }
    }
}
