//! The histogram, and the range that is dragged out over it.

use egui::{Align2, Color32, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::sheet::{self, SheetCell, SheetColumn, SheetLine};
use crate::gui::look::{chart, sides, theme};
use crate::rules::Side;
use crate::survey::{CreatureMeasure, Filter, Histogram};
use crate::text::grouped;

const COUNT_AXIS_WIDTH: f32 = 52.0;
const VALUE_AXIS_HEIGHT: f32 = 18.0;
const MAX_BIN_WIDTH: f32 = 120.0;
/// Even one creature must show.
const MIN_BAR_HEIGHT: f32 = 2.5;

#[derive(Default)]
pub struct HistogramView {
    pub is_logarithmic: bool,
    /// The bin in which a drag began, by its values, since the bins may change under it.
    drag_start: Option<[i64; 2]>,
}

impl HistogramView {
    /// Returns the range of values that is being dragged over, or was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        histogram: &Histogram,
        measure: CreatureMeasure,
        filter: &Filter,
    ) -> Option<[i64; 2]> {
        let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let plot = HistogramPlot::new(histogram, area, self.is_logarithmic);
        let response = ui.interact(plot.rect, ui.id().with("bins"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            let creatures: u64 = histogram.bins.as_flattened().iter().sum();
            let label = format!("Histogram of {}", grouped(creatures));
            WidgetInfo::labeled(WidgetType::Image, true, label)
        });
        let hovered = response.hover_pos().map(|pointer| plot.bin_at(pointer.x));

        ui.painter().rect_filled(plot.rect, 4, theme::INK);
        plot.paint_count_axis(ui);

        let bins = 0..histogram.bins.len();
        let is_admitted = |bin| filter.admits_any(measure, histogram.bounds(bin));
        let is_any_left_out = !bins.clone().all(is_admitted);
        for bin in bins {
            if (is_any_left_out && is_admitted(bin)) || hovered == Some(bin) {
                let highlight = theme::HAZE.gamma_multiply(0.55);
                ui.painter().rect_filled(plot.slot(bin), 0, highlight);
            }
            plot.paint_bars(ui, bin, is_admitted(bin));
            plot.paint_value_label(ui, bin);
        }

        let dragged = self.dragged_range(ui, &response, &plot);
        if let Some(bin) = hovered {
            response.on_hover_text_at_pointer(describe_bin(histogram, bin));
        }
        dragged
    }

    fn dragged_range(
        &mut self,
        ui: &Ui,
        response: &Response,
        plot: &HistogramPlot,
    ) -> Option<[i64; 2]> {
        let Some(pointer) = response.interact_pointer_pos() else {
            self.drag_start = None;
            return None;
        };
        // A click may be over within one frame, and then has no origin.
        let origin = ui.input(|input| input.pointer.press_origin());
        let origin = origin.unwrap_or(pointer);

        let bounds_at = |x| plot.histogram.bounds(plot.bin_at(x));
        let [start_low, start_high] = *self.drag_start.get_or_insert(bounds_at(origin.x));
        let [low, high] = bounds_at(pointer.x);
        Some([start_low.min(low), start_high.max(high)])
    }
}

/// Where a histogram's parts lie on the screen.
struct HistogramPlot<'a> {
    histogram: &'a Histogram,
    /// Less the axes.
    rect: Rect,
    slot_width: f32,
    max_count: u64,
    is_logarithmic: bool,
}

impl<'a> HistogramPlot<'a> {
    fn new(histogram: &'a Histogram, area: Rect, is_logarithmic: bool) -> Self {
        let rect = Rect::from_min_max(
            area.min + vec2(COUNT_AXIS_WIDTH, 8.0),
            area.max - vec2(12.0, VALUE_AXIS_HEIGHT),
        );
        let max_count = histogram.bins.as_flattened().iter().max();
        Self {
            histogram,
            rect,
            slot_width: (rect.width() / histogram.bins.len() as f32).min(MAX_BIN_WIDTH),
            max_count: *max_count.expect("a histogram has a bin"),
            is_logarithmic,
        }
    }

    fn bin_at(&self, x: f32) -> usize {
        let bin = ((x - self.rect.left()) / self.slot_width) as usize;
        bin.min(self.histogram.bins.len() - 1)
    }

    /// A bin's part of the plot, from top to bottom.
    fn slot(&self, bin: usize) -> Rect {
        let corner = self.rect.left_top() + vec2(self.slot_width * bin as f32, 0.0);
        Rect::from_min_size(corner, vec2(self.slot_width, self.rect.height()))
    }

    fn y_of_count(&self, count: u64) -> f32 {
        const TALLEST_BAR: f32 = 0.96;

        let scaled = |count: u64| {
            if self.is_logarithmic {
                (count as f32).ln_1p()
            } else {
                count as f32
            }
        };
        let share = scaled(count) / scaled(self.max_count.max(1));
        self.rect.bottom() - TALLEST_BAR * self.rect.height() * share
    }

    /// The round counts that get a line.
    fn marked_counts(&self) -> Vec<u64> {
        const MAX_LINEAR_MARKS: u64 = 5;

        let decades = (0..u64::MAX.ilog10()).map(|power| 10_u64.pow(power));
        if self.is_logarithmic {
            return decades.take_while(|&mark| mark <= self.max_count).collect();
        }

        let mut steps = decades.flat_map(|decade| [decade, 2 * decade, 5 * decade]);
        let step = steps.find(|step| self.max_count / step < MAX_LINEAR_MARKS);
        let step = step.expect("the last step is over a fifth of any count");
        (0..=self.max_count / step)
            .map(|mark| mark * step)
            .collect()
    }

    fn paint_count_axis(&self, ui: &Ui) {
        let stroke = (1.0, Color32::from_white_alpha(14));
        for count in self.marked_counts() {
            let y = self.y_of_count(count);
            ui.painter().hline(self.rect.x_range(), y, stroke);
            ui.painter().text(
                pos2(self.rect.left() - 6.0, y),
                Align2::RIGHT_CENTER,
                chart::count(count as f64),
                theme::body(12.0),
                theme::MIST,
            );
        }
    }

    /// The sides that are in a bin share its width.
    fn paint_bars(&self, ui: &Ui, bin: usize, is_admitted: bool) {
        let counts = self.histogram.bins[bin];
        let sides_present = counts.iter().filter(|&&count| count > 0).count();
        let bar_width = (self.slot_width - 2.0) / sides_present.max(1) as f32;
        let opacity = if is_admitted { 1.0 } else { 0.28 };
        let bottom = self.rect.bottom();

        let mut left = self.slot(bin).left() + 1.0;
        for side in Side::BOTH {
            let count = counts[side as usize];
            if count == 0 {
                continue;
            }
            let top = self.y_of_count(count).min(bottom - MIN_BAR_HEIGHT);
            let bar = Rect::from_min_max(pos2(left, top), pos2(left + bar_width, bottom));
            let colour = sides::colour(side, 0).gamma_multiply(opacity);
            ui.painter().rect_filled(bar, 1, colour);
            left += bar_width;
        }
    }

    /// Only every so many bins have a label, so that none overlap.
    fn paint_value_label(&self, ui: &Ui, bin: usize) {
        const LABEL_WIDTH: f32 = 64.0;

        let has_room = |&bins: &i64| bins as f32 * self.slot_width > LABEL_WIDTH;
        let bins_a_label = [1, 2, 5, 10].into_iter().find(has_room).unwrap_or(20);
        let [low, high] = self.histogram.bounds(bin);
        if (low / self.histogram.bin_width) % bins_a_label != 0 {
            return;
        }

        let anchor = if low == high {
            self.slot(bin).center_bottom()
        } else {
            self.slot(bin).left_bottom()
        };
        ui.painter().text(
            anchor + vec2(0.0, 3.0),
            Align2::CENTER_TOP,
            chart::count(low as f64),
            theme::body(12.0),
            theme::MIST,
        );
    }
}

fn describe_bin(histogram: &Histogram, bin: usize) -> String {
    let [low, high] = histogram.bounds(bin).map(grouped);
    let [heroes, arrays] = histogram.bins[bin].map(grouped);
    let values = if low == high {
        low
    } else {
        format!("{low} to {high}")
    };
    format!("{values}\nheroes: {heroes}\narrays: {arrays}")
}

pub fn to_csv(histogram: &Histogram) -> String {
    let columns = ["from", "to", "heroes", "arrays"].map(SheetColumn::only_exported);
    let line = |bin| {
        let [low, high] = histogram.bounds(bin).map(SheetCell::Whole);
        let [heroes, arrays] = histogram.bins[bin].map(SheetCell::count);
        SheetLine::new([low, high, heroes, arrays])
    };
    sheet::to_csv(&columns, (0..histogram.bins.len()).map(line))
}
