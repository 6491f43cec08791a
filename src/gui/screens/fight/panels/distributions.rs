//! A move's damage dealt and taken, as histograms.

use egui::{Align2, Color32, Rect, Sense, Ui, Vec2, vec2};

use crate::gui::look::theme;
use crate::gui::look::widgets::brief_percent;
use crate::odds::{Distribution, Forecast};
use crate::text::grouped;

pub const DISTRIBUTIONS_WIDTH: f32 = 2.0 * HISTOGRAM_SIZE.x + 8.0;
const HISTOGRAM_SIZE: Vec2 = vec2(255.0, 58.0);
const AXIS_HEIGHT: f32 = 16.0;
/// Up to this many values each have a bar to themselves, so that they can be counted.
const MAXIMUM_SEPARATE_BARS: f32 = 90.0;
/// More stretches than this are thinned, since they would share pixels.
const MAXIMUM_STRETCHES: usize = 1_000;

pub fn show_distributions(ui: &mut Ui, forecast: &Forecast, accent: Color32) {
    ui.horizontal_top(|ui| {
        show_any_damage(ui, "Damage dealt", &forecast.dealt, accent);
        show_any_damage(ui, "Damage taken", &forecast.taken, theme::CORAL);
    });
}

fn show_any_damage(ui: &mut Ui, title: &str, damage: &Distribution, colour: Color32) {
    if damage.most() == 0 {
        return;
    }

    ui.vertical(|ui| {
        ui.label(format!("{title}, {:.1} on average", damage.mean()));
        let (rect, _) = ui.allocate_exact_size(HISTOGRAM_SIZE, Sense::hover());
        paint_bars(
            ui,
            rect.with_max_y(rect.bottom() - AXIS_HEIGHT),
            damage,
            colour,
        );
        paint_axis(ui, rect, damage);
    });
}

fn paint_bars(ui: &Ui, plot: Rect, damage: &Distribution, colour: Color32) {
    ui.painter().rect_filled(plot, 0, theme::INK);

    let values = damage.most() as f32 + 1.0;
    let has_separate_bars = values <= MAXIMUM_SEPARATE_BARS;
    let gap = if has_separate_bars { 1.0 } else { 0.0 };
    let highest_chance = highest_chance(damage);
    let x_of = |value: u32| plot.left() + plot.width() * value as f32 / values;

    let paint_bar = |first: u32, last: u32, chance: f64| {
        let height = (plot.height() * 0.92 * (chance / highest_chance) as f32).max(1.0);
        let left = x_of(first);
        let right = (x_of(last + 1) - gap).max(left + 1.0);
        let bar = Rect::from_x_y_ranges(left..=right, plot.bottom() - height..=plot.bottom());
        ui.painter().rect_filled(bar, 0, colour);
    };

    let stretches = damage.stretches();
    let stride = stretches.len().div_ceil(MAXIMUM_STRETCHES).max(1);
    for (range, chance_of_each) in stretches.iter().step_by(stride) {
        if has_separate_bars {
            for value in range.clone() {
                paint_bar(value, value, *chance_of_each);
            }
        } else {
            paint_bar(*range.start(), *range.end(), *chance_of_each);
        }
    }
}

fn paint_axis(ui: &Ui, rect: Rect, damage: &Distribution) {
    let paint = |align: Align2, text: String| {
        let at = align.pos_in_rect(&rect);
        ui.painter()
            .text(at, align, text, theme::body(12.0), theme::MIST);
    };
    let tallest = brief_percent(highest_chance(damage));
    paint(Align2::LEFT_BOTTOM, "0".into());
    paint(Align2::CENTER_BOTTOM, format!("tallest bar {tallest}"));
    paint(Align2::RIGHT_BOTTOM, grouped(damage.most()));
}

/// That of the likeliest value.
fn highest_chance(damage: &Distribution) -> f64 {
    let chances = damage.stretches().iter().map(|&(_, chance)| chance);
    chances.fold(0.0, f64::max)
}
