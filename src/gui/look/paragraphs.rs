//! Some paragraphs, set as large as lets them all fit their place.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Color32, Galley, Rect, Ui, pos2};

use super::theme;
use crate::text::printable;

/// Each is tried in turn. At the last, what doesn't fit is cut short.
const SCALES: [f32; 5] = [1.0, 0.93, 0.86, 0.8, 0.74];
const GAP: f32 = 4.0;

pub struct Paragraphs {
    align: Align,
    parts: Vec<Paragraph>,
}

struct Paragraph {
    text: String,
    size: f32,
    colour: Color32,
}

impl Paragraphs {
    pub fn new(align: Align) -> Self {
        Self {
            align,
            parts: Vec::new(),
        }
    }

    /// An empty one takes no room.
    pub fn add(&mut self, text: &str, size: f32, colour: Color32) {
        if !text.is_empty() {
            let text = printable(text).into();
            self.parts.push(Paragraph { text, size, colour });
        }
    }

    /// All that they say, for a screen reader.
    pub fn text(&self) -> String {
        let texts: Vec<&str> = self.parts.iter().map(|part| part.text.as_str()).collect();
        texts.join(" ")
    }

    pub fn paint(&self, ui: &Ui, rect: Rect) {
        let fits = |&scale: &f32| {
            let galleys = self
                .parts
                .iter()
                .map(|part| self.lay_out(ui, part, scale, rect.with_max_y(f32::MAX)));
            galleys.map(|galley| galley.size().y + GAP).sum::<f32>() <= rect.height() + GAP
        };
        let scale = SCALES
            .into_iter()
            .find(fits)
            .unwrap_or(SCALES[SCALES.len() - 1]);

        let x = rect.left() + rect.width() * self.align.to_factor();
        let mut room = rect;
        for part in &self.parts {
            if room.height() < part.size * scale {
                break;
            }
            let galley = self.lay_out(ui, part, scale, room);
            let height = galley.size().y;
            ui.painter()
                .galley(pos2(x, room.top()), galley, part.colour);
            room.min.y += height + GAP;
        }
    }

    fn lay_out(&self, ui: &Ui, part: &Paragraph, scale: f32, room: Rect) -> Arc<Galley> {
        // Half points keep the sizes of glyphs few.
        let font = theme::body((part.size * scale * 2.0).round() / 2.0);
        let row_height = ui.fonts_mut(|fonts| fonts.row_height(&font));
        let mut job = LayoutJob::simple(part.text.clone(), font, part.colour, room.width());
        job.halign = self.align;
        job.wrap.max_rows = (((room.height() + GAP) / row_height) as usize).max(1);
        ui.painter().layout_job(job)
    }
}
