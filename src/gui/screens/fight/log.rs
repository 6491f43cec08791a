//! The battle log.

use std::collections::VecDeque;

use egui::{RichText, ScrollArea, Ui};

use super::duel::LogLine;
use crate::battle::{Cast, Happening};
use crate::gui::look::{names, theme, widgets};
use crate::rules::Side;
use crate::rules::action::magick_gain;
use crate::text::{grouped, printable};

pub fn show(ui: &mut Ui, log: &VecDeque<LogLine>, cast: &Cast) {
    widgets::card()
        .fill(theme::INK)
        .inner_margin(8)
        .show(ui, |ui| {
            ScrollArea::vertical()
                .stick_to_bottom(true)
                .auto_shrink(false)
                .show(ui, |ui| {
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 2.0;
                        if log.is_empty() {
                            let last = cast.scenario.hero_moves().len();
                            let keys = match last {
                                ..=1 => "1".into(),
                                2 => "1 or 2".into(),
                                _ => format!("1 to {last}"),
                            };
                            ui.weak(format!("Choose a move: click its card, or press {keys}."));
                        }
                        for &line in log {
                            let (text, colour) = match line {
                                LogLine::Turn(turn, choice) => (
                                    format!(
                                        "Turn {}: {}",
                                        grouped(turn),
                                        cast.rulebook().rule(choice).name
                                    ),
                                    theme::GOLD,
                                ),
                                LogLine::Edited => ("The fight was edited.".into(), theme::SKY),
                                // One foe is no array.
                                LogLine::Said(Happening::Won)
                                    if cast.scenario.foes().nth(1).is_none() =>
                                {
                                    continue;
                                }
                                LogLine::Said(happening) => {
                                    (words(happening, cast), colour(happening))
                                }
                            };
                            ui.add(
                                egui::Label::new(
                                    RichText::new(printable(&text)).size(14.0).color(colour),
                                )
                                .wrap(),
                            );
                        }
                    });
                });
        });
}

/// The terminal's line, with the names that the window shows, and magick explained.
fn words(happening: Happening, cast: &Cast) -> String {
    use Happening::{
        Acted, Bitten, Blocked, Counted, Dazed, Died, Emerged, Guarded, Healed, Magick, Missed,
        PickedUp, Poisoned, Stunned, TooDead,
    };
    let named = match happening {
        Acted(user, _, target) => vec![user, target],
        Died(who) | Emerged(who) | Missed(who) | Stunned(who) | TooDead(who) | Counted(who, ..) => {
            vec![who]
        }
        Bitten(who, _) | Blocked(who, _) | Dazed(who, _) | Guarded(who, _) | Healed(who, _) => {
            vec![who]
        }
        Magick(who, _) | PickedUp(who, _) | Poisoned(who, _) => vec![who],
        _ => Vec::new(),
    };
    let line = named.into_iter().fold(happening.line(cast), |line, who| {
        line.replace(cast.name(who), &names::of(cast, who))
    });
    match happening {
        Magick(_, power) => format!("{line} That is worth {} life.", grouped(magick_gain(power))),
        PickedUp(_, loot) => line.replace(loot.key(cast), &names::spaced(loot.key(cast))),
        _ => line
            .replace(" 1 points ", " 1 point ")
            .replace(" 1 life points", " 1 life point"),
    }
}

fn colour(happening: Happening) -> egui::Color32 {
    match happening {
        Happening::Lettuce(_)
        | Happening::Healed(..)
        | Happening::PickedUp(..)
        | Happening::Won => theme::LEAF,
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
