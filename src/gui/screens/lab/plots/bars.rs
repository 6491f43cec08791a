//! A comparison and the stats' weights, each as a table over numbered bars with whiskers.

use egui::Ui;
use egui_plot::{Bar, BarChart, PlotUi};

use super::super::answers::{self, headline};
use crate::gui::look::{chart, names, theme};
use crate::lab::{Paired, Weight};
use crate::text::Table;

const TABLE_HEIGHT: f32 = 260.0;
const LONGEST_NAME: usize = 30;

/// A share of 1, with its interval.
struct WhiskeredBar {
    value: f64,
    interval: [f64; 2],
}

pub fn comparison(ui: &mut Ui, names: &[String], paired: &Paired) {
    headline(ui, &paired.verdict(names));
    table(ui, &Paired::TITLES, paired.rows(names, LONGEST_NAME));

    let bars = paired.ranking().into_iter().map(|job| WhiskeredBar {
        value: paired.tallies[job].win_rate(),
        interval: paired.tallies[job].interval(),
    });
    bar_plot(ui, "strategies", bars.collect());
}

pub fn stat_weights(ui: &mut Ui, weights: &[Weight]) {
    headline(ui, "What one more point of each hero stat is worth");

    let mut rows = Vec::new();
    let mut bars = Vec::new();
    for (place, (stat, weight)) in (1..).zip(weights) {
        let name = names::with_one_bomb(&format!("{place}. +1 {stat}"));
        rows.push(vec![name, weight.verdict()]);
        bars.push(WhiskeredBar {
            value: weight.difference,
            interval: weight.interval,
        });
    }
    table(ui, &["stat", "points of win rate (95% interval)"], rows);
    bar_plot(ui, "weights", bars);
}

fn table(ui: &mut Ui, titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let all_left = "<".repeat(titles.len());
    let table = Table::new("", &all_left, titles, rows);
    answers::table(ui, &table, TABLE_HEIGHT);
}

fn bar_plot(ui: &mut Ui, id: &str, bars: Vec<WhiskeredBar>) {
    let placed = || (1..).map(f64::from).zip(&bars);
    let solid_bars = placed().map(|(x, bar)| {
        Bar::new(x, bar.value * 100.0)
            .width(0.6)
            .fill(theme::TEAL.gamma_multiply(0.7))
    });
    let plot = chart::percent_plot(id)
        .height(ui.available_height())
        .include_y(0.0);
    plot.show(ui, |plot| {
        plot.bar_chart(BarChart::new(id, solid_bars.collect()));
        for (x, bar) in placed() {
            add_whisker(plot, x, bar.interval);
        }
    });
}

fn add_whisker(plot: &mut PlotUi, x: f64, interval: [f64; 2]) {
    let [low, high] = interval.map(|edge| edge * 100.0);
    let cap = |y| [[x - 0.06, y], [x + 0.06, y]];
    let stem = [[x, low], [x, high]];
    // Three lines, since one that doubles back is drawn askew.
    for stroke in [cap(low), stem, cap(high)] {
        plot.line(chart::line("", stroke, theme::PARCHMENT).width(1.5));
    }
}
