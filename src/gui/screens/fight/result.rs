//! What shows over the arena after a fight: the verdict, and the review.

use std::sync::Arc;

use bevy::prelude::{App, Commands, IntoScheduleConfigs, Res};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Area, Id, Key, RichText, Ui, vec2};
use egui_plot::{MarkerShape, PlotPoint, Points, Text};

use super::animation::Animation;
use super::command::FightCommand;
use super::duel::{Duel, FightSummary};
use super::odds::Odds;
use super::sets::FightPanel;
use super::toolbar::Tools;
use crate::battle::{Cast, Outcome, Status};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{chart, theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::StartFight;
use crate::gui::shared::scenarios::Scenarios;
use crate::odds::Review;
use crate::profile::mark_words;
use crate::rules::Rulebook;
use crate::scenario::Scenario;
use crate::text::{grouped, plural, shortened};

pub fn plugin(app: &mut App) {
    let panels = (show_banner, show_result.run_if(has_room_and_rest));
    app.add_systems(
        EguiPrimaryContextPass,
        panels
            .in_set(FightPanel::Overlay)
            .run_if(|summary: Option<Res<FightSummary>>| summary.is_some_and(|summary| summary.status.is_over())),
    );
}

fn has_room_and_rest(tools: Res<Tools>, animation: Res<Animation>, clock: Res<Clock>) -> bool {
    tools.dock.is_none() && !animation.is_moving(clock.now)
}

fn verdict(status: &Status) -> (&'static str, egui::Color32) {
    if status.outcome == Some(Outcome::Won) { ("Victory!", theme::GOLD) } else { ("Defeat", theme::CORAL) }
}

/// The verdict alone, where a tool leaves no room for more.
fn show_banner(ui: Res<RootUi>, summary: Res<FightSummary>, tools: Res<Tools>) {
    if tools.dock.is_some() {
        let ((heading, colour), top) = (verdict(&summary.status), ui.available_rect_before_wrap().center_top());
        widgets::paint_outlined(&ui, top + vec2(0.0, 32.0), heading, theme::display(32.0), colour);
    }
}

fn show_result(
    mut commands: Commands,
    ui: Res<RootUi>,
    keys: Res<Hotkeys>,
    (duel, summary, cast): (Res<Duel>, Res<FightSummary>, Res<Cast>),
    odds: Res<Odds>,
    scenarios: Res<Scenarios>,
) {
    if duel.is_mid_turn() {
        return;
    }
    let (FightSummary { status, is_edited, .. }, area) = (&*summary, ui.available_rect_before_wrap());
    let is_won = status.outcome == Some(Outcome::Won);
    let (heading, colour) = verdict(status);
    let story = match () {
        () if is_won => format!(
            "The array fell in {}, with {} life to spare.",
            plural(status.turns, "turn"),
            grouped(status.hero_stats.life)
        ),
        () if status.standing == 0 => "The array fell, but the hero died on the way.".into(),
        () => format!("Felled by {} on turn {}.", shortened(cast.name(status.foe), 40), grouped(status.turns)),
    };
    let marks = mark_words(duel.marks, *is_edited);
    // A victor is left in view.
    let centre = area.center() + vec2(if status.standing == 0 { 170.0 } else { 0.0 }, 0.0);
    Area::new(Id::new("result")).pivot(egui::Align2::CENTER_CENTER).fixed_pos(centre).show(ui.ctx(), |ui| {
        widgets::card().stroke((2.0, colour)).inner_margin(16).show(ui, |ui| {
            ui.set_width(520.0);
            ui.vertical_centered(|ui| {
                ui.label(widgets::title(heading, 32.0).color(colour));
                ui.label(story);
                if !marks.is_empty() {
                    ui.label(RichText::new(format!("Marked as {}", marks.join(", "))).small().color(theme::SKY));
                }
            });
            match &odds.review {
                Some(Ok(review)) => {
                    show_review(ui, review, cast.book(), (area.height() - 300.0).clamp(90.0, 190.0), &mut commands)
                }
                Some(Err(error)) => widgets::error(ui, error),
                None => drop(ui.weak("Working out your chances, turn by turn…")),
            }
            let next = scenarios.level_after(&cast.scenario).filter(|_| is_won && !is_edited);
            ui.horizontal(|ui| buttons(ui, next, &keys, &mut commands));
        });
    });
}

fn buttons(ui: &mut Ui, next: Option<&Arc<Scenario>>, keys: &Hotkeys, commands: &mut Commands) {
    // Enter goes to a button that has the focus, if there is one.
    let entered = keys.pressed(ui, Key::Enter) && ui.memory(|memory| memory.focused().is_none());
    match next {
        Some(next) => {
            if ui.add(widgets::primary("Next level (Enter)")).clicked() || entered {
                commands.write_message(StartFight::on_new_dice(next));
            }
            if ui.button("Again, on new dice").clicked() {
                commands.write_message(FightCommand::Retry);
            }
        }
        None if ui.add(widgets::primary("Retry on new dice (Enter)")).clicked() || entered => {
            _ = commands.write_message(FightCommand::Retry)
        }
        None => {}
    }
}

fn show_review(ui: &mut Ui, review: &Review, book: &Rulebook, height: f32, commands: &mut Commands) {
    let is_exact = review.chances.iter().all(|(_, chance)| chance.width() < 0.01);
    ui.label(
        RichText::new(if is_exact {
            "Your chance to win with best play, after each turn"
        } else {
            "Bounds on your chance to win, after each turn"
        })
        .small()
        .color(theme::MIST),
    );
    chart::percent_plot("review").height(height).include_y(0.0).include_y(100.0).show(ui, |plot| {
        plot.line(
            chart::line(
                "at least",
                review.chances.iter().map(|(turn, chance)| [*turn as f64, chance.lower * 100.0]),
                theme::TEAL,
            )
            .fill(0.0),
        );
        if !is_exact {
            plot.line(
                chart::line(
                    "at most",
                    review.chances.iter().map(|(turn, chance)| [*turn as f64, chance.upper * 100.0]),
                    theme::MIST,
                )
                .style(egui_plot::LineStyle::dashed_dense()),
            );
        }
        for (mistake, letter) in review.mistakes.iter().zip('A'..) {
            let at = [mistake.turn as f64 - 1.0, mistake.chance * 100.0];
            plot.points(
                Points::new(format!("turn {}", mistake.turn), vec![at])
                    .shape(MarkerShape::Circle)
                    .radius(9.0)
                    .color(theme::CORAL),
            );
            plot.text(Text::new("", PlotPoint::from(at), widgets::title(&letter.to_string(), 12.0).color(theme::INK)));
        }
    });
    if review.mistakes.is_empty() {
        ui.weak("No choice is known to have cost you anything.");
    }
    ui.spacing_mut().interact_size.y = 18.0;
    for (mistake, letter) in review.mistakes.iter().zip('A'..) {
        let text = format!(
            "{letter}. Turn {}: {} cost {:.1} points; {} was best",
            grouped(mistake.turn),
            shortened(&book.rule(mistake.played).name, 24),
            mistake.cost * 100.0,
            shortened(&book.rule(mistake.better).name, 24)
        );
        if ui
            .add(egui::Button::new(RichText::new(text).size(13.0)).small().frame_when_inactive(false))
            .on_hover_text("Rewind to it")
            .clicked()
        {
            commands.write_message(FightCommand::SeekTurn(mistake.turn - 1));
        }
    }
}
