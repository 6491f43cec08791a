//! The battle log.

use std::collections::VecDeque;

use egui::{RichText, ScrollArea, Ui};

use super::duel::LogLine;
use crate::battle::{Cast, Happening};
use crate::gui::look::{theme, widgets};
use crate::rules::Side;
use crate::text::{grouped, printable};

pub fn show(ui: &mut Ui, log: &VecDeque<LogLine>, cast: &Cast) {
    widgets::card().fill(theme::INK).inner_margin(8).show(ui, |ui| {
        ScrollArea::vertical().stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if log.is_empty() {
                    let last = cast.scenario.hero_moves().len();
                    let keys = if last > 1 { format!("1 to {last}") } else { "1".into() };
                    ui.weak(format!("Choose a move: click its card, or press {keys}."));
                }
                for &line in log {
                    let (text, colour) = match line {
                        LogLine::Turn(turn, choice) => {
                            (format!("Turn {}: {}", grouped(turn), cast.book().rule(choice).name), theme::GOLD)
                        }
                        LogLine::Edited => ("The fight was edited.".into(), theme::SKY),
                        LogLine::Said(happening) => (happening.line(cast), colour(happening)),
                    };
                    ui.add(egui::Label::new(RichText::new(printable(&text)).size(12.5).color(colour)).wrap());
                }
            });
        });
    });
}

fn colour(happening: Happening) -> egui::Color32 {
    match happening {
        Happening::Lettuce(_) | Happening::Healed(..) | Happening::PickedUp(..) | Happening::Won => theme::LEAF,
        Happening::Magick(..) | Happening::Counted(..) => theme::VIOLET,
        Happening::Guarded(..) | Happening::Blocked(..) => theme::TEAL,
        Happening::Missed(_) | Happening::Stunned(_) => theme::MIST,
        Happening::Poisoned(who, _) | Happening::Bitten(who, _) | Happening::Dazed(who, _)
            if who.side() == Side::Hero =>
        {
            theme::CORAL
        }
        Happening::Retaliated(_) | Happening::Died(_) => theme::CORAL,
        _ => theme::PARCHMENT,
    }
}
