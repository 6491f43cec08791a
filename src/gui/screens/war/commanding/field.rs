//! The field in a battle: what the player does on it, and all that is drawn over it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{Key, Response, Ui};

use super::super::field::FieldView;
use super::super::lens::Lens;
use super::super::running::RunningWar;
use super::super::{banners, marks, notes};
use super::commander::{AimPurpose, BattleCommand, Commander};
use super::footprint::start_of;
use super::pointer::FieldPointer;
use super::{routes, signs};
use crate::gui::keys::Hotkeys;
use crate::rules::Side;

#[derive(SystemParam)]
pub struct FieldCommander<'w> {
    commander: Option<ResMut<'w, Commander>>,
    keys: Res<'w, Hotkeys>,
    battle_commands: MessageWriter<'w, BattleCommand>,
}

impl FieldCommander<'_> {
    /// Whether the war is a battle. The field's clicks and drags are then for commanding.
    pub fn is_on(&self) -> bool {
        self.commander.is_some()
    }

    pub fn show(&mut self, ui: &Ui, response: &Response, view: &mut FieldView, war: &RunningWar) {
        let (Some(commander), Some(lens)) = (&mut self.commander, view.lens) else {
            return;
        };
        if let Some(goal) = &war.armies.goal {
            marks::paint_goal(ui, lens, goal);
        }
        // The debrief draws its own.
        if commander.is_decided(war) {
            return;
        }

        let banners = banners::lay_out(ui, lens, war);
        let pointer = FieldPointer {
            response,
            lens,
            war,
            banners: &banners,
            is_shift_down: ui.input(|input| input.modifiers.shift),
        };
        commander.pointed = view.pointed_regiment.take();
        let command = if commander.aim.is_some() {
            aim(commander, ui, &self.keys, &pointer, view)
        } else {
            pointer.read(commander)
        };
        self.battle_commands.write_batch(command);

        signs::paint_ground_signs(ui, lens, war, commander);
        routes::paint(ui, lens, war, commander);
        banners::paint(ui.painter(), &banners);
        signs::paint_numbers(ui, &banners, war, commander);
        signs::paint_handling(ui, lens, war, commander, pointer.point());
        if let Some(report) = &war.report {
            notes::show_news(ui, lens, &war.armies, report);
        }
    }
}

/// Moves the aim, and gives its order at Enter or a click. With Shift the aiming goes on.
fn aim(
    commander: &mut Commander,
    ui: &Ui,
    keys: &Hotkeys,
    pointer: &FieldPointer,
    view: &mut FieldView,
) -> Option<BattleCommand> {
    let aim = commander.aim.as_mut()?;
    let response = pointer.response;
    let is_clicked = response.clicked() || response.secondary_clicked();
    if let Some(point) = pointer.point()
        && (is_clicked || ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO))
    {
        aim.point = match pointer.regiment_at(Side::Array, point) {
            Some(enemy) if aim.purpose == AimPurpose::Attack => start_of(pointer.war, enemy),
            _ => point,
        };
    }
    if aim.steer(ui, keys, pointer.lens, pointer.war) {
        keep_in_view(view, pointer.lens, aim.point);
    }
    aim.follow_target(pointer.war);
    if !is_clicked && !keys.pressed(ui, Key::Enter) {
        return None;
    }

    let command = aim.command(pointer.war, pointer.is_shift_down);
    if !pointer.is_shift_down {
        commander.aim = None;
    }
    command
}

fn keep_in_view(view: &mut FieldView, lens: Lens, point: egui::Pos2) {
    if !lens.cells().contains(point) {
        view.camera.look_at(point, lens.zoom);
    }
}
