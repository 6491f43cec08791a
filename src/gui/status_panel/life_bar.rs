//! A creature's life, as a bar.

use egui::{Color32, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use crate::battle::Identity;
use crate::gui::look::{theme, widgets};
use crate::text::grouped;

const HEIGHT: f32 = 24.0;
const INSET: f32 = 2.0;

pub struct LifeBar {
    pub life: i32,
    /// Its ceiling, or else the life that it began with.
    pub full_life: i32,
    /// The most that it has been seen with. The bar spans this too, so that damage always shows.
    pub peak_life: i32,
    /// Damage that is just now seen to be taken.
    pub fresh_damage: f32,
    pub colour: Color32,
}

impl LifeBar {
    /// `owner` begins its label for a screen reader.
    pub fn show(&self, ui: &mut Ui, owner: &str) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        ui.painter()
            .rect(rect, 8, theme::INK, (1.0, theme::HAZE), StrokeKind::Inside);

        let inner = rect.shrink(INSET);
        let span = self.peak_life.max(self.full_life).max(1);
        let fill = |life: f32, colour: Color32| {
            let share = (life / span as f32).min(1.0);
            if share > 0.0 {
                let filled = inner.with_max_x(inner.left() + inner.width() * share);
                ui.painter().rect_filled(filled, 6, colour);
            }
        };
        fill(self.life as f32 + self.fresh_damage, theme::PARCHMENT);
        fill(
            self.life as f32,
            self.colour.lerp_to_gamma(theme::NIGHT, 0.42),
        );

        let text = if span > self.full_life {
            grouped(self.life)
        } else {
            format!("{} / {}", grouped(self.life), grouped(self.full_life))
        };
        let font = theme::display_if_installed(ui.ctx(), 16.0);
        widgets::paint_outlined(ui, rect.center(), &text, font, Color32::WHITE);

        let label = format!("{owner} life {text}");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::ProgressIndicator, true, &label));
    }
}

/// By side, the creature that was last shown, and the most life that it has been seen with.
#[derive(Default)]
pub struct PeakLives([Option<(Identity, i32)>; 2]);

impl PeakLives {
    /// Returns the creature's peak, this life included.
    pub fn note(&mut self, who: Identity, life: i32) -> i32 {
        let last_shown = &mut self.0[who.side() as usize];
        let peak = match *last_shown {
            Some((creature, peak)) if creature == who => peak.max(life),
            _ => life,
        };
        *last_shown = Some((who, peak));
        peak
    }
}
