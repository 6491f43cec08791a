//! A sweep as an SVG chart.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::sweep::{Point, Sweep};
use super::vary::Vary;
use crate::text::{grouped, shortened};

type SvgArea<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type DrawingError = DrawingAreaErrorKind<std::io::Error>;

const SIZE: (u32, u32) = (900, 560);
const HEAT_MAP_WIDTH: u32 = 750;
const X_LABEL_HEIGHT: u32 = 50;
const Y_LABEL_WIDTH: u32 = 80;
const TOP_MARGIN: u32 = 10;
const TITLE_FONT: (&str, u32) = ("sans-serif", 24);
const LABEL_FONT: (&str, u32) = ("sans-serif", 16);
const LINE_COLOUR: RGBColor = RGBColor(45, 90, 160);
/// A line of more points than this has no dots.
const MAX_DOTS: usize = 60;

/// A line chart for one stat, or a heat map for two.
pub(crate) fn svg(title: &str, sweep: &Sweep, points: &[Point]) -> std::io::Result<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
    draw(area, title, sweep, points).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(text)
}

fn draw(area: SvgArea, title: &str, sweep: &Sweep, points: &[Point]) -> Result<(), DrawingError> {
    area.fill(&WHITE)?;
    let title = format!("{}: chance to win", shortened(title, 60));
    let area = area.margin(12, 12, 12, 20).titled(&title, TITLE_FONT)?;
    if let [across, up] = &sweep.axes[..] {
        let (map, legend) = area.split_horizontally(HEAT_MAP_WIDTH);
        draw_heat_map(&map, across, up, points)?;
        draw_legend(&legend, scale_top(points))?;
    } else {
        draw_line_chart(&area, &sweep.axes[0], points)?;
    }
    area.present()
}

fn draw_line_chart(area: &SvgArea, axis: &Vary, points: &[Point]) -> Result<(), DrawingError> {
    const HEADROOM: f64 = 1.05;
    let chances = 0.0..(scale_top(points) * HEADROOM).min(1.0);
    let mut chart = ChartBuilder::on(area)
        .x_label_area_size(X_LABEL_HEIGHT)
        .y_label_area_size(Y_LABEL_WIDTH)
        .margin_top(TOP_MARGIN)
        .build_cartesian_2d(axis_span(axis), chances)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(LABEL_FONT)
        .x_label_formatter(&whole_number_label)
        .y_label_formatter(&percentage_label)
        .x_desc(shortened(&axis.target.label, 80))
        .y_desc("win rate, with its 95% interval")
        .draw()?;

    let x_of = |point: &Point| f64::from(point.values[0]);
    let lower_edge = points.iter().map(|point| (x_of(point), point.interval[0]));
    let upper_edge = points.iter().map(|point| (x_of(point), point.interval[1]));
    let band: Vec<_> = lower_edge.chain(upper_edge.rev()).collect();
    chart.draw_series([Polygon::new(band, LINE_COLOUR.mix(0.2))])?;

    let line = points.iter().map(|point| (x_of(point), point.win_rate));
    chart.draw_series(LineSeries::new(line.clone(), LINE_COLOUR.stroke_width(2)))?;
    if points.len() <= MAX_DOTS {
        chart.draw_series(line.map(|centre| Circle::new(centre, 3, LINE_COLOUR.filled())))?;
    }
    Ok(())
}

fn draw_heat_map(
    area: &SvgArea,
    across: &Vary,
    up: &Vary,
    points: &[Point],
) -> Result<(), DrawingError> {
    let mut chart = ChartBuilder::on(area)
        .x_label_area_size(X_LABEL_HEIGHT)
        .y_label_area_size(Y_LABEL_WIDTH)
        .margin_top(TOP_MARGIN)
        .build_cartesian_2d(axis_span(across), axis_span(up))?;
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(LABEL_FONT)
        .x_label_formatter(&whole_number_label)
        .y_label_formatter(&whole_number_label)
        .x_desc(shortened(&across.target.label, 70))
        .y_desc(shortened(&up.target.label, 45))
        .draw()?;

    let top_chance = scale_top(points);
    chart.draw_series(points.iter().map(|point| {
        let [left, right] = cell_span(across, point.values[0]);
        let [bottom, top] = cell_span(up, point.values[1]);
        let fill = heat_fill(point.win_rate / top_chance);
        Rectangle::new([(left, bottom), (right, top)], fill)
    }))?;
    Ok(())
}

fn draw_legend(area: &SvgArea, top_chance: f64) -> Result<(), DrawingError> {
    const STRIPES: u32 = 100;
    let mut chart = ChartBuilder::on(area)
        .margin_left(20)
        .margin_top(TOP_MARGIN)
        .margin_bottom(X_LABEL_HEIGHT)
        .right_y_label_area_size(70)
        .build_cartesian_2d(0.0..1.0, 0.0..top_chance)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(LABEL_FONT)
        .y_label_formatter(&percentage_label)
        .draw()?;

    let height = top_chance / f64::from(STRIPES);
    chart.draw_series((0..STRIPES).map(|stripe| {
        let bottom = f64::from(stripe) * height;
        let corners = [(0.0, bottom), (1.0, bottom + height)];
        Rectangle::new(corners, heat_fill(bottom / top_chance))
    }))?;
    Ok(())
}

/// A colour for a chance. It lightens steadily, so it reads in grey too.
pub(crate) fn heat(chance: f64) -> [u8; 3] {
    const STOPS: [[f64; 3]; 5] = [
        [36.0, 20.0, 66.0],
        [72.0, 70.0, 140.0],
        [40.0, 142.0, 146.0],
        [120.0, 204.0, 100.0],
        [250.0, 232.0, 90.0],
    ];
    let gaps = STOPS.len() - 1;
    let position = chance.clamp(0.0, 1.0) * gaps as f64;
    let stop = (position as usize).min(gaps - 1);
    let blend = position - stop as f64;
    std::array::from_fn(|channel| {
        let darker = STOPS[stop][channel];
        let lighter = STOPS[stop + 1][channel];
        (darker + (lighter - darker) * blend) as u8
    })
}

fn heat_fill(chance: f64) -> ShapeStyle {
    let [red, green, blue] = heat(chance);
    RGBColor(red, green, blue).filled()
}

/// The top of a chart's scale of chances.
pub(crate) fn scale_top(points: &[Point]) -> f64 {
    const LOWEST_TOP: f64 = 1e-6;
    let upper_edges = points.iter().map(|point| point.interval[1]);
    upper_edges.fold(LOWEST_TOP, f64::max)
}

/// The stretch of an axis that a value's cell covers: halfway to each neighbour.
pub(crate) fn cell_span(axis: &Vary, value: i32) -> [f64; 2] {
    let before = if value == axis.first {
        f64::from(value - axis.step)
    } else {
        // The last step may be shorter than the others.
        f64::from(value - 1 - (value - 1 - axis.first) % axis.step)
    };
    let after = if value == axis.last {
        2.0 * f64::from(value) - before
    } else {
        f64::from(value.saturating_add(axis.step).min(axis.last))
    };
    [before, after].map(|neighbour| neighbour.midpoint(value.into()))
}

fn axis_span(axis: &Vary) -> Range<f64> {
    cell_span(axis, axis.first)[0]..cell_span(axis, axis.last)[1]
}

fn whole_number_label(value: &f64) -> String {
    if value.fract() == 0.0 {
        grouped(*value as i64)
    } else {
        String::new()
    }
}

/// Rounded, so that no error of floats shows.
fn percentage_label(chance: &f64) -> String {
    format!("{}%", (chance * 1e10).round() / 1e8)
}
