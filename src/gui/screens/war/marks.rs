//! The signs that are drawn on the field as on a map: arrows, outlines and captions.

use egui::epaint::QuadraticBezierShape;
use egui::{
    Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::lens::{Lens, rect_of};
use crate::gui::look::{sides, theme, widgets};
use crate::scenario::Goal;

/// A bowed arrow. One that would be all head is left out.
pub fn paint_arrow(painter: &Painter, from: Pos2, to: Pos2, colour: Color32) {
    const HEAD: f32 = 12.0;
    const GAP_AT_START: f32 = 11.0;

    let way = to - from;
    if way.length() < 3.0 * HEAD {
        return;
    }
    // It bows to the north whichever way it points.
    let bend = from.lerp(to, 0.5) + way.rot90() * 0.1_f32.copysign(way.x);
    let start = from + (bend - from).normalized() * GAP_AT_START;
    let onward = (to - bend).normalized();
    let neck = to - onward * HEAD;

    let edge = theme::INK.gamma_multiply_u8(colour.a() / 2);
    for stroke in [Stroke::new(5.5, edge), Stroke::new(3.0, colour)] {
        let points = [start, bend, neck];
        painter.add(QuadraticBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            stroke,
        ));
    }
    let aside = onward.rot90() * 0.55 * HEAD;
    painter.add(Shape::convex_polygon(
        vec![to, neck - aside, neck + aside],
        colour,
        (1.0, edge),
    ));
}

/// The cell that a regiment marches to.
pub fn paint_destination(painter: &Painter, point: Pos2, colour: Color32) {
    painter.circle(point, 6.0, theme::INK.gamma_multiply(0.35), (1.5, colour));
    painter.circle_filled(point, 2.0, colour);
}

/// Ground that is held: a thin line with heavy corners.
pub fn paint_brackets(painter: &Painter, rect: Rect, colour: Color32) {
    let rect = rect.expand(2.0);
    let arms = (rect.size() / 3.0).min(Vec2::splat(11.0));
    painter.add(Shape::closed_line(
        corners(rect).into(),
        (1.0, colour.gamma_multiply(0.45)),
    ));
    for corner in corners(rect) {
        let inward = rect.center() - corner;
        let across = vec2(arms.x.copysign(inward.x), 0.0);
        let down = vec2(0.0, arms.y.copysign(inward.y));
        painter.line(vec![corner + across, corner, corner + down], (2.5, colour));
    }
}

/// Ground that is yet to be filled.
pub fn paint_dashed(painter: &Painter, rect: Rect, colour: Color32) {
    // Close up, its sides may run for very many dashes beyond the screen.
    let rect = rect.intersect(painter.clip_rect().expand(4.0));
    if !rect.is_positive() {
        return;
    }
    painter.rect_filled(rect, 0, colour.gamma_multiply(0.12));
    let mut path = corners(rect).to_vec();
    path.push(rect.left_top());
    painter.line(
        path.clone(),
        (3.0, theme::INK.gamma_multiply_u8(colour.a() / 3)),
    );
    painter.extend(Shape::dashed_line(&path, (1.6, colour), 7.0, 5.0));
}

pub fn paint_goal(ui: &Ui, lens: Lens, goal: &Goal) {
    let rect = lens.place(rect_of(&goal.area));
    paint_dashed(ui.painter(), rect, theme::GOLD);
    let caption = paint_caption(ui, lens, rect, "Goal", theme::GOLD);
    if let Some(caption) = caption {
        let key_centre = caption - vec2(0.0, 15.0);
        sides::paint_key(ui.painter(), key_centre, 6.5, goal.side, theme::INK);
        sides::paint_key(
            ui.painter(),
            key_centre,
            5.0,
            goal.side,
            sides::colour(goal.side, 0),
        );
    }
}

/// In the middle of what shows of a rectangle, and wholly on what shows of the field. Returns its centre.
pub fn paint_caption(ui: &Ui, lens: Lens, rect: Rect, text: &str, colour: Color32) -> Option<Pos2> {
    let shown = rect.intersect(lens.screen);
    if !shown.is_positive() {
        return None;
    }
    let font = theme::body(12.5);
    let size = ui
        .painter()
        .layout_no_wrap(text.into(), font.clone(), colour)
        .size();
    let room = lens.screen.intersect(lens.place(lens.field));
    let centres = room.shrink2(size / 2.0).shrink(4.0);
    let centre = shown.center().min(centres.max).max(centres.min);
    let plate = Rect::from_center_size(centre, size);
    let response = ui.interact(
        plate,
        ui.id()
            .with(("caption", text, centre.x as i32, centre.y as i32)),
        Sense::hover(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
    widgets::paint_outlined(ui, centre, text, font, colour);
    Some(centre)
}

/// Clockwise.
pub fn corners(rect: Rect) -> [Pos2; 4] {
    [
        rect.left_top(),
        rect.right_top(),
        rect.right_bottom(),
        rect.left_bottom(),
    ]
}
