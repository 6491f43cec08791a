//! What shows over the arena before a fight, and after it.

use std::sync::Arc;

use bevy::prelude::World;
use egui::{Area, Id, Key, Rect, RichText, Ui, vec2};
use egui_plot::{MarkerShape, PlotPoint, Points, Text};

use super::Order;
use super::duel::Duel;
use super::oracle::{Oracle, Review};
use crate::battle::{Battle, BattleInternals, Outcome, Status};
use crate::gui::Opening;
use crate::gui::action::Kit;
use crate::gui::look::{chart, theme, widgets};
use crate::gui::profile::mark_words;
use crate::scenario::Scenario;
use crate::text::{grouped, plural, printable, shortened};

/// The story and the tip, between the plates.
pub(super) fn prologue(ui: &mut Ui, area: Rect, scenario: &Scenario, has_begun: bool) {
    let story = scenario.blueprint.story.as_ref().filter(|_| !has_begun);
    let tip = scenario.blueprint.tip.as_ref();
    if story.is_none() && tip.is_none() {
        return;
    }
    let width = (area.width() - 2.0 * super::plates::WIDTH - 48.0).min(620.0);
    let room = Rect::from_min_size(area.center_top() + vec2(-width / 2.0, 12.0), vec2(width, 200.0));
    widgets::card().fill(theme::NIGHT).inner_margin(10).show(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(room)),
        |ui| {
            ui.vertical_centered(|ui| {
                story.inspect(|story| drop(ui.label(widgets::title(&shortened(story, 300), 15.0))));
                tip.inspect(|tip| {
                    drop(ui.label(RichText::new(printable(&shortened(tip, 300))).size(13.5).color(theme::GOLD)))
                });
            });
        },
    );
}

fn verdict(status: &Status) -> (&'static str, egui::Color32) {
    if status.outcome == Some(Outcome::Won) { ("Victory!", theme::GOLD) } else { ("Defeat", theme::CORAL) }
}

/// The verdict alone, where a tool leaves no room for more.
pub(super) fn banner(ui: &Ui, area: Rect, status: &Status) {
    let (heading, colour) = verdict(status);
    widgets::paint_outlined(ui, area.center_top() + vec2(0.0, 32.0), heading, theme::display(32.0), colour);
}

pub(super) fn epilogue(
    ui: &Ui,
    area: Rect,
    world: &World,
    (duel, oracle): (&Duel, &Oracle),
    next: Option<&Arc<Scenario>>,
    kit: &mut Kit,
) {
    let status = world.status();
    let is_won = status.outcome == Some(Outcome::Won);
    let (heading, colour) = verdict(&status);
    let summary = match () {
        () if is_won => format!(
            "The array fell in {}, with {} life to spare.",
            plural(status.turns, "turn"),
            grouped(status.hero_stats.life)
        ),
        () if status.standing == 0 => "The array fell, but the hero died on the way.".into(),
        () => format!("Felled by {} on turn {}.", shortened(world.cast().name(status.foe), 40), grouped(status.turns)),
    };
    let is_edited = world.ledger().record.edits() > 0;
    let marks = mark_words(duel.marks, is_edited);
    // A victor is left in view.
    let centre = area.center() + vec2(if status.standing == 0 { 170.0 } else { 0.0 }, 0.0);
    Area::new(Id::new("epilogue")).pivot(egui::Align2::CENTER_CENTER).fixed_pos(centre).show(ui.ctx(), |ui| {
        widgets::card().stroke((2.0, colour)).inner_margin(16).show(ui, |ui| {
            ui.set_width(520.0);
            ui.vertical_centered(|ui| {
                ui.label(widgets::title(heading, 32.0).color(colour));
                ui.label(summary);
                if !marks.is_empty() {
                    ui.label(RichText::new(format!("Marked as {}", marks.join(", "))).small().color(theme::SKY));
                }
            });
            match &oracle.review {
                Some(Ok(review)) => show_review(ui, review, (area.height() - 300.0).clamp(90.0, 190.0), kit),
                Some(Err(error)) => widgets::error(ui, error),
                None => drop(ui.weak("Working out your chances, turn by turn…")),
            }
            ui.horizontal(|ui| buttons(ui, next.filter(|_| is_won && !is_edited), kit));
        });
    });
}

fn buttons(ui: &mut Ui, next: Option<&Arc<Scenario>>, kit: &mut Kit) {
    // Enter goes to a button that has the focus, if there is one.
    let entered = kit.hotkey(ui, Key::Enter) && ui.memory(|memory| memory.focused().is_none());
    match next {
        Some(next) => {
            if ui.add(widgets::primary("Next level (Enter)")).clicked() || entered {
                kit.fight(Opening::on_new_dice(next.clone()));
            }
            if ui.button("Again, on new dice").clicked() {
                kit.order(Order::Retry);
            }
        }
        None if ui.add(widgets::primary("Retry on new dice (Enter)")).clicked() || entered => kit.order(Order::Retry),
        None => {}
    }
}

fn show_review(ui: &mut Ui, review: &Review, height: f32, kit: &mut Kit) {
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
        for (slip, letter) in review.slips.iter().zip('A'..) {
            let at = [slip.turn as f64 - 1.0, slip.chance * 100.0];
            plot.points(
                Points::new(format!("turn {}", slip.turn), vec![at])
                    .shape(MarkerShape::Circle)
                    .radius(9.0)
                    .color(theme::CORAL),
            );
            plot.text(Text::new("", PlotPoint::from(at), widgets::title(&letter.to_string(), 12.0).color(theme::INK)));
        }
    });
    if review.slips.is_empty() {
        ui.weak("No choice is known to have cost you anything.");
    }
    ui.spacing_mut().interact_size.y = 18.0;
    for (slip, letter) in review.slips.iter().zip('A'..) {
        let text = format!(
            "{letter}. Turn {}: {} cost {:.1} points; {} was best",
            grouped(slip.turn),
            slip.played,
            slip.cost * 100.0,
            slip.better
        );
        if ui
            .add(egui::Button::new(RichText::new(text).size(13.0)).small().frame_when_inactive(false))
            .on_hover_text("Rewind to it")
            .clicked()
        {
            kit.order(Order::SeekTurn(slip.turn - 1));
        }
    }
}
