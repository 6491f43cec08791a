//! A line of win rates, with its interval as a band around it.

use egui_plot::{FilledArea, PlotUi, Points};

use crate::gui::look::{chart, theme};

/// A line of any more has no dots.
const MAXIMUM_DOTS: usize = 60;

pub struct BandedPoint {
    pub x: f64,
    pub win_rate: f64,
    pub interval: [f64; 2],
}

pub fn add_banded_line(plot: &mut PlotUi, points: impl Iterator<Item = BandedPoint>) {
    let mut xs = Vec::new();
    let mut lows = Vec::new();
    let mut highs = Vec::new();
    let mut line = Vec::new();
    for point in points {
        let [low, high] = point.interval;
        xs.push(point.x);
        lows.push(low * 100.0);
        highs.push(high * 100.0);
        line.push([point.x, point.win_rate * 100.0]);
    }

    if line.len() > 1 {
        let band = FilledArea::new("95% interval", &xs, &lows, &highs);
        plot.add(band.fill_color(theme::TEAL.gamma_multiply(0.22)));
    }
    plot.line(chart::line("win rate", line.iter().copied(), theme::TEAL));
    if line.len() <= MAXIMUM_DOTS {
        plot.points(Points::new("win rate", line).radius(2.5).color(theme::TEAL));
    }
}
