//! The overlays on the field: where deaths fell, and who has most kills.

use egui::{
    Align, Align2, Button, Color32, Layout, Rect, RichText, Sense, TextureHandle, TextureOptions,
    Ui, UiBuilder, Vec2, vec2,
};

use super::lens::Lens;
use super::wording::creature_name;
use super::worker::{DeathMap, FieldOverlay, OverlayPainting, TopKiller, colour_of_heat};
use crate::battle::CreatureId;
use crate::gui::look::art::WHOLE;
use crate::gui::look::{sides, theme, widgets};
use crate::survey::Population;
use crate::text::{grouped, plural};

const CARD_WIDTH: f32 = 226.0;
/// The camera's buttons are above the card.
const CARD_OFFSET: Vec2 = vec2(-12.0, 46.0);

#[derive(Default)]
pub struct OverlayView {
    painting: Option<OverlayPainting>,
    /// That of the deaths, once it has been uploaded.
    texture: Option<TextureHandle>,
}

/// The label of the button, and the overlay that it leads to.
pub fn label_and_next(overlay: FieldOverlay) -> (&'static str, FieldOverlay) {
    match overlay {
        FieldOverlay::None => ("Overlay", FieldOverlay::Deaths),
        FieldOverlay::Deaths => ("Overlay: deaths", FieldOverlay::Killers),
        FieldOverlay::Killers => ("Overlay: most kills", FieldOverlay::None),
    }
}

impl OverlayView {
    pub fn take_in(&mut self, painting: Option<OverlayPainting>) {
        self.painting = painting;
        self.texture = None;
    }

    /// What lies on the field itself.
    pub fn paint(&mut self, ui: &Ui, lens: Lens) {
        match &mut self.painting {
            Some(OverlayPainting::Deaths(map)) => {
                let texture = self.texture.get_or_insert_with(|| {
                    let image = std::mem::take(&mut map.image);
                    ui.ctx()
                        .load_texture("deaths", image, TextureOptions::LINEAR)
                });
                let field = lens.place(lens.field);
                let painter = ui.painter().with_clip_rect(field);
                painter.rect_filled(field, 0, theme::INK.gamma_multiply(0.62));
                painter.image(texture.id(), lens.place(map.cells), WHOLE, Color32::WHITE);
            }
            Some(OverlayPainting::Killers(killers)) => {
                for (index, killer) in killers.iter().enumerate().rev() {
                    paint_killer(ui, lens, index + 1, killer);
                }
            }
            None => {}
        }
    }

    /// Its legend. Returns the creature that was chosen from it.
    pub fn show_card(
        &self,
        ui: &mut Ui,
        lens: Lens,
        population: &Population,
    ) -> Option<CreatureId> {
        let painting = self.painting.as_ref()?;
        let corner = lens.screen.right_top() + CARD_OFFSET;
        let room = Align2::RIGHT_TOP.anchor_size(corner, vec2(CARD_WIDTH, 160.0));
        let builder = UiBuilder::new()
            .max_rect(room)
            .layout(Layout::top_down(Align::Min));
        let contents = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 18.0;
            match painting {
                OverlayPainting::Deaths(map) => {
                    show_scale(ui, map);
                    None
                }
                OverlayPainting::Killers(killers) => show_killers(ui, killers, population),
            }
        };
        let card = widgets::card().inner_margin(8);
        card.show(&mut ui.new_child(builder), contents).inner
    }
}

fn paint_killer(ui: &Ui, lens: Lens, rank: usize, killer: &TopKiller) {
    let centre = lens.to_screen(killer.cell);
    let radius = (lens.zoom * 0.6).max(7.0);
    let colour = if killer.is_gone {
        theme::MIST
    } else {
        theme::GOLD
    };
    let painter = ui.painter();
    for stroke in [(5.0, theme::INK), (2.5, colour)] {
        painter.circle_stroke(centre, radius, stroke);
    }
    let badge = centre - vec2(0.0, radius + 10.0);
    painter.circle(badge, 9.0, colour, (1.5, theme::INK));
    painter.text(
        badge,
        Align2::CENTER_CENTER,
        rank,
        theme::display(12.0),
        theme::INK,
    );
}

fn show_scale(ui: &mut Ui, map: &DeathMap) {
    const STEPS: usize = 32;

    ui.label(plural(map.deaths, "death"));
    if map.deaths == 0 {
        return;
    }
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
    let size = vec2(bar.width() / STEPS as f32, bar.height());
    for step in 0..STEPS {
        let part = Rect::from_min_size(bar.min + vec2(size.x * step as f32, 0.0), size);
        let colour = colour_of_heat(step as f32 / (STEPS - 1) as f32);
        ui.painter().rect_filled(part.expand(0.3), 0, colour);
    }
    let square = match map.square_side {
        1 => "a cell".to_owned(),
        side => format!("{side} by {side} cells"),
    };
    let text = format!(
        "White is {} in {square}. Click one for its story.",
        grouped(map.most_in_a_square)
    );
    ui.label(RichText::new(text).small().color(theme::MIST));
}

fn show_killers(ui: &mut Ui, killers: &[TopKiller], population: &Population) -> Option<CreatureId> {
    if killers.is_empty() {
        ui.weak("Nobody has killed yet.");
    }
    let mut chosen = None;
    for (index, killer) in killers.iter().enumerate() {
        let regiment = population.regiment(killer.cast_id);
        let name = creature_name(population, killer.cast_id, killer.id);
        let fate = if killer.is_gone { ", gone" } else { "" };
        let text = format!(
            "{}. {name}: {}{fate}",
            index + 1,
            plural(killer.kills, "kill")
        );
        let text = RichText::new(text)
            .size(13.0)
            .color(sides::colour(regiment.side, 0));
        if ui.add(Button::new(text).frame(false).truncate()).clicked() {
            chosen = Some(killer.id);
        }
    }
    chosen
}
