//! What decides a war besides the slaughter: its goal, its time limit and its vital regiments.

use egui::{Align2, Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::worker::WarReport;
use crate::gui::look::{sides, theme, widgets};
use crate::rules::Side;
use crate::scenario::Armies;
use crate::text::{grouped, shortened};

pub struct Objective {
    /// The one that wins by it.
    side: Side,
    text: String,
    /// From 0 to 1.
    progress: Option<f32>,
}

/// There are as many with no report yet, so that the field doesn't jump as a war musters.
pub fn list(armies: &Armies, report: Option<&WarReport>) -> Vec<Objective> {
    let mut objectives = Vec::new();
    if let Some(goal) = &armies.goal {
        let count = report.and_then(|report| report.at_goal).unwrap_or(0);
        let army = goal.side.army();
        objectives.push(Objective {
            side: goal.side,
            text: format!(
                "{} of {} {army} at the goal",
                grouped(count),
                grouped(goal.count)
            ),
            progress: Some(count as f32 / goal.count as f32),
        });
    }
    if let Some(limit) = armies.limit {
        let tick = report.map_or(0, |report| report.census.tick);
        let army = limit.winner.army();
        objectives.push(Objective {
            side: limit.winner,
            text: format!("The {army} must last to tick {}", grouped(limit.ticks)),
            progress: Some(tick as f32 / limit.ticks as f32),
        });
    }
    for side in Side::BOTH {
        let enemies = armies.regiments[side.other() as usize].iter();
        let vital = enemies.filter(|enemy| enemy.is_vital && enemy.count > 0);
        let names: Vec<String> = vital.map(|enemy| shortened(&enemy.name.text, 20)).collect();
        if !names.is_empty() {
            objectives.push(Objective {
                side,
                text: format!("Beating {} wins it", names.join(" or ")),
                progress: None,
            });
        }
    }
    objectives.sort_by_key(|objective| objective.side);
    objectives
}

/// Side by side, in a strip.
pub fn show(ui: &Ui, strip: Rect, objectives: &[Objective]) {
    let size = vec2(strip.width() / objectives.len() as f32, strip.height());
    for (place, objective) in objectives.iter().enumerate() {
        let rect = Rect::from_min_size(strip.min + vec2(size.x * place as f32, 0.0), size);
        let rect = rect.shrink2(vec2(2.0, 0.0));
        objective.paint(ui, rect, sides::colour(objective.side, 0));

        let response = ui.interact(rect, ui.id().with(("objective", place)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &objective.text));
    }
}

impl Objective {
    fn paint(&self, ui: &Ui, rect: Rect, colour: Color32) {
        let painter = ui.painter();
        painter.rect_filled(rect, 4, theme::DUSK);
        if let Some(progress) = self.progress {
            let filled = rect.with_max_x(rect.left() + rect.width() * progress.min(1.0));
            painter.rect_filled(filled, 4, colour.gamma_multiply(0.35));
        }

        let anchor = (rect.center() + vec2(7.0, 0.0), Align2::CENTER_CENTER);
        let room = (rect.width() - 24.0, 1);
        let text = widgets::paint_text(
            ui,
            anchor,
            &self.text,
            theme::body(12.0),
            theme::PARCHMENT,
            room,
        );
        sides::paint_key(
            painter,
            text.left_center() - vec2(9.0, 0.0),
            4.0,
            self.side,
            colour,
        );
    }
}
