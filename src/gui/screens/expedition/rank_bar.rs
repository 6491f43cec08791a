//! The bar on which a run's rank is chosen, and its twist is told.

use egui::{Key, Label, Rect, Ui};

use crate::expedition::{Career, Expedition, ShareCode, Twist};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{choices, theme, widgets};

/// Returns the rank that was chosen in place of the code's.
pub fn show_rank_bar(
    ui: &mut Ui,
    keys: &Hotkeys,
    rect: Rect,
    expedition: &Expedition,
    career: &Career,
    code: ShareCode,
) -> Option<usize> {
    widgets::paint_card(ui, rect, 12);
    let rank = code.rank;
    let mut chosen = None;
    choices::within(ui, rect.shrink2(egui::vec2(14.0, 6.0))).horizontal_centered(|ui| {
        ui.label(widgets::title(&format!("Rank {rank}"), 19.0).color(theme::GOLD));
        for (label, key, to, is_open) in [
            (
                "Lower",
                Key::Minus,
                rank.saturating_sub(1).min(career.rank),
                rank > 0,
            ),
            ("Higher", Key::Equals, rank + 1, rank < career.rank),
        ] {
            if ui
                .add_enabled_ui(is_open, |ui| widgets::keyed(ui, keys, label, key, false))
                .inner
            {
                chosen = Some(to);
            }
        }

        let twists = expedition.twists_at(rank);
        let mut text = match twists {
            [] => "No twist.".into(),
            [only] => only.text.clone(),
            [.., last] => format!("{} The twists of the ranks below hold too.", last.text),
        };
        if rank == career.rank && rank < expedition.twists.len() {
            text += &format!(" A win opens rank {}.", rank + 1);
        }
        let label = ui.add(Label::new(widgets::words(&text, 16.0)).truncate());
        if twists.len() > 1 {
            label.on_hover_ui(|ui| list_twists(ui, twists));
        }
    });
    chosen
}

pub fn list_twists(ui: &mut Ui, twists: &[Twist]) {
    for (rank, twist) in (1..).zip(twists) {
        ui.label(widgets::words(&format!("{rank}. {}", twist.text), 15.0));
    }
}
