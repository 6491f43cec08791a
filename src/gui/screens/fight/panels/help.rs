//! How to read the fight screen, and its keys.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Grid, Id, Key, Label, Modal, RichText, Ui};

use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::screens::fight::state::OpenTools;
use crate::gui::shared::navigation::{CurrentSetting, Screen};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            suspend_hotkeys.in_set(DrawStage::Input),
            show_help.in_set(DrawStage::Dialog),
        )
            .distributive_run_if(in_state(Screen::Fight))
            .distributive_run_if(is_help_open),
    );
}

const TERMS: [(&str, &str); 7] = [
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

/// A lesson or an expedition's fight has none of these.
const KEYS_OF_A_LONE_FIGHT: [(&str, &str); 3] = [
    ("G", "the tip, if there is one"),
    ("R, U", "retry on new dice, undo that"),
    ("S, O", "save the fight, open a file"),
];

fn is_help_open(tools: Res<OpenTools>) -> bool {
    tools.shows_help
}

fn suspend_hotkeys(mut keys: ResMut<Hotkeys>) {
    keys.is_typing = true;
}

fn show_help(
    ui: Res<RootUi>,
    keys: Res<Hotkeys>,
    setting: Res<CurrentSetting>,
    mut tools: ResMut<OpenTools>,
) {
    // In the frame that opens it the hotkeys aren't suspended yet, and the key mustn't close it too.
    let was_open = keys.is_typing;
    let is_toggled = was_open
        && ui.input(|input| input.key_pressed(Key::F1) || input.key_pressed(Key::Questionmark));

    let mut key_rows = KEYS.to_vec();
    if setting.0.is_none() {
        key_rows.extend(KEYS_OF_A_LONE_FIGHT);
    }

    let modal = Modal::new(Id::new("help")).frame(widgets::card().inner_margin(22));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.heading("How to fight");
        ui.horizontal_top(|ui| {
            show_table(ui, "terms", &TERMS, 440.0);
            ui.add_space(20.0);
            show_table(ui, "keys", &key_rows, 300.0);
        });
        ui.add_space(8.0);

        let close_button = ui.add(widgets::primary("Close (Esc)"));
        close_button.request_focus();
        close_button
    });

    if shown.inner.clicked() || shown.should_close() || is_toggled {
        tools.shows_help = false;
    }
}

fn show_table(ui: &mut Ui, id: &str, rows: &[(&str, &str)], width: f32) {
    let grid = Grid::new(id).max_col_width(width).spacing([14.0, 6.0]);
    ui.vertical(|ui| {
        grid.show(ui, |ui| {
            for &(name, meaning) in rows {
                ui.add(Label::new(widgets::title(name, 16.0).color(theme::GOLD)).extend());
                ui.add(Label::new(RichText::new(meaning).size(16.0)).wrap());
                ui.end_row();
            }
        });
    });
}
