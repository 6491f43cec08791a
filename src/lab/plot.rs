//! A sweep as an SVG chart.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Point, Sweep, Vary};
use crate::text::{grouped, shortened};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const FONT: &str = "sans-serif";
const LINE: RGBColor = RGBColor(45, 90, 160);

/// A colour for a chance. It lightens steadily, so it reads in grey too.
pub(crate) fn heat(chance: f64) -> [u8; 3] {
    const STOPS: [[f64; 3]; 5] = [
        [36.0, 20.0, 66.0],
        [72.0, 70.0, 140.0],
        [40.0, 142.0, 146.0],
        [120.0, 204.0, 100.0],
        [250.0, 232.0, 90.0],
    ];
    let scaled = chance.clamp(0.0, 1.0) * 4.0;
    let stop = (scaled as usize).min(3);
    std::array::from_fn(|channel| {
        (STOPS[stop][channel]
            + (STOPS[stop + 1][channel] - STOPS[stop][channel]) * (scaled - stop as f64))
            as u8
    })
}

/// The top of a chart's scale of chances.
pub(crate) fn scale_top(points: &[Point]) -> f64 {
    points
        .iter()
        .map(|point| point.interval[1])
        .fold(1e-6, f64::max)
}

/// The stretch of an axis that a value's cell covers.
pub(crate) fn cell_span(axis: &Vary, value: i32) -> [f64; 2] {
    let before = if value == axis.first {
        value - axis.step
    } else {
        value - 1 - (value - 1 - axis.first) % axis.step
    };
    let after = if value == axis.last {
        2.0 * f64::from(value) - f64::from(before)
    } else {
        f64::from(value.saturating_add(axis.step).min(axis.last))
    };
    [
        f64::from(before).midpoint(value.into()),
        after.midpoint(value.into()),
    ]
}

/// A line chart for one stat, or a heat map for two.
pub(crate) fn svg(title: &str, sweep: &Sweep, points: &[Point]) -> std::io::Result<String> {
    let mut text = String::new();
    let draw = |area: Area| -> Drawn {
        area.fill(&WHITE)?;
        let area = area.margin(12, 12, 12, 20).titled(
            &format!("{}: chance to win", shortened(title, 60)),
            (FONT, 24),
        )?;
        match &sweep.axes[..] {
            [across, up] => heat_map(&area, across, up, points)?,
            axes => line_chart(&area, &axes[0], points)?,
        }
        area.present()
    };
    draw(SVGBackend::with_string(&mut text, (900, 560)).into_drawing_area())
        .map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(text)
}

fn extent(axis: &Vary) -> std::ops::Range<f64> {
    cell_span(axis, axis.first)[0]..cell_span(axis, axis.last)[1]
}

fn whole(value: &f64) -> String {
    if value.fract() == 0.0 {
        grouped(*value as i64)
    } else {
        String::new()
    }
}

fn percentage(chance: &f64) -> String {
    format!("{}%", (chance * 1e10).round() / 1e8)
}

fn line_chart(area: &Area, axis: &Vary, points: &[Point]) -> Drawn {
    let mut chart = ChartBuilder::on(area)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .margin_top(10)
        .build_cartesian_2d(extent(axis), 0.0..(scale_top(points) * 1.05).min(1.0))?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .label_style((FONT, 16))
        .x_label_formatter(&whole)
        .y_label_formatter(&percentage);
    mesh.x_desc(shortened(&axis.target.label, 80))
        .y_desc("win rate, with its 95% interval")
        .draw()?;
    let at = |point: &Point, chance: f64| (f64::from(point.values[0]), chance);
    let band = points
        .iter()
        .map(|point| at(point, point.interval[0]))
        .chain(
            points
                .iter()
                .rev()
                .map(|point| at(point, point.interval[1])),
        );
    chart.draw_series([Polygon::new(band.collect::<Vec<_>>(), LINE.mix(0.2))])?;
    chart.draw_series(LineSeries::new(
        points.iter().map(|point| at(point, point.win_rate)),
        LINE.stroke_width(2),
    ))?;
    if points.len() <= 60 {
        chart.draw_series(
            points
                .iter()
                .map(|point| Circle::new(at(point, point.win_rate), 3, LINE.filled())),
        )?;
    }
    Ok(())
}

fn heat_map(area: &Area, across: &Vary, up: &Vary, points: &[Point]) -> Drawn {
    let (map, legend) = area.split_horizontally(750);
    let top = scale_top(points);
    let paint = |chance: f64| {
        let [red, green, blue] = heat(chance / top);
        RGBColor(red, green, blue).filled()
    };
    let mut chart = ChartBuilder::on(&map)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .margin_top(10)
        .build_cartesian_2d(extent(across), extent(up))?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_mesh()
        .label_style((FONT, 16))
        .x_label_formatter(&whole)
        .y_label_formatter(&whole);
    mesh.x_desc(shortened(&across.target.label, 70))
        .y_desc(shortened(&up.target.label, 45))
        .draw()?;
    chart.draw_series(points.iter().map(|point| {
        let ([left, right], [bottom, top]) = (
            cell_span(across, point.values[0]),
            cell_span(up, point.values[1]),
        );
        Rectangle::new([(left, bottom), (right, top)], paint(point.win_rate))
    }))?;

    let mut key = ChartBuilder::on(&legend)
        .margin_left(20)
        .margin_top(10)
        .margin_bottom(50)
        .right_y_label_area_size(70)
        .build_cartesian_2d(0.0..1.0, 0.0..top)?;
    key.configure_mesh()
        .disable_mesh()
        .label_style((FONT, 16))
        .y_label_formatter(&percentage)
        .draw()?;
    let height = top / 100.0;
    key.draw_series(
        (0..100)
            .map(|step| f64::from(step) * height)
            .map(|low| Rectangle::new([(0.0, low), (1.0, low + height)], paint(low))),
    )?;
    Ok(())
}
