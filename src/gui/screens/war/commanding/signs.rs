//! A battle's signs: the zone, each regiment's front and range, its number, and what is being handled.

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::super::banners::Banner;
use super::super::lens::{Lens, rect_of, way_of};
use super::super::marks;
use super::super::running::RunningWar;
use super::aiming::target;
use super::commander::{AimPurpose, Commander, FieldDrag, OrderAim, own_count};
use super::footprint::{corner_for, footprints, range_of, start_of};
use super::routes::{colour_of, legs, paint_leg};
use crate::gui::look::{theme, widgets};
use crate::rules::Side;
use crate::scenario::Direction;

/// Between a regiment and its outline, in points.
const OUTLINE_GAP: f32 = 3.0;

/// Those that lie under the routes and the banners.
pub fn paint_ground_signs(ui: &Ui, lens: Lens, war: &RunningWar, commander: &Commander) {
    let painter = ui.painter();
    if commander.is_placing {
        let zone = lens.place(rect_of(&war.armies.placing_zone()));
        marks::paint_dashed(painter, zone, theme::TEAL);
        let foot = zone.center_bottom() - vec2(0.0, 13.0);
        widgets::paint_outlined(ui, foot, "Your zone", theme::body(14.0), theme::TEAL);
    }

    let both_sides = Side::BOTH.into_iter();
    for (regiment, cells) in both_sides.flat_map(|side| footprints(war, side)) {
        let colour = colour_of(war, regiment);
        let is_selected = commander.selected.contains(&regiment);
        let is_pointed = commander.pointed == Some(regiment);
        let range = range_of(war, regiment);
        if range > 1 {
            let strength = if is_selected || is_pointed { 1.0 } else { 0.35 };
            paint_range(painter, lens, cells, range, colour.gamma_multiply(strength));
        }

        let outline = lens.place(cells).expand(OUTLINE_GAP);
        if is_selected {
            paint_outline(painter, outline, theme::GOLD);
        } else if is_pointed {
            paint_outline(painter, outline, colour);
        }
        if let Some(report) = &war.report
            && (is_selected || is_pointed)
        {
            let colour = if is_selected { theme::GOLD } else { colour };
            paint_front(
                painter,
                outline,
                report.regiments[regiment].state.facing,
                colour,
            );
        }
    }
}

fn paint_outline(painter: &Painter, rect: Rect, colour: Color32) {
    for stroke in [(4.0, theme::INK.gamma_multiply(0.6)), (1.8, colour)] {
        painter.rect_stroke(rect, 5, stroke, StrokeKind::Middle);
    }
}

/// An arrowhead on the side that it faces.
fn paint_front(painter: &Painter, outline: Rect, facing: Direction, colour: Color32) {
    let way = way_of(facing);
    let middle = outline.center() + way * outline.size() / 2.0;
    let aside = way.rot90() * 9.0;
    painter.add(egui::Shape::convex_polygon(
        vec![middle + way * 11.0, middle - aside, middle + aside],
        colour,
        (1.0, theme::INK),
    ));
}

/// All that is within `range` of some cells.
fn paint_range(painter: &Painter, lens: Lens, cells: Rect, range: u32, colour: Color32) {
    const STEPS_A_CORNER: usize = 10;

    let radius = range as f32 * lens.zoom;
    let mut edge = Vec::new();
    // The first corner is the north-west, and its arc starts due west.
    for (quarter, corner) in marks::corners(lens.place(cells)).into_iter().enumerate() {
        for step in 0..=STEPS_A_CORNER {
            let quarters = (2 + quarter) as f32 + step as f32 / STEPS_A_CORNER as f32;
            edge.push(corner + Vec2::angled(quarters * std::f32::consts::FRAC_PI_2) * radius);
        }
    }
    let fill = colour.gamma_multiply(0.08);
    let stroke = Stroke::new(1.3, colour.gamma_multiply(0.8));
    painter.add(egui::Shape::convex_polygon(edge, fill, stroke));
}

/// Each of the player's flags gets the key that selects it.
pub fn paint_numbers(ui: &Ui, banners: &[Banner], war: &RunningWar, commander: &Commander) {
    for banner in banners.iter().filter(|own| own.index < own_count(war)) {
        let is_selected = commander.selected.contains(&banner.index);
        if is_selected {
            let stroke = (2.0, theme::GOLD);
            ui.painter()
                .rect_stroke(banner.flag, 6, stroke, StrokeKind::Middle);
        }
        if !war
            .report
            .as_ref()
            .is_some_and(|report| report.regiments[banner.index].census().is_routed())
        {
            let centre = banner.flag.left_center() + vec2(9.0, 0.0);
            let colour = colour_of(war, banner.index);
            paint_number(ui.painter(), centre, banner.index, colour, is_selected);
        }
    }
}

pub fn paint_number(
    painter: &Painter,
    centre: Pos2,
    regiment: usize,
    colour: Color32,
    is_selected: bool,
) {
    let (fill, ink) = if is_selected {
        (theme::GOLD, theme::INK)
    } else {
        (theme::DUSK, Color32::WHITE)
    };
    painter.circle(centre, 9.5, fill, (2.0, colour));
    let font = theme::display(13.0);
    painter.text(centre, Align2::CENTER_CENTER, regiment + 1, font, ink);
}

/// The box, the regiment or the order that the player has in hand. `pointer` is in cells.
pub fn paint_handling(
    ui: &Ui,
    lens: Lens,
    war: &RunningWar,
    commander: &Commander,
    pointer: Option<Pos2>,
) {
    let painter = ui.painter();
    match (commander.aim, commander.drag, pointer) {
        (Some(aim), ..) => paint_aim(ui, lens, war, commander, aim),
        (_, Some(FieldDrag::Box { from }), Some(to)) => {
            let rect = lens.place(Rect::from_two_pos(from, to));
            let fill = theme::GOLD.gamma_multiply(0.12);
            painter.rect(rect, 0, fill, (1.5, theme::GOLD), StrokeKind::Inside);
        }
        (
            _,
            Some(FieldDrag::Regiment {
                regiment,
                to_middle,
            }),
            Some(point),
        ) => {
            paint_new_place(ui, lens, war, regiment, point + to_middle);
        }
        _ => {}
    }
}

fn paint_aim(ui: &Ui, lens: Lens, war: &RunningWar, commander: &Commander, aim: OrderAim) {
    let painter = ui.painter();
    let colour = match aim.purpose {
        AimPurpose::Place(regiment) => return paint_new_place(ui, lens, war, regiment, aim.point),
        AimPurpose::March => theme::GOLD,
        AimPurpose::Attack => theme::CORAL,
    };
    if aim.purpose == AimPurpose::Attack
        && let Some((_, cells)) = target(war, aim.point)
    {
        paint_outline(painter, lens.place(cells).expand(OUTLINE_GAP), colour);
    }

    let centre = lens.to_screen(aim.point);
    let is_queued = ui.input(|input| input.modifiers.shift);
    for &regiment in &commander.selected {
        let from = match legs(war, regiment).last() {
            Some(&(end, _)) if is_queued => end,
            _ => start_of(war, regiment),
        };
        paint_leg(
            painter,
            lens.to_screen(from),
            centre,
            colour.gamma_multiply(0.7),
        );
    }
    for stroke in [Stroke::new(4.5, theme::INK), Stroke::new(2.0, colour)] {
        painter.circle_stroke(centre, 10.0, stroke);
        for way in [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT] {
            painter.line_segment([centre + way * 5.0, centre + way * 16.0], stroke);
        }
    }
}

/// Where a regiment would stand, in red if it can't.
fn paint_new_place(ui: &Ui, lens: Lens, war: &RunningWar, regiment: usize, middle: Pos2) {
    let corner = corner_for(war, regiment, middle);
    let size = rect_of(&war.regiment(regiment).area).size();
    let cells = Rect::from_min_size(pos2(corner[0] as f32, corner[1] as f32), size);
    let colour = match war.armies.check_place(regiment, corner) {
        Ok(_) => theme::LEAF,
        Err(_) => theme::CORAL,
    };
    let range = range_of(war, regiment);
    if range > 1 {
        paint_range(ui.painter(), lens, cells, range, colour);
    }
    let fill = colour.gamma_multiply(0.45);
    ui.painter().rect(
        lens.place(cells),
        2,
        fill,
        (2.0, colour),
        StrokeKind::Inside,
    );
}
