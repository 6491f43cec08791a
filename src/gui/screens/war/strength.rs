//! Each side's strength, as a bar of the life that its regiments have left.

use bevy::prelude::*;
use egui::{Align2, Panel, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::running::{CurrentWar, RunningWar};
use super::worker::Report;
use crate::gui::look::{sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::rules::Side;
use crate::survey::Grouping;
use crate::text::grouped;

/// The room between the bars, for the tick.
const MIDDLE: f32 = 132.0;

pub fn show(mut ui: ResMut<RootUi>, current: Res<CurrentWar>) {
    Panel::top("strength")
        .frame(widgets::panel())
        .exact_size(54.0)
        .show_inside(&mut ui, |ui| {
            let Some((war, report)) = current
                .0
                .as_ref()
                .and_then(|war| Some((war, war.report.as_ref()?)))
            else {
                return;
            };
            let strip = ui.max_rect();
            let halves = [
                strip.with_max_x(strip.center().x - MIDDLE / 2.0),
                strip.with_min_x(strip.center().x + MIDDLE / 2.0),
            ];
            Side::BOTH
                .into_iter()
                .zip(halves)
                .for_each(|(side, half)| show_side(ui, half, side, war, report));
            let state = match () {
                () if war.is_over() => "over".into(),
                () if war.is_playing() => format!("{:.0} ticks a second", report.speed),
                () if war.has_begun() => "paused".into(),
                () => "ready".to_owned(),
            };
            let tick = format!("Tick {}", grouped(report.census.tick));
            ui.painter().text(
                strip.center_top(),
                Align2::CENTER_TOP,
                &tick,
                theme::display(15.0),
                theme::GOLD,
            );
            ui.painter().text(
                strip.center_bottom(),
                Align2::CENTER_BOTTOM,
                &state,
                theme::body(11.5),
                theme::MIST,
            );
            name(
                ui,
                strip
                    .with_min_x(halves[0].right())
                    .with_max_x(halves[1].left()),
                format!("{tick}, {state}"),
            );
        });
}

/// For a screen reader.
fn name(ui: &Ui, rect: Rect, label: String) {
    let response = ui.interact(rect, ui.id().with(rect.left() as i32), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
}

fn show_side(ui: &Ui, half: Rect, side: Side, war: &RunningWar, report: &Report) {
    let regiments = report
        .regiments
        .iter()
        .zip(war.population.groups(Grouping::Regiment));
    let own: Vec<_> = regiments.filter(|(_, group)| group.side == side).collect();
    let [life, first_life] = [0, 1].map(|which| {
        own.iter()
            .map(|(regiment, _)| regiment.life[which])
            .sum::<u64>()
    });
    let bar = half.with_min_y(half.bottom() - 15.0);
    ui.painter().rect_filled(bar, 4, theme::DUSK);
    // The bars stand on the outer edges, and draw back from the middle.
    let (mut edge, direction) = [(bar.left(), 1.0), (bar.right(), -1.0)][side as usize];
    for (regiment, group) in &own {
        let next = edge
            + direction
                * bar.width()
                * (regiment.life[0] as f64 / first_life.max(life) as f64) as f32;
        let part = Rect::from_two_pos(pos2(edge, bar.top()), pos2(next, bar.bottom()));
        if part.width() > 0.0 {
            ui.painter().rect_filled(
                part.shrink2(vec2((part.width() / 4.0).min(0.75), 0.0)),
                3,
                sides::colour(side, group.rank),
            );
        }
        edge = next;
    }
    let standing = [report.census.heroes, report.census.arrays][side as usize];
    let title = format!("{}  {}", sides::title(side), grouped(standing));
    let share = format!(
        "{} of their life",
        widgets::brief_percent((life as f64 / first_life as f64).min(1.0))
    );
    let ends = [
        (half.left_top(), Align2::LEFT_TOP),
        (half.right_top(), Align2::RIGHT_TOP),
    ];
    let ((outer, outward), (inner, inward)) = (ends[side as usize], ends[side.other() as usize]);
    sides::paint_key(
        ui.painter(),
        outer + vec2(7.0 * direction, 9.5),
        5.5,
        side,
        sides::colour(side, 0),
    );
    ui.painter().text(
        outer + vec2(20.0 * direction, 0.0),
        outward,
        &title,
        theme::display(16.0),
        theme::PARCHMENT,
    );
    ui.painter().text(
        inner + vec2(0.0, 3.0),
        inward,
        &share,
        theme::body(12.0),
        theme::MIST,
    );
    name(ui, half, format!("{title}, with {share}"));
}
