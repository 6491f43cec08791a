//! The histogram, and the range that is dragged out over it.

use egui::{Align2, Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::sheet::{self, Cell, Line, NUMBER};
use crate::gui::look::{chart, sides, theme};
use crate::rules::Side;
use crate::survey::{Filter, Histogram, Measure};
use crate::text::grouped;

const AXIS_WIDTH: f32 = 52.0;
const AXIS_HEIGHT: f32 = 18.0;

pub fn to_csv(histogram: &Histogram) -> String {
    let line = |(bin, &[heroes, arrays]): (usize, &[u64; 2])| {
        let [low, high] = histogram.bounds(bin).map(Cell::Whole);
        Line::from([low, high, heroes.into(), arrays.into()])
    };
    let headings = ["from", "to", "heroes", "arrays"].map(|title| (title, 0.0, NUMBER));
    sheet::to_csv(&headings, histogram.bins.iter().enumerate().map(line))
}

#[derive(Default)]
pub struct HistogramView {
    pub is_logarithmic: bool,
    /// The bin in which a drag began, by its values, since the bins may change under it.
    anchor: Option<[i64; 2]>,
}

impl HistogramView {
    /// Returns the range of values that is being dragged over, or was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        histogram: &Histogram,
        measure: Measure,
        filter: &Filter,
    ) -> Option<[i64; 2]> {
        let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let plot = Rect::from_min_max(
            area.min + vec2(AXIS_WIDTH, 8.0),
            area.max - vec2(12.0, AXIS_HEIGHT),
        );
        let response = ui.interact(plot, ui.id().with("bins"), Sense::CLICK | Sense::DRAG);
        let standing: u64 = histogram.bins.as_flattened().iter().sum();
        response.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Image,
                true,
                format!("Histogram of {}", grouped(standing)),
            )
        });
        let width = (plot.width() / histogram.bins.len() as f32).min(120.0);
        let bin_at = |x: f32| (((x - plot.left()) / width) as usize).min(histogram.bins.len() - 1);
        let hovered = response.hover_pos().map(|pointer| bin_at(pointer.x));

        ui.painter().rect_filled(plot, 4, theme::INK);
        let height = self.show_counts(
            ui,
            plot,
            histogram
                .bins
                .as_flattened()
                .iter()
                .copied()
                .max()
                .unwrap_or(0),
        );
        let is_cut =
            (0..histogram.bins.len()).any(|bin| !filter.admits_any(measure, histogram.bounds(bin)));
        let labelled = [1, 2, 5, 10]
            .into_iter()
            .find(|&every| every as f32 * width > 64.0)
            .unwrap_or(20);
        for (bin, counts) in histogram.bins.iter().enumerate() {
            let slot = Rect::from_min_size(
                plot.left_top() + vec2(width * bin as f32, 0.0),
                vec2(width, plot.height()),
            );
            let (bounds @ [low, _], painter) = (histogram.bounds(bin), ui.painter());
            let is_admitted = filter.admits_any(measure, bounds);
            if (is_cut && is_admitted) || hovered == Some(bin) {
                painter.rect_filled(slot, 0, theme::HAZE.gamma_multiply(0.55));
            }
            let present = Side::BOTH
                .into_iter()
                .filter(|&side| counts[side as usize] > 0);
            let each = (width - 2.0) / present.clone().count().max(1) as f32;
            for (index, side) in present.enumerate() {
                let (left, top) = (
                    slot.left() + 1.0 + each * index as f32,
                    height(counts[side as usize]).min(plot.bottom() - 2.5),
                );
                let colour =
                    sides::colour(side, 0).gamma_multiply(if is_admitted { 1.0 } else { 0.28 });
                painter.rect_filled(
                    Rect::from_min_max(pos2(left, top), pos2(left + each, plot.bottom())),
                    1,
                    colour,
                );
            }
            if (low / histogram.step) % labelled == 0 {
                let at = if histogram.step == 1 {
                    slot.center_bottom()
                } else {
                    slot.left_bottom()
                };
                painter.text(
                    at + vec2(0.0, 3.0),
                    Align2::CENTER_TOP,
                    chart::count(low as f64),
                    theme::body(12.0),
                    theme::MIST,
                );
            }
        }

        let under = response
            .interact_pointer_pos()
            .map(|pointer| histogram.bounds(bin_at(pointer.x)));
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .map(|origin| histogram.bounds(bin_at(origin.x)));
        self.anchor = under.and(self.anchor.or(pressed).or(under));
        if let Some(bin) = hovered {
            let ([low, high], [heroes, arrays]) = (
                histogram.bounds(bin).map(grouped),
                histogram.bins[bin].map(grouped),
            );
            let values = if low == high {
                low
            } else {
                format!("{low} to {high}")
            };
            response
                .on_hover_text_at_pointer(format!("{values}\nheroes: {heroes}\narrays: {arrays}"));
        }
        self.anchor
            .zip(under)
            .map(|(anchor, under)| [anchor[0].min(under[0]), anchor[1].max(under[1])])
    }

    /// Draws the axis of counts, and returns where on the screen each count lies.
    fn show_counts(&self, ui: &Ui, plot: Rect, most: u64) -> impl Fn(u64) -> f32 + use<> {
        let is_logarithmic = self.is_logarithmic;
        let scaled = move |count: u64| {
            if is_logarithmic {
                (count as f32).ln_1p()
            } else {
                count as f32
            }
        };
        let height = move |count: u64| {
            plot.bottom() - 0.96 * plot.height() * scaled(count) / scaled(most.max(1))
        };
        let decades = (0..9).map(|power| 10_u64.pow(power));
        let step = decades
            .clone()
            .flat_map(|decade| [decade, 2 * decade, 5 * decade])
            .find(|step| most / step < 5);
        let marks: Vec<u64> = if is_logarithmic {
            decades.collect()
        } else {
            (0..5).map(|mark| mark * step.unwrap_or(1)).collect()
        };
        for mark in marks.into_iter().filter(|&mark| mark <= most) {
            ui.painter().hline(
                plot.x_range(),
                height(mark),
                (1.0, Color32::from_white_alpha(14)),
            );
            let at = pos2(plot.left() - 6.0, height(mark));
            ui.painter().text(
                at,
                Align2::RIGHT_CENTER,
                chart::count(mark as f64),
                theme::body(12.0),
                theme::MIST,
            );
        }
        height
    }
}
