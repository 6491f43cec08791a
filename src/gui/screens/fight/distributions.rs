//! A move's damage dealt and taken, as histograms.

use egui::{Align2, Color32, Rect, Sense, Ui, Vec2, vec2};

use crate::gui::look::theme;
use crate::gui::look::widgets::brief_percent;
use crate::odds::{Distribution, Forecast};
use crate::text::grouped;

pub const WIDTH: f32 = 2.0 * HISTOGRAM.x + 8.0;
const HISTOGRAM: Vec2 = vec2(255.0, 58.0);

pub fn show(ui: &mut Ui, forecast: &Forecast, accent: Color32) {
    let both = [
        ("Damage dealt", &forecast.dealt, accent),
        ("Damage taken", &forecast.taken, theme::CORAL),
    ];
    ui.horizontal_top(|ui| {
        for (title, distribution, colour) in both
            .into_iter()
            .filter(|(_, distribution, _)| distribution.most() > 0)
        {
            ui.vertical(|ui| {
                ui.label(format!("{title}, {:.1} on average", distribution.mean()));
                histogram(ui, distribution, colour);
            });
        }
    });
}

fn histogram(ui: &mut Ui, distribution: &Distribution, colour: Color32) {
    /// More stretches than this are thinned, since they would share pixels.
    const MOST_STRETCHES: usize = 1_000;
    let (rect, _) = ui.allocate_exact_size(HISTOGRAM, Sense::hover());
    let plot = rect.with_max_y(rect.bottom() - 16.0);
    let (values, tallest) = (
        distribution.most() as f32 + 1.0,
        distribution
            .stretches()
            .iter()
            .map(|&(_, each)| each)
            .fold(0.0, f64::max),
    );
    let x = |damage: u32| plot.left() + plot.width() * damage as f32 / values;
    ui.painter().rect_filled(plot, 0, theme::INK);
    let stretches = distribution.stretches();
    for (range, each) in stretches
        .iter()
        .step_by(stretches.len().div_ceil(MOST_STRETCHES).max(1))
    {
        let top = plot.bottom() - (plot.height() * 0.92 * (each / tallest) as f32).max(1.0);
        // Bar by bar where there are few, so that they can be counted.
        let bars: Vec<(u32, u32)> = if values <= 90.0 {
            range.clone().map(|damage| (damage, damage)).collect()
        } else {
            vec![(*range.start(), *range.end())]
        };
        for (first, last) in bars {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(
                    x(first)..=(x(last + 1) - f32::from(values <= 90.0)).max(x(first) + 1.0),
                    top..=plot.bottom(),
                ),
                0,
                colour,
            );
        }
    }
    let peak = format!("tallest bar {}", brief_percent(tallest));
    for (at, align, text) in [
        (rect.left_bottom(), Align2::LEFT_BOTTOM, "0".into()),
        (rect.center_bottom(), Align2::CENTER_BOTTOM, peak),
        (
            rect.right_bottom(),
            Align2::RIGHT_BOTTOM,
            grouped(distribution.most()),
        ),
    ] {
        ui.painter()
            .text(at, align, text, theme::body(12.0), theme::MIST);
    }
}
