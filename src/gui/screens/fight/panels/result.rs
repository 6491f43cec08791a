//! What takes the cards' place after a fight: the outcome, the review, and the way on.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, Commands, IntoScheduleConfigs, Res};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align, Color32, Layout, Rect, RichText, Sense, StrokeKind, Ui, UiBuilder, vec2};

use super::review::ShownReview;
use crate::battle::{Cast, Outcome, Status};
use crate::gui::look::{names, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::arena::Animation;
use crate::gui::screens::fight::control::WantedAid;
use crate::gui::screens::fight::odds::FightOdds;
use crate::gui::screens::fight::state::{
    CurrentDuel, FightCommand, FightPanel, FightSummary, OpenTools,
};
use crate::gui::shared::navigation::{CurrentSetting, LeaveFight, StartFight};
use crate::gui::shared::scenarios::Scenarios;
use crate::profile::mark_words;
use crate::text::{grouped, plural, printable, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_banner.in_set(FightPanel::Overlay),
    );
}

/// The review's words have the width that these two leave.
const OUTCOME_WIDTH: f32 = 340.0;
const CHART_WIDTH: f32 = 380.0;

/// The heading alone, where a dock leaves no room for more.
fn show_banner(ui: Res<RootUi>, summary: Res<FightSummary>, tools: Res<OpenTools>) {
    if tools.dock.is_some() && summary.status.is_over() {
        let (heading, colour) = heading_of(&summary.status);
        let at = ui.available_rect_before_wrap().center_top() + vec2(0.0, 32.0);
        widgets::paint_outlined(&ui, at, heading, theme::display(32.0), colour);
    }
}

#[derive(SystemParam)]
pub struct ResultPanel<'w, 's> {
    commands: Commands<'w, 's>,
    duel: Res<'w, CurrentDuel>,
    summary: Res<'w, FightSummary>,
    cast: Res<'w, Cast>,
    odds: Res<'w, FightOdds>,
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
        let (_, colour) = heading_of(&self.summary.status);
        ui.painter()
            .rect(whole, 12, theme::PLUM, (2.0, colour), StrokeKind::Inside);

        let inner = whole.shrink2(vec2(16.0, 9.0));
        let (left, review_area) = inner.split_left_right_at_x(inner.left() + OUTCOME_WIDTH);
        self.show_outcome(&mut column(ui, "outcome", left));
        column_from_the_foot(ui, "way on", left).horizontal(|ui| self.show_buttons(ui));
        self.show_review(ui, review_area);
    }

    fn show_outcome(&self, ui: &mut Ui) {
        let (heading, colour) = heading_of(&self.summary.status);
        ui.label(widgets::title(heading, 30.0).color(colour));
        ui.label(RichText::new(printable(&self.describe_outcome())).size(15.5));

        let marks = mark_words(self.duel.marks, self.summary.is_edited);
        if !marks.is_empty() {
            let text = format!("Marked as {}", marks.join(", "));
            ui.label(RichText::new(text).size(14.0).color(theme::SKY));
        }
    }

    fn describe_outcome(&self) -> String {
        let status = &self.summary.status;
        let foe = shortened(&names::of(&self.cast, status.foe), 40);
        let fallen = if status.fallen == 1 {
            &foe
        } else {
            "The array"
        };

        if is_won(status) {
            let turns = plural(status.turns, "turn");
            let life = grouped(status.hero_stats.life);
            format!("{fallen} fell in {turns}, and you have {life} life left.")
        } else if status.standing == 0 {
            format!("{fallen} fell, but you died on the way.")
        } else {
            format!("Felled by {foe} on turn {}.", grouped(status.turns))
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui) {
        let is_won = is_won(&self.summary.status);
        let has_earned_next_level = is_won && !self.summary.is_edited;

        if let Some(setting) = &self.setting.0 {
            let label = if is_won {
                setting.after_win
            } else {
                setting.after_loss
            };
            if show_main_button(ui, label) {
                self.commands.write_message(LeaveFight);
            }
        } else if has_earned_next_level
            && let Some(next_level) = self.scenarios.level_after(&self.cast.scenario)
        {
            if show_main_button(ui, "Next trial") {
                self.commands
                    .write_message(StartFight::on_new_dice(next_level));
            }
            if ui.button("Again, on new dice").clicked() {
                self.commands.write_message(FightCommand::Retry);
            }
        } else if show_main_button(ui, "Retry on new dice") {
            self.commands.write_message(FightCommand::Retry);
        }
    }

    fn show_review(&mut self, ui: &mut Ui, area: Rect) {
        let (words_area, chart_area) = area.split_left_right_at_x(area.right() - CHART_WIDTH);
        let words_ui = &mut column(ui, "review", words_area.shrink2(vec2(14.0, 0.0)));

        match &self.odds.reviewer.result {
            Some(Ok(review)) => {
                let review = ShownReview::of(review, self.cast.rulebook());
                if let Some(turns) = review.show_words(words_ui) {
                    let rewind = FightCommand::SeekTurn(turns);
                    self.commands.insert_resource(WantedAid::Rewind(rewind));
                }
                review.show_chart(&mut column(ui, "chart", chart_area));
            }
            Some(Err(error)) => widgets::error(words_ui, error),
            None => {
                words_ui.weak("Working out how much was skill, and how much luck…");
            }
        }
    }
}

fn is_won(status: &Status) -> bool {
    status.outcome == Some(Outcome::Won)
}

fn heading_of(status: &Status) -> (&'static str, Color32) {
    if is_won(status) {
        ("Victory!", theme::GOLD)
    } else {
        ("Defeat", theme::CORAL)
    }
}

fn column(ui: &mut Ui, id: &str, rect: Rect) -> Ui {
    tight_child(ui, id, rect, Layout::top_down(Align::Min))
}

fn column_from_the_foot(ui: &mut Ui, id: &str, rect: Rect) -> Ui {
    tight_child(ui, id, rect, Layout::bottom_up(Align::Min))
}

fn tight_child(ui: &mut Ui, id: &str, rect: Rect, layout: Layout) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().id_salt(id).max_rect(rect).layout(layout));
    child.spacing_mut().item_spacing.y = 2.0;
    child
}

/// It takes the focus unless something else has it, so Enter presses it. Returns whether it was pressed.
fn show_main_button(ui: &mut Ui, label: &str) -> bool {
    let button = ui.add(widgets::primary(&format!("{label} (Enter)")));
    if ui.memory(|memory| memory.focused().is_none()) {
        button.request_focus();
    }
    button.clicked()
}
