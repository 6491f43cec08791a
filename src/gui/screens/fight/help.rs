//! How to read the fight screen, and its keys.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Grid, Id, Key, Label, Modal, RichText, Ui};

use super::toolbar::Tools;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::navigation::{CurrentSetting, Screen};

pub fn plugin(app: &mut App) {
    let systems = (
        take_keys.in_set(DrawStage::Input),
        show.in_set(DrawStage::Dialog),
    );
    let is_open = |tools: Res<Tools>| tools.shows_help;
    app.add_systems(
        EguiPrimaryContextPass,
        systems
            .distributive_run_if(in_state(Screen::Fight))
            .distributive_run_if(is_open),
    );
}

const PARTS: [(&str, &str); 7] = [
    (
        "A turn",
        "You play a card. Then the foe makes the move on the plate at its feet.",
    ),
    (
        "A card",
        "What it does now, the hit that you then take, and your exact chances to kill and to die this turn.",
    ),
    ("Guard", "Comes off each hit, until its owner next acts."),
    (
        "Poison",
        "Takes that much life as the turn ends, past any guard, and then falls by 1.",
    ),
    ("Stun", "Costs that many moves."),
    (
        "Other tags",
        "Counters and traits, under a life bar. The cards' figures include them.",
    ),
    (
        "The review",
        "After a fight: what your choices cost, and what the dice gave or took.",
    ),
];

const KEYS: [(&str, &str); 8] = [
    ("1 to 8", "play a card"),
    ("Tab, arrows", "move between cards and buttons"),
    ("Enter", "press one"),
    ("H", "hint: how each card would end"),
    ("M", "mute"),
    ("Z, Y", "rewind a turn, go forward"),
    ("A, I, C", "autoplay, inspector, console"),
    ("Esc", "close a tool, or go back"),
];

const KEYS_OUTSIDE_A_RUN: [(&str, &str); 3] = [
    ("G", "the tip, if there is one"),
    ("R, U", "retry on new dice, undo that"),
    ("S, O", "save the fight, open a file"),
];

fn take_keys(mut keys: ResMut<Hotkeys>) {
    keys.is_typing = true;
}

fn show(
    ui: Res<RootUi>,
    keys: Res<Hotkeys>,
    setting: Res<CurrentSetting>,
    mut tools: ResMut<Tools>,
) {
    // The key that opened it was seen before the keys were taken, and mustn't close it too.
    let is_toggled = keys.is_typing
        && ui.input(|input| input.key_pressed(Key::F1) || input.key_pressed(Key::Questionmark));
    let modal = Modal::new(Id::new("help"))
        .frame(widgets::card().inner_margin(22))
        .show(ui.ctx(), |ui| {
            ui.heading("How to fight");
            ui.horizontal_top(|ui| {
                table(ui, "parts", PARTS.iter(), 440.0);
                ui.add_space(20.0);
                table(
                    ui,
                    "keys",
                    KEYS.iter()
                        .chain(KEYS_OUTSIDE_A_RUN.iter().filter(|_| setting.0.is_none())),
                    300.0,
                );
            });
            ui.add_space(8.0);
            let close = ui.add(widgets::primary("Close (Esc)"));
            close.request_focus();
            close.clicked()
        });
    tools.shows_help &= !(modal.inner || modal.should_close() || is_toggled);
}

fn table<'a>(
    ui: &mut Ui,
    id: &str,
    rows: impl Iterator<Item = &'a (&'a str, &'a str)>,
    width: f32,
) {
    ui.vertical(|ui| {
        Grid::new(id)
            .max_col_width(width)
            .spacing([14.0, 6.0])
            .show(ui, |ui| {
                for (name, words) in rows {
                    ui.add(Label::new(widgets::title(name, 16.0).color(theme::GOLD)).extend());
                    ui.add(Label::new(RichText::new(*words).size(16.0)).wrap());
                    ui.end_row();
                }
            });
    });
}
