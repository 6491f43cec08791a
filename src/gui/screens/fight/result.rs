//! What takes the cards' place after a fight: the outcome, the review, and the way on.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, Commands, IntoScheduleConfigs, Res};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use super::aid::WantedAid;
use super::animation::Animation;
use super::command::FightCommand;
use super::duel::{Duel, FightSummary};
use super::odds::Odds;
use super::review;
use super::sets::FightPanel;
use super::toolbar::Tools;
use crate::battle::{Cast, Outcome, Status};
use crate::gui::look::{names, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::{CurrentSetting, LeaveFight, StartFight};
use crate::gui::shared::scenarios::Scenarios;
use crate::profile::mark_words;
use crate::text::{grouped, plural, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_banner.in_set(FightPanel::Overlay),
    );
}

/// Of the outcome and the chart. The review's words have the rest.
const OUTCOME_WIDTH: f32 = 340.0;
const CHART_WIDTH: f32 = 380.0;

fn heading(status: &Status) -> (&'static str, egui::Color32) {
    if status.outcome == Some(Outcome::Won) {
        ("Victory!", theme::GOLD)
    } else {
        ("Defeat", theme::CORAL)
    }
}

/// The heading alone, where a tool leaves no room for more.
fn show_banner(ui: Res<RootUi>, summary: Res<FightSummary>, tools: Res<Tools>) {
    if tools.dock.is_some() && summary.status.is_over() {
        let ((heading, colour), top) = (
            heading(&summary.status),
            ui.available_rect_before_wrap().center_top(),
        );
        widgets::paint_outlined(
            &ui,
            top + vec2(0.0, 32.0),
            heading,
            theme::display(32.0),
            colour,
        );
    }
}

#[derive(SystemParam)]
pub struct ResultPanel<'w, 's> {
    commands: Commands<'w, 's>,
    duel: Res<'w, Duel>,
    summary: Res<'w, FightSummary>,
    cast: Res<'w, Cast>,
    odds: Res<'w, Odds>,
    scenarios: Res<'w, Scenarios>,
    setting: Res<'w, CurrentSetting>,
    animation: Res<'w, Animation>,
    clock: Res<'w, Clock>,
}

impl ResultPanel<'_, '_> {
    /// Whether the fight is over, and has been seen to end.
    pub fn is_due(&self) -> bool {
        self.summary.status.is_over()
            && !self.duel.is_mid_turn()
            && !self.animation.is_moving(self.clock.now)
    }

    pub fn show(&mut self, ui: &mut Ui, height: f32) {
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        ui.painter().rect(
            whole,
            12,
            theme::PLUM,
            (2.0, heading(&self.summary.status).1),
            egui::StrokeKind::Inside,
        );
        let inner = whole.shrink2(vec2(16.0, 9.0));
        let (outcome, rest) = inner.split_left_right_at_x(inner.left() + OUTCOME_WIDTH);
        let (words, chart) = rest.split_left_right_at_x(inner.right() - CHART_WIDTH);
        let mut column = |name: &str, rect: Rect, align: Align| {
            let layout = if align == Align::Max {
                Layout::bottom_up(Align::Min)
            } else {
                Layout::top_down(Align::Min)
            };
            let mut column =
                ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout));
            column.spacing_mut().item_spacing.y = 2.0;
            column
        };
        self.outcome(&mut column("outcome", outcome, Align::Min));
        column("way on", outcome, Align::Max).horizontal(|ui| self.buttons(ui));
        let mut words = column("review", words.shrink2(vec2(14.0, 0.0)), Align::Min);
        match &self.odds.review {
            Some(Ok((found, thrift))) => {
                if let Some(turns) =
                    review::show_words(&mut words, found, thrift.as_ref(), self.cast.rulebook())
                {
                    self.commands
                        .insert_resource(WantedAid::Rewind(FightCommand::SeekTurn(turns)));
                }
                review::show_chart(&mut column("chart", chart, Align::Min), found);
            }
            Some(Err(error)) => widgets::error(&mut words, error),
            None => drop(words.weak("Working out how much was skill, and how much luck…")),
        }
    }

    fn outcome(&self, ui: &mut Ui) {
        let FightSummary {
            status, is_edited, ..
        } = &*self.summary;
        let (heading, colour) = heading(status);
        let foe = shortened(&names::of(&self.cast, status.foe), 40);
        let fallen = if status.fallen == 1 {
            &foe
        } else {
            "The array"
        };
        let story = match status.outcome {
            Some(Outcome::Won) => format!(
                "{fallen} fell in {}, and you have {} life left.",
                plural(status.turns, "turn"),
                grouped(status.hero_stats.life)
            ),
            _ if status.standing == 0 => format!("{fallen} fell, but you died on the way."),
            _ => format!("Felled by {foe} on turn {}.", grouped(status.turns)),
        };
        ui.label(widgets::title(heading, 30.0).color(colour));
        ui.label(RichText::new(crate::text::printable(&story)).size(15.5));
        let marks = mark_words(self.duel.marks, *is_edited);
        if !marks.is_empty() {
            ui.label(
                RichText::new(format!("Marked as {}", marks.join(", ")))
                    .size(14.0)
                    .color(theme::SKY),
            );
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let is_won = self.summary.status.outcome == Some(Outcome::Won);
        if let Some(setting) = &self.setting.0 {
            if main_button(
                ui,
                if is_won {
                    setting.after_win
                } else {
                    setting.after_loss
                },
            ) {
                self.commands.write_message(LeaveFight);
            }
            return;
        }
        let is_retried = match self
            .scenarios
            .level_after(&self.cast.scenario)
            .filter(|_| is_won && !self.summary.is_edited)
        {
            Some(next) => {
                if main_button(ui, "Next trial") {
                    self.commands.write_message(StartFight::on_new_dice(next));
                }
                ui.button("Again, on new dice").clicked()
            }
            None => main_button(ui, "Retry on new dice"),
        };
        if is_retried {
            self.commands.write_message(FightCommand::Retry);
        }
    }
}

/// It takes the focus unless something else has it, so Enter presses it.
fn main_button(ui: &mut Ui, label: &str) -> bool {
    let button = ui.add(widgets::primary(&format!("{label} (Enter)")));
    if ui.memory(|memory| memory.focused().is_none()) {
        button.request_focus();
    }
    button.clicked()
}
