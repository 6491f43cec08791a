//! Each side's strength, as a bar of the life that its regiments have left.

use bevy::prelude::*;
use egui::{Align2, Panel, Pos2, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::objectives;
use super::running::{CurrentWar, RunningWar};
use super::worker::{RegimentReport, WarReport};
use crate::gui::look::{sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::rules::Side;
use crate::text::grouped;

/// The room between the bars.
const TICK_WIDTH: f32 = 132.0;
const BAR_HEIGHT: f32 = 15.0;
const OBJECTIVES_HEIGHT: f32 = 19.0;

pub fn show(mut ui: ResMut<RootUi>, current: Res<CurrentWar>) {
    let watched = current
        .0
        .as_ref()
        .and_then(|war| Some((war, war.report.as_ref()?)));
    let objectives = current.0.as_ref().map_or(Vec::new(), |war| {
        objectives::list(&war.armies, war.report.as_ref())
    });
    let extra_height = if objectives.is_empty() {
        0.0
    } else {
        OBJECTIVES_HEIGHT + 5.0
    };

    let panel = Panel::top("strength").frame(widgets::panel());
    panel
        .exact_size(54.0 + extra_height)
        .show_inside(&mut ui, |ui| {
            let Some((war, report)) = watched else { return };

            let all = ui.max_rect();
            objectives::show(
                ui,
                all.with_min_y(all.bottom() - OBJECTIVES_HEIGHT),
                &objectives,
            );
            let strip = all.with_max_y(all.bottom() - extra_height);
            let middle = Rect::from_center_size(strip.center(), vec2(TICK_WIDTH, strip.height()));
            show_side(ui, strip.with_max_x(middle.left()), Side::Hero, report);
            show_side(ui, strip.with_min_x(middle.right()), Side::Array, report);
            show_tick(ui, middle, war, report);
        });
}

fn show_tick(ui: &Ui, rect: Rect, war: &RunningWar, report: &WarReport) {
    let tick = format!("Tick {}", grouped(report.census.tick));
    let state = if war.is_over() {
        "over".into()
    } else if war.is_playing() {
        format!("{:.0} ticks a second", report.ticks_a_second)
    } else if war.has_begun() {
        "paused".into()
    } else {
        "ready".to_owned()
    };

    ui.painter().text(
        rect.center_top(),
        Align2::CENTER_TOP,
        &tick,
        theme::display(15.0),
        theme::GOLD,
    );
    ui.painter().text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        &state,
        theme::body(11.5),
        theme::MIST,
    );
    label_for_screen_reader(ui, rect, &format!("{tick}, {state}"));
}

fn show_side(ui: &Ui, rect: Rect, side: Side, report: &WarReport) {
    let mut regiments: Vec<&RegimentReport> = report.regiments.iter().collect();
    regiments.retain(|regiment| regiment.census().side == side);
    let life: u64 = regiments.iter().map(|regiment| regiment.life).sum();
    let first_life: u64 = regiments.iter().map(|regiment| regiment.first_life).sum();
    // Healing can take a side above its first life.
    let full_life = first_life.max(life);

    let bar = rect.with_min_y(rect.bottom() - BAR_HEIGHT);
    paint_bar(ui, bar, side, &regiments, full_life);

    let standing = match side {
        Side::Hero => report.census.heroes,
        Side::Array => report.census.arrays,
    };
    let title = format!("{}  {}", sides::title(side), grouped(standing));
    let share = widgets::brief_percent(life as f64 / full_life as f64);
    let share = match regiments
        .iter()
        .map(|regiment| regiment.census().waiting)
        .sum::<u64>()
    {
        0 => format!("{share} of their life"),
        waiting => format!("{} to come, {share} life", grouped(waiting)),
    };

    let (outer, outer_align) = outer_corner(rect, side);
    let (inner, inner_align) = outer_corner(rect, side.other());
    let key_centre = outer + vec2(7.0 * inward(side), 9.5);
    sides::paint_key(ui.painter(), key_centre, 5.5, side, sides::colour(side, 0));
    ui.painter().text(
        outer + vec2(20.0 * inward(side), 0.0),
        outer_align,
        &title,
        theme::display(16.0),
        theme::PARCHMENT,
    );
    ui.painter().text(
        inner + vec2(0.0, 3.0),
        inner_align,
        &share,
        theme::body(12.0),
        theme::MIST,
    );
    label_for_screen_reader(ui, rect, &format!("{title}, with {share}"));
}

/// It stands on the side's outer edge, and draws back from the middle. Each regiment has a part.
fn paint_bar(ui: &Ui, bar: Rect, side: Side, regiments: &[&RegimentReport], full_life: u64) {
    ui.painter().rect_filled(bar, 4, theme::DUSK);

    let (mut corner, _) = outer_corner(bar, side);
    for (index, regiment) in regiments.iter().enumerate() {
        let width = bar.width() * (regiment.life as f64 / full_life as f64) as f32;
        let far_edge = corner.x + inward(side) * width;
        let part = Rect::from_two_pos(corner, pos2(far_edge, bar.bottom()));
        if part.width() > 0.0 {
            let gap = (part.width() / 4.0).min(0.75);
            let part = part.shrink2(vec2(gap, 0.0));
            let colour = sides::colour(side, index);
            let colour = match regiment.census() {
                census if census.is_routed() => sides::paled(colour).gamma_multiply(0.6),
                census if census.standing() == 0 => colour.gamma_multiply(0.35),
                _ => colour,
            };
            ui.painter().rect_filled(part, 3, colour);
        }
        corner.x = far_edge;
    }
}

/// The top corner that is furthest from the enemy, and how text is set there.
fn outer_corner(rect: Rect, side: Side) -> (Pos2, Align2) {
    match side {
        Side::Hero => (rect.left_top(), Align2::LEFT_TOP),
        Side::Array => (rect.right_top(), Align2::RIGHT_TOP),
    }
}

/// The sign of the way from a side's outer edge to the middle.
fn inward(side: Side) -> f32 {
    match side {
        Side::Hero => 1.0,
        Side::Array => -1.0,
    }
}

fn label_for_screen_reader(ui: &Ui, rect: Rect, label: &str) {
    let response = ui.interact(rect, ui.id().with(rect.left() as i32), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, label));
}
