//! "How good was my plan?": its win rate on other dice, beside a plain charge's.

use egui::{Align2, Color32, ProgressBar, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::state::FoughtBattle;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::platform::threads::lock;
use crate::war::runs::WarRuns;

pub fn show(ui: &mut Ui, keys: &Hotkeys, fought: &mut FoughtBattle) {
    let trial = lock(&fought.trial).clone();
    let progress = &fought.trial_task.progress;
    let is_busy = fought.trial_task.is_busy();
    if is_busy {
        let share = progress.done() as f32 / progress.total().max(1) as f32;
        let text = format!("{} of {} battles", progress.done(), progress.total());
        ui.horizontal(|ui| {
            let width = ui.available_width() - 110.0;
            ui.add(ProgressBar::new(share).text(text).desired_width(width));
            if widgets::keyed(ui, keys, "Cancel", egui::Key::H, false) {
                progress.cancel();
            }
        });
    } else if (trial.planned.len() == 0 || progress.is_cancelled())
        && widgets::keyed(ui, keys, "How good was my plan?", egui::Key::H, false)
    {
        fought.start_trial();
    }
    if let Some(error) = &fought.trial_error {
        widgets::error(ui, error);
    }

    show_rate(ui, "Your plan", &trial.planned, theme::GOLD);
    show_rate(ui, "A plain charge", &trial.charged, theme::MIST);
    if !is_busy && let Some(verdict) = trial.verdict(fought.win.is_some()) {
        ui.label(widgets::words(&verdict, 14.5).color(theme::GOLD));
    }
}

/// A bar of the share won, with a whisker for its 95% interval.
fn show_rate(ui: &mut Ui, name: &str, runs: &WarRuns, colour: Color32) {
    let Some((rate, interval)) = runs.win_rate() else {
        return;
    };
    let [low, high] = interval.map(widgets::brief_percent);
    let wins = format!("{name} wins {} of {}", runs.wins(), runs.len());
    let range = format!("95% interval {low} to {high}");
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::hover());
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{wins}, {range}")));

    let painter = ui.painter();
    painter.text(
        rect.left_top(),
        Align2::LEFT_TOP,
        &wins,
        theme::body(14.0),
        theme::PARCHMENT,
    );
    let corner = rect.right_top() + vec2(0.0, 2.0);
    painter.text(
        corner,
        Align2::RIGHT_TOP,
        &range,
        theme::body(12.0),
        theme::MIST,
    );

    let bar: Rect = rect.with_min_y(rect.bottom() - 12.0);
    let x_of = |share: f64| bar.left() + bar.width() * share as f32;
    painter.rect_filled(bar, 3, theme::DUSK);
    painter.rect_filled(bar.with_max_x(x_of(rate)), 3, colour.gamma_multiply(0.75));
    let ends = interval.map(|share| pos2(x_of(share), bar.center().y));
    painter.line_segment(ends, (1.5, Color32::WHITE));
    for end in ends {
        painter.vline(end.x, bar.y_range(), (1.5, Color32::WHITE));
    }
}
