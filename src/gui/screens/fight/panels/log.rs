//! The log of the last turns.

use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;
use egui::{Color32, Label, RichText, ScrollArea, Ui};

use crate::battle::{Cast, Happening, Identity};
use crate::gui::look::{names, theme, widgets};
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::arena::Animation;
use crate::gui::screens::fight::state::{CurrentDuel, LogLine};
use crate::rules::Side;
use crate::rules::action::magick_gain;
use crate::text::{grouped, printable};

#[derive(SystemParam)]
pub struct FightLog<'w> {
    duel: Res<'w, CurrentDuel>,
    cast: Res<'w, Cast>,
    animation: Res<'w, Animation>,
    clock: Res<'w, Clock>,
}

impl FightLog<'_> {
    /// It tells of nothing before that is seen.
    pub fn show(&self, ui: &mut Ui) {
        let log = &self.duel.log;
        let seen = log
            .len()
            .saturating_sub(self.animation.unseen_happenings(self.clock.now));
        let lines: Vec<LogLine> = log.iter().take(seen).copied().collect();

        let frame = widgets::card().fill(theme::INK).inner_margin(8);
        let scroll_area = ScrollArea::vertical()
            .stick_to_bottom(true)
            .auto_shrink(false);
        frame.show(ui, |ui| {
            scroll_area.show(ui, |ui| {
                ui.vertical(|ui| show_lines(ui, &lines, &self.cast))
            });
        });
    }
}

fn show_lines(ui: &mut Ui, log: &[LogLine], cast: &Cast) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if log.is_empty() {
        ui.weak(invitation(cast.scenario.hero_moves().len()));
    }

    let has_one_foe = cast.scenario.foes().nth(1).is_none();
    for &line in log {
        let (text, colour) = match line {
            LogLine::Turn(turn, choice) => {
                let name = &cast.rulebook().rule(choice).name;
                (format!("Turn {}: {name}", grouped(turn)), theme::GOLD)
            }
            LogLine::Edited => ("The fight was edited.".into(), theme::SKY),
            // Its line tells of a whole array.
            LogLine::Happened(Happening::Won) if has_one_foe => continue,
            LogLine::Happened(happening) => (describe(happening, cast), colour_of(happening)),
        };
        let text = RichText::new(printable(&text)).size(14.0).color(colour);
        ui.add(Label::new(text).wrap());
    }
}

fn invitation(cards: usize) -> String {
    let keys = match cards {
        ..=1 => "1".into(),
        2 => "1 or 2".into(),
        _ => format!("1 to {cards}"),
    };
    format!("Choose a move: click its card, or press {keys}.")
}

/// The terminal's line without its brackets, with the names that the window shows, and numbers explained.
fn describe(happening: Happening, cast: &Cast) -> String {
    let has_own_moves = cast.rulebook().rule_set.has_move_lists;
    let mut line = match happening {
        Happening::Hit(damage) if has_own_moves => format!("You hit for {}.", grouped(damage)),
        Happening::Retaliated(damage) if has_own_moves => {
            format!("You are hit for {}.", grouped(damage))
        }
        Happening::Poisoned(who, poison) => {
            format!("{} now has {} poison.", cast.name(who), grouped(poison))
        }
        Happening::Counted(who, index, value) => {
            let counter = &cast.rulebook().counters[index].key;
            format!("{} now has {value} {counter}.", cast.name(who))
        }
        _ => {
            let bracketed = happening.line(cast);
            bracketed[1..bracketed.len() - 1].to_owned()
        }
    };
    for who in creatures_named_in(happening) {
        line = line.replace(cast.name(who), &names::of(cast, who));
    }

    match happening {
        Happening::Magick(_, power) => {
            format!("{line} That is worth {} life.", grouped(magick_gain(power)))
        }
        Happening::PickedUp(_, loot) => {
            line.replace(loot.key(cast), &names::spaced(loot.key(cast)))
        }
        _ => line
            .replace(" 1 points ", " 1 point ")
            .replace(" 1 life points", " 1 life point"),
    }
}

fn creatures_named_in(happening: Happening) -> Vec<Identity> {
    match happening {
        Happening::Acted(user, _, target) | Happening::Triggered(user, _, target) => {
            vec![user, target]
        }
        Happening::Bitten(who, _)
        | Happening::Blocked(who, _)
        | Happening::Counted(who, ..)
        | Happening::StunRaised(who, _)
        | Happening::Died(who)
        | Happening::Emerged(who)
        | Happening::Guarded(who, _)
        | Happening::Healed(who, _)
        | Happening::Magick(who, _)
        | Happening::Missed(who)
        | Happening::PickedUp(who, _)
        | Happening::Poisoned(who, _)
        | Happening::Stunned(who)
        | Happening::TooDead(who) => vec![who],
        Happening::Hit(_)
        | Happening::Lettuce(_)
        | Happening::OutOfBombs
        | Happening::Retaliated(_)
        | Happening::Won => Vec::new(),
    }
}

fn colour_of(happening: Happening) -> Color32 {
    match happening {
        Happening::Lettuce(_)
        | Happening::Healed(..)
        | Happening::PickedUp(..)
        | Happening::Won => theme::LEAF,
        Happening::Magick(..) | Happening::Counted(..) | Happening::Triggered(..) => theme::VIOLET,
        Happening::Guarded(..) | Happening::Blocked(..) => theme::TEAL,
        Happening::Missed(_) | Happening::Stunned(_) => theme::MIST,
        Happening::Poisoned(who, _) | Happening::Bitten(who, _) | Happening::StunRaised(who, _)
            if who.side() == Side::Hero =>
        {
            theme::CORAL
        }
        Happening::Retaliated(_) | Happening::Died(_) => theme::CORAL,
        _ => theme::PARCHMENT,
    }
}
