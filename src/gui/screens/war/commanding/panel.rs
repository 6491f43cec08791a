//! The panel beside a battle: the regiments, and the orders that can be given.

use bevy::prelude::*;
use egui::{Key, Modifiers, Panel, ScrollArea, Ui};

use super::super::field::FieldView;
use super::super::regiments;
use super::super::running::{CurrentWar, RunningWar};
use super::super::worker::MAX_LISTED;
use super::commander::{AimPurpose, BattleCommand, Commander, PlayerOrder, own_count};
use super::{aiming, card};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;

const WIDTH: f32 = 292.0;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut commander: ResMut<Commander>,
    mut art: ResMut<Art>,
    mut field: ResMut<FieldView>,
    mut battle_commands: MessageWriter<BattleCommand>,
    current: Res<CurrentWar>,
    keys: Res<Hotkeys>,
) {
    let Some(war) = &current.0 else { return };
    if commander.is_decided(war) {
        return;
    }
    select_by_keys(&ui, &keys, &mut commander, war);

    let panel = Panel::left("regiments")
        .frame(widgets::panel())
        .exact_size(WIDTH)
        .resizable(false);
    panel.show_inside(&mut ui, |ui| {
        let height = if commander.is_placing { 106.0 } else { 72.0 };
        let orders = Panel::bottom("orders")
            .frame(egui::Frame::NONE)
            .exact_size(height)
            .resizable(false);
        orders.show_inside(ui, |ui| {
            ui.add_space(8.0);
            battle_commands.write_batch(show_orders(ui, &keys, &mut commander, war));
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            field.pointed_regiment = show_regiments(ui, &mut art, &mut commander, war);
        });
    });

    // A button that kept the focus would take the arrows and Enter.
    if commander.aim.is_some() {
        ui.memory_mut(|memory| memory.stop_text_input());
    }
}

fn select_by_keys(ui: &Ui, keys: &Hotkeys, commander: &mut Commander, war: &RunningWar) {
    let adds = ui.input(|input| input.modifiers.shift);
    for digit in keys.presses().filter_map(|press| press.digit) {
        if (1..=own_count(war)).contains(&digit) {
            commander.pick(digit - 1, adds);
        }
    }
    if keys.is_typing {
        return;
    }
    // Those past the ninth have no digit.
    let steps = [(Key::PageDown, 1), (Key::PageUp, own_count(war) - 1)];
    for (_, step) in steps.into_iter().filter(|&(key, _)| keys.pressed(ui, key)) {
        let next = commander.selected.first().map_or(0, |first| first + step);
        commander.select([next % own_count(war)], false);
    }
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A)) {
        let report = war.report.as_ref();
        let can_obey =
            |&own: &usize| report.is_none_or(|report| !report.regiments[own].census().is_beaten());
        commander.select((0..own_count(war)).filter(can_obey), false);
    }
}

/// Returns the one that the pointer is over.
fn show_regiments(
    ui: &mut Ui,
    art: &mut Art,
    commander: &mut Commander,
    war: &RunningWar,
) -> Option<usize> {
    ui.spacing_mut().item_spacing.y = 4.0;
    let mut pointed = None;
    for regiment in 0..own_count(war).min(MAX_LISTED) {
        let card = card::show(
            ui,
            art,
            war,
            regiment,
            commander.selected.contains(&regiment),
        );
        if card.clicked() {
            commander.pick(regiment, ui.input(|input| input.modifiers.shift));
        }
        if card.hovered() {
            pointed = Some(regiment);
        }
    }

    ui.add_space(4.0);
    ui.label(widgets::title("The enemy", 15.0).color(theme::GOLD));
    for regiment in (own_count(war)..war.armies.all().count()).take(MAX_LISTED) {
        if regiments::show_regiment(ui, art, war, regiment).hovered() {
            pointed = Some(regiment);
        }
    }
    pointed
}

fn show_orders(
    ui: &mut Ui,
    keys: &Hotkeys,
    commander: &mut Commander,
    war: &RunningWar,
) -> Option<BattleCommand> {
    let purpose = commander.aim.map(|aim| aim.purpose);
    let is_queued = ui.input(|input| input.modifiers.shift);
    let order = |order| Some(BattleCommand::Order { order, is_queued });
    let mut command = None;
    let mut aimed = None;

    if commander.is_placing {
        let is_on = matches!(purpose, Some(AimPurpose::Place(_)));
        let [places, turns] = show_pair(
            ui,
            keys,
            [("Place", Key::V, is_on), ("Turn", Key::Q, false)],
        );
        if places && commander.check_selection() {
            aimed = commander.selected.first().copied().map(AimPurpose::Place);
        }
        if turns {
            command = Some(BattleCommand::Turn);
        }
    }
    let march = ("March", Key::M, purpose == Some(AimPurpose::March));
    let attack = ("Attack", Key::K, purpose == Some(AimPurpose::Attack));
    match show_pair(ui, keys, [march, attack]) {
        [true, _] => aimed = Some(AimPurpose::March),
        [_, true] => aimed = Some(AimPurpose::Attack),
        _ => {}
    }
    match show_pair(
        ui,
        keys,
        [("Hold", Key::H, false), ("Charge", Key::C, false)],
    ) {
        [true, _] => command = order(PlayerOrder::Hold),
        [_, true] => command = order(PlayerOrder::Charge),
        _ => {}
    }

    if let Some(purpose) = aimed {
        aiming::begin(commander, war, purpose);
    } else if command.is_some() {
        commander.aim = None;
    }
    command
}

/// Two buttons across the panel, each a text, a key and whether it is on. Returns which were pressed.
fn show_pair(ui: &mut Ui, keys: &Hotkeys, buttons: [(&str, Key, bool); 2]) -> [bool; 2] {
    ui.columns_const(|columns: &mut [Ui; 2]| {
        [0, 1].map(|place| {
            let (text, key, is_on) = buttons[place];
            let button = |ui: &mut Ui| widgets::keyed(ui, keys, text, key, is_on);
            columns[place].vertical_centered_justified(button).inner
        })
    })
}
