//! One of the player's regiments, as a card to be clicked.

use egui::{
    Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType,
    vec2,
};

use super::super::regiments::{paint_morale, paint_numbers};
use super::super::running::RunningWar;
use super::routes::colour_of;
use super::signs::paint_number;
use super::wording;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::text::grouped;

const HEIGHT: f32 = 54.0;
const PORTRAIT_SIZE: f32 = 44.0;
const MORALE_WIDTH: f32 = 44.0;

pub fn show(
    ui: &mut Ui,
    art: &mut Art,
    war: &RunningWar,
    regiment: usize,
    is_selected: bool,
) -> Response {
    // Its number is its key, so Tab passes it by.
    let (card, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
    let plan = war.regiment(regiment);
    let report = war
        .report
        .as_ref()
        .map(|report| &report.regiments[regiment]);
    let standing = grouped(report.map_or(plan.count, |own| own.census().standing()));
    let is_beaten = report.is_some_and(|own| own.census().is_beaten());
    let name = wording::name_of(war, regiment);
    let doing = wording::doing(war, regiment);
    response.widget_info(|| {
        let mark = if is_selected { ", selected" } else { "" };
        let label = format!("{}. {name}: {standing}, {doing}{mark}", regiment + 1);
        WidgetInfo::labeled(WidgetType::Button, true, label)
    });

    let (fill, stroke) = if is_selected {
        (theme::HAZE, Stroke::new(2.0, theme::GOLD))
    } else if response.hovered() {
        (theme::DUSK, Stroke::new(1.0, theme::MIST))
    } else {
        (theme::PLUM, Stroke::new(1.0, theme::DUSK))
    };
    ui.painter().rect(card, 8, fill, stroke, StrokeKind::Inside);

    let colour = colour_of(war, regiment);
    let number = card.left_center() + vec2(16.0, 0.0);
    paint_number(ui.painter(), number, regiment, colour, is_selected);
    let portrait = Rect::from_center_size(number + vec2(34.0, 0.0), Vec2::splat(PORTRAIT_SIZE));
    let picture = Picture::of_creature(&war.plan.scenario, &plan.groups[0].creature);
    let tint = Color32::from_gray(if is_beaten { 80 } else { 255 });
    art.paint(ui, &picture, portrait, tint);

    let mut text = card
        .shrink2(vec2(9.0, 5.0))
        .with_min_x(portrait.right() + 4.0);
    paint_heading(ui, text, &name, &standing);
    let bar = Rect::from_min_size(text.min + vec2(0.0, 20.0), vec2(text.width(), 5.0));
    ui.painter().rect_filled(bar, 3, theme::INK);
    if let Some(report) = report {
        paint_numbers(ui.painter(), bar, report, colour);
        if !is_beaten && let Some(morale) = report.morale_left(plan) {
            let corner = text.right_bottom() - vec2(0.0, 4.0);
            let bar = Align2::RIGHT_BOTTOM.anchor_size(corner, vec2(MORALE_WIDTH, 6.0));
            ui.painter().rect_filled(bar.expand(1.0), 3, theme::INK);
            paint_morale(ui.painter(), bar, morale);
            text.max.x = bar.left() - 5.0;
        }
    }
    let colour = if is_beaten { theme::CORAL } else { theme::MIST };
    let at = (text.left_bottom(), Align2::LEFT_BOTTOM);
    widgets::paint_text(ui, at, &doing, theme::body(13.0), colour, (text.width(), 1));
    response
}

fn paint_heading(ui: &Ui, rect: Rect, name: &str, standing: &str) {
    let at = (rect.right_top(), Align2::RIGHT_TOP);
    let room = (rect.width(), 1);
    let count = widgets::paint_text(ui, at, standing, theme::body(14.0), theme::PARCHMENT, room);

    let at = (rect.left_top(), Align2::LEFT_TOP);
    let room = (count.left() - rect.left() - 6.0, 1);
    widgets::paint_text(ui, at, name, theme::display(14.5), theme::PARCHMENT, room);
}
