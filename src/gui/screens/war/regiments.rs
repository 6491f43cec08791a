//! The list of a war's regiments, each with a bar of those who stand, its order and its morale.

use egui::{
    Align2, Color32, Painter, Rect, Response, RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType,
    vec2,
};

use super::orders;
use super::running::RunningWar;
use super::worker::{MAX_LISTED, RegimentReport};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{sides, theme, widgets};
use crate::scenario::Order;
use crate::survey::{Group, Grouping};
use crate::text::{grouped, printable};

const ROW_HEIGHT: f32 = 38.0;
const PORTRAIT_SIZE: f32 = 34.0;
const MORALE_WIDTH: f32 = 40.0;

/// Returns the one that the pointer is over, and the one that was clicked.
pub fn show_list(ui: &mut Ui, art: &mut Art, war: &RunningWar) -> [Option<usize>; 2] {
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 3.0);

    let count = war.population.groups(Grouping::Regiment).len();
    let mut pointed = None;
    let mut clicked = None;
    for index in 0..count.min(MAX_LISTED) {
        let row = show_regiment(ui, art, war, index);
        if row.clicked() {
            clicked = Some(index);
        }
        if row.on_hover_ui(|ui| show_details(ui, war, index)).hovered() {
            pointed = Some(index);
        }
    }
    if count > MAX_LISTED {
        let more = grouped(count - MAX_LISTED);
        let text = format!("and {more} more, in the inspector's groups");
        ui.label(RichText::new(text).small());
    }

    ui.spacing_mut().item_spacing.y = spacing;
    [pointed, clicked]
}

/// `index` counts through both sides.
pub fn show_regiment(ui: &mut Ui, art: &mut Art, war: &RunningWar, index: usize) -> Response {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (row, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let group = &war.population.groups(Grouping::Regiment)[index];
    let plan = war.regiment(index);
    let regiment = war.report.as_ref().map(|report| &report.regiments[index]);

    let standing = regiment.map_or(plan.count, |regiment| regiment.census().standing());
    let is_routed = regiment.is_some_and(|regiment| regiment.census().is_routed());
    let count = format!("{} of {}", grouped(standing), grouped(plan.count));
    let doing = war
        .report
        .as_ref()
        .map(|report| orders::describe(war, report, index));
    let doing = doing.unwrap_or_default();
    let morale = regiment.filter(|regiment| !regiment.census().is_beaten());
    let morale = morale.and_then(|regiment| regiment.morale_left(plan));
    response.widget_info(|| {
        let morale = morale.map(|left| format!(", morale {:.0}%", 100.0 * left));
        let label = format!(
            "{}: {count}, {doing}{}",
            group.name,
            morale.unwrap_or_default()
        );
        WidgetInfo::labeled(WidgetType::Label, true, label)
    });

    let cast = &war.population.cast;
    let picture = Picture::of_creature(&cast.scenario, cast.creature(group.cast_id));
    let portrait = Align2::LEFT_CENTER.anchor_size(row.left_center(), Vec2::splat(PORTRAIT_SIZE));
    let tint = if standing > 0 && !is_routed {
        Color32::WHITE
    } else {
        Color32::from_gray(90)
    };
    art.paint(ui, &picture, portrait, tint);

    let beside = row.with_min_x(portrait.right() + 6.0);
    paint_caption(ui, beside, group, &count);
    let bar = Rect::from_min_size(beside.min + vec2(0.0, 18.0), vec2(beside.width(), 5.0));
    ui.painter().rect_filled(bar, 3, theme::DUSK);
    if let Some(regiment) = regiment {
        paint_numbers(
            ui.painter(),
            bar,
            regiment,
            sides::colour(group.side, group.index_in_side),
        );
    }
    paint_doing(
        ui,
        beside.with_min_y(bar.bottom()),
        &doing,
        is_routed,
        morale,
    );
    response
}

/// Those who stand, and fainter, those who are to come.
pub fn paint_numbers(painter: &Painter, bar: Rect, regiment: &RegimentReport, colour: Color32) {
    let census = regiment.census();
    let colour = if census.is_routed() {
        sides::paled(colour)
    } else {
        colour
    };
    let parts = [
        (
            census.standing() + census.waiting,
            colour.gamma_multiply(0.3),
        ),
        (census.standing(), colour),
    ];
    for (count, colour) in parts.into_iter().filter(|&(count, _)| count > 0) {
        let width = (bar.width() * count as f32 / census.mustered as f32).max(2.0);
        painter.rect_filled(bar.with_max_x(bar.left() + width), 3, colour);
    }
}

fn paint_doing(ui: &Ui, mut line: Rect, doing: &str, is_routed: bool, morale: Option<f32>) {
    if let Some(morale) = morale {
        let bar = Align2::RIGHT_CENTER.anchor_size(line.right_center(), vec2(MORALE_WIDTH, 4.0));
        paint_morale(ui.painter(), bar, morale);
        line.max.x = bar.left() - 6.0;
    }
    let colour = if is_routed { theme::CORAL } else { theme::MIST };
    let anchor = (line.left_center(), Align2::LEFT_CENTER);
    widgets::paint_text(
        ui,
        anchor,
        doing,
        theme::body(11.5),
        colour,
        (line.width(), 1),
    );
}

/// `left` is from 0 to 1.
pub fn paint_morale(painter: &Painter, bar: Rect, left: f32) {
    let colour = match left {
        ..0.25 => theme::CORAL,
        ..0.55 => theme::GOLD,
        _ => theme::LEAF,
    };
    painter.rect_filled(bar, 2, theme::HAZE);
    painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * left), 2, colour);
}

/// All that its row has no room for.
fn show_details(ui: &mut Ui, war: &RunningWar, index: usize) {
    let Some(report) = &war.report else { return };
    let regiment = &report.regiments[index];
    let plan = war.regiment(index);

    ui.strong(printable(&plan.name.text));
    if !regiment.orders.is_empty() {
        let orders = Order::list_text(&regiment.orders, &|place| war.armies.name_at(place));
        ui.label(format!("Orders: {}", printable(&orders)));
    }
    if regiment.census().standing() > 0 && !regiment.census().is_routed() {
        ui.label(format!("It faces {}.", regiment.state.facing.name()));
    }
    match regiment.morale_left(plan) {
        Some(left) => ui.label(format!("It has {:.0}% of its morale left.", 100.0 * left)),
        None => ui.label("It never routs."),
    };
}

/// Its key, and its name in the room that the count leaves.
fn paint_caption(ui: &Ui, rect: Rect, group: &Group, count: &str) {
    let colour = sides::colour(group.side, group.index_in_side);
    let key_centre = rect.left_top() + vec2(6.0, 8.5);
    sides::paint_key(ui.painter(), key_centre, 5.0, group.side, colour);

    let count = ui.painter().text(
        rect.right_top() + vec2(0.0, 2.0),
        Align2::RIGHT_TOP,
        count,
        theme::body(12.0),
        theme::MIST,
    );

    let name_corner = rect.left_top() + vec2(17.0, 0.0);
    let name_width = count.left() - name_corner.x - 6.0;
    widgets::paint_text(
        ui,
        (name_corner, Align2::LEFT_TOP),
        &group.name,
        theme::body(14.0),
        theme::PARCHMENT,
        (name_width, 1),
    );
}
