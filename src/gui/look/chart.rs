//! Plots in the theme's manner.

use egui::Color32;
use egui_plot::{GridInput, GridMark, Line, Plot};

use super::theme;
use crate::text::grouped;

/// A plot that is for reading, not for dragging about.
pub fn plot<'a>(id: &str) -> Plot<'a> {
    Plot::new(id)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .sense(egui::Sense::hover())
        .grid_color(theme::DUSK)
        .show_crosshair(false)
        .x_grid_spacer(round_steps)
        .y_grid_spacer(round_steps)
        .grid_spacing(1.0..=60.0)
        .y_axis_min_width(44.0)
        .x_axis_formatter(|mark, _| count(mark.value))
        .y_axis_formatter(|mark, _| count(mark.value))
}

/// A few marks, at a step of 1, 2 or 5 times a power of ten, far enough apart to be labelled.
fn round_steps(input: GridInput) -> Vec<GridMark> {
    const POINTS_FOR_A_LABEL: f64 = 70.0;
    const MAXIMUM_MARKS: usize = 20;

    let (low, high) = input.bounds;
    let range = high - low;
    // The base step is one point on the screen.
    let labelled_step = input.base_step_size * POINTS_FOR_A_LABEL;
    let shortest_step = labelled_step.min(range / 4.0).max(range / 9.0);

    let decade = 10_f64.powf(shortest_step.log10().floor());
    let step = [decade, 2.0 * decade, 5.0 * decade]
        .into_iter()
        .find(|&step| step >= shortest_step)
        .unwrap_or(10.0 * decade);

    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    let mark = |multiple: i64| GridMark {
        value: multiple as f64 * step,
        // A long step size keeps every label at full strength.
        step_size: range,
    };
    multiples.take(MAXIMUM_MARKS).map(mark).collect()
}

/// One whose height is a percentage.
pub fn percent_plot<'a>(id: &str) -> Plot<'a> {
    plot(id).y_axis_formatter(|mark, _| format!("{}%", (mark.value * 1e6).round() / 1e6))
}

/// A short label for a whole number, and none for a fraction.
pub fn count(value: f64) -> String {
    match value.abs() {
        _ if value.fract() != 0.0 => String::new(),
        size if size >= 1e9 => format!("{}G", value / 1e9),
        size if size >= 1e6 => format!("{}M", value / 1e6),
        size if size >= 1e4 => format!("{}k", value / 1e3),
        _ => grouped(value as i64),
    }
}

pub fn line(
    name: &str,
    points: impl IntoIterator<Item = [f64; 2]>,
    colour: Color32,
) -> Line<'static> {
    Line::new(name, points.into_iter().collect::<Vec<_>>())
        .color(colour)
        .width(2.0)
}

pub fn legend() -> egui_plot::Legend {
    egui_plot::Legend::default()
        .text_style(egui::TextStyle::Small)
        .background_alpha(0.7)
        .follow_insertion_order(true)
}

/// Samples of something that may run on for millions of steps. It keeps a few hundred, evenly spread, and the latest.
#[derive(Clone)]
pub struct ThinnedSeries<T> {
    samples: Vec<T>,
    /// One in so many is kept.
    stride: u64,
    /// Offered since the last sample that is here to stay.
    pending: u64,
}

impl<T> Default for ThinnedSeries<T> {
    fn default() -> Self {
        Self {
            samples: Vec::new(),
            stride: 1,
            pending: 0,
        }
    }
}

impl<T> ThinnedSeries<T> {
    /// It is odd, so that thinning keeps both the first and the last.
    const MAXIMUM_SAMPLES: usize = 401;

    pub fn push(&mut self, sample: T) {
        if self.pending > 0 {
            self.samples.pop();
        }
        self.pending = if self.samples.is_empty() {
            0
        } else {
            (self.pending + 1) % self.stride
        };
        self.samples.push(sample);
        if self.pending == 0 && self.samples.len() >= Self::MAXIMUM_SAMPLES {
            let all = std::mem::take(&mut self.samples);
            self.samples = all.into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Drops the latest samples, as far back as the last that `is_kept`.
    pub fn cut_back_to(&mut self, is_kept: impl Fn(&T) -> bool) {
        let length = self.samples.partition_point(is_kept);
        if length < self.samples.len() {
            self.samples.truncate(length);
            self.pending = 0;
        }
    }

    pub fn samples(&self) -> &[T] {
        &self.samples
    }
}
