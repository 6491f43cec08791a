//! The win rate as a stat varies: a curve for one stat, and a heat map for two.

use egui::{Color32, Mesh, Shape, Ui};
use egui_plot::{HLine, LineStyle, Plot};

use super::super::answers::headline;
use super::super::findings::{FindingAction, TuningSoFar};
use super::banded::{BandedPoint, add_banded_line};
use crate::gui::look::{chart, theme, widgets};
use crate::lab::plot::{cell_span, heat, scale_top};
use crate::lab::{Point, Sweep, Vary};
use crate::text::{percent, shortened};

/// A line of more points than this is thinned for drawing.
const MAXIMUM_POINTS_DRAWN: usize = 2_000;
const LEGEND_STEPS: u32 = 4;

pub fn sweep(ui: &mut Ui, sweep: &Sweep, points: &[Point]) {
    if let [across, up] = &sweep.axes[..] {
        heat_map(ui, across, up, points);
    } else {
        let axis = &sweep.axes[0];
        let stat = &axis.target.label;
        headline(ui, &format!("Win rate by {stat}, with its 95% interval"));
        curve(ui, axis, points, None);
    }
}

pub fn tuning(ui: &mut Ui, tuning: &TuningSoFar) -> Option<FindingAction> {
    match &tuning.tuned {
        Some(tuned) => headline(ui, &tuned.verdict(&tuning.vary, tuning.target)),
        None => headline(ui, "No value is settled yet."),
    }

    let mut action = None;
    if let Some(tuned) = &tuning.tuned
        && tuned.is_found
    {
        let apply = ui.add(widgets::primary("Apply it"));
        if apply.on_hover_text("Adds it to the changes").clicked() {
            let setting = tuning.vary.target.at(tuned.nearest.values[0]);
            action = Some(FindingAction::Apply(setting));
        }
    }

    ui.weak("Values near the target get more runs, so their intervals are narrower.");
    curve(ui, &tuning.vary, &tuning.points, Some(tuning.target));
    action
}

fn curve(ui: &mut Ui, axis: &Vary, points: &[Point], target: Option<f64>) {
    let stride = points.len().div_ceil(MAXIMUM_POINTS_DRAWN).max(1);
    let drawn = points.iter().step_by(stride).map(|point| BandedPoint {
        x: point.values[0].into(),
        win_rate: point.win_rate,
        interval: point.interval,
    });
    let plot = chart::percent_plot("curve")
        .include_x(axis.first)
        .include_x(axis.last)
        .include_y(0.0)
        .x_axis_label(shortened(&axis.target.label, 80));
    plot.show(ui, |plot| {
        add_banded_line(plot, drawn);
        if let Some(target) = target {
            let line = HLine::new("target", target * 100.0);
            plot.hline(line.color(theme::GOLD).style(LineStyle::dashed_loose()));
        }
    });
}

fn heat_map(ui: &mut Ui, across: &Vary, up: &Vary, points: &[Point]) {
    let stats = format!("{} and {}", across.target.label, up.target.label);
    headline(ui, &format!("Win rate by {stats}"));
    let hottest = scale_top(points);
    ui.horizontal(|ui| heat_legend(ui, hottest));
    let axes = heat_axes(across, up).show(ui, |_| {});

    // One mesh, since there may be 100,000 cells.
    let mut mesh = Mesh::default();
    let mut hovered = None;
    let pointer = axes.response.hover_pos();
    for point in points {
        let [left, right] = cell_span(across, point.values[0]);
        let [bottom, top] = cell_span(up, point.values[1]);
        let cell = axes
            .transform
            .rect_from_values(&[left, bottom].into(), &[right, top].into());
        mesh.add_colored_rect(cell, heat_colour(point.win_rate, hottest));
        if hovered.is_none() && pointer.is_some_and(|pointer| cell.contains(pointer)) {
            hovered = Some(point);
        }
    }
    let painter = ui.painter().with_clip_rect(*axes.transform.frame());
    painter.add(Shape::mesh(mesh));

    if let Some(point) = hovered {
        let values = format!("{} and {}", point.values[0], point.values[1]);
        let win_rate = percent(point.win_rate);
        let [low, high] = point.interval.map(percent);
        let text = format!("{values}: {win_rate} ({low} to {high})");
        axes.response.on_hover_text_at_pointer(text);
    }
}

fn heat_axes<'a>(across: &Vary, up: &Vary) -> Plot<'a> {
    let [left, _] = cell_span(across, across.first);
    let [_, right] = cell_span(across, across.last);
    let [bottom, _] = cell_span(up, up.first);
    let [_, top] = cell_span(up, up.last);
    chart::plot("heat")
        .default_x_bounds(left, right)
        .default_y_bounds(bottom, top)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .x_axis_label(shortened(&across.target.label, 80))
        .y_axis_label(shortened(&up.target.label, 50))
}

fn heat_legend(ui: &mut Ui, hottest: f64) {
    for step in 0..=LEGEND_STEPS {
        let win_rate = hottest * f64::from(step) / f64::from(LEGEND_STEPS);
        ui.colored_label(heat_colour(win_rate, hottest), "██");
        ui.label(widgets::brief_percent(win_rate));
    }
}

fn heat_colour(win_rate: f64, hottest: f64) -> Color32 {
    let [red, green, blue] = heat(win_rate / hottest);
    Color32::from_rgb(red, green, blue)
}
