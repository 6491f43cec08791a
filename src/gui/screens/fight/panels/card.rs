//! A move's card as a button, with its details in a tooltip.

use egui::{Pos2, RectAlign, Response, RichText, Tooltip, Ui, Vec2, WidgetInfo, WidgetType};

use super::card_face::CardFace;
use super::card_text::{MoveCard, joined};
use super::distributions::{DISTRIBUTIONS_WIDTH, show_distributions};
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::text::printable;

/// `details_at` is the middle of the top of its tooltip.
pub fn show_card(
    ui: &mut Ui,
    art: &mut Art,
    card: &MoveCard,
    size: Vec2,
    details_at: Pos2,
) -> Response {
    let tile = widgets::tile(ui, size, &card.title, card.colour, card.can_play);
    CardFace { ui, art, card }.paint(tile.rect);

    let label = card.label();
    tile.widget_info(|| WidgetInfo::labeled(WidgetType::Button, card.can_play, &label));
    if card.can_play {
        tooltip_at(details_at, &tile).show(|ui| show_details(ui, card));
    }
    tile
}

/// It opens for the focus, as well as for the pointer.
fn tooltip_at(position: Pos2, tile: &Response) -> Tooltip<'static> {
    let mut tooltip = Tooltip::for_enabled(tile);
    tooltip.popup = tooltip
        .popup
        .at_position(position)
        .align(RectAlign::BOTTOM)
        .align_alternatives(&[])
        .width(DISTRIBUTIONS_WIDTH);
    if tile.has_focus() {
        tooltip.popup = tooltip.popup.open(true);
    }
    tooltip
}

fn show_details(ui: &mut Ui, card: &MoveCard) {
    ui.set_max_width(DISTRIBUTIONS_WIDTH);
    ui.spacing_mut().item_spacing.y = 2.0;

    let effects = joined(&[&card.headline, &card.note_and_other_effects()]);
    let heading = format!("{}: {effects}", card.title);
    ui.label(RichText::new(printable(&heading)).color(card.colour));
    if !card.about.is_empty() {
        ui.label(printable(&card.about));
    }
    if card.triggers.len() > 1 {
        ui.label(printable(&format!(
            "It may set off {}.",
            card.triggers.join(", ")
        )));
    }
    if let Some(forecast) = card.forecast {
        show_distributions(ui, forecast, card.colour);
    }
}
